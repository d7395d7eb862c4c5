// The conversation with `flipbake preview`. The types mirror src/cli/preview/state.rs.

/** @import { Layout } from "../player/flipbook.js" */

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {string} label
 * @property {string | null} description
 * @property {string | null} heading
 * @property {"number" | "integer" | "toggle" | "choice" | "color" | "hdr_color" | "vector" | "fixed"} kind
 * @property {boolean} linear Whether a colour's numbers are linear light, not sRGB.
 * @property {[number, number] | null} range
 * @property {[string, number][]} choices
 * @property {number[]} saved The value that the recipe gives.
 * @property {number[] | null} changed The value being tried, if any.
 * @property {string | null} note Why a fixed control cannot be moved.
 *
 * @typedef {object} State
 * @property {number} revision
 * @property {{ name: string, file: string }[]} recipes
 * @property {{ name: string, description: string }[]} builtins
 * @property {{ name: string, file: string, is_recipe: boolean } | null} open
 * @property {Control[]} controls
 * @property {Layout | null} flipbook The last whole bake.
 * @property {Layout | null} still One frame, newer than the flipbook.
 * @property {number | null} progress The fraction of frames shaded, while baking.
 * @property {number} seconds
 * @property {string | null} error
 * @property {string[]} findings
 */

const RETRY_MS = 1000;

/**
 * Calls `show` with every new state, and with `null` while the server does not answer.
 * @param {(state: State | null) => Promise<void>} show
 */
export async function follow(show) {
  for (let revision = 0; ; ) {
    const state = await fetch(`state/${revision}`)
      .then((response) => /** @type {Promise<State>} */ (response.json()))
      .catch(() => null);
    revision = state?.revision ?? 0;
    await show(state);
    if (!state) await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

/**
 * The RGBA bytes of a picture, then those of its vectors. Null if a newer one has replaced it.
 * @param {Layout} layout
 */
export async function pixels(layout) {
  return fetch(`pixels/${layout.id}`)
    .then(async (response) => (response.ok ? new Uint8Array(await response.arrayBuffer()) : null))
    .catch(() => null);
}

/** @type {Map<string, object>} */
const waiting = new Map();
let sending = false;

/**
 * Sends commands one at a time, so that they arrive in order. One that is still waiting is
 * replaced by a newer one of its kind, which keeps a dragged slider from building a queue.
 * @param {{ do: string, name?: string } & Record<string, unknown>} command
 */
export async function send(command) {
  const kind = `${command.do} ${command.name}`;
  waiting.delete(kind);
  waiting.set(kind, command);
  if (sending) return;
  sending = true;
  for (const [key, next] of waiting) {
    waiting.delete(key);
    const headers = { "Content-Type": "application/json" };
    // `follow` reports a server that has gone.
    await fetch("command", { method: "POST", headers, body: JSON.stringify(next) }).catch(() => {});
  }
  sending = false;
}
