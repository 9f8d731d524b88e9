//! What each command does, and when it can.

use std::collections::HashSet;

use egui::{Event, Key, KeyboardShortcut, Modifiers, Popup, ViewportCommand, gui_zoom};
use glam::DVec3;

use super::document::Document;
use super::extensions::ACTIONS;
use super::navigation::Framing;
use super::opening::Intent;
use super::palette::Palette;
use super::{App, Command, Context, Selection};
use crate::base::Choice;
use crate::filters::{Shape, ShapeKind};
use crate::scene::{self, Color, MaterialSettings, Object, ObjectId, Projection, SavedView, Scene};

/// As Windows has it.
const OTHER_REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);

impl App {
    pub(super) fn execute(&mut self, command: Command) {
        if !self.is_enabled(&command) {
            return;
        }
        let selected = self.session.selection.as_ref().map(|selection| selection.object);
        let Document { scene, history, .. } = &mut self.session.document;
        match command {
            Command::New => self.unless_unsaved(None, |app| app.replace_document(Document::new(Scene::default()))),
            Command::Open => self.ask_to_open("Open", Intent::Open),
            Command::Add => self.ask_to_open("Add to the scene", Intent::Add),
            Command::OpenPicture => self.ask_for_picture(),
            Command::OpenPath(path) => self.open(vec![path], Intent::Replace),
            Command::NextFile => self.browse(true),
            Command::PreviousFile => self.browse(false),
            Command::Save => self.save_then(|_| {}),
            Command::SaveAs => self.save_as_then(|_| {}),
            Command::Quit => self.unless_unsaved(None, Self::quit),
            Command::Undo => history.undo(scene),
            Command::Redo => history.redo(scene),
            Command::Rename => {
                self.preferences.shows_outliner = true;
                self.outliner.start_renaming(&self.session.context());
            }
            Command::Duplicate => self.session.selection = selected.and_then(|id| scene.duplicate(id)).map(Into::into),
            Command::Hide => self.session.selection.iter().for_each(|selection| toggle_visible(scene, selection)),
            Command::Delete => _ = selected.and_then(|id| scene.remove(id)),
            Command::Deselect => self.session.selection = None,
            Command::AddShape(kind) => {
                add_shape(&mut self.session.context(), kind);
                self.navigation.once_loaded(Framing::Fit);
            }
            Command::AddGroup => add(&mut self.session.context(), Object::default()),
            Command::Fit => self.navigation.fit(&self.session, None),
            Command::FitSelection => self.navigation.fit(&self.session, selected),
            Command::Front | Command::Right | Command::Top => self.navigation.look_from(&self.session, &command),
            Command::Orthographic => {
                let mut view = self.session.view();
                view.set_projection(view.projection.next());
                self.session.document.scene.camera = view.into();
            }
            Command::Wireframe => next_style(&mut self.session.context()),
            Command::TextureMode => next_texture_mode(&mut self.session.context()),
            Command::Legend => scene.legend.visible ^= true,
            Command::Grid => scene.display.grid ^= true,
            Command::Axes => scene.display.axes ^= true,
            Command::Play => scene.animation.playing ^= true,
            Command::SaveView => {
                let camera = self.session.view().into();
                let views = &mut self.session.document.scene.views;
                let mut names = (1..=views.len() + 1).map(|number| format!("View {number}"));
                let name = names.find(|name| views.iter().all(|view| view.name != *name)).unwrap_or_default();
                views.push(SavedView { name: name.clone(), camera, look: None });
                self.session.context().notify(format!("Saved the camera as {name}"));
            }
            Command::GoToView(index) => {
                let camera = scene.views[index].camera;
                self.navigation.fly(&self.session, self.session.stage.view_through(camera, self.session.viewport_size));
            }
            Command::Outliner => self.preferences.shows_outliner ^= true,
            Command::Settings => self.preferences.shows_settings ^= true,
            Command::Statistics => self.preferences.shows_statistics ^= true,
            Command::Theme(theme) => self.egui.set_theme(theme),
            Command::Larger => gui_zoom::zoom_in(&self.egui),
            Command::Smaller => gui_zoom::zoom_out(&self.egui),
            Command::NormalSize => self.egui.set_zoom_factor(1.0),
            Command::Palette => self.palette = Some(Palette::default()),
            Command::Keys => self.shows_keys ^= true,
            Command::Tool(tool) => tool.run(&self.egui, &mut self.session.context()),
            Command::Toggle(name) => self.toggle_pane(name),
            Command::Act(name) => {
                let named = ACTIONS.iter().filter(|action| action.name == name);
                named.for_each(|action| (action.run)(&mut self.session.context()));
            }
        }
    }

    fn quit(&mut self) {
        self.is_quitting = true;
        self.keep_work_safe();
        self.egui.send_viewport_cmd(ViewportCommand::Close);
    }

    pub(super) fn is_enabled(&self, command: &Command) -> bool {
        let (document, selection) = (&self.session.document, self.session.selection.as_ref());
        let object = selection.and_then(|selection| document.scene.object(selection.object));
        match command {
            Command::Undo => document.history.can_undo(),
            Command::Redo => document.history.can_redo(),
            Command::NextFile | Command::PreviousFile => self.browsing_from().is_some(),
            Command::OpenPicture => object.is_some_and(|object| !object.is_group()),
            Command::Hide | Command::Deselect | Command::FitSelection => object.is_some(),
            Command::Rename | Command::Duplicate | Command::Delete => selection.is_some_and(|it| it.part.is_none()),
            Command::Tool(tool) => tool.is_enabled((&self.session).into()),
            Command::GoToView(index) => *index < document.scene.views.len(),
            _ => true,
        }
    }

    /// Whether what `command` switches is on, if it is a switch.
    pub(super) fn is_on(&self, command: &Command) -> Option<bool> {
        let scene = &self.session.document.scene;
        Some(match command {
            Command::Orthographic => scene.camera.projection == Projection::Orthographic,
            Command::Legend => scene.legend.visible,
            Command::Grid => scene.display.grid,
            Command::Axes => scene.display.axes,
            Command::Outliner => self.preferences.shows_outliner,
            Command::Settings => self.preferences.shows_settings,
            Command::Statistics => self.preferences.shows_statistics,
            Command::Theme(theme) => self.egui.options(|options| options.theme_preference == *theme),
            Command::Tool(tool) => tool.is_on((&self.session).into())?,
            Command::Toggle(name) => self.session.open_panes.contains(*name),
            _ => return None,
        })
    }

    /// Runs the commands whose keys were pressed, leaving to a text field or a dialog the keys that it needs.
    pub(super) fn read_keys(&mut self) {
        let is_press = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
        if !self.egui.input(|input| input.events.iter().any(is_press)) {
            return;
        }
        let (focus, is_modal) = self.egui.memory(|memory| (memory.focused(), memory.top_modal_layer().is_some()));
        let (is_typing, is_on_widget) = (self.egui.text_edit_focused(), focus.is_some_and(|id| id != self.canvas.id));
        let commands = self.commands().into_iter().filter_map(|(_, command)| Some((command.shortcut()?, command)));
        let mut commands: Vec<_> = commands.chain([(OTHER_REDO, Command::Redo)]).collect();
        // Ctrl+Z also matches Ctrl+Shift+Z, so the longer is tried first.
        commands.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
        for (shortcut, command) in commands {
            let is_for_widget = match shortcut.logical_key {
                Key::Space => is_on_widget,
                Key::Delete if focus == Some(super::panels::band_editor_id()) => true,
                Key::Z | Key::Y | Key::A => is_typing,
                _ => is_typing && !shortcut.modifiers.command,
            };
            if is_for_widget || (is_modal && !(command == Command::Keys && self.shows_keys)) {
                continue;
            }
            let presses = self.egui.input_mut(|it| it.count_and_consume_key(shortcut.modifiers, shortcut.logical_key));
            for _ in 0..presses {
                Popup::close_all(&self.egui);
                let document = &mut self.session.document;
                document.history.record(&document.scene);
                self.execute(command.clone());
            }
        }
    }
}

pub(super) fn toggle_visible(scene: &mut Scene, selection: &Selection) {
    let Some(object) = scene.object_mut(selection.object) else { return };
    match &selection.part {
        None => object.visible ^= true,
        Some(name) => object.edit_part(name, |part| part.visible = (part.visible != Some(false)).then_some(false)),
    }
}

/// Adds `object` to the selected group, or else to the top level, and selects it.
fn add(context: &mut Context<'_>, object: Object) {
    let (id, group) = (object.id(), context.selected().filter(|selected| selected.is_group()).map(Object::id));
    context.scene.objects.push(object);
    context.scene.reparent(id, group);
    *context.selection = Some(id.into());
}

/// A shape goes beside what is there, at a like size, so that it neither hides nor is hidden.
fn add_shape(context: &mut Context<'_>, kind: ShapeKind) {
    // Light enough to show a picture's colours, and short of white, which the default lights would burn out.
    let pale = Some(Color::grey(0.8));
    let material = MaterialSettings { ambient: pale, diffuse: pale, ..MaterialSettings::default() };
    let mut object = Object { shape: Some(Shape::new(kind)), material, ..Object::default() };
    let bounds = context.stage.subject.bounds;
    if bounds.diagonal() > 0.0 {
        let sizes = context.stage.main_pane().items.iter().map(|item| item.bounds().size().max_element());
        // A power of two keeps the numbers in the panel tidy.
        let half_width = (sizes.fold(0.0, f64::max) / 2.0).log2().floor().exp2();
        let own_half_width = if kind == ShapeKind::Wave { 10.0 } else { 1.0 };
        object.scale = DVec3::splat(half_width / own_half_width);
        object.translate = bounds.center().with_x(bounds.max.x + 1.25 * half_width);
    }
    context.scene.camera.flat = false;
    add(context, object);
}

/// The objects with a surface that are selected or under the selected group. With no selection, all of them.
fn targets(context: &Context<'_>) -> Vec<ObjectId> {
    let roots = context.selected().map_or(&context.scene.objects[..], std::slice::from_ref);
    scene::walk(roots).filter(|object| !object.is_group()).map(Object::id).collect()
}

/// Gives every target the value after the first one's, and returns it.
fn step_all<C: Choice>(
    context: &mut Context<'_>,
    get: impl Fn(&Object) -> C,
    set: impl Fn(&mut Object, C),
) -> Option<C> {
    let targets = targets(context);
    let next = get(context.scene.object(*targets.first()?)?).next();
    let targets: HashSet<_> = targets.into_iter().collect();
    scene::walk_mut(&mut context.scene.objects, &mut |object| {
        if targets.contains(&object.id()) {
            set(object, next);
        }
    });
    Some(next)
}

fn next_style(context: &mut Context<'_>) {
    if let Some(style) = step_all(context, |object| object.style, |object, style| object.style = style) {
        context.notify(style.label());
    }
}

fn next_texture_mode(context: &mut Context<'_>) {
    let part = context.selection.as_ref().and_then(|selection| selection.part.clone());
    let get = |object: &Object| {
        let own = object.parts.iter().find(|settings| Some(&settings.name) == part.as_ref());
        own.and_then(|settings| settings.texture.env).or(object.texture.env).unwrap_or_default()
    };
    let set = |object: &mut Object, mode| match &part {
        Some(name) => object.edit_part(name, |settings| settings.texture.env = Some(mode)),
        None => object.texture.env = Some(mode),
    };
    if let Some(mode) = step_all(context, get, set) {
        context.notify(format!("Texture mode: {}", mode.key()));
    }
}
