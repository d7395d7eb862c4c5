// The picture: one frame, the whole atlas, or a cross-fade beside motion vectors.

import { element, find, input, make, whenChanged } from "./dom.js";
import { Playback } from "./playback.js";

/** @import { Flipbook, Look } from "../player/flipbook.js" */

/** The stage's padding and gap, and a caption's height, as in style.css. */
const MARGIN = 16;
const CAPTION = 24;
const TILES = 3;

const picture = find("#picture", HTMLCanvasElement);
const motion = find("#motion", HTMLCanvasElement);
const zoom = find("#zoom", HTMLSelectElement);
const stage = element("stage");
const direction = find("#direction", HTMLSelectElement);

const listDirections = whenChanged((/** @type {number} */ count) => {
  const chosen = Math.max(direction.selectedIndex, 0) % count;
  const angle = (/** @type {number} */ index) => Number(((360 * index) / count).toFixed(1));
  const options = [...Array(count).keys()].map((it) => make("option", {}, `${it}: ${angle(it)}°`));
  direction.replaceChildren(...options);
  Object.assign(direction, { hidden: count === 1, selectedIndex: chosen });
});

/** @param {string} group */
const chosen = (group) => find(`[name="${group}"]:checked`, HTMLInputElement).value;

export class Stage {
  playback = new Playback();
  /** @type {Flipbook | null} */
  flipbook = null;
  /** Shown in the flipbook's place while a newer bake is under way. @type {Flipbook | null} */
  still = null;
  #scale = 1;

  constructor() {
    const useCustom = () => (find('[value="custom"]', HTMLInputElement).checked = true);
    input("custom").onclick = input("custom").oninput = useCustom;
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    picture.onclick = (event) => this.#pick(event);
    const draw = whenChanged(() => this.#draw());
    const arrange = whenChanged(() => this.#arrange());
    /** @param {number} now */
    const tick = (now) => {
      requestAnimationFrame(tick);
      const room = [stage.offsetWidth, stage.offsetHeight, zoom.value];
      this.playback.smooth = this.view === "motion";
      if (this.flipbook) this.playback.clip = { ...this.flipbook.layout, frames: this.flipbook.frames };
      listDirections(this.flipbook?.layout.directions ?? 1);
      this.playback.tick(now);
      const position = this.view === "atlas" ? 0 : this.cell(this.playback.position);
      draw([this.#shown?.layout.id, this.view, this.#look, input("tile").checked, position]);
      const cursor = this.view === "atlas" && [this.flipbook?.layout.id, this.cell(this.playback.position)];
      arrange([room, this.view, picture.width, picture.height, cursor]);
    };
    requestAnimationFrame(tick);
  }

  get view() {
    return chosen("view");
  }

  /** Where a frame of the chosen direction is in the atlas. @param {number} frame */
  cell(frame) {
    return direction.selectedIndex * this.playback.clip.frames + frame;
  }

  get #shown() {
    return this.view === "atlas" ? this.flipbook : (this.still ?? this.flipbook);
  }

  /** @returns {Look} */
  get #look() {
    const background = chosen("background");
    return {
      background: background === "custom" ? input("custom").value : background,
      alpha: input("alpha").checked,
    };
  }

  #draw() {
    const book = this.#shown;
    stage.style.visibility = book ? "" : "hidden";
    element("warped").hidden = this.view !== "motion";
    if (!book) return;
    const look = this.#look;
    const position = Math.min(this.cell(this.playback.position), book.layout.frames - 0.001);
    const tiles = input("tile").checked ? TILES : 1;
    if (this.view === "atlas") {
      const { columns, rows } = book.layout;
      paint(picture, book, columns, rows, (cell) => book.show(book.layer(cell), look));
    } else if (this.view === "motion") {
      element("fitted").textContent = book.layout.motion ? "Motion vectors" : "Fitting vectors…";
      for (const canvas of [picture, motion]) {
        const image = book.show(book.between(position, canvas === motion), look);
        paint(canvas, book, tiles, tiles, () => image);
      }
    } else {
      const image = book.show(book.layer(Math.floor(position)), look);
      paint(picture, book, tiles, tiles, () => image);
    }
    picture.dataset.picture = String(book.layout.id);
  }

  #arrange() {
    const count = this.view === "motion" ? 2 : 1;
    const fit = Math.min(
      (stage.offsetWidth - (count + 1) * MARGIN) / (count * picture.width),
      (stage.offsetHeight - 2 * MARGIN - (count - 1) * CAPTION) / picture.height,
    );
    // Whole steps keep enlarged pixels square.
    this.#scale = Number(zoom.value) || (fit > 2 ? Math.floor(fit) : fit);
    for (const canvas of [picture, motion]) {
      canvas.style.width = `${Math.floor(picture.width * this.#scale)}px`;
      canvas.classList.toggle("enlarged", this.#scale >= 2);
    }
    const cursor = element("cursor");
    cursor.hidden = this.view !== "atlas";
    if (!this.flipbook || cursor.hidden) return;
    const { columns, rows } = this.flipbook.layout;
    const frame = this.cell(this.playback.position);
    Object.assign(cursor.style, {
      left: `${(100 * (frame % columns)) / columns}%`,
      top: `${(100 * Math.floor(frame / columns)) / rows}%`,
      width: `${100 / columns}%`,
      height: `${100 / rows}%`,
    });
  }

  /** A click on a cell of the atlas goes to its frame. @param {MouseEvent} event */
  #pick(event) {
    if (this.view !== "atlas" || !this.flipbook) return;
    const { columns, rows } = this.flipbook.layout;
    const column = Math.floor((event.offsetX / picture.clientWidth) * columns);
    const row = Math.floor((event.offsetY / picture.clientHeight) * rows);
    const [cell, { frames }] = [row * columns + column, this.flipbook];
    direction.selectedIndex = Math.min(Math.floor(cell / frames), direction.length - 1);
    this.playback.seek(cell - this.cell(0));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const steps = [...zoom.options].map((option) => Number(option.value)).filter(Boolean);
    const next =
      event.deltaY < 0
        ? steps.find((step) => step > this.#scale)
        : steps.findLast((step) => step < this.#scale);
    if (next) zoom.value = String(next);
  }
}

/**
 * Fills a canvas with a grid of cells.
 * @param {HTMLCanvasElement} canvas
 * @param {{ width: number, height: number }} cell
 * @param {number} columns
 * @param {number} rows
 * @param {(index: number) => ImageData} image
 */
function paint(canvas, { width, height }, columns, rows, image) {
  if (canvas.width !== width * columns) canvas.width = width * columns;
  if (canvas.height !== height * rows) canvas.height = height * rows;
  const context = canvas.getContext("2d");
  for (let index = 0; index < columns * rows; index++) {
    const [x, y] = [index % columns, Math.floor(index / columns)];
    context?.putImageData(image(index), x * width, y * height);
  }
}
