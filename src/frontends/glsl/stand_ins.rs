//! Textures of our own in the place of the site's noise. They have its sizes, its channels and the
//! properties that shaders rely on, but other values.

use image::{DynamicImage, GrayImage, RgbaImage};
use xxhash_rust::xxh64::xxh64;

use crate::picture::{Channel, Shape, Texture};

#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    /// Each with the length of its sides.
    GreyNoise(u32),
    RgbaNoise(u32),
    GreyVolume,
    RgbaVolume,
    BlueNoise,
    Bayer,
}

/// The start of each one's file name on the site, now and in its first years.
const FILES: [(&[&str], StandIn); 8] = [
    (&["0a405623", "tex10."], StandIn::GreyNoise(64)),
    (&["0c7bf5fe", "tex12."], StandIn::GreyNoise(256)),
    (&["3083c722", "tex11."], StandIn::RgbaNoise(64)),
    (&["f735bee5", "tex16."], StandIn::RgbaNoise(256)),
    (&["27012b4e"], StandIn::GreyVolume),
    (&["aea6b99d"], StandIn::RgbaVolume),
    (&["cb49c003"], StandIn::BlueNoise),
    (&["85a6d686", "tex15."], StandIn::Bayer),
];
/// The one photograph that the site loads into red alone.
const PEBBLES: &str = "ad56fba9";

/// In the RGBA noise, green and alpha are red and blue moved this far right and down. So one read
/// gives two slices of a volume, which is how most cloud shaders make 3D noise.
const SLICE_OFFSET: [u32; 2] = [37, 17];
const VOLUME_SIDE: u32 = 32;
const BLUE_SIDE: u32 = 1024;
/// Blue noise has nothing large in it, so a small tile is not seen to repeat.
const BLUE_TILE: u32 = 128;

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The site reads its grey textures as red, with no green or blue.
pub fn swizzle(path: &str) -> [Channel; 4] {
    let is_grey = file_name(path).starts_with(PEBBLES)
        || matches!(
            StandIn::of(path),
            Some(StandIn::GreyNoise(_) | StandIn::GreyVolume | StandIn::Bayer)
        );
    if is_grey { [Channel::Red, Channel::Zero, Channel::Zero, Channel::One] } else { Channel::RGBA }
}

impl StandIn {
    /// For code that was copied from the site without its channels.
    pub const PASTED: Self = Self::RgbaNoise(256);

    pub fn of(path: &str) -> Option<Self> {
        let is_it = |start: &&str| file_name(path).starts_with(start);
        FILES.iter().find(|(starts, _)| starts.iter().any(is_it)).map(|&(_, stand_in)| stand_in)
    }

    pub fn shape(self) -> Shape {
        if matches!(self, Self::GreyVolume | Self::RgbaVolume) {
            Shape::Volume
        } else {
            Shape::Flat
        }
    }

    /// As its file would be loaded.
    pub fn texture(self) -> Texture {
        let slices: Vec<DynamicImage> = match self {
            Self::GreyNoise(side) => vec![grey(side, |x, y| random([x, y, side])[0])],
            Self::RgbaNoise(side) => vec![rgba(side, |x, y| sliced_noise([x, y], side))],
            Self::GreyVolume => {
                (0..VOLUME_SIDE).map(|z| grey(VOLUME_SIDE, |x, y| random([x, y, z])[0])).collect()
            }
            Self::RgbaVolume => {
                (0..VOLUME_SIDE).map(|z| rgba(VOLUME_SIDE, |x, y| random([x, y, z]))).collect()
            }
            Self::BlueNoise => {
                let tiles = [0, 1, 2, 3].map(blue_tile);
                vec![rgba(BLUE_SIDE, |x, y| tiles.each_ref().map(|tile| tile[in_tile(x, y)]))]
            }
            Self::Bayer => vec![grey(8, bayer)],
        };
        Texture::from_slices(self.shape(), &slices).expect("each is far within the limits")
    }
}

fn grey(side: u32, texel: impl Fn(u32, u32) -> u8) -> DynamicImage {
    GrayImage::from_fn(side, side, |x, y| [texel(x, y)].into()).into()
}

fn rgba(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> DynamicImage {
    RgbaImage::from_fn(side, side, |x, y| texel(x, y).into()).into()
}

fn random(at: [u32; 3]) -> [u8; 4] {
    (xxh64(at.map(u32::to_le_bytes).as_flattened(), 0) as u32).to_le_bytes()
}

fn sliced_noise(at: [u32; 2], side: u32) -> [u8; 4] {
    let [x, y] = [0, 1].map(|axis| (at[axis] + side - SLICE_OFFSET[axis]) % side);
    let ([red, _, blue, _], [green, _, alpha, _]) =
        (random([at[0], at[1], side]), random([x, y, side]));
    [red, green, blue, alpha]
}

fn bayer(x: u32, y: u32) -> u8 {
    let rank = (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
    (rank * 255 / 63) as u8
}

fn in_tile(x: u32, y: u32) -> usize {
    (y % BLUE_TILE * BLUE_TILE + x % BLUE_TILE) as usize
}

/// White noise, from which the local mean is taken and whose values are then spread evenly, in turn.
fn blue_tile(channel: usize) -> Vec<u8> {
    const ROUNDS: usize = 6;
    const BLUR: [(u32, i32); 5] = [(0, 1), (1, 4), (2, 6), (3, 4), (4, 1)];
    let spots = || (0..BLUE_TILE).flat_map(|y| (0..BLUE_TILE).map(move |x| (x, y)));
    let mut tile: Vec<_> = spots().map(|(x, y)| random([x, y, BLUE_SIDE])[channel]).collect();
    for _ in 0..ROUNDS {
        let contrast = |(x, y)| {
            let at = |right, down| {
                i32::from(tile[in_tile(x + BLUE_TILE - 2 + right, y + BLUE_TILE - 2 + down)])
            };
            let row =
                |down| BLUR.iter().map(|&(right, weight)| weight * at(right, down)).sum::<i32>();
            256 * at(2, 2) - BLUR.iter().map(|&(down, weight)| weight * row(down)).sum::<i32>()
        };
        let mut ranked: Vec<(i32, usize)> = spots().map(contrast).zip(0..).collect();
        ranked.sort_unstable();
        for (rank, &(_, at)) in ranked.iter().enumerate() {
            tile[at] = (rank * 256 / ranked.len()) as u8;
        }
    }
    tile
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bayer_matrix_has_every_threshold_once_in_the_usual_order() {
        let mut ranks: Vec<_> = (0..64).map(|at| bayer(at % 8, at / 8) / 4).collect();
        assert_eq!(ranks[..10], [0, 32, 8, 40, 2, 34, 10, 42, 48, 16]);
        ranks.sort_unstable();
        assert_eq!(ranks, (0..64).collect::<Vec<u8>>());
    }

    #[test]
    fn blue_noise_evens_out_over_small_blocks() {
        let tile = blue_tile(0);
        let deviation = |block: u32| {
            let texel = |at: u32| tile[in_tile(block % 32 * 4 + at % 4, block / 32 * 4 + at / 4)];
            ((0..16).map(|at| f32::from(texel(at))).sum::<f32>() / 16.0 - 127.5).abs()
        };
        // White noise comes to about 15.
        assert!((0..1024).map(deviation).sum::<f32>() / 1024.0 < 7.5);
    }
}
