//! `NoiseTexture2D` and `NoiseTexture3D`. Godot works on bytes and rounds down, and so do we.

mod field;

use glam::{UVec3, Vec3};
use image::{DynamicImage, GrayImage, RgbImage, RgbaImage};
use rayon::prelude::*;

use self::field::Field;
use super::gradient::Gradient;
use super::{Picture, required, size};
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::godot::resource::Resource;
use crate::math::saturate;
use crate::picture::Sheet;

#[derive(Debug)]
pub struct Noise {
    field: Field,
    size: [u32; 3],
    is_volume: bool,
    in_space: bool,
    normalize: bool,
    invert: bool,
    /// If it is seamless: the fraction of each side that is faded over the seam.
    skirt: Option<f32>,
    ramp: Option<Gradient>,
    /// If it is a normal map: how steep.
    bump: Option<f32>,
    mipmaps: bool,
}

impl Noise {
    pub fn read(files: &mut Files, texture: &Resource) -> Result<Self> {
        let (own, is_volume) = (texture.section(), texture.class() == "NoiseTexture3D");
        let ramp = texture.part(files, "color_ramp", "Gradient")?;
        let skirt = saturate(own.float("seamless_blend_skirt", 0.1)?);
        Ok(Self {
            field: Field::read(required(files, texture, "noise", "FastNoiseLite")?.section())?,
            size: size(texture, if is_volume { &[64; 3] } else { &[512; 2] })?,
            is_volume,
            in_space: own.flag("in_3d_space", is_volume)?,
            normalize: own.flag("normalize", true)?,
            invert: own.flag("invert", false)?,
            skirt: own.flag("seamless", false)?.then_some(skirt),
            ramp: ramp.as_ref().map(Gradient::read).transpose()?,
            bump: own.flag("as_normal_map", false)?.then_some(own.float("bump_strength", 8.0)?),
            mipmaps: own.flag("generate_mipmaps", !is_volume)?,
        })
    }

    /// Along rows, then down, then through the slices.
    fn levels(&self, [width, height, depth]: [u32; 3]) -> Vec<u8> {
        let sample = if self.in_space { Field::in_space } else { Field::in_plane };
        let mut values = vec![0.0; width as usize * height as usize * depth as usize];
        values.par_chunks_mut(width as usize).zip(0..height * depth).for_each(|(values, row)| {
            for (x, value) in (0..).zip(values) {
                *value = sample(&self.field, UVec3::new(x, row % height, row / height).as_vec3());
            }
        });
        let least = values.iter().copied().fold(f32::MAX, f32::min);
        let most = values.iter().copied().fold(f32::MIN, f32::max);
        let level = |value: f32| match self.normalize {
            true => ((value - least) / (most - least) * 255.0) as u8,
            false => (value * 127.5 + 127.5) as u8,
        };
        values.into_iter().map(level).map(|it| if self.invert { 255 - it } else { it }).collect()
    }

    fn seamless_levels(&self, skirt: f32) -> Vec<u8> {
        let mut skirts = self.size.map(|side| ((side as f32 * skirt) as u32).max(1));
        // Even a flat picture has a slice more, which counts when it is normalised.
        skirts[2] *= u32::from(self.in_space);
        let mut levels = self.levels([0, 1, 2].map(|axis| self.size[axis] + skirts[axis]));
        let mut stride = 1;
        for (side, skirt) in self.size.into_iter().zip(skirts) {
            let [side, skirt] = [side as usize, skirt as usize];
            let runs = levels.chunks(stride * (side + skirt));
            levels = runs.flat_map(|run| wrapped(run, stride, side)).collect();
            stride *= side;
        }
        levels
    }
}

impl Picture for Noise {
    fn draw(&self) -> Result<DynamicImage> {
        let levels =
            self.skirt.map_or_else(|| self.levels(self.size), |it| self.seamless_levels(it));
        let (width, height) = (self.size[0], self.size[1] * self.size[2]);
        let grey = GrayImage::from_vec(width, height, levels).expect("a level for each texel");
        let colors: Option<[_; 256]> = self.ramp.as_ref().map(|ramp| {
            std::array::from_fn(|level| {
                ramp.at(level as f32 / 255.0).to_array().map(|channel| (channel * 255.0) as u8)
            })
        });
        let color = |x, y| {
            let [level] = grey[(x, y)].0;
            colors.as_ref().map_or([level; 4], |colors| colors[usize::from(level)])
        };
        if let Some(bump) = self.bump {
            let rise = |x, y| f32::from(color(x % width, y % height)[0]) / 255.0;
            let normal = |x, y| {
                let slopes = [rise(x, y) - rise(x + 1, y), rise(x, y + 1) - rise(x, y)];
                let normal = Vec3::new(slopes[0] * bump, slopes[1] * bump, 1.0).normalize();
                normal.to_array().map(|axis| (f64::from(axis) * 127.5 + 127.5) as u8).into()
            };
            return Ok(RgbImage::from_fn(width, height, normal).into());
        }
        Ok(match colors {
            Some(_) => RgbaImage::from_fn(width, height, |x, y| color(x, y).into()).into(),
            None => grey.into(),
        })
    }

    fn sheet(&self) -> Option<Sheet> {
        self.is_volume.then(|| Sheet { rows: self.size[2], ..Sheet::default() })
    }

    fn has_mipmaps(&self) -> bool {
        self.mipmaps
    }
}

/// Makes one axis tile. `run` is `side` steps of `stride` levels, and then the skirt. The halves
/// change places, which brings the seam to the middle, and there the skirt fades out over it.
fn wrapped(run: &[u8], stride: usize, side: usize) -> Vec<u8> {
    let (half, skirt) = (side / 2, run.len() / stride - side);
    let mut tiling = run[..side * stride].to_vec();
    tiling.rotate_left(half * stride);
    for step in (0..skirt).filter(|_| side > 1) {
        let by = saturate((step as f32 / skirt as f32 - 0.1) / (0.9 - 0.1));
        let weight = (255.0 * (1.0 - by * by * (3.0 - 2.0 * by))) as u32;
        let under = &mut tiling[(half + step) % side * stride..][..stride];
        for (under, &over) in under.iter_mut().zip(&run[(2 * half + step) * stride..]) {
            let mixed = (weight + 1) * u32::from(over) + (256 - weight) * u32::from(*under);
            *under = (mixed >> 8) as u8;
        }
    }
    tiling
}
