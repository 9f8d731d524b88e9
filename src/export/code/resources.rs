//! The meshes and textures of an exported program, and the files beside it that hold them.

use std::collections::HashSet;
use std::io::{self, Write};

use super::Line;
use super::calls::constant;
use super::mesh_table::MeshTable;
use crate::base::{Handle, Result};
use crate::data::picture::{Patch, Picture, level_count};
use crate::data::{Channels, Image, Sampler};
use crate::export::Output;
use crate::scene::{BaseFormat, Color, Texturing};
use crate::workspace::TextureSlot;

/// A picture with more texels, or a longer side, is written at the first mip level that fits.
const MAX_TEXELS: u64 = 1 << 25;
const MAX_SIDE: u32 = 8192;

pub fn written_level(picture: &Picture) -> u32 {
    let fits = |&level: &u32| {
        let region = Patch::whole_level(picture.size(), level).region;
        region.area() <= MAX_TEXELS && region.width.max(region.height) <= MAX_SIDE
    };
    (0..level_count(picture.size())).find(fits).unwrap_or(0)
}

/// What OpenGL keeps in a texture object: its file, format, sampler, border, LOD bias and anisotropy.
type TextureState = (String, BaseFormat, Sampler, Color, f64, f64);

pub struct Resources<'a, 'o> {
    output: &'a mut Output<'o>,
    names: HashSet<String>,
    /// Each with its file's name.
    pictures: Vec<(Handle<Picture>, String)>,
    /// Each of these three with its variable's name.
    textures: Vec<(TextureState, String)>,
    bands: Vec<(Image, String)>,
    meshes: Vec<(MeshTable, String)>,
    pub declarations: String,
    /// The statements that fill the variables.
    pub loads: Vec<Line>,
}

/// `text` as part of a C name or a file's. Users' words reach the code in no other way, outside comments.
fn identifier(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words.collect::<Vec<_>>().join("_").to_lowercase().chars().take(32).collect();
    if joined.is_empty() { "unnamed".to_owned() } else { joined }
}

fn known<K: PartialEq>(list: &[(K, String)], key: &K) -> Option<String> {
    list.iter().find(|(known, _)| known == key).map(|(_, name)| name.clone())
}

impl<'a, 'o> Resources<'a, 'o> {
    pub fn new(output: &'a mut Output<'o>) -> Self {
        let (names, pictures, textures, bands, meshes, declarations, loads) = Default::default();
        Self { output, names, pictures, textures, bands, meshes, declarations, loads }
    }

    /// A name such as `mesh_earth` that nothing else in the program has.
    pub fn name(&mut self, kind: &str, label: &str) -> String {
        let first = format!("{kind}_{}", identifier(label));
        let mut names = [first.clone()].into_iter().chain((2..).map(|number| format!("{first}_{number}")));
        names.find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }

    /// Writes a file beside the program, and returns its name.
    pub fn side_file(
        &mut self,
        label: &str,
        extension: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<String> {
        let path = self.output.path();
        let stem = self.name(&identifier(&path.file_stem().unwrap_or_default().to_string_lossy()), label);
        let name = self.output.side_name(&stem, extension)?;
        self.output.write_side(&path.with_file_name(&name), write)?;
        Ok(name)
    }

    fn load(&mut self, kind: &str, name: &str, call: String) {
        self.declarations += &format!("static {kind} {name};\n");
        self.loads.push(Line::plain(format!("{name} = {call};")));
    }

    pub fn mesh(&mut self, label: &str, table: MeshTable) -> Result<String> {
        if let Some(name) = known(&self.meshes, &table) {
            return Ok(name);
        }
        let name = self.name("mesh", label);
        if table.is_small() {
            self.declarations.insert_str(0, &table.listing(&name));
        } else {
            let file = self.side_file(&format!("{label} mesh"), "txt", |out| table.write(out))?;
            self.load("Mesh", &name, format!("load_mesh(\"{file}\")"));
        }
        self.meshes.push((table, name.clone()));
        Ok(name)
    }

    pub fn texture(&mut self, slot: &TextureSlot, picture: &Handle<Picture>) -> Result<String> {
        let Texturing { ref source, sampler, border_color, lod_bias, anisotropy, .. } = slot.texturing;
        let label = source.as_ref().and_then(|source| source.name().file_stem()).unwrap_or_default().to_string_lossy();
        let file = match known(&self.pictures, picture) {
            Some(file) => file,
            None => {
                let images = picture.read(&[Patch::whole_level(picture.size(), written_level(picture))])?;
                let file = self.image_file(&label, &images[0])?;
                self.pictures.push((picture.clone(), file.clone()));
                file
            }
        };
        let state = (file, slot.format(), sampler, border_color, lod_bias, anisotropy);
        Ok(known(&self.textures, &state).unwrap_or_else(|| {
            let name = self.name("texture", &label);
            self.load("GLuint", &name, format!("load_texture(\"{}\", GL_TEXTURE_2D, {})", state.0, constant(state.1)));
            self.textures.push((state, name.clone()));
            name
        }))
    }

    pub fn bands(&mut self, image: Image) -> Result<String> {
        if let Some(name) = known(&self.bands, &image) {
            return Ok(name);
        }
        let (name, file) = (self.name("texture", "bands"), self.image_file("bands", &image)?);
        self.load("GLuint", &name, format!("load_texture(\"{file}\", GL_TEXTURE_{}D, GL_RGBA)", image.height));
        self.bands.push((image, name.clone()));
        Ok(name)
    }

    /// In one of the Netpbm formats, which a few lines of C can read.
    fn image_file(&mut self, label: &str, image: &Image) -> Result<String> {
        let (Image { width, height, .. }, depth) = (image, image.channels.count());
        let with_alpha = |kind: &str| {
            format!("P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {depth}\nMAXVAL 255\nTUPLTYPE {kind}_ALPHA\nENDHDR\n")
        };
        let (extension, header) = match image.channels {
            Channels::Luminance => ("pgm", format!("P5\n{width} {height}\n255\n")),
            Channels::Rgb => ("ppm", format!("P6\n{width} {height}\n255\n")),
            Channels::LuminanceAlpha => ("pam", with_alpha("GRAYSCALE")),
            Channels::Rgba => ("pam", with_alpha("RGB")),
        };
        self.side_file(label, extension, |out| {
            out.write_all(header.as_bytes()).and_then(|()| out.write_all(&image.pixels))
        })
    }
}
