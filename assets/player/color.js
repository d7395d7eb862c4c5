// Stored levels, light, and the way from one to the other.

/** @typedef {"linear" | "gamma"} Space */

/** Fine enough that every stored level survives the round trip. */
const LEVELS = 65535;

/** @param {number} stored */
export const decodeSrgb = (stored) => (stored <= 0.04045 ? stored / 12.92 : ((stored + 0.055) / 1.055) ** 2.4);
/** @param {number} light */
export const encodeSrgb = (light) => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);

/** Between an 8-bit level and a value in one space. */
class Curve {
  #encoded;

  /**
   * @param {(stored: number) => number} decode
   * @param {(light: number) => number} encode
   */
  constructor(decode, encode) {
    /** By level. */
    this.decoded = new Float32Array(256).map((_, level) => decode(level / 255));
    this.#encoded = new Uint8ClampedArray(LEVELS + 1).map((_, level) => 255 * encode(level / LEVELS));
  }

  /** The nearest level. @param {number} value */
  encode(value) {
    return this.#encoded[(clamp(value, 1) * LEVELS + 0.5) | 0];
  }
}

export const CURVES = {
  gamma: new Curve(Number, Number),
  linear: new Curve(decodeSrgb, encodeSrgb),
};

/**
 * Takes a value to the one in another space that looks the same.
 * @param {Space} from
 * @param {Space} to
 * @returns {(value: number) => number}
 */
export function converter(from, to) {
  const [source, { decoded }] = [CURVES[from], CURVES[to]];
  return from === to ? (value) => value : (value) => decoded[source.encode(value)];
}

/** @param {string} hex `#rrggbb` */
export function bytesOf(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

/**
 * @param {number} value
 * @param {number} most
 */
export function clamp(value, most) {
  return value < 0 ? 0 : value > most ? most : value;
}

/**
 * @param {number} a
 * @param {number} b
 * @param {number} fraction
 */
export function mix(a, b, fraction) {
  return a + (b - a) * fraction;
}
