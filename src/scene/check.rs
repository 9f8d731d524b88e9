//! The rules that a document must meet beyond its types.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::{Camera, Contour, Extract, Fog, Light, Object, SavedView, Scene, ranges, tree};
use crate::analysis::MAX_BANDS;
use crate::filters::Shape;

/// A broken rule, with the dotted key of the setting.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct Invalid {
    pub key: String,
    pub cause: String,
}

pub(super) type Checked = Result<(), Invalid>;

pub(super) fn require(holds: bool, key: &str, cause: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Invalid { key: key.to_owned(), cause: cause.to_string() }) }
}

pub(super) fn within<T: PartialOrd + Display>(
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
    key: &str,
) -> Checked {
    let cause = format_args!("must be from {} to {}", range.start(), range.end());
    require(value.into().is_none_or(|value| range.contains(&value)), key, cause)
}

pub(super) fn under(parent: impl Display, checked: Checked) -> Checked {
    checked.map_err(|invalid| Invalid { key: format!("{parent}.{}", invalid.key), ..invalid })
}

pub(super) fn each<T>(key: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Checked {
    items.iter().enumerate().try_for_each(|(index, item)| under(format_args!("{key}.{index}"), check(item)))
}

impl Scene {
    /// The first setting that cannot be used, if any.
    pub fn check(&self) -> Result<(), Invalid> {
        under("camera", camera(&self.camera))?;
        each("views", &self.views, SavedView::check)?;
        look(self.fog.as_ref(), &self.lights, &self.objects)?;
        under("compare", self.compare.check())?;
        super::notes::check_notes(&self.notes, self.scale_bar.as_ref())?;
        super::panes::check_panes(&self.panes, self.pane_columns)?;
        within(self.animation.steps_per_second, ranges::STEPS_PER_SECOND, "animation.steps_per_second")?;
        within(self.tiles.budget_mb, ranges::TILE_BUDGET_MB, "tiles.budget_mb")
    }
}

pub(super) fn camera(camera: &Camera) -> Checked {
    within(camera.fov, ranges::FOV, "fov")?;
    require(camera.height.is_none_or(|height| height > 0.0), "height", "must be above 0")?;
    require(camera.up != Some(DVec3::ZERO), "up", "must not be zero")?;
    within(camera.pitch, -90.0..=90.0, "pitch")?;
    let has_bearing = camera.inside && camera.target.is_none();
    require(has_bearing || camera.eye != Some(camera.target.unwrap_or_default()), "eye", "must differ from the target")
}

pub(super) fn look(fog: Option<&Fog>, lights: &[Light], objects: &[Object]) -> Checked {
    under("fog", fog.map_or(Ok(()), Fog::check))?;
    require(lights.len() <= ranges::MAX_LIGHTS, "lights", format_args!("there can be at most {}", ranges::MAX_LIGHTS))?;
    each("lights", lights, super::light::check_light)?;
    let deepest = ranges::MAX_OBJECT_DEPTH;
    require(tree::depth(objects) <= deepest, "objects", format_args!("groups nest at most {deepest} deep"))?;
    let resolutions = tree::walk(objects).filter_map(|object| object.shape.as_ref()?.effective_resolution());
    // A single shape that is too fine gets its own message when it is built.
    let triangles =
        |sides: [u32; 2]| 2 * sides.map(|side| u64::from(side.min(Shape::MAX_RESOLUTION))).iter().product::<u64>();
    let most = ranges::MAX_SHAPE_TRIANGLES;
    let cause = format_args!("the shapes can have at most {} million triangles in all", most / 1_000_000);
    require(resolutions.map(triangles).sum::<u64>() <= most, "objects", cause)?;
    each("objects", objects, object)
}

fn object(node: &Object) -> Checked {
    require(node.file.is_none() || node.shape.is_none(), "shape", "an object has a file or a shape, not both")?;
    within(node.crease_degrees, ranges::CREASE_DEGREES, "crease_degrees")?;
    require(node.clip.is_none_or(|clip| clip.normal != DVec3::ZERO), "clip.normal", "must not be zero")?;
    super::appearance::check_appearance(node)?;
    each("extracts", &node.extracts, Extract::check)?;
    require(node.threshold.as_ref().is_none_or(|it| it.range[0] <= it.range[1]), "threshold.range", "must not fall")?;
    within(node.lines.width, ranges::STROKE_POINTS, "lines.width")?;
    within(node.points.size, ranges::STROKE_POINTS, "points.size")?;
    within(node.flow_texture.as_ref().map(|flow| flow.length), ranges::STREAK_POINTS, "flow_texture.length")?;
    within(node.flow_texture.as_ref().map(|flow| flow.contrast), ranges::FRACTION, "flow_texture.contrast")?;
    under("contour", node.contour.as_ref().map_or(Ok(()), contour))?;
    each("children", &node.children, object)
}

pub(super) fn contour(contour: &Contour) -> Checked {
    within(contour.bands, 1..=MAX_BANDS, "bands")?;
    require(contour.range.is_none_or(|[from, to]| from < to), "range", "must rise")?;
    require(contour.scale != 0.0, "scale", "must not be zero")?;
    let colors = contour.colors.as_ref().map(Vec::len);
    require(
        colors.is_none_or(|count| (1..=MAX_BANDS).contains(&count)),
        "colors",
        format_args!("list 1 to {MAX_BANDS}"),
    )?;
    let Some(edges) = &contour.edges else { return Ok(()) };
    require((2..=MAX_BANDS + 1).contains(&edges.len()), "edges", format_args!("list 2 to {}", MAX_BANDS + 1))?;
    require(edges.is_sorted_by(|a, b| a < b), "edges", "must rise")?;
    let bands = edges.len() - 1;
    require(
        colors.is_none_or(|count| count == bands),
        "colors",
        format_args!("{} edges need {bands} colours", edges.len()),
    )
}
