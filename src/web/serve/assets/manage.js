// Creates, renames and removes files. Whatever is overwritten goes to the history first.

import * as attempts from "./attempts.js";
import { say } from "./config.js";
import { make } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import { clash, isValid, plain } from "./paths.js";
import { ask } from "./prompts.js";

/** @param {string} initial @param {string} action the code of its button @param {string} [own] the file being renamed */
async function askPath(initial, action, own) {
  const input = Object.assign(make("input", ""), { value: initial, spellcheck: false, autocapitalize: "off" });
  const fault = Object.assign(make("span", "failed"), { role: "alert" });
  const path = () => plain(input.value.trim());
  const isAcceptable = () => {
    const isReplaceable = (/** @type {string} */ other) => own !== undefined && other === path() && files.isUntouched(other);
    const taken = files.paths().find((other) => other !== own && clash(other, path()) && !isReplaceable(other));
    fault.textContent = !isValid(path()) ? say("bad-name") : taken ? say("name-taken", { name: taken }) : "";
    return fault.textContent === "";
  };
  return (await ask([make("label", "", say("file-name"), input), fault], [action], isAcceptable)) ? path() : undefined;
}

/** @param {string} [known] its path, which is otherwise asked for */
export async function create(known) {
  const path = known ?? (await askPath("", "create"));
  if (!path) return;
  if (files.read(path) === undefined) files.change([{ path, content: "" }]);
  editor.jump(path);
}

/** @param {string} from @param {string} [known] its new path, which is otherwise asked for @returns {Promise<boolean>} whether it was done */
export async function rename(from, known) {
  const to = known ?? (await askPath(from, "rename", from));
  if (!to || to === from) return false;
  if (!files.isUntouched(to) && !(await ask([say("replace-question", { names: to }), say("kept-in-history")], ["replace"]))) return false;
  const content = files.read(from);
  if (content === undefined) return false;
  const wasOpen = editor.current() === from;
  await attempts.changeSafely([{ path: to, content }], [from]);
  if (wasOpen) editor.open(to);
  return true;
}

/** @param {string[]} paths @returns {Promise<boolean>} whether it was done */
export async function remove(paths) {
  const question = [say("remove-question", { names: paths.join(", ") }), say("kept-in-history")];
  if (!paths.every(files.isUntouched) && !(await ask(question, ["remove"]))) return false;
  await attempts.changeSafely([], paths);
  return true;
}
