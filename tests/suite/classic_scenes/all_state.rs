//! The random scenes again, with the state of OpenGL 1.2 to 1.4 laid over them.

use std::fmt::Write;
use std::path::Path;

use drape::filters::Shape;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{ENVIRONMENTS, FORMATS, Maker, random_scene};

const BLENDS: [&str; 7] = ["alpha", "premultiplied", "additive", "add", "multiply", "screen", "off"];
const BASE_FORMATS: [&str; 6] = ["rgb", "rgba", "alpha", "luminance", "luminance_alpha", "intensity"];
const FUNCTIONS: [&str; 7] = ["replace", "modulate", "add", "add_signed", "interpolate", "subtract", "dot3_rgb"];
const COLOR_MATERIALS: [&str; 6] = ["off", "ambient_and_diffuse", "ambient", "diffuse", "specular", "emission"];

/// Only its last object blends, and any seven seeds in a row give that every blend function. Every fourth scene has its
/// pictures cut into tiles.
pub fn scene_with_all_state(seed: u64, folder: &Path) -> Value {
    let mut scene = random_scene(seed, folder);
    let mut maker = Maker { rng: Rng::with_seed(!seed), folder, pictures: 100, has_plain_lights: false };
    scene["tiles"] = json!({ "force": seed % 4 == 3, "cell_size": 64 });
    scene["lighting"]["local_viewer"] = maker.chance(0.5).into();
    scene["lighting"]["separate_specular"] = maker.chance(0.5).into();
    scene["lighting"]["shading"] = maker.pick(&["vertex", "vertex", "last_vertex"]).into();
    for light in scene["lights"].as_array_mut().unwrap() {
        light["enabled"] = maker.chance(0.8).into();
    }
    if maker.chance(0.6) {
        scene["fog"] = json!({
            "mode": maker.pick(&["linear", "exp", "exp2"]),
            "color": maker.numbers::<3>(0.0, 1.0),
            "start": maker.number(3.0, 6.0),
            "end": maker.number(7.0, 14.0),
            "density": maker.number(0.02, 0.14),
        });
    }
    for (index, mut node) in scene["objects"].as_array_mut().unwrap().iter_mut().enumerate() {
        while node.get("children").is_some() {
            node = &mut node["children"][0];
        }
        node["blend"] = if index == 3 { BLENDS[seed as usize % 7] } else { "off" }.into();
        if node.get("contour").is_none() {
            maker.add_state(node, index);
        }
    }
    scene
}

impl Maker<'_> {
    fn add_state(&mut self, node: &mut Value, index: usize) {
        if self.chance(0.3) {
            node["alpha_test"] = self.number(0.1, 0.5).into();
        }
        if self.chance(0.35) {
            self.color_vertices(node, index);
        }
        if node.get("texture").is_some() {
            node["texture"] = self.layer();
            node["layers"] = (0..self.rng.u8(..4)).map(|_| self.layer()).collect();
        }
    }

    /// Moves the node's shape into a PLY file with vertex colours. The reference finds both in a JSON file beside it.
    fn color_vertices(&mut self, node: &mut Value, index: usize) {
        let shape = node.as_object_mut().unwrap().remove("shape").unwrap();
        let mesh = serde_json::from_value::<Shape>(shape.clone()).unwrap().build().unwrap().mesh;
        let colors: Vec<[u8; 4]> = mesh.positions.iter().map(|_| [(); 4].map(|()| self.rng.u8(60..))).collect();
        let mut text = format!("ply\nformat ascii 1.0\nelement vertex {}\n", colors.len());
        text.extend(["x", "y", "z", "nx", "ny", "nz", "s", "t"].map(|name| format!("property float {name}\n")));
        text.extend(["red", "green", "blue", "alpha"].map(|name| format!("property uchar {name}\n")));
        writeln!(text, "element face {}\nproperty list uchar int vertex_indices\nend_header", mesh.triangles.len())
            .unwrap();
        let (normals, uvs) = (mesh.normals.unwrap(), mesh.uvs.unwrap());
        for (vertex, [r, g, b, a]) in colors.iter().enumerate() {
            let ([x, y, z], [i, j, k], [s, t]) =
                (mesh.positions[vertex].into(), normals[vertex].into(), uvs[vertex].into());
            writeln!(text, "{x} {y} {z} {i} {j} {k} {s} {t} {r} {g} {b} {a}").unwrap();
        }
        text.extend(mesh.triangles.iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n")));
        let file = self.folder.join(format!("mesh{index}.ply"));
        std::fs::write(&file, text).unwrap();
        std::fs::write(file.with_extension("json"), json!({ "shape": shape, "colors": colors }).to_string()).unwrap();
        node["file"] = format!("mesh{index}.ply").into();
        node["material"]["color_material"] = self.pick(&COLOR_MATERIALS).into();
    }

    fn layer(&mut self) -> Value {
        let env = if self.chance(0.4) { "combine" } else { self.pick(&ENVIRONMENTS) };
        let format = self.pick(&FORMATS);
        let mut layer = self.texture(env, format);
        if self.chance(0.4) {
            // OpenGL defines decal only for the first two.
            layer["format"] = self.pick(&BASE_FORMATS[..if env == "decal" { 2 } else { 6 }]).into();
        }
        if self.chance(0.3) {
            layer["lod_bias"] = (f64::from(self.rng.i32(-16..24)) / 8.0).into();
        }
        if self.chance(0.45) {
            layer["projection"] = self.pick(&["object_linear", "eye_linear", "sphere_map"]).into();
            layer["planes"] = json!([self.numbers::<4>(-0.3, 0.3), self.numbers::<4>(-0.3, 0.3)]);
        } else if self.chance(0.3) {
            layer["interpolation"] = "affine".into();
        }
        for (part, functions) in [("rgb", &FUNCTIONS[..]), ("alpha", &FUNCTIONS[..6])] {
            layer["combine"][part] = self.pick(functions).into();
            layer["combine"][format!("{part}_scale")] = self.pick(&[1, 1, 1, 1, 2, 4]).into();
            layer["combine"][format!("{part}_sources")] = (0..3).map(|_| self.source()).collect();
        }
        layer
    }

    fn source(&mut self) -> String {
        let name = self.pick(&["texture", "texture", "previous", "previous", "primary", "constant"]);
        format!("{}{name}{}", self.pick(&["", "", "1-"]), self.pick(&["", "", ".alpha"]))
    }
}
