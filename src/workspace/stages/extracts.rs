//! Slices, isosurfaces, streamlines and arrows, as models that are then shaped and coloured like the skin.

use super::Runner;
use crate::analysis::Scalars;
use crate::base::{Handle, Result};
use crate::data::Model;
use crate::filters::Recipe;
use crate::scene::Object;

/// What an object's extracts are made from.
pub struct Inputs<'a> {
    pub object: &'a Object,
    /// The step's whole data set. Values are evaluated on it.
    pub whole: &'a Handle<Model>,
    /// The cells that show, undeformed.
    pub shown: &'a Handle<Model>,
    pub contoured: Option<&'a Handle<Scalars>>,
    /// Works out the edges of the object's bands.
    pub band_edges: &'a dyn Fn() -> Vec<f64>,
}

/// The model of the extract at `index`, and how to shape it. `recipe` is the skin's.
pub fn derive(
    index: usize,
    inputs: &Inputs<'_>,
    _recipe: &Recipe,
    _runner: &mut Runner<'_>,
) -> Result<(Handle<Model>, Recipe)> {
    Err(format!("{} cannot be drawn", inputs.object.extracts[index].label()).into())
}
