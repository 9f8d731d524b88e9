//! Maps of the eight planets, and Saturn's ring. Belts and markings lie near their real places; the detail is invented.

use drape::assets::paint::{self, Color, fade, ramp, rgb};
use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec4, vec2, vec3};

use crate::Result;
use crate::earth::Earth;
use crate::picture::{Paint, Picture, spot};
use crate::sphere::{Place, fractal};

/// From the inside of the C ring to just past the F ring, in Saturn's equatorial radii. planets.toml has the same.
const RING: [f32; 2] = [1.22, 2.35];

pub fn make() -> Result {
    let (earth, craters) = (Earth::new()?, Craters::new(1400));
    let map = |name: &str, width: u32, color: &(dyn Fn(Place) -> Color + Sync)| {
        Picture::opaque([width, width / 2], 1, &|uv| color(Place::from_uv(uv))).save_jpeg(&format!("{name}.jpg"))
    };
    map("mercury", 1024, &|place| mercury(place, &craters))?;
    map("venus", 1024, &venus)?;
    map("earth", 2048, &|place| earth.color(place))?;
    map("mars", 1024, &|place| mars(place, &craters))?;
    map("jupiter", 1536, &jupiter)?;
    map("saturn", 1024, &saturn)?;
    map("uranus", 512, &uranus)?;
    map("neptune", 1024, &neptune)?;

    Picture::with_alpha([1024, 16], 2, &|uv| ring(RING[0].lerp(RING[1], uv.x))).save_png("ring.png")
}

/// Centres and radii on the unit sphere: a few large and many small.
struct Craters(Vec<(Vec3, f32)>);

impl Craters {
    fn new(count: usize) -> Self {
        let mut rng = Rng::with_seed(3);
        let crater = |index: usize| {
            let degrees = vec2(360.0 * rng.f32(), (2.0 * rng.f32() - 1.0).asin().to_degrees());
            (Place::new(degrees).point, 0.36 / (index as f32 + 6.0).powf(0.47))
        };
        Self((0..count).map(crater).collect())
    }

    /// The change of brightness from bowls and rims, as if lit from the west.
    fn relief(&self, place: Place) -> f32 {
        let east = Vec3::Y.cross(place.point);
        let shade = |&(centre, radius): &(Vec3, f32)| {
            let offset = (place.point - centre) / radius;
            if offset.length_squared() > 2.6 {
                return 0.0;
            }
            let out = offset.length() + 0.08 * place.noise(40.0, 2);
            let slope =
                fade(0.45, 0.9, out) * fade(1.02, 0.92, out) - 0.45 * fade(0.95, 1.05, out) * fade(1.5, 1.0, out);
            slope * offset.dot(east) + 0.25 * fade(0.2, 0.0, (out - 1.0).abs()) - 0.15 * fade(1.0, 0.7, out)
        };
        self.0.iter().map(shade).sum()
    }

    /// Bright streaks around a few young craters.
    fn rays(&self, place: Place) -> f32 {
        let streaks = |&(centre, radius): &(Vec3, f32)| {
            let (offset, out) = (place.point - centre, place.point.distance(centre) / radius);
            fade(11.0, 0.0, out) * fade(0.0, 0.8, fractal(offset.normalize() * 7.0 + centre * 9.0, 2))
                + fade(2.6, 0.5, out)
        };
        self.0[90..102].iter().map(streaks).sum()
    }
}

fn mercury(place: Place, craters: &Craters) -> Color {
    let ground = ramp(&[(-0.8, 0x6c6868), (0.0, 0x988e84), (0.8, 0xb8ac9c)], place.noise(2.2, 7));
    (ground * (1.0 + 0.3 * craters.relief(place) + 0.06 * place.noise(60.0, 2)))
        .lerp(rgb(0xe4e0d8), (0.4 * craters.rays(place)).min(0.9))
}

/// Noise drawn out along the parallels, as winds leave it.
fn streaks(place: Place, around: f32, up: f32, octaves: u32) -> f32 {
    fractal(place.point * vec3(around, up, around), octaves)
}

fn venus(place: Place) -> Color {
    // The clouds race ahead at the equator, which draws them into a sideways V.
    let swept = Place::new(place.degrees + vec2(1.3 * place.latitude().hypot(9.0), 0.0)).jittered(4.0, 2.5);
    let color = ramp(&[(-0.9, 0xc4965c), (0.0, 0xe4c48c), (0.8, 0xf8ecc8)], streaks(swept, 1.5, 3.6, 5));
    color.lerp(rgb(0xf6ecd0), 0.8 * fade(48.0, 72.0, swept.latitude().abs()))
}

fn mars(place: Place, craters: &Craters) -> Color {
    #[rustfmt::skip]
    const DARK: &[[f32; 4]] = &[
        [69.0, 8.0, 10.0, 15.0], [95.0, -16.0, 30.0, 11.0], [145.0, -24.0, 32.0, 11.0], [-155.0, -32.0, 26.0, 9.0], [20.0, -8.0, 30.0, 6.0],
        [-35.0, -22.0, 30.0, 14.0], [-30.0, 46.0, 20.0, 13.0], [-88.0, -26.0, 10.0, 6.0], [105.0, 48.0, 32.0, 8.0], [30.0, -38.0, 22.0, 12.0],
    ];
    let rough = place.jittered(7.0, 4.5);
    let mut color = ramp(&[(-0.8, 0xa85430), (0.0, 0xc87444), (0.8, 0xe09c64)], place.noise(2.6, 7));
    color.coat(rgb(0x785040), 0.5 * fade(22.0, 6.0, (rough.latitude() + 27.0).abs()));
    color.coat(rgb(0x584038), rough.within(DARK) * (0.62 + 0.3 * place.noise(14.0, 4)));
    color.coat(rgb(0xe8b484), 0.8 * rough.within(&[[70.0, -43.0, 18.0, 11.0], [-43.0, -50.0, 10.0, 6.0]]));
    let fine = place.jittered(1.3, 14.0);
    color.coat(rgb(0x543028), 0.75 * fine.within(&[[-80.0, -8.0, 13.0, 1.4], [-58.0, -12.0, 16.0, 1.8]]));
    for (volcano, radius) in [([-134.0, 18.6], 5.0), ([-120.0, -8.0], 3.3), ([-113.0, 1.0], 3.0), ([-104.0, 12.0], 3.3)]
    {
        let offset = place.offset(volcano.into()) / radius;
        color *= 1.0 - 0.3 * offset.x * fade(1.1, 0.8, offset.length()) - 0.3 * fade(0.3, 0.1, offset.length());
    }
    color *= 1.0 + craters.relief(place) * (0.04 + 0.1 * fade(20.0, -10.0, place.latitude()));
    let toward_pole = place.latitude() + 4.0 * place.noise(6.0, 4);
    color.lerp(rgb(0xf8f0e8), fade(76.0, 80.0, toward_pole).max(fade(-78.0, -82.0, toward_pole)))
}

/// Stirs the map with `count` eddies along each of the `latitudes`, where jets shear.
fn stirred(mut place: Place, latitudes: &[f32], count: usize) -> Place {
    let mut rng = Rng::with_seed(7);
    for latitude in latitudes {
        for _ in 0..count {
            let centre = vec2(360.0 * rng.f32(), latitude + 4.0 * (rng.f32() - 0.5));
            let (radii, turn) = (vec2(1.8, 1.0) * (1.6 + 3.4 * rng.f32().powi(2)), 1.0 + 2.0 * rng.f32());
            if (place.latitude() - centre.y).abs() < radii.y && place.offset(centre).x.abs() < radii.x {
                place = place.swirled(centre, radii, turn * latitude.signum());
            }
        }
    }
    place
}

fn jupiter(place: Place) -> Color {
    #[rustfmt::skip]
    const BELTS: &[(f32, u32)] = &[
        (-90.0, 0x787068), (-58.0, 0x9c8c78), (-47.0, 0xbca88c), (-42.0, 0xa88c70), (-36.0, 0xe0d4bc), (-31.0, 0xb89470), (-26.0, 0xece4d4),
        (-21.0, 0xe8d8bc), (-18.0, 0xac6c48), (-13.0, 0xcc9c74), (-8.0, 0xa87050), (-5.0, 0xf0e8d8), (0.0, 0xe4c898), (5.0, 0xf4ecdc),
        (7.0, 0x988c88), (10.0, 0xb07048), (16.0, 0x9c5c3c), (19.0, 0xe8d8bc), (23.0, 0xf0e8d8), (26.0, 0xc08c60), (30.0, 0xdccbb0),
        (35.0, 0xe0d4bc), (39.0, 0xac8c6c), (44.0, 0xc8b498), (56.0, 0x9c8c78), (90.0, 0x787068),
    ];
    const RED_SPOT: Vec2 = vec2(-70.0, -22.0);
    let around_spot = place.swirled(RED_SPOT, vec2(19.0, 11.0), 4.5);
    let flow = stirred(around_spot, &[-50.0, -33.0, -16.0, -9.0, 8.0, 13.0, 18.0, 36.0, 47.0, 58.0], 34);
    let mut color = ramp(BELTS, flow.latitude() + 1.7 * streaks(flow, 7.0, 16.0, 5));
    color *= 1.0 + 0.085 * streaks(flow, 4.0, 55.0, 4);

    let in_spot = (place.offset(RED_SPOT) / vec2(10.5, 6.0)).length() + 0.08 * streaks(around_spot, 8.0, 40.0, 3);
    let spot_colors = [(0.0, 0xb84c2c), (0.35, 0xd87444), (0.8, 0xc86038), (0.95, 0xe0a070), (1.08, 0xf4e8d0)];
    color.coat(ramp(&spot_colors, in_spot), fade(1.35, 1.1, in_spot));
    for east in [-150.0, -118.0, -95.0, -48.0, -20.0, 35.0, 110.0] {
        color.coat(rgb(0xf8f4ec), 2.0 * spot(place.offset(vec2(east, -41.0)), vec2(3.4, 2.0)));
    }
    color
}

fn saturn(place: Place) -> Color {
    #[rustfmt::skip]
    const BELTS: &[(f32, u32)] = &[
        (-90.0, 0x8c8064), (-62.0, 0xb8a478), (-45.0, 0xd4bc88), (-32.0, 0xe0c894), (-20.0, 0xc8a470), (-11.0, 0xf0dcac), (0.0, 0xe8d09c),
        (10.0, 0xf4e4b8), (19.0, 0xd0a874), (27.0, 0xdcbc88), (36.0, 0xe8d4a4), (44.0, 0xc8ac7c), (56.0, 0xccbc90), (72.0, 0xa8a080),
        (77.0, 0x78847c), (90.0, 0x647478),
    ];
    let hexagon = 0.7 * (6.0 * place.degrees.x.to_radians()).cos() * fade(8.0, 0.0, (place.latitude() - 76.0).abs());
    ramp(BELTS, place.latitude() + hexagon + 0.5 * streaks(place, 5.0, 20.0, 4))
        * (1.0 + 0.05 * streaks(place, 0.4, 30.0, 4))
}

fn uranus(place: Place) -> Color {
    let bands =
        [(-90.0, 0x90c8d8), (-20.0, 0x88c8dc), (10.0, 0x9cd8e4), (40.0, 0xa8dce4), (50.0, 0xc4ecec), (90.0, 0xd0f0ec)];
    ramp(&bands, place.latitude()) * (1.0 + 0.025 * streaks(place, 0.6, 11.0, 3))
}

fn neptune(place: Place) -> Color {
    const DARK_SPOT: Vec2 = vec2(-80.0, -20.0);
    let bands = [
        (-90.0, 0x4878d0),
        (-62.0, 0x3058b8),
        (-42.0, 0x5488e4),
        (-15.0, 0x4070d8),
        (20.0, 0x4c84e4),
        (55.0, 0x3c68cc),
        (90.0, 0x3458b0),
    ];
    let flow = place.swirled(DARK_SPOT, vec2(26.0, 14.0), 1.2);
    let mut color = ramp(&bands, flow.latitude()) * (1.0 + 0.06 * streaks(flow, 1.2, 13.0, 4));
    color.coat(rgb(0x243c94), 1.5 * spot(place.offset(DARK_SPOT), vec2(20.0, 10.0)));
    let cirrus = place.within(&[
        [-76.0, -30.0, 22.0, 3.5],
        [-100.0, 27.0, 55.0, 5.0],
        [60.0, -44.0, 50.0, 4.0],
        [90.0, 24.0, 40.0, 4.0],
    ]);
    color.lerp(rgb(0xf0f8ff), 0.85 * cirrus * fade(-0.2, 0.7, streaks(flow, 5.0, 42.0, 4)))
}

fn ring(radius: f32) -> Vec4 {
    // Where each part begins, its colour and its opacity.
    const PARTS: [(f32, u32, f32); 11] = [
        (0.0, 0x8c8070, 0.0),
        (1.239, 0x8c8070, 0.3), // C ring
        (1.527, 0xc8b490, 0.8), // B ring
        (1.65, 0xe8d4ac, 0.94),
        (1.951, 0x70685c, 0.12), // Cassini Division
        (2.027, 0xc8b89c, 0.72), // A ring
        (2.212, 0x70685c, 0.05), // Encke Gap
        (2.22, 0xc0b098, 0.62),
        (2.269, 0xc0b098, 0.0),
        (2.323, 0xd0c4b0, 0.4), // F ring
        (2.329, 0xd0c4b0, 0.0),
    ];
    let (_, color, opacity) = PARTS[PARTS.partition_point(|part| part.0 <= radius) - 1];
    let ringlets = paint::fractal(vec2(radius * 17.0, 0.4), 3) + 0.5 * paint::noise(vec2(radius * 150.0, 0.4));
    (rgb(color) * (1.0 + 0.11 * ringlets)).extend(opacity * (1.0 + 0.6 * (1.0 - opacity) * ringlets))
}
