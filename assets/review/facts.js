// A flipbook's figures, in words.

import { make } from "../player/dom.js";
import { counted, formatBytes } from "../player/figures.js";
import { framesOf } from "../player/flipbook.js";
import { newest } from "./entries.js";

/** @import { Baked, Entry, File, Version } from "./entries.js" */

/** So many files are listed by name. */
const MOST_FILES = 12;

/**
 * @param {File[]} files
 * @param {"bytes" | "memory"} figure
 */
const total = (files, figure) => files.reduce((sum, file) => sum + (file[figure] ?? 0), 0);

/** @param {Baked} baked */
function figures({ layout, strips, size, cell, files, is_guessed: isGuessed }) {
  const [frames, memory] = [framesOf(layout), total(files, "memory")];
  const stored = (/** @type {string} */ text) => (isGuessed ? "" : text);
  return {
    Frames: String(frames),
    Directions: String(layout.directions ?? ""),
    Rate: stored(`${Number(layout.fps.toFixed(2))} fps`),
    Length: stored(`${Number((frames / layout.fps).toFixed(2))} s, ${layout.loop ? "loop" : "once"}`),
    Size: size.join("×"),
    Trimmed: `${cell}` === `${size}` ? "" : cell.join("×"),
    Format: `${files[0].name.split(".").pop()?.toUpperCase()}${isGuessed ? " sequence" : ""}`,
    Alpha: stored(layout.packed ? "packed channels" : layout.alpha),
    Blending: stored(layout.color_space),
    Maps: Object.keys(strips).slice(1).join(", "),
    Files: formatBytes(total(files, "bytes")),
    "Texture memory": memory ? formatBytes(memory) : "",
  };
}

/** @param {Entry} entry */
export function title({ name, status }) {
  const badges = status ? [make("span", { className: `status ${status}` }, status)] : [];
  return make("h2", { title: name }, ...badges, name);
}

/** The lines on a card. @param {Entry} entry */
export function brief(entry) {
  const [baked, { length }] = [newest(entry), entry.versions[entry.versions.length - 1].findings];
  if (!baked) return [];
  const all = figures(baked);
  const memory = all["Texture memory"];
  const lines = [
    [`${all.Frames}${all.Directions && ` × ${all.Directions}`} of ${all.Size}`, all.Rate],
    [`${all.Files} ${all.Format}`, memory && `${memory} GPU`],
  ];
  const notices = [length ? counted(length, "finding") : "", entry.shrink > 1 ? `shown at 1/${entry.shrink}` : ""];
  const join = (/** @type {string[]} */ parts) => parts.filter(Boolean).join(" · ");
  const notice = make("p", {}, make("span", { className: "notice" }, join(notices)));
  return [...lines.map((line) => make("p", {}, join(line))), notice];
}

/** For all that is in the newer folder. @param {Entry[]} entries */
export function totals(entries) {
  const present = entries.filter(({ status }) => status !== "removed");
  const files = present.flatMap(({ versions }) => versions.at(-1)?.flipbook?.files ?? []);
  return `${formatBytes(total(files, "bytes"))} · ${formatBytes(total(files, "memory"))} GPU`;
}

/** All that is known of it. @param {Entry} entry */
export function facts(entry) {
  const { versions, shrink } = entry;
  const { findings, flipbook } = versions[versions.length - 1];
  const files = [...(flipbook?.files ?? []), ...(flipbook?.copies ?? [])];
  const listed = files.slice(0, MOST_FILES).map(({ name, bytes }) => [name, formatBytes(bytes)]);
  if (files.length > MOST_FILES) listed.push([`and ${files.length - MOST_FILES} more`]);
  const notices = [
    shrink > 1 && `Shown at 1/${shrink} of its size, to keep the page small.`,
    flipbook?.is_guessed && `A sequence stores no rate, so it plays at ${flipbook.layout.fps} fps.`,
  ];
  return [
    title(entry),
    table(versions),
    ...notices.flatMap((notice) => (notice ? make("p", { className: "notice" }, notice) : [])),
    ...list(
      "Findings",
      findings.map(({ message, help }) => [message, ...help]),
    ),
    ...list("Files", listed),
  ];
}

/** A column for each version. @param {Version[]} versions */
function table(versions) {
  const columns = versions.map(({ flipbook }) => new Map(flipbook && Object.entries(figures(flipbook))));
  const rows = [...new Set(columns.flatMap((column) => [...column.keys()]))].flatMap((name) => {
    const values = columns.map((column) => column.get(name) ?? "");
    const cells = values.map((value) => make("td", {}, value || "–"));
    const className = new Set(values).size > 1 ? "differs" : "";
    return values.some(Boolean) ? make("tr", { className }, make("th", {}, name), ...cells) : [];
  });
  const heading = make("tr", {}, ...["", "Before", "After"].map((text) => make("th", {}, text)));
  return make("table", {}, ...(versions.length > 1 ? [heading] : []), ...rows);
}

/**
 * @param {string} heading
 * @param {string[][]} items Each as its lines.
 */
function list(heading, items) {
  const item = (/** @type {string[]} */ lines) => make("li", {}, ...lines.map((line) => make("p", {}, line)));
  return items.length ? [make("h3", {}, heading), make("ul", {}, ...items.map(item))] : [];
}
