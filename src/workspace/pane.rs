//! One look at the scene, and its place in the picture.

use glam::{DVec2, UVec2};

use super::{Drawable, Item, Stage};
use crate::base::SharedList;
use crate::data::Bounds;
use crate::scene::{Diagnostic, Fog, Light, Lighting};

/// One look at the scene.
#[derive(Clone, PartialEq)]
pub struct Pane {
    pub label: Option<String>,
    /// In a split, what this side has that the other has not.
    pub note: Option<String>,
    /// It is one of the variants that the scene lists.
    pub is_in_grid: bool,
    pub lighting: Lighting,
    /// Its colour is always given.
    pub fog: Option<Fog>,
    /// Those that are switched off are black.
    pub lights: Vec<Light>,
    pub diagnostic: Diagnostic,
    /// The objects, for legends, labels and tools.
    pub items: SharedList<Item>,
    /// All that is drawn, object by object.
    pub drawables: SharedList<Drawable>,
}

impl Pane {
    /// The box around all that is drawn of the objects.
    pub fn bounds(&self) -> Bounds {
        self.drawables.iter().map(Drawable::drawn_bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The settings that the renderer reads, with nothing to draw.
    pub(super) fn bare(&self) -> Self {
        let (lights, drawables) = (self.lights.clone(), SharedList::default());
        Self {
            label: None,
            note: None,
            items: SharedList::default(),
            lighting: self.lighting.clone(),
            lights,
            drawables,
            ..*self
        }
    }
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

/// What a figure takes of a picture. Lengths are shares of the picture's sides, so they hold at any size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Room {
    /// The strips around all panes: at the left and top, and then at the right and bottom.
    pub strips: [DVec2; 2],
    /// The same around each pane, for its label and its axes.
    pub gutters: [DVec2; 2],
    /// See [`Stage::legend_share`].
    pub legend: Option<f64>,
    /// How many listed panes are in a row, and the least aspect of each. Left out: the largest squares.
    pub grid: Option<(u32, f64)>,
}

/// What `sides`, which are shares of `picture`, leave of the rectangle that has `origin` and `size`.
fn inside([origin, size]: [UVec2; 2], sides: [DVec2; 2], picture: UVec2) -> [UVec2; 2] {
    /// However much else there is, the scene keeps this share of each side.
    const LEAST_SHARE: f64 = 0.2;
    let [before, after] = sides.map(|side| side * picture.as_dvec2());
    let squeeze = (size.as_dvec2() * (1.0 - LEAST_SHARE) / (before + after).max(DVec2::ONE)).min(DVec2::ONE);
    let [before, after] = [before, after].map(|side| (side * squeeze).round().as_uvec2());
    [origin + before.min(size - 1), size.saturating_sub(before + after).max(UVec2::ONE)]
}

impl Stage {
    /// The top left and the size of what the strips leave of a picture of `size`.
    pub fn scene_area(&self, size: UVec2) -> [UVec2; 2] {
        inside([UVec2::ZERO, size.max(UVec2::ONE)], self.room.strips, size)
    }

    /// Each pane's place in a picture of `size`.
    pub fn areas(&self, size: UVec2) -> Vec<PaneArea> {
        let area = |cell| {
            let [origin, size] = inside(cell, self.room.gutters, size);
            PaneArea { origin, size, columns: [origin.x, origin.x + size.x] }
        };
        let mut areas: Vec<_> = self.cells(size).into_iter().map(area).collect();
        if self.is_split() {
            let divider = areas[0].origin.x + (self.divider * f64::from(areas[0].size.x)).round() as u32;
            (areas[0].columns[1], areas[1].columns[0]) = (divider, divider);
        }
        areas
    }

    /// The top left and the size of each pane with its gutters.
    pub fn cells(&self, picture: UVec2) -> Vec<[UVec2; 2]> {
        let ([origin, size], count) = (self.scene_area(picture), self.panes.len() as u32);
        if count == 1 || self.is_split() {
            return vec![[origin, size]; self.panes.len()];
        }
        let is_listed = self.panes[0].is_in_grid;
        let grid = match self.room.grid {
            _ if !is_listed => pane_grid(size, count),
            Some((columns, _)) => UVec2::new(columns.clamp(1, count), count.div_ceil(columns.max(1))),
            None => roomiest_grid(size, count),
        };
        let (across, mut cell) = (grid.x, (size / grid).max(UVec2::ONE));
        if is_listed {
            // A narrower pane would cut off the sides of what the camera was set to show.
            let gutters = (self.room.gutters[0] + self.room.gutters[1]) * picture.as_dvec2();
            let tallest = (f64::from(cell.x) - gutters.x) / self.room.grid.map_or(1.0, |(_, aspect)| aspect);
            cell.y = cell.y.min((tallest.max(1.0) + gutters.y) as u32);
        }
        let top = if is_listed { size.y.saturating_sub(cell.y * grid.y) / 2 } else { 0 };
        let place = |index: u32| {
            // A short last row is centred.
            let in_row = (count - index / across * across).min(across);
            let indent = UVec2::new((across - in_row) * cell.x / 2, top);
            [origin + cell * UVec2::new(index % across, index / across) + indent, cell]
        };
        (0..count).map(place).collect()
    }

    /// Whether its panes are A and B, which share one rectangle on either side of the divider.
    pub fn is_split(&self) -> bool {
        self.panes.len() == 2 && !self.panes[0].is_in_grid
    }

    /// The pane that shows the scene as it is set, or the nearest to that.
    pub fn main_pane(&self) -> &Pane {
        &self.panes[self.main_index()]
    }

    /// Of [`Stage::main_pane`].
    pub fn main_index(&self) -> usize {
        usize::from(self.is_split())
    }
}

/// The columns and rows that leave `count` panes the largest square each.
fn roomiest_grid(size: UVec2, count: u32) -> UVec2 {
    let grids = (1..=count).map(|across| UVec2::new(across, count.div_ceil(across)));
    grids.rev().max_by_key(|&grid| (size / grid).min_element()).unwrap_or(UVec2::ONE)
}

/// The columns and rows in which the `count` panes of a built-in layout share a picture of `size`.
pub fn pane_grid(size: UVec2, count: u32) -> UVec2 {
    let across = if size.x >= size.y { 3 } else { 2 };
    UVec2::new(across, count.div_ceil(across))
}
