//! The rules that a document must meet beyond its types.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::{Camera, Contour, Light, MaterialSettings, Object, Scene, Spot, TextureSettings, ranges, tree};
use crate::analysis::MAX_BANDS;
use crate::filters::Shape;

/// A broken rule, with the dotted key of the setting.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct Invalid {
    pub key: String,
    pub cause: String,
}

type Checked = Result<(), Invalid>;

fn require(holds: bool, key: &str, cause: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Invalid { key: key.to_owned(), cause: cause.to_string() }) }
}

fn within<T: PartialOrd + Display>(value: impl Into<Option<T>>, range: RangeInclusive<T>, key: &str) -> Checked {
    let cause = format_args!("must be from {} to {}", range.start(), range.end());
    require(value.into().is_none_or(|value| range.contains(&value)), key, cause)
}

fn under(parent: impl Display, checked: Checked) -> Checked {
    checked.map_err(|invalid| Invalid { key: format!("{parent}.{}", invalid.key), ..invalid })
}

fn each<T>(key: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Checked {
    items.iter().enumerate().try_for_each(|(index, item)| under(format_args!("{key}.{index}"), check(item)))
}

impl Scene {
    /// The first setting that cannot be used, if any.
    pub fn check(&self) -> Result<(), Invalid> {
        under("camera", camera(&self.camera))?;
        each("views", &self.views, |view| under("camera", camera(&view.camera)))?;
        look(&self.lights, &self.objects)?;
        if let Some(pinned) = &self.compare.pinned {
            under("compare.pinned", look(&pinned.lights, &pinned.objects))?;
        }
        within(self.compare.divider, ranges::FRACTION, "compare.divider")?;
        within(self.animation.steps_per_second, ranges::STEPS_PER_SECOND, "animation.steps_per_second")?;
        within(self.tiles.budget_mb, ranges::TILE_BUDGET_MB, "tiles.budget_mb")
    }
}

fn camera(camera: &Camera) -> Checked {
    within(camera.fov, ranges::FOV, "fov")?;
    require(camera.height.is_none_or(|height| height > 0.0), "height", "must be above 0")?;
    require(camera.up != Some(DVec3::ZERO), "up", "must not be zero")?;
    require(camera.eye != Some(camera.target.unwrap_or_default()), "eye", "must differ from the target")
}

fn look(lights: &[Light], objects: &[Object]) -> Checked {
    require(lights.len() <= ranges::MAX_LIGHTS, "lights", format_args!("there can be at most {}", ranges::MAX_LIGHTS))?;
    each("lights", lights, light)?;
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

fn light(light: &Light) -> Checked {
    require(light.attenuation.min_element() >= 0.0, "attenuation", "must not be negative")?;
    let spot = light.spot.unwrap_or_default();
    within(Some(spot.cutoff).filter(|&cutoff| cutoff != Spot::NO_CONE), ranges::SPOT_CUTOFF, "spot.cutoff")?;
    within(spot.exponent, ranges::EXPONENT, "spot.exponent")
}

fn object(node: &Object) -> Checked {
    require(node.file.is_none() || node.shape.is_none(), "shape", "an object has a file or a shape, not both")?;
    within(node.crease_degrees, ranges::CREASE_DEGREES, "crease_degrees")?;
    require(node.clip.is_none_or(|clip| clip.normal != DVec3::ZERO), "clip.normal", "must not be zero")?;
    appearance(&node.material, &node.texture)?;
    each("parts", &node.parts, |part| appearance(&part.material, &part.texture))?;
    under("contour", node.contour.as_ref().map_or(Ok(()), contour))?;
    each("children", &node.children, object)
}

fn appearance(material: &MaterialSettings, texture: &TextureSettings) -> Checked {
    within(material.shininess, ranges::EXPONENT, "material.shininess")?;
    within(texture.anisotropy, ranges::ANISOTROPY, "texture.anisotropy")?;
    texture.resample.into_iter().flatten().try_for_each(|side| within(side, ranges::RESAMPLE_SIDE, "texture.resample"))
}

pub(super) fn contour(contour: &Contour) -> Checked {
    within(contour.bands, 1..=MAX_BANDS, "bands")?;
    require(contour.range.is_none_or(|[from, to]| from < to), "range", "must rise")?;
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
