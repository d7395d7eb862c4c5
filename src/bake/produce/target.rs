//! What an `[[output]]` comes to before any shading: its pictures, their names and their grid.

use super::{Cells, File};
use crate::diagnostic::{Diagnostic, Result};
use crate::engines::{self, Page, Sheet};
use crate::finish::{Grid, Rect, Response};
use crate::recipe::{Alpha, Engine, Format, MAX_ATLAS_SIDE, Output, OutputKind, Recipe};
use crate::scene::Map;

/// A GIF or an APNG keeps all its frames until the last is shaded.
pub const MAX_ANIMATION_PIXELS: usize = 1 << 28;

pub struct Target<'a> {
    pub recipe: &'a Recipe,
    pub output: &'a Output,
    pub cells: Cells,
    /// The output's table, as a dotted key.
    pub key: String,
}

impl<'a> Target<'a> {
    pub fn all(recipe: &'a Recipe, frames: usize) -> Result<Vec<Self>> {
        let cells = Cells::new(recipe, frames)?;
        let target = |(index, output)| {
            let target = Self { recipe, output, cells, key: format!("output.{index}") };
            target.growth()?;
            target.admit(target.least_window()).map(|()| target)
        };
        recipe.outputs.iter().enumerate().map(target).collect()
    }

    /// The part of the picture that the cells show, at the least.
    pub fn least_window(&self) -> Rect {
        if self.recipe.frame.trim { self.window(Rect::whole([1, 1])) } else { self.canvas() }
    }

    pub fn scale(&self) -> usize {
        self.output.scale.unwrap_or(1) as usize
    }

    /// `window` with its padding, within the untrimmed cell and before scaling.
    pub fn padded(&self, window: Rect) -> Rect {
        Rect {
            size: window.size.map(|side| side + 2 * self.recipe.frame.padding as usize),
            ..window
        }
    }

    pub fn cell(&self, window: Rect) -> [usize; 2] {
        self.padded(window).size.map(|side| side * self.scale())
    }

    fn untrimmed(&self) -> [usize; 2] {
        self.cell(self.canvas())
    }

    pub fn maps(&self) -> impl Iterator<Item = Map> + use<> {
        let second = (!self.engines().1.is_empty()).then(|| self.second_color());
        let is_wanted = |map: Map| map.is_asked_for_by(self.output) || Some(map) == second;
        Map::ALL.map(|map| is_wanted(map).then_some(map)).into_iter().flatten()
    }

    fn stem(&self, map: Map) -> String {
        format!("{}{}{}", self.recipe.name, self.output.suffix, map.suffix())
    }

    /// `number` counts the pages of an atlas, the cells of a sequence, or an animation's directions.
    pub fn path(&self, map: Map, number: usize) -> String {
        let stem = self.stem(map);
        let extension = if map == Map::Motion { "png" } else { self.output.format.extension() };
        let digits = (self.cells.frames - 1).to_string().len().max(3);
        let facing = |direction| engines::with_direction(&stem, direction, self.cells.directions);
        let (direction, frame) = self.cells.locate(number);
        match self.output.kind {
            OutputKind::Atlas if number == 0 => format!("{stem}.{extension}"),
            OutputKind::Atlas => format!("{stem}-{number}.{extension}"),
            OutputKind::Sequence => {
                format!("{stem}/{}_{frame:0digits$}.{extension}", facing(direction))
            }
            OutputKind::Gif => format!("{}.gif", facing(number)),
            OutputKind::Apng => format!("{}.apng", facing(number)),
        }
    }

    /// A refusal that points at the output's `key` or, failing that, at the size.
    pub fn error(&self, key: &str, message: String) -> Diagnostic {
        let is_written = self.recipe.outputs != Output::defaults();
        let key = if is_written { format!("{}.{key}", self.key) } else { "frame.size".into() };
        Diagnostic::error(message).at(self.recipe.place(&key))
    }

    /// Refuses cells that show `window` if they pass a limit.
    pub fn admit(&self, window: Rect) -> Result<()> {
        let [width, height] = self.cell(window);
        if width.max(height) > MAX_ATLAS_SIDE as usize {
            return Err(self.error(
                "scale",
                format!("the scaled cell passes the limit of {MAX_ATLAS_SIDE} pixels a side"),
            ));
        }
        let animated = matches!(self.output.kind, OutputKind::Gif | OutputKind::Apng);
        if animated && width * height * self.cells.count() > MAX_ANIMATION_PIXELS {
            let message = format!(
                "the animation passes the limit of {MAX_ANIMATION_PIXELS} pixels in all its frames"
            );
            return Err(self
                .error("kind", message)
                .help("lower `frame.size` or `time.frames`, or write a sequence"));
        }
        self.grid(window).map(drop)
    }

    /// The cells in each file: a sequence is an atlas with a page for each frame.
    pub fn grid(&self, window: Rect) -> Result<Grid> {
        if self.output.kind != OutputKind::Atlas {
            return Ok(Grid { columns: 1, rows: 1 });
        }
        let limit = self.output.max_size.unwrap_or(MAX_ATLAS_SIDE) as usize;
        let columns = self.output.columns.map(|columns| columns as usize);
        // Pages go by the untrimmed cell, so that their names are known before shading.
        let cell = if self.output.pages { self.untrimmed() } else { self.cell(window) };
        let Cells { frames, directions } = self.cells;
        self.admit_columns()?;
        let grid = match (directions, self.output.pages) {
            (1, true) => Grid::paged(frames, cell, columns, limit),
            (1, false) => Grid::fitting(frames, cell, columns, limit),
            (_, paged) => Grid::in_blocks([directions, frames], cell, columns, limit)
                .filter(|grid| paged || grid.cells() == self.cells.count()),
        };
        grid.ok_or_else(|| {
            let [width, height] = self.untrimmed();
            let each = if directions > 1 { format!("{directions} directions, each in whole rows, of ") } else { String::new() };
            let trimmed = if self.recipe.frame.trim && !self.output.pages { ", even trimmed," } else { "" };
            let within = columns.map_or(String::new(), |columns| format!(" in {columns} columns"));
            let message = format!(
                "{each}{frames} frames of {width}x{height}{within}{trimmed} do not fit the atlas size limit of {limit} pixels a side"
            );
            let paging = if self.output.pages { "" } else { ", or set `pages = true`" };
            self.error("max_size", message).help(format!("lower `frame.size` or `time.frames`, change `columns` or `max_size`{paging}"))
        })
    }

    pub fn pages(&self, grid: Grid) -> usize {
        match self.output.kind {
            OutputKind::Atlas | OutputKind::Sequence => self.cells.count().div_ceil(grid.cells()),
            OutputKind::Gif | OutputKind::Apng => self.cells.directions,
        }
    }

    /// Atlases that differ only in format cannot share NAME.json. A PNG has the first claim.
    fn sheet_name(&self, map: Map) -> String {
        let rivals = self.recipe.outputs.iter();
        let rivals = rivals
            .filter(|rival| rival.kind == OutputKind::Atlas && rival.suffix == self.output.suffix);
        match rivals.map(|rival| rival.format).min_by_key(|&format| format != Format::Png) {
            Some(format) if format != self.output.format => {
                format!("{}_{}", self.stem(map), self.output.format.extension())
            }
            _ => self.stem(map),
        }
    }

    /// What the sidecars describe, with the engines that each is for.
    pub fn sheets(&self, baked: &Baked) -> Result<Vec<(Sheet, Vec<Engine>)>> {
        if self.output.kind != OutputKind::Atlas {
            return Ok(Vec::new());
        }
        let (frame, grid) = (&self.recipe.frame, self.grid(baked.window)?);
        let page = |color: Map, number: usize| {
            let others = self.maps().filter(|map| !matches!(map, Map::Color | Map::Gamma));
            Page {
                image: self.path(color, number),
                others: others.map(|map| (map, self.path(map, number))).collect(),
                columns: grid.columns,
                rows: grid.rows,
                frames: grid.cells().min(self.cells.count() - number * grid.cells()),
            }
        };
        let pages = 0..self.pages(grid);
        // Scenes and scripts keep the plain name, whichever atlas they play. Only a premultiplied
        // atlas for gamma blending gives them its own.
        let names_all = |map| map == Map::Gamma && self.alpha() == Alpha::Premultiplied;
        let sheet = |map: Map| Sheet {
            name: self.sheet_name(if names_all(map) { map } else { Map::Color }),
            json: self.sheet_name(map),
            format: self.output.format,
            pages: pages.clone().map(|number| page(map, number)).collect(),
            twins: match map {
                Map::Color => Vec::new(),
                _ => pages.clone().map(|it| self.path(Map::Color, it)).collect(),
            },
            deep: self.output.bits == Some(16),
            cell: self.cell(baked.window),
            untrimmed: self.untrimmed(),
            offset: baked.window.origin.map(|at| at * self.scale()),
            pivot: self.pivot(),
            directions: self.cells.directions,
            fps: baked.fps,
            looping: self.recipe.time.looping,
            alpha: self.alpha(),
            color_space: self.space(map),
            pixel_art: frame.palette.is_some()
                || frame.alpha_cutoff().is_some()
                || self.scale() > 1,
            packed: self.output.channels.is_some(),
            motion: self.output.motion_vectors.enabled().map(|vectors| engines::Motion {
                scale: baked.motion_scale,
                flip_green: vectors.flip_green,
            }),
            normals_flip_green: self.output.normal_map.enabled().is_some_and(|map| map.flip_green),
            shaded_in: self.project_space(),
            response: baked.response,
        };
        let (plain, others) = self.engines();
        let second = (!others.is_empty()).then(|| (sheet(self.second_color()), others));
        Ok([(sheet(Map::Color), plain)].into_iter().chain(second).collect())
    }

    pub fn files(&self) -> Result<Vec<File>> {
        let window = self.least_window();
        let pages = self.pages(self.grid(window)?);
        let pictures = self.maps().flat_map(|map| (0..pages).map(move |page| self.path(map, page)));
        let mut files: Vec<_> = pictures.map(|path| File { path, sidecar: false }).collect();
        let stand_in = Baked { window, fps: 1.0, motion_scale: 1.0, response: Response::default() };
        for (sheet, engines) in self.sheets(&stand_in)? {
            let sidecars = engines::sidecars(&sheet, &engines)
                .map_err(|error| error.at(self.recipe.place(&format!("{}.engines", self.key))))?;
            files.extend(sidecars.into_iter().map(|it| File { path: it.file, sidecar: it.merges }));
        }
        Ok(files)
    }
}

/// What a sheet needs that a recipe does not say. No file's name depends on it.
pub struct Baked {
    pub window: Rect,
    pub fps: f64,
    pub motion_scale: f32,
    pub response: Response,
}
