//! An imaginary island in the Atlantic: its heights and its photograph in UTM, and a map of its footpath in degrees.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use drape::assets::paint::{Color, fade, fractal, noise, ramp, rgb};
use drape::data::Crs;
use glam::{DVec2, Vec2, dvec2, vec2};
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::erosion::{self, Plane, SIDE, STEPS, index, node};
use crate::picture::{Paint, Picture};
use crate::{Result, asset};

/// WGS 84 / UTM zone 26N.
const SYSTEM: u16 = 32626;
/// The south-west node, and the metres from one node to the next.
const CORNER: DVec2 = dvec2(420_000.0, 4_000_000.0);
const SPACING: f64 = 25.0;
const SUMMIT: f32 = 1380.0;
const PHOTO_SIDE: u32 = 2048;
const PATH_SIDE: u32 = 1536;

pub fn make() -> Result {
    let (shares, drained) = erosion::island();
    let heights = Plane::of(|at| shares.0[at] * SUMMIT);
    save_heights(&heights)?;
    let scenery = Scenery::new(&heights, &drained);
    Picture::opaque([PHOTO_SIDE; 2], 1, &|uv| scenery.color(uv * SIDE as f32 - 0.5)).save_jpeg("island.jpg")?;
    save_world_file("island.jgw", [CORNER - SPACING / 2.0, CORNER + SPACING * (f64::from(SIDE) - 0.5)], PHOTO_SIDE)?;
    save_footpath(&footpath(&heights))
}

/// A GeoTIFF of half metres.
fn save_heights(heights: &Plane) -> Result {
    let encoder = TiffEncoder::new(std::fs::File::create(asset("island.tif"))?)?;
    let mut encoder =
        encoder.with_compression(Compression::Deflate(DeflateLevel::Best)).with_predictor(Predictor::Horizontal);
    let mut image = encoder.new_image::<colortype::Gray16>(SIDE as u32, SIDE as u32)?;
    let top_left = CORNER + SPACING * dvec2(-0.5, f64::from(SIDE) - 0.5);
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[SPACING, SPACING, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, top_left.x, top_left.y, 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, SYSTEM][..])?;
    tags.write_tag(
        Tag::Unknown(42112),
        r#"<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>"#,
    )?;
    let rows = heights.0.chunks(SIDE as usize).rev();
    Ok(image.write_data(&rows.flatten().map(|height| (2.0 * height).round() as u16).collect::<Vec<_>>())?)
}

/// For a square picture of `side` texels between two corners.
fn save_world_file(name: &str, [min, max]: [DVec2; 2], side: u32) -> Result {
    let texel = (max - min) / f64::from(side);
    let numbers = [texel.x, 0.0, 0.0, -texel.y, min.x + texel.x / 2.0, max.y - texel.y / 2.0];
    Ok(std::fs::write(asset(name), numbers.map(|number| format!("{number:.10}\n")).concat())?)
}

/// What decides the colour of the ground.
struct Scenery<'a> {
    heights: &'a Plane,
    /// How far a node lies above those near it, and above those in a wide ring.
    relief: [Plane; 2],
    rivers: Plane,
    /// 0.5 on the coast, and less out to sea.
    shelf: Plane,
}

impl<'a> Scenery<'a> {
    fn new(heights: &'a Plane, drained: &Plane) -> Self {
        let above = |mean: Plane| Plane::of(|at| heights.0[at] - mean.0[at]);
        Self {
            heights,
            relief: [3, 60].map(|times| above(heights.blurred(0.8, times))),
            rivers: Plane::of(|at| fade(5.0, 8.0, drained.0[at].ln())).blurred(0.5, 1),
            shelf: Plane::of(|at| f32::from(erosion::land(node(at).as_vec2()) > 0.0)).blurred(0.8, 900),
        }
    }

    /// `at` counts in nodes.
    fn color(&self, at: Vec2) -> Color {
        let shore = erosion::land(at);
        let mut color = self.ground(at);
        color.coat(
            rgb(0xe6d7ae),
            fade(0.016, 0.006, shore + 0.008 * noise(at / 6.0)) * fade(30.0, 10.0, self.heights.at(at)),
        );
        color.coat(self.sea(at, shore), fade(0.001, -0.001, shore));
        color
    }

    fn sea(&self, at: Vec2, shore: f32) -> Color {
        let reefs = 1.0 + 0.45 * fractal(at / 14.0, 5);
        let depth = (-shore * 9.0 * reefs + 0.9 * (0.5 - self.shelf.at(at))).max(0.0);
        let stops =
            [(0.0, 0x9fdccb), (0.1, 0x52bfc0), (0.35, 0x2390ab), (0.8, 0x17628f), (1.8, 0x123f6b), (3.5, 0x10325a)];
        let mut color = ramp(&stops, depth) * (1.0 + 0.025 * noise(at * vec2(0.9, 2.3)));
        let surf = fade(-0.009, -0.002, shore + 0.005 * fractal(at / 1.5, 3)) * fade(-0.5, 0.4, noise(at / 11.0));
        color.coat(rgb(0xf4faf8), 0.8 * surf);
        color
    }

    fn ground(&self, at: Vec2) -> Color {
        let [crest, upland] = [0, 1].map(|scale| self.relief[scale].at(at));
        let slope = self.heights.slope(at) / SPACING as f32;
        let (patches, grain) = (fractal(at / 16.0, 5), fractal(at * 0.9, 3));
        let height = 1.2 * self.heights.at(at) + 110.0 * patches;
        let grass = [(0.0, 0x9dab5a), (180.0, 0x7f9c4a), (600.0, 0x85984c), (950.0, 0xa09d5c), (1250.0, 0x9a8a66)];
        let mut color = ramp(&grass, height + 2.0 * upland) * (1.0 + 0.07 * grain);
        let damp = 0.35 - upland / 70.0 + 0.7 * fractal(at / 9.0 + 50.0, 4) + 0.45 * slope.y + 0.3 * grain;
        let forest = fade(0.0, 0.3, damp - fade(600.0, 1050.0, height) * 1.8 - fade(90.0, 0.0, height) * 0.6);
        color.coat(
            ramp(&[(0.0, 0x3f6d35), (900.0, 0x2a5236)], height) * (1.0 + 0.3 * noise(at * 2.1) + 0.12 * grain),
            forest,
        );
        let strata = noise(vec2(self.heights.at(at) / 22.0, patches * 2.0));
        let bare = slope.length() + 0.14 * grain + crest / 45.0 + 0.55 * fade(800.0, 1400.0, height);
        color.coat(rgb(0x8c8279).lerp(rgb(0xb0a294), 0.5 + 0.6 * strata) * (1.0 + 0.2 * grain), fade(1.05, 1.35, bare));
        let snow = height + 130.0 * grain - 16.0 * crest - 170.0 * slope.y.min(1.0) - 120.0 * slope.length();
        color.coat(rgb(0xfafcff), fade(1170.0, 1250.0, snow));
        color.coat(rgb(0x7fb9c6), 0.85 * fade(0.3, 0.5, self.rivers.at(at)) * fade(1000.0, 600.0, height));
        // A valley sees less of the sky.
        color * (1.0 + (upland / 420.0 + crest / 110.0).clamp(-0.25, 0.06))
    }
}

/// The easiest way from the summit to the southern shore, in nodes.
fn footpath(heights: &Plane) -> Vec<Vec2> {
    let summit = (0..heights.0.len()).max_by(|&a, &b| heights.0[a].total_cmp(&heights.0[b])).unwrap_or(0);
    let (mut came_from, mut queue) =
        (vec![usize::MAX; heights.0.len()], BinaryHeap::from([Reverse((0, summit, summit))]));
    // It keeps to the ridges, for the view.
    let (mut end, around) = (summit, heights.blurred(0.8, 60));
    while let Some(Reverse((cost, at, before))) = queue.pop() {
        if came_from[at] != usize::MAX {
            continue;
        }
        (came_from[at], end) = (before, at);
        if heights.0[at] < 3.0 && node(at).y < SIDE * 2 / 5 {
            break;
        }
        for step in STEPS.into_iter().filter(|_| heights.0[at] >= 3.0) {
            let (next, run) = (index(node(at) + step), step.as_vec2().length() * SPACING as f32);
            let grade = (heights.0[next] - heights.0[at]) / run;
            queue.push(Reverse((
                cost + (run * (1.0 + 12.0 * grade * grade + 0.08 * (around.0[next] - heights.0[next]).max(0.0))) as u32,
                next,
                at,
            )));
        }
    }
    let nodes = std::iter::successors(Some(end), |&at| (at != summit).then(|| came_from[at]));
    let rounded = |path: Vec<Vec2>| {
        let inner = path.windows(3).map(|three| (three[0] + 2.0 * three[1] + three[2]) / 4.0);
        [path[0]].into_iter().chain(inner).chain(path.last().copied()).collect()
    };
    (0..3).fold(nodes.map(|at| node(at).as_vec2()).collect(), |path, _| rounded(path))
}

/// A clear picture in longitude and latitude, with the path as a cased line between two dots.
fn save_footpath(path: &[Vec2]) -> Result {
    let to_degrees = Crs::from_epsg(SYSTEM.into())?.to(&Crs::wgs84());
    let places: Vec<_> = path.iter().filter_map(|at| to_degrees.apply(CORNER + at.as_dvec2() * SPACING)).collect();
    let [min, max] = [DVec2::min, DVec2::max].map(|pick| places.iter().copied().reduce(pick).unwrap_or_default());
    // The picture is square on the ground.
    let narrowing = dvec2(min.y.to_radians().cos(), 1.0);
    let half = 0.55 * ((max - min) * narrowing).max_element() / narrowing;
    let corners = [min.midpoint(max) - half, min.midpoint(max) + half];
    let metres = (2.0 * half.y * 111_000.0) as f32;
    let line: Vec<_> = places.iter().map(|place| ((place - corners[0]) / (2.0 * half)).as_vec2()).collect();
    let color = |uv: Vec2| {
        let to_segment = |ends: &[Vec2]| {
            let share = (uv - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_squared(ends[1]);
            uv.distance(ends[0].lerp(ends[1], share.clamp(0.0, 1.0)))
        };
        let to_line = line.windows(2).map(to_segment).fold(1.0, f32::min) * metres - 13.0;
        let outside = to_line.min(uv.distance(line[0]).min(uv.distance(line[line.len() - 1])) * metres - 48.0);
        let soft = metres / PATH_SIDE as f32;
        rgb(0xfff6e8).lerp(rgb(0xe8381c), fade(soft, -soft, outside)).extend(fade(9.0 + soft, 9.0 - soft, outside))
    };
    Picture::with_alpha([PATH_SIDE; 2], 1, &color).save_png("footpath.png")?;
    save_world_file("footpath.pgw", corners, PATH_SIDE)
}
