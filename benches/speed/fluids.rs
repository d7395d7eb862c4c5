//! Whole bakes of a fluid, by its cells and its steps.

use std::path::Path;

use crate::heading;
use crate::scaling::bake_with;

/// A ball that burns in a cube from the first frame on, at 24 steps a second, as in Blender's Quick Smoke.
const BURNING_BALL: &str =
    "time.loop = false\nframe.size = 256\n[fluid]\nsize = 4\nsteps = 24\nfade = 0
emitters.ball = { position = [0, -1.2, 0], size = 1, fuel = 1, soot = 1 }";

pub fn print(scratch: &Path) {
    let (recipe, cores) = (scratch.join("ball.toml"), rayon::current_num_threads());
    std::fs::write(&recipe, BURNING_BALL).unwrap();
    heading("Fluid, at 256² | Cells | Frames | Seconds");
    let ball = recipe.to_str().unwrap();
    for (name, effect) in
        [("a burning ball", ball), ("campfire", "campfire"), ("fireball", "fireball")]
    {
        for (cells, frames) in [(64, 32), (64, 64), (128, 32), (128, 64)] {
            let mut settings =
                vec![format!("fluid.cells={cells}"), format!("time.frames={frames}")];
            settings.push(if effect == ball { "time.fps=24" } else { "frame.size=256" }.into());
            let settings: Vec<_> = settings.iter().map(String::as_str).collect();
            println!(
                "| {name} | {cells} | {frames} | {:.2} |",
                bake_with(effect, &settings, cores, scratch)
            );
        }
    }
}
