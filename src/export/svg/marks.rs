//! The overlay's marks as SVG elements.

use std::io::{self, Write};

use egui::Align;
use egui::epaint::{Color32, Rect, Stroke};

use super::hex;
use crate::figure::Mark;

/// From the middle of a row to its baseline, for each point of the font's size.
const BASELINE: f32 = 0.35;

/// `scale` is pixels to a point.
pub fn write(out: &mut dyn Write, marks: &[Mark], scale: f32) -> io::Result<()> {
    writeln!(out, r#"<g id="overlay" transform="scale({scale})" font-family="Ubuntu, Helvetica, Arial, sans-serif">"#)?;
    for (index, mark) in marks.iter().enumerate() {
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
                writeln!(out, r#"<rect {} {fill} shape-rendering="crispEdges"/>"#, extent(rect))?;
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
                let (x, y, fill) = (at.x, at.y + BASELINE * size, paint("fill", *color));
                // XML has no way to write control characters, or these two.
                let text = text.replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), " ");
                write!(out, r#"<text x="{x:.2}" y="{y:.2}" font-size="{size}" text-anchor="{anchor}" {fill}>"#)?;
                writeln!(out, "{}</text>", quick_xml::escape::escape(text))?;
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
