//! Physically based materials, their maps, and UDIM sets.

mod budget;
mod export;
mod files;
mod layout;
mod maps;
mod panels;
mod shading;
mod specification;

use std::path::PathBuf;

use glam::{DVec3, Vec4};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::command_line::drape;

const SIDE: u32 = 64;
/// In the order of a picture's texels: upper left, upper right, lower left and lower right.
const QUARTERS: [(u32, u32); 4] = [(16, 16), (48, 16), (16, 48), (48, 48)];
/// Only the scene's lights shine.
const DARK: [&str; 2] = ["lighting.environment.intensity=0", "lighting.ambient=[0,0,0]"];

/// A folder of files about one square, which spans -1 to 1 and faces along z.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// A picture with one colour in each quarter.
    fn quarters(&self, name: &str, colors: [[u8; 4]; 4]) {
        RgbaImage::from_fn(8, 8, |x, y| Rgba(colors[(y / 4 * 2 + x / 4) as usize])).save(self.path(name)).unwrap();
    }

    /// Writes `a.gltf`, whose texture `n` is `pictures[n]`. Its first uv show a picture upright, and its second upside
    /// down and mirrored.
    fn gltf(&self, material: Value, pictures: &[&str], tangent: Option<Vec4>) {
        let corners = [[-1.0_f32, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
        let vertex = |[x, y]: [f32; 2]| {
            let (u, v) = (0.5 + 0.5 * x, 0.5 - 0.5 * y);
            [x, y, 0.0, 0.0, 0.0, 1.0, u, v, 1.0 - u, 1.0 - v].into_iter().chain(tangent.unwrap_or_default().to_array())
        };
        let floats = [0, 1, 2, 2, 1, 3].into_iter().flat_map(|corner| vertex(corners[corner]));
        self.write("a.bin", floats.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        let accessors = [(0, "VEC3"), (12, "VEC3"), (24, "VEC2"), (32, "VEC2"), (40, "VEC4")].map(
            |(offset, kind)| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": kind }),
        );
        let mut attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TEXCOORD_1": 3 });
        tangent.iter().for_each(|_| attributes["TANGENT"] = 4.into());
        let document = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": attributes, "material": 0 }] }], "materials": [material],
            "accessors": accessors, "bufferViews": [{ "buffer": 0, "byteLength": 336, "byteStride": 56 }],
            "buffers": [{ "byteLength": 336, "uri": "a.bin" }],
            "textures": Vec::from_iter((0..pictures.len()).map(|index| json!({ "source": index }))),
            "images": Vec::from_iter(pictures.iter().map(|name| json!({ "uri": name }))),
        });
        self.write("a.gltf", document.to_string());
    }

    /// Writes `a.obj` with the statements of its material. Its uv run from 0 to `span`.
    fn obj(&self, statements: &str, [u, v]: [f32; 2]) {
        let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0";
        let uvs = format!("vt 0 0\nvt {u} 0\nvt {u} {v}\nvt 0 {v}");
        self.write("a.obj", format!("mtllib a.mtl\n{corners}\n{uvs}\nusemtl m\nf 1/1 2/2 3/3 4/4\n"));
        self.write("a.mtl", format!("newmtl m\n{statements}\n"));
    }

    /// Runs a command on a view that the square fills, and gives its standard output and error.
    fn run(&self, words: &[&str], settings: &[&str]) -> [String; 2] {
        let size = format!("{SIDE}x{SIDE}");
        let camera = "camera={eye=[0,0,4],target=[0,0,0],up=[0,1,0],projection='orthographic',height=2}";
        let settings = [&camera].into_iter().chain(settings).flat_map(|setting| ["--set", *setting]);
        let words: Vec<_> = words.iter().copied().chain(settings).chain(["--size", &size]).collect();
        let output = drape(self.0.path(), &words);
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{}", texts[1]);
        texts
    }

    /// The picture, and any warnings.
    fn render(&self, input: &str, settings: &[&str]) -> (RgbaImage, String) {
        let [_, warnings] = self.run(&["render", input, "-o", "out.png"], settings);
        (image::open(self.path("out.png")).unwrap().into_rgba8(), warnings)
    }

    fn colors(&self, input: &str, settings: &[&str]) -> [[u8; 3]; 4] {
        quarters_of(&self.render(input, settings).0)
    }
}

fn quarters_of(picture: &RgbaImage) -> [[u8; 3]; 4] {
    QUARTERS.map(|at| [0, 1, 2].map(|channel| picture[at][channel]))
}

/// The setting for one white light from `way`.
fn light(way: DVec3) -> String {
    format!("lights=[{{position=[{},{},{},0],space='world'}}]", way.x, way.y, way.z)
}

#[track_caller]
fn assert_near<const N: usize>(found: [[u8; 3]; N], wanted: [[u8; 3]; N], slack: u8) {
    let is_near = found.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= slack);
    assert!(is_near, "found {found:?}, wanted {wanted:?}");
}
