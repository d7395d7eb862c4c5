//! The children as an editor lists them.

use glam::{EulerRot, Quat, Vec4};

use super::hierarchy::Hierarchy;
use crate::frontends::Child;

/// The numbers of a particle system that are most often tuned, and their names in the inspector.
const TUNED: [(&str, &str); 8] = [
    ("startDelay.scalar", "Start delay"),
    ("lengthInSec", "Duration"),
    ("InitialModule.startLifetime.scalar", "Start lifetime"),
    ("InitialModule.startSpeed.scalar", "Start speed"),
    ("InitialModule.startSize.scalar", "Start size"),
    ("InitialModule.gravityModifier.scalar", "Gravity modifier"),
    ("EmissionModule.rateOverTime.scalar", "Rate over time"),
    ("simulationSpeed", "Simulation speed"),
];

pub fn children(hierarchy: &Hierarchy) -> Vec<Child> {
    let mut namesakes = rustc_hash::FxHashMap::<_, usize>::default();
    hierarchy.children.iter().for_each(|it| *namesakes.entry(&it.name).or_default() += 1);
    let outline = |(index, child): (usize, &super::hierarchy::Child)| {
        let parts = if namesakes[&child.name] > 1 { usize::MAX } else { 1 };
        let mut path: Vec<_> = hierarchy.ancestry(index).take(parts).map(|it| &*it.name).collect();
        path.reverse();
        let (position, turn, scale) = child.at_rest();
        let (y, x, z) = Quat::from_vec4(turn.normalize_or(Vec4::W)).to_euler(EulerRot::YXZ);
        let system = child.component("ParticleSystem");
        let number = |&(path, label)| Some((path, label, system?.property(path)?.number()?));
        Child {
            key: path.join("/"),
            name: child.name.clone(),
            parent: child.parent,
            enabled: child.is_active,
            position: position.into(),
            rotation: [x, y, z].map(|angle| (angle.to_degrees() * 1000.0).round() / 1000.0),
            scale: scale.into(),
            properties: TUNED.iter().filter_map(number).collect(),
        }
    };
    hierarchy.children.iter().enumerate().map(outline).collect()
}
