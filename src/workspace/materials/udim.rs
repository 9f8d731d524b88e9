//! Telling a UDIM set from a single picture, by its name and by where a surface's uv lies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use rayon::prelude::*;

use crate::base::CHUNK;
use crate::data::{Model, Part, PictureSource, UdimSet};
use crate::formats::udim::{self, GRID};

/// A triangle that reaches no further than this into a tile only touches its edge.
const MARGIN: f32 = 2e-3;

/// One use of a picture on a model.
pub struct Use<'a> {
    pub part: &'a Part,
    pub picture_from_uv: Affine2,
    pub uses_second_uvs: bool,
}

/// Whether `source` has a name that a set could have. Only then need its uses be gathered.
pub fn may_be_set(source: &PictureSource) -> bool {
    matches!(source.leaves()[0], PictureSource::File(path) if pattern(path).is_some())
}

fn pattern(path: &Path) -> Option<PathBuf> {
    if udim::is_pattern(path) { Some(path.to_owned()) } else { udim::pattern_of(path, [0, 0]) }
}

/// The tiles of `source` that `uses` reach, if it is a set. `blank` fills the rest.
///
/// A name with 1001 in it stands for a set if the uv reaches another of its tiles that exists, and stays within the
/// grid, which that of a repeating picture seldom does.
pub fn as_set(source: &PictureSource, model: &Model, uses: &[Use<'_>], blank: [u8; 3]) -> Option<PictureSource> {
    let name = pattern(source.name())?;
    let (mut places, leaves_grid) = uses.iter().map(|it| reached(model, it)).fold(Reached::default(), joined);
    let is_sibling = |&place: &[u32; 2]| place != [0, 0] && udim::tile(&name, place).is_file();
    if !udim::is_pattern(source.name()) && (leaves_grid || !places.iter().any(is_sibling)) {
        return None;
    }
    places.extend(places.is_empty().then_some([0, 0]));
    let tiles = places.into_iter().map(|place| (place, tile_of(source, place))).collect();
    Some(PictureSource::Udim(Arc::new(UdimSet { name, tiles, blank })))
}

fn tile_of(source: &PictureSource, place: [u32; 2]) -> PictureSource {
    let part = |source: &PictureSource| Box::new(tile_of(source, place));
    match source {
        PictureSource::File(path) => {
            PictureSource::File(pattern(path).map_or(path.clone(), |it| udim::tile(&it, place)))
        }
        PictureSource::Masked { color, opacity } => {
            PictureSource::Masked { color: color.as_deref().map(part), opacity: part(opacity) }
        }
        PictureSource::Bump(heights) => PictureSource::Bump(part(heights)),
        PictureSource::Embedded { .. } | PictureSource::Map(_) | PictureSource::Udim(_) => source.clone(),
    }
}

/// The tiles that some triangles lie on, and whether any lies outside the grid.
type Reached = (BTreeSet<[u32; 2]>, bool);

fn joined(mut first: Reached, mut second: Reached) -> Reached {
    first.0.append(&mut second.0);
    (first.0, first.1 || second.1)
}

fn reached(model: &Model, &Use { part, picture_from_uv, uses_second_uvs }: &Use<'_>) -> Reached {
    let uvs = if uses_second_uvs { &model.mesh.second_uvs } else { &model.mesh.uvs };
    let Some(uvs) = uvs.as_ref().filter(|_| part.has_uvs) else { return Reached::default() };
    let in_chunk = |triangles: &[[u32; 3]]| {
        let (mut reached, mut last, grid) = (Reached::default(), None, UVec2::from(GRID).as_vec2());
        for triangle in triangles {
            let [a, b, c] = triangle.map(|vertex| picture_from_uv.transform_point2(uvs[vertex as usize]));
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let span = [(min + MARGIN).min(min.midpoint(max)), (max - MARGIN).max(min.midpoint(max))];
            reached.1 |= span[0].min_element() < -MARGIN || span[1].cmpgt(grid).any();
            let span @ [first, end] = span.map(|at| at.min(grid - 1.0).max(Vec2::ZERO).as_uvec2());
            if last.replace(span) != Some(span) {
                reached.0.extend((first.y..=end.y).flat_map(|row| (first.x..=end.x).map(move |column| [column, row])));
            }
        }
        reached
    };
    model.mesh.triangles[part.triangles.clone()].par_chunks(CHUNK).map(in_chunk).reduce(Reached::default, joined)
}
