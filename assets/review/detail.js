// One entry at its largest, with all its controls and figures.

import { element, find, input, make } from "../player/dom.js";
import { dragLight, lightAt } from "../player/light-drag.js";
import { newest } from "./entries.js";
import { facts } from "./facts.js";
import { Screens } from "./screens.js";

/** @import { Layout, Look } from "../player/flipbook.js" */
/** @import { Entry } from "./entries.js" */

const [direction, map, form] = ["#direction", "#map", "#form"].map((id) => find(id, HTMLSelectElement));
const [scrub, smooth, lit] = ["scrub", "smooth", "light"].map(input);

export class Detail {
  /** @type {{ entry: Entry, screens: Screens } | null} */
  shown = null;
  #light = lightAt([0.325, 0.325]);

  constructor() {
    map.onchange = form.onchange = () => this.#load();
    scrub.oninput = () => this.shown?.screens.playhead.seek(scrub.valueAsNumber);
  }

  /** @param {Entry | null} entry Null closes it. */
  show(entry) {
    this.shown = entry && { entry, screens: new Screens(entry) };
    element("detail").hidden = !entry;
    element("cards").inert = Boolean(entry);
    element("stage").replaceChildren(this.shown?.screens.element ?? "");
    if (!this.shown) return;
    element("facts").replaceChildren(...facts(this.shown.entry));
    this.#offerControls(this.shown.entry);
    for (const canvas of this.shown.screens.canvases) {
      dragLight(
        canvas,
        (light) => (this.#light = light),
        () => lit.checked,
      );
    }
    this.#load();
  }

  /** Those that it has a use for. @param {Entry} entry */
  #offerControls(entry) {
    const all = entry.versions.flatMap((version) => version.flipbook ?? []);
    const maps = new Set(all.flatMap(({ strips }) => Object.keys(strips)));
    const directions = [...Array(newest(entry)?.layout.directions ?? 1).keys()];
    offer(
      direction,
      directions.map((index) => `Direction ${index}`),
    );
    offer(map, [...maps]);
    form.hidden = !all.some((baked) => baked.is_guessed);
    form.value = all.findLast((baked) => baked.is_guessed)?.layout.alpha ?? "straight";
    smooth.hidden = !maps.has("motion");
    lit.hidden = !maps.has("positive") && !maps.has("normal");
  }

  #load() {
    const alpha = /** @type {Layout["alpha"]} */ (form.value);
    void this.shown?.screens.load({ map: map.value, withMaps: true, alpha });
  }

  /**
   * @param {number} now In milliseconds.
   * @param {number} rate
   * @param {Look} look
   */
  tick(now, rate, look) {
    if (!this.shown) return;
    const { screens } = this.shown;
    const { playhead } = screens;
    playhead.smooth = smooth.checked && !smooth.hidden;
    playhead.advance(now, rate);
    screens.direction = direction.selectedIndex;
    screens.light = lit.checked && !lit.hidden ? this.#light : null;
    screens.draw(look);
    element("stage").classList.toggle("lit", screens.light !== null);
    Object.assign(scrub, { max: playhead.end, step: playhead.smooth ? "any" : 1, value: playhead.position });
    element("counter").textContent = `${playhead.position.toFixed(playhead.smooth ? 2 : 0)} / ${playhead.clip.frames}`;
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} choices
 */
function offer(select, choices) {
  select.replaceChildren(...choices.map((choice) => make("option", {}, choice)));
  select.hidden = choices.length < 2;
}
