//! A raster of one band as a field of a model.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::draping::field_name;
use super::overlays::Header;
use crate::base::{CHUNK, Error, Result};
use crate::data::{Field, Location, Model, Numbers};
use crate::filters::overlay::{Ground, Locator, MapPlacement};
use crate::formats::images::{self, ImageFile};
use crate::formats::{self, ReadContext, Source};

/// Whether an entry of an object's `columns` is a raster, and not a table.
pub fn is_raster(file: &std::path::Path) -> bool {
    images::EXTENSIONS.contains(&formats::extension(file).as_str())
}

/// The raster's value under each point of `model`, which is missing where the raster has none or does not reach.
pub(super) fn read(source: &Source, model: &Model, context: &ReadContext) -> Result<Vec<Field>> {
    let progress = &context.progress;
    let header = Header::read(source.path(), progress)?;
    header.files.iter().for_each(|file| context.remember(file));
    let (sheet, ground) =
        (header.sheet(None)?, Ground { extent: model.bounds().into(), crs: model.crs.clone(), is_globe: false });
    let locator = Locator::new(&sheet, &ground);
    let locator = locator.ok_or_else(|| format!("it misses the model: {}", sheet.compared_with(&ground)))?;
    let (map, numbers) = (MapPlacement::fit(&locator, &sheet, &ground, progress)?, numbers(source, context)?);
    if numbers.len() as u64 != sheet.size.as_u64vec2().element_product() {
        return Err(images::changed());
    }
    let mut values = vec![f64::NAN; model.links.point_count];
    for (mesh, links) in model.geometries() {
        progress.check()?;
        let value = |vertex: usize| {
            let st = map.shown_at(mesh.point(vertex as u32).truncate());
            st.map_or(f64::NAN, |st| interpolated(&numbers, sheet.size, st))
        };
        let found: Vec<_> = (0..mesh.positions.len()).into_par_iter().with_min_len(CHUNK).map(value).collect();
        for (vertex, value) in found.into_iter().enumerate() {
            values.get_mut(links.point(vertex)).into_iter().for_each(|slot| *slot = value);
        }
    }
    Ok(vec![Field::new(field_name(source.path()), Location::Point, 1, values)])
}

/// Its first band, top row first.
fn numbers(source: &Source, context: &ReadContext) -> Result<Numbers> {
    if matches!(formats::extension(source.path()).as_str(), "tif" | "tiff" | "cog") {
        return formats::heights::read_values(source, context);
    }
    let image = ImageFile::open(source)?.decode(&context.progress)?;
    if image.channels.count() > 2 {
        return Err(Error::new("a picture in colour is no field; show it as a map"));
    }
    let value = |texel: &[u8]| if texel.get(1) == Some(&0) { f32::NAN } else { texel[0].into() };
    Ok(image.pixels.chunks_exact(image.channels.count()).map(value).collect::<Vec<_>>().into())
}

/// Between the centres of the four nearest cells. Where one of those has no value, it is that of the cell at `st`.
fn interpolated(numbers: &Numbers, size: UVec2, st: DVec2) -> f64 {
    let at = (st * size.as_dvec2() - 0.5).clamp(DVec2::ZERO, (size - 1).as_dvec2());
    let cell = |cell: UVec2| numbers.get(cell.y as usize * size.x as usize + cell.x as usize);
    // A model on the raster's own grid gets its values exactly, though its positions have been rounded.
    let at = DVec2::select((at - at.round()).abs().cmplt(DVec2::splat(2e-3)), at.round(), at);
    let (first, last, within) = (at.as_uvec2(), at.ceil().as_uvec2(), at.fract());
    let row = |y| cell(first.with_y(y)) + (cell(last.with_y(y)) - cell(first.with_y(y))) * within.x;
    let between = row(first.y) + (row(last.y) - row(first.y)) * within.y;
    if between.is_nan() { cell(at.round().as_uvec2()) } else { between }
}
