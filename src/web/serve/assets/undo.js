// Undo and redo for one file. A browser's own is lost as soon as another file is shown.

/** @typedef {import("./indent.js").Buffer} Buffer */

const MOST_STEPS = 300;
const PAUSE_MS = 1000;

/** In characters, spaces aside: what is quickly typed again, and what is not, even in a long file. */
const [LITTLE, MUCH] = [30, 200];

/** Whether one edit takes away much of a text. @param {string} before @param {string} after */
export function wipes(before, after) {
  const [old, now] = [before, after].map((text) => text.replace(/\s+/g, ""));
  const most = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === now[start]) start++;
  while (start + end < most && old.at(-1 - end) === now.at(-1 - end)) end++;
  return isMuch(old.length - start - end, old.length);
}

/** Whether small deletions have added up to much. @param {string} before @param {string} after */
export function shrinks(before, after) {
  const [old, now] = [before, after].map((text) => text.replace(/\s+/g, "").length);
  return isMuch(old - now, old);
}

/** @param {number} lost @param {number} whole */
function isMuch(lost, whole) {
  return lost >= MUCH || (lost >= LITTLE && 3 * lost >= whole);
}

export class UndoStack {
  /** @type {Buffer[]} */
  #past = [];
  /** @type {Buffer[]} */
  #future = [];
  #lastKind = "";
  #lastTime = 0;

  /** Keys typed without a pause are one step. @param {Buffer} before @param {string} kind an input event's type */
  record(before, kind) {
    const isKey = ["insertText", "insertCompositionText", "deleteContentBackward"].includes(kind);
    const continues = isKey && kind === this.#lastKind && before.start === before.end && Date.now() - this.#lastTime < PAUSE_MS;
    if (!continues) this.#past = [...this.#past.slice(-MOST_STEPS), before];
    [this.#future, this.#lastKind, this.#lastTime] = [[], kind, Date.now()];
  }

  /** @param {Buffer} now @param {boolean} isRedo */
  step(now, isRedo) {
    const [from, to] = isRedo ? [this.#future, this.#past] : [this.#past, this.#future];
    this.#lastKind = "";
    if (from.length > 0) to.push(now);
    return from.pop();
  }
}
