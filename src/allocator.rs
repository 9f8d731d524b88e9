//! glibc's allocator, set up so that opening a file takes fewer page faults.
//!
//! mimalloc is as quick, but takes 20 MB more for a small file and leaves the driver's own blocks to fault each frame.

use std::alloc::{GlobalAlloc, Layout, System};

/// From this size on, a block gets huge pages. Smaller ones gain less from them than they can lose in a virtual
/// machine, which gives its free huge pages back to the host and then takes 4 ms to fetch each.
const LEAST_FOR_HUGE_PAGES: usize = 64 << 20;
/// Where each thread has a heap of its own, a block of this size is mapped by itself.
const LARGE: usize = 4 << 20;
/// The highest threshold for mappings that every glibc takes, by mallopt(3).
const MOST_IN_HEAP: usize = 32 << 20;
/// Even this many wait for the lock of a heap that they share, which costs tangents and SVG figures up to a sixth.
const MOST_CORES_TO_SHARE: usize = 2;
const PAGE: usize = 4 << 10;

/// Makes large blocks go back to the system when they are freed, and smaller ones stay for the next frame or step.
///
/// Where all threads share one heap, any of them can use what another has freed, so larger blocks are worth keeping.
pub fn keep_small_blocks() {
    let is_shared = std::thread::available_parallelism().is_ok_and(|cores| cores.get() <= MOST_CORES_TO_SHARE);
    let (most_kept, most_spare) = if is_shared { (MOST_IN_HEAP, 2 * MOST_IN_HEAP) } else { (LARGE, 4 * LARGE) };
    // SAFETY: Only numbers are passed, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, most_kept as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, most_spare as i32);
        if is_shared {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// The advice covers whole pages, since a mapping that it split in two could no longer grow in place.
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LEAST_FOR_HUGE_PAGES && !block.is_null() {
        let lead = block.addr() % PAGE;
        // SAFETY: This advice changes no contents, and the system is free to refuse it.
        unsafe { libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: Every call goes to `System` with the caller's own arguments, and returns its block.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
