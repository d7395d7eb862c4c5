// The picture: one frame, the whole atlas, a cross-fade beside motion vectors, or many bakes at once.

import { lightAt } from "../player/light-drag.js";
import { Playhead } from "../player/playhead.js";
import { percent, within } from "./view.js";

/** @import { Flipbook, Look } from "../player/flipbook.js" */
/** @import { Session } from "./session.js" */

/** The stage's padding, as in style.css. */
const MARGIN = 20;
const TILES = 3;
/** A new bake's first frame stands this long before its others play, so that a dragged slider does not flicker. */
const STILL_MS = 400;
export const ZOOMS = [0.25, 0.5, 1, 2, 4, 8, 16];

export class Stage {
  playhead = new Playhead();
  rate = 1;
  direction = 0;
  /** @type {"play" | "atlas" | "motion" | "variants"} */
  view = "play";
  /** What a drag does, unless the effect decides. @type {"move" | "orbit" | "light" | undefined} */
  tool;
  /** @type {Look} */
  look = { background: "#18181c", alpha: false };
  tiles = false;
  /** With none, it fits. @type {number | undefined} */
  zoom;
  /** Of the picture's middle from the stage's, in pixels. */
  pan = [0, 0];
  /** Where the light is, as fractions of the picture from its top left. */
  lamp = [0.3, 0.3];
  #light = lightAt(this.lamp);
  /** Pixels on the screen to one of the picture. */
  scale = 1;
  /** What each canvas shows. @type {WeakMap<HTMLCanvasElement, string>} */
  #painted = new WeakMap();

  /** Another bake has been opened. @param {boolean} isSameRecipe */
  begin(isSameRecipe) {
    if (isSameRecipe) return;
    Object.assign(this, { playhead: new Playhead(), direction: 0, tool: undefined, zoom: undefined, pan: [0, 0] });
    if (this.view === "variants") this.view = "play";
  }

  /** Vectors and maps cost time, so they are made only while they are on show. */
  wishes() {
    const { playing, position } = this.playhead;
    return {
      vectors: this.view === "motion",
      lit: this.tool === "light",
      direction: this.direction,
      frame: playing ? null : Math.floor(position),
    };
  }

  /** Keeps the point at `anchor` where it is. @param {number} zoom @param {number[]} anchor From the stage's middle. */
  zoomTo(zoom, anchor = [0, 0]) {
    this.pan = this.pan.map((pan, axis) => anchor[axis] - ((anchor[axis] - pan) * zoom) / this.scale);
    this.zoom = this.scale = zoom;
  }

  /** @param {number[]} place */
  shineFrom(place) {
    [this.lamp, this.#light] = [place, lightAt(place)];
  }

  fit() {
    [this.zoom, this.pan] = [undefined, [0, 0]];
  }

  /** @param {Session} session @param {number} now In milliseconds. */
  advance({ scene }, now) {
    if (scene) this.playhead.clip = scene;
    this.direction %= scene?.directions ?? 1;
    this.playhead.smooth = this.view === "motion";
    this.playhead.advance(now, this.rate);
  }

  /** Where the playhead is among an atlas's cells. @param {number} frames Of one direction. */
  cell(frames) {
    return this.direction * frames + Math.min(this.playhead.position, frames - 0.001);
  }

  /**
   * The picture to show, and the place in it.
   * @param {Session} session
   * @returns {[Flipbook | undefined, number]}
   */
  shown({ whole, interim }) {
    if (!interim || (whole && this.view === "atlas")) {
      return [whole?.book, whole ? Math.min(this.cell(whole.book.frames), whole.book.layout.frames - 0.001) : 0];
    }
    const { frames } = this.playhead.clip;
    const [first, wanted] = [this.direction * frames, Math.floor(this.cell(frames))];
    const plays = interim.cells.size >= frames || performance.now() - interim.since > STILL_MS;
    if (!this.playhead.playing) return [interim.cells.get(wanted) ?? interim.still, 0];
    // Playback waits at the last frame that has come.
    for (let cell = wanted; plays && cell >= first; cell--)
      if (interim.cells.has(cell)) return [interim.cells.get(cell), 0];
    return [interim.still, 0];
  }

  /**
   * The size of what is on show, in the picture's pixels, and where the canvas lies in it.
   * @param {Session} session
   * @param {HTMLElement} room
   */
  layout(session, room) {
    const [{ whole }, [book]] = [session, this.shown(session)];
    const isWhole = whole && book === whole.book;
    const cell = isWhole
      ? whole.untrimmed
      : [0, 1].map((axis) => [session.values.frame?.size ?? 256].flat().at(-axis) ?? 256);
    const tiles = this.tiles ? TILES : 1;
    const stored = isWhole ? [book.width, book.height] : cell;
    const size =
      isWhole && this.view === "atlas"
        ? [book.layout.width, book.layout.height]
        : this.tiles
          ? stored.map((it) => it * tiles)
          : cell;
    const count = this.view === "motion" ? 2 : 1;
    const fit = Math.min(
      (room.clientWidth - (count + 1) * MARGIN) / (count * size[0]),
      (room.clientHeight - 2 * MARGIN) / size[1],
    );
    // Whole steps keep enlarged pixels square.
    this.scale = this.zoom ?? Math.max(fit > 4 ? Math.floor(fit) : fit, 0.01);
    const [left, top] = isWhole && size === cell ? whole.offset.map((it, axis) => it / cell[axis]) : [0, 0];
    const [width, height] = size === cell ? stored.map((it, axis) => it / cell[axis]) : [1, 1];
    const isCrisp = this.scale >= 2 && (isWhole || book?.width === cell[0]);
    return {
      sheet: `width: ${Math.floor(size[0] * this.scale)}px; height: ${Math.floor(size[1] * this.scale)}px`,
      canvas: `left: ${percent(left)}; top: ${percent(top)}; width: ${percent(width)}; height: ${percent(height)}; image-rendering: ${isCrisp ? "pixelated" : "auto"}`,
    };
  }

  /**
   * @param {Session} session
   * @param {HTMLCanvasElement} canvas
   * @param {boolean} warp Whether vectors move the frames.
   */
  paint(session, canvas, warp) {
    const [book, position] = this.shown(session);
    if (!book) return this.fill(canvas, "", { width: 1, height: 1 }, [1, 1], () => new ImageData(1, 1));
    book.light = this.tool === "light" ? this.#light : null;
    const { id, columns, rows } = book.layout;
    const stamp = [id, this.view, this.tiles, book.light];
    if (this.view === "atlas") {
      this.fill(canvas, stamp, book, [columns, rows], (cell) => book.show(book.layer(cell), this.look));
    } else {
      let image = /** @type {ImageData | undefined} */ (undefined);
      const layer = () => (this.view === "motion" ? book.between(position, warp) : book.layer(Math.floor(position)));
      this.fill(
        canvas,
        [stamp, position],
        book,
        Array(2).fill(this.tiles ? TILES : 1),
        () => (image ??= book.show(layer(), this.look)),
      );
    }
    if (canvas.dataset.picture !== String(id)) canvas.dataset.picture = String(id);
  }

  /**
   * Fills a canvas with a grid of cells, unless it already shows the same.
   * @param {HTMLCanvasElement} canvas
   * @param {unknown} content What tells one picture from another, the look apart.
   * @param {{ width: number, height: number }} cell
   * @param {number[]} grid
   * @param {(index: number) => ImageData} image
   */
  fill(canvas, content, { width, height }, [columns, rows], image) {
    const stamp = JSON.stringify([content, this.look]);
    if (this.#painted.get(canvas) === stamp) return;
    this.#painted.set(canvas, stamp);
    if (canvas.width !== width * columns) canvas.width = width * columns;
    if (canvas.height !== height * rows) canvas.height = height * rows;
    const context = canvas.getContext("2d");
    for (let index = 0; index < columns * rows; index++) {
      context?.putImageData(image(index), (index % columns) * width, Math.floor(index / columns) * height);
    }
  }

  /** Goes to the frame at a place in the atlas. @param {Flipbook} book @param {number[]} place As fractions. */
  pick({ layout: { columns, rows, frames: all }, frames }, [x, y]) {
    const cell = within(Math.floor(y * rows) * columns + Math.floor(x * columns), 0, all - 1);
    this.direction = Math.floor(cell / frames);
    this.playhead.seek(cell % frames);
  }
}
