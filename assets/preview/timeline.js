// The playhead, and a row with a bar for each layer and child.

import { get, same } from "./json.js";
import {
  addLayer,
  isRemovable,
  removeLayer,
  reorder,
  siblingsOf,
  toggleShown,
  toggleSolo,
  tracksOf,
} from "./layers.js";
import { acting, current, drag, html, icon, iconButton, inputOf, nothing, percent, rounded, within } from "./view.js";

/** @import { Key } from "./json.js" */
/** @import { Bar, Track } from "./layers.js" */
/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */

/** @typedef {{ start: number, duration: number }} Axis */

/** A dragged bar may lengthen the clip, but must not move the ground under the pointer. @type {Axis | undefined} */
let held;
/** The layer whose name is being dragged. @type {Key | undefined} */
let lifted;

/** @param {Session} session @returns {Axis} */
const axisOf = (session) => held ?? session.scene ?? { start: 0, duration: 1 };

/** @param {Session} session @param {Stage} stage */
const clockOf = ({ scene }, { playhead }) => scene?.clocks[Math.floor(playhead.position)] ?? 0;

/** Where the playhead's line crosses the tracks. @param {Session} session @param {Stage} stage */
export function needle(session, stage) {
  const { start, duration } = axisOf(session);
  return html`<i .style=${`left: ${percent(within((clockOf(session, stage) - start) / duration, 0, 1))}`}></i>`;
}

/** What follows the playhead, and so is drawn for each frame. @param {Session} session @param {Stage} stage */
export function transport(session, stage) {
  const { playhead } = stage;
  const { position, playing, smooth, end, clip } = playhead;
  const clock = clockOf(session, stage);
  const directions = session.scene?.directions ?? 1;
  /** @param {undefined} _ @param {number} at */
  const direction = (_, at) =>
    html`<option .selected=${current(at === stage.direction)}>${at}: ${rounded((360 * at) / directions, 1)}°</option>`;
  const turn = acting(
    (/** @type {Event} */ { target }) => (stage.direction = /** @type {HTMLSelectElement} */ (target).selectedIndex),
  );
  return html`<div class="head">
      ${iconButton("back", "Previous frame", () => playhead.step(-1))}
      ${iconButton(playing ? "pause" : "play", "Play", () => playhead.toggle(), { pressed: playing })}
      ${iconButton("forward", "Next frame", () => playhead.step(1))}
      <output id="counter">${(position + 1).toFixed(smooth ? 2 : 0)} / ${clip.frames}</output>
      <small>${clock.toFixed(2)} s</small>
    </div>
    <div class="lane">
      <input
        id="scrub"
        type="range"
        aria-label="Frame"
        min="0"
        max=${end}
        step=${smooth ? "any" : 1}
        .value=${current(String(position))}
        .style=${`--fill: ${percent(position / (end || 1))}`}
        @input=${(/** @type {Event} */ event) => playhead.seek(inputOf(event).valueAsNumber)}
      />
    </div>
    <div class="tail">
      ${
        directions > 1
          ? html`<select id="direction" aria-label="Direction" @change=${turn}>
              ${Array.from({ length: directions }, direction)}
            </select>`
          : nothing
      }
      <select
        id="speed"
        aria-label="Speed"
        title="Speed"
        @change=${(/** @type {Event} */ event) => (stage.rate = Number(inputOf(event).value))}
      >
        ${[4, 2, 1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 64].map((it) => html`<option value=${it} .selected=${it === stage.rate}>${it < 1 ? `1/${1 / it}` : it}×</option>`)}
      </select>
    </div>`;
}

/** @param {Session} session */
export function tracks(session) {
  const top = html`<div class="track" aria-selected=${session.selected.length === 0}>
    <div class="head"><button class="title" @click=${acting(() => (session.selected = []))}>Whole recipe</button></div>
    <div class="lane">${ruler(axisOf(session))}</div>
    <div class="tail"><button class="add" @click=${() => addLayer(session)}>${icon("add")}Add layer</button></div>
  </div>`;
  return [top, tracksOf(session).map((it) => track(session, it))];
}

/** @param {Axis} axis */
function ruler({ start, duration }) {
  const power = 10 ** Math.floor(Math.log10(duration / 3));
  const step = power * (duration / power > 16 ? 5 : duration / power > 7 ? 2 : 1);
  const ticks = Array.from(
    { length: Math.ceil(duration / step) + 1 },
    (_, at) => (Math.ceil(start / step) + at) * step,
  );
  return ticks
    .filter((it) => it < start + 0.95 * duration)
    .map((it) => html`<span class="tick" .style=${`left: ${percent((it - start) / duration)}`}>${rounded(it)}</span>`);
}

/** @param {Session} session @param {Track} track */
function track(session, { key, name, depth, kind, bar }) {
  const isShown = get(session.values, [...key, "enabled"]) !== false;
  const select = acting(() => (session.selected = kind === "effect" ? [] : key));
  const siblings = kind === "layer" ? siblingsOf(session, key) : [];
  const at = siblings.indexOf(name);
  const takesDrop = () => kind === "layer" && same(lifted?.slice(0, -1), key.slice(0, -1));
  const ordering = [
    iconButton("up", `Bring ${name} forward`, () => reorder(session, key, at + 1), { off: at === siblings.length - 1 }),
    iconButton("down", `Send ${name} back`, () => reorder(session, key, at - 1), { off: at === 0 }),
    iconButton("close", `Remove ${name}`, () => removeLayer(session, key), { off: !isRemovable(session, key) }),
  ];
  return html`<div
    class=${isShown ? "track" : "track hidden"}
    data-track=${key.join(".")}
    aria-selected=${same(key, session.selected)}
    @dragover=${(/** @type {Event} */ event) => takesDrop() && event.preventDefault()}
    @drop=${() => lifted && takesDrop() && reorder(session, lifted, at)}
  >
    <div class="head">
      ${iconButton("eye", `Show ${name}`, () => toggleShown(session, key), { pressed: isShown, off: kind === "effect" })}
      ${iconButton("solo", `Solo ${name}`, () => toggleSolo(session, key), { pressed: session.solo.some((it) => same(it, key)) })}
      <button
        class="title"
        title=${name}
        .style=${`margin-left: ${10 * depth}px`}
        draggable=${kind === "layer"}
        @click=${select}
        @dragstart=${() => (lifted = key)}
        @dragend=${() => (lifted = undefined)}
      >
        ${name}
      </button>
    </div>
    <div class="lane" @pointerdown=${{ handleEvent: select, capture: true }}>
      ${bar ? barView(session, name, bar) : html`<i class="steady"></i>`}
    </div>
    <div class="tail">${kind === "layer" ? ordering : nothing}</div>
  </div>`;
}

/**
 * @param {Session} session
 * @param {string} name
 * @param {Bar} bar
 */
function barView(session, name, { start, end, repeats, move, stretches }) {
  const axis = axisOf(session);
  const [left, right] = [start, end].map((seconds) => within((seconds - axis.start) / axis.duration, -0.02, 1.02));
  /** Moves its start, its end or both. @param {number} first @param {number} last */
  const grip = (first, last) => (/** @type {PointerEvent} */ event) => {
    const lane = /** @type {Element} */ (event.currentTarget).closest(".lane");
    const rate = axis.duration / (lane?.clientWidth ?? 1);
    held = axis;
    const step = (/** @type {number} */ by) =>
      move?.(Math.min(start + first * by * rate, last ? Infinity : end), end + last * by * rate);
    drag(event, step, () => (held = undefined));
  };
  /** Shift moves only its end. @param {KeyboardEvent} event */
  const nudge = (event) => {
    const by = ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0) / (session.scene?.fps ?? 30);
    if (!by) return;
    event.preventDefault();
    move?.(event.shiftKey ? start : start + by, end + by);
  };
  const edges = html`<i class="edge" @pointerdown=${grip(1, 0)}></i
    ><i class="edge last" @pointerdown=${grip(0, 1)}></i>`;
  return html`${repeats ? html`<i class="steady" .style=${`left: ${percent(right)}`}></i>` : nothing}
    <div
      class="bar"
      role="slider"
      tabindex="0"
      aria-label=${`Time of ${name}`}
      aria-valuenow=${rounded(start)}
      aria-disabled=${!move}
      title=${`${rounded(start)} s${Number.isFinite(end) ? ` to ${rounded(end)} s` : " onward"}`}
      .style=${`left: ${percent(Math.min(left, 0.98))}; width: ${percent(Math.max(right - left, 0.02))}`}
      @pointerdown=${grip(1, 1)}
      @keydown=${nudge}
    >
      ${stretches ? edges : nothing}
    </div>`;
}
