// The editor's controls, layers and history.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { png, Preview, RECIPE } from "./preview-page.js";
import { launch } from "./support.js";

const browser = await launch();
after(() => browser.close());

const RED = "params._Red";
const TEXTURED = "return tex2D(_MainTex, i.uv);";
const STACK = `time = { duration = 1, frames = 4, loop = false }
frame = { size = 32, color_space = "gamma" }

[layers.red]  # behind
effect = "../fx.shader"
params._Red = 1

[layers.blue]
effect = "../fx.shader"
params._Tint = "#00f"
scale = 0.5
`;

test("controls change the pixels, and saving keeps the recipe's comments", async (context) => {
  const { preview } = await Preview.open(browser, context);
  await preview.shows([51, 0, 0]);
  await preview.control(RED, "[type=range]").fill("1");
  await preview.shows([255, 0, 0]);
  await preview.control("params._Tint", "[type=color]").fill("#0080ff");
  await preview.shows([255, 128, 255]);
  await preview.control("params._Dim", "input").check();
  await preview.shows([0, 0, 0]);
  await preview.button("Reset Dim to the saved value").click();
  await preview.shows([255, 128, 255]);
  assert.equal(preview.recipe, RECIPE);
  assert.equal(await preview.save(), `${RECIPE.replace("0.2", "1")}_Tint = "#0080ff"\n`);
});

test("a colour has an alpha slider only where that acts", async (context) => {
  const { preview, page } = await Preview.open(browser, context, { body: "return float4(_Glass.a, _Tint.gb, 1);" });
  await page.getByLabel("Glass alpha").fill("1");
  await preview.shows([255, 0, 0]);
  assert.equal(await page.getByLabel("Tint alpha").count(), 0);
});

test("every key of the schema has a control, even one that the page has never heard of", async (context) => {
  const recipe = `${RECIPE}[particles]\n[scene.camera]\n[[output]]\n`;
  const { project, preview, page } = await Preview.open(browser, context, { recipe });
  const schema = JSON.parse(project.run("schema"));
  schema.definitions.Time.properties.novelty = { type: "number", default: 0.25, minimum: 0, maximum: 3 };
  await page.route("**/schema", (route) => route.fulfill({ json: schema }));
  await page.reload();
  await preview.control(RED).waitFor();
  const shown = new Set();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    const closed = page.locator("#controls .fold[aria-expanded=false]");
    while ((await closed.count()) > 0) await closed.first().click();
    for (const key of await page.locator("[data-key]").evaluateAll((rows) => rows.map((row) => row.dataset.key)))
      shown.add(key);
  }
  const tables = {
    time: "Time",
    frame: "FrameSettings",
    scene: "Scene",
    "scene.camera": "Camera",
    particles: "Particles",
    "output.0": "Output",
  };
  const wanted = Object.entries(tables).flatMap(([key, name]) =>
    Object.keys(schema.definitions[name].properties).map((it) => `${key}.${it}`),
  );
  assert.deepEqual(
    wanted.filter((key) => !shown.has(key)),
    [],
  );
  await preview.tab("Time");
  assert.equal(await preview.control("time.novelty", "[type=range]").getAttribute("max"), "3");
});

test("time, size and outputs are set on the page, and a key that is put out goes", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  await preview.tab("Time");
  await preview.control("time.fps").fill("6");
  await preview.tab("Frame");
  await preview.control("frame.size").fill("16");
  await page.waitForSelector("#facts:has-text('6 frames of 16 × 16')");
  await preview.tab("Output");
  await preview.button("Remove Output 2").click();
  await preview.button("Godot").click();
  const changed = RECIPE.replace("frames = 4", "fps = 6\n# frames = 4").replace("32", "16");
  assert.equal(await preview.save(), `${changed}\n[[output]]\nkind = "atlas"\nengines = ["godot"]\n`);
});

test("undo and redo go by gestures and past a save, and a reset goes to the default", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  await preview.shows([51, 0, 0]);
  await preview.drag(preview.control(RED, "[type=range]"), [0.6, 0]);
  await preview.control("params._Tint", "[type=color]").fill("#00ff00");
  await preview.shows([255, 255, 0]);
  await preview.save();
  for (const [keys, color] of [
    ["Control+z", [255, 0, 0]],
    ["Control+z", [51, 0, 0]],
    ["Control+Shift+z", [255, 0, 0]],
  ]) {
    await page.keyboard.press(keys);
    await preview.shows(color);
  }
  await preview.control(RED, "[aria-label$='to its default']").click();
  await preview.shows([0, 0, 0]);
  assert.equal(await preview.save(), RECIPE.replace("_Red", "# _Red").replace("0.2", "1"));
});

test("a curve's keys are added, dragged and removed", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  await preview.control(RED, ".forms select").selectOption("Curve");
  const curve = preview.control(RED, ".curve");
  await preview.drag(curve, [0, 0]);
  await preview.drag(curve.locator(".key").nth(1), [0, -0.8], undefined, curve);
  await page.fill("#scrub", "2");
  await preview.shows([255, 0, 0], undefined, undefined, 3);
  await curve.locator(".key").last().press("Delete");
  assert.match(await preview.save(), /_Red {3}= \{ keys = \[\[0, 0\.2\], \[0\.\d+, 1\]\] \} {2}# keep me/);
});

test("a gradient's keys are added, coloured and dragged", async (context) => {
  const recipe = `${RECIPE}_MainTex.gradient = [[0, "#000"], [1, "#000"]]\n`;
  const { preview } = await Preview.open(browser, context, { body: TEXTURED, recipe });
  const gradient = preview.control("params._MainTex", ".gradient");
  await preview.drag(gradient, [0, 0], [0.5, 0.3]);
  await preview.control("params._MainTex", "[type=color]").fill("#00ff00");
  await preview.shows([0, 250, 0], undefined, undefined, 12);
  await preview.drag(gradient.locator(".key").nth(1), [0.25, 0], undefined, gradient);
  await preview.shows([0, 250, 0], [23, 16], undefined, 12);
  assert.match(await preview.save(), /gradient = \[\[0, "#000"\], \[0\.7\d*, "#00ff00"\], \[1, "#000"\]\]/);
});

test("a dropped picture is copied beside the recipe, over nothing, and shows in its slot", async (context) => {
  const files = { "recipes/textures/paint.png": "mine" };
  const { project, preview, page } = await Preview.open(browser, context, { body: TEXTURED, files });
  const drop = async (name, bytes) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await preview.control("params._MainTex", ".slot").dispatchEvent("drop", { dataTransfer });
  };
  await drop("notes.png", Buffer.from("no picture"));
  assert.match(await page.textContent("#notice"), /notes\.png/);
  await drop("../../paint.png", png([200, 100, 50]));
  await preview.shows([200, 100, 50]);
  await page.waitForFunction(() => document.querySelector(".slot img")?.naturalWidth === 1);
  assert.equal(await preview.save(), `${RECIPE}_MainTex = "textures/paint-2.png"\n`);
  assert.deepEqual(fs.readdirSync(project.path("recipes/textures")).sort(), ["paint-2.png", "paint.png"]);
  assert.equal(project.read("recipes/textures/paint.png").toString(), "mine");
});

test("a drag on the stage orbits the camera", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  await preview.shows([51, 0, 0], [1, 1]);
  await preview.drag(page.locator("#picture"), [0.3, 0.2]);
  await preview.shows([24, 24, 28], [1, 1]);
  assert.match(await preview.save(), /\[scene\]\ncamera\.yaw = \d\d\ncamera\.pitch = \d\d\n/);
});

test("layers are hidden, soloed, ordered, added and removed", async (context) => {
  const { preview, page } = await Preview.open(browser, context, { recipe: STACK });
  await preview.shows([0, 0, 255]);
  await preview.button("Solo blue").click();
  await preview.shows([24, 24, 28], [2, 2]);
  assert.equal(await page.getAttribute("#save", "aria-disabled"), "true");
  await preview.button("Solo blue").click();
  await preview.button("Show blue").click();
  await preview.shows([255, 0, 0]);
  assert.equal(await preview.save(), `${STACK}enabled = false\n`);
  await preview.button("Show blue").click();
  await preview.shows([0, 0, 255]);
  await preview.button("Send blue back").click();
  await preview.shows([255, 0, 0]);

  await preview.button("Add layer").click();
  await page.getByRole("dialog").getByRole("button", { name: "fx.shader" }).click();
  await preview.shows([0, 0, 0]);
  await preview.button("Remove blue").click();
  const kept = STACK.slice(0, STACK.indexOf("\n[layers.blue]"));
  assert.equal(await preview.save(), `${kept}order = 1\n\n[layers.fx]\neffect = "../fx.shader"\n`);
});

test("a layer is moved on the stage and on the timeline", async (context) => {
  const { preview, page } = await Preview.open(browser, context, { recipe: STACK });
  await preview.settles();
  await preview.drag(page.locator("#picture"), [0.25, -0.25]);
  await preview.shows([0, 0, 255], [29, 2]);
  const [bar, lane] = [
    page.getByRole("slider", { name: "Time of blue" }),
    page.locator("[data-track='layers.blue'] .lane"),
  ];
  await preview.drag(bar.locator(".last"), [-0.6, 0], undefined, lane);
  await preview.drag(bar, [0.4, 0], undefined, lane);
  for (const [frame, color] of [
    ["1", [255, 0, 0]],
    ["2", [0, 0, 255]],
  ]) {
    await page.fill("#scrub", frame);
    await preview.shows(color, [29, 2]);
  }
  assert.match(
    await preview.save(),
    /position = \[0\.25, 0\.25\]\nduration = 0\.(4|39|40)\d*\nstart = 0\.(4|39|40)\d*\n$/,
  );
});

/** A game object with one square particle of a colour, which stays for a second. */
const system = (id, name, father, x, rgba) => `--- !u!1 &${id + 1}
GameObject: {m_Name: ${name}, m_IsActive: 1}
--- !u!4 &${id}
Transform: {m_GameObject: {fileID: ${id + 1}}, m_Father: {fileID: ${father}}, m_LocalPosition: {x: ${x}, y: 0, z: 0}}
--- !u!198 &${id + 2}
ParticleSystem: {m_GameObject: {fileID: ${id + 1}}, serializedVersion: 8, looping: 0, startDelay: {scalar: 0},
  InitialModule: {startSpeed: 0, startLifetime: 1, startSize: {scalar: 1}, startColor: {maxColor: {rgba: ${rgba}}}},
  EmissionModule: {enabled: 1, m_Bursts: [{time: 0, countCurve: 1}]}}
--- !u!199 &${id + 3}
ParticleSystemRenderer: {m_GameObject: {fileID: ${id + 1}}, serializedVersion: 6,
  m_Materials: [{fileID: 10754, guid: 0000000000000000f000000000000000}]}
`;

test("a prefab's children are on the timeline, to solo, delay, tune and hide", async (context) => {
  const files = {
    "Assets/Fx.prefab": `%YAML 1.1\n${system(10, "Core", 0, 0, 0xff0000ff)}${system(20, "Spark", 10, 2, 0xff00ff00)}`,
  };
  const recipe = `effect = "../Assets/Fx.prefab"
time = { duration = 2, frames = 4, loop = false }
scene.camera = { size = 4, pitch = 0 }
frame = { size = 32, edge_fade = 0 }
`;
  const { preview, page } = await Preview.open(browser, context, { recipe, files });
  const [core, spark, nothing] = [
    [16, 16],
    [24, 16],
    [24, 24, 28],
  ];
  await preview.settles();
  await page.fill("#scrub", "0");
  await preview.shows([255, 0, 0], core);
  await preview.button("Solo Spark").click();
  await preview.shows(nothing, core);
  await preview.shows([0, 255, 0], spark);

  await preview.drag(
    page.getByRole("slider", { name: "Time of Spark" }),
    [0.4, 0],
    undefined,
    page.locator(".track .lane").first(),
  );
  await preview.shows(nothing, spark);
  await page.fill("#scrub", "3");
  await preview.control("children.Spark.properties.InitialModule.startSize.scalar").fill("2");
  await preview.shows([0, 255, 0], [27, 16]);
  await preview.button("Show Spark").click();
  await preview.shows(nothing, spark);
  assert.match(
    await preview.save(),
    /\[children\.Spark\]\nproperties\."startDelay\.scalar" = 0\.[78]\d*\n.* = 2\nenabled = false\n$/,
  );
});

test("seeds and variants play side by side, to pick from", async (context) => {
  const recipe = `${RECIPE}\n[variants.hot]\nparams._Red = 1\n`;
  const { preview, page } = await Preview.open(browser, context, {
    body: "return float4(_Red, _Seed / 10, 0, 1);",
    recipe,
  });
  await preview.button("Variants").click();
  await preview.shows([255, 0, 0], undefined, "[data-tile$=torch_hot]");
  await preview.shows([51, 102, 0], undefined, "[data-tile$='seed 4']");
  await preview.button("Seed 4").click();
  await page.click(".tile:has-text('torch_hot')");
  await preview.button("Flipbook").click();
  await preview.shows([255, 102, 0]);
  assert.equal(await preview.save(), recipe.replace('shader"\n', 'shader"\nseed = 4\n'));
});
