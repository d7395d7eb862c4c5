// The editor never loses a change, and writes only what it may.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { png, Preview, RECIPE, shader, SLOW, TINTED } from "./preview-page.js";
import { launch, Project } from "./support.js";

const browser = await launch();
after(() => browser.close());

const RED = "params._Red";
const VARIANT = `${RECIPE}\n[variants.hot]\nparams._Red = 0.6\n`;

/** The request to `address` that `action` makes, which waits until it is sent on or answered. */
async function hold(page, address, action) {
  let take;
  const held = new Promise((resolve) => (take = resolve));
  await page.route(address, take, { times: 1 });
  await action();
  return held;
}

test("a change is saved however busy the server is, and one that is not saved stays with its recipe", async (context) => {
  const recipe = RECIPE.replace("4 ", "16000 ");
  const { preview, page } = await Preview.open(browser, context, {
    body: SLOW,
    recipe,
    files: { "recipes/wick.toml": recipe },
  });
  await preview.button("Motion vectors").click();
  for (const value of ["0.3", "0.4", "0.5", "0.6", "0.7", "0.8"]) {
    await preview.control(RED).fill(value);
    await page.keyboard.press("Control+s");
    await preview.button("wick").click();
    await page.waitForSelector(".unsaved", { state: "detached" });
    assert.equal(preview.recipe, recipe.replace("0.2", value));
    await preview.button("torch").click();
  }

  // No answer at all comes from here on.
  await preview.control(RED).waitFor();
  await page.route("**/show/*", () => {});
  await preview.control(RED).fill("0.9");
  await preview.button("wick").click();
  await page.click("#recipes button:has(.unsaved)");
  assert.equal(await preview.save(), recipe.replace("0.2", "0.9"));
});

test("a change made while a save is under way is kept", async (context) => {
  const { preview, page } = await Preview.open(browser, context);
  await preview.control(RED).fill("0.5");
  const saving = await hold(page, "**/save", () => page.keyboard.press("Control+s"));
  await preview.control(RED).fill("1");
  await Promise.all([page.waitForResponse("**/save"), saving.continue()]);
  assert.equal(preview.recipe, RECIPE.replace("0.2", "0.5"));
  assert.equal(await preview.save(), RECIPE.replace("0.2", "1"));
});

test("a save stands, though the tabs read the new file before it is answered", async (context) => {
  const { project, preview, page } = await Preview.open(browser, context);
  await preview.control(RED).fill("0.4");
  const tabs = [page, await preview.newTab()];
  const saving = await hold(page, "**/save", () => page.click("#save"));
  const response = await saving.fetch();
  project.write("fx.shader", shader("return float4(0, _Red, 0, 1);"));
  for (const tab of tabs) await preview.shows([0, 102, 0], undefined, undefined, 1, tab);
  await saving.fulfill({ response });

  // Bake waits for that save, and then saves whatever is left.
  await page.click("#bake");
  await page.waitForSelector("#baked [data-status=baked]");
  assert.equal(preview.recipe, RECIPE.replace("0.2", "0.4"));
  assert.equal(await page.getAttribute("#save", "aria-disabled"), "true");
});

test("a reading from before a save does not drop a change made after it", async (context) => {
  const { page } = await Preview.open(browser, context);
  const left = await page.evaluate(async () => {
    const { Draft } = await import(`${location.pathname}preview/draft.js`);
    const [draft, before, after] = [new Draft("test"), { seed: 1 }, { seed: 2 }];
    draft.reader()(before);
    draft.change([{ key: ["seed"], value: 2 }]);
    const late = draft.reader();
    await draft.save(async () => ({ before, after }));
    draft.undo();
    late(before);
    return draft.edits;
  });
  assert.deepEqual(left, [{ key: ["seed"], value: 1, was: 2, within: 0 }]);
});

test("the open recipe and its changes outlast a reload and a restart, on any port", async (context) => {
  const { project, preview, page } = await Preview.open(browser, context, { files: { "recipes/wick.toml": RECIPE } });
  await preview.button("wick").click();
  await preview.control(RED).fill("1");
  await page.reload();
  await preview.shows([255, 0, 0]);

  const first = new URL(preview.url);
  await preview.kill();
  await page.waitForSelector("#stopped");
  await preview.serve(first.port);
  assert.notEqual(preview.url, first.href);
  const second = await preview.newTab();
  await preview.shows([255, 0, 0], undefined, undefined, 1, second);
  await page.waitForURL(`${preview.url}**`);
  await preview.shows([255, 0, 0]);
  await second.close();

  await preview.kill();
  await preview.serve(0);
  await page.getByLabel("New address").fill(preview.url);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${preview.url}**`);
  await preview.shows([255, 0, 0]);
  await preview.save();
  assert.equal(project.read("recipes/wick.toml").toString(), RECIPE.replace("0.2", "1"));
});

test("a variant's values are saved in it, and refused once it is renamed", async (context) => {
  const { project, preview, page } = await Preview.open(browser, context, { recipe: VARIANT });
  await preview.button("torch_hot").click();
  await preview.shows([153, 0, 0]);
  await preview.control(RED).fill("0.4");
  await preview.shows([102, 0, 0]);
  assert.equal(await preview.save(), VARIANT.replace("0.6", "0.4"));

  await preview.control(RED).fill("1");
  const renamed = VARIANT.replace("hot", "warm");
  project.write("recipes/torch.toml", renamed);
  await page.click("#save");
  assert.match(await page.textContent("#notice"), /no longer has `variants.hot`/);
  assert.equal(preview.recipe, renamed);

  await preview.button("Dismiss").click();
  await page.click("#revert");
  await page.waitForSelector("#error:has-text('no variant')");
  await preview.control(RED).fill("0.9");
  await page.click("#save");
  await page.waitForSelector("#notice");
  assert.equal(preview.recipe, renamed);
});

test("a key that an editor has changed too is asked about, and its other changes are kept", async (context) => {
  for (const [answer, kept] of [
    ["Cancel", "0.8"],
    ["Keep the file's", "0.8"],
    ["Save mine", "0.4"],
  ]) {
    const { project, preview, page } = await Preview.open(browser, context);
    await preview.shows([51, 0, 0]);
    await preview.control(RED).fill("0.4");
    await preview.shows([102, 0, 0]);
    await preview.settles();
    const theirs = RECIPE.replace("0.2", "0.8").replace("= 4", "= 2");
    project.write("recipes/torch.toml", theirs);
    await page.click("#save");
    assert.match(await page.textContent("dialog"), /params\._Red\s*0\.8\s*0\.4/);
    await preview.button(answer).click();
    await page.waitForSelector(`#save[aria-disabled=${answer !== "Cancel"}]`);
    assert.equal(preview.recipe, theirs.replace("0.8", kept));
  }
});

test("every hint still works after saving", async (context) => {
  const recipe = 'effect = "../fx.shader"\nframe.size = 32\n# params._MainTex = "../paint.png"\n';
  const { project, preview, page } = await Preview.open(browser, context, {
    recipe,
    files: { "paint.png": png([1, 2, 3]), "recipes/image.png": png([1, 2, 3]) },
  });
  await preview.control(RED).fill("1");
  project.write("recipes/torch.toml", (await preview.save()).replace("# ", ""));

  await preview.button("New effect").click();
  await page.getByRole("button", { name: "fx.shader" }).click();
  await page.fill("#name", "mine");
  await preview.control(RED).fill("0.5");
  await preview.save();
  const made = project.read("recipes/mine.toml").toString();
  assert.deepEqual(made.match(/^.*_Red = \S+/gm), ["_Red = 0.5"]);
  project.write("recipes/mine.toml", made.replace(/^# (\[\[|\w+ = )/gm, "$1"));
  project.run("check", "-s", "time.frames=1", "-s", "frame.size=8");
});

test("a seed is exact, and a number that is too large is refused", async (context) => {
  const { preview, page } = await Preview.open(browser, context, { body: "return float4(_Red, _Seed, 0, 1);" });
  await preview.control("seed").fill("1234567");
  await preview.control(RED).fill("1e39");
  assert.match(await preview.control(RED).evaluate((box) => box.validationMessage), /too large/);
  const saved = RECIPE.replace('shader"\n', 'shader"\nseed = 1234567\n');
  assert.equal(await preview.save(), saved);
  assert.equal(await preview.control(RED).inputValue(), "0.2");

  await preview.tab("Time");
  await preview.control("time.crossfade").fill("7");
  await page.click("#save");
  assert.match(await page.textContent("#notice"), /limits are 0 and 1/);
  assert.equal(preview.recipe, saved);
});

test("two tabs agree", async (context) => {
  const { preview } = await Preview.open(browser, context);
  await preview.control(RED).fill("1");
  const second = await preview.newTab();
  await preview.shows([255, 0, 0], undefined, undefined, 1, second);
  await second.click("#revert");
  await preview.shows([51, 0, 0]);
  assert.equal(await preview.control(RED).inputValue(), "0.2");
});

test("a key that --set or a sweep fixes says so", async (context) => {
  const recipe = `${RECIPE}[sweep]\nparams._Tint = ["#0f0", "#00f"]\n`;
  const { preview, page } = await Preview.open(browser, context, { recipe, args: ["--set", "params._Red=1"] });
  await preview.shows([255, 255, 0]);
  assert.deepEqual([await preview.control(RED).inputValue(), await preview.control(RED).isDisabled()], ["1", true]);
  assert.match(await page.textContent(`[data-key="${RED}"] .lock`), /--set/);
  assert.match(await page.textContent('[data-key="params._Tint"] .lock'), /sweep/);
});

test("a path or a link that leads out of the folders is refused", async (context) => {
  const outside = new Project();
  outside.write("private.png", png([200, 100, 50]));
  outside.write("private.toml", RECIPE);
  const { project, preview, page } = await Preview.open(browser, context, { body: "return tex2D(_MainTex, i.uv);" });
  fs.symlinkSync(outside.path("private.png"), project.path("recipes/link_1.png"));
  fs.symlinkSync(outside.path("private.toml"), project.path("recipes/zlink.toml"));
  for (const folder of ["recipes/textures", "out"]) fs.symlinkSync(outside.folder, project.path(folder));
  const refusal = (place) => page.waitForSelector(`${place}:has-text("outside the folders")`);

  for (const path of [
    outside.path("private.png"),
    "../../elsewhere.png",
    "link_1.png",
    "link_#.png",
    "textures/private.png",
  ]) {
    await preview.control("params._MainTex", "[type=text]").fill(path);
    await page.keyboard.press("Control+s");
    await refusal("#error");
    await refusal("#notice");
    await preview.button("Dismiss").click();
    await page.click("#revert");
    await page.waitForSelector("#error", { state: "detached" });
  }
  await preview
    .control("params._MainTex", "[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: png([0, 0, 0]) });
  await refusal("#notice");
  await preview.button("Dismiss").click();
  await page.click("#bake");
  await refusal("#baked");
  await preview.button("zlink").click();
  await refusal("#error");
  assert.deepEqual(fs.readdirSync(outside.folder).sort(), ["private.png", "private.toml"]);
  assert.equal(preview.recipe, RECIPE);
});

test("Bake saves, writes what `flipbake bake` writes, offers the files, and spares the user's", async (context) => {
  const { project, preview, page } = await Preview.open(browser, context, {
    recipe: VARIANT,
    files: { "out/torch_hot.gif": "mine" },
  });
  await preview.control(RED).fill("1");
  await page.click("#bake");
  const row = page.locator("#baked tr:has-text('torch.png')");
  assert.match(await row.textContent(), /16 KiB\s*$/);
  assert.equal(preview.recipe, VARIANT.replace("0.2", "1"));
  assert.match(await page.textContent("#baked [data-status=failed]"), /torch_hot/);
  assert.equal(project.read("out/torch_hot.gif").toString(), "mine");

  const [download] = await Promise.all([page.waitForEvent("download"), row.locator("a").click()]);
  project.run("bake", "--out", "again");
  assert.ok(fs.readFileSync(await download.path()).equals(project.read("again/torch.png")));
});

test("a long bake shows its progress, and can be cancelled", async (context) => {
  const { project, preview, page } = await Preview.open(browser, context, {
    body: SLOW,
    recipe: RECIPE.replace("4 ", "16000 "),
  });
  await page.click("#bake");
  await page.waitForSelector("#baked progress");
  await preview.button("Cancel the bake").click();
  project.write("recipes/torch.toml", RECIPE);
  project.write("fx.shader", shader(TINTED));
  await page.waitForSelector("#facts:has-text('4 frames')");
  await page.click("#bake");
  await page.waitForSelector("#baked [data-status=baked]");
});
