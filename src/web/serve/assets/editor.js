// The editor: a text area whose own text is transparent, over the same text in colour.

import { fromText, isUtf8, toText } from "./bytes.js";
import { syntaxOf } from "./colours.js";
import { say } from "./config.js";
import { button, make, part } from "./dom.js";
import * as attempts from "./attempts.js";
import * as files from "./files.js";
import { breakLine, closeBlock, insert, shift, unitOf } from "./indent.js";
import * as inventory from "./inventory.js";
import { follow } from "./lines.js";
import * as listing from "./listing.js";
import * as panes from "./panes.js";
import { UndoStack, shrinks, wipes } from "./undo.js";

/** @typedef {import("./indent.js").Buffer} Buffer */

const area = /** @type {HTMLTextAreaElement} */ (part("editor-text"));
const [scroller, footer, empty] = ["editor", "editor-footer", "editor-empty"].map(part);

/** @type {Map<string, {undo: UndoStack, caret: number, scroll: number}>} */
const states = new Map();
/** Empty when there is no file. */
let path = "";
/** The content that the text area shows. @type {string | undefined} */
let shown;
/** The text area just before the browser edits it. @type {Buffer | undefined} */
let beforeInput;
/** The open file at its longest since History last kept it. @type {{path: string, content: string, set: import("./config.js").WorkFile[]} | undefined} */
let fullest;
let described = "";
/** After Escape, Tab moves on, so that the keyboard is not trapped here. */
let isTabFree = false;
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onOpen(listener) {
  listeners.push(listener);
}

export function current() {
  return path;
}

function state() {
  const found = states.get(path) ?? { undo: new UndoStack(), caret: 0, scroll: 0 };
  states.set(path, found);
  return found;
}

/** @returns {Buffer} */
function buffer() {
  return { text: area.value, start: area.selectionStart, end: area.selectionEnd };
}

/** @param {string} wanted */
export function open(wanted) {
  if (wanted === path && shown === files.read(path)) return;
  Object.assign(state(), { caret: area.selectionStart, scroll: scroller.scrollTop });
  [path, shown] = [wanted, files.read(wanted)];
  const content = shown ?? "";
  area.value = content.includes("\0") ? "" : toText(content);
  area.readOnly = !isUtf8(content);
  area.ariaLabel = say("editor", { name: path });
  [scroller.hidden, empty.hidden] = [shown === undefined, shown !== undefined];
  area.setSelectionRange(state().caret, state().caret);
  redraw();
  scroller.scrollTo(0, state().scroll);
  files.remember("file", path);
  listeners.forEach((listener) => listener());
}

/** Shows a file, ready for typing. @param {string} wanted @param {number} [checkedLine] as the last check numbered it */
export function jump(wanted, checkedLine) {
  if (files.read(wanted) === undefined) return;
  panes.show("code");
  open(wanted);
  if (checkedLine) {
    const lines = area.value.split("\n");
    const { line } = follow(checkedLine, listing.checkedLines(path), lines);
    const at = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0) + Math.max(0, lines[line - 1]?.search(/\S/) ?? 0);
    area.setSelectionRange(at, at);
    listing.row(line)?.scrollIntoView({ block: "center", inline: "start" });
  }
  area.focus({ preventScroll: true });
  describe();
}

export function redraw() {
  listing.draw(path, area.value);
  describe();
}

function caretLine() {
  return area.value.slice(0, area.selectionStart).split("\n").length;
}

/** Under the code: why it cannot be edited or is not graded, or what was found on the caret's line. */
function describe() {
  const remark = listing.remarkAt(caretLine());
  // A screen reader would read it out again at each key.
  const subject = JSON.stringify([path, area.readOnly, inventory.isUnread(path), remark]);
  if (subject === described) return;
  described = subject;
  if (shown?.includes("\0")) footer.replaceChildren(make("p", "note", say("not-text")));
  else if (area.readOnly) footer.replaceChildren(make("p", "note", say("not-utf8"), " ", button(say("convert"), convert)));
  else if (inventory.isUnread(path)) footer.replaceChildren(make("p", "note", say("stray", { name: path })));
  else footer.replaceChildren(...(remark?.sentences ?? []).map((one) => make("p", remark?.isFaulty ? "problem" : "note", one)));
}

function convert() {
  return attempts.changeSafely([{ path, content: fromText(toText(shown ?? "", "windows-1252")) }]);
}

/** Undo does not outlive a reload. @param {string} before @param {string} after */
function keepWhatIsLost(before, after) {
  const now = { path, content: before, set: files.all() };
  if (fullest?.path !== path || before.length >= fullest.content.length) fullest = now;
  const lost = new Set([...(shrinks(fullest.content, after) ? [fullest] : []), ...(wipes(before, after) ? [now] : [])]);
  if (lost.size > 0) fullest = undefined;
  for (const { set } of lost) attempts.add(set);
}

function save() {
  // The file keeps its own line ends.
  const content = fromText(shown?.includes("\r\n") ? area.value.replaceAll("\n", "\r\n") : area.value);
  if (!files.isUntouched(path)) keepWhatIsLost(shown ?? "", content);
  shown = content;
  files.change([{ path, content: shown }]);
  redraw();
}

/** @param {Buffer | undefined} next */
function apply(next) {
  if (!next) return;
  area.value = next.text;
  area.setSelectionRange(next.start, next.end);
  save();
  listing.row(caretLine())?.scrollIntoView({ block: "nearest", inline: "start" });
}

/** Makes an edit in the browser's place. @param {Event} event @param {Buffer | undefined} next */
function edit(event, next) {
  if (!next) return;
  event.preventDefault();
  state().undo.record(buffer(), "");
  apply(next);
}

/** @param {Event} event @param {boolean} isRedo */
function undo(event, isRedo) {
  event.preventDefault();
  apply(state().undo.step(buffer(), isRedo));
}

/** A phone's keyboard gives no usable `keydown`. @param {InputEvent} event */
function onBeforeInput(event) {
  const kind = event.inputType;
  beforeInput = buffer();
  if (area.readOnly || !event.cancelable) return;
  if (kind === "historyUndo" || kind === "historyRedo") undo(event, kind === "historyRedo");
  else if (kind === "insertLineBreak") edit(event, breakLine(buffer(), unitOf(path, area.value), syntaxOf(path)?.blockOpener ?? "{"));
  else if (kind === "insertText" && event.data === "}") edit(event, closeBlock(buffer()));
  // A keyboard's own clipboard: the browser would make one edit, and one redraw, of each line.
  else if (kind === "insertText" && event.data?.includes("\n")) edit(event, insert(buffer(), event.data.replace(/\r\n?/g, "\n")));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [key, isCommand] = [event.key.toLowerCase(), (event.ctrlKey || event.metaKey) && !event.altKey];
  if (area.readOnly || key === "shift") return;
  if (isCommand && (key === "z" || key === "y")) undo(event, key === "y" || event.shiftKey);
  else if (key === "tab" && !isTabFree && !isCommand) edit(event, shift(buffer(), unitOf(path, area.value), event.shiftKey));
  isTabFree = key === "escape";
}

/** After a drop, a restore or an edit in another tab. */
function followFiles() {
  const paths = files.paths();
  if (paths.includes(path) && shown !== files.read(path) && !area.readOnly) state().undo.record(buffer(), "");
  const recalled = files.recall("file");
  open([path, recalled].find((one) => paths.includes(one)) ?? paths.find(syntaxOf) ?? paths[0] ?? "");
}

export function start() {
  area.addEventListener("beforeinput", onBeforeInput);
  area.addEventListener("keydown", onKey);
  area.addEventListener("input", (event) => {
    if (beforeInput) state().undo.record(beforeInput, /** @type {InputEvent} */ (event).inputType);
    beforeInput = undefined;
    save();
  });
  // The area is as large as its text, and scrolls only for the instant before the rows under it grow.
  area.addEventListener("scroll", () => {
    scroller.scrollBy(area.scrollLeft, area.scrollTop);
    area.scrollTo(0, 0);
  });
  for (const kind of ["keyup", "click"]) area.addEventListener(kind, describe);
  inventory.onChange(describe);
  files.onChange(followFiles);
  followFiles();
}
