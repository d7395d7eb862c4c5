// The stage of `flipbake preview`: what it shows, and how it is driven.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { MARKUP, png, Preview, RECIPE, shader, SLOW, TINTED } from "./preview-page.js";
import { launch, Project } from "./support.js";

const browser = await launch();
after(() => browser.close());

const CLOCK = "return float4(_Time.y, 0, 0, 1);";

test("edits rebake, and an error shows its line over the last good picture", async (context) => {
  const { project, preview, page } = await Preview.open(browser, context);
  await preview.shows([51, 0, 0]);
  const findings = await page.locator("#findings summary").boundingBox();
  assert.ok(findings.y + findings.height <= 720);
  project.write("fx.shader", shader(`return nonsense; // ${MARKUP}`));
  const error = await page.locator("#error:visible").textContent();
  assert.match(error, /fx\.shader:\d+:\d+/);
  assert.ok(error.includes(`return nonsense; // ${MARKUP}`));
  assert.equal(await page.locator("#error *").count(), 0);
  await preview.shows([51, 0, 0]);

  project.write("fx.shader", shader(TINTED));
  await page.waitForSelector("#error", { state: "hidden" });
  project.write("recipes/torch.toml", RECIPE.replace("0.2", "0.8"));
  await preview.shows([204, 0, 0]);
  project.write("alpha.hlsl", "#define ALPHA 0.5\n");
  await preview.button("White").click();
  await preview.shows([229, 127, 127]);
  await preview.button("Alpha").click();
  await preview.shows([128, 128, 128]);
});

test("names and help stay text, and long help stays in its box", async (context) => {
  const recipe = `${RECIPE}\n[layers."${MARKUP}"]\neffect = "../fx.shader"\n`;
  const files = { "fx.shader": shader(TINTED).replace("</b>", `</b> ${"long".repeat(200)}`) };
  const { preview, page } = await Preview.open(browser, context, { recipe, files });
  await preview.control("params._Red").hover();
  assert.match(await page.textContent("#help"), /<b>bold<\/b>/);
  assert.equal(await page.getByText(MARKUP, { exact: true }).count(), 2);
  assert.equal(await page.locator("aside img, aside b, #timeline img").count(), 0);
  assert.ok(await page.locator("#help").evaluate((help) => help.scrollWidth <= help.clientWidth));
});

test("one direction plays at a time", async (context) => {
  const recipe = `${RECIPE}[scene]\ndirections = 2\nrotation = [90, 0, 0]\ncamera = { pitch = 90, size = 0.5 }`;
  const { preview, page } = await Preview.open(browser, context, {
    body: "return float4(i.uv.x < 0.5, 0, 0, 1);",
    recipe,
  });
  await preview.shows([255, 0, 0], [4, 16]);
  await page.selectOption("#direction", { index: 1 });
  await preview.shows([255, 0, 0], [28, 16]);
  await preview.button("Atlas").click();
  await page.waitForSelector("#cursor[style*='top: 50%']");
  await page.click("#picture", { position: { x: 2, y: 2 } });
  assert.equal(await page.inputValue("#direction"), "0: 0°");
});

test("an edited texture rebakes", async (context) => {
  const recipe = `${RECIPE}_MainTex = "../paint.png"\n`;
  const { project, preview, page } = await Preview.open(browser, context, {
    body: "return tex2D(_MainTex, i.uv);",
    recipe,
  });
  await page.waitForSelector("#error:has-text('paint.png')");
  for (const color of [
    [10, 20, 30],
    [200, 100, 50],
  ]) {
    project.write("paint.png", png(color));
    await preview.shows(color);
  }
});

test("a heavy effect shows a coarse picture first, and a change overtakes its bake", async (context) => {
  const recipe = RECIPE.replace("4 ", "1000 ").replace("32", "512");
  const { preview, page } = await Preview.open(browser, context, { body: SLOW, recipe });
  await preview.shows([51, 0, 0]);
  assert.ok((await page.locator("#picture").evaluate((canvas) => canvas.width)) < 512);
  await preview.control("params._Red").fill("1");
  await preview.shows([255, 0, 0]);
  assert.ok(await page.isVisible("#progress"));
});

test("a fluid has controls, and a change of its look does not simulate it again", async (context) => {
  const recipe = `${RECIPE}[fluid]\ncells = 12\nsteps = 15\n`;
  const body = "return float4(_Red, tex3Dlod(_FluidGas, float4(i.uv, 0.5, 0)).y * 1e-6, 0, 1);";
  const files = { "fx.shader": shader(body).replace("float _Red;", "float _Red; sampler3D _FluidGas;") };
  const { preview, page } = await Preview.open(browser, context, { recipe, files });
  await preview.settles();
  const simulates = async (key, value) => {
    const watch = await page.evaluateHandle(() => {
      const seen = [];
      new MutationObserver(() => seen.push(document.querySelector("#remark")?.textContent)).observe(document.body, {
        childList: true,
        subtree: true,
      });
      return seen;
    });
    await preview.control(key).fill(value);
    await preview.settles();
    return /Simulating/.test(await watch.evaluate((seen) => seen.join()));
  };
  assert.equal(await simulates("params._Red", "1"), false);
  await preview.shows([255, 0, 0]);
  await preview.tab("Fluid");
  assert.equal(await simulates("fluid.swirl", "2"), true);
});

test("the true picture follows the coarse one, and is the baked one", async (context) => {
  const body = "return float4(frac(i.uv * 7 + _Time.y), _Red, 1);";
  const { project, preview, page } = await Preview.open(browser, context, {
    body,
    recipe: RECIPE.replace("32", "200"),
  });
  await preview.control("params._Red").fill("0.7");
  await preview.tab("Look");
  await preview.control("frame.hue").fill("40");
  await page.click("#bake");
  await page.waitForSelector("#baked a");
  await preview.button("Atlas").click();
  await preview.settles();
  const shown = await page.locator("#picture").evaluate((canvas) => canvas.toDataURL());
  assert.ok(
    PNG.sync
      .read(Buffer.from(shown.split(",")[1], "base64"))
      .data.equals(PNG.sync.read(project.read("out/torch.png")).data),
  );
});

test("it plays at the true rate, and steps, scrubs and shows the atlas", async (context) => {
  const { preview, page } = await Preview.open(browser, context, { body: CLOCK });
  await page.waitForSelector("#facts:has-text('4 fps')");
  await preview.button("Play").click();
  await page.fill("#scrub", "2");
  await preview.shows([128, 0, 0]);
  await preview.button("Next frame").click();
  await preview.shows([191, 0, 0]);
  assert.equal(await page.textContent("#counter"), "4 / 4");
  await page.keyboard.press("ArrowRight");
  await preview.shows([0, 0, 0]);

  const framesAfter = await page.evaluate(async () => {
    const { Playhead } = await import(`${location.pathname}player/playhead.js`);
    return [1, 0.5].map((rate) => {
      const playhead = Object.assign(new Playhead(), { clip: { frames: 64, fps: 30, loop: true } });
      for (const now of [5000, 5250, 6000]) playhead.advance(now, rate);
      return playhead.position;
    });
  });
  assert.deepEqual(framesAfter, [30, 15]);

  await preview.button("Atlas").click();
  await page.selectOption("#zoom", "4");
  await page.waitForFunction(() => document.querySelector("#picture").clientWidth === 4 * 64);
  await preview.shows([191, 0, 0], [48, 48]);
});

test("the wheel zooms at the pointer", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  await preview.settles();
  await page.selectOption("#zoom", "4");
  const before = await page.locator("#picture").boundingBox();
  const [x, y] = [before.x + 0.75 * before.width, before.y + 0.25 * before.height];
  await page.mouse.move(x, y);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.waitForFunction(() => document.querySelector("#picture").clientWidth === 8 * 32);
  const now = await page.locator("#picture").boundingBox();
  assert.ok(Math.hypot(now.x + 0.75 * now.width - x, now.y + 0.25 * now.height - y) < 2);
});

test("another effect plays from its start, and Back returns to the gallery", async (context) => {
  const files = { "recipes/wick.toml": RECIPE };
  const { preview, page } = await Preview.open(browser, context, { body: CLOCK, files });
  await preview.settles();
  await page.fill("#scrub", "3");
  await preview.button("wick").click();
  await page.waitForSelector("[aria-label=Play][aria-pressed=true]");
  await preview.shows([64, 0, 0]);
  await page.goBack();
  await page.waitForSelector("#name:has-text('torch')");
  await page.goBack();
  await page.waitForSelector("#gallery .card");
});

test("each key does what the focused control promises", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  const isFocused = (control) => control.evaluate((it) => it === document.activeElement);
  const [slider, box] = [preview.control("params._Red", "[type=range]"), preview.control("params._Dim", "input")];
  await preview.settles();
  await page.fill("#scrub", "1");
  await slider.press("ArrowRight");
  await box.press("Space");
  assert.deepEqual(
    [await slider.inputValue(), await box.isChecked(), await page.textContent("#counter")],
    ["0.21", true, "2 / 4"],
  );
  assert.equal(await preview.button("Play").getAttribute("aria-pressed"), "false");

  await slider.press("t");
  assert.equal(await preview.button("Tile").getAttribute("aria-pressed"), "true");
  await page.locator("#save").press("Enter");
  await page.waitForSelector("#save[aria-disabled=true]");
  assert.ok(await isFocused(page.locator("#save")));
  await preview.button("New effect").click();
  await preview.button("Try ramp").press("Enter");
  assert.ok(await isFocused(page.locator("#stage")));
});

test("added light shows over the background, and its black alpha is explained", async (context) => {
  const recipe = RECIPE.replace('color_space = "gamma"', 'alpha = "premultiplied"');
  const { preview, page } = await Preview.open(browser, context, { body: "return float4(0.5, 0, 0, 0);", recipe });
  await preview.button("Grey").click();
  // 0.5 + 0.216 of linear light.
  await preview.shows([220, 128, 128]);
  await preview.button("Alpha").click();
  assert.match(await page.textContent("#remark"), /only adds light/);
});

test("between frames, vectors move what a cross-fade doubles", async (context) => {
  const body = `float2 at = (i.uv - 0.25 - _Time.y * 0.5) * 32;
    return float4(saturate(5 - length(at)).xxx, 1);`;
  const { preview, page } = await Preview.open(browser, context, {
    body,
    recipe: RECIPE.replace("# few", "\nloop = false"),
  });
  await preview.button("Motion vectors").click();
  await page.waitForSelector("#scrub[max='3'][step=any]");
  await page.fill("#scrub", "1.5");
  // At 1.5 the disc stands at (14, 18). These points lie in it, but in only one neighbour each.
  for (const point of [
    [15, 15],
    [11, 19],
  ]) {
    await preview.shows([255, 255, 255], point, "#motion", 40);
    await preview.shows([140, 140, 140], point, "#picture", 50);
  }
});

for (const map of ["normal_map", "six_way"]) {
  test(`a dragged light lights a flipbook by its ${map}`, async (context) => {
    const recipe = `effect = "lit"\ntime.frames = 1\nframe.size = 32\nscene.mesh = "sphere"\n[[output]]\n${map} = true\n`;
    const { preview, page } = await Preview.open(browser, context, { recipe });
    await preview.button("Light").click();
    for (const [from, brighter, darker] of [
      [0.15, 6, 25],
      [0.85, 25, 6],
    ]) {
      await preview.drag(page.locator("#picture"), [from - 0.5, 0]);
      await page.waitForFunction(
        ([brighter, darker]) => {
          const red = (x) => document.querySelector("#picture").getContext("2d").getImageData(x, 16, 1, 1).data[0];
          return red(brighter) > red(darker) + 30;
        },
        [brighter, darker],
      );
    }
    assert.equal(await page.getAttribute("#save", "aria-disabled"), "true");
  });
}

test("with no recipe, a built-in is one click from one, even a double click", async (context) => {
  const project = new Project();
  const preview = await Preview.start(browser, project);
  context.after(() => preview.stop());
  const { page } = preview;
  await page.waitForFunction(() => document.querySelector(".card img")?.naturalWidth > 0);
  await page.getByRole("article", { name: "fire-flow" }).getByText("New recipe").dblclick();
  await page.waitForSelector("#recipes [aria-current=true]:has-text('fire-flow')");
  assert.match(project.read("recipes/fire-flow.toml").toString(), /^effect = "fire-flow"$/m);
  await page.waitForSelector("#picture[data-picture]");
  assert.equal(await page.locator("#recipes button").count(), 1);
});
