//! A vector figure as PDF, with its text as text in embedded fonts.

use std::collections::HashMap;
use std::io::{self, Write};

use egui::Align;
use egui::epaint::text::{FontData, FontDefinitions, FontProvider};
use egui::epaint::{Color32, FontFamily, Pos2, Rect, Vec2};
use krilla::color::rgb;
use krilla::geom::{self, PathBuilder, Point, Size, Transform};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, LinearGradient, SpreadMethod, Stop, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size as FontSize};

use super::shapes::{OVERLAP, PaneShapes, Path, VectorFigure, printable};
use crate::analysis::Rgb8;
use crate::base::{Progress, Result};
use crate::figure::{Mark, system_font_for};

/// CSS's pixels to an inch, for a figure that has no size in print.
const SCREEN_DPI: f64 = 96.0;

pub fn write(figure: VectorFigure, progress: &Progress, out: &mut dyn Write) -> io::Result<()> {
    let (pixels, points) = (figure.options.size.as_vec2(), (72.0 / figure.options.dpi.unwrap_or(SCREEN_DPI)) as f32);
    let size = |scale: f32| {
        Size::from_wh(pixels.x * scale, pixels.y * scale).ok_or_else(|| io::Error::other("the page is empty"))
    };
    let mut fonts = EmbeddedFonts::new(&figure);
    let mut document = krilla::Document::new();
    document.set_metadata(figure.title.into_iter().fold(Metadata::new().creator("Drape".into()), Metadata::title));
    let mut page = document.start_page_with(PageSettings::new(size(points)?));
    let mut surface = page.surface();
    surface.push_transform(&Transform::from_scale(points, points));
    if let Some(color) = figure.background {
        let whole = Rect::from_min_size(Pos2::ZERO, Vec2::new(pixels.x, pixels.y));
        draw(&mut surface, rounded(whole, 0.0), fill(opaque(color)), None);
    }
    if let Some(bitmap) = figure.bitmap {
        let (width, height) = bitmap.dimensions();
        surface.draw_image(Image::from_rgba8(bitmap.into_raw(), width, height), size(1.0)?);
    }
    let drawn = figure.panes.iter().try_for_each(|pane| draw_pane(&mut surface, pane, progress));
    surface.push_transform(&Transform::from_scale(figure.options.scale(), figure.options.scale()));
    figure.marks.iter().for_each(|mark| draw_mark(&mut surface, mark, &mut fonts));
    // The library requires this even of a page that is given up.
    surface.pop();
    surface.pop();
    surface.finish();
    page.finish();
    drawn?;
    out.write_all(
        &document.finish().map_err(|error| io::Error::other(format!("the PDF could not be made: {error:?}")))?,
    )
}

fn draw_pane(surface: &mut Surface<'_>, pane: &PaneShapes, progress: &Progress) -> Result<()> {
    // Viewers let the background through between shapes that only touch, so their strokes lie underneath.
    for (color, path) in &pane.fills {
        draw(surface, polylines(path), None, stroke(opaque(*color), OVERLAP));
    }
    for (color, path) in &pane.fills {
        progress.check()?;
        draw(surface, polylines(path), fill(opaque(*color)), None);
    }
    for (opacity, path) in &pane.shades {
        progress.check()?;
        let shade = fill(Color32::BLACK).map(|black| Fill { opacity: share(*opacity), ..black });
        draw(surface, polylines(path), shade, None);
    }
    for strokes in &pane.strokes {
        progress.check()?;
        let line_cap = if strokes.is_round { LineCap::Round } else { LineCap::Butt };
        let pen = stroke(opaque(strokes.color), strokes.width).map(|pen| Stroke { line_cap, ..pen });
        draw(surface, polylines(&strokes.path), None, pen);
    }
    Ok(())
}

fn draw_mark(surface: &mut Surface<'_>, mark: &Mark, fonts: &mut EmbeddedFonts) {
    match *mark {
        Mark::Plate { rect, radius, color } => draw(surface, rounded(rect, radius), fill(color), None),
        Mark::Swatch { rect, colors: [from, to], .. } if from == to => {
            draw(surface, rounded(rect, 0.0), fill(from), None)
        }
        Mark::Swatch { rect, colors, upward } => {
            let (start, end) = (rect.left_bottom(), if upward { rect.left_top() } else { rect.right_bottom() });
            let stop = |end: usize| Stop {
                offset: share(end as f32),
                color: split(colors[end]).0.into(),
                opacity: NormalizedF32::ONE,
            };
            let blend = LinearGradient {
                x1: start.x,
                y1: start.y,
                x2: end.x,
                y2: end.y,
                transform: Transform::identity(),
                spread_method: SpreadMethod::Pad,
                stops: vec![stop(0), stop(1)],
                anti_alias: false,
            };
            draw(surface, rounded(rect, 0.0), Some(Fill { paint: blend.into(), ..Fill::default() }), None);
        }
        Mark::Line { ref points, stroke: pen } => {
            let line = points.iter().map(|point| glam::DVec2::new(point.x.into(), point.y.into())).collect();
            draw(surface, polylines(&vec![line]), None, stroke(pen.color, pen.width));
        }
        Mark::Disc { center, radius, fill: color, rim } => {
            // epaint's rim lies outside the radius, and PDF's astride it.
            let radius = radius + rim.width / 2.0;
            let square = Rect::from_center_size(center, Vec2::splat(2.0 * radius));
            draw(surface, rounded(square, radius), fill(color), stroke(rim.color, rim.width));
        }
        Mark::Upward { center, ref text, size, color } => {
            surface.push_transform(&Transform::from_row(0.0, -1.0, 1.0, 0.0, center.x, center.y));
            draw_mark(
                surface,
                &Mark::Text { at: Pos2::ZERO, align: Align::Center, text: text.clone(), size, color },
                fonts,
            );
            surface.pop();
        }
        Mark::Text { at, align, ref text, size, color } => {
            let text = printable(text);
            let glyphs = fonts.glyphs(&text);
            let width =
                |glyphs: &[(Font, KrillaGlyph)]| size * glyphs.iter().map(|(_, glyph)| glyph.x_advance).sum::<f32>();
            let mut x = at.x - align.to_factor() * width(&glyphs);
            surface.set_fill(fill(color));
            surface.set_stroke(None);
            for run in glyphs.chunk_by(|a, b| a.0 == b.0) {
                let own: Vec<_> = run.iter().map(|(_, glyph)| glyph.clone()).collect();
                surface.draw_glyphs(
                    Point::from_xy(x, at.y + fonts.baseline * size),
                    &own,
                    run[0].0.clone(),
                    &text,
                    size,
                    false,
                );
                x += width(run);
            }
        }
    }
}

/// The fonts that the window would use, each read when a letter first needs it.
struct EmbeddedFonts {
    /// The scene's own font if it has one, and then the built-in ones, each with its name.
    preferred: Vec<(String, FontData)>,
    baseline: f32,
    by_name: HashMap<String, Option<Font>>,
}

impl EmbeddedFonts {
    fn new(figure: &VectorFigure) -> Self {
        let chosen = figure.typeface.iter().map(|typeface| (typeface.post_script_name.clone(), typeface.data.clone()));
        let built_in = FontDefinitions::default().fonts_for_family(&FontFamily::Proportional);
        let preferred = chosen.chain(built_in.into_iter().map(|font| (font.name, font.data))).collect();
        Self { preferred, baseline: figure.baseline(), by_name: HashMap::new() }
    }

    /// One glyph for each letter that some font has.
    fn glyphs(&mut self, text: &str) -> Vec<(Font, KrillaGlyph)> {
        let glyph = |(start, letter): (usize, char)| {
            let preferred = self.preferred.iter().map(|(name, data)| (name.as_str(), data.clone()));
            let mut all = preferred.chain(
                std::iter::once_with(|| system_font_for(letter)).flatten().map(|(name, data)| (name as &str, data)),
            );
            let (name, (id, advance), data) =
                all.find_map(|(name, data)| Some((name, measure(&data, letter)?, data)))?;
            let font = self.by_name.entry(name.to_owned()).or_insert_with(|| Font::new(data.font.into(), data.index));
            Some((font.clone()?, KrillaGlyph::new(id, advance, 0.0, 0.0, 0.0, start..start + letter.len_utf8(), None)))
        };
        text.char_indices().filter_map(glyph).collect()
    }
}

/// A letter's glyph, and its advance as a share of the font's size.
fn measure(data: &FontData, letter: char) -> Option<(GlyphId, f32)> {
    let font = skrifa::FontRef::from_index(data.bytes(), data.index).ok()?;
    let (id, unscaled) = (font.charmap().map(letter)?, FontSize::unscaled());
    let advance = font.glyph_metrics(unscaled, LocationRef::default()).advance_width(id)?;
    Some((GlyphId::new(id.to_u32()), advance / f32::from(font.metrics(unscaled, LocationRef::default()).units_per_em)))
}

fn draw(surface: &mut Surface<'_>, path: Option<geom::Path>, fill: Option<Fill>, stroke: Option<Stroke>) {
    if let Some(path) = path.filter(|_| fill.is_some() || stroke.is_some()) {
        surface.set_fill(fill);
        surface.set_stroke(stroke);
        surface.draw_path(&path);
    }
}

fn polylines(path: &Path) -> Option<geom::Path> {
    let mut builder = PathBuilder::new();
    for (index, point) in path.iter().flat_map(|line| line.iter().map(|point| point.as_vec2()).enumerate()) {
        if index == 0 { builder.move_to(point.x, point.y) } else { builder.line_to(point.x, point.y) }
    }
    builder.finish()
}

fn rounded(rect: Rect, radius: f32) -> Option<geom::Path> {
    /// How far toward the corner the controls of a cubic lie when it stands for a quarter circle.
    const PULL: f32 = 0.5523;
    let mut builder = PathBuilder::new();
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    let sides = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP];
    for (index, corner) in corners.into_iter().enumerate() {
        let (from, to) = (corner - sides[index] * radius, corner + sides[index + 1] * radius);
        if index == 0 {
            builder.move_to(from.x, from.y)
        } else {
            builder.line_to(from.x, from.y)
        }
        if radius > 0.0 {
            let [first, second] = [from, to].map(|end| end.lerp(corner, PULL));
            builder.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
        }
    }
    builder.close();
    builder.finish()
}

fn opaque([red, green, blue]: Rgb8) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

fn share(value: f32) -> NormalizedF32 {
    NormalizedF32::new(value).unwrap_or(NormalizedF32::ONE)
}

/// A colour and its opacity.
fn split(color: Color32) -> (rgb::Color, NormalizedF32) {
    let [red, green, blue, alpha] = color.to_srgba_unmultiplied();
    (rgb::Color::new(red, green, blue), share(f32::from(alpha) / 255.0))
}

fn fill(color: Color32) -> Option<Fill> {
    let (paint, opacity) = split(color);
    (color.a() > 0).then(|| Fill { paint: paint.into(), opacity, ..Fill::default() })
}

fn stroke(color: Color32, width: f32) -> Option<Stroke> {
    let (Fill { paint, opacity, .. }, line_cap, line_join) = (fill(color)?, LineCap::Round, LineJoin::Round);
    (width > 0.0).then(|| Stroke { paint, opacity, width, line_cap, line_join, ..Stroke::default() })
}
