//! What a uniform or a texture holds over the clip.

use std::sync::Arc;

use glam::{Mat4, Vec4};

use super::{Driver, Moment, Timed, nearest_step};
use crate::diagnostic::Result;
use crate::ir::Uniform;
use crate::picture::Texture;
use crate::recipe::{Animated, Mix};

#[derive(Clone)]
pub enum Value {
    Constant([f32; 4]),
    Keys {
        /// Each element of an array takes `stride` floats, and each row of a matrix four.
        keys: Animated<Vec<f64>>,
        stride: usize,
        /// For red, green and blue, after mixing.
        decode: Option<fn(f32) -> f32>,
    },
    /// The time, at a rate for each component.
    Clock([f64; 4]),
    /// The number of the nearest step, at so many a second.
    Step(f64),
    Timed(Timed<f32>),
    Vector(&'static [Driver], fn(&Moment) -> Vec4),
    Matrix(&'static [Driver], fn(&Moment) -> Mat4),
    /// A matrix, or a vector as its first row.
    Computed(&'static [Driver], Arc<dyn Fn(&Moment) -> Mat4 + Send + Sync>),
    /// Each component from a value of its own.
    ByComponent(Box<[Value; 4]>),
}

impl Value {
    pub fn at(&self, uniform: &Uniform, moment: &Moment) -> f64 {
        let (row, column) = (uniform.component as usize / 4 % 4, uniform.component as usize % 4);
        match self {
            Self::Constant(vector) => vector[column].into(),
            Self::Keys { keys, stride, decode } => {
                let index = uniform.element as usize * stride + uniform.component as usize;
                let float = |floats: &[f64]| floats.get(index).copied().unwrap_or(0.0);
                let mixed = keys.pick(moment.progress, |a, b, by| float(a).mix(&float(b), by));
                decode.filter(|_| column < 3).map_or(mixed, |decode| decode(mixed as f32).into())
            }
            Self::Clock(rates) => moment.seconds * rates[column],
            Self::Step(rate) => nearest_step(moment.seconds, *rate),
            Self::Timed(at) => at(moment.seconds as f32).into(),
            Self::Vector(_, of) => of(moment)[column].into(),
            Self::Matrix(_, of) => of(moment).col(column)[row].into(),
            Self::Computed(_, of) => of(moment).col(column)[row].into(),
            Self::ByComponent(values) => values[column].at(uniform, moment),
        }
    }

    pub fn drivers(&self, component: u32) -> &[Driver] {
        match self {
            Self::Keys { keys, .. } if keys.is_animated() => &[Driver::Progress],
            Self::Constant(_) | Self::Keys { .. } => &[],
            Self::Clock(_) | Self::Step(_) | Self::Timed(_) => &[Driver::Time],
            Self::Vector(drivers, _) | Self::Matrix(drivers, _) | Self::Computed(drivers, _) => {
                drivers
            }
            Self::ByComponent(values) => values[component as usize % 4].drivers(component),
        }
    }
}

/// What a texture follows, and the texture at a moment.
pub type Animation = (&'static [Driver], Arc<dyn Fn(&Moment) -> Result<Texture> + Send + Sync>);

#[derive(Clone)]
pub struct TextureBinding {
    /// If it is animated, one with the shape, size and settings that all its frames have.
    pub texture: Texture,
    pub animation: Option<Animation>,
}

impl TextureBinding {
    /// With the same `change` made to every frame.
    pub fn map(self, change: impl Fn(Texture) -> Texture + Send + Sync + 'static) -> Self {
        let texture = change(self.texture);
        let animation = self.animation.map(|(drivers, at)| -> Animation {
            (drivers, Arc::new(move |moment| at(moment).map(&change)))
        });
        Self { texture, animation }
    }
}

impl From<Texture> for TextureBinding {
    fn from(texture: Texture) -> Self {
        Self { texture, animation: None }
    }
}
