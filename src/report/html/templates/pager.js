// @ts-check
"use strict";

// Previous and Next follow the list from which the page was opened. It comes in the address, since
// a browser may give each local file a storage of its own.
(() => {
  const PREFIX = "#list=";
  const PAGE = /^[\w-]+\.html(#[^\s#]*)?$/;
  const pageOf = (/** @type {string} */ entry) => entry.split("#")[0];
  const isGiven = location.hash.startsWith(PREFIX);
  const written = isGiven ? decodeURIComponent(location.hash.slice(PREFIX.length)) : history.state;
  if (typeof written !== "string") return;
  const list = written.split(" ").filter((entry) => PAGE.test(entry));
  const here = list.findIndex((entry) => location.pathname.endsWith(`/${pageOf(entry)}`));
  if (here < 0) return;

  if (isGiven) {
    const anchor = list[here].split("#")[1];
    // Unlike replaceState, this brings the anchor into view.
    if (anchor) location.replace(`#${anchor}`);
    history.replaceState(written, "", list[here]);
  }
  for (const [rel, step] of Object.entries({ prev: -1, next: 1 })) {
    const link = /** @type {HTMLAnchorElement} */ (document.querySelector(`a[rel=${rel}]`));
    const entry = list[here + step];
    link.hidden = !entry;
    if (entry) link.href = pageOf(entry) + PREFIX + encodeURIComponent(written);
  }
})();
