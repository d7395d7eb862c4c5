// What every part of the page draws with. Text reaches the page only as lit-html's text nodes.

import { Directive, directive } from "./vendor/directive.js";
import { html, noChange, nothing, render, svg } from "./vendor/lit-html.js";

export { html, nothing, render, svg };

/** @typedef {unknown} View Anything that lit-html renders. */

let draw = () => {};
let isDue = false;

/** @param {() => void} page */
export function drawWith(page) {
  draw = page;
}

/** Brings the page up to date, once the present task has made all its changes. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** A handler that redraws after `action`. @template {unknown[]} A @param {(...args: A) => unknown} action */
export function acting(action) {
  return (/** @type {A} */ ...args) => {
    action(...args);
    redraw();
  };
}

/** The box that is being typed in, whose text must be left alone. @type {EventTarget | null} */
let typedIn = null;
addEventListener("input", ({ target }) => (typedIn = target), true);
for (const type of ["change", "focusout"]) addEventListener(type, dropTyping);

/** Lets the box that is being typed in show a change from elsewhere. */
export function dropTyping() {
  typedIn = null;
}

/** Commits what is being typed, as leaving its box would. */
export function finishTyping() {
  typedIn?.dispatchEvent(new Event("change", { bubbles: true }));
}

/** For an input's property: it is put right even if the user has changed it, but not under their fingers. */
export const current = directive(
  class extends Directive {
    /** @param {unknown} value */
    render(value) {
      return value;
    }

    /** @param {any} part @param {unknown[]} values */
    update({ element, name }, [value]) {
      const isTyped = element === typedIn && element.matches("[type=number], [type=text], [type=color]");
      if (!isTyped && element[name] !== value) element[name] = value;
      return noChange;
    }
  },
);

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** A number with no more digits than matter. @param {number} value */
export const rounded = (value, digits = 3) => Number(value.toFixed(digits));

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const within = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {number} fraction */
export const percent = (fraction) => `${rounded(100 * fraction)}%`;

/**
 * Follows a pointer from its press until it is let go. A click with a shaky hand is no drag.
 * @param {PointerEvent} press
 * @param {(right: number, down: number, event: PointerEvent) => void} move In pixels from the press.
 * @param {() => void} [end]
 */
export function drag(press, move, end) {
  const SLACK = 3;
  const done = new AbortController();
  let hasMoved = false;
  press.stopPropagation();
  addEventListener(
    "pointermove",
    (event) => {
      const [right, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
      hasMoved ||= Math.hypot(right, down) >= SLACK;
      if (hasMoved) move(right, down, event);
      redraw();
    },
    done,
  );
  const stop = acting(() => [done.abort(), end?.()]);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, stop, done);
}

const ICONS = {
  add: "M8 3v10M3 8h10",
  back: "M4 3v10M12 3 6 8l6 5z",
  close: "m4 4 8 8m0-8-8 8",
  dots: "M8 3.5v.5M8 7.75v.5M8 12v.5",
  down: "m4 6 4 4 4-4",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  folder: "M2 4h4l1.5 2H14v7H2z",
  forward: "M12 3v10M4 3l6 5-6 5z",
  lock: "M4 7h8v6H4zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  pause: "M5 3v10M11 3v10",
  play: "m5 3 8 5-8 5z",
  redo: "m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9",
  right: "m6 4 4 4-4 4",
  solo: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  up: "m4 10 4-4 4 4",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/**
 * One that is off stays focusable, so that using it up does not drop the keyboard's place.
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ off?: boolean, pressed?: boolean }} state
 */
export function iconButton(name, label, action, { off = false, pressed } = {}) {
  const click = acting(() => off || action());
  return html`<button
    class="tool"
    aria-label=${label}
    title=${label}
    aria-disabled=${off}
    aria-pressed=${pressed ?? nothing}
    @click=${click}
  >
    ${icon(name)}
  </button>`;
}
