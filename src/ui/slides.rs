//! Saved views as slides: the bar under the viewport, and paging through them full screen.

use egui::{
    Button, Frame, Key, Label, Margin, Modifiers, Panel, RichText, ScrollArea, TextEdit, Ui, UiBuilder,
    ViewportCommand, vec2,
};

use super::Context;
use super::icons::{self, Icon};
use crate::scene::{self, Camera, Look, SavedView, Scene};

/// The width of the buttons at the right of the bar.
const CONTROLS: f32 = 150.0;

/// Which slide shows, and how. A new document starts a new one.
#[derive(Default)]
pub struct Slides {
    /// The saved view that the scene was last set to.
    current: Option<usize>,
    /// How many saved views the last frame had.
    count: Option<usize>,
    presenting: Option<Presenting>,
    is_editing: bool,
}

struct Presenting {
    /// A look that no slide holds, which paging would otherwise lose.
    before: Option<(Camera, Look)>,
    shows_settings: bool,
}

impl Slides {
    /// Whether the picture has the whole screen.
    pub fn is_presenting(&self) -> bool {
        self.presenting.is_some()
    }

    /// Whether the settings show, given that they do or do not in the ordinary window.
    pub fn shows_settings(&self, ordinarily: bool) -> bool {
        self.presenting.as_ref().map_or(ordinarily, |presenting| presenting.shows_settings)
    }

    /// Forgets the document that has been replaced, and stays full screen if it was.
    pub fn restart(&mut self) {
        let presenting = self.presenting.take().map(|presenting| Presenting { before: None, ..presenting });
        *self = Self { presenting, ..Self::default() };
    }

    /// Starts or ends presenting.
    pub fn toggle(&mut self, egui: &egui::Context, context: &mut Context<'_>) {
        if let Some(Presenting { before, .. }) = self.presenting.take() {
            if let Some((camera, look)) = before {
                context.scene.set_look(look);
                (context.scene.camera, self.current) = (camera, None);
            }
        } else {
            let leaves_look = self.current.is_none() && context.scene.views.iter().any(|view| view.look.is_some());
            let before = leaves_look.then(|| (context.scene.camera, context.scene.look()));
            (self.presenting, self.is_editing) = (Some(Presenting { before, shows_settings: false }), false);
            *context.selection = None;
            if leaves_look {
                self.go_to(context, 0);
            }
        }
        egui.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_presenting()));
    }

    pub fn go_to(&mut self, context: &mut Context<'_>, index: usize) {
        if index >= context.scene.views.len() {
            return;
        }
        context.scene.show_view(index);
        self.current = Some(index);
        if context.selected().is_none() && !self.is_presenting() {
            let first = scene::walk(&context.scene.objects).find(|object| !object.is_group());
            *context.selection = first.map(|object| object.id().into());
        }
    }

    /// The slide before the current one, and the one after it.
    fn neighbours(&self, scene: &Scene) -> [Option<usize>; 2] {
        let next = Some(self.current.map_or(0, |index| index + 1)).filter(|&index| index < scene.views.len());
        [self.current.and_then(|index| index.checked_sub(1)), next]
    }

    /// Takes the keys that turn the page, before the window's own shortcuts see them.
    pub fn read_keys(&mut self, egui: &egui::Context, context: &mut Context<'_>) {
        let is_free = !egui.text_edit_focused() && egui.memory(|memory| memory.top_modal_layer().is_none());
        if !is_free || !(self.is_presenting() || has_slides(context.scene)) {
            return;
        }
        let taken = |key: Key| {
            egui.input_mut(|input| {
                // The camera orbits for as long as an arrow key is down.
                input.keys_down.remove(&key);
                input.consume_key(Modifiers::NONE, key)
            })
        };
        let keys = [[Key::PageUp, Key::ArrowLeft], [Key::PageDown, Key::ArrowRight]];
        for ([page, arrow], index) in keys.into_iter().zip(self.neighbours(context.scene)) {
            let is_pressed = taken(page) || (self.is_presenting() && taken(arrow));
            index.filter(|_| is_pressed).into_iter().for_each(|index| self.go_to(context, index));
        }
        let Some(presenting) = &mut self.presenting else { return };
        presenting.shows_settings ^= taken(Key::F10);
        if !egui::Popup::is_any_open(egui) && taken(Key::Escape) {
            self.toggle(egui, context);
        }
    }

    /// The caption and the buttons, along the bottom of `ui`, if the scene has slides.
    pub fn show_bar(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let views = &context.scene.views;
        if self.count.replace(views.len()) != Some(views.len()) {
            let look = Some(context.scene.look());
            self.current = views.iter().rposition(|view| view.look == look && view.camera == context.scene.camera);
        }
        if !has_slides(context.scene) && (views.is_empty() || !self.is_presenting()) {
            return;
        }
        // Words on a projector are read from the back of the room.
        let size = if self.is_presenting() { (ui.available_height() / 44.0).clamp(14.0, 40.0) } else { 13.0 };
        let frame =
            Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(size as i8, size as i8 / 2));
        // One height for all slides keeps the picture still from one to the next.
        let lines = if ui.available_width() - CONTROLS < 60.0 * size { 7.6 } else { 6.4 };
        Panel::bottom("slides").frame(frame).resizable(false).exact_size(lines * size).show(ui, |ui| {
            let whole = ui.available_rect_before_wrap();
            let (words, controls) = whole.split_left_right_at_x(whole.right() - CONTROLS);
            let words = words.with_max_x(words.right() - size);
            self.words(&mut ui.new_child(UiBuilder::new().max_rect(words)), context.scene, size);
            self.controls(&mut ui.new_child(UiBuilder::new().max_rect(controls)), context);
            ui.advance_cursor_after_rect(whole);
        });
    }

    fn words(&self, ui: &mut Ui, scene: &mut Scene, size: f32) {
        let Some(view) = self.current.and_then(|index| scene.views.get_mut(index)) else {
            ui.weak("This scene has slides. Page Down shows the first, and F11 presents them.");
            return;
        };
        if self.is_editing {
            ui.add(TextEdit::singleline(&mut view.name).desired_width(f32::INFINITY)).accessible_name("Slide title");
        } else {
            ui.add(Label::new(RichText::new(&view.name).size(1.2 * size).strong()).truncate());
        }
        ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
            if self.is_editing {
                let field = TextEdit::multiline(&mut view.caption).desired_rows(2).desired_width(f32::INFINITY);
                ui.add(field.hint_text("Caption")).accessible_name("Slide caption");
            } else {
                ui.add(Label::new(RichText::new(&view.caption).size(size)).wrap());
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let [previous, next] = self.neighbours(context.scene);
        let number = self.current.map_or("–".to_owned(), |index| (index + 1).to_string());
        ui.horizontal(|ui| {
            let place = Label::new(format!("{number} of {}", context.scene.views.len()));
            let mut turn = |ui: &mut Ui, icon: Icon, name: &str, index: Option<usize>| {
                let is_clicked = ui.add_enabled_ui(index.is_some(), |ui| icons::button(ui, icon, name)).inner.clicked();
                index.filter(|_| is_clicked).into_iter().for_each(|index| self.go_to(context, index));
            };
            turn(ui, Icon::Left, "Previous slide", previous);
            ui.add_sized(vec2(CONTROLS - 64.0, ui.spacing().interact_size.y), place);
            turn(ui, Icon::Right, "Next slide", next);
        });
        let half = vec2((CONTROLS - ui.spacing().item_spacing.x) / 2.0, 0.0);
        let button = |ui: &mut Ui, label: &str, tip: &str| {
            ui.add(Button::new(label).min_size(half)).on_hover_text(tip).clicked()
        };
        if self.is_presenting() {
            ui.weak("Esc leaves. F10 shows the settings.");
            return;
        }
        let Some(index) = self.current.filter(|_| self.is_editing) else {
            ui.horizontal(|ui| {
                if button(ui, "Present", "Shows the slides full screen. The key is F11.") {
                    self.toggle(ui.ctx(), context);
                }
                self.is_editing =
                    self.current.is_some() && button(ui, "Edit slide", "Changes its title, caption or look.");
            });
            return;
        };
        ui.horizontal(|ui| {
            if button(ui, "Done", "Gives this slide the present camera and look, with these words.") {
                let (camera, look) = (context.scene.camera, Some(context.scene.look()));
                (context.scene.views[index].camera, context.scene.views[index].look) = (camera, look);
                self.is_editing = false;
            }
            if button(ui, "Remove", "Removes this slide.") {
                context.scene.views.remove(index);
                self.is_editing = false;
            }
        });
    }
}

fn has_slides(scene: &Scene) -> bool {
    scene.views.iter().any(|view| view.look.is_some() || !view.caption.is_empty())
}

/// Keeps the camera and the whole look as a new last slide.
pub fn add(context: &mut Context<'_>) {
    let scene = &mut *context.scene;
    let name = format!("Slide {}", scene.views.len() + 1);
    scene.views.push(SavedView { name, caption: String::new(), camera: scene.camera, look: Some(scene.look()) });
}
