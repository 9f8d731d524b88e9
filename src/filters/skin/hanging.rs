//! Hanging nodes: a face that several smaller ones cover from the other side.

use std::ops::Range;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::contacts::{NO_PLACE, PlacedFace};
use super::face::{outward_area, sides, with_ring};
use crate::base::{Progress, Result};
use crate::data::{Boundary, CellFace, Cells};
use crate::filters::buckets::Buckets;
use crate::filters::in_runs;

/// The cosine below which two faces look at each other. It leaves room for a warped face.
const OPPOSITE: f32 = -0.8;
/// How far a smaller face may lie off a face, for the size of that. Refining a curved mesh moves the new nodes.
const MAX_GAP: f64 = 0.2;
/// How near a corner of a smaller face must be to each corner of a face, for its shortest side.
const MAX_CORNER_GAP: f64 = 1e-3;
/// The share of a face that the smaller ones must cover.
const MIN_COVERED: f64 = 0.95;
/// Looking at no more of the faces around a point keeps the work linear.
const MAX_FAN: usize = 64;

/// Turns each outer face that others cover, and those others, into seams.
///
/// The smaller faces must reach all of its corners. So a narrow gap stays open, and so does a sharp notch.
pub fn bury(cells: &Cells, placed: &[PlacedFace], boundary: &mut Boundary, progress: &Progress) -> Result<()> {
    let faces = Faces::new(cells, &boundary.outer, placed);
    let mut facing = in_runs(faces.bucket_mask as usize + 1, progress, |run| faces.facing(run))?.concat();
    facing.sort_unstable();
    facing.dedup();
    let seams = in_runs(facing.len(), progress, |run| {
        let seams_of = |&large: &usize| faces.covering(large).into_iter().flatten().map(move |small| [small, large]);
        facing[run].iter().flat_map(seams_of).collect::<Vec<_>>()
    })?
    .concat();
    let mut is_buried = vec![false; boundary.outer.len()];
    seams.as_flattened().iter().for_each(|&face| is_buried[face] = true);
    boundary.seams.extend(seams.iter().map(|seam| seam.map(|face| boundary.outer[face])));
    let mut is_buried = is_buried.into_iter();
    boundary.outer.retain(|_| is_buried.next() == Some(false));
    Ok(())
}

struct Faces<'a> {
    cells: &'a Cells,
    faces: &'a [CellFace],
    placed: &'a [PlacedFace],
    /// Each place's number with a face that is there, by the lowest bits of that number.
    at_place: Buckets<[u32; 2]>,
    bucket_mask: u32,
}

impl<'a> Faces<'a> {
    fn new(cells: &'a Cells, faces: &'a [CellFace], placed: &'a [PlacedFace]) -> Self {
        let bucket_mask = (faces.len().next_power_of_two() - 1) as u32;
        let corners = (0..).zip(placed).flat_map(|(face, placed)| placed.places.map(|place| [place, face]));
        let entries = corners.filter(|&[place, _]| place != NO_PLACE).map(|entry| (entry[0] & bucket_mask, entry));
        Self { cells, faces, placed, at_place: Buckets::new(bucket_mask as usize + 1, entries), bucket_mask }
    }

    /// The faces in some buckets that another looks at from one of their corners. Most meshes have none.
    fn facing(&self, buckets: Range<usize>) -> Vec<usize> {
        let mut facing = Vec::new();
        for bucket in buckets.map(|bucket| self.at_place.get(bucket)) {
            for &[place, face] in bucket {
                facing.extend(self.opposite_at(face as usize, place).next().map(|_| face as usize));
            }
        }
        facing
    }

    /// The faces of other cells at the corners of `around` that look at `face`.
    fn opposite(&self, face: usize, around: usize) -> impl Iterator<Item = usize> {
        let places = self.placed[around].places.into_iter().filter(|&place| place != NO_PLACE);
        places.flat_map(move |place| self.opposite_at(face, place))
    }

    #[inline]
    fn opposite_at(&self, face: usize, place: u32) -> impl Iterator<Item = usize> {
        let (bucket, normal) = (self.at_place.get((place & self.bucket_mask) as usize), self.placed[face].normal);
        let looks_back = move |&&[own, other]: &&[u32; 2]| {
            // The first two tests are unpredictable one by one, but seldom pass together.
            (own == place) & (self.placed[other as usize].normal.dot(normal) < OPPOSITE)
                && self.faces[other as usize].cell != self.faces[face].cell
        };
        bucket.iter().take(2 * MAX_FAN).filter(looks_back).map(|&[_, other]| other as usize)
    }

    fn corners(&self, face: usize) -> Vec<DVec3> {
        let position = |&point: &u32| self.cells.point(point as usize).as_dvec3();
        let mut corners: Vec<_> = with_ring(self.cells, self.faces[face], |ring| ring.iter().map(position).collect());
        if self.faces[face].is_reversed {
            corners.reverse();
        }
        corners
    }

    /// The faces that together cover `large`, if there are such.
    fn covering(&self, large: usize) -> Option<Vec<usize>> {
        let (outline, area) = (self.corners(large), outward_area(self.cells, self.faces[large]));
        let (normal, middle) = (area.normalize(), mean(&outline));
        let shortest = sides(&outline).map(|(a, b)| a.distance(b)).filter(|&side| side > 0.0).fold(f64::MAX, f64::min);
        let height = |point: DVec3| (point - middle).dot(normal).abs();
        let max_height =
            outline.iter().map(|&corner| height(corner)).fold(0.0, f64::max) + MAX_GAP * area.length().sqrt();
        let is_over = |point: DVec3| sides(&outline).all(|(a, b)| (b - a).cross(point - a).dot(normal) >= 0.0);

        let (mut found, mut covered, mut unmet) = (Vec::new(), 0.0, outline.clone());
        let mut seen = FxHashSet::default();
        let mut pending = vec![large];
        while let Some(around) = pending.pop() {
            for small in self.opposite(large, around).filter(|&small| seen.insert(small)) {
                let (corners, share) = (self.corners(small), -outward_area(self.cells, self.faces[small]).dot(normal));
                let is_near = corners.iter().all(|&corner| height(corner) <= max_height);
                if share <= area.length() / MIN_COVERED && is_near && is_over(mean(&corners)) {
                    unmet.retain(|own| corners.iter().all(|corner| corner.distance(*own) > MAX_CORNER_GAP * shortest));
                    covered += share;
                    found.push(small);
                    pending.push(small);
                }
            }
        }
        (unmet.is_empty() && covered >= MIN_COVERED * area.length()).then_some(found)
    }
}

fn mean(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}
