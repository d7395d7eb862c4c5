//! Textures of every shape, and their limits.

use std::convert::Infallible;
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use image::{DynamicImage, GenericImageView};
use rustc_hash::FxHashMap;

use super::levels::Levels;
use super::mipmaps::mipmaps;
use super::rows::{picture_from_rows, stored_row};
use super::{Channel, Depth, Format, Layout, MipStyle, Sampler, Texel, Texels, Wrap};
use crate::diagnostic::{Diagnostic, Result};

/// As in Direct3D.
pub const MAX_SLICES: u32 = 2048;
/// With aprons and mip levels. It also keeps every index within 31 bits.
const MAX_TEXTURE_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Flat,
    /// Flat slices, which are never blended with each other.
    Array,
    Volume,
    Cube,
    CubeArray,
}

impl Shape {
    /// Whether its picture is a grid of cells.
    pub fn has_sheet(self) -> bool {
        !matches!(self, Self::Flat | Self::Cube)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Flat => "a 2D texture",
            Self::Array => "a texture array",
            Self::Volume => "a 3D texture",
            Self::Cube => "a cubemap",
            Self::CubeArray => "a cubemap array",
        })
    }
}

/// Texels at their stored depth, with how to read them. Clones share the texels.
#[derive(Clone, Debug)]
pub struct Texture {
    store: Arc<Store>,
    is_solid: bool,
    /// Whether red, green and blue are decoded from sRGB, before filtering.
    pub srgb: bool,
    pub mipmaps: bool,
    pub mip_style: MipStyle,
    /// What a shader gets for red, green, blue and alpha.
    pub swizzle: [Channel; 4],
    pub sampler: Sampler,
}

/// All that a kernel knows of a texture. Its texels are given at each draw.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub layout: Layout,
    pub sampler: Sampler,
    /// The swizzle in terms of what is stored: grey is kept as red, and a missing alpha is one.
    pub channels: [Channel; 4],
    pub is_solid: bool,
    /// What its only texel holds in every frame, if it has only one.
    pub sole_color: Option<Texel>,
    pub animated: bool,
}

/// The top levels, and what has been made of them for each way of reading.
struct Store {
    top: Arc<Levels>,
    mips: Memo<(bool, MipStyle), Levels>,
    texels: Memo<(bool, Option<MipStyle>, Option<usize>), Texels>,
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (self.top.layout, self.top.format).fmt(f)
    }
}

/// Makes each value once, however many threads ask for it.
struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K: Eq + Hash, V> Memo<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let cell = self.0.lock().expect("no holder panics").entry(key).or_default().clone();
        cell.get_or_init(|| Arc::new(make())).clone()
    }

    fn total(&self, measure: impl Fn(&V) -> usize) -> usize {
        let cells = self.0.lock().expect("no holder panics");
        cells.values().filter_map(|cell| cell.get()).map(|value| measure(value)).sum()
    }
}

impl Texture {
    /// The picture's bottom left is UV (0, 0). It must be within the limits of an image.
    pub fn flat(picture: DynamicImage) -> Self {
        Self::from_slices(Shape::Flat, &[picture]).expect("any image fits a texture")
    }

    /// Pictures of one size, each upright as for [`Texture::flat`]. A cube is six squares instead:
    /// +X, -X, +Y, -Y, +Z and -Z, each oriented as in Direct3D.
    pub fn from_slices(shape: Shape, slices: &[DynamicImage]) -> Result<Self> {
        let (width, height) = slices[0].dimensions();
        assert!(slices.iter().all(|slice| slice.dimensions() == (width, height)), "unequal slices");
        let format = slices.iter().map(Format::of).fold(Format::of(&slices[0]), Format::union);
        Self::new(shape, [width, height, slices.len() as u32], format, |slice, row| {
            // v runs up a flat picture, and down a cube's face.
            let row = if shape.is_cube() { row } else { height - 1 - row };
            let picture = &slices[slice as usize];
            (Format::of(picture), stored_row(picture, row))
        })
    }

    /// From a grid of texels that runs along u, then v, then the slices. A texel is grey, grey and
    /// alpha, RGB or RGBA, by its length.
    pub fn from_floats<const N: usize>(
        shape: Shape,
        size @ [width, height, slices]: [u32; 3],
        texels: &[[f32; N]],
    ) -> Result<Self> {
        const { assert!(matches!(N, 1..=4)) };
        assert_eq!(texels.len(), width as usize * height as usize * slices as usize);
        let format =
            Format { depth: Depth::Float, has_color: N > 2, has_alpha: N.is_multiple_of(2) };
        Self::new(shape, size, format, |slice, row| {
            let row = &texels[(slice * height + row) as usize * width as usize..][..width as usize];
            (format, bytemuck::cast_slice(row))
        })
    }

    /// A flat picture, written in place. `fill` gets each row, counted from the top, and must
    /// leave its values finite.
    pub fn from_rows(size: [u32; 2], mut fill: impl FnMut(u32, &mut [Texel])) -> Self {
        let layout = Layout::new(Shape::Flat, size, 1);
        let blank = Levels::blank(layout, Format::RGBA_FLOAT, 0..layout.top_len() as usize);
        let Ok(top) = blank.filled::<Infallible>(|texels, stride| {
            for (y, row) in (0..size[1]).rev().zip(texels.chunks_exact_mut(stride)) {
                fill(y, &mut row[..size[0] as usize]);
            }
            Ok(())
        });
        Self::of(top)
    }

    /// A volume that is zero but for some runs along u. `fill` gets the first texel of each, and
    /// those from there to the row's end, and must leave them finite. What is not written costs nothing.
    pub fn clamped_volume(
        [width, height, depth]: [u32; 3],
        runs: impl IntoIterator<Item = [u32; 3]>,
        mut fill: impl FnMut([u32; 3], &mut [Texel]),
    ) -> Self {
        let layout = Layout::new(Shape::Volume, [width, height], depth).already_decoded();
        let mut top = Levels::blank(layout, Format::RGBA_FLOAT, 0..layout.top_len() as usize);
        let texels: &mut [Texel] = bytemuck::cast_slice_mut(&mut top.words);
        for first @ [u, v, w] in runs {
            fill(
                first,
                &mut texels[layout.at(w, 0, [u as i32, v as i32])..][..(width - u) as usize],
            );
        }
        // Clamped reads give the aprons no weight.
        Self { sampler: Sampler { wrap: [Wrap::Clamp; 3], ..Sampler::default() }, ..Self::of(top) }
    }

    /// A flat picture of any bits. `fill` gets all its rows, counted along v and zeroed, and how
    /// many texels apart they start. It works in parallel.
    pub fn from_raw_rows(
        size: [u32; 2],
        fill: impl FnOnce(&mut [Texel], usize) -> Result<()>,
    ) -> Result<Self> {
        Levels::cleared_in_parallel(Layout::new(Shape::Flat, size, 1)).filled(fill).map(Self::of)
    }

    /// With the same settings. A cube's top and bottom change places.
    pub fn upside_down(&self) -> Self {
        let top = &*self.store.top;
        let flipped = Levels::top(top.layout, top.format, |slice, row| {
            let is_pole = top.layout.shape.is_cube() && matches!(slice % 6, 2 | 3);
            let slice = if is_pole { slice ^ 1 } else { slice };
            (top.format, top.stored_row(slice, top.layout.size[1] - 1 - row))
        });
        Self { store: Self::of(flipped).store, ..self.clone() }
    }

    /// One colour everywhere, for a sampler of any shape.
    pub fn solid(color: Texel) -> Self {
        let texel = Self::from_floats(Shape::Flat, [1; 3], &[color]).expect("one texel fits");
        Self { is_solid: true, ..texel }
    }

    fn new<'a>(
        shape: Shape,
        [width, height, slices]: [u32; 3],
        format: Format,
        stored_row: impl Fn(u32, u32) -> (Format, &'a [u8]),
    ) -> Result<Self> {
        let layout = Layout::new(shape, [width, height], slices);
        check_limits(layout, format)?;
        Ok(Self::of(Levels::top(layout, format, stored_row)))
    }

    fn of(top: Levels) -> Self {
        let top = Arc::new(top);
        let store = Store { top, mips: Memo(Mutex::default()), texels: Memo(Mutex::default()) };
        Self {
            store: Arc::new(store),
            is_solid: false,
            srgb: false,
            mipmaps: false,
            mip_style: MipStyle::default(),
            swizzle: Channel::RGBA,
            sampler: Sampler::default(),
        }
    }

    /// Refuses a texture of `count` slices like this one, before the others are made.
    pub fn check_limits(shape: Shape, slice: &DynamicImage, count: u32) -> Result<()> {
        check_limits(Layout::new(shape, slice.dimensions().into(), count), Format::of(slice))
    }

    pub fn shape(&self) -> Shape {
        self.store.top.layout.shape
    }

    /// Width and height of one slice.
    pub fn size(&self) -> [u32; 2] {
        self.store.top.layout.size
    }

    /// Whether this is a colour that stands in for a picture of any size.
    pub fn is_solid(&self) -> bool {
        self.is_solid
    }

    pub fn layout(&self) -> Layout {
        if self.mipmaps { self.store.top.layout.with_mipmaps() } else { self.store.top.layout }
    }

    /// If `animated`, other frames bring other texels, of the same shape, size, format and settings.
    pub fn description(&self, animated: bool) -> Description {
        let Self { sampler, is_solid, swizzle, .. } = *self;
        let layout = self.layout();
        let Format { has_color, has_alpha, .. } = self.store.top.format;
        let channels = swizzle.map(|channel| match channel {
            Channel::Green | Channel::Blue if !has_color => Channel::Red,
            Channel::Alpha if !has_alpha => Channel::One,
            channel => channel,
        });
        let sole_color = (layout.size == [1, 1] && layout.slices == 1 && !animated).then(|| {
            let texel = self.row(0, 0)[0];
            swizzle.map(|channel| channel.of(texel, |constant| constant))
        });
        Description { layout, sampler, channels, is_solid, sole_color, animated }
    }

    /// A flat texture's picture, as a shader would read it with no swizzle. It works in parallel.
    pub fn picture(&self) -> DynamicImage {
        let size @ [_, height] = self.size();
        picture_from_rows(Format::RGBA_FLOAT, size, |y| self.row(0, height - 1 - y))
    }

    /// A row of the top level, counted along v. It is decoded, but not swizzled.
    pub fn row(&self, slice: u32, row: u32) -> Vec<Texel> {
        let (top, mut texels) = (&self.store.top, vec![[0.0; 4]; self.size()[0] as usize]);
        top.read(top.layout.at(slice, 0, [0, row as i32]), self.srgb, &mut texels);
        texels
    }

    /// The texels to fetch from, for all or one of [`Description::channels`]. They are made once, and
    /// shared by all clones.
    pub fn texels(&self, only_channel: Option<usize>) -> Arc<Texels> {
        let (Store { top, mips, texels }, srgb) = (&*self.store, self.srgb);
        let style = (self.layout().levels > 1).then_some(self.mip_style);
        texels.get((srgb, style, only_channel), || {
            let mips = style
                .map(|style| mips.get((srgb, style), || mipmaps(top, self.layout(), srgb, style)));
            Texels::new(top.clone(), mips, srgb, only_channel)
        })
    }

    /// The memory that this and its clones hold together. It grows as [`Texture::texels`] are made.
    pub fn bytes(&self) -> usize {
        let Store { top, mips, texels } = &*self.store;
        let stored = |levels: &Levels| size_of_val(&levels.words[..]);
        stored(top) + mips.total(stored) + texels.total(Texels::decoded_bytes)
    }

    /// The memory that dropping this would free: none while a clone shares it.
    pub fn bytes_held_alone(&self) -> usize {
        if Arc::strong_count(&self.store) == 1 { self.bytes() } else { 0 }
    }
}

fn check_limits(layout: Layout, format: Format) -> Result<()> {
    let Layout { size: [width, height], slices, .. } = layout;
    let texels = layout.with_mipmaps().len();
    if slices <= MAX_SLICES && texels * format.texel_bytes() as u64 <= MAX_TEXTURE_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "{slices} slices of {width} by {height} are past the limits of a texture, which are \
         {MAX_SLICES} slices and {} MiB",
        MAX_TEXTURE_BYTES >> 20
    )))
}
