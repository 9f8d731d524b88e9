//! What a georeferenced raster becomes when it is given with a model: a map on it, or a field to contour.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::overlays::Header;
use crate::base::{Progress, Result};
use crate::data::{Model, ModelKind};
use crate::filters::overlay::{Extent, Ground, Locator, MapSheet};
use crate::formats::images::{self, georeference};
use crate::formats::{self, Source};
use crate::scene::{Column, Contour, MaterialSettings, Object, TextureSettings};

/// A model that is not known to be a piece of the earth takes a map only if it spans this many of its texels.
const FEWEST_TEXELS: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RasterUse {
    Map,
    Field,
}

/// What a raster's samples are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Samples {
    Colors,
    /// One band of bytes, which by itself opens as heights.
    Grey,
    /// One band of anything finer, which by itself opens as heights.
    Numbers,
}

/// An image file that says where it lies.
#[derive(Clone)]
pub struct Raster {
    pub path: PathBuf,
    /// A georeference that is damaged is reported once the raster is a map.
    sheet: Option<MapSheet>,
    samples: Samples,
}

/// A model that rasters may go onto.
#[derive(Clone)]
pub struct Site {
    ground: Ground,
    kind: ModelKind,
}

impl Site {
    /// `model` is the one that `object` shows, and `extent` is that of its x and y.
    pub fn new(object: &Object, model: &Model, extent: Extent) -> Self {
        let crs = object.crs.as_deref().and_then(|text| crate::data::Crs::parse(text).ok());
        let own = Ground { extent, crs: model.crs.clone().or(crs), is_globe: false };
        Self { ground: if object.is_globe() { Ground::globe() } else { own }, kind: model.kind }
    }

    fn is_on_earth(&self) -> bool {
        self.ground.crs.is_some() || matches!(self.kind, ModelKind::Heights | ModelKind::Survey)
    }
}

impl Raster {
    /// It reads only the file's header and side files.
    pub fn open(path: &Path) -> Option<Self> {
        let is_image = images::EXTENSIONS.contains(&formats::extension(path).as_str());
        let header = is_image.then(|| Header::read(path, &Progress::default()).ok())??;
        let samples = match Source::open(path) {
            _ if formats::is_picture(path) => Samples::Colors,
            Ok(source) if georeference::has_byte_samples(&source) => Samples::Grey,
            _ => Samples::Numbers,
        };
        header.is_georeferenced().then(|| Self { path: path.to_owned(), sheet: header.sheet(None).ok(), samples })
    }

    /// The terrain that it is by itself.
    fn as_site(&self) -> Option<Site> {
        let sheet = self.sheet.as_ref().filter(|_| self.samples != Samples::Colors)?;
        Some(Site {
            ground: Ground { extent: sheet.extent(), crs: sheet.crs.clone(), is_globe: false },
            kind: ModelKind::Heights,
        })
    }

    /// The share of the smaller of the two that lies on the other, and how many texels across that part is.
    fn overlap(&self, site: &Site) -> Option<(f64, f64)> {
        const CELLS: u32 = 16;
        let (sheet, ground) = (self.sheet.as_ref()?, &site.ground);
        let locator = Locator::new(sheet, ground)?;
        let shared = locator.footprint.intersection(ground.extent);
        let points = shared.lattice(CELLS).filter_map(|point| Some((point, locator.st_at(point)?)));
        let points: Vec<_> = points.filter(|(_, st)| Extent::UNIT.contains(*st)).collect();
        let [on_ground, on_sheet] =
            [Extent::of(points.iter().map(|it| it.0))?, Extent::of(points.iter().map(|it| it.1))?];
        let share = (on_ground.size() / ground.extent.size()).element_product().max(on_sheet.size().element_product());
        Some((share, (on_sheet.size() * DVec2::from(sheet.size)).max_element()))
    }

    /// `None` where it has nothing to do with the site. A picture that misses a piece of the earth is its map all the
    /// same, so that the user is told why it does not show.
    pub fn use_on(&self, site: &Site) -> Option<RasterUse> {
        let (share, texels) = self.overlap(site).unwrap_or_default();
        // Neighbouring tiles often share a row of heights, and are not drawn on each other for that.
        let covers = share > 0.5;
        match self.samples {
            Samples::Colors => (site.is_on_earth() || texels >= FEWEST_TEXELS).then_some(RasterUse::Map),
            Samples::Grey => (covers && (site.is_on_earth() || texels >= FEWEST_TEXELS)).then_some(RasterUse::Map),
            Samples::Numbers if site.ground.is_globe => covers.then_some(RasterUse::Map),
            Samples::Numbers => (covers && site.kind == ModelKind::Heights).then_some(RasterUse::Field),
        }
    }

    /// Whether it lies on the site at all.
    pub fn meets(&self, site: &Site) -> bool {
        self.overlap(site).is_some()
    }
}

/// The rasters among `paths` that may go onto another of them: all that have colours, and those of one band that come
/// with a finer raster or another kind of model, or that lie on an earlier one.
pub(super) fn set_aside(paths: &[PathBuf]) -> Vec<Raster> {
    let rasters: Vec<_> = paths.iter().map(|path| Raster::open(Some(path).filter(|_| paths.len() > 1)?)).collect();
    let first_other =
        paths.iter().zip(&rasters).position(|(path, raster)| raster.is_none() && !formats::is_picture(path));
    let has_numbers = rasters.iter().flatten().any(|raster| raster.samples == Samples::Numbers);
    let (mut terrains, mut aside) = (Vec::new(), Vec::new());
    for (index, raster) in rasters.into_iter().enumerate().filter_map(|(index, raster)| Some((index, raster?))) {
        let is_aside = match raster.samples {
            Samples::Colors => true,
            Samples::Grey if has_numbers || first_other.is_some() => true,
            Samples::Numbers if first_other.is_some_and(|other| other < index) => true,
            _ => terrains.iter().any(|site| raster.use_on(site).is_some()),
        };
        if is_aside { aside.push(raster) } else { terrains.extend(raster.as_site()) }
    }
    aside
}

/// Puts a raster that was set aside on each of `models` that it lies on, and says whether any took it. A picture that
/// lies on none goes to the first that is a piece of the earth, which will then say by how much it misses.
pub(super) fn share_out(raster: &Raster, models: &mut [(&mut Object, &Model, Site)]) -> Result<bool> {
    let use_on = |site: &Site| match raster.samples {
        Samples::Grey if site.kind == ModelKind::Heights || (site.is_on_earth() && raster.meets(site)) => {
            Some(RasterUse::Map)
        }
        _ => raster.use_on(site),
    };
    let mut uses: Vec<_> =
        models.iter_mut().filter_map(|model| Some((use_on(&model.2)?, raster.meets(&model.2), model))).collect();
    match uses.iter().any(|&(_, meets, _)| meets) {
        true => uses.retain(|&(_, meets, _)| meets),
        false => uses.truncate(1),
    }
    uses.iter_mut().try_for_each(|(how, _, (object, model, _))| drape(object, model, &raster.path, *how))?;
    Ok(!uses.is_empty())
}

/// Puts the raster at `path` on `object`, which shows `model`.
pub fn drape(object: &mut Object, model: &Model, path: &Path, how: RasterUse) -> Result<()> {
    match how {
        RasterUse::Map => {
            let had_bands = object.contour.is_some();
            object.add_overlay(TextureSettings::map(path.to_owned()), has_own_picture(model))?;
            // It was white for the sake of its bands, and white would show no relief where the map does not reach.
            let is_bare = had_bands && object.contour.is_none() && !model.mesh.triangles.is_empty();
            if is_bare && object.material == MaterialSettings::white() {
                object.material = MaterialSettings::default();
            }
        }
        RasterUse::Field => {
            object.columns.retain(|column| column.file != path);
            object.columns.push(Column { file: path.to_owned(), ..Column::default() });
            object.contour = Some(Contour::of(&field_name(path)));
        }
    }
    if how == RasterUse::Field && model.materials.is_empty() && object.material == MaterialSettings::default() {
        object.material = MaterialSettings::white();
    }
    Ok(())
}

/// Takes the raster at `path` off `object`, and puts it on again in the other way.
pub fn switch(object: &mut Object, model: &Model, path: &Path, to: RasterUse) -> Result<()> {
    let mut switched = object.clone();
    let is_it = |layer: &TextureSettings| layer.is_overlay() && layer.file.as_deref() == Some(path);
    switched.layers.retain(|layer| !is_it(layer));
    if is_it(&switched.texture) {
        switched.texture = TextureSettings::default();
    }
    switched.columns.retain(|column| column.file != path);
    switched.contour.take_if(|contour| contour.field == Some(field_name(path)));
    drape(&mut switched, model, path, to).map(|()| *object = switched)
}

pub fn has_own_picture(model: &Model) -> bool {
    model.materials.iter().any(|material| material.texture.is_some())
}

/// A raster's field is named after its file.
pub fn field_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
