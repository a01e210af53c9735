// Adds dropped or chosen files to the set, asks before it replaces any work, and says what came of each.

import * as attempts from "./attempts.js";
import { check } from "./check.js";
import { config, listed, say } from "./config.js";
import { part } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import { ofFile, read, walk } from "./intake.js";
import * as inventory from "./inventory.js";
import { isSource } from "./paths.js";
import { place } from "./placement.js";
import { ask, tell } from "./prompts.js";
import { fits, reason, tooLarge } from "./server.js";

/** @typedef {import("./placement.js").Placed} Placed */

const workspace = part("workspace");
const MOST_PROBLEMS = 4;
/** Drops are taken one after the other. */
let last = Promise.resolve();

/** @param {Placed[]} placed @returns {Promise<Placed[] | undefined>} those that went in, or nothing if the student cancels */
async function merge(placed) {
  const conflicts = placed.filter(({ replaces, content }) => replaces && files.read(replaces) !== content && !files.isUntouched(replaces));
  let taken = placed;
  if (conflicts.length > 0) {
    const names = listed(conflicts.map(({ replaces }) => replaces ?? ""));
    const elsewhere = conflicts.filter(({ path, replaces }) => path !== replaces).map(({ path }) => path);
    const source = elsewhere.length > 0 ? [say("replace-with", { names: listed(elsewhere) })] : [];
    const choice = await ask([say("replace-question", { names }), ...source, say("kept-in-history")], ["replace", "keep-mine"]);
    if (!choice) return undefined;
    if (choice === "keep-mine") taken = placed.filter((file) => !conflicts.includes(file));
  }
  const moved = taken.flatMap(({ path, replaces }) => (replaces && replaces !== path ? [replaces] : []));
  const staying = files.all().filter(({ path }) => !taken.some(({ replaces }) => replaces === path));
  if (!fits([...staying, ...taken])) throw tooLarge();
  await attempts.changeSafely(taken.map(({ path, content }) => ({ path, content })), moved);
  return taken;
}

/** @param {import("./intake.js").Found[]} found */
async function take(found) {
  tell("received", [say("reading")]);
  const intake = await read(found);
  const taken = await merge(place(intake.files, files.paths()));
  if (!taken) return tell("received");
  const paths = taken.map(({ path }) => path);
  // If the server is away, the check that follows says so.
  const superseded = paths.length > 0 ? await inventory.dropSuperseded().catch(() => []) : [];
  const unused = paths.filter((path) => inventory.isUnread(path) && !superseded.includes(path));
  const sentences = [
    paths.length > 0 ? say("received", { names: listed(paths) }) : say("received-nothing"),
    superseded.length > 0 ? say("superseded", { names: listed(superseded) }) : "",
    unused.length > 0 ? say("stray", { name: listed(unused) }) : "",
    intake.ignored.size > 0 ? say("ignored", { names: listed([...intake.ignored]) }) : "",
    ...intake.problems.slice(0, MOST_PROBLEMS),
    intake.problems.length > MOST_PROBLEMS ? say("more-problems", { count: intake.problems.length - MOST_PROBLEMS }) : "",
    intake.files.length === 0 ? say("expected", { names: listed(config.wanted) }) : "",
  ];
  tell("received", sentences.filter(Boolean), intake.files.length === 0 || intake.problems.length > 0);
  if (paths.length === 0) return;
  const present = paths.filter((path) => files.read(path) !== undefined);
  if (present.length > 0 && !present.includes(editor.current())) editor.open(present.find(isSource) ?? present[0]);
  check();
}

/** @param {() => Promise<unknown>} action */
function enqueue(action) {
  last = last.then(action).then(
    () => {},
    (error) => tell("received", [say("received-nothing"), reason(error)], true),
  );
}

/** @param {DragEvent} event */
function onDrop(event) {
  workspace.classList.remove("dropping");
  const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
  if (items.length === 0) return;
  event.preventDefault();
  // They can be reached only during the event.
  const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  enqueue(async () => {
    /** @type {import("./intake.js").Found[]} */
    const found = [];
    for (const one of dropped) {
      if (one instanceof File) found.push(ofFile(one));
      else if (one) await walk(one, found);
    }
    await take(found);
  });
}

export function start() {
  for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (workspace.querySelectorAll("input[type=file]"))) {
    input.addEventListener("change", () => {
      const found = Array.from(input.files ?? [], ofFile);
      // So that choosing the same file again is a change.
      input.value = "";
      if (found.length > 0) enqueue(() => take(found));
    });
  }
  document.querySelector(".add-starter")?.addEventListener("click", () => enqueue(() => merge(place(config.starter, files.paths()))));
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    workspace.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => workspace.classList.remove("dropping"));
  document.addEventListener("drop", onDrop);
}
