//! The clock that motion follows, and the bar that plays and scrubs it.

use std::f64::consts::TAU;
use std::time::Duration;

use egui::{Align, DragValue, Label, Layout, Slider, Ui};

use super::icons::{self, Icon};
use super::{Command, Context};
use crate::scene::{self, Object};
use crate::workspace::Source;

/// The slider spans at most this many seconds of motion, and then starts again.
const LONGEST_SPAN: f64 = 120.0;

#[derive(Default)]
pub struct Clock {
    /// When the last frame was, if the clock was running then.
    last_tick: Option<f64>,
}

/// The seconds in which the slowest spin or swing repeats, if anything moves.
fn period(objects: &[Object]) -> Option<f64> {
    let periods = scene::walk(objects).filter(|object| object.visible).flat_map(|object| {
        [object.spin.map(|spin| 360.0 / spin.rate.abs()), object.swing.map(|swing| TAU / swing.rate.abs())]
    });
    periods.flatten().filter(|period| period.is_finite()).reduce(f64::max)
}

/// The model with the most time steps among those that follow the clock.
fn stepped<'a>(context: &Context<'a>) -> Option<&'a Source> {
    let items = context.stage.main_pane().items.iter().filter(|item| item.content.source.step_count() > 1);
    let following = items.filter(|item| context.scene.object(item.id).is_some_and(|object| object.step.is_none()));
    following.map(|item| &item.content.source).max_by_key(|source| source.step_count())
}

impl Clock {
    pub fn is_needed(context: &Context<'_>) -> bool {
        period(&context.scene.objects).is_some() || stepped(context).is_some()
    }

    pub fn is_running(&self) -> bool {
        self.last_tick.is_some()
    }

    /// Moves the scene's time on by the real time since the last frame, and asks for the next frame that will differ.
    pub fn advance(&mut self, egui: &egui::Context, context: &mut Context<'_>) {
        let is_held = egui.data_mut(|data| data.remove_temp::<bool>(scrub_id())).unwrap_or(false);
        let animation = context.scene.animation;
        let runs = animation.playing && animation.speed != 0.0 && !is_held && Self::is_needed(context);
        let (now, last) = (egui.time(), self.last_tick.take());
        if !runs {
            return;
        }
        self.last_tick = Some(now);
        context.scene.animation.time += animation.speed * (now - last.unwrap_or(now));
        if period(&context.scene.objects).is_some() {
            egui.request_repaint();
        } else {
            let rate = animation.steps_per_second * animation.speed;
            let to_next_step = 1.0 - (context.scene.animation.time * rate / animation.speed.abs()).rem_euclid(1.0);
            egui.request_repaint_after(Duration::from_secs_f64((to_next_step / rate.abs()).min(LONGEST_SPAN)));
        }
    }

    pub fn bar(ui: &mut Ui, context: &mut Context<'_>) {
        let (stepped, period) = (stepped(context), period(&context.scene.objects));
        ui.horizontal(|ui| {
            let (icon, name) =
                if context.scene.animation.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            if icons::button(ui, icon, name).clicked() {
                context.run(Command::Play);
            }
            let animation = &mut context.scene.animation;
            if icons::button(ui, Icon::Rewind, "Back to the start").clicked() {
                animation.time = 0.0;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let speed = DragValue::new(&mut animation.speed).range(-100.0..=100.0).clamp_existing_to_range(false);
                let speed = ui.add(speed.speed(0.01).max_decimals(2).suffix("×"));
                speed.accessible_name("Speed").on_hover_text("How fast the clock runs. Below 0 it runs backward.");
                let slider = match stepped {
                    Some(source) => step_slider(ui, animation, source),
                    None => time_slider(ui, &mut animation.time, period.unwrap_or(1.0).clamp(1.0, LONGEST_SPAN)),
                };
                if slider.is_pointer_button_down_on() {
                    ui.data_mut(|data| data.insert_temp(scrub_id(), true));
                    ui.ctx().request_repaint();
                }
            });
        });
    }
}

/// Marks that the slider is held, which stops the clock until it is let go.
fn scrub_id() -> egui::Id {
    egui::Id::unique("scrubbing")
}

fn time_slider(ui: &mut Ui, time: &mut f64, span: f64) -> egui::Response {
    let seconds = DragValue::new(time).speed(0.02).fixed_decimals(2).suffix(" s").update_while_editing(false);
    ui.add_sized([68.0, ui.spacing().interact_size.y], seconds).accessible_name("Time");
    let mut within = time.rem_euclid(span);
    let start = *time - within;
    ui.spacing_mut().slider_width = ui.available_width();
    // Short of the end, where the next round begins.
    let slider = Slider::new(&mut within, 0.0..=0.999 * span).clamping(egui::SliderClamping::Edits);
    let slider = ui.add(slider.smart_aim(false).show_value(false)).accessible_name("Scrub");
    if slider.changed() {
        *time = start + within;
    }
    slider
}

fn step_slider(ui: &mut Ui, animation: &mut scene::Animation, source: &Source) -> egui::Response {
    let count = source.step_count();
    let mut step = animation.step_at(animation.time, count);
    // Through f32, so that 0.30000000000000004 reads as it was meant.
    let time = source.opened.timeline.as_ref().map_or(0.0, |timeline| timeline.steps[step].value as f32);
    let readout = Label::new(format!("Step {step} of 0–{}  ·  t = {time:?}", count - 1)).truncate();
    ui.add_sized([(0.6 * ui.available_width()).min(190.0), ui.spacing().interact_size.y], readout);
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = ui.add(Slider::new(&mut step, 0..=count - 1).show_value(false)).accessible_name("Time step");
    if slider.changed() {
        animation.time = step as f64 / animation.steps_per_second;
    }
    slider
}
