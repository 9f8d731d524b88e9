//! Earth: real coastlines, with climates, ranges, shelves and clouds painted by rough position.

use drape::assets::paint::{Color, fade, ramp, rgb};
use glam::{Vec2, vec2, vec3};
use image::GrayImage;
use image::imageops::{self, FilterType};

use crate::picture::Paint;
use crate::sphere::{Place, fractal};
use crate::{Result, coastlines};

/// Each region is degrees east and north, then half its width and height.
type Regions = &'static [[f32; 4]];

#[rustfmt::skip]
const DESERTS: Regions = &[
    [-5.0, 23.0, 17.0, 10.0], [20.0, 23.0, 22.0, 11.0], [47.0, 24.0, 14.0, 13.0], [63.0, 31.0, 14.0, 9.0], [60.0, 42.0, 13.0, 6.0],
    [85.0, 39.0, 13.0, 6.0], [104.0, 42.0, 14.0, 6.0], [46.0, 7.0, 7.0, 7.0], [18.0, -25.0, 8.0, 9.0], [124.0, -25.0, 13.0, 8.0],
    [138.0, -27.0, 10.0, 8.0], [-112.0, 34.0, 9.0, 9.0], [-104.0, 28.0, 5.0, 6.0], [-69.0, -23.0, 4.0, 11.0], [-68.0, -44.0, 4.0, 8.0],
];
#[rustfmt::skip]
const GRASSLANDS: Regions = &[
    [10.0, 15.0, 36.0, 7.0], [37.0, -2.0, 7.0, 14.0], [25.0, -21.0, 14.0, 13.0], [68.0, 47.0, 32.0, 8.0], [92.0, 33.0, 14.0, 6.0],
    [110.0, 45.0, 16.0, 7.0], [76.0, 20.0, 8.0, 12.0], [38.0, 37.0, 14.0, 6.0], [-4.0, 38.0, 8.0, 5.0], [134.0, -24.0, 22.0, 13.0],
    [-107.0, 41.0, 13.0, 13.0], [-43.0, -11.0, 7.0, 9.0], [-65.0, -34.0, 7.0, 14.0],
];
const RAINFORESTS: Regions = &[[-63.0, -3.0, 17.0, 11.0], [20.0, 0.0, 12.0, 7.0], [115.0, 2.0, 36.0, 15.0]];
#[rustfmt::skip]
const RANGES: Regions = &[
    [76.0, 36.0, 7.0, 4.0], [84.0, 29.5, 7.0, 2.2], [95.0, 30.0, 8.0, 3.5], [80.0, 42.5, 9.0, 1.8], [10.0, 46.3, 5.0, 1.5],
    [44.0, 42.7, 5.0, 1.2], [-70.0, -32.0, 1.6, 12.0], [-73.0, -48.0, 1.6, 7.0], [-69.0, -16.0, 3.0, 4.0], [-77.0, -6.0, 1.6, 9.0],
    [-108.0, 41.0, 4.0, 6.0], [-120.0, 53.0, 7.0, 6.0], [-142.0, 62.0, 13.0, 3.0], [9.0, 62.0, 3.0, 3.0], [92.0, 50.0, 8.0, 3.0],
];
const ICE_SHEETS: Regions = &[[-41.0, 75.0, 26.0, 11.0], [-45.0, 66.0, 9.0, 8.0], [-82.0, 80.0, 20.0, 5.0]];
#[rustfmt::skip]
const SHELVES: Regions = &[
    [108.0, 2.0, 8.0, 10.0], [135.0, -10.0, 10.0, 5.0], [123.0, 33.0, 5.0, 8.0], [3.0, 55.0, 9.0, 5.0], [-63.0, -46.0, 5.0, 9.0],
    [-78.0, 24.5, 6.0, 3.0], [-168.0, 62.0, 10.0, 7.0], [52.0, 27.0, 5.0, 4.0], [-52.0, 45.0, 5.0, 3.0], [149.0, -19.0, 4.0, 5.0],
];
/// Degrees east and north of some lows, about which clouds wind.
const STORMS: [[f32; 2]; 8] = [
    [-32.0, 52.0],
    [-160.0, 46.0],
    [165.0, 42.0],
    [-20.0, -50.0],
    [50.0, -52.0],
    [110.0, -50.0],
    [-110.0, -52.0],
    [-165.0, -48.0],
];

pub struct Earth {
    land: GrayImage,
    /// The land, blurred: it tells how near a coast is.
    surroundings: GrayImage,
}

impl Earth {
    pub fn new() -> Result<Self> {
        let land = image::open(coastlines::mask_path())?.into_luma8();
        let surroundings = imageops::resize(&land, 360, 180, FilterType::Gaussian);
        Ok(Self { land, surroundings })
    }

    pub fn color(&self, place: Place) -> Color {
        let read = |mask: &GrayImage| {
            let at = (place.degrees / vec2(360.0, -180.0) + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
            imageops::sample_bilinear(mask, at.x, at.y).map_or(0.0, |texel| f32::from(texel[0]) / 255.0)
        };
        let (rough, land) = (place.jittered(3.2, 7.0), read(&self.land));
        let mut color = sea(rough, read(&self.surroundings));
        if land > 0.0 {
            color.coat(ground(place, rough), land);
        }
        color.lerp(rgb(0xfafcff), clouds(place))
    }
}

fn sea(rough: Place, land_nearby: f32) -> Color {
    let shallow = fade(0.0, 0.6, land_nearby).max(rough.within(SHELVES));
    let shelf = rgb(0x2488ac).lerp(rgb(0x286898), fade(20.0, 55.0, rough.latitude().abs()));
    let mut color = (rgb(0x123c80) * (1.0 + 0.08 * rough.noise(4.0, 4))).lerp(shelf, 0.75 * shallow);
    let pack_ice = fade(77.0, 80.0, rough.latitude()).max(fade(-69.0, -71.0, rough.latitude()));
    color.coat(rgb(0xdce8f4), pack_ice);
    color
}

fn ground(place: Place, rough: Place) -> Color {
    const BY_LATITUDE: &[(f32, u32)] = &[
        (0.0, 0x3c7030),
        (25.0, 0x507c38),
        (45.0, 0x527838),
        (58.0, 0x2c5430),
        (65.0, 0x4c6440),
        (71.0, 0x8c8870),
        (79.0, 0xe0e4e8),
    ];
    let (detail, latitude) = (place.noise(26.0, 4), rough.latitude());
    let mut color = ramp(BY_LATITUDE, latitude.abs());
    color.coat(rgb(0x1c5024), rough.within(RAINFORESTS));
    color.coat(rgb(0x9c9458), rough.within(GRASSLANDS) * (0.9 + 0.3 * detail));
    let sand = ramp(&[(-0.8, 0xa87c50), (-0.1, 0xd4b078), (0.6, 0xecd4a0)], place.noise(11.0, 5));
    color.coat(
        sand.lerp(rgb(0xc07844), 0.55 * fade(0.0, -15.0, latitude)),
        rough.within(DESERTS) * (1.1 + 0.2 * detail),
    );
    let mountain = place.jittered(1.2, 16.0).within(RANGES);
    color.coat(rgb(0x80705c), 0.8 * mountain);
    let relief = detail - Place::new(place.degrees + vec2(-0.15, 0.15)).noise(26.0, 4);
    color *= 1.0 + 0.07 * detail + relief * (0.12 + 0.6 * mountain);
    color.coat(rgb(0xf4f6fa), fade(0.75, 1.05, mountain * (1.0 - 1.2 * detail.abs())));
    let ice = fade(0.3, 0.6, rough.within(ICE_SHEETS)).max(fade(-58.0, -62.0, place.latitude()));
    color.lerp(rgb(0xf2f6fc) * (1.0 + 0.04 * relief), ice)
}

/// Thin, and mostly over the storm tracks and the equator, so that the land shows.
fn clouds(place: Place) -> f32 {
    let wound =
        STORMS.iter().fold(place, |at, &storm| at.swirled(storm.into(), vec2(26.0, 17.0), 3.0 * storm[1].signum()));
    let latitude = place.latitude().abs();
    let belts = 0.3 * fade(28.0, 52.0, latitude) + 0.25 * fade(12.0, 3.0, latitude) - 0.5 * place.within(DESERTS);
    let point = wound.jittered(3.0, 5.0).point;
    0.85 * fade(0.3, 1.15, fractal(point * vec3(3.5, 7.0, 3.5), 3) + 0.4 * fractal(point * 24.0, 4) + belts)
}
