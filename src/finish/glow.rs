//! A halo round bright light.

use super::bands::each_row;
use super::filter::{Edge, Filter, Kernel};
use super::pixel::greater;
use crate::picture::Frame;
use crate::recipe::Glow;

/// The halo's two bells, wide and tight, as deviations in radii. They weigh the same.
const BELLS: [f32; 2] = [1.0 / 3.0, 1.0 / 9.0];

pub struct Halo {
    glow: Glow,
    /// Each bell is a blur down to a small picture and another back up, so its cost does not grow
    /// with its width.
    bells: [[Filter; 2]; 2],
}

impl Halo {
    pub fn new(glow: Glow, size: [usize; 2], tile: bool) -> Self {
        let edge = if tile { Edge::Wrap } else { Edge::Clear };
        let bells = BELLS.map(|fraction| {
            let deviation = fraction * glow.radius * size[0].min(size[1]) as f32;
            let each_way = deviation * std::f32::consts::FRAC_1_SQRT_2;
            let spacing = (1.25 * each_way).max(1.0);
            let small = size.map(|side| (side as f32 / spacing).ceil() as usize);
            let kernel = Kernel::Gaussian(each_way, edge);
            [Filter::new(kernel, size, small), Filter::new(kernel, small, size)]
        });
        Self { glow, bells }
    }

    /// Adds light and leaves coverage alone.
    pub fn add_to(&self, frame: &mut Frame) {
        let width = frame.width;
        // One fraction for all channels, so that the halo keeps its source's hue.
        let mut fractions = vec![0.0; frame.planes[0].len()];
        each_row(
            &mut fractions,
            width,
            #[inline(always)]
            |y, row| {
                let Glow { strength, threshold, .. } = self.glow;
                for (fraction, [r, g, b, _]) in
                    row.iter_mut().zip(super::bands::frame_row(frame, y))
                {
                    let peak = greater(greater(r, g), greater(b, 1e-9));
                    *fraction = greater(peak - threshold, 0.0) / peak * (strength / 2.0);
                }
            },
        );
        for plane in &mut frame.planes[..3] {
            let mut bright = vec![0.0; fractions.len()];
            each_row(
                &mut bright,
                width,
                #[inline(always)]
                |y, row| {
                    let sources = plane[y * width..].iter().zip(&fractions[y * width..]);
                    for (bright, (light, fraction)) in row.iter_mut().zip(sources) {
                        *bright = light * fraction;
                    }
                },
            );
            for [down, up] in &self.bells {
                let halo = up.apply(&down.apply(&bright));
                each_row(
                    plane,
                    width,
                    #[inline(always)]
                    |y, row| {
                        for (light, halo) in row.iter_mut().zip(&halo[y * width..]) {
                            *light += halo;
                        }
                    },
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_halo_keeps_its_energy_and_hue_and_wraps_only_on_a_tile() {
        let glow = Glow { strength: 1.0, radius: 0.25, threshold: 1.0 };
        let lit = |at: usize, tile: bool| {
            let spark = |x, y| if [x, y] == [at, 24] { [4.0, 2.0, 0.0, 1.0] } else { [0.0; 4] };
            let mut frame = Frame::from_fn(50, 48, spark);
            Halo::new(glow, [50, 48], tile).add_to(&mut frame);
            frame
        };
        let middle = lit(25, false);
        assert!((middle.planes[0].iter().sum::<f32>() - 7.0).abs() < 0.05);
        let [r, g, b, coverage] = middle.pixel(30, 24);
        assert!(r > 0.0 && r == 2.0 * g && b == 0.0 && coverage == 0.0);
        assert_eq!(lit(0, false).pixel(49, 24), [0.0; 4]);
        assert!(lit(0, true).pixel(49, 24)[0] > 0.01);
    }
}
