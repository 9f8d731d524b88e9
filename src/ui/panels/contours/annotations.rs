//! The lines, marks and legend that help to read a plot.

use egui::Ui;

use crate::base::{Choice, NumberFormat};
use crate::data::Location;
use crate::scene::{Contour, ObjectId};
use crate::ui::Context;
use crate::ui::panels::{drawing, view};
use crate::ui::widgets::{Row, Section, Setting, buttons, note};

const MOST_DECIMALS: u8 = 8;

pub fn show(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, contour: &mut Contour, field_title: &str) {
    let unit = context.workspace.content(id).and_then(|content| content.unit.clone());
    Section::open("Legend").show(ui, |ui| {
        Row::new("Title", "Written above the legend.").text(ui, &mut contour.title, field_title);
        Row::new("Unit", "Written after the title. Left empty, it is the unit that the file gives.").text(
            ui,
            &mut contour.unit,
            unit.as_deref().unwrap_or("such as MPa"),
        );
        let formats = NumberFormat::ALL.iter().map(|&format| (format, format.label()));
        Row::new("Numbers", "How the edges are written: 12500, 1.25e4 or 12.5e3.").options(
            ui,
            &mut contour.number_format,
            formats,
        );
        let decimals = (0..=MOST_DECIMALS).map(|digits| (Some(digits), digits.to_string()));
        Row::new("Decimals", "Digits after the point. More are used where two labels would be alike.").options(
            ui,
            Setting::new(&mut contour.digits, None),
            [(None, "As needed".to_owned())].into_iter().chain(decimals),
        );
        view::legend(ui, &mut context.scene.legend);
    });
    Section::open("Lines and marks").show(ui, |ui| {
        let had_isolines = contour.isolines;
        Row::new("Isolines", "Draws a line along each band edge.").checkbox(ui, &mut contour.isolines);
        contour.fill |= !contour.isolines && had_isolines;
        let values = context.stage.item(id).and_then(|item| item.content.scalars.as_ref());
        if contour.isolines && values.is_some_and(|values| values.location == Location::Cell) {
            note(ui, "A cell has one value, so no line crosses it. Tick Average to get isolines.");
        }
        if contour.has_isolines() || contour.isoline_labels {
            Row::new("Fill", "Colours the bands. Without it, the isolines lie alone on the surface or its map.")
                .checkbox(ui, Setting::new(&mut contour.fill, true));
            let periods = [2, 4, 5, 10].map(|every| (every, format!("One in {every}")));
            let periods = [(0, "None".to_owned())].into_iter().chain(periods);
            Row::new("Index lines", "Draws some lines heavier, as a map does.").options(
                ui,
                Setting::new(&mut contour.index_every, 0),
                periods,
            );
            Row::new("Line colour", "The colour of the isolines.")
                .color(ui, Setting::new(&mut contour.isoline_color, Contour::default().isoline_color));
            Row::new("Line labels", "Writes each isoline's value on it.").checkbox(ui, &mut contour.isoline_labels);
        }
        Row::new("Min and max", "Marks the least and greatest value, and says if it lies inside the volume.")
            .checkbox(ui, &mut contour.markers);
        if contour.markers {
            Row::new("Mark", "Which of the two extremes are marked.").choice(ui, &mut contour.marked);
        }
        let Some(object) = context.scene.object_mut(id) else { return };
        drawing::edges(ui, &mut object.edges);
        let (has_probes, has_line) = (!object.probes.is_empty(), object.line_plot.is_some());
        if has_probes || has_line {
            let [probes, line] = buttons(
                ui,
                [
                    ("Clear probes", "Removes the values that are pinned to the surface.", has_probes),
                    ("Clear line plot", "Removes the plot along a line.", has_line),
                ],
            );
            object.probes.retain(|_| !probes);
            object.line_plot.take_if(|_| line);
        }
    });
}
