//! `Gradient`, and the textures that are filled with one.

use glam::{Vec2, Vec4, vec2};
use image::DynamicImage;

use super::{Picture, required, size};
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::godot::resource::{Resource, Variant};
use crate::picture::{
    Depth, Format, decode_srgb, encode_srgb, from_oklab, picture_from_rows, to_oklab,
};

#[derive(Debug)]
pub struct Gradient {
    /// Offsets in order, with their colours.
    points: Vec<(f32, Vec4)>,
    interpolation: Interpolation,
    space: Space,
}

#[derive(Clone, Copy, Debug)]
enum Interpolation {
    Linear,
    Constant,
    Cubic,
}

/// Where colours are mixed.
#[derive(Clone, Copy, Debug)]
enum Space {
    Srgb,
    Linear,
    Oklab,
}

impl Gradient {
    pub fn read(gradient: &Resource) -> Result<Self> {
        use Interpolation::*;
        let (own, black) = (gradient.section(), Vec4::W);
        let offsets = own.get("offsets").map_or(Ok(vec![0.0, 1.0]), Variant::floats)?;
        let colors: Vec<_> = match own.get("colors") {
            Some(colors) => colors.floats()?.chunks_exact(4).map(Vec4::from_slice).collect(),
            None => (0..offsets.len()).map(|at| if at == 1 { Vec4::ONE } else { black }).collect(),
        };
        let mut points: Vec<_> =
            offsets.into_iter().chain(std::iter::repeat(0.0)).zip(colors).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let spaces = [Space::Srgb, Space::Linear, Space::Oklab];
        Ok(Self {
            points: if points.is_empty() { vec![(0.0, black)] } else { points },
            interpolation: own.choice("interpolation_mode", 0, &[Linear, Constant, Cubic])?,
            space: own.choice("interpolation_color_space", 0, &spaces)?,
        })
    }

    pub fn at(&self, offset: f32) -> Vec4 {
        let next = self.points.partition_point(|point| point.0 <= offset);
        let point = |step| self.points[next.saturating_add_signed(step).min(self.points.len() - 1)];
        let ((start, first), (end, _)) = (point(-1), point(0));
        if start == end || start == offset {
            return first;
        }
        let (by, color) =
            ((offset - start) / (end - start), |step| self.space.enter(point(step).1));
        self.space.leave(match self.interpolation {
            Interpolation::Constant => return first,
            Interpolation::Linear => color(-1) + (color(0) - color(-1)) * by,
            // Catmull and Rom's spline, as if the points were evenly spaced.
            Interpolation::Cubic => {
                let [a, b, c, d] = [-2, -1, 0, 1].map(color);
                let cubic = (d - a + 3.0 * (b - c)) * by + 2.0 * a - 5.0 * b + 4.0 * c - d;
                b + (cubic * by + c - a) * (0.5 * by)
            }
        })
    }
}

impl Space {
    fn enter(self, color: Vec4) -> Vec4 {
        let stored = color.truncate().to_array();
        let [x, y, z] = match self {
            Self::Srgb => stored,
            Self::Linear => stored.map(decode_srgb),
            Self::Oklab => to_oklab(stored.map(decode_srgb)),
        };
        Vec4::new(x, y, z, color.w)
    }

    fn leave(self, color: Vec4) -> Vec4 {
        let mixed = color.truncate().to_array();
        let [red, green, blue] = match self {
            Self::Srgb => mixed,
            Self::Linear => mixed.map(encode_srgb),
            Self::Oklab => from_oklab(mixed).map(encode_srgb),
        };
        Vec4::new(red, green, blue, color.w)
    }
}

/// A `GradientTexture2D`. A `GradientTexture1D` is one row of it, with the defaults.
#[derive(Debug)]
pub struct Fill {
    gradient: Gradient,
    size: [u32; 2],
    depth: Depth,
    pattern: Pattern,
    repeat: Repeat,
    from: Vec2,
    to: Vec2,
}

#[derive(Clone, Copy, Debug)]
enum Pattern {
    Linear,
    Radial,
    Square,
}

#[derive(Clone, Copy, Debug)]
enum Repeat {
    Never,
    Forward,
    Mirrored,
}

impl Fill {
    pub fn read(files: &mut Files, texture: &Resource) -> Result<Self> {
        let own = texture.section();
        let defaults = if texture.class() == "GradientTexture2D" { &[64, 64][..] } else { &[256] };
        let [width, height, _] = size(texture, defaults)?;
        Ok(Self {
            gradient: Gradient::read(&required(files, texture, "gradient", "Gradient")?)?,
            size: [width, height],
            depth: if own.flag("use_hdr", false)? { Depth::Float } else { Depth::Byte },
            pattern: own.choice("fill", 0, &[Pattern::Linear, Pattern::Radial, Pattern::Square])?,
            repeat: own.choice("repeat", 0, &[Repeat::Never, Repeat::Forward, Repeat::Mirrored])?,
            from: own.vector("fill_from", [0.0, 0.0])?.into(),
            to: own.vector("fill_to", [1.0, 0.0])?.into(),
        })
    }

    /// The outermost texels lie at 0 and 1.
    fn offset(&self, x: u32, y: u32) -> f32 {
        let steps = Vec2::from(self.size.map(|side| (side - 1).max(1) as f32));
        let (here, span) = (vec2(x as f32, y as f32) / steps - self.from, self.to - self.from);
        let offset = match self.pattern {
            _ if span == Vec2::ZERO => 0.0,
            Pattern::Linear => here.dot(span) / span.length_squared(),
            Pattern::Radial => here.length() / span.length(),
            Pattern::Square => here.abs().max_element() / span.abs().max_element(),
        };
        match self.repeat {
            Repeat::Never => offset.clamp(0.0, 1.0),
            Repeat::Forward => offset.rem_euclid(1.0),
            Repeat::Mirrored => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

impl Picture for Fill {
    fn draw(&self) -> Result<DynamicImage> {
        let format = Format { depth: self.depth, ..Format::RGBA_FLOAT };
        Ok(picture_from_rows(format, self.size, |y| {
            (0..self.size[0]).map(|x| self.gradient.at(self.offset(x, y)).into()).collect()
        }))
    }
}
