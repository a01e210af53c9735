// Sends files to the server, and turns whatever goes wrong into a sentence.

import { toBytes } from "./bytes.js";
import { config, say } from "./config.js";

/** It tells this page from the others of a lab, and is forgotten with it. */
const browser = crypto.getRandomValues(new Uint32Array(2)).join("-");
/** Room for a part's headers. */
const PART_BYTES = 200;

/** The last request of each kind: the server takes one of a kind at a time. @type {Map<string, Promise<unknown>>} */
const lanes = new Map();

/** Its message is for the student. */
export class Refusal extends Error {}

/** @param {string} path */
function address(path) {
  return `${path}?${new URLSearchParams({ token: config.token, lang: config.lang, browser, view: "workspace" })}`;
}

/** @param {import("./config.js").WorkFile[]} files */
export function fits(files) {
  const size = files.reduce((sum, { path, content }) => sum + PART_BYTES + path.length + content.length, 0);
  return size < config.limits.uploadBytes && files.length <= config.limits.files;
}

export function tooLarge() {
  return new Refusal(say("too-large", { mib: config.limits.uploadBytes >> 20, most: config.limits.files }));
}

/**
 * @param {"check" | "run" | "inventory" | "unpack" | "pack"} route
 * @param {import("./config.js").WorkFile[]} files
 * @param {Record<string, string>} [fields]
 * @returns {Promise<Response>}
 */
export async function send(route, files, fields = {}) {
  if (!fits(files)) throw tooLarge();
  const body = new FormData();
  for (const { path, content } of files) body.append("work", new Blob([toBytes(content)]), path);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const lane = route === "check" || route === "run" ? route : "files";
  const request = (lanes.get(lane) ?? Promise.resolve()).then(() => fetch(address(`/${route}/${config.address}`), { method: "POST", body }));
  const settled = request.catch(() => undefined);
  lanes.set(lane, settled);
  const response = await settled;
  if (response?.ok) return response;
  if (response?.status === 403) throw new Refusal(say("stale-token"));
  // Any other type is a proxy's own page.
  const isOurs = response?.headers.get("content-type")?.startsWith("text/plain");
  throw new Refusal(response && isOurs ? await response.text() : say("unreachable"));
}

/** Where this page's check stands in the queue, as a sentence. */
export async function place() {
  const response = await fetch(address("/place")).catch(() => undefined);
  return response?.ok ? response.text() : "";
}

/** @param {unknown} error */
export function reason(error) {
  if (error instanceof Refusal) return error.message;
  // An answer that was cut short.
  console.error(error);
  return say("unreachable");
}
