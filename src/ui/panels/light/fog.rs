//! The Light panel's section for fog.

use egui::Ui;

use crate::base::to_digits;
use crate::scene::{Fog, FogMode, Scene};
use crate::ui::widgets::{ANY, Row, Scale, Setting};

/// The subject is `distance` from the eye and has `radius`, which the sliders are made to suit.
pub fn show(ui: &mut Ui, scene: &mut Scene, distance: f64, radius: f64) {
    let [start, end, density] =
        [(distance - radius).max(0.0), distance + radius, 0.8 / distance].map(|value| to_digits(value, 3));
    let fresh = Fog { start, end: if end > start { end } else { 1.01 * start }, density, ..Fog::default() };
    Row::new("Fog", "Fades surfaces toward one colour with their distance from the eye.\nglEnable(GL_FOG)")
        .named("Fog on")
        .switch(ui, &mut scene.fog, fresh);
    let Some(fog) = &mut scene.fog else { return };
    let before = *fog;
    Row::new(
        "Mode",
        "How the fog thickens: evenly, as e^(−density × z), or with that exponent squared.\nglFogi(GL_FOG_MODE)",
    )
    .named("Fog mode")
    .choice(ui, &mut fog.mode);
    Row::new("Colour", "Distant surfaces vanish if it is the background's.\nglFogfv(GL_FOG_COLOR)")
        .named("Fog colour")
        .color(ui, Setting::over(&mut fog.color, scene.background));
    if fog.mode == FogMode::Linear {
        let scale = || Scale::linear(0.0..=to_digits(distance + 4.0 * radius, 2)).typed(ANY);
        Row::new("Start", "The distance up to which there is none.\nglFogf(GL_FOG_START)").slider(
            ui,
            &mut fog.start,
            scale(),
        );
        Row::new("End", "The distance from which there is only fog.\nglFogf(GL_FOG_END)").slider(
            ui,
            &mut fog.end,
            scale(),
        );
    } else {
        let scale = Scale::linear(0.0..=to_digits(3.0 / distance, 1)).typed(0.0..=*ANY.end());
        Row::new("Density", "How quickly it thickens.\nglFogf(GL_FOG_DENSITY)").slider(ui, &mut fog.density, scale);
    }
    // Linear fog divides by its length.
    if fog.mode == FogMode::Linear && fog.start == fog.end {
        let Fog { start, end, .. } = if before.start == before.end { fresh } else { before };
        (fog.start, fog.end) = (start, end);
    }
}
