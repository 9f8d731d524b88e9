//! The light from all around, for physically based materials.

use egui::Ui;

use crate::formats::images;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, buttons};
use crate::ui::{Context, FileChoice};

/// It shows nothing until some material is shaded physically.
pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let mut materials = context.stage.main_pane().drawables.iter().flat_map(|it| it.materials.iter().flatten());
    let (environment, mut opens) = (&mut context.scene.lighting.environment, false);
    if environment.file.is_none() && !materials.any(|resolved| resolved.pbr.is_some()) {
        return;
    }
    Section::open("Environment").show(ui, |ui| {
        let name = environment.file.as_ref().and_then(|file| file.file_name()).map(|name| name.to_string_lossy());
        Row::new("Source", "What physically based materials are lit by and mirror.")
            .fact(ui, name.as_deref().unwrap_or("Studio"));
        let [open, restore] = buttons(
            ui,
            [
                ("Open panorama…", "Chooses an HDR, EXR or other picture in latitude and longitude.", true),
                (
                    "Studio",
                    "Goes back to the built-in studio, which moves with the viewer.",
                    environment.file.is_some(),
                ),
            ],
        );
        opens = open;
        environment.file.take_if(|_| restore);
        let scale = Scale::linear(0.0..=4.0).typed(0.0..=1e6);
        Row::new("Intensity", "Multiplies the environment's light.").named("Environment intensity").slider(
            ui,
            Setting::new(&mut environment.intensity, 1.0),
            scale,
        );
        let scale = Scale::linear(-180.0..=180.0).typed(ANY).unit("°");
        Row::new("Rotation", "Turns the environment about the vertical.").named("Environment rotation").slider(
            ui,
            Setting::new(&mut environment.rotation, 0.0),
            scale,
        );
        Row::new("With lights", "Whether the lights add to it. A panorama has a sun of its own.")
            .checkbox(ui, Setting::over(&mut environment.with_lights, environment.file.is_none()));
    });
    if opens {
        let choice = FileChoice::open("Open a panorama").filter("Pictures", images::EXTENSIONS);
        context.choose_file(choice, |context, file| context.scene.lighting.environment.file = Some(file));
    }
}
