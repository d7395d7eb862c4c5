//! Triangle meshes in Unity's space: left-handed, Y up, with clockwise triangles facing front.

#[cfg(test)]
pub mod checks;
mod fbx;
mod gltf;
mod import;
mod noise;
mod obj;
mod polygon;
mod primitives;
mod stream;
mod tangents;
mod terrain;

pub use fbx::{Hierarchy, Object};
pub use import::MAX_FILE_BYTES;
pub use primitives::{PRIMITIVES, Point, circle};
pub use stream::{Attribute, Stream};
pub use terrain::Terrain;

/// Every attribute has one entry per vertex, except that the last two may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub tangents: Vec<[f32; 4]>,
    pub uv0: Vec<[f32; 2]>,
    /// When empty, `uv0` stands in.
    pub uv1: Vec<[f32; 2]>,
    /// When empty, white.
    pub colors: Vec<[f32; 4]>,
}

impl Mesh {
    pub fn corners(&self, triangle: [u32; 3]) -> [glam::Vec3; 3] {
        triangle.map(|index| self.positions[index as usize].into())
    }
}
