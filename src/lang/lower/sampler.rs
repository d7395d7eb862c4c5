//! What a `SamplerState`'s name means to Unity.

use crate::ir::SamplerChoice;
use crate::picture::{Filter, Sampler, Wrap};

/// `sampler_MainTex` has the settings of `_MainTex`. Any other name may spell out its own.
pub fn choice(sampler: &str, texture: &str, is_declared: impl Fn(&str) -> bool) -> SamplerChoice {
    match (sampler.strip_prefix("sampler"), spelled_out(sampler)) {
        (Some(owner), _) if owner == texture => SamplerChoice::Own,
        (Some(owner), _) if is_declared(owner) => SamplerChoice::Of(owner.to_owned()),
        (_, Some(settings)) => SamplerChoice::Fixed(settings),
        _ => SamplerChoice::Own,
    }
}

/// A filter and a wrap mode in any case and order, as in `sampler_Linear_ClampU_RepeatV`.
fn spelled_out(name: &str) -> Option<Sampler> {
    // Longer words come before those that they contain.
    const FILTERS: [(&str, Filter); 3] =
        [("point", Filter::Point), ("trilinear", Filter::Trilinear), ("linear", Filter::Bilinear)];
    const WRAPS: [(&str, Wrap); 4] = [
        ("clamp", Wrap::Clamp),
        ("repeat", Wrap::Repeat),
        ("mirroronce", Wrap::MirrorOnce),
        ("mirror", Wrap::Mirror),
    ];
    let name = name.to_lowercase();
    let filter = FILTERS.iter().find(|(word, _)| name.contains(word))?.1;
    let (mut both, mut axes) = (None, [None; 3]);
    for start in 0..name.len() {
        let rest =
            |&(word, wrap): &(&str, Wrap)| Some((name.get(start..)?.strip_prefix(word)?, wrap));
        let Some((rest, wrap)) = WRAPS.iter().find_map(rest) else { continue };
        let letters = rest.chars().take_while(|letter| "uvw".contains(*letter));
        let letters: String = letters.collect();
        if letters.is_empty() {
            both = Some(wrap);
        }
        for (axis, letter) in axes.iter_mut().zip(['u', 'v', 'w']) {
            *axis = letters.contains(letter).then_some(wrap).or(*axis);
        }
    }
    axes.into_iter().fold(both, Option::or)?;
    Some(Sampler { wrap: axes.map(|axis| axis.or(both).unwrap_or_default()), filter, mip_bias: 0 })
}
