// A labelled row for any field, and groups of rows for tables and lists.

import { entryOf, isChanged, itemOf, nameOf, revert } from "../field.js";
import { converted, fits, formFor } from "../forms.js";
import { HINTS } from "../hints.js";
import { freeName, get, isTable } from "../json.js";
import { askName } from "../notices.js";
import { labelOf } from "../shape.js";
import { acting, html, icon, iconButton, nothing } from "../view.js";
import { color } from "./color.js";
import { keysEditor } from "./keys.js";
import { anything, choice, choices, number, numberBox, text, toggle } from "./plain.js";
import { textureFields, textureSlot } from "./texture.js";

/** @import { Field } from "../field.js" */
/** @import { Shape, TableShape } from "../shape.js" */
/** @import { View } from "../view.js" */

/** How many keys of a table with no hints count as common. */
const FIRST_FEW = 12;
const AXES = ["X", "Y", "Z", "W"];
/** @type {Partial<Record<Shape["type"], string>>} */
const FORM_NAMES = {
  number: "Number",
  switch: "On or off",
  tuple: "Each axis",
  table: "In detail",
  list: "List",
  color: "Colour",
};

/** The groups that the user has opened or closed, by their keys. @type {Map<string, boolean>} */
const folds = new Map();

/** @param {string} id @param {boolean} isOpenAtFirst */
function fold(id, isOpenAtFirst) {
  const isOpen = folds.get(id) ?? isOpenAtFirst;
  /** @param {View} label */
  const button = (label) =>
    html`<button class="fold" aria-expanded=${isOpen} @click=${acting(() => folds.set(id, !isOpen))}>
      ${icon(isOpen ? "down" : "right")}${label}
    </button>`;
  return { isOpen, button };
}

/**
 * The common fields, then the others under "More".
 * @param {Field[]} fields
 * @param {string} table Its name in the schema.
 */
export function rows(fields, table, title = "More") {
  const hints = HINTS[table];
  const hinted = Object.keys(hints ?? {}).filter((name) => hints[name].common);
  const first = hints
    ? hinted.flatMap((name) => fields.filter((it) => nameOf(it) === name))
    : fields.slice(0, FIRST_FEW);
  return [
    first.map(row),
    more(
      fields.filter((it) => !first.includes(it)),
      title,
    ),
  ];
}

/** @param {Field[]} fields @param {string} title */
export function more(fields, title) {
  if (fields.length === 0) return nothing;
  const { isOpen, button } = fold(`${title} ${fields[0].key.join(".")}`, false);
  const count = fields.filter(({ own }) => own !== undefined).length;
  return html`<div class="more">${button(count > 0 ? `${title} (${count} set)` : title)}</div>
    ${isOpen ? fields.map(row) : nothing}`;
}

/** @param {Field} field @param {TableShape} shape */
export function entriesOf(field, shape) {
  return Object.entries(shape.entries()).map(([name, entry]) => entryOf(field, name, entry));
}

/** @param {Field} field @returns {View} */
export function row(field) {
  const { key, label, value, session } = field;
  const form = formFor(field.shape, value);
  const lock = session.lockOn(key);
  const inner = isAbsent(field, form) ? undefined : inside(field, form);
  const { isOpen, button } = fold(key.join("."), opensAtFirst(field, form));
  const name = inner && form.type !== "texture" ? button(label) : html`<span>${label}</span>`;
  const isWide =
    !isAbsent(field, form) && (form.type === "keys" || form.type === "texture" || (form.type === "list" && !inner));
  const classes = ["row", isChanged(field) && "changed", field.own !== undefined && "own", isWide && "wide"].filter(
    Boolean,
  );
  return html`<div class=${classes.join(" ")} data-key=${key.join(".")} data-about=${field.shape.about ?? ""}>
      <div class="name">${name}${lock ? nothing : resets(field)}</div>
      <fieldset class="inputs" ?disabled=${Boolean(lock)} ?inert=${Boolean(lock) && isWide}>${control(field)}</fieldset>
      ${lock ? html`<p class="lock">${icon("lock")}${lock}</p>` : formMenu(field, form)}
    </div>
    ${inner && (isOpen || form.type === "texture") ? html`<div class="group">${inner()}</div>` : nothing}`;
}

/** @param {Field} field @param {Shape} form */
function opensAtFirst({ key, isPart }, form) {
  const isEmitter = key.at(-2)?.endsWith("emitters");
  return !isEmitter && (form.type !== "table" || !isPart || key.at(-1) === "0" || key.at(-2) === "output");
}

/** @param {Field} field */
function resets(field) {
  const { label, own, isPart, isRequired } = field;
  const isItem = isPart && /^\d+$/.test(nameOf(field));
  return html`<span class="resets">
    ${isChanged(field) && !isItem ? iconButton("undo", `Reset ${label} to the saved value`, () => revert(field)) : nothing}
    ${own !== undefined && !isItem && !isRequired ? iconButton("close", `Reset ${label} to its default`, () => field.set(undefined)) : nothing}
  </span>`;
}

/** Chooses among a value's forms: a number, a range, a curve. @param {Field} field @param {Shape} form */
function formMenu({ label, shape, value, set }, form) {
  if (shape.type !== "forms") return nothing;
  /** @param {Shape} it */
  const titleOf = (it) => {
    if (it.type === "keys") return it.of.type === "color" ? "Gradient" : "Curve";
    if (it.type === "choice") return it.options.length === 1 ? it.options[0].label : "Choice";
    return it.formName ?? FORM_NAMES[it.type] ?? labelOf(it.type);
  };
  const options = shape.forms.map((it) => ({ value: titleOf(it), label: titleOf(it) }));
  const convert = (/** @type {string} */ name) =>
    set(converted(shape.forms[options.findIndex((it) => it.value === name)], value));
  return html`<span class="forms" title=${options.map((it) => it.label).join(", ")}
    >${icon("dots")}${choice({ label: `${label} form`, value: titleOf(form), set: convert }, { options })}</span
  >`;
}

/** Whether it has no value, and no control that could stand empty. @param {Field} field @param {Shape} form */
function isAbsent({ value, shape }, form) {
  const standsEmpty = ["number", "switch", "choice", "text", "texture", "list", "map", "any"].includes(form.type);
  return value === undefined && (!standsEmpty || shape.starter !== undefined);
}

/** What stands beside a field's label. @param {Field} field @returns {View} */
function control(field) {
  const { label, value, set } = field;
  const form = formFor(field.shape, value);
  if (isAbsent(field, form)) return addButton(label, () => set(converted(field.shape)));
  if (value !== undefined && form.type !== "choice" && !fits(form, value)) return anything(field);
  switch (form.type) {
    case "number":
      return number(field, form);
    case "switch":
      return toggle(field);
    case "choice":
      return choice(field, form);
    case "text":
      return text(field, form);
    case "color":
      return color(field, form);
    case "keys":
      return keysEditor(field, form, compact);
    case "texture":
      return textureSlot(field, form, control);
    case "tuple":
      return isFlat(form.items) ? axesOf(field, form.items).map(compact) : nothing;
    case "list":
      if (form.item.type === "choice" && isSet(field)) return choices(field, form.item);
      return addButton(label, () => addItem(field, form.item));
    case "map":
      return addButton(label, () => addEntry(field, form.item));
    case "table":
      return nothing;
    default:
      return anything(field);
  }
}

/** With no slider, for where there is little room. @param {Field} field */
function compact(field) {
  const form = formFor(field.shape, field.value);
  return form.type === "number" ? numberBox(field, form) : control(field);
}

/**
 * The rows below a field's own, if it has any.
 * @param {Field} field
 * @param {Shape} form
 * @returns {(() => View) | undefined}
 */
function inside(field, form) {
  const { value } = field;
  if (value !== undefined && !fits(form, value)) return undefined;
  switch (form.type) {
    case "table":
      return () =>
        rows(entriesOf(field, form), `${form.name} ${value?.kind}` in HINTS ? `${form.name} ${value.kind}` : form.name);
    case "texture":
      return () => more(textureFields(field).others, "Settings");
    case "tuple":
      return isFlat(form.items) ? undefined : () => axesOf(field, form.items).map(row);
    case "list":
      return isSet(field) ? undefined : () => items(field, form.item);
    case "map":
      return () => Object.keys(value ?? {}).map((name) => row({ ...entryOf(field, name, form.item), label: name }));
    default:
      return undefined;
  }
}

/**
 * @param {Field} list
 * @param {Shape} shape
 * @returns {View}
 */
function items(list, shape) {
  return (list.value ?? []).map((/** @type {unknown} */ value, /** @type {number} */ at) => {
    const item = itemOf(
      list,
      at,
      shape,
      isTable(value) && value.kind ? `${at + 1}: ${labelOf(value.kind)}` : String(at + 1),
    );
    return html`<div class="item">
      ${row(item)}${iconButton("close", `Remove ${list.label} ${at + 1}`, () => item.set(undefined))}
    </div>`;
  });
}

/** Whether the items of a tuple fit side by side. @param {Shape[]} items */
const isFlat = (items) => items.every((item) => item.type === "number");

/** @param {Field} tuple @param {Shape[]} shapes */
function axesOf(tuple, shapes) {
  const whole = { ...tuple, value: shapes.map((_, at) => tuple.value[at] ?? 0) };
  const labelAt = (/** @type {number} */ at) => shapes[at].label ?? AXES[at] ?? String(at + 1);
  return shapes.map((shape, at) =>
    itemOf(whole, at, shape, isFlat(shapes) ? `${tuple.label} ${labelAt(at)}` : labelAt(at)),
  );
}

/** Whether it is any number of some choices. A list that a choice is short for has an order instead. */
const isSet = (/** @type {Field} */ { shape }) => shape.type === "list" && shape.item.type === "choice";

/** @param {Field} list @param {Shape} shape */
async function addItem(list, shape) {
  const item = shape.type === "text" ? await askName(`Another of ${list.label}`, "") : newItem(list, shape);
  if (item !== "") list.set([...(list.value ?? []), item]);
}

/** @param {Field} list @param {Shape} shape */
function newItem({ key, value = [] }, shape) {
  // Two outputs of one kind would write the same file.
  if (key.at(-1) === "output") return { kind: "atlas", ...(value.length > 0 && { suffix: `_${value.length + 1}` }) };
  return converted(shape, shape.type === "table" ? undefined : (value.at(-1) ?? shape.starter));
}

/** @param {Field} map @param {Shape} shape */
async function addEntry(map, shape) {
  const name = await askName(`A name for the new entry of ${map.label}`, freeName("new", map.value));
  if (!name || get(map.value, [name]) !== undefined) return;
  folds.set([...map.key, name].join("."), true);
  entryOf(map, name, shape).set(shape.type === "any" ? [1] : converted(shape));
}

/** @param {string} label @param {() => unknown} add */
function addButton(label, add) {
  return html`<button class="add" aria-label=${`Add ${label}`} @click=${add}>${icon("add")}Add</button>`;
}
