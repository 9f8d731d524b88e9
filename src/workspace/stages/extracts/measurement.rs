//! An object's sizes and integrals, for the window and the command line alike.

use glam::DVec3;
use serde::Serialize;

use super::make::Extracted;
use crate::analysis::volume::{self, Figures, Measured};
use crate::analysis::{Quantity, Scalars};
use crate::base::{Progress, Result, Task};
use crate::data::{Location, Model, Primitive};
use crate::filters::extract::cell::{Values, is_vector};
use crate::filters::{Selection, selected};
use crate::scene::{ExtractKind, Object};
use crate::workspace::Content;

/// What is measured.
#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    /// The cells that are shown.
    Shown,
    /// All of a block, patch or set, even if it is hidden.
    Part(String),
    /// Into [`Object::extracts`]. One that is not visible has no figures.
    Extract(usize),
}

/// The figures of `quantity`, or else of the contoured value.
pub fn figures(content: &Content, of: Region, quantity: Option<&Quantity>, progress: &Progress) -> Result<Figures> {
    let whole = &content.source.model;
    let made = content.extracts.iter().find(|made| of == Region::Extract(made.index));
    let scalars = match quantity {
        Some(quantity) => {
            let scalars = Scalars::evaluate(whole, quantity, progress)?;
            let is_smooth = made.is_some_and(|made| made.derived.fit == Some(volume::Fit::Vertices));
            Some(match is_smooth && scalars.location != Location::Point {
                true => Scalars::evaluate(whole, &Quantity { averaged: true, ..quantity.clone() }, progress)?,
                false => scalars,
            })
        }
        None => made.map_or(&content.scalars, |made| &made.scalars).as_deref().cloned(),
    };
    let quantity = quantity
        .cloned()
        .or_else(|| Some(content.contour.as_ref().filter(|it| !it.is_against_another())?.quantity(whole)));
    let field = quantity.filter(|quantity| quantity.formula.is_none()).and_then(|quantity| quantity.field_in(whole));
    let vectors = field.filter(|field| is_vector(field)).map(|field| Values::of_vector_field(whole, field, progress));
    let measured = Measured { vectors: vectors.transpose()?, ..scalars.as_ref().map(Measured::of).unwrap_or_default() };
    match (of, made) {
        (Region::Shown, _) => volume::of_model(&content.shown, &measured, progress),
        (Region::Part(name), _) => of_part(whole, &name, &measured, progress),
        (Region::Extract(_), Some(made)) => of_extract(made, &measured, progress),
        (Region::Extract(_), None) => Ok(Figures::default()),
    }
}

/// The figures of an object's contoured value. Deformation and clipping are ways of looking, so they do not count.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Measurement {
    pub quantity: Option<String>,
    pub time: Option<f64>,
    /// Of the cells that are shown, or of one part.
    #[serde(flatten)]
    pub figures: Figures,
    /// One for each of the object's extracts. Those that are not visible have no figures.
    pub extracts: Vec<ExtractFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExtractFigures {
    pub kind: ExtractKind,
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
    /// The last point of each streamline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<Vec<DVec3>>,
}

impl Measurement {
    /// `content` was built for `object`. A `part` takes the place of the cells that are shown.
    pub fn of(object: &Object, content: &Content, part: Option<&str>, progress: &Progress) -> Result<Self> {
        let of_extract = |(index, extract): (usize, &crate::scene::Extract)| {
            let figures = figures(content, Region::Extract(index), None, progress)?;
            let ends =
                content.extracts.iter().find(|made| made.index == index).and_then(|made| made.derived.ends.clone());
            Ok(ExtractFigures { kind: extract.kind, name: extract.label(), figures, ends })
        };
        Ok(Self {
            quantity: content.scalars.as_ref().map(|scalars| scalars.title.clone()),
            time: content.source.time(),
            figures: figures(content, part.map_or(Region::Shown, |name| Region::Part(name.into())), None, progress)?,
            extracts: object.extracts.iter().enumerate().map(of_extract).collect::<Result<_>>()?,
        })
    }
}

fn of_part(whole: &Model, name: &str, measured: &Measured, progress: &Progress) -> Result<Figures> {
    let figures = volume::of_set(whole, super::make::named_set(whole, name)?, measured, progress)?;
    if figures.volume.is_none() {
        return Ok(figures);
    }
    // The area and flux of a solid part are those of its own skin.
    let parts = whole.sets.iter().map(|set| (set.name.clone(), set.name == name)).collect();
    let alone = selected(whole, &Selection { parts, threshold: None }, progress)?;
    let skin = volume::of_geometry(&alone, measured, volume::Fit::Faces, progress)?;
    Ok(Figures { area: skin.area, flux: skin.flux, ..figures })
}

fn of_extract(made: &Extracted, measured: &Measured, progress: &Progress) -> Result<Figures> {
    let exact = made.exact.as_ref().map(|stage| stage.run(progress)).transpose()?;
    let derived = exact.as_ref().unwrap_or(&made.derived);
    let Some(fit) = derived.fit else { return Ok(Figures::default()) };
    let models = derived.models.iter().filter(|model| model.mesh.primitive != Primitive::Points);
    let mut all = models.map(|model| volume::of_geometry(model, measured, fit, progress));
    // Triangles come first, and give the figures. Lines beside them add only their length.
    match (all.next().transpose()?, all.next().transpose()?) {
        (Some(main), lines) => Ok(Figures { length: main.length.or(lines.and_then(|lines| lines.length)), ..main }),
        (None, _) if derived.ends.is_some() => Ok(Figures { length: Some(0.0), ..Figures::default() }),
        (None, _) => Ok(Figures { area: Some(0.0), ..Figures::default() }),
    }
}
