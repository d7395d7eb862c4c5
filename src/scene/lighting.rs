//! The light that a picture is drawn under, where it is not the scene's own.

use glam::{Mat2, Vec3};

use super::{Light, View};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lighting {
    #[default]
    Scene,
    Out,
    /// White light of intensity 1 and no other, from a direction in the picture: right, up and
    /// away from the viewer.
    From(Vec3),
    /// The same from all around.
    Ambient,
}

impl Lighting {
    /// What six-way maps are made of: no light, then right, top, back, left, bottom and front,
    /// and last ambient.
    pub const SIX_WAY: [Self; 8] = [
        Self::Out,
        Self::From(Vec3::X),
        Self::From(Vec3::Y),
        Self::From(Vec3::Z),
        Self::From(Vec3::NEG_X),
        Self::From(Vec3::NEG_Y),
        Self::From(Vec3::NEG_Z),
        Self::Ambient,
    ];

    /// As a picture sees it that is itself turned or mirrored by `turn`.
    pub fn within(self, turn: Mat2) -> Self {
        let Self::From(side) = self else { return self };
        Self::From((turn.transpose() * side.truncate()).extend(side.z))
    }

    pub(super) fn replace(self, own: Light, camera: &View) -> Light {
        match self {
            Self::Scene => own,
            Self::Out => Light { color: Vec3::ZERO, ambient: Vec3::ZERO, ..own },
            Self::Ambient => Light { color: Vec3::ZERO, ambient: Vec3::ONE, ..own },
            Self::From(side) => Light {
                toward: camera.to_world.transform_vector3(side),
                color: Vec3::ONE,
                ambient: Vec3::ZERO,
                is_six_way: true,
            },
        }
    }
}
