//! Values that are directions, in which 359° lies next to 1°.

use std::ops::{Add, Mul};
use std::sync::Arc;

use rayon::prelude::*;

use super::split::with_copies;
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Blend, Model, Numbers, Shared};

/// A direction in degrees at each point of a model. Two are equal if they share their numbers.
#[derive(Clone, Debug)]
pub struct Angles {
    pub degrees: Numbers,
    /// The least and the greatest, which stand for 0 and 360 so that no value leaves the range.
    pub range: [f64; 2],
}

impl PartialEq for Angles {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range
            && match (&self.degrees, &other.degrees) {
                (Numbers::F32(a), Numbers::F32(b)) => Arc::ptr_eq(a, b),
                (Numbers::F64(a), Numbers::F64(b)) => Arc::ptr_eq(a, b),
                _ => false,
            }
    }
}

/// A vertex on a side whose ends lie either side of north, with the value that it has coming from one of them.
struct Cut {
    /// That with the lesser angle first, so that the vertices on both sides of the cut come out the same.
    ends: [u32; 2],
    share: f32,
    value: Blend,
}

/// A model of one part and no blends, with its triangles cut where the angles pass north. Interpolating them then
/// takes the short way round, and not the one through every other direction.
pub fn cut_at_north(model: &Model, angles: &Angles, progress: &Progress) -> Result<Model> {
    let (mesh, links) = (&model.mesh, &model.links);
    let angle = |vertex: u32| angles.degrees.get(links.point(vertex as usize));
    let passes_north = |from: u32, to: u32| (angle(from) - angle(to)).abs() > 180.0;
    let needs_cut = |&[a, b, c]: &[u32; 3]| passes_north(a, b) || passes_north(b, c) || passes_north(c, a);
    let is_cut: Vec<bool> = mesh.triangles.par_iter().with_min_len(CHUNK).map(needs_cut).collect();
    let cut = |from: u32, to: u32| {
        let (start, end) = (angle(from), angle(to));
        let (north, ends) = if start > end { (angles.range[1], [to, from]) } else { (angles.range[0], [from, to]) };
        let share = start.min(end) / (360.0 - (start - end).abs());
        let [first, second] = [from, to].map(|vertex| links.point(vertex as usize) as u32);
        // A hair short of the range's end, which round-off must not pass.
        let t = (north - start) / (end - start) * (1.0 - 1e-9);
        let share = if share.is_nan() { 0.5 } else { share as f32 };
        Cut { ends, share, value: Blend { from: first, to: second, t } }
    };
    let (mut triangles, mut diagonals, mut cuts) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &corners) in mesh.triangles.iter().enumerate() {
        let own = mesh.diagonals.as_ref().map_or(0, |diagonals| diagonals[index]);
        if !is_cut[index] {
            triangles.push(corners);
            diagonals.push(own);
            continue;
        }
        progress.check()?;
        let is_crossed = |side: usize| passes_north(corners[side % 3], corners[(side + 1) % 3]);
        let first = (0..3).find(|&side| is_crossed(side) && !is_crossed(side + 1)).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|step| corners[(first + step) % 3]);
        let [ab, bc, ca] = [0, 1, 2].map(|step| own >> ((first + step) % 3) & 1);
        let next = (mesh.positions.len() + cuts.len()) as u32;
        cuts.extend([cut(a, b), cut(b, a)]);
        if is_crossed(first + 2) {
            cuts.extend([cut(a, c), cut(c, a)]);
            triangles.extend([[a, next, next + 2], [next + 1, b, c], [next + 1, c, next + 3]]);
            diagonals.extend([ab | 0b010 | ca << 2, ab | bc << 1 | 0b100, 0b101 | ca << 1]);
        } else {
            // Its corners face all ways, as at a summit.
            triangles.extend([[a, next, c], [next + 1, b, c]]);
            diagonals.extend([ab | 0b010 | ca << 2, ab | bc << 1 | 0b100]);
        }
    }

    let count = mesh.positions.len();
    let mut result = with_copies(model, count, &cuts.iter().map(|cut| cut.ends[0]).collect::<Vec<_>>(), triangles);
    interpolate(&mut result.mesh.positions, &cuts);
    result.mesh.normals.iter_mut().for_each(|normals| interpolate(normals, &cuts));
    result.mesh.uvs.iter_mut().for_each(|uvs| interpolate(uvs, &cuts));
    result.mesh.diagonals = Some(diagonals.into());
    for points in result.links.point_of_vertex.iter_mut().map(Arc::make_mut) {
        points[count..].iter_mut().zip(links.point_count as u32..).for_each(|(point, blend)| *point = blend);
    }
    result.links.blends = Arc::new(cuts.iter().map(|cut| cut.value).collect());
    result.links.cell_of_primitive = None;
    Arc::make_mut(&mut result.parts).iter_mut().for_each(|part| part.triangles = 0..result.mesh.triangles.len());
    Ok(result)
}

/// Works out the last of `values`, which are those of `cuts`.
fn interpolate<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(values: &mut Shared<T>, cuts: &[Cut]) {
    let (first, values) = (values.len() - cuts.len(), Arc::make_mut(values));
    for (Cut { ends: [low, high], share, .. }, vertex) in cuts.iter().zip(first..) {
        values[vertex] = values[*low as usize] * (1.0 - share) + values[*high as usize] * *share;
    }
}
