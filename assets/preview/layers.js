// The layers and a prefab's children as rows, and what can be done to them.

import { freeName, get, same } from "./json.js";
import { pickEffect, stemOf } from "./library.js";
import { rounded } from "./view.js";

/** @import { Key } from "./json.js" */
/** @import { Child, Outline, Scene } from "./server.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Track A row of the timeline.
 * @property {Key} key
 * @property {string} name
 * @property {number} depth
 * @property {"layer" | "child" | "effect"} kind The last is the recipe's own effect, behind its layers.
 * @property {Bar} [bar]
 *
 * @typedef {object} Bar In seconds of the recipe's clock.
 * @property {number} start
 * @property {number} end
 * @property {boolean} repeats
 * @property {(start: number, end: number) => void} [move]
 * @property {boolean} [stretches]
 *
 * @typedef {{ offset: number, rate: number }} Clock From a layer's own seconds to the recipe's.
 */

const SHORTEST_SECONDS = 0.01;

/** The front one first, as in any editor of pictures. @param {Session} session */
export function tracksOf(session) {
  const { outline, scene, values } = session;
  if (!outline) return [];
  const tracks = tracksWithin(session, [], outline, scene, { offset: 0, rate: 1 });
  const hasBack = outline.layers.length > 0 && !outline.is_prefab && typeof values.effect === "string";
  /** @type {Track} */
  const back = { key: ["effect"], name: values.effect?.split("/").at(-1), depth: 0, kind: "effect" };
  return hasBack ? [...tracks, back] : tracks;
}

/**
 * @param {Session} session
 * @param {Key} owner
 * @param {Outline} outline
 * @param {Scene | undefined} scene
 * @param {Clock} clock
 * @returns {Track[]}
 */
function tracksWithin(session, owner, outline, scene, clock) {
  const { values } = session;
  const depth = owner.length / 2;
  const layers = outline.layers.flatMap(({ name, outline: inner }, at) => {
    const key = [...owner, "layers", name];
    const [written, planned] = [
      get(values, key),
      scene?.layers.length === outline.layers.length ? scene.layers[at] : undefined,
    ];
    if (!written) return [];
    const [start, length] = [written.start ?? 0, written.duration ?? planned?.scene.length ?? 1];
    /** @param {number} from @param {number} to */
    const move = (from, to) => {
      const [begins, lasts] = [
        rounded((from - clock.offset) / clock.rate),
        rounded(Math.max((to - from) / clock.rate, SHORTEST_SECONDS)),
      ];
      const now = get(session.values, key);
      // Only what has moved is written, so a layer that is slid along keeps its effect's own length.
      const hasMoved = [begins !== (now.start ?? 0), Math.abs(lasts - (now.duration ?? length)) > 0.0015];
      const changes = [
        { key: [...key, "start"], value: begins },
        { key: [...key, "duration"], value: lasts },
      ];
      session.change(...changes.filter((_, at) => hasMoved[at]));
    };
    const repeats = Boolean(planned && (planned.endless || planned.scene.loop));
    const bar = {
      start: clock.offset + start * clock.rate,
      end: clock.offset + (start + length) * clock.rate,
      repeats,
      move,
      stretches: true,
    };
    const rate = (clock.rate * length) / (planned?.scene.length ?? length);
    const own = { offset: bar.start - (planned?.scene.start ?? 0) * rate, rate };
    /** @type {Track} */
    const track = { key, name, depth, kind: "layer", bar };
    return [[track, ...tracksWithin(session, key, inner, planned?.scene, own)]];
  });
  /** @param {Child} child @returns {number} */
  const levelOf = ({ parent }) => (parent === undefined ? 0 : 1 + levelOf(outline.children[parent]));
  // Namesakes under one parent share a key, and so a row.
  const children = outline.children.filter(({ key }, at, all) => all.findIndex((it) => it.key === key) === at);
  /** @param {Child} child @returns {Track} */
  const childTrack = (child) => {
    const key = [...owner, "children", child.key];
    return {
      key,
      name: child.name,
      depth: depth + levelOf(child),
      kind: "child",
      bar: childBar(session, key, child, clock),
    };
  };
  return [...layers.reverse().flat(), ...children.map(childTrack)];
}

/**
 * Moving it sets the particle system's start delay.
 * @param {Session} session
 * @param {Key} key
 * @param {Child} child
 * @param {Clock} clock
 * @returns {Bar | undefined}
 */
function childBar(session, key, { span, properties }, { offset, rate }) {
  if (!span) return undefined;
  const given = (/** @type {string} */ path) => properties.find(([it]) => it === path)?.[2];
  const delay = [...key, "properties", "startDelay.scalar"];
  const speed = given("simulationSpeed") ?? 1;
  const shift = ((get(session.values, delay) ?? 0) - (given("startDelay.scalar") ?? 0)) / speed;
  const move = (/** @type {number} */ start) =>
    session.change({ key: delay, value: rounded(Math.max((start - offset) / rate, 0) * speed) });
  const [start, end] = [span[0], span[1] ?? Infinity].map((seconds) => offset + (seconds + shift) * rate);
  return { start, end, repeats: false, move: given("startDelay.scalar") === undefined ? undefined : move };
}

/** In front of the others. @param {Session} session */
export async function addLayer(session) {
  const effect = await pickEffect(session.place.file);
  if (!effect) return;
  const layers = session.values.layers ?? {};
  const name = freeName(stemOf(effect), layers);
  const front = Math.max(-1, ...Object.values(layers).map((layer) => layer.order ?? 0));
  const order = front >= Object.keys(layers).length ? { order: Math.floor(front) + 1 } : {};
  session.change({ key: ["layers", name], value: { effect, ...order } });
  session.selected = ["layers", name];
}

/** The names of a layer and those beside it, the furthest back first. @param {Session} session @param {Key} key */
export function siblingsOf(session, key) {
  const layers = get(session.values, key.slice(0, -1)) ?? {};
  return Object.keys(layers).sort((a, b) => (layers[a].order ?? Infinity) - (layers[b].order ?? Infinity));
}

/**
 * All get an `order`, since those left to their places in the file would shift.
 * @param {Session} session
 * @param {Key} key
 * @param {number} to
 */
export function reorder(session, key, to) {
  const name = key.at(-1) ?? "";
  const names = siblingsOf(session, key)
    .filter((it) => it !== name)
    .toSpliced(to, 0, name);
  session.change(...names.map((it, order) => ({ key: [...key.slice(0, -1), it, "order"], value: order })));
  session.draft.endGesture();
}

/** One that comes from a base or from the effect can only be hidden. @param {Session} session @param {Key} key */
export const isRemovable = (session, key) =>
  get(session.draft.recipe, [...session.home, ...key, "effect"]) !== undefined;

/** What the variants say of it goes too. @param {Session} session @param {Key} key */
export function removeLayer(session, key) {
  const { recipe } = session.draft;
  const variants =
    session.home.length > 0 ? [] : Object.keys(recipe.variants ?? {}).map((name) => ["variants", name, ...key]);
  session.change(...[key, ...variants.filter((it) => get(recipe, it))].map((it) => ({ key: it, value: undefined })));
  session.selected = [];
}

/** @param {Session} session @param {Key} key */
export function toggleShown(session, key) {
  const switched = [...key, "enabled"];
  const value = get(session.values, switched) === false;
  // Showing again what was hidden here leaves no trace.
  const isOurs = key[0] === "layers" && key.length === 2 && isRemovable(session, key);
  session.change({ key: switched, value: value && isOurs ? undefined : value });
  session.draft.endGesture();
}

/** Solo is for looking only, and is never saved. @param {Session} session @param {Key} key */
export function toggleSolo(session, key) {
  const others = session.solo.filter((it) => !same(it, key));
  session.solo = others.length < session.solo.length ? others : [...others, key];
  session.refresh();
}
