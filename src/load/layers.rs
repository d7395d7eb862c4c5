//! A recipe's layers, each a job of its own that takes some settings from the stack.

use std::borrow::Cow;

use super::written::Written;
use super::{Job, Library, effect, viewpoint};
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::Effect;
use crate::recipe::{Content, Duration, Expansion, Layer, Node, Period, Recipe, Table};

/// In one bake, at all depths together.
pub const MAX_LAYERS: usize = 256;
pub const MAX_LAYER_DEPTH: usize = 8;
/// What a stack's recipe gives its layers, unless they set it themselves.
const INHERITED: [&str; 5] =
    ["seed", "scene.light", "frame.color_space", "frame.samples", "output"];

#[derive(Clone)]
pub struct LayerJob {
    pub job: Job,
    pub is_endless: bool,
    pub(super) inherits_seed: bool,
}

/// The layers that lead to the job being made.
#[derive(Clone, Default)]
pub(super) struct Nesting {
    open: Vec<Node>,
    total: usize,
}

/// One for each of `stack`'s layers. A stack that does not say how long it is takes that from them.
pub(super) fn find(
    library: &mut Library,
    stack: &mut Recipe,
    depth: usize,
) -> Result<Vec<LayerJob>> {
    let (layers, mut jobs) = (stack.layers.clone(), Vec::new());
    for layer in &layers {
        let has_length = layer.placement.duration.is_some()
            || Settings::of(&mut library.files, layer)?.give_a_length(stack);
        jobs.push(has_length.then(|| find_one(library, stack, layer, false, depth)).transpose()?);
    }
    if !stack.time.has_length() && stack.effect.is_empty() {
        take_length(
            stack,
            layers.iter().zip(&jobs).flat_map(|(layer, job)| Some((layer, job.as_ref()?))),
        )?;
    }
    let endless = |(layer, job): (&Layer, Option<_>)| {
        job.map_or_else(|| find_one(library, stack, layer, true, depth), Ok)
    };
    layers.iter().zip(jobs).map(endless).collect()
}

/// Until the last one-shot is over, or else until all loops fall together.
fn take_length<'a>(
    stack: &mut Recipe,
    layers: impl Iterator<Item = (&'a Layer, &'a LayerJob)>,
) -> Result<()> {
    let (mut end, mut loops) = (0.0, false);
    for (Layer { placement, .. }, LayerJob { job, .. }) in layers {
        let time = &job.recipe.time;
        loops |= time.looping;
        let length = placement.duration.or(time.seconds().map(|seconds| seconds * time.passes()));
        let own =
            length.filter(|_| !time.looping).map(|length| placement.start.unwrap_or(0.0) + length);
        end = own.map_or(end, |own| f64::max(own - stack.time.start, end));
    }
    if end > 0.0 {
        stack.time.duration = Some(Duration::Seconds(end));
        if !stack.gives("time.loop") && !stack.gives("time.crossfade") {
            (stack.time.looping, stack.time.include_end) = (false, true);
        }
    } else if loops {
        stack.time.duration = Some(Duration::Found(Period::Loop));
    }
    stack.check("time", stack.time.validate())
}

/// What a layer and its effect set.
struct Settings<'a> {
    own: &'a Node,
    effect: Option<Effect>,
}

impl<'a> Settings<'a> {
    fn of(files: &mut Files, Layer { recipe: own, .. }: &'a Layer) -> Result<Self> {
        let written = effect::named(|key| own.get(key));
        Ok(Self { own, effect: written.map(|it| effect::load(files, &it, &[own])).transpose()? })
    }

    fn tables(&self) -> impl Iterator<Item = &Node> {
        [self.own].into_iter().chain(self.effect.as_ref().map(|effect| &*effect.defaults))
    }

    fn give(&self, key: &str) -> bool {
        self.tables().any(|table| table.at(key).is_some())
    }

    /// A prefab and a stack find their own. Particles and fluids do, unless they can fill `stack`'s.
    fn give_a_length(&self, stack: &Recipe) -> bool {
        let is_stack = |it: &Node| it.get("layers").is_some() && it.get("effect").is_none();
        self.give("time.duration")
            || self.give("time.fps") && self.give("time.frames")
            || self.effect.as_ref().is_some_and(|effect| effect.template.is_some())
            || self.tables().any(is_stack)
            || !stack.time.has_length() && (self.give("particles") || self.give("fluid"))
    }
}

fn find_one(
    library: &mut Library,
    stack: &Recipe,
    layer: &Layer,
    is_endless: bool,
    depth: usize,
) -> Result<LayerJob> {
    let (own, nesting) = (&layer.recipe, &mut library.nesting);
    let written = own.nearest("effect");
    let is_recipe = written.text().is_some_and(|name| name.to_lowercase().ends_with(".toml"));
    if is_recipe && nesting.open.contains(written) {
        return Err(effect::includes_itself(written));
    }
    nesting.total += 1;
    if nesting.total > MAX_LAYERS || nesting.open.len() == MAX_LAYER_DEPTH {
        let limits = format!("a bake may have {MAX_LAYERS} layers, nested {MAX_LAYER_DEPTH} deep");
        return Err(own.key_place.error(limits));
    }

    let number = |number: f64| own.with(Content::Float(number));
    let size =
        own.with(Content::List(stack.frame.picture().map(|side| number(side as f64)).into()));
    let has_size = Settings::of(&mut library.files, layer)?.give("frame.size");
    let given = [
        ("frame.size", (!has_size).then_some(size)),
        ("frame.hdr", stack.frame.hdr(&stack.outputs).then(|| own.with(Content::Boolean(true)))),
        ("frame.padding", Some(number(0.0))),
        ("time.duration", is_endless.then(|| number(stack.time.seconds().unwrap_or(1.0)))),
    ];
    let inherited = INHERITED.map(|key| (key, stack.tree().and_then(|tree| tree.at(key)).cloned()));
    let settings = inherited.into_iter().chain(given).filter_map(|(key, value)| {
        Some(Cow::Owned(value?.under(&key.split('.').collect::<Vec<_>>())))
    });
    let expansion = |overrides| Expansion { name: "layer".into(), variant: None, overrides };
    let alone = expansion(vec![Cow::Borrowed(own)]);
    if own.get("effect").or(own.get("layers")).or(own.get("fluid")).is_none() {
        return Err(layer.explain(effect::missing(&alone)));
    }

    library.nesting.open.push(written.clone());
    let job = Job::new(library, &expansion(settings.chain([Cow::Borrowed(own)]).collect()), depth);
    library.nesting.open.pop();
    let mut job = job.map_err(|error| layer.explain(error))?;
    viewpoint::hand_down(&stack.scene, &mut job);
    // What the stack gives all its layers need not matter to each.
    job.written = Written::new(&alone, &job.recipe);
    let is_endless =
        is_endless || layer.placement.duration.is_none() && !job.recipe.time.has_length();
    Ok(LayerJob { inherits_seed: own.get("seed").is_none() && job.uses_seed(), job, is_endless })
}

/// What is behind the layers of a recipe that names no effect.
pub(super) fn nothing(at: &Node) -> Effect {
    Effect::without_shader(at.with(Content::Table(Table::new())))
}
