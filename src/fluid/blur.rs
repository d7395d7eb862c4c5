//! Blurs of a field.

use super::field::{Field, Ghosts, each_plane, store, vectors_of, with_vectors};
use super::transpose::transposed;
use crate::math;

/// By weights of 1, 4 and 1 along each axis: the cubic B-spline at the cells' centres. It reads the
/// ghosts. `spare` must have the same window.
pub fn smooth(field: &mut Field, spare: &mut Field) {
    let window = field.window;
    for stride in window.strides() {
        each_plane([&mut *spare], [Ghosts::SAME], |start, [out]| {
            with_vectors!(simd => for at in vectors_of(window) {
                let here = start + at;
                let beside = field.load(simd, here - stride) + field.load(simd, here + stride);
                store(beside * (1.0 / 6.0) + field.load(simd, here) * (4.0 / 6.0), out, at);
            });
        });
        std::mem::swap(field, spare);
    }
}

/// Nearly Gaussian, with a standard deviation for each axis. Its cost does not grow with them.
pub fn blurred(field: &Field, deviations: [f32; 3]) -> Field {
    let along = |field: &Field, axis: usize| {
        let mut field = transposed(field, axis);
        (0..2).for_each(|_| blur_along_z(&mut field, deviations[axis]));
        field
    };
    let upright = along(&transposed(&along(field, 1), 1), 2);
    transposed(&along(&upright, 0), 0)
}

/// An exponential each way, with half the variance. There is nothing beyond the window.
fn blur_along_z(field: &mut Field, deviation: f32) {
    let kept = math::exp(-2.0 / deviation.max(0.02));
    let (scale, plane) = ((1.0 - kept) / (1.0 + kept), field.window.strides()[2]);
    let values = &mut field.values[plane..][..plane * field.window.size()[2]];
    let (mut sums, mut forward) = (vec![0.0; plane], vec![0.0; values.len()]);
    with_vectors!(_ => {
        for (values, forward) in values.chunks_exact(plane).zip(forward.chunks_exact_mut(plane)) {
            for ((sum, value), forward) in sums.iter_mut().zip(values).zip(forward) {
                *sum = *sum * kept + value;
                *forward = *sum;
            }
        }
        sums.fill(0.0);
        for (values, forward) in values.chunks_exact_mut(plane).zip(forward.chunks_exact(plane)).rev() {
            for ((sum, value), forward) in sums.iter_mut().zip(values).zip(forward) {
                let behind = *sum * kept;
                (*sum, *value) = (behind + *value, (behind + forward) * scale);
            }
        }
    });
}
