//! The settings at the right of the window, a tab for each kind.

mod appearance;
mod camera;
mod contours;
mod drawing;
mod extract;
mod levels;
pub(super) mod light;
mod material;
mod material_maps;
pub(super) mod quantity;
mod reshape;
mod rulers;
mod shape;
mod surface;
mod texture;
pub(super) mod thumbnail;
mod view;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

pub(super) use contours::{band_editor_id, save_file};
use egui::{Id, ScrollArea, Ui, UiBuilder};

use super::widgets::{self, note};
use super::{Context, Detail, Selection, difference};
use crate::base::{Choice, choice, lock};
use crate::scene::{self, Object, ObjectId, Scene};

const SCROLL_BAR_ROOM: f32 = 7.0;

choice! {
    /// One of the panels.
    pub enum Tab {
        Light = "light",
        Material = "material",
        #[default]
        Texture = "texture",
        Surface = "surface",
        Contours = "contours",
        View = "view",
    }
}

/// What the panels remember besides the document.
#[derive(Default)]
struct State {
    tab: Tab,
    /// The objects that were there last frame, to tell which are new.
    known: HashSet<ObjectId>,
    /// The tab and the extract that were shown last frame. Others start at their top.
    shown: Option<(Tab, Option<Detail>)>,
    light: usize,
    thumbnail: thumbnail::Thumbnail,
    map_thumbnails: material_maps::Thumbnails,
    extent: super::extent::Extent,
    extract: extract::State,
    contours: contours::State,
}

impl State {
    fn of(ctx: &egui::Context) -> Arc<Mutex<Self>> {
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<Mutex<Self>>>(Id::unique("panels")).clone())
    }

    /// Brings Contours to the front when a plot is opened, and leaves it when what is opened has none.
    fn follow(&mut self, scene: &Scene) {
        let objects = || scene::walk(&scene.objects);
        let is_new = |object: &Object| !self.known.contains(&object.id());
        if objects().any(|object| is_new(object) && object.contour.is_some()) {
            self.tab = Tab::Contours;
        } else if self.tab == Tab::Contours && objects().all(is_new) {
            self.tab = Tab::default();
        }
        self.shown.take_if(|_| objects().any(is_new));
        self.known = objects().map(Object::id).collect();
    }
}

/// Brings `tab` to the front.
pub fn select(ctx: &egui::Context, tab: Tab) {
    lock(&State::of(ctx)).tab = tab;
}

/// Fills `ui` with the tabs and the panel in front, which scrolls.
pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let state = State::of(ui.ctx());
    let state = &mut *lock(&state);
    state.follow(context.scene);
    let labels: Vec<_> = Tab::ALL.iter().map(|tab| tab.label()).collect();
    let clicked = widgets::tabs(ui, &labels.iter().map(String::as_str).collect::<Vec<_>>(), state.tab as usize);
    let scope = UiBuilder::new().scope_id(Id::unique(("panel", state.tab)));
    // The scroll bar goes in the margin, clear of the reset buttons.
    let room = ui.available_rect_before_wrap();
    let mut wider = ui.new_child(UiBuilder::new().max_rect(room.with_max_x(room.right() + SCROLL_BAR_ROOM)));
    ui.advance_cursor_after_rect(room);
    let detail = context.selection.as_ref().filter(|it| state.tab == Tab::Surface && it.sets().is_empty());
    let shown = Some((state.tab, detail.and_then(|selection| selection.detail.clone())));
    let mut area = ScrollArea::vertical().id_salt(state.tab).auto_shrink(false);
    if state.shown != shown {
        (area, state.shown) = (area.vertical_scroll_offset(0.0), shown);
    }
    area.show(&mut wider, |ui| {
        ui.scope_builder(scope, |ui| {
            ui.set_max_width(room.width());
            ui.spacing_mut().item_spacing.y = 4.0;
            super::tools::compare_setting::around_panel(ui, context, |ui, context| panel(ui, context, state));
            ui.add_space(8.0);
        });
    });
    // The old panel was shown once more, so that text which was being typed in it is entered.
    if let Some(index) = clicked {
        state.tab = Tab::ALL[index];
        ui.ctx().request_repaint();
    }
}

/// Lays out one panel by itself, as it is when it first opens.
pub(super) fn show_tab(ui: &mut Ui, context: &mut Context<'_>, tab: Tab) {
    panel(ui, context, &mut State { tab, ..State::default() });
}

fn panel(ui: &mut Ui, context: &mut Context<'_>, state: &mut State) {
    let others = context.selection.as_ref().map(|selection| selection.others.clone()).unwrap_or_default();
    let before = context.selected().filter(|_| !others.is_empty()).map(Object::without_children);
    if before.is_some() && !matches!(state.tab, Tab::Light | Tab::View) {
        ui.add_space(4.0);
        note(ui, &format!("Changes apply to all {} selected objects.", others.len() + 1));
    }
    tab_contents(ui, context, state);
    before.into_iter().for_each(|before| difference::repeat_edit(context.scene, &before, &others));
}

fn tab_contents(ui: &mut Ui, context: &mut Context<'_>, state: &mut State) {
    let subject = context.shown().edited();
    let with_surface = subject
        .as_ref()
        .filter(|subject| context.scene.object(subject.object).is_some_and(|object| !object.is_group()));
    match (state.tab, with_surface) {
        (Tab::Light, _) => light::show(ui, context, &mut state.light),
        (Tab::View, _) => view::show(ui, context),
        (Tab::Surface, Some(it @ Selection { detail: Some(detail), .. })) if it.sets().is_empty() => {
            extract::show(ui, context, it.object, detail, &mut state.extract);
        }
        (Tab::Surface, _) => surface::show(ui, context, subject.map(|subject| subject.object), &mut state.extent),
        (Tab::Material, Some(subject)) => material::show(ui, context, subject),
        (Tab::Texture, Some(subject)) => {
            material_maps::show(ui, context, subject, &mut state.map_thumbnails);
            texture::show(ui, context, subject, &mut state.thumbnail);
        }
        (Tab::Contours, Some(subject)) => contours::show(ui, context, subject.object, &mut state.contours),
        (tab, None) => {
            ui.add_space(8.0);
            note(ui, &format!("Click a surface, in the view or in the list, to edit its {}.", tab.key()));
        }
    }
}
