//! Sorting that can be cancelled.

use std::cmp::Ordering;

use crate::base::{Progress, Result};

/// So many items sort in a few milliseconds.
const PIECE: usize = 1 << 16;

/// An unstable sort on every core. It splits at the median until the pieces are small, and may stop between splits.
pub fn sort_by<T: Send>(
    items: &mut [T],
    order: &(impl Fn(&T, &T) -> Ordering + Sync),
    progress: &Progress,
) -> Result<()> {
    progress.check()?;
    if items.len() <= PIECE {
        items.sort_unstable_by(order);
    } else if !items.is_sorted_by(|a, b| order(a, b).is_le()) {
        let (low, _, high) = items.select_nth_unstable_by(items.len() / 2, order);
        let (low, high) = rayon::join(|| sort_by(low, order, progress), || sort_by(high, order, progress));
        low.and(high)?;
    }
    Ok(())
}
