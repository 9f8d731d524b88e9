//! A pane's drawables as draw calls, and the passes that they are drawn in.

use std::borrow::Cow;
use std::ops::Range;

use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::materials::{overlay, pbr};
use super::pane_view::PaneView;
use super::threads;
use super::visibility::{Culling, Opacity, hides_bands};
use crate::base::Handle;
use crate::data::{AlphaMode, MapKind, Material, Mesh, Primitive, Shared};
use crate::filters::ShapeKind;
use crate::gl::{Face, Rect, Texture};
use crate::scene::{BlendFunction, ColorMaterial, Cull, Diagnostic, Shading, Style};
use crate::workspace::{Banding, Drawable, LodMesh, ResolvedMaterial, TextureSlot, Values};

pub const BATCHES_PER_TASK: usize = 128;
/// The least alpha that rounds to 255.
const OPAQUE_ALPHA: f32 = 254.5 / 255.0;
/// The least alpha that does not round to 0.
const VISIBLE_ALPHA: f32 = 0.5 / 255.0;

/// Triangles, segments or points of one drawable that share a material.
#[derive(Clone)]
pub struct Batch<'a> {
    pub drawable: &'a Drawable,
    pub resolved: &'a ResolvedMaterial,
    /// The mesh's own, or those of its draft.
    pub triangles: &'a Shared<[u32; 3]>,
    pub draft: Option<&'a LodMesh>,
    pub range: Range<usize>,
    /// Those that hold all that shows of its drawable, before any supersampling.
    pub(super) covered: Rect,
    pub cull: Option<Face>,
    pub opacity: Opacity,
}

/// What a batch is drawn for.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// Its opaque fragments, shaded.
    Opaque,
    /// Its opaque fragments, as per-pixel data to shade later. `row` is its place in the table of materials.
    GBuffer { row: usize },
    /// Its translucent fragments, blended with what is there.
    Blend,
    /// Its nearest translucent fragments behind the depths of the layer before.
    Peel { behind: &'a Texture, within: Rect },
    /// The direction of its flow. `longest` is the greatest streak length in the pane.
    FlowDirections { longest: f64 },
}

impl<'a> Batch<'a> {
    /// Every batch of the view's pane that may show, with the draft mesh where a draft has one.
    pub fn all(view: &PaneView<'a>) -> Vec<Self> {
        let drawables = view.pane.drawables.par_iter().with_min_len(BATCHES_PER_TASK);
        let placed = drawables.map(|drawable| (drawable, view.pixels_of(drawable)));
        let in_view = placed.filter(|(_, pixels)| !pixels.is_empty());
        let batches = in_view.flat_map_iter(|(drawable, pixels)| Self::of(drawable, pixels, view));
        let find = || batches.filter(|batch| !batch.range.is_empty()).collect();
        // Too few to share out are found on this thread, with no wait for another to wake.
        if view.pane.drawables.len() < 2 * BATCHES_PER_TASK { find() } else { threads::run(find) }
    }

    fn of(drawable: &'a Drawable, pixels: Rect, view: &PaneView<'_>) -> impl Iterator<Item = Self> + use<'a> {
        let culling = Culling::of(drawable, view.pane, view.eye_from_world, view.near);
        let (model, is_triangles) = (&drawable.surface.model, drawable.primitive() == Primitive::Triangles);
        let draft = drawable.lods.best().filter(|_| view.is_draft);
        let part = move |index: usize| draft.map_or(&model.parts[index].triangles, |draft| &draft.part_ranges[index]);
        drawable.runs().map(move |(parts, _, resolved)| Self {
            drawable,
            resolved,
            triangles: draft.map_or(&model.mesh.triangles, |draft| &draft.triangles),
            draft,
            covered: pixels,
            range: match is_triangles {
                true => part(parts.start).start..part(parts.end - 1).end,
                false => 0..model.mesh.primitive_count(),
            },
            cull: match culling.faces(resolved) {
                Cull::Front if is_triangles => Some(Face::Front),
                Cull::Back if is_triangles => Some(Face::Back),
                _ => None,
            },
            opacity: Opacity::of(drawable, resolved),
        })
    }

    /// Pixels that hold all that shows of it. `view` is the one that it was made for, but may be supersampled since.
    pub fn pixels(&self, view: &PaneView<'_>) -> Rect {
        let Rect { origin, size } = self.covered;
        Rect { origin: origin * view.supersampling as i32, size: size * view.supersampling }
    }

    pub fn mesh(&self) -> &'a Mesh {
        &self.drawable.surface.model.mesh
    }

    pub fn is_triangles(&self) -> bool {
        self.mesh().primitive == Primitive::Triangles
    }

    pub fn plot(&self) -> Option<(&'a Banding, &'a Handle<Values>)> {
        self.drawable.plot.as_ref().zip(self.drawable.values.as_ref())
    }

    /// Vertex colours give way to bands, whose colours must match the legend, and a ghost has one colour.
    pub fn colors(&self) -> Option<&'a Shared<[u8; 4]>> {
        self.mesh().colors.as_ref().filter(|_| self.drawable.plot.is_none() && !self.drawable.is_ghost)
    }

    /// The texture units that are on, in order. Lines and points have none.
    pub fn units(&self) -> impl Iterator<Item = &'a TextureSlot> + use<'a> {
        let is_triangles = self.is_triangles();
        self.resolved.units().map(|(_, slot, _)| slot).filter(move |_| is_triangles)
    }

    /// The diagnostic views are about triangles, and leave all else as it is.
    pub fn diagnostic(&self, view: &PaneView<'_>) -> Diagnostic {
        if self.is_triangles() && !self.drawable.is_ghost { view.pane.diagnostic } else { Diagnostic::None }
    }

    pub fn is_lit(&self, view: &PaneView<'_>) -> bool {
        let has_surface = match self.mesh().primitive {
            Primitive::Triangles => !self.drawable.is_ghost,
            Primitive::Lines => self.drawable.line_style.tubes,
            Primitive::Points => false,
        };
        has_surface && view.pane.lighting.enabled && !self.resolved.material.unlit
    }

    pub fn has_normals(&self, view: &PaneView<'_>) -> bool {
        let is_faceted = view.pane.lighting.shading == Shading::Flat && self.drawable.style != Style::Wireframe;
        self.mesh().normals.is_some() && self.is_triangles() && !is_faceted
    }

    pub fn uses_uvs(&self, view: &PaneView<'_>) -> bool {
        self.units().any(|slot| !overlay::is_placed_by_position(slot))
            || !pbr::maps(view, self).is_empty()
            || self.has_graticule(view)
            || self.diagnostic(view) == Diagnostic::Checker
    }

    /// The mesh's, if a normal map needs them.
    pub fn tangents(&self, view: &PaneView<'_>) -> Option<&'a Shared<Vec4>> {
        let has_normal_map = || pbr::maps(view, self).iter().any(|(_, map)| map.kind == MapKind::Normal);
        self.mesh().tangents.as_ref().filter(|_| has_normal_map())
    }

    pub fn has_graticule(&self, view: &PaneView<'_>) -> bool {
        view.stage.display.graticule && self.drawable.shape == Some(ShapeKind::Sphere) && !self.drawable.is_ghost
    }

    pub fn has_flow_texture(&self, view: &PaneView<'_>) -> bool {
        self.drawable.flow_texture.is_some() && self.is_triangles() && view.pane.diagnostic == Diagnostic::None
    }

    /// What its vertex colours do, if it shows any. Without lighting, a colour is `glColor` and so stands for the diffuse.
    pub fn color_material(&self, view: &PaneView<'_>) -> ColorMaterial {
        match self.resolved.color_material {
            _ if self.colors().is_none() => ColorMaterial::Off,
            mode if mode == ColorMaterial::Multiply || self.is_lit(view) => mode,
            _ => ColorMaterial::Diffuse,
        }
    }

    /// Its material with 1 in each term that a vertex colour replaces, so that the shader need only multiply.
    pub fn material(&self, view: &PaneView<'_>) -> Cow<'a, Material> {
        let (mut material, mode) = (Cow::Borrowed(&self.resolved.material), self.color_material(view));
        if !matches!(mode, ColorMaterial::Off | ColorMaterial::Multiply) {
            mode.apply(Vec4::ONE, material.to_mut());
        }
        material
    }

    pub fn blend_function(&self) -> BlendFunction {
        if self.resolved.material.alpha_mode == AlphaMode::Blend { self.resolved.blend } else { BlendFunction::Off }
    }

    /// The least and greatest alpha that `pass` draws, unless it draws all. A hidden band's alpha is negative.
    pub fn kept_alpha(&self, pass: Pass<'_>) -> Option<Vec2> {
        let passes_test = self.resolved.alpha_test.map_or(0.0, |reference| reference.max(f32::MIN_POSITIVE).next_up());
        let needs_alpha = matches!(self.blend_function(), BlendFunction::Alpha | BlendFunction::Additive);
        let (shows, any) = (passes_test.max(if needs_alpha { VISIBLE_ALPHA } else { 0.0 }), 2.0);
        Some(match (self.opacity, pass) {
            (Opacity::Opaque, _) => return hides_bands(self.drawable).then_some(Vec2::new(0.0, any)),
            (Opacity::Cut(cutoff), _) => Vec2::new(cutoff.max(passes_test), any),
            (Opacity::Mixed, Pass::Opaque | Pass::GBuffer { .. }) => Vec2::new(OPAQUE_ALPHA.max(shows), any),
            (Opacity::Mixed, Pass::Blend | Pass::Peel { .. }) => Vec2::new(shows, OPAQUE_ALPHA.next_down()),
            _ => Vec2::new(shows, any),
        })
    }

    /// Splits it into batches of at most `count` primitives. A cloud is drawn as one picture, and stays whole.
    pub fn split(self, count: usize) -> impl Iterator<Item = Self> {
        let count = if self.mesh().primitive == Primitive::Points { self.range.len().max(1) } else { count };
        let starts = self.range.clone().step_by(count);
        starts.map(move |start| Self { range: start..(start + count).min(self.range.end), ..self.clone() })
    }
}
