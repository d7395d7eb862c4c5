//! Whether a loop's last frame leads into its first.
//!
//! A seam shows as an odd step between them. But so does a sharp motion that truly loops, so the
//! verdict comes from shading the effect just past its end.

use crate::bake::Plan;
use crate::diagnostic::Result;
use crate::finish::{Fault, Thumbnail};
use crate::picture::Strip;
use crate::raster::STRIP_STEP;
use crate::recipe::Finding;
use crate::render::Clip;

/// A mean difference under this, about a twentieth of a level, is no change.
const UNSEEN: f32 = 2e-4;
/// A picture is looked at in strips of one part in so many, at the least.
const MOST_STRIPS: usize = 16;

/// `thumbnails` are by frame. Only the two on each side of the loop's end are needed.
pub fn loop_seam(
    plan: &Plan,
    clip: &Clip,
    thumbnails: &[Option<&Thumbnail>],
) -> Result<Option<Fault>> {
    let (time, frames) = (&plan.recipe.time, thumbnails.len());
    let is_allowed = plan.recipe.frame.allow.contains(&Finding::LoopSeam);
    if !time.looping || time.ping_pong || time.crossfade > 0.0 || frames == 1 || is_allowed {
        return Ok(None);
    }
    let around = [frames - 2, frames - 1, 0, 1].map(|at| thumbnails[at].expect("these are kept"));
    let steps = |measure: fn(&Thumbnail, &Thumbnail) -> f32| {
        [0, 1, 2].map(|from| measure(around[from], around[from + 1]))
    };
    let [before, closing, after] = steps(Thumbnail::distance);
    let (least, most) = (before.min(after), before.max(after));
    let is_ordinary = (0.5 * least..=1.2 * most).contains(&closing) && {
        let [before, closing, after] = steps(Thumbnail::drift);
        closing <= (3.0 * before.max(after)).max(UNSEEN)
    };
    // With very few frames, there is no ordinary step to compare with.
    if is_ordinary && frames > 3 {
        return Ok(None);
    }

    let (height, tolerance) = (plan.scene.stage.size[1], (0.25 * most).max(UNSEEN));
    let differs = |strip| Result::<_>::Ok(mismatch(clip, frames, strip, height)? > tolerance);
    let likely = telling_strip(&around[1].row_distances(around[2]), height, 1.5 * tolerance);
    let has_seam = likely.filter(|_| clip.has_strips()).map_or(Ok(false), differs)?
        || differs(Strip::whole(height))?;
    Ok(has_seam.then(|| {
        Fault::new(
            Finding::LoopSeam,
            "time.duration",
            "the loop has a seam: the last frame does not lead into the first".into(),
            "set `time.duration = \"loop\"`, blend the ends with `time.crossfade = 0.25`, or set \
             `time.loop = false`",
        )
    }))
}

/// A strip's share of the distance between the effect at its start and just past its end.
fn mismatch(clip: &Clip, frames: usize, strip: Strip, height: usize) -> Result<f32> {
    // A little way in, so that rounding cannot put the two on either side of a sudden change.
    let picture = |index: usize| {
        let mut thumbnail = Thumbnail::default();
        thumbnail.add(&clip.unlooped(index as f64 + 0.01, strip)?.frame, height);
        Result::<_>::Ok(thumbnail)
    };
    let (start, end) = rayon::join(|| picture(0), || picture(frames));
    Ok(start?.distance(&end?) * strip.height as f32 / height as f32)
}

/// The fewest rows whose `distances` come to `enough`. A plain seam shows in them alone, which
/// spares shading two whole frames.
fn telling_strip(distances: &[f32], height: usize, enough: f32) -> Option<Strip> {
    let least = height.div_ceil(MOST_STRIPS).next_multiple_of(STRIP_STEP);
    let share = |strip: &Strip| {
        let [top, bottom] =
            [0, strip.height].map(|row| (strip.top + row) * distances.len() / height);
        distances[top..bottom].iter().sum::<f32>()
    };
    (least..=height / 2).step_by(least).find_map(|rows| {
        let strips = (0..=height - rows).step_by(least).map(|top| Strip { top, height: rows });
        strips.max_by(|a, b| share(a).total_cmp(&share(b))).filter(|best| share(best) > enough)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strip_is_the_least_that_holds_enough_of_the_change() {
        let mut distances = [0.0; 64];
        distances[40..48].fill(1.0);
        let strip = |enough| telling_strip(&distances, 256, enough).map(|it| (it.top, it.height));
        assert_eq!([3.0, 7.0, 8.0].map(strip), [Some((176, 16)), Some((160, 32)), None]);
    }
}
