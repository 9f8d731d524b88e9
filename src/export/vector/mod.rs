//! A figure as true vectors, for SVG and PDF: bands as polygons, with what is hidden cut away.

mod facets;
mod fills;
mod hiding;
mod hull;
mod outline;
mod pdf;
mod polygon;
mod samples;
mod screen;
mod shapes;
mod strokes;
mod svg;
mod traced;

use std::io::{self, Write};

use facets::Lens;
use image::RgbaImage;
use screen::Screen;
use shapes::{PaneShapes, VectorFigure};
use strokes::Tracer;

use super::{Exporter, Format};
use crate::base::{Error, Result};
use crate::data::Primitive;
use crate::figure::Mark;
use crate::render::Opacity;
use crate::scene::{Diagnostic, Style};
use crate::workspace::{Drawable, Sight, Stage};

/// A cloud of more points than this would make a file that viewers are slow to open.
const MOST_POINTS: usize = 100_000;
/// The bitmap under the vectors is held whole.
const MOST_PIXELS: u64 = 1 << 27;

/// What the scene shows that vectors cannot.
fn beyond_vectors(stage: &Stage) -> Vec<&'static str> {
    let drawables = || stage.panes.iter().flat_map(|pane| &pane.drawables).filter(|drawable| !drawable.is_ghost);
    let looks =
        || drawables().flat_map(|drawable| drawable.materials.iter().flatten().map(move |look| (drawable, look)));
    let has_vertex_colors = |it: &Drawable| {
        it.surface.model.mesh.colors.is_some() && it.plot.is_none() && it.primitive() == Primitive::Triangles
    };
    let is_large_cloud =
        |it: &Drawable| it.primitive() == Primitive::Points && it.surface.model.mesh.positions.len() > MOST_POINTS;
    let kinds = [
        (looks().any(|(_, look)| look.units().next().is_some()), "pictures"),
        (drawables().any(has_vertex_colors), "vertex colours"),
        (looks().any(|(drawable, look)| Opacity::of(drawable, look) == Opacity::Translucent), "translucency"),
        (drawables().any(|drawable| drawable.flow_texture.is_some()), "the flow texture"),
        (drawables().any(Sight::matters_to), "mip levels"),
        (drawables().any(is_large_cloud), "depth shading"),
        (stage.panes.iter().any(|pane| pane.diagnostic != Diagnostic::None), "the diagnostic view"),
        (stage.panes.iter().any(|pane| pane.fog.is_some()), "fog"),
        (stage.display.grid, "the grid"),
    ];
    kinds.into_iter().filter_map(|(occurs, name)| occurs.then_some(name)).collect()
}

/// `stage` without the edges and isolines, which stay vectors.
fn without_lines(mut stage: Stage) -> Stage {
    for drawable in stage.panes.iter_mut().flat_map(|pane| &mut pane.drawables) {
        drawable.data.lines.clear();
        drawable.materials.iter_mut().for_each(|look| _ = look.take_if(|_| drawable.style == Style::Wireframe));
        drawable.style = Style::Solid;
        if !Sight::matters_to(drawable) {
            drawable.plot.iter_mut().for_each(|plot| plot.isolines = None);
        }
    }
    stage
}

impl Exporter<'_> {
    /// The other arguments are what [`Exporter::lay_out`] gave.
    pub(super) fn write_vectors(
        &mut self,
        format: Format,
        stage: &Stage,
        width: u32,
        marks: Vec<Mark>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let bitmap = self.underlay(format, stage, width)?;
        let figure = VectorFigure {
            options: self.options,
            title: stage.title.clone(),
            background: (!self.options.transparent).then(|| stage.background.to_rgb8()),
            panes: self.pane_shapes(stage, width, bitmap.is_none())?,
            bitmap,
            typeface: self.typeface.clone(),
            marks,
        };
        if format == Format::Pdf { pdf::write(figure, self.progress, out) } else { svg::write(&figure, out) }
    }

    /// The surfaces as pixels, if vectors cannot show them.
    fn underlay(&mut self, format: Format, stage: &Stage, width: u32) -> Result<Option<RgbaImage>> {
        let mut beyond = beyond_vectors(stage);
        beyond.extend(self.flat.as_ref().map(|_| "the texture view"));
        let drawn = match self.size().as_u64vec2().element_product() {
            _ if beyond.is_empty() => return Ok(None),
            pixels if pixels > MOST_PIXELS => Err("the figure has too many pixels for a bitmap".into()),
            _ => self.bitmap(without_lines(stage.clone()), width, &[]),
        };
        if let Err(Error::Failed(failure)) = &drawn {
            self.warn(format!("{} leaves out {}: {failure}", format.name(), beyond.join(", ")));
        }
        self.progress.check().map(|()| drawn.ok())
    }

    /// Without `is_whole`, only the edges and isolines.
    fn pane_shapes(&self, stage: &Stage, width: u32, is_whole: bool) -> Result<Vec<PaneShapes>> {
        let (size, progress) = (self.size().with_x(width), self.progress);
        let (stage, mut panes) = (stage.for_final(size, None)?, Vec::new());
        for (pane, area) in stage.panes.iter().zip(stage.areas(size)) {
            if !is_whole && !pane.drawables.iter().any(strokes::has_lines) {
                continue;
            }
            let lens = Lens::new(pane, stage.view(size), &area);
            let screen = Screen::new(&lens, &area, is_whole, progress)?;
            let mut shapes = if is_whole { screen.fills(pane, progress)? } else { PaneShapes::default() };
            let tracer = Tracer { lens: &lens, screen: &screen, scale: self.options.exact_line_scale(), progress };
            for drawable in &pane.drawables {
                tracer.add_isolines(drawable, &mut shapes.strokes)?;
                tracer.add_edges(drawable, stage.background, &mut shapes.strokes)?;
            }
            if is_whole {
                tracer.add_lines_and_points(&pane.drawables, &mut shapes.strokes)?;
            }
            screen.thin_out(&mut shapes.strokes);
            panes.push(shapes);
        }
        Ok(panes)
    }
}
