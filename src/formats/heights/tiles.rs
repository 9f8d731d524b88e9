//! Rasters that lie side by side, joined into one.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2, I64Vec2};
use rayon::prelude::*;

use super::grid::{Footprint, Grid};
use super::{esri, geotiff, srtm};
use crate::base::{Error, Result};
use crate::data::{Model, Numbers};
use crate::formats::{ReadContext, Source, extension};

/// How far, in cells, a tile's heights may lie from those of the common grid. Headers round their numbers.
const ALIGNMENT: f64 = 0.05;

/// A tile's first column and row in the common grid, and those after its last.
#[derive(Clone, Copy)]
struct Cells([I64Vec2; 2]);

impl Cells {
    /// Where `tile` lies in the grid of `first`.
    fn of(tile: &Footprint, first: &Footprint) -> Result<Self> {
        if tile.crs != first.crs {
            return Err(Error::new("its coordinate system is not that of the first tile"));
        }
        let first_from_tile = first.map_from_grid.inverse() * tile.map_from_grid;
        let (start, size) = (first_from_tile.translation.round(), DVec2::from(tile.size.map(|count| count as f64)));
        let is_aligned = |at: DVec2| first_from_tile.transform_point2(at).abs_diff_eq(start + at, ALIGNMENT);
        if ![DVec2::ZERO, size.with_x(0.0), size.with_y(0.0)].into_iter().all(is_aligned) || start.length() > 1e9 {
            return Err(Error::new("its cells do not line up with those of the first tile"));
        }
        Ok(Self([start.as_i64vec2(), (start + size).as_i64vec2()]))
    }

    /// Whether they touch. Tiles may share a margin, but two models of the same ground are not tiles.
    fn adjoins(self, other: Self) -> bool {
        let ([start, end], [other_start, other_end]) = (self.0, other.0);
        let shared = end.min(other_end) - start.max(other_start);
        shared.min_element() >= 0 && (4 * shared).cmple((end - start).min(other_end - other_start)).any()
    }
}

fn footprint(source: &Source, context: &ReadContext) -> Result<Footprint> {
    match extension(source.path()).as_str() {
        "hgt" => srtm::footprint(source),
        "asc" | "txt" => esri::footprint(source, context),
        "tif" | "tiff" | "cog" => geotiff::footprint(source, context),
        _ => Err(Error::new("only TIFFs, ESRI grids and SRTM files can be tiles")),
    }
}

fn read_grid(source: &Source, context: &ReadContext) -> Result<Grid> {
    match extension(source.path()).as_str() {
        "hgt" => srtm::read(source, context),
        "asc" | "txt" => {
            let bytes = source.read_all_unless_cancelled(&context.progress)?;
            esri::read(encoding_rs::UTF_8.decode(&bytes).0.as_bytes(), source, context)
        }
        _ => geotiff::read(source, context),
    }
}

/// Each of `paths` with the later ones that are tiles of the same terrain, and without those that went to an earlier.
/// Only headers are read. Tiles that would together be over the limit of a grid stay apart.
pub fn group_tiles(paths: Vec<PathBuf>) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let look = |path: &PathBuf| footprint(&Source::open(path).ok()?, &ReadContext::default()).ok();
    let footprints: Vec<_> = paths.iter().map(|path| (paths.len() > 1).then(|| look(path)).flatten()).collect();
    let (mut is_taken, mut groups) = (vec![false; paths.len()], Vec::new());
    for (index, path) in paths.iter().enumerate() {
        if is_taken[index] {
            continue;
        }
        let cells = |other: &Option<Footprint>| Cells::of(other.as_ref()?, footprints[index].as_ref()?).ok();
        let mut waiting: Vec<_> = (index..paths.len())
            .filter(|&other| !is_taken[other])
            .filter_map(|other| Some((other, cells(&footprints[other])?)))
            .collect();
        let mut joined: Vec<_> = waiting.extract_if(.., |(other, _)| *other == index).collect();
        let mut next = 0;
        while let Some(&(_, reached)) = joined.get(next) {
            joined.extend(waiting.extract_if(.., |(_, cells)| cells.adjoins(reached)));
            next += 1;
        }
        joined.sort_by_key(|(other, _)| *other);
        let fits = footprints[index].as_ref().is_some_and(|first| span(first, joined.iter().map(|it| it.1)).is_ok());
        let tiles = joined.iter().skip(1).filter(|_| fits).map(|&(other, _)| other);
        groups.push((path.clone(), tiles.inspect(|&it| is_taken[it] = true).map(|it| paths[it].clone()).collect()));
    }
    groups
}

/// The footprint around `tiles`, and its first column and row in the grid of `first`.
fn span(first: &Footprint, tiles: impl Iterator<Item = Cells>) -> Result<(Footprint, I64Vec2)> {
    let around = |Cells([start, end]), Cells([from, to])| Cells([start.min(from), end.max(to)]);
    let Cells([start, end]) = tiles.reduce(around).ok_or("there are no tiles")?;
    let size = (end - start).to_array().map(|count| count as usize);
    super::grid::check_size(size[0], size[1])?;
    let map_from_grid = first.map_from_grid * DAffine2::from_translation(start.as_dvec2());
    Ok((Footprint { size, map_from_grid, ..first.clone() }, start))
}

/// One terrain of `first` and `others`. Where they overlap, the earlier's heights count.
pub fn read_tiles(first: &Path, others: &[PathBuf], context: &ReadContext) -> Result<Model> {
    let paths: Vec<_> = [first].into_iter().chain(others.iter().map(PathBuf::as_path)).collect();
    let header = |path: &&Path| footprint(&context.open(path)?, context).map_err(|error| error.in_file(path));
    let footprints = paths.iter().map(header).collect::<Result<Vec<_>>>()?;
    let place = |(tile, path): (_, &&Path)| Cells::of(tile, &footprints[0]).map_err(|error| error.in_file(path));
    let places = footprints.iter().zip(&paths).map(place).collect::<Result<Vec<_>>>()?;
    let (whole, start) = span(&footprints[0], places.iter().copied()).map_err(|error| error.in_file(first))?;
    let (columns, count) = (whole.size[0], whole.size[0] * whole.size[1]);
    let missing = || Numbers::from(vec![f32::NAN; count]);
    let mut joined = Grid::raster(whole, missing());
    for (number, ((path, Cells([corner, _])), header)) in paths.iter().zip(places).zip(&footprints).enumerate() {
        let tile = read_grid(&context.open(path)?, context).map_err(|error| error.in_file(path))?;
        if [tile.xs.len(), tile.ys.len()] != header.size {
            return Err(Error::new("the file changed while it was read").in_file(path));
        }
        context.progress.report(0.8 * (number + 1) as f32 / paths.len() as f32)?;
        let paste = |whole: &mut Numbers, part: &Numbers| paste(whole, columns, corner - start, part, header.size[0]);
        paste(&mut joined.heights, &tile.heights);
        for (name, values) in &tile.bands {
            let known = joined.bands.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                joined.bands.push((name.clone(), missing()));
                joined.bands.len() - 1
            });
            paste(&mut joined.bands[known].1, values);
        }
        for warning in tile.warnings {
            joined.warnings.extend((!joined.warnings.contains(&warning)).then_some(warning));
        }
    }
    Ok(Model { files: context.opened_files(), ..joined.into_model(context).map_err(|error| error.in_file(first))? })
}

/// Fills what `whole` lacks from `part`, whose first value goes to `corner`. It is widened if `part` needs that.
fn paste(whole: &mut Numbers, columns: usize, corner: I64Vec2, part: &Numbers, part_columns: usize) {
    fn fill<T: Copy + Send + Into<f64>>(rows: &mut [T], columns: [usize; 3], value: impl Fn(usize) -> T + Sync) {
        let [all, first, count] = columns;
        rows.par_chunks_mut(all).enumerate().for_each(|(row, targets)| {
            let lacking = targets[first..][..count].iter_mut().enumerate().filter(|(_, it)| (**it).into().is_nan());
            lacking.for_each(|(column, target)| *target = value(row * count + column));
        });
    }
    if let (Numbers::F32(narrow), Numbers::F64(_)) = (&*whole, part) {
        *whole = narrow.par_iter().map(|&value| f64::from(value)).collect::<Vec<_>>().into();
    }
    let first = corner.y as usize * columns;
    let (rows, columns) =
        (first..first + part.len() / part_columns * columns, [columns, corner.x as usize, part_columns]);
    match whole {
        Numbers::F32(all) => fill(&mut std::sync::Arc::make_mut(all)[rows], columns, |at| part.get(at) as f32),
        Numbers::F64(all) => fill(&mut std::sync::Arc::make_mut(all)[rows], columns, |at| part.get(at)),
    }
}
