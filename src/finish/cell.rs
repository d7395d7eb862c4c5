//! From a stored frame to the cell that holds it.

use super::bands::each_row;
use super::{Bitmap, Form, Rect, Storage, Texel, bleed};
use crate::recipe::Channels;

/// The part of a stored frame that is kept until its cell can be made.
#[derive(Clone, Debug)]
pub struct Patch<T> {
    origin: [usize; 2],
    pixels: Option<Bitmap<T>>,
}

impl<T: Texel> Patch<T> {
    pub fn whole(pixels: Bitmap<T>) -> Self {
        Self { origin: [0; 2], pixels: Some(pixels) }
    }

    /// Keeps only the box of texels other than `clear`.
    pub fn trimmed(pixels: &Bitmap<T>, clear: T) -> Self {
        let bounds = pixels.bounds(clear);
        let origin = bounds.unwrap_or_default().origin;
        Self { origin, pixels: bounds.map(|bounds| pixels.crop(bounds)) }
    }

    /// `None` if nothing was kept.
    pub fn bounds(&self) -> Option<Rect> {
        self.pixels.as_ref().map(|pixels| Rect { origin: self.origin, size: pixels.size() })
    }

    /// What shows through `window`, with a border of `padding`.
    pub fn framed(self, window: Rect, padding: usize, clear: T) -> Bitmap<T> {
        let size = window.size.map(|side| side + 2 * padding);
        let fits = padding == 0 && self.bounds() == Some(window);
        let pixels = match self.pixels {
            Some(pixels) if fits => return pixels,
            Some(pixels) => pixels,
            None => return Bitmap::filled(size, clear),
        };
        let [columns, rows] = [0, 1].map(|axis| {
            let end = (self.origin[axis] + pixels.size()[axis]).min(window.end()[axis]);
            self.origin[axis].max(window.origin[axis])..end
        });
        Bitmap::from_rows(size, |y, row| {
            row.fill(clear);
            let y = (y + window.origin[1]).wrapping_sub(padding);
            if rows.contains(&y) && !columns.is_empty() {
                let kept = &pixels.row(y - self.origin[1])[columns.start - self.origin[0]..];
                let place = &mut row[columns.start - window.origin[0] + padding..][..columns.len()];
                place.copy_from_slice(&kept[..columns.len()]);
            }
        })
    }
}

/// How one output makes its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellStyle<T> {
    pub storage: Storage,
    /// What lies round the picture.
    pub clear: T,
    pub padding: usize,
    pub scale: usize,
}

impl<T: Texel> CellStyle<T> {
    /// The cell that shows `window` of a frame.
    pub fn cell(&self, patch: Patch<T>, window: Rect) -> Bitmap<T> {
        let mut cell = patch.framed(window, self.padding, self.clear);
        if self.storage.form == Form::Straight {
            bleed(&mut cell);
        }
        cell.enlarged(self.scale)
    }

    /// Gives a finished cell the alpha of another patch. What is clear under straight alpha stays so.
    pub fn replace_alpha(&self, cell: &mut Bitmap<T>, alpha: Patch<T>, window: Rect) {
        let alpha = alpha.framed(window, self.padding, T::default()).enlarged(self.scale);
        for (texel, alpha) in cell.texels.iter_mut().zip(alpha.texels) {
            if texel.has_alpha() || self.storage.form != Form::Straight {
                let [r, g, b, _] = texel.unpack();
                *texel = T::pack([r, g, b, alpha.unpack()[3]]);
            }
        }
    }
}

/// Rearranges stored values, with no conversion.
pub fn map_channels<T: Texel>(mut pixels: Bitmap<T>, channels: Option<Channels>) -> Bitmap<T> {
    let Some(channels) = channels else { return pixels };
    // Each output is a weighted sum of red, green, blue, alpha and one.
    let weights = channels.sources().map(|source| match source {
        0..4 => std::array::from_fn(|input| f32::from(input == source)),
        4 => [LUMINANCE[0], LUMINANCE[1], LUMINANCE[2], 0.0, 0.0],
        5 => [0.0; 5],
        _ => [0.0, 0.0, 0.0, 0.0, 1.0],
    });
    each_row(
        &mut pixels.texels,
        pixels.width,
        #[inline(always)]
        |_, row| {
            let [red, green, blue, alpha] = weights;
            for texel in row {
                let inputs = texel.unpack();
                *texel = T::pack([
                    sum(red, inputs),
                    sum(green, inputs),
                    sum(blue, inputs),
                    sum(alpha, inputs),
                ]);
            }
        },
    );
    pixels
}

#[inline(always)]
fn sum(weights: [f32; 5], [r, g, b, a]: [f32; 4]) -> f32 {
    r.mul_add(
        weights[0],
        g.mul_add(weights[1], b.mul_add(weights[2], a.mul_add(weights[3], weights[4]))),
    )
}

/// Rec. 709's weights.
pub(super) const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];
