//! The stages that find where an object's maps and decals lie, and that colour a cloud with them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::stages::read::Revision;
use super::{ResolvedMaterial, Surface};
use crate::base::{CHUNK, Error, Handle, Progress, Result, Task};
use crate::data::picture::Picture;
use crate::data::{Bounds, Crs, Model, Wrap};
use crate::filters::overlay::{
    self, Coat, DecalPlacement, Extent, Ground, Locator, MapPlacement, MapSheet, Placement, Pose,
};
use crate::formats::images::georeference::Georeference;
use crate::formats::{self, ReadContext, images};
use crate::scene::TexGen;

/// A cloud is coloured from the finest level at which it covers no more than this many texels, or 16 for each point.
const TEXELS_FOR_A_CLOUD: f64 = (1 << 26) as f64;
/// OpenGL's default diffuse colour, which points without colours have.
const PLAIN_POINT: [u8; 4] = [204, 204, 204, 255];

/// Where one object's maps and decals lie.
#[derive(Clone, Default, PartialEq)]
pub struct Overlays {
    /// The system of the object's x and y: as the scene states it, as its file does, or as a map that it shares one with.
    pub crs: Option<Crs>,
    pub layers: Vec<PlacedLayer>,
}

#[derive(Clone, PartialEq)]
pub struct PlacedLayer {
    pub unit: usize,
    pub file: PathBuf,
    pub placement: Handle<Placement>,
    /// A map's own system.
    pub crs: Option<Crs>,
}

impl Overlays {
    /// Gives each map and decal of `resolved` its place. One that has none, or none yet, is switched off.
    pub(super) fn place(&self, mut resolved: ResolvedMaterial) -> ResolvedMaterial {
        for (unit, slot) in [&mut resolved.base].into_iter().chain(&mut resolved.layers).enumerate() {
            let texturing = &mut slot.texturing;
            let Some(overlay) = &mut texturing.overlay else { continue };
            let is_alike = |layer: &&PlacedLayer| {
                texturing.source.as_ref().is_some_and(|source| source.name() == layer.file)
                    && matches!(*layer.placement, Placement::Map(_)) == (texturing.tex_gen == Some(TexGen::Map))
            };
            // The layers may have been put in another order since these were worked out.
            let layer = self.layers.iter().filter(is_alike).min_by_key(|layer| layer.unit != unit);
            overlay.placement = layer.map(|layer| Arc::clone(&layer.placement.0));
            match overlay.placement.as_deref() {
                None => slot.picture = None,
                Some(Placement::Map(map)) if map.is_ring => texturing.sampler.wrap[0] = Wrap::Repeat,
                Some(_) => {}
            }
        }
        resolved
    }
}

/// A picture's size and georeference, without its texels.
pub struct Header {
    /// When it is upright.
    pub size: [u32; 2],
    /// Before any turn that its EXIF data asks for. A georeference counts these texels.
    stored_size: [u32; 2],
    georeference: Result<Georeference>,
    pub files: Vec<PathBuf>,
}

impl Header {
    pub fn read(file: &Path, progress: &Progress) -> Result<Self> {
        let context = ReadContext::within(progress);
        let source = context.open(file)?;
        let size = images::size_of(&source).map_err(|fault| fault.in_file(file))?;
        // These kinds open without being decoded, and are those that cameras mark as turned.
        let may_be_turned = matches!(formats::extension(file).as_str(), "jpg" | "jpeg" | "tif" | "tiff");
        let stored_size = if may_be_turned { images::ImageFile::open(&source)?.raster.size() } else { size };
        Ok(Self {
            size,
            stored_size,
            georeference: Georeference::read(&source, &context),
            files: context.opened_files(),
        })
    }

    /// One whose georeference is damaged counts.
    pub fn is_georeferenced(&self) -> bool {
        !self.georeference.as_ref().is_ok_and(|found| found.map_from_raster.is_none())
    }

    /// `stated` takes the place of the file's own system. A system that cannot be used counts as none.
    pub fn sheet(&self, stated: Option<Crs>) -> Result<MapSheet> {
        let Georeference { map_from_raster, crs } = self.georeference.clone()?;
        let placed = map_from_raster.ok_or("it has neither GeoTIFF tags nor a world file to say where it lies")?;
        MapSheet::new(self.stored_size, placed, stated.or(crs.ok().flatten()))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct ReadHeader(pub PathBuf, pub Revision);

impl Task for ReadHeader {
    type Output = Header;

    fn run(&self, progress: &Progress) -> Result<Header> {
        Header::read(&self.0, progress)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct StateCrs {
    pub model: Handle<Model>,
    pub crs: Crs,
}

impl Task for StateCrs {
    type Output = Model;

    fn run(&self, _: &Progress) -> Result<Model> {
        Ok(Model { crs: Some(self.crs.clone()), ..Model::clone(&self.model) })
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct FindBounds(pub Handle<Model>);

impl Task for FindBounds {
    type Output = Bounds;

    fn run(&self, _: &Progress) -> Result<Bounds> {
        Ok(self.0.bounds())
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct FitMap {
    pub header: Handle<Header>,
    pub stated: Option<Crs>,
    pub ground: Ground,
}

pub(super) struct FittedMap {
    /// `None` if it misses the model.
    pub placement: Option<Handle<Placement>>,
    pub crs: Option<Crs>,
    pub warning: Option<String>,
}

impl Task for FitMap {
    type Output = FittedMap;

    fn run(&self, progress: &Progress) -> Result<FittedMap> {
        let (sheet, ground) = (self.header.sheet(self.stated.clone())?, &self.ground);
        let fault = self.header.georeference.as_ref().ok().and_then(|own| own.crs.as_ref().err());
        let fault = fault.filter(|_| self.stated.is_none()).map(Error::cause);
        let (extents, locator) = (sheet.compared_with(ground), Locator::new(&sheet, ground));
        let warning = match (&locator, &sheet.crs, &ground.crs) {
            (None, Some(_), Some(_)) => Some(format!("it misses the model: {extents}")),
            (None, ..) => Some(format!(
                "it misses the model: {extents}{}. If their systems differ, state the one that is lacking as `crs`",
                fault.map(|fault| format!(" ({fault})")).unwrap_or_default()
            )),
            (_, Some(own), Some(other)) => own.doubt_towards(other),
            (_, None, other) if other.is_some() || fault.is_some() => Some(format!(
                "{}, so it is taken to share the model's: {extents}",
                fault.unwrap_or("it states no coordinate system")
            )),
            _ => None,
        };
        let fitted = locator.map(|locator| MapPlacement::fit(&locator, &sheet, ground, progress)).transpose()?;
        Ok(FittedMap { placement: fitted.map(|map| Handle::new(Placement::Map(map))), crs: sheet.crs, warning })
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct ProjectDecal {
    pub pose: Pose,
    /// What casts shadows: a surface, and those of its triangles that show. A cloud casts none.
    pub shadows: Option<(Handle<Surface>, Vec<Range<usize>>)>,
}

impl Task for ProjectDecal {
    type Output = Placement;

    fn run(&self, progress: &Progress) -> Result<Placement> {
        match &self.shadows {
            Some((surface, _)) if surface.model.large_grid().is_some() => {
                let unshadowed = DecalPlacement::project(self.pose, &Default::default(), &[], progress)?;
                let is_under = |bounds: Bounds| {
                    let places = bounds.corners().map(|corner| Some(unshadowed.st_at(corner)?.extend(0.0)));
                    let covered = places.into_iter().collect::<Option<Vec<_>>>().map(Bounds::of);
                    covered.is_none_or(|it| it.min.max_element() <= 1.0 && it.max.min_element() >= 0.0)
                };
                let mesh = surface.mesh_over(is_under, progress)?;
                DecalPlacement::project(self.pose, &mesh, std::slice::from_ref(&(0..mesh.triangles.len())), progress)
            }
            Some((surface, shown)) => DecalPlacement::project(self.pose, &surface.model.mesh, shown, progress),
            None => DecalPlacement::project(self.pose, &Default::default(), &[], progress),
        }
        .map(Placement::Decal)
    }
}

/// The colour of one picture at each point of a cloud. It is clear where the picture does not reach.
#[derive(Clone, PartialEq)]
pub(super) struct SampleAtPoints {
    pub cloud: Handle<Model>,
    pub exaggeration: f64,
    pub placement: Handle<Placement>,
    pub picture: Handle<Picture>,
}

impl Task for SampleAtPoints {
    type Output = Vec<[u8; 4]>;

    fn run(&self, progress: &Progress) -> Result<Self::Output> {
        let mesh = &self.cloud.mesh;
        let place = |point: usize| {
            let position = mesh.point(point as u32) * DVec2::ONE.extend(self.exaggeration);
            self.placement.shown_at(position, DVec2::ZERO, None).map_or(Vec2::NAN, |st| st.as_vec2())
        };
        let places: Vec<_> = (0..mesh.positions.len()).into_par_iter().with_min_len(CHUNK).map(place).collect();
        progress.check()?;
        let covered =
            Extent::of(places.iter().filter(|st| st.is_finite()).map(|st| st.as_dvec2())).unwrap_or(Extent::UNIT);
        let level =
            overlay::level_within(self.picture.size(), covered, TEXELS_FOR_A_CLOUD.max(16.0 * places.len() as f64));
        overlay::sample(&self.picture, level, &places, progress)
    }
}

/// A cloud with its samples laid over its own colours, in order.
#[derive(Clone, PartialEq)]
pub(super) struct PaintCloud {
    pub cloud: Handle<Model>,
    pub coats: Vec<(Handle<Vec<[u8; 4]>>, Coat)>,
}

impl Task for PaintCloud {
    type Output = Model;

    fn run(&self, _: &Progress) -> Result<Model> {
        let mut model = Model::clone(&self.cloud);
        let color = |point: usize| {
            let own = self.cloud.mesh.colors.as_ref().map_or(PLAIN_POINT, |colors| colors[point]);
            self.coats.iter().fold(own, |below, (samples, coat)| coat.over(below, samples[point]))
        };
        let colors: Vec<_> = (0..model.mesh.positions.len()).into_par_iter().with_min_len(CHUNK).map(color).collect();
        model.mesh.colors = Some(colors.into());
        Ok(model)
    }
}
