//! Tasks that take turns on one thread, so that one works while another's data comes from memory.
//!
//! A task asks for its data with [`prefetch`], and awaits [`others`] before it reads it.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Starts to bring an item into the cache, if there is one at `index`.
#[inline(always)]
pub fn prefetch<T: Copy>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Every such processor has the instruction, and it cannot fault at any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(items.get(index).copied());
}

/// Gives each of the other tasks a turn.
#[inline(always)]
pub fn others() -> impl Future<Output = ()> {
    let mut has_waited = false;
    std::future::poll_fn(
        move |_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending },
    )
}

/// The results of `tasks`, in their order. They must await nothing but [`others`].
pub fn run_together<T>(tasks: impl Iterator<Item = impl Future<Output = T>>) -> Vec<T> {
    let mut tasks: Vec<_> = tasks.map(|task| (Box::pin(task), None)).collect();
    let (mut context, mut running) = (Context::from_waker(Waker::noop()), tasks.len());
    while running > 0 {
        for (task, result) in tasks.iter_mut().filter(|(_, result)| result.is_none()) {
            if let Poll::Ready(value) = task.as_mut().poll(&mut context) {
                (*result, running) = (Some(value), running - 1);
            }
        }
    }
    tasks.into_iter().filter_map(|(_, result)| result).collect()
}

/// [`run_together`] for one task.
#[inline]
pub fn run_alone<T>(task: impl Future<Output = T>) -> T {
    let mut task = pin!(task);
    loop {
        if let Poll::Ready(value) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return value;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn tasks_take_turns_and_give_their_results_in_order() {
        let turns = RefCell::new(String::new());
        let task = async |(name, waits): (char, usize)| {
            for _ in 0..waits {
                turns.borrow_mut().push(name);
                others().await;
            }
            name
        };
        assert_eq!(run_together([('a', 3), ('b', 0), ('c', 2)].into_iter().map(&task)), ['a', 'b', 'c']);
        assert_eq!(run_alone(task(('d', 2))), 'd');
        assert_eq!(turns.into_inner(), "acacadd");
    }
}
