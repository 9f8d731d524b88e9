//! VTK's convex point sets, which list no faces.

use std::sync::Arc;

use glam::DVec3;

use crate::base::{Progress, Result};
use crate::data::Cells;
use crate::data::cells::{Topology, cell_type};

const CONVEX_POINT_SET: u8 = 41;
/// Trying every plane takes the fourth power of this.
const MAX_POINTS: usize = 32;

/// Makes a polyhedron of each convex point set.
pub fn into_polyhedra(cells: &mut Cells, progress: &Progress) -> Result<()> {
    let Topology::Listed(elements) = &cells.topology else { return Ok(()) };
    let mut polyhedra = Vec::new();
    for cell in memchr::memchr_iter(CONVEX_POINT_SET, &elements.types) {
        progress.check()?;
        let nodes = elements.nodes(cell);
        if nodes.len() <= MAX_POINTS {
            let points: Vec<_> = nodes.iter().map(|&node| cells.point(node as usize).as_dvec3()).collect();
            let face = |ring: Vec<usize>| [ring.len() as u32].into_iter().chain(ring.into_iter().map(|k| nodes[k]));
            let faces = hull(&points);
            polyhedra.extend((faces.len() > 3).then(|| (cell as u32, faces.into_iter().flat_map(face).collect())));
        }
    }
    if let (Topology::Listed(elements), false) = (&mut cells.topology, polyhedra.is_empty()) {
        let elements = Arc::make_mut(elements);
        polyhedra.iter().for_each(|&(cell, _)| elements.types[cell as usize] = cell_type::POLYHEDRON);
        elements.polyhedra.extend(polyhedra);
        elements.polyhedra.sort_by_key(|&(cell, _)| cell);
    }
    Ok(())
}

/// The rings of points in each plane that has no point beyond it.
fn hull(points: &[DVec3]) -> Vec<Vec<usize>> {
    let count = points.len();
    let slack = 1e-5 * points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
    let mut faces: Vec<Vec<usize>> = Vec::new();
    for (a, b, c) in (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| (a, b, c)))) {
        let normal = (points[b] - points[a]).cross(points[c] - points[a]);
        if normal.length() <= slack * points[b].distance(points[a])
            || faces.iter().any(|face| [a, b, c].iter().all(|k| face.contains(k)))
        {
            continue;
        }
        let normal = normal.normalize();
        let height = |k: usize| (points[k] - points[a]).dot(normal);
        if (0..count).all(|k| height(k) <= slack) || (0..count).all(|k| height(k) >= -slack) {
            let mut ring: Vec<_> = (0..count).filter(|&k| height(k).abs() <= slack).collect();
            let middle = ring.iter().map(|&k| points[k]).sum::<DVec3>() / ring.len() as f64;
            let (u, v) = normal.any_orthonormal_pair();
            let angle = |k: usize| (points[k] - middle).dot(v).atan2((points[k] - middle).dot(u));
            ring.sort_by(|&j, &k| angle(j).total_cmp(&angle(k)));
            faces.push(ring);
        }
    }
    faces
}
