// Godot 4 imports and plays baked flipbooks. Run by scripts/godot-check.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { PNG } from "pngjs";
import { BACKGROUNDS, CASES, FPS, FRAMES, PIVOT, SIZE, bake, compare, decode, encode, frameFile } from "./flipbooks.js";
import { Game } from "./godot-game.js";
import { Project } from "./support.js";

/** BC7's own error, at the bar's hard edges. */
const BC7 = { tolerance: 24 };
const MAPS = "normal_map = true\nemission_map = true";
const FORMATS = [
  { name: "tga", output: 'format = "tga"' },
  { name: "deep", output: "bits = 16" },
  { name: "exr", output: `format = "exr"\n${MAPS}` },
  { name: "exr-glow", output: 'format = "exr"', adds: true },
  { name: "exr-straight", output: 'format = "exr"\nalpha = "straight"' },
  { name: "exr-gamma", output: 'format = "exr"', gamma: true },
  ...["dds", "ktx2"].flatMap((format) => [
    { name: format, output: `format = "${format}"\ncompression = "none"\n${MAPS}`, size: [45, 62] },
    { name: `${format}-glow`, output: `format = "${format}"\ncompression = "none"\nalpha = "premultiplied"`, adds: true },
    { name: `${format}-bc7`, output: `format = "${format}"\n${MAPS}`, ...BC7 },
    { name: `${format}-odd`, output: `format = "${format}"`, size: [42, 57], ...BC7 },
    { name: `${format}-trimmed`, output: `format = "${format}"\nmipmaps = false`, frame: "trim = true", ...BC7 },
  ]),
];
const SPRITES = [...CASES, ...FORMATS, { name: "lit", output: MAPS }];
/** Made for 3D and HDR 2D. */
const LINEAR = { name: "linear", output: 'blending = "linear"\nalpha = "premultiplied"', adds: true };
const PARTICLES = [...SPRITES.filter(({ name }) => name !== "paged"), LINEAR];
const STORED_VECTORS = [
  { name: "moving", output: "motion_vectors = true" },
  { name: "flipped", frame: "trim = true", output: "motion_vectors = { flip_green = true, bits = 16 }" },
  { name: "moving-exr", output: 'motion_vectors = true\nformat = "exr"' },
];
/** A smooth edge's colour is more than one alpha can keep over white. */
const SMOOTH = { onBlack: true, leastGain: 3 };
const MOVING = [
  // A jagged edge jumps by whole pixels, so vectors would lose there and are mostly dropped.
  ...STORED_VECTORS.map((each) => ({ ...each, leastGain: 0 })),
  ...STORED_VECTORS.map((each) => ({ ...each, ...SMOOTH, name: `${each.name}-smooth`, frame: `${each.frame ?? ""}\nsamples = 4` })),
  { name: "moving-turned", output: "motion_vectors = true\ncolumns = 3", direction: 2, ...SMOOTH },
];
const whole = [...Array(FRAMES).keys()];
const job = (flipbook, /** @type {string} */ ending, more = {}) => ({
  flipbook,
  scene: `res://fx/${flipbook.name}${ending}.tscn`,
  ...more,
});
const JOBS = [
  ...SPRITES.map((flipbook) => job(flipbook, "", { title: "a sprite", moments: whole })),
  ...PARTICLES.map((flipbook) => job(flipbook, "_3d", { title: "a 3D particle" })),
  ...MOVING.flatMap((flipbook) => [
    job(flipbook, "_motion", { title: "the motion shader", moments: whole }),
    job(flipbook, "_motion", { between: true, moments: whole.map((frame) => frame + 0.5) }),
  ]),
];
const HDR_2D = [job(FORMATS[2], ""), job(LINEAR, ""), job(MOVING[0], "_motion")].map((each) => ({
  ...each,
  title: "HDR 2D",
  moments: whole,
  hdr: true,
}));
/** Compatibility's 3D takes every colour through a rough sRGB curve and back, which dims the darkest. */
const rough = (each) => (each.moments ? each : { ...each, flipbook: { tolerance: 8, ...each.flipbook } });
const RENDERERS = {
  gl_compatibility: JOBS.map(rough),
  forward_plus: [...JOBS, ...HDR_2D],
};

const project = new Project();
/** @type {Game} */
let game;

before(() => {
  for (const flipbook of [...SPRITES, LINEAR, ...MOVING]) bake(project, "godot", flipbook);
  // Godot has a format of its own by the name of Unity's clips.
  for (const { name } of CASES.filter(({ shared }) => shared)) fs.rmSync(project.path(`out/${name}.anim`));
  game = new Game(project);
});

/** How much nearer `between` is to the true pictures than a cross-fade of `frames` is, in dB. */
function gainOverFading(flipbook, /** @type {PNG} */ frames, /** @type {PNG} */ between) {
  // The truth is a bake that starts half a frame later. The last column wraps, so it is left out.
  const name = `${flipbook.name}-late`;
  const { direction, frame } = flipbook;
  bake(project, "godot", { name, direction, frame, start: 0.5 / FPS });
  let [byVectors, byFading] = [0, 0];
  for (const frame of whole.slice(0, -1)) {
    const { data } = PNG.sync.read(project.read(frameFile({ name, direction }, frame)), { skipRescale: true });
    for (let at = 0; at < SIZE[0] * SIZE[1]; at++) {
      const truth = 255 * encode((decode(data[4 * at] / 65535) * data[4 * at + 3]) / 65535);
      const red = 4 * (Math.floor(at / SIZE[0]) * frames.width + frame * SIZE[0] + (at % SIZE[0]));
      byVectors += (between.data[red] - truth) ** 2;
      byFading += ((frames.data[red] + frames.data[red + 4 * SIZE[0]]) / 2 - truth) ** 2;
    }
  }
  return 10 * Math.log10(byFading / byVectors);
}

for (const [method, jobs] of Object.entries(RENDERERS)) {
  test(`godot's ${method} renderer`, async (t) => {
    const stage = { size: SIZE, pivot: PIVOT, backgrounds: BACKGROUNDS, frames: FRAMES, fps: FPS };
    const { shots, played } = game.shoot(method, { ...stage, jobs });

    for (const [number, { flipbook, title, moments, between }] of jobs.entries()) {
      const label = `${flipbook.name} ${between ? "between its frames" : `on ${title}`}`;
      const kept = process.env.SCREENSHOTS;
      if (kept) fs.writeFileSync(`${kept}/${method} ${label}.png`, shots[number]);
      await t.test(`plays ${label}`, (t) => {
        if (between) {
          const gain = gainOverFading(flipbook, PNG.sync.read(shots[number - 1]), PNG.sync.read(shots[number]));
          t.diagnostic(`${gain.toFixed(1)} dB better than a cross-fade`);
          return assert.ok(gain > flipbook.leastGain);
        }
        t.diagnostic(`within ${compare(project, flipbook, shots[number]).toFixed(1)} levels`);
        if (moments) assert.deepEqual(played[number], { later: 2, wrapped: flipbook.once ? FRAMES - 1 : 1 });
      });
    }
  });
}

test("the editor will not compress an EXR when it is used in 3D", () => {
  assert.match(`${project.read("game/fx/exr.exr.import")}`, /uid="uid:.*compress\/mode=0.*compress_to=0/s);
});

test("a rebake leaves the import settings as the editor wrote them", () => {
  fs.rmSync(project.path("out"), { recursive: true, force: true });
  fs.renameSync(project.path("game/fx"), project.path("out"));
  const files = ["out/moving.png.import", "out/moving_motion.png.import"];
  const imported = files.map((file) => `${project.read(file)}`);
  assert.match(imported[1], /uid="uid:.*fix_alpha_border=false.*compress_to=0/s);
  bake(project, "godot", { ...MOVING[0], frame: "padding = 1" });
  assert.deepEqual(files.map((file) => `${project.read(file)}`), imported);
});
