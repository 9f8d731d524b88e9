//! The Surface panel's list of measured distances.

use egui::Ui;
use glam::DAffine3;

use crate::figure::length_unit;
use crate::scene::{Object, Ruler};
use crate::ui::widgets::{ANY, Row, XYZ, buttons};
use crate::workspace::Stage;

pub fn show(ui: &mut Ui, object: &mut Object, world_from_object: DAffine3, stage: &Stage) {
    let (unit, usual, speed) = (&mut object.chart.length_unit, length_unit(stage), stage.subject.radius / 200.0);
    Row::new("Unit", "Written after the lengths. It converts nothing.").named("Ruler unit").text(
        ui,
        unit,
        usual.unwrap_or("None"),
    );
    let mut removed = None;
    for (index, ruler) in object.rulers.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            ui.add_space(4.0);
            let (span, tip) = (ruler.span(world_from_object), "In the file's coordinates.");
            let length = Ruler::text(span.length(), unit.as_deref().or(usual));
            Row::new("Distance", "In a straight line, without deformation or exaggeration.").fact(ui, &length);
            // Digits that the whole length does not show would be noise.
            let noise = 1e-6 * span.length();
            let parts = span.to_array().map(|part| Ruler::text(if part.abs() < noise { 0.0 } else { part }, None));
            Row::new("Along x, y, z", "The distance along each axis of the scene.").fact(ui, &parts.join(", "));
            Row::new("From", tip).named("Ruler from").numbers(ui, &mut ruler.from, XYZ, speed, ANY);
            Row::new("To", tip).named("Ruler to").numbers(ui, &mut ruler.to, XYZ, speed, ANY);
            let [copy, remove] = buttons(
                ui,
                [
                    ("Copy the distance", "Copies it with every digit.", true),
                    ("Remove the ruler", "Takes it away.", true),
                ],
            );
            if copy {
                ui.ctx().copy_text(span.length().to_string());
            }
            removed = removed.or(remove.then_some(index));
        });
    }
    removed.into_iter().for_each(|index| _ = object.rulers.remove(index));
}
