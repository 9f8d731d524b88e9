//! Gmsh's physical groups.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::super::input::Input;
use super::super::numbers::Scalar;
use crate::base::Result;
use crate::data::cells::Elements;
use crate::data::{Members, NamedSet, SetKind};

/// The dimension and number of a group or an entity.
pub type Key = (u32, u32);

#[derive(Default)]
pub struct Groups {
    names: HashMap<Key, String>,
    /// In format 4, the groups that each entity is in.
    of_entity: HashMap<Key, Vec<u32>>,
    /// Runs of elements, in order, each with its group in format 2 and its entity in format 4.
    runs: Vec<(Range<u32>, Key)>,
    /// Elements of format 2 that are in further groups.
    extra: Vec<(Range<u32>, Key)>,
}

impl Groups {
    /// The names are text in binary files too.
    pub fn read_names(&mut self, input: &mut Input) -> Result<()> {
        for _ in 0..input.count("the number of names")? {
            let key = (input.count("a group's dimension")? as u32, input.count("a group's number")? as u32);
            let name = String::from_utf8_lossy(input.scanner.line()).trim().trim_matches('"').to_owned();
            self.names.insert(key, name);
        }
        Ok(())
    }

    /// Reads `$Entities`, or `$PartitionedEntities`, whose entities also name their parent and partitions.
    pub fn read_entities(&mut self, input: &mut Input, size: Scalar, is_partitioned: bool) -> Result<()> {
        // A sign gives a direction.
        let list = |input: &mut Input, stride: usize, what| -> Result<Vec<u32>> {
            let count = input.number::<u64>(size, what)? as usize;
            let numbers: Vec<f64> = input.array(Scalar::I32, count.saturating_mul(stride), what)?;
            Ok(numbers.into_iter().map(|number| number.abs() as u32).collect())
        };
        input.end_heading();
        if is_partitioned {
            input.number::<u64>(size, "the number of partitions")?;
            list(input, 2, "the ghost entities")?;
        }
        for (count, dimension) in input.array::<u64>(size, 4, "the numbers of entities")?.into_iter().zip(0..) {
            for _ in 0..count {
                let entity = input.number(Scalar::I32, "an entity's number")?;
                let mut parent_dimension = dimension;
                if is_partitioned {
                    parent_dimension = input.array::<u32>(Scalar::I32, 2, "an entity's parent")?[0];
                    list(input, 1, "an entity's partitions")?;
                }
                input.array::<f64>(Scalar::F64, if dimension == 0 { 3 } else { 6 }, "an entity's box")?;
                let groups = list(input, 1, "an entity's physical groups")?;
                // A border between partitions carries the groups of the entity that it cuts, but is not in them.
                self.of_entity
                    .insert((dimension, entity), if parent_dimension == dimension { groups } else { Vec::new() });
                if dimension > 0 {
                    list(input, 1, "an entity's boundary")?;
                }
            }
        }
        Ok(())
    }

    /// Notes the group or entity of the element that was added last.
    pub fn add(&mut self, cell: u32, key: Key) {
        match self.runs.last_mut() {
            Some((run, last)) if *last == key && run.end == cell => run.end += 1,
            _ => self.runs.push((cell..cell + 1, key)),
        }
    }

    /// Puts `original` in the group of its `copy` too.
    pub fn add_copy(&mut self, original: u32, copy: u32) {
        let (_, key) = self.runs[self.runs.partition_point(|(run, _)| run.end <= copy)];
        self.extra.push((original..original + 1, key));
    }

    /// Those of the highest dimension come first. A group of points is a set of nodes.
    pub fn into_sets(self, elements: &Elements, has_entities: bool) -> Vec<NamedSet> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (run, key @ (dimension, number)) in self.runs.into_iter().chain(self.extra) {
            let groups = if has_entities { self.of_entity.get(&key).map_or(&[][..], Vec::as_slice) } else { &[number] };
            for &group in groups.iter().filter(|&&group| group != 0) {
                members.entry((std::cmp::Reverse(dimension), group)).or_default().push(run.clone());
            }
        }
        let mut dimension_of_name = HashMap::new();
        let set = |((std::cmp::Reverse(dimension), group), runs): (_, Vec<Range<u32>>)| {
            let kind = ["Point", "Curve", "Surface", "Volume"][(dimension as usize).min(3)];
            let name = match self.names.get(&(dimension, group)).filter(|name| !name.is_empty()) {
                None => format!("{kind} group {group}"),
                Some(name) if *dimension_of_name.entry(name).or_insert(dimension) == dimension => name.clone(),
                Some(name) => format!("{name} ({})", kind.to_lowercase()),
            };
            if dimension > 0 {
                return NamedSet { name, kind: SetKind::Block, members: Members::Cells(runs) };
            }
            let points = runs.into_iter().flatten().flat_map(|cell| elements.nodes(cell as usize)).copied();
            NamedSet { name, kind: SetKind::Selection, members: Members::Points(points.collect()) }
        };
        members.into_iter().map(set).collect()
    }
}
