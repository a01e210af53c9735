// Shows a check's answer, and whether it still speaks of the files as they are.

import { config, say } from "./config.js";
import { button, make, part } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import * as listing from "./listing.js";
import * as panes from "./panes.js";

/**
 * @typedef {object} View an answer in one language
 * @property {string} points
 * @property {{id: string, name: string, status: string, symbol: string, word: string, points: string}[]} exercises
 * @property {string} report HTML, in which the server has escaped every value
 */
/** @typedef {{isSuccess: boolean, listings: Record<string, string>, views: Record<string, View>}} Answer `listings` gives the path of each, by its anchor */

const [workspace, total, chips, report, stale, success, unchecked] = ["workspace", "total", "chips", "report", "stale", "success", "unchecked"].map(part);

/** @type {{files: import("./config.js").WorkFile[], answer: Answer} | undefined} */
let shown;
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onShow(listener) {
  listeners.push(listener);
}

export function isShown() {
  return shown !== undefined;
}

/** Whether these very files were checked, and how that went. */
export function standing() {
  if (!shown) return "unchecked";
  if (!files.equals(shown.files)) return "stale";
  return shown.answer.isSuccess ? "passed" : "failed";
}

/** @param {import("./config.js").WorkFile[]} checked @param {Answer} answer */
export function show(checked, answer) {
  shown = { files: checked, answer };
  const view = answer.views[config.lang];
  report.innerHTML = view.report;
  total.textContent = view.points;
  chips.replaceChildren(...(view.exercises.length > 1 ? view.exercises.map(chip) : []));
  listing.setRemarks(remarks(), checked);
  editor.redraw();
  markStanding();
  listeners.forEach((listener) => listener());
}

/** @param {View["exercises"][number]} exercise */
function chip({ id, name, status, symbol, word, points }) {
  const element = button("", () => goToExercise(id), "chip");
  element.append(make("span", status, symbol), ` ${id} `, make("span", "quiet", points));
  return Object.assign(element, { title: name, ariaLabel: `${name}, ${word}, ${points}` });
}

/** @param {string} id */
function goToExercise(id) {
  const path = shown?.answer.listings[`${id}.0`];
  if (path && files.read(path) !== undefined) editor.open(path);
  panes.show("result");
  ([...report.querySelectorAll("section")].find((section) => section.id === id) ?? part("to-do")).scrollIntoView();
}

/** @param {string} anchor a line's, in the report's listings */
function placeOf(anchor) {
  const [, file, line] = /^(.*)\.L(\d+)$/.exec(anchor) ?? [];
  const path = shown?.answer.listings[file];
  return path ? { path, line: Number(line) } : undefined;
}

/** What the report says under the lines of its listings. */
function remarks() {
  return [...report.querySelectorAll(".row")].flatMap((row) => {
    const sentences = [...row.querySelectorAll(":scope > p")].map((one) => one.textContent ?? "");
    const place = sentences.length > 0 && placeOf(row.id);
    return place ? [{ ...place, sentences, isFaulty: row.classList.contains("faulty") }] : [];
  });
}

function markStanding() {
  const now = standing();
  if (workspace.dataset.standing === now) return;
  workspace.dataset.standing = now;
  [unchecked.hidden, stale.hidden, success.hidden] = [now !== "unchecked", now !== "stale", now !== "passed"];
  part("standing").textContent = now === "stale" ? say("stale-mark") : "";
}

export function start() {
  report.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[href^='#']");
    const place = placeOf(link?.getAttribute("href")?.slice(1) ?? "");
    if (!place) return;
    event.preventDefault();
    editor.jump(place.path, place.line);
  });
  part("go-hand-in").addEventListener("click", () => {
    panes.show("files");
    part("student-name").focus();
  });
  files.onChange(markStanding);
  markStanding();
}
