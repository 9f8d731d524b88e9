//! Numbered files as the steps of one result.
//!
//! A run is named by a pattern: the files' path with `*` in place of the number.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{ReadContext, extension};
use crate::base::{Error, Result};
use crate::data::{Model, Step, StepKind};

/// The results that solvers write one file a step. Numbered models of other kinds are the parts of an assembly.
const EXTENSIONS: &[&str] =
    &["vtk", "vtu", "vtp", "vts", "vtr", "vti", "pvtu", "pvtp", "pvts", "pvtr", "pvti", "vtm", "vtkhdf", "msh"];

/// Files whose names differ in one number.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub pattern: PathBuf,
    /// As the names spell them, in the order of their values.
    pub numbers: Vec<String>,
}

impl Run {
    /// Whether `path` names a run, and not a file that happens to have a star in its name.
    pub fn is_pattern(path: &Path) -> bool {
        around_star(path).is_some() && EXTENSIONS.contains(&extension(path).as_str()) && !path.exists()
    }

    /// The files on disk that match `pattern`.
    pub fn find(pattern: &Path) -> Result<Self> {
        let (before, after) = around_star(pattern).ok_or("there is no * in the name")?;
        let mut numbers = Vec::new();
        for entry in folder_of(pattern).read_dir()? {
            let name = entry?.file_name();
            let number = name.to_str().and_then(|name| name.strip_prefix(before)?.strip_suffix(after));
            numbers.extend(number.filter(|number| value_of(number).is_some()).map(str::to_owned));
        }
        Ok(Self::sorted(pattern.to_owned(), numbers))
    }

    /// The longest run on disk that `file` is one of, if it has another file.
    pub fn around(file: &Path) -> Option<Self> {
        let runs = patterns_of(file).filter_map(|(pattern, _)| Self::find(&pattern).ok());
        runs.filter(|run| run.numbers.len() > 1).max_by_key(|run| run.numbers.len())
    }

    /// The runs of two or more among `files`. A file whose name has several numbers joins the longest.
    pub fn among(files: &[PathBuf]) -> Vec<Self> {
        let mut sizes: HashMap<PathBuf, usize> = HashMap::new();
        files
            .iter()
            .flat_map(|file| patterns_of(file))
            .for_each(|(pattern, _)| *sizes.entry(pattern).or_default() += 1);
        let mut numbers: HashMap<PathBuf, Vec<String>> = HashMap::new();
        for (pattern, number) in
            files.iter().filter_map(|file| patterns_of(file).max_by_key(|(pattern, _)| sizes[pattern]))
        {
            numbers.entry(pattern).or_default().push(number);
        }
        let runs = numbers.into_iter().map(|(pattern, numbers)| Self::sorted(pattern, numbers));
        runs.filter(|run| run.numbers.len() > 1).collect()
    }

    fn sorted(pattern: PathBuf, mut numbers: Vec<String>) -> Self {
        let value = |number: &str| value_of(number).unwrap_or_default();
        numbers.sort_by(|a, b| value(a).total_cmp(&value(b)).then_with(|| a.cmp(b)));
        numbers.dedup();
        Self { pattern, numbers }
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let (before, after) = around_star(&self.pattern).unwrap_or_default();
        self.numbers.iter().map(move |number| self.pattern.with_file_name(format!("{before}{number}{after}")))
    }
}

/// Reads the wanted step of the run that `pattern` names. `read_file` reads one of its files.
pub(super) fn read(
    pattern: &Path,
    context: &ReadContext,
    read_file: fn(&Path, &ReadContext) -> Result<Model>,
) -> Result<Model> {
    let takes_all = context.run_numbers.is_empty();
    let run = match takes_all {
        true => Run::find(pattern).map_err(|error| error.in_file(pattern))?,
        false => Run::sorted(pattern.to_owned(), context.run_numbers.clone()),
    };
    if run.numbers.is_empty() {
        return Err(Error::new("no file has a number in place of the *").in_file(pattern));
    }
    // Whole numbers count iterations or files, so only fractions can be taken for times.
    let are_times = run.numbers.iter().any(|number| number.contains(['.', 'e', 'E']));
    let step = |(number, file): (&String, PathBuf)| Step {
        kind: if are_times { StepKind::Time } else { StepKind::Case },
        value: value_of(number).unwrap_or_default(),
        files: vec![file],
    };
    let (steps, files): (_, Vec<_>) = (run.numbers.iter().zip(run.files()).map(step).collect(), run.files().collect());
    let folders = takes_all.then(|| folder_of(pattern).to_owned()).into_iter().collect();
    context.read_steps(steps, folders, move |step, context| read_file(&files[step], context))
}

fn folder_of(pattern: &Path) -> &Path {
    pattern.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn around_star(pattern: &Path) -> Option<(&str, &str)> {
    pattern.file_name()?.to_str()?.split_once('*')
}

fn value_of(number: &str) -> Option<f64> {
    number.starts_with(|first: char| first.is_ascii_digit()).then(|| number.parse().ok())?
}

/// Each pattern that `file` matches, with its number. Of two that match as many files the later is taken, so
/// decimals come last: 0.25 is before 0.5, though 25 is after 5.
fn patterns_of(file: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let is_result = EXTENSIONS.contains(&extension(file).as_str());
    let name =
        file.file_name().and_then(|name| name.to_str()).filter(|name| is_result && !name.contains('*')).unwrap_or("");
    let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let is_digit = |at: usize| stem.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let end_of = |start: usize| (start..).find(|&at| !is_digit(at)).unwrap_or(start);
    let whole: Vec<Range<usize>> =
        (0..stem.len()).filter(|&at| is_digit(at) && (at == 0 || !is_digit(at - 1))).map(|at| at..end_of(at)).collect();
    // 0.5 and 1e-05 each have two runs of digits, and 2.5e-05 has three.
    let joined =
        [2, 3].into_iter().flat_map(|count| whole.windows(count).map(move |runs| runs[0].start..runs[count - 1].end));
    let decimals: Vec<_> = joined.filter(|span| value_of(&stem[span.clone()]).is_some()).collect();
    whole.into_iter().chain(decimals).map(move |span| {
        (file.with_file_name(format!("{}*{}", &name[..span.start], &name[span.end..])), name[span].to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(names: &[&str]) -> Vec<(String, String)> {
        let runs = Run::among(&names.iter().map(PathBuf::from).collect::<Vec<_>>());
        let mut runs: Vec<_> =
            runs.iter().map(|run| (run.pattern.display().to_string(), run.numbers.join(" "))).collect();
        runs.sort();
        runs
    }

    #[test]
    fn files_that_differ_in_one_number_are_a_run_in_the_order_of_its_values() {
        let one = |pattern: &str, numbers: &str| vec![(pattern.to_owned(), numbers.to_owned())];
        assert_eq!(runs(&["run_10.vtu", "run_9.vtu", "run_100.vtu"]), one("run_*.vtu", "9 10 100"));
        assert_eq!(runs(&["3d_0002_p0.vtk", "3d_0001_p0.vtk"]), one("3d_*_p0.vtk", "0001 0002"));
        assert_eq!(runs(&["t0.5.vtu", "t0.25.vtu"]), one("t*.vtu", "0.25 0.5"));
        assert_eq!(runs(&["t1.vtu", "t0.5.vtu", "t1e-05.vtu", "t2.5e-05.vtu"]), one("t*.vtu", "1e-05 2.5e-05 0.5 1"));
        assert_eq!(
            runs(&["u1.vtu", "p1.vtu", "u2.vtu", "p2.vtu"]),
            [one("p*.vtu", "1 2"), one("u*.vtu", "1 2")].concat()
        );
    }

    #[test]
    fn parts_of_an_assembly_and_unlike_files_are_no_run() {
        assert_eq!(
            runs(&["part1.stl", "part2.stl", "a1.vtu", "b2.vtu", "x/c1.vtu", "y/c2.vtu", "d1.vtu", "d1.vtu"]),
            []
        );
    }
}
