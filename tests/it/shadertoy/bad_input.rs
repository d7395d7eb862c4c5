use super::*;

#[test]
fn an_error_names_the_tab_the_line_and_the_column() {
    let show = tab(
        "Image",
        "color = texture(iChannel0, at) + half_of(1.0);",
        &[input(0, "buffer", "Buffer B")],
    );
    let fails = |common: &str, buffer: &str, place: &str| {
        let tabs = [show.clone(), tab("Common", common, &[]), tab("Buffer B", buffer, &[])];
        run(&project_with(&tabs), "fx.json", "").fails(place);
    };
    fails(
        "float half_of(float x) { return x; }",
        "\n  color = nothing;",
        "fx.json (Buffer B):3:11",
    );
    fails("\nfloat half_of(float x) { return y; }", "", "fx.json (Common):2:33");
}

#[test]
fn a_missing_or_misshapen_entry_point_is_named() {
    let fails =
        |code: &str, words| run(Project::new().write("fx.glsl", code), "fx.glsl", "").fails(words);
    fails("float noise(vec2 at) { return 0.0; }", "fx.glsl has neither `mainImage` nor `main`");
    fails("\nvoid mainImage(out vec4 color) {}", "fx.glsl:2:6")
        .says("declare it as `void mainImage(");
}

#[test]
fn a_broken_export_is_refused_as_one() {
    let whole = export(&[tab("Image", "", &[input(0, "texture", "a.png")])]).to_string();
    for (text, words) in [
        (whole[..whole.len() - 9].to_owned(), "this is not valid JSON"),
        (whole.replace("\"image\"", "\"common\""), "has no Image pass"),
        (whole.replace("\"code\"", "\"text\""), "missing field `code`"),
        (whole.replace("\"channel\":0", "\"channel\":4"), "has a channel 4"),
        (whole.replace("\"texture\"", "\"smell\""), "unknown type `smell`"),
    ] {
        run(Project::new().write("fx.json", text), "fx.json", "").fails(words);
    }
}

#[test]
fn a_loop_that_never_ends_in_a_buffer_is_named() {
    let project = project_with(&[
        tab("Image", "color = texture(iChannel0, at);", &[input(0, "buffer", "Buffer A")]),
        tab("Buffer A", "while (at.x > 0.0) color += sqrt(color) + at.x;", &[]),
    ]);
    run(&project, "fx.json", "").fails("this loop does not end").says("fx.json (Buffer A):2:");
}
