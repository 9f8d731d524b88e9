//! A DataItem: numbers in the XML, in HDF5 or in a raw file, a selection from another item, or a function of others.

use rayon::prelude::*;

use super::document::{Files, MAX_DEPTH, Node};
use crate::base::{CHUNK, Formula, Result};
use crate::data::Numbers;
use crate::formats::Source;
use crate::formats::results::numbers::{self, Binary, Scalar, Value};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::{Stored, product};
use crate::formats::text::Scanner;

#[derive(Clone)]
pub struct Item {
    node: Node,
    pub shape: Vec<usize>,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Text,
    Stored(Stored),
    /// The start and the stride along each dimension of another item.
    Slab(Box<Item>, Vec<[usize; 2]>),
    /// The results of the formulas take turns, or else follow one another.
    Function {
        formulas: Vec<Formula>,
        take_turns: bool,
        arguments: Vec<Item>,
    },
}

impl Item {
    /// The items of an element.
    pub fn all(files: &Files, parent: &Node, budget: &Budget) -> Result<Vec<Self>> {
        Self::children(files, parent, 0, budget)
    }

    /// The item of an element that should have one.
    pub fn only(files: &Files, parent: &Node, budget: &Budget) -> Result<Self> {
        let first = Self::all(files, parent, budget)?.into_iter().next();
        first.ok_or_else(|| parent.fault(format_args!("the {} has no DataItem", parent.name())))
    }

    fn children(files: &Files, parent: &Node, depth: usize, budget: &Budget) -> Result<Vec<Self>> {
        if depth == MAX_DEPTH {
            return Err(parent.fault("the DataItems refer to each other in a loop"));
        }
        // XDMF 1 called them otherwise.
        let nodes = files.children(parent, &["DataItem", "DataStructure", "DataTransform"], budget)?;
        budget.spend(nodes.len(), 1 << 12)?;
        nodes.iter().map(|node| Self::new(files, node, depth, budget).map_err(|fault| node.own(fault))).collect()
    }

    fn new(files: &Files, node: &Node, depth: usize, budget: &Budget) -> Result<Self> {
        let (declared, inner) = (node.sizes("Dimensions")?, || Self::children(files, node, depth + 1, budget));
        let (shape, content) =
            match (node.keyword(&["ItemType", "Type"], "").as_str(), node.keyword(&["Format"], "XML").as_str()) {
                ("HYPERSLAB", _) => Self::slab(inner()?, budget)?,
                ("FUNCTION", _) => Self::function(node.attribute("Function").unwrap_or_default(), inner()?)?,
                (kind @ ("COORDINATES" | "COORDINATE" | "COLLECTION" | "TREE"), _) => {
                    return Err(format!("DataItems of the type {kind} cannot be read").into());
                }
                (_, "XML") => {
                    let count = || node.text().split(|&byte| byte <= b' ').filter(|word| !word.is_empty()).count();
                    (declared.unwrap_or_else(|| vec![count()]), Content::Text)
                }
                (_, "HDF" | "HDF5" | "H5") => {
                    let words = node.words();
                    // A drive's letter has a colon too.
                    let (file, path) =
                        words.rsplit_once(":/").or_else(|| words.rsplit_once(':')).ok_or("expected FILE:/PATH")?;
                    let mut stored = files.hdf5(node, file.trim())?.require(path.trim())?;
                    match declared.as_deref().map(product) {
                        Some(len) if len > stored.len() => {
                            return Err(stored.fault(format_args!("it has {} values, not {len}", stored.len())));
                        }
                        // Writers reserve rows that they then do not fill.
                        Some(len) if len > 0 && len.is_multiple_of(stored.row_len()) => {
                            stored = stored.rows(0, len / stored.row_len())?
                        }
                        _ => {}
                    }
                    (stored.shape().to_vec(), Content::Stored(stored))
                }
                (_, "BINARY") => {
                    let shape = declared.ok_or("a binary DataItem needs Dimensions")?;
                    let (source, offset) = (Source::open(&files.find(node, &node.words())?)?, node.sizes("Seek")?);
                    let offset = offset.and_then(|offset| offset.first().copied()).unwrap_or(0) as u64;
                    let stored = Stored::plain("the array", &source, offset, binary(node)?, shape.clone());
                    stored.check_length()?;
                    (shape, Content::Stored(stored))
                }
                (_, format) => return Err(format!("DataItems in the format {format} cannot be read").into()),
            };
        Ok(Self { node: node.clone(), shape, content })
    }

    fn slab(items: Vec<Self>, budget: &Budget) -> Result<(Vec<usize>, Content)> {
        let Ok([selection, mut whole]) = <[Self; 2]>::try_from(items) else {
            return Err("a HyperSlab needs two DataItems: the selection, and what it is taken from".into());
        };
        let numbers: Vec<_> = selection.read::<u64>(budget)?.into_iter().map(|number| number as usize).collect();
        let rank = numbers.len() / 3;
        if let Some(declared) =
            whole.node.sizes("Dimensions")?.filter(|own| whole.shape.len() != rank && product(own) == whole.len())
        {
            whole.shape = declared;
        }
        let fits = |axis: usize| {
            let [start, stride, count] = [0, 1, 2].map(|row| numbers[row * rank + axis]);
            stride > 0 && count > 0 && start.saturating_add(stride.saturating_mul(count - 1)) < whole.shape[axis]
        };
        if rank == 0 || whole.shape.len() != rank || !(0..rank).all(fits) {
            return Err(format!("the HyperSlab {numbers:?} does not fit an array of the size {:?}", whole.shape).into());
        }
        let steps = (0..rank).map(|axis| [numbers[axis], numbers[rank + axis]]).collect();
        Ok((numbers[2 * rank..3 * rank].to_vec(), Content::Slab(whole.into(), steps)))
    }

    /// Arithmetic on `$0`, `$1` and so on, or `JOIN` of such formulas.
    fn function(text: &str, arguments: Vec<Self>) -> Result<(Vec<usize>, Content)> {
        let text = text.to_lowercase().replace('$', "item");
        let joined = text.strip_prefix("join").and_then(|rest| rest.trim().strip_prefix('(')?.strip_suffix(')'));
        let names: Vec<_> = (0..arguments.len()).map(|number| format!("item{number}")).collect();
        let formulas = joined.unwrap_or(&text).split([',', ';']).map(|formula| Formula::parse(formula, &names));
        let formulas = formulas.collect::<Result<Vec<_>>>().map_err(|fault| fault.during("the Function"))?;
        let take_turns = !text.contains(';');
        let lens =
            formulas.iter().map(|formula| len_of(formula, &arguments, take_turns)).collect::<Result<Vec<_>>>()?;
        let shape = if take_turns {
            vec![lens[0], formulas.len()]
        } else {
            vec![lens.into_iter().fold(0, usize::saturating_add)]
        };
        Ok((shape, Content::Function { formulas, take_turns, arguments }))
    }

    pub fn len(&self) -> usize {
        product(&self.shape)
    }

    /// Text that two items have in common only if their numbers are the same.
    pub fn key(&self) -> String {
        match &self.content {
            Content::Stored(_) => format!(
                "{} {:?} {:?} {:?}",
                self.node.identity().0,
                self.node.words(),
                self.node.attribute("Seek"),
                self.shape
            ),
            _ => format!("{:?}", self.node.identity()),
        }
    }

    /// The numbers at the width that holds them.
    pub fn numbers(&self, budget: &Budget) -> Result<Numbers> {
        match &self.content {
            Content::Stored(stored) => stored.numbers(budget).map_err(|fault| self.node.own(fault)),
            _ => self.read::<f64>(budget).map(Numbers::from),
        }
    }

    pub fn read<T: Value>(&self, budget: &Budget) -> Result<Vec<T>> {
        self.read_content(budget).map_err(|fault| self.node.own(fault))
    }

    fn read_content<T: Value>(&self, budget: &Budget) -> Result<Vec<T>> {
        match &self.content {
            Content::Stored(stored) => stored.read(budget),
            Content::Text => {
                let text = self.node.text();
                budget.spend(self.len().min(text.len()), size_of::<T>())?;
                numbers::scan(&mut Scanner::new(&text), self.len(), "the DataItem")
                    .map_err(|fault| fault.cause().into())
            }
            Content::Slab(whole, steps) => self.read_slab(whole, steps, budget),
            Content::Function { formulas, take_turns, arguments } => {
                budget.spend(self.len(), 2 * size_of::<T>())?;
                let inputs = arguments.iter().map(|item| item.read::<f64>(budget)).collect::<Result<Vec<_>>>()?;
                let mut results = Vec::new();
                for formula in formulas {
                    let evaluate = |values: &mut Vec<f64>, index: usize| {
                        // An item of one number holds for all.
                        formula
                            .variables()
                            .iter()
                            .for_each(|&at| values[at] = inputs[at][index.min(inputs[at].len() - 1)]);
                        T::from_real(formula.evaluate(values))
                    };
                    let indices = (0..len_of(formula, arguments, *take_turns)?).into_par_iter().with_min_len(CHUNK);
                    results.push(indices.map_init(|| vec![0.0; inputs.len()], evaluate).collect::<Vec<_>>());
                }
                let in_turn = |index: usize| results[index % results.len()][index / results.len()];
                Ok(if *take_turns { (0..self.len()).map(in_turn).collect() } else { results.concat() })
            }
        }
    }

    fn read_slab<T: Value>(&self, whole: &Self, steps: &[[usize; 2]], budget: &Budget) -> Result<Vec<T>> {
        let mut steps = steps.to_vec();
        // One array often holds every step, of which only the wanted rows are read.
        let values = match &whole.content {
            Content::Stored(stored) if stored.shape() == whole.shape => {
                let first = std::mem::take(&mut steps[0][0]);
                stored.rows(first, 1 + steps[0][1] * (self.shape[0] - 1))?.read(budget)?
            }
            _ => whole.read::<T>(budget)?,
        };
        budget.spend(self.len(), size_of::<T>())?;
        let place = |mut index: usize| {
            let (mut place, mut row_len) = (0, 1);
            for axis in (0..steps.len()).rev() {
                place += row_len * (steps[axis][0] + steps[axis][1] * (index % self.shape[axis]));
                (index, row_len) = (index / self.shape[axis], row_len.saturating_mul(whole.shape[axis]));
            }
            place
        };
        Ok((0..self.len()).into_par_iter().with_min_len(CHUNK).map(|index| values[place(index)]).collect())
    }
}

/// How many results a formula has. Those that take turns all have as many.
fn len_of(formula: &Formula, arguments: &[Item], take_turns: bool) -> Result<usize> {
    let used = |at: &usize| take_turns || formula.variables().contains(at);
    let lens = || (0..arguments.len()).filter(used).map(|at| arguments[at].len());
    let len = lens().max().unwrap_or(1);
    if lens().all(|own| own == len || own == 1) {
        Ok(len)
    } else {
        Err("the Function's DataItems differ in size".into())
    }
}

fn binary(node: &Node) -> Result<Binary> {
    if node.keyword(&["Compression"], "RAW") != "RAW" {
        return Err("compressed binary DataItems cannot be read".into());
    }
    let bits =
        node.attribute("Precision").and_then(|bytes| bytes.parse::<u8>().ok()).map_or(32, |bytes| 8 * u32::from(bytes));
    let name = match node.keyword(&["NumberType", "DataType"], "FLOAT").as_str() {
        "CHAR" => "int8".to_owned(),
        "UCHAR" => "uint8".to_owned(),
        "SHORT" => "int16".to_owned(),
        "USHORT" => "uint16".to_owned(),
        "DOUBLE" => "float64".to_owned(),
        kind => format!("{}{bits}", kind.to_lowercase()),
    };
    let scalar = Scalar::named(&name).ok_or_else(|| format!("there is no type of number {name}"))?;
    Ok(Binary { scalar, is_big_endian: node.keyword(&["Endian"], "") == "BIG" })
}
