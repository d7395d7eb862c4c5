//! Each encoder's bytes, decoded again. `.ci/checks/formats` does the same with outside decoders.

use std::io::Cursor;

use crate::encode::{self, ExrBand, Pixels, PngBand, TextureFormat, TgaBand, Timing};
use crate::picture::Palette;
use block_compression::{BC7Settings, CompressionVariant, decode};
use half::f16;
use image::{ImageFormat, load_from_memory_with_format};

use crate::tests::common::play_gif;

const WIDTH: usize = 70;
const HEIGHT: usize = 45;
const LOOP: Timing = Timing { fps: 30.0, looping: true };

/// Ramps, a flat area and a noisy one. `shift` moves the ramps.
fn picture(width: usize, height: usize, shift: usize) -> Vec<[u8; 4]> {
    let pixel = |at: usize| match (at % width, at / width) {
        (x, _) if x < width / 5 => [24, 24, 28, 255],
        (_, y) if y % 16 == 15 => (at as u32).wrapping_mul(0x9E37_79B1).to_be_bytes(),
        (x, y) => [(3 * x + shift) as u8, (2 * y) as u8, (x + y) as u8, (255 - x % 256) as u8],
    };
    (0..width * height).map(pixel).collect()
}

fn view<T>(rgba: &[[T; 4]], width: usize) -> Pixels<'_, T> {
    Pixels { width, height: rgba.len() / width, rgba }
}

fn views(frames: &[Vec<[u8; 4]>]) -> Vec<Pixels<'_, u8>> {
    frames.iter().map(|frame| view(frame, WIDTH)).collect()
}

fn decoded(bytes: &[u8], format: ImageFormat) -> image::DynamicImage {
    load_from_memory_with_format(bytes, format).unwrap()
}

fn opaque(mut rgba: Vec<[u8; 4]>) -> Vec<[u8; 4]> {
    rgba.iter_mut().for_each(|pixel| pixel[3] = 255);
    rgba
}

fn psnr(a: &[u8], b: &[u8]) -> f64 {
    let error: f64 =
        a.iter().zip(b).map(|(&a, &b)| f64::from(u32::from(a.abs_diff(b)).pow(2))).sum();
    10.0 * libm::log10(255.0 * 255.0 * a.len() as f64 / error)
}

#[test]
fn png_keeps_every_value_at_any_size() {
    for (width, height) in [(1, 1), (1, 300), (3, 2), (WIDTH, HEIGHT), (1100, 130)] {
        let rgba = picture(width, height, 0);
        let back = decoded(&encode::png(view(&rgba, width)), ImageFormat::Png);
        assert!(back.as_bytes() == rgba.as_flattened(), "{width}x{height}");
    }
}

/// The `png` crate, set like this, filters and deflates as Pillow and libpng do.
#[test]
fn a_png_of_any_kind_of_picture_is_within_a_tenth_of_zlibs_size() {
    type Pattern<'a> = &'a dyn Fn(usize, usize) -> [u8; 4];
    const SIDE: usize = 384;
    fn noise(x: usize, y: usize) -> [u8; 4] {
        let hash = blake3::hash(&(y * SIDE + x).to_le_bytes());
        let [red, green, blue, ..] = *hash.as_bytes();
        [red, green, blue, 255]
    }
    let grey = |level: u8| [level, level, level, 255];
    let radius = |x: usize, y: usize| (x.abs_diff(190).pow(2) + y.abs_diff(170).pow(2)).isqrt();
    let kinds: [(&str, Pattern); 7] = [
        ("empty", &|_, _| [0; 4]),
        ("smooth", &|x, y| [(x * x / 600) as u8, (x * y / 600) as u8, radius(x, y) as u8, 255]),
        ("grey noise", &|x, y| grey(noise(x, y)[0])),
        ("tiled noise", &|x, y| noise(x % 96, y)),
        ("blocks", &|x, y| noise(x / 8, y / 8)),
        ("rings", &|x, y| noise(radius(x, y) / 5 % 4, 0)),
        ("stars", &|x, y| Some(noise(x, y)).filter(|star| star[0] < 4).unwrap_or_default()),
    ];
    for (kind, pixel) in kinds {
        let rgba: Vec<_> = (0..SIDE * SIDE).map(|at| pixel(at % SIDE, at / SIDE)).collect();
        let mut theirs = Vec::new();
        let mut encoder = png::Encoder::new(&mut theirs, SIDE as u32, SIDE as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_deflate_compression(png::DeflateCompression::Level(6));
        encoder.set_filter(png::Filter::Adaptive);
        encoder.write_header().unwrap().write_image_data(rgba.as_flattened()).unwrap();
        let (ours, theirs) = (encode::png(view(&rgba, SIDE)).len(), theirs.len());
        assert!(10 * ours <= 11 * theirs, "{kind}: {ours} bytes against {theirs}");
    }
}

#[test]
fn sixteen_bit_png_keeps_every_value() {
    let widen = |pixel: &[u8; 4]| pixel.map(|value| u16::from_be_bytes([value, pixel[0] ^ 0x5A]));
    let rgba: Vec<_> = picture(WIDTH, HEIGHT, 0).iter().map(widen).collect();
    let back = decoded(&encode::png(view(&rgba, WIDTH)), ImageFormat::Png);
    assert!(back.as_rgba16().unwrap().as_raw() == rgba.as_flattened());
}

#[test]
fn bands_encoded_apart_join_up() {
    let rgba = picture(WIDTH, HEIGHT, 0);
    let bands: Vec<_> =
        rgba.chunks(7 * WIDTH).map(|rows| PngBand::new(view(rows, WIDTH))).collect();
    let back = decoded(&encode::png_from_bands(&bands), ImageFormat::Png);
    assert!(back.as_bytes() == rgba.as_flattened());

    let bands: Vec<_> =
        rgba.chunks(7 * WIDTH).map(|rows| TgaBand::new(view(rows, WIDTH))).collect();
    assert!(
        encode::tga_from_bands(&bands)
            == encode::tga_from_bands(&[TgaBand::new(view(&rgba, WIDTH))])
    );

    let halves: Vec<_> = rgba.iter().map(|pixel| pixel.map(f16::from)).collect();
    let bands = halves.chunks(ExrBand::ROWS * WIDTH).map(|rows| ExrBand::new(view(rows, WIDTH)));
    assert!(encode::exr_from_bands(bands.collect()) == encode::exr(view(&halves, WIDTH)));
}

#[test]
fn tga_keeps_every_value() {
    let rgba = picture(700, 20, 0);
    let back = decoded(
        &encode::tga_from_bands(&[TgaBand::new(view(&rgba, 700))]).unwrap(),
        ImageFormat::Tga,
    );
    assert!(back.as_bytes() == rgba.as_flattened());
}

#[test]
fn exr_keeps_every_half_whether_or_not_it_compresses() {
    for (width, height) in [(1, 1), (WIDTH, HEIGHT)] {
        let light = |pixel: &[u8; 4]| pixel.map(|value| f16::from_f32(f32::from(value) / 37.0));
        let rgba: Vec<_> = picture(width, height, 9).iter().map(light).collect();
        let back = decoded(&encode::exr(view(&rgba, width)).unwrap(), ImageFormat::OpenExr);
        let expected: Vec<f32> = rgba.as_flattened().iter().map(|half| half.to_f32()).collect();
        assert!(back.into_rgba32f().into_raw() == expected);
    }
}

#[test]
fn apng_keeps_every_frame_and_its_exact_rate() {
    let frames: Vec<_> = (0..3).map(|shift| picture(WIDTH, HEIGHT, shift)).collect();
    let bytes = encode::apng(&views(&frames), Timing { fps: 60.0, looping: false }).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let animation = reader.info().animation_control.unwrap();
    assert_eq!((animation.num_frames, animation.num_plays), (3, 1));
    for frame in &frames {
        let mut back = vec![0; WIDTH * HEIGHT * 4];
        reader.next_frame(&mut back).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!((control.delay_num, control.delay_den), (1, 60));
        assert!(back == frame.as_flattened());
    }
}

#[test]
fn gif_delays_add_up_at_30_and_60_frames_a_second() {
    for fps in [30, 60] {
        let frames: Vec<_> = (0..fps).map(|index| vec![[index, 0, 0, 255]; WIDTH]).collect();
        let timing = Timing { fps: fps.into(), ..LOOP };
        let shown = play_gif(&encode::gif(&views(&frames), timing).unwrap());
        assert_eq!(shown.iter().map(|(_, delay)| delay).sum::<u16>(), 100);
        assert!(shown.iter().all(|&(_, delay)| delay >= 2));
        assert_eq!(shown.len(), usize::from(fps.min(50)));
    }
}

#[test]
fn gif_shows_a_colour_alike_in_every_frame_and_keeps_the_matte_exact() {
    let frames: Vec<_> = (0..4).map(|shift| opaque(picture(WIDTH, 300, 3 * shift))).collect();
    let shown = play_gif(&encode::gif(&views(&frames), LOOP).unwrap());
    let mut became = std::collections::BTreeMap::new();
    for (frame, (back, _)) in frames.iter().zip(&shown) {
        assert!(psnr(frame.as_flattened(), back.as_flattened()) > 28.0);
        for (&pixel, &shown) in frame.iter().zip(back) {
            assert_eq!(*became.entry(pixel).or_insert(shown), shown, "{pixel:?} shimmers");
        }
    }
    assert_eq!(became[&[24, 24, 28, 255]], [24, 24, 28, 255]);
}

#[test]
fn gif_keeps_few_colours_exactly_and_clear_pixels_leave_no_trail() {
    for (colors, background) in [(1, [0; 4]), (3, [0; 4]), (254, [9, 9, 9, 255]), (255, [0; 4])] {
        let frame = |left: usize| -> Vec<_> {
            let inside = |at: usize| (left..left + 30).contains(&(at % WIDTH));
            let color = |at: usize| [(at.pow(2) / 7 % colors) as u8, 200, 7, 255];
            (0..WIDTH * 400).map(|at| if inside(at) { color(at) } else { background }).collect()
        };
        let frames = [WIDTH, 0, 20, 20, WIDTH, 40].map(frame);
        let shown = play_gif(&encode::gif(&views(&frames), LOOP).unwrap());
        assert!(shown.iter().map(|(back, _)| back).eq(&frames), "{colors} colours");
    }
}

#[test]
fn a_fitted_palette_finds_the_clusters_and_ignores_clear_pixels() {
    let centers = [[10, 10, 10], [20, 20, 200], [240, 130, 10]];
    let near = |at: usize| {
        let [r, g, b] = centers[at % 3].map(|value: u8| value + (at / 3 % 5) as u8 - 2);
        if at.is_multiple_of(7) { [0, 255, 0, 0] } else { [r, g, b, 255] }
    };
    let rgba: Vec<_> = (0..2100).map(near).collect();
    let palette = Palette::fit(&[&rgba], 3);
    assert_eq!(palette.colors(), centers);
    assert_eq!(palette.nearest([200, 100, 50]), 2);
}

#[test]
fn a_fitted_palette_keeps_one_spark_of_another_hue() {
    for spark in [1001, 20_002, 50_003] {
        let mut rgba: Vec<_> = (0..60_000).map(|at| [0, (at / 300) as u8, at as u8, 255]).collect();
        rgba[spark] = [255, 200, 0, 255];
        assert!(Palette::fit(&[&rgba], 255).colors().contains(&[255, 200, 0]));
    }
}

fn mip_chain() -> Vec<(Vec<[u8; 4]>, usize)> {
    let smooth = |width: usize, at: usize| {
        let (x, y) = (at % width, at / width);
        [5 * x as u8, 3 * x as u8, 100 + y as u8, 255 - 9 * y as u8]
    };
    let level = |(w, h): (usize, usize)| ((0..w * h).map(|at| smooth(w, at)).collect(), w);
    [(24, 12), (12, 6), (6, 3), (3, 1), (1, 1)].map(level).into()
}

/// Checks that `stored` starts with `level`, and returns the rest.
#[track_caller]
fn take_level<'a>(stored: &'a [u8], level: Pixels<u8>, bc7: bool) -> &'a [u8] {
    let expected = level.rgba.as_flattened();
    if !bc7 {
        return stored.strip_prefix(expected).unwrap();
    }
    let [width, height] = [level.width, level.height].map(|side| side.next_multiple_of(4));
    let (blocks, rest) = stored.split_at(width * height);
    let mut back = vec![0; 4 * width * height];
    let variant = CompressionVariant::BC7(BC7Settings::alpha_fast());
    decode::decompress_blocks_as_rgba8(variant, width as u32, height as u32, blocks, &mut back);
    let rows = back.chunks(4 * width).take(level.height).flat_map(|row| &row[..4 * level.width]);
    assert!(psnr(&rows.copied().collect::<Vec<_>>(), expected) > 42.0);
    rest
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

#[test]
fn dds_and_ktx2_hold_the_whole_mip_chain_where_their_specifications_say() {
    let chain = mip_chain();
    let levels: Vec<_> = chain.iter().map(|(rgba, width)| view(rgba, *width)).collect();
    for (bc7, srgb, dxgi, vulkan) in [
        (true, true, 99, 146),
        (true, false, 98, 145),
        (false, true, 29, 43),
        (false, false, 28, 37),
    ] {
        let format = TextureFormat { bc7, srgb, premultiplied: bc7, for_godot: false };
        let dds = encode::dds(&levels, format).unwrap();
        assert_eq!((&dds[..4], &dds[84..88]), (&b"DDS "[..], &b"DX10"[..]));
        let fields = [12, 16, 28, 80, 128, 144].map(|at| word(&dds, at));
        assert_eq!(fields, [12, 24, 5, 4, dxgi, 1 + usize::from(bc7)]);
        assert!(
            levels.iter().fold(&dds[148..], |rest, &level| take_level(rest, level, bc7)).is_empty()
        );

        let ktx2 = encode::ktx2(&levels, format).unwrap();
        assert_eq!([12, 20, 24, 40].map(|at| word(&ktx2, at)), [vulkan, 24, 12, 5]);
        let [transfer, premultiplied] = [14, 15].map(|at| ktx2[word(&ktx2, 48) + at]);
        assert_eq!([transfer, premultiplied], [1 + u8::from(srgb), u8::from(bc7)]);
        for (number, &level) in levels.iter().enumerate() {
            let [start, length] = [80, 88].map(|at| word(&ktx2, at + 24 * number));
            assert_eq!(start % if bc7 { 16 } else { 4 }, 0);
            assert!(take_level(&ktx2[start..start + length], level, bc7).is_empty());
        }
    }
}

#[test]
fn the_thread_count_changes_no_byte() {
    let large = picture(600, 300, 0);
    let frames: Vec<_> = (0..4).map(|shift| opaque(picture(WIDTH, HEIGHT, shift))).collect();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            [encode::png(view(&large, 600)), encode::gif(&views(&frames), LOOP).unwrap()]
        })
    });
    assert!(one == three);
}
