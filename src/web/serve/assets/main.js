// Starts the students' page. `files.js` holds their work; every other part reads it or changes it there.

import * as check from "./check.js";
import { listed, say } from "./config.js";
import { part } from "./dom.js";
import * as drop from "./drop.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import * as handIn from "./handin.js";
import * as history from "./history.js";
import * as inventory from "./inventory.js";
import * as panes from "./panes.js";
import { tell } from "./prompts.js";
import * as result from "./result.js";
import * as run from "./run.js";
import * as tabs from "./tabs.js";
import * as toDo from "./todo.js";

files.onChange(() => {
  const names = files.unsavedPaths();
  tell("unsaved", names.length > 0 ? [say("unsaved", { names: listed(names) })] : [], true);
});
part("workspace").hidden = false;
for (const module of [files, editor, tabs, result, check, toDo, drop, run, handIn, history, inventory, panes]) module.start();
