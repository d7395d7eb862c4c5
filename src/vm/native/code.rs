//! Executable memory, and the one call into it.
#![allow(unsafe_code)]

use std::io;

use memmap2::{Mmap, MmapMut};

use crate::ir::Word;
use crate::vm::Chunk;
use crate::vm::layout::Layout;
use crate::vm::live::Live;

/// See [`super::Target`]. One convention serves every system.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(blocks: *mut Word, shared: *mut Word, live: u64) -> u64;
#[cfg(target_arch = "aarch64")]
type Function = unsafe extern "C" fn(blocks: *mut Word, shared: *mut Word, live: u64) -> u64;

pub struct Code {
    text: Mmap,
    /// The words of memory that the code addresses, and where the shared ones start.
    words: usize,
    shared_start: usize,
    /// The first quad of every vector.
    vectors: Live,
}

impl Code {
    /// The pages are writable while they are filled, and executable after; never both.
    pub(super) fn new(bytes: &[u8], layout: &Layout, vector_lanes: usize) -> io::Result<Self> {
        let mut text = MmapMut::map_anon(bytes.len().max(1))?;
        text[..bytes.len()].copy_from_slice(bytes);
        let text = text.make_exec()?;
        // SAFETY: the range is that of a live, readable mapping.
        #[cfg(target_arch = "aarch64")]
        if !unsafe { clear_cache::clear_cache(text.as_ptr(), text.as_ptr_range().end) } {
            return Err(io::Error::last_os_error());
        }
        let vectors = Live(u64::MAX).leaders(vector_lanes);
        Ok(Self { text, words: layout.len, shared_start: layout.shared_start, vectors })
    }

    /// `entry` is what [`super::Target::begin_function`] gave. Gives what is still live.
    #[inline]
    pub(in crate::vm) fn run(&self, entry: usize, memory: &mut [Chunk], live: Live) -> Live {
        let (memory, live): (&mut [Word], _) =
            (bytemuck::cast_slice_mut(memory), live.0 & self.vectors.0);
        assert!(memory.len() >= self.words && live != 0);
        // SAFETY: `entry` starts a function of this signature, in instructions that the back end
        // has shown the CPU to have. It touches `memory` only at offsets fixed when it was made,
        // plus a vector's place in a block, all within the length checked above.
        Live(unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.text[entry..].as_ptr());
            let blocks = memory.as_mut_ptr();
            function(blocks, blocks.add(self.shared_start), live)
        })
    }
}
