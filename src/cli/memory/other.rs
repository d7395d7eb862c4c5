//! Other systems' allocators are left as they are.

pub fn keep_freed_blocks() {}

pub fn return_large_blocks() {}
