//! Merging polygons into one outline, and segments into polylines.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::shapes::Path;

/// Corners are rounded to this many places in a pixel, so that those of neighbours match.
const GRID: f64 = 100.0;
/// How far, on that grid, a path may stray for the sake of fewer points.
const TOLERANCE: f64 = 2.0;
/// The same for paths that were traced from samples, and the pixels that one of those must span to be kept.
const COARSE_GRID: f64 = 10.0;
const COARSE_TOLERANCE: f64 = 30.0;
const SMALLEST_SPECK: f64 = 0.75;

/// A place on the grid. Arrays sort, which keeps the output the same from run to run.
type Node = [i32; 2];

fn node(pixel: DVec2) -> Node {
    (pixel * GRID).round().as_ivec2().to_array()
}

fn place(node: Node) -> DVec2 {
    IVec2::from(node).as_dvec2()
}

/// The sides of a union of polygons that wind alike. A side that two of them share cancels out.
#[derive(Clone, Default)]
pub struct Outline(FxHashMap<[Node; 2], i32>);

impl Outline {
    pub fn add(&mut self, polygon: impl Iterator<Item = DVec2> + Clone) {
        let nodes = polygon.map(node);
        for (from, to) in nodes.clone().zip(nodes.cycle().skip(1)).filter(|(from, to)| from != to) {
            self.count([from.min(to), from.max(to)], if from < to { 1 } else { -1 });
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(side, times)| self.count(side, times));
    }

    fn count(&mut self, side: [Node; 2], times: i32) {
        let total = self.0.remove(&side).unwrap_or(0) + times;
        if total != 0 {
            self.0.insert(side, total);
        }
    }

    pub fn path(&self) -> Path {
        let mut path = Path::new();
        for mut ring in self.rings() {
            ring.push(ring[0]);
            let sides = || ring.windows(2).map(|side| [side[0], side[1]].map(place));
            let area = sides().map(|[from, to]| from.perp_dot(to)).sum::<f64>() / 2.0;
            // Where a corner meets the middle of a side, a ring with no width is left over.
            if area.abs() > 0.5 * sides().map(|[from, to]| from.distance(to)).sum::<f64>() {
                path.push(polyline(&ring));
            }
        }
        path
    }

    /// Every node has as many sides in as out, so a walk along them always closes.
    fn rings(&self) -> Vec<Vec<Node>> {
        let directed = |(&[low, high], &times): (&[Node; 2], &i32)| {
            std::iter::repeat_n(if times > 0 { [low, high] } else { [high, low] }, times.unsigned_abs() as usize)
        };
        let mut sides: Vec<_> = self.0.iter().flat_map(directed).collect();
        sides.sort_unstable();
        let mut onward: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
        sides.iter().for_each(|&[from, to]| onward.entry(from).or_default().push(to));
        let (mut rings, mut walk, mut step_of) = (Vec::new(), Vec::new(), FxHashMap::default());
        for &[start, _] in &sides {
            let mut at = start;
            while let Some(next) = onward.get_mut(&at).and_then(Vec::pop) {
                step_of.insert(at, walk.len());
                walk.push(at);
                at = next;
                if let Some(&step) = step_of.get(&at) {
                    let ring = walk.split_off(step);
                    ring.iter().for_each(|node| _ = step_of.remove(node));
                    rings.push(without_spikes(ring));
                }
            }
        }
        rings
    }
}

/// Drops the corners at which a ring turns straight back on itself.
fn without_spikes(ring: Vec<Node>) -> Vec<Node> {
    let mut kept: Vec<Node> = Vec::with_capacity(ring.len());
    for next in ring {
        while let [.., before, tip] = kept[..] {
            let (back, on) = (place(before) - place(tip), place(next) - place(tip));
            if back.dot(on) <= 0.0 || back.perp_dot(on).abs() > 1.5 * back.length().max(on.length()) {
                break;
            }
            kept.pop();
        }
        kept.push(next);
    }
    kept
}

/// A segment that starts where the last ended goes on from it.
pub fn open_path(segments: &[[DVec2; 2]]) -> Path {
    let segments: Vec<_> = segments.iter().map(|ends| ends.map(node)).filter(|[from, to]| from != to).collect();
    let nodes = |run: &[[Node; 2]]| [run[0][0]].into_iter().chain(run.iter().map(|side| side[1])).collect::<Vec<_>>();
    segments.chunk_by(|a, b| a[1] == b[0]).map(|run| polyline(&nodes(run))).collect()
}

/// `path` without the bends and the specks that are too small to see.
pub fn coarsened(path: &Path) -> Path {
    let coarse = |line: &Vec<DVec2>| {
        let (min, max) = line.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        let nodes: Vec<_> = line.iter().map(|&pixel| node((pixel * COARSE_GRID).round() / COARSE_GRID)).collect();
        ((max - min).max_element() > SMALLEST_SPECK).then(|| in_pixels(simplified(&nodes, COARSE_TOLERANCE)))
    };
    path.iter().filter_map(coarse).collect()
}

fn polyline(nodes: &[Node]) -> Vec<DVec2> {
    in_pixels(simplified(nodes, TOLERANCE))
}

fn in_pixels(nodes: Vec<Node>) -> Vec<DVec2> {
    nodes.into_iter().map(|node| place(node) / GRID).collect()
}

/// Douglas and Peucker's method, on stretches of bounded length so that it cannot turn quadratic.
fn simplified(nodes: &[Node], tolerance: f64) -> Vec<Node> {
    const STRETCH: usize = 2048;
    let last = nodes.len() - 1;
    let mut waiting: Vec<_> =
        (0..last).step_by(STRETCH).map(|first| (first, last.min(first + STRETCH))).rev().collect();
    let mut kept = vec![nodes[0]];
    while let Some((first, last)) = waiting.pop() {
        let (from, along) = (place(nodes[first]), place(nodes[last]) - place(nodes[first]));
        let stray = |index: usize| {
            let offset = place(nodes[index]) - from;
            (offset.distance(along * (offset.dot(along) / along.length_squared().max(1.0)).clamp(0.0, 1.0)), index)
        };
        match (first + 1..last).map(stray).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, farthest)) if distance > tolerance => waiting.extend([(farthest, last), (first, farthest)]),
            _ => kept.push(nodes[last]),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_around_a_hole_merge_into_two_rings() {
        let mut outline = Outline::default();
        for cell in (0..9).filter(|&cell| cell != 4) {
            let corner = IVec2::new(cell % 3, cell / 3).as_dvec2();
            outline.add([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].into_iter().map(|offset| corner + offset));
        }
        let rings = [[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0]], [[1, 1], [1, 2], [2, 2], [2, 1], [1, 1]]];
        assert_eq!(outline.path(), rings.map(|ring| ring.map(place)));
    }
}
