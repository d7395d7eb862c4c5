//! What has been drawn so far, as a texture for the passes that follow.

use glam::{DAffine2, DVec2, Vec4};

use crate::finish::composite;
use crate::picture::{Frame, Resampling, Texture, Wrap, read_row, resize};
use crate::raster::to_pixels;
use crate::recipe::LayerBlend;

/// `drawn` over `behind` and `backdrop`, with as many texels as it has pixels. The texture covers
/// the scene's own picture, which `transform` takes to `drawn`, each from -1 to 1.
pub fn grab(
    drawn: Frame,
    behind: Option<&Frame>,
    transform: DAffine2,
    backdrop: &Texture,
) -> Texture {
    let drawn = &over(drawn, behind);
    let pixels = [drawn.width, drawn.height];
    let size = pixels.map(|side| side as u32);
    let to_drawn = to_pixels(pixels) * transform * to_pixels(pixels).inverse();
    let channels = backdrop.swizzle;
    let backdrop = resize(&backdrop.picture(), size, Resampling::Tent);
    let mut texture = Texture::from_rows(size, |y, texels| {
        for ((x, texel), behind) in (0..).zip(texels).zip(read_row(&backdrop, y)) {
            let centre = DVec2::new(f64::from(x), f64::from(size[1] - 1 - y)) + 0.5;
            let own = bilinear(drawn, to_drawn.transform_point2(centre));
            let behind = Vec4::from(channels.map(|channel| channel.of(behind, |fixed| fixed)));
            *texel = (own + behind * (1.0 - own.w)).into();
        }
    });
    texture.sampler.wrap = [Wrap::Clamp; 3];
    texture
}

/// The two are of one size.
pub fn over(front: Frame, behind: Option<&Frame>) -> Frame {
    let Some(mut both) = behind.cloned() else { return front };
    composite(&mut both, &front, [0; 2], LayerBlend::Normal, 1.0);
    both
}

/// `at` is in pixels from the bottom left.
fn bilinear(frame: &Frame, at: DVec2) -> Vec4 {
    let last = DVec2::new(frame.width as f64, frame.height as f64) - 1.0;
    let at = DVec2::new(at.x - 0.5, last.y + 0.5 - at.y).clamp(DVec2::ZERO, last);
    let ([left, top], [right, bottom]) = (at.floor().to_array(), at.ceil().to_array());
    let pixel = |x: f64, y: f64| Vec4::from(frame.pixel(x as usize, y as usize));
    let row = |y| pixel(left, y).lerp(pixel(right, y), (at.x - left) as f32);
    row(top).lerp(row(bottom), (at.y - top) as f32)
}
