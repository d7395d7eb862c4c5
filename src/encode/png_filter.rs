//! PNG's filters, which turn each byte into its difference from a prediction.

use crate::math::vectorized;

/// What a byte is predicted from, by PNG's numbers.
#[derive(Clone, Copy)]
enum Filter {
    None = 0,
    Sub = 1,
    Up = 2,
    Paeth = 4,
}

/// Each row under the filter that leaves least, as PNG's specification suggests. `above` is the
/// row before them, or empty if that is not known.
pub fn filtered<'a>(
    mut above: &'a [u8],
    rows: &'a [u8],
    row_bytes: usize,
    pixel_bytes: usize,
) -> Vec<u8> {
    let mut filtered = Vec::with_capacity(rows.len() + rows.len() / row_bytes);
    let (mut best, mut trial) = (vec![0; row_bytes], vec![0; row_bytes]);
    vectorized(
        #[inline(always)]
        || {
            for row in rows.chunks_exact(row_bytes) {
                let (mut chosen, mut least) = (Filter::None, magnitude(row));
                for filter in [Filter::Up, Filter::Sub, Filter::Paeth] {
                    match filter {
                        _ if least == 0 => break,
                        Filter::Sub => sub_row(row, pixel_bytes, &mut trial),
                        _ if above.is_empty() => continue,
                        Filter::Up => subtract(row, above, &mut trial),
                        _ => paeth_row(row, above, pixel_bytes, &mut trial),
                    }
                    let left = magnitude(&trial);
                    if left < least {
                        (chosen, least) = (filter, left);
                        std::mem::swap(&mut best, &mut trial);
                    }
                }
                filtered.push(chosen as u8);
                filtered.extend_from_slice(if let Filter::None = chosen { row } else { &best });
                above = row;
            }
        },
    );
    filtered
}

/// The sum of the bytes' sizes, read as signed.
#[inline(always)]
fn magnitude(residuals: &[u8]) -> u32 {
    let mut sum = 0;
    for &residual in residuals {
        sum += u32::from((residual ^ 0x80).abs_diff(0x80));
    }
    sum
}

#[inline(always)]
fn sub_row(row: &[u8], pixel_bytes: usize, out: &mut [u8]) {
    out[..pixel_bytes].copy_from_slice(&row[..pixel_bytes]);
    subtract(&row[pixel_bytes..], row, &mut out[pixel_bytes..]);
}

#[inline(always)]
fn subtract(values: &[u8], predicted: &[u8], out: &mut [u8]) {
    for ((out, value), predicted) in out.iter_mut().zip(values).zip(predicted) {
        *out = value.wrapping_sub(*predicted);
    }
}

#[inline(always)]
fn paeth_row(row: &[u8], above: &[u8], pixel_bytes: usize, out: &mut [u8]) {
    let (first, rest) = out.split_at_mut(pixel_bytes);
    subtract(row, above, first);
    let n = rest.len();
    let (value, up) = (&row[pixel_bytes..][..n], &above[pixel_bytes..][..n]);
    let (left, corner) = (&row[..n], &above[..n]);
    for i in 0..n {
        rest[i] = value[i].wrapping_sub(paeth(left[i], up[i], corner[i]));
    }
}

/// PNG's predictor, without leaving 8 bits.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (from_left, from_up) = (up.abs_diff(corner), left.abs_diff(corner));
    // Slopes of one sign add up, and then the corner is the farthest of the three.
    let from_corner =
        if (up < corner) == (left < corner) { u8::MAX } else { from_left.abs_diff(from_up) };
    let up_or_corner = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { up_or_corner }
}
