// What a file's path says of it.

import { config } from "./config.js";

/** Visual Studio builds in these, and a person may keep sources in a folder of such a name. */
const BUILD_FOLDER = /(^|\/)(x64|Debug|Release)\//;

/** @param {string} path */
export function nameOf(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function extensionOf(path) {
  return /\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? "";
}

/** Letter case is free, as it is for the grader. @param {string} one @param {string} other */
export function isSame(one, other) {
  return one.toLowerCase() === other.toLowerCase();
}

/** Whether it is of a type that the assignment asks for. @param {string} path */
export function isSource(path) {
  return config.wanted.some((wanted) => extensionOf(wanted) === extensionOf(path));
}

/** @param {string} path */
export function isArchive(path) {
  return config.kinds.archives.includes(extensionOf(path));
}

/** @param {string} name */
export function isJunkFolder(name) {
  return name.startsWith(".") || config.kinds.folders.includes(name.toLowerCase());
}

/** What editors and compilers leave in a project, and documents: the grader reads none of it. @param {string} path */
export function isJunk(path) {
  return (
    path.split("/").slice(0, -1).some(isJunkFolder) ||
    /^[.#~]|~$/.test(nameOf(path)) ||
    config.kinds.names.includes(nameOf(path)) ||
    config.kinds.extensions.includes(extensionOf(path)) ||
    (BUILD_FOLDER.test(path) && !isSource(path))
  );
}

/** Without the characters that a form would alter on its way. @param {string} path */
export function plain(path) {
  return path.normalize("NFC").replaceAll("\\", "/").replace(/["\p{Cc}]/gu, "_");
}

/** @param {string} path */
export function isValid(path) {
  const isName = (/** @type {string} */ name) => name !== "" && name === name.trim() && new Blob([name]).size <= 255;
  return path.length <= 500 && path.split("/").every(isName) && !/[*?]/.test(path) && !isJunk(path) && !isArchive(path);
}

/** Whether one folder could not hold both. @param {string} one @param {string} other */
export function clash(one, other) {
  const [a, b] = [`${one}/`.toLowerCase(), `${other}/`.toLowerCase()];
  return a.startsWith(b) || b.startsWith(a);
}
