//! Other systems' allocators are left as they are.

pub fn tune() {}

pub fn return_large_blocks() {}
