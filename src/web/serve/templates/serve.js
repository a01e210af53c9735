// @ts-check
"use strict";

// Gathers a student's files, sends them, shows their place in the queue, then the report.
(() => {
  const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form#work"));
  if (!form) return;
  const words = form.dataset;
  const [drop, chosen, progress, report] = ["drop", "chosen", "progress", "report"].map(
    (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
  );
  const code = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
  /** It tells this page from the others of a lab, and is forgotten with it. */
  const browser = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** What editors and compilers leave in a project, which would only fill the upload. */
  const CLUTTER = /(^|\/)(\.[^/]+|target|node_modules|__pycache__|x64|Debug|Release)\/|\.(exe|o|obj|pdb|ilk)$/;
  const MOST_NAMES = 12;

  /** Each is read when it is sent, so that a dropped file is checked as last saved. @type {{path: string, read: () => Promise<File>}[]} */
  let files = [];
  let isSending = false;

  /** @param {typeof files} found */
  function choose(found) {
    files = found.filter(({ path }) => !CLUTTER.test(path));
    code.value = "";
    const names = files.slice(0, MOST_NAMES).map(({ path }) => path);
    chosen.textContent = names.join(", ") + (files.length > MOST_NAMES ? "…" : "");
    form?.requestSubmit();
  }

  /** @param {FileSystemEntry} entry @returns {Promise<typeof files>} */
  async function walk(entry) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) {
      return [{ path, read: () => new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail)) }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    while (!CLUTTER.test(`${path}/`)) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
      if (batch.length === 0) break;
      for (const inner of batch) found.push(...(await walk(inner)));
    }
    return found;
  }

  /** @param {File} file @returns {(typeof files)[number]} */
  function asIs(file) {
    return { path: file.webkitRelativePath || file.name, read: async () => file };
  }

  /** @param {string | undefined} text */
  function refuse(text) {
    const line = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text });
    report.replaceChildren(line);
  }

  /** @param {HTMLFormElement} form @returns {Promise<FormData | null>} nothing if it cannot be sent, and the page then says why */
  async function gather(form) {
    const data = new FormData(form);
    data.delete("work");
    let size = code.value.length;
    try {
      for (const { path, read } of files) {
        const file = await read();
        size += file.size;
        if (size > Number(words.limit)) break;
        // A browser refuses to read a chosen file once it has changed.
        data.append("work", new Blob([await file.arrayBuffer()]), path);
      }
    } catch {
      refuse(words.unreadable);
      return null;
    }
    if (size <= Number(words.limit)) return data;
    refuse(words.tooLarge);
    return null;
  }

  /** @param {Response} response */
  async function show(response) {
    const name = /filename\*=UTF-8''(.+)/.exec(response.headers.get("content-disposition") ?? "");
    if (name) {
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name[1]) }).click();
      return;
    }
    const text = await response.text();
    if (!response.headers.get("content-type")?.includes("html")) return refuse(text);
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("report");
    if (!fresh) return refuse(words.unreachable);
    report.replaceChildren(...fresh.childNodes);
    report.scrollIntoView();
  }

  /** @param {string} action @param {FormData} body */
  async function send(action, body) {
    const url = new URL(`${action}&browser=${browser}`, location.href);
    const watcher = setInterval(async () => {
      const place = await fetch(`/place${url.search}`).then((answer) => answer.text(), () => words.checking);
      if (isSending) progress.textContent = place ?? "";
    }, 1000);
    await fetch(url, { method: "POST", body }).then(show).catch(() => refuse(words.unreachable));
    clearInterval(watcher);
  }

  /** @param {boolean} state */
  function setSending(state) {
    isSending = state;
    progress.textContent = state ? (words.checking ?? "") : "";
    form?.querySelectorAll("button").forEach((button) => (button.disabled = state));
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSending) return;
    setSending(true);
    const body = await gather(form);
    if (body) await send(event.submitter?.getAttribute("formaction") ?? form.action, body);
    setSending(false);
  });

  drop.addEventListener("change", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const found = Array.from(input.files ?? [], asIs);
    // So that choosing the same file again is a change.
    input.value = "";
    if (found.length > 0) choose(found);
  });

  code.addEventListener("input", () => {
    files = [];
    chosen.textContent = "";
  });

  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("ready");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("ready"));
  document.addEventListener("drop", async (event) => {
    drop.classList.remove("ready");
    const items = Array.from(event.dataTransfer?.items ?? []).filter((item) => item.kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? walk(entry) : file ? [asIs(file)] : [];
    });
    choose((await Promise.all(found)).flat());
  });
})();
