//! A texture parameter's pictures: where they come from, and loading them once for a batch.

use std::collections::HashSet;
use std::sync::Arc;

use image::DynamicImage;

use super::shaping::{decode, faces, gradient, imported, slice};
use super::{EffectTexture, Library, Loader, Playing, digest_of};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::files::Input;
use crate::frontends::unity::asset::TextureImport;
use crate::frontends::unity::import_settings;
use crate::frontends::{Imported, Shader};
use crate::picture::{self, ColorSpace, MAX_IMAGE_BYTES, Sampler, Shape, Texture};
use crate::recipe::{Color, Curve, FileName, Recipe, TextureOrigin, TextureParam};
use crate::scene::{Animation, Driver, Moment, TextureBinding};

/// Of all the images that one material reads, once decoded.
const MAX_MATERIAL_IMAGE_BYTES: u64 = 2 << 30;

#[derive(Clone)]
pub struct TextureSource {
    pictures: Pictures,
    pub digest: blake3::Hash,
    pub settings: TextureParam,
    place: Option<Place>,
}

#[derive(Clone)]
enum Pictures {
    /// The shader's own.
    Default,
    Color(Color),
    Gradient(Curve<Color>),
    /// With the settings of its `.meta` file, if it has one.
    Image(Input, Option<TextureImport>),
    Imported(Imported),
    Faces(Vec<Input>),
    Effect(EffectTexture),
}

/// How a shader uses a texture.
#[derive(Clone)]
pub struct Usage {
    pub shape: Shape,
    pub holds_normals: bool,
    pub space: ColorSpace,
    pub default: Texture,
}

impl TextureSource {
    pub fn find(
        library: &mut Library,
        shader: &dyn Shader,
        recipe: &Recipe,
        settings: &TextureParam,
        depth: usize,
    ) -> Result<Self> {
        if let TextureOrigin::Image(name) = &settings.origin
            && let Some(imported) = (shader.import(&mut library.files, name))
                .map_err(|error| error.at(name.place.clone()))?
        {
            let (digest, place) = (imported.digest, Some(name.place.clone()));
            let pictures = Pictures::Imported(imported);
            return Ok(Self { pictures, digest, settings: settings.clone(), place });
        }
        let mut image = |FileName { location, place }: &FileName| {
            let input = library.files.input(location.direct(), MAX_IMAGE_BYTES);
            input.map_err(|error| error.at(place.clone()))
        };
        let (pictures, digest, place) = match &settings.origin {
            TextureOrigin::Default => (Pictures::Default, digest_of(&(), []), None),
            TextureOrigin::Color(color) => (Pictures::Color(*color), digest_of(color, []), None),
            TextureOrigin::Gradient(curve) => {
                (Pictures::Gradient(curve.clone()), digest_of(curve, []), None)
            }
            TextureOrigin::Image(name) => {
                let input = image(name)?;
                let import = import_settings(&mut library.files, &input.location)?;
                let digest = digest_of(&import.map(|it| format!("{it:?}")), [input.digest]);
                (Pictures::Image(input, import), digest, Some(name.place.clone()))
            }
            TextureOrigin::Faces(names) => {
                let faces = names.iter().map(image).collect::<Result<Vec<_>>>()?;
                let digest = digest_of(&"faces", faces.iter().map(|face| face.digest));
                (Pictures::Faces(faces), digest, Some(names[0].place.clone()))
            }
            TextureOrigin::Effect(own) => {
                let effect = EffectTexture::find(library, recipe, own, settings, depth)?;
                let digest = effect.digest;
                (Pictures::Effect(effect), digest, None)
            }
        };
        Ok(Self { pictures, digest, settings: settings.clone(), place })
    }

    pub fn effect(&self) -> Option<&EffectTexture> {
        if let Pictures::Effect(effect) = &self.pictures { Some(effect) } else { None }
    }

    /// Its key among the library's textures, unless it is the shader's own.
    pub fn picture_digest(&self) -> Option<blake3::Hash> {
        (!matches!(self.pictures, Pictures::Default)).then(|| self.sliced_digest())
    }

    /// Those that the library lacks are decoded side by side.
    pub fn load_all(wanted: Vec<(&Self, Usage)>, loader: Loader) -> Result<Vec<TextureBinding>> {
        let Loader { library, pool, drawn } = loader;
        Self::check_total(&wanted, library)?;
        let keyed: Vec<_> = (wanted.iter())
            .map(|(source, usage)| ((source.sliced_digest(), usage.shape), (*source, usage.shape)))
            .collect();
        let make = |&(source, shape): &(&Self, _)| {
            pool.install(|| source.make(shape, drawn.get(&source.digest).map(|it| &it.still)))
        };
        let made = library.textures.get_all(&keyed, make);
        let configure = |((source, usage), made): ((&Self, Usage), Result<_>)| {
            let made = made.map_err(|error| error.at(source.place.clone()))?;
            let playing = drawn.get(&source.digest).and_then(|it| it.playing.clone());
            let animation = playing.map(|playing| source.animation(playing, usage.clone()));
            Ok(TextureBinding { texture: source.configure(made, usage), animation })
        };
        wanted.into_iter().zip(made).map(configure).collect()
    }

    /// Each frame is shaped and set up as a still of it would be.
    fn animation(&self, playing: Playing, usage: Usage) -> Animation {
        let source = self.clone();
        let at = move |moment: &Moment| {
            let made = source.make(usage.shape, Some(&(playing.at)(moment.seconds)?))?;
            Ok(source.configure(made, usage.clone()))
        };
        (&[Driver::Time], Arc::new(at))
    }

    /// A picture that is an array's only slice was most likely meant to be cut.
    pub fn warn_if_unsliced(&self, shape: Shape) -> Option<Diagnostic> {
        let Pictures::Image(input, import) = &self.pictures else { return None };
        let sheet = self.settings.sheet(import.and_then(|import| import.sheet));
        (matches!(shape, Shape::Array | Shape::Volume) && sheet.is_none()).then(|| {
            Diagnostic::warning(format!("{} is read as {shape} of one slice", input.location))
                .at(self.place.clone())
                .help(
                    "give the texture its `columns` and `rows`, or `columns = 1` if this is meant",
                )
        })
    }

    /// Refuses the image that takes the total past the limit, before any is decoded.
    fn check_total(wanted: &[(&Self, Usage)], library: &Library) -> Result<()> {
        let (mut images, mut seen) = (Vec::new(), HashSet::new());
        for (source, usage) in wanted {
            if seen.insert((source.sliced_digest(), usage.shape)) {
                images.extend(source.images().iter().map(|input| (input, &source.place)));
            }
        }
        // One alone is held to the lower limit of an image.
        if images.len() < 2 {
            return Ok(());
        }
        let (mut files, mut total) = (library.files.clone(), 0);
        for (input, place) in images {
            let name = input.location.to_string();
            let bytes: Result<u64> = files.shared(&input.digest, |_| {
                Ok(picture::estimate_image_bytes(&name, &input.bytes()?))
            });
            total += bytes?.min(MAX_IMAGE_BYTES);
            if total > MAX_MATERIAL_IMAGE_BYTES {
                return Err(Diagnostic::error(format!(
                    "with {name}, this material's images take {} MiB decoded, but the limit is {} MiB",
                    total.div_ceil(1 << 20),
                    MAX_MATERIAL_IMAGE_BYTES >> 20
                )).at(place.clone()));
            }
        }
        Ok(())
    }

    fn images(&self) -> &[Input] {
        match &self.pictures {
            Pictures::Image(input, _) => std::slice::from_ref(input),
            Pictures::Imported(imported) => imported.input.as_slice(),
            Pictures::Faces(inputs) => inputs,
            _ => &[],
        }
    }

    fn sliced_digest(&self) -> blake3::Hash {
        match [self.settings.columns, self.settings.rows, self.settings.frames] {
            [None, None, None] => self.digest,
            grid => digest_of(&grid, [self.digest]),
        }
    }

    fn configure(&self, mut texture: Texture, usage: Usage) -> Texture {
        let TextureParam { srgb, filter, mipmaps, .. } = self.settings;
        match self.pictures {
            Pictures::Default => texture = usage.default,
            // An effect's values are already what the shader should read.
            Pictures::Effect(_) => texture.mipmaps = true,
            _ => {
                let is_imported = matches!(self.pictures, Pictures::Image(_, Some(_)));
                let is_color =
                    srgb.unwrap_or(texture.srgb && (is_imported || !usage.holds_normals));
                texture.srgb = is_color && usage.space == ColorSpace::Linear;
            }
        }
        texture.mipmaps = mipmaps.unwrap_or(texture.mipmaps);
        let wrap = self.settings.wraps().unwrap_or(texture.sampler.wrap);
        texture.sampler =
            Sampler { wrap, filter: filter.unwrap_or(texture.sampler.filter), ..texture.sampler };
        texture
    }

    /// The pictures, with their default settings.
    fn make(&self, shape: Shape, drawn: Option<&Texture>) -> Result<Texture> {
        let sheet = self.settings.sheet(None);
        if sheet.is_some() && !shape.has_sheet() {
            return Err(Diagnostic::error(format!(
                "`columns`, `rows` and `frames` cut a picture into slices, but this is {shape}"
            )));
        }
        let drawn = || drawn.expect("a dependency is drawn first");
        let (mut texture, srgb, mipmaps) = match &self.pictures {
            Pictures::Default => return Ok(Texture::solid([1.0; 4])),
            Pictures::Color(color) => (Texture::solid(color.0), true, false),
            Pictures::Gradient(curve) => (gradient(curve, shape)?, true, false),
            Pictures::Effect(_) if shape == Shape::Flat => return Ok(drawn().clone()),
            Pictures::Effect(_) => {
                let to_cube = |cell: &DynamicImage| Ok(picture::cube_from_panorama(cell));
                return slice(drawn().picture(), shape, sheet, to_cube);
            }
            Pictures::Image(input, import) => {
                let import = import.unwrap_or_default();
                let sheet = self.settings.sheet(import.sheet).filter(|_| shape.has_sheet());
                return imported(decode(input)?, import, shape, sheet).map_err(|mut error| {
                    error.message = format!("cannot use {}: {}", input.location, error.message);
                    error
                });
            }
            &Pictures::Imported(Imported { ref picture, sheet, mipmaps, .. }) => {
                let sheet = self.settings.sheet(sheet).filter(|_| shape.has_sheet());
                let import = TextureImport { mipmaps, ..TextureImport::default() };
                return imported(picture()?, import, shape, sheet);
            }
            Pictures::Faces(inputs) if shape.is_cube() => {
                let faces = faces(inputs)?;
                (
                    Texture::from_slices(Shape::Cube, &faces)?,
                    !picture::holds_floats(&faces[0]),
                    true,
                )
            }
            Pictures::Faces(_) => {
                let message = format!("`faces` make a cubemap, but this is {shape}");
                return Err(Diagnostic::error(message));
            }
        };
        (texture.srgb, texture.mipmaps) = (srgb, mipmaps);
        Ok(texture)
    }
}
