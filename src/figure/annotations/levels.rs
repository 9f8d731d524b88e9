//! Where the isolines' labels could go.

use glam::{DVec3, Vec3};

use crate::analysis;
use crate::base::{Handle, Progress, Result, Task};
use crate::figure::bar::labelled_edges;
use crate::workspace::Values;

/// More labelled levels than this hide the plot.
const MAX_LEVELS: usize = 24;
/// How many places along its isolines on one surface a level's label may choose from.
const PLACES: usize = 64;

#[derive(Clone, PartialEq)]
pub struct FindLevels {
    /// The skin and the extracts that show bands.
    pub surfaces: Vec<Handle<Values>>,
    pub edges: Vec<f64>,
    pub labels: Vec<String>,
    /// The edges that have heavier lines. If there are any, only they are labelled, as on a map.
    pub index_edges: Vec<usize>,
}

/// One level's label, and the places where it could go, best first.
pub struct Level {
    pub text: String,
    pub places: Vec<DVec3>,
}

impl Task for FindLevels {
    type Output = Vec<Level>;

    fn run(&self, progress: &Progress) -> Result<Vec<Level>> {
        let level = |edge: usize| {
            let mut places = Vec::new();
            for values in self.surfaces.iter().filter(|values| values.is_divided_by(self.edges[edge])) {
                progress.check()?;
                let mesh = &values.surface.model.mesh;
                let lines = analysis::isolines(mesh, &values.exact, self.edges[edge]);
                places.extend(
                    spread_along(&lines, edge)
                        .into_iter()
                        .filter_map(|place| values.onto_isoline(mesh.origin + place.as_dvec3(), self.edges[edge])),
                );
            }
            Ok(Level { text: self.labels[edge].clone(), places })
        };
        let roundest = || labelled_edges(&self.labels, self.edges.len() as f32 / MAX_LEVELS as f32);
        let chosen = if self.index_edges.is_empty() { roundest() } else { self.index_edges.clone() };
        chosen.into_iter().map(level).collect()
    }
}

impl Values {
    /// Whether the surface has an isoline at `level`. One that only touches it has none, and neither has an isosurface
    /// whose values differ from it by round-off.
    pub fn is_divided_by(&self, level: f64) -> bool {
        let noise = self.scalars.range.map_or(0.0, |[min, max]| 1e-9 * (max - min));
        self.surface_range.is_some_and(|[least, greatest]| least + noise < level && level < greatest - noise)
    }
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
