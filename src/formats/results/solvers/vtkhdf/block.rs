//! One data set of a VTKHDF file, and where in its arrays each step is.

use crate::base::Result;
use crate::data::{Location, Numbers, Step};
use crate::formats::results::dataset::{DataSet, Role};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::steps;
use crate::formats::results::solvers::store::Stored;
use crate::formats::results::solvers::store::hdf5::Group;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unstructured,
    Polygonal,
    Image,
    Rectilinear,
    Structured,
}

pub struct Block {
    /// Empty if it is the whole file.
    pub name: String,
    pub group: Group,
    pub kind: Kind,
    pub steps: Vec<Step>,
    /// The group `Steps`.
    offsets: Option<Group>,
}

/// Where a step's mesh begins in the arrays that hold those of all steps.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Extent {
    pub first_part: usize,
    pub part_count: usize,
    pub first_point: usize,
    /// Polygonal data has four lists of cells, and an unstructured grid one.
    pub first_cells: [usize; 4],
    pub first_ids: [usize; 4],
    /// Those of a rectilinear grid's axes.
    pub first_coordinates: [usize; 3],
}

pub struct BlockArray {
    pub name: String,
    pub components: usize,
    pub role: Role,
    pub values: Stored,
}

impl Block {
    pub fn open(name: String, group: Group, budget: &Budget) -> Result<Self> {
        let kind = match group.text("Type").as_deref() {
            Some("UnstructuredGrid") => Kind::Unstructured,
            Some("PolyData") => Kind::Polygonal,
            Some("ImageData") => Kind::Image,
            Some("RectilinearGrid") => Kind::Rectilinear,
            Some("StructuredGrid") => Kind::Structured,
            Some(other) => return Err(group.own(format!("data sets of the type {other} cannot be read").into())),
            // The first version did not name the type.
            None if group.numbers("WholeExtent").is_some() => Kind::Image,
            None => Kind::Unstructured,
        };
        let offsets = group.group("Steps")?;
        let steps = offsets.as_ref().map(|offsets| listed_steps(offsets, budget)).transpose()?.unwrap_or_default();
        Ok(Self { name, group, kind, offsets: offsets.filter(|_| !steps.is_empty()), steps })
    }

    fn is_grid(&self) -> bool {
        !matches!(self.kind, Kind::Unstructured | Kind::Polygonal)
    }

    /// A block with fewer steps than the others stays at its last.
    fn own_step(&self, step: usize) -> usize {
        step.min(self.steps.len().saturating_sub(1))
    }

    /// A step's row of an array of offsets, if there is such an array.
    fn offsets<const COUNT: usize>(
        &self,
        group: Option<&Group>,
        name: &str,
        step: usize,
        budget: &Budget,
    ) -> Result<Option<[usize; COUNT]>> {
        let Some(all) = group.map(|group| group.array(name)).transpose()?.flatten().filter(|all| all.len() > 0) else {
            return Ok(None);
        };
        let row = all.at(self.own_step(step))?.read::<u64>(budget)?;
        Ok(Some(std::array::from_fn(|column| row.get(column).map_or(0, |&offset| offset as usize))))
    }

    pub fn extent(&self, step: usize, budget: &Budget) -> Result<Extent> {
        let one =
            |name: &str| self.offsets(self.offsets.as_ref(), name, step, budget).map(|row| row.map(|[offset]| offset));
        let four = |name: &str| self.offsets(self.offsets.as_ref(), name, step, budget).map(Option::unwrap_or_default);
        let first_point = one("PointOffsets")?.unwrap_or(0);
        if self.is_grid() {
            let [x, y, z] =
                ["X", "Y", "Z"].map(|axis| one(&format!("{axis}CoordinatesOffsets")).map(Option::unwrap_or_default));
            let has_steps =
                self.group.array("Points")?.is_some_and(|points| points.shape().len() == 5 && points.row_count() > 1);
            let first_part = if has_steps { self.own_step(step) } else { 0 };
            return Ok(Extent { first_part, first_point, first_coordinates: [x?, y?, z?], ..Extent::default() });
        }
        let all_parts = self.group.require("NumberOfPoints")?.len();
        let part_count = match (one("NumberOfParts")?, self.steps.len()) {
            (Some(count), _) => count,
            (None, 0) => all_parts,
            // Parts that every step shares are listed once.
            (None, steps) => match self.offsets::<1>(self.offsets.as_ref(), "PartOffsets", steps - 1, budget)? {
                Some([last]) => all_parts.saturating_sub(last),
                None => (all_parts / steps).max(1),
            },
        };
        let first_part = one("PartOffsets")?.unwrap_or(0);
        Ok(Extent {
            first_part,
            part_count,
            first_point,
            first_cells: four("CellOffsets")?,
            first_ids: four("ConnectivityIdOffsets")?,
            ..Extent::default()
        })
    }

    /// The arrays of a step, each with `count` tuples. `mesh` is told of those that are left out.
    pub fn arrays(
        &self,
        location: Location,
        step: usize,
        extent: &Extent,
        count: usize,
        mesh: &mut DataSet,
        budget: &Budget,
    ) -> Result<Vec<BlockArray>> {
        let (data, first) = match location {
            Location::Point => ("PointData", extent.first_point),
            _ => ("CellData", extent.first_cells.into_iter().fold(0, usize::saturating_add)),
        };
        let Some(group) = self.group.group(data)?.filter(|_| count > 0) else { return Ok(Vec::new()) };
        let offsets = self.offsets.as_ref().map(|steps| steps.group(&format!("{data}Offsets"))).transpose()?.flatten();
        let mut arrays = Vec::new();
        for name in group.members()?.1 {
            if !group.holds_numbers(&name)? {
                mesh.skip_text_array(&name);
                continue;
            }
            let all = group.require(&name)?;
            let values = match self.offsets(offsets.as_ref(), &name, step, budget)? {
                _ if self.is_grid() => self.grid_values(&all, step, count)?,
                Some([own]) => all.rows(own, count)?,
                None => all.rows(if all.row_count() == count { 0 } else { first }, count)?,
            };
            let components = values.len() / count;
            if components == 0 || components * count != values.len() {
                return Err(all.fault(format_args!("it has {} values, which do not fit {count} tuples", values.len())));
            }
            let is = |role: &str| {
                all.text("Attribute").is_some_and(|own| own.eq_ignore_ascii_case(role))
                    || group.text(role).as_ref() == Some(&name)
            };
            let role = match components {
                3 if is("Normals") => Role::Normals,
                2 | 3 if is("TCoords") => Role::TextureCoordinates,
                _ if is("Scalars") => Role::ActiveScalars,
                _ if is("Vectors") => Role::ActiveVectors,
                _ if is("GlobalIds") || is("PedigreeIds") => Role::Identifiers,
                _ => Role::Plain,
            };
            arrays.push(BlockArray { name, components, role, values });
        }
        Ok(arrays)
    }

    /// A grid's array has the time as its first dimension, unless it is the same in all steps.
    fn grid_values(&self, all: &Stored, step: usize, count: usize) -> Result<Stored> {
        let has_steps =
            !self.steps.is_empty() && all.row_count() >= self.steps.len() && all.row_len().is_multiple_of(count);
        if has_steps { all.at(self.own_step(step)) } else { Ok(all.clone()) }
    }
}

/// The steps that a group `Steps` lists.
fn listed_steps(steps: &Group, budget: &Budget) -> Result<Vec<Step>> {
    let times = steps.array("Values")?;
    let count = steps.numbers("NSteps").and_then(|count| count.first().map(|&count| count as usize));
    let count = count.or(times.as_ref().map(Stored::len)).unwrap_or(0);
    budget.spend(count, 4 * size_of::<Step>())?;
    let times = times.map(|times| times.rows(0, count)?.numbers(budget)).transpose()?;
    let step = |step: usize| match times.as_ref().filter(|times| step < times.len() && times.get(step).is_finite()) {
        // VTK stores times as f32, whose 0.1 would be shown as 0.10000000149.
        Some(Numbers::F32(times)) => Step::at_time(times[step].to_string().parse().unwrap_or(0.0)),
        Some(times) => Step::at_time(times.get(step)),
        None => steps::numbered(step),
    };
    Ok((0..count).map(step).collect())
}
