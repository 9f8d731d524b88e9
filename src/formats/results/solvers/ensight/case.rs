//! The case file, which names the other files and their times.

use std::collections::HashMap;

use crate::base::{Error, Result};
use crate::data::Location;
use crate::formats::results::input::without_mark;
use crate::formats::results::solvers::budget::Budget;
use crate::formats::text::Scanner;

#[derive(Default)]
pub struct Case {
    pub geometry: Series,
    /// The step whose geometry has the cells, if the others have only points.
    pub cells_step: Option<usize>,
    pub variables: Vec<Variable>,
    pub warnings: Vec<String>,
    time_sets: HashMap<u32, TimeSet>,
    /// For each of a set's files, the number in its name and how many steps it holds.
    file_sets: HashMap<u32, Vec<(Option<i64>, usize)>>,
}

/// The files of the geometry or of a variable.
#[derive(Default)]
pub struct Series {
    time_set: Option<u32>,
    file_set: Option<u32>,
    /// Stars stand for the digits of a number.
    pattern: String,
}

pub struct Variable {
    pub name: String,
    pub location: Location,
    pub components: usize,
    pub files: Series,
}

#[derive(Default)]
struct TimeSet {
    count: usize,
    start: i64,
    increment: Option<i64>,
    numbers: Vec<f64>,
    times: Vec<f64>,
}

/// A file, and which of its steps is meant if it holds several.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub name: String,
    pub step: Option<usize>,
}

/// Words, of which those in quotes may hold spaces.
fn words(text: &str) -> Vec<&str> {
    let pieces = text.split('"').enumerate();
    pieces
        .flat_map(|(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
        .collect()
}

impl Series {
    /// Takes the numbers of the time set and the file set off the front of `words`, leaving at least `keep`.
    fn take_sets(words: &mut &[&str], keep: usize) -> [Option<u32>; 2] {
        [(); 2].map(|()| words.first().filter(|_| words.len() > keep)?.parse().ok().inspect(|_| *words = &words[1..]))
    }
}

impl Case {
    /// `side_file` gives the text of a file that holds a list of numbers.
    pub fn parse(text: &[u8], mut side_file: impl FnMut(&str) -> Result<Vec<u8>>, budget: &Budget) -> Result<Self> {
        let (mut case, mut scanner) = (Self::default(), Scanner::new(without_mark(text)));
        let (mut section, mut set) = (String::new(), 1);
        while !scanner.at_end() {
            let start = scanner;
            let line = String::from_utf8_lossy(scanner.line()).into_owned();
            let line = line.split(" #").next().filter(|line| !line.starts_with('#')).unwrap_or_default();
            let Some((key, value)) = line.split_once(':') else {
                if line.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
                    section = line.trim().to_uppercase();
                }
                continue;
            };
            let key = words(key).join(" ").to_lowercase();
            let mut list = || match key.ends_with(" file") {
                true => side_file(value).map(|text| numbers(&mut Scanner::new(without_mark(&text)))),
                // A list goes on over any number of lines.
                false => Ok([numbers(&mut Scanner::new(value.as_bytes())), numbers(&mut scanner)].concat()),
            };
            let outcome = match (section.as_str(), key.as_str()) {
                ("TIME", "time values" | "time values file") => list().map(|times| case.time_set(set).times = times),
                ("TIME", "filename numbers" | "filename numbers file") => {
                    list().map(|all| case.time_set(set).numbers = all)
                }
                _ => case.entry(&section, &key, &words(value), &mut set),
            };
            outcome.map_err(|fault| if let Error::Failed(failure) = fault { start.fault(failure) } else { fault })?;
            budget.progress.check()?;
        }
        case.check().map(|()| case)
    }

    fn time_set(&mut self, number: u32) -> &mut TimeSet {
        self.time_sets.entry(number).or_default()
    }

    fn entry(&mut self, section: &str, key: &str, mut words: &[&str], set: &mut u32) -> Result<()> {
        let number = words.first().and_then(|word| word.parse::<i32>().ok()).ok_or("expected a whole number");
        let count = number.and_then(|number| usize::try_from(number).or(Err("expected a number that is not negative")));
        match (section, key) {
            ("FORMAT", "type") => match words.join(" ").to_lowercase().as_str() {
                "ensight gold" => {}
                "ensight" => return Err("this is an EnSight 6 case, and Drape reads EnSight Gold".into()),
                other => return Err(format!("the type is {other:?}, and Drape reads \"ensight gold\"").into()),
            },
            ("GEOMETRY", "model") => {
                if let Some(at) = words.iter().position(|word| word.eq_ignore_ascii_case("change_coords_only")) {
                    self.cells_step = Some(words.get(at + 1).and_then(|step| step.parse().ok()).unwrap_or(0));
                    words = &words[..at];
                }
                let [time_set, file_set] = Series::take_sets(&mut words, 1);
                self.geometry = Series { time_set, file_set, pattern: words.join(" ") };
            }
            ("GEOMETRY", "measured") => self.warnings.push("the measured particles are not drawn".into()),
            ("GEOMETRY", "rigid_body") => self.warnings.push("the motion of rigid bodies is not applied".into()),
            ("VARIABLE", _) => self.variable(key, words)?,
            ("TIME", "time set") | ("FILE", "file set") => *set = count? as u32,
            ("TIME", "number of steps") => self.time_set(*set).count = count?,
            ("TIME", "filename start number") => self.time_set(*set).start = number?.into(),
            ("TIME", "filename increment") => self.time_set(*set).increment = Some(number?.into()),
            ("FILE", "filename index") => self.file_sets.entry(*set).or_default().push((Some(number?.into()), 0)),
            ("FILE", "number of steps") => {
                let files = self.file_sets.entry(*set).or_default();
                let index = files.pop_if(|(_, steps)| *steps == 0).and_then(|(index, _)| index);
                files.push((index, count?));
            }
            _ => {}
        }
        Ok(())
    }

    fn variable(&mut self, key: &str, mut words: &[&str]) -> Result<()> {
        let (kind, location) = match key.split_once(" per ") {
            Some((kind, "node")) => (kind, Location::Point),
            Some((kind, "element")) => (kind, Location::Cell),
            // Constants, and values on measured particles.
            _ => return Ok(()),
        };
        let components = match kind.trim_start_matches("complex ") {
            "scalar" => 1,
            "vector" => 3,
            "tensor symm" | "tensor" => 6,
            "tensor asym" => 9,
            _ => return Err(format!("there is no kind of variable {kind:?}").into()),
        };
        // A complex variable has two files, and then its frequency.
        let (endings, after_name): (&[_], _) =
            if kind.starts_with("complex") { (&["_r", "_i"], 3) } else { (&[""], 1) };
        let [time_set, file_set] = Series::take_sets(&mut words, 1 + after_name);
        let name_len =
            words.len().checked_sub(after_name).filter(|&len| len > 0).ok_or("expected a name and a file")?;
        for (ending, &pattern) in endings.iter().zip(&words[name_len..]) {
            let files = Series { time_set, file_set, pattern: pattern.to_owned() };
            self.variables.push(Variable { name: words[..name_len].join(" ") + ending, location, components, files });
        }
        Ok(())
    }

    fn check(&mut self) -> Result<()> {
        if self.geometry.pattern.is_empty() {
            return Err("it is not an EnSight case: no GEOMETRY section names a model".into());
        }
        for (number, set) in &mut self.time_sets {
            let listed = if set.numbers.is_empty() { set.times.len() } else { set.times.len().min(set.numbers.len()) };
            if listed < set.count || set.times.iter().any(|time| !time.is_finite()) {
                return Err(format!("time set {number} should have {} steps, but lists {listed}", set.count).into());
            }
            set.times.truncate(if set.count == 0 { listed } else { set.count });
        }
        Ok(())
    }

    /// Writers leave out the time set's number when there is only one.
    fn times_of(&self, series: &Series) -> Option<&TimeSet> {
        let implied = || self.time_sets.keys().min().copied().filter(|_| series.pattern.contains('*'));
        self.time_sets.get(&series.time_set.or_else(implied)?).filter(|set| !set.times.is_empty())
    }

    /// Every time at which a file changes, in order.
    pub fn times(&self) -> Vec<f64> {
        let all = self.variables.iter().map(|variable| &variable.files).chain([&self.geometry]);
        let mut sets: Vec<_> = all.filter_map(|series| self.times_of(series)).collect();
        sets.sort_by_key(|&set| std::ptr::from_ref(set));
        sets.dedup_by_key(|set| std::ptr::from_ref(*set));
        // What is written once holds throughout, and adds no step to what changes.
        let changes = sets.iter().any(|set| set.times.len() > 1);
        let mut times: Vec<_> =
            sets.iter().filter(|set| set.times.len() > 1 || !changes).flat_map(|set| set.times.clone()).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// Which of a series' own steps holds at a time.
    pub fn step_at(&self, series: &Series, time: f64) -> usize {
        let times = self.times_of(series).map_or(&[][..], |set| &set.times);
        let earlier = times.iter().enumerate().filter(|&(_, &own)| own <= time);
        earlier.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(step, _)| step)
    }

    pub fn place(&self, series: &Series, mut step: usize) -> Place {
        let mut number = self.times_of(series).map(|set| match set.numbers.get(step) {
            Some(&number) => number as i64,
            None => set.start.saturating_add(set.increment.unwrap_or(1).saturating_mul(step as i64)),
        });
        let files = series.file_set.and_then(|set| self.file_sets.get(&set));
        for &(index, steps) in files.into_iter().flatten() {
            number = index;
            if step < steps {
                break;
            }
            step -= steps;
        }
        let mut name = series.pattern.clone();
        while let (Some(start), Some(number)) = (name.find('*'), number) {
            let digits = name[start..].bytes().take_while(|&byte| byte == b'*').count();
            name.replace_range(start..start + digits, &format!("{number:0width$}", width = digits.min(64)));
        }
        Place { name, step: files.map(|_| step) }
    }
}

/// The numbers up to the next word that is none.
fn numbers(scanner: &mut Scanner) -> Vec<f64> {
    std::iter::from_fn(|| scanner.real()).collect()
}
