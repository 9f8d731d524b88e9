//! A surface through the rows of a table, each of which is a place and its height.

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::grid::height_model;
use super::sort::sort_by;
use crate::base::{CHUNK, Error, Progress, Result, mix_bits};
use crate::data::grid::{MapFrame, lattice_triangles};
use crate::data::{Bounds, Mesh, Model, Numbers, Warning, finite_range};
use crate::filters::tabulated;

/// Each row becomes a vertex, in order, so that more columns can be attached later. `None` if there is no triangle.
pub fn surface(places: &[DVec2], heights: &Numbers, progress: &Progress) -> Result<Option<Model>> {
    let (kept, conflicts) = distinct(places, heights, progress)?;
    progress.report(0.7)?;
    let (triangles, diagonals) = match on_lattice(places, &kept, heights, progress)? {
        Some((triangles, diagonals)) => (triangles, Some(diagonals.into())),
        None => (delaunay(places, &kept, heights, progress)?, None),
    };
    if triangles.is_empty() {
        return Ok(None);
    }
    progress.check()?;
    let mesh = vertices(places, heights, progress)?;
    let mut model = height_model(Mesh { triangles: triangles.into(), diagonals, ..mesh }, heights.clone());
    let notice = format!("{conflicts} points repeat an earlier x and y with another height, and were left out");
    model.warnings.extend((conflicts > 0).then(|| Warning::new(notice)));
    Ok(Some(model))
}

/// A vertex for each row, with uv across the box around them all.
fn vertices(places: &[DVec2], heights: &Numbers, progress: &Progress) -> Result<Mesh> {
    let rows = (0..heights.len()).into_par_iter().with_min_len(crate::base::CHUNK);
    let frame = MapFrame::new(places, finite_range(rows.map(|row| heights.get(row))))?;
    let positions = tabulated(places.len(), progress, |row| frame.position(places[row], heights.get(row)))?.into();
    let uvs = tabulated(places.len(), progress, |row| frame.uv(places[row]))?.into();
    Ok(Mesh { origin: frame.origin, positions, uvs: Some(uvs), ..Mesh::default() })
}

/// The first row at each place, in order of y and then x, and how many later ones disagree with it.
fn distinct(places: &[DVec2], heights: &Numbers, progress: &Progress) -> Result<(Vec<u32>, usize)> {
    // Adding zero turns -0 into 0.
    let mut rows: Vec<_> = places.par_iter().enumerate().map(|(row, &place)| (place + 0.0, row as u32)).collect();
    let order = |(a, first): &(DVec2, u32), (b, second): &(DVec2, u32)| {
        a.y.total_cmp(&b.y).then_with(|| a.x.total_cmp(&b.x)).then(first.cmp(second))
    };
    sort_by(&mut rows, &order, progress)?;
    let mut conflicts = 0;
    rows.dedup_by(|later, first| {
        let is_repeat = later.0 == first.0;
        conflicts +=
            usize::from(is_repeat && heights.get(later.1 as usize).total_cmp(&heights.get(first.1 as usize)).is_ne());
        is_repeat
    });
    Ok((rows.iter().map(|&(_, row)| row).collect(), conflicts))
}

type Triangles = (Vec<[u32; 3]>, Vec<u8>);

/// The triangles of points that fill a lattice, or whole regions of one. Places that are not listed stay open.
fn on_lattice(places: &[DVec2], rows: &[u32], heights: &Numbers, progress: &Progress) -> Result<Option<Triangles>> {
    let lines = || rows.chunk_by(|&a, &b| places[a as usize].y == places[b as usize].y);
    let (mut line_count, mut stops) = (0_usize, FxHashSet::default());
    for line in lines() {
        for run in line.chunks(CHUNK) {
            progress.check()?;
            stops.extend(run.iter().map(|&row| mix_bits((places[row as usize].x + 0.0).to_bits())));
        }
        line_count += 1;
        if stops.len().saturating_mul(line_count) > 8 * rows.len() {
            return Ok(None);
        }
    }
    if stops.len() < 2 || line_count < 2 {
        return Ok(None);
    }
    let is_new = |x: &f64| stops.remove(&mix_bits(x.to_bits()));
    let mut xs: Vec<f64> = rows.iter().map(|&row| places[row as usize].x + 0.0).filter(is_new).collect();
    sort_by(&mut xs, &f64::total_cmp, progress)?;
    let mut lattice = vec![None; xs.len() * line_count];
    for (line, slots) in lines().zip(lattice.chunks_exact_mut(xs.len())) {
        progress.check()?;
        let mut column = 0;
        for &row in line {
            column += xs[column..].iter().take_while(|&&stop| stop < places[row as usize].x).count();
            slots[column] = Some(row);
        }
    }
    // Scattered points with whole coordinates also lie on a lattice, but few of them have all their neighbours.
    let is_whole =
        |at: usize| [1, xs.len(), xs.len() + 1].iter().all(|step| lattice.get(at + step).is_some_and(Option::is_some));
    let whole_cells = (0..lattice.len()).filter(|&at| lattice[at].is_some() && is_whole(at)).count();
    let vertex = |at: usize| lattice[at].filter(|&row| !heights.get(row as usize).is_nan());
    let is_lattice = rows.len() == lattice.len() || whole_cells * 10 >= rows.len() * 7;
    is_lattice.then(|| lattice_triangles(xs.len(), line_count, false, vertex, progress)).transpose()
}

struct Sample {
    place: Point2<f64>,
    row: u32,
}

impl HasPosition for Sample {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.place
    }
}

/// Points without a height take part, and then leave a hole.
///
/// They are inserted one by one. Spade's bulk loading cannot be cancelled, and its time grows much faster than the
/// count where the points lie along lines, as a survey's do.
fn delaunay(places: &[DVec2], rows: &[u32], heights: &Numbers, progress: &Progress) -> Result<Vec<[u32; 3]>> {
    let order = insertion_order(places, rows, progress)?;
    let mut triangulation = DelaunayTriangulation::<Sample>::with_capacity(rows.len(), 3 * rows.len(), 2 * rows.len());
    for (done, &(_, row)) in order.iter().enumerate() {
        if done % 256 == 0 {
            progress.report(0.7 + 0.3 * done as f32 / order.len() as f32)?;
        }
        let place = spade::mitigate_underflow(places[row as usize].to_array().into());
        let too_large = |_| Error::new("a coordinate is too large to triangulate");
        triangulation.insert(Sample { place, row }).map_err(too_large)?;
    }
    let mut triangles = Vec::with_capacity(triangulation.num_inner_faces());
    for face in triangulation.inner_faces() {
        progress.check()?;
        let triangle = face.vertices().map(|vertex| vertex.data().row);
        triangles.extend(triangle.iter().all(|&row| !heights.get(row as usize).is_nan()).then_some(triangle));
    }
    Ok(triangles)
}

/// The biased randomised order of Amenta, Choi and Rote (2003): rounds of random points, each eight times as large as
/// the last, and each along a Morton curve. An insertion then changes few triangles, and is near the one before it.
fn insertion_order(places: &[DVec2], rows: &[u32], progress: &Progress) -> Result<Vec<(u64, u32)>> {
    const BITS: u32 = 29;
    let bounds = Bounds::of(places.iter().map(|place| place.extend(0.0)));
    let scale = f64::from((1 << BITS) - 1) / bounds.size().max_element();
    let key = |&row: &u32| {
        let cell = (places[row as usize] - bounds.min.truncate()) * scale;
        let rounds_from_last = mix_bits(row.into()).trailing_zeros() / 3;
        (u64::from(31 - rounds_from_last) << (2 * BITS) | spaced(cell.x as u32) | spaced(cell.y as u32) << 1, row)
    };
    let mut order: Vec<_> = rows.par_iter().with_min_len(CHUNK).map(key).collect();
    sort_by(&mut order, &Ord::cmp, progress)?;
    Ok(order)
}

/// The bits of a number with a zero above each.
fn spaced(number: u32) -> u64 {
    [16, 8, 4, 2, 1]
        .into_iter()
        .fold(number.into(), |bits: u64, run| (bits | bits << run) & (u64::MAX / ((1 << run) + 1)))
}
