//! One look at the scene, and its place in the picture.

use glam::{DVec2, UVec2};

use super::{Drawable, Item, Stage};
use crate::data::Bounds;
use crate::scene::{Diagnostic, Fog, Light, Lighting};

/// One look at the scene.
#[derive(Clone, PartialEq)]
pub struct Pane {
    pub label: Option<String>,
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
        Self { label: None, items: Vec::new(), lights: self.lights.clone(), drawables: self.drawables.clone(), ..*self }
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

    /// The pane that shows the scene as it is set, or the nearest to that.
    pub fn main_pane(&self) -> &Pane {
        &self.panes[self.main_index()]
    }

    /// Of [`Stage::main_pane`].
    pub fn main_index(&self) -> usize {
        usize::from(self.panes.len() == 2)
    }
}

/// The columns and rows in which `count` panes, more than two, share a picture of `size`.
pub fn pane_grid(size: UVec2, count: u32) -> UVec2 {
    let across = if size.x >= size.y { 3 } else { 2 };
    UVec2::new(across, count.div_ceil(across))
}
