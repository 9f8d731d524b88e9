//! Lines that follow a vector field.

use glam::DVec3;
use rayon::prelude::*;

use super::cell::{Values, greatest_dimension};
use super::spread::{Neighbours, thinned};
use super::trace::{Path, PathVertex, Tracer};
use super::{Seeds, Volume};
use crate::base::interleave::{run_alone, run_together};
use crate::base::{Progress, Result, choice, mix_bits};
use crate::data::{Blend, Cells, Geometry, Links, Mesh, Primitive};

choice! {
    /// Which way streamlines run from their seeds.
    pub enum Direction {
        #[default]
        Both = "both",
        Forward = "forward",
        Backward = "backward",
    }
}

/// How streamlines are made.
#[derive(Clone, Debug, PartialEq)]
pub struct Tracing {
    pub seeds: Seeds,
    pub direction: Direction,
    /// The most that a line runs each way. Left out, it is some diagonals of the mesh.
    pub length: Option<f64>,
    /// The error allowed in a step, as a share of the mesh's diagonal.
    pub tolerance: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Streamlines {
    /// Each line's segments follow one another, with the flow.
    pub geometry: Geometry,
    /// The last point of each line, in the file's own coordinates. That is upstream for a line that only runs backward.
    pub ends: Vec<DVec3>,
    /// How many seeds lay in the mesh.
    pub seeds_inside: usize,
}

/// So many lines take turns on a thread, since more gain nothing.
const MOST_TOGETHER: usize = 5;

/// The halves of one line, against the flow and with it.
type Halves = [Path; 2];

/// Streamlines through the solids that are shown, or over the shells if there are no solids.
pub fn streamlines(volume: &Volume, field: &Values, tracing: &Tracing, progress: &Progress) -> Result<Streamlines> {
    let dimension = greatest_dimension(&volume.cells).filter(|&dimension| dimension >= 2);
    let dimension = dimension.ok_or("streamlines need solid or surface cells")?;
    // Dozens of lines should not fill a room by going round its eddies, but those from an inlet should reach the outlet.
    let diagonals = match tracing.seeds {
        Seeds::Automatic(_) => 1.0,
        Seeds::Line { .. } | Seeds::Ball { .. } => 3.0,
        Seeds::Listed(_) | Seeds::Cells { .. } => 20.0,
    };
    let length = tracing.length.unwrap_or(volume.index.bounds.diagonal() * diagonals);
    // Each line starts afresh, so that it does not depend on which lines its thread traced before.
    let tracer = || Tracer::new(volume, field, dimension, tracing.tolerance);
    let trace = async |start: DVec3| -> Result<Halves> {
        let half = async |sign: f64, is_wanted: bool| {
            if is_wanted { tracer().trace(start, sign, length, progress).await } else { Ok(Path::default()) }
        };
        let forward = half(1.0, tracing.direction != Direction::Backward).await?;
        Ok([half(-1.0, tracing.direction != Direction::Forward && !forward.is_closed).await?, forward])
    };
    let seeds = tracing.seeds.positions(volume, dimension);
    let starts: Vec<_> = seeds.par_iter().with_min_len(256).filter_map(|&seed| tracer().start(seed)).collect();
    let lines = match tracing.seeds {
        Seeds::Automatic(count) => spaced_lines(starts.clone(), count, |start| run_alone(trace(start)))?,
        _ => {
            let together = (starts.len() / rayon::current_num_threads()).clamp(1, MOST_TOGETHER);
            let bundles = starts.par_chunks(together).with_max_len(1);
            bundles.flat_map_iter(|some| run_together(some.iter().map(|it| trace(it.0)))).collect::<Result<_>>()?
        }
    };
    Ok(Streamlines { seeds_inside: starts.len(), ..joined(&volume.cells, &lines) })
}

/// Up to `count` lines, each from a start that no earlier line came near. Faster flow tends to come first.
fn spaced_lines(
    mut starts: Vec<(DVec3, DVec3)>,
    count: usize,
    trace: impl Fn(DVec3) -> Result<Halves>,
) -> Result<Vec<Halves>> {
    starts.retain(|(_, vector)| vector.length().is_normal());
    let urge = |(at, vector): &(DVec3, DVec3)| vector.length() * (mix_bits(at.element_sum().to_bits()) as f64).powi(2);
    starts.sort_by(|a, b| urge(b).total_cmp(&urge(a)));
    let positions: Vec<_> = starts.iter().map(|&(at, _)| at).collect();
    // A line takes the room of about a dozen seeds.
    let spacing = thinned(&positions, 12 * count).1.max(f64::MIN_POSITIVE);
    let (mut passed, mut lines) = (Neighbours::new(spacing), Vec::new());
    for start in &starts {
        if lines.len() == count {
            break;
        }
        if passed.any_near(start.0) {
            continue;
        }
        let halves = trace(start.0)?;
        for half in &halves {
            let mut marked = start.0;
            passed.insert(marked);
            for position in half.vertices.iter().map(|vertex| vertex.position.as_dvec3()) {
                while marked.distance(position) > spacing / 2.0 && spacing > f64::MIN_POSITIVE {
                    marked = marked.move_towards(position, spacing / 2.0);
                    passed.insert(marked);
                }
            }
        }
        lines.push(halves);
    }
    Ok(lines)
}

fn joined(cells: &Cells, lines: &[Halves]) -> Streamlines {
    let (mut vertices, mut segments, mut ends) = (Vec::<PathVertex>::new(), Vec::new(), Vec::new());
    let mut blends = Vec::with_capacity(lines.iter().flatten().map(|half| half.blends.len()).sum());
    let point_count = cells.point_count();
    for [backward, forward] in lines.iter().filter(|halves| halves.iter().any(|half| half.vertices.len() > 1)) {
        let first = vertices.len();
        for (half, is_backward) in [(backward, true), (forward, false)] {
            let shift = blends.len() as u32;
            let moved = |point: u32| if point as usize >= point_count { point + shift } else { point };
            blends.extend(half.blends.iter().map(|&Blend { from, to, t }| Blend { from: moved(from), to, t }));
            // Both halves begin with the seed.
            let rest = half.vertices.iter().skip(usize::from(vertices.len() > first));
            vertices.extend(rest.map(|&vertex| PathVertex { point: moved(vertex.point), ..vertex }));
            if is_backward {
                vertices[first..].reverse();
            }
        }
        segments.extend((first as u32 + 1..vertices.len() as u32).map(|end| [end - 1, end]));
        let last = forward.vertices.last().or(backward.vertices.last());
        ends.extend(last.map(|vertex| cells.origin + vertex.position.as_dvec3()));
    }
    let links = Links {
        point_count,
        point_of_vertex: Some(vertices.iter().map(|vertex| vertex.point).collect::<Vec<_>>().into()),
        blends: blends.into(),
        cell_of_primitive: Some(
            segments.iter().map(|&[start, _]| vertices[start as usize].cell).collect::<Vec<_>>().into(),
        ),
    };
    let positions = vertices.iter().map(|vertex| vertex.position).collect::<Vec<_>>().into();
    let mesh = Mesh {
        origin: cells.origin,
        positions,
        primitive: Primitive::Lines,
        segments: segments.into(),
        ..Mesh::default()
    };
    Streamlines { geometry: Geometry { mesh, links }, ends, seeds_inside: 0 }
}
