// Undo and redo for one file. A browser's own is lost as soon as another file is shown.

/** @typedef {import("./indent.js").Buffer} Buffer */

const MOST_STEPS = 300;
const PAUSE_MS = 1000;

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
