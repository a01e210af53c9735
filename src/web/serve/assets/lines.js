// Compares two versions of a text, line by line.

/** How many lines they share at the start, and then at the end. @param {string[]} before @param {string[]} after */
export function commonEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { head, tail };
}

/**
 * Where a line is now. If it was changed, the nearest one. Lines count from 1.
 * @param {number} line @param {string[]} before @param {string[]} after
 */
export function follow(line, before, after) {
  const { head, tail } = commonEnds(before, after);
  if (line <= head) return { line, isIntact: true };
  if (line > before.length - tail) return { line: line + after.length - before.length, isIntact: true };
  // Between two edits, it is known by its text, if no other line has that.
  const text = before[line - 1];
  const isOnce = (/** @type {string[]} */ lines) => lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text);
  if (isOnce(before) && isOnce(after)) return { line: after.indexOf(text) + 1, isIntact: true };
  return { line: Math.max(1, Math.min(line, after.length - tail)), isIntact: false };
}
