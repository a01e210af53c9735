// The student's one set of files. The check, the run and the archive all read it here.
//
// It is in `localStorage`, whose writes are over before a reload can interrupt them. Each file has a key
// of its own, so that two tabs never overwrite each other's files.

import { config } from "./config.js";

/** @typedef {import("./config.js").WorkFile} WorkFile */

const EVERY_ASSIGNMENT = "bareme/";
const PREFIX = `${EVERY_ASSIGNMENT}${config.address}/`;
const FILE = `${PREFIX}file/`;
const STARTED = `${PREFIX}started`;

/** @type {Map<string, string>} */
const contents = new Map();
/** The files that the browser would not store. @type {Set<string>} */
const unsaved = new Set();
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export function paths() {
  return [...contents.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** @returns {WorkFile[]} */
export function all() {
  return paths().map((path) => ({ path, content: contents.get(path) ?? "" }));
}

/** @param {string} path */
export function read(path) {
  return contents.get(path);
}

export function unsavedPaths() {
  return [...unsaved];
}

/** Whether the set is exactly these files. @param {WorkFile[]} files */
export function equals(files) {
  return files.length === contents.size && files.every(({ path, content }) => contents.get(path) === content);
}

/** Whether it holds nothing of the student's: it is blank, or the starter code. @param {string} path */
export function isUntouched(path) {
  const content = contents.get(path) ?? "";
  return content.trim() === "" || config.starter.some((file) => file.path === path && file.content === content);
}

/** @param {WorkFile[]} written @param {string[]} [removed] */
export function change(written, removed = []) {
  for (const path of removed) contents.delete(path);
  for (const { path, content } of written) contents.set(path, content);
  // Removals come first, as they make room.
  for (const path of new Set([...removed, ...written.map((file) => file.path), ...unsaved])) {
    if (store(FILE + path, contents.get(path))) unsaved.delete(path);
    else if (contents.has(path)) unsaved.add(path);
    else unsaved.delete(path);
  }
  listeners.forEach((listener) => listener());
}

/** A small thing to find again after a reload. @param {string} name @param {string} value */
export function remember(name, value) {
  store(`${PREFIX}setting/${name}`, value);
}

/** @param {string} name */
export function recall(name) {
  return stored(`${PREFIX}setting/${name}`)[0]?.[1] ?? "";
}

/** @param {boolean} everyAssignment */
export function erase(everyAssignment) {
  unsaved.clear();
  for (const [key] of stored(everyAssignment ? EVERY_ASSIGNMENT : PREFIX)) store(key, undefined);
}

/** @param {string} key @param {string | undefined} value @returns {boolean} false if storage is full or forbidden */
function store(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} prefix @returns {[string, string][]} */
function stored(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => [key, localStorage.getItem(key) ?? ""]);
  } catch {
    return [];
  }
}

/** Takes what another tab has written. */
function reload() {
  for (const path of contents.keys()) if (!unsaved.has(path)) contents.delete(path);
  for (const [key, content] of stored(FILE)) {
    const path = key.slice(FILE.length);
    if (!unsaved.has(path)) contents.set(path, content);
  }
  listeners.forEach((listener) => listener());
}

export function start() {
  reload();
  if (stored(STARTED).length === 0) {
    change(config.starter.filter(({ path }) => !contents.has(path)));
    store(STARTED, "yes");
  }
  addEventListener("storage", ({ key, newValue }) => {
    if (key === STARTED && newValue === null) location.reload();
    else if (key?.startsWith(FILE)) reload();
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
}
