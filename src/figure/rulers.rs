//! The distances that the user measured: a line between two points, with its length.

use egui::epaint::{Pos2, Rect, Stroke, Vec2};
use glam::DVec3;

use super::Mark;
use super::annotations::{Annotated, drawn_position};
use super::page::Page;
use super::pen::{BODY, Grip, Held, Pen};
use super::place::clipped;
use super::scale_bar::length_unit;
use crate::scene::Ruler;

/// How many places along a ruler are tried, where one end is behind the eye.
const SEARCH_STEPS: u32 = 64;

pub(super) fn place(pen: &mut Pen<'_, '_>, page: &Page<'_>, annotated: &[Annotated<'_>]) {
    let view = page.stage.view(page.size);
    for Annotated { item, area, is_editable, sampled, .. } in annotated {
        let point = |pixel: glam::DVec2| page.to_point(pixel);
        let corner = |column: usize, row: u32| point([area.columns[column], row].map(f64::from).into());
        let room = Rect::from_min_max(corner(0, area.origin.y), corner(1, area.origin.y + area.size.y));
        let seen = |world: DVec3| Some(point(area.to_pixel(view.project(world, area.aspect())?)));
        let placed = |end: DVec3| {
            let displacement = sampled.as_ref().map_or(DVec3::ZERO, |it| it.whole.displacement(end));
            item.world_from_object.transform_point3(drawn_position(item, end, displacement))
        };
        for (index, ruler) in item.rulers.iter().enumerate() {
            let [from, to] = [ruler.from, ruler.to].map(placed);
            let first_seen = |from: DVec3, to: DVec3| {
                (0..=SEARCH_STEPS).find_map(|step| seen(from.lerp(to, f64::from(step) / f64::from(SEARCH_STEPS))))
            };
            let ends = first_seen(from, to).zip(first_seen(to, from));
            let Some(line) = ends.and_then(|(a, b)| clipped([a, b], room)) else { continue };
            pen.cased_line(&line, 1.2);
            for (end, center) in [from, to].map(seen).into_iter().enumerate() {
                let Some(center) = center.filter(|&center| room.contains(center)) else { continue };
                for rim in [Stroke::new(2.8, pen.paper), Stroke::new(1.5, pen.ink)] {
                    pen.marks.push(Mark::Disc { center, radius: 2.0, fill: pen.ink, rim });
                }
                pen.take(Rect::from_center_size(center, Vec2::splat(10.0)));
                pen.grips.extend(is_editable.then_some(Grip {
                    object: item.id,
                    held: Held::RulerEnd(index, end),
                    at: center,
                }));
            }
            let unit = item.chart.length_unit.as_deref().or(length_unit(page.stage));
            let length = Ruler::text(ruler.span(item.world_from_object).length(), unit);
            let note = if item.main.surface.recipe.deformation.is_some() { " (undeformed)" } else { "" };
            label(pen, line, room, &(length + note));
        }
    }
}

/// Writes `text` beside the line, as near to its middle as there is room.
fn label(pen: &mut Pen<'_, '_>, [a, b]: [Pos2; 2], room: Rect, text: &str) {
    let size = pen.tag_size(text, BODY);
    let normal = Some((b - a).normalized().rot90()).filter(|normal| *normal != Vec2::ZERO).unwrap_or(Vec2::UP);
    let above = if normal.y > 0.0 { -normal } else { normal };
    let reach = normal.abs().dot(size) / 2.0;
    let inside = room.shrink2((size / 2.0).min(room.size() / 2.0));
    let beside = |share: f32, gap: f32| {
        Rect::from_center_size(inside.clamp(a.lerp(b, share) + above * (reach + gap.abs()) * gap.signum()), size)
    };
    let mut places = [4.0, -4.0, 12.0, -12.0, 28.0, -28.0]
        .into_iter()
        .flat_map(|gap| [0.5, 0.3, 0.7].map(|share| beside(share, gap)));
    let rect = places.find(|rect| pen.is_free(*rect)).unwrap_or(beside(0.5, 4.0));
    pen.tag(rect, text, BODY);
}
