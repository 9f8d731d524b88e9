//! The fields of one time: values in the cells, and on the patches what their boundary conditions give.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use regex_lite::{Regex, RegexBuilder};

use super::case::{self, Case, Time};
use super::dictionary::{Dictionary, Item, as_dictionary};
use super::file::{self, Head};
use super::mesh::Mesh;
use super::region::{PatchCells, Rank};
use crate::base::{Error, Result};
use crate::data::{Field, Location, Numbers, Shared};
use crate::formats::ReadContext;
use crate::formats::results::dataset::{Coordinates, DataSet};
use crate::formats::results::solvers::assemble::{self, Slab};
use crate::formats::results::solvers::budget::{Budget, deferred};

pub struct FieldFiles {
    name: String,
    components: usize,
    unit: Option<String>,
    /// Each region that has the field, with its file in each root.
    regions: Vec<(usize, Vec<PathBuf>)>,
}

/// The fields of a time. Those of the last are checked, since a solver may be writing them.
pub fn list(case: &Case, time: &Time, is_last: bool, context: &ReadContext) -> Result<Vec<FieldFiles>> {
    let mut fields = BTreeMap::new();
    let budget = Budget::new(&context.progress);
    for (number, region) in case.regions.iter().enumerate() {
        let folder = |root: &PathBuf| root.join(&time.name).join(region);
        let first = folder(&case.roots[0]);
        let mut names: Vec<_> =
            case::entries(&first).filter_map(|file| Some(file::field_name(&file)?.to_owned())).collect();
        names.sort();
        names.dedup();
        for name in names {
            let Some(path) = file::find(&first, &name) else { continue };
            let head = Head::read(&path).ok();
            let Some((components, head)) = head.and_then(|head| Some((head.components()?, head))) else {
                // A file that is empty, or stops within its header, is a field if the time before had one of its name.
                let before = case.times.iter().rev().find(|other| other.value < time.value);
                let before = before.and_then(|other| file::find(&case.roots[0].join(&other.name).join(region), &name));
                if before.is_some_and(|path| Head::read(&path).is_ok_and(|head| head.components().is_some())) {
                    file::File::open(&path, &budget)?;
                }
                continue;
            };
            let paths =
                case.roots.iter().map(|root| file::require(&folder(root), &name)).collect::<Result<Vec<_>>>()?;
            for path in &paths {
                context.remember(path);
                if is_last {
                    file::check_complete(path, &budget)?;
                }
            }
            let new = || FieldFiles { name: name.clone(), components, unit: head.unit, regions: Vec::new() };
            fields.entry((name.clone(), components)).or_insert_with(new).regions.push((number, paths));
        }
    }
    Ok(fields.into_values().collect())
}

/// The fields, with the one that tells most about the case first.
pub fn deferred_fields(result: &Path, mut fields: Vec<FieldFiles>, mesh: &Arc<Mesh>) -> Vec<Field> {
    // Velocity is zero on walls, which are all that shows of a case in three dimensions.
    let leading = match &mesh.regions[..] {
        [only] if only.is_flat => ["alpha.", "U", "p", "sigma", "T"],
        [_] => ["alpha.", "p", "U", "sigma", "T"],
        _ => ["T", "alpha.", "p", "U", "sigma"],
    };
    let rank = |name: &str| leading.iter().position(|&own| name == own || own.ends_with('.') && name.starts_with(own));
    fields.sort_by_key(|field| rank(&field.name).unwrap_or(leading.len()));
    let field = |files: FieldFiles| {
        let component_names = assemble::names(match files.components {
            6 => &["xx", "xy", "xz", "yy", "yz", "zz"],
            9 => &["xx", "xy", "xz", "yx", "yy", "yz", "zx", "zy", "zz"],
            _ => &[],
        });
        let (name, unit, components, mesh) = (files.name.clone(), files.unit.clone(), files.components, mesh.clone());
        let values = deferred(result, move |budget| read(&files, &mesh, budget));
        Field { component_names, unit, ..Field::new(name, Location::Cell, components, values) }
    };
    fields.into_iter().map(field).collect()
}

fn read(files: &FieldFiles, mesh: &Mesh, budget: &Budget) -> Result<Numbers> {
    let mut slabs = Vec::new();
    for (region, paths) in &files.regions {
        let (ranks, entries) = (
            &mesh.regions[*region].ranks,
            file::each_rank(paths, budget, |_| None, |parser, _| Dictionary::read(parser))?,
        );
        if entries.len() != ranks.len() {
            let cause = format!("it holds {} ranks, but the mesh has {}", entries.len(), ranks.len());
            return Err(Error::new(cause).in_file(&paths[0]));
        }
        let first_cell = mesh.joined.span(*region, Location::Cell).start;
        for (number, (rank, entries)) in ranks.iter().zip(entries).enumerate() {
            let values = RankValues { mesh: &mesh.joined.mesh, first_cell, rank, components: files.components, budget };
            let path = &paths[number * paths.len() / ranks.len()];
            values.add_slabs(&entries, &mut slabs).map_err(|fault| fault.in_file(path))?;
        }
    }
    // A patch without values of its own shows those of the cells behind it.
    assemble::gather(mesh.joined.mesh.count(Location::Cell), files.components, f32::NAN, &slabs, budget)
}

/// The reading of one rank's part of a field.
struct RankValues<'a> {
    mesh: &'a DataSet,
    /// That of the rank's region.
    first_cell: usize,
    rank: &'a Rank,
    components: usize,
    budget: &'a Budget,
}

impl RankValues<'_> {
    fn add_slabs(&self, entries: &Dictionary, slabs: &mut Vec<Slab>) -> Result<()> {
        let slab = |first: usize, values: Shared<f64>| {
            let start = self.first_cell + first;
            Slab::new(start..start + values.len() / self.components, 0..self.components, Numbers::F64(values))
        };
        let items =
            entries.items("internalField").or_else(|| entries.items("value")).ok_or("there is no internalField")?;
        let cells = self.values(items, self.rank.cells.len()).map_err(|fault| fault.during("internalField"))?;
        if let Some(conditions) = entries.dictionary("boundaryField").map(Conditions::new) {
            for patch in &self.rank.patches {
                let Some(condition) = conditions.of(patch) else { continue };
                let values = self.on_patch(patch, condition, cells.as_deref().map(Vec::as_slice));
                let values = values.map_err(|fault| fault.during(format_args!("the patch {}", patch.name)))?;
                slabs.extend(values.map(|values| slab(patch.first, values)));
            }
        }
        slabs.extend(cells.map(|values| slab(self.rank.cells.start, values)));
        Ok(())
    }

    /// `count` tuples from `uniform 0` or `nonuniform List<scalar> …`, unless only OpenFOAM can work them out.
    fn values(&self, items: &[Item], count: usize) -> Result<Option<Shared<f64>>> {
        let is_listed = matches!(items.first(), Some(Item::Word(word)) if &**word == "nonuniform");
        let tuple = match items {
            _ if items.iter().any(|item| matches!(item, Item::Unknown)) => return Ok(None),
            [.., Item::Reals(values)] if is_listed => {
                if values.len() == count * self.components {
                    return Ok(Some(values.clone()));
                }
                let found = values.len() as f64 / self.components as f64;
                return Err(format!("there are {found} values, but the mesh needs {count}").into());
            }
            _ if count == 0 => return Ok(None),
            [_, Item::Number(value)] | [Item::Number(value)] if !is_listed => std::slice::from_ref(value),
            [_, Item::Reals(tuple)] | [Item::Reals(tuple)] => tuple,
            _ => &[],
        };
        if tuple.len() != self.components {
            return Err(format!("expected uniform or nonuniform values with {} components", self.components).into());
        }
        self.budget.spend(count, size_of_val(tuple))?;
        Ok(Some(tuple.repeat(count).into()))
    }

    fn on_patch(
        &self,
        patch: &PatchCells,
        condition: &Dictionary,
        cells: Option<&[f64]>,
    ) -> Result<Option<Shared<f64>>> {
        let (count, components) = (patch.owners.len(), self.components);
        let kind = condition.word("type").unwrap_or_default();
        // These ignore a value, which initial fields often give them all the same.
        let is_derived =
            matches!(kind, "empty" | "zeroGradient" | "noSlip" | "slip" | "symmetry" | "symmetryPlane" | "wedge");
        if let Some(value) = condition.items("value").filter(|_| !is_derived) {
            return self.values(value, count);
        }
        let Some(cells) = cells else { return Ok(None) };
        let behind = |face: usize| &cells[patch.owners[face] as usize * components..][..components];
        Ok(match (kind, condition.items("gradient"), condition.items("uniformValue")) {
            ("noSlip", ..) => Some(vec![0.0; count * components].into()),
            ("slip" | "symmetry" | "symmetryPlane", ..) if components == 3 => {
                let along =
                    |face| DVec3::from_slice(behind(face)).reject_from_normalized(self.face(patch, face).0).to_array();
                Some((0..count).flat_map(along).collect::<Vec<_>>().into())
            }
            ("fixedGradient", Some(gradient), _) => self.values(gradient, count)?.map(|gradient| {
                let extend = |(face, gradient): (usize, &[f64])| {
                    let distance = self.face(patch, face).1;
                    behind(face).iter().zip(gradient).map(|(value, slope)| value + slope * distance).collect::<Vec<_>>()
                };
                gradient.chunks_exact(components).enumerate().flat_map(extend).collect::<Vec<_>>().into()
            }),
            // The value may be any function of time, of which only a constant can be read.
            ("uniformFixedValue", _, Some(value)) => self.values(value, count).unwrap_or_default(),
            _ => None,
        })
    }

    /// A face's normal, and how far the middle of the cell behind it lies from its plane.
    fn face(&self, patch: &PatchCells, face: usize) -> (DVec3, f64) {
        let points = |cell: usize| -> Vec<_> {
            let Coordinates::Listed(numbers) = &self.mesh.coordinates else { return Vec::new() };
            let point = |&node: &u32| DVec3::from([0, 1, 2].map(|axis| numbers.get(3 * node as usize + axis)));
            self.mesh.topology.nodes(self.first_cell + cell).iter().map(point).collect()
        };
        let middle = |points: &[DVec3]| points.iter().sum::<DVec3>() / points.len() as f64;
        let (ring, cell) = (points(patch.first + face), points(self.rank.cells.start + patch.owners[face] as usize));
        let centre = middle(&ring);
        let sides = ring.iter().zip(ring.iter().cycle().skip(1));
        let normal = sides.map(|(&from, &to)| (from - centre).cross(to - centre)).sum::<DVec3>().normalize_or_zero();
        (normal, normal.dot(centre - middle(&cell)).abs())
    }
}

/// The entries of a `boundaryField`.
struct Conditions<'a> {
    entries: &'a Dictionary,
    patterns: Vec<(Regex, &'a Dictionary)>,
}

impl<'a> Conditions<'a> {
    fn new(entries: &'a Dictionary) -> Self {
        const MAX_PATTERNS: usize = 1024;
        let quoted = entries.entries.iter().rev().filter(|entry| entry.is_pattern).take(MAX_PATTERNS);
        let pattern = |key: &str| RegexBuilder::new(&format!("^(?:{key})$")).size_limit(1 << 16).build().ok();
        Self {
            entries,
            patterns: quoted.filter_map(|entry| Some((pattern(&entry.key)?, as_dictionary(&entry.items)?))).collect(),
        }
    }

    /// OpenFOAM goes by a patch's name, then by its groups, and then by the last pattern that matches.
    fn of(&self, patch: &PatchCells) -> Option<&'a Dictionary> {
        let mut names = [patch.name.as_str()].into_iter().chain(patch.groups.iter().map(|group| &**group));
        let is_empty = patch.groups.iter().any(|group| &**group == "empty");
        let matching = || self.patterns.iter().find(|(pattern, _)| !is_empty && pattern.is_match(&patch.name));
        names.find_map(|name| self.entries.dictionary(name)).or_else(|| matching().map(|&(_, condition)| condition))
    }
}
