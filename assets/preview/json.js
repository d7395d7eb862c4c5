// A recipe as plain data. Nothing here changes its arguments.

/**
 * @typedef {any} Json
 * @typedef {string[]} Key From the top of a recipe.
 * @typedef {{ key: Key, value: Json }} Change An undefined value removes the key.
 */

/** @param {Json} value @returns {value is Record<string, Json>} */
export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {Key} key @param {Key} prefix */
export const startsWith = (key, prefix) => prefix.every((part, at) => key[at] === part);

/**
 * @param {Json} tree
 * @param {Key} key
 * @returns {Json}
 */
export function get(tree, key) {
  return key.reduce((node, part) => (isTable(node) && Object.hasOwn(node, part) ? node[part] : undefined), tree);
}

/**
 * @param {Json} tree
 * @param {Key} key
 * @param {Json} value
 * @returns {Json}
 */
export function put(tree, key, value) {
  if (key.length === 0) return value;
  if (value === undefined && get(tree, key) === undefined) return tree;
  const [name, ...rest] = key;
  const table = { ...(isTable(tree) ? tree : {}), [name]: put(get(tree, [name]), rest, value) };
  if (table[name] === undefined) delete table[name];
  return table;
}

/**
 * @param {Json} tree
 * @param {Change[]} changes
 * @returns {Json}
 */
export const apply = (tree, changes) => changes.reduce((all, { key, value }) => put(all, key, value), tree);

/**
 * @param {Json} one
 * @param {Json} other
 * @returns {boolean}
 */
export function same(one, other) {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  const names = Object.keys(one);
  const isAlike = Array.isArray(one) === Array.isArray(other) && names.length === Object.keys(other).length;
  return isAlike && names.every((name) => same(one[name], other[name]));
}

/**
 * What makes `after` of `before`, the removals first.
 * @param {Json} before
 * @param {Json} after
 * @param {Key} key
 * @returns {Change[]}
 */
export function difference(before, after, key = []) {
  if (same(before, after)) return [];
  const opens = isTable(after) && (isTable(before) || (before === undefined && Object.keys(after).length > 0));
  if (!opens) return [{ key, value: after }];
  const names = [...new Set([...Object.keys(before ?? {}), ...Object.keys(after)])];
  const changes = names.flatMap((name) => difference(get(before, [name]), get(after, [name]), [...key, name]));
  return changes.sort((a, b) => Number(b.value === undefined) - Number(a.value === undefined));
}

/** The first of `stem`, `stem-2` and so on that a table does not have. @param {string} stem @param {Json} table */
export function freeName(stem, table) {
  let name = stem;
  for (let number = 2; get(table, [name]) !== undefined; number++) name = `${stem}-${number}`;
  return name;
}
