//! Adding a slice, an isosurface, a threshold, arrows, streamlines or a flow texture.

use glam::DVec3;

use crate::base::to_digits;
use crate::data::ModelKind;
use crate::filters::extract::cell::is_vector;
use crate::scene::{Color, Extract, ExtractKind, FlowTexture, Object, Threshold};
use crate::ui::command::ToolCommand;
use crate::ui::{Context, Detail, Selection, Shown};
use crate::workspace::Item;

/// The item that one of [`ToolCommand::INSIDE`] would add to.
pub fn target(shown: Shown<'_>, command: ToolCommand) -> Option<&Item> {
    shown.target(|item| {
        let model = &item.content.source.model;
        let has_cells = model.kind == ModelKind::Result && model.cells.is_some();
        match command {
            ToolCommand::Slice => has_cells,
            ToolCommand::Isosurface => has_cells && item.plot.is_some(),
            ToolCommand::Threshold => item.content.scalars.is_some(),
            _ => has_cells && model.fields.iter().any(is_vector),
        }
    })
}

/// Adds it and selects it. An object has one threshold and one flow texture at most, so a second is only selected.
pub fn add(context: &mut Context<'_>, command: ToolCommand) {
    let ink = if context.scene.background.is_light() { Color::grey(0.15) } else { Color::WHITE };
    let item = target(context.shown(), command).and_then(|item| context.stage.item(item.id));
    let Some((item, object)) = item.and_then(|item| Some((item, context.scene.object_mut(item.id)?))) else { return };
    let detail = match command {
        ToolCommand::Threshold => {
            let range = item.content.scalars.as_ref().and_then(|scalars| scalars.range);
            let mut threshold = Threshold { outline: true, ..Threshold::default() };
            threshold.range[0] = range.map_or(threshold.range[0], round_middle);
            object.threshold.get_or_insert(threshold);
            Detail::Threshold
        }
        ToolCommand::FlowTexture => {
            object.flow_texture.get_or_insert_with(FlowTexture::default);
            Detail::FlowTexture
        }
        _ => {
            let kind = match command {
                ToolCommand::Isosurface => ExtractKind::Isosurface,
                ToolCommand::Arrows => ExtractKind::Arrows,
                ToolCommand::Streamlines => ExtractKind::Streamlines,
                _ => ExtractKind::Slice,
            };
            object.extracts.push(another(object, item, kind, ink));
            Detail::Extract(object.extracts.len() - 1)
        }
    };
    *context.selection = Some(Selection::of_detail(item.id, detail));
}

/// One that neither has the name of an earlier one nor lies on it.
fn another(object: &Object, item: &Item, kind: ExtractKind, ink: Color) -> Extract {
    let mut extract = Extract::of(kind);
    let earlier = object.extracts.iter().filter(|other| other.kind == kind).count();
    // What lies in a slice would be lost in it if it had the same colours.
    let has_slice = object.extracts.iter().any(|other| other.kind == ExtractKind::Slice && other.visible);
    let size = item.main.surface.bounds.size();
    let is_thin = size.min_element() < 0.05 * size.max_element();
    let lies_in_slice = has_slice && (kind == ExtractKind::Arrows || (kind == ExtractKind::Streamlines && is_thin));
    extract.color = lies_in_slice.then_some(ink);
    if earlier == 0 {
        return extract;
    }
    let mut names = (2..).map(|number| format!("{} {number}", extract.label()));
    extract.name = names.find(|name| object.extracts.iter().all(|other| other.label() != *name));
    // Each lands in the middle of a gap that the earlier ones left: at a half, a quarter, three quarters, an eighth...
    let share = |index: usize| f64::from((index as u32 + 1).reverse_bits()) / 2f64.powi(32);
    match (kind, item.content.scalars.as_ref().and_then(|scalars| scalars.range)) {
        (ExtractKind::Slice, _) => {
            let bounds = item.content.source.model.bounds();
            let axis = (extract.plane(bounds).1.max_position() + earlier) % 3;
            extract.normal = Some(DVec3::AXES[axis]);
            extract.point = Some(bounds.center() + DVec3::AXES[axis] * bounds.size() * (share(earlier / 3) - 0.5));
        }
        (ExtractKind::Isosurface, Some([min, max])) => extract.values = vec![min + share(earlier) * (max - min)],
        _ => {}
    }
    extract
}

/// A number of few digits near the middle of a range.
fn round_middle([min, max]: [f64; 2]) -> f64 {
    let middle = min.midpoint(max);
    let mut rounded = (1..16).map(|digits| to_digits(middle, digits));
    rounded.find(|value| (value - middle).abs() <= 0.1 * (max - min)).unwrap_or(middle)
}
