//! A scene at one moment, joined with its data: all that a renderer or exporter needs.
//!
//! It is plain data that compares cheaply, which is how the renderer knows what to redo.

use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2};
use rustc_hash::FxHashSet;

use super::{Content, Drawable, DrawableData, Lettering, Pane, Problem, Room};
use crate::analysis::Bands;
use crate::base::{Handle, SharedList};
use crate::data::{Bounds, ModelKind};
use crate::scene::{
    Camera, ChartSettings, Color, Contour, Display, Layout, Legend, Object, ObjectId, Orientation, Subject, Tiles, View,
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
    pub title: Option<String>,
    pub legend: Legend,
    /// The way that a legend runs, if a fitted camera leaves room for one.
    pub legend_room: Option<Orientation>,
    pub lettering: Arc<Lettering>,
    /// What the figure takes of the picture. Whoever lays that out sets it.
    pub room: Room,
    pub tiles: Tiles,
    pub problems: Vec<(ObjectId, Problem)>,
    /// Some data is still being built, so this shows an earlier state of it.
    pub is_pending: bool,
}

/// One visible object that has a model.
#[derive(Clone, PartialEq)]
pub struct Item {
    pub id: ObjectId,
    pub label: String,
    pub content: Handle<Content>,
    pub world_from_object: DAffine3,
    /// [`Content::main`] in its own look, even while the skin is a ghost or hidden.
    pub main: Drawable,
    /// What is drawn of it.
    pub drawables: SharedList<Drawable>,
    pub plot: Option<Plot>,
    pub probes: Vec<DVec3>,
    pub rulers: Vec<crate::scene::Ruler>,
    pub line_plot: Option<[DVec3; 2]>,
    pub chart: ChartSettings,
}

/// An item's contours.
#[derive(Clone, PartialEq)]
pub struct Plot {
    pub contour: Contour,
    pub bands: Bands,
}

impl Stage {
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
        let [width, height] = match self.legend_room {
            None => [1.0, 1.0],
            Some(Orientation::Upright) => [1.0 - self.legend_share(Orientation::Upright, aspect), 1.0],
            Some(Orientation::Flat) => [1.0, 1.0 - self.legend_share(Orientation::Flat, aspect)],
        };
        view.fit(&self.subject, aspect * width / height);
        view.zoom(height, view.target);
        view
    }

    /// The share of a pane's width, or of its height, that a fitted camera leaves free for a legend that lies over it.
    pub fn legend_share(&self, orientation: Orientation, aspect: f64) -> f64 {
        let usual = if orientation == Orientation::Upright { (0.24 / aspect.sqrt()).min(0.5) } else { 0.18 };
        self.room.legend.unwrap_or(usual)
    }

    /// Whether its panes are those that the scene lists as `[[panes]]`.
    pub fn is_side_by_side(&self) -> bool {
        !self.lettering.pane_labels.is_empty()
    }

    /// The items that stand for the scene's own objects, each with its pane. Side by side, an object's first counts.
    pub fn own_items(&self) -> Vec<(usize, &Item)> {
        let all = self.own_panes().flat_map(|(index, pane)| pane.items.iter().map(move |item| (index, item)));
        let mut seen = FxHashSet::default();
        all.filter(|(_, item)| !self.is_side_by_side() || seen.insert(item.id)).collect()
    }

    fn own_panes(&self) -> impl Iterator<Item = (usize, &Pane)> {
        let count = if self.is_side_by_side() { self.panes.len() } else { 1 };
        self.panes.iter().enumerate().skip(self.main_index()).take(count)
    }

    pub fn item(&self, id: ObjectId) -> Option<&Item> {
        self.own_panes().flat_map(|(_, pane)| &pane.items).find(|item| item.id == id)
    }

    /// Without what only legends, labels and messages show. The live view both draws this and compares it with the
    /// last, so it can draw nothing that it does not compare.
    pub fn for_drawing(&self) -> Self {
        self.with_panes(
            self.panes.iter().map(|pane| Pane { drawables: pane.drawables.clone(), ..pane.bare() }).collect(),
        )
    }

    /// The settings that the renderer reads, with other panes.
    fn with_panes(&self, panes: Vec<Pane>) -> Self {
        let Self {
            layout,
            divider,
            camera,
            subject,
            background,
            antialias,
            display,
            legend_room,
            room,
            tiles,
            is_pending,
            ..
        } = *self;
        let (title, legend, lettering, problems) = Default::default();
        Self {
            panes,
            layout,
            divider,
            camera,
            subject,
            background,
            antialias,
            display,
            title,
            legend,
            legend_room,
            lettering,
            room,
            tiles,
            problems,
            is_pending,
        }
    }

    /// Whether the renderer draws the same for both.
    pub fn draws_as(&self, other: &Self) -> bool {
        // The drawables may be thousands, so they are compared last and where they are.
        let rest =
            |stage: &Self| Self { is_pending: false, ..stage.with_panes(stage.panes.iter().map(Pane::bare).collect()) };
        rest(self) == rest(other) && self.panes.iter().zip(&other.panes).all(|(a, b)| a.drawables == b.drawables)
    }

    /// The first thing that the scene asks for and cannot have.
    pub fn error(&self) -> Option<&Problem> {
        self.problems.iter().map(|(_, problem)| problem).find(|problem| problem.is_error)
    }
}

impl Item {
    pub(super) fn new(
        object: &Object,
        content: Handle<Content>,
        world_from_object: DAffine3,
        plot: Option<Plot>,
    ) -> Self {
        let drawable = |data: &DrawableData| Drawable::new(object, data, world_from_object, plot.as_ref());
        let main = drawable(&content.main);
        let all = [main.clone()].into_iter().chain(content.others.iter().map(drawable));
        Self {
            id: object.id(),
            label: object.label(),
            drawables: all.filter_map(|drawable| drawable.shown_as(object.skin())).collect(),
            main,
            content,
            world_from_object,
            plot,
            probes: object.probes.clone(),
            rulers: object.rulers.clone(),
            line_plot: object.line_plot,
            chart: object.chart.clone(),
        }
    }

    /// The box around all of its meshes, in the world.
    pub fn bounds(&self) -> Bounds {
        let boxes = self.content.drawables().map(|data| data.surface.bounds.transformed(&self.world_from_object));
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }
}

/// What a camera fits to show objects that are placed as given. Extracts do not count, so that dragging one moves
/// nothing else.
pub fn subject_of<'a>(placed: impl Iterator<Item = (&'a Content, DAffine3)> + Clone) -> Subject {
    let own = |(content, place): (&'a Content, DAffine3)| {
        let own = content.drawables().filter(|data| !matches!(data.role, super::Role::Extract(_)));
        own.map(|data| &data.surface)
            .chain(&content.unthresholded)
            .map(move |surface| (&**surface, place))
            .filter(|(surface, _)| !surface.bounds.is_empty())
    };
    let surfaces = placed.clone().flat_map(own);
    let bounds =
        surfaces.clone().map(|(surface, place)| surface.bounds.transformed(&place)).fold(Bounds::EMPTY, Bounds::union);
    let reach = |(surface, place): (&super::Surface, DAffine3)| {
        let stretch = [0, 1, 2].map(|axis| place.matrix3.col(axis).length()).into_iter().fold(0.0, f64::max);
        place.transform_point3(surface.bounds.center()).distance(bounds.center()) + stretch * surface.radius
    };
    let is_z_up = placed.clone().next().is_some_and(|(content, _)| content.source.model.kind != ModelKind::Surface);
    let radius = surfaces.map(reach).fold(0.0, f64::max).min(bounds.diagonal() / 2.0);
    Subject { bounds, radius, up: if is_z_up { DVec3::Z } else { DVec3::Y } }
}
