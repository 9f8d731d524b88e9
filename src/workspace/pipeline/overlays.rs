//! The maps and decals of an object.

use std::path::Path;

use glam::{DAffine3, DVec3};

use super::Pipeline;
use crate::base::{Error, Handle, Result};
use crate::data::{Crs, Model, Primitive};
use crate::filters::overlay::{Ground, Placement};
use crate::scene::{TextureProjection, TextureSettings, Texturing};
use crate::workspace::overlays::{
    FindBounds, FitMap, Header, Overlays, PaintCloud, PlacedLayer, ProjectDecal, ReadHeader, SampleAtPoints, StateCrs,
};
use crate::workspace::{MaterialTable, Problem, Surface};

/// A large terrain's mesh is only an overview, whose shadows would not fit the heights that are drawn.
fn casts_shadows(model: &Model) -> bool {
    model.mesh.primitive == Primitive::Triangles && model.large_grid().is_none()
}

impl Pipeline<'_> {
    /// `model` in the coordinate system that the object states, if it states one.
    pub(super) fn in_stated_crs(&mut self, model: Handle<Model>) -> Result<Handle<Model>> {
        let Some(text) = &self.object.crs else { return Ok(model) };
        self.runner.run(StateCrs { model, crs: Crs::parse(text)? })
    }

    /// Whether any picture of `table` follows the mesh's uv.
    pub(super) fn needs_uvs(&self, table: &MaterialTable) -> bool {
        let mut layers = table.slots.iter().flat_map(|slot| slot.pictures().zip(self.object.textures()));
        layers.any(|(layer, settings)| layer.source.is_some() && !settings.is_overlay())
    }

    /// Where the maps and decals lie on `whole`. Its `skin`, with the parts that `table` shows, shadows the decals.
    pub(super) fn overlays(
        &mut self,
        whole: &Handle<Model>,
        skin: Option<(&Handle<Surface>, &MaterialTable)>,
    ) -> Result<Overlays> {
        let object = self.object;
        // The later steps of a result are read without the stated system.
        let crs = whole.crs.clone().or_else(|| Crs::parse(object.crs.as_deref()?).ok());
        let mut overlays = Overlays::default();
        for (unit, settings) in
            object.textures().enumerate().filter(|(_, it)| it.is_overlay() && it.enabled != Some(false))
        {
            let Some(file) = &settings.file else { continue };
            // A picture that cannot be opened is reported when its texels are read.
            let header = match self.runner.run(ReadHeader(file.clone(), self.request.revision)) {
                Err(Error::Failed(_)) => continue,
                header => header?,
            };
            self.files.extend(header.files.iter().cloned());
            let bounds = *self.runner.run(FindBounds(whole.clone()))?;
            let (placement, map_crs) = if settings.projection == Some(TextureProjection::Map) {
                let own = || Ground { extent: bounds.into(), crs: crs.clone(), is_globe: false };
                self.fit_map(file, settings, header, if object.is_globe() { Ground::globe() } else { own() })?
            } else {
                let drawn = bounds.transformed(&DAffine3::from_scale(DVec3::new(1.0, 1.0, object.exaggeration)));
                let aspect = f64::from(header.size[0]) / f64::from(header.size[1]);
                let pose =
                    settings.decal.unwrap_or_default().pose(settings.rotation.unwrap_or(0.0), aspect, object, drawn);
                let shadows = skin.filter(|(surface, _)| casts_shadows(&surface.model));
                let shadows = shadows.map(|(surface, table)| {
                    let is_shown: Vec<_> =
                        table.slots.iter().map(|slot| slot.resolve(object, true).is_some()).collect();
                    let parts =
                        surface.model.parts.iter().zip(&table.slot_of_part).filter(|(_, slot)| is_shown[**slot]);
                    (surface.clone(), parts.map(|(part, _)| part.triangles.clone()).collect())
                });
                (Some(self.runner.run(ProjectDecal { pose, shadows })?), None)
            };
            overlays.layers.extend(placement.map(|placement| PlacedLayer {
                unit,
                file: file.clone(),
                placement,
                crs: map_crs,
            }));
        }
        overlays.crs = crs.or_else(|| overlays.layers.iter().find_map(|layer| layer.crs.clone()));
        Ok(overlays)
    }

    /// Its placement, unless it misses, and its own system.
    fn fit_map(
        &mut self,
        file: &Path,
        settings: &TextureSettings,
        header: Handle<Header>,
        ground: Ground,
    ) -> Result<(Option<Handle<Placement>>, Option<Crs>)> {
        let stated = settings.crs.as_deref().map(Crs::parse).transpose()?;
        let fitted = self.runner.run(FitMap { header, stated, ground }).map_err(|fault| fault.in_file(file));
        let Some(fitted) = self.or_report(fitted)? else { return Ok((None, None)) };
        let name = file.file_name().unwrap_or_default().display();
        self.problems.extend(fitted.warning.iter().map(|warning| Problem::warning(format!("{name}: {warning}"))));
        Ok((fitted.placement.clone(), fitted.crs.clone()))
    }

    /// The points of `whole` that show, coloured by the maps and decals. A point has no area to put a picture on.
    pub(super) fn painted(&mut self, whole: &Handle<Model>, cloud: Handle<Model>) -> Result<Handle<Model>> {
        // They are reported once, when the drawables get their overlays.
        let reported = self.problems.len();
        let overlays = self.overlays(whole, None)?;
        self.problems.truncate(reported);
        let mut coats = Vec::new();
        for PlacedLayer { unit, placement, .. } in overlays.layers {
            let texturing = self.object.textures().nth(unit).map(Texturing::of_layer);
            let Some(Texturing { source: Some(source), overlay: Some(overlay), resample, .. }) = texturing else {
                continue;
            };
            let load = self.request.files.picture(&source, resample, self.request.force_tiles);
            let Ok(picture) = load.wait_unless_cancelled(self.runner.progress).cloned() else { continue };
            let stage =
                SampleAtPoints { cloud: cloud.clone(), exaggeration: self.object.exaggeration, placement, picture };
            let samples = self.runner.run(stage);
            coats.extend(self.or_report(samples)?.map(|samples| (samples, overlay.coat())));
        }
        if coats.is_empty() { Ok(cloud) } else { self.runner.run(PaintCloud { cloud, coats }) }
    }
}
