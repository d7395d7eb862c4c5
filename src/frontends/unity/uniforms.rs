//! The uniforms and textures that Unity itself gives every shader.

use std::sync::Arc;

use glam::Vec4;

use crate::frontends::normals;
use crate::picture::Texture;
use crate::recipe::{Animated, Param, Recipe};
use crate::scene::Value::{ByComponent, Clock, Constant, Matrix, Vector};
use crate::scene::{Driver, Material, Moment, TextureBinding, Value};

const OBJECT: &[Driver] = &[Driver::Object];
const CAMERA: &[Driver] = &[Driver::Camera];
const BOTH: &[Driver] = &[Driver::Object, Driver::Camera];
const LIGHT: &[Driver] = &[Driver::Light];

/// Only `_Time` follows the clock: the include files derive the rest.
pub fn built_in(name: &str) -> Option<Value> {
    Some(match name {
        "_Time" => Clock([1.0 / 20.0, 1.0, 2.0, 3.0]),
        "unity_DeltaTime" => Vector(&[], |m| {
            let step = m.timeline.fps().recip() as f32;
            Vec4::new(step, 1.0 / step, step, 1.0 / step)
        }),
        "unity_ObjectToWorld" => Matrix(OBJECT, |m| m.object_to_world),
        "unity_WorldToObject" => Matrix(OBJECT, |m| m.object_to_world.inverse()),
        "unity_WorldTransformParams" => {
            Vector(OBJECT, |m| Vec4::W * m.object_to_world.determinant().signum())
        }
        "unity_MatrixV" => Matrix(CAMERA, |m| m.camera.world_to_view()),
        "unity_MatrixInvV" => Matrix(CAMERA, |m| m.camera.world_to_view().inverse()),
        "unity_CameraProjection" | "glstate_matrix_projection" => {
            Matrix(CAMERA, |m| m.camera.projection())
        }
        "unity_CameraInvProjection" => Matrix(CAMERA, |m| m.camera.projection().inverse()),
        "unity_MatrixVP" => Matrix(CAMERA, |m| m.camera.world_to_clip()),
        "unity_MatrixInvVP" => Matrix(CAMERA, |m| m.camera.world_to_clip().inverse()),
        "unity_CameraToWorld" => Matrix(CAMERA, |m| m.camera.to_world),
        "unity_WorldToCamera" => Matrix(CAMERA, |m| m.camera.to_world.inverse()),
        "unity_MatrixMVP" => Matrix(BOTH, |m| m.camera.world_to_clip() * m.object_to_world),
        "unity_MatrixMV" => Matrix(BOTH, |m| m.object_to_view()),
        "unity_MatrixTMV" => Matrix(BOTH, |m| m.object_to_view().transpose()),
        "unity_MatrixITMV" => normals::matrix(),
        "_WorldSpaceCameraPos" => Vector(CAMERA, |m| m.camera.to_world.w_axis),
        "_ProjectionParams" => {
            Vector(CAMERA, |m| Vec4::new(1.0, m.camera.near, m.camera.far, 1.0 / m.camera.far))
        }
        "_ZBufferParams" => Vector(CAMERA, |m| {
            let (ratio, far) = (m.camera.far / m.camera.near, m.camera.far);
            Vec4::new(1.0 - ratio, ratio, (1.0 - ratio) / far, ratio / far)
        }),
        "unity_OrthoParams" => Vector(CAMERA, |m| {
            let [width, height] = m.camera.half_extent;
            Vec4::new(width, height, 0.0, f32::from(m.camera.orthographic))
        }),
        "_ScreenParams" => Vector(&[], |m| {
            let [width, height] = m.size.map(|pixels| pixels as f32);
            Vec4::new(width, height, 1.0 + 1.0 / width, 1.0 + 1.0 / height)
        }),
        "_WorldSpaceLightPos0" | "_MainLightPosition" => {
            Vector(LIGHT, |m| m.light.toward.normalize_or_zero().extend(0.0))
        }
        "_LightColor0" | "_MainLightColor" => Vector(LIGHT, |m| m.light.color.extend(1.0)),
        "unity_AmbientSky" => Vector(LIGHT, |m| m.light.ambient.extend(1.0)),
        "flipbake_IsSixWay" => Vector(LIGHT, |m| Vec4::splat(m.light.is_six_way.into())),
        // What Unity's sprite and UI renderers set.
        "_RendererColor" | "unity_SpriteColor" | "_Flip" => Constant([1.0; 4]),
        "unity_SpriteProps" => Constant([1.0, 1.0, 0.0, 0.0]),
        "_ClipRect" => Constant([-32767.0, -32767.0, 32767.0, 32767.0]),
        "_FlipbakeClip" => {
            let [progress, fixed] = [&[Driver::Progress][..], &[]].map(|by| Vector(by, clip));
            ByComponent([progress, fixed.clone(), fixed.clone(), fixed].into())
        }
        _ => return None,
    })
}

/// The clip's progress from 0 to 1, then its duration, its start and its number of frames.
fn clip(&Moment { timeline, progress, .. }: &Moment) -> Vec4 {
    let clip = [progress, timeline.duration(), timeline.time().start, timeline.frames() as f64];
    clip.map(|number| number as f32).into()
}

/// Gives a value to each of `uniforms` that Unity would set.
pub fn provide<'a>(
    uniforms: impl Iterator<Item = &'a str>,
    backdrops: &[String],
    recipe: &Recipe,
    material: &mut Material,
) {
    add_textures(material);
    normals::provide(material);
    for name in uniforms.filter(|name| !recipe.params.contains_key(*name)) {
        let value = built_in(name).or_else(|| about_texture(name, backdrops, recipe, material));
        // A property's default stands in for a constant, but not for the scene.
        let has_default = material.values.contains_key(name);
        let value = value.filter(|value| !has_default || !value.drivers(0).is_empty());
        material.values.extend(value.map(|value| (name.to_owned(), value)));
    }
}

/// The vectors that Unity sets beside each texture.
fn about_texture(
    name: &str,
    backdrops: &[String],
    recipe: &Recipe,
    material: &Material,
) -> Option<Value> {
    let keys = |keys: Option<Animated<Vec<f64>>>, default| {
        keys.map_or(Constant([default; 4]), |keys| Value::Keys { keys, stride: 4, decode: None })
    };
    Some(match name.rsplit_once('_')? {
        (texture, "ST") => {
            let (tiling, offset) = match recipe.params.get(texture) {
                Some(Param::Texture(it)) => (it.tiling.as_ref(), it.offset.as_ref()),
                _ => (None, None),
            };
            let tiling =
                keys(tiling.map(|keys| keys.map(|key| key.pair().map(f64::from).into())), 1.0);
            let offset = keys(
                offset.map(|keys| keys.map(|&[u, v]| vec![0.0, 0.0, u.into(), v.into()])),
                0.0,
            );
            ByComponent([tiling.clone(), tiling, offset.clone(), offset].into())
        }
        (name, "TexelSize") => {
            let texture = material.textures.get(name).map(|bound| &bound.texture);
            // One colour stands in for a picture of the frame's size, as a backdrop does.
            let is_backdrop =
                backdrops.iter().any(|it| it == name) && !recipe.params.contains_key(name);
            let size = texture.filter(|it| !it.is_solid() && !is_backdrop).map(Texture::size);
            let frame = recipe.frame.picture().map(|side| side as u32);
            let [width, height] = size.unwrap_or(frame).map(|side| side as f32);
            Constant([1.0 / width, 1.0 / height, width, height])
        }
        (_, "HDR") => Constant([1.0, 1.0, 0.0, 0.0]),
        _ => return None,
    })
}

/// What Unity's own textures hold in a scene with nothing else in it.
fn add_textures(material: &mut Material) {
    let sky = |moment: &Moment| Ok(Texture::solid(moment.light.ambient.extend(1.0).into()));
    let solid = |color| TextureBinding::from(Texture::solid(color));
    let sky = TextureBinding { animation: Some((LIGHT, Arc::new(sky))), ..solid([0.0; 4]) };
    for (names, binding) in [
        (&["_CameraDepthTexture", "_LastCameraDepthTexture"][..], solid([1.0; 4])),
        // Facing the camera, at the far plane.
        (&["_CameraDepthNormalsTexture"], solid([0.5, 0.5, 1.0, 0.0])),
        (&["_CameraNormalsTexture", "_CameraMotionVectorsTexture"], solid([0.0; 4])),
        (&["unity_SpecCube0", "unity_SpecCube1"], sky),
    ] {
        for &name in names {
            material.textures.entry(name.to_owned()).or_insert_with(|| binding.clone());
        }
    }
}
