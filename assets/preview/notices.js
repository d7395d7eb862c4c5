// Questions to the user, and word of what went wrong with something that they asked for.

import { explain } from "./server.js";
import { html, iconButton, nothing, redraw, render } from "./view.js";

/** @import { View } from "./view.js" */

let notice = "";
/** Draws the dialog that is open. @type {(() => void) | undefined} */
let drawDialog;

/** With no error, it takes the notice down. @param {unknown} [error] */
export function report(error) {
  notice = error === undefined ? "" : explain(error);
  redraw();
}

export function noticeView() {
  drawDialog?.();
  if (!notice) return nothing;
  return html`<div id="notice" class="alert" role="alert">
    <pre>${notice}</pre>
    ${iconButton("close", "Dismiss", () => report())}
  </div>`;
}

/**
 * Shows a dialog until it is answered. Escape answers with nothing.
 * @param {string} title
 * @param {(answer: (value: string) => void) => View} body
 * @returns {Promise<string>}
 */
export function inquire(title, body) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  drawDialog = () =>
    render(
      html`<h2>${title}</h2>
        ${body((value) => dialog.close(value))}`,
      dialog,
    );
  drawDialog();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      drawDialog = undefined;
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/**
 * @param {string} title
 * @param {View} detail
 * @param {string[]} answers Besides Cancel.
 */
export function askWhich(title, detail, answers) {
  return inquire(title, (answer) => {
    const button = (/** @type {string} */ text) => html`<button @click=${() => answer(text)}>${text}</button>`;
    return html`${detail}
      <footer><button @click=${() => answer("")}>Cancel</button>${answers.map(button)}</footer>`;
  });
}

/** @param {string} title @param {string} suggestion */
export function askName(title, suggestion) {
  return inquire(title, (answer) => {
    /** @param {SubmitEvent} event */
    const submit = (event) => {
      event.preventDefault();
      answer(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get("name")).trim());
    };
    return html`<form @submit=${submit}>
      <input
        type="text"
        name="name"
        aria-label="Name"
        required
        value=${suggestion}
        @focus=${(/** @type {FocusEvent} */ { target }) => /** @type {HTMLInputElement} */ (target).select()}
      />
      <footer>
        <button type="button" @click=${() => answer("")}>Cancel</button><button class="primary">OK</button>
      </footer>
    </form>`;
  });
}
