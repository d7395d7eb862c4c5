// What a drag or the wheel does on the stage: it moves a layer, orbits the camera or moves the light.

import { placeIn } from "../player/dom.js";
import { mapKeys, sample } from "./controls/keys.js";
import { get } from "./json.js";
import { siblingsOf } from "./layers.js";
import { partAt } from "./session.js";
import { ZOOMS } from "./stage.js";
import { drag, html, nothing, percent, redraw, rounded, within } from "./view.js";

/** @import { Json, Key } from "./json.js" */
/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */

const DEGREES_A_PIXEL = 0.4;

/**
 * Those that the open bake has a use for, the usual one first.
 * @param {Session} session
 * @returns {NonNullable<Stage["tool"]>[]}
 */
export function toolsFor({ outline, values }) {
  const atlas = values.output?.find?.((/** @type {Json} */ it) => (it.kind ?? "atlas") === "atlas");
  /** @type {NonNullable<Stage["tool"]>[]} */
  const tools = outline?.layers.length ? ["move", "orbit"] : ["orbit"];
  return atlas?.six_way || atlas?.normal_map ? [...tools, "light"] : tools;
}

/** @param {Session} session @param {Stage} stage */
export function toolOf(session, { tool }) {
  const tools = toolsFor(session);
  return tool && tools.includes(tool) ? tool : tools[0];
}

/** The recipe's own layer that is selected, or that holds what is. @param {Session} session */
const selectedLayer = ({ selected }) => (selected[0] === "layers" ? selected.slice(0, 2) : undefined);

/**
 * Where a layer lands now: its middle and its size as fractions of the cell, and its turn.
 * @param {Session} session
 * @param {Stage} stage
 * @param {Key} key
 */
function boxOf(session, { playhead }, key) {
  const { values } = session;
  const { position = [0, 0], scale = 1, rotation = 0 } = get(values, key) ?? {};
  const [middle, scales, [degrees]] = [position, scale, rotation].map((it) =>
    sample(it, playhead.position / Math.max(playhead.end, 1)),
  );
  const cell = [values.frame?.size ?? 1].flat();
  const own = partAt(key, session.outline, session.scene).size ?? cell;
  const ratios = [0, 1].map((axis) => own.at(-axis) / cell.at(-axis));
  const size = ratios.map((ratio, axis) => (ratio / Math.max(...ratios)) * Math.abs(scales.at(-axis) ?? 1));
  return { middle: [0.5 + middle[0], 0.5 - middle[1]], size, degrees };
}

/**
 * A press on the stage.
 * @param {Session} session
 * @param {Stage} stage
 * @param {PointerEvent} event
 */
export function press(session, stage, event) {
  const sheet = document.querySelector(".sheet")?.getBoundingClientRect();
  if (!sheet) return;
  const tool = toolOf(session, stage);
  if (event.button === 1 || (event.button === 0 && event.altKey)) {
    const [x, y] = stage.pan;
    event.preventDefault();
    drag(event, (right, down) => (stage.pan = [x + right, y + down]));
  } else if (event.button !== 0) {
    return;
  } else if (stage.view === "atlas" && tool !== "light") {
    if (session.whole) stage.pick(session.whole.book, placeIn(event, sheet));
  } else if (tool === "light") {
    stage.shineFrom(placeIn(event, sheet));
    drag(event, (_right, _down, at) => stage.shineFrom(placeIn(at, sheet)));
  } else if (tool === "move") {
    moveLayer(session, stage, event, sheet);
  } else {
    orbit(session, event);
  }
  redraw();
}

/**
 * The selected layer, or else the front one under the pointer.
 * @param {Session} session
 * @param {Stage} stage
 * @param {PointerEvent} event
 * @param {DOMRect} sheet
 */
function moveLayer(session, stage, event, sheet) {
  const place = placeIn(event, sheet);
  /** @param {Key} key */
  const isUnder = (key) => {
    const { middle, size } = boxOf(session, stage, key);
    return (
      get(session.values, [...key, "enabled"]) !== false &&
      place.every((it, axis) => Math.abs(it - middle[axis]) <= size[axis] / 2)
    );
  };
  const key =
    selectedLayer(session) ??
    siblingsOf(session, ["layers", ""])
      .map((name) => ["layers", name])
      .findLast(isUnder);
  if (!key) return;
  if (!selectedLayer(session)) session.selected = key;
  const from = get(session.values, [...key, "position"]) ?? [0, 0];
  drag(event, (right, down, { shiftKey }) => {
    const [x, y] = !shiftKey ? [right, down] : Math.abs(right) > Math.abs(down) ? [right, 0] : [0, down];
    const value = mapKeys(from, (at) => [rounded(at[0] + x / sheet.width), rounded(at[1] - y / sheet.height)]);
    session.change({ key: [...key, "position"], value });
  });
}

/** The selected layer's own camera, or else the recipe's. @param {Session} session @param {PointerEvent} event */
function orbit(session, event) {
  const owner = selectedLayer(session) ?? [];
  const [camera, planned] = [[...owner, "scene", "camera"], partAt(owner, session.outline, session.scene).scene];
  const { yaw = planned?.yaw ?? 0, pitch = planned?.pitch ?? 0 } = get(session.values, camera) ?? {};
  drag(event, (right, down) => {
    const turned = yaw + right * DEGREES_A_PIXEL;
    session.change(
      { key: [...camera, "yaw"], value: Math.round(turned - 360 * Math.round(turned / 360)) },
      { key: [...camera, "pitch"], value: Math.round(within(pitch + down * DEGREES_A_PIXEL, -90, 90)) },
    );
  });
}

/**
 * With Ctrl it zooms at the pointer, and otherwise it pans a zoomed picture.
 * @param {Stage} stage
 * @param {WheelEvent} event
 */
export function wheel(stage, event) {
  const room = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) {
    const next = event.deltaY < 0 ? ZOOMS.find((it) => it > stage.scale) : ZOOMS.findLast((it) => it < stage.scale);
    if (next)
      stage.zoomTo(next, [event.clientX - room.left - room.width / 2, event.clientY - room.top - room.height / 2]);
  } else if (stage.zoom) {
    stage.pan = [stage.pan[0] - event.deltaX, stage.pan[1] - event.deltaY];
  }
  redraw();
}

/** What is drawn over the picture for the tool in hand. @param {Session} session @param {Stage} stage */
export function handles(session, stage) {
  const [tool, key] = [toolOf(session, stage), selectedLayer(session)];
  if (tool === "light")
    return html`<i id="lamp" .style=${`left: ${percent(stage.lamp[0])}; top: ${percent(stage.lamp[1])}`}></i>`;
  if (tool !== "move" || !key || stage.view !== "play" || stage.tiles) return nothing;
  const { middle, size, degrees } = boxOf(session, stage, key);
  /**
   * A handle that is dragged about the layer's middle.
   * @param {string} name
   * @param {Json} unset
   * @param {(value: Json, growth: number, turn: number) => Json} convert
   */
  const grip = (name, unset, convert) => (/** @type {PointerEvent} */ event) => {
    const box = /** @type {Element} */ (
      /** @type {Element} */ (event.currentTarget).parentElement
    ).getBoundingClientRect();
    const arm = (/** @type {PointerEvent} */ at) => [
      at.clientX - box.left - box.width / 2,
      box.top + box.height / 2 - at.clientY,
    ];
    const [from, [x, y]] = [get(session.values, [...key, name]) ?? unset, arm(event)];
    drag(event, (_right, _down, at) => {
      const [u, v] = arm(at);
      const [growth, turn] = [
        Math.hypot(u, v) / Math.hypot(x, y),
        (Math.atan2(x * v - y * u, x * u + y * v) * 180) / Math.PI,
      ];
      session.change({ key: [...key, name], value: mapKeys(from, (value) => convert(value, growth, turn)) });
    });
  };
  const grow = grip("scale", 1, (value, growth) =>
    Array.isArray(value) ? value.map((it) => rounded(it * growth)) : rounded(value * growth),
  );
  const style = `left: ${percent(middle[0])}; top: ${percent(middle[1])}; width: ${percent(size[0])}; height: ${percent(size[1])}; rotate: ${-degrees}deg`;
  return html`<div id="gizmo" .style=${style}>
    ${["0 auto auto 0", "0 0 auto auto", "auto 0 0 auto", "auto auto 0 0"].map((inset) => html`<i class="corner" title="Scale" .style=${`inset: ${inset}`} @pointerdown=${grow}></i>`)}
    <i
      class="turn"
      title="Rotate"
      @pointerdown=${grip("rotation", 0, (value, _, turn) => Math.round(value + turn))}
    ></i>
  </div>`;
}
