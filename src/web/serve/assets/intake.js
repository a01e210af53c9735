// Reads what the student drops or chooses: files, folders and archives. It notes all that it leaves out.

import { fromBytes } from "./bytes.js";
import { config, listed, say } from "./config.js";
import { isArchive, isJunk, isJunkFolder, isSource, nameOf, plain } from "./paths.js";
import { fits, reason, send, tooLarge } from "./server.js";
import { slim } from "./slim.js";

/** @typedef {{path: string, open: () => Promise<Blob>}} Found a folder that was not entered ends with a slash */
/** @typedef {{files: import("./config.js").WorkFile[], ignored: Set<string>, problems: string[]}} Intake */

/** Someone who drops their whole home folder gets a quick answer. */
const MOST_ENTRIES = 20_000;

/** @param {File} file @returns {Found} */
export function ofFile(file) {
  return { path: file.webkitRelativePath || file.name, open: async () => file };
}

/** @param {FileSystemEntry} entry @param {Found[]} found */
export async function walk(entry, found) {
  const path = entry.fullPath.slice(1);
  if (found.length > MOST_ENTRIES) throw tooLarge();
  if (entry.isFile) {
    found.push({ path, open: () => new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail)) });
  } else if (isJunkFolder(entry.name)) {
    found.push({ path: `${path}/`, open: async () => new Blob() });
  } else {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
      if (batch.length === 0) break;
      for (const inner of batch) await walk(inner, found);
    }
  }
}

/** A folder of junk is named once. @param {string} path */
function junkName(path) {
  const folder = path.split("/").slice(0, -1).find(isJunkFolder);
  return folder ? `${folder}/` : nameOf(path);
}

/** @param {Blob} blob */
async function contentOf(blob) {
  return fromBytes(new Uint8Array(await blob.arrayBuffer()));
}

/** @param {string} name */
function fileTooLarge(name) {
  return say("file-too-large", { name, mib: config.limits.fileBytes >> 20 });
}

/** @param {string} path @param {Blob} blob @param {Intake} intake */
async function readFile(path, blob, intake) {
  const head = await contentOf(blob.slice(0, 4));
  if (["\x7fELF", "\xcf\xfa\xed\xfe"].includes(head)) intake.ignored.add(nameOf(path));
  else if (blob.size > config.limits.fileBytes) intake.problems.push(fileTooLarge(path));
  else intake.files.push({ path, content: await contentOf(blob) });
}

/** An archive's files go in a folder of its name. @param {string} archive */
function folderFor(archive) {
  return archive.replace(/(\.tar)?\.\w+$/i, "");
}

/** @param {string} path @param {Blob} blob @param {Intake} intake */
async function readArchive(path, blob, intake) {
  const name = nameOf(path);
  const most = config.limits.uploadBytes - 4096;
  /** @type {import("./slim.js").Filter} */
  const keeps = (entry, size) => {
    const inner = plain(entry).replace(/^(\.?\/)+/, "");
    if (inner === "" || inner.endsWith("/")) return false;
    if (isJunk(inner)) intake.ignored.add(junkName(inner));
    else if (size > config.limits.fileBytes) intake.problems.push(fileTooLarge(inner));
    else return true;
    return false;
  };
  const sent = blob.size > most ? await slim(blob, name, keeps) : blob;
  if (sent.size > most) return void intake.problems.push(say("archive-too-large", { name, mib: config.limits.uploadBytes >> 20 }));
  const content = await contentOf(sent);
  try {
    /** @type {{files: Intake["files"], problems: string[]}} */
    const opened = await (await send("unpack", [{ path: name, content }])).json();
    for (const file of opened.files) {
      if (isJunk(file.path)) intake.ignored.add(junkName(file.path));
      else intake.files.push({ path: `${folderFor(path)}/${plain(file.path)}`, content: file.content });
    }
    intake.problems.push(...opened.problems);
    if (opened.files.length === 0) intake.problems.push(say("archive-useless", { name }));
  } catch (error) {
    intake.problems.push(say("archive-unopened", { name, reason: reason(error) }));
  }
}

/** @param {Found[]} found @returns {Promise<Intake>} */
export async function read(found) {
  /** @type {Intake} */
  const intake = { files: [], ignored: new Set(), problems: [] };
  const hasSources = found.some(({ path }) => isSource(path) && !isJunk(path));
  const oldArchives = [];
  const archivesLast = [...found].sort((a, b) => Number(isArchive(a.path)) - Number(isArchive(b.path)));
  for (const { path: raw, open } of archivesLast) {
    const path = plain(raw);
    const isUnpacked = () => intake.files.some((file) => file.path.startsWith(`${folderFor(path)}/`));
    try {
      if (isJunk(path)) intake.ignored.add(junkName(path));
      // One that lies among the sources is an earlier state of them.
      else if (isArchive(path) && ((hasSources && path.includes("/")) || isUnpacked())) oldArchives.push(nameOf(path));
      else await (isArchive(path) ? readArchive : readFile)(path, await open(), intake);
    } catch {
      intake.problems.push(say("unreadable", { name: path }));
    }
    if (!fits(intake.files)) throw tooLarge();
  }
  if (oldArchives.length > 0) intake.problems.push(say("archive-beside", { names: listed(oldArchives) }));
  return intake;
}
