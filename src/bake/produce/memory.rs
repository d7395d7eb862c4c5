//! Pictures as plain pixels, for the library and the preview.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::source::Source;
use super::{Destination, deliver};
use crate::bake::{Plan, Progress};
use crate::diagnostic::{Diagnostic, Result};
use crate::engines::Sheet;
use crate::finish::{Bitmap, CellStyle, Form, Patch, Rect, Rgba8, Storage, Texel, store};
use crate::picture::{ColorSpace, Frame, Strip};
use crate::recipe::{Finding, Format, Output, OutputKind, Shorthand};
use crate::scene::Map;

pub(super) type Pictures = Mutex<BTreeMap<Map, Image>>;

/// A picture in 8-bit sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// Red, green, blue and alpha, row by row from the top left.
    pub rgba: Vec<u8>,
}

impl Image {
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        self.rgba.as_chunks().0[y * self.width + x]
    }

    fn still(frame: &Frame, plan: &Plan) -> Self {
        let srgb = plan.scene.stage.color_space == ColorSpace::Linear;
        let (storage, padding) =
            (Storage { form: Form::Straight, srgb }, plan.recipe.frame.padding);
        let style = CellStyle { storage, clear: Rgba8(0), padding: padding as usize, scale: 1 };
        let whole = Rect::whole([frame.width, frame.height]);
        Self::of(&style.cell(Patch::whole(store(frame, storage)), whole))
    }

    pub(super) fn of<T: Texel>(Bitmap { width, height, texels }: &Bitmap<T>) -> Self {
        Self { width: *width, height: *height, rgba: bytemuck::cast_slice(texels).to_vec() }
    }
}

/// Gives any frame as an untrimmed cell, with straight alpha.
pub struct Stills(Source);

impl Stills {
    pub fn new(plan: &Plan) -> Result<Self> {
        Source::new(plan, &[]).map(Self)
    }

    pub fn frame(&self, direction: usize, index: usize) -> Result<Image> {
        let (plan, whole) = (&self.0.plan, Strip::whole(self.0.plan.scene.stage.size[1]));
        Ok(Image::still(&self.0.shade(direction, index, whole)?.color.frame, plan))
    }
}

/// Is shown each cell as a still, as soon as it is shaded.
pub type Onlooker<'a> = &'a (dyn Fn(usize, Image) + Sync);

pub struct Atlas {
    pub sheet: Sheet,
    pub maps: BTreeMap<Map, Image>,
    pub findings: Vec<Diagnostic>,
}

impl Atlas {
    /// The recipe's first atlas and its maps, if it has one of a single page, before any packing
    /// or scaling.
    pub fn bake(
        plan: &Plan,
        vectors: bool,
        progress: &dyn Progress,
        onlooker: Option<Onlooker>,
    ) -> Result<Self> {
        let mut plan = plan.clone();
        let recipe = &mut plan.recipe;
        let first =
            recipe.outputs.iter().find(|output| output.kind == OutputKind::Atlas && !output.pages);
        // Otherwise the grid is our own, and no concern of the user's.
        recipe.frame.allow.extend(first.is_none().then_some(Finding::SpareCells));
        recipe.outputs = vec![Output {
            format: Format::Png,
            bits: None,
            channels: None,
            scale: None,
            motion_vectors: Shorthand::Short(vectors),
            ..first.cloned().unwrap_or_default()
        }];
        let pictures = Pictures::default();
        let show = |cell, frame: &Frame| {
            // A huge frame comes in strips.
            if let Some(onlooker) = onlooker.filter(|_| frame.height == plan.scene.stage.size[1]) {
                onlooker(cell, Image::still(frame, &plan));
            }
        };
        let (mut sheets, findings) =
            deliver(&plan, Destination::Pixels(&pictures), progress, &show)?;
        let maps = pictures.into_inner().expect("nothing panics under this lock");
        Ok(Self { sheet: sheets.remove(0), maps, findings })
    }
}
