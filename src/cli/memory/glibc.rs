//! Tunes glibc's allocator. Left alone, its page faults cost more than cheap shading does.
//!
//! The settings are those of mallopt(3). None changes a result.
#![allow(unsafe_code)]

/// Freeing a large block raises, for good, the size above which blocks go back to the system.
///
/// Huge pages are not asked for. A virtual machine hands its free ones back to its host, so a short
/// bake waits longer for them than for small ones.
pub fn keep_freed_blocks() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(24 << 20)));
}

/// glibc keeps large blocks for the thread that freed them, so the peak of a batch of large meshes
/// would creep up job by job. Other batches are faster for reusing their pages.
pub fn return_large_blocks() {
    // SAFETY: it takes two numbers, and changes only later allocations.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 4_000_000) };
}
