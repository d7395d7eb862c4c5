// Times the preview from a change to the first new frame on its canvas. It is a benchmark, no test.
//
//   FLIPBAKE=target/release/flipbake node tests/browser/preview-latency.js [EFFECT[:KEY]...]

import { Preview } from "./preview-page.js";
import { launch, Project } from "./support.js";

const CHANGES = 7;
const USUAL = ["fire-flow", "explosion", "fireworks:particles.gravity", "campfire:frame.hue", "campfire:fluid.swirl"];

/** The median and the slowest of the times that `change` takes to show. */
async function time(preview, change) {
  const times = [];
  for (let nth = 0; nth < CHANGES; nth++) {
    await preview.settles();
    await preview.page.waitForTimeout(200);
    const waiting = await preview.page.evaluateHandle(() => ({
      drawn: new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(Date.now()));
        observer.observe(document.querySelector("#picture"), { attributeFilter: ["data-picture"] });
      }),
    }));
    const start = await change(nth);
    times.push((await waiting.evaluate(({ drawn }) => drawn)) - start);
  }
  times.sort((a, b) => a - b);
  return `median ${times[CHANGES >> 1]} ms, slowest ${times.at(-1)} ms`;
}

const named = process.argv.slice(2);
const browser = await launch();
for (const [effect, key] of (named.length > 0 ? named : USUAL).map((it) => it.split(":"))) {
  const project = new Project();
  project.run("new", effect, "--eject");
  const preview = await Preview.start(browser, project);
  await preview.page.waitForSelector("#facts:has-text('fps')");
  if (key) await preview.page.getByLabel("Find a setting").fill(key.split(".").at(-1));
  const slider = preview.page.locator(`[data-key${key ? `="${key}"` : '^="params."'}] [type=range]`).first();
  const move = () =>
    slider.evaluate((range) => {
      range.stepUp();
      const start = Date.now();
      range.dispatchEvent(new Event("input", { bubbles: true }));
      return start;
    });
  console.log(`${effect}, ${key ?? "a parameter"}: ${await time(preview, move)}`);

  const file = `recipes/${effect}/${effect}.shader`;
  const edit = (nth) => {
    const start = Date.now();
    project.write(file, `${project.read(file)}// Edit ${nth}.\n`);
    return start;
  };
  if (!key) console.log(`${effect}, its shader: ${await time(preview, edit)}`);
  await preview.stop();
}
await browser.close();
