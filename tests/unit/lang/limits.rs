//! These run on a test thread's 2 MB of stack, which a debug build uses fastest.

use super::{check, compile, read, shader};

#[track_caller]
fn refused(declarations: &str, body: &str, limit: &str) {
    let message = compile(&shader(declarations, body)).map(drop).unwrap_err().message;
    assert!(message.contains("limit") && message.contains(limit), "{message}");
}

/// `first`, then `count` lines in which `THIS` and `LAST` stand for a line's number and the one before.
fn ladder(first: &str, line: &str, count: usize) -> String {
    let rung =
        |n: usize| line.replace("THIS", &n.to_string()).replace("LAST", &(n - 1).to_string());
    [first.to_owned()].into_iter().chain((1..=count).map(rung)).collect::<Vec<_>>().join("\n")
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_syntax() {
    let expressions = [
        ("(", ")"),
        ("- ", ""),
        ("abs(", ")"),
        ("float(", ")"),
        ("(int)", ""),
        ("", ".x"),
        ("one ? 1 : ", ""),
        ("one = ", ""),
        ("one[", "]"),
    ];
    for (open, close) in expressions {
        refused("", &format!("return {};", nest(open, "one", close, 2000)), "nested");
    }
    for (open, close) in [
        ("{", "}"),
        ("if (one) ", ""),
        ("for (;;) ", ""),
        ("switch (1) { default: ", "}"),
        ("struct S { ", "} s;"),
    ] {
        refused("", &nest(open, ";", close, 2000), "nested");
    }
    refused("", &format!("float x = {};", nest("{", "1", "}", 2000)), "nested");
    refused(&format!("#if {}\n#endif", nest("(", "1", ")", 2000)), "", "nested");
}

#[test]
fn a_long_sum_or_a_long_else_chain_is_not_deep() {
    check("", &format!("return {}0;", "one * two + ".repeat(2000)), [4000; 4]);
    check("", &format!("{} return 7;", "if (one > two) return 0; else ".repeat(100)), [7; 4]);
}

#[test]
fn deep_calls_and_types() {
    refused(
        &ladder("float f0() { return 1; }", "float fTHIS() { return fLAST(); }", 500),
        "return f500();",
        "nested",
    );
    let in_loops = "float fTHIS() { for (;;) if (one) return abs(fLAST()); }";
    refused(&ladder("float f0() { return 1; }", in_loops, 500), "return f500();", "nested");
    refused(
        &ladder("struct S0 { float x; };", "struct STHIS { SLAST s; };", 500),
        "S500 s;",
        "nested",
    );
    refused(
        &ladder("struct S0 { float x; };", "struct STHIS : SLAST {};", 500),
        "S500 s;",
        "nested",
    );
    refused(&ladder("typedef float T0;", "typedef TLAST TTHIS[1];", 30), "T30 t;", "nested");
}

#[test]
fn deep_macros() {
    refused(&ladder("#define M0 1", "#define MTHIS MLAST", 500), "return M500;", "nested macros");
    refused("#define F(x) x", &nest("F(", "1", ")", 500), "nested macros");
}

#[test]
fn exponential_macros() {
    refused(&ladder("#define M0 1", "#define MTHIS MLAST + MLAST", 40), "return M40;", "tokens");
    refused("#define P(x) x##x\n#define D(x) P(x)", &nest("D(", "a", ")", 40), "characters");
}

#[test]
fn exponential_calls() {
    refused(
        &ladder("void f0() {}", "void fTHIS() { fLAST(); fLAST(); }", 40),
        "f40();",
        "operations",
    );
}

#[test]
fn huge_arrays() {
    refused("", "float4 a[2000000000];", "array");
    refused("float a[1000][1000];", "return a[0][0];", "array");
    refused("", &format!("float a[60000]; {}", "a[one] = 1;".repeat(100)), "operations");
}

#[test]
fn huge_sources_and_endless_includes() {
    refused(&" ".repeat(5 << 20), "", "bytes");
    refused(&";".repeat(500_000), "", "tokens");
    let error = read("#include \"a\"", &[("a", "#include \"a\"")]).map(drop).unwrap_err();
    assert!(error.message.contains("nested includes"), "{error}");
    let many = "#include \"b\"\n".repeat(100);
    let error = read(&many.replace('b', "a"), &[("a", &many), ("b", "")]).map(drop).unwrap_err();
    assert!(error.message.contains("included files"), "{error}");
}
