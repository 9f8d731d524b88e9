//! The steps that explain physically based shading.

use glam::Vec3;

use super::chain::{MapSample, Physical, Radiance};
use super::step::{Entry, Step, fixed, light_group, term};
use super::texture_steps;
use crate::base::Choice;
use crate::base::color::{to_linear, to_srgb};
use crate::data::MapKind;

/// What follows the base colour's texture units. `sample` is their picture's, if they have only multiplied by one.
pub fn steps(pbr: &Physical, sample: Option<Vec3>, alpha: f32) -> Vec<Step<'_>> {
    let mut entries = Vec::new();
    if let Some(sample) = sample {
        entries.extend([term("Factor", pbr.factor), term("× sample", to_linear(sample.extend(1.0)).truncate())]);
    }
    entries.push(Entry::Total("Linear", pbr.base_color));
    entries.push(Entry::Note("Colours are decoded from sRGB, since light adds up only when it is linear.".into()));
    let color = Some(to_srgb(pbr.base_color.extend(alpha)));
    let mut steps = vec![Step { title: "Base colour", detail: String::new(), color, entries }];
    for (index, map) in pbr.maps.iter().enumerate() {
        let shares_unit = |other: &&MapSample| other.texture.unit == map.texture.unit;
        if !pbr.maps[..index].iter().any(|earlier| shares_unit(&earlier)) {
            steps.push(map_step(map, pbr.maps.iter().filter(shares_unit).map(|other| other.kind.key()).collect()));
        }
    }
    let (title, detail, mut entries) = match (&pbr.radiance, pbr.shown_map) {
        (Some(radiance), _) => {
            steps.push(finish(pbr, radiance));
            ("Light", "physically based".to_owned(), light(pbr, radiance))
        }
        (None, Some(kind)) => ("Map alone", kind.key().to_owned(), Vec::new()),
        (None, None) => ("Light", "off".to_owned(), Vec::new()),
    };
    entries.push(Entry::Total(if pbr.radiance.is_some() { "In sRGB" } else { "Result" }, pbr.result));
    steps.push(Step { title, detail, color: Some(pbr.result.extend(alpha)), entries });
    steps
}

/// `kinds` names all the maps that take this sample.
fn map_step<'a>(map: &'a MapSample, kinds: Vec<&str>) -> Step<'a> {
    let title = match map.kind {
        _ if kinds.len() > 1 => "Maps",
        MapKind::Normal => "Normal map",
        MapKind::Roughness => "Roughness map",
        MapKind::Metallic => "Metallic map",
        MapKind::Occlusion => "Occlusion map",
        MapKind::Emissive => "Emissive map",
        MapKind::Specular => "Specular map",
    };
    let mut step = texture_steps::sampling(title, &map.texture);
    step.entries.splice(..0, (kinds.len() > 1).then(|| Entry::Fact("Holds", kinds.join(", "))));
    step
}

fn finish(pbr: &Physical, radiance: &Radiance) -> Step<'static> {
    let figure = |label, value: f32| Entry::Fact(label, fixed(value.into(), 3));
    let entries = vec![
        figure("Metallic", pbr.metallic),
        figure("Roughness", pbr.roughness),
        figure("Occlusion", pbr.occlusion),
        figure("N·V", radiance.n_dot_v),
        term("Non-metal F0", pbr.reflectance),
        Entry::Note("A metal reflects its base colour. A non-metal reflects F0 head-on, and scatters the rest.".into()),
    ];
    Step { title: "Material", detail: "metallic-roughness".into(), color: None, entries }
}

fn light(pbr: &Physical, radiance: &Radiance) -> Vec<Entry<'static>> {
    let mut entries = vec![
        term("Emission", pbr.emission),
        Entry::Group("Environment".into(), radiance.environment.clone().unwrap_or_else(|| "studio".into())),
        term("Diffuse", radiance.environment_diffuse),
        term("Specular", radiance.environment_specular),
    ];
    for (index, light) in radiance.lights.iter().enumerate() {
        entries.push(light_group(index, light));
        if light.is_on {
            entries.extend([term("Diffuse", light.diffuse), term("Specular", light.specular)]);
        }
    }
    entries.push(Entry::Total("Sum", radiance.sum));
    entries
}
