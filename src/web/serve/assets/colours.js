// Cuts a source into lines of coloured stretches, from what the server says of its language.

import { config } from "./config.js";
import { extensionOf } from "./paths.js";

/** @typedef {[string, string][]} Line each stretch has its class in the style sheet, and its text */

/** Past this, colouring at each key would be felt. */
const MOST_CHARACTERS = 100_000;

/** @param {string} path */
export function syntaxOf(path) {
  return config.syntaxes.find(({ extensions }) => extensions.includes(extensionOf(path)));
}

/** Each group is named after its class. @param {import("./config.js").Syntax} syntax */
function pattern({ lineComment, blockComment, hasDirectives }) {
  const literally = (/** @type {string} */ text) => text.replace(/[^\w]/g, "\\$&");
  const [open, close] = blockComment.map(literally);
  const comments = [lineComment && `${literally(lineComment)}.*`, open && `${open}[^]*?(?:${close}|$(?![^]))`];
  const groups = {
    comment: comments.filter(Boolean).join("|"),
    directive: hasDirectives ? String.raw`^[ \t]*#[ \t]*\w+` : "",
    quoted: String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"?|(?<![&<\w])'(?:\\.|[^'\\\n])*'`,
    literal: String.raw`\d\w*(?:\.\d\w*)?`,
    keyword: String.raw`[A-Za-z_][\w]*`,
  };
  const present = Object.entries(groups).filter(([, source]) => source);
  return new RegExp(present.map(([name, source]) => `(?<${name}>${source})`).join("|"), "gm");
}

/** @param {string} path @param {string} text @returns {Line[]} */
export function colour(path, text) {
  /** @type {Line[]} */
  const lines = [[]];
  const push = (/** @type {string} */ className, /** @type {string} */ stretch) => {
    stretch.split("\n").forEach((piece, at) => {
      if (at > 0) lines.push([]);
      if (piece) lines[lines.length - 1].push([className, piece]);
    });
  };
  const syntax = syntaxOf(path);
  let done = 0;
  for (const found of syntax && text.length <= MOST_CHARACTERS ? text.matchAll(pattern(syntax)) : []) {
    const [className] = Object.entries(found.groups ?? {}).find(([, stretch]) => stretch !== undefined) ?? [""];
    if (className === "keyword" && !syntax?.keywords.includes(found[0])) continue;
    push("", text.slice(done, found.index));
    push(className, found[0]);
    done = found.index + found[0].length;
  }
  push("", text.slice(done));
  return lines;
}
