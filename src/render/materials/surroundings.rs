//! An environment's light on the GPU. Goes with brdf.glsl.

use glam::{DMat3, DVec3, UVec2, Vec2, Vec4};

use crate::base::Result;
use crate::data::{EnvironmentMap, MinFilter, OctahedralMap, Sampler, Wrap};
use crate::filters::environment::{reflectance_table, studio};
use crate::gl::{Format, Gl, Program, Texture};
use crate::render::pane_view::PaneView;
use crate::render::uploads::Uploads;
use crate::workspace::ResolvedPbr;

/// The side of each tile in the first row.
const TILE: usize = 64;
/// The table of reflectance is smooth, so it is worked out at this size and then enlarged.
const TABLE_SIDE: usize = 32;

#[derive(Default)]
pub struct Surroundings(pub Uploads<Texture>);

impl Surroundings {
    pub fn bind(&mut self, gl: &Gl, program: &Program, view: &PaneView<'_>, pbr: &ResolvedPbr) -> Result<()> {
        let (map, settings) =
            (pbr.environment.as_ref().map_or_else(|| studio(), |map| &map.0), &view.pane.lighting.environment);
        let texture = self.0.get(map, |map| upload(gl, map))?;
        let upright_from_eye = match pbr.environment {
            Some(_) => upright_from_world(view.stage.camera.up.unwrap_or(view.stage.subject.up)) * view.camera.axes(),
            None => DMat3::IDENTITY,
        };
        let from_eye = DMat3::from_rotation_y(-settings.rotation.to_radians()) * upright_from_eye;
        let [x, y] = texture.size.as_vec2().recip().to_array();
        program.set_texture("u_surroundings", &texture);
        program.set(
            "u_surroundings_scale",
            Vec4::new(x, y, (map.sharp.side - 1) as f32, settings.intensity.max(0.0) as f32),
        );
        program.set("u_surroundings_from_eye", from_eye.as_mat3());
        Ok(())
    }
}

/// The shortest turn that takes the world's axis nearest to `up` to y.
fn upright_from_world(up: DVec3) -> DMat3 {
    let axis = up.abs().max_position();
    DMat3::from_quat(glam::DQuat::from_rotation_arc(DVec3::AXES[axis] * up[axis].signum(), DVec3::Y))
}

/// The blurred maps and the table of reflectance in a row, and the sharp map after them.
fn upload(gl: &Gl, map: &EnvironmentMap) -> Result<Texture> {
    // The table is no map of directions, but it is a square of samples that interpolates in the same way.
    let table = OctahedralMap { side: TABLE_SIDE, samples: reflectance_table(TABLE_SIDE) };
    let (tiles, sharp): (Vec<_>, _) = (map.blurred.iter().chain([&table]).collect(), &map.sharp);
    let size = UVec2::new(sharp.side.max(tiles.len() * TILE) as u32, (TILE + sharp.side) as u32);
    let mut texels = vec![Vec4::ZERO; size.element_product() as usize];
    let mut rows = texels.chunks_mut(size.x as usize);
    for (y, row) in rows.by_ref().take(TILE).enumerate() {
        for (x, texel) in row.iter_mut().take(tiles.len() * TILE).enumerate() {
            *texel = tiles[x / TILE].at(Vec2::new((x % TILE) as f32, y as f32) / (TILE - 1) as f32).extend(1.0);
        }
    }
    for (row, samples) in rows.zip(sharp.samples.chunks(sharp.side)) {
        row.iter_mut().zip(samples).for_each(|(texel, sample)| *texel = sample.extend(1.0));
    }
    let texture = Texture::new(gl, Format::Rgba32F, size, Some(bytemuck::cast_slice(&texels)))?;
    texture.set_sampler(
        Sampler { min_filter: MinFilter::Linear, wrap: [Wrap::ClampToEdge; 2], ..Sampler::default() },
        Vec4::ZERO,
    );
    Ok(texture)
}
