//! An explanation as steps that people read, for the panel and the command line alike.

use std::fmt;

use glam::{DVec2, DVec3, Vec3, Vec4, Vec4Swizzles};

use super::chain::{BandClass, Banding, Explanation, Illumination, Layer, LevelSample, Texturing};
use crate::base::{Choice, format_value, to_digits};
use crate::data::Filter;
use crate::scene::{Color, Environment, Shading};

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

fn term(label: &str, color: Vec3) -> Entry<'static> {
    Entry::Term(label.to_owned(), color)
}

impl Layer {
    /// Its part's name, or else its object's.
    pub fn name(&self) -> &str {
        self.part.as_ref().unwrap_or(&self.object)
    }

    /// How the layer got its colour.
    pub fn steps(&self) -> Vec<Step<'_>> {
        let plain = |title, detail, color: Vec4| Step {
            title,
            detail,
            color: Some(color),
            entries: vec![Entry::Total("Result", color.xyz())],
        };
        let mut steps = vec![self.surface()];
        steps.extend(self.diagnostic.is_none().then(|| self.light()));
        steps.extend(self.texture.as_ref().map(|texture| sampling(texture, self.uv)));
        steps.extend(match self.diagnostic {
            Some((view, color)) => Some(plain("Diagnostic view", view.label(), color.extend(1.0))),
            None => self.texture.as_ref().map(|texture| environment(texture, self.primary)),
        });
        let so_far = steps.last().and_then(|step| step.color).unwrap_or(self.primary);
        steps.extend(self.band.as_ref().map(|band| banding(band, so_far)));
        steps.extend(self.is_on_graticule.then(|| plain("Graticule", String::new(), self.color)));
        steps
    }

    fn surface(&self) -> Step<'_> {
        let side = if self.is_front { "front" } else { "back" };
        let entries = [
            self.part.clone().map(|part| Entry::Fact("Part", part)),
            Some(Entry::Fact("Triangle", format!("{}, {side} face", self.triangle))),
            Some(Entry::Fact("Position", position(self.position))),
            Some(Entry::Fact("Normal", self.normal.to_array().map(|part| fixed(part.into(), 3)).join(", "))),
        ];
        Step {
            title: "Surface",
            detail: self.object.clone(),
            color: None,
            entries: entries.into_iter().flatten().collect(),
        }
    }

    fn light(&self) -> Step<'_> {
        let (detail, mut entries) = match &self.lighting {
            Some(lighting) => {
                (format!("{} shading", lighting.shading.key()), light_terms(lighting, self.primary.xyz()))
            }
            None => ("off".to_owned(), vec![Entry::Total("Diffuse", self.primary.xyz())]),
        };
        entries.extend(alpha(self.primary));
        Step { title: "Light", detail, color: Some(self.primary), entries }
    }
}

fn light_terms(lighting: &Illumination, clamped: Vec3) -> Vec<Entry<'static>> {
    let mut entries = vec![term("Emission", lighting.emission), term("Scene ambient", lighting.scene_ambient)];
    for (index, light) in lighting.lights.iter().enumerate() {
        let mut figures = format!("N·L {}", fixed(light.n_dot_l.into(), 3));
        if (light.strength - 1.0).abs() > 5e-4 {
            figures += &format!(", strength {:.3}", light.strength);
        }
        entries.push(Entry::Group(format!("Light {}", index + 1), figures));
        entries.extend([
            term("Ambient", light.ambient),
            term("Diffuse", light.diffuse),
            term("Specular", light.specular),
        ]);
    }
    entries.push(Entry::Total("Sum", lighting.sum));
    if !lighting.sum.abs_diff_eq(clamped, 5e-4) {
        entries.push(Entry::Total("Clamped", clamped));
    }
    if lighting.shading == Shading::Vertex {
        entries.push(Entry::Note("Each figure is worked out at the triangle's corners, then interpolated.".into()));
    }
    entries
}

fn sampling(texture: &Texturing, uv: Option<DVec2>) -> Step<'_> {
    let [width, height] = texture.size;
    // Enough decimals to tell one texel from the next.
    let pair =
        |uv: DVec2| uv.to_array().map(|part| fixed(part, (width.max(height).ilog10() as usize + 2).max(4))).join(", ");
    let uv = uv.unwrap_or_default();
    let mut entries = vec![Entry::Fact("uv", pair(uv))];
    if texture.placed_uv != uv {
        entries.push(Entry::Fact("Placed", pair(texture.placed_uv)));
    }
    let texel = texture.texel.map_or("the border".into(), |[x, y]| format!("{x}, {y} of {width}×{height}"));
    let scale = match texture.lod {
        lod if lod > 0.0 => format!("{lod:.2}, minified {}×", to_digits(lod.exp2().into(), 3)),
        lod if lod > -20.0 => format!("{}, magnified {}×", fixed(lod.into(), 2), to_digits((-lod).exp2().into(), 3)),
        _ => "none: uv does not change".into(),
    };
    let filter = match (texture.filter, texture.levels.len()) {
        (Filter::Nearest, 1) => "the nearest texel",
        (Filter::Nearest, _) => "nearest, in two levels",
        (Filter::Linear, 1) => "bilinear",
        (Filter::Linear, _) => "trilinear",
    };
    entries.extend([
        Entry::Fact("Wrapped", pair(texture.wrapped_uv)),
        Entry::Fact("Texel", texel),
        Entry::Fact("LOD", scale),
        Entry::Fact("Filter", filter.into()),
        Entry::Texels(&texture.levels),
    ]);
    if texture.samples > 1 {
        let count = texture.samples;
        entries.push(Entry::Note(format!("Anisotropic filtering averages {count} such samples along the pixel.")));
    }
    entries.push(Entry::Total("Sample", texture.sample.xyz()));
    entries.extend(alpha(texture.sample));
    Step { title: "Texture", detail: texture.picture.clone(), color: Some(texture.sample), entries }
}

/// The formulas only name the figures. Each result is the shader's.
fn environment(texture: &Texturing, lit: Vec4) -> Step<'static> {
    let Texturing { sample, env, env_color, result, .. } = *texture;
    let formula = |lit: &str, sample: &str, constant: &str, alpha: &str| match env {
        Environment::Replace => sample.to_owned(),
        Environment::Modulate => format!("{lit} × {sample}"),
        Environment::Decal => format!("mix({lit}, {sample}, {alpha})"),
        Environment::Blend => format!("mix({lit}, {constant}, {sample})"),
        _ => format!("min({lit} + {sample}, 1)"),
    };
    let figure = |value: f32| format!("{value:.3}");
    let mut entries = vec![Entry::Working(format!("  {}", formula("light", "sample", "colour", "alpha")))];
    for (k, channel) in ["R", "G", "B"].into_iter().enumerate() {
        let filled = formula(&figure(lit[k]), &figure(sample[k]), &figure(env_color[k]), &figure(sample.w));
        entries.push(Entry::Working(format!("{channel} {filled} = {:.3}", result[k])));
    }
    if lit.w.min(sample.w) < OPAQUE {
        let filled = match env {
            Environment::Replace if texture.has_alpha => "the sample's".to_owned(),
            Environment::Replace | Environment::Decal => "the material's".to_owned(),
            _ => format!("{:.3} × {:.3}", lit.w, sample.w),
        };
        entries.push(Entry::Working(format!("A {filled} = {:.3}", result.w)));
    }
    if matches!(env, Environment::Decal | Environment::Blend) {
        entries.push(Entry::Note("mix(a, b, t) is a × (1 − t) + b × t.".into()));
    }
    Step { title: "Environment", detail: env.key().to_owned(), color: Some(result), entries }
}

fn banding(band: &Banding, under: Vec4) -> Step<'static> {
    let class = match band.class {
        BandClass::Below { to } => format!("below {}", format_value(to)),
        BandClass::Above { from } => format!("above {}", format_value(from)),
        BandClass::Band { index, count, from, to } => {
            format!("{} of {count}: {} to {}", index + 1, format_value(from), format_value(to))
        }
        BandClass::Missing => "none".into(),
    };
    let unit = band.unit.as_ref().filter(|_| band.value.is_some()).map(|unit| format!(" {unit}")).unwrap_or_default();
    let mut entries = vec![
        Entry::Fact("Value", format_value(band.value.unwrap_or(f64::NAN)) + &unit),
        Entry::Fact("Band", class),
        term("Surface", under.xyz()),
        term("× band", band.color),
        Entry::Total("Result", band.result),
    ];
    if band.is_mixed {
        entries.push(Entry::Note("The band's colour is blended with its neighbour's here.".into()));
    }
    if band.isoline > 0.0 {
        entries.push(Entry::Note(format!("An isoline covers {} of the pixel.", percent(band.isoline))));
    }
    Step { title: "Contours", detail: band.field.clone(), color: Some(band.result.extend(under.w)), entries }
}

impl Explanation {
    /// How the layers became the pixel.
    pub fn closing_steps(&self) -> Vec<Step<'static>> {
        let mut steps = Vec::new();
        let color = Some(self.blended.extend(1.0));
        if self.layers.is_empty() {
            let entries = vec![Entry::Note("No surface covers the centre of this pixel.".into())];
            steps.push(Step { title: "Background", detail: String::new(), color, entries });
        } else if self.layers[0].color.w < 1.0 {
            let named =
                |layer: &Layer| Entry::Term(format!("{} {}", percent(layer.share), layer.name()), layer.color.xyz());
            let mut entries: Vec<_> = self.layers.iter().map(named).collect();
            let left: f32 = self.layers.iter().map(|layer| 1.0 - layer.color.w).product();
            entries.extend((left > 0.0).then(|| Entry::Term(format!("{} background", percent(left)), self.background)));
            entries.push(Entry::Total("Result", self.blended));
            steps.push(Step { title: "Blending", detail: "front to back".into(), color, entries });
        }
        if let Some(samples) = self.samples {
            let corners = ["Top left", "Top right", "Bottom left", "Bottom right"].into_iter().zip(samples);
            let mut entries: Vec<_> = corners.map(|(corner, color)| term(corner, color)).collect();
            entries.push(Entry::Total("Mean", self.result));
            entries.push(Entry::Note(
                "Where surfaces blend, the steps above run for each quarter of a pixel. They are shown for its centre."
                    .into(),
            ));
            let color = Some(self.result.extend(1.0));
            steps.push(Step { title: "Antialiasing", detail: "four samples".into(), color, entries });
        }
        let (pixel, [r, g, b]) = (Color::from_rgb8(self.color()), self.color());
        let mut entries = vec![Entry::Fact("Bytes", format!("{r}, {g}, {b}"))];
        entries.extend(self.difference.clone().map(Entry::Note));
        steps.push(Step { title: "Pixel", detail: pixel.to_hex(), color: Some(pixel.rgba()), entries });
        steps
    }
}

/// An alpha below this shows in three decimals.
const OPAQUE: f32 = 0.9995;

fn alpha(color: Vec4) -> Option<Entry<'static>> {
    (color.w < OPAQUE).then(|| Entry::Fact("Alpha", format!("{:.3}", color.w)))
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// With no minus sign on a zero.
fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}

/// Five digits of the largest coordinate, or millimetres if that is more.
fn position(point: DVec3) -> String {
    let decimals = (4.0 - point.abs().max_element().log10().floor()).max(3.0);
    point
        .to_array()
        .map(|part| if decimals > 9.0 { format_value(part) } else { fixed(part, decimals as usize) })
        .join(", ")
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, layer) in self.layers.iter().enumerate() {
            if self.layers.len() > 1 {
                writeln!(out, "== Layer {} of {} ==", index + 1, self.layers.len())?;
            }
            layer.steps().iter().try_for_each(|step| writeln!(out, "{step}"))?;
        }
        out.write_str(&self.closing_steps().iter().map(Step::to_string).collect::<Vec<_>>().join("\n"))
    }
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
