// The bake that is open: its draft, and all that the server has said about it.

import { Flipbook } from "../player/flipbook.js";
import { apply, difference, get, put, same, startsWith } from "./json.js";
import { messages } from "./server.js";
import { redraw } from "./view.js";

/** @import { Draft } from "./draft.js" */
/** @import { Change, Json, Key } from "./json.js" */
/** @import { Message, Outline, Parameter, Place, Scene } from "./server.js" */

/** The longer side of the coarse picture, until a bake has been timed, and the least that it gets. */
const [FIRST_SIDE, LEAST_SIDE] = [128, 48];
/** What one frame may take while a slider is dragged. */
const QUICK_SECONDS = 0.02;
/** A newer change waits this long at most for the picture of the one before. */
const PATIENCE_MS = 1000;

let pictures = 0;

/** @param {Message} message */
export const flipbookOf = ({ layout, pixels }) => new Flipbook({ ...layout, id: pictures++ }, pixels);

export class Session {
  name = "";
  /** @type {(Omit<Place, "file"> & { name: string })[]} */
  bakes = [];
  /** @type {{ key: Key, reason: string }[]} */
  locks = [];
  /** @type {Outline | undefined} */
  outline;
  /** The outline whose textures have been loaded. @type {Outline | undefined} */
  loaded;
  /** @type {Scene | undefined} */
  scene;
  /**
   * The last whole bake.
   * @type {{ book: Flipbook, scene?: Scene, stamp: string, seconds: number, untrimmed: number[], offset: number[] } |
   *   undefined}
   */
  whole;
  /**
   * What has come of a newer one.
   * @type {{ still: Flipbook, since: number, cells: Map<number, Flipbook> } | undefined}
   */
  interim;
  /** The fraction that is shaded, while baking. @type {number | undefined} */
  progress;
  /** The fraction of a fluid's steps that are taken, while it is simulated. @type {number | undefined} */
  simulated;
  /** @type {string[] | undefined} */
  findings;
  error = "";
  /** The layer or child whose controls are on show. @type {Key} */
  selected = [];
  /** @type {Key[]} */
  solo = [];

  /** The values in use, and the draft that the server found them in. @type {{ values: Json, recipe: Json }} */
  #described = { values: {}, recipe: {} };
  #side = FIRST_SIDE;
  #request = new AbortController();
  /** Set from a request until its first picture. @type {ReturnType<typeof setTimeout> | undefined} */
  #waiting;
  #isStale = false;
  #isClosed = false;

  /**
   * @param {Place} place
   * @param {Draft} draft
   * @param {() => object} wishes What the stage wants to see, as in src/cli/preview/show.rs.
   */
  constructor(place, draft, wishes) {
    this.place = place;
    this.draft = draft;
    this.wishes = wishes;
  }

  /** If not, it is a built-in or an effect's file, and saving makes a recipe for it. */
  get isRecipe() {
    return /\.toml$/i.test(this.place.file);
  }

  /** Where changes go in the recipe. */
  get home() {
    return this.place.variant === null ? [] : ["variants", this.place.variant];
  }

  /** What is in use for each key, with the changes that the server has yet to answer. @returns {Json} */
  get values() {
    const [before, now] = [this.#described.recipe, this.draft.recipe].map((it) => get(it, this.home) ?? {});
    return apply(this.#described.values, difference(before, now));
  }

  /** Why a key cannot be changed. @param {Key} key */
  lockOn(key) {
    return this.locks.find((lock) => startsWith(key, lock.key))?.reason;
  }

  /** @param {Change[]} changes By keys of the open bake. */
  change(...changes) {
    const free = changes.filter(({ key }) => !this.lockOn(key));
    const placed = free.map(({ key, value }) => ({ key: [...this.home, ...key], value }));
    // A change must not bring back a variant that was renamed in an editor.
    const isGone = this.bakes.length > 0 && !this.bakes.some(({ variant }) => variant === this.place.variant);
    this.edit((draft) => draft.change(placed, isGone ? this.home.length : 0));
  }

  /** @param {(draft: Draft) => void} action */
  edit(action) {
    const before = this.draft.edits;
    action(this.draft);
    if (!same(before, this.draft.edits)) this.refresh();
    redraw();
  }

  /** Asks for the draft's picture. While a slider is dragged, each request waits for the one before to show. */
  refresh() {
    this.#isStale = true;
    if (this.#waiting === undefined && !this.#isClosed) this.#ask();
  }

  close() {
    this.#isClosed = true;
    this.#request.abort();
  }

  async #ask() {
    this.#isStale = false;
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const goOn = () => {
      if (signal.aborted) return;
      clearTimeout(this.#waiting);
      this.#waiting = undefined;
      if (this.#isStale) this.#ask();
    };
    this.#waiting = setTimeout(goOn, PATIENCE_MS);
    [this.progress, this.simulated] = [0, undefined];
    const [{ edits }, read] = [this.draft, this.draft.reader()];
    const shown = this.findings && this.whole?.stamp;
    const asked = { draft: { ...this.place, edits }, solo: this.solo, side: this.#side, shown, ...this.wishes() };
    try {
      for await (const message of messages("show", asked, signal)) {
        if (message.is === "saved") read(message.written);
        else this.#take(message, edits);
        if (message.is !== "frame") redraw();
        if (message.is === "still") goOn();
      }
    } catch {
      // Either a newer request has replaced it, or the listing will report a server that has gone.
    }
    if (!signal.aborted) this.progress = this.simulated = undefined;
    goOn();
    redraw();
  }

  /** @param {Message} message @param {Change[]} edits Those that were sent. */
  #take(message, edits) {
    switch (message.is) {
      case "bakes":
        return void ({ name: this.name, bakes: this.bakes, locks: this.locks } = /** @type {Json} */ (message));
      case "job":
        this.outline = message.outline;
        this.#described = {
          values: completed(message.values, message.outline),
          recipe: apply(this.draft.written, edits),
        };
        return this.#forgetWhatIsGone();
      case "scene":
        return void ([this.scene, this.loaded] = [message.scene, this.outline]);
      case "still":
        this.interim = { still: flipbookOf(message), since: performance.now(), cells: new Map() };
        return void (this.error = "");
      case "frame":
        return void this.interim?.cells.set(message.cell, flipbookOf(message));
      case "simulating":
        return void (this.simulated = message.fraction);
      case "progress":
        return void (this.progress = message.fraction);
      case "flipbook": {
        const { stamp, seconds, untrimmed, offset, layout } = message;
        const quick = Math.max(...untrimmed) * Math.sqrt((QUICK_SECONDS * layout.frames) / Math.max(seconds, 1e-3));
        this.#side = Math.round(Math.max(quick, LEAST_SIDE));
        this.whole = { book: flipbookOf(message), scene: this.scene, stamp, seconds, untrimmed, offset };
        return void (this.interim = this.findings = undefined);
      }
      case "unchanged":
        return void ([this.scene, this.loaded, this.interim, this.error] = [
          this.whole?.scene,
          this.outline,
          undefined,
          "",
        ]);
      case "findings":
        return void (this.findings = message.findings);
      case "error":
        return void (this.error = message.text);
    }
  }

  #forgetWhatIsGone() {
    const { values } = this;
    const exists = (/** @type {Key} */ key) => get(values, key) !== undefined;
    if (!exists(this.selected)) this.selected = [];
    if (this.solo.every(exists)) return;
    this.solo = this.solo.filter(exists);
    this.refresh();
  }
}

/** Each name once. @param {Parameter[][]} materials */
export function parametersOf(materials) {
  const all = materials.flat();
  const firsts = new Map(all.toReversed().map((it) => [it.name, it]));
  return all.filter((it) => firsts.get(it.name) === it);
}

/**
 * The values, with those that the shaders and a prefab give.
 * @param {Json} values
 * @param {Outline} outline
 * @returns {Json}
 */
function completed(values, { materials, children, layers }) {
  const params = (/** @type {Parameter[][]} */ of) =>
    Object.fromEntries(parametersOf(of).map((it) => [it.name, it.value]));
  let all = put(values, ["params"], { ...values.params, ...params(materials) });
  for (const { key, enabled, position, rotation, scale, properties, materials: own } of children) {
    all = put(all, ["children", key], {
      ...{ enabled, position, rotation, scale, ...get(values, ["children", key]) },
      properties: Object.fromEntries(properties.map(([path, , value]) => [path, value])),
      params: params(own.map((at) => materials[at])),
    });
  }
  for (const { name, outline } of layers) all = put(all, ["layers", name], completed(all.layers[name], outline));
  return all;
}

/**
 * What goes with the key of a layer or a child.
 * @param {Key} key
 * @param {Outline} [outline]
 * @param {Scene} [scene]
 * @returns {{ outline?: Outline, scene?: Scene, size?: number[], child?: import("./server.js").Child }}
 */
export function partAt([table, name, ...rest], outline, scene) {
  if (table === "children") return { outline, scene, child: outline?.children.find(({ key }) => key === name) };
  if (table !== "layers") return { outline, scene };
  const at = outline?.layers.findIndex((layer) => layer.name === name) ?? -1;
  return { size: scene?.layers[at]?.size, ...partAt(rest, outline?.layers[at]?.outline, scene?.layers[at]?.scene) };
}
