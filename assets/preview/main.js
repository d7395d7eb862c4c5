// Joins the page's parts to the server's state.

import { controlPanel } from "./controls.js";
import { element, find, input, make, whenChanged } from "./dom.js";
import { Flipbook } from "../player/flipbook.js";
import { library } from "./library.js";
import { follow, pixels, send } from "./server.js";
import { Stage } from "./stage.js";

/** @import { Layout } from "../player/flipbook.js" */
/** @import { State } from "./server.js" */

const stage = new Stage();
const save = find("#save", HTMLButtonElement);
const revert = find("#revert", HTMLButtonElement);
const progress = find("#progress", HTMLProgressElement);

const showLibrary = library((command) => {
  if (revert.disabled || confirm("Discard the changes that are not saved?")) send(command);
});

const showControls = controlPanel((name, value) => {
  const { playing, position, clip } = stage.playback;
  // A one-shot starts empty, so a playing clip shows a frame from further in.
  send({ do: "set", name, value, frame: stage.cell(Math.floor(playing ? clip.frames / 3 : position)) });
});

const showFindings = whenChanged((/** @type {string[] | null} */ findings) => {
  const notes = findings?.map((text) => make("pre", {}, text)) ?? [];
  const clean = make("p", {}, "No faults found.");
  element("findings").replaceChildren(...(findings?.length === 0 ? [clean] : notes));
});

const showError = whenChanged((/** @type {string | null} */ error) => {
  Object.assign(element("error"), { hidden: !error, textContent: error });
});

/**
 * @param {Layout | null} layout
 * @param {Flipbook | null} held
 */
async function load(layout, held) {
  if (!layout) return null;
  if (layout.id === held?.layout.id) return held;
  const bytes = await pixels(layout);
  return bytes ? new Flipbook(layout, bytes) : held;
}

/** @param {State} state */
function facts({ flipbook, seconds }) {
  if (!flipbook) return "";
  const { width, height, columns, rows, frames, directions, fps, loop, alpha } = flipbook;
  const count = directions ? `${directions} directions × ${frames / directions}` : frames;
  return [
    `${count} frames of ${width / columns} × ${height / rows}`,
    `${Number(fps.toFixed(2))} fps`,
    loop ? "loop" : "one-shot",
    `atlas ${width} × ${height}`,
    alpha,
    `baked in ${Math.round(seconds * 1000)} ms`,
  ]
    .map((fact) => fact.replaceAll(" ", "\u00a0"))
    .join(" · ");
}

/** @param {State} state */
function showInspector(state) {
  const changed = state.controls.some((control) => control.changed);
  const isRecipe = state.open?.is_recipe ?? false;
  document.title = state.open ? `${changed ? "• " : ""}${state.open.name} – flipbake` : "flipbake";
  element("name").textContent = state.open?.name ?? "";
  element("file").textContent = state.open?.file === state.open?.name ? "" : `${state.open?.file}`;
  element("facts").textContent = facts(state);
  save.textContent = isRecipe ? "Save" : "Save as a recipe";
  save.disabled = isRecipe && !changed;
  revert.disabled = !changed;
  showControls(state.controls);
  showFindings(state.flipbook && !state.error ? state.findings : null);
}

/** Vectors cost time, so the server fits them only while they are on show. */
const askForVectors = () => send({ do: "vectors", on: stage.view === "motion" });

element("view").onchange = askForVectors;
save.onclick = () => send({ do: "save" });
revert.onclick = () => send({ do: "revert" });

document.onkeydown = (event) => {
  const { key, target } = event;
  const view = (/** @type {string} */ name) => find(`[value="${name}"]`, HTMLInputElement).click();
  /** @type {Record<string, () => void>} */
  const plain = {
    " ": () => stage.playback.toggle(),
    ArrowLeft: () => stage.playback.step(-1),
    ArrowRight: () => stage.playback.step(1),
    1: () => view("play"),
    2: () => view("atlas"),
    3: () => view("motion"),
    a: () => input("alpha").click(),
    t: () => input("tile").click(),
  };
  const isTyping = target instanceof Element && target.matches("select, nav input, aside input");
  const isPressing = key === " " && target instanceof Element && target.matches("button");
  const action =
    event.ctrlKey || event.metaKey
      ? key === "s" && (() => save.click())
      : !isTyping && !isPressing && !event.altKey && plain[key];
  if (!action) return;
  event.preventDefault();
  action();
};

let hasStopped = false;
askForVectors();
follow(async (state) => {
  // A server that comes back is another process, whose numbers for pictures start again.
  if (state && hasStopped) return location.reload();
  hasStopped = !state;
  if (!state) return showError("The preview has stopped. Run `flipbake preview` again to go on.");
  element("gallery").hidden = state.open !== null;
  element("viewer").hidden = element("inspector").hidden = state.open === null;
  Object.assign(progress, { hidden: state.progress === null, value: state.progress ?? 0 });
  showLibrary(state);
  showInspector(state);
  showError(state.error);
  [stage.still, stage.flipbook] = await Promise.all([
    load(state.still, stage.still),
    load(state.flipbook, stage.flipbook),
  ]);
});
