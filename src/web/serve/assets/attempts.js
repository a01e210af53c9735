// This browser's earlier sets of files: those that were checked, and those that something replaced.
// They are in IndexedDB, so that they never take the room of the current files.

import { config } from "./config.js";
import * as files from "./files.js";

/**
 * @typedef {object} Attempt
 * @property {number} [key]
 * @property {string} assignment
 * @property {number} time
 * @property {import("./config.js").WorkFile[]} files
 * @property {import("./result.js").Answer} [answer] absent if it was not checked
 */

/** Of those that were checked, and as many of the others. */
const MOST_KEPT = 40;
const TABLE = "attempts";

/** The latest first. @type {Attempt[]} */
let attempts = [];
/** @type {Promise<IDBDatabase> | undefined} */
let database;
let listener = () => {};

/** @param {() => void} action */
export function onChange(action) {
  listener = action;
}

export function all() {
  return attempts;
}

/** Whether a reload would lose files that are only here, since the browser would not store them. */
export function isAtRisk() {
  return attempts.some((attempt) => attempt.key === undefined && !files.equals(attempt.files));
}

/** @returns {Promise<IDBDatabase>} */
function open() {
  return (database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("bareme", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore(TABLE, { keyPath: "key", autoIncrement: true }).createIndex("assignment", "assignment");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

/**
 * @template T
 * @param {(table: IDBObjectStore) => IDBRequest<T>} action
 * @returns {Promise<T | undefined>} nothing if storage is full or forbidden
 */
async function transact(action) {
  try {
    const transaction = (await open()).transaction(TABLE, "readwrite");
    const request = action(transaction.objectStore(TABLE));
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    return request.result;
  } catch {
    return undefined;
  }
}

/** Takes what other tabs have added, and keeps what could not be stored. */
export async function load() {
  /** @type {Attempt[] | undefined} */
  const stored = await transact((table) => table.index("assignment").getAll(config.id));
  if (stored) attempts = [...stored, ...attempts.filter(({ key }) => key === undefined)].sort((a, b) => b.time - a.time);
  listener();
}

/** @param {Attempt} attempt */
async function forget(attempt) {
  attempts = attempts.filter((other) => other !== attempt);
  const { key } = attempt;
  if (key !== undefined) await transact((table) => table.delete(key));
}

/** @param {Attempt["files"]} kept @param {Attempt["answer"]} [answer] */
export async function add(kept, answer) {
  const isAlike = (/** @type {Attempt} */ { files: other }) =>
    other.length === kept.length && other.every(({ path, content }, at) => path === kept[at].path && content === kept[at].content);
  const alike = attempts.filter(isAlike);
  /** @type {Attempt} */
  const attempt = { assignment: config.id, time: Date.now(), files: kept, answer: answer ?? alike[0]?.answer };
  attempt.key = /** @type {number | undefined} */ (await transact((table) => table.add(attempt)));
  attempts = [attempt, ...attempts];
  if (attempt.key !== undefined) {
    const ofItsKind = attempts.filter((other) => !alike.includes(other) && !other.answer === !attempt.answer);
    for (const old of [...alike, ...ofItsKind.slice(MOST_KEPT)]) await forget(old);
  }
  listener();
}

/** Changes the set, once what that would overwrite has been kept here. @param {Attempt["files"]} written @param {string[]} [removed] */
export async function changeSafely(written, removed = []) {
  const overwritten = written.filter(({ path, content }) => files.read(path) !== content).map(({ path }) => path);
  if (![...overwritten, ...removed].every(files.isUntouched)) {
    // The student may type while it is being stored.
    let before;
    do await add((before = files.all()));
    while (!files.equals(before));
  }
  files.change(written, removed);
}

/** @param {boolean} everyAssignment */
export async function erase(everyAssignment) {
  await load();
  if (everyAssignment) await transact((table) => table.clear());
  else for (const attempt of attempts) await forget(attempt);
  attempts = [];
}
