// Lists the earlier attempts, restores one, and clears the browser.

import * as attempts from "./attempts.js";
import { config, listed, say } from "./config.js";
import { button, make, part } from "./dom.js";
import * as files from "./files.js";
import * as panes from "./panes.js";
import { ask, tell } from "./prompts.js";
import * as result from "./result.js";

const list = part("attempt-list");
const clock = new Intl.DateTimeFormat(config.lang, { dateStyle: "medium", timeStyle: "medium" });

/** @param {attempts.Attempt} attempt */
async function restore(attempt) {
  const others = files.paths().filter((path) => !attempt.files.some((file) => file.path === path));
  await attempts.changeSafely(attempt.files, others);
  if (attempt.answer) result.show(attempt.files, attempt.answer);
  tell("received", [say("restored", { time: clock.format(attempt.time) })]);
}

/** @param {attempts.Attempt} attempt */
function item(attempt) {
  const paths = new Set([...attempt.files.map(({ path }) => path), ...files.paths()]);
  const contents = new Map(attempt.files.map(({ path, content }) => [path, content]));
  const differing = [...paths].filter((path) => contents.get(path) !== files.read(path));
  const mark = attempt.answer ? make("b", attempt.answer.isSuccess ? "passed" : "", attempt.answer.views[config.lang].points) : make("i", "", say("not-checked"));
  const detail = differing.length > 0 ? say("differs", { names: listed(differing) }) : say("current");
  const words = make("span", "", mark, ` · ${clock.format(attempt.time)}`, make("small", "quiet", detail));
  return make("li", "", words, differing.length > 0 ? button(say("restore"), () => restore(attempt)) : "");
}

function draw() {
  tell("history-unsaved", attempts.isAtRisk() ? [say("history-unsaved")] : [], true);
  if (list.closest("[hidden]")) return;
  list.replaceChildren(...attempts.all().map(item));
}

async function clear() {
  const choice = await ask([say("clear-question")], ["clear-this", "clear-all"]);
  if (!choice) return;
  await attempts.erase(choice === "clear-all");
  files.erase(choice === "clear-all");
  location.reload();
}

export async function start() {
  part("clear").addEventListener("click", clear);
  addEventListener("beforeunload", (event) => attempts.isAtRisk() && event.preventDefault());
  attempts.onChange(draw);
  files.onChange(draw);
  panes.onShow("history", attempts.load);
  await attempts.load();
  const checked = attempts.all().filter(({ answer }) => answer);
  const latest = checked.find((attempt) => files.equals(attempt.files)) ?? checked[0];
  if (latest?.answer && !result.isShown()) result.show(latest.files, latest.answer);
}
