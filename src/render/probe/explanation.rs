//! An explanation as steps that people read, for the panel and the command line alike.

use std::fmt;

use glam::{DVec3, Vec3, Vec4, Vec4Swizzles};

use super::chain::{AlphaTest, BandClass, Banding, Explanation, Fogging, Illumination, Layer, PrimitiveKind};
use super::step::{Entry, Step, alpha, fixed, light_group, percent, term};
use super::{blending, pbr_steps, texture_steps};
use crate::base::{Choice, format_value, to_digits};
use crate::scene::{BlendFunction, Color, FogMode, Shading};

impl Layer {
    /// How the layer got its colour.
    pub fn steps(&self) -> Vec<Step<'_>> {
        let mut steps = vec![self.surface()];
        let has_environments = self.diagnostic.is_none() && self.pbr.as_ref().is_none_or(|pbr| pbr.is_layered);
        steps.extend(has_environments.then(|| self.light()));
        let mut color = self.primary;
        for (index, texture) in self.textures().enumerate() {
            let is_covered = texture.overlay.is_none_or(|it| it.coverage > 0.0);
            steps.extend(is_covered.then(|| texture_steps::sampling(texture_steps::TITLES[texture.unit], texture)));
            let name = if index > 0 {
                "previous"
            } else if self.pbr.is_some() {
                "factor"
            } else {
                "light"
            };
            steps.extend(has_environments.then(|| texture_steps::environment(texture, name, color)));
            color = texture.result;
        }
        if let Some(pbr) = &self.pbr {
            let sample = self.texture.as_ref().filter(|_| !pbr.is_layered).map(|texture| texture.sample.xyz());
            steps.extend(pbr_steps::steps(pbr, sample, color.w));
        }
        color.w = if self.diagnostic.is_some() { 1.0 } else { color.w };
        let ending_in = |title, detail, mut entries: Vec<_>, result: Vec3| {
            entries.push(Entry::Total("Result", result));
            Step { title, detail, color: Some(result.extend(color.w)), entries }
        };
        steps.extend(self.diagnostic.map(|(view, result)| ending_in("Diagnostic view", view.label(), vec![], result)));
        let so_far = |steps: &[Step<'_>]| steps.last().and_then(|step| step.color).unwrap_or(color);
        steps.extend(self.band.as_ref().map(|band| banding(band, so_far(&steps))));
        steps.extend(self.flow.map(|flow| {
            let streak = format!("{} {}", percent(flow.streak.abs()), if flow.streak < 0.0 { "dark" } else { "light" });
            let note = Entry::Note("A streak is noise averaged along the flow through this pixel.".into());
            ending_in("Flow texture", String::new(), vec![Entry::Fact("Streak", streak), note], flow.result)
        }));
        steps.extend(self.color_sum.map(|sum| {
            let terms = vec![term("Surface", so_far(&steps).xyz()), term("+ specular", sum.secondary)];
            let mut step = ending_in("Highlight", "separate specular".into(), terms, sum.result);
            let note = || Entry::Note("It is clamped to 1 after any fog.".into());
            step.entries.extend((sum.result.max_element() > 1.0).then(note));
            step
        }));
        steps.extend(self.is_on_graticule.then(|| ending_in("Graticule", String::new(), vec![], self.unfogged)));
        steps.extend(self.fog.map(|fogging| fog(fogging, self.unfogged, self.color.with_w(color.w))));
        steps.extend(self.alpha_test.map(|test| alpha_test(test, "kept".into())));
        steps
    }

    fn surface(&self) -> Step<'_> {
        let (index, side) = (self.triangle, if self.is_front { "front" } else { "back" });
        let (title, primitive) = match self.primitive {
            PrimitiveKind::Triangle => ("Surface", Entry::Fact("Triangle", format!("{index}, {side} face"))),
            PrimitiveKind::Segment => ("Line", Entry::Fact("Segment", index.to_string())),
            PrimitiveKind::Point => ("Cloud", Entry::Fact("Point", index.to_string())),
        };
        let has_normal = self.primitive == PrimitiveKind::Triangle || self.lighting.is_some();
        let entries = [
            self.part.clone().map(|part| Entry::Fact("Part", part)),
            Some(primitive),
            Some(Entry::Fact("Position", position(self.position))),
            has_normal
                .then(|| Entry::Fact("Normal", self.normal.to_array().map(|part| fixed(part.into(), 3)).join(", "))),
        ];
        Step { title, detail: self.object.clone(), color: None, entries: entries.into_iter().flatten().collect() }
    }

    fn light(&self) -> Step<'_> {
        let (detail, mut entries) = match &self.lighting {
            None if self.pbr.is_some() => (String::new(), vec![Entry::Total("In sRGB", self.primary.xyz())]),
            Some(lighting) => (
                format!("{} shading", lighting.shading.label().to_lowercase()),
                light_terms(lighting, self.primary.xyz()),
            ),
            None => ("off".to_owned(), vec![Entry::Total("Diffuse", self.primary.xyz())]),
        };
        entries.extend(alpha(self.primary));
        if self.primitive == PrimitiveKind::Point {
            entries.push(Entry::Note(
                "Lights do not apply to points. This is the point's colour times any depth shading.".into(),
            ));
        }
        Step { title: if self.pbr.is_some() { "Factor" } else { "Light" }, detail, color: Some(self.primary), entries }
    }
}

fn light_terms(lighting: &Illumination, clamped: Vec3) -> Vec<Entry<'static>> {
    let mut entries =
        Vec::from_iter(lighting.color_material.map(|mode| Entry::Fact("Vertex colour", mode.label().to_lowercase())));
    entries.extend(lighting.local_viewer.then(|| Entry::Fact("Viewer", "local".into())));
    entries.extend([term("Emission", lighting.emission), term("Scene ambient", lighting.scene_ambient)]);
    for (index, light) in lighting.lights.iter().enumerate() {
        entries.push(light_group(index, light));
        if light.is_on {
            entries.extend([
                term("Ambient", light.ambient),
                term("Diffuse", light.diffuse),
                term("Specular", light.specular),
            ]);
        }
    }
    entries.push(Entry::Total("Sum", lighting.sum));
    if !lighting.sum.abs_diff_eq(clamped, 5e-4) {
        entries.push(Entry::Total("Clamped", clamped));
    }
    let notes = [
        lighting
            .separate_specular
            .then_some("The specular terms are left out of the sum, and added after the textures."),
        match lighting.shading {
            Shading::Vertex => Some("Each figure is worked out at the triangle's corners, then interpolated."),
            Shading::LastVertex => {
                Some("Each figure is worked out at the triangle's last corner, for the whole triangle.")
            }
            Shading::Pixel | Shading::Flat => None,
        },
    ];
    entries.extend(notes.into_iter().flatten().map(|note| Entry::Note(note.into())));
    entries
}

fn fog(Fogging { settings, distance, factor }: Fogging, surface: Vec3, result: Vec4) -> Step<'static> {
    let [distance, start, end, density] =
        [distance.into(), settings.start, settings.end, settings.density].map(|it| to_digits(it, 4).to_string());
    let formula = match settings.mode {
        FogMode::Linear => format!("({end} − {distance}) / ({end} − {start})"),
        FogMode::Exp => format!("exp(−{density} × {distance})"),
        FogMode::Exp2 => format!("exp(−({density} × {distance})²)"),
    };
    let is_clamped = settings.mode == FogMode::Linear && (factor == 0.0 || factor == 1.0);
    let entries = vec![
        Entry::Fact("Distance", distance),
        Entry::Working(format!("f {formula}{} {factor:.3}", if is_clamped { ", clamped to" } else { " =" })),
        term(&format!("{} surface", percent(factor)), surface),
        term(&format!("{} fog", percent(1.0 - factor)), settings.color.map_or(Vec3::ZERO, Color::rgb)),
        Entry::Total("Result", result.xyz()),
    ];
    Step { title: "Fog", detail: settings.mode.key().to_owned(), color: Some(result), entries }
}

fn alpha_test(AlphaTest { alpha, reference }: AlphaTest, detail: String) -> Step<'static> {
    let verdict = if alpha > reference { "is greater than" } else { "is not greater than" };
    let entries = vec![Entry::Working(format!("Alpha {alpha:.3} {verdict} {reference:.3}"))];
    Step { title: "Alpha test", detail, color: None, entries }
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
    if band.is_under_decal {
        entries.push(Entry::Note("A decal lies over the band here, and takes that much of its colour away.".into()));
    }
    if band.isoline > 0.0 {
        entries.push(Entry::Note(format!("An isoline covers {} of the pixel.", percent(band.isoline))));
    }
    Step { title: "Contours", detail: band.field.clone(), color: Some(band.result.extend(under.w)), entries }
}

impl Explanation {
    /// How the layers became the pixel.
    pub fn closing_steps(&self) -> Vec<Step<'static>> {
        let mut steps: Vec<_> =
            self.dropped.iter().map(|it| alpha_test(it.test, format!("{} is dropped", it.object))).collect();
        let color = Some(self.blended.extend(1.0));
        if self.layers.is_empty() {
            let entries = vec![Entry::Note("No surface covers the centre of this pixel.".into())];
            steps.push(Step { title: "Background", detail: String::new(), color, entries });
        } else if self.layers.iter().any(|layer| !matches!(layer.blend, BlendFunction::Alpha | BlendFunction::Off)) {
            let entries = blending::entries(&self.layers, self.background);
            steps.push(Step { title: "Blending", detail: "in the order of drawing".into(), color, entries });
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
                "Where surfaces blend or points show, the steps above run for each quarter of a pixel. They are shown for its centre."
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
