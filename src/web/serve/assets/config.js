// What the server wrote into the page: the assignment, its limits, and the words of the page's language.

/** @typedef {{path: string, content: string}} WorkFile its content has one character a byte */
/** @typedef {{extensions: string[], keywords: string[], lineComment: string, blockComment: string[], hasDirectives: boolean, blockOpener: string}} Syntax */
/**
 * @typedef {object} Config
 * @property {string} id the assignment's
 * @property {string} address the same, as it is written in a path
 * @property {string} token
 * @property {string} lang
 * @property {Record<string, string>} words
 * @property {{uploadBytes: number, fileBytes: number, files: number}} limits
 * @property {WorkFile[]} starter
 * @property {string[]} wanted the name or pattern of each source
 * @property {{folders: string[], names: string[], extensions: string[], archives: string[]}} kinds what is junk, and what is an archive
 * @property {Syntax[]} syntaxes
 */

/** @type {Config} */
export const config = JSON.parse(document.querySelector(".workspace")?.getAttribute("data-config") ?? "{}");

/** @param {string} code @param {Record<string, string | number>} [values] */
export function say(code, values = {}) {
  return config.words[`work-${code}`].replace(/\{\$(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string[]} names */
export function listed(names) {
  const MOST = 8;
  return names.slice(0, MOST).join(", ") + (names.length > MOST ? `… (${names.length})` : "");
}
