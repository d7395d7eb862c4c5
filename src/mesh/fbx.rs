//! FBX files, binary and text.
//!
//! `ufbx` only parses. Its transforms and triangles use the system's trigonometry and the C
//! compiler's arithmetic, so they are made again here from the file's own numbers.

use glam::{Affine3A, Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;
use ufbx::{CoordinateAxis, RotationOrder};

use super::Mesh;
use super::import::{Model, Vertex, check_triangle_count};
use super::polygon::{CREASE, MAX_POLYGON_CORNERS, triangulate};
use crate::diagnostic::{Diagnostic, Result};

const MAX_NODE_DEPTH: u32 = 256;
const MAX_MEMORY: usize = 2 << 30;

/// A model file's objects, as Unity imports them: with x negated, and each mesh round its pivot.
pub struct Hierarchy {
    /// Parents come before their children. Lengths are in the file's own unit.
    pub objects: Vec<Object>,
    pub unit_meters: f32,
}

pub struct Object<M = Mesh> {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// One for each material, with its name.
    pub meshes: Vec<(String, M)>,
}

/// Every mesh in its place, in metres.
pub fn read(bytes: &[u8]) -> Result<Model> {
    let (objects, unit_meters) = objects("", bytes)?;
    let mut whole = empty();
    let mut to_world: Vec<Affine3A> = Vec::new();
    for Object { parent, position, rotation, scale, meshes, .. } in objects {
        let above =
            parent.map_or(Affine3A::from_scale(Vec3::splat(unit_meters)), |at| to_world[at]);
        let placed = above * Affine3A::from_scale_rotation_translation(scale, rotation, position);
        to_world.push(placed);
        for (_, mut part) in meshes {
            transform(&mut part, placed);
            let first = whole.vertices.len() as u32;
            whole.triangles.extend(part.triangles.iter().map(|it| it.map(|index| first + index)));
            whole.vertices.extend(part.vertices);
        }
    }
    Ok(whole)
}

impl Hierarchy {
    /// Reads an FBX or an OBJ file.
    pub fn load(name: &str, bytes: &[u8]) -> Result<Self> {
        let (objects, unit_meters) = objects(name, bytes)?;
        let mirrored = |Object { name, parent, position, rotation, scale, meshes }| {
            let mesh = |(material, mut part): (String, Model)| {
                // A half turn, so that negating z comes to negating x.
                transform(&mut part, Affine3A::from_scale(Vec3::new(-1.0, 1.0, -1.0)));
                Some((material, part.into_mesh().ok()?))
            };
            Object {
                name,
                parent,
                position: position.with_x(-position.x),
                rotation: Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w),
                scale,
                meshes: meshes.into_iter().filter_map(mesh).collect(),
            }
        };
        Ok(Self { objects: objects.into_iter().map(mirrored).collect(), unit_meters })
    }
}

/// Right-handed with y up, and the file's unit in metres.
fn objects(name: &str, bytes: &[u8]) -> Result<(Vec<Object<Model>>, f32)> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: MAX_MEMORY, ..Default::default() };
    let options = ufbx::LoadOpts {
        filename: name.into(),
        ignore_animation: true,
        ignore_embedded: true,
        skip_skin_vertices: true,
        node_depth_limit: MAX_NODE_DEPTH,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options)
        .map_err(|error| Diagnostic::error(error.description.to_lowercase()))?;
    let instances = scene.nodes.iter().filter_map(|node| node.mesh.as_ref());
    check_triangle_count(instances.map(|mesh| mesh.num_triangles).sum())?;

    let upright = match scene.settings.axes.up {
        CoordinateAxis::PositiveZ => euler(Vec3::X * -90.0, RotationOrder::Xyz),
        _ => Quat::IDENTITY,
    };
    let mut objects = Vec::new();
    let mut pending: Vec<_> = scene.root_node.children.iter().map(|node| (node, None)).collect();
    let mut next = 0;
    while let Some(&(node, parent)) = pending.get(next) {
        let mut object = object(node, parent)?;
        if parent.is_none() {
            (object.position, object.rotation) =
                (upright * object.position, upright * object.rotation);
        }
        objects.push(object);
        pending.extend(node.children.iter().map(|child| (child, Some(next))));
        next += 1;
    }
    let unit = Some(scene.settings.unit_meters as f32).filter(|&unit| unit > 0.0);
    Ok((objects, unit.unwrap_or(1.0)))
}

/// Its origin is moved to its rotation pivot.
fn object(node: &ufbx::Node, parent: Option<usize>) -> Result<Object<Model>> {
    let or = |name: &str, unset: Vec3| {
        let value = ufbx::find_prop(&node.element.props, name).map(|property| property.value_vec4);
        value.map_or(unset, |it| Vec3::new(it.x as f32, it.y as f32, it.z as f32))
    };
    let vector = |name: &str| or(name, Vec3::ZERO);
    let turn = |name: &str| euler(vector(name), RotationOrder::Xyz);
    let own = vector("Lcl Rotation");
    let rotation = match node.use_rotation_space {
        true => {
            turn("PreRotation") * euler(own, node.rotation_order) * turn("PostRotation").inverse()
        }
        false => euler(own, RotationOrder::Xyz),
    };
    let (pivot, scale) = (vector("RotationPivot"), or("Lcl Scaling", Vec3::ONE));
    let slide = vector("ScalingOffset") + (Vec3::ONE - scale) * (vector("ScalingPivot") - pivot);
    let position = vector("Lcl Translation") + vector("RotationOffset") + pivot + rotation * slide;
    let to_object = Affine3A::from_scale_rotation_translation(
        or("GeometricScaling", Vec3::ONE),
        turn("GeometricRotation"),
        vector("GeometricTranslation") - pivot,
    );

    let mut meshes = Vec::new();
    if let Some(mesh) = &node.mesh {
        // Unity numbers its sub-meshes by their first faces.
        for &index in &mesh.material_part_usage_order {
            let mut part = faces(mesh, &mesh.material_parts[index as usize].face_indices)?;
            transform(&mut part, to_object);
            let material = node.materials.get(index as usize);
            meshes.push((material.map_or(String::new(), |it| it.element.name.to_string()), part));
        }
    }
    Ok(Object { name: node.element.name.to_string(), parent, position, rotation, scale, meshes })
}

fn euler(degrees: Vec3, order: RotationOrder) -> Quat {
    let first_to_last = match order {
        RotationOrder::Xyz | RotationOrder::Spheric => [0, 1, 2],
        RotationOrder::Xzy => [0, 2, 1],
        RotationOrder::Yzx => [1, 2, 0],
        RotationOrder::Yxz => [1, 0, 2],
        RotationOrder::Zxy => [2, 0, 1],
        RotationOrder::Zyx => [2, 1, 0],
    };
    let about = |axis: usize| Quat::from_axis_angle(Vec3::AXES[axis], degrees[axis].to_radians());
    first_to_last.into_iter().fold(Quat::IDENTITY, |turned, axis| about(axis) * turned)
}

fn empty() -> Model {
    Model { vertices: Vec::new(), triangles: Vec::new(), crease: CREASE, warnings: Vec::new() }
}

fn faces(mesh: &ufbx::Mesh, faces: &[u32]) -> Result<Model> {
    let mut model = empty();
    let mut known = FxHashMap::default();
    for face in faces.iter().map(|&face| mesh.faces[face as usize]) {
        if face.num_indices as usize > MAX_POLYGON_CORNERS {
            let message = format!("a face is limited to {MAX_POLYGON_CORNERS} corners");
            return Err(Diagnostic::error(message));
        }
        let corner = |at: u32| {
            let vertex = vertex(mesh, (face.index_begin + at) as usize);
            let bits: [u32; size_of::<Vertex>() / 4] = bytemuck::cast(vertex);
            *known.entry(bits).or_insert_with(|| {
                model.vertices.push(vertex);
                model.vertices.len() as u32 - 1
            })
        };
        let corners: Vec<_> = (0..face.num_indices).map(corner).collect();
        triangulate(&corners, &model.vertices, &mut model.triangles);
    }
    Ok(model)
}

fn vertex(mesh: &ufbx::Mesh, corner: usize) -> Vertex {
    let triple = |it: ufbx::Vec3| [it.x, it.y, it.z].map(|value| value as f32);
    let uv = |set: usize| {
        let uvs = mesh.uv_sets.get(set).map(|set| &set.vertex_uv).filter(|uvs| uvs.exists);
        uvs.map(|uvs| [uvs[corner].x as f32, uvs[corner].y as f32])
    };
    let (normals, colors) = (&mesh.vertex_normal, &mesh.vertex_color);
    let color = colors.exists.then(|| colors[corner]);
    let uv0 = uv(0).unwrap_or_default();
    Vertex {
        position: triple(mesh.vertex_position[corner]),
        normal: if normals.exists { triple(normals[corner]) } else { [0.0; 3] },
        tangent: [0.0; 4],
        uv0,
        uv1: uv(1).unwrap_or(uv0),
        color: color.map_or([1.0; 4], |it| [it.x, it.y, it.z, it.w].map(|value| value as f32)),
    }
}

fn transform(model: &mut Model, by: Affine3A) {
    let linear = Mat3::from(by.matrix3);
    let for_normals = linear.inverse().transpose();
    for vertex in &mut model.vertices {
        vertex.position = by.transform_point3(vertex.position.into()).into();
        vertex.normal = (for_normals * Vec3::from(vertex.normal)).normalize_or_zero().into();
    }
    if linear.determinant() < 0.0 {
        model.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}
