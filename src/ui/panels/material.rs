//! The Material panel.

use egui::Ui;

use super::appearance::{Appearance, say_whose};
use crate::base::color::to_srgb;
use crate::base::{Choice, to_digits};
use crate::data::{MapKind, Material, PbrFactors};
use crate::scene::{BlendFunction, Color, MaterialModel, MaterialSettings, Object, ranges};
use crate::ui::widgets::{Row, Scale, Section, Setting, note};
use crate::ui::{Context, Selection};
use crate::workspace::ResolvedPbr;

/// Each preset's name, colour, highlight, shininess and how metallic it is.
type Preset = (&'static str, [f64; 4], [f64; 3], f64, f64);

const PRESETS: [Preset; 9] = [
    ("White", [1.0; 4], [0.0; 3], 0.0, 0.0),
    ("Glossy white", [1.0; 4], [0.5; 3], 64.0, 0.0),
    ("Clay", [0.76, 0.5, 0.38, 1.0], [0.05; 3], 4.0, 0.0),
    ("Blue plastic", [0.12, 0.34, 0.8, 1.0], [0.6; 3], 48.0, 0.0),
    ("Rubber", [0.16, 0.16, 0.17, 1.0], [0.12; 3], 8.0, 0.0),
    ("Steel", [0.48, 0.5, 0.54, 1.0], [0.7, 0.72, 0.76], 36.0, 1.0),
    ("Gold", [0.78, 0.58, 0.16, 1.0], [0.8, 0.7, 0.4], 40.0, 1.0),
    ("Copper", [0.7, 0.34, 0.18, 1.0], [0.8, 0.55, 0.4], 28.0, 1.0),
    ("Glass", [0.7, 0.85, 0.9, 0.35], [1.0; 3], 110.0, 0.0),
];

pub fn show(ui: &mut Ui, context: &mut Context<'_>, subject: &Selection) {
    let Some(mut appearance) = Appearance::of(context, subject) else { return };
    ui.add_space(4.0);
    say_whose(ui, context, subject);
    let pbr = appearance.is_pbr().then(|| Appearance::pbr(context, subject)).flatten();
    let (settings, inherited) = (&mut appearance.material, &appearance.inherited.material);
    let tip = "Classic is OpenGL's lighting equation. Physical is glTF's metallic-roughness model, with its maps and an environment.";
    let models = [(MaterialModel::Classic, "Classic"), (MaterialModel::Pbr, "Physical")];
    if Row::new("Model", tip).named("Material model").options(
        ui,
        Setting::over(&mut settings.model, appearance.inherited_model),
        models,
    ) {
        settings.show_map = None;
    }
    presets(ui, settings, pbr.is_some());
    Row::new("Unlit", "Shows the diffuse colour whatever the lights do.\nglDisable(GL_LIGHTING)")
        .checkbox(ui, Setting::over(&mut settings.unlit, inherited.unlit));
    Section::open("Colour").show(ui, |ui| colors(ui, settings, inherited, pbr.as_ref()));
    match &pbr {
        Some(pbr) => Section::open("Finish").show(ui, |ui| finish(ui, settings, pbr)),
        None => Section::open("Highlight").show(ui, |ui| highlight(ui, settings, inherited)),
    }
    if pbr.is_some() && context.scene.lighting.shading.is_at_vertices() {
        note(ui, "The Light panel has the shading at vertices, so this surface is drawn with classic lighting.");
    } else if pbr.is_some() && context.scene.object(subject.object).is_some_and(|object| object.contour.is_some()) {
        note(ui, "Contours must match their legend, so this surface is drawn with classic lighting.");
    }
    let is_used = settings.color_material.is_some();
    let color_material = Setting::over(&mut settings.color_material, appearance.inherited.color_material);
    Section::open_if("Vertex colours", is_used).show(ui, |ui| {
        let tip = "What a vertex's colour does: it multiplies the ambient and diffuse colours, is ignored, or replaces the one named. A mesh without colours uses its diffuse colour.\nglColorMaterial";
        Row::new("Colour material", tip).choice(ui, color_material);
    });
    appearance.store(context, subject);
    context.edit(Some(subject.object), |object| {
        let is_used = object.blend.is_some() || object.alpha_test.is_some();
        Section::open_if("Blending", is_used).show(ui, |ui| blending(ui, object));
    });
}

fn blending(ui: &mut Ui, object: &mut Object) {
    let [source, destination] = object.blend.unwrap_or_default().factors().map(|factor| factor.key().to_uppercase());
    let tip =
        format!("How the whole object is laid over what lies behind it.\nglBlendFunc(GL_{source}, GL_{destination})");
    Row::new("Function", &tip)
        .named("Blend function")
        .choice(ui, Setting::over(&mut object.blend, BlendFunction::Alpha));
    Row::new("Alpha test", "Drops the fragments whose alpha is too low.\nglEnable(GL_ALPHA_TEST)").switch(
        ui,
        &mut object.alpha_test,
        0.5,
    );
    if let Some(reference) = &mut object.alpha_test {
        let row = Row::new("Keep above", "Fragments with more alpha than this are kept.\nglAlphaFunc(GL_GREATER)");
        row.slider(ui, Setting::new(reference, 0.5), Scale::linear(ranges::FRACTION));
    }
}

fn highlight(ui: &mut Ui, settings: &mut MaterialSettings, inherited: &Material) {
    Row::new("Specular", "The colour of highlights. Black turns them off.\nglMaterialfv(GL_SPECULAR)")
        .color(ui, Setting::over(&mut settings.specular, inherited.specular.into()));
    Row::new("Shininess", "Higher values make smaller, sharper highlights.\nglMaterialf(GL_SHININESS)").slider(
        ui,
        Setting::over(&mut settings.shininess, inherited.shininess.into()),
        Scale::linear(ranges::EXPONENT),
    );
}

fn finish(ui: &mut Ui, settings: &mut MaterialSettings, inherited: &ResolvedPbr) {
    let mut slider = |label, tip, setting: &mut Option<f64>, factor: f32, scale| {
        Row::new(label, tip).slider(ui, Setting::over(setting, to_digits(factor.into(), 6)), scale);
    };
    let (factors, share) = (inherited.factors, || Scale::linear(ranges::FRACTION));
    let tip = "A metal mirrors its surroundings in its base colour. It multiplies any metallic map.\nmetallicFactor";
    slider("Metallic", tip, &mut settings.metallic, factors.metallic, share());
    let tip = "Higher values blur reflections. It multiplies any roughness map.\nroughnessFactor";
    slider("Roughness", tip, &mut settings.roughness, factors.roughness, share());
    if inherited.map(MapKind::Normal).is_some() {
        let tip = "How steep the normal map makes the surface.\nnormalTexture.scale";
        slider(
            "Relief",
            tip,
            &mut settings.normal_scale,
            factors.normal_scale,
            Scale::linear(0.0..=4.0).typed(ranges::ANY),
        );
    }
    if inherited.map(MapKind::Occlusion).is_some() {
        let tip = "How much the occlusion map darkens the environment's light.\nocclusionTexture.strength";
        slider("Occlusion", tip, &mut settings.occlusion_strength, factors.occlusion_strength, share());
    }
}

fn presets(ui: &mut Ui, settings: &mut MaterialSettings, is_pbr: bool) {
    let MaterialSettings { model, show_map, maps, .. } = settings.clone();
    let original = MaterialSettings { model, show_map, maps, ..MaterialSettings::default() };
    let presets = PRESETS.map(|(name, color, [r, g, b], shininess, metallic)| {
        // A metal is all highlight, so its base colour is brighter than its classic diffuse one.
        let color = if is_pbr && metallic > 0.0 {
            [r + 0.2, g + 0.18, b + 0.15, 1.0].map(|it| to_digits(it, 3))
        } else {
            color
        };
        let preset = MaterialSettings {
            ambient: Some(Color([color[0], color[1], color[2], 1.0])),
            diffuse: Some(Color(color)),
            specular: Some(Color([r, g, b, 1.0])),
            emission: Some(Color::BLACK),
            shininess: Some(shininess),
            unlit: Some(false),
            color_material: settings.color_material,
            metallic: is_pbr.then_some(metallic),
            roughness: is_pbr.then(|| to_digits(PbrFactors::roughness_for_exponent(shininess as f32).into(), 2)),
            ..original.clone()
        };
        (preset, name)
    });
    Row::new("Preset", "Sets every value below. “Original” removes your changes.").options(
        ui,
        Setting::new(settings, original.clone()),
        [(original, "Original")].into_iter().chain(presets),
    );
}

fn colors(ui: &mut Ui, settings: &mut MaterialSettings, inherited: &Material, pbr: Option<&ResolvedPbr>) {
    let own = Color::from(inherited.diffuse);
    Row::new(
        if pbr.is_some() { "Base colour" } else { "Diffuse" },
        "The colour where light falls on the surface.\nglMaterialfv(GL_DIFFUSE)",
    )
    .color(ui, Setting::over(&mut settings.diffuse, own));
    let mut diffuse = settings.diffuse.unwrap_or(own);
    let opacity = Row::new("Opacity", "Below 1, what lies behind shows through.\nThe alpha of GL_DIFFUSE");
    if opacity.slider(ui, Setting::new(&mut diffuse.0[3], own.0[3]), Scale::linear(ranges::FRACTION)) {
        settings.diffuse = Some(diffuse).filter(|diffuse| *diffuse != own);
    }
    if pbr.is_none() {
        Row::new("Ambient", "The colour under ambient light, which fills the shadows.\nglMaterialfv(GL_AMBIENT)")
            .color(ui, Setting::over(&mut settings.ambient, inherited.ambient.into()));
    }
    let emission = pbr.map_or(inherited.emission, |pbr| to_srgb(pbr.factors.emission.extend(1.0)).truncate());
    Row::new("Emission", "Light that the surface gives off itself.\nglMaterialfv(GL_EMISSION)")
        .color(ui, Setting::over(&mut settings.emission, emission.into()));
}
