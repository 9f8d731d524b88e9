//! Maps and decals on the GPU. Goes with placement.glsl and overlay.glsl.

use glam::{DAffine2, DMat4, DVec4, UVec2, Vec3, Vec4};

use crate::base::Result;
use crate::filters::overlay::{MapPlacement, Placement};
use crate::gl::{Format, Gl, Program, Texture};
use crate::render::batch::Batch;
use crate::render::pane_view::PaneView;
use crate::render::uploads::Uploads;
use crate::scene::Mix;
use crate::workspace::{Drawable, TextureSlot};

fn placement(slot: &TextureSlot) -> Option<&std::sync::Arc<Placement>> {
    slot.texturing.overlay.as_ref()?.placement.as_ref()
}

/// The unit's mode as coordinates.glsl numbers it.
pub fn mode(slot: &TextureSlot) -> u32 {
    match placement(slot).map(|placement| &**placement) {
        Some(Placement::Map(map)) => 4 + u32::from(map.warp.is_some()) + 2 * u32::from(map.is_on_globe),
        Some(Placement::Decal(_)) => 8,
        None => 0,
    }
}

/// A map on a globe is placed by uv.
pub fn is_placed_by_position(slot: &TextureSlot) -> bool {
    placement(slot).is_some_and(|placement| !matches!(&**placement, Placement::Map(map) if map.is_on_globe))
}

pub fn is_in(batch: &Batch<'_>) -> bool {
    batch.units().any(|slot| slot.texturing.overlay.is_some())
}

pub fn bind(program: &Program, unit: usize, slot: &TextureSlot, view: &PaneView<'_>, drawable: &Drawable) {
    let Some((overlay, placement)) = slot.texturing.overlay.as_ref().zip(placement(slot)) else { return };
    let eye_from_object = view.eye_from_mesh(drawable) * DMat4::from_translation(-drawable.surface.model.mesh.origin);
    let object_from_eye = DMat4::from(drawable.world_from_object.inverse() * view.eye_from_world.inverse());
    let (matrix, terms) = match &**placement {
        Placement::Map(map) => (
            in_space(map.matrix())
                * if map.is_on_globe { in_space(MapPlacement::GROUND_FROM_UV) } else { object_from_eye },
            DVec4::new(map.period, map.is_ring.into(), 0.0, 0.0),
        ),
        Placement::Decal(decal) => (decal.picture_from_object * object_from_eye, eye_from_object * decal.projector),
    };
    program.set_at("u_placement", unit, matrix.as_mat4());
    program.set_at("u_placement_terms", unit, terms.as_vec4());
    let [is_lit, multiplies] = [Mix::Lit, Mix::Multiply].map(|mix| f32::from(overlay.mix == mix));
    program.set_at("u_overlay", unit, Vec3::new(overlay.opacity, is_lit, multiplies));
}

fn in_space(DAffine2 { matrix2, translation }: DAffine2) -> DMat4 {
    let [x, y, shift] = [matrix2.x_axis, matrix2.y_axis, translation].map(|column| column.extend(0.0).extend(0.0));
    DMat4::from_cols(x, y, DVec4::ZERO, shift.with_w(1.0))
}

/// A map or a decal is lit as a white surface, so its shader gets the lights and the material apart.
pub fn bind_lights(program: &Program, view: &PaneView<'_>, batch: &Batch<'_>) {
    if is_in(batch) {
        let material = batch.material(view);
        view.lights.bind(program, None);
        program.set("u_material_ambient", material.ambient);
        program.set("u_material_specular", material.specular);
    }
}

/// The warps of maps and the depth maps of decals.
#[derive(Default)]
pub struct Tables(Uploads<Texture>);

impl Tables {
    pub fn bind(&mut self, gl: &Gl, program: &Program, unit: usize, slot: &TextureSlot) -> Result<()> {
        let Some(placement) = placement(slot) else { return Ok(()) };
        let square = |format, side: u32, bytes: &[u8]| Texture::new(gl, format, UVec2::splat(side), Some(bytes));
        let table = match &**placement {
            Placement::Map(MapPlacement { warp: None, .. }) => return Ok(()),
            Placement::Map(MapPlacement { warp: Some(warp), .. }) => self.0.get(placement, |_| {
                let texels: Vec<Vec4> = warp.nodes.iter().map(|node| node.extend(0.0).extend(0.0)).collect();
                square(Format::Rgba32F, warp.cells + 1, bytemuck::cast_slice(&texels))
            })?,
            Placement::Decal(decal) => self
                .0
                .get(placement, |_| square(Format::R32F, decal.side as u32, bytemuck::cast_slice(&decal.floors)))?,
        };
        program.set_at("u_table_side", unit, table.size.x as f32);
        program.set_texture_at("u_placement_table", unit, &table);
        Ok(())
    }

    pub fn sweep(&mut self) {
        self.0.sweep();
    }
}
