//! Exodus's results, which are all scalars, gathered into vectors and tensors.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::mesh::Mesh;
use crate::base::Result;
use crate::data::{Field, Location, Shared};
use crate::formats::results::solvers::assemble::{self, Slab, Tuples};
use crate::formats::results::solvers::budget::{Budget, deferred};
use crate::formats::results::solvers::groups::Groups;
use crate::formats::results::solvers::store::Stored;
use crate::formats::results::solvers::store::netcdf::NetCdf;

/// The endings of the components of a tensor or a vector, with the longest lists first.
const COMPONENTS: [&[&str]; 6] = [
    &["xx", "xy", "xz", "yx", "yy", "yz", "zx", "zy", "zz"],
    &["xx", "yy", "zz", "xy", "yz", "zx"],
    &["xx", "yy", "zz", "xy", "yz", "xz"],
    &["x", "y", "z"],
    &["x", "y"],
    &["r", "z"],
];

pub struct Variables(Vec<Arc<Variable>>);

struct Variable {
    name: String,
    location: Location,
    tuple_count: usize,
    endings: &'static [&'static str],
    /// The arrays of each component.
    components: Vec<Vec<Piece>>,
}

/// A scalar's values on all the nodes, a block or a set, with a row for each step.
#[derive(Clone)]
struct Piece {
    values: Stored,
    /// Which scalar of the row it is, where old files hold all those on the nodes in one array.
    column: Option<usize>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Run(Range<usize>),
    Listed(Shared<u32>),
}

impl Variables {
    pub fn read(file: &NetCdf, mesh: &Mesh, budget: &Budget) -> Result<Self> {
        let names = |kind: &str| -> Result<Vec<_>> {
            let names = file.array(&format!("name_{kind}_var"))?.map(|names| names.texts(budget)).transpose()?;
            let name =
                |(name, number): (String, usize)| if name.is_empty() { format!("variable {number}") } else { name };
            Ok(names.into_iter().flatten().zip(1..).map(name).collect())
        };
        let (mut on_nodes, mut on_cells) = (Groups::new(), Groups::new());
        let (all_nodes, together) = (Place::Run(0..mesh.data.count(Location::Point)), file.array("vals_nod_var")?);
        for (index, name) in names("nod")?.iter().enumerate() {
            let own = file.array(&format!("vals_nod_var{}", index + 1))?.map(|values| (values, None));
            let shared =
                || together.clone().filter(|all| all.shape().get(1) > Some(&index)).map(|all| (all, Some(index)));
            if let Some((values, column)) = own.or_else(shared) {
                on_nodes.of(name.clone()).push(Piece { values, column, place: all_nodes.clone() });
            }
        }

        let listed = |sets: &[Vec<u32>]| sets.iter().map(|set| Place::Listed(set.clone().into())).collect::<Vec<_>>();
        let blocks = mesh.blocks.iter().cloned().map(Place::Run).collect();
        let mut variables = file.names()?;
        variables.sort();
        for (kind, within, places) in
            [("elem", "eb", blocks), ("sset", "ss", listed(&mesh.side_sets)), ("nset", "ns", listed(&mesh.node_sets))]
        {
            let (names, prefix) = (names(kind)?, format!("vals_{kind}_var"));
            // A scalar need not be on every block, so the arrays that exist are what counts.
            let numbers = |variable: &String| {
                let (scalar, place) = variable.strip_prefix(&prefix)?.split_once(within)?;
                Some((
                    scalar.parse::<usize>().ok()?.checked_sub(1)?,
                    place.parse::<usize>().ok()?.checked_sub(1)?,
                    variable.clone(),
                ))
            };
            let mut arrays: Vec<_> = variables.iter().filter_map(numbers).collect();
            arrays.sort();
            for (scalar, place, variable) in arrays {
                budget.progress.check()?;
                if let (Some(name), Some(place)) = (names.get(scalar), places.get(place)) {
                    let piece = Piece { values: file.require(&variable)?, column: None, place: place.clone() };
                    if kind == "nset" { &mut on_nodes } else { &mut on_cells }.of(name.clone()).push(piece);
                }
            }
        }
        let gather = |(scalars, location)| gathered(scalars, location, mesh.data.count(location));
        Ok(Self(
            [(on_nodes, Location::Point), (on_cells, Location::Cell)]
                .into_iter()
                .flat_map(gather)
                .map(Arc::new)
                .collect(),
        ))
    }

    /// The fields of a step, unless the file lacks some of it.
    pub fn at(&self, step: usize, path: &Path) -> Result<Vec<Field>> {
        let field = |variable: &Arc<Variable>| {
            variable.components.iter().flatten().try_for_each(|piece| piece.at(step)?.check_length())?;
            let (own, components) = (variable.clone(), variable.components.len());
            let values = deferred(path, move |budget| {
                let mut slabs = Vec::new();
                for (component, pieces) in own.components.iter().enumerate() {
                    for piece in pieces {
                        let tuples = match &piece.place {
                            Place::Run(run) => Tuples::Run(run.clone()),
                            Place::Listed(list) => Tuples::Listed(list.to_vec()),
                        };
                        slabs.push(Slab {
                            tuples,
                            components: component..component + 1,
                            values: piece.at(step)?.numbers(budget)?,
                        });
                    }
                }
                assemble::gather(own.tuple_count, components, f32::NAN, &slabs, budget)
                    .map_err(|fault| fault.during(&own.name))
            });
            let component_names = assemble::names(if components > 3 { variable.endings } else { &[] });
            Ok(Field { component_names, ..Field::new(&variable.name, variable.location, components, values) })
        };
        self.0.iter().map(field).collect()
    }
}

impl Piece {
    fn at(&self, step: usize) -> Result<Stored> {
        let row = self.values.at(step)?;
        match self.column {
            Some(column) => row.at(column),
            None => Ok(row),
        }
    }
}

/// Makes `disp` of `disp_x`, `disp_y` and `disp_z`, and `V` of `VX` and `VY`.
fn gathered(scalars: Groups<String, Piece>, location: Location, tuple_count: usize) -> Vec<Variable> {
    let places: HashMap<_, _> =
        scalars.all.iter().zip(0..).map(|((name, _), place)| (name.to_ascii_lowercase(), place)).collect();
    let mut is_used = vec![false; scalars.all.len()];
    let mut variables = Vec::new();
    for (place, (name, _)) in scalars.all.iter().enumerate() {
        let lower = name.to_ascii_lowercase();
        let group = |endings: &'static [&'static str]| {
            let stem = endings.iter().find_map(|ending| lower.strip_suffix(ending))?;
            let members = endings.iter().map(|ending| places.get(&format!("{stem}{ending}")).copied());
            let members = members.collect::<Option<Vec<usize>>>()?;
            let title = name[..stem.len()].trim_end_matches(['_', ' ', '.', '-']);
            // stress_xx and stress_xy are no vector called stress_x, and "bar" and "baz" are none called "ba".
            let is_plausible = !stem.ends_with(['x', 'y', 'z']) && (endings[0] != "r" || stem.ends_with('_'));
            let is_free =
                !title.is_empty() && !scalars.has(&title.to_owned()) && members.iter().all(|&at| !is_used[at]);
            (is_plausible && is_free && members.contains(&place)).then_some((title, endings, members))
        };
        if !is_used[place] {
            let (title, endings, members) = COMPONENTS.into_iter().find_map(group).unwrap_or((name, &[], vec![place]));
            members.iter().for_each(|&member| is_used[member] = true);
            let components = members.iter().map(|&member| scalars.all[member].1.clone()).collect();
            variables.push(Variable { name: title.to_owned(), location, tuple_count, endings, components });
        }
    }
    variables
}
