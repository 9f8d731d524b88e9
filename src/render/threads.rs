//! Threads for the parallel parts of a frame, so that the window never waits behind a file that is being read.

use std::sync::LazyLock;

static POOL: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().expect("the system can start threads"));

pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}

pub fn count() -> usize {
    POOL.current_num_threads()
}
