//! Keeps the memory of a batch of large meshes level.

/// glibc learns to keep large blocks for the thread that freed them, so such a batch's peak would
/// creep up job by job. Other batches are left alone: they are faster for reusing their pages.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn return_large_blocks() {
    use std::ffi::c_int;

    const M_MMAP_THRESHOLD: c_int = -3;

    #[allow(unsafe_code, reason = "it takes two numbers, and changes only later allocations")]
    unsafe extern "C" {
        safe fn mallopt(setting: c_int, value: c_int) -> c_int;
    }

    mallopt(M_MMAP_THRESHOLD, 4_000_000);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_large_blocks() {}
