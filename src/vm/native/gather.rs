//! A fetch in native code: each lane's texel is one load, and a transpose makes them channels.

use super::expand::Traced;
use crate::ir::Id;
use crate::math::Lane;
use crate::picture::{Decoded, Texel};
use crate::vm::fetch::{Fetch, View};
use crate::vm::schedule::{Action, Gather};

const ENTRY_BYTES: u32 = size_of::<Texel>() as u32;

pub fn expand<'r, 'a: 'r>(fetch: &Fetch<Id>, view: &View, value: impl Fn(Id) -> Traced<'r, 'a>) {
    let Decoded { len, stride } = view.decoded.expect("only such a fetch is in a run");
    // No index is out of range, but the safety of the loads does not rest on that.
    let (index, last) = (value(fetch.index), len - stride - 2);
    let index = index.gather(Gather::UintMin, index.constant(last.into()));
    let offsets = index.shift_left(ENTRY_BYTES.ilog2());
    let entry = |lane: u8, step: u32| {
        offsets.gather(Gather::Load { view: fetch.view, lane, bytes: step * ENTRY_BYTES }, offsets)
    };
    let weights = fetch.weights.map(|weights| weights.map(&value));

    let rows = [0, 1, 2, 3].map(|lane| match weights {
        Some(weights) if view.only_channel.is_none() => {
            let weights = weights.map(|weight| weight.act(Action::Quad([lane; 4], weight.id)));
            bilinear(|column, row| entry(lane, column + row * stride), weights)
        }
        _ => entry(lane, 0),
    });
    let mut halves = [None; 2];
    let mut column = |at: usize| {
        let zip = |pairs, high| Gather::Zip { pairs, high };
        let [upper, lower] = *halves[at / 2].get_or_insert_with(|| {
            [0, 2].map(|row| rows[row].gather(zip(false, at >= 2), rows[row + 1]))
        });
        upper.gather(zip(true, at % 2 == 1), lower)
    };
    for (channel, to) in fetch.to.into_iter().enumerate() {
        match (to, view.only_channel.and(weights)) {
            (None, _) => {}
            (Some(to), None) => column(channel).name(to),
            (Some(to), Some(weights)) => {
                bilinear(|x, y| column((x + 2 * y) as usize), weights).name(to);
            }
        }
    }
}

fn bilinear<L: Lane>(mut corner: impl FnMut(u32, u32) -> L, [across, up]: [L; 2]) -> L {
    let lerp = |from: L, to: L, fraction: L| to.sub(from).mul_add(fraction, from);
    let [left, right] = [0, 1].map(|column| lerp(corner(column, 0), corner(column, 1), up));
    lerp(left, right, across)
}
