//! The flattened picture at the end of a Photoshop file, which is what Unity imports.

use image::{DynamicImage, ImageBuffer, Rgba};

pub const SIGNATURE: &[u8] = b"8BPS";

const GREY: usize = 1;
const RGB: usize = 3;
const FULL: u32 = u16::MAX as u32;
/// Two levels of eight bits.
const ROUNDING: u32 = 2 * 257;
/// The start of the resource "version info", whose byte at [`HAS_PICTURE`] says whether the
/// flattened picture is real. If not, it is blank.
const VERSION_INFO: &[u8] = b"8BIM\x04\x21\0\0";
const HAS_PICTURE: usize = 16;
const CUT_SHORT: &str = "the file is cut short";

pub struct Psd<'a> {
    pub width: u32,
    pub height: u32,
    channels: usize,
    /// The colour mode, which for grey and RGB is also the count of colours.
    mode: usize,
    depth: usize,
    is_flattened: bool,
    /// The channel after the colours is the layers' transparency, and they lie on white.
    is_matted: bool,
    pixels: Bytes<'a>,
}

impl<'a> Psd<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let mut file = Bytes(bytes);
        file.take(SIGNATURE.len())?;
        let version = file.number(2)?;
        file.take(6)?;
        let channels = file.number(2)?;
        let (height, width) = (file.number(4)? as u32, file.number(4)? as u32);
        let (depth, mode) = (file.number(2)?, file.number(2)?);
        if version != 1 {
            return Err("it is a Photoshop file in the large document format, PSB");
        }
        let [_palette, resources, layers] = [file.section()?, file.section()?, file.section()?];
        let is_flattened = !(resources.windows(HAS_PICTURE + 1))
            .any(|block| block.starts_with(VERSION_INFO) && block[HAS_PICTURE] == 0);
        // A negative count of layers says so. At 16 bits they are kept in a tagged block.
        let count = match Bytes(layers).section().unwrap_or_default() {
            [] => layers
                .windows(13)
                .find(|block| block.starts_with(b"8BIMLr16"))
                .map(|block| block[12]),
            info => Some(info[0]),
        };
        let is_matted = count.is_some_and(|high_byte| high_byte >= 0x80);
        Ok(Self { width, height, channels, mode, depth, is_flattened, is_matted, pixels: file })
    }

    /// What kind of file this is, if one that cannot be decoded, and what to do about it.
    pub fn unreadable(&self) -> Option<(String, &'static str)> {
        let convert = "under Image > Mode, choose RGB Color and 8 or 16 bits, or save it as EXR";
        let mode = match self.mode {
            GREY | RGB if !matches!(self.depth, 8 | 16) => {
                return Some((format!("of {} bits a channel", self.depth), convert));
            }
            GREY | RGB if !self.is_flattened => {
                let advice = "save it with Maximize Compatibility on";
                return Some(("with layers and no flattened picture".into(), advice));
            }
            GREY | RGB => return None,
            0 => "bitmap",
            2 => "indexed colour",
            4 => "CMYK",
            8 => "duotone",
            9 => "Lab",
            _ => "multichannel",
        };
        Some((format!("in {mode} mode"), convert))
    }

    /// For a file that is not [`Self::unreadable`].
    pub fn decode(mut self) -> Result<DynamicImage, &'static str> {
        let (width, height) = (self.width as usize, self.height as usize);
        let (colors, sample_bytes) = (self.mode, self.depth / 8);
        if self.channels < colors {
            return Err("it has too few channels");
        }
        let used = self.channels.min(colors + 1);
        let length = used * width * height * sample_bytes;
        let planes = match self.pixels.number(2)? {
            0 => self.pixels.take(length)?.to_vec(),
            1 => {
                let _row_lengths = self.pixels.take(2 * height * self.channels)?;
                self.pixels.unpack_bits(length)?
            }
            _ => return Err("its flattened picture has ZIP compression"),
        };
        let stored = |x: u32, y: u32| {
            let sample = |channel: usize| {
                let at = ((channel * height + y as usize) * width + x as usize) * sample_bytes;
                u32::from(u16::from_be_bytes([planes[at], planes[at + sample_bytes - 1]]))
            };
            let alpha = if used > colors { sample(colors) } else { FULL };
            ([0, 1, 2].map(|channel| sample(channel % colors)), alpha)
        };
        // ImageMagick sets the flag but uses no matte, so some pixel is darker than white allows.
        let lies_on_white = |(color, alpha): ([u32; 3], u32)| {
            color.iter().all(|level| level + alpha + ROUNDING >= FULL)
        };
        let is_matted = self.is_matted
            && (0..self.height).all(|y| (0..self.width).all(|x| lies_on_white(stored(x, y))));
        let pixel = |x: u32, y: u32| {
            let (color, alpha) = stored(x, y);
            let lift = |level: u32| FULL - ((FULL - level) * FULL / alpha).min(FULL);
            let [r, g, b] = if is_matted && alpha > 0 { color.map(lift) } else { color };
            Rgba([r, g, b, alpha].map(|level| level as u16))
        };
        Ok(ImageBuffer::from_fn(self.width, self.height, pixel).into())
    }
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], &'static str> {
        self.0.split_off(..length).ok_or(CUT_SHORT)
    }

    fn number(&mut self, length: usize) -> Result<usize, &'static str> {
        Ok(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn section(&mut self) -> Result<&'a [u8], &'static str> {
        let length = self.number(4)?;
        self.take(length)
    }

    fn unpack_bits(&mut self, length: usize) -> Result<Vec<u8>, &'static str> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            match self.number(1)? {
                128 => {}
                literal @ ..128 => bytes.extend(self.take(literal + 1)?),
                run => bytes.resize(bytes.len() + 257 - run, self.take(1)?[0]),
            }
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two grey pixels with a second channel, packed, under the given layer section.
    fn decoded(grey: u8, layers: &[u8]) -> Vec<u8> {
        let header = [0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, 8, 0, 1];
        let sections = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, layers.len() as u8];
        let pixels = [0, 1, 0, 2, 0, 3, 255, grey, 1, 255, 51];
        let file = [SIGNATURE, &header, &sections, layers, &pixels].concat();
        assert!((0..file.len()).all(|cut| Psd::open(&file[..cut]).and_then(Psd::decode).is_err()));
        Psd::open(&file).unwrap().decode().unwrap().into_luma_alpha8().into_raw()
    }

    #[test]
    fn a_file_that_cannot_be_read_says_why() {
        let no_picture = [VERSION_INFO, &[0, 0, 0, 5, 0, 0, 0, 1, 0]].concat();
        for (depth, mode, resources, cause) in
            [(32, 3, &[][..], "32 bits"), (8, 4, &[], "CMYK"), (8, 3, &no_picture, "no flattened")]
        {
            let header = [0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, depth, 0, mode];
            let lengths = [0, 0, 0, 0, 0, 0, 0, resources.len() as u8];
            let file = [SIGNATURE, &header, &lengths, resources, &[0; 22]].concat();
            let error = crate::picture::decode_image("a.psd", &file).unwrap_err();
            assert!(error.message.contains(cause), "{error}");
        }
    }

    #[test]
    fn transparency_is_lifted_off_white_and_an_alpha_channel_is_not() {
        assert_eq!(decoded(204, &[0, 0, 0, 2, 255, 255]), [204, 255, 0, 51]);
        assert_eq!(decoded(204, &[]), [204, 255, 204, 51]);
        assert_eq!(decoded(100, &[0, 0, 0, 2, 255, 255]), [100, 255, 100, 51], "no matte");
    }
}
