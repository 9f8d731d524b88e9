//! Maps and decals: the texture layers that lie over the others, at a place of their own.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{MAX_TEXTURE_UNITS, TextureProjection, TextureSettings};
use crate::base::{Result, choice};
use crate::data::{Bounds, Crs};
use crate::filters::ShapeKind;
use crate::filters::overlay::{Coat, Placement, Pose};
use crate::scene::Object;
use crate::scene::check::{Checked, require};

choice! {
    /// The colour that a map or a decal lays over the surface.
    pub enum Mix {
        /// Its own, lit as a white surface would be.
        #[default]
        Lit = "lit",
        Unlit = "unlit",
        /// Its own times the colour below, as for a hillshade.
        Multiply = "multiply",
    }
}

/// Where a decal is, in the file's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Decal {
    /// Of the picture's middle. Left out: the middle of the model's side that `normal` points to.
    pub position: Option<DVec3>,
    /// Out of the surface, toward where the picture comes from.
    pub normal: DVec3,
    pub up: DVec3,
    /// The height follows from the picture's proportions. Left out: half of what fits the model.
    pub width: Option<f64>,
    /// How far it reaches in front of `position`, and behind it. Left out: half of its longer side.
    pub depth: Option<f64>,
    /// From `position` to the point from which the picture spreads. Left out, its rays are parallel.
    pub distance: Option<f64>,
}

impl Default for Decal {
    fn default() -> Self {
        Self { position: None, normal: DVec3::Z, up: DVec3::Y, width: None, depth: None, distance: None }
    }
}

impl Decal {
    pub(super) fn check(&self) -> Checked {
        require(self.normal != DVec3::ZERO, "normal", "must not be zero")?;
        let lengths = [("width", self.width), ("depth", self.depth), ("distance", self.distance)];
        lengths
            .into_iter()
            .try_for_each(|(key, length)| require(length.is_none_or(|it| it > 0.0), key, "must be above 0"))
    }

    /// With the position and width of `pose` in place of those that are left out, so that they can be edited.
    pub fn settled(self, pose: &Pose, object: &Object) -> Self {
        let in_file =
            (pose.position / DVec3::new(1.0, 1.0, object.exaggeration)).map(|it| if it.is_finite() { it } else { 0.0 });
        Self {
            position: self.position.or(Some(in_file)),
            width: self.width.or(Some(pose.size.x)),
            depth: self.depth.or(self.position.is_none().then_some(pose.depth)),
            ..self
        }
    }

    /// On `object`, whose model is drawn within `bounds`, for a picture that is `aspect` times as wide as high.
    pub fn pose(&self, rotation: f64, aspect: f64, object: &Object, bounds: Bounds) -> Pose {
        let Self { normal, up, distance, .. } = *self;
        let (position, stretch) = (bounds.center(), object.stretch());
        let upright = Pose { position, normal, up, rotation: 0.0, size: DVec2::ONE, depth: 1.0, distance, stretch };
        let frame = upright.object_from_frame();
        let room = bounds.transformed(&frame.inverse()).size();
        let fitting = Some(0.5 * room.x.min(room.y * aspect)).filter(|width| *width > 0.0 && width.is_finite());
        let size = self.width.or(fitting).unwrap_or(1.0) * DVec2::new(1.0, aspect.recip());
        let (position, depth) = match self.position {
            Some(position) => (position * DVec3::new(1.0, 1.0, object.exaggeration), 0.5 * size.max_element()),
            None => (frame.transform_point3(DVec3::Z * 0.5 * room.z), room.length().max(size.x)),
        };
        Pose { position, rotation, size, depth: self.depth.unwrap_or(depth), ..upright }
    }
}

/// Checks the `crs` of an object or a layer.
pub(super) fn check_crs(text: Option<&str>) -> Checked {
    text.map(Crs::parse).transpose().map(drop).or_else(|fault| require(false, "crs", fault))
}

/// A map or a decal as it is drawn.
#[derive(Clone, Debug)]
pub struct Overlay {
    pub opacity: f32,
    pub mix: Mix,
    /// `None` until the workspace has worked it out.
    pub placement: Option<Arc<Placement>>,
}

impl PartialEq for Overlay {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.opacity, it.mix, it.placement.as_ref().map(Arc::as_ptr));
        key(self) == key(other)
    }
}

impl Overlay {
    pub fn coat(&self) -> Coat {
        Coat { opacity: self.opacity, multiplies: self.mix == Mix::Multiply }
    }
}

impl TextureSettings {
    pub fn map(file: PathBuf) -> Self {
        Self { file: Some(file), projection: Some(TextureProjection::Map), ..Self::default() }
    }

    pub fn decal(file: PathBuf, decal: Decal) -> Self {
        Self { file: Some(file), projection: Some(TextureProjection::Decal), decal: Some(decal), ..Self::default() }
    }

    pub fn is_overlay(&self) -> bool {
        matches!(self.projection, Some(TextureProjection::Map | TextureProjection::Decal))
    }
}

impl Object {
    /// Its `texture` and then its `layers`.
    pub fn textures(&self) -> impl Iterator<Item = &TextureSettings> {
        [&self.texture].into_iter().chain(&self.layers)
    }

    /// Whether its uv are longitude and latitude.
    pub fn is_globe(&self) -> bool {
        self.shape.as_ref().is_some_and(|shape| shape.kind == ShapeKind::Sphere) && self.mesh_projection().is_none()
    }

    /// See [`Pose::stretch`].
    pub fn stretch(&self) -> DVec3 {
        let stretch = self.scale / self.scale.element_product().abs().cbrt();
        if stretch.is_finite() { stretch } else { DVec3::ONE }
    }

    /// Moves a map or a decal out of the first unit, which is wanted for a picture that follows uv. It is lost if there
    /// is no other unit for it.
    pub fn free_first_unit(&mut self) {
        if self.texture.is_overlay() {
            let overlay = std::mem::take(&mut self.texture);
            self.layers.splice(..0, (self.layers.len() + 1 < MAX_TEXTURE_UNITS).then_some(overlay));
        }
    }

    /// Puts a map or a decal over its other layers, and returns the number of its texture unit. The first unit stays
    /// free for a picture that follows uv, until it is the only one left. `has_own_picture` says that the model uses it.
    pub fn add_overlay(&mut self, overlay: TextureSettings, has_own_picture: bool) -> Result<usize> {
        if self.layers.len() + 1 >= MAX_TEXTURE_UNITS {
            if has_own_picture || self.texture.file.is_some() {
                let name = overlay.file.unwrap_or_default();
                let cause =
                    format!("{} already has {MAX_TEXTURE_UNITS} texture layers, which is the limit", self.label());
                return Err(crate::base::Error::new(cause).in_file(&name));
            }
            self.texture = self.layers.remove(0);
        }
        if overlay.projection == Some(TextureProjection::Map) {
            self.contour.take_if(|contour| contour.automatic);
        }
        self.layers.push(overlay);
        Ok(self.layers.len())
    }
}
