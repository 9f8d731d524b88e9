//! Where the values of pieces go in the data set that they make together.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::dataset::{Array, Coordinates, DataSet};
use super::reading::Allowance;
use crate::base::{Progress, Result};
use crate::data::cells::{Topology, flatten, unflatten};
use crate::data::{Field, Labels, Location, Numbers, Shared, Storage};

/// Where one piece goes.
#[derive(Clone, Copy)]
pub enum Placement {
    /// In a row from its first point, cell and corner.
    From([usize; 3]),
    /// As a box in a grid. `sizes` are the points and cells along each axis, of the piece and then of the whole.
    Tile { sizes: [[[usize; 3]; 2]; 2], corner: [usize; 3] },
}

impl Placement {
    #[inline]
    pub fn place(&self, location: Location, tuple: usize) -> usize {
        match self {
            Self::From(starts) => starts[location as usize] + tuple,
            Self::Tile { sizes: [own, whole], corner } => {
                let place = unflatten(tuple, own[location as usize]);
                flatten([0, 1, 2].map(|axis| place[axis] + corner[axis]), whole[location as usize])
            }
        }
    }
}

pub struct Layout<'a> {
    pub pieces: &'a [DataSet],
    /// The whole's points, cells and corners.
    pub counts: [usize; 3],
    pub placements: Vec<Placement>,
}

impl Layout<'_> {
    /// The whole with the pieces' arrays, labels and warnings. Arrays that are still in their files stay there.
    pub fn data_set(&self, coordinates: Coordinates, topology: Topology, allowance: &Allowance) -> Result<DataSet> {
        let mut group_of = HashMap::new();
        let mut groups: Vec<(&Array, Vec<(usize, Storage)>)> = Vec::new();
        for (piece, data) in self.pieces.iter().enumerate() {
            for array @ Array { field, .. } in &data.arrays {
                let group = *group_of.entry((&field.name, field.location, field.components)).or_insert(groups.len());
                if group == groups.len() {
                    groups.push((array, Vec::new()));
                }
                groups[group].1.push((piece, field.values.clone()));
            }
        }
        let merge = |(Array { field, role }, sources): (&Array, Vec<_>)| {
            let merge = self.merge(sources, field.location, field.components, allowance)?;
            let values = match merge.sources.iter().all(|(_, values)| values.is_read()) {
                true => merge.run(&Progress::default())?.into(),
                false => Storage::deferred(move |progress| merge.run(progress)),
            };
            Ok(Array { field: Field { values, ..field.clone() }, role: *role })
        };
        let arrays = groups.into_par_iter().map(merge).collect::<Result<_>>()?;
        let warnings = self.pieces.iter().flat_map(|piece| piece.warnings.clone()).collect();
        let labels = Labels { points: self.labels(Location::Point), cells: self.labels(Location::Cell) };
        Ok(DataSet { arrays, warnings, labels, ..DataSet::new(coordinates, topology) })
    }

    /// A piece without labels counts its own points or cells from 0.
    fn labels(&self, location: Location) -> Option<Shared<i64>> {
        self.pieces.iter().find_map(|piece| piece.labels.at(location))?;
        let mut all = vec![0; self.counts[location as usize]];
        for (piece, placement) in self.pieces.iter().zip(&self.placements) {
            for tuple in 0..piece.count(location) {
                let label =
                    if location == Location::Point { piece.labels.point(tuple) } else { piece.labels.cell(tuple) };
                all[placement.place(location, tuple)] = label;
            }
        }
        Some(all.into())
    }

    pub fn listed_coordinates(&self, allowance: &Allowance) -> Result<Coordinates> {
        let numbers = |(piece, data): (usize, &DataSet)| match &data.coordinates {
            Coordinates::Listed(numbers) => Ok((piece, numbers.clone().into())),
            Coordinates::Lattice(lattice) => {
                allowance.spend(data.coordinates.len(), size_of::<[f64; 3]>())?;
                let points = (0..data.coordinates.len()).flat_map(|point| lattice.point(point).to_array());
                Ok((piece, points.collect::<Vec<_>>().into()))
            }
        };
        let sources = self.pieces.iter().enumerate().map(numbers).collect::<Result<Vec<_>>>()?;
        let mut merged = self.merge(sources, Location::Point, 3, allowance)?.run(&Progress::default())?;
        // The points in a grid's gaps belong to no cell, but must lie somewhere.
        let first = [0, 1, 2].map(|axis| merged.get(3 * self.placements[0].place(Location::Point, 0) + axis));
        match &mut merged {
            Numbers::F32(values) => fill_gaps(Arc::<Vec<_>>::make_mut(values), first.map(|value| value as f32)),
            Numbers::F64(values) => fill_gaps(Arc::<Vec<_>>::make_mut(values), first),
        }
        Ok(Coordinates::Listed(merged))
    }

    fn merge(
        &self,
        sources: Vec<(usize, Storage)>,
        location: Location,
        components: usize,
        allowance: &Allowance,
    ) -> Result<Merge> {
        let count = self.counts[location as usize];
        // The pieces' own values, which these replace, are paid for.
        let paid: usize = sources.iter().map(|&(piece, _)| self.pieces[piece].count(location)).sum();
        allowance.spend(count.saturating_sub(paid).saturating_mul(components), size_of::<f32>())?;
        let sources = sources.into_iter().map(|(piece, values)| (self.placements[piece], values)).collect();
        Ok(Merge { sources, location, components, count })
    }
}

/// The making of one array of the whole.
struct Merge {
    sources: Vec<(Placement, Storage)>,
    location: Location,
    components: usize,
    count: usize,
}

impl Merge {
    fn run(&self, progress: &Progress) -> Result<Numbers> {
        let parts = self.sources.par_iter().map(|(_, values)| values.fetch(progress)).collect::<Result<Vec<_>>>()?;
        Ok(if parts.iter().all(|numbers| matches!(numbers, Numbers::F32(_))) {
            self.scatter(&parts, |value| value as f32).into()
        } else {
            self.scatter(&parts, |value| value).into()
        })
    }

    fn scatter<T: Copy>(&self, parts: &[Numbers], convert: impl Fn(f64) -> T) -> Vec<T> {
        let components = self.components;
        let mut merged = vec![convert(f64::NAN); self.count * components];
        for ((placement, _), numbers) in self.sources.iter().zip(parts) {
            for tuple in 0..numbers.len() / components {
                let start = placement.place(self.location, tuple) * components;
                for (component, slot) in merged[start..start + components].iter_mut().enumerate() {
                    // Where pieces overlap, a ghost's missing value must not replace the real one.
                    let value = numbers.get(tuple * components + component);
                    if !value.is_nan() {
                        *slot = convert(value);
                    }
                }
            }
        }
        merged
    }
}

fn fill_gaps<T: Copy + Into<f64>>(coordinates: &mut [T], filler: [T; 3]) {
    coordinates.as_chunks_mut().0.iter_mut().filter(|point| point[0].into().is_nan()).for_each(|point| *point = filler);
}
