use super::super::{Output, Word, evaluate};
use super::append;
use crate::diagnostic::Source;
use crate::ir::{Interpolation, fragment_input};
use crate::lang::{Dialect, HintArgument, Scalar, Storage, UniformKind, Unit, shader_type};

const GODOT: &str = r#"// shader_type particles;
shader_type spatial;
#define ADDED blend_add
render_mode unshaded, ADDED;
const float HALF = 0.5;
group_uniforms look.tint;
/** The colour
 * at the core. */
uniform vec3 tint : source_color = vec3(0.1, HALF, 1);
group_uniforms;
instance uniform highp int mode : hint_enum("A", "B:3"), hint_range(-1, 4.0 * HALF) = -2; // Which.
uniform mat2 turn = mat2(vec2(1, 2), vec2(3, 4));
uniform bool flags[2] = {true, false};
uniform sampler2D grain : repeat_enable;
varying flat int id;
void mark() { ALPHA = tint.x; }
void fragment() { mark(); ALBEDO = vec3(sin(TIME)); }
"#;

fn read(dialect: Dialect, code: &str) -> Unit {
    let mut unit = Unit::default();
    append(&mut unit, dialect, code, &[]).unwrap();
    unit
}

#[test]
fn godots_settings_are_listed() {
    let unit = read(Dialect::Godot, GODOT);
    let modes = unit.settings("render_mode");
    assert_eq!(modes.iter().map(|word| word.text()).collect::<Vec<_>>(), ["unshaded", "blend_add"]);
    let piece = Source::new("test", GODOT).place(0..GODOT.len());
    assert_eq!(shader_type(&piece).unwrap().text(), "spatial");
    let usage = unit.usage("fragment");
    assert!(usage.writes("ALPHA") && usage.mentions("TIME"));
    assert!(!usage.writes("TIME") && !usage.mentions("grain"));
}

#[test]
fn uniforms_come_with_defaults_hints_and_comments() {
    let found = read(Dialect::Godot, GODOT).interface().unwrap();
    let [tint, mode, turn, flags, grain, id] = &found[..] else { panic!("{found:?}") };
    assert_eq!(tint.default, Some(vec![0.1, 0.5, 1.0]));
    assert_eq!((&*tint.type_name, &*tint.hints[0].name), ("vec3", "source_color"));
    assert_eq!(tint.group.as_deref(), Some("look.tint"));
    assert_eq!(tint.description.as_deref(), Some("The colour at the core."));

    assert_eq!((mode.scalar, &mode.default), (Some(Scalar::Int), &Some(vec![-2.0])));
    assert_eq!(mode.hints[0].arguments[1], HintArgument::Text("B:3".into()));
    assert_eq!(mode.hints[1].arguments, [-1.0, 2.0].map(HintArgument::Number));
    assert_eq!((mode.scope.as_deref(), &mode.group), (Some("instance"), &None));
    assert_eq!(mode.description.as_deref(), Some("Which."));

    assert_eq!((&turn.default, &turn.description), (&Some(vec![1.0, 3.0, 2.0, 4.0]), &None));
    assert_eq!(flags.default, Some(vec![1.0, 0.0]));
    assert_eq!(flags.kind, UniformKind::Numbers { rows: 1, columns: 1, elements: Some(2) });
    assert_eq!(
        (&*grain.type_name, grain.scalar, grain.storage),
        ("sampler2D", None, Storage::Uniform)
    );
    assert_eq!(id.storage, Storage::Varying);
}

#[test]
fn varyings_that_the_vertex_stage_writes_are_passed_on() {
    let code = "varying vec2 at; flat in int id; varying float unset; float own;
        void place() { at = vec2(1, 2); id = 3; own = 4.; }
        vec4 shade() { return vec4(at, id, unset + own); }";
    let mut unit = read(Dialect::Glsl, code);
    let entries = "float4 vert() : SV_Position { place(); return 0; }
        float4 frag() : SV_Target { return shade(); }";
    append(&mut unit, Dialect::Hlsl, entries, &[]).unwrap();
    let stages = unit.compile("vert", "frag").unwrap();
    use Interpolation::{Flat, Perspective};
    assert_eq!(stages.varyings, [Perspective, Perspective, Flat]);
    let written = evaluate(&stages.vertex, &[], &|_| 0.0);
    let mut inputs = vec![Word(0); fragment_input::FIRST_VARYING as usize];
    inputs.extend((0..3).map(|index| written[&Output::Varying(index)]));
    let drawn = evaluate(&stages.fragment, &inputs, &|_| 0.0);
    assert_eq!([0, 1, 2, 3].map(|at| drawn[&Output::Color(at)].float()), [1.0, 2.0, 3.0, 0.0]);
}
