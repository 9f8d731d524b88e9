//! The arrays and pictures of an exported program.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::Line;
use super::line::{call, number};
use super::state::format_of;
use crate::data::picture::{Patch, Picture, level_count};
use crate::data::{Channels, Image};

/// A picture with more texels, or a longer side, is embedded at the first mip level that fits.
const MAX_TEXELS: u64 = 1 << 22;
const MAX_SIDE: u32 = 8192;

pub fn embedded_level(picture: &Picture) -> u32 {
    let fits = |&level: &u32| {
        let region = Patch::whole_level(picture.size(), level).region;
        region.area() <= MAX_TEXELS && region.width.max(region.height) <= MAX_SIDE
    };
    (0..level_count(picture.size())).find(fits).unwrap_or(0)
}

pub fn embedded_patch(picture: &Picture) -> Patch {
    Patch::whole_level(picture.size(), embedded_level(picture))
}

/// The definitions, and the calls that make texture objects of the pictures among them.
#[derive(Default)]
pub struct Data {
    pub text: String,
    pub uploads: Vec<Line>,
}

impl Data {
    /// Defines an array, and returns `name`. C has no empty arrays, so an empty one is `NULL`.
    fn array(&mut self, kind: &str, name: String, drawables: impl Iterator<Item = String>) -> String {
        let mut drawables = drawables.enumerate().peekable();
        if drawables.peek().is_none() {
            return "NULL".to_owned();
        }
        self.text += &format!("static const {kind} {name}[] = {{");
        for (index, drawable) in drawables {
            self.text.extend([if index % 9 == 0 { "\n    " } else { " " }, &drawable, ","]);
        }
        self.text += "\n};\n\n";
        name
    }

    pub fn floats(&mut self, name: String, values: &[f32]) -> String {
        self.array("GLfloat", name, values.iter().copied().map(number))
    }

    pub fn bytes(&mut self, name: String, values: &[u8]) -> String {
        self.array("GLubyte", name, values.iter().map(u8::to_string))
    }

    pub fn indices(&mut self, name: String, values: &[u32]) -> String {
        self.array("GLuint", name, values.iter().map(u32::to_string))
    }

    /// Embeds `image` for a texture that keeps it as `internal`, and returns the texture object's name.
    pub fn texture(&mut self, image: &Image, internal: Channels) -> String {
        let name = format!("texture_{}", self.uploads.len());
        let rows: Vec<u8> = (0..image.height).rev().flat_map(|y| image.row(y)).copied().collect();
        self.text += &format!("static GLuint {name};\nstatic const char {name}_base64[] =");
        for chunk in rows.chunks(84) {
            write!(self.text, "\n    \"{}\"", BASE64_STANDARD_NO_PAD.encode(chunk)).expect("a String takes any text");
        }
        self.text += ";\n\n";
        let ([width, height], format) = (image.size().map(f64::from), format_of(image.channels));
        let (object, texels) = (format!("&{name}"), format!("{name}_base64"));
        self.uploads.push(call!(upload, object, format_of(internal), width, height, format, texels));
        name
    }
}
