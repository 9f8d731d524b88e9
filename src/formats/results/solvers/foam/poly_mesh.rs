//! The files of a `polyMesh` folder, for each rank.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::cells::Sides;
use super::dictionary::{Dictionary, Item};
use super::file::{self, Header};
use super::lists::Number;
use super::parser::Parser;
use crate::base::{Error, Result};
use crate::formats::ReadContext;
use crate::formats::results::dataset;
use crate::formats::results::solvers::assemble::Lists;
use crate::formats::results::solvers::budget::Budget;

/// The names and members of some zones.
pub type Zones = Vec<(String, Vec<u32>)>;

/// One rank's mesh, without its points.
pub struct PolyMesh {
    pub faces: Lists,
    pub sides: Sides,
    pub patches: Vec<Patch>,
    pub cell_zones: Zones,
    pub face_zones: Zones,
    pub point_zones: Zones,
    /// Each cell's number in the undivided mesh.
    pub cell_labels: Option<Vec<u32>>,
}

pub struct Patch {
    pub name: String,
    pub kind: String,
    pub groups: Vec<Arc<str>>,
    pub faces: std::ops::Range<usize>,
    /// The rank on the other side, if these faces are inner ones of the undivided mesh.
    pub other_rank: Option<usize>,
    /// The cyclic patch that these faces are part of, if its other half is on another rank.
    pub part_of: Option<String>,
}

/// One folder of a case, in each of its roots.
pub struct Folder<'a> {
    pub roots: &'a [PathBuf],
    pub relative: &'a Path,
    pub context: &'a ReadContext,
    pub budget: &'a Budget,
}

impl Folder<'_> {
    /// What `read` makes of each rank's file `name`.
    fn read<T: Send>(
        &self,
        name: &str,
        quick: impl Fn(&Path) -> Option<T> + Sync,
        read: impl Fn(&mut Parser, &Header) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let paths = self.roots.iter().map(|root| file::require(&root.join(self.relative), name));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        paths.iter().for_each(|path| self.context.remember(path));
        file::each_rank(&paths, self.budget, quick, read)
    }

    /// A file that is a list whose items have `each` numbers.
    pub fn list<T: Number>(
        &self,
        name: &str,
        each: usize,
        read: impl Fn(&mut Parser) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        self.read(name, |path| file::plain_list(path, self.budget)?.numbers(each), |parser, _| read(parser))
    }

    /// A file that need not exist. There is an item for any rank.
    fn optional<T: Send, Read: Fn(&mut Parser) -> Result<T> + Sync>(
        &self,
        name: &str,
        read: Read,
    ) -> Result<impl Iterator<Item = Option<T>> + use<T, Read>> {
        let exists = self.roots.iter().all(|root| file::find(&root.join(self.relative), name).is_some());
        let items = if exists { self.read(name, |_| None, |parser, _| read(parser))? } else { Vec::new() };
        Ok(items.into_iter().map(Some).chain(std::iter::repeat_with(|| None)))
    }

    pub fn own(&self, fault: Error) -> Error {
        fault.in_file(&self.roots[0].join(self.relative))
    }

    pub fn poly_meshes(&self) -> Result<Vec<PolyMesh>> {
        let labels = |name| self.list(name, 1, |parser| parser.labels());
        let faces = || {
            let quick = |path: &Path| file::plain_list(path, self.budget)?.faces();
            self.read("faces", quick, |parser, header| parser.faces(header.class == "faceCompactList"))
        };
        let (owners, neighbours) = (labels("owner")?, labels("neighbour")?);
        let counts = [owners.len(), neighbours.len()];
        // Grouping the faces by cell takes one thread, while the others parse their points.
        let ranks = owners.into_par_iter().zip(neighbours).map(|(owner, neighbour)| Sides::new(owner, neighbour));
        let (sides, faces) = rayon::join(|| ranks.collect::<Vec<_>>(), faces);
        let faces = faces?;
        self.budget.progress.report(0.5)?;
        let patches = self.read("boundary", |_| None, |parser, _| patches(parser))?;
        if [counts[0], counts[1], patches.len()] != [faces.len(); 3] {
            return Err(self.own(Error::new("its files hold different numbers of ranks")));
        }
        let mut cell_zones = self.optional("cellZones", |parser| zones(parser, "cellLabels"))?;
        let mut face_zones = self.optional("faceZones", |parser| zones(parser, "faceLabels"))?;
        let mut point_zones = self.optional("pointZones", |parser| zones(parser, "pointLabels"))?;
        let mut cell_labels = self.optional("cellProcAddressing", |parser| parser.labels())?;
        let mut meshes = Vec::new();
        for ((faces, sides), patches) in faces.into_iter().zip(sides).zip(patches) {
            meshes.push(PolyMesh {
                faces,
                sides: sides.map_err(|fault| self.own(fault))?,
                patches,
                cell_zones: cell_zones.next().flatten().unwrap_or_default(),
                face_zones: face_zones.next().flatten().unwrap_or_default(),
                point_zones: point_zones.next().flatten().unwrap_or_default(),
                cell_labels: cell_labels.next().flatten(),
            });
        }
        meshes.iter().try_for_each(PolyMesh::check).map_err(|fault| self.own(fault))?;
        Ok(meshes)
    }
}

impl PolyMesh {
    fn check(&self) -> Result<()> {
        let (faces, owners, inner) = (self.faces.len(), self.sides.owner.len(), self.sides.inner_count);
        // foam-extend keeps faces that are out of use after the others.
        if owners > faces || inner > owners {
            return Err(format!("there are {faces} faces, but {owners} owners and {inner} neighbours").into());
        }
        if let Some(face) = self.faces.first_shorter_than(3).filter(|&face| face < owners) {
            return Err(format!("face {face} has fewer than three points").into());
        }
        let mut next = inner;
        for Patch { name, faces, .. } in self.patches.iter().filter(|patch| !patch.faces.is_empty()) {
            if faces.start != next {
                return Err(format!("the patch {name} begins at face {}, but should at {next}", faces.start).into());
            }
            next = faces.end;
        }
        if next == owners {
            Ok(())
        } else {
            Err(format!("the patches end at face {next}, but the mesh at {owners}").into())
        }
    }

    /// How many points its faces need.
    pub fn point_count(&self) -> usize {
        dataset::count_named_by(self.faces.items())
    }
}

fn patches(parser: &mut Parser) -> Result<Vec<Patch>> {
    let patch = |(name, entries): (String, Dictionary)| {
        let (Some(start), Some(count)) = (entries.count("startFace"), entries.count("nFaces")) else {
            return Err(Error::new(format!("the patch {name} needs a startFace and an nFaces")));
        };
        let kind = entries.word("type").unwrap_or_default().to_owned();
        let groups = match entries.items("inGroups") {
            Some([.., Item::Words(groups)]) => groups.to_vec(),
            _ => Vec::new(),
        };
        let other_rank = entries.count("neighbProcNo").filter(|_| kind == "processor");
        let part_of = entries.word("referPatch").map(str::to_owned);
        Ok(Patch { name, kind, groups, faces: start..start.saturating_add(count), other_rank, part_of })
    };
    Dictionary::read_list(parser)?.into_iter().map(patch).collect()
}

fn zones(parser: &mut Parser, key: &str) -> Result<Zones> {
    let members = |entries: &Dictionary| match entries.items(key) {
        Some([.., Item::Labels(labels)]) => labels.to_vec(),
        Some([.., Item::Reals(labels)]) => labels.iter().map(|&label| label as u32).collect(),
        _ => Vec::new(),
    };
    Ok(Dictionary::read_list(parser)?.into_iter().map(|(name, entries)| (name, members(&entries))).collect())
}
