//! `flipbake review`, as far as it can be tested with no browser.

use serde_json::{Value, json};

use crate::common::{Project, small_project, small_recipe};

fn baked(recipes: &[(&str, &str)]) -> Project {
    let project = small_project();
    for (name, more) in recipes {
        project.write(&format!("recipes/{name}.toml"), small_recipe(more));
    }
    project.run(&["bake"]).succeeds();
    project
}

/// What `page.html` lists.
fn entries(project: &Project) -> Vec<Value> {
    let page = project.text("page.html");
    let (_, rest) = page.split_once("id=\"entries\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn column(project: &Project, pointer: &str) -> Value {
    entries(project)
        .iter()
        .map(|entry| entry.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

const REVIEW: [&str; 3] = ["review", "--to", "page.html"];

#[test]
fn each_flipbook_is_listed_once_with_its_texture_memory() {
    let project = baked(&[
        ("a", ""),
        ("b", "output = [{ max_size = 8, pages = true, normal_map = true }]"),
        ("c", "output = [{ format = 'exr' }, { format = 'dds', suffix = '_dds' }]"),
        ("d", "output = [{ format = 'ktx2', compression = 'none', mipmaps = false }]"),
        ("e", "output = [{ kind = 'sequence', bits = 16 }, { kind = 'gif' }]"),
        ("f", "output = [{ kind = 'gif' }]\nscene.directions = 2"),
    ]);
    project.write("out/.flipbake/b.json", "<<<<<<<").write("out/save.json", "{}");
    project.write("out/private.gif", project.read("out/a.gif"));
    project.run(&REVIEW).succeeds().says("7 flipbooks");
    assert_eq!(column(&project, "/name"), json!(["a", "b", "c", "c_dds", "d", "e", "f"]));
    assert_eq!(
        column(&project, "/versions/0/flipbook/layout/frames"),
        json!([4, 4, 4, 4, 4, 4, 8])
    );
    let memory =
        |files: &Value| files.as_array().unwrap().iter().flat_map(|it| it["memory"].as_u64()).sum();
    let files = column(&project, "/versions/0/flipbook/files");
    let memories: Vec<u64> = files.as_array().unwrap().iter().map(memory).collect();
    assert_eq!(memories, [1024, 2048, 2048, 256 + 64 + 3 * 16, 1024, 2048, 0]);
}

#[test]
fn changes_come_first_and_other_bytes_for_the_same_texels_are_none() {
    let project = baked(&[("a", ""), ("gone", ""), ("pixels", ""), ("rate", "")]);
    std::fs::rename(project.path("out"), project.path("old")).unwrap();
    std::fs::rename(project.path("recipes/gone.toml"), project.path("recipes/new.toml")).unwrap();
    project
        .write("recipes/pixels.toml", small_recipe("params._Blue = 0.51"))
        .run(&["bake"])
        .succeeds();
    project.png("out/a.png").save(project.path("out/a.png")).unwrap();
    assert_ne!(project.read("out/a.png"), project.read("old/a.png"));
    project
        .write("out/rate.json", project.text("out/rate.json").replace("\"fps\": ", "\"fps\": 1"));

    project.run(&[&REVIEW[..], &["--against", "old"]].concat()).succeeds().says("2 changed");
    assert_eq!(column(&project, "/name"), json!(["pixels", "rate", "new", "gone", "a"]));
    assert_eq!(
        column(&project, "/status"),
        json!(["changed", "changed", "new", "removed", "same"])
    );
}

#[test]
fn it_replaces_its_own_page_and_no_other_file() {
    let project = baked(&[("a", "")]);
    project.run(&REVIEW).succeeds();
    let first = project.read("page.html");
    project.run(&REVIEW).succeeds();
    assert!(project.read("page.html") == first);

    project.write("mine.html", "<!doctype html>\n".repeat(20)).write("empty.html", "");
    let before = project.files("");
    for taken in ["mine.html", "empty.html", "out/a.png", "out"] {
        project.run(&["review", "--to", taken]).fails("is not a review page");
    }
    project.run(&["review", "recipes", "--to", "page.html"]).fails("holds no flipbooks");
    project.run(&[&REVIEW[..], &["--against", "nowhere"]].concat()).fails("cannot read `nowhere`");
    assert!(project.files("") == before);
}

#[test]
fn a_broken_flipbook_is_named_and_spares_the_others() {
    let project =
        baked(&[("cut", ""), ("far", ""), ("json", ""), ("rate", ""), ("size", ""), ("whole", "")]);
    project
        .write("out/cut.png", &project.read("out/cut.png")[..60])
        .write("out/json.json", "<<<<<<<");
    project
        .write("out/far.json", project.text("out/far.json").replace("far.png", "../out/whole.png"));
    project.write("out/rate.json", project.text("out/rate.json").replace("fps", "speed"));
    image::RgbaImage::new(3, 3).save(project.path("out/size.png")).unwrap();
    let run = project.run(&REVIEW).fails("cut.png").says("is not beside it").says("json.json");
    run.says("does not hold frames of 8 by 8");
    assert_eq!(
        column(&project, "/versions/0/flipbook/size"),
        json!([null, null, null, null, null, [8, 8]])
    );
}

#[test]
fn the_first_releases_folder_opens() {
    let (project, folder) =
        (Project::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.0/out"));
    project.run(&[&REVIEW[..], &[folder]].concat()).succeeds();
    assert_eq!(column(&project, "/versions/0/flipbook/layout/frames"), json!([2]));
}
