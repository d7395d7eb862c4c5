// Plays an atlas as an engine would. It is done here, and not by the canvas, because a canvas
// blends in gamma space and loses light that is stored under zero alpha.

import { CURVES, bytesOf, clamp, mix } from "./color.js";
import { lightNormals, lightSixWay } from "./lighting.js";

/** @import { Space } from "./color.js" */
/** @import { Light } from "./lighting.js" */

/**
 * @typedef {object} Layout An atlas's size, and its `meta.flipbook`.
 * @property {number} id
 * @property {number} width
 * @property {number} height
 * @property {number} columns
 * @property {number} rows
 * @property {number} frames Of all directions.
 * @property {number} [directions]
 * @property {number} [frames_per_direction]
 * @property {number} fps
 * @property {boolean} loop
 * @property {"straight" | "premultiplied" | "additive"} alpha
 * @property {Space} color_space
 * @property {{ flip_green?: boolean }} [normal]
 * @property {object} [emission]
 * @property {object} [positive]
 * @property {object} [negative]
 * @property {{ color_space: Space, hue?: number[], ambient: number }} [six_way]
 * @property {{ scale: number, flip_green?: boolean, cell?: number[] }} [motion] `cell` is the size
 *   that the vectors are fractions of, if the frames are no longer trimmed to it.
 *
 * @typedef {Float32Array} Layer Premultiplied, in the blending space: light in RGB, coverage in A.
 *
 * @typedef {object} Look
 * @property {string} background `#rrggbb` or `checker`.
 * @property {boolean} alpha Show coverage alone.
 */

/** The maps that may follow the colour, in the order of `scene::Map`. */
export const MAPS = /** @type {const} */ (["normal", "emission", "positive", "negative", "motion"]);

const CHECKER = { side: 8, light: [204, 204, 204], dark: [136, 136, 136] };

/** Of one direction. @param {Layout} layout */
export const framesOf = (layout) => layout.frames_per_direction ?? layout.frames;

export class Flipbook {
  /** The two frames that were blended last. @type {Map<number, Layer>} */
  #layers = new Map();
  /** @type {Light | null} */
  #light = null;
  /** @type {Map<string, Uint8Array>} */
  #atlases;

  /**
   * @param {Layout} layout
   * @param {Uint8Array} bytes The colour atlas, then one of the same size for each of its `MAPS`.
   */
  constructor(layout, bytes) {
    this.layout = layout;
    this.frames = framesOf(layout);
    this.width = layout.width / layout.columns;
    this.height = layout.height / layout.rows;
    this.curve = CURVES[layout.color_space];
    this.mixed = new Float32Array(this.width * this.height * 4);
    /** Whether `light` changes it. */
    this.isLit = Boolean(layout.positive ?? layout.normal);
    const [maps, size] = [["color", ...MAPS.filter((map) => layout[map])], layout.width * layout.height * 4];
    this.#atlases = new Map(maps.map((map, at) => [map, bytes.subarray(at * size, (at + 1) * size)]));
  }

  get light() {
    return this.#light;
  }

  /** Null shows it as it was baked. */
  set light(light) {
    if (light !== this.#light) this.#layers.clear();
    this.#light = light;
  }

  /**
   * One frame of a map, as it is stored. It is empty if there is no such map.
   * @param {string} map
   * @param {number} frame
   */
  cell(map, frame) {
    const [atlas, { columns, width }, row] = [this.#atlases.get(map), this.layout, this.width * 4];
    if (!atlas) return new Uint8Array();
    const cell = new Uint8Array(row * this.height);
    const corner = Math.floor(frame / columns) * this.height * width * 4 + (frame % columns) * row;
    for (let y = 0, from = corner; y < this.height; y++, from += width * 4) {
      cell.set(atlas.subarray(from, from + row), y * row);
    }
    return cell;
  }

  /** @param {number} frame */
  layer(frame) {
    const kept = this.#layers.get(frame);
    if (kept) return kept;
    const [colors, { decoded }] = [this.cell("color", frame), this.curve];
    const [straight, additive] = ["straight", "additive"].map((mode) => mode === this.layout.alpha);
    const layer = new Float32Array(colors.length);
    for (let at = 0; at < colors.length; at += 4) {
      const alpha = colors[at + 3] / 255;
      const weight = straight ? alpha : 1;
      for (let c = at; c < at + 3; c++) layer[c] = decoded[colors[c]] * weight;
      layer[at + 3] = additive ? 0 : alpha;
    }
    this.#relight(layer, frame);
    this.#layers = new Map([...this.#layers, /** @type {const} */ ([frame, layer])].slice(-2));
    return layer;
  }

  /**
   * @param {Layer} layer
   * @param {number} frame
   */
  #relight(layer, frame) {
    const { layout, light } = this;
    if (light && layout.positive) {
      lightSixWay(layer, layout, this.cell("positive", frame), this.cell("negative", frame), light);
    } else if (light && layout.normal) {
      lightNormals(layer, layout, this.cell("normal", frame), layout.emission && this.cell("emission", frame), light);
    }
  }

  /**
   * The picture between two frames. With `warp`, each is first moved along its vectors.
   * @param {number} position
   * @param {boolean} warp
   */
  between(position, warp) {
    const frame = Math.floor(position);
    const afterLast = this.layout.loop ? frame + 1 - this.frames : frame;
    const next = (frame + 1) % this.frames ? frame + 1 : afterLast;
    const fraction = next === frame ? 0 : position - frame;
    const scale = warp ? (this.layout.motion?.scale ?? 0) : 0;
    this.mixed.fill(0);
    this.#add(frame, 1 - fraction, -fraction * scale);
    this.#add(next, fraction, (1 - fraction) * scale);
    return this.mixed;
  }

  /**
   * Adds a frame to the mix, read `reach` times its stored vectors away.
   * @param {number} frame
   * @param {number} weight
   * @param {number} reach
   */
  #add(frame, weight, reach) {
    const { mixed, width, height } = this;
    const layer = this.layer(frame);
    if (reach === 0) {
      for (let at = 0; at < mixed.length; at++) mixed[at] += layer[at] * weight;
      return;
    }
    const vectors = this.cell("motion", frame);
    const { cell: [across, down] = [width, height], flip_green: isFlipped } = this.layout.motion ?? {};
    // Rows run down.
    const [redReach, greenReach] = [reach * across, (isFlipped ? reach : -reach) * down];
    for (let y = 0, to = 0; y < height; y++) {
      for (let x = 0; x < width; x++, to += 4) {
        const u = clamp(x + (vectors[to] / 127.5 - 1) * redReach, width - 1);
        const v = clamp(y + (vectors[to + 1] / 127.5 - 1) * greenReach, height - 1);
        const left = Math.floor(u);
        const top = Math.floor(v);
        const right = u > left ? 4 : 0;
        const below = v > top ? width * 4 : 0;
        for (let c = 0, at = (top * width + left) * 4; c < 4; c++, at++) {
          const upper = mix(layer[at], layer[at + right], u - left);
          const lower = mix(layer[at + below], layer[at + below + right], u - left);
          mixed[to + c] += mix(upper, lower, v - top) * weight;
        }
      }
    }
  }

  /**
   * Lays a layer over the background.
   * @param {Layer} layer
   * @param {Look} look
   */
  show(layer, look) {
    const { width, height, curve } = this;
    const squares =
      look.background === "checker"
        ? [CHECKER.light, CHECKER.dark]
        : [bytesOf(look.background), bytesOf(look.background)];
    const behind = squares.map((color) => color.map((level) => curve.decoded[level]));
    const image = new ImageData(width, height);
    const { data } = image;
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at += 4) {
        const under = behind[((x / CHECKER.side) ^ (y / CHECKER.side)) & 1];
        const coverage = layer[at + 3];
        for (let c = 0; c < 3; c++) {
          const light = layer[at + c] + (1 - coverage) * under[c];
          data[at + c] = look.alpha ? coverage * 255 : curve.encode(light);
        }
        data[at + 3] = 255;
      }
    }
    return image;
  }
}
