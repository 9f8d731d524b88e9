//! Maps and decals: pictures whose place on a model follows from position alone, whatever its mesh or uv.
//!
//! `st` counts across a picture from 0 to 1, from its top left corner. placement.glsl repeats the look-ups made here.

mod decal;
mod ground;
mod map;
mod paint;

use glam::{DVec2, DVec3};

pub use self::decal::{DecalPlacement, Pose};
pub use self::ground::{Extent, Ground, Locator, MapSheet};
pub use self::map::MapPlacement;
pub use self::paint::{Coat, level_within, sample};

/// Where a picture lies on one model.
#[expect(clippy::large_enum_variant, reason = "there is one for each layer, and it is shared")]
pub enum Placement {
    Map(MapPlacement),
    Decal(DecalPlacement),
}

impl Placement {
    /// The place in the picture, or beyond its edge, of a point in the object's coordinates. Only a globe reads `uv`.
    pub fn st_at(&self, position: DVec3, uv: DVec2) -> Option<DVec2> {
        match self {
            Self::Map(map) => map.st_at(map.ground_at(position, uv)),
            Self::Decal(decal) => decal.st_at(position),
        }
    }

    /// [`Placement::st_at`] if the picture shows at that point. Without a `normal`, any side of it counts.
    pub fn shown_at(&self, position: DVec3, uv: DVec2, normal: Option<DVec3>) -> Option<DVec2> {
        match self {
            Self::Map(map) => map.shown_at(map.ground_at(position, uv)),
            Self::Decal(decal) => {
                decal.st_at(position).filter(|&st| Extent::UNIT.contains(st) && decal.reaches(position, normal))
            }
        }
    }
}

impl std::fmt::Debug for Placement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if matches!(self, Self::Map(_)) { "a map's placement" } else { "a decal's placement" })
    }
}
