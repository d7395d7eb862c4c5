// A recipe's variants, and other seeds of the open one, playing side by side to pick from.

import { freeName, get } from "./json.js";
import { askName } from "./notices.js";
import { messages } from "./server.js";
import { flipbookOf } from "./session.js";
import { acting, html, icon, nothing, redraw } from "./view.js";

/** @import { Flipbook } from "../player/flipbook.js" */
/** @import { Project } from "./project.js" */
/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @typedef {object} Tile
 * @property {string} id
 * @property {string} label
 * @property {object} draft What the server is asked for.
 * @property {boolean} isOpen
 * @property {() => void} pick
 */

/** Of a tile's picture, as in style.css. */
const SIDE = 140;
const [SEEDS, MOST_VARIANTS] = [8, 24];

/**
 * What each tile shows, and the request that it came from.
 * @type {Map<string, { asked: string, book?: Flipbook, error?: string }>}
 */
const pictures = new Map();
/** @type {{ asked: string, request: AbortController } | undefined} */
let loading;
let firstSeed = 0;

/** @param {Project} project @param {Session} session */
function tilesOf(project, session) {
  const { place, draft, values, home } = session;
  /** @type {Tile[]} */
  const variants = session.bakes.slice(0, MOST_VARIANTS).map(({ name, variant, combination }) => ({
    id: `${place.file} ${name}`,
    label: name,
    draft: { ...place, variant, combination, edits: draft.edits },
    isOpen: variant === place.variant && combination === place.combination,
    pick: () => project.open({ ...place, variant, combination }),
  }));
  const key = [...home, "seed"];
  const others = draft.edits.filter((edit) => edit.key.join() !== key.join());
  const count = session.outline?.uses_seed && !session.lockOn(["seed"]) ? SEEDS : 0;
  /** @type {Tile[]} */
  const seeds = Array.from({ length: count }, (_, at) => firstSeed + at).map((seed) => ({
    id: `${place.file} ${place.variant} seed ${seed}`,
    label: `Seed ${seed}`,
    draft: { ...place, edits: [...others, { key, value: seed }] },
    isOpen: seed === values.seed,
    pick: () => session.change({ key: ["seed"], value: seed }),
  }));
  return { variants, seeds };
}

/** Bakes the first tile that is out of date, one at a time. @param {Tile[]} tiles @param {number} revision */
async function load(tiles, revision) {
  const askedFor = (/** @type {Tile} */ { draft }) => JSON.stringify([draft, revision]);
  if (tiles.some((tile) => askedFor(tile) === loading?.asked)) return;
  stopLoading();
  for (const id of pictures.keys()) if (!tiles.some((tile) => tile.id === id)) pictures.delete(id);
  const tile = tiles.find((it) => pictures.get(it.id)?.asked !== askedFor(it));
  if (!tile) return;
  const { asked, request } = (loading = { asked: askedFor(tile), request: new AbortController() });
  try {
    for await (const message of messages("glimpse", { draft: tile.draft, side: SIDE }, request.signal)) {
      pictures.set(
        tile.id,
        message.is === "flipbook" ? { asked, book: flipbookOf(message) } : { asked, error: message.text },
      );
    }
  } catch {
    return;
  }
  loading = undefined;
  redraw();
}

export function stopLoading() {
  loading?.request.abort();
  loading = undefined;
}

/** @param {Project} project @param {Session} session */
async function addVariant(project, session) {
  const variants = get(session.draft.recipe, ["variants"]);
  const variant = await askName("A name for the new variant", freeName("b", variants));
  if (!variant) return;
  if (get(variants, [variant]) === undefined) session.draft.change([{ key: ["variants", variant], value: {} }]);
  project.open({ file: session.place.file, variant });
}

/** @param {Project} project @param {Session} session */
function removeVariant(project, { draft, home, place }) {
  draft.change([{ key: home, value: undefined }]);
  project.open({ file: place.file });
}

/** @param {Project} project @param {Session} session */
export function variantsView(project, session) {
  const { variants, seeds } = tilesOf(project, session);
  load([...variants, ...seeds], project.listing.revision);
  /** @param {Tile} tile */
  const tile = ({ id, label, isOpen, pick }) =>
    html`<button class="tile" aria-pressed=${isOpen} title=${pictures.get(id)?.error ?? label} @click=${pick}>
      <canvas data-tile=${id}></canvas><span>${label}</span>
    </button>`;
  const turn = (/** @type {number} */ by) => acting(() => (firstSeed = Math.max(firstSeed + by * SEEDS, 0)));
  const paging = html`<button class="add" @click=${turn(-1)}>Earlier seeds</button
    ><button class="add" @click=${turn(1)}>More seeds</button>`;
  const isOwn = session.home.length > 0 && get(session.draft.recipe, session.home) !== undefined;
  const remove = html`<button class="add" @click=${() => removeVariant(project, session)}>
    Remove ${session.place.variant}
  </button>`;
  const add = html`<button class="add" @click=${() => addVariant(project, session)}>${icon("add")}New variant</button>`;
  const sections = [
    html`<h3>Variants ${add}${isOwn ? remove : nothing}</h3>
      <div class="tiles">${variants.map(tile)}</div>`,
    seeds.length > 0
      ? html`<h3>Seeds ${paging}</h3>
          <div class="tiles">${seeds.map(tile)}</div>`
      : nothing,
  ];
  return html`<div id="variants">${variants.length > 1 ? sections : sections.toReversed()}</div>`;
}

/** Each plays in step with the open bake, however long it is. @param {Stage} stage */
export function paintTiles(stage) {
  const { position, clip } = stage.playhead;
  for (const canvas of document.querySelectorAll("canvas[data-tile]")) {
    if (!(canvas instanceof HTMLCanvasElement)) continue;
    const book = pictures.get(canvas.dataset.tile ?? "")?.book;
    const frame = Math.floor((position / clip.frames) * (book?.frames ?? 0) + 1e-6);
    const image = () => (book ? book.show(book.layer(frame), stage.look) : new ImageData(1, 1));
    stage.fill(canvas, [book?.layout.id, frame], book ?? { width: 1, height: 1 }, [1, 1], image);
  }
}
