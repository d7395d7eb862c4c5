// Lights a frame anew from its maps, as the shaders that flipbake writes for engines do.

import { CURVES, clamp, converter, mix } from "./color.js";

/** @import { Layer, Layout } from "./flipbook.js" */

/**
 * @typedef {object} Light White, with an intensity of 1.
 * @property {number[]} toward A unit vector: right, up, and toward the viewer.
 */

/** As in a recipe's `scene.light`. */
const AMBIENT = 0.15;
/** Where the baked picture is darker than this, its hue gives way to white. */
const DARK = 1e-4;

/**
 * @param {Layer} layer The baked frame, which is changed.
 * @param {Layout} layout
 * @param {Uint8Array} positive The same frame of each map.
 * @param {Uint8Array} negative
 * @param {Light} light
 */
export function lightSixWay(layer, layout, positive, negative, { toward: [right, up, front] }) {
  const { color_space: space, hue: oneHue, ambient } = layout.six_way ?? { color_space: layout.color_space, ambient: 1 };
  const { decoded } = CURVES[space];
  const [toMaps, fromMaps] = [converter(layout.color_space, space), converter(space, layout.color_space)];
  const toward = Float32Array.of(right, up, -front);
  const [baked, hue, glow] = [0, 1, 2].map(() => new Float32Array(3));
  for (let at = 0; at < layer.length; at += 4) {
    const opacity = layout.alpha === "straight" ? positive[at + 3] / 255 : 1;
    if (opacity === 0) continue;
    // What both ends of an axis give is scattered light, and the rest falls off as on a surface.
    let [scattered, facing, squares] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const along = decoded[positive[at + axis]] * opacity;
      const against = decoded[negative[at + axis]] * opacity;
      scattered += Math.min(along, against) * toward[axis] * toward[axis];
      facing += (along - against) * toward[axis];
      squares += Math.max(along, against) ** 2;
      baked[axis] = toMaps(layer[at + axis]) + DARK;
    }
    const lit = scattered + Math.max(facing, 0) + AMBIENT * ambient * Math.sqrt(squares);
    const emission = decoded[negative[at + 3]] * opacity;
    // The baked colour is the glow, and light given back. Where the glow is strong, it hides that hue.
    const brightest = Math.max(baked[0], baked[1], baked[2]);
    for (let c = 0; c < 3; c++) {
      hue[c] = oneHue?.[c] ?? mix(baked[c] / brightest, 1, clamp((4 * emission) / brightest, 1));
      glow[c] = Math.max(baked[c] - hue[c] * Math.max(brightest - emission, 0), DARK);
    }
    const strength = emission / Math.max(glow[0], glow[1], glow[2]);
    for (let c = 0; c < 3; c++) layer[at + c] = fromMaps(hue[c] * lit + glow[c] * strength);
  }
}

/**
 * @param {Layer} layer The baked frame, which is changed.
 * @param {Layout} layout
 * @param {Uint8Array} normals The same frame of each map.
 * @param {Uint8Array | undefined} emission
 * @param {Light} light
 */
export function lightNormals(layer, layout, normals, emission, { toward: [right, up, front] }) {
  const { decoded } = CURVES[layout.color_space];
  const toward = [right, layout.normal?.flip_green ? -up : up, front];
  for (let at = 0; at < layer.length; at += 4) {
    let facing = 0;
    for (let axis = 0; axis < 3; axis++) facing += (normals[at + axis] / 127.5 - 1) * toward[axis];
    for (let c = at; c < at + 3; c++) {
      const own = emission ? Math.min(decoded[emission[c]], layer[c]) : 0;
      layer[c] = own + (layer[c] - own) * (AMBIENT + Math.max(facing, 0));
    }
  }
}
