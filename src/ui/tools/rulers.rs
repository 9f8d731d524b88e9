//! Measuring between two clicks, and dragging the ends of rulers.

use egui::{Align2, CursorIcon, Id, Pos2, TextStyle, Ui, Vec2, vec2};
use glam::DVec3;

use super::Mode;
use super::handle::{ACCENT, Grab, Lens, around, card, cased_line, cased_ring, drag_of, is_lit};
use crate::base::Patience;
use crate::figure::{Grip, Held, file_position, length_unit};
use crate::scene::{ObjectId, Ruler};
use crate::ui::{Context, Tool, Viewport};
use crate::workspace::{Item, Pick};

/// How near to the pointer a vertex is snapped to, and an end is grabbed, in points.
const REACH: f32 = 8.0;

#[derive(Default)]
pub struct Rulers {
    /// A click that waits for the index that finds what is under it.
    click: Option<Pos2>,
    /// The first end of the ruler that is being made.
    start: Option<Spot>,
    /// The end that is held and where it is wanted. It too waits, and the overlay may lose sight of it meanwhile.
    dragged: Option<(Grip, Pos2)>,
    lit: Option<Pos2>,
}

/// A point of an object.
#[derive(Clone, Copy)]
struct Spot {
    pane: usize,
    object: ObjectId,
    in_file: DVec3,
    /// In the object's coordinates, after deformation and exaggeration.
    drawn: DVec3,
}

/// Side by side, an object may be in any one pane.
fn item_of<'a>(context: &Context<'a>, id: ObjectId) -> Option<&'a Item> {
    context.stage.panes[context.stage.main_index()..].iter().flat_map(|pane| &pane.items).find(|item| item.id == id)
}

fn is_indexing(context: &Context<'_>) -> bool {
    context.stage.panes.iter().flat_map(|pane| &pane.drawables).any(|drawable| drawable.surface.is_indexing())
}

impl Spot {
    /// [`Spot::at`], or `None` while a surface there is being indexed.
    fn once_known(ui: &Ui, viewport: &Viewport, context: &Context<'_>, pointer: Pos2) -> Option<Option<Self>> {
        // The first attempt starts on the indices that are needed, which may be finished a moment after it.
        Self::at(ui, viewport, context, pointer);
        (!is_indexing(context)).then(|| Self::at(ui, viewport, context, pointer))
    }

    /// The vertex near `pointer` if there is one, and otherwise the point under it.
    fn at(ui: &Ui, viewport: &Viewport, context: &Context<'_>, pointer: Pos2) -> Option<Self> {
        let stage = context.stage;
        let pick = |at: Pos2| {
            let picks = context.workspace.pick(stage, viewport.size, viewport.to_pixel(at), Patience::none());
            picks.into_iter().next().filter(|pick| pick.pane >= stage.main_index())
        };
        // A corner on the outline is aimed at from outside as often as from inside.
        let ring = (0..8).map(|step| pointer + Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4) * REACH * 0.7);
        let corners = [pointer].into_iter().chain(ring).filter_map(pick).flat_map(|pick| {
            DVec3::AXES.map(|weights| {
                let mut corner = pick;
                corner.hit.weights = weights.into();
                corner
            })
        });
        let distance = |pick: &Pick<'_>| {
            Lens::of_pane(viewport, stage, pick.pane)
                .position(pick.world_position())
                .map_or(f32::MAX, |at| at.distance(pointer))
        };
        let nearest = || corners.filter(|it| distance(it) < REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let snaps = !ui.input(|input| input.modifiers.command);
        let pick = snaps.then(nearest).flatten().or_else(|| pick(pointer))?;
        Some(Self {
            pane: pick.pane,
            object: pick.item.id,
            in_file: file_position(&pick),
            drawn: pick.local_position(),
        })
    }

    fn shown_at(&self, viewport: &Viewport, context: &Context<'_>) -> Option<Pos2> {
        let lens = Lens::of_pane(viewport, context.stage, self.pane.min(context.stage.panes.len() - 1));
        lens.position(item_of(context, self.object)?.world_from_object.transform_point3(self.drawn))
    }

    /// In the coordinates of `item`'s file, which may be another object's.
    fn in_file_of(&self, item: &Item, context: &Context<'_>) -> Option<DVec3> {
        if self.object == item.id {
            return Some(self.in_file);
        }
        let in_world = item_of(context, self.object)?.world_from_object.transform_point3(self.in_file);
        Some(item.world_from_object.inverse().transform_point3(in_world)).filter(|point| point.is_finite())
    }

    fn ruler_to(&self, end: &Self, context: &Context<'_>) -> Option<Ruler> {
        Some(Ruler { from: self.in_file, to: end.in_file_of(item_of(context, self.object)?, context)? })
    }
}

impl Rulers {
    fn hold_ends(&mut self, ui: &Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let (grips, dragged, mut is_held) = (&viewport.sheet.grips, self.dragged.map(|(grip, _)| grip), false);
        let lost = dragged.filter(|it| !grips.iter().any(|grip| (grip.object, grip.held) == (it.object, it.held)));
        for &grip in grips.iter().chain(&lost) {
            let Held::RulerEnd(index, end) = grip.held else { continue };
            let name = format!("Ruler {} {}", index + 1, ["start", "end"][end]);
            let grab = Grab {
                name: &name,
                tip: "Drag to move this end. Click to remove the ruler.",
                cursor: CursorIcon::Grab,
            };
            let rect = around(grip.at + viewport.rect.min.to_vec2(), REACH);
            let response = grab.at(ui, Id::unique((grip.object, grip.held)), rect);
            self.lit = self.lit.or(is_lit(&response).then_some(rect.center()));
            if let Some([_, pointer]) = drag_of(&response) {
                (self.dragged, is_held) = (Some((grip, pointer)), true);
            } else if response.clicked() && !response.double_clicked() {
                context.edit(Some(grip.object), |object| {
                    if index < object.rulers.len() {
                        object.rulers.remove(index);
                    }
                });
            }
        }
        let Some((grip @ Grip { held: Held::RulerEnd(index, end), .. }, pointer)) = self.dragged else { return };
        let Some(spot) = Spot::once_known(ui, viewport, context, pointer) else { return };
        self.dragged.take_if(|_| !is_held);
        let point = spot.zip(item_of(context, grip.object)).and_then(|(spot, item)| spot.in_file_of(item, context));
        context.edit(Some(grip.object), |object| {
            if let Some((Ruler { from, to }, point)) = object.rulers.get_mut(index).zip(point) {
                *if end == 0 { from } else { to } = point;
            }
        });
    }

    fn take_click(&mut self, ui: &Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let response = &viewport.response;
        self.click = response.interact_pointer_pos().filter(|_| response.clicked()).or(self.click);
        let Some(spot) = self.click.and_then(|at| Spot::once_known(ui, viewport, context, at)) else { return };
        self.click = None;
        match (self.start, spot) {
            (_, None) => context.notify("Click on a model to measure from there"),
            (None, spot) => self.start = spot,
            (Some(start), Some(end)) => {
                if let Some(ruler) = start.ruler_to(&end, context).filter(|ruler| ruler.from != ruler.to) {
                    context.edit(Some(start.object), |object| object.rulers.push(ruler));
                    (*context.mode, self.start) = (Mode::Navigate, None);
                }
            }
        }
    }
}

impl Tool for Rulers {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        self.lit = None;
        if *context.mode != Mode::Ruler {
            (self.click, self.start) = (None, None);
            // While measuring, a click on an end starts the next ruler there.
            self.hold_ends(ui, viewport, context);
            return false;
        }
        if viewport.response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        self.start.take_if(|start| item_of(context, start.object).is_none());
        self.take_click(ui, viewport, context);
        viewport.response.clicked()
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let pointer =
            viewport.response.hover_pos().filter(|_| *context.mode == Mode::Ruler && !viewport.response.dragged());
        let aimed = pointer.and_then(|pointer| Spot::at(ui, viewport, context, pointer));
        let [from, to] = [self.start, aimed].map(|spot| spot?.shown_at(viewport, context));
        if let Some((from, to)) = from.zip(to.or(pointer)) {
            cased_line(ui.painter(), vec![from, to], 1.0, ACCENT);
        }
        for center in [from, to, self.lit].into_iter().flatten() {
            cased_ring(ui.painter(), center, REACH - 2.0, ACCENT);
        }
        let length = self.start.zip(aimed).and_then(|(start, end)| {
            let item = item_of(context, start.object)?;
            let span = start.ruler_to(&end, context)?.span(item.world_from_object);
            Some(Ruler::text(span.length(), item.chart.length_unit.as_deref().or(length_unit(context.stage))))
        });
        if let Some((text, at)) = length.zip(to) {
            let font = TextStyle::Body.resolve(ui.style());
            let galley = ui.painter().layout_no_wrap(text, font, ui.visuals().strong_text_color());
            // The readout has the place below the pointer.
            let rect = Align2::LEFT_BOTTOM.anchor_size(at + vec2(18.0, -14.0), galley.size());
            ui.painter().add(card(ui).paint(rect));
            ui.painter().galley(rect.min, galley, ACCENT);
        }
    }
}
