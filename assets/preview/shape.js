// The forms that a value can take, from the recipe's JSON Schema or a shader's parameter.

import { HINTS } from "./hints.js";

/** @import { Json } from "./json.js" */
/** @import { Parameter, ProjectFile } from "./server.js" */

/**
 * @typedef {object} Common
 * @property {string} [label]
 * @property {string} [about]
 * @property {Json} [initial] What it is when nothing sets it.
 * @property {Json} [starter] What it becomes when it is added.
 * @property {string} [formName] Among the other forms of its key.
 *
 * @typedef {{ type: "number", integer?: boolean, span?: number[], reach?: number, least?: number }} NumberShape
 * @typedef {{ type: "choice", options: { value: Json, label: string, about?: string }[] }} ChoiceShape
 * @typedef {{ type: "text", files?: ProjectFile["kind"], names?: string[] }} TextShape
 * @typedef {{ type: "color", alpha: boolean, bright?: boolean, linear?: boolean }} ColorShape
 * @typedef {{ type: "keys", of: Shape, bare?: boolean }} KeysShape A bare one is a list, with no `ease`.
 * @typedef {{ type: "table", name: string, entries: () => Record<string, Shape>, required: string[] }} TableShape
 * @typedef {{ type: "texture", picture?: string }} TextureShape
 *
 * @typedef {Common & (NumberShape | ChoiceShape | TextShape | ColorShape | KeysShape | TableShape | TextureShape
 *   | { type: "switch" | "any" } | { type: "tuple", items: Shape[] } | { type: "list" | "map", item: Shape }
 *   | { type: "forms", forms: Shape[] })} Shape
 */

/** A slider over more than this is too coarse to use. */
const WIDEST_SPAN = 1000;

/** @type {Json} */
let schema = {};

/** @param {Json} loaded */
export function useSchema(loaded) {
  schema = loaded;
}

/** One of the schema's tables. With no name, the recipe. */
export function tableShape(name = "") {
  return /** @type {Shape & TableShape} */ (shapeOf(name ? schema.definitions[name] : schema, name));
}

/** @type {Shape} */
const NUMBER = { type: "number" };
/** @type {Shape} */
const COLOR = { type: "color", alpha: true, bright: true };

/** The definitions that mean more than their JSON says. @type {Record<string, Shape>} */
const KNOWN = {
  Hex: { type: "color", alpha: true },
  Color: COLOR,
  TextureParam: { type: "texture" },
  Param: { type: "any" },
  // The server gives the number that such a value comes to.
  Follow: { type: "forms", forms: [] },
  Amount: either([
    NUMBER,
    { type: "tuple", items: ["least", "most"].map((label) => ({ ...NUMBER, label })), formName: "Random range" },
    { type: "keys", of: NUMBER },
  ]),
  Paint: either([COLOR, { type: "list", item: COLOR, formName: "Random choice" }, { type: "keys", of: COLOR }]),
};

/** @param {Shape[]} shapes @returns {Shape} */
function either(shapes) {
  const forms = shapes.flatMap((shape) => (shape.type === "forms" ? shape.forms : [shape]));
  const options = forms.flatMap((form) => (form.type === "choice" ? form.options : []));
  const first = forms.findIndex((form) => form.type === "choice");
  const merged = forms
    .filter((form, at) => form.type !== "choice" || at === first)
    .map((form) => (form.type === "choice" ? { ...form, options } : form));
  // A texture's control takes a path or a colour as well.
  return (
    merged.find((form) => form.type === "texture") ??
    (merged.length === 1 ? merged[0] : { type: "forms", forms: merged })
  );
}

/**
 * @param {Json} node
 * @param {string} name Of its definition.
 * @returns {Shape}
 */
function shapeOf(node, name = "") {
  const shape = formOf(node, name);
  const bounds = [node.minimum, node.maximum];
  const span = bounds[1] - bounds[0] <= WIDEST_SPAN ? bounds : undefined;
  const own = { about: node.description ?? shape.about, initial: node.default ?? shape.initial };
  return { ...(span ? hinted(shape, { span }) : shape), ...own };
}

/**
 * @param {Json} node
 * @param {string} name
 * @returns {Shape}
 */
function formOf(node, name) {
  if (node.$ref) {
    const target = node.$ref.split("/")[2] ?? "";
    return KNOWN[target] ?? tableShape(target);
  }
  const forms = node.anyOf ?? node.oneOf ?? node.allOf;
  if (forms)
    return either(
      forms.filter((/** @type {Json} */ it) => it.type !== "null").map((/** @type {Json} */ it) => shapeOf(it)),
    );
  const values =
    node.enum?.filter((/** @type {Json} */ it) => it !== null) ?? (node.const === undefined ? undefined : [node.const]);
  if (values) {
    return {
      type: "choice",
      options: values.map((/** @type {Json} */ value) => ({ value, label: labelOf(value), about: node.description })),
    };
  }
  switch ([node.type].flat()[0]) {
    case "boolean":
      return { type: "switch" };
    case "integer":
      return { type: "number", integer: true, least: node.minimum };
    case "number":
      return { type: "number", least: node.minimum };
    case "string":
      return { type: "text" };
    case "array":
      return listOf(node);
    case "object":
      return tableOf(node, name);
    default:
      return { type: "any" };
  }
}

/** @param {Json} node @returns {Shape} */
function listOf({ items = {}, minItems, maxItems }) {
  if (Array.isArray(items)) return { type: "tuple", items: items.map((it) => shapeOf(it)) };
  const item = shapeOf(items);
  if (minItems && minItems === maxItems) return { type: "tuple", items: Array(minItems).fill(item) };
  const isGradient = item.type === "tuple" && item.items[1]?.type === "color";
  return isGradient ? { type: "keys", of: item.items[1], bare: true } : { type: "list", item };
}

/**
 * @param {Json} node
 * @param {string} name
 * @returns {Shape}
 */
function tableOf({ properties, additionalProperties, required = [] }, name) {
  if (!properties) return { type: "map", item: shapeOf(additionalProperties ?? {}) };
  if (properties.keys && properties.ease) return { type: "keys", of: shapeOf(properties.keys.items.items[1]) };
  const entry = (/** @type {string} */ key) => [key, hinted(shapeOf(properties[key]), HINTS[name]?.[key] ?? {})];
  // Tables may hold themselves, so their entries are made when they are opened.
  let entries = /** @type {Record<string, Shape> | undefined} */ (undefined);
  return {
    type: "table",
    name,
    required,
    entries: () => (entries ??= Object.fromEntries(Object.keys(properties).map(entry))),
  };
}

/**
 * @param {Shape} shape
 * @param {import("./hints.js").Hint} hint
 * @returns {Shape}
 */
function hinted(shape, hint) {
  const { span, alpha, files, names } = hint;
  const inner = (/** @type {Shape} */ it) => hinted(it, { span, alpha, files, names });
  const own = { ...shape, label: hint.label ?? shape.label, starter: hint.starter ?? shape.starter };
  if (own.type === "forms") return { ...own, forms: own.forms.map(inner) };
  if (own.type === "tuple")
    return { ...own, items: own.items.map((it, at) => hinted(inner(it), hint.items?.[at] ?? {})) };
  if (own.type === "list") return { ...own, item: hinted(own.item, hint.item ?? {}) };
  if (own.type === "keys") return { ...own, of: inner(own.of) };
  if (own.type === "number") return { ...own, span: span ?? own.span };
  if (own.type === "color") return { ...own, alpha: alpha ?? own.alpha };
  return own.type === "text" ? { ...own, files: files ?? own.files, names: names ?? own.names } : own;
}

/** @param {Parameter} parameter @returns {Shape} */
export function parameterShape({
  label,
  description,
  control,
  choices = [],
  range,
  columns,
  linear,
  alpha,
  initial,
  picture,
}) {
  const span = range?.toSorted((a, b) => a - b);
  /** @param {Shape} shape */
  const animated = (shape) => either([shape, { type: "keys", of: shape }]);
  /** @type {Record<Parameter["control"], () => Shape>} */
  const shapes = {
    number: () => animated({ type: "number", span, initial }),
    integer: () => animated({ type: "number", integer: true, span, initial }),
    toggle: () => ({ type: "switch" }),
    choice: () => ({ type: "choice", options: choices.map(([label, value]) => ({ label, value })) }),
    color: () => animated({ type: "color", alpha, linear }),
    hdr_color: () => animated({ type: "color", alpha, linear, bright: true }),
    vector: () => animated({ type: "tuple", items: Array(columns).fill(NUMBER) }),
    texture: () => ({ type: "texture", picture }),
    other: () => ({ type: "any" }),
  };
  return { ...shapes[control](), label, about: description };
}

/** As people read a key or a choice. @param {Json} name */
export function labelOf(name) {
  const words = String(name).replaceAll("_", " ");
  const spelt = words.replace(/\b(hdr|fps|fov|srgb|uv\d|3d|png|apng|gif|tga|exr|dds|ktx2|bc7|aces)\b/g, (it) =>
    it.toUpperCase(),
  );
  return spelt.charAt(0).toUpperCase() + spelt.slice(1);
}
