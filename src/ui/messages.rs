//! Notices, which pass, and cards over the viewport, which wait for an answer.

use std::time::Duration;

use egui::{Align2, Area, Frame, Id, Label, Order, Ui, vec2};

use super::icons::{self, Icon};
use super::status::Next;
use super::widgets::sentence;
use super::{App, Notice, theme};

const NOTICE_SECONDS: f64 = 4.0;
const MAX_ERRORS: usize = 3;

#[derive(Default)]
pub struct Messages {
    /// With the time at which it was first shown.
    notice: Option<(String, Option<f64>)>,
    cards: Vec<Card>,
}

/// An error, or an offer.
pub struct Card {
    pub text: String,
    /// An error has none.
    pub buttons: Vec<(&'static str, Next)>,
}

impl Messages {
    pub fn add(&mut self, notice: Notice) {
        if notice.is_error {
            self.offer(Card { text: notice.text, buttons: Vec::new() });
        } else {
            self.notice = Some((notice.text, None));
        }
    }

    pub fn offer(&mut self, card: Card) {
        self.withdraw(&card.text);
        self.cards.push(card);
        let errors = || self.cards.iter().enumerate().filter(|(_, card)| card.buttons.is_empty());
        if let Some((oldest, _)) = errors().next().filter(|_| errors().count() > MAX_ERRORS) {
            self.cards.remove(oldest);
        }
    }

    pub fn withdraw(&mut self, text: &str) {
        self.cards.retain(|card| card.text != text);
    }

    pub fn clear_errors(&mut self) {
        self.cards.retain(|card| !card.buttons.is_empty());
    }

    /// The latest notice, until its time is up.
    pub fn notice(&mut self, egui: &egui::Context) -> Option<String> {
        let (now, (text, since)) = (egui.time(), self.notice.as_mut()?);
        let left = Duration::try_from_secs_f64(*since.get_or_insert(now) + NOTICE_SECONDS - now).ok()?;
        egui.request_repaint_after(left);
        Some(text.clone())
    }
}

impl App {
    pub(super) fn show_cards(&mut self) {
        if self.messages.cards.is_empty() {
            return;
        }
        let viewport = self.canvas.rect;
        let area = Area::new(Id::unique("cards")).order(Order::Middle).pivot(Align2::CENTER_TOP);
        let answer = area.fixed_pos(viewport.center_top() + vec2(0.0, 12.0)).show(&self.egui, |ui| {
            ui.set_width((viewport.width() - 24.0).clamp(240.0, 520.0));
            let answers = self.messages.cards.iter().enumerate().map(|(index, card)| Some((index, card.show(ui)?)));
            answers.fold(None, Option::or)
        });
        if let Some((index, button)) = answer.inner {
            let card = self.messages.cards.remove(index);
            if let Some((_, next)) = card.buttons.into_iter().nth(button) {
                next(self);
            }
            self.egui.request_repaint();
        }
    }
}

impl Card {
    /// Returns the button that was clicked. The one that dismisses the card comes after its own.
    fn show(&self, ui: &mut Ui) -> Option<usize> {
        let color = if self.buttons.is_empty() { ui.visuals().error_fg_color } else { ui.visuals().warn_fg_color };
        let mut answer = None;
        Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                icons::show(ui, Icon::Warning, color);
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
