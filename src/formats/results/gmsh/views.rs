//! The data of a Gmsh file.

use std::collections::HashMap;

use super::super::input::Input;
use super::super::numbers::Scalar;
use super::super::reading::Allowance;
use super::mesh::Mesh;
use super::steps::{Frame, Steps};
use crate::base::Result;
use crate::data::{Field, Location};

/// Each view's values at each of its steps.
#[derive(Default)]
pub struct Views {
    views: Vec<View>,
    by_heading: HashMap<Heading, usize>,
    pub warnings: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Heading {
    name: String,
    location: Location,
    components: usize,
}

struct View {
    heading: Heading,
    /// By step number and the bits of the time, since some writers count no steps.
    frames: HashMap<(i64, u64), Vec<f64>>,
}

fn tuple_count(mesh: &Mesh, location: Location) -> usize {
    match location {
        Location::Point => mesh.coordinates.len() / 3,
        Location::Cell => mesh.elements.types.len(),
        Location::Corner => mesh.elements.connectivity.len(),
    }
}

impl Views {
    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    /// Reads a data section. Sections with the same name and step are partitions, and fill one array.
    pub fn read(&mut self, input: &mut Input, location: Location, mesh: &Mesh, allowance: &Allowance) -> Result<()> {
        let strings = tags(input, |input| {
            if input.scanner.at_end() {
                return Err(input.expected("a string tag"));
            }
            Ok(String::from_utf8_lossy(input.scanner.line()).trim_matches('"').to_owned())
        })?;
        let reals = tags(input, |input| input.real("a real tag"))?;
        let integers =
            tags(input, |input| input.scanner.integer::<i64>().ok_or_else(|| input.expected("an integer tag")))?;
        let [step, components @ (1..), count @ (0..), ..] = integers[..] else {
            return Err(input.fault("the integer tags should be the step, the number of components and of entries"));
        };
        let time = reals.first().copied().filter(|time| time.is_finite()).unwrap_or(0.0);
        let name = strings.into_iter().next().filter(|name| !name.is_empty()).unwrap_or_else(|| "View".into());
        let components = components as usize;
        let len = tuple_count(mesh, location).saturating_mul(components);

        let heading = Heading { name, location, components };
        let index = *self.by_heading.entry(heading.clone()).or_insert(self.views.len());
        if index == self.views.len() {
            self.views.push(View { heading, frames: HashMap::new() });
        }
        let View { heading, frames } = &mut self.views[index];
        let values = frames.entry((step, time.to_bits())).or_default();
        allowance.spend(len - values.len(), size_of::<f64>()).map_err(|cause| input.fault(cause))?;
        values.resize(len, f64::NAN);

        input.end_heading();
        let (thing, tags) =
            if location == Location::Point { ("node", &mesh.node_tags) } else { ("element", &mesh.element_tags) };
        let (mut is_mismatched, mut corners) = (false, CornerReader::default());
        for _ in 0..count {
            let tag = input.number(Scalar::I32, "the number of a node or element")?;
            let missing = || input.fault(format!("there is data for {thing} {tag}, which the file lacks"));
            let index = tags.index(tag).ok_or_else(missing)? as usize;
            if location == Location::Corner {
                is_mismatched |= !corners.read(input, mesh, index, components, values)?;
            } else {
                for value in &mut values[index * components..][..components] {
                    *value = input.number(Scalar::F64, "a value")?;
                }
            }
        }
        if is_mismatched {
            let name = &heading.name;
            self.warnings
                .push(format!("the view {name:?} is of another order than its elements, so it is only approximate"));
        }
        Ok(())
    }

    pub fn into_steps(self, mesh: &Mesh, allowance: &Allowance) -> Result<Steps> {
        let mut views = Vec::new();
        for View { heading: Heading { name, location, components }, frames } in self.views {
            let len = tuple_count(mesh, location).saturating_mul(components);
            let frame = |((step, time), mut values): ((i64, u64), Vec<f64>)| {
                // More of the mesh may have followed the data.
                allowance.spend(len - values.len(), size_of::<f64>())?;
                values.resize(len, f64::NAN);
                Ok(Frame {
                    step,
                    time: f64::from_bits(time),
                    len,
                    field: Field::new(name.clone(), location, components, values),
                })
            };
            views.push(frames.into_iter().map(frame).collect::<Result<_>>()?);
        }
        Steps::new(views, allowance)
    }
}

/// A count, and then so many tags. They are text in binary files too.
fn tags<T>(input: &mut Input, read: impl Fn(&mut Input) -> Result<T>) -> Result<Vec<T>> {
    (0..input.count("a number of tags")?).map(|_| read(input)).collect()
}

#[derive(Default)]
struct CornerReader {
    given: Vec<f64>,
    /// [`super::kinds::Kind::corner_weights`], by cell type and number of nodes.
    weights: HashMap<(u8, usize), Option<Vec<Vec<f64>>>>,
}

impl CornerReader {
    /// Reads one element's values at its nodes, and tells whether they all count.
    /// Those of a view of lower order are spread from the corners.
    fn read(
        &mut self,
        input: &mut Input,
        mesh: &Mesh,
        cell: usize,
        components: usize,
        values: &mut [f64],
    ) -> Result<bool> {
        let count = input.number::<u32>(Scalar::I32, "a number of nodes")? as usize;
        self.given.clear();
        for _ in 0..count.saturating_mul(components) {
            self.given.push(input.number(Scalar::F64, "a value")?);
        }
        let kind = mesh.kind(cell);
        let weights = (count < kind.node_count)
            .then(|| {
                self.weights.entry((kind.cell_type, kind.node_count)).or_insert_with(|| kind.corner_weights()).as_ref()
            })
            .flatten();
        let given = |node: usize, k: usize| self.given.get(node * components + k).copied().unwrap_or(f64::NAN);
        for (corner, node) in mesh.elements.corners(cell).zip(kind.nodes()) {
            for (k, value) in values[corner * components..][..components].iter_mut().enumerate() {
                *value = match weights {
                    _ if count == 1 => given(0, k),
                    Some(weights) => {
                        weights[node].iter().zip(0..).map(|(weight, corner)| weight * given(corner, k)).sum()
                    }
                    None => given(node, k),
                };
            }
        }
        Ok(count == 1 || count == weights.map_or(kind.node_count, |weights| weights[0].len()))
    }
}
