//! A physically based material's maps, arranged as glTF wants them.

use glam::{Affine2, DMat3, Mat2, UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::piece::Piece;
use crate::base::{Handle, Result};
use crate::data::picture::{Patch, Picture, level_count};
use crate::data::{Channels, Image, MapKind, Mesh, PbrFactors, Sampler};
use crate::workspace::{Drawable, ResolvedPbr};

/// Viewers load a texture whole, and many stop at this size.
pub const MAX_PICTURE_SIDE: u32 = 8192;

/// What a piece has besides its base colour.
pub struct PbrFinish {
    pub factors: PbrFactors,
    /// Metal is part of the roughness map.
    pub maps: Vec<Map>,
    /// The sets of uv that follow the base colour's, if it has any. v = 0 is the bottom row.
    pub uv_sets: Vec<Vec<Vec2>>,
    pub tangents: Option<Vec<Vec4>>,
}

pub struct Map {
    pub kind: MapKind,
    pub texels: Texels,
    pub sampler: Sampler,
    pub uv_set: usize,
    /// With v down. It has no shear.
    pub transform: Affine2,
}

/// They are read only when they are written, since all of a model's maps may not fit in memory.
#[derive(Clone, PartialEq)]
pub enum Texels {
    Whole(Handle<Picture>),
    /// Roughness goes in green and metal in blue. With a `glossiness` factor, the first picture's alpha is glossiness.
    Packed {
        pictures: [Option<Handle<Picture>>; 2],
        glossiness: Option<f32>,
    },
}

/// The uv that a piece has for its base colour.
#[derive(Clone, Copy)]
pub enum BaseUvs {
    None,
    /// The mesh's first set, under this transform.
    Placed(Affine2),
    /// Some that the maps cannot share.
    Other,
}

impl PbrFinish {
    /// `piece` holds just these `triangles` of the drawable, uncut. Its vertices are split where the maps need that.
    pub fn new(
        pbr: &ResolvedPbr,
        (drawable, file_from_world): (&Drawable, DMat3),
        (piece, triangles): (&mut Piece, impl Iterator<Item = usize>),
        base: BaseUvs,
        warn: &mut dyn FnMut(&str),
    ) -> Self {
        let (mesh, linear) = (&drawable.surface.model.mesh, file_from_world * drawable.world_from_object.matrix3);
        let mut sets = UvSets::new(base);
        let (factors, maps) = arrange(pbr, mesh, &mut sets, warn);
        if maps.is_empty() {
            return Self { factors, maps, uv_sets: Vec::new(), tangents: None };
        }
        let is_mirrored = linear.determinant() < 0.0;
        let sources = split_by_source(piece, triangles.map(|triangle| mesh.triangles[triangle]), is_mirrored);
        let uv_set = |&(is_second, transform): &(bool, Affine2)| {
            let uvs = if is_second { &mesh.second_uvs } else { &mesh.uvs };
            sources
                .iter()
                .map(|&at| uvs.as_ref().map_or(Vec2::ZERO, |uvs| transform.transform_point2(uvs[at])))
                .collect()
        };
        let uv_sets =
            sets.sets.iter().skip(usize::from(!matches!(base, BaseUvs::None))).flatten().map(uv_set).collect();
        let tangents = mesh.tangents.as_ref().filter(|_| pbr.map(MapKind::Normal).is_some() && piece.has_normals);
        let tangents = tangents.map(|tangents| {
            let placed = |(&at, vertex): (&usize, &super::piece::Vertex)| {
                let (along, sign) = (linear.as_mat3() * tangents[at].truncate(), tangents[at].w < 0.0);
                turned_tangent(vertex.normal, along, if sign != is_mirrored { -1.0 } else { 1.0 }, pbr.normal_turn)
            };
            sources.iter().zip(&piece.vertices).map(placed).collect()
        });
        Self { factors, maps, uv_sets, tangents }
    }
}

fn arrange(pbr: &ResolvedPbr, mesh: &Mesh, sets: &mut UvSets, warn: &mut dyn FnMut(&str)) -> (PbrFactors, Vec<Map>) {
    let (mut factors, mut maps) = (pbr.factors, Vec::<Map>::new());
    let pictures = [MapKind::Roughness, MapKind::Metallic].map(|kind| pbr.map(kind)?.slot.picture.clone());
    for map in &pbr.maps {
        let Some(picture) = &map.slot.picture else { continue };
        if picture.size().iter().any(|&side| side > MAX_PICTURE_SIDE) {
            warn(&format!("its maps are reduced to at most {MAX_PICTURE_SIDE} texels a side"));
        }
        let texturing = &map.slot.texturing;
        let (uv_set, transform) =
            sets.place(map.uses_second_uvs && mesh.second_uvs.is_some(), texturing.picture_from_uv());
        let (mut kind, mut texels) = (map.kind, Texels::Whole(picture.clone()));
        if matches!(kind, MapKind::Roughness | MapKind::Metallic) {
            kind = MapKind::Roughness;
            if let Some(packed) = maps.iter().find(|map| map.kind == kind) {
                if (packed.uv_set, packed.transform) != (uv_set, transform) {
                    warn("its metal map will lie as its roughness map does, since glTF has one picture for both");
                }
                continue;
            }
            let glossiness = factors.is_glossiness.then(|| 1.0 - std::mem::replace(&mut factors.roughness, 1.0));
            if pictures[0] != pictures[1] || glossiness.is_some() {
                texels = Texels::Packed { pictures: pictures.clone(), glossiness };
            }
        }
        maps.push(Map { kind, texels, sampler: texturing.sampler, uv_set, transform });
    }
    (factors, maps)
}

/// A piece's sets of uv. Each is the mesh's first or second set under a transform, unless no map can share it.
struct UvSets {
    sets: Vec<Option<(bool, Affine2)>>,
}

impl UvSets {
    fn new(base: BaseUvs) -> Self {
        let sets = match base {
            BaseUvs::None => Vec::new(),
            BaseUvs::Placed(transform) => vec![Some((false, transform))],
            BaseUvs::Other => vec![None],
        };
        Self { sets }
    }

    /// The set for a map, and the transform that is left to apply to it. Many viewers read only two sets, so a new one
    /// is made only where `KHR_texture_transform`, which has no shear, cannot do the rest.
    fn place(&mut self, is_second: bool, wanted: Affine2) -> (usize, Affine2) {
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let rest = |(index, set): (usize, &Option<(bool, Affine2)>)| {
            let (_, applied) = set.filter(|set| set.0 == is_second)?;
            let rest = if applied == wanted { Affine2::IDENTITY } else { flip * wanted * applied.inverse() * flip };
            let (x_axis, y_axis) = (rest.matrix2.x_axis, rest.matrix2.y_axis);
            (x_axis.normalize().dot(y_axis.normalize()).abs() < 1e-6).then_some((index, rest))
        };
        self.sets.iter().enumerate().find_map(rest).unwrap_or_else(|| {
            self.sets.push(Some((is_second, wanted)));
            (self.sets.len() - 1, Affine2::IDENTITY)
        })
    }
}

/// Gives the piece one vertex for each of the mesh's that it uses, and returns those.
fn split_by_source(piece: &mut Piece, triangles: impl Iterator<Item = [u32; 3]>, is_mirrored: bool) -> Vec<usize> {
    let (merged, mut sources, mut known) = (std::mem::take(&mut piece.vertices), Vec::new(), FxHashMap::default());
    let corners = triangles.flat_map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    for (index, source) in piece.indices.iter_mut().zip(corners) {
        *index = *known.entry(source).or_insert_with(|| {
            piece.vertices.push(merged[*index as usize]);
            sources.push(source as usize);
            sources.len() as u32 - 1
        });
    }
    sources
}

/// glTF cannot turn a normal map's x and y, so the tangent is turned instead.
fn turned_tangent(normal: Vec3, along: Vec3, sign: f32, turn: Mat2) -> Vec4 {
    let tangent = along.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
    let turned = turn.x_axis.x * tangent + turn.x_axis.y * sign * normal.cross(tangent);
    turned.normalize_or(tangent).extend(sign * turn.determinant().signum())
}

/// The finest level of a picture that viewers can load.
pub fn read_reduced(picture: &Picture) -> Result<Image> {
    let mut levels = (0..level_count(picture.size())).map(|level| Patch::whole_level(picture.size(), level));
    let patch = levels.find(|patch| patch.region.width.max(patch.region.height) <= MAX_PICTURE_SIDE);
    picture.read(patch.as_slice())?.pop().ok_or_else(|| "a picture has no texels".into())
}

impl Texels {
    pub fn read(&self) -> Result<Image> {
        let (pictures, glossiness) = match self {
            Self::Whole(picture) => return read_reduced(picture),
            Self::Packed { pictures, glossiness } => (pictures, glossiness),
        };
        let [roughness, metal] = pictures.each_ref().map(|picture| picture.as_deref().map(read_reduced).transpose());
        let images = [roughness?, metal?];
        let size_of = |image: &Image| UVec2::new(image.width, image.height);
        let size = images.iter().flatten().map(size_of).fold(UVec2::ONE, UVec2::max);
        let mut pixels = vec![0; 3 * size.element_product() as usize];
        pixels.par_chunks_mut(3 * size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.chunks_mut(3).enumerate() {
                let nearest = |image: &Image| {
                    let at = (2 * UVec2::new(x as u32, y as u32) + 1) * size_of(image) / (2 * size);
                    image.rgba(at.x, at.y)
                };
                let [[_, green, _, alpha], [_, _, blue, _]] =
                    images.each_ref().map(|it| it.as_ref().map_or([255; 4], nearest));
                let green = glossiness.map_or(green, |factor| (255.0 - factor * f32::from(alpha)).round() as u8);
                pixel.copy_from_slice(&[255, green, blue]);
            }
        });
        Ok(Image { width: size.x, height: size.y, channels: Channels::Rgb, pixels })
    }
}
