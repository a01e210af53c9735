// @ts-check
"use strict";

// Hands a student's page the list that it is opened from, and keeps what was unfolded for the way back.
(() => {
  /** @type {Map<HTMLAnchorElement, string>} */
  const pages = new Map();
  for (const link of Array.from(document.querySelectorAll("a"))) {
    const page = /^students\/(.*)/.exec(link.getAttribute("href") ?? "");
    if (page) pages.set(link, page[1]);
  }

  /** @param {Event} event */
  function addList(event) {
    const link = /** @type {Element} */ (event.target).closest("a");
    const page = link && pages.get(link);
    if (!link || !page) return;
    const others = Array.from(link.closest("tbody, ul, p, details")?.querySelectorAll("a") ?? []);
    // A student may be listed twice, and is then visited once.
    const list = new Map();
    for (const other of [...others.filter((one) => !one.closest("[hidden]")), link]) {
      list.set(pages.get(other)?.split("#")[0], pages.get(other));
    }
    link.href = `students/${page.split("#")[0]}#list=${encodeURIComponent([...list.values()].join(" "))}`;
  }
  for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, addList);

  const folds = Array.from(document.querySelectorAll("details"));
  const storageKey = `bareme:open:${location.pathname}`;
  const titleOf = (/** @type {HTMLDetailsElement} */ fold) => fold.textContent?.slice(0, 1000);
  try {
    const open = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
    for (const fold of folds) fold.open = open.includes(titleOf(fold));
    window.addEventListener("pagehide", () => {
      sessionStorage.setItem(storageKey, JSON.stringify(folds.filter((fold) => fold.open).map(titleOf)));
    });
  } catch {
    // A browser may refuse storage to a local file.
  }
})();
