// What the schema does not say: which keys an artist reaches for first, and over what span.
//
// A key needs no hint to get its control. Without one it stands under "More", with a slider around
// its default.

/**
 * @typedef {object} Hint
 * @property {boolean} [common] It comes first, in the order here.
 * @property {number[]} [span] Of its slider. A typed number may go beyond.
 * @property {string} [label]
 * @property {unknown} [starter] Its value when it is added.
 * @property {boolean} [alpha] False if a colour's alpha does nothing.
 * @property {import("./server.js").ProjectFile["kind"]} [files] What it names.
 * @property {string[]} [names] What it may name besides.
 * @property {Hint} [item] For each item of a list.
 * @property {Hint[]} [items] For the items of a tuple.
 */

const common = true;
/** @param {number[]} span @returns {Hint} */
const first = (...span) => ({ common, span });
/** @param {number[]} span @returns {Hint} */
const over = (...span) => ({ span });

export const STARTING_GRADIENT = [
  [0, "#000000"],
  [0.35, "#c81e00"],
  [0.7, "#ffa51f"],
  [1, "#fff6d0"],
];

/** @type {Hint} */
const MESH = { files: "mesh", names: ["quad", "sphere", "cube", "cylinder", "torus"] };

/** The least that the slider for a property of a prefab's particle system spans. @type {Record<string, number>} */
export const REACHES = {
  "startDelay.scalar": 2,
  "EmissionModule.rateOverTime.scalar": 100,
  "InitialModule.startSpeed.scalar": 10,
};

const ANIMATION = { kind: { common }, background: { common }, scale: { common }, suffix: { common } };

/** The keys of `[frame]` that are about its look, and not its size. @type {Record<string, Hint>} */
export const LOOKS = {
  tint: { common },
  hue: first(-180, 180),
  saturation: first(0, 2),
  gradient_map: { common, starter: STARTING_GRADIENT },
  glow: first(0, 3),
  exposure: first(-4, 4),
  tone_map: { common },
  posterize: first(2, 16),
  outline: { common },
  alpha_from: { common },
  hdr: {},
  hard_alpha: over(0.01, 1),
  palette: { span: [2, 64], files: "picture" },
  dither: over(0, 1),
};

/** By the name of a table in the schema, and perhaps its `kind`. @type {Record<string, Record<string, Hint>>} */
export const HINTS = {
  "": { effect: { common, files: "effect" }, seed: first(0, 100), extends: { files: "recipe" } },
  Placement: {
    start: first(0, 4),
    duration: first(0.05, 4),
    position: { common },
    scale: first(0, 3),
    rotation: first(-180, 180),
    opacity: first(0, 1),
    blend: { common },
    effect: { common, files: "effect" },
    seed: first(0, 100),
    ...LOOKS,
  },
  Child: {
    enabled: { common },
    position: { common },
    rotation: { common },
    scale: first(0, 3),
    effect: { common, files: "effect" },
  },
  Time: {
    duration: first(0.1, 8),
    frames: first(1, 128),
    fps: first(1, 60),
    loop: { common },
    crossfade: first(0, 1),
    motion_blur: first(0, 2),
    start: first(0, 4),
    retime: {
      common,
      starter: {
        keys: [
          [0, 0],
          [1, 1],
        ],
      },
      span: [0, 1],
    },
    blur_samples: over(1, 32),
  },
  FrameSettings: {
    size: first(16, 1024),
    alpha: { common },
    trim: { common },
    padding: first(0, 16),
    edge_fade: first(0, 0.5),
    samples: first(1, 4),
    pivot: { common },
    ...LOOKS,
  },
  Glow: { strength: first(0, 3), radius: first(0, 0.5), threshold: first(0, 2) },
  Outline: { width: first(0, 8), color: { common } },
  Scene: {
    mesh: { common, ...MESH },
    directions: first(1, 16),
    camera: { common },
    position: { common },
    rotation: { common },
    scale: first(0, 3),
    spin: { common },
    light: { common },
  },
  Camera: {
    pitch: first(-90, 90),
    yaw: first(-180, 180),
    margin: first(-0.5, 0.45),
    size: first(0.1, 10),
    fov: over(5, 120),
    distance: over(0.5, 20),
  },
  Light: {
    toward: { common },
    color: { common, alpha: false },
    intensity: first(0, 4),
    ambient: first(0, 1),
    ambient_color: { common, alpha: false },
  },
  Particles: {
    rate: first(0, 200),
    bursts: {
      common,
      item: {
        starter: [0, 20],
        items: [
          { label: "Seconds", span: [0, 2] },
          { label: "Count", span: [0, 200] },
        ],
      },
    },
    life: first(0.05, 4),
    speed: first(0, 10),
    size: first(0, 2),
    color: { common },
    size_over_lifetime: {
      common,
      span: [0, 2],
      starter: [
        [0, 1],
        [1, 0],
      ],
    },
    color_over_lifetime: {
      common,
      starter: [
        [0, "#ffffff"],
        [1, "#ffffff00"],
      ],
    },
    gravity: first(-10, 15),
    drag: first(0, 8),
    noise: first(0, 3),
    render_mode: { common },
    shape: { common },
    trails: { common },
    sub_emitters: { common },
    rotation: over(-180, 180),
    spin: over(-720, 720),
    mesh: MESH,
    probability: over(0, 1),
  },
  ParticleShape: {
    kind: { common },
    angle: first(0, 90),
    radius: first(0, 2),
    arc: over(0, 360),
    radius_thickness: over(0, 1),
  },
  Fluid: {
    cells: first(16, 160),
    buoyancy: first(0, 20),
    swirl: first(0, 6),
    turbulence: first(0, 20),
    wind: { common },
    burn: first(0, 20),
    burn_soot: first(0, 3),
    cooling: first(0, 8),
    dissipation: first(0, 4),
    floor: { common },
    size: first(0.5, 8),
    emitters: { common },
    steps: over(15, 120),
  },
  FluidEmitter: {
    shape: { common },
    position: { common },
    size: first(0.05, 2),
    fuel: first(0, 3),
    heat: first(0, 3),
    soot: first(0, 3),
    velocity: { common },
    outward: first(-4, 12),
    mesh: MESH,
  },
  Output: {
    kind: { common },
    format: { common },
    engines: { common },
    motion_vectors: { common },
    normal_map: { common },
    six_way: { common },
    suffix: { common },
    columns: over(1, 16),
    scale: over(1, 8),
    bits: over(8, 16),
    max_size: over(256, 8192),
  },
  "Output gif": ANIMATION,
  "Output apng": ANIMATION,
  TextureParam: { tiling: over(0, 8), size: over(16, 1024), image: { files: "picture" }, effect: { files: "effect" } },
};
