//! Named runs of colours.

use crate::base::choice;

/// Red, green and blue, as stored in a picture.
pub type Rgb8 = [u8; 3];

const CLASSIC: [Rgb8; 8] = [
    [0x00, 0x00, 0xa0],
    [0x00, 0x00, 0xff],
    [0x00, 0xa0, 0xff],
    [0x00, 0xa0, 0x40],
    [0x00, 0xff, 0x00],
    [0xff, 0xff, 0x00],
    [0xff, 0xcc, 0x00],
    [0xff, 0x00, 0x00],
];

choice! {
    /// A colour map, named from its low end to its high end.
    pub enum ColorMap {
        #[default]
        Viridis = "viridis",
        Plasma = "plasma",
        Inferno = "inferno",
        Magma = "magma",
        Cividis = "cividis",
        Turbo = "turbo",
        Classic = "classic",
        BlueRed = "blue_red",
        BlueYellowRed = "blue_yellow_red",
        PurpleGreen = "purple_green",
        BrownGreen = "brown_green",
        Spectral = "spectral",
        Blues = "blues",
        Reds = "reds",
        Grey = "grey",
    }
}

impl ColorMap {
    /// Colours for `count` bands, from one end of the map to the other.
    pub fn colors(self, count: usize) -> Vec<Rgb8> {
        band_positions(count).map(|position| self.at(position)).collect()
    }

    fn at(self, position: f64) -> Rgb8 {
        let (gradient, is_reversed) = match self {
            Self::Classic => return blend_along(&CLASSIC, position * (CLASSIC.len() - 1) as f64),
            Self::Viridis => (colorous::VIRIDIS, false),
            Self::Plasma => (colorous::PLASMA, false),
            Self::Inferno => (colorous::INFERNO, false),
            Self::Magma => (colorous::MAGMA, false),
            Self::Cividis => (colorous::CIVIDIS, false),
            Self::Turbo => (colorous::TURBO, false),
            Self::BlueRed => (colorous::RED_BLUE, true),
            Self::BlueYellowRed => (colorous::RED_YELLOW_BLUE, true),
            Self::PurpleGreen => (colorous::PURPLE_GREEN, false),
            Self::BrownGreen => (colorous::BROWN_GREEN, false),
            Self::Spectral => (colorous::SPECTRAL, true),
            Self::Blues => (colorous::BLUES, false),
            Self::Reds => (colorous::REDS, false),
            Self::Grey => (colorous::GREYS, true),
        };
        gradient.eval_continuous(if is_reversed { 1.0 - position } else { position }).as_array()
    }
}

/// Where each of `count` bands samples a colour map, from 0 to 1. A lone band takes the middle.
pub fn band_positions(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |band| if count == 1 { 0.5 } else { band as f64 / (count - 1) as f64 })
}

/// The colour at a fractional index.
pub fn blend_along(colors: &[Rgb8], index: f64) -> Rgb8 {
    let index = index.clamp(0.0, (colors.len() - 1) as f64);
    let (from, to) = (colors[index as usize], colors[index.ceil() as usize]);
    std::array::from_fn(|k| {
        (f64::from(from[k]) * (1.0 - index.fract()) + f64::from(to[k]) * index.fract()).round() as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_run_from_end_to_end() {
        assert_eq!(ColorMap::Classic.colors(8), CLASSIC);
        assert_eq!(ColorMap::Classic.colors(15)[3], [0x00, 0x50, 0xff]);
        assert_eq!(ColorMap::Viridis.colors(2), [[0x44, 0x01, 0x54], [0xfd, 0xe7, 0x25]]);
        assert_eq!(ColorMap::Grey.colors(2), [[0; 3], [255; 3]]);
    }
}
