//! Pinning, moving and removing probes, and drawing the line along which the value is plotted.

use egui::{CursorIcon, Id, Key, PointerButton, Pos2, Ui};
use glam::DVec3;

use super::handle::{ACCENT, Grab, around, cased_line, cased_ring, drag_of, is_lit};
use super::{Mode, ToolCommand};
use crate::base::Patience;
use crate::figure::{Grip, Held, file_position, line_chart};
use crate::scene::ObjectId;
use crate::ui::{Context, Tool, Viewport};
use crate::workspace::Pick;

const GRIP: f32 = 8.0;
/// How many places along a drag that began or ended off the surface are tried.
const SEARCH_STEPS: u32 = 96;

#[derive(Default)]
pub struct Probes {
    /// In the last frame.
    mode: Mode,
    /// A click that waits for the index that finds what is under it.
    click: Option<Pos2>,
    /// The line being drawn, whose ends may lie off the surface. After the drag it too waits for the index.
    stroke: Option<[Pos2; 2]>,
    /// The line that the stroke takes the place of, in case it is cancelled.
    replaced: Option<(ObjectId, Option<[DVec3; 2]>)>,
    /// Kept through a drag, because the overlay may lose sight of what is held.
    dragged: Option<Grip>,
    lit: Option<Pos2>,
}

/// Finds points of the scene's own surfaces, as against those of a pinned look.
struct Finder<'a, 'c> {
    viewport: &'a Viewport,
    context: &'a Context<'c>,
    /// Where there is one, other objects are looked through.
    object: Option<ObjectId>,
}

impl<'c> Finder<'_, 'c> {
    fn is_ready(&self) -> bool {
        let (waker, items) = (self.context.workspace.waker(), &self.context.stage.main_pane().items);
        items.iter().all(|item| item.main.surface.picker(waker, Patience::none()).is_some())
    }

    fn at(&self, position: Pos2) -> Option<Pick<'c>> {
        let (stage, pixel) = (self.context.stage, self.viewport.to_pixel(position));
        let picks = self.context.workspace.pick(stage, self.viewport.size, pixel, Patience::none());
        let is_wanted = |pick: &Pick<'_>| self.object.is_none_or(|id| id == pick.item.id);
        picks.into_iter().find(is_wanted).filter(|pick| pick.pane >= stage.main_index())
    }

    /// The first point of a surface on the way from `from` to `to`, so that a drag past an edge ends exactly on it.
    fn first_toward(&self, from: Pos2, to: Pos2) -> Option<Pick<'c>> {
        let share = |step: u32| step as f32 / SEARCH_STEPS as f32;
        let (step, mut pick) =
            (0..=SEARCH_STEPS).find_map(|step| Some((step, self.at(from.lerp(to, share(step)))?)))?;
        let (mut off, mut on) = (share(step.saturating_sub(1)), share(step));
        for _ in 0..if step > 0 { 12 } else { 0 } {
            let middle = off.midpoint(on);
            match self.at(from.lerp(to, middle)) {
                Some(nearer) => (on, pick) = (middle, nearer),
                None => off = middle,
            }
        }
        Some(pick)
    }
}

impl Probes {
    /// The probes and line ends that are already there, which can be moved in any mode.
    fn hold_grips(&mut self, ui: &Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let origin = viewport.rect.min.to_vec2();
        let is_same = |a: &Grip, b: &Grip| (a.object, a.held) == (b.object, b.held);
        let (grips, dragged) = (&viewport.sheet.grips, self.dragged.take());
        let lost = dragged.filter(|dragged| !grips.iter().any(|grip| is_same(grip, dragged)));
        self.lit = None;
        for &grip in grips.iter().chain(&lost) {
            let (name, tip) = match grip.held {
                Held::Probe(index) => (format!("Probe {}", index + 1), "Drag to move the probe. Click to remove it."),
                Held::LineEnd(end) => (format!("Line end {}", ["A", "B"][end]), "Drag to move this end of the line."),
                _ => continue,
            };
            let (id, rect) = (Id::unique((grip.object, grip.held)), around(grip.at + origin, GRIP));
            let response = Grab { name: &name, tip, cursor: CursorIcon::Grab }.at(ui, id, rect);
            let pointer = drag_of(&response).map(|[_, to]| to);
            if is_lit(&response) {
                self.lit = Some(pointer.unwrap_or(rect.center()));
            }
            if let Some(pointer) = pointer {
                self.dragged = Some(grip);
                // An end that leaves the surface stays on the line to the other end.
                let is_other_end = |other: &&Grip| {
                    matches!((grip.held, other.held), (Held::LineEnd(a), Held::LineEnd(b)) if a != b)
                        && other.object == grip.object
                };
                let anchor = grips.iter().find(is_other_end).unwrap_or(&grip).at + origin;
                let finder = Finder { viewport, context, object: Some(grip.object) };
                let Some(point) = finder.first_toward(pointer, anchor).as_ref().map(file_position) else { continue };
                context.edit(Some(grip.object), |object| {
                    let held = match grip.held {
                        Held::Probe(index) => object.probes.get_mut(index),
                        Held::LineEnd(end) => object.line_plot.as_mut().map(|ends| &mut ends[end]),
                        _ => None,
                    };
                    held.into_iter().for_each(|held| *held = point);
                });
            } else if let Held::Probe(index) = grip.held
                && response.clicked()
                && !response.double_clicked()
            {
                context.edit(Some(grip.object), |object| {
                    if index < object.probes.len() {
                        object.probes.remove(index);
                    }
                });
            }
        }
    }

    fn pin(&mut self, viewport: &Viewport, context: &mut Context<'_>) {
        let response = &viewport.response;
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        self.click = clicked.map(|at| viewport.to_position(viewport.pixel_under(at))).or(self.click);
        let finder = Finder { viewport, context, object: None };
        let Some(at) = self.click.take_if(|_| finder.is_ready()) else { return };
        match finder.at(at) {
            Some(pick) => context.edit(Some(pick.item.id), |object| object.probes.push(file_position(&pick))),
            None => context.notify(missed(context, "Click on a surface to pin a probe.")),
        }
    }

    fn take_back_line(&mut self, context: &mut Context<'_>) {
        if let Some((id, ends)) = self.replaced.take() {
            context.edit(Some(id), |object| object.line_plot = ends);
        }
    }

    fn draw_line(&mut self, viewport: &Viewport, context: &mut Context<'_>) {
        self.stroke = drag_of(&viewport.response).or(self.stroke);
        let anywhere = Finder { viewport, context, object: None };
        let Some([from, to]) = self.stroke.filter(|_| anywhere.is_ready()) else { return };
        let start = anywhere.first_toward(from, to).filter(|pick| pick.value().is_some());
        let ends = start.and_then(|start| {
            let end = Finder { object: Some(start.item.id), ..anywhere }.first_toward(to, from)?;
            Some([start, end].each_ref().map(file_position)).filter(|[a, b]| a != b)
        });
        self.take_back_line(context);
        context.edit(ends.and(start).map(|pick| pick.item.id), |object| {
            self.replaced = Some((object.id(), std::mem::replace(&mut object.line_plot, ends)));
        });
        if !viewport.response.dragged() {
            (self.stroke, self.replaced) = (None, None);
            match ends {
                Some(_) => *context.mode = Mode::Navigate,
                None => context.notify(missed(context, "Drag across a contoured surface to plot its value.")),
            }
        }
    }
}

fn missed(context: &Context<'_>, advice: &str) -> String {
    format!("{advice}{}", if context.stage.main_index() > 0 { " Only B can be changed." } else { "" })
}

impl Tool for Probes {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        self.hold_grips(ui, viewport, context);
        let command = if *context.mode == Mode::Line { ToolCommand::Line } else { ToolCommand::Probe };
        // Escape may have come in the same frame as, and before, the key that chose a new mode.
        let is_escaped = *context.mode == self.mode && ui.input(|input| input.key_pressed(Key::Escape));
        if is_escaped || !command.is_enabled(context.shown()) {
            *context.mode = Mode::Navigate;
        }
        self.mode = *context.mode;
        let response = &viewport.response;
        if matches!(*context.mode, Mode::Probe | Mode::Line) && response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        self.click.take_if(|_| *context.mode != Mode::Probe);
        if self.stroke.take_if(|_| *context.mode != Mode::Line).is_some() {
            self.take_back_line(context);
        }
        match *context.mode {
            Mode::Probe => {
                self.pin(viewport, context);
                response.clicked()
            }
            // Shift and drag still pans.
            Mode::Line if self.stroke.is_some() || !ui.input(|input| input.modifiers.shift) => {
                self.draw_line(viewport, context);
                response.dragged_by(PointerButton::Primary)
            }
            _ => false,
        }
    }

    fn paint(&mut self, ui: &mut Ui, _: &Viewport, _: &mut Context<'_>) {
        if let Some(stroke) = self.stroke {
            cased_line(ui.painter(), stroke.into(), 1.0, ACCENT);
        }
        for center in self.lit.iter().chain(self.stroke.iter().flatten()) {
            cased_ring(ui.painter(), *center, GRIP - 2.0, ACCENT);
        }
    }
}

pub fn copy_line(egui: &egui::Context, context: &mut Context<'_>) {
    let (Some(item), egui) = (context.shown().line().cloned(), egui.clone()) else { return };
    let measure = move |progress: &_| match line_chart(&item, progress)? {
        chart if chart.x.is_empty() => Err("the line crosses no values".into()),
        chart => Ok((chart.csv(), chart.x.len())),
    };
    context.work("Measuring the line", measure, move |context, (text, rows)| {
        egui.copy_text(text);
        context.notify(format!("Copied {rows} points of the line as CSV"));
    });
}
