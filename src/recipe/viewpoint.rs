//! What `scene.directions` and the camera's angle turn. In a stack, what has depth follows them,
//! and what is flat keeps facing the viewer.

use super::{Camera, MeshChoice, Recipe, Scene};

impl Scene {
    /// The keys by which it is seen from elsewhere than the front.
    pub fn turning_keys(&self) -> impl Iterator<Item = &'static str> {
        let camera = self.camera.clone().unwrap_or_default();
        let keys = [
            ("scene.directions", self.directions > 1),
            ("scene.camera.pitch", camera.pitch.is_some()),
            ("scene.camera.yaw", camera.yaw.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key))
    }

    pub fn is_turned(&self) -> bool {
        self.turning_keys().next().is_some()
    }
}

impl Recipe {
    /// Whether its effect is drawn on one quad.
    pub fn is_quad(&self) -> bool {
        self.mesh == MeshChoice::Quad
            && self.particles.is_none()
            && self.fluid.is_none()
            && !self.is_assembly
    }

    /// Whether that is a quad that is never tilted.
    pub fn is_flat(&self) -> bool {
        let mut turns = self.scene.rotation.values().chain(self.scene.spin.values());
        self.is_quad() && turns.all(|&[x, y, _]| [x, y] == [0.0; 2])
    }

    /// The scene of its own effect, which in a stack is one more layer.
    pub fn own_scene(&self) -> Scene {
        let mut scene = self.scene.clone();
        if !self.layers.is_empty() && self.is_flat() && scene.is_turned() {
            let head_on = |camera| Camera { pitch: None, yaw: None, ..camera };
            let frames_it = |camera: &Camera| {
                Camera { orthographic: None, ..camera.clone() } != Camera::default()
            };
            (scene.directions, scene.camera) = (1, scene.camera.map(head_on).filter(frames_it));
        }
        scene
    }
}
