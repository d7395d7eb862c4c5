//! From shaded frames to stored pixels.
//!
//! 1. [`Look`] changes a frame in float, once for all outputs: glow, tone, edge fade, pixel art.
//! 2. [`Survey`] measures it, and [`Review`] turns all the measurements into findings.
//! 3. [`store`] rounds it to texels, in one alpha form.
//! 4. [`CellStyle`] crops, pads and bleeds those into a cell, which a [`Grid`] places.
//!
//! Work within one frame is split into bands of a fixed size, so a huge frame uses every core.

mod bands;
mod bitmap;
mod bleed;
mod cell;
mod composite;
mod edges;
mod filter;
mod glow;
mod grade;
mod grid;
mod look;
mod mips;
pub mod motion;
mod normals;
mod outline;
mod pixel;
mod pixel_art;
pub mod reblend;
mod response;
mod review;
mod six_way;
mod store;
mod surface;
mod survey;
mod texel;
mod thumbnail;

pub use bitmap::{Bitmap, Rect};
pub use bleed::bleed;
pub use cell::{CellStyle, Patch, map_channels};
pub use composite::{composite, confine, to_linear, turn_normals};
pub use grade::Grade;
pub use grid::Grid;
pub use look::Look;
pub use mips::mip_chain;
pub use normals::{FLAT_NORMAL, normals_from_height, normals_from_shading};
pub use pixel_art::{PaletteMap, palette_samples};
pub use response::{Response, Tally};
pub use review::{Fault, Review, runs};
pub use six_way::{Half, SixWay};
pub use store::{Form, Storage, store, store_reblended};
pub use survey::{Survey, Surveyor};
pub use texel::{Rgba8, Rgba16, RgbaHalf, Texel};
pub use thumbnail::Thumbnail;
