// The recipes on disk, which one is open, and saving it.

import { Draft } from "./draft.js";
import { get } from "./json.js";
import { forgetFiles, useBuiltins } from "./library.js";
import { askWhich, report } from "./notices.js";
import { ask } from "./server.js";
import { Session } from "./session.js";
import { dropTyping, finishTyping, html, redraw } from "./view.js";

/** @import { Conflict } from "./draft.js" */
/** @import { Json } from "./json.js" */
/** @import { Listing, Place } from "./server.js" */

const RETRY_MS = 1000;
const GALLERY = "#gallery";

export class Project {
  /** None while the gallery shows. @type {Session | undefined} */
  session;
  isConnected = true;
  /** What a bare effect's recipe is to be called, if not after the effect. */
  newName = "";
  /** @type {Map<string, Draft>} */
  #drafts = new Map();
  /** Saves take turns. @type {Promise<unknown>} */
  #saving = Promise.resolve();
  #isMaking = false;
  /** To a new address, where the changes will be too. */
  #isMoving = false;
  #stage;

  /**
   * @param {Listing} listing
   * @param {{ wishes: () => object, begin: (isSameRecipe: boolean) => void }} stage
   */
  constructor(listing, stage) {
    this.listing = listing;
    this.#stage = stage;
    useBuiltins(listing.builtins);
    addEventListener("popstate", () => this.#show(placeOfHash(location.hash)));
    addEventListener("storage", (event) => this.#hear(event));
    addEventListener("beforeunload", (event) => this.unsaved.length > 0 && !this.#isMoving && event.preventDefault());
    localStorage.setItem(this.#slot("address"), location.pathname);
    this.#start();
    this.#follow();
  }

  /** The files that have changes, open or not. */
  get unsaved() {
    const prefix = this.#slot("draft ");
    return Object.keys(localStorage)
      .flatMap((slot) => (slot.startsWith(prefix) ? [slot.slice(prefix.length)] : []))
      .sort();
  }

  /** With no place, the gallery. Changes that are not saved stay with their recipe. @param {Partial<Place>} [place] */
  open(place) {
    const hash = place ? hashOf(place) : GALLERY;
    if (hash === location.hash) return;
    history.pushState(null, "", hash);
    this.#show(placeOfHash(hash));
  }

  /** Writes a recipe for a built-in, and opens it. @param {string} effect */
  async make(effect) {
    if (this.#isMaking) return;
    this.#isMaking = true;
    await ask("save", { draft: { file: effect } }).then(({ file }) => this.open({ file }), report);
    this.#isMaking = false;
  }

  /** Tells whether the recipe now has all its changes. @returns {Promise<boolean>} */
  save(session = this.session) {
    finishTyping();
    const name = this.newName || undefined;
    const saved = this.#saving.then(() => (session ? this.#save(session, name) : false));
    return (this.#saving = saved.catch((error) => (report(error), false)).finally(redraw));
  }

  /**
   * @param {Session} session
   * @param {string} [name]
   * @returns {Promise<boolean>}
   */
  async #save(session, name) {
    const { draft, place } = session;
    if (session.isRecipe && !draft.isChanged) return true;
    report();
    let saved;
    try {
      saved = await draft.save((edits) => ask("save", { draft: { ...place, edits }, name }));
      if (!saved.conflicts && saved.file !== place.file) this.#adopt(session, saved.file);
    } finally {
      if (draft === this.session?.draft) this.session.refresh();
    }
    return !saved.conflicts || ((await settle(session, saved.conflicts)) && this.#save(session, name));
  }

  /** A bare effect goes on as the recipe that was made for it. @param {Session} session @param {string} file */
  #adopt(session, file) {
    const { draft, place } = session;
    this.#drafts.delete(place.file);
    this.#drafts.set(file, draft);
    draft.moveTo(this.#slot(`draft ${file}`));
    place.file = file;
    if (session === this.session) history.replaceState(null, "", this.#remember(hashOf(place)));
  }

  /** @param {string} name */
  #slot(name) {
    return `flipbake ${this.listing.project} ${name}`;
  }

  /** @param {string} hash */
  #remember(hash) {
    localStorage.setItem(this.#slot("place"), hash);
    return hash;
  }

  /** Where the address says, else where the user last was, else at the first recipe. */
  #start() {
    if (location.hash) return this.#show(placeOfHash(location.hash));
    const { recipes } = this.listing;
    const last = placeOfHash(localStorage.getItem(this.#slot("place")) ?? "");
    const isAtHand = last && [...recipes.map(({ file }) => file), ...this.unsaved].includes(last.file);
    history.replaceState(null, "", GALLERY);
    this.open(isAtHand ? last : recipes[0]);
  }

  /** @param {Place} [place] */
  #show(place) {
    finishTyping();
    const before = this.session;
    before?.close();
    [this.session, this.newName] = [undefined, ""];
    if (place?.file !== before?.place.file) forgetFiles();
    if (place) {
      const draft = this.#drafts.get(place.file) ?? new Draft(this.#slot(`draft ${place.file}`));
      this.#drafts.set(place.file, draft);
      this.#remember(hashOf(place));
      this.#stage.begin(place.file === before?.place.file);
      this.session = new Session(place, draft, () => this.#stage.wishes());
      this.session.refresh();
    }
    redraw();
  }

  /** Another tab has changed a draft, or has opened a new run's address. @param {StorageEvent} event */
  #hear({ key, newValue }) {
    if (key === this.#slot("address") && newValue) {
      this.#isMoving = true;
      return location.replace(newValue + location.hash);
    }
    const draft = [...this.#drafts.values()].find(({ slot }) => slot === key);
    if (draft) dropTyping();
    draft?.reload();
    if (draft && draft === this.session?.draft && !document.hidden) this.session.refresh();
    redraw();
  }

  /** A hidden tab does not listen, since all tabs share a few connections. */
  async #follow() {
    for (;;) {
      if (document.hidden) {
        await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
        this.session?.refresh();
      }
      const hiding = new AbortController();
      document.addEventListener("visibilitychange", () => hiding.abort(), hiding);
      const seen = this.isConnected ? this.listing.revision : 0;
      const listing = await ask(`listing/${seen}`, undefined, hiding.signal).catch(() => undefined);
      if (!hiding.signal.aborted) this.isConnected = listing !== undefined;
      hiding.abort();
      if (listing && listing.revision !== seen) this.session?.refresh();
      this.listing = listing ?? this.listing;
      redraw();
      if (!this.isConnected) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  /** Goes on at another run's address, which may have another port and so another storage. @param {string} address */
  moveTo(address) {
    const carried = Object.entries(localStorage).filter(
      ([slot]) => slot.startsWith(this.#slot("")) && slot !== this.#slot("address"),
    );
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (url?.protocol !== "http:" || !["127.0.0.1", "localhost"].includes(url.hostname)) return;
    url.hash = new URLSearchParams({ carried: JSON.stringify(carried) }).toString();
    this.#isMoving = true;
    location.assign(url);
  }
}

/** Stores what `Project.moveTo` has brought along. */
export function unpack() {
  const carried = new URLSearchParams(location.hash.slice(1)).get("carried");
  if (!carried) return;
  for (const [slot, value] of JSON.parse(carried)) localStorage.setItem(slot, value);
  history.replaceState(null, "", location.pathname);
}

/** @param {Partial<Place>} place */
function hashOf({ file = "", variant, combination }) {
  const parts = {
    file,
    ...(typeof variant === "string" && { variant }),
    ...(combination && { combination: String(combination) }),
  };
  return `#${new URLSearchParams(parts)}`;
}

/** @param {string} hash @returns {Place | undefined} */
function placeOfHash(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  const file = parts.get("file");
  return file ? { file, variant: parts.get("variant"), combination: Number(parts.get("combination")) || 0 } : undefined;
}

/**
 * Asks whose values win. Tells whether to go on saving.
 * @param {Session} session
 * @param {Conflict[]} conflicts
 */
async function settle(session, conflicts) {
  const { draft, place } = session;
  const shown = (/** @type {Json} */ value) =>
    value === undefined || value === null ? "not set" : JSON.stringify(value);
  const rows = conflicts.map(
    ({ key, theirs }) =>
      html`<tr>
        <td>${key.join(".")}</td>
        <td>${shown(theirs)}</td>
        <td>${shown(get(draft.recipe, key))}</td>
      </tr>`,
  );
  const table = html`<table>
    <tr>
      <th>Key</th>
      <th>In the file</th>
      <th>On this page</th>
    </tr>
    ${rows}
  </table>`;
  const [theirs, mine] = ["Keep the file's", "Save mine"];
  const answer = await askWhich(`${place.file} was changed elsewhere too`, table, [theirs, mine]);
  if (answer === mine) draft.overrule(conflicts);
  if (answer === theirs) session.edit(() => draft.yieldTo(conflicts));
  return answer !== "";
}
