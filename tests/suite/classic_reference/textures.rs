//! The reference's texture units.

use glam::{DMat4, DVec2};
use glow::HasContext;
use serde_json::Value;

use super::{Reference, constant, floats, list, named, read};

impl Reference<'_> {
    /// Gives each of `layers` a unit, and turns the others off. The first unit is left active.
    pub fn set_units(&self, layers: &[&Value]) {
        for unit in (0..4).rev() {
            let layer = layers.get(unit).copied().unwrap_or(&Value::Null);
            unsafe { self.gl.active_texture(glow::TEXTURE0 + unit as u32) };
            self.switch(glow::TEXTURE_1D, false);
            self.switch(glow::TEXTURE_2D, layer.is_object());
            self.set_coordinates(layer);
            if layer.is_object() {
                self.set_texture(layer);
            }
            if layer["env"] == "combine" {
                self.set_combiner(&layer["combine"]);
            }
        }
    }

    fn set_coordinates(&self, layer: &Value) {
        let classic = &self.classic;
        let [scale, offset] = ["scale", "offset"].map(|key| read::<Option<DVec2>>(&layer[key]));
        unsafe { (classic.matrix_mode)(constant("texture")) };
        self.load(
            DMat4::from_translation(offset.unwrap_or_default().extend(0.0))
                * DMat4::from_scale(scale.unwrap_or(DVec2::ONE).extend(1.0)),
        );
        unsafe {
            (classic.matrix_mode)(constant("modelview"));
            (classic.push_matrix)();
        }
        // Eye planes that are given under the identity are fixed to the viewer.
        self.load(DMat4::IDENTITY);
        for (index, axis) in ["s", "t"].into_iter().enumerate() {
            self.switch(constant(&format!("texture_gen_{axis}")), layer["projection"].is_string());
            let Some(plane) = list(&layer["planes"]).get(index).map(floats) else { continue };
            let mode = [named(&layer["projection"]) as f32; 4];
            for (name, values) in [("texture_gen_mode", mode), ("object_plane", plane), ("eye_plane", plane)] {
                unsafe { (classic.tex_gen)(constant(axis), constant(name), values.as_ptr()) };
            }
        }
        unsafe { (classic.pop_matrix)() };
    }

    fn set_combiner(&self, combine: &Value) {
        let set = |name: u32, value: f32| unsafe {
            (self.classic.tex_env)(constant("texture_env"), name, [value; 4].as_ptr())
        };
        for part in ["rgb", "alpha"] {
            let scale = format!("{part}_scale");
            set(constant(&format!("combine_{part}")), named(&combine[part]) as f32);
            set(constant(&scale), read(&combine[&scale]));
            for (index, source) in (0..).zip(read::<Vec<String>>(&combine[format!("{part}_sources")])) {
                let name = source.trim_start_matches("1-").trim_end_matches(".alpha");
                let operand = match (part == "alpha" || source.ends_with(".alpha"), source.starts_with("1-")) {
                    (false, false) => glow::SRC_COLOR,
                    (false, true) => glow::ONE_MINUS_SRC_COLOR,
                    (true, false) => glow::SRC_ALPHA,
                    (true, true) => glow::ONE_MINUS_SRC_ALPHA,
                };
                set(constant(&format!("src0_{part}")) + index, constant(name) as f32);
                set(constant(&format!("operand0_{part}")) + index, operand as f32);
            }
        }
    }

    fn set_texture(&self, texture: &Value) {
        let (gl, target) = (self.gl, glow::TEXTURE_2D);
        let mut image = image::open(self.folder.join(read::<String>(&texture["file"]))).unwrap().flipv();
        let mut border = floats(&texture["border_color"]);
        // OpenGL leaves decal undefined for luminance, and Drape treats the picture and its grey border as colour.
        if texture["env"] == "decal" && texture["format"].is_null() && !image.color().has_color() {
            border = [border[0], border[0], border[0], border[3]];
            image = if image.has_alpha() { image.to_rgba8().into() } else { image.to_rgb8().into() };
        }
        // OpenGL would spread luminance to red, green and blue on the way in, which is done here for every driver.
        if texture["format"].is_string() {
            image = image.to_rgba8().into();
        }
        let channels = usize::from(image.color().channel_count());
        let format = [glow::LUMINANCE, glow::LUMINANCE_ALPHA, glow::RGB, glow::RGBA][channels - 1];
        let internal = texture["format"].as_str().map_or(format, constant);
        let (width, height) = (image.width() as i32, image.height() as i32);
        unsafe {
            gl.bind_texture(target, gl.create_texture().ok());
            let texels = glow::PixelUnpackData::Slice(Some(image.as_bytes()));
            gl.tex_image_2d(target, 0, internal as i32, width, height, 0, format, glow::UNSIGNED_BYTE, texels);
            gl.generate_mipmap(target);
            for (parameter, value) in [
                (glow::TEXTURE_MAG_FILTER, &texture["mag_filter"]),
                (glow::TEXTURE_MIN_FILTER, &texture["min_filter"]),
                (glow::TEXTURE_WRAP_S, &texture["wrap"][0]),
                (glow::TEXTURE_WRAP_T, &texture["wrap"][1]),
            ] {
                gl.tex_parameter_i32(target, parameter, named(value) as i32);
            }
            gl.tex_parameter_f32(target, glow::TEXTURE_LOD_BIAS, texture["lod_bias"].as_f64().unwrap_or(0.0) as f32);
            gl.tex_parameter_f32_slice(target, glow::TEXTURE_BORDER_COLOR, &border);
        }
        self.set_environment("texture_env_mode", [named(&texture["env"]) as f32; 4]);
        self.set_environment("texture_env_color", floats(&texture["env_color"]));
    }

    /// A one-dimensional texture with a texel for each band.
    pub fn set_contour(&self, contour: &Value) {
        let (gl, target) = (self.gl, glow::TEXTURE_1D);
        self.switch(target, true);
        let colors: Vec<String> = read(&contour["colors"]);
        let bytes = |color: &String| u32::from_str_radix(&color[1..], 16).unwrap().to_be_bytes().into_iter().skip(1);
        let texels: Vec<u8> = colors.iter().flat_map(bytes).collect();
        unsafe {
            gl.bind_texture(target, gl.create_texture().ok());
            let texels = glow::PixelUnpackData::Slice(Some(&texels));
            gl.tex_image_1d(
                target,
                0,
                glow::RGB as i32,
                colors.len() as i32,
                0,
                glow::RGB,
                glow::UNSIGNED_BYTE,
                texels,
            );
            for parameter in [glow::TEXTURE_MAG_FILTER, glow::TEXTURE_MIN_FILTER] {
                gl.tex_parameter_i32(target, parameter, named(&contour["filter"]) as i32);
            }
            gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE as i32);
        }
        self.set_environment("texture_env_mode", [constant("modulate") as f32; 4]);
    }

    fn set_environment(&self, name: &str, values: [f32; 4]) {
        unsafe { (self.classic.tex_env)(constant("texture_env"), constant(name), values.as_ptr()) }
    }
}
