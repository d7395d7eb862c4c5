// The page that `flipbake review` writes, opened as a file.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { CASES, FRAMES, SIZE, bake, compare } from "./flipbooks.js";
import { Project, launch } from "./support.js";

/** @import { Page } from "playwright-core" */

const browser = await launch();
after(() => browser.close());

/**
 * Reviews a project's `out/`. The test fails if the page has an error or asks for anything.
 * @param {import("node:test").TestContext} t
 * @param {Project} project
 * @param {string[]} args
 */
async function review(t, project, ...args) {
  project.run("review", "--to", "page.html", ...args);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const [address, faults] = [pathToFileURL(project.path("page.html")).href, /** @type {string[]} */ ([])];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(address);
  return page;
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function open(page, name) {
  await page.keyboard.press("Escape");
  await page.getByTitle(name, { exact: true }).first().click();
}

/**
 * What each canvas of the open flipbook shows at a frame.
 * @param {Page} page
 * @param {number} frame
 */
async function shown(page, frame) {
  await page.locator("#scrub").fill(String(frame));
  await page.waitForSelector(`#stage [data-frame="${frame}"]`);
  const addresses = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return [...document.querySelectorAll("canvas")].filter((it) => it.closest("#stage")).map((it) => it.toDataURL());
  });
  return addresses.map((address) => PNG.sync.read(Buffer.from(address.split(",")[1], "base64")));
}

/**
 * The mean difference of red, green and blue, in levels.
 * @param {PNG} one
 * @param {PNG} other
 */
const distance = ({ data }, other) =>
  data.reduce((sum, level, at) => sum + (at % 4 < 3 ? Math.abs(level - other.data[at]) : 0), 0) / (0.75 * data.length);

/** @type {import("./flipbooks.js").Case[]} */
const FORMATS = [
  { name: "tga", output: 'format = "tga"' },
  { name: "deep", output: "bits = 16\nmotion_vectors = { half_size = true }", frame: "trim = true" },
  { name: "exr", output: 'format = "exr"', adds: true },
  { name: "dds", output: 'format = "dds"\ncompression = "none"\nalpha = "premultiplied"', adds: true },
  // BC7's own error, at the bar's hard edges.
  { name: "bc7", output: 'format = "dds"', tolerance: 24 },
  { name: "ktx2", output: 'format = "ktx2"\ncompression = "none"' },
];

test("the picture is the baked one, over black and white, however it is stored", async (t) => {
  const [project, cases] = [new Project(), [...CASES.filter(({ shared }) => !shared), ...FORMATS]];
  for (const flipbook of cases) bake(project, "godot", flipbook);
  // These are blended in linear light, where one level of alpha is several on screen.
  const sequences = cases
    .filter(({ name }) => ["straight", "turned"].includes(name))
    .map((it) => ({ ...it, tolerance: 7 }));
  for (const [folder, played] of Object.entries({ out: cases, frames: sequences })) {
    const page = await review(t, project, folder);
    for (const flipbook of played) {
      await open(page, flipbook.name);
      if (flipbook.direction) await page.locator("#direction").selectOption({ index: flipbook.direction });
      const sheet = new PNG({ width: SIZE[0] * FRAMES, height: SIZE[1] * 2 });
      for (const [row, background] of ["Black", "White"].entries()) {
        await page.getByTitle(background).check();
        for (let frame = 0; frame < FRAMES; frame++) {
          const [picture] = await shown(page, frame);
          PNG.bitblt(picture, sheet, 0, 0, SIZE[0], SIZE[1], frame * SIZE[0], row * SIZE[1]);
        }
      }
      compare(project, flipbook, PNG.sync.write(sheet));
    }
  }
});

const TORCH = 'effect = "torch"\nframe.size = 32\ntime.frames = 4\n';

test("animations and premultiplied sequences play as the atlas does", async (t) => {
  const project = new Project();
  const outputs = { atlas: "", gif: 'kind = "gif"\nbackground = "#000000"', sequence: 'kind = "sequence"' };
  for (const [name, output] of Object.entries(outputs)) {
    project.write(`recipes/${name}.toml`, `${TORCH}frame.alpha = "premultiplied"\n[[output]]\n${output}`);
  }
  project.write("recipes/apng.toml", `${TORCH}[[output]]\nkind = "apng"\nbackground = "#000000"`);
  project.run("bake");
  const page = await review(t, project);
  await page.getByTitle("Black").check();
  const frameOf = (/** @type {string} */ name) => open(page, name).then(async () => (await shown(page, 2))[0]);
  const atlas = await frameOf("atlas");
  assert.ok(distance(atlas, (await shown(page, 1))[0]) > 2);
  for (const name of ["gif", "sequence", "apng"]) assert.ok(distance(await frameOf(name), atlas) < 0.5, name);
});

test("what changed comes first, in step, with its difference", async (t) => {
  const project = new Project();
  for (const name of ["a", "longer", "tinted"]) project.write(`recipes/${name}.toml`, TORCH);
  project.run("bake", "--out", "old");
  project.write("recipes/longer.toml", TORCH.replace("= 4", "= 8"));
  project.write("recipes/tinted.toml", `${TORCH}frame.tint = "#80ffff"`);
  project.run("bake");
  const page = await review(t, project, "--against", "old");
  assert.deepEqual(await page.locator(".card h2").allTextContents(), ["changedlonger", "changedtinted", "samea"]);

  const black = new PNG({ width: 32, height: 32 });
  await open(page, "longer");
  assert.deepEqual(await page.locator(".differs").first().locator("td").allTextContents(), ["4", "8"]);
  const [before, now, difference] = await shown(page, 6);
  assert.deepEqual([distance(before, now), distance(difference, black)], [0, 0]);
  await page.keyboard.press("ArrowDown");
  assert.ok(distance((await shown(page, 1))[2], black) > 5);
  assert.match(await page.locator("#stage figcaption").last().innerText(), /% differ/);

  await page.getByText("1 same").click();
  assert.deepEqual(await page.locator(".card:visible h2").allTextContents(), ["samea"]);
});

test("a dragged light gives the picture that a bake with it would", async (t) => {
  const project = new Project();
  const ball = 'effect = "lit"\nframe.size = 32\ntime.frames = 1\nparams = { _Color = "#e08040", _Smoothness = 0 }\n';
  const scene = (/** @type {string} */ light) =>
    `scene = { mesh = "sphere", camera.pitch = 0, light = { ${light} } }\n[[output]]\n`;
  project.write("recipes/truth.toml", ball + scene("toward = [0.5, -0.5, -0.707], intensity = 1, ambient = 0.15"));
  project.write("recipes/six.toml", `${ball + scene("")}six_way = true\nblending = "gamma"`);
  project.write("recipes/float.toml", `${ball + scene("")}six_way = true\nformat = "exr"`);
  project.write(
    "recipes/normal.toml",
    `${ball + scene("intensity = 0, ambient = 1")}normal_map = { flip_green = true }`,
  );
  project.run("bake");
  const page = await review(t, project);
  await open(page, "truth");
  const [truth] = await shown(page, 0);
  for (const name of ["six", "float", "normal"]) {
    await open(page, name);
    await page.getByLabel("Light", { exact: true }).uncheck();
    assert.ok(distance((await shown(page, 0))[0], truth) > 12, name);
    await page.getByLabel("Light", { exact: true }).check();
    const box = await page.locator("#stage canvas").boundingBox();
    assert.ok(box);
    // Halfway to the rim, down and to the right.
    await page.mouse.click(box.x + 0.633 * box.width, box.y + 0.633 * box.height);
    const error = distance((await shown(page, 0))[0], truth);
    assert.ok(error < 3, `${name}: ${error}`);
  }
});

test("names and findings stay text", async (t) => {
  const [project, text] = [new Project(), "</script><!--<script><img src=x onerror=alert(1)>"];
  project.write("recipes/a.toml", `name = "a'&amp;b"\n${TORCH}`);
  project.run("bake");
  const [record] = fs.readdirSync(project.path("out/.flipbake")).map((name) => `out/.flipbake/${name}`);
  const warnings = [{ message: text, help: [text] }];
  project.write(record, JSON.stringify({ ...JSON.parse(`${project.read(record)}`), warnings }));
  const page = await review(t, project);
  await open(page, "a'&amp;b");
  assert.deepEqual(await page.locator("#facts li").first().locator("p").allTextContents(), [text, text]);
  assert.equal(await page.locator("img").count(), 0);
});

test("of hundreds, only those in view are unpacked", async (t) => {
  const project = new Project();
  project.write("recipes/a.toml", TORCH);
  project.run("bake", "--out", "one");
  for (let copy = 100; copy < 500; copy++)
    fs.cpSync(project.path("one"), project.path(`out/${copy}`), { recursive: true });
  const page = await review(t, project);
  const [first, last] = [page.locator(".screens").first(), page.locator(".screens").last()];
  await first.and(page.locator('[data-frame="2"]')).waitFor();
  await last.scrollIntoViewIfNeeded();
  await last.and(page.locator('[data-frame="2"]')).waitFor();
  assert.ok((await page.locator("[data-frame]").count()) < 30);
  await page.getByLabel("Find by name").fill("321/");
  assert.deepEqual(await page.locator(".card:visible h2").allTextContents(), ["321/a"]);
});
