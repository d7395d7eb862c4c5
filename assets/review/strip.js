// Unpacks what src/cli/review/strip.rs packed.

import { element } from "../player/dom.js";

/**
 * The RGBA bytes of some strips, one after another.
 * @param {string[]} ids
 * @param {number} length Of each.
 */
export async function unpack(ids, length) {
  const all = new Uint8Array(ids.length * length);
  for (const [index, id] of ids.entries()) {
    const text = atob(element(id).textContent ?? "");
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const bytes = all.subarray(index * length, (index + 1) * length);
    bytes.set(new Uint8Array(await new Response(inflated).arrayBuffer()));
    for (let at = 4; at < length; at++) bytes[at] += bytes[at - 4];
  }
  return all;
}
