//! Executable memory, and the one call into it.
#![allow(unsafe_code)]

use std::io;
use std::sync::Arc;

use memmap2::{Mmap, MmapMut};

use crate::ir::Word;
use crate::picture::Texels;
use crate::vm::Chunk;
use crate::vm::live::Live;
use crate::vm::routine::Routine;

/// See [`super::Target`]. One convention serves every system.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*mut Word, *mut Word, u64, *const usize) -> u64;
#[cfg(target_arch = "aarch64")]
type Function = unsafe extern "C" fn(*mut Word, *mut Word, u64, *const usize) -> u64;

pub struct Code {
    text: Mmap,
    /// The words of memory that the code addresses, and where the shared ones start.
    words: usize,
    shared_start: usize,
    /// The entries that it may read of each view.
    entries: Vec<usize>,
    /// The first quad of every group of lanes, and all quads of the first.
    leaders: Live,
    group: Live,
}

/// Code with a draw's texels.
pub struct BoundCode<'a> {
    code: &'a Code,
    /// The address of each view's entries, which live for `'a`.
    views: Vec<usize>,
}

impl Code {
    /// The pages are writable while they are filled, and executable after; never both.
    pub(super) fn new(bytes: &[u8], routine: &Routine, group_lanes: usize) -> io::Result<Self> {
        let mut text = MmapMut::map_anon(bytes.len().max(1))?;
        text[..bytes.len()].copy_from_slice(bytes);
        let text = text.make_exec()?;
        // SAFETY: the range is that of a live, readable mapping.
        #[cfg(target_arch = "aarch64")]
        if !unsafe { clear_cache::clear_cache(text.as_ptr(), text.as_ptr_range().end) } {
            return Err(io::Error::last_os_error());
        }
        let entries = routine.views.iter().map(|view| view.decoded.map_or(0, |it| it.len as usize));
        Ok(Self {
            text,
            words: routine.layout.len,
            shared_start: routine.layout.shared_start,
            entries: entries.collect(),
            leaders: Live(u64::MAX).leaders(group_lanes),
            group: Live::first(group_lanes),
        })
    }

    pub fn bind<'a>(&'a self, texels: &'a [Arc<Texels>]) -> BoundCode<'a> {
        let address = |(view, &len): (usize, &usize)| {
            texels[view].decoded()[..len].as_ptr().expose_provenance()
        };
        BoundCode { code: self, views: self.entries.iter().enumerate().map(address).collect() }
    }
}

impl BoundCode<'_> {
    /// `entry` is what [`super::Target::begin_function`] gave. Gives what is still live.
    #[inline]
    pub(in crate::vm) fn run(&self, entry: usize, memory: &mut [Chunk], live: Live) -> Live {
        let Code { text, words, shared_start, leaders, group, .. } = self.code;
        let (memory, live): (&mut [Word], _) =
            (bytemuck::cast_slice_mut(memory), live.0 & leaders.0);
        assert!(memory.len() >= *words && live != 0);
        // SAFETY: `entry` starts a function of this signature, in instructions that the back end
        // has shown the CPU to have. It touches `memory` only at offsets fixed when it was made,
        // plus a group's place in a block, all within the length checked above. It limits each
        // index into a view to the length that `bind` checked.
        let live = unsafe {
            let function = std::mem::transmute::<*const u8, Function>(text[entry..].as_ptr());
            let blocks = memory.as_mut_ptr();
            function(blocks, blocks.add(*shared_start), live, self.views.as_ptr())
        };
        Live(live * group.0)
    }
}
