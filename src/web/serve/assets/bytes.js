// A file's content is a string with one character a byte. It can be stored and compared as it is, and a
// file that was not edited is handed in byte for byte.

/** @param {Uint8Array} bytes */
export function fromBytes(bytes) {
  const STEP = 8192;
  let content = "";
  for (let at = 0; at < bytes.length; at += STEP) content += String.fromCharCode(...bytes.subarray(at, at + STEP));
  return content;
}

/** @param {string} content */
export function toBytes(content) {
  const bytes = new Uint8Array(content.length);
  for (let at = 0; at < content.length; at++) bytes[at] = content.charCodeAt(at);
  return bytes;
}

/** @param {string} text */
export function fromText(text) {
  return fromBytes(new TextEncoder().encode(text));
}

/** With `\n` for line ends, as a text area has them. @param {string} content @param {string} [encoding] */
export function toText(content, encoding = "utf-8") {
  return new TextDecoder(encoding).decode(toBytes(content)).replace(/\r\n?/g, "\n");
}

/** Whether an edit would leave the rest of it intact. @param {string} content */
export function isUtf8(content) {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(toBytes(content));
    return !content.includes("\0");
  } catch {
    return false;
  }
}
