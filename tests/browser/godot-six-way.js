// Godot 4 lights six-way atlases from between their axes. Run by scripts/godot-check.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { DRIVERS, Game } from "./godot-game.js";
import { Project } from "./support.js";

const [SIDE, FRAMES, FPS] = [96, 6, 12];
/** As a recipe gives them: right, up and away. The maps' own colour is baked with neither. */
const LIGHTS = {
  "the front": { toward: [0.6, -0.55, -0.58] },
  behind: { toward: [0.7, 0.5, 0.5] },
};

const SPHERE =
  'effect = "lit"\nscene = { mesh = "sphere", camera.pitch = 0 }\nparams = { _Color = "#e08040", _Smoothness = 0 }';
/**
 * `limit` is for the root mean square error where there is something, in levels of 255.
 * `past` is how far past each frame it is played. Blocks of 8 by 8 must also be twice as near as
 * those of the plain atlas, which keeps the light that it was baked with.
 */
const CASES = [
  { name: "sphere", recipe: SPHERE, limit: 8 },
  {
    name: "sphere-trimmed",
    recipe: `${SPHERE}\nframe.trim = true`,
    output: 'alpha = "premultiplied"\nformat = "dds"',
    limit: 8,
  },
  { name: "sphere-exr", recipe: SPHERE, output: 'format = "exr"', limit: 8 },
  // Godot adds lights together in linear light, so only one light alone can agree.
  { name: "sphere-gamma", recipe: `${SPHERE}\nframe.color_space = "gamma"`, ambient: 0, limit: 8 },
  { name: "smoke", recipe: 'effect = "smoke"', limit: 36 },
  { name: "smoke-between", recipe: 'effect = "smoke"', output: "motion_vectors = true", past: 0.5, limit: 36 },
  { name: "dust", recipe: 'effect = "dust"\nfluid.cells = 32\nscene.camera.pitch = 0', limit: 20 },
  { name: "fireball", recipe: 'effect = "fireball"\nfluid.cells = 32\nscene.camera.pitch = 0', limit: 20 },
  { name: "explosion", recipe: 'effect = "explosion"', limit: 16 },
];

const WHITE = { intensity: 1, color: "#ffffff", ambient_color: "#ffffff" };

const project = new Project();

/**
 * @param {{ name: string, recipe: string }} flipbook
 * @param {string} output
 * @param {string[]} args
 */
function bake({ name, recipe }, output, ...args) {
  const time = `time = { frames = ${FRAMES}, fps = ${FPS}, duration = ${FRAMES / FPS}, include_end = false }`;
  project.write(`${name}.toml`, `${recipe}\nframe.size = ${SIDE}\n${time}\n[[output]]\ncolumns = ${FRAMES}\n${output}`);
  project.run("bake", `${name}.toml`, ...args);
}

/**
 * The effect itself under `light`, or else under its own, over black.
 * @param {{ name: string, recipe: string, past?: number }} flipbook
 * @param {object} [light]
 */
function bakeLit(flipbook, light) {
  const keys = Object.entries(light ? { ...WHITE, ...light } : {}).map(
    ([key, value]) => `--set=scene.light.${key}=${JSON.stringify(value)}`,
  );
  const start = `--set=time.start=${(flipbook.past ?? 0) / FPS}`;
  bake(flipbook, 'alpha = "premultiplied"', "--out=lit", "--set=frame.trim=false", start, ...keys);
  return project.read(`lit/${flipbook.name}.png`);
}

/**
 * The root mean square error of the means of square blocks, over those where there is something.
 * @param {Buffer} screenshot
 * @param {Buffer} truth
 * @param {number} side Of a block.
 */
function errorOf(screenshot, truth, side) {
  const [shown, { data, width }] = [PNG.sync.read(screenshot).data, PNG.sync.read(truth)];
  /** @type {Map<string, number>} */
  const blocks = new Map();
  for (let at = 0; at < data.length / 4; at++) {
    for (let c = 0; c < 3 && data[4 * at + 3] > 0; c++) {
      const block = `${Math.floor((at % width) / side)} ${Math.floor(at / width / side)} ${c}`;
      blocks.set(block, (blocks.get(block) ?? 0) + (shown[4 * at + c] - data[4 * at + c]) / side ** 2);
    }
  }
  return Math.sqrt([...blocks.values()].reduce((sum, error) => sum + error ** 2, 0) / blocks.size);
}

for (const flipbook of CASES) bake(flipbook, `six_way = true\nengines = ["godot"]\n${flipbook.output ?? ""}`);
const game = new Game(project);
const jobs = CASES.flatMap((flipbook) =>
  Object.entries(LIGHTS).map(([side, light]) => ({
    flipbook,
    light: { ...light, ambient: flipbook.ambient ?? 0.15 },
    past: flipbook.past ?? 0,
    scene: `res://fx/${flipbook.name}_six_way.tscn`,
    label: `${flipbook.name} from ${side}`,
  })),
);
const truths = jobs.map(({ flipbook, light }) => bakeLit(flipbook, light));
const plain = new Map(CASES.map((flipbook) => [flipbook, bakeLit(flipbook)]));

for (const method of /** @type {(keyof typeof DRIVERS)[]} */ (Object.keys(DRIVERS))) {
  test(`godot's ${method} renderer`, async (t) => {
    const stage = { size: [SIDE, SIDE], pivot: [SIDE / 2, SIDE / 2], backgrounds: [0], frames: FRAMES, fps: FPS };
    const { shots } = game.shoot(method, { ...stage, jobs });
    for (const [number, { flipbook, label }] of jobs.entries()) {
      const kept = process.env.SCREENSHOTS;
      if (kept) fs.writeFileSync(`${kept}/${method} ${label}.png`, shots[number]);
      if (kept) fs.writeFileSync(`${kept}/baked ${label}.png`, truths[number]);
      await t.test(`lights ${label}`, (t) => {
        const [[fine, plainFine], [broad, plainBroad]] = [1, 8].map((side) =>
          [shots[number], plain.get(flipbook) ?? assert.fail()].map((shown) => errorOf(shown, truths[number], side)),
        );
        const figures = [fine, broad, plainFine, plainBroad].map((error) => error.toFixed(1));
        t.diagnostic(`${figures[0]} levels, ${figures[1]} in blocks; the plain atlas, ${figures[2]}, ${figures[3]}`);
        assert.ok(fine < flipbook.limit && broad < plainBroad / 2);
      });
    }
  });
}
