// A light that is dragged over a picture.

/** @import { Light } from "./lighting.js" */

/** How far from the middle, in half pictures, the light stands beside the effect. */
const RIM = 0.75;

/**
 * The light at a place in the picture. In the middle it is in front, and past the rim behind.
 * @param {number} right From -1 to 1.
 * @param {number} up
 * @returns {Light}
 */
export function lightAt(right, up) {
  const reach = Math.hypot(right, up);
  const angle = Math.min(reach / RIM, 2) * (Math.PI / 2);
  const across = reach > 0 ? Math.sin(angle) / reach : 0;
  return { toward: [right * across, up * across, Math.cos(angle)] };
}

/**
 * Calls `move` while a pointer is pressed on `element`, with the light and with its place in
 * fractions of the element from the top left. A press is left alone unless `isOn` says yes.
 * @param {HTMLElement} element
 * @param {(light: Light, place: number[]) => void} move
 * @param {() => boolean} isOn
 */
export function dragLight(element, move, isOn) {
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (!element.hasPointerCapture(event.pointerId) || !isOn()) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
    move(lightAt(2 * x - 1, 1 - 2 * y), [x, y]);
  };
  element.addEventListener("pointermove", follow);
  element.addEventListener("pointerdown", (event) => {
    if (isOn()) element.setPointerCapture(event.pointerId);
    follow(event);
  });
}
