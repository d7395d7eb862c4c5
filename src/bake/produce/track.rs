//! One map of an output, from float frames to its files.

use std::borrow::Cow;

use super::Destination;
use super::format::{Encodable, Encoding};
use super::pages::Pages;
use super::parallel::{Gather, Shelf, in_order};
use super::source::Shaded;
use super::target::Target;
use crate::bake::Plan;
use crate::diagnostic::Result;
use crate::encode::{TextureFormat, Timing};
use crate::finish::{
    self, Bitmap, CellStyle, Form, Half, Patch, Rect, Rgba8, Rgba16, RgbaHalf, Storage,
};
use crate::picture::{ColorSpace, Frame, decode_srgb};
use crate::recipe::{Alpha, Engine, Format, Hex, OutputKind};
use crate::scene::Map;

const GIF_MATTE: Hex = Hex([0x18, 0x18, 0x1c, 0xff]);

/// A [`Stream`] of any depth.
pub trait Track: Send + Sync {
    /// The box of a frame's content, as this map would store it.
    fn measure(&self, maps: &Shaded) -> Option<Rect>;
    /// Keeps a frame until the trim box is known, and returns the box of its content.
    fn hold(&self, index: usize, maps: &Shaded) -> Option<Rect>;
    /// Settles which part of the picture the cells show, and writes all that was held.
    fn open(&mut self, window: Rect) -> Result<()>;
    /// Writes a frame of an open track.
    fn write(&self, index: usize, maps: &Shaded) -> Result<()>;
}

pub fn track<'a>(
    plan: &'a Plan,
    target: &'a Target,
    map: Map,
    destination: Destination<'a>,
) -> Box<dyn Track + 'a> {
    match (target.output.format, target.output.bits) {
        (Format::Exr, _) => Box::new(Stream::<RgbaHalf>::new(plan, target, map, destination)),
        (_, Some(16)) => Box::new(Stream::<Rgba16>::new(plan, target, map, destination)),
        _ => Box::new(Stream::<Rgba8>::new(plan, target, map, destination)),
    }
}

fn form(target: &Target, map: Map, linear: bool) -> Form {
    let matte = |Hex([r, g, b, _]): Hex| {
        let stored = [r, g, b].map(|level| f32::from(level) / 255.0);
        Form::Matte(if linear { stored.map(decode_srgb) } else { stored })
    };
    match (map, target.output.kind, target.output.background) {
        (Map::Normal | Map::Motion, ..) => Form::Premultiplied,
        (Map::Emission, ..) => Form::Matte([0.0; 3]),
        (Map::Positive | Map::Negative, ..) if target.alpha() == Alpha::Straight => Form::Straight,
        (Map::Positive | Map::Negative, ..) => Form::Premultiplied,
        (_, OutputKind::Gif, None) => matte(GIF_MATTE),
        (_, OutputKind::Gif, Some(Hex([.., 0]))) => Form::Cutout,
        (_, OutputKind::Apng, None | Some(Hex([.., 0]))) => Form::Straight,
        (_, _, Some(color)) => matte(color),
        _ => match target.alpha() {
            Alpha::Straight => Form::Straight,
            Alpha::Additive => Form::Matte([0.0; 3]),
            _ if target.is_asked_in_gamma(map) => Form::PremultipliedWithAlpha,
            Alpha::Premultiplied => Form::Premultiplied,
        },
    }
}

pub fn encoding(plan: &Plan, target: &Target, map: Map) -> Encoding {
    let output = target.output;
    let linear = target.space(map) == ColorSpace::Linear;
    let format = if map == Map::Motion { Format::Png } else { output.format };
    let is_light = map.is_light();
    let channels = output.channels.filter(|_| map == Map::Color);
    let form = form(target, map, linear);
    Encoding {
        kind: output.kind,
        format,
        channels,
        storage: Storage { form, srgb: linear && is_light && format != Format::Exr },
        texture: TextureFormat {
            bc7: target.is_bc7(),
            srgb: is_light && channels.is_none(),
            premultiplied: is_light
                && matches!(form, Form::Premultiplied | Form::PremultipliedWithAlpha),
            for_godot: output.engines.contains(&Engine::Godot),
        },
        mipmaps: format.is_gpu_texture() && output.mipmaps != Some(false),
        timing: Timing { fps: plan.scene.timeline.fps(), looping: plan.scene.timeline.looping() },
    }
}

struct Stream<'a, T> {
    plan: &'a Plan,
    target: &'a Target<'a>,
    map: Map,
    destination: Destination<'a>,
    encoding: Encoding,
    style: CellStyle<T>,
    /// Each frame, and its alpha if that is apart.
    held: Shelf<(Patch<T>, Option<Patch<T>>)>,
    /// Frames that have some of their strips.
    unfinished: Gather<Bitmap<T>>,
    open: Option<(Rect, Pages<'a, T>)>,
}

impl<'a, T: Encodable> Stream<'a, T> {
    fn new(plan: &'a Plan, target: &'a Target, map: Map, destination: Destination<'a>) -> Self {
        let mut encoding = encoding(plan, target, map);
        let storage = encoding.storage;
        if map == Map::Negative {
            // Its alpha is emission, which must not weigh the colour in a mip.
            encoding.storage.form = Form::Premultiplied;
        }
        let clear = if map == Map::Normal { T::pack(finish::FLAT_NORMAL) } else { storage.clear() };
        let padding = plan.recipe.frame.padding as usize;
        let style = CellStyle { storage, clear, padding, scale: target.scale() };
        Self {
            plan,
            target,
            map,
            destination,
            encoding,
            style,
            held: Shelf::new(),
            unfinished: Gather::new(),
            open: None,
        }
    }

    fn frame<'m>(&self, maps: &'m Shaded) -> Cow<'m, Frame> {
        let color = &maps.color.frame;
        if let (Map::Normal, Some(settings)) = (self.map, self.target.output.normal_map.enabled()) {
            return Cow::Owned(match maps.others.get(&Map::Normal) {
                Some(shaded) => finish::normals_from_shading(shaded.clone(), settings),
                None => finish::normals_from_height(color, settings, self.plan.recipe.frame.tile),
            });
        }
        let half = if self.map == Map::Positive { Half::Positive } else { Half::Negative };
        match maps.six_way.as_ref().filter(|_| self.map.is_six_way()) {
            Some(six_way) => Cow::Owned(six_way.sides(half, color, self.is_straight())),
            None => Cow::Borrowed(maps.others.get(&self.map).unwrap_or(color)),
        }
    }

    fn is_straight(&self) -> bool {
        self.style.storage.form == Form::Straight
    }

    /// What takes the place of the opacity, once the cell is made.
    fn store_alpha(&self, maps: &Shaded) -> Option<Bitmap<T>> {
        let six_way = maps.six_way.as_ref().filter(|_| self.map == Map::Negative)?;
        let emission =
            six_way.emission(&maps.color.frame, self.is_straight(), self.style.storage.srgb);
        Some(finish::store(&emission, Storage { form: Form::Premultiplied, srgb: false }))
    }

    fn store(&self, maps: &Shaded) -> Bitmap<T> {
        let shaded_in = self.plan.scene.stage.color_space;
        let other = Some(self.target.space(self.map)).filter(|&space| space != shaded_in);
        finish::store_reblended(&self.frame(maps), other, self.style.storage)
    }

    /// The whole frame, once this is its last strip.
    fn store_whole(&self, index: usize, maps: &Shaded) -> Option<Bitmap<T>> {
        let strip = self.store(maps);
        if maps.strips == 1 {
            return Some(strip);
        }
        let start = || Bitmap::zeroed(self.plan.scene.stage.size);
        self.unfinished.add(index, maps.strips, start, |whole| whole.paste(&strip, [0, maps.top]))
    }

    fn put(&self, index: usize, (patch, alpha): (Patch<T>, Option<Patch<T>>)) -> Result<()> {
        let (window, pages) = self.open.as_ref().expect("the track is open");
        let mut cell = self.style.cell(patch, *window);
        if let Some(alpha) = alpha {
            self.style.replace_alpha(&mut cell, alpha, *window);
        }
        pages.put(index, cell)
    }
}

impl<T: Encodable> Track for Stream<'_, T> {
    fn measure(&self, maps: &Shaded) -> Option<Rect> {
        let Rect { origin: [left, top], size } = self.store(maps).bounds(self.style.clear)?;
        Some(Rect { origin: [left, maps.top + top], size })
    }

    fn hold(&self, index: usize, maps: &Shaded) -> Option<Rect> {
        let patch = Patch::trimmed(&self.store_whole(index, maps)?, self.style.clear);
        let bounds = patch.bounds();
        let alpha = self.store_alpha(maps).map(|alpha| Patch::trimmed(&alpha, T::default()));
        self.held.put(index, (patch, alpha));
        bounds
    }

    fn open(&mut self, window: Rect) -> Result<()> {
        let pages = Pages::new(
            self.target,
            self.map,
            self.target.grid(window)?,
            self.encoding,
            self.destination,
        );
        let spare = || Bitmap::filled(self.target.cell(window), self.style.clear);
        pages.spare().try_for_each(|index| pages.put(index, spare()))?;
        self.open = Some((window, pages));

        let release = |index| self.held.take(index).map_or(Ok(()), |patch| self.put(index, patch));
        in_order(self.held.len(), rayon::current_num_threads(), release).map(drop)
    }

    fn write(&self, index: usize, maps: &Shaded) -> Result<()> {
        let Some(whole) = self.store_whole(index, maps) else { return Ok(()) };
        self.put(index, (Patch::whole(whole), self.store_alpha(maps).map(Patch::whole)))
    }
}
