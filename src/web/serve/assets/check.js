// Has the set checked.

import * as attempts from "./attempts.js";
import { say } from "./config.js";
import { part } from "./dom.js";
import * as files from "./files.js";
import * as inventory from "./inventory.js";
import * as panes from "./panes.js";
import { tell } from "./prompts.js";
import * as result from "./result.js";
import { place, reason, send } from "./server.js";

const [trigger, progress] = ["check-now", "progress"].map(part);

let isUnderWay = false;
/** A check was asked for during another. */
let isWanted = false;

export async function check() {
  isWanted = true;
  if (isUnderWay) return;
  setUnderWay(true);
  const watcher = setInterval(async () => {
    const sentence = await place();
    if (isUnderWay && sentence) progress.textContent = sentence;
  }, 1000);
  try {
    do await checkOnce();
    while (isWanted && result.standing() === "stale");
  } catch (error) {
    tell("check", [reason(error)], true);
  }
  clearInterval(watcher);
  setUnderWay(false);
}

async function checkOnce() {
  isWanted = false;
  tell("check");
  const sent = files.all();
  if (sent.length === 0) return tell("check", [say("no-files")], true);
  panes.show("result");
  inventory.refreshQuietly();
  /** @type {import("./result.js").Answer} */
  const answer = await (await send("check", sent)).json();
  await attempts.add(sent, answer);
  result.show(sent, answer);
  part("pane[data-pane=result]").scrollTo(0, 0);
}

/** @param {boolean} state */
function setUnderWay(state) {
  isUnderWay = state;
  trigger.ariaBusy = String(state);
  progress.textContent = state ? say("checking") : "";
}

export function start() {
  const byHand = () => {
    tell("received");
    check();
  };
  trigger.addEventListener("click", byHand);
  document.addEventListener("keydown", (event) => {
    // Ctrl-S is a habit, and would otherwise save the page.
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    if (!event.repeat && !document.querySelector("dialog")) byHand();
  });
}
