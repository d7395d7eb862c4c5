//! A `FastNoiseLite` resource, on the library that Godot wraps. That uses only basic arithmetic
//! and square roots, so it keeps the numeric contract.

use std::fmt;

use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
    NoiseType,
};
use glam::Vec3;

use crate::diagnostic::Result;
use crate::frontends::godot::resource::{Section, Variant};

const MAX_OCTAVES: u32 = 32;

pub struct Field {
    noise: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    offset: Vec3,
    /// The properties as written, since the library keeps its settings to itself.
    written: Vec<[String; 2]>,
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.written.fmt(f)
    }
}

impl Field {
    pub fn read(own: &Section) -> Result<Self> {
        let seed = own.get("seed").map_or(Ok(0.0), Variant::number)? as i64 as i32;
        let is_warped = own.flag("domain_warp_enabled", false)?;
        let written = own.properties.iter();
        Ok(Self {
            noise: noise(own, seed)?,
            warp: is_warped.then(|| warp(own, seed)).transpose()?,
            offset: own.vector("offset", [0.0; 3])?.into(),
            written: written.map(|(key, value)| [key.clone(), value.place.text().into()]).collect(),
        })
    }

    /// From about -1 to 1.
    pub fn in_plane(&self, at: Vec3) -> f32 {
        let Vec3 { x, y, .. } = at + self.offset;
        let (x, y) = self.warp.as_ref().map_or((x, y), |warp| warp.domain_warp_2d(x, y));
        self.noise.get_noise_2d(x, y)
    }

    pub fn in_space(&self, at: Vec3) -> f32 {
        let Vec3 { x, y, z } = at + self.offset;
        let (x, y, z) = self.warp.as_ref().map_or((x, y, z), |warp| warp.domain_warp_3d(x, y, z));
        self.noise.get_noise_3d(x, y, z)
    }
}

fn noise(own: &Section, seed: i32) -> Result<FastNoiseLite> {
    use {CellularDistanceFunction::*, CellularReturnType::*, NoiseType::*};
    let types = [OpenSimplex2, OpenSimplex2S, Cellular, Perlin, ValueCubic, Value];
    let fractals =
        [FractalType::None, FractalType::FBm, FractalType::Ridged, FractalType::PingPong];
    let distances = [Euclidean, EuclideanSq, Manhattan, Hybrid];
    let returns =
        [CellValue, Distance, Distance2, Distance2Add, Distance2Sub, Distance2Mul, Distance2Div];
    let mut noise = fractal(own, seed, "", &fractals, [0.01, 2.0])?;
    noise.set_noise_type(own.choice("noise_type", 1, &types)?.into());
    noise.set_fractal_weighted_strength(own.float("fractal_weighted_strength", 0.0)?.into());
    noise.set_fractal_ping_pong_strength(own.float("fractal_ping_pong_strength", 2.0)?.into());
    noise.set_cellular_distance_function(
        own.choice("cellular_distance_function", 0, &distances)?.into(),
    );
    noise.set_cellular_return_type(own.choice("cellular_return_type", 1, &returns)?.into());
    noise.set_cellular_jitter(own.float("cellular_jitter", 1.0)?.into());
    Ok(noise)
}

fn warp(own: &Section, seed: i32) -> Result<FastNoiseLite> {
    use DomainWarpType::*;
    let types = [OpenSimplex2, OpenSimplex2Reduced, BasicGrid];
    let fractals =
        [FractalType::None, FractalType::DomainWarpProgressive, FractalType::DomainWarpIndependent];
    let mut warp = fractal(own, seed, "domain_warp_", &fractals, [0.05, 6.0])?;
    warp.set_domain_warp_type(own.choice("domain_warp_type", 0, &types)?.into());
    warp.set_domain_warp_amp(own.float("domain_warp_amplitude", 30.0)?.into());
    Ok(warp)
}

/// The settings that the noise and its warp both have, under a `prefix` and with their own defaults.
fn fractal(
    own: &Section,
    seed: i32,
    prefix: &str,
    types: &[FractalType],
    [frequency, lacunarity]: [f32; 2],
) -> Result<FastNoiseLite> {
    let (mut noise, key) = (FastNoiseLite::with_seed(seed), |name| format!("{prefix}{name}"));
    noise.set_frequency(own.float(&key("frequency"), frequency)?.into());
    noise.set_fractal_type(own.choice(&key("fractal_type"), 1, types)?.into());
    noise.set_fractal_octaves(Some(own.count(&key("fractal_octaves"), 5, 0..=MAX_OCTAVES)? as i32));
    noise.set_fractal_lacunarity(own.float(&key("fractal_lacunarity"), lacunarity)?.into());
    noise.set_fractal_gain(own.float(&key("fractal_gain"), 0.5)?.into());
    Ok(noise)
}
