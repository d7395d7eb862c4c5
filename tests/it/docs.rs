//! Every recipe that the project shows must bake.
//!
//! On a page, a `toml` block that sets `effect` is a recipe, and a `shaderlab` block that opens
//! with `Shader "Name"` is the file `Name.shader` beside it. A `glsl` or `gdshader` block names its
//! file in a comment on its first line.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::Project;
use crate::common::small_inputs;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn bake_small(project: &Project, recipe: &Path) {
    let inputs = small_inputs(&fs::read_to_string(recipe).unwrap());
    let settings = inputs.iter().map(String::as_str).chain(["frame.size=32", "time.frames=4"]);
    let mut arguments = vec!["bake", "--force", recipe.to_str().unwrap()];
    arguments.extend(settings.flat_map(|setting| ["--set", setting]));
    project.run(&arguments).succeeds();
}

#[test]
fn the_recipes_on_every_page_bake() {
    let mut count = 0;
    for path in [files(".", "md"), files("docs", "md")].concat() {
        let (page, project) = (fs::read_to_string(&path).unwrap(), Project::new());
        image::RgbaImage::new(8, 8).save(project.path("sheet.png")).unwrap();
        for shader in blocks(&page, "shaderlab") {
            if let Some(name) =
                shader.strip_prefix("Shader \"").and_then(|rest| rest.split('"').next())
            {
                project.write(&format!("{name}.shader"), shader);
            }
        }
        for shader in blocks(&page, "glsl").chain(blocks(&page, "gdshader")) {
            if let Some(name) = shader.lines().next().and_then(|line| line.strip_prefix("// ")) {
                project.write(name, shader);
            }
        }
        let is_recipe = |block: &&str| block.lines().any(|line| line.starts_with("effect ="));
        for (index, recipe) in blocks(&page, "toml").filter(is_recipe).enumerate() {
            let name = format!("{}-{index}.toml", path.file_stem().unwrap().display());
            bake_small(&project, &project.write(&name, recipe).path(&name));
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} recipes were found");
}

#[test]
fn the_recipes_folder_bakes() {
    for recipe in files("recipes", "toml") {
        bake_small(&Project::new(), &recipe);
    }
}
