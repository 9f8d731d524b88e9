//! A vector field as arrows.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use super::cell::{CellPoint, Values, dimension};
use super::spread::{scattered_on, thinned};
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Cells, Geometry, Links, Location, Mesh};

/// How arrows are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArrowStyle {
    /// About how many there are.
    pub count: usize,
    /// Multiplies the length that suits their spacing.
    pub scale: f64,
    /// Whether all have one length, and show only the direction.
    pub is_uniform: bool,
}

/// How many places are tried for each arrow.
const TRIES: usize = 10;

/// Arrows that are spread evenly over a surface or lines, or else over the places where the field has its values.
///
/// All vertices of an arrow are linked to one point, so it has one colour and keeps its shape under deformation.
pub fn arrows(
    cells: &Cells,
    field: &Values,
    on: Option<&[Geometry]>,
    style: &ArrowStyle,
    progress: &Progress,
) -> Result<Option<Geometry>> {
    let sites = match on {
        Some(geometries) => scattered_on(geometries, TRIES * style.count),
        None => sites_of(cells, field, 2 * TRIES * style.count, progress)?,
    };
    let (chosen, spacing) = thinned(&sites.iter().map(|&(_, position)| position).collect::<Vec<_>>(), style.count);
    let (mut point, mut blends, mut tails) = (CellPoint::default(), Vec::new(), Vec::new());
    for (cell, position) in chosen.into_iter().map(|index| sites[index]) {
        progress.check()?;
        if point.place(cells, cell, position).is_finite() {
            let vector = point.value(cells, field);
            if vector.length().is_normal() {
                tails.push((position, vector, cell as u32, point.link(cells, cells.point_count(), &mut blends)));
            }
        }
    }
    let mut lengths: Vec<_> = tails.iter().map(|(_, vector, ..)| vector.length()).collect();
    lengths.sort_unstable_by(f64::total_cmp);
    let Some(&longest) = lengths.last() else { return Ok(None) };
    // A few strong vectors, as in a jet, may overlap their neighbours, so that the rest are not lost.
    let usual = lengths[lengths.len() * 4 / 5].max(longest / 4.0);
    let diagonal = crate::data::Bounds::of(
        (0..cells.point_count()).step_by(cells.point_count() / CHUNK + 1).map(|k| cells.point(k).as_dvec3()),
    )
    .diagonal();
    // A lone load has no neighbours to take its size from.
    let room = if tails.len() < 30 { diagonal / 12.0 } else { (1.4 * spacing).min(diagonal / 8.0) } * style.scale;

    let (shape, shape_triangles) = arrow_shape();
    let (mut positions, mut normals, mut points) = (Vec::new(), Vec::new(), Vec::new());
    let (mut triangles, mut cell_of_primitive) = (Vec::new(), Vec::new());
    for (tail, vector, cell, point) in tails {
        let length = room * if style.is_uniform { 0.8 } else { vector.length() / usual };
        let along = vector.normalize().as_vec3();
        let (x, y) = along.any_orthonormal_pair();
        let turned = |local: Vec3| x * local.x + y * local.y + along * local.z;
        // Width grows more slowly than length, which keeps short arrows visible and long ones slim.
        let width = (length * room).sqrt().min(2.0 * length) as f32;
        let size = Vec3::new(width, width, length as f32);
        // On a surface an arrow is centred on its point, so that it shows whichever side it points to.
        let tail = if on.is_some() { tail - along.as_dvec3() * length / 2.0 } else { tail };
        triangles.extend(shape_triangles.iter().map(|corners| corners.map(|corner| corner + positions.len() as u32)));
        positions.extend(shape.iter().map(|&(local, _)| tail.as_vec3() + turned(local * size)));
        normals.extend(shape.iter().map(|&(_, normal)| turned(normal)));
        points.resize(positions.len(), point);
        cell_of_primitive.resize(triangles.len(), cell);
    }
    let mesh = Mesh {
        origin: cells.origin,
        positions: positions.into(),
        diagonals: Some(vec![0b111; triangles.len()].into()),
        triangles: triangles.into(),
        normals: Some(normals.into()),
        ..Mesh::default()
    };
    let links = Links {
        point_count: cells.point_count(),
        point_of_vertex: Some(points.into()),
        blends: blends.into(),
        cell_of_primitive: Some(cell_of_primitive.into()),
    };
    Ok(Some(Geometry { mesh, links }))
}

/// Up to `most` of the shown nodes or cells' middles where the field is not zero, in a random order, each with a cell.
fn sites_of(cells: &Cells, field: &Values, most: usize, progress: &Progress) -> Result<Vec<(usize, DVec3)>> {
    let is_at_points = field.location == Location::Point;
    let mut is_seen = vec![false; if is_at_points { cells.point_count() } else { 0 }];
    let mut sites: Vec<(u32, u32)> = Vec::new();
    for cell in (0..cells.len()).filter(|&cell| dimension(cells, cell).is_some()) {
        progress.check()?;
        if is_at_points {
            let unseen = |&&node: &&u32| !std::mem::replace(&mut is_seen[node as usize], true);
            let nodes = cells.nodes(cell);
            let strong = nodes.iter().filter(unseen).filter(|&&node| field.tuple(node as usize).length_squared() > 0.0);
            sites.extend(strong.map(|&node| (cell as u32, node)));
        } else if field.at_nodes(cells, cell).any(|vector| vector.length_squared() > 0.0) {
            sites.push((cell as u32, 0));
        }
    }
    let mut random = fastrand::Rng::with_seed(0);
    let mut sites = random.choose_multiple(sites, most);
    random.shuffle(&mut sites);
    let at = |&node: &u32| cells.point(node as usize).as_dvec3();
    let place = |(cell, node): (u32, u32)| {
        let nodes = cells.nodes(cell as usize);
        (cell as usize, if is_at_points { at(&node) } else { nodes.iter().map(at).sum::<DVec3>() / nodes.len() as f64 })
    };
    Ok(sites.into_iter().map(place).collect())
}

/// The positions, normals and triangles of an arrow from the origin to z = 1.
fn arrow_shape() -> (Vec<(Vec3, Vec3)>, Vec<[u32; 3]>) {
    // With ten sides, normals that are made again after a deformation are still smooth.
    const SIDES: u32 = 10;
    const SHAFT: f32 = 0.04;
    const HEAD: f32 = 0.125;
    const NECK: f32 = 0.62;
    // Each ring's radius and height, and the outward and forward parts of its normals.
    let rings = [
        (SHAFT, 0.0, 0.0, -1.0),
        (SHAFT, 0.0, 1.0, 0.0),
        (SHAFT, NECK, 1.0, 0.0),
        (HEAD, NECK, 0.0, -1.0),
        (HEAD, NECK, 1.0 - NECK, HEAD),
        (0.0, 1.0, 1.0 - NECK, HEAD),
    ];
    let around = |(radius, height, outward, forward): (f32, f32, f32, f32)| {
        (0..SIDES).map(move |side| {
            let out = glam::Vec2::from_angle(TAU * side as f32 / SIDES as f32);
            ((out * radius).extend(height), (out * outward).extend(forward).normalize())
        })
    };
    let at = |ring: u32, side: u32| ring * SIDES + side % SIDES;
    let discs =
        [0, 3].into_iter().flat_map(|ring| (2..SIDES).map(move |k| [at(ring, 0), at(ring, k), at(ring, k - 1)]));
    let walls = (0..SIDES).flat_map(|k| {
        [[at(1, k), at(1, k + 1), at(2, k)], [at(1, k + 1), at(2, k + 1), at(2, k)], [at(4, k), at(4, k + 1), at(5, k)]]
    });
    (rings.into_iter().flat_map(around).collect(), discs.chain(walls).collect())
}
