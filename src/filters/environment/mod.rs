//! Preparing an environment's light for the split-sum approximation (Karis 2013, "Real Shading in Unreal Engine 4").

mod reflectance;
mod studio;
mod tree;

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use rayon::prelude::*;
pub use reflectance::reflectance_table;
pub use studio::studio;

use self::tree::LightTree;
use crate::base::{Progress, Result};
use crate::data::{EnvironmentMap, OctahedralMap};

/// The samples along a side of a panorama's sharp map, which are then about 0.4° apart.
const PANORAMA_SIDE: usize = 512;
/// A panorama at most this wide has no texel that those samples would miss.
pub const PANORAMA_WIDTH: u32 = 1024;

/// The light of a panorama in latitude and longitude, whose top row is up and whose middle lies along -z.
pub fn of_panorama(size: [u32; 2], texels: &[Vec3], progress: &Progress) -> Result<EnvironmentMap> {
    let [width, height] = size.map(i64::from);
    let radiance = |way: Vec3| {
        let place = Vec2::new(0.5 + way.x.atan2(-way.z) / TAU, way.y.clamp(-1.0, 1.0).acos() / PI);
        let place = place * Vec2::new(width as f32, height as f32) - 0.5;
        let ([x, y], share) = (place.floor().as_i64vec2().to_array(), place - place.floor());
        let texel = |x: i64, y: i64| texels[(y.clamp(0, height - 1) * width + x.rem_euclid(width)) as usize];
        let along = |y: i64| texel(x, y).lerp(texel(x + 1, y), share.x);
        along(y).lerp(along(y + 1), share.y)
    };
    prefiltered(tabulate(PANORAMA_SIDE, radiance), progress)
}

fn tabulate(side: usize, value: impl Fn(Vec3) -> Vec3 + Sync) -> OctahedralMap {
    let sample = |index| value(OctahedralMap::point(side, index).normalize());
    OctahedralMap { side, samples: (0..side * side).into_par_iter().map(sample).collect() }
}

fn prefiltered(sharp: OctahedralMap, progress: &Progress) -> Result<EnvironmentMap> {
    /// The angle in radians over which a cosine changes enough to matter.
    const WIDEST_LOBE: f32 = 0.6;
    let tree = LightTree::new(&sharp);
    let blur = |roughness: f32, side: usize| {
        progress.check()?;
        let alpha = roughness * roughness;
        // The GGX distribution when the surface is seen along its normal, times the light's cosine.
        let weight = |cosine: f32| cosine / (0.5 * (1.0 + cosine) * (alpha * alpha - 1.0) + 1.0).powi(2);
        Ok::<_, crate::base::Error>(tabulate(side, |way| tree.mean_around(way, (2.0 * alpha).min(WIDEST_LOBE), weight)))
    };
    let blurred = [blur(0.2, 64)?, blur(0.4, 32)?, blur(0.6, 24)?, blur(0.8, 24)?, blur(1.0, 32)?];
    Ok(EnvironmentMap { sharp, blurred })
}
