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
  const {
    color_space: space,
    hue: oneHue,
    ambient,
  } = layout.six_way ?? { color_space: layout.color_space, ambient: 1 };
  const { decoded } = CURVES[space];
  const [toMaps, fromMaps] = [converter(layout.color_space, space), converter(space, layout.color_space)];
  const toward = Float32Array.of(right, up, -front);
  const [along, against, baked, hue, glow] = Array.from({ length: 5 }, () => new Float32Array(3));
  for (let at = 0; at < layer.length; at += 4) {
    const opacity = layout.alpha === "straight" ? positive[at + 3] / 255 : 1;
    if (opacity === 0) continue;
    for (let c = 0; c < 3; c++) {
      along[c] = decoded[positive[at + c]] * opacity;
      against[c] = decoded[negative[at + c]] * opacity;
      baked[c] = toMaps(layer[at + c]) + DARK;
    }
    const lit = givenBack(along, against, toward, AMBIENT * ambient);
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
 * What both ends of an axis give is scattered light. The rest falls off as on a surface, or where
 * much is scattered, as in smoke, halfway to a plain mix of the sides.
 * @param {Float32Array} along Right, top and back.
 * @param {Float32Array} against
 * @param {Float32Array} toward
 * @param {number} ambient
 */
function givenBack(along, against, toward, ambient) {
  let [scattered, surface, plain, dimmer, brighter, squares] = [0, 0, 0, 0, DARK, 0];
  for (let axis = 0; axis < 3; axis++) {
    const least = Math.min(along[axis], against[axis]);
    const most = Math.max(along[axis], against[axis]);
    const facing = (along[axis] - against[axis]) * toward[axis];
    scattered += least * toward[axis] ** 2;
    surface += facing;
    plain += Math.max(facing, 0) * Math.abs(toward[axis]);
    dimmer += least;
    brighter += most;
    squares += most ** 2;
  }
  const direct = mix(Math.max(surface, 0), plain, Math.min((3 * dimmer) / brighter, 0.5));
  return scattered + direct + ambient * Math.sqrt(squares);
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
