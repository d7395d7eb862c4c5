//! How long an effect lasts, from its settings alone.

use super::simulate::Schedule;
use super::{Effect, Emitter, Event, MinMaxGradient, RingBuffer, TrailMode};

/// The longest that is simulated before a clip starts. What lives longer counts as permanent.
pub(super) const LONGEST_WAIT: f64 = 30.0;
const LONGEST_CLIP: f64 = 10.0;
/// A steady stream loops at any period. These are long enough to hide it and short enough to store.
const STEADY_PERIODS: [f64; 2] = [1.0, 2.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub looping: bool,
    /// A loop's period, or a time by which a one-shot is over.
    pub seconds: f32,
}

impl Effect {
    pub fn timing(&self) -> Timing {
        let periods =
            self.roots().filter(|root| root.emitter.main.looping).map(|root| root.period());
        let period = periods.reduce(f64::max);
        let seconds =
            period.or(self.end()).unwrap_or(STEADY_PERIODS[1]).clamp(self.step, LONGEST_CLIP);
        Timing { looping: period.is_some(), seconds: seconds as f32 }
    }

    /// When one cycle of each emitter is over. A permanent particle says nothing about that.
    pub fn end(&self) -> Option<f64> {
        self.roots().map(|root| root.end()).filter(|&end| end <= LONGEST_WAIT).reduce(f64::max)
    }

    /// By root emitter: when it starts and, unless it loops, when its last particle is gone.
    pub fn spans(&self) -> std::collections::BTreeMap<usize, (f64, Option<f64>)> {
        let span = |root: Root| {
            let (main, end) = (&root.emitter.main, root.end());
            let end = (!main.looping && end.is_finite()).then_some(end);
            (root.index, (root.seconds(main.start_delay.max()), end))
        };
        self.roots().map(span).collect()
    }

    pub fn is_root(&self, index: usize) -> bool {
        let mut links = self.emitters.iter().flat_map(|emitter| &emitter.sub_emitters);
        links.all(|link| link.emitter != index)
    }

    /// Makes an effect in which nothing loops start again every `period`.
    pub(super) fn replay_if_over(&mut self, period: f64) {
        if self.timing().looping {
            return;
        }
        let roots: Vec<_> = self.roots().map(|root| root.index).collect();
        for index in roots {
            let Emitter { main, emission, .. } = &mut self.emitters[index];
            let duration = period as f32 * main.simulation_speed;
            // A loop shrinks to fit its period, but must not be stretched or repeated within it.
            if duration > main.duration {
                emission.confine_to(main.duration, duration);
                main.duration = duration;
            }
            (main.looping, main.prewarm) = (true, false);
        }
    }

    /// How long before 0 a clip that plays once must start.
    pub(super) fn prewarm_seconds(&self) -> f64 {
        let prewarmed =
            self.roots().filter(|it| it.emitter.main.looping && it.emitter.main.prewarm);
        let seconds = |root: Root| root.seconds(root.emitter.main.duration).min(root.lingering);
        prewarmed.map(seconds).fold(0.0, f64::max).min(LONGEST_WAIT)
    }

    /// How long a loop takes to reach its steady state.
    pub(super) fn settling_seconds(&self) -> f64 {
        let seconds = |root: Root| match root.emitter.main.looping {
            true => root.lingering,
            false if root.end() > LONGEST_WAIT => root.last_birth,
            false => root.end(),
        };
        self.roots().map(seconds).fold(0.0, f64::max).min(LONGEST_WAIT)
    }

    /// The longest that anything is left after a root emitter's birth, or after its start if it
    /// does not loop.
    pub(super) fn longest_lingering(&self) -> f64 {
        let seconds =
            |root: Root| if root.emitter.main.looping { root.lingering } else { root.end() };
        self.roots().map(seconds).fold(0.0, f64::max)
    }

    /// Those that emit anything.
    fn roots(&self) -> impl Iterator<Item = Root<'_>> {
        let lingering = self.lingering();
        let roots = self.emitters.iter().enumerate().filter(|&(index, _)| self.is_root(index));
        roots.filter_map(move |(index, emitter)| {
            let last = Schedule::new(emitter).last_birth(emitter.moves(self.travel))? as f32;
            let last_birth = seconds(emitter, emitter.main.start_delay.max().max(0.0) + last);
            Some(Root { index, emitter, last_birth, lingering: lingering[index] })
        })
    }

    /// For each emitter, the longest that a particle, its trail or its descendants last.
    fn lingering(&self) -> Vec<f64> {
        let life = |emitter: &Emitter| seconds(emitter, emitter.main.start_lifetime.max());
        let own = |emitter: &Emitter| {
            let trails = emitter.trails.as_ref();
            let trails =
                trails.filter(|it| it.mode == TrailMode::PerParticle && !it.die_with_particles);
            let is_held = emitter.main.ring_buffer != RingBuffer::Disabled;
            let lives = 1.0 + trails.map_or(0.0, |trails| f64::from(trails.lifetime.max()));
            if is_held { f64::INFINITY } else { life(emitter) * lives }
        };
        let mut longest: Vec<_> = self.emitters.iter().map(own).collect();
        for _ in 0..super::MAX_SUB_EMITTER_DEPTH {
            for (index, emitter) in self.emitters.iter().enumerate() {
                for link in &emitter.sub_emitters {
                    let child = &self.emitters[link.emitter];
                    let is_brief = link.event == Event::Birth && !child.main.looping;
                    let emitting = match is_brief && !link.inherit.duration {
                        true => seconds(child, child.main.start_delay.max() + child.main.duration),
                        false => f64::INFINITY,
                    };
                    let factor = if link.inherit.lifetime { life(emitter).max(1.0) } else { 1.0 };
                    let through = life(emitter).min(emitting) + longest[link.emitter] * factor;
                    longest[index] = longest[index].max(through);
                }
            }
        }
        longest
    }
}

/// From an emitter's clock to the effect's.
fn seconds(emitter: &Emitter, clock: f32) -> f64 {
    f64::from(clock) / f64::from(emitter.main.simulation_speed.max(1e-6))
}

struct Root<'a> {
    index: usize,
    emitter: &'a Emitter,
    /// From its start, if it does not loop.
    last_birth: f64,
    lingering: f64,
}

impl Root<'_> {
    fn seconds(&self, clock: f32) -> f64 {
        seconds(self.emitter, clock)
    }

    fn end(&self) -> f64 {
        self.last_birth + self.lingering
    }

    /// The shortest period that keeps the emitter's look.
    fn period(&self) -> f64 {
        let Emitter { main, emission, .. } = self.emitter;
        let life = self.seconds(main.start_lifetime.max());
        let [shortest, longest] = STEADY_PERIODS;
        if life > LONGEST_WAIT {
            return longest;
        }
        let curves = [&emission.rate_over_time, &main.start_lifetime, &main.start_speed];
        let has_rhythm = !emission.bursts.is_empty()
            || curves.iter().any(|curve| curve.varies_with_time())
            || matches!(main.start_color, MinMaxGradient::Gradient(_));
        let rate = emission.rate_over_time.mean();
        let mut beat = match has_rhythm {
            true => self.seconds(main.duration),
            false if rate > 0.0 => self.seconds(1.0 / rate),
            false => 0.0,
        };
        // With little room, a particle must die before the next is born.
        beat = beat.max(life / f64::from(main.max_particles.max(1)));
        let least = if has_rhythm { shortest } else { life.clamp(shortest, longest) };
        if beat > 0.0 { beat * (least / beat - 1e-4).ceil().max(1.0) } else { least }
    }
}

impl super::Emission {
    /// Keeps what is emitted in the `old` duration as it is, in a longer one.
    fn confine_to(&mut self, old: f32, new: f32) {
        const SAMPLES: usize = 64;
        for rate in [&mut self.rate_over_time, &mut self.rate_over_distance] {
            let along = (0..=SAMPLES).map(|at| at as f32 / SAMPLES as f32);
            let mut points: Vec<_> = along.map(|at| [at * old / new, rate.at(at, 0.5)]).collect();
            points.push([old / new, 0.0]);
            *rate = super::MinMaxCurve::Curve(super::Curve::linear(&points));
        }
        for burst in &mut self.bursts {
            let fit = ((old - burst.time) / burst.interval.max(1e-4)).ceil() as u32;
            burst.cycles = if burst.cycles == 0 { fit } else { burst.cycles.min(fit) };
        }
        self.bursts.retain(|burst| burst.cycles > 0);
    }
}
