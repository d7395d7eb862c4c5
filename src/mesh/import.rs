//! What the file formats share: limits, messages and the turn into Unity's space.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::{Mesh, fbx, gltf, obj};
use crate::diagnostic::{Diagnostic, Result, Source};

pub const MAX_FILE_BYTES: usize = 512 << 20;
pub const MAX_TRIANGLES: usize = 4_000_000;

/// Reads a file by its path from the mesh's folder.
pub type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

/// A vertex as files have it: right-handed, in triangles that run counter-clockwise.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero if the file has none, as is the tangent.
    pub normal: [f32; 3],
    pub tangent: [f32; 4],
    /// From the bottom left.
    pub uv0: [f32; 2],
    pub uv1: [f32; 2],
    pub color: [f32; 4],
}

/// A file's content.
pub struct Model {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Missing normals are smoothed across faces whose angle has at least this cosine.
    pub crease: f32,
    /// What the file holds that a bake does not show. Each message follows "the mesh".
    pub warnings: Vec<Diagnostic>,
}

impl Mesh {
    /// Reads an OBJ, FBX, glTF or GLB file, by the extension of `name`, and gives its warnings.
    ///
    /// Z is negated, so the default camera sees the model's front as other viewers show it.
    pub fn load(name: &str, bytes: &[u8], beside: Beside) -> Result<(Self, Vec<Diagnostic>)> {
        let model = match extension(name).as_str() {
            _ if bytes.len() > MAX_FILE_BYTES => {
                Err(Diagnostic::error(format!("the limit is {} MB", MAX_FILE_BYTES >> 20)))
            }
            "obj" => obj::read(&Source::decode(name, bytes)),
            "fbx" => fbx::read(bytes),
            "gltf" | "glb" => gltf::read(bytes, beside),
            _ => Err(Diagnostic::error("its format is not supported")
                .help("export it as .obj, .fbx, .gltf or .glb")),
        };
        let after = |start: &str, it: Diagnostic| Diagnostic {
            message: format!("{start} {}", it.message),
            ..it
        };
        let loaded = model.and_then(|mut model| {
            let warnings = model.warnings.drain(..).map(|it| after("the mesh", it)).collect();
            Ok((model.into_mesh()?, warnings))
        });
        loaded.map_err(|error| after(&format!("cannot load the mesh `{name}`:"), error))
    }

    /// The paths that [`Mesh::load`] will ask for.
    pub fn files_beside(name: &str, bytes: &[u8]) -> Vec<String> {
        match extension(name).as_str() {
            "gltf" | "glb" => gltf::buffer_paths(bytes),
            _ => Vec::new(),
        }
    }
}

fn extension(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

pub fn check_triangle_count(count: usize) -> Result<()> {
    if count > MAX_TRIANGLES {
        return Err(Diagnostic::error(format!("the limit is {MAX_TRIANGLES} triangles")));
    }
    Ok(())
}

impl Model {
    pub fn points(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize].position.into())
    }

    pub fn area_normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.points(triangle);
        (b - a).cross(c - a)
    }

    pub fn has_area(&self, triangle: [u32; 3]) -> bool {
        self.area_normal(triangle).try_normalize().is_some()
    }

    /// A billboard may be stored as a point, for its shader to open by the UVs.
    fn may_show(&self, triangle: [u32; 3]) -> bool {
        let [p, q, r] = triangle.map(|index| Vec2::from(self.vertices[index as usize].uv0));
        self.has_area(triangle)
            || self.area_normal(triangle).is_finite() && (q - p).perp_dot(r - p).is_normal()
    }

    pub(super) fn into_mesh(mut self) -> Result<Mesh> {
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.retain(|&triangle| self.may_show(triangle));
        if triangles.is_empty() {
            return Err(Diagnostic::error("it has no faces with any area"));
        }
        self.triangles = triangles;
        for vertex in &mut self.vertices {
            vertex.normal = Vec3::from(vertex.normal).normalize_or_zero().into();
            let [x, y, z, w] = vertex.tangent;
            let direction = Vec3::new(x, y, z).try_normalize();
            let handedness = if w < 0.0 { -1.0 } else { 1.0 };
            vertex.tangent = direction.map_or([0.0; 4], |along| along.extend(handedness).into());
        }
        self.make_normals();
        self.make_tangents();
        Ok(self.mirrored())
    }

    /// Keeps only the vertices in use, since the camera frames them all.
    fn mirrored(&self) -> Mesh {
        let mut mesh = Mesh::default();
        let mut kept = vec![None; self.vertices.len()];
        for &[a, b, c] in &self.triangles {
            let triangle = [a, c, b].map(|index| {
                *kept[index as usize].get_or_insert_with(|| {
                    let vertex = &self.vertices[index as usize];
                    let mirrored = |[x, y, z]: [f32; 3]| [x, y, -z];
                    let [x, y, z, w] = vertex.tangent;
                    mesh.positions.push(mirrored(vertex.position));
                    mesh.normals.push(mirrored(vertex.normal));
                    mesh.tangents.push([x, y, -z, -w]);
                    mesh.uv0.push(vertex.uv0);
                    mesh.uv1.push(vertex.uv1);
                    mesh.colors.push(vertex.color);
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        mesh
    }
}
