//! Choosing points that are evenly spread.

use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

use super::Volume;
use super::cell::{CellPoint, Shares};
use crate::data::{Bounds, Cells, Geometry};

/// Points in a hash grid, for asking whether any is near another.
pub struct Neighbours {
    radius: f64,
    boxes: FxHashMap<I64Vec3, Vec<DVec3>>,
}

impl Neighbours {
    pub fn new(radius: f64) -> Self {
        Self { radius, boxes: FxHashMap::default() }
    }

    pub fn insert(&mut self, position: DVec3) {
        self.boxes.entry((position / (2.0 * self.radius)).floor().as_i64vec3()).or_default().push(position);
    }

    pub fn any_near(&self, position: DVec3) -> bool {
        let low = (position / (2.0 * self.radius) - 0.5).floor().as_i64vec3();
        let near =
            (0..8).filter_map(|bits| self.boxes.get(&low.wrapping_add([bits & 1, bits >> 1 & 1, bits >> 2].into())));
        near.flatten().any(|other| other.distance_squared(position) < self.radius * self.radius)
    }
}

/// About `count` of `candidates`, the earlier ones first, with no two nearer than the distance that comes with them.
pub fn thinned(candidates: &[DVec3], count: usize) -> (Vec<usize>, f64) {
    let diagonal = Bounds::of(candidates.iter().copied()).diagonal();
    let choose = |radius: f64| {
        let mut taken = Neighbours::new(radius);
        let mut take = |position: DVec3| (!taken.any_near(position)).then(|| taken.insert(position)).is_some();
        (0..candidates.len()).filter(|&index| take(candidates[index])).collect::<Vec<_>>()
    };
    let wanted = count.min(candidates.len()) as f64;
    let mut radius = diagonal / wanted.sqrt();
    if !radius.is_normal() {
        return ((0..candidates.len().min(1)).collect(), 0.0);
    }
    let mut chosen = choose(radius);
    for _ in 0..8 {
        let excess = chosen.len() as f64 / wanted;
        if (0.9..=1.1).contains(&excess) {
            break;
        }
        radius *= excess.powf(0.4);
        chosen = choose(radius);
    }
    (if candidates.len() <= count { (0..candidates.len()).collect() } else { chosen }, radius)
}

/// `count` random places, each in one of the items with these sizes, as many in each as its size earns it.
fn by_size(sizes: &[f64], count: usize, random: &mut fastrand::Rng) -> Vec<usize> {
    let finite = |size: f64| if size.is_finite() { size } else { 0.0 };
    let (step, mut total) = (sizes.iter().copied().map(finite).sum::<f64>() / count as f64, 0.0);
    let mut items = Vec::with_capacity(count);
    for (item, &size) in sizes.iter().enumerate().filter(|_| step > 0.0) {
        total += finite(size);
        items.resize(items.len().max((total / step).round() as usize), item);
    }
    random.shuffle(&mut items);
    items
}

/// `count` points that are scattered at random over triangles or lines, as cells and offsets from the origin.
pub fn scattered_on(geometries: &[Geometry], count: usize) -> Vec<(usize, DVec3)> {
    // Areas and lengths cannot be weighed against each other, so lines count only where there are no triangles.
    let has_triangles = geometries.iter().any(|geometry| !geometry.mesh.triangles.is_empty());
    let (mut sizes, mut starts) = (Vec::new(), Vec::new());
    for Geometry { mesh, .. } in geometries {
        starts.push(sizes.len());
        sizes.extend(mesh.triangles.iter().map(|&triangle| mesh.triangle_area(triangle)));
        sizes.extend(
            mesh.segments.iter().filter(|_| !has_triangles).map(|&[a, b]| mesh.point(a).distance(mesh.point(b))),
        );
    }
    let mut random = fastrand::Rng::with_seed(0);
    let items = by_size(&sizes, count, &mut random).into_iter();
    let place = |item: usize| {
        let which = starts.partition_point(|&start| start <= item) - 1;
        let (Geometry { mesh, links }, primitive) = (&geometries[which], item - starts[which]);
        let at = |vertex: u32| mesh.positions[vertex as usize].as_dvec3();
        let position = match mesh.triangles.get(primitive) {
            Some(&[a, b, c]) => at(a).lerp(at(b).lerp(at(c), random.f64()), random.f64().sqrt()),
            None => at(mesh.segments[primitive][0]).lerp(at(mesh.segments[primitive][1]), random.f64()),
        };
        (links.cell(primitive), position)
    };
    items.map(place).collect()
}

/// `count` points that are scattered at random within some cells, as offsets from the origin.
/// A mesh that is thin along an axis, as a 2D flow case is, has them all in its middle.
pub fn scattered_in(volume: &Volume, chosen: &[usize], count: usize) -> Vec<DVec3> {
    let (cells, bounds): (&Cells, _) = (&volume.cells, volume.index.bounds);
    let (mut shares, mut point, mut random) = (Shares::default(), CellPoint::default(), fastrand::Rng::with_seed(0));
    let size = |&cell: &usize| {
        shares.load(cells, cell);
        shares.size()
    };
    let sizes: Vec<_> = chosen.iter().map(size).collect();
    let items = by_size(&sizes, count, &mut random).into_iter();
    let place = |item: usize| {
        let nodes = cells.nodes(chosen[item]);
        point.cell = chosen[item];
        point.weights.clear();
        // High powers let one node or another dominate, so that the points do not crowd the cell's middle.
        point.weights.extend(nodes.iter().map(|_| random.f64().powi(nodes.len().min(12) as i32 - 1) + 1e-3));
        let around = Bounds::of(nodes.iter().map(|&node| cells.point(node as usize).as_dvec3()));
        let is_thin =
            around.size().cmpge(bounds.size() * 0.999) & bounds.size().cmplt(DVec3::splat(0.5 * bounds.diagonal()));
        DVec3::select(is_thin, bounds.center(), point.position(cells) / point.weights.iter().sum::<f64>())
    };
    items.map(place).collect()
}
