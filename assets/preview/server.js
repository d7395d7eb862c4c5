// The conversation with `flipbake preview`. The types mirror src/cli/preview.

/** @import { Json, Key } from "./json.js" */

/**
 * @typedef {object} Listing
 * @property {number} revision It moves with each change on disk.
 * @property {string} project Tells working folders apart.
 * @property {{ file: string }[]} recipes
 * @property {{ name: string, description: string }[]} builtins
 *
 * @typedef {object} ProjectFile
 * @property {"recipe" | "effect" | "picture" | "mesh"} kind
 * @property {string} file From the working folder.
 * @property {string} written From the recipe.
 *
 * @typedef {object} Place One bake of a recipe.
 * @property {string} file
 * @property {string | null} variant
 * @property {number} combination Of the sweep.
 *
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} label
 * @property {string} [description]
 * @property {string} [heading]
 * @property {"number" | "integer" | "toggle" | "choice" | "color" | "hdr_color" | "vector" | "texture" | "other"} control
 * @property {[string, number][]} [choices]
 * @property {[number, number]} [range]
 * @property {number} columns
 * @property {boolean} linear Whether a colour's numbers are linear light, not sRGB.
 * @property {boolean} alpha Whether its fourth number reaches the picture.
 * @property {number} initial The first number of the shader's default.
 * @property {Json} [value]
 * @property {string} [picture] A texture's digest.
 *
 * @typedef {object} Child An object of a prefab.
 * @property {string} key
 * @property {string} name
 * @property {number} [parent]
 * @property {boolean} enabled
 * @property {number[]} position
 * @property {number[]} rotation
 * @property {number[]} scale
 * @property {[string, string, number][]} properties Paths, labels and values.
 * @property {number[]} materials
 * @property {[number, number | null]} [span] When its particles start and end, in seconds.
 *
 * @typedef {object} Outline What a recipe or a layer is made of.
 * @property {boolean} uses_seed
 * @property {boolean} is_prefab
 * @property {Parameter[][]} materials
 * @property {Child[]} children
 * @property {{ name: string, outline: Outline }[]} layers The furthest back first.
 *
 * @typedef {object} Scene
 * @property {number} start Of its clock, in seconds.
 * @property {number} duration
 * @property {number} length Of playback.
 * @property {number[]} clocks At each frame.
 * @property {number} frames
 * @property {number} fps
 * @property {boolean} loop
 * @property {number} directions
 * @property {number} yaw
 * @property {number} pitch
 * @property {{ endless: boolean, size: number[], scene: Scene }[]} layers
 *
 * @typedef {{ is: string, pixels: Uint8Array } & Record<string, Json>} Message
 */

/** Keeps this tab's requests from replacing another's. */
const TAB = crypto.randomUUID();

/** The server refused something, and says why. */
class Refusal extends Error {}

/**
 * @param {string} address
 * @param {Json} [body] With none, it only reads.
 * @param {AbortSignal} [signal]
 */
async function request(address, body, signal) {
  const sent = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(address, { ...sent, signal });
  if (!response.ok) throw new Error(`the preview answers ${response.status}`);
  return response;
}

/**
 * @param {string} address
 * @param {Json} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Json>}
 */
export async function ask(address, body, signal) {
  const answer = await (await request(address, body, signal)).json();
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/**
 * The messages of an answer, as they come. A newer request of the same kind ends it.
 * @param {"show" | "glimpse" | "bake"} kind
 * @param {Json} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Message>}
 */
export async function* messages(kind, body, signal) {
  const reader = (await request(`${kind}/${kind}-${TAB}`, body, signal)).body?.getReader();
  let rest = new Uint8Array();
  /** Null at the end. @param {number} count */
  const take = async (count) => {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count;) {
      const chunk = rest.length > 0 ? rest : (await reader?.read())?.value;
      if (!chunk) return null;
      const part = chunk.subarray(0, count - filled);
      bytes.set(part, filled);
      [filled, rest] = [filled + part.length, chunk.subarray(part.length)];
    }
    return bytes;
  };
  for (let head; (head = await take(8));) {
    const lengths = new DataView(head.buffer);
    const [text, pixels] = [await take(lengths.getUint32(0, true)), await take(lengths.getUint32(4, true))];
    signal.throwIfAborted();
    if (text && pixels) yield { ...JSON.parse(new TextDecoder().decode(text)), pixels };
  }
}

/** What to tell the user of a request that failed. @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : "error: the preview does not answer. Your changes are kept.";
}
