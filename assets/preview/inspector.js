// The controls of the recipe, or of the layer or child that is selected, in tabs.

import { entriesOf, more, row, rows } from "./controls/row.js";
import { entryOf, fieldAt, nameOf } from "./field.js";
import { LOOKS, REACHES } from "./hints.js";
import { get, isTable } from "./json.js";
import { parametersOf, partAt } from "./session.js";
import { parameterShape, tableShape } from "./shape.js";
import { acting, html, inputOf, nothing } from "./view.js";

/** @import { Field } from "./field.js" */
/** @import { Child, Parameter } from "./server.js" */
/** @import { Session } from "./session.js" */
/** @import { View } from "./view.js" */

/** @typedef {{ name: string, fields: Field[], view: () => View }} Tab */

/** The keys that have places of their own on the page. */
const ELSEWHERE = ["params", "layers", "children", "variants", "order", "enabled", "output"];

let chosenTab = "";
let search = "";
let help = { key: "", about: "" };

/**
 * A tab for the entries of a table.
 * @param {string} name
 * @param {Field[]} fields
 * @param {string} table
 * @returns {Tab}
 */
const tabOf = (name, fields, table) => ({ name, fields, view: () => rows(fields, table) });

/**
 * @param {Field} owner
 * @param {Parameter[]} parameters
 * @param {Parameter[]} loaded The same, when their textures were last loaded.
 */
function parameterRows(owner, parameters, loaded) {
  const table = entryOf(owner, "params", { type: "any" });
  const fields = parameters.map((parameter) => {
    const picture = loaded.find(({ name }) => name === parameter.name)?.picture;
    return entryOf(table, parameter.name, parameterShape({ ...parameter, picture }));
  });
  const view = () =>
    fields.map((field, at) => [
      parameters[at].heading ? html`<h3>${parameters[at].heading}</h3>` : nothing,
      row(field),
    ]);
  return { fields, view };
}

/**
 * @param {Session} session
 * @param {Child} child
 * @returns {Tab[]}
 */
function childTabs(session, child) {
  const shape = tableShape("Child");
  const owner = fieldAt(session, session.selected, shape);
  const [parameters, loaded] = [session.outline, session.loaded].map((top) => {
    const { outline, child } = partAt(session.selected, top);
    return parametersOf(child?.materials.map((at) => outline?.materials[at] ?? []) ?? []);
  });
  const material = parameterRows(owner, parameters, loaded);
  const properties = entryOf(owner, "properties", { type: "any" });
  const tuned = child.properties.map(([path, label]) =>
    entryOf(properties, path, { type: "number", label, reach: REACHES[path] }),
  );
  const own = entriesOf(owner, shape).filter((it) => !["params", "properties"].includes(nameOf(it)));
  const view = () => [
    tuned.length > 0 ? [html`<h3>Particle system</h3>`, tuned.map(row), html`<h3>Object</h3>`] : nothing,
    rows(own, "Child"),
  ];
  return [
    { name: "Object", fields: [...tuned, ...own], view },
    ...(parameters.length > 0 ? [{ name: "Material", ...material }] : []),
  ];
}

/** @param {Session} session @returns {Tab[]} */
function tabs(session) {
  const { outline, child } = partAt(session.selected, session.outline);
  if (child) return childTabs(session, child);
  const isLayer = session.selected.length > 0;
  const shape = tableShape(isLayer ? "Placement" : "");
  const owner = fieldAt(session, session.selected, shape);
  const all = entriesOf(owner, shape);
  const shown = all.filter((it) => !ELSEWHERE.includes(nameOf(it)));
  const isOfRecipe = (/** @type {Field} */ it) => nameOf(it) in tableShape().entries();
  const isLook = (/** @type {Field} */ it) => nameOf(it) in LOOKS;

  // Each table that is in use is a tab, be it ever so new.
  const isTab = (/** @type {Field} */ it) => it.shape.type === "table" && isOfRecipe(it) && isTable(it.value);
  const tables = shown.filter(isTab).flatMap((field) => {
    if (field.shape.type !== "table") return [];
    const fields = entriesOf(field, field.shape);
    if (nameOf(field) !== "frame" || isLayer) return [tableTab(field, fields, field.shape.name)];
    return [
      tabOf("Look", fields.filter(isLook), field.shape.name),
      tabOf(
        "Frame",
        fields.filter((it) => !isLook(it)),
        field.shape.name,
      ),
    ];
  });
  const isOptional = (/** @type {Tab} */ tab) => Number(!["Time", "Look", "Frame", "Scene"].includes(tab.name));

  const loose = shown.filter((it) => isOfRecipe(it) && !isTab(it));
  const isFirst = (/** @type {Field} */ it) => nameOf(it) === "effect" || (nameOf(it) === "seed" && outline?.uses_seed);
  const first = loose
    .filter(isFirst)
    .map((it) => (nameOf(it) === "effect" ? replaceable(it, Boolean(outline?.layers.length)) : it));
  const parameters = parameterRows(
    owner,
    parametersOf(outline?.materials ?? []),
    parametersOf(partAt(session.selected, session.loaded).outline?.materials ?? []),
  );
  const rest = loose.filter((it) => !isFirst(it) && nameOf(it) !== "name");
  const ofEffect = () => [
    first.map(row),
    outline?.is_prefab
      ? [html`<p class="note">Select a child on the timeline to tune it.</p>`, more(parameters.fields, "All materials")]
      : parameters.view(),
    more(rest, "Particles, fluid and more"),
  ];
  const written = all.filter((it) => ["name", "output"].includes(nameOf(it)));
  const placing = shown.filter((it) => !isOfRecipe(it));
  return [
    ...(isLayer
      ? [
          tabOf(
            "Layer",
            placing.filter((it) => !isLook(it)),
            shape.name,
          ),
        ]
      : []),
    { name: "Effect", fields: [...first, ...parameters.fields, ...rest], view: ofEffect },
    ...(isLayer ? [tabOf("Look", placing.filter(isLook), shape.name)] : []),
    ...tables.sort((a, b) => isOptional(b) - isOptional(a)),
    ...(isLayer ? [] : [{ name: "Output", fields: written, view: () => written.toReversed().map(row) }]),
  ];
}

/**
 * What was set for one effect would be an error for the next, so it goes too.
 * @param {Field} effect
 * @param {boolean} isOptional Whether there is something to draw without it.
 * @returns {Field}
 */
function replaceable(effect, isOptional) {
  const { session, key } = effect;
  const gone = ["params", "keywords", "children", "source"].map((name) => ({
    key: key.with(-1, name),
    value: undefined,
  }));
  const set = (/** @type {unknown} */ value) => value !== effect.value && session.change(...gone, { key, value });
  return { ...effect, set, isRequired: !isOptional };
}

/**
 * One that the recipe has added can be taken out again.
 * @param {Field} table
 * @param {Field[]} fields
 * @param {string} name
 * @returns {Tab}
 */
function tableTab(table, fields, name) {
  const remove = html`<button class="add" @click=${() => table.set(undefined)}>
    Remove [${nameOf(table)}] from the recipe
  </button>`;
  const isRemovable = table.own !== undefined && !["time", "frame", "scene"].includes(nameOf(table));
  return { name: table.label, fields, view: () => [rows(fields, name), isRemovable ? remove : nothing] };
}

/** The fields, at any depth of tables, that the search names. @param {Field[]} fields @returns {Field[]} */
function found(fields) {
  return fields.flatMap((field) => {
    if (`${field.label} ${nameOf(field)}`.toLowerCase().includes(search.trim().toLowerCase())) return [field];
    return field.shape.type === "table" && isTable(field.value) ? found(entriesOf(field, field.shape)) : [];
  });
}

/** @param {Event} event */
function showHelp({ target }) {
  const about = target instanceof Element && target.closest("[data-about]");
  if (about instanceof HTMLElement) help = { key: about.dataset.key ?? "", about: about.dataset.about ?? "" };
}

/** @param {Session} session */
export function inspector(session) {
  const all = tabs(session);
  const open = all.find(({ name }) => name === chosenTab) ?? all[0];
  /** @param {Tab} tab */
  const button = (tab) =>
    html`<button
      role="tab"
      aria-selected=${tab === open && !search}
      @click=${acting(() => ([chosenTab, search] = [tab.name, ""]))}
    >
      ${tab.name}
    </button>`;
  /** @param {Tab} tab */
  const results = ({ name, fields }) =>
    found(fields).length > 0 ? [html`<h3>${name}</h3>`, found(fields).map(row)] : nothing;
  const effect = get(session.values, [...session.selected, "effect"]);
  return html`<header>
      <h2 title=${effect ?? nothing}>${session.selected.at(-1) ?? "Recipe"}</h2>
      <input
        type="search"
        placeholder="Find a setting"
        aria-label="Find a setting"
        .value=${search}
        @input=${acting((/** @type {Event} */ event) => (search = inputOf(event).value))}
      />
    </header>
    <div role="tablist">${all.map(button)}</div>
    <div id="controls" role="tabpanel" @pointerover=${acting(showHelp)} @focusin=${acting(showHelp)}>
      ${search ? all.map(results) : open.view()}
    </div>
    <footer id="help"><code>${help.key}</code> ${help.about}</footer>`;
}
