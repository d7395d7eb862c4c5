// What stands around the editor: the bar at the top, and the list of recipes.

import { bake, isBaking } from "./baking.js";
import { stemOf } from "./library.js";
import { acting, current, html, icon, iconButton, inputOf, nothing } from "./view.js";

/** @import { Project } from "./project.js" */
/** @import { Session } from "./session.js" */

let filter = "";

/** @param {Project} project @param {Session} session */
export function header(project, session) {
  const { draft, isRecipe, place } = session;
  /**
   * @param {string} id
   * @param {string} title
   * @param {boolean} isOff
   * @param {() => unknown} action
   * @param {string} text
   */
  const button = (id, title, isOff, action, text) =>
    html`<button id=${id} title=${title} aria-disabled=${isOff} @click=${() => isOff || action()}>${text}</button>`;
  const rename = (/** @type {Event} */ event) => (project.newName = inputOf(event).value);
  const name = isRecipe
    ? html`<h2 id="name">${session.name || stemOf(place.file)}</h2>`
    : html`<input
        id="name"
        type="text"
        aria-label="Name of the new recipe"
        title="Name of the new recipe"
        .value=${current(project.newName || stemOf(place.file))}
        @input=${rename}
      />`;
  return html`${name}
    <p id="file">
      ${isRecipe ? place.file : "No recipe yet"}${place.variant === null ? "" : `, changes go to its variant ${place.variant}`}
    </p>
    ${iconButton("undo", "Undo", () => session.edit(() => draft.undo()), { off: !draft.canUndo })}
    ${iconButton("redo", "Redo", () => session.edit(() => draft.redo()), { off: !draft.canRedo })}
    ${button("revert", "Go back to what is saved", !draft.isChanged, () => session.edit(() => draft.revert()), "Revert")}
    ${button("save", "Ctrl+S", isRecipe && !draft.isChanged, () => project.save(), isRecipe ? "Save" : "Save as a recipe")}
    ${button("bake", "Ctrl+B: save, and write the files", isBaking(), () => bake(project), "Bake")}`;
}

/** @param {Project} project */
export function navigation(project) {
  const { listing, session, unsaved } = project;
  const listed = listing.recipes.map(({ file }) => file);
  const files = [...new Set([...listed, ...unsaved, ...(session ? [session.place.file] : [])])];
  /** @param {Session["bakes"][0]} bake */
  const bakeButton = ({ name, variant, combination }) =>
    html`<button
      class="bake"
      title=${name}
      aria-current=${variant === session?.place.variant && combination === session.place.combination}
      @click=${() => project.open({ ...session?.place, variant, combination })}
    >
      ${name}
    </button>`;
  /** @param {string} file */
  const entry = (file) => {
    const isOpen = file === session?.place.file;
    const hasBakes = isOpen && (session.bakes.length > 1 || session.place.variant !== null);
    return html`<button
        title=${file}
        aria-current=${isOpen}
        ?hidden=${!file.toLowerCase().includes(filter.toLowerCase())}
        @click=${() => project.open({ file })}
      >
        ${stemOf(file)}${unsaved.includes(file) ? html`<i class="unsaved" title="Not saved"></i>` : nothing}</button
      >${hasBakes ? session.bakes.map(bakeButton) : nothing}`;
  };
  return html`<button id="browse" @click=${() => project.open()}>${icon("add")}New effect</button>
    <input
      type="search"
      placeholder="Filter recipes"
      aria-label="Filter recipes"
      @input=${acting((/** @type {Event} */ event) => (filter = inputOf(event).value))}
    />
    <div id="recipes">${files.map(entry)}</div>`;
}

/** @param {Project} project */
export function stopped(project) {
  if (project.isConnected) return nothing;
  return html`<div id="stopped" class="alert" role="alert">
    <p>
      The preview has stopped. Your changes are kept. Run <code>flipbake preview</code> again, and paste its new address
      here.
    </p>
    <input
      type="url"
      aria-label="New address"
      placeholder="http://127.0.0.1:…"
      @change=${(/** @type {Event} */ event) => project.moveTo(inputOf(event).value.trim())}
    />
  </div>`;
}
