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
  const space = layout.positive?.color_space ?? layout.color_space;
  const { decoded } = CURVES[space];
  const [toMaps, fromMaps] = [converter(layout.color_space, space), converter(space, layout.color_space)];
  const [toward, baked] = [Float32Array.of(right, up, -front), new Float32Array(3)];
  for (let at = 0; at < layer.length; at += 4) {
    const opacity = layout.alpha === "straight" ? positive[at + 3] / 255 : 1;
    if (opacity === 0) continue;
    // What both ends of an axis give is scattered light, and the rest falls off as on a surface.
    let [scattered, facing, sum] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const along = decoded[positive[at + axis]] * opacity;
      const against = decoded[negative[at + axis]] * opacity;
      scattered += Math.min(along, against) * toward[axis] * toward[axis];
      facing += (along - against) * toward[axis];
      sum += along + against;
      baked[axis] = toMaps(layer[at + axis]);
    }
    const lit = scattered + Math.max(facing, 0) + AMBIENT * Math.min((sum * 2) / 3, positive[at + 3] / 255);
    const emission = decoded[negative[at + 3]] * opacity;
    const brightest = Math.max(baked[0], baked[1], baked[2]) + DARK;
    const glowing = clamp((4 * emission) / brightest, 1);
    const reflected = Math.max(brightest - emission, 0);
    for (let c = 0; c < 3; c++) {
      const hue = mix((baked[c] + DARK) / brightest, 1, glowing);
      layer[at + c] = fromMaps(hue * lit + Math.max(baked[c] - hue * reflected, 0));
    }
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
