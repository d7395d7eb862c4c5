// Values that move from key to key: a curve for numbers, and a gradient for colours.

import { placeIn } from "../../player/dom.js";
import { keysOf } from "../forms.js";
import { get } from "../json.js";
import { labelOf } from "../shape.js";
import { acting, drag, html, iconButton, nothing, percent, rounded, svg, within } from "../view.js";
import { hexOf, numbersOf, written } from "./color.js";
import { choice, numberBox } from "./plain.js";

/** @import { Field } from "../field.js" */
/** @import { Json } from "../json.js" */
/** @import { ColorShape, KeysShape } from "../shape.js" */
/** @import { View } from "../view.js" */

/** As in src/recipe/animation.rs. @type {Record<string, (x: number) => number>} */
const EASES = {
  linear: (x) => x,
  step: Math.floor,
  in: (x) => x * x,
  out: (x) => x * (2 - x),
  in_out: (x) => x * x * (3 - 2 * x),
};
const SAMPLES = [...Array(65).keys()].map((at) => at / 64);
/** How far an arrow key moves a key, as a fraction of the editor. */
const NUDGE = 0.01;

/** The chosen key of each editor. @type {Map<string, number>} */
const chosen = new Map();
/**
 * The values at the bottom and top of the curve that is being dragged, which must hold still.
 * @type {{ id: string, reach: number[] } | undefined}
 */
let held;

/**
 * The numbers of a plain or an animated value, at a fraction of the clip.
 * @param {Json} value
 * @param {number} position
 * @param {(value: Json) => number[]} numbers
 */
export function sample(value, position, numbers = (it) => [it].flat()) {
  const keys = keysOf(value) ?? [[0, value]];
  const at = Math.max(
    keys.findLastIndex(([start]) => start <= position),
    0,
  );
  const [[start, from], [end, to]] = [keys[at], keys[at + 1] ?? keys[at]];
  const ease = EASES[Array.isArray(value.ease) ? value.ease[at] : value.ease] ?? EASES.linear;
  const fraction = end > start ? ease(within((position - start) / (end - start), 0, 1)) : 0;
  const [first, last] = [numbers(from), numbers(to)];
  return (first.length < last.length ? last : first).map((_, axis) => {
    const [a, b] = [first[axis] ?? first[0], last[axis] ?? last[0]];
    return a + (b - a) * fraction;
  });
}

/**
 * A plain value converted, or each key of an animated one.
 * @param {Json} value
 * @param {(value: Json) => Json} convert
 */
export function mapKeys(value, convert) {
  return value?.keys instanceof Array
    ? { ...value, keys: keysOf(value)?.map(([at, it]) => [at, convert(it)]) }
    : convert(value);
}

/**
 * @param {Field} field
 * @param {KeysShape} shape
 * @param {(field: Field) => View} control For the chosen key's value.
 */
export function keysEditor(field, shape, control) {
  const editor = new Editor(field, shape);
  const { keys, at } = editor;
  const [position, value] = keys[at];
  const label = `${field.label} key`;
  const ease = Array.isArray(field.value.ease) ? (field.value.ease[at] ?? "linear") : (field.value.ease ?? "linear");
  const eases = { options: Object.keys(EASES).map((value) => ({ value, label: labelOf(value) })) };
  return html`<div class="keys">
    ${shape.of.type === "color" ? gradient(editor, shape.of) : curve(editor)}
    <div class="inputs">
      <span class="unit">At</span
      >${numberBox({ label: `${label} position`, value: position, set: (to) => editor.move(at, to, value) })}
      ${control({ ...field, key: [...field.key, "key"], label, shape: shape.of, value, set: (to) => editor.move(at, position, to) })}
      ${shape.bare ? nothing : choice({ label: `${field.label} ease`, value: ease, set: (to) => editor.ease(to) }, eases)}
      ${iconButton("close", `Remove ${label}`, () => editor.remove(at), { off: keys.length < 2 })}
    </div>
  </div>`;
}

class Editor {
  /** @param {Field} field @param {KeysShape} shape */
  constructor(field, shape) {
    this.field = field;
    this.shape = shape;
    this.id = JSON.stringify(field.key);
    this.keys = keysOf(field.value) ?? [];
    this.at = Math.min(chosen.get(this.id) ?? 0, this.keys.length - 1);
  }

  /**
   * A key stays between its neighbours.
   * @param {number} at
   * @param {number} position
   * @param {Json} value
   */
  move(at, position, value) {
    const [least, most] = [this.keys[at - 1]?.[0] ?? 0, this.keys[at + 1]?.[0] ?? 1];
    chosen.set(this.id, at);
    this.#write(this.keys.with(at, [within(rounded(position), least, most), value]));
  }

  /** Gives the new key's place in the list. @param {number} position @param {Json} value */
  add(position, value) {
    const at = this.keys.filter(([start]) => start <= position).length;
    chosen.set(this.id, at);
    this.#write(this.keys.toSpliced(at, 0, [rounded(position), value]), (eases) =>
      eases.toSpliced(at, 0, eases[at - 1] ?? "linear"),
    );
    return at;
  }

  /** @param {number} at */
  remove(at) {
    if (this.keys.length > 1) this.#write(this.keys.toSpliced(at, 1), (eases) => eases.toSpliced(at, 1));
  }

  /** For all gaps, unless each has its own. @param {string} name */
  ease(name) {
    const old = this.field.value.ease;
    const each = this.keys.map((_, at) => (at === this.at ? name : (old?.[at] ?? "linear")));
    this.field.set({ keys: this.keys, ease: Array.isArray(old) ? each : name });
  }

  /** @param {[number, Json][]} keys @param {(eases: string[]) => string[]} adjust */
  #write(keys, adjust = (eases) => eases) {
    const { value, own, set } = this.field;
    const ease = Array.isArray(value.ease) ? adjust(value.ease) : value.ease;
    const needsEase = ease !== undefined && (ease !== "linear" || get(own, ["ease"]) !== undefined);
    this.keys = keys;
    set(Array.isArray(value) ? keys : { keys, ...(needsEase && { ease }) });
  }

  /**
   * A key's handle, which is dragged, or moved by the arrow keys.
   * @param {number} at
   * @param {string} style
   * @param {(by: number) => Json} raised Its value when it is moved up by a fraction of the editor.
   * @param {number[]} [reach]
   */
  handle(at, style, raised, reach) {
    const [position] = this.keys[at];
    /** @param {PointerEvent} event */
    const press = (event) => {
      const { width, height } = /** @type {Element} */ (
        /** @type {Element} */ (event.currentTarget).parentElement
      ).getBoundingClientRect();
      held = reach && { id: this.id, reach };
      drag(
        event,
        (right, down) => this.move(at, position + right / width, raised(-down / height)),
        () => (held = undefined),
      );
    };
    /** @param {KeyboardEvent} event */
    const type = (event) => {
      const [right, up] =
        { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
      if (event.key === "Delete" || event.key === "Backspace") this.remove(at);
      else if (right !== undefined) this.move(at, position + right * NUDGE, raised(up * NUDGE));
      else return;
      event.preventDefault();
    };
    return html`<button
      class="key"
      aria-label=${`${this.field.label} key ${at + 1}`}
      aria-pressed=${at === this.at}
      .style=${`left: ${percent(position)}; ${style}`}
      @pointerdown=${press}
      @keydown=${type}
      @focus=${acting(() => chosen.set(this.id, at))}
      @click=${acting(() => chosen.set(this.id, at))}
    ></button>`;
  }
}

/** Where a press is in its element, as fractions from the bottom left. @param {PointerEvent} event */
function placeOf(event) {
  const [x, y] = placeIn(event, /** @type {Element} */ (event.currentTarget).getBoundingClientRect());
  return [within(x, 0, 1), 1 - y];
}

/** @param {Editor} editor @param {ColorShape} shape */
function gradient(editor, shape) {
  const at = (/** @type {number} */ position) => sample(editor.field.value, position, (it) => numbersOf(it, shape));
  const css = (/** @type {number[]} */ numbers) => hexOf(shape.alpha ? numbers : numbers.with(3, 1), shape);
  const add = (/** @type {PointerEvent} */ event) =>
    editor.add(placeOf(event)[0], written(at(placeOf(event)[0]), shape));
  return html`<div
    class="gradient"
    title="Click to add a key"
    @pointerdown=${add}
    .style=${`--colors: linear-gradient(to right, ${SAMPLES.map((it) => css(at(it)))})`}
  >
    ${editor.keys.map(([, value], index) => editor.handle(index, `background: ${css(numbersOf(value, shape).with(3, 1))}`, () => value))}
  </div>`;
}

/** @param {Editor} editor */
function curve(editor) {
  const { field, keys, shape } = editor;
  const all = keys.flatMap(([, value]) => [value].flat());
  const span = shape.of.type === "number" ? shape.of.span : undefined;
  const [low, high] = [Math.min(0, ...all, ...(span ?? [])), Math.max(...all, ...(span ?? [0]))];
  const room = (high - low) / 4 || 1;
  const reach = held?.id === editor.id ? held.reach : span ? [low, high] : [low - (low < 0 ? room : 0), high + room];
  const height = (/** @type {number} */ value) => (value - reach[0]) / (reach[1] - reach[0]);
  /** A value at the edge of a slider's span does not pass it. @param {number} value */
  const tidy = (value) => {
    const kept = span ? within(value, low, high) : value;
    return rounded(kept, shape.of.type === "number" && shape.of.integer ? 0 : 3);
  };
  const points = SAMPLES.map((position) => sample(field.value, position));
  const line = (/** @type {number} */ _, /** @type {number} */ axis) =>
    svg`<polyline class=${points[0].length > 1 ? `axis-${axis}` : ""} points=${SAMPLES.map((x, at) => `${x},${1 - height(points[at][axis] ?? points[at][0])}`).join(" ")} />`;
  /** @param {PointerEvent} event */
  const add = (event) => {
    const [position, up] = placeOf(event);
    const there = sample(field.value, position).map(tidy);
    editor.add(position, there.length > 1 ? there : tidy(reach[0] + up * (reach[1] - reach[0])));
  };
  /** @param {[number, Json]} key @param {number} at */
  const handles = ([, value], at) =>
    [value].flat().map((own, axis) => {
      const moved = (/** @type {number} */ by) => tidy(own + by * (reach[1] - reach[0]));
      const raised = (/** @type {number} */ by) => (Array.isArray(value) ? value.with(axis, moved(by)) : moved(by));
      return editor.handle(at, `top: ${percent(within(1 - height(own), 0, 1))}`, raised, reach);
    });
  return html`<div class="curve" title="Click to add a key" @pointerdown=${add}>
    <svg viewBox="0 0 1 1" preserveAspectRatio="none">${points[0].map(line)}</svg>
    <span class="top">${rounded(reach[1])}</span><span class="bottom">${rounded(reach[0])}</span>${keys.map(handles)}
  </div>`;
}
