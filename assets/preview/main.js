// Joins the page's parts.
//
// State lives in `Project`, `Session`, `Draft` and `Stage`. The other modules are functions from
// that state to lit-html templates, all of which are run again after any change.

import { element } from "../player/dom.js";
import { bakeView } from "./baking.js";
import { inspector } from "./inspector.js";
import { gallery } from "./library.js";
import { noticeView } from "./notices.js";
import { Project, unpack } from "./project.js";
import { ask } from "./server.js";
import { useSchema } from "./shape.js";
import { header, navigation, stopped } from "./shell.js";
import { shortcut } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { needle, tracks, transport } from "./timeline.js";
import { paintTiles, stopLoading, variantsView } from "./variants.js";
import { drawWith, nothing, redraw, render } from "./view.js";
import { overlay, pictures, status, toolbar } from "./viewer.js";

/** @import { Session } from "./session.js" */

unpack();
const [schema, listing] = await Promise.all([ask("schema"), ask("listing/0")]);
useSchema(schema);
const stage = new Stage();
const project = new Project(listing, stage);

/** @param {Record<string, unknown>} views By the ids of their places. */
function show(views) {
  for (const [id, view] of Object.entries(views)) render(view ?? nothing, element(id));
}

/** What follows the playhead. @param {Session} session */
function drawFrame(session) {
  stage.advance(session, performance.now());
  show({ transport: transport(session, stage), needle: needle(session, stage) });
  if (stage.view === "variants") return paintTiles(stage);
  show({ stage: pictures(session, stage, element("stage")) });
  for (const canvas of element("stage").querySelectorAll("canvas"))
    stage.paint(session, canvas, canvas.id === "motion");
}

function drawPage() {
  const { session } = project;
  const hadFocus = document.activeElement !== document.body;
  document.title = session ? `${session.draft.isChanged ? "• " : ""}${session.name} – flipbake` : "flipbake";
  element("gallery").hidden = Boolean(session);
  element("editor").hidden = element("inspector").hidden = !session;
  show({
    navigation: navigation(project),
    header: session && header(project, session),
    gallery: session
      ? nothing
      : gallery(
          "",
          ["effect"],
          ({ file }) => project.open({ file }),
          (name) => project.make(name),
        ),
    toolbar: session && toolbar(session, stage),
    overlay: session && overlay(session, stage),
    status: session && status(session),
    tracks: session && tracks(session),
    inspector: session && inspector(session),
    notices: [stopped(project), noticeView(), bakeView()],
  });
  if (session && stage.view === "variants") show({ stage: variantsView(project, session) });
  else stopLoading();
  if (session) drawFrame(session);
  // What had the focus has gone, as a card does when its effect opens.
  if (hadFocus && document.activeElement === document.body) element(session ? "stage" : "gallery").focus();
}

/** What the last frame was drawn for. */
let drawn = "";

function tick() {
  requestAnimationFrame(tick);
  const { session } = project;
  if (!session) return;
  stage.advance(session, performance.now());
  const { position, playing } = stage.playhead;
  const [book] = stage.shown(session);
  const now = String([position, playing, book?.layout.id, innerWidth, innerHeight]);
  if (now !== drawn) drawFrame(session);
  drawn = now;
}

addEventListener("keydown", (event) => shortcut(project, stage, event));
for (const type of ["pointerdown", "pointerup", "change"])
  addEventListener(type, () => project.session?.draft.endGesture());
// A file that misses its slot must not take the page's place.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
drawWith(drawPage);
redraw();
tick();
