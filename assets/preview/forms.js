// Which of a key's forms a value has, and turning it into another.

import { isTable } from "./json.js";

/** @import { Json } from "./json.js" */
/** @import { Shape } from "./shape.js" */

/**
 * The keys of a curve or a gradient, however it is written.
 * @param {Json} value
 * @returns {[number, Json][] | undefined}
 */
export function keysOf(value) {
  const keys = isTable(value) ? value.keys : value;
  const isKey = (/** @type {Json} */ key) => Array.isArray(key) && key.length === 2 && typeof key[0] === "number";
  return Array.isArray(keys) && keys.length > 0 && keys.every(isKey) ? keys : undefined;
}

/**
 * @param {Shape} shape
 * @param {Json} value
 * @returns {boolean}
 */
export function fits(shape, value) {
  const isList = Array.isArray(value);
  switch (shape.type) {
    case "number":
      return typeof value === "number";
    case "switch":
      return typeof value === "boolean" || typeof value === "number";
    case "choice":
      return shape.options.some((option) => option.value === value);
    case "text":
      return typeof value === "string";
    case "color":
      return typeof value === "string" || (isList && value.length >= 3 && value.every((it) => typeof it === "number"));
    case "tuple":
      return isList && value.length > 0 && shape.items.every((item, at) => at >= value.length || fits(item, value[at]));
    case "list":
      return isList && value.every((it) => fits(shape.item, it));
    case "keys":
      return keysOf(value) !== undefined;
    case "table":
    case "map":
      return isTable(value) && !keysOf(value);
    case "forms":
      return shape.forms.some((form) => fits(form, value));
    default:
      return true;
  }
}

/** The form that a value has, or else the first. @param {Shape} shape @param {Json} value */
export function formFor(shape, value) {
  if (shape.type !== "forms") return shape;
  const fitting = shape.forms.filter((form) => fits(form, value));
  // A switch takes numbers too, but only where nothing else does.
  return fitting.find((form) => form.type !== "switch") ?? fitting[0] ?? shape.forms[0];
}

/**
 * A value of this shape, as near to `old` as it can be.
 * @param {Shape} shape
 * @param {Json} [old]
 * @returns {Json}
 */
export function converted(shape, old = shape.starter ?? shape.initial) {
  const isExact = old !== undefined && fits(shape, old) && (shape.type !== "switch" || typeof old === "boolean");
  if (isExact) return old;
  const first = keysOf(old)?.[0][1] ?? (Array.isArray(old) ? old[0] : isTable(old) ? Object.values(old)[0] : undefined);
  if (first !== undefined && shape.type !== "keys") return converted(shape, first);
  switch (shape.type) {
    case "number":
      return shape.initial ?? Math.max(shape.least ?? 0, shape.span?.[0] ?? 0, 1);
    case "switch":
      return true;
    case "choice":
      return shape.options[0].value;
    case "color":
      return "#ffffff";
    case "tuple":
      return shape.items.map((item) => converted(item, old ?? ("span" in item && item.span ? undefined : 0)));
    case "list":
      return Array(2).fill(converted(shape.item, old));
    case "keys": {
      const ends = [0, 1].map((at) => [
        at,
        converted(shape.of, old !== undefined && fits(shape.of, old) ? old : (old?.[at] ?? first)),
      ]);
      return shape.bare ? ends : { keys: ends };
    }
    case "table": {
      // A number stands for the table's first entry, as a glow's does for its strength.
      const entries = shape.entries();
      const given = typeof old === "number" && old !== 0 ? [[Object.keys(entries)[0], old]] : [];
      return Object.fromEntries([...shape.required.map((key) => [key, converted(entries[key])]), ...given]);
    }
    case "forms":
      return converted(shape.forms[0], old);
    case "map":
    case "texture":
      return {};
    default:
      return "";
  }
}
