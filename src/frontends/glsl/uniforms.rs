//! The uniforms that a viewer sets, and the others as parameters.

use std::collections::HashSet;

use super::compile::is_ours;
use super::document::CHANNELS;
use super::pass::TabPass;
use crate::frontends::interface;
use crate::lang::Interface;
use crate::picture::ColorSpace;
use crate::recipe::{AlphaFrom, Recipe};
use crate::scene::{Control, Driver, Material, Parameter, Value};

/// Steps a second.
pub const FRAME_RATE: f64 = 60.0;

/// Under the names of Shadertoy, then glslViewer, then GLSL Sandbox.
fn built_in(name: &str, [width, height]: [f32; 2]) -> Option<Value> {
    let number = |number: f64| Value::Constant([number as f32; 4]);
    Some(match name {
        "iResolution" | "u_resolution" | "resolution" => Value::Constant([width, height, 1.0, 0.0]),
        "iTime" | "iGlobalTime" | "u_time" | "time" => Value::Clock([1.0; 4]),
        "iFrame" | "u_frame" => Value::Step(FRAME_RATE),
        "iTimeDelta" | "u_delta" => number(FRAME_RATE.recip()),
        "iFrameRate" => number(FRAME_RATE),
        "iSampleRate" => number(44_100.0),
        "u_pixelDensity" => number(1.0),
        _ => return None,
    })
}

/// Whether a uniform gets a value unless the recipe gives one. `samplers` are declared with it.
pub fn is_provided(name: &str, samplers: &HashSet<&str>) -> bool {
    built_in(name, [0.0; 2]).is_some()
        || name == "iChannelResolution"
        || name.strip_suffix("Resolution").is_some_and(|sampler| samplers.contains(sampler))
}

/// GLSL has no hints, so a colour is told by its name.
pub fn parameter(uniform: &Interface) -> Parameter {
    let mut parameter = interface::parameter(uniform);
    let name = uniform.name.to_lowercase();
    let is_color = ["color", "colour", "tint"].iter().any(|word| name.contains(word));
    if is_color && !parameter.hidden && matches!(&*uniform.type_name, "vec3" | "vec4") {
        parameter.control = Control::Color;
        if uniform.type_name == "vec3" {
            parameter.default[3] = 1.0;
        }
    }
    // The shader's colours are in sRGB, whatever the target's are.
    parameter.decode = Some(std::convert::identity);
    parameter
}

/// Whether `effects` and the preview show it.
pub fn is_offered(uniform: &Interface, is_read: bool) -> bool {
    is_read || !is_ours(&uniform.place)
}

/// `material` has the recipe's values and the pass's textures. A buffer has no mesh.
pub fn provide(pass: &TabPass, is_buffer: bool, recipe: &Recipe, material: &mut Material) {
    let frame @ [width, height] = recipe.frame.picture().map(|side| side as f32);
    let size_of = |name: &str| {
        let texture = material.textures.get(name).map(|it| &it.texture).filter(|it| !it.is_solid());
        texture.map_or([width, height, 1.0], |it| it.layout().extent().map(|side| side as f32))
    };
    let switch = |on: bool| Value::Constant([f32::from(on); 4]);
    let to_clip = Value::Matrix(&[Driver::Object, Driver::Camera], |moment| {
        moment.camera.world_to_clip() * moment.object_to_world
    });
    let is_linear = recipe.frame.color_space.unwrap_or_default() == ColorSpace::Linear;
    let sizes: Vec<_> = CHANNELS.into_iter().flat_map(size_of).map(f64::from).collect();
    let mut values: Vec<(String, Value)> = vec![
        ("flipbake_ObjectToClip".into(), to_clip),
        ("_Time".into(), Value::Clock([0.05, 1.0, 2.0, 3.0])),
        ("flipbake_Size".into(), Value::Constant([width, height, 0.0, 0.0])),
        ("flipbake_FillsFrame".into(), switch(is_buffer || fills_frame(recipe))),
        ("flipbake_IsParticle".into(), switch(!is_buffer && recipe.particles.is_some())),
        ("flipbake_IsGlowingParticle".into(), switch(!is_buffer && particles_glow(recipe))),
        ("flipbake_IsLinear".into(), switch(!is_buffer && is_linear)),
        ("iChannelResolution".into(), Value::Keys { keys: sizes.into(), stride: 3, decode: None }),
    ];
    for name in pass.channels.iter().map(|channel| &channel.name) {
        let [width, height, depth] = size_of(name);
        values.push((format!("{name}Resolution"), Value::Constant([width, height, depth, 0.0])));
    }
    for Interface { name, .. } in &pass.code.uniforms {
        values.extend(built_in(name, frame).map(|value| (name.clone(), value)));
    }
    material
        .values
        .extend(values.into_iter().filter(|(name, _)| !recipe.params.contains_key(name)));
}

/// Alpha is taken from the finished frame, by when one particle's black would hide another.
pub fn particles_glow(recipe: &Recipe) -> bool {
    recipe.particles.is_some() && recipe.frame.alpha_from == AlphaFrom::Brightness
}

fn fills_frame(recipe: &Recipe) -> bool {
    let scene = recipe.own_scene();
    recipe.is_quad() && scene.is_at_rest() && scene.scale.at(0.0).each().iter().all(|&by| by > 0.0)
}
