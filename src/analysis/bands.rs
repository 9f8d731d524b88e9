//! Which colour each value gets.

use super::{Rgb8, blend_along};
use crate::data::Filter;

pub const MAX_BANDS: usize = 256;

/// Runs of values, each with a colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    /// Increasing, and one more than there are bands.
    pub edges: Vec<f64>,
    pub colors: Vec<Rgb8>,
    /// The bands in which the surface is not drawn.
    pub hidden: Vec<bool>,
    /// Linear blends between the bands' centres.
    pub filter: Filter,
    /// Whether values past the range get the end bands' colours.
    pub clamp: bool,
    pub below: Rgb8,
    pub above: Rgb8,
    pub missing: Rgb8,
}

/// Where a value falls among the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Below,
    Band(usize),
    Above,
    Missing,
}

impl Class {
    /// A band holds `from <= value < to`, and the last also holds its upper edge.
    pub fn of(value: f64, edges: &[f64]) -> Self {
        let (&last, lower_edges) = edges.split_last().expect("bands have edges");
        match lower_edges.partition_point(|&edge| edge <= value) {
            _ if value.is_nan() => Self::Missing,
            _ if value > last => Self::Above,
            0 => Self::Below,
            count => Self::Band(count - 1),
        }
    }
}

impl Bands {
    /// Flat, visible bands, with colours for other values that are unlike theirs and each other.
    pub fn new(edges: Vec<f64>, colors: Vec<Rgb8>) -> Self {
        let mut taken = colors.clone();
        let [missing, below, above] = [[150, 150, 150], [40, 40, 40], [255, 0, 255]].map(|wanted| {
            taken.push(unlike(&taken, wanted));
            taken[taken.len() - 1]
        });
        let hidden = vec![false; colors.len()];
        Self { edges, colors, hidden, filter: Filter::Nearest, clamp: false, below, above, missing }
    }

    /// Where a value falls, whether or not its colour is clamped.
    pub fn classify(&self, value: f64) -> Class {
        Class::of(value, &self.edges)
    }

    /// Clamped values are hidden along with the end band whose colour they have.
    pub fn is_hidden(&self, class: Class) -> bool {
        match class {
            Class::Band(band) => self.hidden[band],
            Class::Below => self.clamp && self.hidden[0],
            Class::Above => self.clamp && self.hidden[self.hidden.len() - 1],
            Class::Missing => false,
        }
    }

    /// The colour of a whole class, before any blending.
    pub fn flat_color(&self, class: Class) -> Rgb8 {
        match class {
            Class::Missing => self.missing,
            Class::Below if self.clamp => self.colors[0],
            Class::Above if self.clamp => self.colors[self.colors.len() - 1],
            Class::Below => self.below,
            Class::Above => self.above,
            Class::Band(band) => self.colors[band],
        }
    }

    pub fn color(&self, value: f64) -> Rgb8 {
        match self.classify(value) {
            Class::Band(band) if self.filter == Filter::Linear => {
                let center = |band: usize| self.edges[band].midpoint(self.edges[band + 1]);
                match if value < center(band) { band.checked_sub(1) } else { Some(band) } {
                    Some(lower) if lower + 1 < self.colors.len() => {
                        let share = (value - center(lower)) / (center(lower + 1) - center(lower));
                        blend_along(&self.colors, lower as f64 + share)
                    }
                    _ => self.colors[band],
                }
            }
            class => self.flat_color(class),
        }
    }
}

/// The colour nearest to `wanted` that is clearly unlike all that are `taken`, or failing that the most unlike.
fn unlike(taken: &[Rgb8], wanted: Rgb8) -> Rgb8 {
    const CLEAR_SQUARED: u32 = 70 * 70;
    let squared_distance = |a: Rgb8, b: Rgb8| (0..3).map(|k| u32::from(a[k].abs_diff(b[k])).pow(2)).sum::<u32>();
    let clearance = |color| taken.iter().map(|&other| squared_distance(color, other)).fold(CLEAR_SQUARED, u32::min);
    let lattice = (0..216_u8).map(|index| [index / 36, index / 6 % 6, index % 6].map(|level| level * 51));
    let rank = |&color: &Rgb8| (CLEAR_SQUARED - clearance(color), squared_distance(color, wanted));
    lattice.chain([wanted]).min_by_key(rank).unwrap_or(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::ColorMap;
    use crate::base::Choice;

    #[test]
    fn a_band_holds_its_lower_edge_and_the_last_holds_both() {
        let classes = [-0.1, 0.0, 1.0, 3.0, 3.1, f64::NAN].map(|value| Class::of(value, &[0.0, 1.0, 3.0]));
        assert_eq!(
            classes,
            [Class::Below, Class::Band(0), Class::Band(1), Class::Band(1), Class::Above, Class::Missing]
        );
    }

    #[test]
    fn linear_blends_between_centres() {
        let flat = Bands::new(vec![0.0, 1.0, 4.0], vec![[0; 3], [200; 3]]);
        let bands = Bands { filter: Filter::Linear, clamp: true, ..flat };
        assert_eq!([-5.0, 0.2, 1.0, 2.0, 3.9, 9.0].map(|value| bands.color(value)[0]), [0, 0, 50, 150, 200, 200]);
    }

    #[test]
    fn other_values_stand_out_from_every_map() {
        for map in ColorMap::ALL {
            let bands = Bands::new((0..=256).map(f64::from).collect(), map.colors(256));
            let all = [&[bands.below, bands.above, bands.missing], &bands.colors[..]].concat();
            for special in 0..3 {
                let differs = |other: &Rgb8| (0..3).any(|k| other[k].abs_diff(all[special][k]) > 40);
                assert!(all[special + 1..].iter().all(differs), "{map:?}");
            }
        }
    }
}
