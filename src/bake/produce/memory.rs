//! Pictures as plain pixels, for the library and the preview.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::source::Source;
use super::{Destination, deliver};
use crate::bake::{Plan, Progress};
use crate::diagnostic::{Diagnostic, Result};
use crate::engines::Sheet;
use crate::finish::{Bitmap, CellStyle, Form, Patch, Rect, Rgba8, Storage, Texel, store};
use crate::picture::ColorSpace;
use crate::picture::Strip;
use crate::recipe::{Finding, Output, OutputKind, Shorthand};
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
        let frame = self.0.shade(direction, index, whole)?.color.frame;
        let srgb = plan.scene.stage.color_space == ColorSpace::Linear;
        let (storage, padding) =
            (Storage { form: Form::Straight, srgb }, plan.recipe.frame.padding);
        let style = CellStyle { storage, clear: Rgba8(0), padding: padding as usize, scale: 1 };
        let whole = Rect::whole([frame.width, frame.height]);
        Ok(Image::of(&style.cell(Patch::whole(store(&frame, storage)), whole)))
    }
}

pub struct Atlas {
    pub sheet: Sheet,
    pub maps: BTreeMap<Map, Image>,
    pub findings: Vec<Diagnostic>,
}

impl Atlas {
    /// With the grid and the alpha of the recipe's first atlas, if it has one of a single page.
    pub fn bake(plan: &Plan, vectors: bool, progress: &dyn Progress) -> Result<Self> {
        let mut plan = plan.clone();
        let recipe = &mut plan.recipe;
        let first =
            recipe.outputs.iter().find(|output| output.kind == OutputKind::Atlas && !output.pages);
        // Otherwise the grid is our own, and no concern of the user's.
        recipe.frame.allow.extend(first.is_none().then_some(Finding::SpareCells));
        recipe.outputs = vec![Output {
            alpha: first.and_then(|output| output.alpha),
            columns: first.and_then(|output| output.columns),
            motion_vectors: Shorthand::Short(vectors),
            ..Output::default()
        }];
        let pictures = Pictures::default();
        let (mut sheets, findings) = deliver(&plan, Destination::Pixels(&pictures), progress)?;
        let maps = pictures.into_inner().expect("nothing panics under this lock");
        Ok(Self { sheet: sheets.remove(0), maps, findings })
    }
}
