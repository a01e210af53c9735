// @ts-check
"use strict";

// Sorts and searches the table of students, and keeps both for the next visit.
(() => {
  const table = /** @type {HTMLTableElement | null} */ (document.querySelector("#students table"));
  if (!table) return;
  const search = /** @type {HTMLInputElement} */ (document.querySelector("#students input"));
  const found = /** @type {HTMLElement} */ (document.querySelector("#students .found"));
  const body = table.tBodies[0];
  const rows = Array.from(body.rows);
  const headers = Array.from(table.rows[0].cells);
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
  const storageKey = `bareme:${location.pathname}`;
  let view = { search: "", column: -1, sign: 1 };

  /** Letters that Unicode does not take apart. @type {Record<string, string>} */
  const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

  /** @param {string | null} text @returns {string} the text without case, accents or apostrophes */
  function plain(text) {
    const bare = (text ?? "").toLowerCase().replace(/['’‘ʼ`´]/g, "").normalize("NFD").replace(/\p{M}/gu, "");
    return Array.from(bare, (letter) => PLAIN[letter] ?? letter).join("");
  }

  /** @param {HTMLElement} a @param {HTMLElement} b @returns {number} */
  function compare(a, b) {
    if (a.dataset.key === undefined) return collator.compare(a.textContent ?? "", b.textContent ?? "");
    return Number(a.dataset.key) - Number(b.dataset.key);
  }

  const names = new Map(rows.map((row) => [row, plain(row.cells[0].textContent)]));

  function filter() {
    const words = plain(view.search).split(/[\s-]+/);
    for (const [row, name] of names) row.hidden = !words.every((word) => name.includes(word));
    const count = rows.filter((row) => !row.hidden).length;
    /** @type {Record<string, string>} */
    const blanks = { "%search": view.search.trim(), "%count": String(count) };
    const sentence = (count ? found.dataset.some : found.dataset.none) ?? "";
    found.textContent = blanks["%search"] && sentence.replace(/%search|%count/g, (blank) => blanks[blank]);
  }

  function sort() {
    if (!headers[view.column]) return;
    headers.forEach((header) => header.removeAttribute("aria-sort"));
    headers[view.column].setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
    body.append(...[...rows].sort((a, b) => view.sign * compare(a.cells[view.column], b.cells[view.column])));
  }

  function remember() {
    try {
      sessionStorage.setItem(storageKey, JSON.stringify(view));
    } catch {
      // A browser may refuse storage to a local file.
    }
  }

  search.addEventListener("input", () => {
    view.search = search.value;
    remember();
    filter();
  });

  headers.forEach((header, column) => {
    header.addEventListener("click", () => {
      view = { ...view, column, sign: header.getAttribute("aria-sort") === "ascending" ? -1 : 1 };
      remember();
      sort();
    });
  });

  window.addEventListener("pageshow", () => {
    try {
      view = JSON.parse(sessionStorage.getItem(storageKey) ?? "null") ?? view;
    } catch {
      // As above.
    }
    search.value = view.search;
    filter();
    sort();
  });
})();
