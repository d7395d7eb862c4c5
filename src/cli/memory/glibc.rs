//! Tunes glibc's allocator. Left alone, its page faults cost more than cheap shading does.
//!
//! The settings are those of mallopt(3). None changes a result.
#![allow(unsafe_code)]

/// Under the most that glibc will raise its threshold to, and well within a thread's own heap.
const HEAP_BYTES: usize = 24 << 20;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Call it before any other thread starts.
pub fn tune() {
    // Freeing a large block raises, for good, the size above which blocks go back to the system.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(HEAP_BYTES)));
    use_huge_pages();
    crate::threads::at_each_start(use_huge_pages);
}

/// The advice outlives the block, and serves what this thread allocates next.
fn use_huge_pages() {
    let mut block = Vec::<u8>::with_capacity(HEAP_BYTES - HUGE_PAGE_BYTES);
    // The page that the heap starts in has small pages already, so the rest of it stays unused.
    let skipped = block.as_ptr().align_offset(HUGE_PAGE_BYTES);
    let rest = &mut block.spare_capacity_mut()[skipped..];
    // SAFETY: the range lies within the block, and this advice leaves its contents alone.
    unsafe { libc::madvise(rest.as_mut_ptr().cast(), rest.len(), libc::MADV_HUGEPAGE) };
    block.shrink_to(skipped);
    std::mem::forget(block);
}

/// glibc keeps large blocks for the thread that freed them, so the peak of a batch of large meshes
/// would creep up job by job. Other batches are faster for reusing their pages.
pub fn return_large_blocks() {
    // SAFETY: it takes two numbers, and changes only later allocations.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 4_000_000) };
}
