//! Random scenes within what OpenGL 1.x can draw. They spell out every setting, so that the reference needs no defaults.

mod all_state;

use std::path::Path;

pub use all_state::scene_with_all_state;
use fastrand::Rng;
use image::ColorType;
use serde_json::{Value, json};

const ENVIRONMENTS: [&str; 5] = ["replace", "modulate", "decal", "blend", "add"];
const FORMATS: [ColorType; 4] = [ColorType::L8, ColorType::La8, ColorType::Rgb8, ColorType::Rgba8];
const WRAPS: [&str; 4] = ["repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border"];
const MIN_FILTERS: [&str; 6] = [
    "nearest",
    "linear",
    "nearest_mipmap_nearest",
    "linear_mipmap_nearest",
    "nearest_mipmap_linear",
    "linear_mipmap_linear",
];

/// The scene for `seed`, whose pictures are written into `folder`.
///
/// Its last object is the only translucent one, and cannot overlap itself. Any twenty seeds in a row give it every
/// environment mode on every base format.
pub fn random_scene(seed: u64, folder: &Path) -> Value {
    let mut maker = Maker { rng: Rng::with_seed(seed), folder, pictures: 0, has_plain_lights: seed.is_multiple_of(3) };
    let mut objects: Vec<_> = (0..3).map(|_| maker.opaque_object()).collect();
    objects.push(maker.translucent_object(ENVIRONMENTS[seed as usize % 5], FORMATS[seed as usize % 4]));
    let count = maker.rng.usize(1..=8);
    let lights: Vec<_> = (0..count).map(|_| maker.light(count)).collect();
    json!({
        "version": 1,
        "background": maker.numbers::<3>(0.0, 0.5),
        "antialias": false,
        "camera": maker.camera(),
        "lighting": {
            "shading": "vertex",
            "enabled": maker.chance(0.9),
            "two_sided": maker.chance(0.5),
            "ambient": maker.numbers::<3>(0.0, 0.5),
        },
        "lights": lights,
        "objects": objects,
    })
}

struct Maker<'a> {
    rng: Rng,
    folder: &'a Path,
    pictures: usize,
    /// No light has attenuation or a cone. Only then may shininess be 0: otherwise Mesa departs from the specification
    /// and takes (n·l) to the power n·l for the specular factor, which should be 1.
    has_plain_lights: bool,
}

impl Maker<'_> {
    fn number(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    fn numbers<const N: usize>(&mut self, low: f64, high: f64) -> [f64; N] {
        std::array::from_fn(|_| self.number(low, high))
    }

    fn chance(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn camera(&mut self) -> Value {
        let (sin, cos) = self.number(0.0, 7.0).sin_cos();
        json!({
            "eye": [6.0 * sin, self.number(-3.0, 3.0), 6.0 * cos],
            "target": self.numbers::<3>(-0.3, 0.3),
            "up": [self.number(-0.3, 0.3), 1, 0],
            "projection": self.pick(&["perspective", "perspective", "orthographic"]),
            "fov": self.number(25.0, 45.0),
            "height": self.number(3.0, 5.0),
        })
    }

    /// One of `count` lights, which together only sometimes saturate.
    fn light(&mut self, count: usize) -> Value {
        let ([x, y, z], w) = (self.numbers(-4.0, 4.0), self.pick(&[0.0, 1.0, 1.0, 0.7]));
        let in_world = self.chance(0.5);
        let mut light = json!({
            "position": [x, y, if in_world { z } else if w == 0.0 { z + 3.0 } else { z - 3.0 }, w],
            "space": if in_world { "world" } else { "eye" },
            "intensity": self.number(0.6, 2.5) / (count as f64).sqrt(),
            "diffuse": self.numbers::<3>(0.2, 1.0),
            "specular": self.numbers::<3>(0.0, 1.0),
            "ambient": self.numbers::<3>(0.0, 0.5 / count as f64),
        });
        if self.has_plain_lights {
            return light;
        }
        light["attenuation"] = json!([self.number(0.4, 1.2), self.number(0.0, 0.15), self.number(0.0, 0.04)]);
        if self.chance(0.4) {
            let direction = [self.number(-1.0, 1.0) - x, self.number(-1.0, 1.0) - y, -z - 3.0 * f64::from(!in_world)];
            let (cutoff, exponent) = (self.number(10.0, 90.0), self.number(0.0, 12.0));
            light["spot"] = json!({ "direction": direction, "cutoff": cutoff, "exponent": exponent });
        }
        light
    }

    /// A node with a transform that stretches unevenly, and sometimes mirrors.
    fn node(&mut self, size: f64, shift: f64) -> Value {
        let scale =
            self.numbers::<3>(0.6 * size, 1.4 * size).map(|factor| if self.chance(0.15) { -factor } else { factor });
        json!({
            "translate": self.numbers::<3>(-shift, shift),
            "rotate": { "axis": self.numbers::<3>(-1.0, 1.0), "degrees": self.number(-180.0, 180.0) },
            "scale": scale,
        })
    }

    fn surface(&mut self, kind: &str, opacity: f64) -> Value {
        let mut node = self.node(if kind == "wave" { 0.13 } else { 1.0 }, 1.0);
        node["shape"] = match kind {
            "octahedron" => json!({ "kind": kind }),
            "plane" => json!({ "kind": kind, "size": self.numbers::<2>(2.0, 3.5) }),
            _ => json!({ "kind": kind, "resolution": [self.rng.u32(5..24), self.rng.u32(4..16)] }),
        };
        node["cull"] = self.pick(&["none", "none", "back", "front"]).into();
        let [red, green, blue] = self.numbers(0.2, 1.0);
        let shininess = if self.has_plain_lights && self.chance(0.4) { 0.0 } else { 128.0 * self.rng.f64().powi(3) };
        node["material"] = json!({
            "ambient": self.numbers::<3>(0.0, 1.0),
            "diffuse": [red, green, blue, opacity],
            "specular": self.numbers::<3>(0.0, 0.8),
            "emission": self.numbers::<3>(0.0, 0.15),
            "shininess": shininess,
        });
        node
    }

    fn opaque_object(&mut self) -> Value {
        let kind = self.pick(&["octahedron", "plane", "wave", "sphere"]);
        let mut node = self.surface(kind, 1.0);
        if self.chance(0.25) {
            let reach = if kind == "wave" { 10.0 } else { 1.0 };
            let colors: Vec<_> = (0..self.rng.u8(2..12)).map(|_| format!("#{:06x}", self.rng.u32(..1 << 24))).collect();
            node["contour"] = json!({
                "field": self.pick(&["x", "y"]),
                "range": [self.number(-1.2, -0.3) * reach, self.number(0.3, 1.2) * reach],
                "colors": colors,
                "filter": self.pick(&["nearest", "linear"]),
                "outside": "clamp",
            });
        } else if self.chance(0.8) {
            // Only decal keeps a picture's alpha from making the surface translucent.
            let env = self.pick(&ENVIRONMENTS);
            let format = self.pick(if env == "decal" { &FORMATS[..] } else { &[ColorType::L8, ColorType::Rgb8] });
            node["texture"] = self.texture(env, format);
        }
        for _ in 0..self.rng.u8(0..3) {
            let child = std::mem::replace(&mut node, self.node(1.0, 0.3));
            node["children"] = json!([child]);
        }
        node
    }

    fn translucent_object(&mut self, env: &str, format: ColorType) -> Value {
        let (kind, opacity) = (self.pick(&["plane", "sphere", "octahedron"]), self.number(0.3, 1.2).min(1.0));
        let mut node = self.surface(kind, opacity);
        node["cull"] = if kind == "plane" { "none" } else { self.pick(&["back", "front"]) }.into();
        node["texture"] = self.texture(env, format);
        node
    }

    /// A picture of noise, on which any fault in filtering shows.
    fn texture(&mut self, env: &str, format: ColorType) -> Value {
        let [width, height] = [(); 2].map(|()| self.pick(&[1, 2, 5, 8, 16, 27, 37, 64, 100, 128, 191]));
        let bytes: Vec<u8> = (0..width * height * u32::from(format.channel_count())).map(|_| self.rng.u8(..)).collect();
        self.pictures += 1;
        let file = format!("{}.png", self.pictures);
        image::save_buffer(self.folder.join(&file), &bytes, width, height, format).unwrap();
        json!({
            "file": file,
            "env": env,
            "env_color": self.numbers::<4>(0.0, 1.0),
            "mag_filter": self.pick(&MIN_FILTERS[..2]),
            "min_filter": self.pick(&MIN_FILTERS),
            "anisotropy": 1,
            "wrap": [self.pick(&WRAPS), self.pick(&WRAPS)],
            "border_color": self.numbers::<4>(0.0, 1.0),
            "scale": self.numbers::<2>(0.4, 3.0),
            "offset": self.numbers::<2>(-0.6, 0.2),
        })
    }
}
