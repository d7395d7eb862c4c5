//! The `[scene]` table: what the shader is drawn on, and how that is seen and lit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Animated, BadValue, Color, FileName, Node, Shorthand, TextureParam};
use crate::diagnostic::Result;

/// For positions, scales and distances, so that their products stay finite.
const MAX_LENGTH: f32 = 1e9;
const MAX_DIRECTIONS: u32 = 360;

/// What the shader is drawn on, and how that is seen and lit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// "quad", "sphere", "cube", "cylinder", "torus", "planet", or an .obj, .fbx, .gltf or .glb file.
    #[serde(skip_serializing)]
    mesh: Option<String>,
    /// Without one, a still quad fills the frame, and anything else is framed to fit.
    pub camera: Option<Camera>,
    pub light: Light,
    /// Bakes the clip this many times, with the scene turned about the vertical in equal steps.
    #[serde(skip_serializing_if = "is_one")]
    pub directions: u32,
    pub position: Animated<[f32; 3]>,
    /// Degrees about x, y and z, applied as in Unity: z first, then x, then y.
    pub rotation: Animated<[f32; 3]>,
    /// One number, or one for each axis.
    pub scale: Animated<Shorthand<f32, [f32; 3]>>,
    /// Turns about the mesh's own x, y and z over the clip.
    pub spin: Animated<[f32; 3]>,
    /// A prefab and the camera fly together at this velocity, so its trails stream behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub travel: Option<[f32; 3]>,
    /// The height of the floor that stands in for the world, where a prefab's particles collide with that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<f32>,
    /// Multiplies the mesh's vertex colours, as a particle's or a sprite's colour does.
    pub vertex_color: Option<Animated<Color>>,
    /// The z and w of TEXCOORD0, where a particle system's custom vertex streams begin.
    pub uv0_zw: Option<Animated<[f32; 2]>>,
    /// TEXCOORD1 at every vertex, for a particle system's custom vertex streams.
    pub uv1: Option<Animated<[f32; 4]>>,
    /// What GrabPass and the opaque texture see: a colour, an image's path, or a texture's table.
    #[schemars(with = "Option<Shorthand<String, TextureParam>>")]
    pub backdrop: Option<TextureParam>,
}

fn is_one(count: &u32) -> bool {
    *count == 1
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum MeshChoice {
    #[default]
    Quad,
    Primitive(String),
    Planet,
    File(FileName),
}

impl MeshChoice {
    pub fn read(written: Option<&Node>, has_planet: bool) -> Result<Self> {
        let Some(written) = written else {
            return Ok(if has_planet { Self::Planet } else { Self::Quad });
        };
        Ok(match written.text().unwrap_or_default() {
            "quad" => Self::Quad,
            "planet" => Self::Planet,
            path if path.contains('.') => Self::File(written.file_name()?),
            name => Self::Primitive(name.to_owned()),
        })
    }
}

/// Unless it is turned, it stands at (0, 0, -distance) and looks along +Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// By default, near enough that the mesh fits over the whole clip.
    pub distance: Option<Animated<f32>>,
    /// The vertical field of view, in degrees. By default 30.
    pub fov: Option<Animated<f32>>,
    /// Sees without perspective. `size` implies it.
    pub orthographic: Option<bool>,
    /// Half the height of an orthographic view, as in Unity. By default, what fits.
    pub size: Option<Animated<f32>>,
    /// The fraction of the frame left clear on each side when the mesh is framed to fit.
    pub margin: f32,
    /// Degrees that it looks down by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pitch: Option<f32>,
    /// Degrees that it turns to the right by, as it goes round the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yaw: Option<f32>,
}

/// One directional light, and light from all around.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    /// The direction from the surface to the light.
    pub toward: Animated<[f32; 3]>,
    pub color: Animated<Color>,
    pub intensity: Animated<f32>,
    /// The intensity of the light from all around.
    pub ambient: Animated<f32>,
    pub ambient_color: Animated<Color>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            mesh: None,
            camera: None,
            light: Light::default(),
            directions: 1,
            position: [0.0; 3].into(),
            rotation: [0.0; 3].into(),
            scale: Shorthand::Short(1.0).into(),
            spin: [0.0; 3].into(),
            travel: None,
            floor: None,
            vertex_color: None,
            uv0_zw: None,
            uv1: None,
            backdrop: None,
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            distance: None,
            fov: None,
            orthographic: None,
            size: None,
            margin: 0.04,
            pitch: None,
            yaw: None,
        }
    }
}

impl Default for Light {
    fn default() -> Self {
        Self {
            toward: [-0.5, 0.6, -0.62].into(),
            color: Color::WHITE.into(),
            intensity: 1.0.into(),
            ambient: 0.15.into(),
            ambient_color: Color::WHITE.into(),
        }
    }
}

impl Scene {
    /// Whether nothing places the mesh or the camera, so that a quad fills the frame.
    pub fn is_at_rest(&self) -> bool {
        let is_unmoved = self.position.at(0.0) == [0.0; 3] && self.rotation.at(0.0) == [0.0; 3];
        self.camera.is_none() && self.directions == 1 && is_unmoved && !self.is_animated()
    }

    /// Its camera, without perspective unless it asks for that.
    pub fn orthographic_by_default(&self) -> Camera {
        let mut camera = self.camera.clone().unwrap_or_default();
        if camera.fov.is_none() && camera.distance.is_none() {
            camera.orthographic.get_or_insert(true);
        }
        camera
    }

    /// Whether the scale may turn the mesh into its mirror image during the clip.
    pub fn may_flip(&self) -> bool {
        self.scale.is_animated()
            && self.scale.keys().flat_map(|(_, scale)| scale.each()).any(|factor| factor < 0.0)
    }

    /// Whether the mesh moves during the clip.
    pub fn is_animated(&self) -> bool {
        let spins = self.spin.values().any(|turns| *turns != [0.0; 3]);
        spins
            || self.position.is_animated()
            || self.rotation.is_animated()
            || self.scale.is_animated()
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::outside("directions", [self.directions], 1..=MAX_DIRECTIONS)?;
        let lengths = -MAX_LENGTH..=MAX_LENGTH;
        BadValue::outside("position", self.position.values().flatten().copied(), lengths.clone())?;
        BadValue::outside("scale", self.scale.values().flat_map(|scale| scale.each()), lengths)?;
        BadValue::outside("travel", self.travel.into_iter().flatten(), -1e6..=1e6)?;
        if let Some(backdrop) = &self.backdrop {
            let is_plain = backdrop.tiling.is_none() && backdrop.offset.is_none();
            BadValue::unless(
                is_plain,
                "backdrop",
                "a backdrop fills the frame: it takes no `tiling` or `offset`",
            )?;
        }
        let light = &self.light;
        let has_direction = light.toward.values().all(|toward| *toward != [0.0; 3]);
        BadValue::unless(has_direction, "light.toward", "[0, 0, 0] is not a direction")?;
        BadValue::outside("light.intensity", light.intensity.values().copied(), 0.0..=1e6)?;
        BadValue::outside("light.ambient", light.ambient.values().copied(), 0.0..=1e6)?;
        self.camera.as_ref().map_or(Ok(()), Camera::validate)
    }
}

impl Light {
    pub fn is_animated(&self) -> bool {
        self.toward.is_animated()
            || [&self.color, &self.ambient_color].into_iter().any(Animated::is_animated)
            || [&self.intensity, &self.ambient].into_iter().any(Animated::is_animated)
    }
}

impl Camera {
    pub fn turn(&self) -> glam::Quat {
        let [pitch, yaw] =
            [self.pitch, self.yaw].map(|degrees| degrees.unwrap_or(0.0).to_radians());
        glam::Quat::from_euler(glam::EulerRot::YXZ, yaw, pitch, 0.0)
    }

    pub fn is_orthographic(&self) -> bool {
        self.orthographic.unwrap_or(self.size.is_some())
    }

    pub fn is_animated(&self) -> bool {
        [&self.distance, &self.fov, &self.size].into_iter().flatten().any(Animated::is_animated)
    }

    fn validate(&self) -> Result<(), BadValue> {
        for (key, value, limits) in [
            ("camera.distance", &self.distance, 0.0..=MAX_LENGTH),
            ("camera.fov", &self.fov, 0.01..=179.0),
            ("camera.size", &self.size, 0.000_001..=MAX_LENGTH),
        ] {
            BadValue::outside(key, value.iter().flat_map(Animated::values).copied(), limits)?;
        }
        BadValue::outside("camera.margin", [self.margin], -1.0..=0.49)?;
        BadValue::outside("camera.pitch", self.pitch, -90.0..=90.0)?;
        BadValue::outside("camera.yaw", self.yaw, -360.0..=360.0)?;
        let flat = self.is_orthographic();
        let rule = "an orthographic camera has a `size`, not a `fov`";
        BadValue::unless(!flat || self.fov.is_none(), "camera.fov", rule)?;
        let rule = "a perspective camera has a `fov`, not a `size`";
        BadValue::unless(flat || self.size.is_none(), "camera.size", rule)
    }
}
