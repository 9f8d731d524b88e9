//! The data of a Gmsh file, and its time steps.

use std::collections::HashMap;

use super::super::input::Input;
use super::super::numbers::Scalar;
use super::super::reading::Allowance;
use super::mesh::Mesh;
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
        let mut is_mismatched = false;
        for _ in 0..count {
            let tag = input.number(Scalar::I32, "the number of a node or element")?;
            let missing = || input.fault(format!("there is data for {thing} {tag}, which the file lacks"));
            let index = tags.index(tag).ok_or_else(missing)? as usize;
            if location == Location::Corner {
                is_mismatched |= !read_corners(input, mesh, index, components, values)?;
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

    /// The fields of the first step, and the time and fields of each step if there are more.
    ///
    /// A view with no values at some time keeps its latest, or before that its first.
    pub fn into_steps(self, mesh: &Mesh, allowance: &Allowance) -> Result<(Vec<Field>, Vec<(f64, Vec<Field>)>)> {
        let mut views = Vec::new();
        for View { heading: Heading { name, location, components }, frames } in self.views {
            let mut frames: Vec<_> =
                frames.into_iter().map(|((step, time), values)| (step, f64::from_bits(time), values)).collect();
            frames.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let mut timed_fields = Vec::new();
            for (_, time, mut values) in frames {
                // More of the mesh may have followed the data.
                let len = tuple_count(mesh, location).saturating_mul(components);
                allowance.spend(len - values.len(), size_of::<f64>())?;
                values.resize(len, f64::NAN);
                timed_fields.push((time, Field::new(name.clone(), location, components, values)));
            }
            views.push(timed_fields);
        }
        // Modes and load cases have times that repeat or are all 0.
        if views.iter().any(|frames| frames.array_windows().any(|[a, b]| a.0 >= b.0)) {
            views
                .iter_mut()
                .flat_map(|frames| frames.iter_mut().enumerate())
                .for_each(|(step, frame)| frame.0 = step as f64);
        }
        let mut times: Vec<_> = views.iter().filter(|frames| frames.len() > 1).flatten().map(|frame| frame.0).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let step_bytes = views.iter().map(|frames| size_of::<Field>() + frames[0].1.name.len()).sum();
        allowance.spend(times.len(), step_bytes)?;
        let fields_at = |&time: &f64| -> Vec<Field> {
            let latest = |frames: &Vec<(f64, Field)>| frames.partition_point(|frame| frame.0 <= time).saturating_sub(1);
            views.iter().map(|frames| frames[latest(frames)].1.clone()).collect()
        };
        Ok((fields_at(&f64::NEG_INFINITY), times.iter().map(|time| (*time, fields_at(time))).collect()))
    }
}

/// A count, and then so many tags. They are text in binary files too.
fn tags<T>(input: &mut Input, read: impl Fn(&mut Input) -> Result<T>) -> Result<Vec<T>> {
    (0..input.count("a number of tags")?).map(|_| read(input)).collect()
}

/// Reads one element's values at its nodes, and tells whether there was one for each.
fn read_corners(input: &mut Input, mesh: &Mesh, cell: usize, components: usize, values: &mut [f64]) -> Result<bool> {
    let count = input.number::<u32>(Scalar::I32, "a number of nodes")? as usize;
    let kind = mesh.kind(cell);
    let first = mesh.elements.corners(cell).start;
    for node in 0..count {
        let corner = kind.order.iter().position(|&ordered| ordered == node);
        for component in 0..components {
            let value = input.number(Scalar::F64, "a value")?;
            if let Some(corner) = corner {
                values[(first + corner) * components + component] = value;
            }
        }
    }
    Ok(count == kind.node_count)
}
