// The changes to a recipe that are not saved, and their history.
//
// They belong to the page, so a busy or stopped server cannot lose them. They are kept in the
// browser's storage, where a reload and other tabs find them.

import { apply, difference, get, same, startsWith } from "./json.js";

/** @import { Change, Json, Key } from "./json.js" */

/**
 * As in src/cli/preview/draft.rs.
 * @typedef {Change & { was: Json, within: number }} Edit
 */

/**
 * As in src/cli/preview/save.rs. With conflicts, nothing was written and there is nothing else.
 * @typedef {{ file: string, before: Json, after: Json, conflicts?: Conflict[] }} Saved
 * @typedef {{ key: Key, theirs: Json }} Conflict
 */

/** The tables whose entries an editor may rename while the page has changes in them. */
const NAMED_TABLES = ["variants", "layers", "sub_emitters", "emitters"];

export class Draft {
  /** The file, as the server last read it. @type {Json} */
  written;
  /** Earliest first. @type {Edit[]} */
  edits = [];
  /** @type {Edit[][]} */
  #past = [];
  /** @type {Edit[][]} */
  #future = [];
  /** The table that is being changed. Until the gesture ends, further changes in it are undone together. */
  #gesture = "";
  #isSaving = false;
  /** How many saves have ended. */
  #saves = 0;

  /** @param {string} slot Its name in the browser's storage. */
  constructor(slot) {
    this.slot = slot;
    this.reload();
  }

  /** The recipe as saving would leave it. */
  get recipe() {
    return apply(this.written ?? {}, this.edits);
  }

  get isChanged() {
    return this.edits.length > 0;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get #stored() {
    return localStorage.getItem(this.slot) ?? "[]";
  }

  get #isBehind() {
    return this.#stored !== JSON.stringify(this.edits);
  }

  /** Takes what another tab, or an earlier visit, has stored. */
  reload() {
    // Another tab drops the changes once it finds them in the file, which may be before `save` hears of that.
    if (!this.#isBehind || (this.#isSaving && this.#stored === "[]")) return;
    this.#past.push(this.edits);
    [this.edits, this.#future, this.#gesture] = [JSON.parse(this.#stored), [], ""];
  }

  /**
   * Takes the answer to a reading of the file that starts now. One that overlaps a save is dropped,
   * since it could be from either side of it.
   * @returns {(written: Json) => void}
   */
  reader() {
    const saves = this.#saves;
    return (written) => {
      if (this.#isSaving || saves !== this.#saves) return;
      this.written = written;
      // The storage is written only if it must be, since another tab may be ahead of this one.
      if (this.isChanged && same(this.recipe, written) && !this.#isBehind) this.#keep([]);
    };
  }

  /** However it ends, the file must be read again. @param {(edits: Edit[]) => Promise<Saved>} write */
  async save(write) {
    const sent = this.edits;
    this.#isSaving = true;
    try {
      const saved = await write(sent);
      if (!saved.conflicts) this.#rebase(sent, saved);
      return saved;
    } finally {
      this.#isSaving = false;
      this.#saves++;
      this.reload();
    }
  }

  /** @param {Change[]} changes @param {number} within How many parts of their keys the file must have. */
  change(changes, within = 0) {
    let edits = this.edits;
    for (const change of changes) {
      const earlier = edits.find(({ key }) => same(key, change.key));
      const edit = { ...this.#anchored(change), ...(earlier && { was: earlier.was }), ...(within && { within }) };
      edits = [...edits.filter(({ key }) => !startsWith(key, change.key)), edit];
    }
    this.#step(edits, JSON.stringify(changes[0]?.key.slice(0, -1)));
  }

  /** Goes back to what is saved at a key, or everywhere. @param {Key} key */
  revert(key = []) {
    const edits = this.edits.filter((edit) => !startsWith(edit.key, key));
    const value = get(this.written, key);
    const isBack = key.length === 0 || same(get(apply(this.written, edits), key), value);
    this.#step(isBack ? edits : [...edits, this.#anchored({ key, value })], "");
  }

  /** Lets saving replace these values, which were changed on disk. @param {Conflict[]} conflicts */
  overrule(conflicts) {
    const theirs = (/** @type {Edit} */ edit) => conflicts.find(({ key }) => same(key, edit.key));
    this.#keep(this.edits.map((edit) => (theirs(edit) ? { ...edit, was: theirs(edit)?.theirs } : edit)));
  }

  /** Gives up the changes to these keys. @param {Conflict[]} conflicts */
  yieldTo(conflicts) {
    this.#step(
      this.edits.filter((edit) => !conflicts.some(({ key }) => startsWith(edit.key, key))),
      "",
    );
  }

  endGesture() {
    this.#gesture = "";
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** For when a bare effect gets a recipe. @param {string} slot */
  moveTo(slot) {
    localStorage.removeItem(this.slot);
    this.slot = slot;
    this.#keep(this.edits);
  }

  /**
   * `sent` has been written into the file. Each state of the history is now a change from that.
   * @param {Edit[]} sent
   * @param {Saved} saved
   */
  #rebase(sent, { before, after }) {
    this.written = after;
    /** @param {Edit[]} edits */
    const rebase = (edits) => {
      const undone = difference(after, before).filter(({ key }) => !edits.some((edit) => startsWith(key, edit.key)));
      return same(edits, sent) ? [] : [...undone, ...edits].map((it) => this.#anchored(it));
    };
    [this.#past, this.#future, this.#gesture] = [this.#past.map(rebase), this.#future.map(rebase), ""];
    this.#keep(rebase(this.edits));
  }

  /** @param {Change} change @returns {Edit} */
  #anchored({ key, value }) {
    const isSavedEntry = (/** @type {string} */ _, /** @type {number} */ at) =>
      NAMED_TABLES.includes(key[at - 1]) && get(this.written, key.slice(0, at + 1)) !== undefined;
    return { key, value, was: get(this.written, key), within: key.findLastIndex(isSavedEntry) + 1 };
  }

  /** @param {Edit[]} edits @param {string} gesture */
  #step(edits, gesture) {
    if (same(edits, this.edits)) return;
    if (!gesture || gesture !== this.#gesture) this.#past.push(this.edits);
    [this.#future, this.#gesture] = [[], gesture];
    this.#keep(edits);
  }

  /** @param {Edit[][]} from @param {Edit[][]} to */
  #travel(from, to) {
    const edits = from.pop();
    if (!edits) return;
    to.push(this.edits);
    this.#gesture = "";
    this.#keep(edits);
  }

  /** @param {Edit[]} edits */
  #keep(edits) {
    const changesNothing = this.written !== undefined && same(apply(this.written, edits), this.written);
    this.edits = changesNothing ? [] : edits;
    if (this.isChanged) localStorage.setItem(this.slot, JSON.stringify(this.edits));
    else localStorage.removeItem(this.slot);
  }
}
