//! What takes a pass over a whole surface to find. None of it depends on the camera.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::bar::labelled_edges;
use super::memo::Memo;
use super::sites::{Site, unmoved_mesh};
use super::{Canvas, Held};
use crate::analysis;
use crate::analysis::LinePoint;
use crate::base::{Handle, edge_labels, format_value};
use crate::data::{Mesh, ModelKind};
use crate::scene::ObjectId;
use crate::workspace::{Item, PaneArea, Surface, Values};

/// More labelled levels than this hide the plot.
const MAX_LEVELS: usize = 24;
/// How many places along its isolines a level's label may choose from.
const PLACES: usize = 64;

/// A labelled point, in its object's coordinates as drawn.
pub struct Pin {
    pub position: DVec3,
    pub text: String,
    /// Why the surface cannot show it from any side.
    pub buried: Option<&'static str>,
    pub held: Option<Held>,
}

/// A line plot.
pub struct Profile {
    /// The values, at their true distances.
    pub runs: Vec<Vec<LinePoint>>,
    /// The same line on the surface as it is drawn.
    pub drawn: Vec<Vec<LinePoint>>,
    pub length: f64,
}

/// One level's label, and the places where it could go, best first.
pub struct Level {
    pub text: String,
    pub places: Vec<DVec3>,
}

/// All that is known so far about one item of one pane.
pub struct Found<'a> {
    pub item: &'a Item,
    pub area: PaneArea,
    /// It is the scene's own, and no pinned copy.
    pub is_editable: bool,
    pub extremes: Option<Arc<Vec<Pin>>>,
    pub probes: Option<Arc<Vec<Pin>>>,
    pub profile: Option<Arc<Option<Profile>>>,
    pub levels: Option<Arc<Vec<Level>>>,
}

type Probes = (Handle<Surface>, Option<Handle<Values>>, Vec<DVec3>);
type Line = (Handle<Values>, [DVec3; 2]);
type Levels = (Handle<Values>, Vec<f64>, Vec<String>);

#[derive(Default)]
struct Memos {
    extremes: Memo<Handle<Values>, Vec<Pin>>,
    probes: Memo<Probes, Vec<Pin>>,
    profile: Memo<Line, Option<Profile>>,
    levels: Memo<Levels, Vec<Level>>,
}

/// By pane and object.
#[derive(Default)]
pub struct Findings(HashMap<(usize, ObjectId), Memos>);

impl Findings {
    /// The small panes of a grid have no room for labels, so only the first gets them.
    pub fn of<'a>(&mut self, canvas: &Canvas<'a>) -> Vec<Found<'a>> {
        let (mut earlier, mut all) = (std::mem::take(&mut self.0), Vec::new());
        let panes = canvas.stage.panes.iter().zip(canvas.stage.areas(canvas.size)).enumerate();
        for (index, (pane, area)) in panes.take(if canvas.stage.panes.len() == 2 { 2 } else { 1 }) {
            for item in &pane.items {
                let mut memos = earlier.remove(&(index, item.id)).unwrap_or_default();
                let values = item.main.values.as_ref();
                let plotted = item.plot.as_ref().zip(values);
                let marked = plotted.filter(|(plot, _)| plot.contour.markers).map(|(_, values)| values.clone());
                let probed = (!item.probes.is_empty())
                    .then(|| (item.main.surface.clone(), values.cloned(), item.probes.clone()));
                let labelled = plotted.filter(|(plot, _)| plot.contour.isoline_labels).map(|(plot, values)| {
                    let labels = edge_labels(&plot.bands.edges, plot.contour.number_format, plot.contour.digits);
                    (values.clone(), plot.bands.edges.clone(), labels)
                });
                all.push(Found {
                    item,
                    area,
                    is_editable: index == canvas.stage.main_index(),
                    extremes: memos.extremes.ask(marked, canvas, extremes),
                    probes: memos.probes.ask(probed, canvas, probes),
                    profile: memos.profile.ask(values.cloned().zip(item.line_plot), canvas, profile),
                    levels: memos.levels.ask(labelled, canvas, levels),
                });
                self.0.insert((index, item.id), memos);
            }
        }
        all
    }
}

fn extremes(values: &Handle<Values>) -> Vec<Pin> {
    let surface = &values.surface;
    // The drawn model has the file's cells and points, moved to where they are shown.
    let extremes = values.scalars.extremes(&surface.model).into_iter().flatten().zip(["Min", "Max"]);
    let pin = |(extreme, name): (analysis::Extreme, &str)| {
        let slack = 1e-6 * surface.radius;
        let is_cut = surface.recipe.clip.is_some_and(|(point, normal)| (extreme.position - point).dot(normal) > slack);
        let buried = if is_cut { Some("cut away") } else { extreme.is_interior.then_some("inside") };
        Pin { position: extreme.position, text: format!("{name} {}", format_value(extreme.value)), buried, held: None }
    };
    extremes.map(pin).filter(|pin| pin.position.is_finite()).collect()
}

fn probes((surface, values, points): &Probes) -> Vec<Pin> {
    let unmoved = unmoved_mesh(surface);
    let pin = |(index, &point): (usize, &DVec3)| {
        let site = Site::nearest(&unmoved, point)?;
        // What is nearest to a point that was cut away has another value.
        if surface.recipe.clip.is_some() && site.position(&unmoved).distance(point) > 1e-2 * surface.radius {
            return None;
        }
        let text = match values {
            Some(values) => format_value(values.at(site.triangle, site.weights.into())),
            None => point.to_array().map(|along| format_value(crate::base::to_digits(along, 4))).join(", "),
        };
        Some(Pin { position: site.position(&surface.model.mesh), text, buried: None, held: Some(Held::Probe(index)) })
    };
    points.iter().enumerate().filter_map(pin).collect()
}

/// The plot of `values` between the two ends, if the line crosses any.
pub fn profile((values, ends): &Line) -> Option<Profile> {
    let (unmoved, model) = (unmoved_mesh(&values.surface), &values.surface.model);
    let sites = [Site::nearest(&unmoved, ends[0])?, Site::nearest(&unmoved, ends[1])?];
    let lay_on = |mesh: &Mesh| {
        let [from, mut to] = sites.map(|site| site.position(mesh));
        let mut outward = sites[0].normal(mesh) + sites[1].normal(mesh);
        // Over terrain, distance is measured on the map.
        if model.kind == ModelKind::Heights {
            (to.z, outward) = (from.z, DVec3::Z);
        }
        (analysis::values_along_line(mesh, &values.exact, from, to, outward), from.distance(to))
    };
    let (runs, length) = lay_on(&unmoved);
    (!runs.is_empty()).then(|| Profile { runs, length, drawn: lay_on(&model.mesh).0 })
}

fn levels((values, edges, labels): &Levels) -> Vec<Level> {
    let mesh = &values.surface.model.mesh;
    let level = |edge: usize| {
        let lines = analysis::isolines(mesh, &values.exact, edges[edge]);
        let places = spread_along(&lines, edge).into_iter().map(|place| mesh.origin + place.as_dvec3()).collect();
        Level { text: labels[edge].clone(), places }
    };
    labelled_edges(labels, edges.len() as f32 / MAX_LEVELS as f32).into_iter().map(level).collect()
}

/// Points of `lines`, each far from those just before it. Each `turn` starts elsewhere, so labels do not line up.
fn spread_along(lines: &[Vec<Vec3>], turn: usize) -> Vec<Vec3> {
    let mut total = 0.0;
    let measure = |side: &[Vec3]| {
        total += f64::from(side[0].distance(side[1]));
        (total, [side[0], side[1]])
    };
    let sides: Vec<_> = lines.iter().flat_map(|line| line.windows(2)).map(measure).collect();
    let place = |index: usize| {
        let reach = (0.3 + turn as f64 * 0.09 + index as f64 * std::f64::consts::GOLDEN_RATIO).fract() * total;
        let &(end, [from, to]) = sides.get(sides.partition_point(|(end, _)| *end < reach))?;
        Some(to.move_towards(from, (end - reach) as f32))
    };
    (0..PLACES).filter_map(place).collect()
}
