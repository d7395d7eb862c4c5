// A light that is dragged over a picture.

import { placeIn } from "./dom.js";

/** @import { Light } from "./lighting.js" */

/** How far from the middle, in half pictures, the light stands beside the effect. */
const RIM = 0.75;

/**
 * The light at a place in the picture. In the middle it is in front, and past the rim behind.
 * @param {number[]} place As fractions from the top left.
 * @returns {Light}
 */
export function lightAt([x, y]) {
  const [right, up] = [2 * x - 1, 1 - 2 * y];
  const reach = Math.hypot(right, up);
  const angle = Math.min(reach / RIM, 2) * (Math.PI / 2);
  const across = reach > 0 ? Math.sin(angle) / reach : 0;
  return { toward: [right * across, up * across, Math.cos(angle)] };
}

/**
 * Calls `move` while a pointer is pressed on `element`. A press is left alone unless `isOn` says yes.
 * @param {HTMLElement} element
 * @param {(light: Light) => void} move
 * @param {() => boolean} isOn
 */
export function dragLight(element, move, isOn) {
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (!element.hasPointerCapture(event.pointerId) || !isOn()) return;
    move(lightAt(placeIn(event, element.getBoundingClientRect())));
  };
  element.addEventListener("pointermove", follow);
  element.addEventListener("pointerdown", (event) => {
    if (isOn()) element.setPointerCapture(event.pointerId);
    follow(event);
  });
}
