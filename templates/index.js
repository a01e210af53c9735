// @ts-check
"use strict";

const table = /** @type {HTMLTableElement} */ (document.querySelector("#students table"));
const search = /** @type {HTMLInputElement} */ (document.querySelector("#students input"));
const rows = Array.from(table.tBodies[0].rows);
const headers = Array.from(table.rows[0].cells);
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

/** @param {string | null} text @returns {string} the text without case or accents */
function plain(text) {
  return (text ?? "").normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {HTMLElement} a @param {HTMLElement} b @returns {number} */
function compare(a, b) {
  if (a.dataset.key === undefined) return collator.compare(a.textContent ?? "", b.textContent ?? "");
  return Number(a.dataset.key) - Number(b.dataset.key);
}

search.addEventListener("input", () => {
  const words = plain(search.value).split(" ");
  for (const row of rows) {
    const text = plain(`${row.firstElementChild?.textContent} ${row.lastElementChild?.textContent}`);
    row.hidden = !words.every((word) => text.includes(word));
  }
});

headers.forEach((header, column) => {
  header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    table.tBodies[0].append(...rows);
  });
});
