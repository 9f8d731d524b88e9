//! One mesh from the meshes of its ranks, with a surface cell on each face of its patches and face zones.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::cells;
use super::poly_mesh::{Patch, PolyMesh};
use crate::base::Result;
use crate::data::cells::{Elements, Topology, cell_type};
use crate::data::{Labels, Members, NamedSet, SetKind};
use crate::formats::results::dataset;
use crate::formats::results::solvers::assemble::{Sets, point_members, run_members};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::groups::Groups;

/// A mesh without its points, which may move.
pub struct Region {
    pub topology: Topology,
    pub sets: Vec<NamedSet>,
    pub labels: Labels,
    pub ranks: Vec<Rank>,
    pub point_count: usize,
    /// Where each point of one rank after another is, if some are shared.
    pub point_places: Option<Vec<u32>>,
    /// Whether it is one cell thick, and stands for a flat or axisymmetric case.
    pub is_flat: bool,
}

/// Where a rank's values go.
pub struct Rank {
    pub cells: Range<usize>,
    /// Among the points of one rank after another.
    pub points: Range<usize>,
    pub patches: Vec<PatchCells>,
}

pub struct PatchCells {
    pub name: String,
    pub groups: Vec<Arc<str>>,
    /// The first of its surface cells, which follow the order of its faces.
    pub first: usize,
    /// The rank's cell behind each face.
    pub owners: Vec<u32>,
}

impl Region {
    /// `name` is empty unless the case has several regions.
    pub fn new(name: &str, meshes: &[PolyMesh], is_parallel: bool, budget: &Budget) -> Result<Self> {
        let build = |mesh: &PolyMesh| cells::build(&mesh.faces, &mesh.sides, &budget.progress);
        let (mut elements, mut ranks) = (Elements::default(), Vec::<Rank>::new());
        for (mesh, cells) in meshes.iter().zip(meshes.par_iter().map(build).collect::<Result<Vec<_>>>()?) {
            let (first_cell, first_point) = (elements.types.len(), ranks.last().map_or(0, |rank| rank.points.end));
            let points = first_point..first_point + mesh.point_count();
            if points.end > crate::formats::limits::MAX_POINTS {
                return Err("a face has a point that is negative or out of range".into());
            }
            dataset::append(&mut elements, cells, first_point as u32)?;
            ranks.push(Rank { cells: first_cell..elements.types.len(), points, patches: Vec::new() });
        }
        budget.progress.report(0.7)?;

        let mut sets = Sets::default();
        let full_name = |own: &str| if name.is_empty() { own.to_owned() } else { format!("{name}/{own}") };
        let inside = if name.is_empty() { "internalMesh" } else { name };
        sets.add(inside, "cells", SetKind::Block, run_members(0..elements.types.len()));
        let mut surface = Surface { elements, behind: Vec::new() };
        for (patch, cells) in surface.add_patches(meshes, &mut ranks) {
            sets.add(&full_name(patch), "patch", SetKind::Patch, run_members(cells));
        }
        let places = is_parallel.then(|| shared_points(meshes, &ranks, budget)).transpose()?;
        let (mut cell_zones, mut face_zones, mut point_zones) = (Groups::new(), Groups::new(), Groups::new());
        for (number, (mesh, rank)) in meshes.iter().zip(&ranks).enumerate() {
            let within = |range: &Range<usize>, member: u32| range.clone().nth(member as usize).map(|at| at as u32);
            for (zone, cells) in &mesh.cell_zones {
                cell_zones.of(zone).extend(cells.iter().filter_map(|&cell| within(&rank.cells, cell)));
            }
            for (zone, points) in &mesh.point_zones {
                let points = points.iter().filter_map(|&point| within(&rank.points, point));
                point_zones.of(zone).extend(points.map(|point| places.as_ref().map_or(point, |to| to[point as usize])));
            }
            for (zone, faces) in &mesh.face_zones {
                face_zones.of(zone).extend(surface.add_zone(mesh, number, rank, faces, budget)?);
            }
        }
        for (what, zones) in [("cell zone", cell_zones), ("face zone", face_zones)] {
            for (zone, cells) in zones.all {
                sets.add(&full_name(zone), what, SetKind::Selection, Members::of_cells(cells));
            }
        }
        for (zone, points) in point_zones.all {
            sets.add(&full_name(zone), "point zone", SetKind::Selection, point_members(points));
        }

        let Surface { mut elements, behind } = surface;
        let mut point_count = ranks.last().map_or(0, |rank| rank.points.end);
        if let Some(places) = &places {
            renumber(&mut elements, places);
            point_count = places.iter().max().map_or(0, |&last| last as usize + 1);
        }
        let is_flat = |patch: &Patch| matches!(patch.kind.as_str(), "empty" | "wedge") && !patch.faces.is_empty();
        Ok(Self {
            topology: dataset::listed(elements, point_count)?,
            sets: sets.all,
            labels: Labels { points: None, cells: Some(cell_labels(meshes, &ranks, &behind).into()) },
            is_flat: meshes.iter().flat_map(|mesh| &mesh.patches).any(is_flat),
            ranks,
            point_count,
            point_places: places,
        })
    }
}

/// The volume cells, and the surface cells that are added after them.
struct Surface {
    elements: Elements,
    /// The volume cell behind each surface cell.
    behind: Vec<u32>,
}

impl Surface {
    fn add_face(&mut self, mesh: &PolyMesh, rank: &Rank, face: usize) -> u32 {
        let ring = mesh.faces.at(face);
        let kind = match ring.len() {
            3 => cell_type::TRIANGLE,
            4 => cell_type::QUAD,
            _ => cell_type::POLYGON,
        };
        self.elements.push(kind, ring.iter().map(|point| point + rank.points.start as u32));
        self.behind.push(mesh.sides.owner[face] + rank.cells.start as u32);
        self.elements.types.len() as u32 - 1
    }

    /// Gives the name and cells of each patch, whose faces may be spread over the ranks.
    fn add_patches<'a>(&mut self, meshes: &'a [PolyMesh], ranks: &mut [Rank]) -> Vec<(&'a str, Range<usize>)> {
        let mut patches = Groups::new();
        for (rank, mesh) in meshes.iter().enumerate() {
            for patch in mesh.patches.iter().filter(|patch| patch.other_rank.is_none()) {
                let pieces = patches.of(patch.part_of.as_deref().unwrap_or(&patch.name));
                pieces.extend((!patch.faces.is_empty()).then_some((rank, patch)));
            }
        }
        let add = |(name, pieces): (_, Vec<(usize, &Patch)>)| {
            let start = self.elements.types.len();
            for (rank, Patch { name, kind, groups, faces, .. }) in pieces {
                let (mesh, first) = (&meshes[rank], self.elements.types.len());
                faces.clone().for_each(|face| _ = self.add_face(mesh, &ranks[rank], face));
                // A patch also belongs to the group that is named after its type.
                let groups = groups.iter().cloned().chain((kind != "patch").then(|| kind.as_str().into())).collect();
                let owners = mesh.sides.owner[faces.clone()].to_vec();
                ranks[rank].patches.push(PatchCells { name: name.clone(), groups, first, owners });
            }
            (name, start..self.elements.types.len())
        };
        patches.all.into_iter().map(add).collect()
    }

    /// The surface cells of a zone's faces. Those on a patch have one already.
    fn add_zone(
        &mut self,
        mesh: &PolyMesh,
        number: usize,
        rank: &Rank,
        faces: &[u32],
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        let firsts: HashMap<_, _> = rank.patches.iter().map(|patch| (&patch.name, patch.first)).collect();
        let patches: Vec<_> = mesh.patches.iter().filter(|patch| !patch.faces.is_empty()).collect();
        let mut cells = Vec::new();
        for face in faces.iter().map(|&face| face as usize).filter(|&face| face < mesh.sides.owner.len()) {
            let patch = patches[..patches.partition_point(|patch| patch.faces.start <= face)].last();
            match patch.map(|patch| (patch, firsts.get(&patch.name))) {
                // Both ranks list a face that lies between them.
                Some((patch, _)) if patch.other_rank.is_some_and(|other| other < number) => {}
                Some((patch, Some(first))) if first + face - patch.faces.start < self.elements.types.len() => {
                    cells.push((first + face - patch.faces.start) as u32);
                }
                _ => {
                    budget.spend(mesh.faces.at(face).len(), size_of::<u32>())?;
                    cells.push(self.add_face(mesh, rank, face));
                }
            }
        }
        Ok(cells)
    }
}

/// Each cell's number in the undivided mesh. A surface cell goes by the cell behind it.
fn cell_labels(meshes: &[PolyMesh], ranks: &[Rank], behind: &[u32]) -> Vec<i64> {
    let mut labels = Vec::with_capacity(ranks.last().map_or(0, |rank| rank.cells.end) + behind.len());
    for (mesh, rank) in meshes.iter().zip(ranks) {
        match mesh.cell_labels.as_ref().filter(|labels| labels.len() == rank.cells.len()) {
            Some(own) => labels.extend(own.iter().map(|&label| i64::from(label))),
            None => labels.extend(rank.cells.clone().map(|cell| cell as i64)),
        }
    }
    behind.iter().for_each(|&cell| labels.push(labels[cell as usize]));
    labels
}

/// A place for each point of one rank after another, which the points that ranks share have in common.
///
/// Two ranks list the faces between them in the same order, each from the same point and the other way round. That
/// holds for every parallel mesh, while `pointProcAddressing` is absent from those that were made in parallel.
fn shared_points(meshes: &[PolyMesh], ranks: &[Rank], budget: &Budget) -> Result<Vec<u32>> {
    let count = ranks.last().map_or(0, |rank| rank.points.end);
    // A damaged label would otherwise ask for a table of points that are not there.
    if count > meshes.iter().map(|mesh| mesh.faces.items().len()).sum() {
        return Err("a face has a point that is negative or out of range".into());
    }
    budget.spend(count, size_of::<u32>())?;
    // Each point leads to a lower one that it is the same as, or to itself.
    let mut same: Vec<u32> = (0..count as u32).collect();
    let lowest = |same: &mut [u32], mut point: usize| {
        while same[point] as usize != point {
            same[point] = same[same[point] as usize];
            point = same[point] as usize;
        }
        point
    };
    let towards =
        |rank: usize| meshes[rank].patches.iter().filter_map(move |patch| Some(((rank, patch.other_rank?), patch)));
    let seams: HashMap<_, _> = (0..meshes.len()).flat_map(towards).collect();
    for (&(rank, other), patch) in &seams {
        let mismatch = || format!("the patch {} has no match on rank {other}, whose folder may be missing", patch.name);
        let facing =
            seams.get(&(other, rank)).filter(|facing| facing.faces.len() == patch.faces.len()).ok_or_else(mismatch)?;
        for (face, opposite) in patch.faces.clone().zip(facing.faces.clone()).filter(|_| rank < other) {
            let (ring, opposite) = (meshes[rank].faces.at(face), meshes[other].faces.at(opposite));
            if ring.len() != opposite.len() {
                return Err(mismatch().into());
            }
            for (&own, &theirs) in ring.iter().zip(opposite[..1].iter().chain(opposite[1..].iter().rev())) {
                let own = lowest(&mut same, ranks[rank].points.start + own as usize);
                let theirs = lowest(&mut same, ranks[other].points.start + theirs as usize);
                same[own.max(theirs)] = own.min(theirs) as u32;
            }
        }
    }
    // In this order, the lower point has its place by the time that a point asks for it.
    let mut places = 0..;
    for point in 0..same.len() {
        same[point] =
            if same[point] as usize == point { places.next().unwrap_or(0) } else { same[same[point] as usize] };
    }
    Ok(same)
}

fn renumber(elements: &mut Elements, places: &[u32]) {
    let renumber = |nodes: &mut [u32]| nodes.iter_mut().for_each(|node| *node = places[*node as usize]);
    elements.connectivity.par_chunks_mut(crate::base::CHUNK).for_each(renumber);
    elements.polyhedra.par_iter_mut().for_each(|(_, faces)| {
        let mut rest = &mut faces[..];
        while let Some(ring) = rest.split_off_first_mut().and_then(|&mut count| rest.split_off_mut(..count as usize)) {
            renumber(ring);
        }
    });
}
