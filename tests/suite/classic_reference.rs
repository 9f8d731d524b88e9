//! Draws a scene with the driver's own fixed-function pipeline. It takes only the shapes' triangles from Drape.
//!
//! Every `unsafe` block calls OpenGL while the context is current, with pointers to arrays of the size that the call reads.

mod constants;
mod textures;

use std::ffi::{CStr, c_void};
use std::path::Path;

use drape::filters::Shape;
use drape::gl::{Headless, Profile};
use glam::{DMat3, DMat4, DVec3, Mat4, Vec2, Vec3, Vec4};
use glow::HasContext;
use image::{DynamicImage, RgbImage, imageops};
use serde_json::Value;

use self::constants::constant;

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
    tex_coord = c"glMultiTexCoord4f" (u32, f32, f32, f32, f32);
    tex_gen = c"glTexGenfv" (u32, u32, *const f32);
    fog = c"glFogfv" (u32, *const f32);
    shade_model = c"glShadeModel" (u32);
    color_material = c"glColorMaterial" (u32, u32);
    alpha_func = c"glAlphaFunc" (u32, f32);
    vertex = c"glVertex3f" (f32, f32, f32);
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
    }
    let eye_from_world = reference.set_camera(&scene["camera"], f64::from(width) / f64::from(height));
    reference.set_lights(scene, eye_from_world);
    reference.set_fog(&scene["fog"]);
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
            (self.classic.light_model)(
                constant("light_model_local_viewer"),
                &f32::from(lighting["local_viewer"] == true),
            );
            let control =
                if lighting["separate_specular"] == true { "separate_specular_color" } else { "single_color" };
            (self.classic.light_model)(constant("light_model_color_control"), &(constant(control) as f32));
            (self.classic.shade_model)(constant(if lighting["shading"] == "last_vertex" { "flat" } else { "smooth" }));
        }
        for (slot, light) in (constant("light0")..).zip(list(&scene["lights"])) {
            let set =
                |name: &str, values: [f32; 4]| unsafe { (self.classic.light)(slot, constant(name), values.as_ptr()) };
            self.switch(slot, light["enabled"] != false);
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
        if node["material"].is_object() {
            self.draw_surface(node);
        }
        list(&node["children"]).iter().for_each(|child| self.draw_node(child));
        unsafe { (self.classic.pop_matrix)() }
    }

    fn set_fog(&self, fog: &Value) {
        self.switch(constant("fog"), fog.is_object());
        for (name, value) in fog.as_object().into_iter().flatten() {
            let values = if value.is_string() { [named(value) as f32; 4] } else { floats(value) };
            unsafe { (self.classic.fog)(constant(&format!("fog_{name}")), values.as_ptr()) }
        }
    }

    /// Culling, the alpha test, blending and the material.
    fn set_surface_state(&self, node: &Value) {
        let (classic, material) = (&self.classic, &node["material"]);
        let [source, destination] = match node["blend"].as_str().unwrap_or("alpha") {
            "alpha" => [glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA],
            "premultiplied" => [glow::ONE, glow::ONE_MINUS_SRC_ALPHA],
            "additive" => [glow::SRC_ALPHA, glow::ONE],
            "add" => [glow::ONE, glow::ONE],
            "multiply" => [glow::DST_COLOR, glow::ZERO],
            "screen" => [glow::ONE_MINUS_DST_COLOR, glow::ONE],
            _ => [glow::ONE, glow::ZERO],
        };
        self.switch(glow::BLEND, true);
        self.switch(glow::CULL_FACE, node["cull"] != "none");
        self.switch(constant("alpha_test"), node["alpha_test"].is_number());
        self.switch(constant("color_material"), false);
        unsafe {
            self.gl.blend_func(source, destination);
            self.gl.cull_face(if node["cull"] == "front" { glow::FRONT } else { glow::BACK });
            (classic.alpha_func)(glow::GREATER, node["alpha_test"].as_f64().unwrap_or(0.0) as f32);
            for (name, value) in material.as_object().unwrap().iter().filter(|(_, value)| !value.is_string()) {
                (classic.material)(glow::FRONT_AND_BACK, constant(name), floats(value).as_ptr());
            }
            (classic.color)(floats(&material["diffuse"]).as_ptr());
            if material["color_material"].as_str().is_some_and(|mode| mode != "off") {
                (classic.color_material)(glow::FRONT_AND_BACK, named(&material["color_material"]));
                self.switch(constant("color_material"), true);
            }
        }
    }

    fn matrix(&self, name: &str) -> Mat4 {
        let mut columns = [0.0; 16];
        unsafe { self.gl.get_parameter_f32_slice(constant(name), &mut columns) };
        Mat4::from_cols_array(&columns)
    }

    fn draw_surface(&self, node: &Value) {
        let beside = |file: &str| std::fs::read(self.folder.join(file).with_extension("json")).unwrap();
        let model: Value =
            node["file"].as_str().map_or(node.clone(), |file| serde_json::from_slice(&beside(file)).unwrap());
        let (classic, contour, mesh) =
            (&self.classic, &node["contour"], read::<Shape>(&model["shape"]).build().unwrap().mesh);
        let layers: Vec<_> = node.get("texture").into_iter().chain(list(&node["layers"])).collect();
        self.set_surface_state(node);
        self.set_units(&layers);
        let mut coordinates = mesh.uvs.unwrap().to_vec();
        if contour.is_object() {
            self.set_contour(contour);
            let ([low, high], axis) = (read::<[f32; 2]>(&contour["range"]), usize::from(contour["field"] == "y"));
            coordinates = mesh.positions.iter().map(|point| Vec2::X * (point[axis] - low) / (high - low)).collect();
        }
        let (normals, colors) = (mesh.normals.unwrap(), list(&model["colors"]));
        let clip_from_object = self.matrix("projection_matrix") * self.matrix("modelview_matrix");
        unsafe {
            (classic.begin)(glow::TRIANGLES);
            for index in mesh.triangles.as_flattened().iter().map(|&index| index as usize) {
                let (normal, uv, position @ Vec3 { x, y, z }) =
                    (normals[index], coordinates[index], mesh.positions[index]);
                if let Some(color) = colors.get(index) {
                    (classic.color)(floats(color).map(|byte| byte / 255.0).as_ptr());
                }
                (classic.normal)(normal.x, normal.y, normal.z);
                for unit in 0..4 {
                    // No driver heeds the hint for affine interpolation, but a q of clip w cancels the correction.
                    let is_affine = layers.get(unit).is_some_and(|layer| layer["interpolation"] == "affine");
                    let q = if is_affine { (clip_from_object * position.extend(1.0)).w } else { 1.0 };
                    (classic.tex_coord)(glow::TEXTURE0 + unit as u32, uv.x * q, uv.y * q, 0.0, q);
                }
                (classic.vertex)(x, y, z);
            }
            (classic.end)();
        }
    }
}
