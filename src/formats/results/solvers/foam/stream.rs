//! A text file that is one long list, as a mesh's are, parsed without holding its text in memory.

use super::lists::{Number, parse_words, rings};
use crate::base::make_in_order;
use crate::formats::Source;
use crate::formats::results::solvers::assemble::Lists;
use crate::formats::results::solvers::budget::Budget;

const RUN_BYTES: u64 = 1 << 17;
/// How far a run may reach past its size to end with an item, and how long the comment after the list may be.
const REACH: u64 = 1 << 10;

/// A list's items, from after its opening bracket to the file's last closing one.
///
/// Its methods give nothing if anything else lies there, or reading fails; going word by word then tells why.
pub struct Items<'a> {
    pub source: Source,
    pub start: u64,
    pub count: usize,
    pub budget: &'a Budget,
}

impl Items<'_> {
    /// Single numbers, or tuples of `each` in brackets.
    pub fn numbers<T: Number>(&self, each: usize) -> Option<Vec<T>> {
        let mut all = Vec::with_capacity(self.room_for(each));
        self.each_run(each > 1, Some, |numbers: Vec<T>| {
            all.extend(numbers);
            Some(())
        })?;
        (all.len() == self.count.saturating_mul(each)).then_some(all)
    }

    pub fn faces(&self) -> Option<Lists> {
        let mut all = Lists::with_capacity(self.room_for(1), self.room_for(4));
        self.each_run(true, |numbers| rings(numbers, None).ok(), |faces| all.append(&faces).ok())?;
        (all.len() == self.count).then_some(all)
    }

    /// No number is shorter than two bytes with its space, whatever the file says of their count.
    fn room_for(&self, each: usize) -> usize {
        self.count.saturating_mul(each).min(self.source.len() as usize / 2)
    }

    /// Makes something of the numbers in each run of whole items, and hands those to `take` in order.
    fn each_run<T: Number, Run: Send>(
        &self,
        has_brackets: bool,
        make: impl Fn(Vec<T>) -> Option<Run> + Sync,
        mut take: impl FnMut(Run) -> Option<()>,
    ) -> Option<()> {
        let Self { ref source, start, .. } = *self;
        let tail_start = source.len().saturating_sub(REACH).max(start);
        let tail = source.read_range(tail_start, source.len() - tail_start).ok()?;
        let (end, item_end) =
            (tail_start + memchr::memrchr(b')', &tail)? as u64, if has_brackets { b')' } else { b'\n' });
        let mut ends = vec![start];
        for near in (start..end.saturating_sub(REACH)).step_by(RUN_BYTES as usize).skip(1) {
            ends.push(near + 1 + memchr::memchr(item_end, &source.read_range(near, REACH).ok()?)? as u64);
        }
        ends.push(end);
        ends.dedup();

        let parse = |run: usize| {
            self.budget.progress.check().ok()?;
            let text = source.read_range(ends[run], ends[run + 1].checked_sub(ends[run])?).ok()?;
            let mut numbers = Vec::with_capacity(text.len() / 5);
            parse_words(&text, |number| numbers.push(number))?;
            Some((make(numbers)?, memchr::memchr_iter(b')', &text).count()))
        };
        let mut brackets = 0;
        let take = |(run, closed): (Run, usize)| {
            brackets += closed;
            take(run).ok_or(())
        };
        make_in_order(ends.len() - 1, 16, |run| parse(run).ok_or(()), take).ok()?;
        (brackets == if has_brackets { self.count } else { 0 }).then_some(())
    }
}
