//! The figures of a skin, a slice, an isosurface or streamlines.

use glam::DVec3;
use rayon::prelude::*;

use super::figures::{Figures, Measured, Totals, with_sums};
use crate::base::{Progress, Result};
use crate::data::{Cells, Location, Model, Primitive};
use crate::filters::extract::cell::{CellPoint, Domain, Element, Values};
use crate::filters::extract::point_values;

/// How well primitives fit what they stand for, which decides where values are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// They lie on it, as those of a slice or a skin do, so values within them are the cells' own.
    Faces,
    /// Only their vertices lie on it, as on an isosurface or a streamline, so values are linear between those.
    Vertices,
}

/// The figures of `model`'s triangles or segments. It is undeformed, as [`Model::with_geometry`] gives it.
pub fn of_geometry(model: &Model, measured: &Measured, fit: Fit, progress: &Progress) -> Result<Figures> {
    const PIECE: usize = 1 << 11;
    let (mesh, is_surface) = (&model.mesh, model.mesh.primitive == Primitive::Triangles);
    let count = if is_surface { mesh.triangles.len() } else { mesh.segments.len() };
    // Both rules are exact for a quadratic field. Many primitives are small enough to need no more.
    let rule = if is_surface { Domain::Triangle } else { Domain::Line }.quadrature(if count > PIECE { 2 } else { 3 });
    let [scalars, vectors] = [&measured.scalars, &measured.vectors]
        .map(|values| values.as_ref().map(|values| Reader::new(model, values, fit)));
    let piece_totals = |start: usize| {
        progress.check()?;
        let (mut totals, mut point) = (Totals::default(), CellPoint::default());
        for primitive in start..count.min(start + PIECE) {
            let vertices =
                if is_surface { mesh.triangles[primitive] } else { [0, 1, 0].map(|k| mesh.segments[primitive][k]) };
            let [a, b, c] = mesh.corners(vertices).map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a);
            let stretch = if is_surface { normal.length() } else { a.distance(b) };
            let mut sums = [DVec3::ZERO; 2];
            for &(at, weight) in &rule {
                let mut is_placed = false;
                for (sum, reader) in sums.iter_mut().zip([&scalars, &vectors]) {
                    let value = reader.as_ref().map(|it| it.value(primitive, vertices, at, &mut point, &mut is_placed));
                    *sum += value.unwrap_or(DVec3::NAN) * weight;
                }
            }
            let (size, flux) = if is_surface { (stretch / 2.0, sums[1].dot(normal)) } else { (stretch, f64::NAN) };
            totals.add(size, sums[0].x * stretch, flux);
            if let Some(scalars) = &scalars {
                (0..3).for_each(|corner| totals.widen(scalars.at_corner(primitive, vertices, corner, &mut point).x));
            }
        }
        Ok(totals)
    };
    let pieces: Vec<_> = (0..count).into_par_iter().step_by(PIECE).map(piece_totals).collect::<Result<_>>()?;
    let totals = pieces.into_iter().fold(Totals::default(), Totals::merged);
    let size = Some(totals.size);
    let figures =
        Figures { area: size.filter(|_| is_surface), length: size.filter(|_| !is_surface), ..totals.figures() };
    // A slice along a layer of nodes, such as a support, sums those.
    let points = (0..mesh.positions.len()).filter(|_| fit == Fit::Faces).map(|vertex| model.links.point(vertex));
    let mut nodes: Vec<_> = points.filter(|&point| point < model.links.point_count).collect();
    nodes.sort_unstable();
    nodes.dedup();
    Ok(with_sums(figures, measured, nodes.into_iter()))
}

/// Finds one field's values on the primitives.
struct Reader<'a> {
    model: &'a Model,
    values: &'a Values,
    fit: Fit,
    /// Of a point field.
    at_vertices: Vec<DVec3>,
}

impl<'a> Reader<'a> {
    fn new(model: &'a Model, values: &'a Values, fit: Fit) -> Self {
        let count = if values.location == Location::Point { model.mesh.positions.len() } else { 0 };
        Self { model, values, fit, at_vertices: point_values(&model.links, count, values) }
    }

    fn at_corner(&self, primitive: usize, vertices: [u32; 3], corner: usize, point: &mut CellPoint) -> DVec3 {
        match self.at_vertices.get(vertices[corner] as usize) {
            Some(&value) => value,
            None => self.value(primitive, vertices, [DVec3::ZERO, DVec3::X, DVec3::Y][corner], point, &mut false),
        }
    }

    /// `at` is a place in the domain of a triangle. `is_placed` tells whether `point` is already there.
    fn value(
        &self,
        primitive: usize,
        vertices: [u32; 3],
        at: DVec3,
        point: &mut CellPoint,
        is_placed: &mut bool,
    ) -> DVec3 {
        let cell = self.model.links.cell(primitive);
        let mix = |[a, b, c]: [DVec3; 3]| a + (b - a) * at.x + (c - a) * at.y;
        let is_curved = |cells: &Cells| {
            let element = Element::of(cells.cell_type(cell), cells.nodes(cell).len());
            self.fit == Fit::Faces && element.is_some_and(|element| !(element.is_linear && element.domain.is_simplex()))
        };
        match (self.values.location, &self.model.cells) {
            (Location::Point, cells) if !cells.as_ref().is_some_and(is_curved) => {
                mix(vertices.map(|vertex| self.at_vertices[vertex as usize]))
            }
            (Location::Point | Location::Corner, Some(cells)) => {
                if !std::mem::replace(is_placed, true) {
                    point.place(cells, cell, mix(self.model.mesh.corners(vertices).map(|corner| corner.as_dvec3())));
                }
                point.value(cells, self.values)
            }
            _ => self.values.tuple(cell),
        }
    }
}
