// Decides where dropped files go in the set, and which of its files they stand for.

import { config } from "./config.js";
import { isSame, isSource, nameOf } from "./paths.js";

/** @typedef {import("./config.js").WorkFile} WorkFile */
/** @typedef {WorkFile & {replaces?: string}} Placed */

const named = config.wanted.filter((wanted) => !/[*?[{]/.test(wanted));

/** @param {string[]} paths @param {string} path */
function namesakes(paths, path) {
  return paths.filter((other) => isSame(nameOf(other), nameOf(path)));
}

/**
 * How many folders merely wrap the work: `tp1/` in `tp1/exo1.c`, but not `src/` in `src/main.rs`, nor a folder of data.
 * @param {string[]} paths @param {string[]} known
 */
function wrapping(paths, known) {
  const parts = paths.map((path) => path.split("/"));
  let depth = 0;
  const holdsSources = (/** @type {string} */ folder) => known.some((other) => other.startsWith(`${folder}/`) && isSource(other));
  while (parts.every((one) => one.length > depth + 1 && one[depth] === parts[0][depth])) depth++;
  // `src/` stays even where a file of it has a namesake at the top.
  if (depth > 0 && holdsSources(parts[0][depth - 1]) && paths.every(isSource)) depth--;
  const levels = Array.from({ length: depth + 1 }, (_, level) => depth - level);
  const matches = levels.map((level) => parts.filter((one) => known.some((other) => isSame(other, one.slice(level).join("/")))).length);
  const most = Math.max(...matches);
  if (most > 0) return levels[matches.indexOf(most)];
  const intoKnownFolder = levels.find((level) => level < depth && known.some((other) => other.startsWith(`${parts[0][level]}/`)));
  return intoKnownFolder ?? (paths.some(isSource) ? depth : 0);
}

/** @param {WorkFile[]} dropped @param {string[]} present the paths of the set @returns {Placed[]} */
export function place(dropped, present) {
  if (dropped.length === 0) return [];
  const depth = wrapping(dropped.map(({ path }) => path), [...present, ...named]);
  const paths = dropped.map(({ path }) => path.split("/").slice(depth).join("/"));
  return dropped.map(({ content }, at) => {
    const path = paths[at];
    const same = present.find((other) => other === path) ?? present.find((other) => isSame(other, path) && !paths.includes(other));
    if (same) return { path: same, content, replaces: same };
    if (namesakes(paths, path).length > 1) return { path, content };
    const [held, wanted] = [namesakes(present, path), namesakes(named, path)];
    // A file that comes without its folder is the one of that name.
    if (held.length === 1 && !path.includes("/") && wanted.length <= 1) return { path: held[0], content, replaces: held[0] };
    if (held.length === 0 && !path.includes("/") && wanted.length === 1) return { path: wanted[0], content };
    // Only one of the two would be graded: a name that is asked for, or `main.rs` beside `src/main.rs`.
    const isRival = held.length === 1 && (wanted.length === 1 || (wanted.length === 0 && isSource(path) && !held[0].includes("/")));
    return { path, content, replaces: isRival ? held[0] : undefined };
  });
}
