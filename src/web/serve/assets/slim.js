// Takes the junk out of an archive that is too large to send: most of a zipped project is its builds.
// The server still opens what is left, and is the judge of a damaged one.

import { extensionOf } from "./paths.js";

/** @typedef {(path: string, size: number) => boolean} Filter whether to keep an entry */

const BLOCK = 512;
/** As on the server. */
const MOST_UNPACKED = 1 << 30;
const MOST_LONG_NAME = 1 << 16;

/** @param {Blob} blob @param {number} start @param {number} end */
async function view(blob, start, end) {
  return new DataView(await blob.slice(start, end).arrayBuffer());
}

/** Copies the entries as they are, under a new directory. @param {Blob} zip @param {Filter} keeps */
async function slimZip(zip, keeps) {
  const tail = await view(zip, Math.max(0, zip.size - 65_557), zip.size);
  let last = tail.byteLength - 22;
  while (tail.getUint32(last, true) !== 0x06054b50) last--;
  const directoryStart = tail.getUint32(last + 16, true);
  const directory = await view(zip, directoryStart, directoryStart + tail.getUint32(last + 12, true));
  const entries = [];
  for (let at = 0; at < directory.byteLength; ) {
    const [name, extra, comment] = [28, 30, 32].map((field) => directory.getUint16(at + field, true));
    const record = new DataView(directory.buffer.slice(at, (at += 46 + name + extra + comment)));
    entries.push({ record, path: new TextDecoder().decode(record.buffer.slice(46, 46 + name)), start: record.getUint32(42, true) });
  }
  entries.sort((a, b) => a.start - b.start);
  const [bodies, records] = /** @type {[Blob[], DataView<ArrayBuffer>[]]} */ ([[], []]);
  let size = 0;
  for (const [at, { record, path, start }] of entries.entries()) {
    if (!keeps(path, record.getUint32(24, true))) continue;
    const body = zip.slice(start, entries[at + 1]?.start ?? directoryStart);
    record.setUint32(42, size, true);
    bodies.push(body);
    records.push(record);
    size += body.size;
  }
  const end = new DataView(new ArrayBuffer(22));
  end.setUint32(0, 0x06054b50, true);
  for (const field of [8, 10]) end.setUint16(field, records.length, true);
  end.setUint32(12, new Blob(records).size, true);
  end.setUint32(16, size, true);
  return new Blob([...bodies, ...records, end]);
}

/** Reads a stream by lengths, and forgets what is not kept. @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
function reader(stream) {
  const chunks = stream.getReader();
  let [rest, total] = [new Uint8Array(), 0];
  return async (/** @type {number} */ length, isKept = true) => {
    if ((total += length) > MOST_UNPACKED) throw new RangeError("unpacks to too much");
    const kept = [];
    while (length > 0) {
      if (rest.length === 0) {
        const { value } = await chunks.read();
        if (!value) throw new RangeError("cut short");
        rest = value;
      }
      const piece = rest.subarray(0, length);
      if (isKept) kept.push(piece);
      [rest, length] = [rest.subarray(piece.length), length - piece.length];
    }
    return kept.length === 1 ? kept[0].slice() : new Uint8Array(await new Blob(kept).arrayBuffer());
  };
}

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} tar @param {Filter} keeps */
async function slimTar(tar, keeps) {
  const take = reader(tar);
  const text = (/** @type {Uint8Array} */ bytes) => new TextDecoder().decode(bytes).split("\0")[0];
  const kept = [];
  /** The records that give the next entry a long name. */
  let [lead, longName] = /** @type {[Uint8Array<ArrayBuffer>[], string | undefined]} */ ([[], undefined]);
  for (let header; (header = await take(BLOCK)).some(Boolean); ) {
    const [size, type] = [parseInt(text(header.subarray(124, 136)), 8), String.fromCharCode(header[156])];
    if (!(size >= 0)) throw new RangeError("not a tar file");
    const padded = Math.ceil(size / BLOCK) * BLOCK;
    if ("LKx".includes(type) && size < MOST_LONG_NAME) {
      const body = await take(padded);
      lead.push(header, body);
      if (type !== "K") longName = type === "L" ? text(body) : /^\d+ path=(.*)$/m.exec(text(body))?.[1];
      continue;
    }
    const isKept = keeps(longName ?? `${text(header.subarray(345, 500))}/${text(header.subarray(0, 100))}`, size);
    const body = await take(padded, isKept);
    if (isKept) kept.push(...lead, header, body);
    [lead, longName] = [[], undefined];
  }
  return new Response(new Blob([...kept, new Uint8Array(2 * BLOCK)]).stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** The archive itself, if it is of another type or cannot be read. @param {Blob} archive @param {string} name @param {Filter} keeps */
export async function slim(archive, name, keeps) {
  try {
    const extension = extensionOf(name);
    if (extension === "zip") return await slimZip(archive, keeps);
    if (extension === "tar") return await slimTar(archive.stream(), keeps);
    return await slimTar(archive.stream().pipeThrough(new DecompressionStream("gzip")), keeps);
  } catch {
    return archive;
  }
}
