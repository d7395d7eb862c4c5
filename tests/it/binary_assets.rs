//! Materials and project settings that Unity saved in binary, written here field by field.

use crate::common::{Project, shader_with};

/// Depth, type, name and size. A name that is a number is an offset among Unity's common ones.
type Field = (u8, &'static str, &'static str, i32);

const FLOAT: &str = "161";
const INT: &str = "222";
const GUID: &str = "0123456789abcdef0123456789abcdef";

fn string(depth: u8, name: &'static str) -> [Field; 4] {
    let below = depth + 2;
    [
        (depth, "840", name, -1),
        (depth + 1, "49", "49", -1),
        (below, INT, "size", 4),
        (below, "char", "106", 1),
    ]
}

/// One object, which may refer to the asset with [`GUID`].
fn file(version: u32, class: i32, fields: &[Field], data: &[&[u8]]) -> Vec<u8> {
    let (mut nodes, mut names) = (Vec::new(), Vec::new());
    for &(depth, type_name, name, size) in fields {
        nodes.extend([1, 0, depth, u8::from(type_name == "49")]);
        for name in [type_name, name] {
            let offset = name.parse().map_or(names.len() as u32, |common: u32| common | 1 << 31);
            nodes.extend(offset.to_le_bytes());
            names.extend(name.bytes().chain([0]));
        }
        let aligns = if matches!(type_name, "49" | "bool") { 0x4000 } else { 0 };
        nodes.extend([size, 0, aligns].iter().flat_map(|word| word.to_le_bytes()));
        nodes.extend(vec![0; if version >= 19 { 8 } else { 0 }]);
    }
    let is_new = version == 22;
    let mut bytes = vec![0; if is_new { 48 } else { 20 }];
    bytes.extend(b"6000.0.1f1\0\xfe\xff\xff\xff\x01\x01\0\0\0");
    bytes.extend(class.to_le_bytes().into_iter().chain(vec![0; if is_new { 19 } else { 16 }]));
    bytes.extend([fields.len(), names.len()].iter().flat_map(|&it| (it as u32).to_le_bytes()));
    bytes.extend([nodes, names, vec![0; if is_new { 4 } else { 0 }], vec![1, 0, 0, 0]].concat());
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
        .extend(2_100_000i64.to_le_bytes().into_iter().chain(vec![0; if is_new { 12 } else { 8 }]));
    bytes.extend(if is_new { vec![0; 4] } else { [&class.to_le_bytes()[..], &[0; 5]].concat() });
    bytes.extend([0, 0, 0, 0, 1, 0, 0, 0, 0]);
    bytes.extend([0x10, 0x32, 0x54, 0x76, 0x98, 0xba, 0xdc, 0xfe].repeat(2));
    bytes.extend([3, 0, 0, 0, 0]);
    let start = bytes.len().next_multiple_of(16);
    bytes.resize(start, 0);
    bytes[8..12].copy_from_slice(&version.to_be_bytes());
    bytes[if is_new { 36..40 } else { 12..16 }].copy_from_slice(&(start as u32).to_be_bytes());
    [bytes, data.concat()].concat()
}

fn material(version: u32) -> Vec<u8> {
    let fields = [
        &[(0, "Material", "55", -1)][..],
        &string(1, "427"),
        &[
            (1, "PPtr<Shader>", "m_Shader", 12),
            (2, INT, "m_FileID", 4),
            (2, "SInt64", "m_PathID", 8),
        ],
        &[(1, "UnityPropertySheet", "m_SavedProperties", -1), (2, "map", "m_Floats", -1)],
        &[(3, "49", "49", -1), (4, INT, "size", 4), (4, "pair", "106", -1)],
        &string(5, "first"),
        &[(5, FLOAT, "second", 4)],
    ];
    let data: &[&[u8]] = &[
        b"\x05\0\0\0a: #\"\0\0\0\x01\0\0\0",
        &4_800_000i64.to_le_bytes(),
        b"\x01\0\0\0\x05\0\0\0_Grey\0\0\0",
        &0.2f32.to_le_bytes(),
    ];
    file(version, 21, &fields.concat(), data)
}

fn project() -> Project {
    let project = Project::new();
    let shader =
        shader_with("_Grey (\"\", Float) = 1", "float _Grey;", "return float4(_Grey.xxx, 1);");
    project.write("Assets/a.shader", shader).write("Assets/a.shader.meta", format!("guid: {GUID}"));
    project
}

const RECIPE: &str = "effect = 'Assets/a.mat'\ntime.frames = 1\nframe.size = 4";

#[test]
fn a_binary_material_bakes_in_its_binary_projects_colour_space() {
    let settings = [
        (0, "PlayerSettings", "55", -1),
        (1, "bool", "stripped", 1),
        (1, INT, "m_ActiveColorSpace", 4),
    ];
    for (version, space, grey) in [(15, 0, 51), (22, 0, 51), (22, 1, 124)] {
        let project = project();
        let settings = file(version, 129, &settings, &[&[1, 0, 0, 0, space, 0, 0, 0]]);
        project.write("ProjectSettings/ProjectSettings.asset", settings);
        project.write("Assets/a.mat", material(version)).bake("a", RECIPE);
        assert_eq!(project.png("out/a.png")[(2, 2)].0, [grey, grey, grey, 255]);
    }
}

#[test]
fn one_that_is_cut_short_is_refused() {
    let (project, whole) = (project(), material(22));
    for length in [1, 30, 100, whole.len() - 60, whole.len() - 1] {
        project.write("Assets/a.mat", &whole[..length]).write("a.toml", RECIPE);
        let error = flipbake::Effect::load(project.path("a.toml"))
            .and_then(|it| it.clip())
            .err()
            .expect("it is refused");
        assert!(error.to_string().contains("damaged"), "{error}");
    }
}
