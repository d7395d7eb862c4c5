//! Frames, colour and textures.

mod color;
mod cube;
mod cubemap;
mod decode;
mod format;
mod frame;
mod gradient;
mod layout;
mod levels;
mod mipmaps;
mod oklab;
mod palette;
mod resize;
mod rows;
mod sampler;
mod sheet;
mod texels;
mod texture;

pub use color::{ColorSpace, decode_srgb, encode_srgb};
pub use cube::{CubePoint, cube_direction};
pub use cubemap::{cube_from_layout, cube_from_panorama};
pub use decode::{MAX_IMAGE_BYTES, decode_image, estimate_image_bytes, holds_floats};
pub use format::{Depth, Format, Texel};
pub use frame::{Frame, OVERBRIGHT, Strip};
pub use gradient::{gradient_row, gradient_sky};
pub use layout::{Decoded, Layout};
pub use mipmaps::MipStyle;
pub use oklab::{from_oklab, to_oklab};
pub use palette::Palette;
pub use resize::{Resampling, resize};
pub use rows::{picture_from_rows, read_row};
pub use sampler::{Channel, Filter, Sampler, Wrap};
pub use sheet::Sheet;
pub use texels::{Entries, Texels};
pub use texture::{Description, MAX_SLICES, Shape, Texture};
