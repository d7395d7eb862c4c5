//! What two grey six-way maps cannot say of how an effect takes light, over a whole clip.

use std::ops::Add;

use glam::{DVec3, Vec3};
use serde::Serialize;

/// The mean cosine between the colours that count as one hue.
const ONE_HUE: f64 = 0.9999;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Response {
    /// The colour of all that it gives back, if that has a single hue. The greatest channel is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hue: Option<[f32; 3]>,
    /// What it gives back of light from all around, as a factor on the length of the three axes'
    /// brighter sides. A matte surface has 1.
    pub ambient: f32,
}

/// Sums over pixels, which come to a [`Response`].
#[derive(Clone, Copy, Default)]
pub struct Tally {
    colors: DVec3,
    lengths: f64,
    ambient: f64,
    sides: f64,
}

impl Tally {
    pub(super) fn count_color(&mut self, given_back: Vec3) {
        self.colors += given_back.as_dvec3();
        self.lengths += f64::from(given_back.length());
    }

    pub(super) fn count_ambient(&mut self, given_back: f32, brighter_sides: Vec3) {
        self.ambient += f64::from(given_back);
        self.sides += f64::from(brighter_sides.length());
    }

    pub fn response(self) -> Response {
        let rounded = |value: f64| ((value.max(0.0) * 1000.0).round() / 1000.0) as f32;
        let is_one_hue = self.colors.length() > ONE_HUE * self.lengths;
        let hue = (self.colors / self.colors.max_element()).to_array().map(rounded);
        Response {
            hue: Some(hue).filter(|_| is_one_hue && self.colors.min_element() >= 0.0),
            ambient: if self.sides > 0.0 { rounded(self.ambient / self.sides) } else { 1.0 },
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            colors: self.colors + other.colors,
            lengths: self.lengths + other.lengths,
            ambient: self.ambient + other.ambient,
            sides: self.sides + other.sides,
        }
    }
}
