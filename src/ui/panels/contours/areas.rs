//! The table of the area in each band.

use std::io::Write;

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use super::files;
use crate::analysis::Rgb8;
use crate::base::{Memo, Patience, Progress, Result, Task, edge_labels, format_value, to_digits, write_atomically};
use crate::export::band_table::BandTable;
use crate::scene::ObjectId;
use crate::ui::clock::is_moving;
use crate::ui::widgets::{buttons, color32, note, sentence, strip};
use crate::ui::{Context, FileChoice};
use crate::workspace::{Drawable, Item, Sight};

/// Where the columns end, as shares of the width.
const COLUMN_ENDS: [f32; 4] = [0.31, 0.56, 0.82, 1.0];
const LINE_HEIGHT: f32 = 18.0;

struct Table {
    exact: BandTable,
    /// The highest band comes first, as in an upright legend. The total comes last, and has no colour.
    lines: Vec<(Option<Rgb8>, [String; 4])>,
}

#[derive(Default)]
pub struct Areas(Memo<Measure>);

#[derive(Clone, PartialEq)]
struct Measure(Item, Option<Sight>);

impl Task for Measure {
    type Output = Option<Table>;

    fn run(&self, _: &Progress) -> Result<Option<Table>> {
        Ok(Table::of(self))
    }
}

impl Areas {
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>, id: ObjectId) {
        let Some(item) = context.stage.item(id) else { return note(ui, "This object is hidden.") };
        // Spinning and a change of look leave the areas as they are, unless they are those of mip levels.
        let world_from_object = context.scene.world_from_object(id, 0.0);
        let at_rest = |drawable: &Drawable| Drawable { world_from_object, ..drawable.clone() };
        let item = match Sight::matters_to(&item.main) {
            true => Measure(item.clone(), Some(Sight::of(context.stage, context.viewport_size))),
            false => Measure(
                Item {
                    world_from_object,
                    main: at_rest(&item.main),
                    drawables: item.drawables.iter().map(at_rest).collect(),
                    ..item.clone()
                },
                None,
            ),
        };
        // A drag or an animation need not pay for a table that is out of sight.
        let is_wanted = ui.is_visible()
            && (ui.cursor().top() < ui.clip_rect().bottom()
                || !(is_moving(context.shown()) || ui.input(|input| input.pointer.any_down())));
        if is_wanted {
            self.0.settle(&item, context.workspace.waker(), Patience::none());
        }
        let newest = self.0.last().map(|(measured, table)| (measured, &**table));
        let Some((measured, Some(table))) = newest else { return note(ui, "Measuring…") };
        let is_current = *measured == item && !context.stage.is_pending;
        let [copy, save] = buttons(
            ui,
            [
                ("Copy", "Copies the table as it is shown, to paste into a spreadsheet or a report.", is_current),
                ("Save as CSV…", "Saves the areas with every digit.", is_current),
            ],
        );
        if copy {
            let lines = table.lines.iter().map(|(_, cells)| cells.join("\t") + "\n");
            ui.ctx().copy_text(table.headings().join("\t") + "\n" + &lines.collect::<String>());
            context.notify("Copied the areas");
        } else if save {
            let (csv, choice) =
                (table.exact.csv(), FileChoice::save("Save the areas", "areas.csv").filter("CSV", &["csv"]));
            files::save(context, choice, move |path| write_atomically(path, |file| file.write_all(csv.as_bytes())));
        }
        ui.scope(|ui| table.show(ui));
    }
}

impl Table {
    fn of(Measure(item, sight): &Measure) -> Option<Self> {
        let (exact, plot) = (BandTable::of(item, sight.as_ref())?, item.plot.as_ref()?);
        let (bands, total) = (&plot.bands, exact.total());
        let labels = edge_labels(&bands.edges, plot.contour.number_format, plot.contour.digits);
        let line = |color: Option<Rgb8>, from: &str, to: &str, area: f64| {
            let share = 100.0 * area / total.max(f64::MIN_POSITIVE);
            let share = if share > 0.0 && share < 0.05 { "< 0.1%".to_owned() } else { format!("{share:.1}%") };
            (color, [from.to_owned(), to.to_owned(), format_value(to_digits(area, 5)), share])
        };
        let outside = |value: f64, name: &str, edge: &str, area: f64| {
            (area > 0.0).then(|| line(Some(bands.color(value)), name, edge, area))
        };
        let band =
            |index: usize| line(Some(bands.colors[index]), &labels[index], &labels[index + 1], exact.bands[index].area);
        let lines = (outside(f64::INFINITY, "Above", &labels[labels.len() - 1], exact.above).into_iter())
            .chain((0..exact.bands.len()).rev().map(band))
            .chain(outside(f64::NEG_INFINITY, "Below", &labels[0], exact.below))
            .chain(outside(f64::NAN, "Missing", "", exact.missing))
            .chain([line(None, "Total", "", total)])
            .collect();
        Some(Self { exact, lines })
    }

    /// Lines have a length and points a count.
    fn headings(&self) -> [String; 4] {
        ["From", "To", self.exact.quantity, "Share"].map(sentence)
    }

    fn show(&self, ui: &mut Ui) {
        if !self.exact.extracts.is_empty() {
            note(ui, &format!("Measured on {}.", self.exact.extracts.join(", ")));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        show_line(ui, None, || self.headings().map(|heading| RichText::new(heading).weak()));
        for (color, cells) in &self.lines {
            if color.is_none() {
                let rule = strip(ui, 3.0);
                ui.painter().hline(rule.x_range(), rule.center().y, ui.visuals().widgets.noninteractive.bg_stroke);
            }
            show_line(ui, *color, || cells.each_ref().map(RichText::new));
        }
    }
}

fn show_line(ui: &mut Ui, color: Option<Rgb8>, cells: impl FnOnce() -> [RichText; 4]) {
    let (id, rect) = (ui.next_auto_id(), strip(ui, LINE_HEIGHT));
    if !ui.is_rect_visible(rect) {
        return;
    }
    if let Some(color) = color {
        ui.painter().rect_filled(Rect::from_min_size(rect.min + vec2(0.0, 3.0), vec2(12.0, 12.0)), 2.0, color32(color));
    }
    let mut left = rect.left() + 14.0;
    for (column, (text, end)) in cells().into_iter().zip(COLUMN_ENDS).enumerate() {
        let cell = rect.with_min_x(left).with_max_x(rect.left() + rect.width() * end);
        let builder =
            UiBuilder::new().scope_id(id.with(column)).max_rect(cell).layout(Layout::right_to_left(Align::Center));
        let size = if text.text().len() > 10 { 10.0 } else { 12.0 };
        ui.new_child(builder).add(Label::new(text.size(size)).truncate().selectable(false));
        left = cell.right() + 2.0;
    }
}
