//! Tunes glibc's allocator. Left alone, its page faults cost more than cheap shading does.
//!
//! The settings are those of mallopt(3). None changes a result. Huge pages are not asked for: a
//! virtual machine hands its free ones back to its host, so a short bake waits longer for them.

use std::ffi::c_int;

/// Frames reuse their blocks, and a heap need not ask the system for each of its first pages.
pub fn keep_freed_blocks() {
    set(libc::M_MMAP_THRESHOLD, 24 << 20);
    set(libc::M_TRIM_THRESHOLD, 48 << 20);
    set(libc::M_TOP_PAD, 12 << 20);
}

/// glibc keeps large blocks for the thread that freed them, so the peak of a batch of large meshes
/// would creep up job by job. Other batches are faster for reusing their pages.
pub fn return_large_blocks() {
    set(libc::M_MMAP_THRESHOLD, 4_000_000);
}

#[allow(unsafe_code)]
fn set(setting: c_int, bytes: c_int) {
    // SAFETY: it takes two numbers, and changes only later allocations.
    unsafe { libc::mallopt(setting, bytes) };
}
