//! Lights and materials as uniforms. Goes with lighting.glsl and material.glsl.

use glam::{DAffine3, DVec3, Vec3, Vec4};

use super::shaders::Variant;
use crate::data::Material;
use crate::gl::Program;
use crate::scene::ranges::MAX_LIGHTS;
use crate::scene::{Environment, Light, Lighting, Space, Spot};
use crate::workspace::ResolvedMaterial;

/// A pane's lights in eye space.
pub struct Rig {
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

impl Rig {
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

    /// Whether the light on a point depends on where it is.
    pub fn needs_position(&self) -> bool {
        self.positional_mask != 0
    }

    pub fn specialize(&self, is_shiny: bool, variant: &mut Variant) {
        variant.set("LIT", true);
        variant.set("LIGHT_COUNT", self.count);
        variant.set("POSITIONAL_MASK", self.positional_mask);
        variant.set("SPOT_MASK", self.spot_mask);
        variant.set("AMBIENT_MASK", self.ambient_mask);
        variant.set("SPECULAR_MASK", if is_shiny { self.specular_mask } else { 0 });
    }

    /// Each colour is sent as its product with `material`'s, as material.glsl expects. A software rasteriser pays for
    /// every uniform that a pixel reads. Without `material`, the shader brings its own.
    pub fn bind(&self, program: &Program, material: Option<&Material>) {
        let [ambient, diffuse, specular] = material
            .map_or([Vec3::ONE; 3], |material| [material.ambient, material.diffuse.truncate(), material.specular]);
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

pub fn is_shiny(resolved: &ResolvedMaterial) -> bool {
    resolved.material.specular != Vec3::ZERO
}

/// The look's mode as environment.glsl numbers it.
pub fn environment_number(resolved: &ResolvedMaterial) -> u32 {
    match (resolved.base.picture.as_ref().map(|picture| picture.channels().has_alpha()), resolved.base.texturing.env) {
        (Some(true), Environment::Replace) => 0,
        (None, _) | (_, Environment::Modulate) => 1,
        (_, Environment::Decal) => 2,
        (_, Environment::Blend) => 3,
        (_, Environment::Add) => 4,
        _ => 5,
    }
}

pub fn bind_material(program: &Program, resolved: &ResolvedMaterial) {
    let material = &resolved.material;
    program.set("u_material_diffuse", material.diffuse);
    program.set("u_material_emission", material.emission);
    program.set("u_material_shininess", material.shininess);
    program.set("u_env_color", resolved.base.texturing.env_color.rgba().saturate());
}
