//! A texture's .meta, made from Unity's defaults or merged into the one that is there.
//!
//! A merge is three-way. `userData` records what the last bake chose, and a setting is replaced
//! only while it still has that value, or Unity's default where there is no record. A setting that
//! the files cannot work without is always put back.

use std::collections::BTreeMap;

use super::settings::{DEFAULTS_2D, Setting};
use super::yaml::{Yaml, scalar};
use super::{Uses, guid, link};
use crate::engines::sheet::Cell;
use crate::engines::template::{asset, lines_of};
use crate::engines::{Existing, Sheet};
use crate::scene::Map;

const RECORD_MARK: &str = "flipbake";
const SLICES: &str = "TextureImporter.spriteSheet.sprites";
pub const TEXTURE_ID: &str = "2800000";

/// One picture of a sheet.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    pub sheet: &'a Sheet,
    pub uses: Uses,
    pub page: usize,
    pub map: Map,
    pub file: &'a str,
}

impl Texture<'_> {
    pub fn meta(&self, existing: Existing) -> Yaml {
        let defaults = Yaml(lines_of(asset!("unity/texture.meta")));
        let old = existing(&format!("{}.meta", self.file)).unwrap_or_default();
        let mut meta = Yaml(lines_of(&old));
        if meta.get(SLICES).is_none() {
            meta.complete("TextureImporter", &defaults);
        }
        if meta.get(SLICES).is_none() || meta.get("guid").is_none() {
            meta = defaults.clone();
        }
        meta.set("guid", guid(self.file, existing));

        let user_data = meta.get("TextureImporter.userData").unwrap_or_default().to_owned();
        let record = user_data.strip_prefix(RECORD_MARK);
        let recorded = |key: &str| {
            let mut entries = record?.split(';').filter_map(|entry| entry.split_once('='));
            entries.find(|(name, _)| *name == key).map(|(_, value)| value)
        };
        let mut new_record = RECORD_MARK.to_owned();
        let made_for_2d = record.is_none() && meta.get("TextureImporter.textureType") == Some("8");
        for Setting { path: setting, value, needed } in self.settings() {
            let path = format!("TextureImporter.{setting}");
            let key = setting.rsplit('.').next().unwrap_or(setting);
            let (now, default) = (meta.get(&path), defaults.get(&path));
            let is_unedited = |now: &str| {
                // Older editors write -1 for a default.
                now == "-1"
                    || Some(now) == recorded(key).or(default)
                    || made_for_2d && DEFAULTS_2D.contains(&(key, now))
            };
            if needed || now.is_none_or(is_unedited) {
                meta.set(&path, value);
            }
            if default != Some(&value.to_string()) {
                new_record += &format!(";{key}={value}");
            }
        }
        if self.is_sliced() {
            self.slice(&mut meta, recorded("pivot"));
            let [x, y] = self.pivot();
            new_record += &format!(";pivot={x},{y}");
            new_record += &self.link_maps(&mut meta, existing, recorded);
        }
        if record.is_some() || user_data.is_empty() {
            meta.set("TextureImporter.userData", new_record);
        }
        meta
    }

    /// The file ids of this page's frames, in order.
    pub fn sprite_ids(&self, existing: Existing) -> Vec<String> {
        let slices = self.meta(existing).items(SLICES);
        slices.iter().map(|slice| slice.get("internalID").unwrap_or_default().to_owned()).collect()
    }

    pub fn is_sliced(&self) -> bool {
        self.uses.sprites && self.map == Map::Color
    }

    /// Fractions of a slice, from its bottom left.
    fn pivot(&self) -> [f32; 2] {
        let ([x, y], [width, height]) = (self.sheet.pivot_in_cell(), self.sheet.cell);
        [x / width as f32, 1.0 - y / height as f32]
    }

    /// One slice for each frame. A frame's old slice keeps its id, its outlines and an edited pivot.
    fn slice(&self, meta: &mut Yaml, last_pivot: Option<&str>) {
        let mut old: BTreeMap<usize, Yaml> = meta
            .items(SLICES)
            .into_iter()
            .filter(|slice| slice.get("internalID").is_some_and(|id| id != "0"))
            .filter_map(|slice| {
                let number = slice.get("name")?.trim_end_matches(['"', '\'']).rsplit('_').next()?;
                Some((number.parse().ok()?, slice))
            })
            .collect();
        let last_pivot = last_pivot.and_then(numbers).unwrap_or([0.5; 2]);
        let (mut slices, mut names_by_id, mut ids_by_name) = (Vec::new(), Vec::new(), Vec::new());
        for cell in self.sheet.cells_on(self.page) {
            let mut slice = old.remove(&cell.frame).unwrap_or_else(|| new_slice(cell));
            let name = scalar(&self.sheet.frame_name(cell.frame));
            slice.set("name", &name);
            self.place(&mut slice, cell, last_pivot);
            let id = slice.get("internalID").unwrap_or_default();
            names_by_id.push("  - first:".to_owned());
            names_by_id.extend([format!("      213: {id}"), format!("    second: {name}")]);
            ids_by_name.push(format!("      {name}: {id}"));
            slices.extend(slice.0);
        }
        meta.set_lines(SLICES, slices);
        meta.set_lines("TextureImporter.internalIDToNameTable", names_by_id);
        meta.set_lines("TextureImporter.spriteSheet.nameFileIdTable", ids_by_name);
    }

    fn place(&self, slice: &mut Yaml, cell: Cell, last_pivot: [f32; 2]) {
        const CENTER: &str = "0";
        const CUSTOM: &str = "9";
        let [width, height] = self.sheet.cell;
        slice.set("rect.x", cell.left);
        slice.set("rect.y", self.sheet.page_size(self.page)[1] - cell.top - height);
        slice.set("rect.width", width);
        slice.set("rect.height", height);
        let is_unedited = match slice.get("alignment") {
            Some(CUSTOM) => slice.get("pivot").and_then(numbers) == Some(last_pivot),
            Some(CENTER) => last_pivot == [0.5; 2],
            other => other == Some(""),
        };
        if is_unedited {
            let [x, y] = self.pivot();
            slice.set("alignment", CUSTOM);
            slice.set("pivot", format_args!("{{x: {x}, y: {y}}}"));
        }
    }

    /// Names the page's normal and emission maps as the sprites' secondary textures, and gives the
    /// links' part of the record. A link of ours follows its map's GUID, and goes when the map does.
    fn link_maps<'r>(
        &self,
        meta: &mut Yaml,
        existing: Existing,
        recorded: impl Fn(&str) -> Option<&'r str>,
    ) -> String {
        const LIST: &str = "TextureImporter.spriteSheet.secondaryTextures";
        let page = &self.sheet.pages[self.page];
        let (mut linked, mut record) = (meta.items(LIST), String::new());
        for (name, file) in
            [("_NormalMap", page.file(Map::Normal)), ("_EmissionMap", page.file(Map::Emission))]
        {
            let guid = file.as_ref().map(|file| guid(file, existing));
            let ours = guid.as_ref().map(|guid| {
                let texture = link(TEXTURE_ID, guid);
                Yaml(vec![format!("    - texture: {texture}"), format!("      name: {name}")])
            });
            let is_unedited = |link: &Yaml| {
                link.get("texture").zip(recorded(name)).is_some_and(|(to, last)| to.contains(last))
            };
            match linked.iter().position(|link| link.get("name") == Some(name)) {
                Some(at) if is_unedited(&linked[at]) => drop(linked.splice(at..=at, ours)),
                Some(_) => {}
                None => linked.extend(ours),
            }
            record.extend(guid.map(|guid| format!(";{name}={guid}")));
        }
        meta.set_lines(LIST, linked.into_iter().flat_map(|link| link.0).collect());
        record
    }
}

/// The ids are those that Unity gives when it slices a grid.
fn new_slice(cell: Cell) -> Yaml {
    let id = 21_300_000 + 2 * cell.frame;
    let digits: String = format!("{id:016x}").chars().rev().collect();
    let mut slice = Yaml(lines_of(asset!("unity/slice.meta")));
    slice.set("spriteID", digits + "0800000000000000");
    slice.set("internalID", id);
    slice
}

/// The two numbers in `0.5,1` or `{x: 0.5, y: 1}`.
fn numbers(text: &str) -> Option<[f32; 2]> {
    let number = |part: &str| part.trim_matches(['{', '}', 'x', 'y', ':', ' ']).parse().ok();
    let (x, y) = text.split_once(',')?;
    Some([number(x)?, number(y)?])
}
