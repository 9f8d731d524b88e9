//! A vector figure as SVG.

use std::fmt::Write as _;
use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use egui::Align;
use egui::epaint::{Color32, Rect, Stroke};
use glam::DVec2;
use image::codecs::png::PngEncoder;

use super::shapes::{OVERLAP, PaneShapes, Path, Strokes, VectorFigure, printable};
use crate::analysis::Rgb8;
use crate::figure::{Mark, Typeface};
use crate::scene::Color;

pub fn write(figure: &VectorFigure, out: &mut dyn Write) -> io::Result<()> {
    let [width, height] = figure.options.size.to_array();
    let pixels = format!(r#"width="{width}" height="{height}""#);
    let printed =
        figure.options.millimetres().map(|size| format!(r#"width="{:.2}mm" height="{:.2}mm""#, size.x, size.y));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#)?;
    write!(out, r#"{} viewBox="0 0 {width} {height}" "#, printed.as_ref().unwrap_or(&pixels))?;
    writeln!(out, r#"stroke-linejoin="round" stroke-linecap="round">"#)?;
    if let Some(color) = figure.background {
        writeln!(out, r#"<rect {pixels} fill="{}"/>"#, hex(color))?;
    }
    if let Some(bitmap) = &figure.bitmap {
        write!(out, r#"<image {pixels} xlink:href="data:image/png;base64,"#)?;
        let mut text = EncoderWriter::new(&mut *out, &STANDARD);
        bitmap.write_with_encoder(PngEncoder::new(&mut text)).map_err(io::Error::other)?;
        writeln!(text.finish()?, r#""/>"#)?;
    }
    figure.panes.iter().enumerate().try_for_each(|(index, pane)| write_pane(out, pane, index))?;
    write_marks(out, figure)?;
    writeln!(out, "</svg>")
}

/// `index` keeps the ids of several panes apart.
fn write_pane(out: &mut dyn Write, pane: &PaneShapes, index: usize) -> io::Result<()> {
    // Viewers let the background through between shapes that only touch, so a stroked copy lies underneath.
    writeln!(out, r##"<use xlink:href="#bands{index}" stroke-width="{OVERLAP}"/>"##)?;
    writeln!(out, r#"<g stroke-width="0"><g id="bands{index}">"#)?;
    for (color, path) in &pane.fills {
        writeln!(out, r#"<path fill="{0}" stroke="{0}" d="{1}"/>"#, hex(*color), data(path, "z"))?;
    }
    writeln!(out, "</g></g>")?;
    writeln!(out, r#"<g id="shading{index}" stroke="black" stroke-width="{OVERLAP}">"#)?;
    for (opacity, path) in &pane.shades {
        writeln!(out, r#"<path opacity="{opacity:.4}" d="{}"/>"#, data(path, "z"))?;
    }
    writeln!(out, "</g>")?;
    for Strokes { class, color, width, is_round, path } in &pane.strokes {
        let (color, cap) = (hex(*color), if *is_round { "" } else { r#" stroke-linecap="butt""# });
        write!(out, r#"<path class="{class}" fill="none" stroke="{color}" stroke-width="{width}"{cap} "#)?;
        writeln!(out, r#"d="{}"/>"#, data(path, ""))?;
    }
    Ok(())
}

/// Path data, with `end` after each polyline.
fn data(path: &Path, end: &str) -> String {
    let mut text = String::new();
    for line in path {
        for (index, DVec2 { x, y }) in line.iter().enumerate() {
            _ = write!(text, "{}{x} {y}", ["M", "L", " "][index.min(2)]);
        }
        text += end;
    }
    text
}

fn hex(color: Rgb8) -> String {
    Color::from_rgb8(color).to_hex()
}

/// The attributes that choose the font. Those after the first family are for a viewer that lacks it.
fn font_attributes(typeface: Option<&Typeface>) -> String {
    let Some(typeface) = typeface else { return r#"font-family="Ubuntu, Helvetica, Arial, sans-serif""#.to_owned() };
    let mut names = typeface.with_stand_ins();
    // CSS's own name for the kind comes last, and means that only without quotes.
    let kind = names.pop().unwrap_or_default();
    let quoted = |name: &&str| format!("'{}', ", printable(name).replace('\\', "\\\\").replace('\'', "\\'"));
    let list = quick_xml::escape::escape(names.iter().map(quoted).collect::<String>());
    let style = if typeface.is_italic { "italic" } else { "normal" };
    format!(r#"font-family="{list}{kind}" font-weight="{}" font-style="{style}""#, typeface.weight)
}

fn write_marks(out: &mut dyn Write, figure: &VectorFigure) -> io::Result<()> {
    let (scale, font, baseline) =
        (figure.options.scale(), font_attributes(figure.typeface.as_ref()), figure.baseline());
    writeln!(out, r#"<g id="overlay" transform="scale({scale})" {font}>"#)?;
    for (index, mark) in figure.marks.iter().enumerate() {
        match mark {
            Mark::Plate { rect, radius, color } => {
                writeln!(out, r#"<rect {} rx="{radius}" {}/>"#, extent(rect), paint("fill", *color))?;
            }
            Mark::Swatch { rect, colors: [from, to], upward } => {
                let mut fill = paint("fill", *from);
                if from != to {
                    let (x, y) = if *upward { (0, 1) } else { (1, 0) };
                    write!(out, r#"<linearGradient id="blend{index}" x1="0" y1="{y}" x2="{x}" y2="0">"#)?;
                    for (offset, color) in [from, to].into_iter().enumerate() {
                        write!(out, r#"<stop offset="{offset}" {}/>"#, paint("stop-color", *color))?;
                    }
                    writeln!(out, "</linearGradient>")?;
                    fill = format!(r#"fill="url(#blend{index})""#);
                }
                // Snapped to a viewer's pixels, neighbouring bands show no seam, but a hairline could vanish.
                let edges =
                    if rect.size().min_elem() > 1.25 || from != to { r#" shape-rendering="crispEdges""# } else { "" };
                writeln!(out, r#"<rect {} {fill}{edges}/>"#, extent(rect))?;
            }
            Mark::Line { points, stroke } => {
                let points: Vec<_> = points.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
                writeln!(out, r#"<polyline points="{}" fill="none" {}/>"#, points.join(" "), pen(*stroke))?;
            }
            Mark::Disc { center, radius, fill, rim } => {
                // epaint's rim lies outside the radius, and SVG's astride it.
                let (radius, fill, rim) = (radius + rim.width / 2.0, paint("fill", *fill), pen(*rim));
                writeln!(out, r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}" {fill} {rim}/>"#, center.x, center.y)?;
            }
            Mark::Text { at, align, text, size, color } => {
                let anchor = match align {
                    Align::Min => "start",
                    Align::Center => "middle",
                    Align::Max => "end",
                };
                let (x, y, fill) = (at.x, at.y + baseline * size, paint("fill", *color));
                write!(out, r#"<text x="{x:.2}" y="{y:.2}" font-size="{size}" text-anchor="{anchor}" {fill}>"#)?;
                writeln!(out, "{}</text>", quick_xml::escape::escape(printable(text)))?;
            }
            Mark::Upward { center, text, size, color } => {
                let (x, y, fill) = (center.x + baseline * size, center.y, paint("fill", *color));
                write!(out, r#"<text transform="translate({x:.2} {y:.2}) rotate(-90)" font-size="{size}" "#)?;
                writeln!(out, r#"text-anchor="middle" {fill}>{}</text>"#, quick_xml::escape::escape(printable(text)))?;
            }
        }
    }
    writeln!(out, "</g>")
}

fn extent(rect: &Rect) -> String {
    let (min, size) = (rect.min, rect.size());
    format!(r#"x="{:.3}" y="{:.3}" width="{:.3}" height="{:.3}""#, min.x, min.y, size.x, size.y)
}

fn paint(attribute: &str, color: Color32) -> String {
    match color.to_srgba_unmultiplied() {
        [.., 0] => format!(r#"{attribute}="none""#),
        [red, green, blue, 255] => format!(r#"{attribute}="{}""#, hex([red, green, blue])),
        [red, green, blue, alpha] => {
            format!(
                r#"{attribute}="{}" {attribute}-opacity="{:.2}""#,
                hex([red, green, blue]),
                f32::from(alpha) / 255.0
            )
        }
    }
}

fn pen(stroke: Stroke) -> String {
    format!(r#"{} stroke-width="{}""#, paint("stroke", stroke.color), stroke.width)
}
