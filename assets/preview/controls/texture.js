// A texture's slot: its picture, where that comes from, and a place to drop another.

import { entryOf } from "../field.js";
import { STARTING_GRADIENT } from "../hints.js";
import { get, isTable, put } from "../json.js";
import { forgetFiles } from "../library.js";
import { report } from "../notices.js";
import { ask } from "../server.js";
import { tableShape } from "../shape.js";
import { html, inputOf, nothing } from "../view.js";
import { choice } from "./plain.js";

/** @import { Field } from "../field.js" */
/** @import { Json } from "../json.js" */
/** @import { TextureShape } from "../shape.js" */
/** @import { View } from "../view.js" */

/** What each source starts as when it is chosen. @type {Record<string, Json>} */
const SOURCES = { image: undefined, gradient: STARTING_GRADIENT, color: "#ffffff", effect: "noise", faces: undefined };
/** The keys that say how a texture is read, which outlast a change of its source. */
const SAMPLING = ["srgb", "wrap", "filter", "mipmaps", "tiling", "offset"];

/** The keys that only one source takes. @type {Record<string, string[]>} */
const ONLY_FOR = { gradient: ["ease"], effect: ["size", "params", "seed", "keywords", "source", "time", "play"] };

/** @param {Json} value @returns {Record<string, Json>} */
const asTable = (value) =>
  typeof value === "string" ? { [value.startsWith("#") ? "color" : "image"]: value } : isTable(value) ? value : {};

/** A path alone is written without a table. @param {Record<string, Json>} table */
const shortest = (table) =>
  Object.keys(table).join() === "image" ? table.image : Object.keys(table).length > 0 ? table : undefined;

/**
 * The fields of a texture: the one that its picture comes from, and the others.
 * @param {Field} field
 */
export function textureFields(field) {
  const [value, own, saved] = [field.value, field.own, field.saved].map(asTable);
  const sourceIn = (/** @type {Json} */ table) => Object.keys(SOURCES).find((name) => get(table, [name]) !== undefined);
  const source = sourceIn(own) ?? sourceIn(value) ?? "image";
  const shapes = tableShape("TextureParam").entries();
  /** @param {string} name */
  const entry = (name) => {
    const plain = entryOf({ ...field, value, own, saved }, name, shapes[name]);
    // Text in a table's place has no entries to write to.
    const set = (/** @type {Json} */ it) => field.set(shortest(put(own, [name], it)));
    return isTable(field.own) ? plain : { ...plain, isPart: true, set };
  };
  const idle = Object.entries(ONLY_FOR).flatMap(([owner, names]) => (owner === source ? [] : names));
  const others = Object.keys(shapes).filter((name) => !(name in SOURCES) && (name in own || !idle.includes(name)));
  /** @param {string} name @param {Json} to */
  const replace = (name, to) => {
    const kept = Object.fromEntries(Object.entries(own).filter(([key]) => SAMPLING.includes(key)));
    field.set(shortest(put(kept, [name], to)));
  };
  const main = { ...entry(source), label: field.label, set: (/** @type {Json} */ to) => replace(source, to) };
  return { source, main, others: others.map(entry), replace };
}

/**
 * @param {Field} field
 * @param {TextureShape} shape
 * @param {(field: Field) => View} control For the source's own value.
 */
export function textureSlot(field, { picture }, control) {
  const { source, main, replace } = textureFields(field);
  /** @param {File} [file] */
  const take = async (file) => {
    if (!file) return;
    const address = ["drop", field.session.place.file, file.name].map(encodeURIComponent).join("/");
    await ask(address, file).then((path) => replace("image", path), report);
    forgetFiles();
  };
  /** @param {Event} event */
  const browse = (event) => {
    take(inputOf(event).files?.[0]);
    inputOf(event).value = "";
  };
  /** @param {DragEvent} event */
  const drop = (event) => take(event.dataTransfer?.files[0]);
  const options = Object.keys(SOURCES)
    .slice(0, -1)
    .map((value) => ({ value, label: entryOf(field, value, { type: "any" }).label }));
  const chooser = choice(
    { label: `${field.label} source`, value: source, set: (to) => replace(to, SOURCES[to]) },
    { options },
  );
  const isWide = source === "gradient" || source === "faces";
  return html`<div class="texture" @drop=${drop}>
    <label class="slot" title="Drop a picture here, or click to choose one">
      ${picture ? html`<img alt="" src=${`texture/${picture}`} />` : html`<span>Drop</span>`}
      <input type="file" aria-label=${`${field.label} file`} @change=${browse} />
    </label>
    <div class="source">${chooser}${isWide ? nothing : html`<div class="inputs">${control(main)}</div>`}</div>
    ${isWide ? html`<div class="wide">${control(main)}</div>` : nothing}
  </div>`;
}
