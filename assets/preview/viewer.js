// The stage with its bar of options, and what is said about the picture on it.

import { counted } from "../player/figures.js";
import { handles, press, toolOf, toolsFor, wheel } from "./gestures.js";
import { labelOf } from "./shape.js";
import { ZOOMS } from "./stage.js";
import { acting, current, html, inputOf, nothing, percent, rounded } from "./view.js";

/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */

/** @type {[Stage["view"], string][]} */
export const VIEWS = [
  ["play", "Flipbook"],
  ["atlas", "Atlas"],
  ["motion", "Motion vectors"],
  ["variants", "Variants"],
];
const BACKGROUNDS = { Dark: "#18181c", Black: "#000000", Grey: "#808080", White: "#ffffff", Checker: "checker" };
const TOOL_HINTS = {
  move: "Drag to move the selected layer, its corners to scale it, and the knob to turn it",
  orbit: "Drag to orbit the camera",
  light: "Drag the light over the picture. It is for looking only",
};

/**
 * @param {Session} session
 * @param {Stage} stage
 * @param {Stage["view"]} view
 */
export function chooseView(session, stage, view) {
  const needsVectors = view === "motion" && !session.whole?.book.layout.motion;
  stage.view = view;
  stage.fit();
  if (needsVectors) session.refresh();
}

/** @param {Session} session @param {Stage} stage */
export function toolbar(session, stage) {
  const { look } = stage;
  /**
   * @param {string} label
   * @param {string} title
   * @param {boolean} isOn
   * @param {() => unknown} action
   */
  const option = (label, title, isOn, action) =>
    html`<button title=${title} aria-pressed=${isOn} @click=${acting(action)}>${label}</button>`;
  const paint = (/** @type {string} */ background) => (stage.look = { ...look, background });
  const swatch = (/** @type {string[]} */ [name, value]) =>
    html`<button
      class="swatch"
      aria-label=${name}
      title=${name}
      data-background=${value}
      aria-pressed=${look.background === value}
      @click=${acting(() => paint(value))}
    ></button>`;
  /** @param {NonNullable<Stage["tool"]>} tool */
  const take = (tool) => {
    stage.tool = tool;
    if (tool === "light" && !session.whole?.book.isLit) session.refresh();
  };
  const zoom = acting((/** @type {Event} */ event) =>
    Number(inputOf(event).value) ? stage.zoomTo(Number(inputOf(event).value)) : stage.fit(),
  );
  return html`<div class="options" role="group" aria-label="View">
      ${VIEWS.map(([view, label], at) => option(label, `Key ${at + 1}`, stage.view === view, () => chooseView(session, stage, view)))}
    </div>
    <div class="options" role="group" aria-label="Options">
      ${option("Alpha", "Key A: coverage alone", look.alpha, () => (stage.look = { ...look, alpha: !look.alpha }))}
      ${option("Tile", "Key T: repeat the frame, to see whether it tiles", stage.tiles, () => (stage.tiles = !stage.tiles))}
    </div>
    <div id="backgrounds" role="group" aria-label="Background">
      ${Object.entries(BACKGROUNDS).map(swatch)}
      <input
        type="color"
        value="#6f9fd8"
        aria-label="Any background colour"
        title="Any colour"
        @input=${acting((/** @type {Event} */ event) => paint(inputOf(event).value))}
      />
    </div>
    <select id="zoom" aria-label="Zoom" title="Ctrl+wheel zooms, Alt+drag pans, and F fits" @change=${zoom}>
      <option value="fit" .selected=${current(!stage.zoom)}>Fit</option>
      ${ZOOMS.map((it) => html`<option value=${it} .selected=${current(it === stage.zoom)}>${100 * it}%</option>`)}
    </select>
    <div id="tools" class="options" role="group" aria-label="Dragging" ?hidden=${stage.view === "variants"}>
      ${toolsFor(session).map((tool) => option(labelOf(tool), TOOL_HINTS[tool], tool === toolOf(session, stage), () => take(tool)))}
    </div>`;
}

/**
 * It follows the playhead, and so is drawn for each frame.
 * @param {Session} session
 * @param {Stage} stage
 * @param {HTMLElement} room
 */
export function pictures(session, stage, room) {
  const { sheet, canvas } = stage.layout(session, room);
  const isMotion = stage.view === "motion";
  const hasVectors = Boolean(stage.shown(session)[0]?.layout.motion);
  /**
   * @param {string} id
   * @param {string} caption
   * @param {unknown} over
   */
  const figure = (id, caption, over) =>
    html`<figure class="sheet" .style=${sheet}>
      <canvas id=${id} .style=${canvas}></canvas
      >${over}${isMotion ? html`<figcaption>${caption}</figcaption>` : nothing}
    </figure>`;
  return html`<div
    class="room"
    data-tool=${stage.view === "atlas" ? "" : toolOf(session, stage)}
    @pointerdown=${(/** @type {PointerEvent} */ event) => press(session, stage, event)}
    @wheel=${{ handleEvent: (/** @type {WheelEvent} */ event) => wheel(stage, event), passive: false }}
  >
    <div class="sheets" .style=${`margin: ${stage.pan[1]}px 0 0 ${stage.pan[0]}px`}>
      ${figure("picture", "Cross-fade", [handles(session, stage), cursor(session, stage)])}
      ${isMotion ? figure("motion", hasVectors ? "Motion vectors" : "Fitting vectors…", nothing) : nothing}
    </div>
  </div>`;
}

/** The playhead's cell in the atlas. @param {Session} session @param {Stage} stage */
function cursor({ whole }, stage) {
  if (stage.view !== "atlas" || !whole) return nothing;
  const { columns, rows } = whole.book.layout;
  const cell = Math.floor(stage.cell(whole.book.frames));
  const place = `left: ${percent((cell % columns) / columns)}; top: ${percent(Math.floor(cell / columns) / rows)}`;
  return html`<i id="cursor" .style=${`${place}; width: ${percent(1 / columns)}; height: ${percent(1 / rows)}`}></i>`;
}

/** @param {Session} session */
function facts({ whole }) {
  if (!whole) return "";
  const { width, height, columns, rows, frames, directions, fps, loop, alpha } = whole.book.layout;
  const count = directions ? `${directions} directions × ${frames / directions}` : frames;
  const cells = `${count} frames of ${width / columns} × ${height / rows}`;
  return [
    cells,
    `${rounded(fps, 2)} fps`,
    loop ? "loop" : "one-shot",
    `atlas ${width} × ${height}`,
    alpha,
    `${Math.round(whole.seconds * 1000)} ms`,
  ].join(" · ");
}

/** Whether the flipbook is added light alone, which covers nothing. @type {WeakMap<object, boolean>} */
const coversNothing = new WeakMap();

/** What would otherwise puzzle the user about the picture. @param {Session} session @param {Stage} stage */
function remark({ solo, whole, simulated = 1 }, { look }) {
  if (simulated < 1) return `Simulating… ${Math.round(100 * simulated)}%`;
  if (solo.length > 0) return "Solo is for looking only: Bake writes all that is not hidden.";
  if (!look.alpha || !whole) return "";
  const { book } = whole;
  const isClear = (/** @type {number} */ frame) => book.layer(frame).every((it, at) => at % 4 < 3 || it === 0);
  if (!coversNothing.has(book)) coversNothing.set(book, [...Array(book.layout.frames).keys()].every(isClear));
  return coversNothing.get(book) ? "This effect only adds light, so it covers nothing and its alpha is black." : "";
}

/** @param {Session} session @param {Stage} stage */
export function overlay(session, stage) {
  const { error, progress } = session;
  const said = remark(session, stage);
  return html`<progress
      id="progress"
      aria-label="Shading"
      ?hidden=${progress === undefined}
      .value=${Math.max(progress ?? 0, 0.03)}
    ></progress>
    ${said ? html`<p id="remark" role="status">${said}</p>` : nothing}
    ${error ? html`<pre id="error" class="alert" role="alert">${error}</pre>` : nothing}`;
}

/** @param {Session} session */
export function status(session) {
  const { findings, error } = session;
  const headline = findings?.[0]?.split("\n")[0].replace(/^warning: /, "");
  const list = html`<details>
    <summary>${counted(findings?.length ?? 0, "finding")}: ${headline}</summary>
    <div>${findings?.map((text) => html`<pre>${text}</pre>`)}</div>
  </details>`;
  return html`<p id="facts" title=${facts(session)}>${facts(session)}</p>
    <section id="findings" aria-label="Findings">
      ${!findings || error ? nothing : findings.length > 0 ? list : html`<p>No faults found.</p>`}
    </section>`;
}
