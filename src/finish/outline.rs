//! A line round the silhouette, which is where the picture's content passes one half.

use super::bands::{each_frame_row, frame_row};
use super::pixel::content;
use crate::math::saturate;
use crate::picture::Frame;

/// `color` is straight. The line lies behind the picture, and outside the silhouette but for the
/// pixels on its edge.
pub fn draw_outline(frame: &mut Frame, width: f32, [r, g, b, opacity]: [f32; 4]) {
    let (columns, rows) = (frame.width, frame.height);
    let amounts: Vec<f32> = (0..rows).flat_map(|y| frame_row(frame, y)).map(content).collect();
    let (mut ink, reach) = (vec![0.0; amounts.len()], width.ceil() as usize + 1);
    for (at, &amount) in amounts.iter().enumerate().filter(|(_, amount)| **amount >= 0.5) {
        let (x, y) = (at % columns, at / columns);
        let sides = [
            (x > 0, 1, 0),
            (x + 1 < columns, 0, 1),
            (y > 0, columns, 0),
            (y + 1 < rows, 0, columns),
        ];
        let neighbours =
            sides.into_iter().filter(|side| side.0).map(|(_, back, on)| amounts[at - back + on]);
        let least = neighbours.fold(amount, f32::min);
        if least >= 0.5 {
            continue;
        }
        // How far the silhouette runs on past this pixel's centre.
        let radius = width + (amount - 0.5) / (amount - least);
        for row in y.saturating_sub(reach)..rows.min(y + reach + 1) {
            for column in x.saturating_sub(reach)..columns.min(x + reach + 1) {
                let distance = ((column.abs_diff(x).pow(2) + row.abs_diff(y).pow(2)) as f32).sqrt();
                let other = row * columns + column;
                if amounts[other] < 0.5 || other == at {
                    ink[other] = saturate(radius + 0.5 - distance).max(ink[other]);
                }
            }
        }
    }
    let opacity = saturate(opacity) * saturate(width);
    each_frame_row(frame, |y, [reds, greens, blues, coverages]| {
        for (x, ink) in ink[y * columns..][..columns].iter().enumerate() {
            let shows = ink * opacity * (1.0 - coverages[x]);
            reds[x] += r * shows;
            greens[x] += g * shows;
            blues[x] += b * shows;
            coverages[x] += shows;
        }
    });
}
