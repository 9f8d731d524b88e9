//! The clock that motion follows, and the bar that plays and scrubs it.

use std::f64::consts::TAU;
use std::time::Duration;

use egui::{Align, DragValue, Label, Layout, Slider, Ui};

use super::icons::{self, Icon};
use super::steps::Stepped;
use super::{Command, Context, Shown};
use crate::data::{Step, StepKind};
use crate::scene::{self, Deform, Object};

/// The slider spans at most this many seconds of motion, and then starts again.
const LONGEST_SPAN: f64 = 120.0;

#[derive(Default)]
pub struct Clock {
    /// When the last frame was, if the clock was running then.
    last_tick: Option<f64>,
}

/// The seconds in which the slowest spin, swing or mode shape repeats, if anything moves.
fn period(shown: Shown<'_>) -> Option<f64> {
    let oscillates = |object: &Object| {
        object.deform.as_ref().is_some_and(|deform| deform.oscillate)
            && shown
                .stage
                .item(object.id())
                .and_then(|item| item.content.source.shown_step())
                .is_some_and(Step::is_mode)
    };
    let periods = scene::walk(&shown.scene.objects).filter(|object| object.visible).flat_map(|object| {
        [
            object.spin.map(|spin| 360.0 / spin.rate.abs()),
            object.swing.map(|swing| TAU / swing.rate.abs()),
            oscillates(object).then_some(Deform::PERIOD),
        ]
    });
    periods.flatten().filter(|period| period.is_finite()).reduce(f64::max)
}

/// Whether the clock is on, and is not merely ticking beside a result that rests on its last step.
pub fn is_playing(shown: Shown<'_>) -> bool {
    let rests = Stepped::of(shown).is_some_and(|stepped| !stepped.follows_clock);
    shown.scene.animation.playing && (!rests || period(shown).is_some())
}

/// Whether the clock is on and has something to move.
pub fn is_moving(shown: Shown<'_>) -> bool {
    is_playing(shown) && (period(shown).is_some() || Stepped::of(shown).is_some())
}

impl Clock {
    pub fn is_needed(context: &Context<'_>) -> bool {
        period(context.shown()).is_some() || Stepped::of(context.shown()).is_some()
    }

    pub fn is_running(&self) -> bool {
        self.last_tick.is_some()
    }

    /// Moves the scene's time on by the real time since the last frame, and asks for the next frame that will differ.
    pub fn advance(&mut self, egui: &egui::Context, context: &mut Context<'_>) {
        let is_held = egui.data_mut(|data| data.remove_temp::<bool>(scrub_id())).unwrap_or(false);
        let animation = context.scene.animation;
        let runs = is_moving(context.shown()) && animation.speed != 0.0 && !is_held;
        let (now, last) = (egui.time(), self.last_tick.take());
        if !runs {
            return;
        }
        self.last_tick = Some(now);
        context.scene.animation.time += animation.speed * (now - last.unwrap_or(now));
        if period(context.shown()).is_some() {
            egui.request_repaint();
        } else {
            let rate = animation.steps_per_second * animation.speed;
            let to_next_step = 1.0 - (context.scene.animation.time * rate / animation.speed.abs()).rem_euclid(1.0);
            egui.request_repaint_after(Duration::from_secs_f64((to_next_step / rate.abs()).min(LONGEST_SPAN)));
        }
    }

    pub fn bar(ui: &mut Ui, context: &mut Context<'_>) {
        let (stepped, period) = (Stepped::of(context.shown()), period(context.shown()));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let (icon, name) = if is_playing(context.shown()) { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            if icons::button(ui, icon, name).clicked() {
                context.run(Command::Play);
            }
            if icons::button(ui, Icon::Rewind, "Back to the start").clicked() {
                context.scene.animation.time = 0.0;
                stepped.iter().filter(|it| !it.is_held).for_each(|_| context.run(Command::GoToStep(0)));
            }
            stepped.into_iter().for_each(|stepped| step_buttons(ui, context, stepped));
            ui.add_space(6.0);
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let animation = &mut context.scene.animation;
                let speed = DragValue::new(&mut animation.speed).range(-100.0..=100.0).clamp_existing_to_range(false);
                let speed = ui.add(speed.speed(0.01).max_decimals(2).suffix("×"));
                speed.accessible_name("Speed").on_hover_text("How fast the clock runs. Below 0 it runs backward.");
                let slider = match stepped {
                    Some(stepped) => step_slider(ui, context, stepped),
                    None => time_slider(ui, &mut animation.time, period.unwrap_or(1.0).clamp(1.0, LONGEST_SPAN)),
                };
                if slider.is_pointer_button_down_on() && stepped.is_none() {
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

fn step_buttons(ui: &mut Ui, context: &mut Context<'_>, stepped: Stepped) {
    let buttons = [
        (Icon::Left, Command::PreviousStep, stepped.step > 0),
        (Icon::Right, Command::NextStep, stepped.step + 1 < stepped.count),
    ];
    for (icon, command, is_enabled) in buttons {
        let button = |ui: &mut Ui| icons::button(ui, icon, &command.label(context.scene));
        let response = ui.add_enabled_ui(is_enabled, button).inner;
        if response.on_hover_text(format!("The key is {}", command.keys(ui.ctx()))).clicked() {
            context.run(command);
        }
    }
}

fn step_slider(ui: &mut Ui, context: &mut Context<'_>, stepped: Stepped) -> egui::Response {
    let Stepped { object, mut step, count, .. } = stepped;
    let timeline = context.stage.item(object).and_then(|item| item.content.source.opened.timeline.as_ref());
    let caption = timeline.map_or_else(String::new, |timeline| match timeline.steps[step].kind {
        StepKind::Time => format!("{}  ·  {} of {count}", timeline.caption(step), step + 1),
        _ => timeline.caption(step),
    });
    ui.add_sized(
        [(0.6 * ui.available_width()).min(200.0), ui.spacing().interact_size.y],
        Label::new(caption).truncate(),
    );
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = ui.add(Slider::new(&mut step, 0..=count - 1).show_value(false)).accessible_name("Time step");
    if slider.changed() {
        context.run(Command::GoToStep(step));
    }
    slider
}
