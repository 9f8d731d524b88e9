//! One step of an explanation, and its form as text.

use std::fmt;

use glam::{Vec3, Vec4};

use super::chain::{LevelSample, LightParts};

pub struct Step<'a> {
    pub title: &'static str,
    /// A few words beside the title.
    pub detail: String,
    /// The colour that the step hands on.
    pub color: Option<Vec4>,
    pub entries: Vec<Entry<'a>>,
}

pub enum Entry<'a> {
    Fact(&'static str, String),
    /// The name of the terms that follow, and some figures.
    Group(String, String),
    Term(String, Vec3),
    /// What the entries above come to.
    Total(&'static str, Vec3),
    /// A line of arithmetic.
    Working(String),
    Texels(&'a [LevelSample]),
    Note(String),
}

pub fn term(label: &str, color: Vec3) -> Entry<'static> {
    Entry::Term(label.to_owned(), color)
}

/// The heading of the terms of the light numbered `index` from 0.
pub fn light_group(index: usize, light: &LightParts) -> Entry<'static> {
    let mut figures = format!("N·L {}", fixed(light.n_dot_l.into(), 3));
    if (light.strength - 1.0).abs() > 5e-4 {
        figures += &format!(", strength {:.3}", light.strength);
    }
    Entry::Group(format!("Light {}", index + 1), if light.is_on { figures } else { "off".into() })
}

/// An alpha below this shows in three decimals.
pub const OPAQUE: f32 = 0.9995;

pub fn alpha(color: Vec4) -> Option<Entry<'static>> {
    (color.w < OPAQUE).then(|| Entry::Fact("Alpha", format!("{:.3}", color.w)))
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// With no minus sign on a zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}{}{}", self.title, if self.detail.is_empty() { "" } else { ": " }, self.detail)?;
        let channels = |color: &Vec3| format!("{:.3}  {:.3}  {:.3}", color.x, color.y, color.z);
        for entry in &self.entries {
            match entry {
                Entry::Fact(label, text) => writeln!(out, "  {label:17} {text}"),
                Entry::Group(label, text) => writeln!(out, "  {label:17} {text}"),
                Entry::Term(label, color) => writeln!(out, "    {label:15} {}", channels(color)),
                Entry::Total(label, color) => writeln!(out, "  {label:17} {}", channels(color)),
                Entry::Working(text) | Entry::Note(text) => writeln!(out, "  {text}"),
                Entry::Texels(levels) => levels.iter().try_for_each(|level| write!(out, "{level}")),
            }?;
        }
        Ok(())
    }
}

impl fmt::Display for LevelSample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "  Level {:<11} {}×{}, {}", self.level, self.size[0], self.size[1], percent(self.weight))?;
        for tap in &self.taps {
            let place = tap.texel.map_or("border".into(), |[x, y]| format!("{x}, {y}"));
            let color = tap.color.map_or("not read yet".into(), |[r, g, b, a]| format!("{r:3} {g:3} {b:3} {a:3}"));
            writeln!(out, "    {place:15} {color}  × {:.3}", tap.weight)?;
        }
        Ok(())
    }
}
