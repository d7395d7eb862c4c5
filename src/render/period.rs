//! `duration = "loop"`: the shader's code proposes a period, and drawing confirms and shortens it.

use rayon::prelude::*;

use super::Take;
use super::feedback::{self, Clock};
use super::probe::{Difference, Probe};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::analysis::{common_period, frequencies};
use crate::ir::{Bindings, Pass, Uniform};
use crate::math::GOLDEN_STEP;
use crate::picture::Frame;
use crate::recipe::Time;
use crate::scene::{Driver, Feedback, Layer, Map, Material, Scene, Stage, Timeline, Value};

/// Keys and spins follow the clip whatever its length, so they are held still, at a progress where
/// they are unlikely to hide the effect.
const HELD_AT: f64 = 0.382;

/// Enough to confirm a proposal, and to see that no part of it is a period too.
const GLANCE: Scrutiny = Scrutiny { side: 32, moments: 12 };
/// For any other verdict, since small or few pictures may be alike by chance.
const STUDY: Scrutiny = Scrutiny { side: 128, moments: 32 };
/// Where a speed is not a constant, the true period may be some times the proposed one.
const MOST_MULTIPLES: u32 = 10;
/// Symmetry shortens a period: `abs(sin(t))` by 2, a turning star by its number of points.
const SYMMETRIES: [f64; 6] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0];
/// In seconds. Nothing shorter can be shown.
const SHORTEST: f64 = 1e-3;

/// In seconds. An effect that does not change for this long is taken to be a still picture.
const STILL_FOR: f64 = 60.0;

/// In seconds. Buffers that build on their past are stepped through two periods of at most this.
const LONGEST_STEPPED: f64 = 30.0;
/// Steps a second that are as good as no steps, for buffers that can be drawn at any time.
const UNSTEPPED: f64 = 1e7;

/// A mean difference between pictures that is no change at all.
const ROUNDING: f32 = 1e-6;

#[derive(Clone, Copy)]
struct Scrutiny {
    /// The longer side of the pictures that are compared.
    side: usize,
    /// How many moments of a period are compared with their repeats.
    moments: u32,
}

/// The shortest time after which the picture repeats; `None` if time does not change it.
/// With one-shots among the layers, it holds them all.
pub fn period(stage: &Stage, layers: &[Layer], time: &Time) -> Result<Option<f64>> {
    let (mut periods, mut end) = (Vec::from_iter(period_of_stage(stage, time)?), None::<f64>);
    for layer in layers {
        let Scene { stage, layers, timeline } = &*layer.scene;
        if layer.is_endless {
            periods.extend(period(stage, layers, timeline.time())?);
        } else if timeline.looping() {
            periods.push(layer.length());
        } else {
            let own = layer.placement.start.unwrap_or(0.0) + layer.length() - time.start;
            end = Some(own.max(end.unwrap_or(own)));
        }
    }
    let common = match periods[..] {
        [] => return Ok(end),
        [only] => only,
        _ => {
            let mut frequencies: Vec<_> = periods.iter().map(|period| period.recip()).collect();
            frequencies.sort_by(f64::total_cmp);
            tidy(common_period(&frequencies).ok_or_else(|| never(&describe(&frequencies)))?)
        }
    };
    Ok(Some(common * end.map_or(1.0, |end| (end / common - 1e-9).ceil().max(1.0))))
}

fn never(why: &str) -> Diagnostic {
    Diagnostic::error(format!("the effect has no period to loop over: {why}"))
        .help("give `duration` in seconds, and close the loop with `crossfade = 0.25`")
}

fn period_of_stage(stage: &Stage, time: &Time) -> Result<Option<f64>> {
    // In a clip of one second, progress counts seconds.
    let timeline = &Timeline::new(time, 1.0);
    let clock = Clock::new(stage, timeline, Some(HELD_AT));
    let stage = &with_buffers(stage, &clock)?;
    let take = Take {
        free: &[Driver::Time],
        held_at: Some(HELD_AT),
        ..Take::new(stage, timeline, Map::Color)
    };
    let Some(frequencies) = all_frequencies(take, &clock)? else { return Ok(None) };
    let proposed = common_period(&frequencies);
    let mut buffers = stage.draws.iter().flat_map(|draw| &draw.material.feedback);
    if buffers.any(Feedback::has_memory) {
        return stepped_period(take, proposed).map(Some);
    }
    if let Some(proposed) = proposed {
        let probe = Probe::new(take, GLANCE.side)?;
        let moments = Moments::new(&probe, GLANCE.moments, proposed)?;
        if moments.differ()
            && moments.repeat_after(proposed)?
            && moments.shorten(proposed)? == proposed
        {
            return Ok(Some(tidy(proposed)));
        }
    }

    let probe = Probe::new(take, STUDY.side)?;
    let moments = Moments::new(&probe, STUDY.moments, proposed.unwrap_or(STILL_FOR))?;
    let Some(proposed) = proposed else {
        // A speed or a strength may be zero.
        return if moments.differ() { Err(never(&describe(&frequencies))) } else { Ok(None) };
    };
    for multiple in 1..=MOST_MULTIPLES {
        let period = proposed * f64::from(multiple);
        if moments.repeat_after(period)? {
            let moments =
                if multiple == 1 { moments } else { Moments::new(&probe, STUDY.moments, period)? };
            return moments.shorten(period).map(|period| Some(tidy(period)));
        }
    }
    Err(never(&format!("parts of it repeat after {proposed:.4} s, but the picture does not")))
}

/// The clip's own buffers wait for its length, so these are started for the search alone.
fn with_buffers(stage: &Stage, clock: &Clock) -> Result<Stage> {
    let mut stage = stage.clone();
    for material in stage.draws.iter_mut().map(|draw| &mut draw.material) {
        if let Some(own) = material.feedback.clone() {
            let rate = if own.has_memory() { own.rate } else { UNSTEPPED };
            feedback::start(material, Feedback { rate, ..own }, clock, [0; 2])?;
        }
    }
    Ok(stage)
}

/// Every moment costs all the steps before it, so only the proposal itself is tried.
fn stepped_period(take: Take, proposed: Option<f64>) -> Result<f64> {
    let Some(proposed) = proposed.filter(|&period| period <= LONGEST_STEPPED) else {
        return Err(never("its buffers build on their own past"));
    };
    let probe = Probe::new(take, STUDY.side)?;
    let moments = Moments::new(&probe, GLANCE.moments, proposed)?;
    if moments.differ() && moments.repeat_after(proposed)? {
        return moments.shorten(proposed).map(tidy);
    }
    let why = format!("parts of it repeat after {proposed:.4} s, but its buffers do not");
    Err(never(&why).help("a later `time.start` gives the buffers time to settle"))
}

/// The slowest first; `None` if time reaches no draw.
fn all_frequencies(take: Take, clock: &Clock) -> Result<Option<Vec<f64>>> {
    let mut all: Option<Vec<f64>> = None;
    let mut add = |passes: &[Pass], bindings: &dyn Bindings, material: &Material| {
        let rate = |uniform: &Uniform| match material.values[&uniform.name] {
            Value::Clock(rates) => rates[uniform.component as usize % 4],
            Value::Step(rate) => rate,
            _ => 0.0,
        };
        if let Some(found) = frequencies(passes, bindings, rate)? {
            all.get_or_insert_default().extend(found);
        }
        let drivers = material.textures.values().flat_map(|it| &it.animation).flat_map(|it| it.0);
        if drivers.into_iter().any(|&driver| driver == Driver::Time) {
            all.get_or_insert_default().extend(material.periods.iter().map(|it| it.recip()));
        }
        Result::<()>::Ok(())
    };
    for posed in take.pose(0.0)? {
        add(posed.passes, &posed, &posed.draw.material)?;
        let Some(Feedback { buffers, .. }) = &posed.draw.material.feedback else { continue };
        let pictures = vec![clock.zeros(); buffers.len()];
        for buffer in buffers {
            let inputs = clock.inputs(buffer, 0.0, &pictures)?;
            add(std::slice::from_ref(&buffer.pass), &inputs, &buffer.material)?;
        }
    }
    all.iter_mut().for_each(|all| all.sort_by(f64::total_cmp));
    Ok(all)
}

fn describe(frequencies: &[f64]) -> String {
    let periods: Vec<_> =
        frequencies.iter().take(4).map(|each| format!("{:.4} s", each.recip())).collect();
    match frequencies.len() {
        0 => "time never comes round in it".to_owned(),
        count => {
            let more = if count > periods.len() { " and more" } else { "" };
            format!(
                "its parts repeat after {}{more}, which never fall together",
                periods.join(", ")
            )
        }
    }
}

/// Takes away the error of 32-bit constants, so that a speed of 0.1 loops in 10 s exactly.
fn tidy(period: f64) -> f64 {
    let round = (period * 1000.0).round() / 1000.0;
    if (round - period).abs() <= 2e-7 * period { round } else { period }
}

/// Pictures from all over one period.
struct Moments<'a> {
    probe: &'a Probe<'a>,
    pictures: Vec<(f64, Frame)>,
    /// The mean difference between one of them and the next.
    change: f32,
}

impl<'a> Moments<'a> {
    fn new(probe: &'a Probe, count: u32, period: f64) -> Result<Self> {
        // These land on no jump of `frac` or `floor`.
        let moment = |index: u32| {
            let seconds = (0.001_37 + f64::from(index) * GOLDEN_STEP).fract() * period;
            Ok((seconds, probe.draw(seconds)?))
        };
        let pictures: Vec<_> = (0..count).into_par_iter().map(moment).collect();
        let pictures = pictures.into_iter().collect::<Result<Vec<_>>>()?;
        let change: f32 =
            pictures.windows(2).map(|pair| Difference::of(&pair[0].1, &pair[1].1).mean).sum();
        Ok(Self { probe, pictures, change: change / (count - 1) as f32 })
    }

    /// Pictures that are all alike, as around a brief flash, are no evidence of a period.
    fn differ(&self) -> bool {
        self.change > ROUNDING
    }

    /// Rounding may move a hard edge across a pixel here and there, but no more.
    fn repeat_after(&self, period: f64) -> Result<bool> {
        let differs = |(seconds, picture): &(f64, Frame)| {
            let difference =
                self.probe.draw(seconds + period).map(|later| Difference::of(picture, &later));
            let same = difference
                .map(|found| found.visible <= 0.001 && found.mean <= 0.03 * self.change + ROUNDING);
            (!matches!(same, Ok(true))).then_some(same)
        };
        // A wrong period mostly fails on the first picture, so nothing else is begun before it.
        differs(&self.pictures[0])
            .or_else(|| self.pictures[1..].par_iter().find_map_first(differs))
            .unwrap_or(Ok(true))
    }

    fn shorten(&self, mut period: f64) -> Result<f64> {
        for parts in SYMMETRIES {
            while self.differ()
                && period / parts >= SHORTEST
                && self.repeat_after(period / parts)?
            {
                period /= parts;
            }
        }
        Ok(period)
    }
}
