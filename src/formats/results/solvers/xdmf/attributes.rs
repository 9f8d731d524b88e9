//! The Attributes of a step's grids, as fields over its whole mesh.

use std::sync::Arc;

use super::document::{Files, Node};
use super::item::Item;
use super::mesh::Mesh;
use crate::base::Result;
use crate::data::{Field, Location, Numbers, Warning};
use crate::formats::results::solvers::assemble::{self, Slab, Tuples};
use crate::formats::results::solvers::budget::{Budget, deferred};
use crate::formats::results::solvers::groups::Groups;

/// One grid's part of a field.
struct Attribute {
    node: Node,
    grid: usize,
    values: Values,
}

enum Values {
    Plain(Item),
    /// A checkpoint of FEniCS: each cell's degrees of freedom, one component after another, and their values.
    Checkpoint {
        freedoms: Item,
        values: Item,
    },
}

pub fn fields(
    files: &Files,
    grids: &[&Node],
    mesh: &Arc<Mesh>,
    warnings: &mut Vec<Warning>,
    budget: &Budget,
) -> Result<Vec<Field>> {
    let mut attributes = Groups::new();
    for (grid, parent) in grids.iter().enumerate() {
        for node in files.children(parent, &["Attribute"], budget)? {
            let name = node.attribute("Name").unwrap_or("Attribute").to_owned();
            let Some((location, components, values)) =
                describe(files, &node, |at| mesh.tuples(grid, at).len(), budget)?
            else {
                if node.keyword(&["Center"], "") != "GRID" {
                    warnings.push(Warning::new(format!(
                        "the attribute {name:?} is not on the nodes or the cells, and is left out"
                    )));
                }
                continue;
            };
            attributes.of((name, location, components)).push(Attribute { node, grid, values });
        }
    }
    let field = |((name, location, components), attributes): ((String, Location, usize), Vec<Attribute>)| {
        let is_symmetric = components == 6 && attributes[0].node.keyword(&["AttributeType", "Type"], "") == "TENSOR6";
        let component_names = assemble::names(if is_symmetric { &["xx", "xy", "xz", "yy", "yz", "zz"] } else { &[] });
        let mesh = mesh.clone();
        let values = deferred(files.path(), move |budget| {
            let slab =
                |own: &Attribute| own.slab(&mesh, location, components, budget).map_err(|fault| own.node.own(fault));
            let slabs = attributes.iter().map(slab).collect::<Result<Vec<_>>>()?;
            assemble::gather(mesh.joined.mesh.count(location), components, f32::NAN, &slabs, budget)
        });
        Field { component_names, ..Field::new(name, location, components, values) }
    };
    Ok(attributes.all.into_iter().map(field).collect())
}

/// An attribute's location and components, if it can be shown. `count` gives the tuples of its grid.
fn describe(
    files: &Files,
    node: &Node,
    count: impl Fn(Location) -> usize,
    budget: &Budget,
) -> Result<Option<(Location, usize, Values)>> {
    if node.keyword(&["ItemType"], "") == "FINITEELEMENTFUNCTION" {
        let location = match (node.keyword(&["ElementFamily"], "").as_str(), node.attribute("ElementDegree")) {
            ("DG" | "DQ", Some("0")) => Location::Cell,
            ("CG", _) => Location::Point,
            _ => return Ok(None),
        };
        let mut items = Item::all(files, node, budget)?.into_iter();
        let Some((freedoms, values)) = items.next().zip(items.next()) else { return Ok(None) };
        let dimension = if node.keyword(&["ElementCell"], "") == "TETRAHEDRON" { 3 } else { 2 };
        let degree =
            node.attribute("ElementDegree").and_then(|degree| degree.parse::<u8>().ok()).map_or(0, usize::from);
        let each = (1..=dimension).fold(1, |count, axis| count * (degree + axis) / axis);
        let components = freedoms.len().checked_div(each * count(Location::Cell)).filter(|&components| components > 0);
        return Ok(components.map(|components| (location, components, Values::Checkpoint { freedoms, values })));
    }
    let (location, what) = match node.keyword(&["Center"], "NODE").as_str() {
        "NODE" => (Location::Point, "nodes"),
        "CELL" => (Location::Cell, "cells"),
        _ => return Ok(None),
    };
    // The sizes that a file declares may be flat or in any order, so only their product counts.
    let (item, count) = (Item::only(files, node, budget)?, count(location));
    match item.len().checked_div(count) {
        None => Ok(Some((location, 1, Values::Plain(item)))),
        Some(components) if components > 0 && item.len() == components * count => {
            Ok(Some((location, components, Values::Plain(item))))
        }
        _ => Err(node.fault(format_args!("the Attribute has {} values, which do not fit {count} {what}", item.len()))),
    }
}

impl Attribute {
    fn slab(&self, mesh: &Mesh, location: Location, components: usize, budget: &Budget) -> Result<Slab> {
        let (freedoms, values) = match &self.values {
            Values::Plain(item) => {
                return Ok(Slab {
                    tuples: mesh.tuples(self.grid, location),
                    components: 0..components,
                    values: item.numbers(budget)?,
                });
            }
            Values::Checkpoint { freedoms, values } => (freedoms.read::<u32>(budget)?, values.read::<f64>(budget)?),
        };
        let cells = mesh.tuples(self.grid, Location::Cell);
        let (mut tuples, mut found) = (Vec::new(), Vec::new());
        for (index, own) in freedoms.chunks_exact(freedoms.len() / cells.len()).enumerate() {
            let Some(cell) = cells.get(index) else { break };
            let (nodes, whole) = (mesh.joined.mesh.topology.nodes(cell as usize), [cell]);
            // The degrees of freedom at the corners come first.
            for (corner, &tuple) in if location == Location::Point { &nodes[..] } else { &whole }.iter().enumerate() {
                tuples.push(tuple);
                for freedoms in own.chunks(own.len() / components).take(components) {
                    let value = freedoms.get(corner).and_then(|&freedom| values.get(freedom as usize));
                    found.push(*value.ok_or("a cell has a degree of freedom that has no value")?);
                }
            }
        }
        Ok(Slab { tuples: Tuples::Listed(tuples), components: 0..components, values: Numbers::from(found) })
    }
}
