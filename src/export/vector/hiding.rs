//! Exact removal of what is hidden: each triangle is cut by those in front of it.

use glam::{DVec2, DVec3, DVec4, Vec3A};

use super::hull::Hull;
use super::polygon::{Corner, inside, inside_all};
use crate::analysis::Rgb8;
use crate::base::{Progress, Result};

/// Lines lie on the surface, and must not be hidden by it.
const LINE_LIFT: f64 = 1e-4;
/// A polygon behind more triangles than this is halved first, so that its pieces are not each tried against all.
const FEW: usize = 12;
const LEAF: usize = 8;
/// Facets are thin if their boxes have this many times their own area.
const THIN: f64 = 24.0;

/// A triangle in the picture, wound so that its area there is positive.
pub struct Facet {
    pub corners: [Corner; 3],
    /// Into the pane's drawables.
    pub drawable: u32,
    /// The material's hue.
    pub tint: Rgb8,
}

/// The planes around the space that a facet hides.
type Shadow = [DVec4; 4];

impl Facet {
    fn shadow(&self) -> Shadow {
        let [a, b, c] = self.corners.map(|corner| corner.seen());
        let side = |from: DVec3, to: DVec3| {
            let inward = (to - from).truncate().perp().normalize();
            inward.extend(0.0).extend(-inward.dot(from.truncate()))
        };
        let normal = (b - a).cross(c - a);
        let behind = normal / normal.z;
        [behind.extend(-behind.dot(a)), side(a, b), side(b, c), side(c, a)]
    }
}

/// A box in pixels and depth.
#[derive(Clone, Copy)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

impl Extent {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn of(corners: &[Corner]) -> Self {
        let points = corners.iter().map(|corner| corner.seen().as_vec3a());
        points.fold(Self::EMPTY, |extent, point| extent.union(Self { min: point, max: point }))
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn may_hide(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && self.max.x >= other.min.x && self.max.y >= other.min.y
    }
}

/// Boxes around halves of the facets, and around halves of those.
struct Node {
    extent: Extent,
    /// Only where the facets fill little of their boxes.
    hull: Option<Hull>,
    /// The area of its facets, and that of their boxes.
    areas: DVec2,
    halves: Option<Box<[Node; 2]>>,
}

impl Node {
    fn new(entries: &mut [(Extent, u32)], facets: &[Facet], progress: &Progress) -> Self {
        let extent = entries.iter().fold(Extent::EMPTY, |all, (extent, _)| all.union(*extent));
        let pixels = |&(_, facet): &(Extent, u32)| facets[facet as usize].corners.map(|corner| corner.pixel());
        if entries.len() <= LEAF || progress.is_cancelled() {
            let areas = |entry @ (extent, _): &(Extent, u32)| {
                let ([a, b, c], size) = (pixels(entry), extent.max - extent.min);
                DVec2::new((b - a).perp_dot(c - a) / 2.0, f64::from(size.x * size.y))
            };
            return Self { extent, hull: None, areas: entries.iter().take(LEAF).map(areas).sum(), halves: None };
        }
        let center = |(extent, _): &(Extent, u32)| extent.min + extent.max;
        let spread = entries.iter().map(center).fold(Extent::EMPTY, |all, at| all.union(Extent { min: at, max: at }));
        let (axis, middle) = ((spread.max - spread.min).truncate().max_position(), entries.len() / 2);
        entries.select_nth_unstable_by(middle, |a, b| center(a)[axis].total_cmp(&center(b)[axis]));
        let (low, high) = entries.split_at_mut(middle);
        let (low, high) = rayon::join(|| Self::new(low, facets, progress), || Self::new(high, facets, progress));
        let areas = low.areas + high.areas;
        let is_thin = areas.y > THIN * areas.x && !progress.is_cancelled();
        let hull = is_thin.then(|| Hull::around(entries.iter().flat_map(pixels).collect())).flatten();
        Self { extent, hull, areas, halves: Some(Box::new([low, high])) }
    }

    /// Visits the facets that may hide a shape, which has the box `wanted` and the corners `pixels`.
    fn search(&self, entries: &[(Extent, u32)], wanted: &Extent, pixels: &[DVec2], found: &mut impl FnMut(u32)) {
        match self.halves.as_deref() {
            _ if !self.extent.may_hide(wanted) || self.hull.as_ref().is_some_and(|hull| hull.is_clear_of(pixels)) => {}
            Some([low, high]) => {
                low.search(&entries[..entries.len() / 2], wanted, pixels, found);
                high.search(&entries[entries.len() / 2..], wanted, pixels, found);
            }
            None => entries.iter().filter(|entry| entry.0.may_hide(wanted)).for_each(|entry| found(entry.1)),
        }
    }
}

/// All the facets of a pane, indexed by where they are.
pub struct FacetTree {
    pub facets: Vec<Facet>,
    entries: Vec<(Extent, u32)>,
    root: Node,
}

impl FacetTree {
    pub fn new(facets: Vec<Facet>, progress: &Progress) -> Result<Self> {
        let mut entries: Vec<_> = facets.iter().map(|facet| Extent::of(&facet.corners)).zip(0..).collect();
        let root = Node::new(&mut entries, &facets, progress);
        progress.check().map(|()| Self { root, facets, entries })
    }

    fn shadows_on<const N: usize>(&self, corners: &[Corner; N]) -> Vec<Shadow> {
        let mut shadows = Vec::new();
        self.root.search(&self.entries, &Extent::of(corners), &corners.map(|corner| corner.pixel()), &mut |facet| {
            shadows.extend(Some(self.facets[facet as usize].shadow()).filter(|shadow| reaches(shadow, corners)));
        });
        shadows
    }

    /// The convex pieces of `polygon` that are in sight.
    pub fn visible_pieces(&self, polygon: &[Corner; 3]) -> Vec<Vec<Corner>> {
        outside_of(polygon.to_vec(), &self.shadows_on(polygon))
    }

    /// The stretches of a segment that are in sight and inside `window`.
    pub fn visible_stretches(&self, ends: [DVec4; 2], window: &[DVec4]) -> Vec<[DVec4; 2]> {
        let at = |[from, to]: [DVec4; 2], share: f64| from.lerp(to, share);
        let Some(ends) = lifted(ends, window) else { return Vec::new() };
        let shadows = self.shadows_on(&ends.map(|clip| Corner { clip, value: 0.0, light: 0.0 }));
        let mut hidden: Vec<_> = shadows.iter().filter_map(|shadow| span_inside(ends, shadow)).collect();
        hidden.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut reached, mut stretches) = (0.0_f64, Vec::new());
        for [from, to] in hidden.into_iter().chain([[1.0; 2]]) {
            stretches.extend((from > reached + 1e-4).then(|| [at(ends, reached), at(ends, from)]));
            reached = reached.max(to);
        }
        stretches
    }
}

/// The part of a segment that is inside `window`, moved a little toward the eye.
pub fn lifted(ends @ [from, to]: [DVec4; 2], window: &[DVec4]) -> Option<[DVec4; 2]> {
    Some(span_inside(ends, window)?.map(|share| from.lerp(to, share)).map(|end| end - DVec4::Z * LINE_LIFT * end.w))
}

/// False if all of `corners` lie outside one of the planes.
fn reaches(shadow: &Shadow, corners: &[Corner]) -> bool {
    shadow.iter().all(|&plane| corners.iter().any(|corner| corner.side(plane) > 0.0))
}

/// From which share of a segment to which it is inside all of `planes`.
fn span_inside(ends: [DVec4; 2], planes: &[DVec4]) -> Option<[f64; 2]> {
    planes.iter().try_fold([0.0_f64, 1.0], |[from, to], plane| {
        // The margin closes the crack between two facets that a line runs along behind.
        let [start, end] = ends.map(|end| plane.dot(end) + 1e-5 * end.w.abs());
        let span = match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => [from.max(start / (start - end)), to],
            (false, true) => [from, to.min(start / (start - end))],
            (false, false) => [from, to],
        };
        (span[0] < span[1]).then_some(span)
    })
}

fn outside_of(polygon: Vec<Corner>, shadows: &[Shadow]) -> Vec<Vec<Corner>> {
    let covers = |shadow: &Shadow| shadow.iter().all(|&plane| polygon.iter().all(|corner| corner.side(plane) >= 0.0));
    if shadows.iter().any(covers) {
        return Vec::new();
    }
    let extent = Extent::of(&polygon);
    let size = (extent.max - extent.min).truncate();
    if shadows.len() > FEW && size.max_element() > 2.0 {
        let axis = size.max_position();
        let cut = DVec4::AXES[axis] - DVec4::W * f64::from(extent.min[axis] + extent.max[axis]) / 2.0;
        let half = |plane: DVec4| {
            let half = inside(&polygon, plane);
            let near: Vec<_> = shadows.iter().filter(|shadow| reaches(shadow, &half)).copied().collect();
            outside_of(half, &near)
        };
        return [half(cut), half(-cut)].concat();
    }
    let subtract = |piece: Vec<Corner>, shadow: &Shadow, kept: &mut Vec<_>| {
        if !reaches(shadow, &piece) || inside_all(&piece, shadow).is_empty() {
            return kept.push(piece);
        }
        let mut rest = piece;
        for &plane in shadow {
            kept.push(inside(&rest, -plane));
            rest = inside(&rest, plane);
        }
    };
    shadows.iter().fold(vec![polygon], |pieces, shadow| {
        let mut kept = Vec::new();
        pieces.into_iter().for_each(|piece| subtract(piece, shadow, &mut kept));
        kept.retain(|piece| !piece.is_empty());
        kept
    })
}
