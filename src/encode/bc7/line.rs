//! Fits texels with evenly spaced points on one line, as every BC7 mode stores them.
//!
//! Each lane holds a block of its own, so nothing is summed across lanes, and every back end gives
//! the same result.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::mode::{LineFormat, LowBit};

pub const LANES: usize = 16;
pub type Lanes<S> = f32x16<S>;
/// A number for each of a block's sixteen texels.
pub type Channel<S> = [Lanes<S>; 16];
/// For each end of a line, its channels.
type Ends<S> = [[Lanes<S>; 4]; 2];

/// How often the ends are fitted anew to the indices.
const REFINEMENTS: usize = 2;
/// In the choice of an end's low bit, this keeps what is clear or opaque so.
const EXTREME_ALPHA_WEIGHT: f32 = 1000.0;

#[derive(Clone, Copy)]
pub struct Line<S: Simd> {
    /// As a decoder widens them to eight bits.
    pub ends: Ends<S>,
    pub indices: Channel<S>,
    /// Squared, and summed over texels and channels.
    pub error: Lanes<S>,
}

/// One to four channels of some texels.
struct Points<'a, S: Simd> {
    channels: &'a [Channel<S>],
    /// 1 for those that count, else 0.
    members: &'a Channel<S>,
    count: Lanes<S>,
    means: [Lanes<S>; 4],
    zero: Lanes<S>,
}

impl<S: Simd> Line<S> {
    #[inline(never)]
    pub fn fit(simd: S, channels: &[Channel<S>], members: &Channel<S>, format: LineFormat) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let points = Points::new(simd, channels, members);
                let (mut best, mut ends) = points.line_between(&points.extent(), format);
                for _ in 0..REFINEMENTS {
                    let next;
                    (next, ends) = points.line_between(&ends, format);
                    let is_better = next.error.simd_lt(best.error);
                    let ends =
                        best.ends.as_flattened_mut().iter_mut().zip(next.ends.as_flattened());
                    for (old, new) in ends {
                        *old = is_better.select(*new, *old);
                    }
                    for (old, new) in best.indices.iter_mut().zip(next.indices) {
                        *old = is_better.select(new, *old);
                    }
                    best.error = best.error.min(next.error);
                }
                best
            },
        )
    }
}

impl<'a, S: Simd> Points<'a, S> {
    #[inline(always)]
    fn new(simd: S, channels: &'a [Channel<S>], members: &'a Channel<S>) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        let count = dot(members, members);
        let mut means = [zero; 4];
        for (mean, channel) in means.iter_mut().zip(channels) {
            *mean = dot(channel, members) / count;
        }
        Self { channels, members, count, means, zero }
    }

    /// The two ends of the longest axis, which is found by power iteration.
    #[inline(always)]
    fn extent(&self) -> Ends<S> {
        let (count, zero) = (self.channels.len(), self.zero);
        let mut offsets = [[zero; 16]; 4];
        for (c, channel) in self.channels.iter().enumerate() {
            for i in 0..16 {
                offsets[c][i] = (channel[i] - self.means[c]) * self.members[i];
            }
        }
        let mut covariance = [[zero; 4]; 4];
        for a in 0..count {
            for b in 0..=a {
                covariance[a][b] = dot(&offsets[a], &offsets[b]);
                covariance[b][a] = covariance[a][b];
            }
        }
        let (mut axis, mut widest) = ([zero; 4], zero);
        for (c, row) in covariance.iter().enumerate() {
            for (part, &entry) in axis.iter_mut().zip(row) {
                *part = row[c].simd_gt(widest).select(entry, *part);
            }
            widest = widest.max(row[c]);
        }
        let mut turned = axis;
        for (part, row) in turned.iter_mut().zip(&covariance) {
            *part = dot(row, &axis);
        }
        let (mut least, mut most) = (zero, zero);
        let [red, green, blue, alpha] = &offsets;
        for i in 0..16 {
            let along = dot(&[red[i], green[i], blue[i], alpha[i]], &turned);
            (least, most) = (least.min(along), most.max(along));
        }
        let (length, mut ends) = (dot(&turned, &turned).max(1e-20), [self.means; 2]);
        for (end, reach) in ends.iter_mut().zip([least / length, most / length]) {
            for (value, part) in end.iter_mut().zip(turned) {
                *value += part * reach;
            }
        }
        ends
    }

    /// The line as it is stored, with each texel at its nearest step; and the ends that would give
    /// the least error with those steps.
    #[inline(always)]
    fn line_between(&self, exact: &Ends<S>, format: LineFormat) -> (Line<S>, Ends<S>) {
        let (ends @ [from, to], zero) = (self.stored(exact, format), self.zero);
        let (mut along, mut length) = ([zero; 16], zero);
        for (c, channel) in self.channels.iter().enumerate() {
            let step = to[c] - from[c];
            length += step * step;
            for i in 0..16 {
                along[i] += (channel[i] - from[c]) * step;
            }
        }
        let last = ((1 << format.index_bits) - 1) as f32;
        let scale = (zero + last) / length.max(1.0);
        let (mut indices, mut fractions) = (along, along);
        for i in 0..16 {
            indices[i] = (along[i] * scale).round_ties_even().max(0.0).min(last);
            // The format's tables are these roundings to sixty-fourths.
            fractions[i] = (indices[i] * (64.0 / last)).round_ties_even() * (1.0 / 64.0);
        }

        let middle = dot(&fractions, self.members) / self.count;
        let mut levers = fractions;
        for i in 0..16 {
            levers[i] = (fractions[i] - middle) * self.members[i];
        }
        let spread = dot(&levers, &levers).max(1e-3);
        let (mut errors, mut best) = ([zero; 16], ends);
        for (c, channel) in self.channels.iter().enumerate() {
            for i in 0..16 {
                let miss =
                    ((to[c] - from[c]) * fractions[i] + (from[c] + 0.5)).floor() - channel[i];
                errors[i] += miss * miss;
            }
            let slope = dot(&levers, channel) / spread;
            best[0][c] = self.means[c] - slope * middle;
            best[1][c] = best[0][c] + slope;
        }
        (Line { ends, indices, error: dot(&errors, self.members) }, best)
    }

    /// The nearest ends that can be stored.
    #[inline(always)]
    fn stored(&self, exact: &Ends<S>, format: LineFormat) -> Ends<S> {
        let last = ((1 << format.end_bits) - 1) as f32;
        let step = if format.low_bit == LowBit::None { 1.0 } else { 2.0 };
        let (mut choices, mut misses) = ([*exact; 2], [[self.zero; 2]; 2]);
        for low in 0..step as usize {
            for end in 0..2 {
                for c in 0..self.channels.len() {
                    let wanted = exact[end][c].max(0.0).min(255.0);
                    let steps = (wanted * (last / 255.0) - low as f32) * (1.0 / step);
                    let steps = steps.round_ties_even().max(0.0).min((last + 1.0) / step - 1.0);
                    // A decoder repeats the high bits below.
                    let high = (steps * step + low as f32) * (256.0 / (last + 1.0));
                    let value = high + (high * (1.0 / (last + 1.0))).floor();
                    let mut miss = (value - wanted) * (value - wanted);
                    if c == 3 {
                        let is_extreme = (wanted - 127.5).abs().simd_gt(127.0);
                        miss = is_extreme.select(miss * EXTREME_ALPHA_WEIGHT, miss);
                    }
                    choices[low][end][c] = value;
                    misses[low][end] += miss;
                }
            }
        }
        let [mut ends, odd] = choices;
        for end in 0..2 {
            let is_odd = match (format.low_bit, misses) {
                (LowBit::None, _) => break,
                (LowBit::EachEnd, [even, odd]) => odd[end].simd_lt(even[end]),
                (LowBit::BothEnds, [even, odd]) => (odd[0] + odd[1]).simd_lt(even[0] + even[1]),
            };
            for (value, odd) in ends[end].iter_mut().zip(odd[end]) {
                *value = is_odd.select(odd, *value);
            }
        }
        ends
    }
}

#[inline(always)]
fn dot<S: Simd, const N: usize>(a: &[Lanes<S>; N], b: &[Lanes<S>; N]) -> Lanes<S> {
    // Two sums, so that each addition need not wait for the last.
    let mut sums = [a[0] * b[0], a[1] * b[1]];
    for i in 2..N {
        sums[i % 2] += a[i] * b[i];
    }
    sums[0] + sums[1]
}
