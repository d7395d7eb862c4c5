//! Which function a call reaches.

use super::{check, color, read, shader};

/// Overloads of `f` on each list of parameter types, which return their places from 1.
fn overloads(lists: &[&str]) -> Vec<String> {
    let function = |(index, list): (usize, &&str)| {
        let parameters = list.split(' ').enumerate().map(|(at, ty)| format!("{ty} p{at}"));
        format!(
            "float f({}) {{ return {}; }}",
            parameters.collect::<Vec<_>>().join(", "),
            index + 1
        )
    };
    lists.iter().enumerate().map(function).collect()
}

/// The order of the declarations must not matter.
#[track_caller]
fn check_choices(lists: &[&str], calls: &str, expected: [i32; 4]) {
    let body = format!(
        "half h = one; half3 h3 = one; fixed x = one; double d = one; min16float m = one;
        int i = one; uint u = one; bool b = one; return float4({calls});"
    );
    let mut functions = overloads(lists);
    check(&functions.concat(), &body, expected);
    functions.reverse();
    check(&functions.concat(), &body, expected);
}

#[test]
fn precisions_are_distinct_types() {
    let lists = ["float", "half", "double", "min16float"];
    check_choices(&lists, "f(one), f(h), f(d), f(m)", [1, 2, 3, 4]);
    check_choices(&lists, "f(1.0), f(1.0h), f(1.0l), f(1.0f)", [1, 2, 3, 1]);
    check_choices(&lists, "f(x), f((half)one), f((float)h), f(i)", [2, 2, 1, 1]);
}

#[test]
fn precision_follows_a_value_through_expressions() {
    let lists = ["float", "half"];
    check_choices(&lists, "f(h * 2.0 + 1), f(h * one), f(h + 1.0f), f(-h * i)", [2, 1, 1, 2]);
    check_choices(&lists, "f(h3.y), f(h3[i]), f(b ? h : 0.5), f(one ? h : h)", [2; 4]);
    check_choices(
        &lists,
        "f(sin(h)), f(dot(h3, h3)), f(lerp(h, 1, one)), f(i * 0.5)",
        [2, 2, 1, 1],
    );
}

#[test]
fn a_change_of_shape_precision_or_kind_each_has_its_rank() {
    // Spreading is better than any change of type, and truncating is worse.
    check_choices(&["float2", "double", "int"], "f(one), f(d), f(u), f(int2(1, 1))", [1, 2, 3, 1]);
    check_choices(&["half4", "float2"], "f(one.xxxx), f(one.xxx), f(h), f(one)", [1, 2, 1, 2]);
    check_choices(&["half", "double", "int"], "f(one), f(m), f(b), f(u)", [2, 1, 3, 3]);
    check_choices(&["uint4", "int", "float"], "f(u), f(i), f(1), f(1u)", [1, 2, 2, 1]);
    check_choices(
        &["half half", "float float"],
        "f(h, 1.0), f(h, one), f(1, 2), f(h, x)",
        [1, 2, 2, 1],
    );
}

#[test]
fn a_shaders_own_overload_takes_every_call_that_it_can_from_an_intrinsic() {
    let sum = "float2 max(float2 a, float2 b) { return a + b; }";
    check(sum, "return float4(max(one, two), max(int2(1, 2), 3));", [3, 3, 4, 5]);
    let wide = "float2 max(float2 a, float3 b) { return 9; } float frac(half x) { return 7; }";
    check(wide, "return float4(max(one.xx, two.xx), frac(one), min(1, 2));", [2, 2, 7, 1]);
    let wraps = "float sqrt(float x) { return sqrt(abs(x)); }";
    check(wraps, "return sqrt(-4 * one);", [2; 4]);
}

#[test]
fn a_shaders_function_replaces_an_embedded_one_of_another_precision() {
    let code = "#include \"LIBRARY\"\nhalf f(half x) { return 2; }";
    for (library, expected) in [("<ours>/a.hlsl", 2.0), ("theirs.hlsl", 1.0)] {
        let code = shader(&code.replace("LIBRARY", library), "return f(one);");
        let unit = read(&code, &[(library, "float f(float x) { return 1; }")]).unwrap();
        assert_eq!(color(&unit.compile("vert", "frag").unwrap())[0], expected);
    }
}
