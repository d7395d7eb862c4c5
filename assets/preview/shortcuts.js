// The keyboard. A key is a shortcut only where the focused control has no use for it.

import { bake } from "./baking.js";
import { finishTyping, redraw } from "./view.js";
import { chooseView, VIEWS } from "./viewer.js";

/** @import { Project } from "./project.js" */
/** @import { Stage } from "./stage.js" */

const TAKES_TEXT = "select, [type=text], [type=search], [type=url], [type=number]";
const TAKES_SPACE = "button, summary, [type=checkbox], [type=color], [type=file]";
const TAKES_ARROWS = "[type=range], [role=slider], .key";

/**
 * @param {Project} project
 * @param {Stage} stage
 * @param {KeyboardEvent} event
 */
export function shortcut(project, stage, event) {
  const { session } = project;
  const isOn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.matches(selector);
  if (!session || event.altKey || document.querySelector("dialog")) return;
  const travel = (/** @type {"undo" | "redo"} */ way) => {
    finishTyping();
    session.edit((draft) => draft[way]());
  };
  /** @type {Record<string, () => unknown>} */
  const withControl = {
    s: () => project.save(),
    b: () => bake(project),
    // A box of text has an undo of its own.
    ...(!isOn("[type=text], [type=search], [type=url]") && {
      z: () => travel(event.shiftKey ? "redo" : "undo"),
      y: () => travel("redo"),
    }),
  };
  /** @type {Record<string, () => unknown>} */
  const plain = {
    ...Object.fromEntries(VIEWS.map(([view], at) => [at + 1, () => chooseView(session, stage, view)])),
    a: () => (stage.look = { ...stage.look, alpha: !stage.look.alpha }),
    t: () => (stage.tiles = !stage.tiles),
    f: () => stage.fit(),
    ...(!isOn(TAKES_SPACE) && { " ": () => stage.playhead.toggle() }),
    ...(!isOn(TAKES_ARROWS) && { arrowleft: () => stage.playhead.step(-1), arrowright: () => stage.playhead.step(1) }),
  };
  const action = (event.ctrlKey || event.metaKey ? withControl : isOn(TAKES_TEXT) ? {} : plain)[
    event.key.toLowerCase()
  ];
  if (!action) return;
  event.preventDefault();
  action();
  redraw();
}
