use image::{DynamicImage, Rgba, Rgba32FImage, RgbaImage};

use super::*;
use crate::picture::{Sampler, Shape, Wrap, cube_direction};

pub fn picture(width: u32, height: u32, texel: impl Fn(u32, u32) -> [f32; 4]) -> DynamicImage {
    Rgba32FImage::from_fn(width, height, |x, y| Rgba(texel(x, y))).into()
}

fn shade(color: &str, texture: &Texture, [width, height]: [usize; 2]) -> Frame {
    let pass = pass(&format!("return float4({color}, 1);"), RenderState::default());
    draw_with(&[pass], Mesh::quad(), target(width, height, 1), texture.clone()).frame
}

#[test]
fn each_wrap_and_filter_reads_the_right_texels() {
    let mut texture = Texture::flat(picture(2, 1, |x, _| [[4.0; 4], [8.0; 4]][x as usize]));
    // u runs from -0.875 to 1.875 in steps of half a texel.
    let cases: [(Wrap, [u8; 12], [u8; 12]); 5] = [
        (Wrap::Repeat, [4, 4, 8, 8, 4, 4, 8, 8, 4, 4, 8, 8], [5, 5, 7, 7, 5, 5, 7, 7, 5, 5, 7, 7]),
        (Wrap::Clamp, [4, 4, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8], [4, 4, 4, 4, 4, 5, 7, 8, 8, 8, 8, 8]),
        (Wrap::Mirror, [8, 8, 4, 4, 4, 4, 8, 8, 8, 8, 4, 4], [8, 7, 5, 4, 4, 5, 7, 8, 8, 7, 5, 4]),
        (
            Wrap::MirrorOnce,
            [8, 8, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8],
            [8, 7, 5, 4, 4, 5, 7, 8, 8, 8, 8, 8],
        ),
        (Wrap::Border, [0, 0, 0, 0, 4, 4, 8, 8, 0, 0, 0, 0], [0, 0, 0, 1, 3, 5, 7, 6, 2, 0, 0, 0]),
    ];
    for (wrap, point, bilinear) in cases {
        for (filter, expected) in [(Filter::Point, point), (Filter::Bilinear, bilinear)] {
            texture.sampler =
                Sampler { wrap: [wrap, Wrap::Clamp, Wrap::Clamp], filter, mip_bias: 0 };
            // One channel and several are laid out differently.
            for channels in ["ggg", "gba"] {
                let frame = shade(
                    &format!("tex2D(map, float2(pixel.x / 4 - 1, 0.3)).{channels}"),
                    &texture,
                    [12, 1],
                );
                assert_eq!(
                    frame.planes[0],
                    expected.map(f32::from),
                    "{wrap:?} {filter:?} {channels}"
                );
            }
        }
    }
}

#[test]
fn v_runs_up_and_srgb_is_decoded_before_filtering_but_never_for_alpha() {
    let picture = RgbaImage::from_fn(1, 2, |_, y| Rgba(if y == 0 { [188; 4] } else { [0; 4] }));
    let mut texture = Texture::flat(picture.into());
    texture.srgb = true;
    let reads = "tex2D(map, float2(0, 0.75)).ra, tex2D(map, 0.5).r";
    assert_close(shade(reads, &texture, [1, 1]).pixel(0, 0), [0.5029, 0.7373, 0.2514, 1.0], 1e-4);
}

#[test]
fn mip_levels_follow_the_footprint_and_keep_the_mean_at_odd_sizes() {
    let mut checks = Texture::flat(picture(16, 16, |x, y| [((x / 2 + y / 2) % 2) as f32; 4]));
    checks.mipmaps = true;
    let top_left = |texture: &Texture, read: &str, side| {
        shade(&format!("{read}.rgb"), texture, [side; 2]).pixel(0, 0)[0]
    };
    assert_eq!([8, 4].map(|side| top_left(&checks, "tex2D(map, uv)", side)), [0.0, 0.5]);
    checks.sampler.filter = Filter::Trilinear;
    assert_eq!(top_left(&checks, "tex2Dlod(map, float4(0.0625, 0.9375, 0, 1.5))", 1), 0.25);

    let mut ramp = Texture::flat(picture(7, 3, |x, y| [(x * x + y) as f32; 4]));
    ramp.mipmaps = true;
    assert_close([top_left(&ramp, "tex2Dlod(map, 99)", 1)], [14.0], 1e-5);
}

#[test]
fn wild_coordinates_stay_within_the_texture() {
    let mut texture = Texture::flat(picture(3, 5, |_, _| [0.5; 4]));
    texture.mipmaps = true;
    for wrap in [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror] {
        texture.sampler.wrap = [wrap; 3];
        let frame = shade(
            "tex2D(map, float2(1 / (pixel.x - 1.5), log(pixel.x - 2) * 1e30)).rgb",
            &texture,
            [4, 1],
        );
        assert_eq!(frame.planes[0], [0.5; 4]);
    }
}

#[test]
fn a_cubemap_has_no_seams() {
    let face = |face| {
        picture(16, 16, |x, y| {
            let direction = cube_direction(face, [x, y].map(|at| (at as f32 + 0.5) / 16.0));
            (glam::Vec3::from(direction).normalize() + 1.0).extend(1.0).into()
        })
    };
    let texture = Texture::from_slices(Shape::Cube, &[0, 1, 2, 3, 4, 5].map(face)).unwrap();
    let direction = "normalize(float3(sin(uv.x * 6.3), tan(uv.y * 3 - 1.5), cos(uv.x * 6.3)))";
    let error = shade(
        &format!("abs(texCUBE(cube, {direction}).rgb - 1 - {direction})"),
        &texture,
        [96, 48],
    );
    let worst = error.planes[..3].iter().flatten().fold(0.0, |worst: f32, &error| worst.max(error));
    // Clamping at the faces' edges would be off by 0.022.
    assert!(worst < 0.012, "{worst}");
}

#[test]
fn a_large_texture_stays_at_its_stored_depth_and_reads_as_a_small_one_does() {
    let draw_corner = |width: u32, height: u32| {
        let texel = |x: u32, y: u32| {
            Rgba([x * 37, (height - y) * 59, x * (height - y), x].map(|it| it as u8))
        };
        let mut texture = Texture::flat(RgbaImage::from_fn(width, height, texel).into());
        (texture.srgb, texture.sampler.wrap) = (true, [Wrap::Clamp; 3]);
        let at = format!("uv * 7 / float2({width}, {height})");
        let body = format!("return tex2D(map, {at}) + tex2D(map, 2 * {at}).g;");
        let (passes, given) = ([pass(&body, RenderState::default())], Given(texture, 0.0));
        let mesh = Mesh::quad();
        let stream = Bound { value: &Stream::of(&mesh), animated: false };
        let quad = Draw { passes: &passes, stream, bindings: &given };
        let draw = |backend| {
            let renderer =
                Renderer::new(&[quad], target(8, 8, 1), Engine { backend, native: false });
            drawn(&renderer.unwrap(), [(0, quad)]).frame
        };
        let frames: Vec<_> = Backend::available().into_iter().map(draw).collect();
        (frames, given.0.bytes())
    };
    let ((small, _), (large, bytes)) = (draw_corner(16, 16), draw_corner(2048, 1024));
    assert!(small.iter().chain(&large).all(|frame| *frame == small[0]));
    assert!((8 << 20..9 << 20).contains(&bytes), "{bytes}");
}

#[test]
fn every_kind_of_fetch_gives_the_same_bits_on_every_engine() {
    let texel = |x: u32, y: u32| [x * y % 7, x + y, x * x % 5, y % 3].map(|it| it as f32 / 9.0);
    let mut texture = Texture::flat(picture(13, 6, texel));
    texture.mipmaps = true;
    // One channel, two and four; the same for all lanes; and in a loop that lanes leave apart.
    let body = "float4 sum = tex2D(map, uv).g + tex2D(map, 3 * uv).rbrb + tex2D(map, 0.3);
        for (float at = uv.x; at < 1; at += 0.2) sum += tex2D(map, at * uv);
        return sum / 20;";
    let (passes, mesh) = ([pass(body, RenderState::default())], Mesh::quad());
    let stream = Bound { value: &Stream::of(&mesh), animated: false };
    for filter in [Filter::Point, Filter::Trilinear] {
        texture.sampler.filter = filter;
        let quad = Draw { passes: &passes, stream, bindings: &Given(texture.clone(), 0.0) };
        let draw =
            |engine| drawn(&Renderer::new(&[quad], target(40, 9, 1), engine).unwrap(), [(0, quad)]);
        let frames: Vec<_> = crate::tests::vm::engines().into_iter().map(draw).collect();
        assert!(frames.iter().all(|frame| *frame == frames[0]), "{filter:?}");
    }
}

#[test]
fn a_point_sample_is_blind_to_infinite_neighbours() {
    let mut texture = Texture::flat(picture(2, 1, |x, _| [[0.5, f32::INFINITY][x as usize]; 4]));
    texture.sampler.filter = Filter::Point;
    assert_eq!(shade("tex2D(map, 0.25 * uv).rgb", &texture, [2, 1]).planes[0], [0.5; 2]);
}

#[test]
fn a_grid_of_floats_is_a_volume_whose_rows_run_up() {
    let grid: Vec<_> = (0..12).map(|at| [at as f32]).collect();
    let volume = Texture::from_floats(Shape::Volume, [2, 2, 3], &grid).unwrap();
    let read = "tex3D(volume, float3(uv, 2.0 / 3)).rgb";
    assert_eq!(shade(read, &volume, [2, 2]).planes[1], [8.0, 9.0, 6.0, 7.0]);
}
