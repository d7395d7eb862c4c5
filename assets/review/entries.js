// What the page shows. The types mirror src/cli/review/page.rs.

import { element } from "../player/dom.js";

/** @import { Layout } from "../player/flipbook.js" */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {"changed" | "new" | "removed" | "same" | null} status Null with no other folder.
 * @property {number} shrink How many times smaller it is shown.
 * @property {Version[]} versions The older first.
 *
 * @typedef {object} Version
 * @property {{ message: string, help: string[] }[]} findings
 * @property {string} [error] Why there is no flipbook.
 * @property {Baked} [flipbook]
 *
 * @typedef {object} Baked
 * @property {Layout & { pixel_art?: boolean, packed?: boolean }} layout Of the strips.
 * @property {Record<string, string>} strips The element that holds each map, in the player's order.
 * @property {number[]} size Of a frame.
 * @property {number[]} cell The same, trimmed.
 * @property {boolean} is_guessed Whether the rate and the form of alpha are not stored.
 * @property {File[]} files Those that are played.
 * @property {File[]} copies The same frames in other files.
 *
 * @typedef {object} File
 * @property {string} name
 * @property {number} bytes
 * @property {number | null} memory As a texture.
 */

/** @type {Entry[]} */
export const entries = JSON.parse(element("entries").textContent ?? "");

/** The newest version that can be played. @param {Entry} entry */
export const newest = ({ versions }) => versions.findLast((version) => version.flipbook)?.flipbook;
