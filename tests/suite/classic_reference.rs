//! Draws a scene with the driver's own fixed-function pipeline. It takes only the shapes' triangles from Drape.
//!
//! Every `unsafe` block calls OpenGL while the context is current, with pointers to arrays of the size that the call reads.

use std::ffi::{CStr, c_void};
use std::path::Path;

use drape::filters::Shape;
use drape::gl::{Headless, Profile};
use glam::{DMat3, DMat4, DVec3, Vec2, Vec3, Vec4};
use glow::HasContext;
use image::{DynamicImage, RgbImage, imageops};
use serde_json::Value;

/// Declares the entry points that a core profile lacks, and so glow too.
macro_rules! entry_points {
    ($($field:ident = $symbol:literal ($($argument:ty),*);)*) => {
        struct Classic { $($field: unsafe extern "system" fn($($argument),*)),* }

        impl Classic {
            fn load(address: impl Fn(&CStr) -> *const c_void) -> Self {
                Self { $($field: unsafe {
                    std::mem::transmute::<*const c_void, Option<unsafe extern "system" fn($($argument),*)>>(address($symbol))
                }.expect("a compatibility context has it")),* }
            }
        }
    };
}

entry_points! {
    matrix_mode = c"glMatrixMode" (u32);
    load_matrix = c"glLoadMatrixd" (*const f64);
    push_matrix = c"glPushMatrix" ();
    pop_matrix = c"glPopMatrix" ();
    frustum = c"glFrustum" (f64, f64, f64, f64, f64, f64);
    ortho = c"glOrtho" (f64, f64, f64, f64, f64, f64);
    translate = c"glTranslated" (f64, f64, f64);
    rotate = c"glRotated" (f64, f64, f64, f64);
    scale = c"glScaled" (f64, f64, f64);
    light = c"glLightfv" (u32, u32, *const f32);
    light_model = c"glLightModelfv" (u32, *const f32);
    material = c"glMaterialfv" (u32, u32, *const f32);
    tex_env = c"glTexEnvfv" (u32, u32, *const f32);
    begin = c"glBegin" (u32);
    end = c"glEnd" ();
    color = c"glColor4fv" (*const f32);
    normal = c"glNormal3f" (f32, f32, f32);
    tex_coord = c"glTexCoord2f" (f32, f32);
    vertex = c"glVertex3f" (f32, f32, f32);
}

/// The constant `GL_NAME`, by its value in GL/gl.h.
fn constant(name: &str) -> u32 {
    match name {
        "lighting" => 0x0b50,
        "light_model_two_side" => 0x0b52,
        "light_model_ambient" => 0x0b53,
        "normalize" => 0x0ba1,
        "add" => 0x0104,
        "ambient" => 0x1200,
        "diffuse" => 0x1201,
        "specular" => 0x1202,
        "position" => 0x1203,
        "spot_direction" => 0x1204,
        "spot_exponent" => 0x1205,
        "spot_cutoff" => 0x1206,
        "constant_attenuation" => 0x1207,
        "linear_attenuation" => 0x1208,
        "quadratic_attenuation" => 0x1209,
        "emission" => 0x1600,
        "shininess" => 0x1601,
        "modelview" => 0x1700,
        "projection" => 0x1701,
        "modulate" => 0x2100,
        "decal" => 0x2101,
        "texture_env_mode" => 0x2200,
        "texture_env_color" => 0x2201,
        "texture_env" => 0x2300,
        "light0" => 0x4000,
        "blend" => glow::BLEND,
        "replace" => glow::REPLACE,
        "nearest" => glow::NEAREST,
        "linear" => glow::LINEAR,
        "nearest_mipmap_nearest" => glow::NEAREST_MIPMAP_NEAREST,
        "linear_mipmap_nearest" => glow::LINEAR_MIPMAP_NEAREST,
        "nearest_mipmap_linear" => glow::NEAREST_MIPMAP_LINEAR,
        "linear_mipmap_linear" => glow::LINEAR_MIPMAP_LINEAR,
        "repeat" => glow::REPEAT,
        "mirrored_repeat" => glow::MIRRORED_REPEAT,
        "clamp_to_edge" => glow::CLAMP_TO_EDGE,
        "clamp_to_border" => glow::CLAMP_TO_BORDER,
        _ => panic!("no constant is named {name}"),
    }
}

fn named(value: &Value) -> u32 {
    constant(value.as_str().unwrap())
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

/// A number or a list of them, filled up to four with ones.
fn floats(value: &Value) -> [f32; 4] {
    let given: Vec<f32> = if value.is_array() { read(value) } else { vec![read(value)] };
    std::array::from_fn(|index| given.get(index).copied().unwrap_or(1.0))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The picture of `scene`, whose files are in `folder`.
pub fn draw(scene: &Value, folder: &Path, [width, height]: [u32; 2]) -> RgbImage {
    let context = Headless::new(Profile::Compatibility).unwrap();
    let (gl, classic) = (context.gl(), Classic::load(|name| context.proc_address(name)));
    let reference = Reference { gl, classic, folder };
    let (mut picture, [columns, rows]) = (image::RgbaImage::new(width, height), [width as i32, height as i32]);
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        for (storage, slot) in
            [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT)]
        {
            let buffer = gl.create_renderbuffer().ok();
            gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
            gl.renderbuffer_storage(glow::RENDERBUFFER, storage, columns, rows);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, slot, glow::RENDERBUFFER, buffer);
        }
        gl.viewport(0, 0, columns, rows);
        gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        let [red, green, blue, alpha] = floats(&scene["background"]);
        gl.clear_color(red, green, blue, alpha);
        gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        gl.enable(glow::DEPTH_TEST);
        gl.enable(glow::BLEND);
        gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
    }
    let eye_from_world = reference.set_camera(&scene["camera"], f64::from(width) / f64::from(height));
    reference.set_lights(scene, eye_from_world);
    list(&scene["objects"]).iter().for_each(|node| reference.draw_node(node));
    let pixels = glow::PixelPackData::Slice(Some(&mut picture));
    unsafe { gl.read_pixels(0, 0, columns, rows, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
    imageops::flip_vertical(&DynamicImage::from(picture).into_rgb8())
}

struct Reference<'a> {
    gl: &'a glow::Context,
    classic: Classic,
    folder: &'a Path,
}

impl Reference<'_> {
    fn switch(&self, capability: u32, on: bool) {
        unsafe { if on { self.gl.enable(capability) } else { self.gl.disable(capability) } }
    }

    fn load(&self, matrix: DMat4) {
        unsafe { (self.classic.load_matrix)(matrix.to_cols_array().as_ptr()) }
    }

    /// Loads the projection and returns the view matrix.
    fn set_camera(&self, camera: &Value, aspect: f64) -> DMat4 {
        let [eye, target, up] = ["eye", "target", "up"].map(|key| read::<DVec3>(&camera[key]));
        let (near, far) = (eye.distance(target) / 20.0, eye.distance(target) * 20.0);
        let (top, project) = if camera["projection"] == "orthographic" {
            (read::<f64>(&camera["height"]) / 2.0, self.classic.ortho)
        } else {
            (near * (read::<f64>(&camera["fov"]).to_radians() / 2.0).tan(), self.classic.frustum)
        };
        unsafe {
            (self.classic.matrix_mode)(constant("projection"));
            project(-top * aspect, top * aspect, -top, top, near, far);
            (self.classic.matrix_mode)(constant("modelview"));
        }
        let back = (eye - target).normalize();
        let right = up.cross(back).normalize();
        DMat4::from_mat3(DMat3::from_cols(right, back.cross(right), back).transpose()) * DMat4::from_translation(-eye)
    }

    fn set_lights(&self, scene: &Value, eye_from_world: DMat4) {
        let lighting = &scene["lighting"];
        self.switch(constant("lighting"), lighting["enabled"] == true);
        self.switch(constant("normalize"), true);
        unsafe {
            (self.classic.light_model)(constant("light_model_ambient"), floats(&lighting["ambient"]).as_ptr());
            (self.classic.light_model)(constant("light_model_two_side"), &f32::from(lighting["two_sided"] == true));
        }
        for (slot, light) in (constant("light0")..).zip(list(&scene["lights"])) {
            let set =
                |name: &str, values: [f32; 4]| unsafe { (self.classic.light)(slot, constant(name), values.as_ptr()) };
            self.switch(slot, true);
            self.load(if light["space"] == "world" { eye_from_world } else { DMat4::IDENTITY });
            for name in ["position", "ambient"] {
                set(name, floats(&light[name]));
            }
            for name in ["diffuse", "specular"] {
                set(name, (Vec4::from(floats(&light[name])) * read::<f32>(&light["intensity"])).into());
            }
            for (term, value) in ["constant", "linear", "quadratic"].iter().zip(list(&light["attenuation"])) {
                set(&format!("{term}_attenuation"), floats(value));
            }
            for (name, value) in light["spot"].as_object().into_iter().flatten() {
                set(&format!("spot_{name}"), floats(value));
            }
        }
        self.load(eye_from_world);
    }

    fn draw_node(&self, node: &Value) {
        let [shift, axis, scale] = [&node["translate"], &node["rotate"]["axis"], &node["scale"]].map(read::<DVec3>);
        unsafe {
            (self.classic.push_matrix)();
            (self.classic.translate)(shift.x, shift.y, shift.z);
            (self.classic.rotate)(read(&node["rotate"]["degrees"]), axis.x, axis.y, axis.z);
            (self.classic.scale)(scale.x, scale.y, scale.z);
        }
        if node["shape"].is_object() {
            self.draw_surface(node);
        }
        list(&node["children"]).iter().for_each(|child| self.draw_node(child));
        unsafe { (self.classic.pop_matrix)() }
    }

    fn draw_surface(&self, node: &Value) {
        let (classic, texture, contour) = (&self.classic, &node["texture"], &node["contour"]);
        let mesh = read::<Shape>(&node["shape"]).build().unwrap().mesh;
        self.switch(glow::TEXTURE_2D, texture.is_object());
        self.switch(glow::TEXTURE_1D, contour.is_object());
        self.switch(glow::CULL_FACE, node["cull"] != "none");
        let mut coordinates = mesh.uvs.unwrap().to_vec();
        if texture.is_object() {
            self.set_texture(texture);
            let [scale, offset] = ["scale", "offset"].map(|key| read::<Vec2>(&texture[key]));
            coordinates.iter_mut().for_each(|uv| *uv = *uv * scale + offset);
        } else if contour.is_object() {
            self.set_contour(contour);
            let ([low, high], axis) = (read::<[f32; 2]>(&contour["range"]), usize::from(contour["field"] == "y"));
            coordinates = mesh.positions.iter().map(|point| Vec2::X * (point[axis] - low) / (high - low)).collect();
        }
        let normals = mesh.normals.unwrap();
        unsafe {
            self.gl.cull_face(if node["cull"] == "front" { glow::FRONT } else { glow::BACK });
            for (name, value) in node["material"].as_object().unwrap() {
                (classic.material)(glow::FRONT_AND_BACK, constant(name), floats(value).as_ptr());
            }
            (classic.color)(floats(&node["material"]["diffuse"]).as_ptr());
            (classic.begin)(glow::TRIANGLES);
            for &index in mesh.triangles.as_flattened() {
                let (normal, uv) = (normals[index as usize], coordinates[index as usize]);
                let Vec3 { x, y, z } = mesh.positions[index as usize];
                (classic.normal)(normal.x, normal.y, normal.z);
                (classic.tex_coord)(uv.x, uv.y);
                (classic.vertex)(x, y, z);
            }
            (classic.end)();
        }
    }

    fn set_texture(&self, texture: &Value) {
        let (gl, target) = (self.gl, glow::TEXTURE_2D);
        let mut image = image::open(self.folder.join(read::<String>(&texture["file"]))).unwrap().flipv();
        let mut border = floats(&texture["border_color"]);
        // OpenGL leaves decal undefined for luminance, and Drape treats the picture and its grey border as colour.
        if texture["env"] == "decal" && !image.color().has_color() {
            border = [border[0], border[0], border[0], border[3]];
            image = if image.has_alpha() { image.to_rgba8().into() } else { image.to_rgb8().into() };
        }
        let channels = usize::from(image.color().channel_count());
        let format = [glow::LUMINANCE, glow::LUMINANCE_ALPHA, glow::RGB, glow::RGBA][channels - 1];
        let (width, height) = (image.width() as i32, image.height() as i32);
        unsafe {
            gl.bind_texture(target, gl.create_texture().ok());
            let texels = glow::PixelUnpackData::Slice(Some(image.as_bytes()));
            gl.tex_image_2d(target, 0, format as i32, width, height, 0, format, glow::UNSIGNED_BYTE, texels);
            gl.generate_mipmap(target);
            for (parameter, value) in [
                (glow::TEXTURE_MAG_FILTER, &texture["mag_filter"]),
                (glow::TEXTURE_MIN_FILTER, &texture["min_filter"]),
                (glow::TEXTURE_WRAP_S, &texture["wrap"][0]),
                (glow::TEXTURE_WRAP_T, &texture["wrap"][1]),
            ] {
                gl.tex_parameter_i32(target, parameter, named(value) as i32);
            }
            gl.tex_parameter_f32_slice(target, glow::TEXTURE_BORDER_COLOR, &border);
        }
        self.set_environment("texture_env_mode", [named(&texture["env"]) as f32; 4]);
        self.set_environment("texture_env_color", floats(&texture["env_color"]));
    }

    /// A one-dimensional texture with a texel for each band.
    fn set_contour(&self, contour: &Value) {
        let (gl, target) = (self.gl, glow::TEXTURE_1D);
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
