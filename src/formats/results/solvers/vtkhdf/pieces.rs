//! The mesh of one block at one step: a grid, or partitions that each number their own points.

use glam::{DAffine3, DMat3, DVec3};

use super::block::{Block, Extent, Kind};
use crate::base::Result;
use crate::data::cells::{Elements, cell_type};
use crate::formats::results::dataset::{self, Coordinates, DataSet};
use crate::formats::results::solvers::assemble::{self, Lists};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::Stored;
use crate::formats::results::solvers::store::hdf5::Group;

pub fn read(block: &Block, extent: &Extent, budget: &Budget) -> Result<Vec<DataSet>> {
    let group = &block.group;
    Ok(match block.kind {
        Kind::Unstructured | Kind::Polygonal => partitions(block, extent, budget)?,
        Kind::Image => vec![image(group, budget)?],
        Kind::Rectilinear => {
            let size = dimensions(group)?;
            let axis = |axis: usize| {
                let all = group.require(["XCoordinates", "YCoordinates", "ZCoordinates"][axis])?;
                all.rows(extent.first_coordinates[axis], size[axis])?.read(budget)
            };
            vec![assemble::lattice([axis(0)?, axis(1)?, axis(2)?], DAffine3::IDENTITY, budget)?]
        }
        Kind::Structured => {
            let all = group.require("Points")?;
            let points = if all.shape().len() == 5 { all.at(extent.first_part)? } else { all };
            vec![assemble::curvilinear(dimensions(group)?, points_of(&points, budget)?, budget)?]
        }
    })
}

fn attribute<const COUNT: usize>(group: &Group, name: &str) -> Result<[f64; COUNT]> {
    let numbers = group.numbers(name).and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("there is no attribute {name} of {COUNT} numbers").into())
}

fn dimensions(group: &Group) -> Result<[usize; 3]> {
    Ok(attribute(group, "Dimensions")?.map(|side: f64| side as usize))
}

fn points_of(points: &Stored, budget: &Budget) -> Result<Coordinates> {
    if points.shape().last() != Some(&3) && points.len() > 0 {
        return Err(points.fault("each point should have three coordinates"));
    }
    Coordinates::listed(points.numbers(budget)?)
}

fn image(group: &Group, budget: &Budget) -> Result<DataSet> {
    let extent: [f64; 6] = attribute(group, "WholeExtent")?;
    let spacing = attribute(group, "Spacing").unwrap_or([1.0; 3]);
    let size = [0, 1, 2].map(|axis| (extent[2 * axis + 1] - extent[2 * axis] + 1.0) as usize);
    let axes = assemble::even_axes(size, [0, 1, 2].map(|axis| extent[2 * axis] * spacing[axis]), spacing, budget)?;
    let direction =
        attribute(group, "Direction").map_or(DMat3::IDENTITY, |rows| DMat3::from_cols_array(&rows).transpose());
    let origin = DVec3::from(attribute(group, "Origin").unwrap_or([0.0; 3]));
    assemble::lattice(axes, DAffine3::from_mat3_translation(direction, origin), budget)
}

/// An array that the partitions take their rows from, one after another.
struct Rows {
    all: Stored,
    next: usize,
}

impl Rows {
    fn new(group: &Group, name: &str, next: usize) -> Result<Self> {
        Ok(Self { all: group.require(name)?, next })
    }

    fn take(&mut self, count: usize) -> Result<Stored> {
        let rows = self.all.rows(self.next, count)?;
        self.next += count;
        Ok(rows)
    }
}

/// The sum of a list of counts over the partitions before a step, and those of the step's own.
fn counts(group: &Group, name: &str, extent: &Extent, budget: &Budget) -> Result<(usize, Vec<usize>)> {
    let all = group.require(name)?.rows(0, extent.first_part.saturating_add(extent.part_count))?.read::<u64>(budget)?;
    let mut counts: Vec<_> = all.into_iter().map(|count| count as usize).collect();
    if counts.len() < extent.first_part.saturating_add(extent.part_count) {
        return Err(format!("{name} is empty").into());
    }
    let own = counts.split_off(extent.first_part);
    Ok((counts.into_iter().fold(0, usize::saturating_add), own))
}

/// Each partition's offsets, which are one more than its lists, and its items.
struct ListArrays {
    offsets: Rows,
    items: Rows,
    list_counts: Vec<usize>,
    item_counts: Vec<usize>,
}

impl ListArrays {
    /// `names` are those of the offsets, the items and their two counts. The first list and item are those after the
    /// earlier partitions' unless they are given.
    fn new(
        group: &Group,
        names: [&str; 4],
        firsts: [Option<usize>; 2],
        extent: &Extent,
        budget: &Budget,
    ) -> Result<Self> {
        let (lists_before, list_counts) = counts(group, names[2], extent, budget)?;
        let (items_before, item_counts) = counts(group, names[3], extent, budget)?;
        let offsets = Rows::new(group, names[0], firsts[0].unwrap_or(lists_before).saturating_add(extent.first_part))?;
        Ok(Self {
            offsets,
            items: Rows::new(group, names[1], firsts[1].unwrap_or(items_before))?,
            list_counts,
            item_counts,
        })
    }

    fn of_cells(group: &Group, list: usize, extent: &Extent, budget: &Budget) -> Result<Self> {
        let names = ["Offsets", "Connectivity", "NumberOfCells", "NumberOfConnectivityIds"];
        Self::new(group, names, [Some(extent.first_cells[list]), Some(extent.first_ids[list])], extent, budget)
    }

    fn take(&mut self, part: usize, budget: &Budget) -> Result<(Vec<u32>, Vec<u32>)> {
        let (lists, items) = (self.list_counts[part], self.items.take(self.item_counts[part])?);
        if lists == 0 {
            // Some writers leave out the one offset of an empty list, if no later partition needs its place.
            self.offsets.next = self.offsets.next.saturating_add(1);
            return Ok((vec![0], Vec::new()));
        }
        let stored = self.offsets.take(lists.saturating_add(1))?;
        let (offsets, items) = rayon::join(|| stored.read(budget), || items.read(budget));
        let (offsets, items) = (offsets?, items?);
        dataset::check_offsets(&offsets, items.len()).map_err(|fault| stored.own(fault))?;
        Ok((offsets, items))
    }
}

fn partitions(block: &Block, extent: &Extent, budget: &Budget) -> Result<Vec<DataSet>> {
    let group = &block.group;
    let (mut points, (_, point_counts)) =
        (Rows::new(group, "Points", extent.first_point)?, counts(group, "NumberOfPoints", extent, budget)?);
    budget.spend(extent.part_count, 1 << 10)?;
    let mut cells: Box<dyn FnMut(usize) -> Result<Elements>> = if block.kind == Kind::Polygonal {
        let mut lists = Vec::new();
        for (list, name) in ["Vertices", "Lines", "Polygons", "Strips"].into_iter().enumerate() {
            lists.push(group.group(name)?.map(|own| ListArrays::of_cells(&own, list, extent, budget)).transpose()?);
        }
        Box::new(move |part| {
            let mut take = |list: usize| lists[list].as_mut().map(|arrays| arrays.take(part, budget)).transpose();
            dataset::polygonal_cells([take(0)?, take(1)?, take(2)?, take(3)?])
        })
    } else {
        let (mut lists, mut types) =
            (ListArrays::of_cells(group, 0, extent, budget)?, Rows::new(group, "Types", extent.first_cells[0])?);
        let mut polyhedra = group
            .array("FaceConnectivity")?
            .filter(|faces| faces.len() > 0)
            .map(|_| Polyhedra::new(group, extent, budget))
            .transpose()?;
        Box::new(move |part| {
            let (offsets, connectivity) = lists.take(part, budget)?;
            let types: Vec<u8> = types.take(offsets.len() - 1)?.read(budget)?;
            if types.len() + 1 != offsets.len() {
                return Err("Types should have one number for each cell".into());
            }
            let polyhedra = polyhedra.as_mut().map(|polyhedra| polyhedra.take(part, &types, budget)).transpose()?;
            Ok(Elements { types, offsets, connectivity, polyhedra: polyhedra.unwrap_or_default() })
        })
    };
    let partition =
        |part: usize| assemble::unstructured(points_of(&points.take(point_counts[part])?, budget)?, cells(part)?);
    (0..extent.part_count).map(partition).collect()
}

struct Polyhedra {
    faces: ListArrays,
    faces_of_cells: ListArrays,
}

impl Polyhedra {
    fn new(group: &Group, extent: &Extent, budget: &Budget) -> Result<Self> {
        let faces = ["FaceOffsets", "FaceConnectivity", "NumberOfFaces", "NumberOfFaceConnectivityIds"];
        let cells = ["PolyhedronOffsets", "PolyhedronToFaces", "NumberOfCells", "NumberOfPolyhedronToFaceIds"];
        Ok(Self {
            faces: ListArrays::new(group, faces, [None; 2], extent, budget)?,
            faces_of_cells: ListArrays::new(group, cells, [Some(extent.first_cells[0]), None], extent, budget)?,
        })
    }

    fn take(&mut self, part: usize, types: &[u8], budget: &Budget) -> Result<Vec<(u32, Box<[u32]>)>> {
        let lists =
            |arrays: &mut ListArrays| arrays.take(part, budget).and_then(|(offsets, items)| Lists::new(offsets, items));
        let (faces, faces_of_cells) = (lists(&mut self.faces)?, lists(&mut self.faces_of_cells)?);
        let cells = (0..types.len().min(faces_of_cells.len())).filter(|&cell| types[cell] == cell_type::POLYHEDRON);
        cells
            .map(|cell| Ok((cell as u32, faces.face_stream(faces_of_cells.at(cell).iter().copied(), budget)?.into())))
            .collect()
    }
}
