// The Bake button's work, and the files that came of it.

import { counted, formatBytes } from "../player/figures.js";
import { explain, messages } from "./server.js";
import { labelOf } from "./shape.js";
import { html, iconButton, nothing, redraw } from "./view.js";

/** @import { Project } from "./project.js" */

/**
 * @typedef {{ path: string, bytes: number, memory: number | null, edited: boolean }} BakedFile
 * @typedef {{ name: string, status: string, files: BakedFile[], messages: string[] }} Outcome
 */

/** A sequence has a file for each frame. */
const MOST_LISTED = 200;

/**
 * @type {{ request: AbortController, progress?: number, folder?: string, outcomes: Outcome[], error?: string } |
 *   undefined}
 */
let run;

export const isBaking = () => run?.progress !== undefined;

/** The recipe is the only truth, so it is saved first. @param {Project} project */
export async function bake(project) {
  const { session } = project;
  if (!session || isBaking()) return;
  /** @type {NonNullable<typeof run>} */
  const own = (run = { request: new AbortController(), progress: 0, outcomes: [] });
  redraw();
  try {
    if (!(await project.save(session))) return close();
    for await (const { is, fraction, folder, outcomes, text } of messages("bake", session.place, own.request.signal)) {
      Object.assign(
        own,
        is === "progress" ? { progress: fraction } : is === "baked" ? { folder, outcomes } : { error: text },
      );
      redraw();
    }
  } catch (error) {
    own.error = explain(error);
  }
  own.progress = undefined;
  redraw();
}

/** A bake that is cut short leaves its job's files as they were. */
function close() {
  run?.request.abort();
  run = undefined;
  redraw();
}

/** @param {Outcome} outcome */
function outcomeView({ name, status, files, messages }) {
  const memory = files.reduce((sum, file) => sum + (file.memory ?? 0), 0);
  /** @param {BakedFile} file */
  const row = ({ path, bytes, memory, edited }) => {
    const own = path.split(/[\\/]/).at(-1);
    return html`<tr>
      <td>
        <a href=${`file/${encodeURIComponent(path)}`} download=${own} title=${path}>${own}</a
        >${edited ? " (kept as you edited it)" : ""}
      </td>
      <td>${formatBytes(bytes)}</td>
      <td>${memory === null ? "" : formatBytes(memory)}</td>
    </tr>`;
  };
  const table = html`<table>
    <tr>
      <th>File</th>
      <th>On disk</th>
      <th>Texture memory</th>
    </tr>
    ${files.slice(0, MOST_LISTED).map(row)}
    <tr>
      <th>${counted(files.length, "file")}</th>
      <th></th>
      <th>${formatBytes(memory)}</th>
    </tr>
  </table>`;
  return html`<h3 data-status=${status}>${labelOf(status)}: ${name}</h3>
    ${files.length > 0 ? table : nothing}${messages.map((text) => html`<pre>${text}</pre>`)}`;
}

export function bakeView() {
  if (!run) return nothing;
  const { progress, folder, outcomes, error } = run;
  return html`<section id="baked" aria-label="Baked files">
    <header>
      <h2>${isBaking() ? "Baking…" : "Files"}</h2>
      ${iconButton("close", isBaking() ? "Cancel the bake" : "Close the files", close)}
    </header>
    ${isBaking() ? html`<progress aria-label="Baking" .value=${progress ?? 0}></progress>` : nothing}
    ${folder ? html`<p>In <code>${folder}</code></p>` : nothing}
    ${outcomes.map(outcomeView)}${error ? html`<pre>${error}</pre>` : nothing}
  </section>`;
}
