// What stands between the set and a check of every exercise, each with the button that mends it.

import { check } from "./check.js";
import { say } from "./config.js";
import { button, make } from "./dom.js";
import * as files from "./files.js";
import * as inventory from "./inventory.js";
import { create, remove, rename } from "./manage.js";

/** @param {import("./inventory.js").Stray} stray */
function aboutStray({ path, meant, possible }) {
  const names = meant.length > 0 ? meant : possible;
  const free = names.filter(files.isUntouched);
  const offered = meant.length > 0 && free.length === 0 ? meant : free;
  const renameTo = async (/** @type {string} */ name) => {
    if (!(await rename(path, name))) return;
    await inventory.dropSuperseded().catch(() => {});
    check();
  };
  const buttons = offered.map((name) => button(say("rename-to", { name }), () => renameTo(name)));
  return buttons.length > 0 ? [make("li", "urgent", make("span", "", say("stray", { name: path })), ...buttons)] : [];
}

/** @param {import("./inventory.js").Slot} slot */
function aboutSlot({ name, isBonus, lacks, absent, rivals }) {
  if (lacks.length === 0) return [];
  const keep = async (/** @type {string} */ path) => (await remove(rivals.filter((other) => other !== path))) && check();
  const buttons = [
    ...absent.map((path) => button(say("create-named", { name: path }), () => create(path))),
    ...rivals.map((path) => button(say("keep-only", { name: path }), () => keep(path))),
  ];
  const sentence = make("span", "", make("b", "", name), ` — ${lacks.join(" ")}`);
  return [make("li", absent.length === 0 ? "urgent" : isBonus ? "optional" : "", sentence, ...buttons)];
}

function draw() {
  const { slots, strays } = inventory.current();
  for (const box of document.querySelectorAll(".to-do")) {
    const items = [...strays.flatMap(aboutStray), ...slots.flatMap(aboutSlot)];
    box.toggleAttribute("hidden", items.length === 0);
    box.querySelector("ul")?.replaceChildren(...items);
  }
}

export function start() {
  inventory.onChange(draw);
}
