//! Gives freed memory back to the system during a heavy batch.

/// glibc keeps what each thread has freed for that thread, so the peak of a batch of large meshes
/// would creep up job by job. Quick jobs are faster for reusing their pages, so this acts only after
/// slow ones.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn trim() {
    use std::sync::Mutex;
    use std::time::{Duration, Instant};

    const PAUSE: Duration = Duration::from_millis(50);
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);

    #[allow(unsafe_code, reason = "it takes a number, and touches only memory that is free")]
    unsafe extern "C" {
        safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
    }

    let last = LAST.lock().expect("nothing panics under it").replace(Instant::now());
    if last.is_none_or(|last| last.elapsed() > PAUSE) {
        malloc_trim(0);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn trim() {}
