//! Tangent-space normal maps for a sprite: x right, y up, z towards the viewer.

use super::bands::{each_frame_row, each_row, frame_row, map_frame};
use super::cell::LUMINANCE;
use super::filter::{Edge, Filter, Kernel};
use super::pixel::{content, greater, lesser};
use crate::picture::Frame;
use crate::recipe::NormalMap;

/// The normal that faces the viewer, as stored.
pub const FLAT_NORMAL: [f32; 4] = [0.5, 0.5, 1.0, 1.0];

#[inline(always)]
fn stored([x, y, z]: [f32; 3], flip_green: bool) -> [f32; 4] {
    let half = 0.5 / greater(x.mul_add(x, y.mul_add(y, z * z)), 1e-20).sqrt();
    let y = if flip_green { -y } else { y };
    [x.mul_add(half, 0.5), y.mul_add(half, 0.5), z.mul_add(half, 0.5), 1.0]
}

/// Makes an opaque map of unit normals from a frame whose colour is `normal / 2 + 0.5`.
pub fn normals_from_shading(mut frame: Frame, map: NormalMap) -> Frame {
    map_frame(
        &mut frame,
        #[inline(always)]
        move |[r, g, b, coverage]| {
            let middle = coverage / 2.0;
            // The far side of a hull, drawn as an outline or a halo, still faces outwards.
            let normal = stored([r - middle, g - middle, (b - middle).abs()], map.flip_green);
            if coverage > 1e-3 { normal } else { FLAT_NORMAL }
        },
    );
    frame
}

/// Reads a colour frame as a relief, in which what is opaque and bright stands out.
pub fn normals_from_height(frame: &Frame, map: NormalMap, tile: bool) -> Frame {
    let (size, width) = ([frame.width, frame.height], frame.width);
    let side = frame.width.min(frame.height) as f32;
    let mut heights = vec![0.0; frame.planes[0].len()];
    each_row(
        &mut heights,
        width,
        #[inline(always)]
        |y, row| {
            let relief = 0.5 * map.height * side;
            for (height, pixel @ [r, g, b, _]) in row.iter_mut().zip(frame_row(frame, y)) {
                let luminance = r * LUMINANCE[0] + g * LUMINANCE[1] + b * LUMINANCE[2];
                let brightness = lesser(luminance, 1.0).sqrt();
                *height = (content(pixel) + brightness) * relief;
            }
        },
    );
    // A wide blur rounds the body, and a narrow one keeps the detail.
    let edge = if tile { Edge::Wrap } else { Edge::Clamp };
    let [mut relief, detail] = [32.0, 256.0].map(|parts: f32| {
        let deviation = (side / parts).max(0.6);
        let small = size.map(|side| (side as f32 / deviation.max(1.0)).ceil() as usize);
        let kernel = Kernel::Gaussian(deviation, edge);
        Filter::new(kernel, small, size).apply(&Filter::new(kernel, size, small).apply(&heights))
    });
    relief.iter_mut().zip(detail).for_each(|(body, detail)| *body = 0.75 * *body + 0.25 * detail);
    let around = |at: usize, count: usize| match tile {
        true => [(at + count - 1) % count, (at + 1) % count],
        false => [at.saturating_sub(1), (at + 1).min(count - 1)],
    };
    // The slopes first, in red and green.
    let mut normals = Frame::clear(frame.width, frame.height);
    each_frame_row(
        &mut normals,
        #[inline(always)]
        |y, [across, up, ..]| {
            let row = |y: usize| &relief[y * width..][..width];
            let ([above, below], own) = (around(y, frame.height).map(row), row(y));
            for ((up, below), above) in up.iter_mut().zip(below).zip(above) {
                *up = below - above;
            }
            for (across, three) in across[1..].iter_mut().zip(own.windows(3)) {
                *across = three[0] - three[2];
            }
            for x in [0, width - 1] {
                let [left, right] = around(x, width);
                across[x] = own[left] - own[right];
            }
        },
    );
    map_frame(
        &mut normals,
        #[inline(always)]
        move |[x, y, ..]| stored([x, y, 2.0], map.flip_green),
    );
    normals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bright_square_slopes_away_from_its_middle() {
        let inside = |at: usize| (8..24).contains(&at);
        let frame = Frame::from_fn(32, 32, |x, y| [f32::from(inside(x) && inside(y)); 4]);
        let normals = normals_from_height(&frame, NormalMap::default(), false);
        assert!(normals.pixel(23, 16)[0] > 0.7 && normals.pixel(8, 16)[0] < 0.3);
        assert!(normals.pixel(16, 8)[1] > 0.7 && normals.pixel(16, 23)[1] < 0.3);
        assert_eq!(normals.pixel(0, 0), FLAT_NORMAL);
    }
}
