// What a control edits: one key of the open bake, or a part of such a key's value.

import { get, put, same } from "./json.js";
import { labelOf } from "./shape.js";

/** @import { Json, Key } from "./json.js" */
/** @import { Session } from "./session.js" */
/** @import { Shape } from "./shape.js" */

/**
 * @typedef {object} Field
 * @property {Session} session
 * @property {Key} key
 * @property {string} label
 * @property {Shape} shape
 * @property {Json} value In use, whoever sets it.
 * @property {Json} own As the draft writes it.
 * @property {Json} saved As the file does.
 * @property {boolean} isPart It is written only with the whole list or table that it is in.
 * @property {boolean} [isRequired] It has no default.
 * @property {(value: Json) => void} set Undefined goes back to the default.
 */

/**
 * @param {Session} session
 * @param {Key} key
 * @param {Shape} shape
 * @returns {Field}
 */
export function fieldAt(session, key, shape) {
  const [own, saved] = [session.draft.recipe, session.draft.written].map((it) => get(it, [...session.home, ...key]));
  const set = (/** @type {Json} */ value) => session.change({ key, value });
  return { session, key, label: "", shape, value: get(session.values, key), own, saved, isPart: false, set };
}

/**
 * An entry of a table.
 * @param {Field} table
 * @param {string} name
 * @param {Shape} shape
 * @returns {Field}
 */
export function entryOf(table, name, shape) {
  const key = [...table.key, name];
  const [value, own, saved] = [table.value, table.own, table.saved].map((it) => get(it, [name]));
  const set = (/** @type {Json} */ value) =>
    table.isPart ? table.set(put(table.value ?? {}, [name], value)) : table.session.change({ key, value });
  return { ...table, key, label: shape.label ?? labelOf(name), shape, value: value ?? shape.initial, own, saved, set };
}

/**
 * An item of a list.
 * @param {Field} list
 * @param {number} at
 * @param {Shape} shape
 * @param {string} label
 * @returns {Field}
 */
export function itemOf(list, at, shape, label) {
  const [value, own, saved] = [list.value, list.own, list.saved].map((it) => (Array.isArray(it) ? it[at] : undefined));
  const set = (/** @type {Json} */ item) =>
    list.set(item === undefined ? list.value.toSpliced(at, 1) : list.value.with(at, item));
  return { ...list, key: [...list.key, String(at)], label, shape, value, own, saved, isPart: true, set };
}

/** @param {Field} field */
export const nameOf = (field) => field.key.at(-1) ?? "";

/** @param {Field} field */
export const isChanged = ({ own, saved }) => !same(own, saved);

/** @param {Field} field */
export function revert({ session, key, isPart, saved, set }) {
  if (isPart) set(saved);
  else session.edit((draft) => draft.revert([...session.home, ...key]));
}
