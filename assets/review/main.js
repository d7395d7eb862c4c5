// The review page: its bar, its keys, and the clock that plays all that is in view.

import { element, find, input, make } from "../player/dom.js";
import { Cards } from "./cards.js";
import { Detail } from "./detail.js";
import { entries } from "./entries.js";
import { totals } from "./facts.js";

/** @import { Entry } from "./entries.js" */

const detail = new Detail();
const cards = new Cards(entries, (entry) => detail.show(entry));
let cardsPlay = true;

/** @param {string} group */
const chosen = (group) => find(`[name="${group}"]:checked`, HTMLInputElement).value;

/** @param {Entry} entry */
function isWanted({ name, status }) {
  return ["all", status].includes(chosen("status")) && name.toLowerCase().includes(input("search").value.toLowerCase());
}

function filter() {
  detail.show(null);
  cards.filter(isWanted);
}

/** @param {number} by */
function leaf(by) {
  const wanted = entries.filter(isWanted);
  const at = wanted.findIndex((entry) => entry === detail.shown?.entry);
  if (at >= 0) detail.show(wanted.at((at + by) % wanted.length) ?? null);
}

function togglePlay() {
  if (detail.shown) detail.shown.screens.playhead.toggle();
  else cardsPlay = !cardsPlay;
}

/** @param {number} now */
function tick(now) {
  requestAnimationFrame(tick);
  const [background, rate] = [chosen("background"), Number(find("#speed", HTMLSelectElement).value)];
  const look = {
    background: background === "custom" ? input("custom").value : background,
    alpha: input("alpha").checked,
  };
  if (detail.shown) detail.tick(now, rate, look);
  else cards.tick(now, cardsPlay ? rate : 0, look);
  const label = (detail.shown?.screens.playhead.playing ?? cardsPlay) ? "Pause" : "Play";
  if (element("play").textContent !== label) element("play").textContent = label;
}

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": togglePlay,
  Escape: () => detail.show(null),
  ArrowLeft: () => detail.shown?.screens.playhead.step(-1),
  ArrowRight: () => detail.shown?.screens.playhead.step(1),
  ArrowUp: () => leaf(-1),
  ArrowDown: () => leaf(1),
};

/** @param {KeyboardEvent} event */
function press(event) {
  const isTaken = event.target instanceof Element && event.target.matches("select, [type=search]");
  if (isTaken || !Object.hasOwn(KEYS, event.key) || (!detail.shown && event.key !== " ")) return;
  event.preventDefault();
  KEYS[event.key]();
}

for (const status of new Set(["all", ...entries.flatMap((entry) => entry.status ?? [])])) {
  const { length } = entries.filter((entry) => ["all", entry.status].includes(status));
  const radio = make("input", { type: "radio", name: "status", value: status });
  radio.checked = status === "all";
  element("statuses").append(make("label", {}, radio, status === "all" ? `All ${length}` : `${length} ${status}`));
}
for (const swatch of element("backgrounds").querySelectorAll("input")) swatch.style.backgroundColor = swatch.value;
element("totals").textContent = totals(entries);
element("statuses").onchange = input("search").oninput = filter;
input("custom").onclick = () => void (find('[value="custom"]', HTMLInputElement).checked = true);
element("play").onclick = togglePlay;
element("close").onclick = KEYS.Escape;
element("previous").onclick = KEYS.ArrowUp;
element("next").onclick = KEYS.ArrowDown;
document.onkeydown = press;
requestAnimationFrame(tick);
