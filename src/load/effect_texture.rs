//! A texture that is another effect: one frame of it, or all in turn.

use std::borrow::Cow;

use super::{Job, Library, digest_of};
use crate::diagnostic::{Place, Result};
use crate::picture::ColorSpace;
use crate::recipe::{Content, Duration, Expansion, Node, Recipe, TextureParam};

/// How many effects may be textures of each other.
pub const MAX_NESTING: usize = 4;

/// It must be drawn before the job that reads it is loaded.
#[derive(Clone)]
pub struct EffectTexture {
    pub job: Box<Job>,
    /// The effect's clock. By default, its start.
    pub seconds: Option<f64>,
    pub plays: bool,
    pub digest: blake3::Hash,
    pub place: Place,
    pub(super) inherits_seed: bool,
}

impl EffectTexture {
    /// `own` is the effect's recipe, as `parent` writes it.
    pub(super) fn find(
        library: &mut Library,
        parent: &Recipe,
        own: &Node,
        settings: &TextureParam,
        depth: usize,
    ) -> Result<Self> {
        let written = own.nearest("effect");
        if depth == MAX_NESTING {
            let message = format!("effects nest as textures deeper than the limit of {depth}");
            return Err(written.error(message));
        }
        let space = match parent.frame.color_space.unwrap_or_default() {
            ColorSpace::Linear => "linear",
            ColorSpace::Gamma => "gamma",
        };
        let settled = [
            (&["frame", "color_space"][..], Content::Text(space.into())),
            (&["frame", "padding"], Content::Integer(0)),
            (&["frame", "hdr"], Content::Boolean(true)),
        ];
        let (seconds, plays) = (settings.time, settings.play == Some(true));
        let unfaded = (!plays).then_some((&["time", "crossfade"][..], Content::Integer(0)));
        let seed = parent.seed.map(|seed| (&["seed"][..], Content::Integer(seed)));
        let settled = settled.into_iter().chain(unfaded).chain(seed);
        let settled = settled.map(|(keys, value)| Cow::Owned(written.with(value).under(keys)));
        let overrides = settled.chain([Cow::Borrowed(own)]).collect();
        let expansion = Expansion { name: "texture".into(), variant: None, overrides };
        let mut job = Job::new(library, &expansion, depth + 1)?;

        // One frame has no need of a period.
        if !plays && job.recipe.time.seconds().is_none() {
            job.recipe.time.duration = Some(Duration::Seconds(1.0));
        }
        // A seed that changes nothing would keep jobs from sharing the texture.
        let has_own_seed = own.get("seed").is_some();
        job.recipe.seed = job.recipe.seed.filter(|_| has_own_seed || job.uses_seed());
        Ok(Self {
            digest: digest_of(&(seconds, plays), [job.hash()]),
            inherits_seed: !has_own_seed && job.uses_seed(),
            job: job.into(),
            seconds,
            plays,
            place: written.place.clone(),
        })
    }
}
