//! A fluid's fields as 3D textures, made for each moment that is drawn.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Vec3;

use super::Fluid;
use crate::diagnostic::Result;
use crate::fluid::{Field, Volume, Window};
use crate::picture::Texture;
use crate::scene::{Driver, Moment, TextureBinding};

/// Each texture's name, and how many times it halves the grid.
const TEXTURES: [(&str, u32, Make); 6] = [
    ("_FluidGas", 0, Make::Lit(gas)),
    (
        "_FluidLight",
        1,
        Make::Unlit(|it, whole| texture(whole, it.surroundings().each_ref(), [1.0; 4])),
    ),
    ("_FluidVelocity", 1, Make::Unlit(velocity)),
    ("_FluidRestA", 2, Make::Unlit(|it, whole| rest(it, 0, whole))),
    ("_FluidRestB", 2, Make::Unlit(|it, whole| rest(it, 1, whole))),
    ("_FluidGap", 2, Make::Unlit(|it, whole| texture(whole, [&it.gaps(); 4], [1.0; 4]))),
];

/// The window is the whole of the texture's own grid.
#[derive(Clone, Copy)]
enum Make {
    Lit(fn(&Volume, Vec3, Window) -> Texture),
    Unlit(fn(&Volume, Window) -> Texture),
}

pub struct Textures {
    fluid: Fluid,
    /// The moments being drawn, since each texture of each map asks in turn.
    recent: Mutex<VecDeque<Arc<Shown>>>,
}

struct Shown {
    seconds: f64,
    volume: Volume,
    /// Those that no light changes, by their place in [`TEXTURES`].
    unlit: [OnceLock<Texture>; TEXTURES.len()],
}

impl Textures {
    pub fn bindings(
        fluid: &Fluid,
        is_read: impl Fn(&str) -> bool,
    ) -> Vec<(String, TextureBinding)> {
        let shared = Arc::new(Self { fluid: fluid.clone(), recent: Mutex::default() });
        let binding = |nth: usize| {
            let ((name, halvings, make), shared) = (TEXTURES[nth], shared.clone());
            let whole = (0..halvings).fold(fluid.simulation.grid().window, |it, _| it.halved());
            let at = Arc::new(move |moment: &Moment| shared.texture(nth, whole, moment));
            let texture = Texture::clamped_volume(whole.high.as_uvec3().into(), [], |_, _| {});
            let drivers: &[_] = match make {
                Make::Lit(_) => &[Driver::Time, Driver::Light],
                Make::Unlit(_) => &[Driver::Time],
            };
            (name.to_owned(), TextureBinding { texture, animation: Some((drivers, at)) })
        };
        (0..TEXTURES.len()).filter(|&nth| is_read(TEXTURES[nth].0)).map(binding).collect()
    }

    /// Making one is parallel work, so two threads that want the same do not wait for each other.
    fn texture(&self, nth: usize, whole: Window, moment: &Moment) -> Result<Texture> {
        let shown = self.shown(moment.seconds)?;
        Ok(match (TEXTURES[nth].2, shown.unlit[nth].get()) {
            (Make::Lit(make), _) => make(&shown.volume, self.fluid.to_light(moment), whole),
            (Make::Unlit(_), Some(made)) => made.clone(),
            (Make::Unlit(make), None) => {
                let made = make(&shown.volume, whole);
                shown.unlit[nth].get_or_init(|| made).clone()
            }
        })
    }

    fn shown(&self, seconds: f64) -> Result<Arc<Shown>> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shown) = recent().iter().find(|it| it.seconds == seconds) {
            return Ok(shown.clone());
        }
        recent().truncate(rayon::current_num_threads() - 1);
        let volume = self.fluid.simulation.at(seconds)?;
        let shown = Arc::new(Shown { seconds, volume, unlit: Default::default() });
        recent().push_front(shown.clone());
        Ok(shown)
    }
}

fn gas(volume: &Volume, light: Vec3, whole: Window) -> Texture {
    texture(
        whole,
        [&volume.soot, &volume.heat, &volume.fuel, &volume.depth_toward(light)],
        [1.0; 4],
    )
}

fn velocity(volume: &Volume, whole: Window) -> Texture {
    let ([x, y, z], cell) = (volume.velocity(), 2.0 * volume.grid.cell);
    texture(whole, [&x, &y, &z, &Field::zero(x.window)], [cell; 4])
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
