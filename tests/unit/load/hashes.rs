use super::*;

const RECIPE: &str = "effect = \"fx/a.shader\"\n[time]\nduration = 1.0\nframes = 4\n[params]\n\
    _Tint = \"#ff8800\"\n_Tex = \"fx/noise.png\"\n";

fn project_with_include() -> Project {
    let project = Project::new();
    let properties = "_Tint (\"\", Color) = (1,1,1,1) _Tex (\"\", 2D) = \"\" {}";
    project.write(
        "fx/a.shader",
        shader_with(properties, "#include \"sub/b.hlsl\"\n#pragma shader_feature A", "return K;"),
    );
    project.write("fx/sub/b.hlsl", "#include \"c.hlsl\"\n").write("fx/sub/c.hlsl", "#define K 1\n");
    project.write("fx/noise.png", "not decoded for a hash");
    project
}

#[test]
fn the_hash_is_blind_to_folders_layout_and_spelling() {
    let clean = project_with_include().job(RECIPE, &[]).hash();
    let project = project_with_include();
    project.write("fx/sub/c.hlsl", "\u{feff}#define K 1\r\n");
    let absolute = format!("'{}'", project.path("fx/noise.png").display());
    for recipe in [
        format!("\u{feff}# A comment\n{RECIPE}").replace('\n', "\r\n"),
        RECIPE.replace("1.0", "1").replace("4\n", "4.0\n").replace("#ff8800", "#F80"),
        RECIPE.replace('/', "\\"),
        RECIPE.replace('/', "\\\\"),
        RECIPE.replace("noise", "n\\u006fise"),
        RECIPE.replace("\"fx/noise.png\"", &absolute),
        RECIPE.replace("\"fx/noise.png\"", "{ image = './fx/../fx/noise.png' }"),
    ] {
        assert_eq!(project.job(&recipe, &[]).hash(), clean, "{recipe}");
    }
}

#[test]
fn every_input_reaches_the_hash_and_is_listed() {
    let project = project_with_include();
    project.write("m.obj", "v 0 0 0").write("t.shader", shader("return 1;"));
    let recipe = format!("{RECIPE}_Baked.effect = 't.shader'\n[scene]\nmesh = 'm.obj'");
    let mut before = project.job(&recipe, &[]);
    for file in
        ["fx/a.shader", "fx/sub/b.hlsl", "fx/sub/c.hlsl", "fx/noise.png", "m.obj", "t.shader"]
    {
        assert!(before.inputs.contains(&project.path(file)), "{file}");
        let after = project.write(file, project.text(file) + " ").job(&recipe, &[]);
        assert_ne!(after.hash(), before.hash(), "{file}");
        before = after;
    }
    for setting in [
        "seed=1",
        "keywords=['A']",
        "scene.light.ambient=1",
        "params._Baked.size=3",
        "params._Baked.params.x=1",
        "output.columns=1",
    ] {
        assert_ne!(project.job(&recipe, &[setting]).hash(), before.hash(), "{setting}");
    }
}

#[test]
fn a_default_that_is_spelt_out_reaches_the_hash_where_that_changes_the_picture() {
    let project = white_project();
    for (recipe, setting) in [
        (SMALL, "scene.light={}"),
        ("effect = 'a.shader'\nscene.light.ambient = 1", "scene.light.toward=[-0.5, 0.6, -0.62]"),
        ("effect = 'a.shader'\nscene.camera.yaw = 9", "scene.camera.margin=0.04"),
        ("time.duration = 1\nlayers.a.effect = 'a.shader'", "layers.a.time.duration=1"),
    ] {
        let [without, with] = [&[][..], &[setting]].map(|it| project.job(recipe, it).hash());
        assert_ne!(without, with, "{setting}");
    }
}

#[cfg(unix)]
#[test]
fn a_step_back_is_taken_out_of_a_path_unless_it_leaves_a_link() {
    let project = project_with_include();
    std::os::unix::fs::symlink(project.path("fx/sub"), project.path("link")).unwrap();
    let inputs = |path: &str| project.job(&format!("effect = '{path}'"), &[]).inputs;
    assert!(inputs("fx/sub/../a.shader").contains(&project.path("fx/a.shader")));
    assert!(inputs("link/../a.shader").contains(&project.path("link/../a.shader")));
}

#[test]
fn a_failure_lists_the_file_that_is_missing() {
    let project = project_with_include();
    project.write("fx.toml", RECIPE.replace("noise", "nose"));
    let failure = Library::new().jobs(&project.path("fx.toml"), &[]).remove(0).err().unwrap();
    assert!(
        ["fx.toml", "fx/nose.png"].iter().all(|file| failure.inputs.contains(&project.path(file)))
    );
    assert_eq!(failure.error.help, ["did you mean `noise.png`?"]);
}

#[test]
fn the_inputs_are_the_files_that_the_preprocessor_reads() {
    let includes = "#define PATH \"named.hlsl\"\n#include PATH\n// #include \"remark.hlsl\"\n\
        #if 0\n#include \"skipped.hlsl\"\n#endif";
    let project = project("", includes, "return K;");
    project.write("named.hlsl", "#define K 1").write("remark.hlsl", "").write("skipped.hlsl", "");
    let job = project.job(SMALL, &[]);
    let is_input = |file| job.inputs.contains(&project.path(file));
    assert_eq!(["named.hlsl", "remark.hlsl", "skipped.hlsl"].map(is_input), [true, false, false]);
    assert_ne!(project.write("named.hlsl", "#define K 0").job(SMALL, &[]).hash(), job.hash());
}

#[test]
fn a_seed_is_used_only_if_the_code_reads_it() {
    let uses = |body| {
        project("", "float _Seed; float unused() { return _Seed; }", body)
            .job(SMALL, &[])
            .uses_seed()
    };
    assert_eq!(["return 1; // _Seed", "return _Seed;"].map(uses), [false, true]);
}
