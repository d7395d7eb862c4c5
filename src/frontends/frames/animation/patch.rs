//! One frame of an animation, and how it is drawn over those before.

use image::{ImageBuffer, Rgba};

pub type Canvas = ImageBuffer<Rgba<u16>, Vec<u16>>;

pub struct Patch {
    pub corner: [u32; 2],
    pub pixels: Canvas,
    /// Whether it goes over what is there, instead of replacing it.
    pub blends: bool,
    pub disposal: Disposal,
}

/// What becomes of a patch before the next is drawn.
pub enum Disposal {
    Keep,
    Clear,
    Restore,
}

impl Patch {
    /// Returns what is to take its place afterwards, unless it stays.
    pub fn draw(&self, canvas: &mut Canvas) -> Option<Canvas> {
        let ([left, top], (width, height)) = (self.corner, self.pixels.dimensions());
        let after = match self.disposal {
            Disposal::Keep => None,
            Disposal::Clear => Some(Canvas::new(width, height)),
            Disposal::Restore => {
                Some(image::imageops::crop_imm(canvas, left, top, width, height).to_image())
            }
        };
        for (x, y, &pixel) in self.pixels.enumerate_pixels() {
            if let Some(under) = canvas.get_pixel_mut_checked(left + x, top + y) {
                *under = if self.blends { over(pixel, *under) } else { pixel };
            }
        }
        after
    }
}

/// Straight colours. It rounds, where `image`'s own would take a level off a pixel over nothing.
fn over(Rgba(top): Rgba<u16>, Rgba(under): Rgba<u16>) -> Rgba<u16> {
    const FULL: u64 = u16::MAX as u64;
    let weights = match top[3] {
        0 => return Rgba(under),
        u16::MAX => return Rgba(top),
        alpha => [u64::from(alpha) * FULL, u64::from(under[3]) * (FULL - u64::from(alpha))],
    };
    let total = weights[0] + weights[1];
    let mixed = |c: usize| {
        (u64::from(top[c]) * weights[0] + u64::from(under[c]) * weights[1] + total / 2) / total
    };
    Rgba([mixed(0), mixed(1), mixed(2), (total + FULL / 2) / FULL].map(|level| level as u16))
}
