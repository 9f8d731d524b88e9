//! Fields that are measured on the drawn surface, from its uv and its pictures.

use std::sync::Arc;

use glam::{DMat3, DVec3, Mat2, Vec2};
use rayon::prelude::*;

use crate::analysis;
use crate::analysis::{PictureSize, Quantity, Rgb8, Scalars};
use crate::base::{Handle, Progress, Result, Task, to_digits};
use crate::data::picture::level_count;
use crate::data::{Field, Location, Model};
use crate::scene::{Contour, DENSITY_FIELD, Diagnostic, MIP_FIELD, Object, STRETCH_FIELD};
use crate::workspace::{MaterialTable, Surface, Values};

/// Values within this factor of each other differ only by the rounding of their file's numbers.
const EVEN: f64 = 1.005;
/// A level of detail at which one texel is wider than any screen.
const LEAST_LEVEL: f64 = -16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UvField {
    Density,
    Stretch,
    /// It depends on the view, so the shader works it out and the vertices have no value. See [`super::Sight`].
    MipLevel,
    /// Each triangle's [`UvFault`], as its number.
    Faults,
}

impl UvField {
    pub fn name(self) -> &'static str {
        match self {
            Self::Density => DENSITY_FIELD,
            Self::Stretch => STRETCH_FIELD,
            Self::MipLevel => MIP_FIELD,
            Self::Faults => "uv_fault",
        }
    }

    pub fn shown_by(view: Diagnostic) -> Option<Self> {
        match view {
            Diagnostic::Density => Some(Self::Density),
            Diagnostic::Stretch => Some(Self::Stretch),
            Diagnostic::MipLevel => Some(Self::MipLevel),
            Diagnostic::UvFaults => Some(Self::Faults),
            _ => None,
        }
    }

    pub fn named_by(contour: &Contour) -> Option<Self> {
        let name = contour.field.as_deref().filter(|_| contour.formula.is_none())?;
        [Self::Density, Self::Stretch, Self::MipLevel, Self::Faults].into_iter().find(|field| field.name() == name)
    }
}

/// What is wrong with one triangle's uv.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UvFault {
    Sound,
    Flipped,
    Overlapping,
    FlippedAndOverlapping,
    Collapsed,
}

impl UvFault {
    pub const ALL: [Self; 5] =
        [Self::Sound, Self::Flipped, Self::Overlapping, Self::FlippedAndOverlapping, Self::Collapsed];

    /// `None` for a triangle without uv or area.
    pub fn of_triangles(model: &Model) -> Vec<Option<Self>> {
        let (flipped, overlapping) = rayon::join(|| analysis::flipped_uvs(model), || analysis::overlapping_uvs(model));
        let fault = |(density, flipped, overlapping): (f32, f32, f32)| match (flipped > 0.0, overlapping > 0.0) {
            _ if density.is_nan() => None,
            _ if density == 0.0 => Some(Self::Collapsed),
            (false, false) => Some(Self::Sound),
            (true, false) => Some(Self::Flipped),
            (false, true) => Some(Self::Overlapping),
            (true, true) => Some(Self::FlippedAndOverlapping),
        };
        (analysis::texel_density(model, &[]), flipped, overlapping).into_par_iter().map(fault).collect()
    }

    pub fn label(self) -> &'static str {
        ["Sound", "Flipped", "Overlapping", "Both", "Collapsed"][self as usize]
    }

    pub fn color(self) -> Rgb8 {
        [[0xe4, 0xe7, 0xec], [0xe8, 0x3a, 0x3a], [0x3b, 0x82, 0xf0], [0xa8, 0x48, 0xd8], [0xf5, 0xc2, 0x1b]]
            [self as usize]
    }
}

/// What is known of a [`UvField`] on one surface, besides its values.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub field: UvField,
    pub has_pictures: bool,
    /// The range worth giving bands to: a few slivers can have values far outside it.
    pub bulk: Option<[f64; 2]>,
    /// How many triangles have each [`UvFault`], if that is the field.
    pub fault_counts: [usize; UvFault::ALL.len()],
}

/// How a placement stretches an object, without how it turns it. It is rounded, so that it stays the same
/// while the object spins.
pub fn shape_of(world_from_object: DMat3) -> DMat3 {
    let DMat3 { x_axis, y_axis, z_axis } = world_from_object;
    let along = x_axis.normalize_or(DVec3::X);
    let across = y_axis.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    let unturned = DMat3::from_cols(along, across, along.cross(across)).transpose();
    let rounded = |axis: DVec3| {
        let length = f64::from(axis.length() as f32);
        (unturned * axis.normalize_or_zero() * 1e6).round() / 1e6 * length
    };
    DMat3::from_cols(rounded(x_axis), rounded(y_axis), rounded(z_axis))
}

/// The stage that measures a [`UvField`]. Unless that is the mip level, each of the surface's triangles must be a cell
/// with vertices of its own.
#[derive(Clone, PartialEq)]
pub struct MeasureUv {
    field: UvField,
    surface: Handle<Surface>,
    table: Handle<MaterialTable>,
    /// The linear part of each slot's texture matrix.
    matrices: Vec<Mat2>,
    stretch: DMat3,
    averaged: bool,
}

impl MeasureUv {
    pub fn new(
        field: UvField,
        surface: &Handle<Surface>,
        table: &Handle<MaterialTable>,
        object: &Object,
        stretch: DMat3,
    ) -> Self {
        let counts_texels = matches!(field, UvField::Density | UvField::Stretch);
        let slots = table.slots.iter().filter(|_| counts_texels);
        let own_contour = object.contour.as_ref().filter(|contour| UvField::named_by(contour) == Some(field));
        Self {
            field,
            surface: surface.clone(),
            table: table.clone(),
            matrices: slots.map(|slot| slot.texturing(object).picture_from_uv().matrix2).collect(),
            stretch,
            averaged: own_contour.is_some_and(|contour| contour.average),
        }
    }
}

impl Task for MeasureUv {
    type Output = Values;

    fn run(&self, progress: &Progress) -> Result<Values> {
        measured(self, progress)
    }
}

fn measured(input: &MeasureUv, progress: &Progress) -> Result<Values> {
    let &MeasureUv { field, ref surface, ref table, averaged, .. } = input;
    let pictures = || table.slots.iter().map(|slot| slot.picture.as_ref());
    let has_pictures = pictures().any(|picture| picture.is_some());
    let mut survey = Survey { field, has_pictures, bulk: None, fault_counts: Default::default() };
    let by_triangle = match field {
        UvField::MipLevel => {
            let levels = pictures().flatten().map(|picture| level_count(picture.size())).max().unwrap_or(1);
            survey.bulk = Some([0.0, f64::from(levels)]);
            let range = has_pictures.then_some([LEAST_LEVEL, f64::from(levels - 1)]);
            let mut values = Values::without_vertex_values(field.name(), surface.clone(), range);
            values.missing.take_if(|_| pictures().all(|picture| picture.is_some()));
            values.survey = Some(survey);
            return Ok(values);
        }
        UvField::Faults => {
            let faults = UvFault::of_triangles(&surface.model);
            faults.iter().flatten().for_each(|&fault| survey.fault_counts[fault as usize] += 1);
            faults.into_iter().map(|fault| fault.map_or(f64::NAN, |fault| f64::from(fault as u8))).collect()
        }
        UvField::Density | UvField::Stretch => {
            let (model, sizes) = as_pictured(input);
            let measure = if field == UvField::Density { analysis::texel_density } else { analysis::uv_stretch };
            let values = measure(&model, &sizes);
            let summary = analysis::summarize(&model, &values);
            let even = summary.filter(|all| all.max <= EVEN * all.min).map(|all| to_digits(all.median, 4));
            survey.bulk = summary.map(|all| {
                let bulk = [all.min.max(all.low / 2.0), all.max.min(all.high * 2.0)];
                even.map_or(bulk.map(without_noise), |even| [even; 2])
            });
            let cleaned = |&value: &f32| match even {
                Some(even) if value.is_normal() => even,
                _ => without_noise(value.into()),
            };
            values.par_iter().map(cleaned).collect::<Vec<_>>()
        }
    };
    let own = Field::new(field.name(), Location::Cell, 1, by_triangle);
    let quantity = Quantity { field: own.name.clone(), averaged, ..Quantity::default() };
    let scalars = Scalars::evaluate(&Model { fields: vec![own], ..surface.model.clone() }, &quantity, progress)?;
    let mut values = Values::new(Handle::new(scalars), surface.clone());
    // Triangles without area, as at a sphere's poles, have no value, but nobody can see that they lack one.
    let mesh = &surface.model.mesh;
    let shows = |missing: &[u8], triangle: [u32; 3]| {
        triangle.iter().any(|&vertex| missing[vertex as usize] > 0) && mesh.triangle_area(triangle) > 0.0
    };
    values.missing.take_if(|missing| !mesh.triangles.par_iter().any(|&triangle| shows(missing, triangle)));
    values.survey = Some(survey);
    Ok(values)
}

/// To four digits, or else triangles that have a band's edge as their value would fall on both sides of it.
fn without_noise(value: f64) -> f64 {
    if !value.is_normal() {
        return value;
    }
    // Dividing by a power of ten gives the nearest number to a decimal, and multiplying by its inverse does not.
    let places = 3 - value.log10().floor() as i32;
    let power = 10_f64.powi(places.abs());
    if places >= 0 { (value * power).round() / power } else { (value / power).round() * power }
}

/// The model at its size in the world and with each part's texture matrix applied, and each part's picture's size.
fn as_pictured(input: &MeasureUv) -> (Model, Vec<PictureSize>) {
    let (model, table) = (&input.surface.model, &input.table);
    let mut placed = model.clone();
    if input.stretch != DMat3::IDENTITY {
        let shape = input.stretch.as_mat3();
        placed.mesh.positions = Arc::new(model.mesh.positions.par_iter().map(|&point| shape * point).collect());
    }
    let slots = || table.slot_of_part.iter().map(|&slot| &table.slots[slot]);
    for (part, &slot) in model.parts.iter().zip(&table.slot_of_part) {
        let matrix = input.matrices[slot];
        if let Some(uvs) = placed.mesh.uvs.as_mut().filter(|_| matrix != Mat2::IDENTITY) {
            let own: &mut [Vec2] = &mut Arc::make_mut(uvs)[3 * part.triangles.start..3 * part.triangles.end];
            own.iter_mut().for_each(|uv| *uv = matrix * *uv);
        }
    }
    (placed, slots().map(|slot| Some(slot.picture.as_ref()?.size().map(f64::from))).collect())
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;

    #[test]
    fn a_shape_keeps_lengths_and_ignores_turning() {
        let scale = DMat3::from_diagonal(DVec3::new(2.0, 0.3, 5.0));
        let turned = |angle: f64| DMat3::from_quat(DQuat::from_axis_angle(DVec3::ONE.normalize(), angle));
        assert!((0..100).all(|step| shape_of(turned(f64::from(step)) * scale) == shape_of(scale)));
        let (sheared, side) = (scale * turned(1.0), DVec3::new(1.0, -2.0, 0.5));
        assert!(((shape_of(sheared) * side).length() / (sheared * side).length() - 1.0).abs() < 1e-5);
    }
}
