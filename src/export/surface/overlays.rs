//! Maps and decals for programs that know only uv.
//!
//! Maps on a bare surface are baked into one picture. Any other map, and every decal, becomes a patch of triangles
//! just above the surface, so that the surface keeps its own picture and the patch its full resolution.

use glam::{DAffine2, DMat3, DVec2, DVec3, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::piece::{Piece, PieceBuilder};
use crate::base::{Handle, Progress, Result};
use crate::data::picture::Picture;
use crate::data::{Channels, Image, Mesh};
use crate::filters::overlay::{self, Extent, MapPlacement, Placement};
use crate::scene::Overlay;
use crate::workspace::{Drawable, ResolvedMaterial, TextureSlot};

/// How many texels of a baked picture are worked out at once.
const STRIP_TEXELS: u32 = 1 << 22;
/// How far each patch lies above the one below, as a share of the model's size.
const LIFT: f64 = 2e-4;
/// The greatest share of its picture that one triangle of a patch spans: where a decal's shadow may fall on it, where
/// the projection is not linear, and on the edge of a shadow.
const SPANS: [f64; 3] = [1.0 / 8.0, 1.0 / 48.0, 1.0 / 192.0];
const MOST_SPLITS: u32 = 20;

/// One map or decal of a material.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub slot: &'a TextureSlot,
    pub picture: &'a Handle<Picture>,
    pub overlay: &'a Overlay,
    pub placement: &'a Placement,
}

impl<'a> Layer<'a> {
    pub fn all(resolved: &'a ResolvedMaterial) -> Vec<Self> {
        let layer = |(_, slot, picture): (usize, &'a TextureSlot, _)| {
            let overlay = slot.texturing.overlay.as_ref()?;
            Some(Self { slot, picture, overlay, placement: overlay.placement.as_deref()? })
        };
        resolved.units().filter_map(layer).collect()
    }

    pub fn map(&self) -> Option<&'a MapPlacement> {
        if let Placement::Map(map) = self.placement { Some(map) } else { None }
    }
}

/// Maps over a plain colour, as one picture that is seen from above.
pub struct BakedMaps<'a> {
    pub image: Image,
    /// It has fewer texels than the finest of the maps has there.
    pub is_reduced: bool,
    first: &'a MapPlacement,
    extent: Extent,
}

impl<'a> BakedMaps<'a> {
    /// `None` if there are no `maps`.
    pub fn new(
        drawable: &Drawable,
        maps: &[Layer<'a>],
        below: Vec3,
        most_side: u32,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let placed = || maps.iter().filter_map(|layer| Some((layer, layer.map()?)));
        let Some((_, first)) = placed().next() else { return Ok(None) };
        let whole = if first.is_on_globe { Extent::GLOBE } else { drawable.surface.bounds.into() };
        // A footprint has a bare margin, which the picture's edge then repeats outward.
        let extent = Extent::of(placed().flat_map(|(_, map)| [map.footprint.min, map.footprint.max])).unwrap_or(whole);
        let extent = Some(extent.intersection(whole)).filter(|it| it.size().min_element() > 0.0).unwrap_or(extent);
        let texels_of = |layer: &Layer<'_>, map: &MapPlacement| {
            let (linear, size) = (map.st_from_ground.matrix2, UVec2::from(layer.picture.size()).as_dvec2());
            let density = DVec2::new((linear.x_axis * size).length(), (linear.y_axis * size).length());
            (extent.size() * density)
                .max(extent.size() / map.footprint.size() * DVec2::splat(size.min_element().min(256.0)))
        };
        let wanted = placed().map(|(layer, map)| texels_of(layer, map)).fold(DVec2::ONE, DVec2::max).ceil();
        let size = (wanted * (f64::from(most_side) / wanted.max_element()).min(1.0)).as_uvec2().max(UVec2::ONE);
        let below = (below.saturate().extend(1.0) * 255.0).round().as_u8vec4().to_array();
        let mut pixels = Vec::with_capacity(3 * size.x as usize * size.y as usize);
        for top in (0..size.y).step_by((STRIP_TEXELS / size.x) as usize) {
            let strip = top * size.x..(top + STRIP_TEXELS / size.x).min(size.y) * size.x;
            let mut colors = vec![below; strip.len()];
            for (layer, map) in placed() {
                let place = |index: u32| {
                    let shares =
                        (UVec2::new(index % size.x, size.y - 1 - index / size.x).as_dvec2() + 0.5) / size.as_dvec2();
                    map.shown_at(extent.at(shares)).map_or(Vec2::NAN, |st| st.as_vec2())
                };
                let places: Vec<_> = strip.clone().into_par_iter().map(place).collect();
                let minified = (texels_of(layer, map) / size.as_dvec2()).min_element();
                let level = (minified.log2() as u32).min(crate::data::picture::level_count(layer.picture.size()) - 1);
                let (samples, coat) = (overlay::sample(layer.picture, level, &places, progress)?, layer.overlay.coat());
                colors.par_iter_mut().zip(samples).for_each(|(color, sample)| *color = coat.over(*color, sample));
            }
            pixels.extend(colors.iter().flat_map(|color| &color[..3]));
        }
        let image = Image { width: size.x, height: size.y, channels: Channels::Rgb, pixels };
        Ok(Some(Self { image, is_reduced: wanted.max_element() > most_side.into(), first, extent }))
    }

    pub fn uv(&self, mesh: &Mesh, vertex: usize) -> Vec2 {
        ((self.first.ground_at(mesh.point(vertex as u32), own_uv(mesh, vertex)) - self.extent.min) / self.extent.size())
            .as_vec2()
    }
}

fn own_uv(mesh: &Mesh, vertex: usize) -> DVec2 {
    mesh.uvs.as_ref().map_or(DVec2::ZERO, |uvs| uvs[vertex].as_dvec2())
}

/// The parts of `triangles` on which `placement` shows, with its uv. `rank` counts the patches below it.
pub fn patch(
    drawable: &Drawable,
    file_from_world: DMat3,
    (placement, rank): (&Placement, usize),
    triangles: impl Iterator<Item = usize>,
    progress: &Progress,
) -> Result<Piece> {
    let mut builder = PieceBuilder::new(drawable, file_from_world);
    let mesh = &drawable.surface.model.mesh;
    builder.piece.has_colors = false;
    for corners in triangles.map(|triangle| mesh.triangles[triangle].map(|vertex| vertex as usize)) {
        progress.check()?;
        let points = DMat3::from_cols_array_2d(&corners.map(|vertex| mesh.point(vertex as u32).to_array()));
        let [a, b, c] = corners.map(|vertex| own_uv(mesh, vertex));
        let cutter = Cutter { placement, points, uvs: DAffine2::from_cols(b - a, c - a, a) };
        cutter.cut(DVec3::AXES, MOST_SPLITS, &mut |polygon| builder.add_polygon(corners, polygon));
    }
    let (mut piece, lift) = (builder.piece, LIFT * (rank + 1) as f64);
    let linear = file_from_world * drawable.world_from_object.matrix3;
    // Along the projection, so that the picture stays where it is.
    let outward = match placement {
        Placement::Decal(decal) => decal.pose.object_from_frame().matrix3.z_axis.normalize(),
        Placement::Map(map) if map.is_on_globe => {
            piece.vertices.iter_mut().for_each(|vertex| vertex.position *= 1.0 + 3.0 * lift as f32);
            DVec3::ZERO
        }
        Placement::Map(_) => DVec3::Z,
    };
    piece.origin += linear * outward * lift * drawable.surface.bounds.diagonal();
    Ok(piece)
}

/// Cuts one triangle down to where a picture shows. A point of it is given by the weights of its corners.
struct Cutter<'a> {
    placement: &'a Placement,
    points: DMat3,
    uvs: DAffine2,
}

impl Cutter<'_> {
    fn cut(&self, weights: [DVec3; 3], splits: u32, keep: &mut impl FnMut(&[(DVec3, Vec2)])) {
        let [a, b, c] = weights;
        let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
        let mut split = |most: u32| {
            let Some(splits) = splits.min(most).checked_sub(1) else { return };
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
                .into_iter()
                .for_each(|part| self.cut(part, splits, keep));
        };
        let sts = weights.map(|at| self.placement.st_at(self.points * at, self.uv(at)));
        // Some corner is behind the projector, or beyond a map's warp.
        let [Some(p), Some(q), Some(r)] = sts else {
            return split(match self.placement {
                Placement::Map(map) if self.may_hold_some_of(map, weights) => MOST_SPLITS,
                Placement::Decal(_) if sts != [None; 3] => 7,
                _ => 0,
            });
        };
        let (span, frame) = (Extent { min: p.min(q).min(r), max: p.max(q).max(r) }, self.frame());
        let is_curved = match self.placement {
            Placement::Map(map) if map.period > 0.0 && span.size().x > map.period / 2.0 => return,
            Placement::Map(map) => map.warp.is_some(),
            Placement::Decal(decal) => decal.pose.distance.is_some(),
        };
        if span.intersection(frame).size().min_element() < 0.0 {
            return;
        }
        let (middle, span) = (self.is_reached((a + b + c) / 3.0), span.size().max_element());
        let is_decal = matches!(self.placement, Placement::Decal(_));
        let is_on_edge = || [a, b, c, ab, bc, ca].into_iter().any(|at| self.is_reached(at) != middle);
        if splits > 0
            && ((is_decal && span > SPANS[0]) || (is_curved && span > SPANS[1]) || (span > SPANS[2] && is_on_edge()))
        {
            return split(MOST_SPLITS);
        }
        let polygon = if middle { clipped(vec![(a, p), (b, q), (c, r)], frame) } else { Vec::new() };
        if polygon.len() >= 3 {
            keep(
                &polygon
                    .into_iter()
                    .map(|(at, st)| (at, Vec2::new(st.x as f32, 1.0 - st.y as f32)))
                    .collect::<Vec<_>>(),
            );
        }
    }

    fn uv(&self, at: DVec3) -> DVec2 {
        self.uvs.transform_point2(DVec2::new(at.y, at.z))
    }

    /// Whether a triangle meets the map's footprint, and is large enough to reach across that one's bare margin.
    fn may_hold_some_of(&self, map: &MapPlacement, weights: [DVec3; 3]) -> bool {
        Extent::of(weights.map(|at| map.ground_at(self.points * at, self.uv(at)))).is_some_and(|own| {
            own.intersection(map.footprint).size().min_element() >= 0.0
                && (own.size() / map.footprint.size()).max_element() > 0.01
        })
    }

    /// The st within which the picture shows.
    fn frame(&self) -> Extent {
        let is_ring = matches!(self.placement, Placement::Map(map) if map.is_ring);
        Extent::UNIT.grown(DVec2::X * if is_ring { 1e9 } else { 0.0 })
    }

    /// Either side may face the projector, since the triangle itself hides the patch from the other.
    fn is_reached(&self, at: DVec3) -> bool {
        let Placement::Decal(decal) = self.placement else { return true };
        let normal = (self.points.y_axis - self.points.x_axis).cross(self.points.z_axis - self.points.x_axis);
        [normal, -normal].into_iter().any(|normal| decal.reaches(self.points * at, Some(normal)))
    }
}

/// The part of a convex polygon whose st is within `frame`.
fn clipped(mut polygon: Vec<(DVec3, DVec2)>, frame: Extent) -> Vec<(DVec3, DVec2)> {
    for (axis, sign, limit) in [(0, 1.0, frame.min), (1, 1.0, frame.min), (0, -1.0, frame.max), (1, -1.0, frame.max)] {
        let inside = |corner: &(DVec3, DVec2)| sign * (corner.1[axis] - limit[axis]);
        let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = sides.flat_map(|(from, to)| {
            let share = inside(from) / (inside(from) - inside(to));
            let crossing =
                (inside(from) * inside(to) < 0.0).then(|| (from.0.lerp(to.0, share), from.1.lerp(to.1, share)));
            (inside(from) >= 0.0).then_some(*from).into_iter().chain(crossing)
        });
        polygon = kept.collect();
    }
    polygon
}
