//! Notices, which pass, and cards over the viewport, which wait for an answer.

use std::time::Duration;

use egui::{Align2, Area, Frame, Id, Label, Order, Rect, Ui, vec2};

use super::icons::{self, Icon};
use super::tasks::Next;
use super::widgets::sentence;
use super::{Notice, theme};

const NOTICE_SECONDS: f64 = 4.0;
const MAX_ERRORS: usize = 3;

/// What follows a card's button is done to the state `S`.
pub struct Messages<S> {
    /// With the time at which it was first shown.
    notice: Option<(String, Option<f64>)>,
    cards: Vec<Card<S>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Error,
    /// A dropped picture became a decal, and could be the texture instead.
    Decal,
    /// The scene's file has changed under unsaved work.
    Reload,
    /// The file that was opened is one of a numbered run.
    Run,
    /// The picture that was opened may be a 360° one.
    Panorama,
    /// A second result was dropped.
    Compare,
    /// Unsaved work was found.
    Recovery,
}

/// An error, or an offer.
pub struct Card<S> {
    pub topic: Topic,
    pub text: String,
    /// An error has none.
    pub buttons: Vec<(&'static str, Next<S>)>,
}

impl<S> Default for Messages<S> {
    fn default() -> Self {
        Self { notice: None, cards: Vec::new() }
    }
}

impl<S> Messages<S> {
    pub fn add(&mut self, notice: Notice) {
        if notice.is_error {
            self.offer(Card { topic: Topic::Error, text: notice.text, buttons: Vec::new() });
        } else {
            self.notice = Some((notice.text, None));
        }
    }

    pub fn offer(&mut self, card: Card<S>) {
        self.cards.retain(|earlier| earlier.text != card.text);
        self.cards.push(card);
        let errors = || self.cards.iter().enumerate().filter(|(_, card)| card.topic == Topic::Error);
        if let Some((oldest, _)) = errors().next().filter(|_| errors().count() > MAX_ERRORS) {
            self.cards.remove(oldest);
        }
    }

    pub fn withdraw(&mut self, topic: Topic) {
        self.cards.retain(|card| card.topic != topic);
    }

    /// The latest notice, until its time is up.
    pub fn notice(&mut self, egui: &egui::Context) -> Option<String> {
        let (now, (text, since)) = (egui.time(), self.notice.as_mut()?);
        let left = Duration::try_from_secs_f64(*since.get_or_insert(now) + NOTICE_SECONDS - now).ok()?;
        egui.request_repaint_after(left);
        Some(text.clone())
    }

    /// Shows the cards at the top of `viewport`, and gives what is to follow the button that was clicked.
    pub fn show_cards(&mut self, egui: &egui::Context, viewport: Rect) -> Option<Next<S>> {
        if self.cards.is_empty() {
            return None;
        }
        let area = Area::new(Id::unique("cards")).order(Order::Middle).pivot(Align2::CENTER_TOP);
        let answer = area.fixed_pos(viewport.center_top() + vec2(0.0, 12.0)).show(egui, |ui| {
            ui.set_width((viewport.width() - 24.0).clamp(240.0, 520.0));
            let answers = self.cards.iter().enumerate().map(|(index, card)| Some((index, card.show(ui)?)));
            answers.fold(None, Option::or)
        });
        let (index, button) = answer.inner?;
        egui.request_repaint();
        Some(self.cards.remove(index).buttons.into_iter().nth(button)?.1)
    }
}

impl<S> Card<S> {
    /// Returns the button that was clicked. The one that dismisses the card comes after its own.
    fn show(&self, ui: &mut Ui) -> Option<usize> {
        let (icon, color) = match self.topic {
            Topic::Decal => (Icon::FlatPicture, ui.visuals().hyperlink_color),
            Topic::Error => (Icon::Warning, ui.visuals().error_fg_color),
            Topic::Reload | Topic::Recovery => (Icon::Warning, ui.visuals().warn_fg_color),
            Topic::Panorama => (Icon::Panorama, ui.visuals().hyperlink_color),
            Topic::Compare => (Icon::Split, ui.visuals().hyperlink_color),
            Topic::Run => (Icon::Play, ui.visuals().hyperlink_color),
        };
        let mut answer = None;
        Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                icons::show(ui, icon, color);
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - 30.0);
                    ui.add_space(3.0);
                    ui.add(Label::new(sentence(&self.text)).wrap().selectable(true));
                    if !self.buttons.is_empty() {
                        ui.add_space(4.0);
                        ui.horizontal(|ui| {
                            for (index, (label, _)) in self.buttons.iter().enumerate() {
                                answer = answer
                                    .or(ui.add(theme::dialog_button(label, index == 0)).clicked().then_some(index));
                            }
                        });
                    }
                });
                answer = answer.or(icons::button(ui, Icon::Close, "Dismiss").clicked().then_some(self.buttons.len()));
            });
        });
        answer
    }
}
