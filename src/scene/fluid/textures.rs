//! A fluid's fields as 3D textures, made for each moment that is drawn.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

use super::Fluid;
use crate::diagnostic::Result;
use crate::fluid::{Field, Volume, Window};
use crate::picture::Texture;
use crate::scene::{Driver, Moment, TextureBinding};

/// Each texture's name, how many times it halves the grid, and how it is made under a light.
type Kind = (&'static str, u32, fn(&Volume, Vec3, Window) -> Texture);

const TEXTURES: [Kind; 6] = [
    ("_FluidGas", 0, |volume, light, whole| {
        texture(
            whole,
            [&volume.soot, &volume.heat, &volume.fuel, &volume.depth_toward(light)],
            [1.0; 4],
        )
    }),
    ("_FluidLight", 1, |volume, _, whole| {
        texture(whole, volume.surroundings().each_ref(), [1.0; 4])
    }),
    ("_FluidRestA", 2, |volume, _, whole| rest(volume, 0, whole)),
    ("_FluidRestB", 2, |volume, _, whole| rest(volume, 1, whole)),
    ("_FluidVelocity", 1, |volume, _, whole| {
        let ([x, y, z], cell) = (volume.velocity(), 2.0 * volume.grid.cell);
        texture(whole, [&x, &y, &z, &volume.coarse_fuel()], [cell, cell, cell, 1.0])
    }),
    ("_FluidGap", 2, |volume, _, whole| texture(whole, [&volume.gaps(); 4], [1.0; 4])),
];

pub struct Textures {
    fluid: Fluid,
    /// The moments being drawn, by their seconds, since each texture asks in turn.
    recent: Mutex<VecDeque<(f64, Arc<Volume>)>>,
}

impl Textures {
    pub fn bindings(
        fluid: &Fluid,
        is_read: impl Fn(&str) -> bool,
    ) -> Vec<(String, TextureBinding)> {
        let shared = Arc::new(Self { fluid: fluid.clone(), recent: Mutex::default() });
        let binding = |(name, halvings, make): Kind| {
            let whole = (0..halvings).fold(fluid.simulation.grid().window, |it, _| it.halved());
            let shared = shared.clone();
            let at = move |moment: &Moment| {
                Ok(make(&*shared.volume(moment.seconds)?, shared.fluid.to_light(moment), whole))
            };
            let texture = Texture::clamped_volume(whole.high.as_uvec3().into(), [], |_, _| {});
            (
                name.to_owned(),
                TextureBinding { texture, animation: Some((&[Driver::Time], Arc::new(at))) },
            )
        };
        TEXTURES.into_iter().filter(|(name, ..)| is_read(name)).map(binding).collect()
    }

    /// Making one is parallel work, so two threads that want the same do not wait for each other.
    fn volume(&self, seconds: f64) -> Result<Arc<Volume>> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, volume)) = recent().iter().find(|(at, _)| *at == seconds) {
            return Ok(volume.clone());
        }
        let volume = Arc::new(self.fluid.simulation.at(seconds)?);
        let mut recent = recent();
        recent.push_front((seconds, volume.clone()));
        recent.truncate(rayon::current_num_threads());
        Ok(volume)
    }
}

fn rest(volume: &Volume, set: usize, whole: Window) -> Texture {
    let ([x, y, z], cell) = (volume.rest_offsets(set), 4.0 * volume.grid.cell);
    let weight = Field::filled(x.window, volume.rest_weights[set]);
    texture(whole, [&x, &y, &z, &weight], [cell, cell, cell, 1.0])
}

/// Of the whole grid, and zero beyond the fields' window.
fn texture(whole: Window, fields: [&Field; 4], scales: [f32; 4]) -> Texture {
    let (window, width) = (fields[0].window, fields[0].window.size()[0]);
    let rows = window.rows().map(|first| first.as_uvec3().to_array());
    Texture::clamped_volume(whole.high.as_uvec3().into(), rows, |first, texels| {
        let [x, y, z, w] =
            fields.map(|field| field.row(glam::UVec3::from(first).as_ivec3(), width));
        for (at, texel) in texels[..width].iter_mut().enumerate() {
            *texel = [x[at] * scales[0], y[at] * scales[1], z[at] * scales[2], w[at] * scales[3]];
        }
    })
}
