//! The mesh of a case at a time. Its points may move, and its cells may change.

use std::path::PathBuf;
use std::sync::Arc;

use super::case::{Case, Time};
use super::poly_mesh::Folder;
use super::region::Region;
use crate::base::{Error, Result};
use crate::formats::ReadContext;
use crate::formats::results::dataset::{Coordinates, DataSet};
use crate::formats::results::solvers::assemble::Joined;
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::steps::Latest;

pub struct Mesh {
    /// It has a piece for each region.
    pub joined: Joined,
    pub regions: Arc<Vec<Region>>,
}

/// The mesh that was read last, by the folders of each region's faces and points.
#[derive(Default)]
pub struct Meshes {
    cells: Latest<Vec<PathBuf>, Vec<Region>>,
    whole: Latest<[Vec<PathBuf>; 2], Mesh>,
}

impl Meshes {
    pub fn at(&self, case: &Case, time: Option<&Time>, context: &ReadContext, budget: &Budget) -> Result<Arc<Mesh>> {
        let folders = |name: &str| -> Result<Vec<_>> {
            let missing = || Error::new(format!("there is no polyMesh/{name} at this time or before it"));
            case.regions.iter().map(|region| case.mesh_folder(region, name, time).ok_or_else(missing)).collect()
        };
        let (faces, points) = (folders("faces")?, folders("points")?);
        let folder = |relative| Folder { roots: &case.roots, relative, context, budget };
        self.whole.get_or_read([faces.clone(), points.clone()], || {
            let regions = self.cells.get_or_read(faces.clone(), || {
                let read = |(name, folder): (&String, Folder)| {
                    Region::new(name, &folder.poly_meshes()?, case.is_parallel(), budget)
                        .map_err(|fault| folder.own(fault))
                };
                case.regions.iter().zip(faces.iter().map(|relative| folder(relative))).map(read).collect()
            })?;
            let pieces = regions.iter().zip(&points).map(|(region, relative)| with_points(region, &folder(relative)));
            Ok(Mesh { joined: Joined::new(pieces.collect::<Result<_>>()?, budget)?, regions })
        })
    }
}

fn with_points(region: &Region, folder: &Folder) -> Result<DataSet> {
    let mut ranks = folder.list("points", 3, |parser| parser.reals(3))?;
    if ranks.len() != region.ranks.len() {
        return Err(folder.own(Error::new("its points and its faces are for different numbers of ranks")));
    }
    for (points, rank) in ranks.iter_mut().zip(&region.ranks) {
        if points.len() / 3 < rank.points.len() {
            let (last, count) = (rank.points.len() - 1, points.len() / 3);
            return Err(folder.own(Error::new(format!("a face has the point {last}, but there are {count} points"))));
        }
        points.truncate(3 * rank.points.len());
    }
    let coordinates = match &region.point_places {
        None if ranks.len() == 1 => ranks.swap_remove(0),
        None => ranks.concat(),
        Some(places) => {
            let mut all = vec![[0.0; 3]; region.point_count];
            let points = ranks.iter().flat_map(|points| points.as_chunks().0);
            places.iter().zip(points).for_each(|(&place, &point)| all[place as usize] = point);
            all.into_flattened()
        }
    };
    let coordinates = Coordinates::listed(coordinates.into()).map_err(|fault| folder.own(fault))?;
    Ok(DataSet {
        is_covered: true,
        sets: region.sets.clone(),
        labels: region.labels.clone(),
        ..DataSet::new(coordinates, region.topology.clone())
    })
}
