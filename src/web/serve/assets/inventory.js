// What the server makes of the set, with no build: which file serves which exercise, and what is lacking.

import { config } from "./config.js";
import * as files from "./files.js";
import { isSame, isSource, nameOf } from "./paths.js";
import { send } from "./server.js";

/**
 * @typedef {object} Slot what one exercise finds
 * @property {string} id
 * @property {string} name
 * @property {boolean} isBonus
 * @property {string[]} files those that it would build
 * @property {string[]} lacks why it cannot be checked
 * @property {string[]} absent names under which to create its files
 * @property {string[]} rivals files of which only one can be its source
 */
/** @typedef {{path: string, meant: string[], possible: string[]}} Stray a file that no exercise uses, with the names that it resembles or could take */
/** @typedef {{slots: Slot[], strays: Stray[], superseded: string[]}} Inventory `superseded` is the starter code that a file of the student's stands in for */

/** @type {Inventory} */
let latest = { slots: [], strays: [], superseded: [] };
/** The paths that it was last asked for. @type {string | undefined} */
let asked;
/** The paths that `latest` is about. @type {string[]} */
let known = [];
/** @type {(() => void)[]} */
const listeners = [];

export function current() {
  return latest;
}

/** Whether it looks like a source, and yet editing it would change no mark. @param {string} path */
export function isUnread(path) {
  const isRead = (/** @type {Slot} */ slot) => slot.files.includes(path) || slot.rivals.includes(path);
  // An exercise that lacks one of its files tells nothing of the others.
  const isAskedFor = config.wanted.some((wanted) => isSame(nameOf(wanted), nameOf(path))) && latest.slots.some((slot) => slot.lacks.length > 0);
  return known.includes(path) && isSource(path) && !isAskedFor && !latest.slots.some(isRead);
}

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export async function refresh() {
  const paths = files.paths();
  asked = paths.join("\n");
  latest = await (await send("inventory", files.all())).json();
  known = paths;
  listeners.forEach((listener) => listener());
}

/** For after files were added or renamed: the starter's program gives way to the student's own. @returns {Promise<string[]>} what went */
export async function dropSuperseded() {
  await refresh();
  const gone = latest.superseded.filter(files.isUntouched);
  if (gone.length > 0) files.change([], gone);
  return gone;
}

/** If this fails, so will the student's next request, which then says why. */
export function refreshQuietly() {
  refresh().catch(() => {});
}

export function start() {
  // After the caller's own turn, since it may ask for itself.
  files.onChange(() => setTimeout(() => asked !== files.paths().join("\n") && refreshQuietly()));
  refreshQuietly();
}
