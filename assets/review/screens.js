// An entry's versions side by side and in step, with their difference.

import { make } from "../player/dom.js";
import { Flipbook, framesOf, MAPS } from "../player/flipbook.js";
import { Playhead } from "../player/playhead.js";
import { difference } from "./difference.js";
import { newest } from "./entries.js";
import { unpack } from "./strip.js";

/** @import { Layout, Look } from "../player/flipbook.js" */
/** @import { Light } from "../player/lighting.js" */
/** @import { Baked, Entry } from "./entries.js" */

/**
 * @typedef {object} Choice What to unpack.
 * @property {string} map `color`, or another to show in its place.
 * @property {boolean} withMaps Whether the colour can then be lit and moved.
 * @property {Layout["alpha"]} [alpha] For a flipbook that does not store its own.
 */

export class Screens {
  playhead = new Playhead();
  direction = 0;
  /** @type {Light | null} */
  light = null;
  /** One for each version, once they are unpacked. @type {(Flipbook | null)[]} */
  #books = [];
  /** The last that was asked for. @type {Choice | null} */
  #choice = null;
  #drawn = "";
  #entry;
  #captions;

  /** @param {Entry} entry */
  constructor(entry) {
    this.#entry = entry;
    const titles = entry.versions.length > 1 ? ["Before", "After", "Difference"] : [""];
    this.canvases = titles.map(() => make("canvas", {}));
    this.#captions = titles.map((title) => make("figcaption", {}, title));
    const figures = titles.map((_, at) => {
      const error = entry.versions[at]?.error;
      const errors = error ? [make("p", { className: "error" }, error)] : [];
      return make("figure", {}, this.canvases[at], this.#captions[at], ...errors);
    });
    this.element = make("div", { className: "screens" }, ...figures);
    const layout = newest(entry)?.layout;
    if (layout) this.playhead.clip = { ...layout, frames: framesOf(layout) };
    this.unload();
  }

  get isUnloaded() {
    return this.#choice === null;
  }

  /** @param {Choice} choice */
  async load(choice) {
    this.#choice = choice;
    const books = await Promise.all(this.#entry.versions.map(({ flipbook }) => open(flipbook, choice)));
    if (this.#choice === choice) [this.#books, this.#drawn] = [books, ""];
  }

  /** Frees its memory. */
  unload() {
    [this.#books, this.#choice] = [[], null];
    for (const canvas of this.canvases) canvas.width = canvas.height = 0;
    delete this.element.dataset.frame;
  }

  /** Does nothing if nothing has changed. @param {Look} look */
  draw(look) {
    const { position } = this.playhead;
    const state = JSON.stringify([position, this.direction, this.light, look]);
    if (state === this.#drawn || this.#books.length === 0) return;
    this.#drawn = state;
    const shown = this.#books.map((book) => book && { book, layer: this.#layerOf(book) });
    const ownLook = this.#choice?.map === "color" ? look : { background: "#000000", alpha: false };
    shown.forEach((each, at) => each && this.#paint(at, each.book.show(each.layer, ownLook)));
    if (shown[0] && shown[1]) {
      const { image, most, fraction } = difference(shown[0], shown[1]);
      this.#paint(2, image);
      const amount = `${Math.ceil(100 * fraction)}% differ, by up to ${most}`;
      this.#captions[2].textContent = most ? amount : "No difference";
    }
    this.element.dataset.frame = String(position);
  }

  /** Its frame at the same fraction of the clip. @param {Flipbook} book */
  #layerOf(book) {
    const { position, clip, smooth } = this.playhead;
    const first = Math.min(this.direction, (book.layout.directions ?? 1) - 1) * book.frames;
    const at = first + (position * book.frames) / clip.frames;
    book.light = this.light;
    return smooth ? book.between(at, true) : book.layer(Math.floor(at));
  }

  /**
   * @param {number} index
   * @param {ImageData} image
   */
  #paint(index, image) {
    const [canvas, { width, height }] = [this.canvases[index], image];
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      const zoom = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
      canvas.classList.toggle("enlarged", zoom >= 2 && this.#entry.shrink === 1);
    }
    canvas.getContext("2d")?.putImageData(image, 0, 0);
  }
}

/**
 * Null if it has no such map.
 * @param {Baked | undefined} baked
 * @param {Choice} choice
 */
async function open(baked, { map, withMaps, alpha }) {
  if (!baked?.strips[map]) return null;
  const { strips, is_guessed: isGuessed } = baked;
  const layout = { ...baked.layout };
  if (isGuessed && alpha) layout.alpha = alpha;
  if (map !== "color") Object.assign(layout, { alpha: "additive", color_space: "gamma" });
  const others = MAPS.filter((other) => withMaps && map === "color" && strips[other]);
  for (const other of MAPS) if (!others.includes(other)) delete layout[other];
  const ids = [map, ...others].map((each) => strips[each]);
  return new Flipbook(layout, await unpack(ids, 4 * layout.width * layout.height));
}
