use crate::diagnostic::Source;
use crate::lang::pragmas;

use super::{check, color, read, shader};

#[test]
fn function_macros() {
    let macros = "#define ADD(a, b) ((a) + (b))\n#define TWICE(f, x) f(x, x)\n#define NONE() 3\n#define SPACED (one)";
    check(
        macros,
        "return float4(ADD(ADD(1, 2), max(3, 4)), TWICE(ADD,\n two), NONE(), SPACED);",
        [7, 4, 3, 1],
    );
    check(
        "#define V(first, ...) float4(first, ## __VA_ARGS__)",
        "return V(1, 2, float2(3, 4));",
        [1, 2, 3, 4],
    );
}

#[test]
fn a_macro_does_not_expand_within_itself() {
    check(
        "#define two (two * 10)\n#define ID(x) x\n#define F(x) x + 1",
        "float F = 5; return float4(two, ID(ID(two)), F, ID(F)(F));",
        [20, 20, 5, 6],
    );
}

#[test]
fn pasting() {
    let macros = "#define JOIN(a, b, c) a##b##c\n#define LATE(a, b) JOIN(a, b, )\n#define N 2\n#define AT(v) v##.x";
    check(
        macros,
        "float xN = 7; return float4(JOIN(t, w, o), JOIN(x, , N), LATE(1, N), AT(one));",
        [2, 7, 12, 1],
    );
}

#[test]
fn conditions() {
    let code = "#define A 3\n#define HAS_A defined(A)
        #if A * 2 == 6 && !defined B && UNKNOWN == 0 && HAS_A
          #ifdef B
            #error it's \"not\" reached
          #elif A > 5 || (0 && 1 / 0)
            #define R 1
          #else
            #define R 2
          #endif
        #elif 1
          #define R 3
        #endif
        #undef A\n#ifndef A\n#define S 5\n#endif";
    check(code, "return float4(R, S, 0, 0);", [2, 5, 0, 0]);
    check("#define ID(x) x", "return ID(\n#if 0\n1\n#else\n2\n#endif\n);", [2; 4]);
}

#[test]
fn line_ends_splices_and_comments() {
    check(
        "#define SUM 1 + \\\r\n 2 /* a\r\n b */ + \\  \n 3 // c\r\n",
        "\u{feff}return\u{a0}SUM + t\\\nwo; // é \\\n nonsense",
        [8; 4],
    );
}

#[test]
fn includes() {
    let files = [
        ("a.hlsl", "#pragma once\n#include <b.hlsl>\n"),
        ("b.hlsl", "#include \"a.hlsl\"\nfloat b() { return 4; }"),
    ];
    let code = "#define TEXT(x) #x\n#include TEXT(a.hlsl)\n#include_with_pragmas \"a.hlsl\"";
    let unit = read(&shader(code, "return b();"), &files).unwrap();
    assert_eq!(color(&unit.compile("vert", "frag").unwrap()), [4.0; 4]);
    assert_eq!(unit.signatures("b").len(), 1);
}

#[test]
fn pragmas_are_handed_over() {
    let text = "// #pragma no\n#pragma surface surf  alpha:fade // note\n/*\n#pragma no\n*/";
    let found = pragmas(&Source::new("a", text).place(0..text.len()));
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].words, ["surface", "surf", "alpha:fade"]);
    assert_eq!(found[0].place.line_and_column(), (2, 1));
}
