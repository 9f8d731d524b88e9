//! One mesh of an object, with all that drawing, picking and exporting it need.

use std::ops::{Deref, Range};

use glam::{DAffine3, Vec3, Vec4};

use super::terrain::{Patches, Terrain};
use super::{Lines, Lods, MaterialTable, Plot, ResolvedMaterial, Surface, Values};
use crate::analysis::Bands;
use crate::base::{Handle, SharedList};
use crate::data::{AlphaMode, Bounds, Material, Primitive, Shared};
use crate::filters::ShapeKind;
use crate::scene::{
    Color, Cull, Extract, ExtractKind, FlowTexture, LineStyle, Object, ObjectId, PointStyle, Skin, Style,
};

/// Enough to show where the walls are, and little enough that what is inside keeps its colours.
const GHOST_COLOR: Vec4 = Vec4::new(0.55, 0.58, 0.63, 0.16);

/// Streamlines come by the hundred, so they are thinner than beams.
const EXTRACT_LINE_SHARE: f64 = 0.4;

/// Which of its object's meshes a drawable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Skin,
    /// The model's own beams and polylines.
    Lines,
    /// The model's own points.
    Points,
    /// Into [`Object::extracts`].
    Extract(usize),
}

impl Role {
    /// Its settings, if it is an extract that `object` still has.
    pub fn extract(self, object: &Object) -> Option<&Extract> {
        if let Self::Extract(index) = self { object.extracts.get(index) } else { None }
    }
}

/// What the pipeline builds for one drawable. Each piece compares by identity.
#[derive(Clone, PartialEq)]
pub struct DrawableData {
    pub role: Role,
    /// Its mesh is of triangles, lines or points.
    pub surface: Handle<Surface>,
    pub values: Option<Handle<Values>>,
    /// The flow texture's field at each vertex, along the object's axes.
    pub vectors: Option<Handle<Shared<Vec3>>>,
    pub table: Handle<MaterialTable>,
    /// Edges, outlines, normals and seams, each in one colour.
    pub lines: Vec<Handle<Lines>>,
    pub lods: Handle<Lods>,
    pub overlays: super::Overlays,
    /// For a large terrain, whose own mesh is only an overview.
    pub terrain: Option<Handle<Terrain>>,
}

/// A drawable's data with its place and look at one moment.
#[derive(Clone, PartialEq)]
pub struct Drawable {
    pub object: ObjectId,
    /// Its object's name, followed by its own if it is an extract.
    pub label: String,
    pub data: DrawableData,
    pub world_from_object: DAffine3,
    /// One for each slot of the table; `None` where it is hidden.
    pub materials: SharedList<Option<ResolvedMaterial>>,
    pub plot: Option<Banding>,
    pub cull: Cull,
    pub style: Style,
    pub shape: Option<ShapeKind>,
    pub line_style: LineStyle,
    pub point_style: PointStyle,
    pub flow_texture: Option<FlowTexture>,
    /// It is a skin that shows faintly. The pointer reaches through it.
    pub is_ghost: bool,
    /// What picks on a large terrain refer to.
    pub patches: Patches,
}

/// How values become colours on a drawable. It leaves out what only the legend and labels show.
#[derive(Clone, PartialEq)]
pub struct Banding {
    pub bands: Bands,
    /// The colour of the isolines, if there are any.
    pub isolines: Option<Color>,
    pub index_lines: Option<crate::scene::IndexLines>,
}

impl Banding {
    pub(super) fn of(Plot { contour, bands }: &Plot) -> Self {
        let isolines = contour.has_isolines().then_some(contour.isoline_color);
        Self { bands: contour.drawn_bands(bands), isolines, index_lines: contour.index_lines(&bands.edges) }
    }
}

impl Deref for Drawable {
    type Target = DrawableData;

    fn deref(&self) -> &DrawableData {
        &self.data
    }
}

impl Drawable {
    pub(super) fn new(object: &Object, data: &DrawableData, world_from_object: DAffine3, plot: Option<&Plot>) -> Self {
        let (is_skin, extract) = (data.role == Role::Skin, data.role.extract(object));
        let own_color = extract.and_then(|extract| extract.color).map(|color| {
            ResolvedMaterial::plain(&Material { ambient: color.rgb(), diffuse: color.rgba(), ..Material::default() })
        });
        let plot = plot.filter(|plot| plot.contour.fill || data.surface.model.mesh.primitive == Primitive::Triangles);
        let mut plot = plot.filter(|_| data.values.is_some() && own_color.is_none()).map(Banding::of);
        if let Some(plot) = plot.as_mut().filter(|_| extract.is_some_and(|extract| extract.kind == ExtractKind::Arrows))
        {
            plot.isolines = None;
        }
        Self {
            object: object.id(),
            label: extract.map_or_else(|| object.label(), |extract| format!("{}, {}", object.label(), extract.label())),
            data: data.clone(),
            world_from_object,
            materials: data
                .table
                .slots
                .iter()
                .map(|slot| {
                    own_color.clone().or_else(|| slot.resolve(object, is_skin).map(|it| data.overlays.place(it)))
                })
                .collect(),
            plot,
            cull: if is_skin { object.cull } else { Cull::None },
            style: if data.surface.model.mesh.primitive == Primitive::Triangles { object.style } else { Style::Solid },
            shape: object.shape.as_ref().map(|shape| shape.kind).filter(|_| is_skin),
            line_style: LineStyle {
                width: object.lines.width * if extract.is_some() { EXTRACT_LINE_SHARE } else { 1.0 },
                ..object.lines
            },
            point_style: object.points,
            flow_texture: object.flow_texture.clone().filter(|_| data.vectors.is_some()),
            is_ghost: false,
            patches: Patches::default(),
        }
    }

    /// It as `skin` has it shown, if it is a skin.
    pub(super) fn shown_as(mut self, skin: Skin) -> Option<Self> {
        let material = match skin {
            _ if self.role != Role::Skin => return Some(self),
            Skin::Shown => return Some(self),
            Skin::Hidden => return None,
            Skin::Outline => None,
            Skin::Ghost => Some(Material {
                ambient: GHOST_COLOR.truncate(),
                diffuse: GHOST_COLOR,
                alpha_mode: AlphaMode::Blend,
                ..Material::default()
            }),
        };
        for resolved in &mut self.materials {
            *resolved = resolved.take().and(material.as_ref()).map(ResolvedMaterial::plain);
        }
        // Only the far walls of a solid are drawn, so that nothing tints what is inside.
        let cull = if self.surface.is_solid { Cull::Front } else { Cull::None };
        Some(Self { plot: None, flow_texture: None, style: Style::Solid, cull, is_ghost: true, ..self })
    }

    pub fn primitive(&self) -> Primitive {
        self.surface.model.mesh.primitive
    }

    /// The box around its mesh, in the world.
    pub fn bounds(&self) -> Bounds {
        self.surface.bounds.transformed(&self.world_from_object)
    }

    /// [`Drawable::bounds`] with room for normals and an undeformed outline.
    pub fn drawn_bounds(&self) -> Bounds {
        let lines = self.lines.iter().map(|lines| lines.bounds.transformed(&self.world_from_object));
        lines.fold(self.bounds(), Bounds::union)
    }

    /// Each run of neighbouring parts that share a visible material, with that material's index.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, usize, &ResolvedMaterial)> {
        let mut start = 0;
        self.table.slot_of_part.chunk_by(|a, b| a == b).filter_map(move |run| {
            start += run.len();
            Some((start - run.len()..start, run[0], self.materials[run[0]].as_ref()?))
        })
    }

    /// The part that holds `primitive`. Lines and points are all of one part.
    pub fn part_of(&self, primitive: usize) -> usize {
        match self.primitive() {
            Primitive::Triangles => self.surface.model.parts.partition_point(|part| part.triangles.end <= primitive),
            Primitive::Lines | Primitive::Points => 0,
        }
    }

    pub fn material_of(&self, primitive: usize) -> Option<&ResolvedMaterial> {
        self.materials[*self.table.slot_of_part.get(self.part_of(primitive))?].as_ref()
    }
}
