// Which pane is shown. On a wide screen the code is always there, beside one of the others.

import { part } from "./dom.js";
import * as files from "./files.js";

/** @typedef {"code" | "statement" | "result" | "run" | "files" | "history"} Pane */

const workspace = part("workspace");
const buttons = [...part("pane-tabs").querySelectorAll("button")];
/** As in serve.css. */
const wide = matchMedia("(min-width: 56rem)");
/** @type {((pane: Pane) => void)[]} */
const listeners = [];

/** @param {Pane} pane @param {() => unknown} listener */
export function onShow(pane, listener) {
  listeners.push((shown) => shown === pane && listener());
}

/** @param {Pane} pane */
export function show(pane) {
  workspace.dataset.front = pane;
  if (pane !== "code") workspace.dataset.side = pane;
  files.remember("panes", `${workspace.dataset.side} ${pane}`);
  markCurrent();
  listeners.forEach((listener) => listener(pane));
}

function markCurrent() {
  const current = wide.matches ? workspace.dataset.side : workspace.dataset.front;
  for (const button of buttons) button.ariaCurrent = String(button.value === current);
  for (const pane of workspace.querySelectorAll(".pane")) {
    const name = pane.getAttribute("data-pane");
    pane.toggleAttribute("hidden", name !== current && !(wide.matches && name === "code"));
  }
}

export function start() {
  const known = buttons.map((button) => button.value);
  for (const button of buttons) button.addEventListener("click", () => show(/** @type {Pane} */ (button.value)));
  wide.addEventListener("change", markCurrent);
  const [side, front] = files.recall("panes").split(" ");
  workspace.dataset.side = known.includes(side) ? side : known[1];
  show(/** @type {Pane} */ (known.includes(front) ? front : known.includes("statement") ? "statement" : "code"));
}
