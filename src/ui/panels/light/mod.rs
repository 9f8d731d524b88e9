//! The Light panel.

mod environment;
mod fog;

use egui::Ui;
use glam::{DAffine3, DVec3, dvec3};

use crate::base::{Choice, choice, to_digits};
use crate::scene::{Light, Lighting, Shading, Space, Spot, View, ranges};
use crate::ui::Context;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, XYZ, buttons, note};

choice! {
    /// What a light's position and cone amount to.
    pub enum Kind { #[default] Distant = "distant", Point = "point", Spot = "spot" }
}

/// The light that the panel edits. The viewport shows the lights while the panel is open, and can choose another.
#[derive(Clone, Copy, Default)]
pub struct ShownLight {
    index: usize,
    /// The last in which the panel was laid out.
    pass: Option<u64>,
    chosen: Option<usize>,
}

impl ShownLight {
    fn with<R>(egui: &egui::Context, work: impl FnOnce(&mut Self) -> R) -> R {
        egui.data_mut(|data| work(data.get_temp_mut_or_default(egui::Id::unique("shown light"))))
    }

    /// `None` unless the panel is open.
    pub fn in_this_frame(egui: &egui::Context) -> Option<usize> {
        let pass = egui.cumulative_pass_nr();
        Self::with(egui, |shown| (shown.pass == Some(pass)).then_some(shown.index))
    }

    pub fn select(egui: &egui::Context, index: usize) {
        Self::with(egui, |shown| (shown.index, shown.chosen) = (index, Some(index)));
    }
}

pub fn show(ui: &mut Ui, context: &mut Context<'_>, selected: &mut usize) {
    environment::show(ui, context);
    let (view, radius) = (context.stage.view(context.viewport_size), context.stage.subject.radius);
    let (scene, radius) = (&mut *context.scene, if radius > 0.0 { radius } else { 1.0 });
    *selected = ShownLight::with(ui.ctx(), |shown| shown.chosen.take()).unwrap_or(*selected);
    Section::open("Lights").show(ui, |ui| {
        list(ui, &mut scene.lights, selected);
        // Resetting a light of the default rig gives that light back.
        let default = Light::default_rig().get(*selected).copied().unwrap_or_default();
        match scene.lights.get_mut(*selected) {
            Some(light) => {
                Row::new("On", "Switches this light on or off.\nglEnable(GL_LIGHTi)")
                    .named("Light on")
                    .checkbox(ui, &mut light.enabled);
                strength(ui, light, &default);
                placement(ui, light, &default, &view, radius);
                falloff(ui, light);
            }
            None => note(ui, "There are no lights, so only ambient light and emission show."),
        }
    });
    Section::open("Whole scene").show(ui, |ui| model(ui, &mut scene.lighting));
    let lighting = &mut scene.lighting;
    Section::open_if("Highlights", lighting.local_viewer || lighting.separate_specular).show(ui, |ui| {
        let tip = "Highlights use the true direction to the eye, so they move across a flat surface.\nglLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER)";
        Row::new("Local viewer", tip).checkbox(ui, &mut lighting.local_viewer);
        let tip = "Adds highlights after the textures, so that a dark picture does not dim them.\nglLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL)";
        Row::new("Separate", tip).named("Separate specular").checkbox(ui, &mut lighting.separate_specular);
    });
    Section::open_if("Fog", scene.fog.is_some()).show(ui, |ui| fog::show(ui, scene, view.distance(), radius));
    let pass = Some(ui.ctx().cumulative_pass_nr());
    ShownLight::with(ui.ctx(), |shown| (shown.index, shown.pass) = (*selected, pass));
}

fn model(ui: &mut Ui, lighting: &mut Lighting) {
    let default = Lighting::default();
    Row::new("Lighting", "Without it, a surface has its material's diffuse colour.\nglEnable(GL_LIGHTING)")
        .checkbox(ui, &mut lighting.enabled);
    let tip = "Where light is worked out: at vertices as in classic OpenGL, at every pixel, with each face's normal, or at each triangle's last vertex.\nglShadeModel(GL_SMOOTH or GL_FLAT)";
    let label = |shading: Shading| if shading == Shading::LastVertex { "GL_FLAT".into() } else { shading.label() };
    Row::new("Shading", tip).options(ui, &mut lighting.shading, Shading::ALL.iter().map(|&it| (it, label(it))));
    Row::new("Ambient", "Light that comes from everywhere.\nglLightModelfv(GL_LIGHT_MODEL_AMBIENT)")
        .named("Scene ambient")
        .color(ui, Setting::new(&mut lighting.ambient, default.ambient));
    Row::new("Two-sided", "Lights back faces as if they faced you.\nglLightModeli(GL_LIGHT_MODEL_TWO_SIDE)")
        .checkbox(ui, &mut lighting.two_sided);
}

fn list(ui: &mut Ui, lights: &mut Vec<Light>, selected: &mut usize) {
    let [add, remove, restore] = buttons(
        ui,
        [
            (
                "Add light",
                "Adds a light, up to OpenGL's eight.\nglEnable(GL_LIGHTi)",
                lights.len() < ranges::MAX_LIGHTS,
            ),
            ("Remove light", "Removes the light shown below.\nglDisable(GL_LIGHTi)", !lights.is_empty()),
            ("Defaults", "Goes back to a key light and a fill light.", *lights != Light::default_rig()),
        ],
    );
    *selected = (*selected).min(lights.len().saturating_sub(1));
    if add {
        *selected = lights.len();
        lights.push(Light { position: dvec3(0.6, 0.8, 0.5).extend(0.0), intensity: 0.5, ..Light::default() });
    } else if remove {
        lights.remove(*selected);
        *selected = selected.saturating_sub(1);
    } else if restore {
        (*lights, *selected) = (Light::default_rig(), 0);
    }
    if lights.len() > 1 {
        let numbers = (0..lights.len()).map(|index| (index, (index + 1).to_string()));
        Row::new("Light", "Which light the rows below change.").options(ui, selected, numbers);
    }
}

fn strength(ui: &mut Ui, light: &mut Light, default: &Light) {
    Row::new(
        "Intensity",
        "Multiplies the diffuse and specular colours. It may exceed 1.\nglLightfv(GL_DIFFUSE, GL_SPECULAR)",
    )
    .slider(ui, Setting::new(&mut light.intensity, default.intensity), Scale::linear(0.0..=3.0).typed(0.0..=1e6));
    Row::new("Diffuse", "The colour of the light.\nglLightfv(GL_DIFFUSE)")
        .color(ui, Setting::new(&mut light.diffuse, default.diffuse));
    Row::new("Specular", "The colour of its highlights.\nglLightfv(GL_SPECULAR)")
        .color(ui, Setting::new(&mut light.specular, default.specular));
    Row::new("Ambient", "What it adds to every surface, whichever way that faces.\nglLightfv(GL_AMBIENT)")
        .color(ui, Setting::new(&mut light.ambient, default.ambient));
}

fn placement(ui: &mut Ui, light: &mut Light, default: &Light, view: &View, radius: f64) {
    let mut kind = match light.spot {
        _ if light.is_directional() => Kind::Distant,
        Some(_) => Kind::Spot,
        None => Kind::Point,
    };
    let tip = "A distant light has only a direction; a spot shines in a cone.\nThe w of glLightfv(GL_POSITION)";
    if Row::new("Kind", tip).choice(ui, &mut kind) {
        let target = if light.space == Space::Eye { DVec3::NEG_Z * view.distance() } else { view.target };
        set_kind(light, kind, target, radius);
    }
    let tip = "Whether the light moves with the camera or stays in the scene.\nThe modelview matrix at glLightfv(GL_POSITION)";
    if Row::new("Fixed to", tip).options(ui, &mut light.space, [(Space::Eye, "Viewer"), (Space::World, "World")]) {
        let eye_from_world = view.eye_from_world();
        transform(light, if light.space == Space::Eye { eye_from_world } else { eye_from_world.inverse() });
    }
    let mut place = light.position.truncate();
    if light.is_directional() {
        let is_z_up = light.space == Space::World && view.up.z.abs() > view.up.y.abs();
        angles(ui, &mut place, default.position.truncate(), is_z_up);
        Row::new("Direction", "The way toward the light.\nglLightfv(GL_POSITION)")
            .numbers(ui, &mut place, XYZ, 0.01, ANY);
    } else {
        Row::new("Position", "Where the light is.\nglLightfv(GL_POSITION)").numbers(
            ui,
            &mut place,
            XYZ,
            radius / 50.0,
            ANY,
        );
    }
    light.position = place.extend(light.position.w);
}

/// Keeps the light on the same side of `target`, so that the picture changes little.
fn set_kind(light: &mut Light, kind: Kind, target: DVec3, radius: f64) {
    let place = if light.is_directional() {
        target + 3.0 * radius * light.position.truncate().normalize_or(DVec3::Z)
    } else {
        light.position.truncate() / light.position.w
    };
    let toward = tidy((place - target).normalize_or(DVec3::Z));
    light.position = if kind == Kind::Distant { toward.extend(0.0) } else { place.extend(1.0) };
    light.spot = (kind == Kind::Spot).then_some(Spot { direction: -toward, ..SPOT });
}

const SPOT: Spot = Spot { direction: DVec3::NEG_Z, cutoff: 15.0, exponent: 20.0 };

fn transform(light: &mut Light, new_from_old: DAffine3) {
    light.position = glam::DMat4::from(new_from_old) * light.position;
    if let Some(spot) = &mut light.spot {
        spot.direction = tidy(new_from_old.transform_vector3(spot.direction));
    }
}

fn tidy(direction: DVec3) -> DVec3 {
    (direction * 1e6).round() / 1e6
}

fn angles(ui: &mut Ui, direction: &mut DVec3, default: DVec3, is_z_up: bool) {
    let angles_of = |way: DVec3| {
        let way = if is_z_up { dvec3(way.x, way.z, -way.y) } else { way };
        [way.x.atan2(way.z), way.y.atan2(way.x.hypot(way.z))].map(|angle| to_digits(angle.to_degrees(), 4))
    };
    let ([mut around, mut above], default) = (angles_of(*direction), angles_of(default));
    let is_turned = Row::new("Around", "How far round to the right the light is.\nglLightfv(GL_POSITION)").slider(
        ui,
        Setting::new(&mut around, default[0]),
        Scale::linear(-180.0..=180.0).unit("°"),
    );
    // Short of the poles, where the other angle would be lost.
    let is_raised = Row::new("Above", "How high the light is.\nglLightfv(GL_POSITION)").slider(
        ui,
        Setting::new(&mut above, default[1]),
        Scale::linear(-89.0..=89.0).typed(-90.0..=90.0).unit("°"),
    );
    if is_turned || is_raised {
        let ((right, front), (up, level)) = (around.to_radians().sin_cos(), above.to_radians().sin_cos());
        let way = dvec3(right * level, up, front * level);
        *direction = if is_z_up { dvec3(way.x, -way.z, way.y) } else { way };
    }
}

fn falloff(ui: &mut Ui, light: &mut Light) {
    if !light.is_directional() {
        let tip = "The light is divided by constant + linear × distance + quadratic × distance².\nglLightf(GL_CONSTANT_ATTENUATION), and likewise LINEAR and QUADRATIC";
        let (attenuation, terms) =
            (Setting::new(&mut light.attenuation, DVec3::X), ["constant", "linear", "quadratic"]);
        Row::new("Attenuation", tip).numbers(ui, attenuation, terms, 0.005, 0.0..=*ANY.end());
    }
    let Some(spot) = &mut light.spot else { return };
    Row::new("Aim", "The way that the cone points.\nglLightfv(GL_SPOT_DIRECTION)").numbers(
        ui,
        &mut spot.direction,
        XYZ,
        0.005,
        ANY,
    );
    Row::new("Cutoff", "Half the cone's angle.\nglLightf(GL_SPOT_CUTOFF)").slider(
        ui,
        Setting::new(&mut spot.cutoff, SPOT.cutoff),
        Scale::linear(ranges::SPOT_CUTOFF).unit("°"),
    );
    Row::new("Exponent", "How quickly the light fades toward the cone's edge.\nglLightf(GL_SPOT_EXPONENT)").slider(
        ui,
        Setting::new(&mut spot.exponent, SPOT.exponent),
        Scale::linear(ranges::EXPONENT),
    );
}
