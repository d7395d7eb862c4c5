// What there is to start from: the built-ins, and the files in the project's folders.

import { inquire } from "./notices.js";
import { ask } from "./server.js";
import { acting, html, inputOf, nothing, redraw } from "./view.js";

/** @import { Listing, ProjectFile } from "./server.js" */

/** More than this are found by the filter. */
const MOST_LISTED = 300;

/** @type {Listing["builtins"]} */
let builtins = [];
/** By the recipe that their paths start from. @type {Map<string, ProjectFile[]>} */
const files = new Map();
/** The built-ins whose pictures have been asked for. @type {Set<string>} */
const pictured = new Set();
let isPicturing = false;
let filter = "";

/** @param {string} file */
export const stemOf = (file) => file.replace(/^.*[\\/]|\.[^.]*$/g, "");

/** @param {Listing["builtins"]} listed */
export function useBuiltins(listed) {
  builtins = listed;
}

export function forgetFiles() {
  files.clear();
  filter = "";
}

/** None until the server has answered. @param {string} recipe */
function filesFrom(recipe) {
  if (!files.has(recipe)) {
    files.set(recipe, []);
    ask("files", { file: recipe }).then(
      acting((found) => files.set(recipe, found)),
      () => {},
    );
  }
  return files.get(recipe) ?? [];
}

/** What a key of `recipe` could name. @param {string} recipe @param {ProjectFile["kind"]} kind */
export function filesFor(recipe, kind) {
  const own = filesFrom(recipe)
    .filter((it) => it.kind === kind)
    .slice(0, MOST_LISTED);
  return [...(kind === "effect" ? builtins.map(({ name }) => name) : []), ...own.map((it) => it.written)];
}

/** One at a time, since each is baked on demand and a browser has few connections to share. */
async function loadPictures() {
  if (isPicturing) return;
  isPicturing = true;
  for (let image; (image = document.querySelector(".card:not([hidden]) img:not([src])")) instanceof HTMLImageElement;) {
    const name = image.dataset.name ?? "";
    image.src = `thumbnail/${name}`;
    pictured.add(name);
    await image.decode().catch(() => {});
  }
  isPicturing = false;
}

/**
 * @param {string} recipe The one that paths start from.
 * @param {ProjectFile["kind"][]} kinds
 * @param {(effect: { file: string, written: string }) => unknown} pick
 * @param {(name: string) => unknown} [make] Makes a recipe at once.
 */
export function gallery(recipe, kinds, pick, make) {
  const matches = (/** @type {string} */ text) => text.toLowerCase().includes(filter.toLowerCase());
  const own = filesFrom(recipe).filter((it) => kinds.includes(it.kind) && it.file !== recipe && matches(it.file));
  /** @param {Listing["builtins"][0]} builtin */
  const card = ({ name, description }) =>
    html`<article class="card" aria-label=${name} ?hidden=${!matches(`${name} ${description}`)}>
      <button class="try" aria-label=${`Try ${name}`} @click=${() => pick({ file: name, written: name })}>
        <img alt="" data-name=${name} src=${pictured.has(name) ? `thumbnail/${name}` : nothing} />
      </button>
      <h3>${name}</h3>
      <p>${description}</p>
      ${make ? html`<button @click=${() => make(name)}>New recipe</button>` : nothing}
    </article>`;
  /** @param {ProjectFile} it */
  const file = (it) => {
    const at = it.file.lastIndexOf("/") + 1;
    return html`<button title=${it.file} @click=${() => pick(it)}>
      ${it.file.slice(at)} <small>${it.file.slice(0, at)}</small>
    </button>`;
  };
  // Prefabs are whole effects, so they come before the materials and shaders that they use.
  const isWhole = (/** @type {ProjectFile} */ it) => Number(/\.(prefab|toml)$/i.test(it.file));
  const listed = own.toSorted((a, b) => isWhole(b) - isWhole(a)).slice(0, MOST_LISTED);
  queueMicrotask(loadPictures);
  return html`<input
      type="search"
      placeholder="Find an effect"
      aria-label="Find an effect"
      .value=${filter}
      @input=${acting((/** @type {Event} */ event) => (filter = inputOf(event).value))}
    />
    ${
      own.length > 0
        ? html`<h2>Your files</h2>
            <div class="files">${listed.map(file)}</div>`
        : nothing
    }
    <h2>Built-in effects</h2>
    <div class="cards">${builtins.map(card)}</div>`;
}

/** Gives an effect as `recipe` would name it. @param {string} recipe */
export function pickEffect(recipe) {
  forgetFiles();
  redraw();
  return inquire(
    "Choose an effect",
    (answer) =>
      html`<div class="gallery">${gallery(recipe, ["effect", "recipe"], (it) => answer(it.written))}</div>
        <footer><button @click=${() => answer("")}>Cancel</button></footer>`,
  );
}
