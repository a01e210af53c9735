// What is drawn under the editor's text area: the coloured lines, their numbers, and the findings' marks.

import { toText } from "./bytes.js";
import { colour } from "./colours.js";
import { make, part } from "./dom.js";
import { commonEnds, follow } from "./lines.js";

/** @typedef {{path: string, line: number, isFaulty: boolean, sentences: string[]}} Remark */

const rows = part("editor-rows");
/** One for each row, to tell which have changed. @type {string[]} */
let drawn = [];
/** @type {Remark[]} */
let remarks = [];
/** The files that the remarks are about. @type {import("./config.js").WorkFile[]} */
let checked = [];
/** By the line that each is on now. @type {Map<number, Remark>} */
let placed = new Map();

/** @param {Remark[]} found @param {typeof checked} files */
export function setRemarks(found, files) {
  [remarks, checked] = [found, files];
}

/** @param {number} line */
export function remarkAt(line) {
  return placed.get(line);
}

/** @param {number} line */
export function row(line) {
  return rows.children.item(line - 1);
}

/** The lines of a file as it was checked. @param {string} path */
export function checkedLines(path) {
  return toText(checked.find((file) => file.path === path)?.content ?? "").split("\n");
}

/** @param {string} path @param {string} text */
export function draw(path, text) {
  const lines = colour(path, text);
  const keys = lines.map((line) => JSON.stringify(line));
  const { head, tail } = commonEnds(drawn, keys);
  for (const old of [...rows.children].slice(head, drawn.length - tail)) old.remove();
  const fresh = document.createDocumentFragment();
  for (const line of lines.slice(head, lines.length - tail)) {
    // In a box of its own, so that tab stops count from the text and not from its number.
    const element = fresh.appendChild(make("div", "")).appendChild(make("div", ""));
    for (const [className, stretch] of line) element.append(className ? make("span", className, stretch) : stretch);
  }
  rows.insertBefore(fresh, rows.children.item(head));
  drawn = keys;
  mark(path, text);
}

/** A mark follows its line, and goes when that line is edited. @param {string} path @param {string} text */
function mark(path, text) {
  for (const old of rows.querySelectorAll(".at-fault, .remarked")) old.className = "";
  placed = new Map();
  const own = remarks.filter((remark) => remark.path === path);
  if (own.length === 0) return;
  const [before, after] = [checkedLines(path), text.split("\n")];
  for (const remark of own) {
    const { line, isIntact } = follow(remark.line, before, after);
    if (!isIntact || placed.get(line)?.isFaulty) continue;
    placed.set(line, remark);
    row(line)?.setAttribute("class", remark.isFaulty ? "at-fault" : "remarked");
  }
}
