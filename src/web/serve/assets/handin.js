// Lists the set as the archive will hold it, and downloads that archive.

import { toBytes } from "./bytes.js";
import { say } from "./config.js";
import { button, download, make, part } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import * as inventory from "./inventory.js";
import { remove, rename } from "./manage.js";
import * as panes from "./panes.js";
import { nameOf } from "./paths.js";
import { tell } from "./prompts.js";
import * as result from "./result.js";
import { reason, send } from "./server.js";

const [list, standing] = ["file-list", "hand-in-standing"].map(part);
const name = /** @type {HTMLInputElement} */ (part("student-name"));
let drawn = "";

/** @param {string} path */
function roleOf(path) {
  const { slots } = inventory.current();
  const users = slots.filter((slot) => slot.files.includes(path)).map((slot) => slot.id);
  if (files.isUntouched(path)) return say(files.read(path)?.trim() ? "role-starter" : "role-empty");
  return inventory.isUnread(path) ? say("role-unused") : users.join(", ");
}

/** @param {string} path */
function item(path) {
  const labelled = (/** @type {string} */ code, /** @type {() => unknown} */ action) =>
    Object.assign(button(say(code), action, "plain"), { ariaLabel: `${say(code)} ${path}` });
  const actions = [
    labelled("rename", () => rename(path)),
    labelled("save-file", () => download(nameOf(path), new Blob([toBytes(files.read(path) ?? "")]))),
    labelled("remove", () => remove([path])),
  ];
  return make("li", "", button(path, () => editor.jump(path), "plain path"), make("span", "quiet", roleOf(path)), make("span", "actions", ...actions));
}

function draw() {
  const now = result.standing();
  standing.textContent = say(`archive-${now}`);
  standing.className = `hand-in-standing ${now === "passed" ? "passed" : "note"}`;
  const key = JSON.stringify(files.paths().map((path) => [path, roleOf(path)]));
  if (key !== drawn) list.replaceChildren(...files.paths().map(item));
  drawn = key;
}

/** @param {Event} event */
async function pack(event) {
  event.preventDefault();
  const packed = files.all();
  try {
    const response = await send("pack", packed, { name: name.value });
    const archive = decodeURIComponent(/filename\*=UTF-8''(.+)/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "");
    download(archive, await response.blob());
    tell("received");
    tell("pack", [say("packed", { name: archive })]);
  } catch (error) {
    tell("pack", [reason(error)], true);
  }
}

export function start() {
  name.value = files.recall("name");
  name.addEventListener("input", () => files.remember("name", name.value));
  part("hand-in").addEventListener("submit", pack);
  files.onChange(() => tell("pack"));
  for (const listen of [files.onChange, inventory.onChange, result.onShow]) listen(draw);
  panes.onShow("files", inventory.refreshQuietly);
  draw();
}
