//! Lights and materials as uniforms. Goes with lighting.glsl and material.glsl.

use glam::{DAffine3, DVec3, Vec3, Vec4};

use super::shaders::{Switch, Variant};
use crate::base::color::linear_from_srgb;
use crate::data::Material;
use crate::gl::Program;
use crate::scene::ranges::MAX_LIGHTS;
use crate::scene::{Light, Lighting, Space, Spot};

/// A pane's lights in eye space.
#[derive(Clone)]
pub struct EyeLights {
    is_viewer_local: bool,
    ambient: Vec3,
    /// Each of lighting.glsl's arrays, by name.
    arrays: [(&'static str, Vec<Vec4>); 4],
    /// The same for the ambient, diffuse and specular colours.
    colors: [(&'static str, Vec<Vec4>); 3],
    count: u32,
    positional_mask: u32,
    spot_mask: u32,
    ambient_mask: u32,
    specular_mask: u32,
}

impl EyeLights {
    pub fn new(lighting: &Lighting, lights: &[Light], eye_from_world: DAffine3) -> Self {
        let to_eye = |light: &Light| if light.space == Space::World { eye_from_world } else { DAffine3::IDENTITY };
        let toward = |light: &Light| to_eye(light).transform_vector3(light.position.truncate()).normalize_or_zero();
        let position = |light: &Light| match light.is_directional() {
            true => toward(light).extend(0.0),
            false => to_eye(light).transform_point3(light.position.truncate() / light.position.w).extend(1.0),
        };
        let spot = |light: &Light| light.spot.unwrap_or_default();
        let cone = |light: &Light| {
            to_eye(light)
                .transform_vector3(spot(light).direction)
                .normalize_or_zero()
                .extend(spot(light).cutoff.to_radians().cos())
        };
        let each = |value: &dyn Fn(&Light) -> Vec4| lights.iter().map(value).collect();
        let mask = |has: &dyn Fn(&Light) -> bool| {
            lights.iter().enumerate().map(|(index, light)| u32::from(has(light)) << index).sum()
        };
        Self {
            is_viewer_local: lighting.local_viewer,
            ambient: lighting.ambient.rgb(),
            arrays: [
                ("u_light_position", each(&|light| position(light).as_vec4())),
                (
                    "u_light_halfway",
                    each(&|light| (toward(light) + DVec3::Z).normalize_or_zero().extend(0.0).as_vec4()),
                ),
                ("u_light_attenuation", each(&|light| light.attenuation.extend(spot(light).exponent).as_vec4())),
                ("u_light_spot", each(&|light| cone(light).as_vec4())),
            ],
            colors: [
                ("u_light_ambient", each(&|light| light.ambient.rgba())),
                ("u_light_diffuse", each(&|light| light.diffuse.rgba() * light.intensity as f32)),
                ("u_light_specular", each(&|light| light.specular.rgba() * light.intensity as f32)),
            ],
            count: lights.len() as u32,
            positional_mask: mask(&|light| !light.is_directional()),
            spot_mask: mask(&|light| spot(light).cutoff != Spot::NO_CONE),
            ambient_mask: mask(&|light| light.ambient.rgb() != Vec3::ZERO),
            specular_mask: mask(&|light| light.specular.rgb() != Vec3::ZERO),
        }
    }

    /// The same lights with their colours decoded, so that a white face that looks at one is as bright under
    /// physically based shading as under classic.
    pub fn in_linear_light(&self) -> Self {
        let linear = |stored: f32| linear_from_srgb(f64::from(stored).clamp(0.0, 1e6)) as f32;
        let mut lights = Self { ambient: self.ambient.map(linear), ..self.clone() };
        lights.colors.iter_mut().flat_map(|(_, colors)| colors).for_each(|color| *color = color.map(linear));
        lights
    }

    /// Whether the light on a point depends on where it is.
    pub fn needs_position(&self) -> bool {
        self.positional_mask != 0 || self.is_viewer_local
    }

    pub fn specialize(&self, is_shiny: bool, variant: &mut Variant) {
        variant.set(Switch::Lit, true);
        variant.set(Switch::LocalViewer, self.is_viewer_local);
        variant.set(Switch::LightCount, self.count);
        variant.set(Switch::PositionalMask, self.positional_mask);
        variant.set(Switch::SpotMask, self.spot_mask);
        variant.set(Switch::AmbientMask, self.ambient_mask);
        variant.set(Switch::SpecularMask, if is_shiny { self.specular_mask } else { 0 });
    }

    /// Each colour is sent as its product with `material`'s, as material.glsl expects. A software rasteriser pays for
    /// every uniform that a pixel reads. Without `material`, the shader brings its own.
    pub fn bind(&self, program: &Program, material: Option<&Material>) {
        let [ambient, diffuse, specular] = material
            .map_or([Vec3::ONE; 3], |material| [material.ambient, material.diffuse.truncate(), material.specular]);
        if let Some(material) = material {
            program.set("u_material_diffuse", material.diffuse);
            program.set("u_material_emission", material.emission);
            program.set("u_material_shininess", material.shininess);
        }
        program.set("u_ambient", self.ambient * ambient);
        for (name, array) in &self.arrays {
            program.set(name, &array[..]);
        }
        for ((name, colors), factor) in self.colors.iter().zip([ambient, diffuse, specular]) {
            let product = |index: usize| colors.get(index).map_or(Vec4::ZERO, |&color| color * factor.extend(1.0));
            program.set(name, &std::array::from_fn::<_, MAX_LIGHTS, _>(product)[..colors.len()]);
        }
    }
}

pub fn is_shiny(material: &Material) -> bool {
    material.specular != Vec3::ZERO
}
