//! One sampler of one pass, and the texture that it gets: the recipe's, else a file from beside the
//! shader, else a stand-in.

use super::Document;
use super::compile::Code;
use super::document::{CHANNELS, Feed, GREY, Input, Settings, Tab};
use super::stand_ins::StandIn;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::lang::UniformKind;
use crate::picture::{Shape, Texture};
use crate::recipe::{FileName, Param, Recipe, TextureOrigin, TextureParam};
use crate::scene::{Material, TextureBinding};

pub struct Channel {
    pub name: String,
    tab: String,
    pub input: Input,
    /// If not, only its size is read.
    pub is_sampled: bool,
    /// Its picture or its six faces, if they are on disk.
    pub media: Vec<Location>,
}

impl Channel {
    /// Those whose texels or size `code` reads.
    pub fn all(files: &mut Files, document: &Document, tab: &Tab, code: &Code) -> Vec<Self> {
        let (program, mut channels) = (&code.stages.fragment, Vec::new());
        for uniform in &code.uniforms {
            let (name, UniformKind::Texture(shape)) = (&uniform.name, uniform.kind) else {
                continue;
            };
            let is_sampled = program.textures().any(|texture| texture == name);
            let is_measured = program.uniforms().any(|it| match &*it.name {
                "iChannelResolution" => CHANNELS.get(it.element as usize) == Some(&&**name),
                other => other.strip_suffix("Resolution") == Some(name),
            });
            if !is_sampled && !is_measured {
                continue;
            }
            let unknown = Input { feed: Feed::Unknown, shape, settings: None };
            let input = tab.inputs.get(name).map_or(unknown, |it| Input { shape, ..it.clone() });
            let media = find_media(files, &document.location.folder(), &input).unwrap_or_default();
            channels.push(Self {
                name: name.clone(),
                tab: tab.name.clone(),
                input,
                is_sampled,
                media,
            });
        }
        channels
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.input.feed, Feed::Buffer(_))
    }

    /// The parameter that its files are loaded as. No recipe's has a space.
    pub fn media_name(&self) -> String {
        format!("{} {}", self.tab, self.name)
    }

    pub fn media_param(&self, recipe: &Recipe) -> Option<Param> {
        let place = recipe.place("effect")?;
        let name = |file: &Location| FileName { location: file.clone(), place: place.clone() };
        let mut texture = TextureParam::default();
        texture.origin = match &self.media[..] {
            [] => return None,
            [picture] => TextureOrigin::Image(name(picture)),
            faces => TextureOrigin::Faces(faces.iter().map(name).collect()),
        };
        Some(Param::Texture(texture.into()))
    }

    /// `shape` is the one in which the recipe's texture of its name is loaded.
    pub fn is_filled_by(&self, recipe: &Recipe, shape: Option<Shape>) -> bool {
        match recipe.params.get(&self.name) {
            Some(Param::Texture(it)) if it.origin == TextureOrigin::Default => false,
            Some(Param::Texture(_)) => !self.is_sampled || shape == Some(self.input.shape),
            Some(Param::Value(_)) => true,
            None => false,
        }
    }

    /// What is amiss if the recipe does not fill it.
    pub fn gap(&self) -> Result<Option<Diagnostic>> {
        let Self { name, tab, .. } = self;
        let remedy = format!("give `params.{name}` an image or a colour");
        let warning = |what: String| Diagnostic::warning(format!("`{name}` of {tab} {what}"));
        Ok(Some(match &self.input.feed {
            _ if !self.is_sampled || !self.media.is_empty() => return Ok(None),
            Feed::Buffer(_) | Feed::Empty(_) => return Ok(None),
            Feed::Media(_) if self.stand_in().is_some() => return Ok(None),
            Feed::Media(path) => {
                warning(format!("is {path}, which is not in the export, so it reads plain grey"))
                    .help(format!("save that file from the site beside the export, or {remedy}"))
            }
            Feed::Absent(what, _) => {
                warning(format!("is {what}, which is passed over")).help(remedy)
            }
            Feed::Unknown => {
                let instead = if self.stand_in().is_some() { "noise" } else { "plain grey" };
                warning(format!("is not given, so it reads {instead}")).help(remedy)
            }
            Feed::CubemapPass => {
                let message =
                    format!("`{name}` of {tab} is a cubemap pass, which is not supported");
                return Err(Diagnostic::error(message).help(remedy));
            }
        }))
    }

    /// `material` has the recipe's textures.
    pub fn texture(&self, recipe: &Recipe, is_filled: bool, material: &Material) -> TextureBinding {
        let own = match recipe.params.get(&self.name) {
            Some(Param::Texture(own)) => (**own).clone(),
            _ => TextureParam::default(),
        };
        let binding = match is_filled {
            true => material.textures[&self.name].clone(),
            false => self.unfilled(material).into(),
        };
        let site =
            self.input.settings.filter(|_| !matches!(own.origin, TextureOrigin::Gradient(_)));
        binding.map(move |texture| configure(texture, site, &own))
    }

    fn unfilled(&self, material: &Material) -> Texture {
        let texture = match (material.textures.get(&self.media_name()), self.stand_in()) {
            (Some(file), _) => file.texture.clone(),
            (None, Some(stand_in)) => stand_in.texture(),
            (None, None) => {
                return Texture::solid(match self.input.feed {
                    Feed::Absent(_, color) | Feed::Empty(color) => color,
                    _ => GREY,
                });
            }
        };
        // Pictures are loaded with v running up, and the faces of cubes with v running down.
        let vflip = self.input.settings.is_some_and(|settings| settings.vflip);
        let mut texture = match self.input.shape {
            Shape::Flat if !vflip => texture.upside_down(),
            Shape::Cube if vflip => texture.upside_down(),
            _ => texture,
        };
        if let Feed::Media(path) = &self.input.feed {
            texture.swizzle = super::stand_ins::swizzle(path);
        }
        texture
    }

    fn stand_in(&self) -> Option<StandIn> {
        let stand_in = match &self.input.feed {
            Feed::Media(path) => StandIn::of(path),
            Feed::Unknown if CHANNELS.contains(&&*self.name) => Some(StandIn::PASTED),
            _ => None,
        };
        stand_in.filter(|it| it.shape() == self.input.shape)
    }
}

/// Under its own name, or its path on the site. A cube's other faces end in `_1` to `_5`.
fn find_media(files: &mut Files, folder: &Location, input: &Input) -> Option<Vec<Location>> {
    let Feed::Media(path) = &input.feed else { return None };
    let (name, faces) = (path.rsplit('/').next()?, if input.shape.is_cube() { 6 } else { 1 });
    let paths = [path.trim_start_matches('/'), name].into_iter();
    paths.filter(|_| input.shape != Shape::Volume).find_map(|path| {
        let (stem, extension) = path.rsplit_once('.')?;
        let face = |face| match face {
            0 => folder.join(path),
            _ => folder.join(&format!("{stem}_{face}.{extension}")),
        };
        (0..faces).map(face).map(|file| files.exists(&file).then_some(file)).collect()
    })
}

/// The recipe's own settings come before the site's. Texels are read as they are stored, unless
/// either says otherwise.
fn configure(mut texture: Texture, site: Option<Settings>, own: &TextureParam) -> Texture {
    if let Some(site) = site {
        (texture.sampler, texture.mipmaps) = (site.sampler, site.mipmaps);
    }
    texture.sampler.wrap = own.wraps().unwrap_or(texture.sampler.wrap);
    texture.sampler.filter = own.filter.unwrap_or(texture.sampler.filter);
    texture.mipmaps = own.mipmaps.unwrap_or(texture.mipmaps);
    texture.srgb = own.srgb.unwrap_or(site.is_some_and(|site| site.srgb));
    texture
}
