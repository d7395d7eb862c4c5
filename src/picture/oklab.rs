//! Björn Ottosson's Oklab: perceived lightness, and two axes of chroma.

#![allow(clippy::excessive_precision, reason = "as published")]

use crate::math;

/// From linear light.
#[inline(always)]
pub fn to_oklab(color: [f32; 3]) -> [f32; 3] {
    const TO_CONES: [[f32; 3]; 3] = [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ];
    const TO_LAB: [[f32; 3]; 3] = [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ];
    let [long, medium, short] = transform(&TO_CONES, color);
    let roots =
        [math::pow(long, 1.0 / 3.0), math::pow(medium, 1.0 / 3.0), math::pow(short, 1.0 / 3.0)];
    transform(&TO_LAB, roots)
}

#[inline(always)]
pub fn from_oklab(lab: [f32; 3]) -> [f32; 3] {
    const FROM_LAB: [[f32; 3]; 3] = [
        [1.0, 0.3963377774, 0.2158037573],
        [1.0, -0.1055613458, -0.0638541728],
        [1.0, -0.0894841775, -1.2914855480],
    ];
    const FROM_CONES: [[f32; 3]; 3] = [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.7076147010],
    ];
    let [l, m, s] = transform(&FROM_LAB, lab);
    transform(&FROM_CONES, [l * l * l, m * m * m, s * s * s])
}

#[inline(always)]
fn transform(rows: &[[f32; 3]; 3], [x, y, z]: [f32; 3]) -> [f32; 3] {
    let row = |at: usize| x.mul_add(rows[at][0], y.mul_add(rows[at][1], z * rows[at][2]));
    [row(0), row(1), row(2)]
}
