use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::ir::{Bindings, Bound, Pass};
use crate::ir::{
    Blend, BlendFactor, BlendOp, Compare, Cull, RenderState, Stencil, StencilOp, Uniform,
};
use crate::lang::{Includes, Unit};
use crate::math::Backend;
use crate::mesh::Mesh;
use crate::mesh::Stream;
use crate::picture::Frame;
use crate::picture::{Filter, Texture};
use crate::raster::*;
use crate::vm::Engine;

mod sampling;

struct NoIncludes;

impl Includes for NoIncludes {
    fn resolve(&self, path: &str, _: &Arc<Source>) -> Result<Arc<Source>> {
        Err(Diagnostic::error(path))
    }
}

/// Every texture is this one, and every uniform is the time.
struct Given(Texture, f64);

impl Bindings for Given {
    fn uniform(&self, _: &Uniform) -> Bound<f64> {
        Bound { value: self.1, animated: true }
    }

    fn texture(&self, _: &str) -> Bound<Texture> {
        Bound { value: self.0.clone(), animated: false }
    }
}

const ADD: Blend = Blend::add(BlendFactor::One, BlendFactor::One);

/// `position` makes the clip position from the vertex `p`. `body` sees `uv`, `p`, `pixel`, `facing`.
fn pass_at(position: &str, body: &str, state: RenderState) -> Pass {
    let text = format!(
        "float t; sampler2D map; sampler3D volume; samplerCUBE cube;
        float4 vert(float3 p : POSITION, inout float2 uv : TEXCOORD0, out float3 at : TEXCOORD1) : SV_Position
        {{ at = p; return {position}; }}
        float4 frag(float2 uv : TEXCOORD0, float3 p : TEXCOORD1, float4 pixel : SV_Position, float facing : VFACE) : SV_Target
        {{ {body} }}"
    );
    let mut unit = Unit::default();
    unit.append(&Source::new("test", &text).place(0..text.len()), &NoIncludes).unwrap();
    Pass { shader: Arc::new(unit.compile("vert", "frag").unwrap()), state, grabs: Vec::new() }
}

fn drawn<'a>(renderer: &Renderer, draws: impl IntoIterator<Item = (usize, Draw<'a>)>) -> Drawn {
    let mut drawing = renderer.start(None);
    for (index, draw) in draws {
        drawing.add(index, draw, 0..draw.passes.len()).unwrap();
    }
    drawing.finish().unwrap()
}

/// The unit quad fills the frame.
fn pass(body: &str, state: RenderState) -> Pass {
    pass_at("float4(p.xy * 2, p.z, 1)", body, state)
}

fn counting() -> RenderState {
    RenderState {
        color_blend: ADD,
        cull: Cull::Off,
        depth_test: Compare::Always,
        ..RenderState::default()
    }
}

fn blending(source: BlendFactor, destination: BlendFactor, op: BlendOp) -> RenderState {
    RenderState { color_blend: Blend { source, destination, op }, ..RenderState::default() }
}

fn target(width: usize, height: usize, samples: usize) -> Target {
    Target { width, height, samples, hdr: true }
}

fn draw_with(passes: &[Pass], mesh: Mesh, target: Target, texture: Texture) -> Drawn {
    let stream = Bound { value: &Stream::of(&mesh), animated: false };
    let draw = Draw { passes, stream, bindings: &Given(texture, 0.25) };
    drawn(&Renderer::new(&[draw], target, Engine::default()).unwrap(), [(0, draw)])
}

fn draw(passes: &[Pass], mesh: Mesh, target: Target) -> Frame {
    draw_with(passes, mesh, target, Texture::solid([1.0; 4])).frame
}

fn one_pixel(passes: &[Pass]) -> [f32; 4] {
    draw(passes, Mesh::quad(), target(1, 1, 1)).pixel(0, 0)
}

fn mesh(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Mesh {
    Mesh { uv0: vec![[0.0; 2]; positions.len()], positions, triangles, ..Mesh::default() }
}

#[track_caller]
fn assert_close<const N: usize>(actual: [f32; N], expected: [f32; N], within: f32) {
    assert!(
        actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within),
        "{actual:?} is not {expected:?}"
    );
}

/// A sheet that reaches past the frame. Its vertices lie on half-sample steps, where ties are.
fn ragged_sheet(cells: u32, frame: f32) -> Mesh {
    let mut positions = Vec::new();
    for (row, column) in (0..=cells).flat_map(|row| (0..=cells).map(move |column| (row, column))) {
        let jitter = |salt: u32| {
            ((row * 37 + column * 101 + salt).wrapping_mul(2654435761) >> 24) as f32 / 256.0
        };
        let place = |at: u32, salt| {
            ((at as f32 + 0.45 * jitter(salt)) / cells as f32 * 1.6 - 0.9) * frame * 2.0
        };
        positions.push([
            place(column, 1).round() / frame / 2.0,
            place(row, 2).round() / frame / 2.0,
            0.0,
        ]);
    }
    let corners = (0..cells * cells).map(|cell| cell / cells * (cells + 1) + cell % cells);
    let triangles = corners
        .flat_map(|at| [[at, at + cells + 1, at + 1], [at + 1, at + cells + 2, at + cells + 1]]);
    mesh(positions, triangles.collect())
}

#[test]
fn shared_edges_are_drawn_exactly_once() {
    let counter = [pass("return 1;", counting())];
    for (cells, samples) in [(2, 1), (3, 3), (9, 1), (24, 1), (24, 2)] {
        let frame = draw(&counter, ragged_sheet(cells, 64.0), target(64, 64, samples));
        assert!(
            frame.planes[0].iter().all(|&count| count == 1.0),
            "{cells} cells, {samples} samples"
        );
    }
    for [width, height] in [[1, 1], [7, 33], [40, 40]] {
        let frame = draw(&counter, Mesh::quad(), target(width, height, 1));
        assert!(frame.planes[0].iter().all(|&count| count == 1.0), "a quad at {width}x{height}");
    }
}

#[test]
fn two_triangles_on_the_corners_draw_the_same_whether_or_not_a_varying_is_read() {
    let corners = vec![[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]];
    let triangles = [[0, 1, 2], [1, 3, 2], [1, 2, 3], [0, 1, 3], [0, 3, 2], [0, 3, 3]];
    for cull in [Cull::Off, Cull::Back] {
        let passes = ["1", "1 + uv.x"].map(|blue| {
            let body = format!("return float4(pixel.x + 64 * pixel.y, 2 + facing, {blue}, 1);");
            [pass(&body, RenderState { cull, ..counting() })]
        });
        for pair in triangles.into_iter().flat_map(|a| triangles.map(|b| vec![a, b])) {
            for [width, height] in [[7, 5], [41, 19]] {
                let [plain, varying] = passes.each_ref().map(|passes| {
                    draw(passes, mesh(corners.clone(), pair.clone()), target(width, height, 1))
                });
                assert!(plain == varying, "{pair:?} at {width}x{height}, {cull:?}");
            }
        }
    }
}

#[test]
fn clipped_edges_are_drawn_exactly_once_too() {
    let magnified = [pass_at("float4(p.xy * 40 + 0.3, 0, 1)", "return 1;", counting())];
    let frame = draw(&magnified, ragged_sheet(5, 64.0), target(48, 48, 1));
    assert!(frame.planes[0].iter().all(|&count| count == 1.0));
}

#[test]
fn a_floor_through_the_near_plane_is_clipped_and_in_perspective() {
    // The floor is 1 below the eye, and runs from 500 behind it to 500 ahead.
    let position = "float4(p.x * 1000, -1, p.y * 1000 - 0.2, p.y * 1000)";
    let floor = [pass_at(position, "return float4(p.y * 1000, pixel.w, 1, 1);", counting())];
    let frame = draw(&floor, Mesh::quad(), target(32, 32, 1));
    for row in 0..32 {
        let distance = if row < 16 { 0.0 } else { 16.0 / (row as f32 + 0.5 - 16.0) };
        assert_close(
            frame.pixel(5, row),
            [distance, distance, f32::from(row >= 16), 0.0],
            distance * 0.005,
        );
    }
}

#[test]
fn uv_and_position_start_at_the_bottom_left_and_derivatives_are_per_pixel() {
    for samples in [1, 2] {
        let frame = draw(
            &[pass("return float4(uv, pixel.y, 1);", counting())],
            Mesh::quad(),
            target(4, 2, samples),
        );
        assert_eq!(frame.pixel(0, 1), [0.125, 0.25, 0.5, 0.0]);
        let slopes = pass("return float4(ddx(uv.x), ddy(uv.y), ddx(pixel.x), 1);", counting());
        assert_eq!(
            draw(&[slopes], Mesh::quad(), target(4, 2, samples)).pixel(3, 0),
            [0.25, 0.5, 1.0, 0.0]
        );
    }
}

#[test]
fn culling_and_the_front_face_follow_the_winding() {
    for (flip, cull, expected) in
        [(1, Cull::Back, 3.0), (1, Cull::Front, 0.0), (-1, Cull::Back, 0.0), (-1, Cull::Off, 1.0)]
    {
        let position = format!("float4(p.x * 2 * {flip}, p.y * 2, 0, 1)");
        let pass = pass_at(&position, "return facing + 2;", RenderState { cull, ..counting() });
        assert_eq!(one_pixel(&[pass])[0], expected, "{flip} {cull:?}");
    }
}

#[test]
fn the_nearest_triangle_wins_in_either_order_and_blends_keep_their_order() {
    let layers = |depths: [f32; 3]| {
        let corners =
            depths.iter().flat_map(|&z| [[-0.25, -0.25, z], [0.0, 0.25, z], [0.25, -0.25, z]]);
        mesh(corners.collect(), vec![[0, 1, 2], [3, 4, 5], [6, 7, 8]])
    };
    for depths in [[0.25, 0.5, 0.75], [0.75, 0.25, 0.5]] {
        let frame =
            draw(&[pass("return p.z;", RenderState::default())], layers(depths), target(3, 3, 1));
        assert_eq!(frame.pixel(1, 1), [0.25, 0.25, 0.25, 1.0]);
    }
    let over = blending(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha, BlendOp::Add);
    let translucent =
        pass("return float4(p.zzz, 0.5);", RenderState { depth_write: false, ..over });
    let frame = draw(&[translucent], layers([0.0, 0.5, 1.0]), target(3, 3, 1));
    assert_eq!(frame.pixel(1, 1), [0.625, 0.625, 0.625, 0.875]);
}

#[test]
fn an_offset_settles_equal_depths() {
    for (units, expected) in [(0.0, 1.0), (-2.0, 2.0)] {
        let decal = RenderState {
            depth_test: Compare::Less,
            depth_offset: [0.0, units],
            ..RenderState::default()
        };
        assert_eq!(
            one_pixel(&[pass("return 1;", RenderState::default()), pass("return 2;", decal)])[0],
            expected
        );
    }
}

#[test]
fn degenerate_triangles_and_nan_vertices_draw_nothing() {
    let positions = vec![
        [-1.0, -1.0, 0.0],
        [0.0; 3],
        [1.0, 1.0, 0.0],
        [f32::NAN, 1.0, 0.0],
        [0.0, f32::INFINITY, 0.0],
    ];
    let broken = mesh(positions, vec![[0, 1, 2], [0, 0, 2], [0, 3, 2], [0, 4, 2]]);
    assert_eq!(draw(&[pass("return 1;", counting())], broken, target(9, 9, 2)), Frame::clear(9, 9));
}

#[test]
fn every_blend_gives_its_formula_over_an_opaque_pass() {
    use BlendFactor::*;
    let (source, alpha, below, below_alpha) = (0.75, 0.25, 0.375, 0.875);
    let factors = [
        (Zero, 0.0),
        (One, 1.0),
        (DstColor, below),
        (SrcColor, source),
        (OneMinusDstColor, 1.0 - below),
        (SrcAlpha, alpha),
        (OneMinusSrcColor, 1.0 - source),
        (DstAlpha, below_alpha),
        (OneMinusDstAlpha, 1.0 - below_alpha),
        (SrcAlphaSaturate, 0.125),
        (OneMinusSrcAlpha, 1.0 - alpha),
    ];
    let mut passes = ["0.375, 0.375, 0.375, 0.875", "0.75, 0.75, 0.75, 0.25"]
        .map(|color| pass(&format!("return float4({color});"), RenderState::default()));
    for (at, &(first, s)) in factors.iter().enumerate() {
        let (second, d) = factors[(at + 4) % factors.len()];
        let (s, d): (f32, f32) = (s * source, d * below);
        use BlendOp::*;
        for (op, expected) in
            [(Add, s + d), (Subtract, s - d), (ReverseSubtract, d - s), (Min, below), (Max, source)]
        {
            passes[1].state = blending(first, second, op);
            let expected = expected.max(0.0);
            assert_eq!(
                one_pixel(&passes),
                [expected, expected, expected, 1.0],
                "{first:?} {second:?} {op:?}"
            );
        }
    }
}

#[test]
fn a_frame_keeps_added_light_apart_from_coverage() {
    use BlendFactor::*;
    let orange = |state| one_pixel(&[pass("return float4(0.5, 0.25, 0, 0.5);", state)]);
    assert_eq!(orange(RenderState::default()), [0.5, 0.25, 0.0, 1.0]);
    assert_eq!(orange(blending(One, One, BlendOp::Add)), [0.5, 0.25, 0.0, 0.0]);
    assert_eq!(orange(blending(SrcAlpha, OneMinusSrcAlpha, BlendOp::Add)), [0.25, 0.125, 0.0, 0.5]);
    let grey_filter = pass("return 0.75;", blending(DstColor, Zero, BlendOp::Add));
    assert_eq!(one_pixel(&[grey_filter]), [0.0, 0.0, 0.0, 0.25]);
    assert_eq!(
        orange(blending(DstColor, Zero, BlendOp::Add)),
        [0.5, 0.25, 0.0, 1.0],
        "exact over white"
    );
}

#[test]
fn a_stencil_masks_a_later_pass_and_discarded_fragments_leave_it_alone() {
    let keep = StencilOp::Keep;
    let stencil = |compare, pass| {
        Some(
            [Stencil {
                reference: 5,
                read_mask: 255,
                write_mask: 255,
                compare,
                pass,
                fail: keep,
                depth_fail: keep,
            }; 2],
        )
    };
    let marking = RenderState {
        stencil: stencil(Compare::Always, StencilOp::Replace),
        color_mask: [false; 4],
        ..counting()
    };
    let masked = RenderState { stencil: stencil(Compare::Equal, keep), ..counting() };
    let frame = draw(
        &[pass("clip(uv.x - 0.5); return 9;", marking), pass("return 1;", masked)],
        Mesh::quad(),
        target(2, 1, 1),
    );
    assert_eq!(frame.planes[0], [0.0, 1.0]);
}

#[test]
fn nan_and_clipped_samples_are_counted_where_they_are_drawn() {
    let faulty = [pass("return float4(sqrt(uv.x - 0.4), uv.x * 2, 0, 1);", RenderState::default())];
    let drawn = draw_with(
        &faulty,
        Mesh::quad(),
        Target { hdr: false, ..target(5, 3, 1) },
        Texture::solid([1.0; 4]),
    );
    assert_eq!((drawn.nan_samples, drawn.clipped_samples), (6, 6));
    assert_eq!((drawn.frame.pixel(0, 0)[0], drawn.frame.pixel(4, 0)[1]), (0.0, 1.0));
}

#[test]
fn a_loop_is_not_run_for_lanes_that_nothing_covers() {
    let body = "float x = 0; while (x < 1) x += uv.x < 1.5 ? 0.25 : 0; return x;";
    assert_eq!(draw(&[pass(body, counting())], Mesh::quad(), target(2, 2, 1)).planes[0], [1.0; 4]);
}

#[test]
fn every_engine_draws_the_same_bits_whether_or_not_time_free_values_are_kept() {
    let body = "float4 c = tex2D(map, uv * 3 + sin(p.yz * 9)); c.r += tex2D(map, uv + t).g;
        for (float x = 0; x < c.g * 4; x++) c.b += fwidth(c.a) * t;
        return pow(c, 1.3);";
    let mut texture = Texture::flat(sampling::picture(13, 7, |x, y| {
        [x * y % 5, x % 3, y, x + y].map(|it| it as f32 / 4.0)
    }));
    (texture.mipmaps, texture.sampler.filter) = (true, Filter::Trilinear);
    let sphere = Mesh::primitive("sphere", 16).unwrap();
    let [earlier, now] = [0.9, 0.3].map(|time| Given(texture.clone(), time));
    let mut frames = Vec::new();
    // `t - t` is 0, but it makes the mesh count as moving.
    for position in ["float4(p.xy * 3, p.z, p.z + 2)", "float4(p.xy * 3, p.z, p.z + 2 + (t - t))"] {
        let passes = [pass_at(position, body, RenderState::default())];
        for (backend, native) in
            Backend::available().into_iter().flat_map(|backend| [(backend, false), (backend, true)])
        {
            let stream = Bound { value: &Stream::of(&sphere), animated: false };
            let [earlier, now] =
                [&earlier, &now].map(|bindings| Draw { passes: &passes, stream, bindings });
            let renderer =
                Renderer::new(&[earlier], target(21, 19, 2), Engine { backend, native }).unwrap();
            drawn(&renderer, [(0, earlier)]);
            frames.push(drawn(&renderer, [(0, now)]));
        }
    }
    assert!(frames[0].frame.planes[2].iter().any(|&blue| blue > 0.0));
    assert!(frames.iter().all(|frame| *frame == frames[0]));
}

#[test]
fn each_draw_has_its_own_texture_and_vertices_and_takes_its_turn() {
    struct Playing(f32);
    impl Bindings for Playing {
        fn uniform(&self, _: &Uniform) -> Bound<f64> {
            Bound { value: 0.0, animated: false }
        }
        fn texture(&self, _: &str) -> Bound<Texture> {
            Bound { value: Texture::solid([self.0; 4]), animated: true }
        }
    }
    let (passes, quad) = ([pass("return tex2D(map, uv);", RenderState::default())], Mesh::quad());
    let [whole, none] = [Stream::of(&quad), Stream::new(0, Vec::new().into())];
    let draw = |value, bindings| Draw {
        passes: &passes,
        stream: Bound { value, animated: true },
        bindings,
    };
    let first = [draw(&none, &Playing(0.0)); 2];
    let renderer = Renderer::new(&first, target(1, 1, 1), Engine::default()).unwrap();
    let red = |draws: [(usize, Draw); 2]| drawn(&renderer, draws).frame.pixel(0, 0)[0];
    let (dim, bright) = (draw(&whole, &Playing(0.25)), draw(&whole, &Playing(0.75)));
    assert_eq!([red([(0, dim), (1, bright)]), red([(1, bright), (0, dim)])], [0.75, 0.25]);
    assert_eq!(red([(0, dim), (1, first[1])]), 0.25);
}
