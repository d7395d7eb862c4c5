//! Reads an array at an index that is known only at run time.

use fearless_simd::prelude::*;

use super::layout::Slot;
use super::live::Live;
use crate::ir::Word;
use crate::math::{Backend, with_simd};

const WIDEST_VECTOR: usize = 16;

pub fn pick(
    backend: Backend,
    memory: &mut [Word],
    live: Live,
    index: Slot,
    choices: &[Slot],
    to: Slot,
) {
    with_simd!(backend, simd => pick_with(simd, memory, to.needs(live), index, choices, to));
}

#[inline(always)]
fn pick_with<S: Simd>(
    _: S,
    memory: &mut [Word],
    live: Live,
    index: Slot,
    choices: &[Slot],
    to: Slot,
) {
    let words = &mut [Word(0); WIDEST_VECTOR][..S::f32s::LEN];
    for at in live.groups(words.len()) {
        index.read(memory, at, words);
        let first = words[0];
        if words.iter().fold(true, |same, &index| same & (index == first)) {
            match choices.get(first.0 as usize) {
                Some(choice) => choice.read(memory, at, words),
                None => words.fill(Word(0)),
            }
        } else {
            for (lane, word) in (at..).zip(&mut *words) {
                *word = choices.get(word.0 as usize).map_or(Word(0), |it| memory[it.at(lane)]);
            }
        }
        to.write(memory, at, words);
    }
}
