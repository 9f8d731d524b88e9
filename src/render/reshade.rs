//! Kept per-pixel data, so that a change of light, material or bands costs pixels and not triangles.
//! Goes with reshade.frag.

use std::sync::Arc;

use glam::{DMat4, UVec2, Vec2, Vec3, Vec4};

use super::bands::BandTables;
use super::batch::{self, Batch, Opacity};
use super::gpu::Gpu;
use super::grid::Grid;
use super::pause::Pause;
use super::plan::STEP_SIZE;
use super::shaders::Variant;
use super::surfaces::{self, Pass};
use super::{Shot, lights};
use crate::base::Result;
use crate::data::{Bounds, Material};
use crate::gl::{DepthTest, Format, Framebuffer, Gl, State, Texture};
use crate::scene::{Color, Diagnostic, Environment, Projection, Shading, Tiles};
use crate::workspace::{Drawable, ResolvedMaterial};

/// Each plot takes a pass over the screen, so with many it is quicker to draw the triangles.
const MAX_PLOTS: usize = 4;
/// The rows that the table of looks can have on any OpenGL 3.3 desktop driver.
const MAX_LOOKS: usize = 8192;
const SAMPLERS: [&str; 5] = ["u_kept_texel", "u_kept_normal", "u_kept_value", "u_kept_extra", "u_kept_vertex_color"];

/// All that the kept data depends on.
#[derive(PartialEq)]
pub struct Key {
    clip_from_world: DMat4,
    size: UVec2,
    shading: (Shading, bool),
    grid: Option<Grid>,
    tiles: Tiles,
    /// With every setting that re-shading applies taken out.
    drawables: Vec<(Drawable, Vec<Option<Opacity>>)>,
    /// It changes when another draft mesh becomes ready.
    triangles: usize,
    /// The formats of what is kept for [`SAMPLERS`].
    formats: [Option<Format>; 5],
}

impl Key {
    /// `None` where the picture cannot be re-shaded.
    pub fn of(shot: &Shot<'_>, opaque: &[Batch<'_>]) -> Option<Self> {
        let lighting = &shot.pane.lighting;
        let any = |has: &dyn Fn(&Batch<'_>) -> bool| opaque.iter().any(has);
        let is_possible = (lighting.shading != Shading::Vertex || !lighting.enabled)
            && opaque.len() <= MAX_LOOKS
            && shot.pane.diagnostic == Diagnostic::None
            && !any(&|batch| surfaces::has_graticule(shot, batch))
            && (1..=MAX_PLOTS).contains(&plot_groups(opaque).len());
        let has_isolines = any(&|batch| batch.drawable.plot.as_ref().is_some_and(|plot| plot.isolines.is_some()));
        is_possible.then(|| Self {
            clip_from_world: shot.clip_from_eye * DMat4::from(shot.eye_from_world),
            size: shot.size,
            shading: (lighting.shading, lighting.two_sided),
            grid: shot.grid,
            tiles: shot.stage.tiles,
            drawables: shot.pane.drawables.iter().map(unshaded).collect(),
            triangles: opaque.iter().map(|batch| batch.range.len()).sum(),
            formats: [
                any(&|batch| batch.resolved.base.picture.is_some()).then_some(Format::RGBA8),
                Some(Format::Rgb10A2),
                any(&|batch| batch.plot().is_some()).then_some(Format::R32F),
                (shot.rig.needs_position() || has_isolines || opaque.len() > 1).then_some(Format::Rgba32F),
                any(&|batch| batch.colors().is_some()).then_some(Format::RGBA8),
            ],
        })
    }
}

/// `item` less the settings that change no pixel's coverage, texel, normal or value.
fn unshaded(drawable: &Drawable) -> (Drawable, Vec<Option<Opacity>>) {
    let opacities: Vec<_> = drawable
        .materials
        .iter()
        .map(|resolved| resolved.as_ref().map(|resolved| Opacity::of(drawable, resolved)))
        .collect();
    let mut drawable = drawable.clone();
    for (resolved, opacity) in
        drawable.materials.iter_mut().zip(&opacities).filter_map(|(resolved, opacity)| resolved.as_mut().zip(*opacity))
    {
        let alpha = resolved.material.diffuse.w;
        resolved.material = Material::default();
        resolved.base.texturing.env_color = Color::CLEAR;
        match opacity {
            Opacity::Opaque | Opacity::Translucent => resolved.base.texturing.env = Environment::default(),
            Opacity::Cut(_) | Opacity::Mixed => resolved.material.diffuse.w = alpha,
        }
    }
    if !batch::hides_bands(&drawable) {
        drawable.plot = None;
    }
    (drawable, opacities)
}

/// One batch for each item that has a plot, and one for all those without.
fn plot_groups<'a, 'b>(opaque: &'b [Batch<'a>]) -> Vec<&'b Batch<'a>> {
    let mut groups: Vec<&Batch<'_>> = Vec::new();
    for batch in opaque {
        if groups.len() <= MAX_PLOTS && !groups.iter().any(|group| same_group(group, batch)) {
            groups.push(batch);
        }
    }
    groups
}

fn same_group(a: &Batch<'_>, b: &Batch<'_>) -> bool {
    a.drawable.object == b.drawable.object || (a.plot().is_none() && b.plot().is_none())
}

/// The opaque surfaces of one shot, pixel by pixel.
pub struct Kept {
    pub key: Key,
    data: Framebuffer,
    pieces_drawn: usize,
    /// The shown colour with the kept depth.
    pub target: Framebuffer,
}

impl Kept {
    /// With no pixel drawn yet.
    pub fn new(gl: &Gl, key: Key, shown: &Framebuffer) -> Result<Self> {
        let texture = |format: Option<Format>| {
            format.map(|format| Texture::target(gl, format, key.size, 1).map(Arc::new)).transpose()
        };
        let depth = texture(Some(Format::Depth32F))?;
        let data = Framebuffer::of(gl, key.formats.into_iter().map(texture).collect::<Result<_, _>>()?, depth.clone())?;
        data.clear_depth(1.0);
        Ok(Self { key, data, pieces_drawn: 0, target: Framebuffer::of(gl, shown.colors.clone(), depth)? })
    }

    /// Draws what is still lacking of `opaque`, until `pause` is due. It says whether all of it is there.
    pub fn fill(&mut self, gpu: &mut Gpu, shot: &Shot<'_>, opaque: &[Batch<'_>], pause: &mut Pause) -> Result<bool> {
        self.data.bind();
        let pieces = opaque
            .iter()
            .enumerate()
            .flat_map(|(resolved, batch)| batch.clone().pieces(STEP_SIZE).map(move |piece| (resolved, piece)));
        for (resolved, piece) in pieces.skip(self.pieces_drawn) {
            surfaces::draw(gpu, shot, &piece, Pass::Keep { resolved })?;
            self.pieces_drawn += 1;
            if pause.is_due(&gpu.gl, piece.range.len()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Shades every kept pixel into [`Kept::target`].
    pub fn shade(&self, gpu: &mut Gpu, shot: &Shot<'_>, opaque: &[Batch<'_>]) -> Result<()> {
        let groups = plot_groups(opaque);
        let group_of = |batch: &Batch<'_>| groups.iter().position(|group| same_group(group, batch)).unwrap_or(0);
        let rows: Vec<_> = opaque.iter().map(|batch| look_row(batch.resolved, group_of(batch))).collect();
        let table = || {
            Texture::new(&gpu.gl, Format::Rgba32F, UVec2::new(5, rows.len() as u32), Some(bytemuck::cast_slice(&rows)))
        };
        let table = (rows.len() > 1).then(table).transpose()?;
        self.target.clear_color(shot.background, None);
        for (index, group) in groups.iter().enumerate() {
            let program = gpu.program(self.variant(shot, opaque, group))?;
            let kept = SAMPLERS
                .into_iter()
                .zip(&self.data.colors)
                .filter_map(|(name, texture)| Some((name, &**texture.as_ref()?)));
            kept.chain(table.as_ref().map(|table| ("u_looks", table)))
                .for_each(|(name, texture)| program.set_texture(name, texture));
            program.set("u_plot", index as f32);
            let (eye_from_pixel, eye_depth) = unprojection(shot);
            program.set("u_eye_from_pixel", eye_from_pixel);
            program.set("u_eye_depth", eye_depth);
            shot.rig.bind(&program, table.is_none().then_some(&group.resolved.material));
            lights::bind_material(&program, group.resolved);
            if let Some((plot, values)) = group.plot() {
                gpu.band_tables.bind(&gpu.gl, &program, plot, values, shot)?;
            }
            let members = opaque.iter().filter(|batch| same_group(group, batch));
            let within =
                shot.pixels_of(members.map(|batch| batch.drawable.bounds()).fold(Bounds::EMPTY, Bounds::union));
            // The screen triangle lies at the far plane, so the depth test spares the pixels that nothing covers.
            gpu.gl.set(&State { depth: DepthTest::Behind, scissor: Some(within), ..State::default() });
            gpu.vertices.draw_screen();
        }
        Ok(())
    }

    fn variant(&self, shot: &Shot<'_>, opaque: &[Batch<'_>], group: &Batch<'_>) -> Variant {
        let mut variant = Variant::new("screen.vert", "reshade.frag");
        if shot.pane.lighting.enabled && opaque.iter().any(|batch| !batch.resolved.material.unlit) {
            shot.rig.specialize(opaque.iter().any(|batch| lights::is_shiny(batch.resolved)), &mut variant);
        }
        variant.set("EMISSIVE", opaque.iter().any(|batch| batch.resolved.material.emission != Vec3::ZERO));
        let [texel, _, _, _, color] = self.key.formats;
        variant.set("TEXTURED", texel.is_some());
        variant.set("HAS_COLORS", color.is_some());
        variant.set("LOOK_TABLE", opaque.len() > 1);
        variant.set("ENVIRONMENT", if opaque.len() > 1 { 0 } else { lights::environment_number(group.resolved) });
        if let Some((plot, values)) = group.plot() {
            BandTables::specialize(plot, values, shot, &mut variant);
        }
        variant
    }
}

fn look_row(resolved: &ResolvedMaterial, group: usize) -> [Vec4; 5] {
    let material = &resolved.material;
    [
        material.ambient.extend(material.shininess),
        material.diffuse.with_w(group as f32),
        material.specular.extend(material.unlit.into()),
        material.emission.extend(lights::environment_number(resolved) as f32),
        resolved.base.texturing.env_color.rgba().saturate(),
    ]
}

/// reshade.frag's `u_eye_from_pixel` and `u_eye_depth`.
fn unprojection(shot: &Shot<'_>) -> (Vec4, Vec2) {
    let matrix = shot.clip_from_eye.as_mat4();
    let zoom = Vec2::new(matrix.x_axis.x, matrix.y_axis.y);
    let (shift, depth) = match shot.view.projection {
        Projection::Perspective => (-matrix.z_axis, Vec2::NEG_X),
        Projection::Orthographic => (matrix.w_axis, Vec2::Y),
    };
    let (scale, offset) = (2.0 / shot.size.as_vec2() / zoom, (-1.0 - Vec2::new(shift.x, shift.y)) / zoom);
    (Vec4::new(scale.x, scale.y, offset.x, offset.y), depth)
}
