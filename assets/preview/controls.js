// A row of inputs for each of the shader's Properties.

import { element, make, whenChanged } from "./dom.js";
import { bytesOf } from "../player/color.js";

/**
 * @import { Control } from "./server.js"
 *
 * One input: how it shows a value, and what it makes of the value when it is moved.
 * @typedef {object} Field
 * @property {HTMLInputElement | HTMLSelectElement} input
 * @property {(value: number[]) => void} show
 * @property {(value: number[]) => number[]} read
 */

/** @param {number} value */
const tidy = (value) => Number(value.toPrecision(6));

/**
 * An input for one component of the value.
 * @param {Field["input"]} input
 * @param {number} index
 * @returns {Field}
 */
function component(input, index = 0) {
  return {
    input,
    show: (value) => (input.value = String(tidy(value[index]))),
    read: (value) => value.with(index, tidy(parseFloat(input.value))),
  };
}

/** @param {Control} control */
function numberFields({ kind, range, saved }) {
  const box = component(make("input", { type: "number", step: kind === "integer" ? "1" : "any" }));
  // A plain Float has no range of its own, so its slider spans the neighbourhood of its value.
  const reach = Math.max(2 * Math.abs(saved[0]), kind === "integer" ? 20 : 1);
  const [min, max] = (range ?? [saved[0] < 0 ? -reach : 0, reach]).toSorted((a, b) => a - b);
  const step = kind === "integer" ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100));
  const limits = { min: String(tidy(min)), max: String(tidy(max)), step: String(step) };
  return [component(make("input", { type: "range", ...limits })), box];
}

/**
 * A picker and alpha. An HDR colour is the picker's times an intensity.
 * @param {Control} control
 * @returns {Field[]}
 */
function colorFields({ kind, linear }) {
  const picker = make("input", { type: "color" });
  const alpha = make("input", { type: "range", min: "0", max: "1", step: "0.01", title: "Alpha" });
  const box = make("input", { type: "number", min: "0", step: "any", title: "Intensity" });
  /** @param {number[]} value */
  const intensity = (value) => Math.max(1, ...value.slice(0, 3));
  /** @param {number} x */
  const encode = (x) => (!linear ? x : x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055);
  /** @param {number} x */
  const decode = (x) => (!linear ? x : x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
  /** @param {number} level */
  const hex = (level) => Math.round(encode(Math.max(level, 0)) * 255).toString(16).padStart(2, "0");
  /** @param {number[]} value */
  const read = (value) => {
    const gain = parseFloat(box.value);
    return [...bytesOf(picker.value).map((level) => decode(level / 255) * gain), value[3]];
  };
  /** @param {number[]} value */
  const show = (value) => {
    const levels = value.slice(0, 3).map((level) => hex(level / intensity(value)));
    picker.value = `#${levels.join("")}`;
    box.value = String(tidy(intensity(value)));
  };
  const fields = [{ input: picker, show, read }, component(alpha, 3)];
  return kind === "hdr_color" ? [...fields, { input: box, show: () => {}, read }] : fields;
}

/**
 * @param {Control} control
 * @returns {Field[]}
 */
function fieldsOf(control) {
  switch (control.kind) {
    case "number":
    case "integer":
      return numberFields(control);
    case "color":
    case "hdr_color":
      return colorFields(control);
    case "vector":
      return [..."xyzw"].map((title, index) =>
        component(make("input", { type: "number", step: "any", title }), index),
      );
    case "choice": {
      const options = control.choices.map(([label, value]) => new Option(label, String(value)));
      return [component(make("select", {}, ...options))];
    }
    case "toggle": {
      const input = make("input", { type: "checkbox" });
      const read = (/** @type {number[]} */ value) => value.with(0, Number(input.checked));
      return [{ input, show: ([on]) => (input.checked = on !== 0), read }];
    }
    case "fixed":
      return [];
  }
}

/** @typedef {(name: string, value: number[] | null) => void} Change Null is the saved value. */

/**
 * @param {Control} control
 * @param {Change} change
 */
function makeRow(control, change) {
  const fields = fieldsOf(control);
  let value = control.saved;
  /**
   * @param {number[] | null} changed
   * @param {Field} [source] The field being typed in, which is left alone.
   */
  const show = (changed, source) => {
    value = changed ?? control.saved;
    row.classList.toggle("changed", changed !== null);
    for (const field of fields) if (field !== source) field.show(value);
  };
  for (const field of fields) {
    field.input.ariaLabel = `${control.label} ${field.input.title}`.trim();
    field.input.oninput = () => {
      const moved = field.read(value);
      if (!moved.every(Number.isFinite)) return;
      show(moved, field);
      change(control.name, moved);
    };
  }
  const undo = () => {
    show(null);
    change(control.name, null);
  };
  const row = make(
    "div",
    { className: "control" },
    make("span", { title: control.name }, control.label),
    make("button", { className: "undo", onclick: undo }, "reset"),
    make("div", { className: "inputs" }, ...fields.map((field) => field.input)),
    ...[control.description, control.note].flatMap((text) => (text ? make("p", {}, text) : [])),
  );
  row.dataset.name = control.name;
  return { row, show };
}

/**
 * Returns the function that keeps the panel up to date.
 * @param {Change} change
 */
export function controlPanel(change) {
  /** @type {ReturnType<typeof makeRow>[]} */
  let rows = [];
  const build = whenChanged((/** @type {Control[]} */ controls) => {
    rows = controls.map((control) => makeRow(control, change));
    element("controls").replaceChildren(
      ...controls.flatMap(({ heading }, index) =>
        heading ? [make("h3", {}, heading), rows[index].row] : rows[index].row,
      ),
    );
  });
  return (/** @type {Control[]} */ controls) => {
    build(controls.map((control) => ({ ...control, changed: null })));
    for (const [index, { row, show }] of rows.entries()) {
      // The server's echo lags behind a slider that is being dragged.
      if (!row.querySelector(".inputs :focus")) show(controls[index].changed);
    }
  };
}
