//! A scene at one moment, joined with its data: all that a renderer or exporter needs.
//!
//! It is plain data that compares cheaply, which is how the renderer knows what to redo.

use std::ops::Range;

use glam::{DAffine3, DVec2, DVec3, UVec2};

use super::{Content, Look, Problem};
use crate::analysis::Bands;
use crate::base::{Choice, Handle};
use crate::data::{Bounds, MinFilter, ModelKind};
use crate::filters::ShapeKind;
use crate::scene::{
    Camera, Color, Contour, Cull, Diagnostic, Display, Environment, Layout, Legend, Light, Lighting, Object, ObjectId,
    Orientation, Style, Subject, Tiles, View,
};

#[derive(Clone, PartialEq)]
pub struct Stage {
    /// One, unless looks are being compared. The last shows the scene itself in a split.
    pub panes: Vec<Pane>,
    pub layout: Layout,
    pub divider: f64,
    pub camera: Camera,
    /// What the camera fits: the scene at time 0, so that motion does not shake it.
    pub subject: Subject,
    pub background: Color,
    pub antialias: bool,
    pub display: Display,
    pub legend: Legend,
    pub tiles: Tiles,
    pub problems: Vec<(ObjectId, Problem)>,
    /// Some data is still being built, so this shows an earlier state of it.
    pub is_pending: bool,
}

/// One look at the scene.
#[derive(Clone, PartialEq)]
pub struct Pane {
    pub label: Option<String>,
    pub lighting: Lighting,
    pub lights: Vec<Light>,
    pub diagnostic: Diagnostic,
    pub items: Vec<Item>,
}

/// One visible object that has a surface.
#[derive(Clone, PartialEq)]
pub struct Item {
    pub id: ObjectId,
    pub label: String,
    pub content: Handle<Content>,
    pub world_from_object: DAffine3,
    /// One for each of the content's outfits; `None` where it is hidden.
    pub looks: Vec<Option<Look>>,
    pub plot: Option<Plot>,
    pub cull: Cull,
    pub style: Style,
    pub shape: Option<ShapeKind>,
    pub probes: Vec<DVec3>,
    pub line_plot: Option<[DVec3; 2]>,
}

/// An item's contours. Its values are in [`Content::values`].
#[derive(Clone, PartialEq)]
pub struct Plot {
    pub contour: Contour,
    pub bands: Bands,
}

/// Where a pane is in the picture, in pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaneArea {
    /// The rectangle that the camera's view fills.
    pub origin: UVec2,
    pub size: UVec2,
    /// The columns of the picture in which it shows. In a split, that is one side of the divider.
    pub columns: [u32; 2],
}

impl PaneArea {
    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }

    pub fn contains(&self, pixel: DVec2) -> bool {
        (f64::from(self.columns[0])..f64::from(self.columns[1])).contains(&pixel.x)
            && self.to_device(pixel).y.abs() <= 1.0
    }

    /// From the picture's pixels to the pane's normalised device coordinates.
    pub fn to_device(&self, pixel: DVec2) -> DVec2 {
        ((pixel - self.origin.as_dvec2()) / self.size.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0)
    }

    pub fn to_pixel(&self, device: DVec2) -> DVec2 {
        self.origin.as_dvec2() + (device * DVec2::new(1.0, -1.0) + 1.0) / 2.0 * self.size.as_dvec2()
    }
}

impl Stage {
    /// Each pane's place in a picture of `size`.
    pub fn areas(&self, size: UVec2) -> Vec<PaneArea> {
        let (size, count) = (size.max(UVec2::ONE), self.panes.len() as u32);
        let whole = PaneArea { origin: UVec2::ZERO, size, columns: [0, size.x] };
        let divider = (self.divider * f64::from(size.x)).round() as u32;
        match count {
            1 => vec![whole],
            2 => vec![PaneArea { columns: [0, divider], ..whole }, PaneArea { columns: [divider, size.x], ..whole }],
            _ => {
                let grid = pane_grid(size, count);
                let (across, cell) = (grid.x, (size / grid).max(UVec2::ONE));
                let area = |index: u32| {
                    // A short last row is centred.
                    let in_row = (count - index / across * across).min(across);
                    let origin =
                        cell * UVec2::new(index % across, index / across) + UVec2::X * (across - in_row) * cell.x / 2;
                    PaneArea { origin, size: cell, columns: [origin.x, origin.x + cell.x] }
                };
                (0..count).map(area).collect()
            }
        }
    }

    /// The view that all panes share in a picture of `size`.
    pub fn view(&self, size: UVec2) -> View {
        self.view_through(self.camera, size)
    }

    /// The view that another camera would have.
    pub fn view_through(&self, camera: Camera, size: UVec2) -> View {
        let view = camera.resolve(&self.subject, self.areas(size)[0].aspect());
        if camera.is_fitted() { self.fitted(view, size) } else { view }
    }

    /// `view` moved to show the whole subject, with room for a legend on both sides so that it stays in the middle.
    pub fn fitted(&self, mut view: View, size: UVec2) -> View {
        let aspect = self.areas(size)[0].aspect();
        let Pane { diagnostic, items, .. } = self.main_pane();
        let has_legend = *diagnostic != Diagnostic::None || items.iter().any(|item| item.plot.is_some());
        let [width, height] = match self.legend.orientation {
            _ if !(has_legend && self.legend.visible && self.panes.len() <= 2) => [1.0, 1.0],
            Orientation::Upright => [(1.0 - 0.24 / aspect.sqrt()).max(0.5), 1.0],
            Orientation::Flat => [1.0, 0.82],
        };
        view.fit(&self.subject, aspect * width / height);
        view.zoom(height, view.target);
        view
    }

    /// The pane that shows the scene as it is set, or the nearest to that.
    pub fn main_pane(&self) -> &Pane {
        &self.panes[self.main_index()]
    }

    /// Of [`Stage::main_pane`].
    pub fn main_index(&self) -> usize {
        usize::from(self.panes.len() == 2)
    }

    pub fn item(&self, id: ObjectId) -> Option<&Item> {
        self.main_pane().items.iter().find(|item| item.id == id)
    }

    /// Whether the renderer draws the same for both, leaving aside legends and labels.
    pub fn draws_as(&self, other: &Self) -> bool {
        let settings = |stage: &Self| {
            (stage.camera, stage.subject, stage.divider, stage.background, stage.antialias, stage.display, stage.tiles)
        };
        settings(self) == settings(other) && self.panes == other.panes
    }

    /// The first thing that the scene asks for and cannot have.
    pub fn error(&self) -> Option<&Problem> {
        self.problems.iter().map(|(_, problem)| problem).find(|problem| problem.is_error)
    }
}

impl Pane {
    /// The box around all that is drawn of the objects.
    pub fn bounds(&self) -> Bounds {
        self.items.iter().map(Item::drawn_bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// This pane once for each value of the setting that `layout` compares.
    pub(super) fn variants(self, layout: Layout) -> Vec<Self> {
        fn each<C: Choice>(pane: &Pane, apply: impl Fn(&mut Look, C)) -> Vec<Pane> {
            let variant = |&value: &C| {
                let mut pane = Pane { label: Some(value.label()), ..pane.clone() };
                pane.items
                    .iter_mut()
                    .flat_map(|item| item.looks.iter_mut().flatten())
                    .for_each(|look| apply(look, value));
                pane
            };
            C::ALL.iter().map(variant).collect()
        }
        match layout {
            Layout::Single | Layout::Split => vec![self],
            Layout::Environments => each(&self, |look, env: Environment| look.texturing.env = env),
            Layout::Filters => each(&self, |look, filter: MinFilter| {
                (look.texturing.sampler.min_filter, look.texturing.sampler.mag_filter) =
                    (filter, filter.within_level());
            }),
        }
    }
}

impl Item {
    pub(super) fn new(
        object: &Object,
        content: Handle<Content>,
        world_from_object: DAffine3,
        plot: Option<Plot>,
    ) -> Self {
        Self {
            id: object.id(),
            label: object.label(),
            looks: content.wardrobe.outfits.iter().map(|outfit| outfit.look(object)).collect(),
            content,
            world_from_object,
            plot,
            cull: object.cull,
            style: object.style,
            shape: object.shape.as_ref().map(|shape| shape.kind),
            probes: object.probes.clone(),
            line_plot: object.line_plot,
        }
    }

    /// The box around its surface, in the world.
    pub fn bounds(&self) -> Bounds {
        self.content.surface.bounds.transformed(&self.world_from_object)
    }

    /// [`Item::bounds`] with room for normals and an undeformed outline.
    fn drawn_bounds(&self) -> Bounds {
        let lines = self.content.lines.iter().map(|lines| lines.bounds.transformed(&self.world_from_object));
        lines.fold(self.bounds(), Bounds::union)
    }

    /// Each run of neighbouring parts that share a visible look, with that look's index.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, usize, &Look)> {
        let mut start = 0;
        self.content.wardrobe.outfit_of_part.chunk_by(|a, b| a == b).filter_map(move |run| {
            start += run.len();
            Some((start - run.len()..start, run[0], self.looks[run[0]].as_ref()?))
        })
    }

    /// The part that holds `triangle`.
    pub fn part_of(&self, triangle: usize) -> usize {
        self.content.surface.model.parts.partition_point(|part| part.triangles.end <= triangle)
    }

    pub fn look_of(&self, triangle: usize) -> Option<&Look> {
        self.looks[*self.content.wardrobe.outfit_of_part.get(self.part_of(triangle))?].as_ref()
    }
}

/// The columns and rows in which `count` panes, more than two, share a picture of `size`.
pub fn pane_grid(size: UVec2, count: u32) -> UVec2 {
    let across = if size.x >= size.y { 3 } else { 2 };
    UVec2::new(across, count.div_ceil(across))
}

/// What a camera fits to show surfaces that are placed as given.
pub fn subject_of<'a>(placed: impl Iterator<Item = (&'a Content, DAffine3)> + Clone) -> Subject {
    let bounds = placed
        .clone()
        .map(|(content, place)| content.surface.bounds.transformed(&place))
        .fold(Bounds::EMPTY, Bounds::union);
    let reach = |(content, place): (&Content, DAffine3)| {
        let stretch = [0, 1, 2].map(|axis| place.matrix3.col(axis).length()).into_iter().fold(0.0, f64::max);
        place.transform_point3(content.surface.bounds.center()).distance(bounds.center())
            + stretch * content.surface.radius
    };
    let is_z_up = placed.clone().next().is_some_and(|(content, _)| content.source.model.kind != ModelKind::Surface);
    let radius = placed.map(reach).fold(0.0, f64::max).min(bounds.diagonal() / 2.0);
    Subject { bounds, radius, up: if is_z_up { DVec3::Z } else { DVec3::Y } }
}
