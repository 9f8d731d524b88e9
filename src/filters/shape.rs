//! The settings of the built-in shapes.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::surfaces;
use crate::base::{Result, choice};
use crate::data::{Model, ModelKind};

choice! {
    /// A built-in shape.
    pub enum ShapeKind {
        Octahedron = "octahedron",
        /// From -1 to 1 on each axis.
        Box = "box",
        /// In the xy plane. Its size is its width and height.
        Plane = "plane",
        Wave = "wave",
        #[default]
        Sphere = "sphere",
        /// About the y axis. Its size is the ring's radius and the tube's.
        Torus = "torus",
        /// A flat annulus in the xz plane, with u running outward. Its size is the inner radius and the outer.
        Ring = "ring",
        /// Heights z = f(x, y), centred on the origin. Its size is the extent in x and y.
        Formula = "formula",
    }
}

/// A built-in shape. A setting that is left out has the kind's default, and one that the kind lacks is ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    pub kind: ShapeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[f64; 2]>,
    /// How much shorter a sphere's polar radius is than its equatorial one, as a share of the latter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flattening: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// Counter-clockwise, from a triangular face's apex or a square face's bottom left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corner_uvs: Option<Vec<[f32; 2]>>,
}

impl Shape {
    /// The most cells along one side.
    pub const MAX_RESOLUTION: u32 = 4096;
    pub const DEFAULT_FORMULA: &str = "sin(3 * x) * cos(3 * y) / 3";

    pub fn new(kind: ShapeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// The cells along each side, or `None` for a kind with a fixed mesh.
    pub fn effective_resolution(&self) -> Option<[u32; 2]> {
        let default = match self.kind {
            ShapeKind::Octahedron | ShapeKind::Box => return None,
            ShapeKind::Plane => [1, 1],
            ShapeKind::Wave => [30, 30],
            ShapeKind::Sphere | ShapeKind::Torus => [64, 32],
            ShapeKind::Ring => [128, 1],
            ShapeKind::Formula => [128, 128],
        };
        Some(self.resolution.unwrap_or(default))
    }

    /// The fewest cells that still make the shape.
    pub fn min_resolution(&self) -> [u32; 2] {
        match self.kind {
            ShapeKind::Sphere => [3, 2],
            ShapeKind::Torus => [3, 3],
            ShapeKind::Ring => [3, 1],
            _ => [1, 1],
        }
    }

    /// The two lengths that [`ShapeKind`] describes, or `None` for a kind of fixed size.
    pub fn effective_size(&self) -> Option<[f64; 2]> {
        let default = match self.kind {
            ShapeKind::Plane | ShapeKind::Formula => [2.0, 2.0],
            ShapeKind::Torus => [0.7, 0.3],
            ShapeKind::Ring => [0.5, 1.0],
            _ => return None,
        };
        Some(self.size.unwrap_or(default))
    }

    /// The uv at each corner of a face, or `None` for a curved kind.
    pub fn effective_corner_uvs(&self) -> Option<Vec<[f32; 2]>> {
        let default = match self.kind {
            ShapeKind::Octahedron => vec![[0.5, 1.0], [0.0, 0.0], [1.0, 0.0]],
            ShapeKind::Plane | ShapeKind::Box => vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
            _ => return None,
        };
        Some(self.corner_uvs.clone().unwrap_or(default))
    }

    /// Whether the shape encloses a volume, so that no back face shows from outside.
    pub fn is_closed(&self) -> bool {
        matches!(self.kind, ShapeKind::Octahedron | ShapeKind::Box | ShapeKind::Sphere | ShapeKind::Torus)
    }

    pub fn build(&self) -> Result<Model> {
        let mesh = match self.kind {
            ShapeKind::Octahedron => surfaces::octahedron(self.checked_corner_uvs()?),
            ShapeKind::Box => surfaces::cube(self.checked_corner_uvs()?),
            ShapeKind::Plane => {
                surfaces::plane(self.checked_resolution()?, self.checked_size()?, self.checked_corner_uvs()?)
            }
            ShapeKind::Wave => surfaces::wave(self.checked_resolution()?),
            ShapeKind::Sphere => surfaces::sphere(self.checked_resolution()?, self.checked_flattening()?),
            ShapeKind::Torus => surfaces::torus(self.checked_resolution()?, self.checked_size()?),
            ShapeKind::Ring => surfaces::ring(self.checked_resolution()?, self.checked_size()?),
            ShapeKind::Formula => {
                let formula = self.formula.as_deref().unwrap_or(Self::DEFAULT_FORMULA);
                return surfaces::heights(self.checked_resolution()?, self.checked_size()?, formula);
            }
        };
        Ok(Model::from_mesh(ModelKind::Surface, mesh))
    }

    fn checked_resolution(&self) -> Result<[u32; 2]> {
        let (resolution, least) = (self.effective_resolution().unwrap_or_default(), self.min_resolution());
        if (0..2).all(|side| (least[side]..=Self::MAX_RESOLUTION).contains(&resolution[side])) {
            Ok(resolution)
        } else {
            Err(format!("the resolution must be from {least:?} to {:?}, not {resolution:?}", [Self::MAX_RESOLUTION; 2])
                .into())
        }
    }

    fn checked_size(&self) -> Result<[f64; 2]> {
        let size @ [first, second] = self.effective_size().unwrap_or_default();
        let (is_ordered, wanted) = match self.kind {
            ShapeKind::Ring => (first >= 0.0 && second > first, "an inner radius of 0 or more and a larger outer one"),
            _ => (first > 0.0 && second > 0.0, "two finite lengths above 0"),
        };
        if is_ordered && ((first + second) as f32).is_finite() {
            Ok(size)
        } else {
            Err(format!("the size must be {wanted}, not {size:?}").into())
        }
    }

    fn checked_flattening(&self) -> Result<f64> {
        match self.flattening.unwrap_or(0.0) {
            flattening @ 0.0..1.0 => Ok(flattening),
            other => Err(format!("the flattening must be at least 0 and less than 1, not {other}").into()),
        }
    }

    fn checked_corner_uvs<const N: usize>(&self) -> Result<[Vec2; N]> {
        let given = self.effective_corner_uvs().unwrap_or_default();
        <[[f32; 2]; N]>::try_from(given.as_slice())
            .ok()
            .map(|corners| corners.map(Vec2::from))
            .filter(|corners| corners.iter().all(|corner| corner.is_finite()))
            .ok_or_else(|| format!("corner_uvs must be {N} pairs of finite numbers, not {given:?}").into())
    }
}
