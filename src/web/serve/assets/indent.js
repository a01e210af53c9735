// The edits that keep code indented. Each takes the text and its selection, and gives the next ones.

/** @typedef {{text: string, start: number, end: number}} Buffer */

/** One level, as this file already writes it. A Makefile has no extension, and needs tabs. @param {string} path @param {string} text */
export function unitOf(path, text) {
  const first = /^(\t| {2,8})[^\s*]/m.exec(text)?.[1];
  return first ?? (/\.[^/]+$/.test(path) ? "    " : "\t");
}

/** @param {string} text @param {number} at */
function lineStart(text, at) {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

/** @param {Buffer} buffer @param {string} before the caret @param {string} [after] @returns {Buffer} */
export function insert({ text, start, end }, before, after = "") {
  const caret = start + before.length;
  return { text: text.slice(0, start) + before + after + text.slice(end), start: caret, end: caret };
}

/** @param {Buffer} buffer @param {string} unit @param {string} opener what ends a line that opens a block */
export function breakLine(buffer, unit, opener) {
  const line = buffer.text.slice(lineStart(buffer.text, buffer.start), buffer.start);
  const margin = `\n${/^[ \t]*/.exec(line)?.[0]}`;
  if (!line.trimEnd().endsWith(opener)) return insert(buffer, margin);
  return insert(buffer, margin + unit, buffer.text[buffer.end] === "}" ? margin : "");
}

/** A brace that begins a line takes the margin of the line that opened its block. @param {Buffer} buffer */
export function closeBlock(buffer) {
  const { text } = buffer;
  const start = lineStart(text, buffer.start);
  if (text.slice(start, buffer.start).trim() !== "") return undefined;
  for (let [at, depth] = [start - 1, 1]; at >= 0; at--) {
    depth += Number(text[at] === "}") - Number(text[at] === "{");
    if (depth === 0) return insert({ ...buffer, start }, `${/^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0]}}`);
  }
  return undefined;
}

/** Tab and Shift-Tab. No selected text is ever replaced. @param {Buffer} buffer @param {string} unit @param {boolean} isBack @returns {Buffer} */
export function shift(buffer, unit, isBack) {
  const { text, start, end } = buffer;
  if (start === end && !isBack) return insert(buffer, unit);
  const from = lineStart(text, start);
  const last = text.indexOf("\n", end > start ? end - 1 : end);
  const to = last < 0 ? text.length : last;
  const margin = new RegExp(`^(\t| {1,${unit === "\t" ? 4 : unit.length}})`);
  const lines = text.slice(from, to).split("\n");
  const shifted = lines.map((line) => (isBack ? line.replace(margin, "") : line && unit + line));
  const block = shifted.join("\n");
  return {
    text: text.slice(0, from) + block + text.slice(to),
    start: Math.max(from, start + shifted[0].length - lines[0].length),
    end: Math.max(from, end + block.length - (to - from)),
  };
}
