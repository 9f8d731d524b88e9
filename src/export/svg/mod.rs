//! A contour plot as true vectors: bands as polygons, with what is hidden cut away.

mod facets;
mod fills;
mod hiding;
mod marks;
mod outline;
mod polygon;

use std::io::{self, Write};

use facets::Lens;
use fills::Fills;
use glam::{DVec3, DVec4, Vec3, Vec4Swizzles};
use hiding::Screen;
use rayon::prelude::*;

use super::Exporter;
use crate::analysis::Rgb8;
use crate::render::{ISOLINE_WIDTH, line_color};
use crate::scene::{Color, Diagnostic, Style};
use crate::workspace::{Drawable, LineKind, Stage};
use crate::{analysis, filters};

fn hex(color: Rgb8) -> String {
    Color::from_rgb8(color).to_hex()
}

/// What the scene shows that vectors cannot.
pub fn warnings(stage: &Stage) -> Vec<String> {
    let drawables = || stage.panes.iter().flat_map(|pane| &pane.drawables);
    let looks = || drawables().flat_map(|drawable| drawable.materials.iter().flatten());
    let losses = [
        (looks().any(|resolved| resolved.base.picture.is_some()), "pictures"),
        (drawables().any(|drawable| drawable.surface.model.mesh.colors.is_some()), "vertex colours"),
        (looks().any(|resolved| resolved.material.diffuse.w < 1.0), "translucency"),
        (stage.panes.iter().any(|pane| pane.diagnostic != Diagnostic::None), "the diagnostic view"),
        (stage.display.grid, "the grid"),
    ];
    losses.iter().filter(|loss| loss.0).map(|(_, what)| format!("SVG leaves out {what}")).collect()
}

impl Exporter<'_> {
    pub(super) fn write_svg(
        &mut self,
        stage: &Stage,
        all_marks: &[crate::figure::Mark],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (size, [width, height]) = (self.size(), self.size().to_array());
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#)?;
        write!(out, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#)?;
        writeln!(out, r#"stroke-linejoin="round" stroke-linecap="round">"#)?;
        if !self.options.transparent {
            writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, stage.background.to_hex())?;
        }
        let [origin, size] = self.scene_area(size);
        for (index, (pane, mut area)) in stage.panes.iter().zip(stage.areas(size)).enumerate() {
            (area.origin, area.columns) = (area.origin + origin, area.columns.map(|column| column + origin.x));
            let lens = Lens::new(pane, stage.view(size), &area);
            let screen = Screen::new(lens.facets());
            Fills::of(pane, &screen, self.progress).map_err(io::Error::other)?.write(out, index)?;
            for drawable in &pane.drawables {
                self.progress.report(1.0).map_err(io::Error::other)?;
                let tracer = Tracer { lens: &lens, screen: &screen, drawable, scale: self.options.line_scale() };
                tracer.write_isolines(out)?;
                tracer.write_edges(out, stage.background)?;
            }
        }
        marks::write(out, all_marks, self.options.scale())?;
        writeln!(out, "</svg>")
    }
}

/// Draws one item's lines where they are in sight.
struct Tracer<'a> {
    lens: &'a Lens<'a>,
    screen: &'a Screen,
    drawable: &'a Drawable,
    scale: f32,
}

impl Tracer<'_> {
    /// The ends of the `segments` are offsets from `origin`.
    fn write(
        &self,
        out: &mut dyn Write,
        (class, color, width): (&str, Color, f32),
        origin: DVec3,
        segments: impl ParallelIterator<Item = [Vec3; 2]>,
    ) -> io::Result<()> {
        let clip = |end: Vec3| self.lens.clip(self.drawable, origin + end.as_dvec3());
        let visible = segments.flat_map_iter(|ends| self.screen.visible_stretches(ends.map(clip), &self.lens.window));
        let stretches: Vec<_> = visible.map(|ends| ends.map(|end: DVec4| end.xy() / end.w)).collect();
        let (color, width) = (color.to_hex(), width * self.scale);
        // XML readers limit the length of an attribute.
        for path in stretches.chunks(50_000).map(outline::open_path).filter(|path| !path.is_empty()) {
            writeln!(out, r#"<path class="{class}" fill="none" stroke="{color}" stroke-width="{width}" d="{path}"/>"#)?;
        }
        Ok(())
    }

    fn write_isolines(&self, out: &mut dyn Write) -> io::Result<()> {
        let plot = self.drawable.plot.as_ref().filter(|plot| plot.isolines.is_some());
        let Some((plot, values)) = plot.zip(self.drawable.values.as_ref()) else { return Ok(()) };
        let (mesh, hidden) = (&values.surface.model.mesh, &plot.bands.hidden);
        let [least, greatest] = values.surface_range.unwrap_or_default();
        for (edge, &level) in plot.bands.edges.iter().enumerate() {
            let is_in_a_gap = edge > 0 && hidden[edge - 1] && hidden.get(edge) == Some(&true);
            // An edge that the surface only touches divides nothing.
            if least < level && level < greatest && !is_in_a_gap {
                let lines = analysis::isolines(mesh, &values.exact, level);
                let segments = lines.par_iter().flat_map(|line| line.par_windows(2).map(|ends| [ends[0], ends[1]]));
                self.write(
                    out,
                    ("isoline", plot.isolines.unwrap_or(Color::BLACK), ISOLINE_WIDTH),
                    mesh.origin,
                    segments,
                )?;
            }
        }
        Ok(())
    }

    fn write_edges(&self, out: &mut dyn Write, background: Color) -> io::Result<()> {
        let (content, mesh) = (self.drawable, &self.drawable.surface.model.mesh);
        let wires = if self.drawable.style == Style::Solid { Vec::new() } else { filters::triangle_edges(mesh) };
        let wire_kind = if self.drawable.style == Style::Wireframe { LineKind::Outline } else { LineKind::Edges };
        let sets = content.lines.iter().map(|lines| (lines.kind, lines.origin, &lines.positions, &*lines.segments));
        for (kind, origin, positions, segments) in sets.chain([(wire_kind, mesh.origin, &mesh.positions, &wires)]) {
            let segments = segments.par_iter().map(|ends| ends.map(|end| positions[end as usize]));
            self.write(out, ("edges", line_color(kind, background).into(), 1.0), origin, segments)?;
        }
        Ok(())
    }
}
