//! Which edges of a cell a level crosses, in their order around the cut.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3A};

use crate::data::cells::{Elements, Points, Topology};
use crate::data::{Bounds, Cells};
use crate::filters::extract::cell::Element;
use crate::filters::skin::face::{Face, each_ring, sides};

/// A point below the level and one that is not.
pub type Edge = [u32; 2];

/// Works out the cut of any cell from its faces. It is used again for each cell, to spare allocations.
#[derive(Default)]
pub struct FaceCutter {
    face: Face,
    /// The lines across the cell's faces.
    pub segments: Vec<[Edge; 2]>,
    crossings: Vec<Edge>,
    is_used: Vec<bool>,
}

impl FaceCutter {
    /// Fills `segments`. A quadrilateral that `is_cut` along a diagonal, as in the skin, is cut there too.
    pub fn cut_faces(
        &mut self,
        cells: &Cells,
        cell: usize,
        height: impl Fn(u32) -> f64,
        is_cut: impl Fn(Edge) -> bool,
    ) {
        self.segments.clear();
        let mut face = std::mem::take(&mut self.face);
        each_ring(cells, cell, |index, corners| {
            face.load(cells, cell, index, corners);
            face.each_patch(|ring| self.cut_patch(cells, ring, &height, &is_cut));
        });
        self.face = face;
    }

    /// Adds the lines across one flat piece of a face.
    pub fn cut_patch(
        &mut self,
        cells: &Cells,
        ring: &[u32],
        height: impl Fn(u32) -> f64,
        is_cut: impl Fn(Edge) -> bool,
    ) {
        let Some(&first) = ring.first() else { return };
        let starts_below = height(first) < 0.0;
        let crossings = &mut self.crossings;
        crossings.clear();
        let mut was_below = starts_below;
        for (from, to) in sides(ring) {
            if was_below != (height(to) < 0.0) {
                crossings.push(if was_below { [from, to] } else { [to, from] });
                was_below = !was_below;
            }
        }
        if ring.len() > 4 && crossings.len() > 2 {
            // A concave face is entered and left in turn along the line where a plane meets it.
            let position = |edge: Edge| {
                let [from, to] = edge.map(|point| cells.point(point as usize).as_dvec3());
                from.lerp(to, super::share(edge.map(&height)))
            };
            let axis = Bounds::of(crossings.iter().map(|&edge| position(edge))).size().max_position();
            crossings.sort_by(|&a, &b| position(a)[axis].total_cmp(&position(b)[axis]).then(a.cmp(&b)));
        } else if !starts_below && !crossings.is_empty() {
            // Pairing the ends of each run above the level gives the same segments from both of a saddle's cells.
            crossings.rotate_left(1);
        }
        let diagonal = match (ring, crossings.len()) {
            (&[a, b, c, d], 2) => [[a, c], [c, a], [b, d], [d, b]].into_iter().find(|&edge| is_cut(edge)),
            _ => None,
        };
        for &[start, end] in crossings.as_chunks().0 {
            match diagonal {
                Some(middle) => self.segments.extend([[start, middle], [middle, end]]),
                None => self.segments.push([start, end]),
            }
        }
    }

    /// Chains the segments of a volume cell into rings that face uphill, which is along `normal` if the level is flat.
    pub fn each_ring(&mut self, cells: &Cells, normal: Option<DVec3>, mut visit: impl FnMut(&[Edge])) {
        // Each segment is listed from both of its ends, and sorted so that a polyhedron's thousands can be found.
        let Self { segments: links, crossings: ring, is_used, .. } = self;
        (0..links.len()).for_each(|index| links.push([links[index][1], links[index][0]]));
        links.sort_unstable();
        is_used.clear();
        is_used.resize(links.len(), false);
        for first in 0..links.len() {
            ring.clear();
            let mut next = Some(first).filter(|&first| !is_used[first]);
            while let Some(link) = next {
                let [from, to] = links[link];
                is_used[link] = true;
                ring.push(from);
                let onward = links.partition_point(|link| link[0] < to)..links.partition_point(|link| link[0] <= to);
                if let Some(back) = onward.clone().find(|&other| !is_used[other] && links[other][1] == from) {
                    is_used[back] = true;
                }
                next = onward.into_iter().find(|&other| !is_used[other]);
            }
            let Some(&first) = ring.first() else { continue };
            // The middles of the edges make a ring with an area even where the cut only grazes a node.
            let ends = |edge: Edge| edge.map(|point| cells.point(point as usize).as_dvec3());
            let middle = |edge: Edge| ends(edge)[0] + ends(edge)[1];
            let area: DVec3 =
                sides(ring).map(|(a, b)| (middle(a) - middle(first)).cross(middle(b) - middle(first))).sum();
            let rise = || ring.iter().map(|&edge| ends(edge)[1] - ends(edge)[0]).sum();
            if area.dot(normal.unwrap_or_else(rise)) < 0.0 {
                ring.reverse();
            }
            visit(ring);
        }
    }
}

/// The rings of one cell type, for each set of nodes that may be below the level. Edges name places among the nodes.
pub struct Cases {
    pub node_count: usize,
    /// They face uphill in a cell that has the same hand as the element's domain.
    rings: Vec<Vec<Vec<[u8; 2]>>>,
    /// Of the shape functions, in the middle.
    gradients: Vec<Vec3A>,
}

impl Cases {
    /// Those of the linear solids, which a [`FaceCutter`] works out once.
    #[inline]
    pub fn of(cell_type: u8) -> Option<&'static Self> {
        static CASES: [OnceLock<Option<Cases>>; 5] = [const { OnceLock::new() }; 5];
        CASES.get(usize::from(cell_type.wrapping_sub(10)))?.get_or_init(|| Self::new(cell_type)).as_ref()
    }

    fn new(cell_type: u8) -> Option<Self> {
        let element = Element::of(cell_type, 8)?;
        let gradient = |node: usize| {
            let shape = element.mapping(|k| DVec3::X * f64::from(k == node));
            shape.at(element.domain.center()).1.row(0).as_vec3a()
        };
        let points: Vec<_> = element.nodes.iter().map(|node| node.as_vec3()).collect();
        let (node_count, mut elements, mut cutter) = (points.len(), Elements::default(), FaceCutter::default());
        elements.push(cell_type, 0..node_count as u32);
        let cells = Cells::new(DVec3::ZERO, Points::Listed(points.into()), Topology::Listed(Arc::new(elements)));
        let rings = |below: u32| {
            let mut rings = Vec::new();
            cutter.cut_faces(&cells, 0, |node| if below >> node & 1 == 1 { -1.0 } else { 1.0 }, |_| false);
            cutter.each_ring(&cells, None, |ring| {
                rings.push(ring.iter().map(|edge| edge.map(|node| node as u8)).collect())
            });
            rings
        };
        Some(Self {
            node_count,
            rings: (0..1 << node_count).map(rings).collect(),
            gradients: (0..node_count).map(gradient).collect(),
        })
    }

    /// Whether a cell with these nodes has the other hand, as files allow.
    #[inline]
    pub fn is_mirrored(&self, cells: &Cells, nodes: &[u32]) -> bool {
        let at = |node: u32| Vec3A::from(cells.point(node as usize));
        let ([mut u, mut v, mut w], first) = ([Vec3A::ZERO; 3], at(nodes[0]));
        for (gradient, &node) in self.gradients.iter().zip(nodes).skip(1) {
            let offset = at(node) - first;
            (u, v, w) = (u + offset * gradient.x, v + offset * gradient.y, w + offset * gradient.z);
        }
        u.cross(v).dot(w) < 0.0
    }

    /// `below` has a bit for each node.
    #[inline]
    pub fn rings(&self, below: usize) -> &[Vec<[u8; 2]>] {
        &self.rings[below]
    }
}
