//! `CurveTexture` and `CurveXYZTexture`.

use glam::{FloatExt, Vec2};
use image::{DynamicImage, Rgb32FImage};

use super::{Picture, size};
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::godot::resource::{Resource, Variant};

const MAX_RESOLUTION: u32 = 1000;

#[derive(Debug)]
pub struct Curves {
    width: u32,
    /// For red, green and blue.
    curves: [Option<Curve>; 3],
}

/// As Godot reads one: from a table of even samples.
#[derive(Clone, Debug)]
struct Curve {
    samples: Vec<f32>,
    domain: [f32; 2],
}

struct Point {
    position: Vec2,
    left_slope: f32,
    right_slope: f32,
}

impl Curves {
    pub fn read(files: &mut Files, texture: &Resource) -> Result<Self> {
        let mut curve =
            |key| texture.part(files, key, "Curve")?.as_ref().map(Curve::read).transpose();
        let curves = if texture.class() == "CurveXYZTexture" {
            [curve("curve_x")?, curve("curve_y")?, curve("curve_z")?]
        } else if texture.section().choice("texture_mode", 0, &[false, true])? {
            [curve("curve")?, None, None]
        } else {
            let grey = curve("curve")?;
            [grey.clone(), grey.clone(), grey]
        };
        Ok(Self { width: size(texture, &[256])?[0], curves })
    }
}

impl Picture for Curves {
    fn draw(&self) -> Result<DynamicImage> {
        let texel = |x, _| {
            let at = |curve: &Curve| curve.at(x as f32 / self.width as f32);
            self.curves.each_ref().map(|curve| curve.as_ref().map_or(0.0, at)).into()
        };
        Ok(Rgb32FImage::from_fn(self.width, 1, texel).into())
    }
}

impl Curve {
    fn read(curve: &Resource) -> Result<Self> {
        let own = curve.section();
        // The last two of a point's five values say only how its handles are dragged.
        let point = |[position, left, right, _, _]: &[Variant; 5]| {
            let (left_slope, right_slope) = (left.number()? as f32, right.number()? as f32);
            Ok(Point { position: position.vector()?.into(), left_slope, right_slope })
        };
        let data = own.get("_data").map_or(Ok(&[][..]), Variant::list)?;
        let points = data.as_chunks().0.iter().map(point).collect::<Result<Vec<_>>>()?;
        let [_, _, start, end] = own.vector("_limits", [0.0, 1.0, 0.0, 1.0])?;
        let last = own.count("bake_resolution", 100, 1..=MAX_RESOLUTION)? - 1;
        let sample = |index| match index {
            0 => exactly(&points, f32::NEG_INFINITY),
            _ if index == last => exactly(&points, f32::INFINITY),
            _ => exactly(&points, start.lerp(end, index as f32 / last as f32)),
        };
        Ok(Self { samples: (0..=last).map(sample).collect(), domain: [start, end] })
    }

    fn at(&self, x: f32) -> f32 {
        let ([start, end], last) = (self.domain, self.samples.len() - 1);
        let index = crate::math::saturate(f32::inverse_lerp(start, end, x)) * last as f32;
        let [before, after] = [0, 1].map(|step| self.samples[(index as usize + step).min(last)]);
        before.lerp(after, index.fract())
    }
}

/// Hermite's cubic between two points, and level beyond the outermost.
fn exactly(points: &[Point], x: f32) -> f32 {
    let (before, after) = points.split_at(points.partition_point(|point| point.position.x <= x));
    let (Some(a), Some(b)) = (before.last(), after.first()) else {
        return before.last().or(after.first()).map_or(0.0, |point| point.position.y);
    };
    let span = b.position - a.position;
    let by = (x - a.position.x) / span.x;
    let [leaving, arriving] = [a.right_slope, b.left_slope].map(|slope| slope * span.x - span.y);
    a.position.y + by * (span.y + (1.0 - by) * leaving.lerp(-arriving, by))
}
