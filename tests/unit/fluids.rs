//! Which changes to a recipe need a new simulation.

use std::sync::Arc;

use super::plan_of;
use crate::load::Library;
use crate::recipe::Override;

#[test]
fn only_what_reaches_the_gas_simulates_again() {
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/fluids/gas.toml");
    let mut library = Library::new();
    let mut simulation = |setting: &str| {
        library.forget_files();
        let overrides: [Override; 2] =
            ["fluid.buoyancy=_Rise", setting].map(|it| it.parse().unwrap());
        let plan = plan_of(&library.first_job(recipe.as_ref(), &overrides).unwrap()).unwrap();
        plan.scene.stage.draws[0].material.fluid.clone().unwrap()
    };
    let first = simulation("name=first");
    for look in [
        "params._Show=2",
        "frame.size=64",
        "time.frames=9",
        "scene.light.intensity=2",
        "scene.directions=4",
    ] {
        assert!(Arc::ptr_eq(&first, &simulation(look)), "{look}");
    }
    for change in
        ["params._Rise=2", "seed=3", "fluid.cells=24", "time.duration=2", "time.loop=true"]
    {
        assert!(!Arc::ptr_eq(&first, &simulation(change)), "{change}");
    }
}
