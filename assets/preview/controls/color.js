// Colours, which a recipe writes as "#rrggbbaa" in sRGB or as a list of numbers.

import { decodeSrgb, encodeSrgb } from "../../player/color.js";
import { current, html, inputOf, nothing, rounded, within } from "../view.js";
import { numberBox, slider } from "./plain.js";

/** @import { Field } from "../field.js" */
/** @import { Json } from "../json.js" */
/** @import { ColorShape } from "../shape.js" */

/**
 * Red, green, blue and alpha, as a list would give them.
 * @param {Json} value
 * @param {ColorShape} shape
 * @returns {number[]}
 */
export function numbersOf(value, { linear }) {
  if (Array.isArray(value)) return [...value, 1].slice(0, 4);
  const digits = /^#([\da-f]+)$/i.exec(String(value).trim())?.[1] ?? "0000";
  const pairs = digits.length <= 4 ? [...digits].map((digit) => digit + digit) : (digits.match(/../g) ?? []);
  const levels = [...pairs, "ff"].slice(0, 4).map((pair) => parseInt(pair, 16) / 255);
  return levels.map((level, at) => (linear && at < 3 ? decodeSrgb(level) : level));
}

/** @param {number[]} numbers */
const intensityOf = (numbers) => Math.max(1, ...numbers.slice(0, 3));

/** `#rrggbbaa`, less any intensity. @param {number[]} numbers @param {ColorShape} shape */
export function hexOf(numbers, { linear }) {
  const levels = numbers.map((it, at) => (at === 3 ? it : (linear ? encodeSrgb : Number)(it / intensityOf(numbers))));
  const bytes = levels.map((it) => Math.round(255 * within(it, 0, 1)));
  return `#${bytes.map((it) => it.toString(16).padStart(2, "0")).join("")}`;
}

/** As text, unless it is too bright for that. @param {number[]} numbers @param {ColorShape} shape */
export function written(numbers, shape) {
  return intensityOf(numbers) > 1 ? numbers.map((it) => rounded(it, 4)) : hexOf(numbers, shape).replace(/ff$/, "");
}

/** @param {Pick<Field, "label" | "value" | "set">} field @param {ColorShape} shape */
export function color({ label, value, set }, shape) {
  const numbers = numbersOf(value, shape);
  const [alpha, intensity] = [numbers[3], intensityOf(numbers)];
  /**
   * @param {number[]} rgb
   * @param {number} gain
   * @param {number} opacity
   */
  const write = (rgb, gain, opacity) => set(written([...rgb.slice(0, 3).map((it) => it * gain), opacity], shape));
  // A clear colour that is picked is meant to show.
  const pick = (/** @type {Event} */ event) =>
    write(numbersOf(inputOf(event).value, shape), intensity, shape.alpha ? alpha || 1 : alpha);
  const fade = (/** @type {number} */ to) => (Array.isArray(value) ? set(numbers.with(3, to)) : write(numbers, 1, to));
  const brighten = (/** @type {number} */ to) => to >= 1 && write(numbers, to / intensity, alpha);
  const opacity = html`<span class="unit" title="Alpha">A</span
    >${slider({ label: `${label} alpha`, value: alpha, set: fade }, [0, 1])}`;
  const gain = html`<span class="unit" title="Intensity">×</span
    >${numberBox({ label: `${label} intensity`, value: rounded(intensity), set: brighten })}`;
  return html`<div class="color">
    <input type="color" aria-label=${label} .value=${current(hexOf(numbers, shape).slice(0, 7))} @input=${pick} />
    ${shape.alpha ? opacity : nothing} ${shape.bright || intensity > 1 ? gain : nothing}
  </div>`;
}
