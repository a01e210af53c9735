// A tab for each file, and a dashed one for each file that an exercise still lacks.

import { say } from "./config.js";
import { button, part } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import * as inventory from "./inventory.js";
import { create } from "./manage.js";

const strip = part("file-tabs");
let drawn = "";

function draw() {
  const present = files.paths();
  const absent = inventory.current().slots.flatMap((slot) => slot.absent);
  const paths = [...new Set([...present, ...absent])].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const key = JSON.stringify([paths, present]);
  if (key !== drawn) strip.replaceChildren(...paths.map((path) => (present.includes(path) ? tab(path) : placeholder(path))));
  drawn = key;
  for (const one of strip.querySelectorAll("button")) {
    const isCurrent = one.value === editor.current();
    if (isCurrent && one.ariaCurrent !== "true") one.scrollIntoView({ block: "nearest", inline: "nearest" });
    one.ariaCurrent = String(isCurrent);
  }
}

/** @param {string} path */
function tab(path) {
  return Object.assign(button(path, () => editor.open(path)), { value: path });
}

/** @param {string} path */
function placeholder(path) {
  const label = say("create-named", { name: path });
  return Object.assign(button(`+ ${path}`, () => create(path), "absent"), { value: path, ariaLabel: label, title: label });
}

export function start() {
  part("new-file").addEventListener("click", () => create());
  for (const listen of [files.onChange, inventory.onChange, editor.onOpen]) listen(draw);
  draw();
}
