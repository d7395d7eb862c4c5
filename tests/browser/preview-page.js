// A running `flipbake preview`, with its page open, and a small effect to try it on.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { PNG } from "pngjs";
import { binary, Project } from "./support.js";

export const MARKUP = "<img src=x onerror=alert(1)>";

/** @param {string} body The statements of the fragment function. */
export const shader = (body) => `Shader "Test" {
  Properties {
    _Red ("${MARKUP}", Range(0, 1)) = 0 // <b>bold</b>
    _Tint ("Tint", Color) = (0, 0, 0, 1)
    [Toggle(_DIM)] _Dim ("Dim", Float) = 0
    _Glass ("Glass", Color) = (0, 0, 0, 0)
    _MainTex ("Picture", 2D) = "white" {}
  }
  SubShader { Pass {
    Blend One OneMinusSrcAlpha
    CGPROGRAM
    #pragma vertex vert_img
    #pragma fragment frag
    #pragma shader_feature _DIM
    #include "UnityCG.cginc"
    #include "alpha.hlsl"
    float _Red; float4 _Tint, _Glass; float _Seed; sampler2D _MainTex;
    float4 frag(v2f_img i) : SV_Target { ${body} }
    ENDCG
  } }
}`;

export const TINTED = `
  #if _DIM
    return float4(0, 0, 0, 1);
  #endif
  return float4(_Red, _Tint.gb, 1) * ALPHA;`;

export const RECIPE = `# My torch.
effect = "../fx.shader"

[time]
frames = 4  # few

[frame]
size = 32
color_space = "gamma"

[params]
_Red   = 0.2  # keep me
`;

/** A frame takes a moment, and 16,000 of them take hours. */
export const SLOW =
  "float x = i.uv.x; for (int n = 0; n < 2000; n++) x = sin(x + _Time.y); return float4(_Red, x * 1e-6, 0, 1);";

/** @param {number[]} color */
export const png = (color) => PNG.sync.write({ width: 1, height: 1, data: Buffer.from([...color, 255]) });

/** A test that hangs never stops its own. @type {import("node:child_process").ChildProcess[]} */
const servers = [];
process.once("exit", () => servers.forEach((server) => server.kill()));

export class Preview {
  /** Exceptions in the page, and requests that it made to anyone else. @type {string[]} */
  faults = [];

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {Project} project
   * @param {string[]} args
   */
  static async start(browser, project, args = []) {
    const preview = Object.assign(new Preview(), { project, args });
    await preview.serve(0);
    preview.tabs = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    preview.page = await preview.newTab();
    return preview;
  }

  /**
   * With `shader(body)` as the effect of `recipes/torch.toml`.
   * @param {import("playwright-core").Browser} browser
   * @param {import("node:test").TestContext} context
   * @param {{ body?: string, recipe?: string, files?: Record<string, string | Uint8Array>, args?: string[] }} setup
   */
  static async open(browser, context, { body = TINTED, recipe = RECIPE, files = {}, args } = {}) {
    const project = new Project();
    const all = {
      "fx.shader": shader(body),
      "alpha.hlsl": "#define ALPHA 1\n",
      "recipes/torch.toml": recipe,
      ...files,
    };
    for (const [file, contents] of Object.entries(all)) project.write(file, contents);
    const preview = await Preview.start(browser, project, args);
    context.after(() => preview.stop());
    return { project, preview, page: preview.page };
  }

  /** @param {number | string} port */
  async serve(port) {
    this.server = spawn(binary, ["preview", "--port", String(port), ...this.args], { cwd: this.project.folder });
    servers.push(this.server);
    this.url = String(await once(this.server.stdout, "data")).trim();
  }

  async kill() {
    if (this.server.kill()) await once(this.server, "exit");
  }

  async newTab() {
    const page = await this.tabs.newPage();
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("request", (sent) => sent.url().startsWith("http://127.0.0.1:") || this.faults.push(sent.url()));
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(this.url);
    return page;
  }

  async stop() {
    await this.kill();
    await this.tabs.close();
    assert.deepEqual(this.faults, []);
  }

  get recipe() {
    return this.project.read("recipes/torch.toml").toString();
  }

  /** An input in the row of a key. @param {string} key */
  control(key, selector = "[type=number]", page = this.page) {
    return page.locator(`[data-key="${key}"] ${selector}`).first();
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  tab(name) {
    return this.page.getByRole("tab", { name, exact: true }).click();
  }

  /** Gives the recipe's text. */
  async save() {
    await this.page.click("#save");
    await this.page.waitForSelector("#save[aria-disabled=true]");
    return this.recipe;
  }

  /** Waits until the whole flipbook is there. */
  async settles() {
    await this.page.waitForSelector("#progress[hidden]", { state: "attached" });
  }

  /**
   * From a place in an element, as fractions of it, by so many of its widths and heights.
   * @param {import("playwright-core").Locator} element
   */
  async drag(element, [right, down], [x, y] = [0.5, 0.5], unit = element) {
    const [box, { width, height }] = [await element.boundingBox(), await unit.boundingBox()];
    const from = [box.x + x * box.width, box.y + y * box.height];
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(from[0] + right * width, from[1] + down * height, { steps: 3 });
    await this.page.mouse.up();
  }

  /**
   * Waits until a canvas has a colour at a point.
   * @param {number[]} color
   */
  async shows(color, [x, y] = [16, 16], canvas = "#picture", tolerance = 1, page = this.page) {
    await page.waitForFunction(
      ({ color, x, y, canvas, tolerance }) => {
        const found = /** @type {HTMLCanvasElement} */ (document.querySelector(canvas));
        const pixel = found?.getContext("2d")?.getImageData(x, y, 1, 1).data ?? [];
        return pixel[3] && color.every((level, c) => Math.abs(level - pixel[c]) <= tolerance);
      },
      { color, x, y, canvas, tolerance },
    );
  }
}
