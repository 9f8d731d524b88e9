//! The Material panel.

use egui::Ui;

use super::appearance::{Appearance, say_whose};
use crate::base::Choice;
use crate::data::Material;
use crate::scene::{BlendFunction, Color, MaterialSettings, Object, ranges};
use crate::ui::widgets::{Row, Scale, Section, Setting};
use crate::ui::{Context, Selection};

/// Each preset's name, colour, highlight and shininess.
const PRESETS: [(&str, [f64; 4], [f64; 3], f64); 9] = [
    ("White", [1.0; 4], [0.0; 3], 0.0),
    ("Glossy white", [1.0; 4], [0.5; 3], 64.0),
    ("Clay", [0.76, 0.5, 0.38, 1.0], [0.05; 3], 4.0),
    ("Blue plastic", [0.12, 0.34, 0.8, 1.0], [0.6; 3], 48.0),
    ("Rubber", [0.16, 0.16, 0.17, 1.0], [0.12; 3], 8.0),
    ("Steel", [0.48, 0.5, 0.54, 1.0], [0.7, 0.72, 0.76], 36.0),
    ("Gold", [0.78, 0.58, 0.16, 1.0], [0.8, 0.7, 0.4], 40.0),
    ("Copper", [0.7, 0.34, 0.18, 1.0], [0.8, 0.55, 0.4], 28.0),
    ("Glass", [0.7, 0.85, 0.9, 0.35], [1.0; 3], 110.0),
];

pub fn show(ui: &mut Ui, context: &mut Context<'_>, subject: &Selection) {
    let Some(mut appearance) = Appearance::of(context, subject) else { return };
    ui.add_space(4.0);
    say_whose(ui, context, subject);
    let (settings, inherited) = (&mut appearance.material, &appearance.inherited.material);
    presets(ui, settings);
    Row::new("Unlit", "Shows the diffuse colour whatever the lights do.\nglDisable(GL_LIGHTING)")
        .checkbox(ui, Setting::over(&mut settings.unlit, inherited.unlit));
    Section::open("Colour").show(ui, |ui| colors(ui, settings, inherited));
    Section::open("Highlight").show(ui, |ui| {
        Row::new("Specular", "The colour of highlights. Black turns them off.\nglMaterialfv(GL_SPECULAR)")
            .color(ui, Setting::over(&mut settings.specular, inherited.specular.into()));
        Row::new("Shininess", "Higher values make smaller, sharper highlights.\nglMaterialf(GL_SHININESS)").slider(
            ui,
            Setting::over(&mut settings.shininess, inherited.shininess.into()),
            Scale::linear(ranges::EXPONENT),
        );
    });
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

fn presets(ui: &mut Ui, settings: &mut MaterialSettings) {
    let presets = PRESETS.map(|(name, color, [r, g, b], shininess)| {
        let preset = MaterialSettings {
            ambient: Some(Color([color[0], color[1], color[2], 1.0])),
            diffuse: Some(Color(color)),
            specular: Some(Color([r, g, b, 1.0])),
            emission: Some(Color::BLACK),
            shininess: Some(shininess),
            unlit: Some(false),
            color_material: settings.color_material,
        };
        (preset, name)
    });
    Row::new("Preset", "Sets every value below. “Original” removes your changes.").options(
        ui,
        Setting::new(settings, MaterialSettings::default()),
        [(MaterialSettings::default(), "Original")].into_iter().chain(presets),
    );
}

fn colors(ui: &mut Ui, settings: &mut MaterialSettings, inherited: &Material) {
    let own = Color::from(inherited.diffuse);
    Row::new("Diffuse", "The colour where light falls on the surface.\nglMaterialfv(GL_DIFFUSE)")
        .color(ui, Setting::over(&mut settings.diffuse, own));
    let mut diffuse = settings.diffuse.unwrap_or(own);
    let opacity = Row::new("Opacity", "Below 1, what lies behind shows through.\nThe alpha of GL_DIFFUSE");
    if opacity.slider(ui, Setting::new(&mut diffuse.0[3], own.0[3]), Scale::linear(ranges::FRACTION)) {
        settings.diffuse = Some(diffuse).filter(|diffuse| *diffuse != own);
    }
    Row::new("Ambient", "The colour under ambient light, which fills the shadows.\nglMaterialfv(GL_AMBIENT)")
        .color(ui, Setting::over(&mut settings.ambient, inherited.ambient.into()));
    Row::new("Emission", "Light that the surface gives off itself.\nglMaterialfv(GL_EMISSION)")
        .color(ui, Setting::over(&mut settings.emission, inherited.emission.into()));
}
