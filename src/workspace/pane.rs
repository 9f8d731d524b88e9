//! One look at the scene, and its place in the picture.

use glam::{DVec2, UVec2};

use super::{Drawable, Item, Stage};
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
    pub items: Vec<Item>,
    /// All that is drawn, object by object.
    pub drawables: Vec<Drawable>,
}

impl Pane {
    /// The box around all that is drawn of the objects.
    pub fn bounds(&self) -> Bounds {
        self.drawables.iter().map(Drawable::drawn_bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// See [`Stage::for_drawing`].
    pub(super) fn for_drawing(&self) -> Self {
        let (lights, drawables) = (self.lights.clone(), self.drawables.clone());
        Self { label: None, note: None, items: Vec::new(), lighting: self.lighting.clone(), lights, drawables, ..*self }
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

impl Stage {
    /// Each pane's place in a picture of `size`.
    pub fn areas(&self, size: UVec2) -> Vec<PaneArea> {
        let (size, count) = (size.max(UVec2::ONE), self.panes.len() as u32);
        let whole = PaneArea { origin: UVec2::ZERO, size, columns: [0, size.x] };
        let divider = (self.divider * f64::from(size.x)).round() as u32;
        if count == 1 {
            return vec![whole];
        }
        if self.is_split() {
            return vec![PaneArea { columns: [0, divider], ..whole }, PaneArea { columns: [divider, size.x], ..whole }];
        }
        let is_listed = self.panes[0].is_in_grid;
        let grid = if is_listed { roomiest_grid(size, count) } else { pane_grid(size, count) };
        let (across, mut cell) = (grid.x, (size / grid).max(UVec2::ONE));
        if is_listed {
            // A pane that was narrower than a square would cut off the sides of what the camera was set to show.
            cell.y = cell.y.min(cell.x);
        }
        let top = if is_listed { size.y.saturating_sub(cell.y * grid.y) / 2 } else { 0 };
        let area = |index: u32| {
            // A short last row is centred.
            let in_row = (count - index / across * across).min(across);
            let origin =
                cell * UVec2::new(index % across, index / across) + UVec2::new((across - in_row) * cell.x / 2, top);
            PaneArea { origin, size: cell, columns: [origin.x, origin.x + cell.x] }
        };
        (0..count).map(area).collect()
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
