//! Work on all cores whose results are used one after another.

use rayon::prelude::*;

/// Makes something of each index below `count`, and hands the results to `take` in order.
///
/// One batch, of `per_core` for each core, is taken while the next is made. So no core waits for `take`, and only two
/// batches are ever held.
pub fn make_in_order<T: Send, E: Send>(
    count: usize,
    per_core: usize,
    make: impl Fn(usize) -> Result<T, E> + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (batch, mut made) = (per_core * rayon::current_num_threads(), Vec::new());
    for first in (0..count).step_by(batch) {
        let mut next = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            let indices = first..count.min(first + batch);
            scope.spawn(|_| next = indices.into_par_iter().with_max_len(1).map(&make).collect());
            made.into_iter().try_for_each(&mut take)
        })?;
        made = next?;
    }
    made.into_iter().try_for_each(take)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_one_fails() {
        for count in [0, 1, 7, 1000] {
            let mut taken = Vec::new();
            let take = |square| {
                taken.push(square);
                Ok(())
            };
            assert_eq!(make_in_order(count, 3, |index| Ok::<_, ()>(index * index), take), Ok(()));
            assert!(taken.into_iter().eq((0..count).map(|index| index * index)));
        }
        let refuse = |index: usize| if index == 500 { Err(index) } else { Ok(()) };
        assert_eq!(make_in_order(1000, 3, refuse, Ok), Err(500));
        assert_eq!(make_in_order(1000, 3, Ok, refuse), Err(500));
    }
}
