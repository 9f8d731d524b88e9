//! The lights in the viewport while the Light panel is open, with a distant one's direction and a spot's cone.

use egui::{Align2, Color32, CursorIcon, FontId, Id, Painter, Pos2, Stroke, Ui, Vec2, vec2};
use glam::{DAffine3, DVec2, DVec3};

use super::handle::{ACCENT, CASING, Grab, Lens, around, cased_line, cased_ring, drag_of, is_lit, on_screen};
use super::transform::point_under;
use crate::base::to_digits;
use crate::scene::{Light, Space, Spot, ranges};
use crate::ui::panels::light::ShownLight;
use crate::ui::selection::Mode;
use crate::ui::{Context, Tool, Viewport};

const BULB: f32 = 10.0;
const KNOB: f32 = 5.0;
/// The radius of the ball on which distant lights lie, as a share of the pane's shorter side.
const BALL: f32 = 0.42;

#[derive(Default)]
pub struct LightHandles {
    /// The light as it was when the present drag began.
    grabbed: Option<Light>,
    lit: Option<(usize, Part)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Part {
    Bulb,
    Aim,
    Rim,
}

/// A light as one pane shows it.
struct Seen<'a> {
    light: Light,
    lens: Lens<'a>,
    world_from_light: DAffine3,
}

/// A spot's cone in the world, cut off as far from its apex as the camera's target is.
struct Cone {
    apex: DVec3,
    axis: DVec3,
    length: f64,
    cutoff: f64,
}

impl Cone {
    fn aim(&self) -> DVec3 {
        self.apex + self.axis * self.length * self.cutoff.to_radians().cos().max(0.2)
    }

    /// The point of its rim that is `turn` radians round from the side that lies most toward `right`.
    fn rim(&self, right: DVec3, turn: f64) -> DVec3 {
        let across = right.reject_from_normalized(self.axis).normalize_or(self.axis.any_orthonormal_vector());
        let (sin, cos) = self.cutoff.to_radians().sin_cos();
        self.apex + self.length * (self.axis * cos + (across * turn.cos() + self.axis.cross(across) * turn.sin()) * sin)
    }
}

impl<'a> Seen<'a> {
    fn new(light: Light, lens: Lens<'a>) -> Self {
        let is_in_eye = light.space == Space::Eye;
        Self {
            light,
            lens,
            world_from_light: if is_in_eye { lens.view.eye_from_world().inverse() } else { DAffine3::IDENTITY },
        }
    }

    /// Of a distant light, in eye space.
    fn toward(&self) -> DVec3 {
        let in_world = self.world_from_light.transform_vector3(self.light.position.truncate());
        (self.lens.view.axes().transpose() * in_world).normalize_or(DVec3::Z)
    }

    /// Of a light that has a place, in the world.
    fn place(&self) -> DVec3 {
        self.world_from_light.transform_point3(self.light.position.truncate() / self.light.position.w)
    }

    fn ball_radius(&self) -> f32 {
        BALL * self.lens.rect().size().min_elem()
    }

    fn cone(&self) -> Option<Cone> {
        let spot = self.light.spot.filter(|spot| spot.cutoff != Spot::NO_CONE && !self.light.is_directional())?;
        let (apex, axis) = (self.place(), self.world_from_light.transform_vector3(spot.direction).try_normalize()?);
        Some(Cone { apex, axis, length: apex.distance(self.lens.view.target), cutoff: spot.cutoff })
    }

    /// A light that is out of sight waits at the border of the pane, on its own side.
    fn bulb(&self) -> Pos2 {
        let rect = self.lens.rect();
        if self.light.is_directional() {
            return rect.center() + on_screen(self.toward().truncate()) * self.ball_radius();
        }
        let side = self.lens.view.eye_from_world().transform_point3(self.place()).truncate().normalize_or(DVec2::Y);
        let offset = self.lens.position(self.place()).map_or(on_screen(side) * 1e4, |at| at - rect.center());
        // The margin keeps it clear of the toolbar.
        let room = (rect.size() / 2.0 - vec2(64.0, 24.0)).max(Vec2::splat(1.0));
        rect.center() + offset / (offset.abs() / room).max_elem().max(1.0)
    }

    fn position(&self, part: Part) -> Option<Pos2> {
        match part {
            Part::Bulb => Some(self.bulb()),
            Part::Aim => self.lens.position(self.cone()?.aim()),
            Part::Rim => self.lens.position(self.cone()?.rim(self.lens.view.axes().x_axis, 0.0)),
        }
    }

    /// The light once `part` has been dragged by `step`.
    fn dragged(&self, part: Part, step: Vec2) -> Option<Light> {
        let (mut light, to, light_from_world) =
            (self.light, self.position(part)? + step, self.world_from_light.inverse());
        let tidy = |vector: DVec3| vector.map(|value| to_digits(value, 4));
        let aimed =
            |from: DVec3, at: DVec3| Some(tidy(light_from_world.transform_vector3((at - from).try_normalize()?)));
        match part {
            Part::Bulb if light.is_directional() => {
                let offset = (to - self.lens.rect().center()) / self.ball_radius();
                let across = DVec2::new(offset.x.into(), (-offset.y).into()).clamp_length_max(1.0);
                let depth = (1.0 - across.length_squared()).max(0.0).sqrt().copysign(self.toward().z + 1e-9);
                light.position = aimed(DVec3::ZERO, self.lens.view.axes() * across.extend(depth))?.extend(0.0);
            }
            Part::Bulb => {
                let view = self.lens.view;
                let depth = if self.lens.position(self.place()).is_some() {
                    self.place()
                } else {
                    view.eye.midpoint(view.target)
                };
                let place = point_under(&self.lens, to, depth);
                light.position = light_from_world.transform_point3(place).extend(1.0);
                // A spot goes on shining at the same point.
                if let Some((spot, cone)) = light.spot.as_mut().zip(self.cone()) {
                    spot.direction = aimed(place, cone.apex + cone.axis * cone.length)?;
                }
            }
            Part::Aim => {
                let cone = self.cone()?;
                light.spot.as_mut()?.direction = aimed(cone.apex, point_under(&self.lens, to, cone.aim()))?;
            }
            Part::Rim => {
                let cone = self.cone()?;
                let way = point_under(&self.lens, to, cone.rim(self.lens.view.axes().x_axis, 0.0)) - cone.apex;
                let degrees = way.try_normalize()?.angle_between(cone.axis).to_degrees();
                light.spot.as_mut()?.cutoff = to_digits(degrees.clamp(0.5, *ranges::SPOT_CUTOFF.end()), 3);
            }
        }
        Some(light)
    }

    /// A distant light, moved between the front of the scene and the back.
    fn mirrored(&self) -> Light {
        let way = self.lens.view.axes() * (self.toward() * DVec3::new(1.0, 1.0, -1.0));
        Light { position: self.world_from_light.inverse().transform_vector3(way).extend(0.0), ..self.light }
    }

    fn paint_rays(&self, painter: &Painter, color: Color32) {
        let Some(cone) = self.cone() else {
            if self.light.is_directional() {
                let along = -on_screen(self.toward().truncate());
                let (unit, reach) = (along.normalized(), 52.0 * along.length());
                for side in [-1.0, 0.0, 1.0].into_iter().filter(|_| reach > 6.0) {
                    let start = self.bulb() + unit * (BULB + 4.0) + unit.rot90() * 8.0 * side;
                    let tip = start + unit * reach;
                    cased_line(painter, vec![start, tip], 1.0, color);
                    painter.line(
                        vec![tip - unit * 5.0 + unit.rot90() * 3.0, tip, tip - unit * 5.0 - unit.rot90() * 3.0],
                        Stroke::new(1.5, color),
                    );
                }
            }
            return;
        };
        let rim = |step: u32| cone.rim(self.lens.view.axes().x_axis, f64::from(step) / 48.0 * std::f64::consts::TAU);
        // An apex behind the eye has no place on the screen, so each side is drawn from the first point that has one.
        let side = |end: DVec3| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| cone.apex.lerp(end, share)).to_vec();
        let lines = [0, 12, 24, 36].map(|step| side(rim(step))).into_iter().chain([(0..=48).map(rim).collect()]);
        for line in lines {
            cased_line(painter, line.into_iter().filter_map(|point| self.lens.position(point)).collect(), 1.0, color);
        }
    }

    fn paint_bulb(&self, painter: &Painter, number: usize, ring: Color32) {
        let is_behind = self.light.is_directional() && self.toward().z < 0.0;
        let [r, g, b] = self.light.diffuse.to_rgb8();
        let (fill, ink) = match self.light.enabled && !is_behind {
            true if self.light.diffuse.is_light() => (Color32::from_rgb(r, g, b), Color32::BLACK),
            true => (Color32::from_rgb(r, g, b), Color32::WHITE),
            false => (CASING, if self.light.enabled { Color32::WHITE } else { Color32::GRAY }),
        };
        cased_ring(painter, self.bulb(), BULB, ring);
        painter.circle_filled(self.bulb(), BULB - 1.0, fill);
        painter.text(self.bulb(), Align2::CENTER_CENTER, number, FontId::proportional(12.0), ink);
    }
}

/// The selected light, if the lights are to be shown. They give way to an object's handle.
fn selected(ui: &Ui, context: &Context<'_>) -> Option<usize> {
    let has_effect = context.scene.lighting.enabled && !context.stage.main_pane().items.is_empty();
    ShownLight::in_this_frame(ui.ctx()).filter(|_| has_effect && *context.mode != Mode::Transform)
}

impl Tool for LightHandles {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let (lens, grabbed) = (Lens::new(viewport, context.stage), self.grabbed.take());
        self.lit = None;
        let Some(selected) = selected(ui, context) else { return false };
        for (index, light) in context.scene.lights.iter_mut().enumerate() {
            let place_tip = match light.is_directional() {
                true => "Drag to turn the light. Double-click to swap front and back.\nglLightfv(GL_POSITION)",
                false => "Drag to move the light.\nglLightfv(GL_POSITION)",
            };
            let parts = [
                (Part::Rim, "Widen", "Drag to widen the cone.\nglLightf(GL_SPOT_CUTOFF)"),
                (Part::Aim, "Aim", "Drag to aim the cone.\nglLightfv(GL_SPOT_DIRECTION)"),
                (Part::Bulb, "Move", place_tip),
            ];
            for (part, verb, tip) in parts.into_iter().filter(|&(part, ..)| part == Part::Bulb || index == selected) {
                let Some(at) = Seen::new(*light, lens).position(part) else { continue };
                let grab = Grab { name: &format!("{verb} light {}", index + 1), tip, cursor: CursorIcon::Grab };
                let response = grab.at(ui, Id::unique(("light", index, part)), around(at, BULB + 1.0));
                self.lit = is_lit(&response).then_some((index, part)).or(self.lit);
                if response.clicked() || response.drag_started() {
                    ShownLight::select(ui.ctx(), index);
                }
                if let Some([from, to]) = drag_of(&response) {
                    let start = *self.grabbed.insert(grabbed.unwrap_or(*light));
                    *light = Seen::new(start, lens).dragged(part, to - from).unwrap_or(*light);
                } else if response.double_clicked() && light.is_directional() {
                    *light = Seen::new(*light, lens).mirrored();
                }
            }
        }
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let (lens, Some(selected)) = (Lens::new(viewport, context.stage), selected(ui, context)) else { return };
        let painter = ui.painter().with_clip_rect(lens.rect());
        for (index, &light) in context.scene.lights.iter().enumerate() {
            let (seen, color) = (Seen::new(light, lens), if index == selected { ACCENT } else { Color32::LIGHT_GRAY });
            let color_of = |part: Part| if self.lit == Some((index, part)) { Color32::WHITE } else { color };
            if light.is_directional() && self.lit == Some((index, Part::Bulb)) {
                painter.circle_stroke(
                    lens.rect().center(),
                    seen.ball_radius(),
                    Stroke::new(1.0, ACCENT.gamma_multiply(0.5)),
                );
            }
            if light.enabled {
                seen.paint_rays(&painter, color);
            }
            for part in [Part::Rim, Part::Aim].into_iter().filter(|_| index == selected) {
                seen.position(part)
                    .into_iter()
                    .for_each(|at| _ = painter.circle(at, KNOB, color_of(part), Stroke::new(1.5, CASING)));
            }
            seen.paint_bulb(&painter, index + 1, color_of(Part::Bulb));
        }
    }
}
