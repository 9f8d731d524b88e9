//! Putting meshes and fields together from the pieces in which solvers store them.

use std::collections::HashSet;
use std::ops::Range;

use glam::DAffine3;
use rayon::prelude::*;

use super::budget::Budget;
use crate::base::{CHUNK, Result};
use crate::data::cells::{Elements, Lattice, cell_type};
use crate::data::{Location, Members, NamedSet, Numbers, SetKind};
use crate::formats::results::dataset::{self, Coordinates, DataSet};
use crate::formats::results::{join, numbers};

/// Where VTK's nodes of a second-order brick are in a file that lists the vertical edges before the top ones.
pub const HEXAHEDRON_20: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, 17, 18, 19, 12, 13, 14, 15];
/// The same for a wedge.
pub const WEDGE_15: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 14, 9, 10, 11];

/// Some components of some of a field's tuples.
pub struct Slab {
    pub tuples: Tuples,
    pub components: Range<usize>,
    pub values: Numbers,
}

pub enum Tuples {
    Run(Range<usize>),
    Listed(Vec<u32>),
}

impl Tuples {
    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Listed(list) => list.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<u32> {
        match self {
            Self::Run(run) => run.clone().nth(index).map(|tuple| tuple as u32),
            Self::Listed(list) => list.get(index).copied(),
        }
    }
}

impl Slab {
    pub fn new(tuples: Range<usize>, components: Range<usize>, values: Numbers) -> Self {
        Self { tuples: Tuples::Run(tuples), components, values }
    }

    fn check(&self, count: usize) -> Result<()> {
        let fits = match &self.tuples {
            Tuples::Run(run) => run.end <= count,
            Tuples::Listed(list) => list.iter().all(|&tuple| (tuple as usize) < count),
        };
        match self.tuples.len() * self.components.len() {
            _ if !fits => Err("there are values for a node or cell that does not exist".into()),
            wanted if wanted == self.values.len() => Ok(()),
            wanted => Err(format!("there are {} values where the mesh needs {wanted}", self.values.len()).into()),
        }
    }
}

/// `count` tuples of `components` numbers, which are `fill` where no slab gives them.
pub fn gather(count: usize, components: usize, fill: f32, slabs: &[Slab], budget: &Budget) -> Result<Numbers> {
    slabs.iter().try_for_each(|slab| slab.check(count))?;
    if let [Slab { tuples: Tuples::Run(_), values, .. }] = slabs
        && values.len() == count * components
    {
        return Ok(values.clone());
    }
    let len = count.saturating_mul(components);
    budget.spend(len.saturating_sub(slabs.iter().map(|slab| slab.values.len()).sum()), size_of::<f64>())?;
    Ok(if slabs.iter().all(|slab| matches!(slab.values, Numbers::F32(_))) {
        scatter(len, components, fill, slabs, |value| value as f32)?.into()
    } else {
        scatter(len, components, f64::from(fill), slabs, |value| value)?.into()
    })
}

fn scatter<T: numbers::Value>(
    len: usize,
    components: usize,
    fill: T,
    slabs: &[Slab],
    convert: impl Fn(f64) -> T + Sync,
) -> Result<Vec<T>> {
    let mut all = numbers::zeroed(len)?;
    all.par_chunks_mut(CHUNK).for_each(|run| run.fill(fill));
    for slab in slabs.iter().filter(|slab| !slab.values.is_empty()) {
        let put = |index: usize, tuple: &mut [T]| {
            for (offset, value) in tuple[slab.components.clone()].iter_mut().enumerate() {
                *value = convert(slab.values.get(index * slab.components.len() + offset));
            }
        };
        match &slab.tuples {
            Tuples::Run(run) => {
                let tuples = all[run.start * components..run.end * components].par_chunks_exact_mut(components);
                tuples.enumerate().with_min_len(CHUNK).for_each(|(index, tuple)| put(index, tuple));
            }
            Tuples::Listed(list) => {
                for (index, &tuple) in list.iter().enumerate() {
                    put(index, &mut all[tuple as usize * components..][..components]);
                }
            }
        }
    }
    Ok(all)
}

/// Points from one list for each of up to three axes.
pub fn points_from_axes(axes: Vec<Numbers>, budget: &Budget) -> Result<Coordinates> {
    let count = axes.first().map_or(0, Numbers::len);
    let slabs = axes.into_iter().zip(0..3).map(|(values, axis)| Slab::new(0..count, axis..axis + 1, values));
    Coordinates::listed(gather(count, 3, 0.0, &slabs.collect::<Vec<_>>(), budget)?)
}

/// A grid with a point at each combination of the axes' coordinates.
pub fn lattice(axes: [Vec<f64>; 3], point_from_axes: DAffine3, budget: &Budget) -> Result<DataSet> {
    let topology = dataset::grid(grid_size(axes.each_ref().map(Vec::len))?, &budget.allowance)?;
    Ok(DataSet::new(Coordinates::lattice(Lattice { axes, point_from_axes })?, topology))
}

/// The axes of an evenly spaced grid.
pub fn even_axes(size: [usize; 3], origin: [f64; 3], spacing: [f64; 3], budget: &Budget) -> Result<[Vec<f64>; 3]> {
    size.iter().try_for_each(|&side| budget.spend(side, size_of::<f64>()))?;
    Ok([0, 1, 2].map(|axis| (0..size[axis]).map(|index| origin[axis] + index as f64 * spacing[axis]).collect()))
}

/// A grid whose points are listed.
pub fn curvilinear(size: [usize; 3], coordinates: Coordinates, budget: &Budget) -> Result<DataSet> {
    let topology = dataset::grid(grid_size(size)?, &budget.allowance)?;
    match size {
        [x, y, z] if x * y * z == coordinates.len() => Ok(DataSet::new(coordinates, topology)),
        [x, y, z] => Err(format!("a grid of {x} x {y} x {z} points has {} of them", coordinates.len()).into()),
    }
}

fn grid_size(size: [usize; 3]) -> Result<[usize; 3]> {
    if size.contains(&0) { Err("a grid has no points along one axis".into()) } else { Ok(size) }
}

/// A mesh of listed cells, which are checked.
pub fn unstructured(coordinates: Coordinates, elements: Elements) -> Result<DataSet> {
    let topology = dataset::listed(elements, coordinates.len())?;
    Ok(DataSet::new(coordinates, topology))
}

/// Cells of one type with `size` nodes each, at least one.
///
/// VTK's node `i` is the file's `order[i]`, and those past the end of `order` stay where they are.
pub fn uniform_cells(cell_type: u8, size: usize, order: &[u8], mut connectivity: Vec<u32>) -> Result<Elements> {
    if !connectivity.len().is_multiple_of(size) || u32::try_from(connectivity.len()).is_err() {
        return Err(format!("{} node numbers do not make cells of {size} nodes", connectivity.len()).into());
    }
    if !order.is_empty() {
        connectivity.par_chunks_exact_mut(size).with_min_len(CHUNK).for_each(|nodes| reorder(nodes, order));
    }
    let count = connectivity.len() / size;
    let offsets = (0..=count).map(|cell| (cell * size) as u32).collect();
    Ok(Elements { types: vec![cell_type; count], offsets, connectivity, polyhedra: Vec::new() })
}

/// Puts `nodes[order[i]]` at `i`.
#[inline]
pub fn reorder(nodes: &mut [u32], order: &[u8]) {
    let mut given = [0; 27];
    given[..order.len()].copy_from_slice(&nodes[..order.len()]);
    nodes.iter_mut().zip(order).for_each(|(node, &place)| *node = given[usize::from(place)]);
}

/// Makes numbers that count from `first` count from 0. One that is too low becomes one that is out of range.
pub fn count_from_zero(mut numbers: Vec<u32>, first: u32) -> Vec<u32> {
    let lower = |number: &mut u32| *number = number.checked_sub(first).unwrap_or(u32::MAX);
    numbers.par_chunks_mut(CHUNK).for_each(|run| run.iter_mut().for_each(lower));
    numbers
}

/// Where each of consecutive lists of these sizes begins, and where the last one ends.
pub fn offsets_of(sizes: &[u32]) -> Result<Vec<u32>> {
    let mut offsets = Vec::with_capacity(sizes.len() + 1);
    offsets.push(0_u32);
    for (index, &size) in sizes.iter().enumerate() {
        offsets.push(offsets[index].checked_add(size).ok_or("a count is negative or too large")?);
    }
    Ok(offsets)
}

/// Lists of numbers, such as the faces of a mesh.
#[derive(Default)]
pub struct Lists {
    offsets: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    pub fn new(offsets: Vec<u32>, items: Vec<u32>) -> Result<Self> {
        dataset::check_offsets(&offsets, items.len())?;
        Ok(Self { offsets, items })
    }

    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut offsets = Vec::with_capacity(lists + 1);
        offsets.push(0);
        Self { offsets, items: Vec::with_capacity(items) }
    }

    pub fn append(&mut self, more: &Self) -> Result<()> {
        u32::try_from(self.items.len() + more.items.len()).map_err(|_| "the lists have too many items")?;
        let first = self.items.len() as u32;
        self.offsets.extend(more.offsets.iter().skip(1).map(|offset| first + offset));
        self.items.extend(&more.items);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    #[inline]
    pub fn at(&self, index: usize) -> &[u32] {
        &self.items[self.offsets[index] as usize..self.offsets[index + 1] as usize]
    }

    pub fn first_shorter_than(&self, len: u32) -> Option<usize> {
        dataset::first_step_where(&self.offsets, |from, to| to - from < len)
    }

    /// The items of all the lists.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// A cell of one type on each list of nodes.
    pub fn into_cells(self, cell_type: u8) -> Elements {
        let types = vec![cell_type; self.len()];
        Elements { types, offsets: self.offsets, connectivity: self.items, polyhedra: Vec::new() }
    }

    /// The faces with these numbers, as [`Elements::polyhedra`] holds them.
    pub fn face_stream(&self, faces: impl IntoIterator<Item = u32>, budget: &Budget) -> Result<Vec<u32>> {
        let mut stream = Vec::new();
        for face in faces {
            if face as usize >= self.len() {
                return Err(format!("a polyhedron has a face that is not among the {} faces", self.len()).into());
            }
            let ring = self.at(face as usize);
            // Cells may name one large face over and over.
            budget.spend(1 + ring.len(), size_of::<u32>())?;
            stream.push(ring.len() as u32);
            stream.extend(ring);
        }
        Ok(stream)
    }
}

/// Adds a polyhedron. `stream` has, for each face, its number of points and then the points.
pub fn push_polyhedron(elements: &mut Elements, stream: Vec<u32>) {
    let (mut nodes, mut rest) = (Vec::<u32>::with_capacity(stream.len()), &stream[..]);
    while let Some(ring) = rest.split_off_first().and_then(|&count| rest.split_off(..count as usize)) {
        nodes.extend(ring);
    }
    nodes.sort_unstable();
    nodes.dedup();
    elements.polyhedra.push((elements.types.len() as u32, stream.into()));
    elements.push(cell_type::POLYHEDRON, nodes);
}

/// The points of a list in any order, which may repeat.
pub fn point_members(mut points: Vec<u32>) -> Members {
    points.sort_unstable();
    points.dedup();
    Members::Points(points)
}

pub fn run_members(cells: Range<usize>) -> Members {
    Members::Cells(std::iter::once(cells.start as u32..cells.end as u32).filter(|run| !run.is_empty()).collect())
}

/// A mesh's sets, which solvers name in several lists and Drape in one.
#[derive(Default)]
pub struct Sets {
    pub all: Vec<NamedSet>,
    names: HashSet<String>,
}

impl Sets {
    /// Adds a set unless it is empty. If its name is taken, `what`, such as "nodes", tells it apart.
    pub fn add(&mut self, name: &str, what: &str, kind: SetKind, members: Members) {
        let is_empty = match &members {
            Members::Cells(runs) => runs.is_empty(),
            Members::Points(points) => points.is_empty(),
        };
        if !is_empty {
            let name = self.unused_name(name, what);
            self.all.push(NamedSet { name, kind, members });
        }
    }

    pub fn unused_name(&mut self, name: &str, what: &str) -> String {
        let numbered = (self.names.len() + 1..).map(|number| format!("{name} ({what} {number})"));
        let mut candidates = [name.to_owned(), format!("{name} ({what})")].into_iter().chain(numbered);
        candidates.find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }
}

/// Meshes side by side, with the points and cells that each has in the whole.
pub struct Joined {
    pub mesh: DataSet,
    spans: Vec<[Range<usize>; 2]>,
}

impl Joined {
    pub fn new(pieces: Vec<DataSet>, budget: &Budget) -> Result<Self> {
        let mut ends = [0; 2];
        let mut span = |piece: &DataSet| {
            let starts = ends;
            ends = [starts[0] + piece.count(Location::Point), starts[1] + piece.count(Location::Cell)];
            [starts[0]..ends[0], starts[1]..ends[1]]
        };
        let spans = pieces.iter().map(&mut span).collect();
        let mesh = join::join(pieces, &budget.allowance)?;
        if [mesh.count(Location::Point), mesh.count(Location::Cell)] != ends {
            return Err("a part has cells but no points".into());
        }
        Ok(Self { mesh, spans })
    }

    /// A piece's tuples in a field of the whole.
    pub fn span(&self, piece: usize, location: Location) -> Range<usize> {
        self.spans[piece][usize::from(location != Location::Point)].clone()
    }
}

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
