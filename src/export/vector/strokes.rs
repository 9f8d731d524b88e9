//! Isolines, edges, beams and points, where they are in sight.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, DVec4, Vec3, Vec4Swizzles};
use rayon::prelude::*;

use super::facets::Lens;
use super::outline::open_path;
use super::screen::Screen;
use super::shapes::Strokes;
use crate::analysis::Rgb8;
use crate::base::{Progress, Result};
use crate::data::Primitive;
use crate::export::banding::for_each_stretch;
use crate::render::{ISOLINE_WIDTH, line_color};
use crate::scene::{Color, IndexLines, Style};
use crate::workspace::{Drawable, LineKind};
use crate::{analysis, filters};

/// XML readers limit the length of an attribute.
const MOST_SEGMENTS: usize = 50_000;
/// Beams and points cover each other in this many layers of depth, within each of which one colour is one path.
const LAYERS: f64 = 64.0;

/// Whether the drawable has edges or isolines.
pub fn has_lines(drawable: &Drawable) -> bool {
    !drawable.lines.is_empty()
        || drawable.style != Style::Solid
        || drawable.plot.as_ref().is_some_and(|it| it.isolines.is_some())
}

pub struct Tracer<'a> {
    pub lens: &'a Lens<'a>,
    pub screen: &'a Screen,
    /// Pixels to a point of a line's width.
    pub scale: f32,
    pub progress: &'a Progress,
}

/// A stretch of a beam, or a point.
struct Dab {
    ends: [DVec2; 2],
    depth: f64,
    color: Rgb8,
    width: f32,
    is_point: bool,
}

fn pixel(clip: DVec4) -> DVec2 {
    clip.xy() / clip.w
}

fn add(
    strokes: &mut Vec<Strokes>,
    (class, color, width, is_round): (&'static str, Rgb8, f32, bool),
    segments: &[[DVec2; 2]],
) {
    let paths = segments.chunks(MOST_SEGMENTS).map(open_path).filter(|path| !path.is_empty());
    strokes.extend(paths.map(|path| Strokes { class, color, width, is_round, path }));
}

impl Tracer<'_> {
    /// The ends of the `segments` are offsets from `origin`.
    fn in_sight(
        &self,
        drawable: &Drawable,
        origin: DVec3,
        segments: impl ParallelIterator<Item = [Vec3; 2]>,
    ) -> Result<Vec<[DVec2; 2]>> {
        let clip = |end: Vec3| self.lens.clip(drawable, origin + end.as_dvec3());
        let wanted = segments.filter(|_| !self.progress.is_cancelled());
        let visible = wanted.flat_map_iter(|ends| self.screen.visible_stretches(ends.map(clip), &self.lens.window));
        let stretches = visible.map(|ends| ends.map(pixel)).collect();
        self.progress.check().map(|()| stretches)
    }

    pub fn add_isolines(&self, drawable: &Drawable, strokes: &mut Vec<Strokes>) -> Result<()> {
        let plot = drawable.plot.as_ref().and_then(|plot| Some((&plot.bands, plot.isolines?)));
        let Some(((bands, color), values)) = plot.zip(drawable.values.as_ref()) else { return Ok(()) };
        let (mesh, index_lines) =
            (&values.surface.model.mesh, drawable.plot.as_ref().and_then(|plot| plot.index_lines));
        for (edge, &level) in bands.edges.iter().enumerate() {
            let is_in_a_gap = edge > 0 && bands.hidden[edge - 1] && bands.hidden.get(edge) == Some(&true);
            if values.is_divided_by(level) && !is_in_a_gap {
                let lines = analysis::isolines(mesh, &values.exact, level);
                let segments = lines.par_iter().flat_map(|line| line.par_windows(2).map(|ends| [ends[0], ends[1]]));
                let seen = self.in_sight(drawable, mesh.origin, segments)?;
                let weight = if index_lines.is_some_and(|lines| lines.has(edge)) { IndexLines::WEIGHT } else { 1.0 };
                add(strokes, ("isoline", color.to_rgb8(), weight * ISOLINE_WIDTH * self.scale, true), &seen);
            }
        }
        Ok(())
    }

    pub fn add_edges(&self, drawable: &Drawable, background: Color, strokes: &mut Vec<Strokes>) -> Result<()> {
        let mesh = &drawable.surface.model.mesh;
        let wires = if drawable.style == Style::Solid { Vec::new() } else { filters::triangle_edges(mesh) };
        let wire_kind = if drawable.style == Style::Wireframe { LineKind::Outline } else { LineKind::Edges };
        let sets = drawable.lines.iter().map(|lines| (lines.kind, lines.origin, &lines.positions, &*lines.segments));
        for (kind, origin, positions, segments) in sets.chain([(wire_kind, mesh.origin, &mesh.positions, &wires)]) {
            let segments = segments.par_iter().map(|ends| ends.map(|end| positions[end as usize]));
            let color = Color::from(line_color(kind, background)).to_rgb8();
            add(strokes, ("edges", color, self.scale, true), &self.in_sight(drawable, origin, segments)?);
        }
        Ok(())
    }

    /// The beams, streamlines and points of all `drawables`, the nearer over the farther.
    pub fn add_lines_and_points(&self, drawables: &[Drawable], strokes: &mut Vec<Strokes>) -> Result<()> {
        let mut dabs = Vec::new();
        for drawable in drawables.iter().filter(|drawable| drawable.primitive() != Primitive::Triangles) {
            self.add_dabs(drawable, &mut dabs)?;
        }
        let (near, far) =
            dabs.iter().fold((f64::MAX, f64::MIN), |(near, far), dab| (near.min(dab.depth), far.max(dab.depth)));
        let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Dab { ends, depth, color, width, is_point } in dabs {
            let layer = ((far - depth) / (far - near).max(1e-6) * LAYERS) as u32;
            layers.entry((layer, is_point, color, width.to_bits())).or_default().push(ends);
        }
        // Round ends fill the joints but reach into the next band, so each line is drawn again with square ones.
        for (&(_, _, color, width), segments) in layers.iter().filter(|((_, is_point, ..), _)| !is_point) {
            add(strokes, ("joints", color, f32::from_bits(width), true), segments);
        }
        for (&(_, is_point, color, width), segments) in &layers {
            self.progress.check()?;
            add(strokes, (if is_point { "points" } else { "lines" }, color, f32::from_bits(width), is_point), segments);
        }
        Ok(())
    }

    fn add_dabs(&self, drawable: &Drawable, dabs: &mut Vec<Dab>) -> Result<()> {
        let Some(look) = drawable.material_of(0) else { return Ok(()) };
        let (mesh, is_point) = (&drawable.surface.model.mesh, drawable.primitive() == Primitive::Points);
        let point_size = is_point.then(|| drawable.point_size());
        for_each_stretch(drawable, self.progress, |vertices, shares, band| {
            let own =
                mesh.colors.as_ref().map(|colors| colors[vertices[0]]).map(|[red, green, blue, _]| [red, green, blue]);
            let color = band.or(own).map_or(Vec3::ONE, |color| Color::from_rgb8(color).rgb());
            let color = Color::from(color * look.material.diffuse.truncate()).to_rgb8();
            let [from, to] = vertices.map(|vertex| self.lens.clip(drawable, mesh.point(vertex as u32)));
            for [start, end] in
                self.screen.visible_stretches(shares.map(|share| from.lerp(to, share)), &self.lens.window)
            {
                let width = point_size.map_or(drawable.line_style.width * f64::from(self.scale), |size| {
                    // Sizes in steps of a quarter pixel keep the paths few.
                    (8.0 * size.radius(self.lens.pixels_per_unit(start), self.scale.into())).ceil() / 4.0
                });
                // Not every viewer draws a line of no length.
                let ends = [pixel(start), pixel(end) + if is_point { DVec2::X * 0.02 } else { DVec2::ZERO }];
                dabs.push(Dab {
                    ends,
                    depth: (start.z + end.z) / (start.w + end.w),
                    color,
                    width: width as f32,
                    is_point,
                });
            }
        })
    }
}
