//! Finds the uniforms that can change the picture.

use super::Flow;
use crate::diagnostic::Result;
use crate::ir::{Bindings, Bound, Node, Pass, Uniform};
use crate::picture::Texture;

/// Bindings of which nothing folds.
struct Unknown;

impl Bindings for Unknown {
    fn uniform(&self, _: &Uniform) -> Bound<f64> {
        Bound { value: 0.0, animated: true }
    }

    fn texture(&self, _: &str) -> Bound<Texture> {
        Bound { value: Texture::from_rows([2, 2], |_, _| {}), animated: true }
    }
}

/// Those that reach an output for some values of the others.
pub fn live_uniforms(passes: &[Pass]) -> Result<Vec<Uniform>> {
    let flow = Flow::new(passes, &Unknown)?;
    let uniform = |(_, node): (_, &Node)| match *node {
        Node::Uniform(index) => Some(flow.kernel.animated[index as usize].clone()),
        _ => None,
    };
    Ok(flow.live_nodes().filter_map(uniform).collect())
}
