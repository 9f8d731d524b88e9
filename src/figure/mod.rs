//! What is painted over the scene: legends, axes, markers and labels.
//!
//! One layout gives plain [`Mark`]s, which the window, pictures and SVG each draw in their own way.

mod bar;
mod callouts;
mod captions;
mod chart;
mod findings;
mod fonts;
mod gizmo;
mod keys;
mod legend;
mod mark;
mod memo;
mod pen;
mod sites;

pub use bar::title_of;
use egui::epaint::text::FontsView;
use egui::epaint::{Pos2, Rect, Vec2};
use findings::Findings;
pub use findings::profile;
pub use fonts::system_fonts;
use glam::UVec2;
pub use legend::{Entry, Key, LegendPlace};
pub use mark::{Mark, shapes};
use pen::Pen;
pub use sites::file_position;

use crate::base::Patience;
use crate::scene::ObjectId;
use crate::workspace::{Stage, Workspace};

/// Points between the picture's border and what is placed along it.
const MARGIN: f32 = 10.0;

/// Lays out the overlay, and keeps what was slow to find on the surfaces.
#[derive(Default)]
pub struct Overlay {
    findings: Findings,
}

/// The picture to lay an overlay over.
#[derive(Clone, Copy)]
pub struct Canvas<'a> {
    pub workspace: &'a Workspace,
    pub stage: &'a Stage,
    /// In pixels.
    pub size: UVec2,
    /// Pixels to a point.
    pub scale: f32,
    /// How long to wait for markers and labels. The workspace's waker is called when late ones are ready.
    pub patience: Patience,
}

/// A finished layout, in points from the picture's top left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// From back to front.
    pub marks: Vec<Mark>,
    pub legend: Option<LegendPlace>,
    /// Where a split changes from A to B.
    pub divider: Option<f32>,
    pub grips: Vec<Grip>,
}

/// Where a point that the user put on a surface shows, for dragging it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub object: ObjectId,
    pub held: Held,
    pub at: Pos2,
}

/// An index into an object's `probes` or `line_plot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    Probe(usize),
    LineEnd(usize),
}

impl Canvas<'_> {
    /// The whole picture, in points.
    fn rect(&self) -> Rect {
        Rect::from_min_size(Default::default(), Vec2::new(self.size.x as f32, self.size.y as f32) / self.scale)
    }
}

impl Overlay {
    /// `fonts` measures the text.
    pub fn lay_out(&mut self, canvas: &Canvas<'_>, fonts: &mut FontsView<'_>) -> Sheet {
        let mut pen = Pen::new(fonts, canvas.stage.background, canvas.scale);
        let room = canvas.rect().shrink(MARGIN);
        // What has a fixed place comes first, so that the labels on the surface can keep clear of it.
        let divider = captions::panes(&mut pen, canvas);
        let legend = legend::place(&mut pen, canvas.stage, room);
        if canvas.stage.display.axes {
            gizmo::place(&mut pen, &canvas.stage.view(canvas.size), room);
        }
        captions::state(&mut pen, canvas.stage, room);
        let found = self.findings.of(canvas);
        found.iter().for_each(|found| chart::place(&mut pen, found, room));
        let furniture = std::mem::take(&mut pen.marks);
        callouts::place(&mut pen, canvas, &found);
        pen.marks.extend(furniture);
        Sheet { marks: pen.marks, legend, divider, grips: pen.grips }
    }
}
