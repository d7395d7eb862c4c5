//! Wavefront OBJ: every polygon of every object. Materials, lines and curves are passed over.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::import::{Model, Vertex, check_triangle_count};
use super::polygon::{CREASE, MAX_POLYGON_CORNERS, triangulate};
use crate::diagnostic::{Diagnostic, Result, Source};

#[derive(Default)]
struct ObjImport {
    /// Whether the file has any `vt` line, and any `vn`. Where it has none, indices of them mean
    /// nothing: some exporters write them all the same.
    has_data: [bool; 2],
    positions: Vec<([f32; 3], [f32; 4])>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    /// The vertex for each combination of position, UV and normal.
    known: FxHashMap<(u32, Option<u32>, Option<u32>), u32>,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

pub fn read(source: &Arc<Source>) -> Result<Model> {
    let has = |keyword| source.text.lines().any(|it| it.split_whitespace().next() == Some(keyword));
    let mut reader = ObjImport { has_data: ["vt", "vn"].map(has), ..ObjImport::default() };
    let (mut words, mut start) = (Vec::new(), 0);
    // The empty last line ends a statement that the file left open.
    for line in source.text.split_inclusive('\n').chain([""]) {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(code.trim_end_matches('\\').split_whitespace());
        if !code.ends_with('\\') {
            reader
                .statement(&words)
                .map_err(|error| error.at(source.place(start..start + code.len())))?;
            words.clear();
        }
        start += line.len();
    }
    // Scanners and some sculpting tools write colours as bytes.
    let levels = || reader.positions.iter().flat_map(|(_, color)| &color[..3]);
    if levels().all(|level| level.fract() == 0.0) && levels().any(|&level| level > 1.0) {
        let levels = reader.vertices.iter_mut().flat_map(|vertex| &mut vertex.color[..3]);
        levels.for_each(|level| *level /= 255.0);
    }
    Ok(Model {
        vertices: reader.vertices,
        triangles: reader.triangles,
        crease: CREASE,
        warnings: Vec::new(),
    })
}

impl ObjImport {
    fn statement(&mut self, words: &[&str]) -> Result<()> {
        match words {
            ["v", rest @ ..] => {
                let color = if rest.len() >= 6 { numbers(&rest[3..], 3, 1.0)? } else { [1.0; 4] };
                self.positions.push((numbers(rest, 3, 0.0)?, color));
            }
            ["vt", rest @ ..] => self.uvs.push(numbers(rest, 1, 0.0)?),
            ["vn", rest @ ..] => self.normals.push(numbers(rest, 3, 0.0)?),
            ["f", rest @ ..] => {
                if !(3..=MAX_POLYGON_CORNERS).contains(&rest.len()) {
                    let limit = format!("a face is limited to 3 to {MAX_POLYGON_CORNERS} corners");
                    return Err(Diagnostic::error(format!("{limit}, but has {}", rest.len())));
                }
                let corners =
                    rest.iter().map(|word| self.corner(word)).collect::<Result<Vec<_>>>()?;
                triangulate(&corners, &self.vertices, &mut self.triangles);
                check_triangle_count(self.triangles.len())?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads `position/uv/normal`, of which the last two may be left out.
    fn corner(&mut self, word: &str) -> Result<u32> {
        let mut words = word.split('/');
        let position = index(words.next().unwrap_or_default(), self.positions.len(), "v")?;
        let [uv, normal] =
            self.has_data.map(|has| words.next().filter(|word| has && !word.is_empty()));
        let uv = uv.map(|word| index(word, self.uvs.len(), "vt")).transpose()?;
        let normal = normal.map(|word| index(word, self.normals.len(), "vn")).transpose()?;
        Ok(*self.known.entry((position, uv, normal)).or_insert_with(|| {
            let (position, color) = self.positions[position as usize];
            let uv = uv.map_or([0.0; 2], |index| self.uvs[index as usize]);
            let normal = normal.map_or([0.0; 3], |index| self.normals[index as usize]);
            self.vertices.push(Vertex {
                position,
                normal,
                tangent: [0.0; 4],
                uv0: uv,
                uv1: uv,
                color,
            });
            self.vertices.len() as u32 - 1
        }))
    }
}

fn numbers<const N: usize>(words: &[&str], least: usize, otherwise: f32) -> Result<[f32; N]> {
    if words.len() < least {
        return Err(Diagnostic::error(format!("expected {least} numbers, found {}", words.len())));
    }
    let mut numbers = [otherwise; N];
    for (number, word) in numbers.iter_mut().zip(words) {
        *number =
            word.parse().map_err(|_| Diagnostic::error(format!("`{word}` is not a number")))?;
    }
    Ok(numbers)
}

/// Indices count from 1, or back from the latest entry if negative.
fn index(word: &str, count: usize, keyword: &str) -> Result<u32> {
    let index: isize =
        word.parse().map_err(|_| Diagnostic::error(format!("`{word}` is not an index")))?;
    let at =
        if index < 0 { count.checked_add_signed(index) } else { (index as usize).checked_sub(1) };
    at.filter(|&at| at < count).map(|at| at as u32).ok_or_else(|| {
        let message =
            format!("index {index} is out of range: {count} `{keyword}` lines precede it");
        Diagnostic::error(message)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{Mesh, checks};

    const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

    fn load(text: &str) -> Result<Mesh> {
        Mesh::load("thing.obj", text.as_bytes(), &mut |_| unreachable!()).map(|(mesh, _)| mesh)
    }

    #[test]
    fn a_bare_square_gets_the_quads_normals_and_tangents() {
        let mesh = load(&format!("{SQUARE}f 1/1 2/2 3/3 4/4")).unwrap();
        assert_eq!((mesh.normals[0], mesh.tangents[0]), ([0.0, 0.0, -1.0], [1.0, 0.0, 0.0, -1.0]));
        assert_eq!(mesh.positions.len(), 4);
        checks::assert_frames_follow_the_surface(&mesh, "square");
    }

    #[test]
    fn untidy_text_gives_the_same_mesh() {
        let untidy =
            format!("\u{feff}{SQUARE}mtllib lost.mtl\n f\t-4/1/\u{a0}-3/2 \\\n -2/3 4/-1 # top\n");
        let clean = load(&format!("{SQUARE}f 1/1 2/2 3/3 4/4"));
        assert_eq!(load(&untidy.replace('\n', "\r\n")).unwrap(), clean.unwrap());
    }

    #[test]
    fn indices_of_data_that_the_file_lacks_are_passed_over() {
        let corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\n";
        for face in ["f 1//1 2//2 3//3", "f 1/1 2/2 3/3", "f 1/0/0 2/0/0 3/-1/-1"] {
            assert_eq!(load(&format!("{corners}{face}")), load(&format!("{corners}f 1 2 3")));
        }
    }

    #[test]
    fn a_billboard_that_its_shader_opens_is_kept() {
        let mesh = load("v 1 2 3\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 1/2 1/3").unwrap();
        assert_eq!((mesh.triangles.len(), mesh.normals[0]), (1, [0.0, 0.0, -1.0]));
        assert!(mesh.tangents.as_flattened().iter().all(|part| part.is_finite()));
    }

    #[test]
    fn colours_may_be_fractions_or_bytes() {
        for color in ["1 0.2 0", "255 51 0"] {
            let mesh = load(&format!("v 0 0 0 {color}\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3"));
            assert_eq!(mesh.unwrap().colors[0], [1.0, 0.2, 0.0, 1.0]);
        }
    }

    #[test]
    fn a_concave_polygon_keeps_its_notch() {
        let mesh =
            load("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6").unwrap();
        let areas = mesh.triangles.iter().map(|&triangle| {
            let [a, b, c] = mesh.corners(triangle);
            (b - a).cross(c - a).z / -2.0
        });
        assert!(areas.clone().all(|area| area > 0.0) && areas.sum::<f32>() == 3.0);
    }

    #[test]
    fn gentle_folds_are_smoothed_and_sharp_ones_kept() {
        let fold = |z| load(&format!("v 0 0 0\nv 0 1 0\nv -1 0 {z}\nv 1 0 {z}\nf 1 2 3\nf 2 1 4"));
        assert_eq!([0.2, 2.0].map(|z| fold(z).unwrap().positions.len()), [4, 6]);
    }

    #[test]
    fn faces_with_no_area_or_a_nan_are_dropped() {
        let mesh = load(&format!("{SQUARE}v nan 0 0\nf 1 2 3\nf 1 1 2\nf 1 2 5 4")).unwrap();
        assert_eq!(mesh.triangles.len(), 1);
    }

    #[test]
    fn errors_name_the_file_line_and_cause() {
        for (line, cause) in [
            ("f 1 2 9", "index 9 is out of range"),
            ("f 0 1 2", "index 0 is out of range"),
            ("f 1/5 2/5 3/5", "4 `vt` lines"),
            ("f 1 2", "3 to 10000 corners"),
            ("v 1,5 0 0", "`1,5` is not a number"),
        ] {
            let text = load(&format!("{SQUARE}{line}")).unwrap_err().to_string();
            assert!(text.contains("thing.obj:9:1") && text.contains(cause), "{text}");
        }
        assert!(load("").unwrap_err().message.contains("`thing.obj`: it has no faces"));
    }
}
