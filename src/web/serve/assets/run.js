// The student plays their own program. The server keeps no session: each line is sent with all those
// before it, and the seed makes the program do the same again.

import { say } from "./config.js";
import { make, part } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import * as inventory from "./inventory.js";
import * as panes from "./panes.js";
import { reason, send } from "./server.js";

/** @typedef {{line: string} | {piped: string} | "end"} Typed */
/** @typedef {{exercise: string, seed: string, inputs: Typed[]}} Game a failed check's has more, which only the server reads */
/** @typedef {{turns: {input: string | null, output: string}[], isWaiting: boolean, ending: string}} Played `ending` is HTML, in which the server has escaped every value */

const choice = /** @type {HTMLSelectElement} */ (part("run-exercise"));
const [line, args] = /** @type {HTMLInputElement[]} */ (["run-line", "run-args"].map(part));
const [screen, output, form, ending, status, again, changed] = ["terminal", "run-output", "run-form", "run-ending", "run-status", "run-again", "run-changed"].map(part);

/** What the screen shows, and the files that gave it. @type {Game | undefined} */
let game;
/** @type {import("./config.js").WorkFile[]} */
let ran = [];
let isWaiting = false;
/** Lines typed ahead wait for the answer to the last. */
let last = Promise.resolve();

/** @param {() => Promise<unknown>} action */
function enqueue(action) {
  last = last.then(action).then(() => {});
}

/** @param {Game} next @returns {Promise<boolean>} whether the server played it */
async function play(next) {
  const sent = files.all();
  screen.ariaBusy = "true";
  status.replaceChildren(say("running"));
  try {
    /** @type {Played} */
    const played = await (await send("run", sent, { game: JSON.stringify(next) })).json();
    [game, ran, isWaiting] = [next, sent, played.isWaiting];
    // A program that now ends sooner did not read them all, and the next change may.
    if (isWaiting) game.inputs = next.inputs.slice(0, played.turns.length - 1);
    draw(played);
    return true;
  } catch (error) {
    status.replaceChildren(make("span", "failed", reason(error)));
    return false;
  } finally {
    screen.ariaBusy = "false";
  }
}

/** @param {Played} played */
function draw({ turns, ending: html }) {
  output.replaceChildren();
  for (const turn of turns) output.append(turn.input === null ? "" : make("kbd", "", turn.input), turn.output);
  ending.innerHTML = html;
  status.replaceChildren();
  [screen.hidden, form.hidden, again.hidden, changed.hidden] = [turns.length === 0, !isWaiting, false, files.equals(ran)];
  part("run-help").hidden = true;
  screen.scrollTo(0, screen.scrollHeight);
}

/** @param {Game} first */
function begin(first) {
  enqueue(async () => {
    const before = document.activeElement;
    if ((await play(first)) && isWaiting && document.activeElement === before) line.focus();
  });
}

/** @param {Typed} typed */
function type(typed) {
  enqueue(async () => {
    if (!game || !isWaiting) return;
    const isPlayed = await play({ ...game, inputs: [...game.inputs, typed] });
    if (!isPlayed && typeof typed === "object" && "line" in typed) line.value ||= typed.line;
  });
}

/** The exercise of the file being edited is the one to run. */
function followEditor() {
  const owners = inventory.current().slots.filter((slot) => slot.files.includes(editor.current()));
  const owner = owners.find((slot) => slot.files[0] === editor.current()) ?? owners[0];
  if (owner) choice.value = owner.id;
}

export function start() {
  part("run-setup").addEventListener("submit", (event) => {
    event.preventDefault();
    const seed = String(crypto.getRandomValues(new Uint32Array(1))[0]);
    begin({ exercise: choice.value, seed, inputs: [], ...(args.value.trim() && { command: args.value }) });
  });
  again.addEventListener("click", () => game && begin(game));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    type({ line: line.value });
    line.value = "";
  });
  part("run-end").addEventListener("click", () => type("end"));
  line.addEventListener("keydown", (event) => {
    if (!event.ctrlKey || event.key !== "d") return;
    event.preventDefault();
    type("end");
  });
  part("report").addEventListener("click", (event) => {
    const failed = /** @type {Element} */ (event.target).closest("[data-game]")?.getAttribute("data-game");
    if (!failed) return;
    /** @type {Game} */
    const first = JSON.parse(failed);
    panes.show("run");
    choice.value = first.exercise;
    begin(first);
  });
  editor.onOpen(followEditor);
  panes.onShow("run", () => game || followEditor());
  let known = "";
  inventory.onChange(() => {
    // Only a new file moves it, so that the student's own choice stands.
    const now = JSON.stringify(inventory.current().slots.map((slot) => slot.files));
    if (now !== known) followEditor();
    known = now;
  });
  files.onChange(() => (changed.hidden = !game || files.equals(ran)));
}
