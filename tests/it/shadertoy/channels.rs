use super::*;

const SHOW: &str = "color = texture(iChannel0, at / iResolution.xy);";

/// Its top half is `top`, and the rest is black.
fn save(project: &Project, path: &str, top: u8) {
    let picture = RgbaImage::from_fn(2, 2, |_, y| [if y == 0 { top } else { 0 }, 0, 0, 255].into());
    picture.save(project.write(path, "").path(path)).unwrap();
}

fn showing(input: Value) -> Project {
    project_with(&[tab("Image", SHOW, &[input])])
}

#[test]
fn media_is_named_until_it_is_saved_beside_the_export_and_the_cache_follows_it() {
    let project = showing(input(0, "texture", "/media/a/rock.png"));
    run(&project, "fx.json", "").succeeds().says("`iChannel0` of Image is /media/a/rock.png");
    for (path, top) in [("rock.png", 100), ("rock.png", 150), ("media/a/rock.png", 200)] {
        save(&project, path, top);
        assert_eq!(reds(&bake(&project, "fx.json", "")), [top; 4]);
    }
}

#[test]
fn the_sampler_flips_and_decodes_as_the_export_says() {
    let top_red = |setting, value| {
        let project = showing(with(input(0, "texture", "rock.png"), setting, value));
        save(&project, "rock.png", 128);
        reds(&bake(&project, "fx.json", ""))[0]
    };
    assert_eq!(
        [top_red("vflip", "false"), top_red("srgb", "true"), top_red("srgb", "false")],
        [0, 55, 128]
    );
}

#[test]
fn a_recipe_fills_a_channel_in_every_pass_where_it_is_no_buffer() {
    let project = project_with(&[
        tab(
            "Image",
            &format!("{SHOW} color.g = texture(iChannel1, at).g;"),
            &[input(0, "buffer", "Buffer A")],
        ),
        tab("Buffer A", SHOW, &[input(0, "video", "/media/a/film.webm")]),
    ]);
    save(&project, "mine.png", 77);
    let params =
        "params = { iChannel0 = 'mine.png', iChannel1 = '#008000', iChannel3 = 'mine.png' }";
    assert_eq!(corners(&bake(&project, "fx.json", params))[0], [77, 128, 0, 255]);
}

#[test]
fn a_cubemap_is_six_files() {
    let body = "color = texture(iChannel0, vec3(0.1, 0.5, -1)) + iChannelResolution[0].x / 255.0;";
    let sky = with(input(0, "cubemap", "/media/a/sky.png"), "vflip", "false");
    let project = project_with(&[tab("Image", body, &[sky])]);
    for (face, end) in ["", "_1", "_2", "_3", "_4", "_5"].into_iter().enumerate() {
        save(&project, &format!("sky{end}.png"), 10 * face as u8);
    }
    assert_eq!(reds(&bake(&project, "fx.json", "")), [52; 4]);
}

#[test]
fn the_sites_noise_is_stood_in_for_with_its_size_and_its_offset() {
    let body = "vec4 here = texelFetch(iChannel0, ivec2(at), 0), above = texelFetch(iChannel0, ivec2(at) + ivec2(37, 17), 0);
        vec4 grey = texture(iChannel1, vec3(at, 0) / 32.0);
        color = vec4(here.rb == above.ga && here.r != above.r && grey.gba == vec3(0, 0, 1),
            iChannelResolution[0].x == 256.0 && iChannelResolution[1] == vec3(32), grey.r, 1);";
    let inputs = [
        with(input(0, "texture", "/media/a/f735bee5b6.png"), "vflip", "false"),
        input(1, "volume", "/media/a/27012b4ead.bin"),
    ];
    let strip = bake(&project_with(&[tab("Image", body, &inputs)]), "fx.json", "");
    assert!(strip.pixels().all(|pixel| pixel.0[..2] == [255; 2]));
    assert!(
        strip.pixels().any(|pixel| pixel[2] < 64) && strip.pixels().any(|pixel| pixel[2] > 192)
    );
}

#[test]
fn what_a_bake_cannot_have_is_passed_over_by_name() {
    let kinds = ["keyboard", "music", "video", "webcam"].into_iter();
    for (kind, name) in kinds.zip(["the keyboard", "music", "a video", "the webcam"]) {
        let said = format!("`iChannel0` of Image is {name}, which is passed over");
        run(&showing(input(0, kind, "")), "fx.json", "").succeeds().says(&said);
    }
    let project = project_with(&[tab("Image", "color = vec4(1);", &[]), tab("Sound", "?", &[])]);
    run(&project, "fx.json", "").succeeds().says("has a Sound pass");

    let cube =
        tab("Image", "color = texture(iChannel0, vec3(1));", &[input(0, "cubemap", "4dX3Rr")]);
    let project = project_with(&[cube, tab("Cubemap A", "", &[])]);
    run(&project, "fx.json", "").fails("is a cubemap pass, which is not supported");
    assert_eq!(reds(&bake(&project, "fx.json", "params.iChannel0 = '#f00'")), [255; 4]);
}
