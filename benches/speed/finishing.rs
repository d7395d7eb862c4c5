//! Each finishing step on one core, on small and large frames.

use std::hint::black_box;
use std::time::{Duration, Instant};

use flipbake::internals::finish::motion::{Draw, Footage};
use flipbake::internals::finish::{
    self, Form, Grid, Look, PaletteMap, Rgba8, Rgba16, RgbaHalf, Storage, Surveyor, store,
};
use flipbake::internals::math::sin;
use flipbake::internals::picture::{ColorSpace, Frame};
use flipbake::internals::recipe::{FrameSettings, NormalMap};

const SIDES: [usize; 3] = [64, 256, 2048];
const STRAIGHT: Storage = Storage { form: Form::Straight, srgb: true };

/// A soft, rippling blob that drifts to the right.
fn blob(side: usize, time: f32) -> Frame {
    Frame::from_fn(side, side, |x, y| {
        let (x, y) = (x as f32 / side as f32 - 0.4 - 0.2 * time, y as f32 / side as f32 - 0.5);
        let ripple = 0.5 + 0.5 * sin(60.0 * x + 4.0 * sin(25.0 * y + 6.0 * time));
        let alpha = (2.0 - 6.0 * (x * x + y * y).sqrt()).clamp(0.0, 1.0);
        [alpha, alpha * ripple, 0.2 * alpha * ripple, alpha]
    })
}

/// The best time of `work`, each run on a fresh copy of `input`.
fn best<In: Clone, Out>(input: &In, work: impl Fn(&mut In) -> Out) -> Duration {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(150) {
        let mut input = input.clone();
        let start = Instant::now();
        black_box(work(&mut input));
        best = best.min(start.elapsed());
    }
    best
}

fn row(name: &str, time: impl Fn(&Frame) -> Duration) {
    let times = SIDES.map(|side| time(&blob(side, 0.0)).as_secs_f64() * 1e9 / (side * side) as f64);
    println!("| {name} | {:.2} | {:.2} | {:.2} |", times[0], times[1], times[2]);
}

fn look(name: &str, keys: &str) {
    row(name, |frame| {
        let settings: FrameSettings =
            toml::from_str(&format!("size = {}\n{keys}", frame.width)).unwrap();
        let mut look = Look::new(&settings, ColorSpace::Linear);
        let ramp: Vec<_> = (0..16).map(|step| [255, step * 17, step * 8]).collect();
        look.palette =
            settings.palette.map(|_| PaletteMap::new(&ramp, settings.dither, ColorSpace::Linear));
        best(frame, |frame| look.apply(frame, 0.0))
    });
}

fn motion(frame: &Frame) -> Duration {
    const FRAMES: usize = 4;
    let footage = Footage::new(FRAMES, true, [frame.width; 2], 0, true);
    let at = |index: f64| blob(frame.width, index as f32 / 16.0);
    let draw = || -> Draw {
        Box::new(|index, take| {
            take(&at(index));
            Ok(())
        })
    };
    let key = |index| footage.key(index, &at(index as f64), &draw()).unwrap();
    let keys: Vec<_> = (0..FRAMES).map(key).collect();
    best(&keys, |keys| footage.fit(std::mem::take(keys), draw())) / FRAMES as u32
}

pub fn print() {
    crate::heading("Finishing, ns a pixel | 64² | 256² | 2048²");
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(rows);
}

fn rows() {
    row("8-bit sRGB", |frame| best(&(), |()| store::<Rgba8>(frame, STRAIGHT)));
    row("16-bit sRGB", |frame| best(&(), |()| store::<Rgba16>(frame, STRAIGHT)));
    let light = Storage { form: Form::Premultiplied, srgb: false };
    row("half float", |frame| best(&(), |()| store::<RgbaHalf>(frame, light)));
    row("bleed", |frame| best(&store::<Rgba8>(frame, STRAIGHT), finish::bleed));
    row("checks", |frame| {
        best(&(), |()| {
            let mut surveyor = Surveyor::new(frame.height);
            surveyor.add(frame);
            surveyor.finish()
        })
    });
    row("trim box", |frame| best(&store(frame, STRAIGHT), |cell| cell.bounds(Rgba8(0))));
    let channels = String::from("al01").try_into().ok();
    row("channels", |frame| {
        best(&store::<Rgba8>(frame, STRAIGHT), |cell| finish::map_channels(cell.clone(), channels))
    });
    look("glow", "glow = 1.0");
    look("tone map", "tone_map = \"neutral\"");
    look("edge fade", "edge_fade = 0.1");
    look("16 colours, dithered", "palette = 16\ndither = 1.0\nhard_alpha = true");
    let grid = Grid { columns: 1, rows: 1 };
    row("mip chain", |frame| {
        best(&store(frame, STRAIGHT), |cell| finish::mip_chain(cell, grid, STRAIGHT))
    });
    row("normals", |frame| {
        best(&(), |()| finish::normals_from_height(frame, NormalMap::default(), false))
    });
    row("motion vectors", motion);
}
