//! Drawing alone: from a parsed shader to 8-bit sRGB pixels in memory.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use flipbake::internals::bake::Plan;
use flipbake::internals::finish::{Form, Rgba8, Storage, store};
use flipbake::internals::load::Library;
use flipbake::internals::math::{self, Backend};
use flipbake::internals::render::Clip;
use flipbake::internals::scene::Map;
use flipbake::internals::threads::workers;
use rayon::prelude::*;

use crate::cases::{Case, FRAMES, SIDE};
use crate::{answer, best_of, heading, seconds};

/// For each side. Five passes are over so soon that one disturbance can spoil them all.
const PROCESSES: usize = 2;

pub fn best_pass(recipe: &Path) -> f64 {
    let job = Library::new().first_job(recipe, &[]).unwrap();
    let scene = Plan::new(&job, &workers(None).unwrap()).unwrap().scene;
    // As the command does, so that glibc keeps frame-sized blocks.
    drop(black_box(Vec::<u8>::with_capacity(24 << 20)));
    best_of(5, |_| {
        seconds(|| {
            // Timed, since a new clip computes the time-free values. It generates native code too.
            let clip = Clip::new(&scene, Map::Color).unwrap();
            (0..scene.timeline.frames()).into_par_iter().for_each(|index| {
                let frame = clip.frame(index).unwrap().frame;
                black_box(store::<Rgba8>(&frame, Storage { form: Form::Straight, srgb: true }));
            });
        })
    })
}

/// A column's title, its back end, and whether it runs native code.
fn engines() -> Vec<(String, &'static str, bool)> {
    let names: Vec<_> = Backend::available().into_iter().rev().map(Backend::name).collect();
    let vector_units = names.iter().filter(|&&name| name != "portable");
    let native = vector_units.map(|&name| (name.to_owned(), name, true));
    let narrowest = names[names.len().saturating_sub(2)];
    native.chain([(format!("interpreter, {narrowest}"), narrowest, false)]).collect()
}

pub fn print(cases: &[Case]) {
    let engines = engines();
    let titles: Vec<_> = engines.iter().map(|engine| &engine.0[..]).collect();
    heading(&format!("Shading, Mpx/s | llvmpipe | {}", titles.join(" | ")));
    let rate = |seconds: f64| (SIDE * SIDE * FRAMES) as f64 / seconds / 1e6;
    let mut logs = vec![0.0; engines.len()];
    for case in cases {
        let peer = case.peer.as_ref().map(|peer| best_of(PROCESSES, |_| peer.run(None).shade));
        print!(
            "| {} | {} |",
            case.name,
            peer.map_or("-".into(), |peer| format!("{:.0}", rate(peer)))
        );
        for (&(_, backend, native), log) in engines.iter().zip(&mut logs) {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command
                .env("FLIPBAKE_BACKEND", backend)
                .env("FLIPBAKE_NATIVE", if native { "1" } else { "0" });
            command.arg("--shade").arg(&case.recipe);
            let own = best_of(PROCESSES, |_| answer(&mut command));
            *log += math::log2((peer.unwrap_or(own) / own) as f32) / cases.len() as f32;
            let ratio = peer.map_or(String::new(), |peer| format!(" ({:.2}×)", peer / own));
            print!(" {:.0}{ratio} |", rate(own));
        }
        println!();
    }
    if cases.iter().all(|case| case.peer.is_some()) {
        let means: Vec<_> =
            logs.into_iter().map(|log| format!("{:.2}×", math::exp2(log))).collect();
        println!("| geometric mean | | {} |", means.join(" | "));
    }
}
