//! A text file that is one long list, as a mesh's are, parsed without holding its text in memory.

use rayon::prelude::*;

use super::lists::{Number, count_words, parse_run};
use crate::formats::Source;
use crate::formats::results::solvers::budget::Budget;

const RUN_BYTES: u64 = 1 << 17;
/// How far a run may reach past its size to end with a line, and how long the comment after the list may be.
const REACH: u64 = 1 << 10;

/// The numbers from `start` to the file's last closing bracket, and how many closing brackets lie between them.
///
/// Gives nothing if anything else lies there, or reading fails; going word by word then tells why.
pub fn numbers<T: Number>(source: &Source, start: u64, expected: usize, budget: &Budget) -> Option<(Vec<T>, usize)> {
    let tail_start = source.len().saturating_sub(REACH).max(start);
    let end =
        tail_start + memchr::memrchr(b')', &source.read_range(tail_start, source.len() - tail_start).ok()?)? as u64;
    let mut ends = vec![start];
    for near in (start..end.saturating_sub(REACH)).step_by(RUN_BYTES as usize).skip(1) {
        ends.push(near + memchr::memchr(b'\n', &source.read_range(near, REACH).ok()?)? as u64);
    }
    ends.push(end);

    // No number is shorter than two bytes with its space, whatever the file says of their count.
    let (mut all, mut brackets) = (Vec::with_capacity(expected.min((end - start) as usize / 2)), 0);
    let mut buffers = vec![(Vec::new(), Vec::new()); 4 * rayon::current_num_threads()];
    let runs: Vec<_> = ends.array_windows().filter(|[start, end]| start < end).collect();
    for batch in runs.chunks(buffers.len()) {
        budget.progress.check().ok()?;
        let parse = |(&&[start, end], (text, values)): (&&[u64; 2], &mut (Vec<u8>, Vec<T>))| {
            text.resize((end - start) as usize, 0);
            source.read_at(start, text).ok()?;
            values.resize(count_words(text), T::zeroed());
            parse_run(text, values).map(|()| memchr::memchr_iter(b')', text).count())
        };
        brackets += batch.par_iter().zip(&mut buffers).map(parse).sum::<Option<usize>>()?;
        buffers[..batch.len()].iter().for_each(|(_, values)| all.extend_from_slice(values));
    }
    Some((all, brackets))
}
