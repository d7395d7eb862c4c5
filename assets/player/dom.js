// Finding, making and measuring elements. Text becomes text nodes, and is never parsed as HTML.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(`#${id}`, HTMLElement);

/** @param {string} id */
export const input = (id) => find(`#${id}`, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | (() => void)>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  Object.assign(made, properties);
  return made;
}

/** Where a pointer is in a box, as fractions from its top left. @param {MouseEvent} event @param {DOMRect} box */
export const placeIn = ({ clientX, clientY }, { left, top, width, height }) => [
  (clientX - left) / width,
  (clientY - top) / height,
];
