// Controls for one number, switch, choice or text.

import { filesFor, pickEffect } from "../library.js";
import { current, html, iconButton, inputOf, nothing, percent } from "../view.js";

/** @import { Field } from "../field.js" */
/** @import { ChoiceShape, NumberShape, Shape, TextShape } from "../shape.js" */

/** The largest 32-bit float. */
const LARGEST = 3.4e38;

/**
 * The span of each slider that has none of its own. It must not follow the value that it sets.
 * @type {Map<string, number[]>}
 */
const spans = new Map();

/** @param {Field} field @param {Shape & NumberShape} shape */
function spanOf(
  { session, key, value = 0 },
  { span, integer, reach: shortest = integer ? 20 : 1, least = -Infinity, initial = 0 },
) {
  if (span) return span;
  const id = JSON.stringify([session.place.file, key]);
  let known = spans.get(id);
  if (!known || value < known[0] || value > known[1]) {
    const reach = Number(Math.max(2 * Math.abs(value), 2 * Math.abs(initial), shortest).toPrecision(2));
    spans.set(id, (known = [Math.max(least, Math.min(value, initial) < 0 ? -reach : 0), reach]));
  }
  return known;
}

/** @param {Pick<Field, "label" | "value" | "set">} field @param {{ integer?: boolean }} shape */
export function numberBox({ label, value, set }, { integer } = {}) {
  /** @param {Event} event */
  const type = (event) => {
    const box = inputOf(event);
    const number = box.valueAsNumber;
    const isTooLarge = Math.abs(number) > (integer ? Number.MAX_SAFE_INTEGER : LARGEST);
    const isBroken = Boolean(integer) && number % 1 > 0;
    box.setCustomValidity(isTooLarge ? "This number is too large." : isBroken ? "This takes a whole number." : "");
    if (box.validity.customError) box.reportValidity();
    else if (!Number.isNaN(number)) set(number);
  };
  /** What was refused gives way to the value in use. @param {Event} event */
  const leave = (event) => {
    inputOf(event).setCustomValidity("");
    inputOf(event).value = shown;
  };
  const shown = typeof value !== "number" ? "" : String(Number.isInteger(value) ? value : Number(value.toPrecision(7)));
  return html`<input
    type="number"
    step=${integer ? 1 : "any"}
    placeholder="auto"
    aria-label=${label}
    .value=${current(shown)}
    @input=${type}
    @change=${leave}
  />`;
}

/** @param {Pick<Field, "label" | "value" | "set">} field @param {number[]} span */
export function slider({ label, value, set }, [least, most], integer = false) {
  const step = integer ? 1 : Number((10 ** Math.floor(Math.log10((most - least) / 100 || 0.01))).toPrecision(1));
  const fill = percent(((value ?? least) - least) / (most - least));
  return html`<input
    type="range"
    min=${least}
    max=${most}
    step=${step}
    aria-label=${label}
    .style=${`--fill: ${fill}`}
    .value=${current(String(value ?? least))}
    @input=${(/** @type {Event} */ event) => set(inputOf(event).valueAsNumber)}
  />`;
}

/** @param {Field} field @param {Shape & NumberShape} shape */
export function number(field, shape) {
  const span = spanOf(field, {
    ...shape,
    initial: shape.initial ?? (typeof field.shape.initial === "number" ? field.shape.initial : 0),
  });
  return [slider(field, span, shape.integer), numberBox(field, shape)];
}

/** @param {Field} field */
export function toggle({ label, value, set }) {
  return html`<input
    type="checkbox"
    aria-label=${label}
    .checked=${current(Boolean(value))}
    .indeterminate=${current(value === undefined)}
    @change=${(/** @type {Event} */ event) => set(inputOf(event).checked)}
  />`;
}

/** @param {Pick<Field, "label" | "value" | "set">} field @param {Pick<ChoiceShape, "options">} shape */
export function choice({ label, value, set }, { options }) {
  const isListed = options.some((option) => option.value === value);
  const all = isListed
    ? options
    : [{ value, label: value === undefined ? "Auto" : String(value), about: undefined }, ...options];
  const choose = (/** @type {Event} */ event) =>
    set(all[/** @type {HTMLSelectElement} */ (event.currentTarget).selectedIndex].value);
  const option = (/** @type {ChoiceShape["options"][0]} */ it) =>
    html`<option value=${it.value ?? ""} title=${it.about ?? nothing} .selected=${current(it.value === value)}>
      ${it.label}
    </option>`;
  return html`<select aria-label=${label} @change=${choose}>
    ${all.map(option)}
  </select>`;
}

/** Any number of the options. @param {Field} field @param {ChoiceShape} shape */
export function choices({ value = [], set }, { options }) {
  /** @param {ChoiceShape["options"][0]} option */
  const chip = ({ value: own, label, about }) => {
    const flip = () =>
      set(value.includes(own) ? value.filter((/** @type {unknown} */ it) => it !== own) : [...value, own]);
    return html`<button class="chip" title=${about ?? nothing} aria-pressed=${value.includes(own)} @click=${flip}>
      ${label}
    </button>`;
  };
  return html`<div class="chips">${options.map(chip)}</div>`;
}

/** @param {Field} field @param {TextShape} shape */
export function text({ session, key, label, value = "", set }, { files, names = [] }) {
  const offered = [...names, ...(files ? filesFor(session.place.file, files) : [])];
  const list = offered.length > 0 ? `files-${key.join("-")}` : nothing;
  const browse = () => pickEffect(session.place.file).then((effect) => effect && set(effect));
  return html`<input
      type="text"
      spellcheck="false"
      aria-label=${label}
      title=${value}
      list=${list}
      .value=${current(value)}
      @change=${(/** @type {Event} */ event) => set(inputOf(event).value.trim() || undefined)}
    />
    <datalist id=${list}>${offered.map((it) => html`<option value=${it}></option>`)}</datalist>
    ${files === "effect" ? iconButton("folder", `Choose ${label}`, browse) : nothing}`;
}

/** For a value whose form the schema leaves open. @param {Field} field */
export function anything({ label, value, set }) {
  /** @param {Event} event */
  const take = (event) => {
    const typed = inputOf(event).value.trim();
    try {
      set(typed ? JSON.parse(typed) : undefined);
    } catch {
      set(typed);
    }
  };
  return html`<input
    type="text"
    spellcheck="false"
    aria-label=${label}
    placeholder="such as [1, 2, 3]"
    .value=${current(JSON.stringify(value) ?? "")}
    @change=${take}
  />`;
}
