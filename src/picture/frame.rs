//! One shaded picture, in float.

/// Clipping light beyond this is worth a warning. White under a full light and some ambient stays
/// below it.
pub const OVERBRIGHT: f32 = 1.2;

/// What a shader drew, such that over a background it shows `light + (1 - coverage) * background`.
///
/// Values are in the project's colour space, finite and not negative. Light may exceed 1, and may
/// be present where coverage is 0. Planes run row by row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue light, then coverage.
    pub planes: [Vec<f32>; 4],
}

/// Some whole rows of a picture. A huge frame is drawn and stored a strip at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    pub top: usize,
    pub height: usize,
}

impl Strip {
    pub fn whole(height: usize) -> Self {
        Self { top: 0, height }
    }
}

impl Frame {
    pub fn clear(width: usize, height: usize) -> Self {
        Self { width, height, planes: std::array::from_fn(|_| vec![0.0; width * height]) }
    }

    pub fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [f32; 4]) -> Self {
        let mut frame = Self::clear(width, height);
        for at in 0..width * height {
            for (plane, value) in frame.planes.iter_mut().zip(pixel(at % width, at / width)) {
                plane[at] = value;
            }
        }
        frame
    }

    pub fn pixel(&self, x: usize, y: usize) -> [f32; 4] {
        self.planes.each_ref().map(|plane| plane[y * self.width + x])
    }
}
