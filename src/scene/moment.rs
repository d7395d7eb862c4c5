//! What surrounds one draw at one instant.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::Timeline;
use crate::picture::ColorSpace;
use crate::recipe::{self, Animated, Color};

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub timeline: &'a Timeline,
    /// The effect's clock.
    pub seconds: f64,
    /// How far through its duration the effect is. Animation keys follow this.
    pub progress: f64,
    pub object_to_world: Mat4,
    pub camera: View,
    pub light: Light,
    /// The picture's width and height in pixels.
    pub size: [usize; 2],
}

/// A part of a [`Moment`] that may change during a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Time,
    Progress,
    Object,
    Camera,
    Light,
}

impl Driver {
    pub const ALL: &[Self] = &[Self::Time, Self::Progress, Self::Object, Self::Camera, Self::Light];
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    /// A rotation and a translation. Unmoved, the camera looks along +Z.
    pub to_world: Mat4,
    pub orthographic: bool,
    /// Half the width and height of the view: at a distance of 1, unless orthographic.
    pub half_extent: [f32; 2],
    pub near: f32,
    pub far: f32,
}

/// Colours are as shaders read them: decoded in a linear project, and times their intensity.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// From the surface to the light, of any length.
    pub toward: Vec3,
    pub color: Vec3,
    pub ambient: Vec3,
    /// It is one of a six-way map's, whose direction a shader may not overrule.
    pub is_six_way: bool,
}

impl Moment<'_> {
    pub fn object_to_view(&self) -> Mat4 {
        self.camera.world_to_view() * self.object_to_world
    }
}

impl Light {
    pub fn at(light: &recipe::Light, progress: f64, space: ColorSpace) -> Self {
        let shine = |color: &Animated<Color>, intensity: &Animated<f32>| {
            Vec4::from(color.at(progress).in_space(space)).truncate() * intensity.at(progress)
        };
        Self {
            toward: light.toward.at(progress).into(),
            color: shine(&light.color, &light.intensity),
            ambient: shine(&light.ambient_color, &light.ambient),
            is_six_way: false,
        }
    }

    pub(super) fn turned(self, by: Quat) -> Self {
        Self { toward: by * self.toward, ..self }
    }
}

impl View {
    /// View space looks down -Z.
    pub fn world_to_view(&self) -> Mat4 {
        Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * self.to_world.inverse()
    }

    pub fn projection(&self) -> Mat4 {
        let Self { near, far, half_extent: [width, height], .. } = *self;
        let depth = near - far;
        let [z, w] = if self.orthographic {
            [Vec4::new(0.0, 0.0, 2.0 / depth, 0.0), Vec4::new(0.0, 0.0, (far + near) / depth, 1.0)]
        } else {
            [Vec4::new(0.0, 0.0, (far + near) / depth, -1.0), Vec4::Z * (2.0 * far * near / depth)]
        };
        Mat4::from_cols(Vec4::X / width, Vec4::Y / height, z, w)
    }

    /// The point in the world that has a clip position. A perspective's depth is taken from `w`,
    /// since shaders often bend `z`.
    pub fn unproject(&self, clip: Vec4) -> Vec3 {
        let Self { near, far, half_extent: [width, height], .. } = *self;
        let depth =
            if self.orthographic { (clip.z * (far - near) + far + near) / 2.0 } else { clip.w };
        self.to_world.transform_point3(Vec3::new(clip.x * width, clip.y * height, depth))
    }

    pub fn world_to_clip(&self) -> Mat4 {
        self.projection() * self.world_to_view()
    }
}
