//! The handle of a line or a ball of seeds.

use egui::{Color32, CursorIcon, Id, Pos2, Stroke, Ui, Vec2};
use glam::{DAffine3, DVec3};

use crate::data::Bounds;
use crate::scene::Extract;
use crate::ui::tools::handle::{ACCENT, CASING, Grab, Lens, around, cased_line, cased_ring, drag_of, is_lit};

const GRIP: f32 = 9.0;
/// A small ball is drawn this large, so that its rim can be grabbed apart from its centre.
const LEAST_RING: f32 = 2.0 * GRIP;
/// A model that is thinner than this share of its width is a sheet, in which the seeds stay.
const SHEET: f64 = 0.1;

/// In the file's coordinates.
#[derive(Clone, Copy)]
pub enum SeedShape {
    Line([DVec3; 2]),
    Ball { center: DVec3, radius: f64 },
}

impl SeedShape {
    pub fn of(extract: &Extract, bounds: Bounds) -> Option<Self> {
        let ball = extract.ball.map(|center| Self::Ball { center, radius: extract.radius(bounds) });
        extract.line.map(Self::Line).or(ball).filter(|_| extract.seeds.is_empty())
    }

    /// The points that follow the deformation.
    pub fn anchors(self) -> [DVec3; 2] {
        match self {
            Self::Line(ends) => ends,
            Self::Ball { center, .. } => [center; 2],
        }
    }

    pub fn apply(self, extract: &mut Extract) {
        match self {
            Self::Line(ends) => extract.line = Some(ends),
            Self::Ball { center, radius } => (extract.ball, extract.radius) = (Some(center), Some(radius)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Grip {
    Middle,
    End(usize),
    Rim,
}

impl Grip {
    /// Its name and its tooltip.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Middle => ("Move the seeds", "Drag to move the seeds."),
            Self::End(0) => ("Move the seeds' start", "Drag to move this end of the line of seeds."),
            Self::End(_) => ("Move the seeds' end", "Drag to move this end of the line of seeds."),
            Self::Rim => ("Resize the seeds", "Drag to make the ball of seeds larger or smaller."),
        }
    }
}

/// A shape with its place in the scene.
#[derive(Clone, Copy)]
pub struct Seeds {
    shape: SeedShape,
    bounds: Bounds,
    /// The anchors as they show.
    in_world: [DVec3; 2],
    file_from_world: DAffine3,
}

impl Seeds {
    /// `places` holds `world_from_file` at each anchor.
    pub fn new(shape: SeedShape, bounds: Bounds, places: [DAffine3; 2]) -> Option<Self> {
        let in_world = [0, 1].map(|end| places[end].transform_point3(shape.anchors()[end]));
        let file_from_world = places[0].inverse();
        file_from_world.is_finite().then_some(Self { shape, bounds, in_world, file_from_world })
    }

    fn middle(&self) -> DVec3 {
        self.in_world[0].midpoint(self.in_world[1])
    }

    /// In points.
    fn ring_radius(&self, lens: &Lens<'_>, radius: f64) -> Option<f32> {
        let right = lens.view.axes().x_axis;
        let rim = self.middle() + right * radius / self.file_from_world.transform_vector3(right).length();
        Some(lens.position(rim)?.distance(lens.position(self.middle())?).max(LEAST_RING))
    }

    /// Of two that overlap, the later gets the pointer.
    fn grips(&self, lens: &Lens<'_>) -> Vec<(Grip, Pos2)> {
        let middle = lens.position(self.middle());
        let others = match self.shape {
            SeedShape::Line(_) => [0, 1].map(|end| (Grip::End(end), lens.position(self.in_world[end]))).into(),
            SeedShape::Ball { radius, .. } => {
                vec![(Grip::Rim, middle.zip(self.ring_radius(lens, radius)).map(|(at, ring)| at + Vec2::X * ring))]
            }
        };
        [(Grip::Middle, middle)].into_iter().chain(others).filter_map(|(grip, at)| Some((grip, at?))).collect()
    }

    /// The axis across a model that is a mere sheet.
    fn thin_axis(&self) -> Option<usize> {
        let size = self.bounds.size();
        let width = size.element_sum() - size.min_element() - size.max_element();
        (size.min_element() < SHEET * width).then(|| size.min_position())
    }

    /// How far a drag takes the `point` that shows at `origin`: across the view, or within a sheet. It stays in the
    /// model's box.
    fn step(&self, lens: &Lens<'_>, point: DVec3, origin: DVec3, drag: [Pos2; 2]) -> DVec3 {
        let (back, thin) = (lens.view.axes().z_axis, self.thin_axis());
        let sheet = thin.map(|axis| self.file_from_world.matrix3.row(axis).normalize());
        // A sheet that is seen nearly edge on would fling the point far away.
        let normal = sheet.filter(|normal| normal.dot(back).abs() > 0.2).unwrap_or(back);
        let [from, to] = drag.map(|position| {
            let (start, direction) = lens.view.ray(lens.device(position), lens.area.aspect(), Bounds::of([origin]));
            start + direction * ((origin - start).dot(normal) / direction.dot(normal)).max(0.0)
        });
        let mut step = self.file_from_world.transform_vector3(to - from);
        thin.into_iter().for_each(|axis| step[axis] = 0.0);
        let room = self.bounds.union(Bounds::of([point]));
        if step.is_finite() { (point + step).clamp(room.min, room.max) - point } else { DVec3::ZERO }
    }

    fn dragged(&self, lens: &Lens<'_>, grip: Grip, drag: [Pos2; 2]) -> Option<SeedShape> {
        Some(match (self.shape, grip) {
            (SeedShape::Line(mut ends), Grip::End(end)) => {
                ends[end] += self.step(lens, ends[end], self.in_world[end], drag);
                SeedShape::Line(ends)
            }
            (SeedShape::Line(ends), _) => {
                let step = self.step(lens, ends[0].midpoint(ends[1]), self.middle(), drag);
                SeedShape::Line(ends.map(|end| end + step))
            }
            (SeedShape::Ball { center, radius }, Grip::Rim) => {
                let middle = lens.position(self.middle())?;
                let [from, to] = drag.map(|position| f64::from(position.distance(middle).max(1.0)));
                SeedShape::Ball { center, radius: radius * to / from }
            }
            (SeedShape::Ball { center, radius }, _) => {
                SeedShape::Ball { center: center + self.step(lens, center, self.middle(), drag), radius }
            }
        })
    }
}

#[derive(Default)]
pub struct SeedHandle {
    /// As they were when the present drag began.
    grabbed: Option<Seeds>,
    lit: Option<Grip>,
}

impl SeedHandle {
    /// The shape that the user has dragged the seeds into.
    pub fn interact(&mut self, ui: &Ui, lens: &Lens<'_>, seeds: Seeds) -> Option<SeedShape> {
        let (grabbed, mut dragged) = (self.grabbed.take(), None);
        self.lit = None;
        for (grip, at) in seeds.grips(lens).into_iter().filter(|(_, at)| grabbed.is_some() || lens.rect().contains(*at))
        {
            let (name, tip) = grip.words();
            let grab = Grab { name, tip, cursor: CursorIcon::Grab };
            let response = grab.at(ui, Id::unique(("seeds", grip)), around(at, GRIP));
            self.lit = self.lit.or(is_lit(&response).then_some(grip));
            if let Some(drag) = drag_of(&response) {
                dragged = self.grabbed.insert(grabbed.unwrap_or(seeds)).dragged(lens, grip, drag);
            }
        }
        dragged
    }

    pub fn paint(&self, ui: &Ui, lens: &Lens<'_>, seeds: Seeds) {
        let painter = ui.painter().with_clip_rect(lens.rect());
        let [start, end] = seeds.in_world.map(|point| lens.position(point));
        match (seeds.shape, start.zip(end)) {
            (SeedShape::Line(_), Some((start, end))) => cased_line(&painter, vec![start, end], 2.0, ACCENT),
            (SeedShape::Ball { radius, .. }, Some((center, _))) => {
                cased_ring(&painter, center, seeds.ring_radius(lens, radius).unwrap_or(LEAST_RING), ACCENT);
            }
            (_, None) => {}
        }
        for (grip, at) in seeds.grips(lens) {
            let color = if self.lit == Some(grip) { Color32::WHITE } else { ACCENT };
            painter.circle(at, if grip == Grip::Middle { 6.5 } else { 5.0 }, color, Stroke::new(1.5, CASING));
        }
    }
}
