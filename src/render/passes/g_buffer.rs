//! The G-buffer: each pixel's texel, normal and value, kept so that a change of light, material or bands costs pixels
//! and not triangles. Goes with reshade.frag.

mod kept;
mod rasterized;
mod surface;

use std::sync::Arc;

use glam::{DMat4, UVec2, Vec2, Vec3, Vec4};

use self::kept::{Kept, PerKept};
pub use self::rasterized::RasterizedGBuffer;
pub use self::surface::KeptStrip;
use crate::base::Result;
use crate::gl::{DepthTest, Format, Framebuffer, Gl, Program, Rect, State, Texture};
use crate::render::batch::{Batch, Pass};
use crate::render::draw::Drawer;
use crate::render::gpu::Gpu;
use crate::render::grid::Grid;
use crate::render::lights;
use crate::render::materials::bands::BandTables;
use crate::render::materials::{environment, pbr, tinted_terms};
use crate::render::pane_view::PaneView;
use crate::render::pause::{Pause, STEP_SIZE};
use crate::render::shaders::{Switch, Variant};
use crate::render::visibility::Unshaded;
use crate::scene::{ColorMaterial, Diagnostic, Projection, Shading, Tiles};
use crate::workspace::ResolvedMaterial;

/// Each plot takes a pass over the screen, so with many it is quicker to draw the triangles.
const MAX_PLOTS: usize = 4;
/// The rows that the table of materials can have on any OpenGL 3.3 desktop driver.
const MAX_MATERIALS: usize = 8192;

/// All that the kept data depends on.
#[derive(PartialEq)]
pub struct Key {
    clip_from_world: DMat4,
    size: UVec2,
    shading: (Shading, bool),
    diagnostic: Diagnostic,
    grid: Option<Grid>,
    tiles: Tiles,
    line_scale: f32,
    drawables: Unshaded,
    /// It changes when another draft mesh becomes ready.
    triangles: usize,
    formats: PerKept<Format>,
    /// Empty, unless surface.frag shades the pixels. Then for each batch, whether it has uv and tangents kept.
    varyings: Vec<[bool; 2]>,
}

impl Key {
    /// `None` where the picture cannot be re-shaded.
    pub fn of(view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Option<Self> {
        let lighting = &view.pane.lighting;
        let is_possible = !(lighting.enabled && (lighting.shading.is_at_vertices() || lighting.separate_specular))
            && view.fog().is_none()
            && opaque.len() <= MAX_MATERIALS
            && view.pane.diagnostic == Diagnostic::None
            && !opaque.iter().any(|batch| needs_more_than_is_kept(view, batch))
            && (1..=MAX_PLOTS).contains(&plot_groups(opaque).len());
        is_possible.then(|| Self::new(view, opaque))
    }

    fn new(view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Self {
        let (lighting, any) = (&view.pane.lighting, |has: &dyn Fn(&Batch<'_>) -> bool| opaque.iter().any(has));
        let has_isolines = any(&|batch| batch.drawable.plot.as_ref().is_some_and(|plot| plot.isolines.is_some()));
        let mut formats = PerKept::default();
        formats[Kept::Texel] = any(&|batch| batch.resolved.base.picture.is_some()).then_some(Format::RGBA8);
        formats[Kept::Normal] = Some(Format::Rgb10A2);
        formats[Kept::Value] = any(&|batch| batch.plot().is_some()).then_some(Format::R32F);
        formats[Kept::Extra] = (view.lights.needs_position() || has_isolines).then_some(Format::Rg32F);
        formats[Kept::VertexColor] = any(&|batch| batch.colors().is_some()).then_some(Format::RGBA8);
        formats[Kept::Material] = (opaque.len() > 1).then_some(Format::R32F);
        Self {
            diagnostic: view.pane.diagnostic,
            varyings: Vec::new(),
            clip_from_world: view.clip_from_world(),
            size: view.size,
            shading: (lighting.shading, lighting.two_sided),
            grid: view.grid,
            tiles: view.stage.tiles,
            line_scale: view.line_scale,
            drawables: Unshaded(view.pane.drawables.clone()),
            triangles: opaque.iter().map(|batch| batch.range.len()).sum(),
            formats,
        }
    }
}

/// The G-buffer holds one texel and one vertex colour for the older environment modes, and no coordinates.
fn needs_more_than_is_kept(view: &PaneView<'_>, batch: &Batch<'_>) -> bool {
    batch.has_graticule(view)
        || pbr::of(view, batch).is_some()
        || batch.has_flow_texture(view)
        || crate::render::materials::overlay::is_in(batch)
        || batch.resolved.units().any(|(number, slot, _)| number > 0 || environment::uses_combiner(slot))
        || (batch.colors().is_some() && batch.resolved.color_material != ColorMaterial::Multiply)
}

/// One batch for each drawable that has a plot, and one for all those without.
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
    std::ptr::eq(a.drawable, b.drawable) || (a.plot().is_none() && b.plot().is_none())
}

/// The opaque triangles of one view, pixel by pixel.
pub struct GBuffer {
    pub key: Key,
    textures: PerKept<Arc<Texture>>,
    depth: Arc<Texture>,
    pieces_drawn: usize,
}

impl GBuffer {
    /// With no pixel drawn yet.
    pub fn new(gl: &Gl, key: Key) -> Result<Self> {
        let mut g_buffer = Self::of_depth(gl, key)?;
        while g_buffer.add_texture(gl)? {}
        g_buffer.clear(gl)?;
        Ok(g_buffer)
    }

    fn of_depth(gl: &Gl, key: Key) -> Result<Self> {
        let depth = Arc::new(Texture::target(gl, Format::Depth32F, key.size, 1)?);
        Ok(Self { key, textures: PerKept::default(), depth, pieces_drawn: 0 })
    }

    /// Makes one of the textures that it lacks, and says whether there was one.
    fn add_texture(&mut self, gl: &Gl) -> Result<bool> {
        let mut lacking = Kept::all().filter(|&kept| self.textures[kept].is_none());
        let Some((kept, format)) = lacking.find_map(|kept| Some((kept, self.key.formats[kept]?))) else {
            return Ok(false);
        };
        self.textures[kept] = Some(Arc::new(Texture::target(gl, format, self.key.size, 1)?));
        Ok(true)
    }

    fn framebuffer(&self, gl: &Gl, outputs: &[Kept]) -> Result<Framebuffer> {
        Framebuffer::of(gl, outputs.iter().map(|&kept| self.textures[kept].clone()).collect(), Some(self.depth.clone()))
    }

    /// Only the depth is cleared, since nothing reads a pixel that lies at the far plane.
    fn clear(&self, gl: &Gl) -> Result<()> {
        self.framebuffer(gl, &[]).map(|depth| depth.clear_depth(1.0))
    }

    /// The colour of `picture` with the kept depth.
    pub fn target(&self, gl: &Gl, picture: &Framebuffer) -> Result<Framebuffer> {
        Framebuffer::of(gl, picture.colors.clone(), Some(self.depth.clone()))
    }

    /// Draws what is still lacking of `opaque`, until `pause` is due. It says whether all of it is there.
    pub fn fill(&mut self, drawer: &mut Drawer<'_>, opaque: &[Batch<'_>], pause: &mut Pause) -> Result<bool> {
        let pieces = opaque
            .iter()
            .enumerate()
            .flat_map(|(row, batch)| batch.clone().split(STEP_SIZE).map(move |piece| (row, piece)));
        let mut lacking = pieces.skip(self.pieces_drawn).peekable();
        if lacking.peek().is_none() {
            return Ok(true);
        }
        let target = self.framebuffer(&drawer.gpu.gl, &Kept::DRAWN)?;
        target.bind();
        for (row, piece) in lacking {
            drawer.draw(&piece, Pass::GBuffer { row })?;
            self.pieces_drawn += 1;
            if pause.is_due(&drawer.gpu.gl, piece.range.len()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Shades every kept pixel into the bound framebuffer, which [`GBuffer::target`] made.
    pub fn shade(&self, gpu: &mut Gpu, view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Result<()> {
        let groups = plot_groups(opaque);
        let group_of = |batch: &Batch<'_>| groups.iter().position(|group| same_group(group, batch)).unwrap_or(0);
        let rows: Vec<_> = opaque.iter().map(|batch| material_row(batch.resolved, group_of(batch))).collect();
        let table = || {
            Texture::new(&gpu.gl, Format::Rgba32F, UVec2::new(5, rows.len() as u32), Some(bytemuck::cast_slice(&rows)))
        };
        let table = rows.iter().any(|row| *row != rows[0]).then(table).transpose()?;
        for (index, group) in groups.iter().enumerate() {
            let program = gpu.program(self.variant(view, opaque, group, table.is_some()))?;
            self.bind(&program, view);
            table.iter().for_each(|table| program.set_texture("u_materials", table));
            program.set("u_plot", index as f32);
            view.lights.bind(&program, table.is_none().then_some(&group.resolved.material));
            environment::bind(&program, 0, &group.resolved.base);
            if let Some((plot, values)) = group.plot() {
                gpu.materials.band_tables.bind(&gpu.gl, &program, plot, values, view)?;
            }
            let members = opaque.iter().filter(|batch| same_group(group, batch));
            let within = Rect::around(members.map(|batch| batch.pixels(view)));
            // The screen triangle lies at the far plane, so the depth test spares the pixels that nothing covers.
            gpu.gl.set(&State { depth: DepthTest::Behind, scissor: Some(within), ..State::default() });
            gpu.vertices.draw_screen();
        }
        Ok(())
    }

    fn bind(&self, program: &Program, view: &PaneView<'_>) {
        for (kept, name) in Kept::SAMPLERS {
            self.textures[kept].iter().for_each(|texture| program.set_texture(name, texture));
        }
        let (eye_from_pixel, eye_depth) = unprojection(view);
        program.set("u_eye_from_pixel", eye_from_pixel);
        program.set("u_eye_depth", eye_depth);
    }

    fn variant(&self, view: &PaneView<'_>, opaque: &[Batch<'_>], group: &Batch<'_>, has_table: bool) -> Variant {
        let mut variant = Variant::new("screen.vert", "reshade.frag");
        if view.pane.lighting.enabled && opaque.iter().any(|batch| !batch.resolved.material.unlit) {
            view.lights.specialize(opaque.iter().any(|batch| lights::is_shiny(&batch.resolved.material)), &mut variant);
        }
        variant.set(Switch::Emissive, opaque.iter().any(|batch| batch.resolved.material.emission != Vec3::ZERO));
        variant.set(Switch::UnitCount, self.key.formats[Kept::Texel].is_some());
        variant.set(
            Switch::Tints,
            self.key.formats[Kept::VertexColor].map_or(0, |_| tinted_terms(ColorMaterial::Multiply)),
        );
        variant.set(Switch::MaterialTable, has_table);
        variant.set(Switch::Environment, if has_table { 0 } else { environment::number(&group.resolved.base) });
        if let Some((plot, values)) = group.plot() {
            BandTables::specialize(plot, values, view, true, &mut variant);
            // Only a supersampled G-buffer is antialiased, and that smooths the bands' edges too.
            variant.set(Switch::BandsSmooth, false);
        }
        variant
    }
}

fn material_row(resolved: &ResolvedMaterial, group: usize) -> [Vec4; 5] {
    let material = &resolved.material;
    [
        material.ambient.extend(material.unlit.into()),
        material.diffuse.with_w(group as f32),
        material.specular.extend(material.shininess),
        material.emission.extend(environment::number(&resolved.base) as f32),
        resolved.base.texturing.env_color.rgba().saturate(),
    ]
}

/// kept.glsl's `u_eye_from_pixel` and `u_eye_depth`.
fn unprojection(view: &PaneView<'_>) -> (Vec4, Vec2) {
    let matrix = view.clip_from_eye.as_mat4();
    let zoom = Vec2::new(matrix.x_axis.x, matrix.y_axis.y);
    let (shift, depth) = match view.camera.projection {
        Projection::Perspective => (-matrix.z_axis, Vec2::NEG_X),
        Projection::Orthographic => (matrix.w_axis, Vec2::Y),
    };
    let (scale, offset) = (2.0 / view.size.as_vec2() / zoom, (-1.0 - Vec2::new(shift.x, shift.y)) / zoom);
    (Vec4::new(scale.x, scale.y, offset.x, offset.y), depth)
}
