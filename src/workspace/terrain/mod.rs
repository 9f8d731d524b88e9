//! A large terrain's drawable holds only an overview. Here it is exchanged for a mesh of the heights that a picture,
//! a ray or an export needs, which is then drawn, picked or saved like any other.

mod areas;
mod levels;
mod patches;

use std::borrow::Cow;
use std::sync::{Arc, Mutex, Weak};

use glam::{DMat4, DVec2, DVec3, UVec2};

pub use self::areas::histogram;
use self::levels::{Outlook, Strides};
pub use self::patches::Patches;
use super::stages::shape::FindLines;
use super::{Drawable, DrawableData, LineKind, Lods, Pane, Stage, Surface, Values};
use crate::base::{Handle, Job, Patience, Progress, Result, Task, lock};
use crate::data::grid::{HeightGrid, Sampling};
use crate::data::{Bounds, Mesh};

/// The vertices that a final frame may have for each pixel of its pane, and in all.
const FINAL_VERTICES_PER_PIXEL: f64 = 2.5;
const FINAL_VERTICES: [usize; 2] = [1_000_000, 14_000_000];
/// A mesh that is made for a draft has this many times fewer vertices than one that is already there may have.
const DRAFT_SAVING: usize = 4;
/// The cells along each side of a mesh that is made for other work than drawing.
const AFFORDABLE_STEPS: usize = 1024;

/// What a picture needs of its terrains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fineness {
    /// A vertex for every pixel, or else every height.
    Final,
    /// A mesh from an earlier frame that has at most this many vertices, or else a coarse one.
    Draft(usize),
}

/// The settings of a terrain that its surface and values lack.
#[derive(Clone, PartialEq)]
pub struct KeepTerrain {
    pub surface: Handle<Surface>,
    pub values: Option<Handle<Values>>,
    /// With whether they are only the feature edges.
    pub lines: Vec<(LineKind, bool)>,
}

impl Task for KeepTerrain {
    type Output = Terrain;

    fn run(&self, _: &Progress) -> Result<Terrain> {
        Ok(Terrain { lines: self.lines.clone(), kept: Mutex::default() })
    }
}

/// What a drawable that is a grid keeps from frame to frame.
pub struct Terrain {
    lines: Vec<(LineKind, bool)>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// The last meshes that were made for a final frame and for a draft.
    last_final: Option<Arc<Piece>>,
    last_draft: Option<Arc<Piece>>,
    /// The one of those that the last draft showed.
    drafted: Weak<Piece>,
}

struct Piece {
    strides: Strides,
    data: Job<DrawableData>,
}

impl DrawableData {
    /// Its grid as it is drawn, if its mesh is only an overview.
    pub fn large_grid(&self) -> Option<&HeightGrid> {
        self.surface.model.large_grid()
    }

    /// The triangles, segments or points that it stands for. A large terrain counts two for each cell, holes included.
    pub fn primitive_count(&self) -> usize {
        let of_grid = |grid: &HeightGrid| 2 * grid.size().map(|count| count - 1).iter().product::<usize>();
        self.large_grid().map_or(self.surface.model.mesh.primitive_count(), of_grid)
    }

    /// An ordinary drawable of some of its heights.
    fn sampled(&self, sampling: &Sampling, with_lines: bool, progress: &Progress) -> Result<Self> {
        let surface = Handle::new(self.surface.sampled(sampling, progress)?);
        let find = |&(kind, features_only): &(LineKind, bool)| {
            FindLines { surface: surface.clone(), kind, features_only }.run(progress).map(Handle::new)
        };
        let wanted = self.terrain.iter().filter(|_| with_lines).flat_map(|terrain| &terrain.lines);
        Ok(Self {
            values: self
                .values
                .as_ref()
                .map(|values| Handle::new(Values::new(values.scalars.clone(), surface.clone()))),
            lines: wanted.map(find).collect::<Result<_>>()?,
            lods: Handle::new(Lods::default()),
            terrain: None,
            surface,
            ..self.clone()
        })
    }

    fn start(&self, grid: &HeightGrid, strides: Strides) -> Arc<Piece> {
        let (whole, sampling) = (self.clone(), strides.sampling(grid));
        let data = Job::start(Arc::new(|| {}), move |progress| whole.sampled(&sampling, true, progress));
        Arc::new(Piece { strides, data })
    }

    /// The mesh for a pane, of which only what lies between `corners` is drawn.
    fn piece(&self, outlook: &Outlook, corners: [DVec2; 2], fineness: Fineness) -> Option<Arc<Piece>> {
        let (grid, terrain) = self.large_grid().zip(self.terrain.as_ref())?;
        let mut kept = lock(&terrain.kept);
        let Kept { last_final, last_draft, drafted } = &mut *kept;
        let Fineness::Draft(most) = fineness else {
            let budget = (FINAL_VERTICES_PER_PIXEL * outlook.size.element_product()) as usize;
            let whole = Strides::for_view(grid, outlook, 1.0, budget.clamp(FINAL_VERTICES[0], FINAL_VERTICES[1]));
            // Every part of a picture has the same strides, so parts meet without a seam.
            let part = whole.cropped(grid, outlook, corners);
            if part != whole {
                return Some(self.start(grid, part));
            }
            last_final.take_if(|piece| piece.strides != whole);
            return Some(last_final.get_or_insert_with(|| self.start(grid, whole)).clone());
        };
        let wanted = Strides::for_view(grid, outlook, 1.0, most / DRAFT_SAVING);
        let serves = |piece: &Piece, most: usize| {
            piece.data.value().is_some() && piece.strides.vertex_count() <= most && piece.strides.serves_for(&wanted, 2)
        };
        let piece = last_final.as_ref().filter(|piece| serves(piece, most)).cloned().unwrap_or_else(|| {
            last_draft.take_if(|piece| piece.strides != wanted && !serves(piece, most / DRAFT_SAVING));
            last_draft.get_or_insert_with(|| self.start(grid, wanted.clone())).clone()
        });
        *drafted = Arc::downgrade(&piece);
        Some(piece)
    }

    /// What the last draft showed of it, if it is a large terrain.
    pub(super) fn terrain_draft(&self) -> Option<Self> {
        let piece = lock(&self.terrain.as_ref()?.kept).drafted.upgrade()?;
        piece.data.value().cloned()
    }
}

impl Drawable {
    /// A drawable of the cells that a ray in its own coordinates may meet, if it is a large terrain.
    pub(super) fn on_ray(&self, origin: DVec3, direction: DVec3) -> Option<&Self> {
        let cells = Some(self.large_grid()?.cells_on_ray(origin, direction)).filter(|cells| !cells.is_empty())?;
        let data = self.sampled(&Sampling::Cells(cells), false, &Progress::default()).ok()?;
        Some(self.patches.keep(Self { data, ..self.clone() }))
    }
}

impl Surface {
    /// Its mesh, or of a large terrain one that is as fine as is affordable over the boxes that are `wanted`.
    pub fn mesh_over(&self, wanted: impl Fn(Bounds) -> bool, progress: &Progress) -> Result<Mesh> {
        let Some(grid) = self.model.large_grid() else { return Ok(self.model.mesh.clone()) };
        Ok(self.sampled(&grid.spread_over(AFFORDABLE_STEPS, wanted), progress)?.model.mesh)
    }
}

impl Values {
    /// A point of the true isoline at `level`, near one of the isoline on its own mesh.
    pub fn onto_isoline(&self, point: DVec3, level: f64) -> Option<DVec3> {
        let Some(grid) = self.surface.model.large_grid() else { return Some(point) };
        grid.zero_near(point.truncate(), |point| self.scalars.value(point) - level)
    }
}

impl Stage {
    pub fn has_large_terrain(&self) -> bool {
        self.panes.iter().flat_map(|pane| &pane.drawables).any(|drawable| drawable.large_grid().is_some())
    }

    /// The stage as it is drawn in a picture of `size`, or in a `region` of it given by its origin and size.
    /// `None` if a mesh is not built within `patience`.
    pub fn for_picture(
        &self,
        size: UVec2,
        region: Option<[UVec2; 2]>,
        fineness: Fineness,
        patience: Patience,
    ) -> Option<Result<Cow<'_, Self>>> {
        if !self.has_large_terrain() {
            return Some(Ok(Cow::Borrowed(self)));
        }
        let [origin, extent] = region.unwrap_or([UVec2::ZERO, size]).map(|pixels| pixels.as_dvec2());
        let mut pieces = Vec::new();
        // Every mesh is started before any is waited for.
        for (pane, area) in self.panes.iter().zip(self.areas(size)) {
            let corners = [origin, origin + extent].map(|corner| corner - area.origin.as_dvec2());
            let piece = |it: &Drawable| it.piece(&self.outlook(it, size), corners, fineness);
            pieces.extend(pane.drawables.iter().map(piece));
        }
        let mut stage = self.clone();
        for (drawable, piece) in stage.panes.iter_mut().flat_map(|pane| &mut pane.drawables).zip(pieces) {
            let Some(piece) = piece else { continue };
            match piece.data.result(patience)? {
                Ok(data) => drawable.exchange(data.clone()),
                Err(error) => return Some(Err(error.clone())),
            }
        }
        // Picks go through the items, and must name the triangles that are drawn.
        for Pane { items, drawables, .. } in &mut stage.panes {
            for own in items.iter_mut().flat_map(|item| &mut item.drawables).filter(|it| it.large_grid().is_some()) {
                if let Some(drawn) = drawables.iter().find(|it| (it.object, it.role) == (own.object, own.role)) {
                    own.data = drawn.data.clone();
                }
            }
        }
        Some(Ok(Cow::Owned(stage)))
    }

    /// [`Stage::for_picture`] for a final frame, however long that takes.
    pub fn for_final(&self, size: UVec2, region: Option<[UVec2; 2]>) -> Result<Cow<'_, Self>> {
        self.for_picture(size, region, Fineness::Final, Patience::Forever).expect("there is no end to the patience")
    }

    /// The stage with each large terrain as one mesh of all its heights.
    pub fn with_every_height(&self, progress: &Progress) -> Result<Self> {
        let mut stage = self.clone();
        let main = stage.main_index();
        for drawable in &mut stage.panes[main].drawables {
            if let Some(sampling) = drawable.large_grid().map(HeightGrid::every_height) {
                drawable.exchange(drawable.sampled(&sampling, true, progress)?);
            }
        }
        Ok(stage)
    }

    /// All panes of a picture have one size and one view.
    fn outlook(&self, drawable: &Drawable, size: UVec2) -> Outlook {
        let (view, area) = (self.view(size), self.areas(size)[0]);
        let (clip_from_eye, half) = (view.clip_from_eye(area.aspect(), drawable.bounds()), area.size.as_dvec2() / 2.0);
        let pixel_from_clip =
            DMat4::from_translation(half.extend(0.0)) * DMat4::from_scale(half.with_y(-half.y).extend(1.0));
        let eye_from_object = DMat4::from(view.eye_from_world() * drawable.world_from_object);
        Outlook {
            pixel_from_object: pixel_from_clip * clip_from_eye * eye_from_object,
            size: 2.0 * half,
            world_from_object: drawable.world_from_object.matrix3,
            focal_length: clip_from_eye.y_axis.y * half.y,
        }
    }
}

impl Drawable {
    /// Takes the mesh of `piece`, and keeps its own materials and overlays, which may be newer.
    fn exchange(&mut self, DrawableData { surface, values, mut lines, lods, .. }: DrawableData) {
        // Lines that were taken off stay off, and the outline around a threshold stays on.
        lines.truncate(self.lines.len());
        lines.extend_from_slice(&self.lines[lines.len()..]);
        self.data = DrawableData { surface, values, lines, lods, terrain: None, ..self.data.clone() };
    }
}
