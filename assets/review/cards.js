// A card for each entry. Only those in view are unpacked and drawn, so hundreds cost no more than a few.

import { element, make } from "../player/dom.js";
import { brief, title } from "./facts.js";
import { Screens } from "./screens.js";

/** @import { Look } from "../player/flipbook.js" */
/** @import { Entry } from "./entries.js" */

/** Of each animation frame, for drawing. The cards that miss it come first in the next. */
const BUDGET_MS = 12;

export class Cards {
  /** Those in view, the longest undrawn first. @type {Set<Screens>} */
  #visible = new Set();
  #isLoading = false;
  #cards;

  /**
   * @param {Entry[]} entries
   * @param {(entry: Entry) => void} open
   */
  constructor(entries, open) {
    this.#cards = entries.map((entry) => {
      const screens = new Screens(entry);
      const card = make("article", { className: "card" }, screens.element, title(entry), ...brief(entry));
      card.tabIndex = 0;
      card.onclick = () => open(entry);
      card.onkeydown = ({ key }) => void (key === "Enter" && open(entry));
      new IntersectionObserver((changes) => this.#see(screens, changes), { root: element("cards") }).observe(card);
      return { entry, card };
    });
    element("cards").append(...this.#cards.map(({ card }) => card));
  }

  /** @param {(entry: Entry) => boolean} isWanted */
  filter(isWanted) {
    for (const { entry, card } of this.#cards) card.hidden = !isWanted(entry);
  }

  /**
   * @param {number} now In milliseconds.
   * @param {number} rate
   * @param {Look} look
   */
  tick(now, rate, look) {
    const [visible, deadline] = [[...this.#visible], performance.now() + BUDGET_MS];
    for (const screens of visible) {
      screens.playhead.advance(now, rate);
      if (performance.now() > deadline || screens.isUnloaded) continue;
      screens.draw(look);
      this.#visible.delete(screens);
      this.#visible.add(screens);
    }
    // One at a time, so that those which are scrolled past are never unpacked.
    const waiting = visible.find((screens) => screens.isUnloaded);
    if (!waiting || this.#isLoading) return;
    this.#isLoading = true;
    void waiting.load({ map: "color", withMaps: false }).finally(() => (this.#isLoading = false));
  }

  /**
   * @param {Screens} screens
   * @param {IntersectionObserverEntry[]} changes
   */
  #see(screens, changes) {
    if (changes.at(-1)?.isIntersecting) {
      this.#visible.add(screens);
    } else {
      this.#visible.delete(screens);
      screens.unload();
    }
  }
}
