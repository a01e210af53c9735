// @ts-check
"use strict";

/* global saving */
/* exported lines */

// Comments on lines of source: choosing the lines, by mouse or by keyboard, then the words.
const lines = (() => {
  const ROW = "#work .sources > .source .row";
  const composer = /** @type {HTMLDialogElement | null} */ (document.getElementById("composer"));
  /** Where a selection of several lines began. @type {Element | null} */
  let anchor = null;

  /** @param {Element} row @returns {HTMLElement[]} all those of its file */
  function siblings(row) {
    return /** @type {HTMLElement[]} */ (Array.from(row.parentElement?.children ?? []));
  }

  /** @param {Element} row @returns {HTMLElement[]} those from the anchor to this one */
  function range(row) {
    const all = siblings(row);
    const ends = [anchor?.parentElement === row.parentElement ? anchor : row, row].map((end) => all.findIndex((one) => one === end));
    return all.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** @param {HTMLElement[]} rows */
  function highlight(rows) {
    document.querySelectorAll("[data-selected]").forEach((row) => row.removeAttribute("data-selected"));
    rows.forEach((row) => row.setAttribute("data-selected", ""));
  }

  /** Makes it its file's one Tab stop. @param {HTMLElement} row @param {boolean} extendsSelection */
  function goTo(row, extendsSelection) {
    const stops = siblings(row).filter((other) => other !== row && other.hasAttribute("tabindex"));
    row.tabIndex = 0;
    row.closest("details")?.setAttribute("open", "");
    row.focus();
    stops.forEach((stop) => stop.removeAttribute("tabindex"));
    if (!extendsSelection || !anchor) anchor = row;
    highlight(range(row));
  }

  /** @param {HTMLElement[]} rows */
  function compose(rows) {
    const form = composer?.querySelector("form");
    if (!composer || !form) return;
    const numbers = rows.map((row) => row.id.slice(row.id.lastIndexOf("L") + 1));
    /** @type {Record<string, string | undefined>} */
    const place = {
      exercise: rows[0].closest(".exercise")?.id,
      file: rows[0].closest(".source")?.querySelector("summary")?.dataset.name,
      line: `${numbers[0]}-${numbers.at(-1)}`,
    };
    form.reset();
    for (const name in place) /** @type {Field} */ (form.elements.namedItem(name)).value = place[name] ?? "";
    const quoted = rows.map((row, index) => `${numbers[index]}  ${row.firstChild?.textContent}`);
    /** @type {HTMLElement} */ (form.querySelector("pre")).textContent = quoted.join("\n");
    saving.showRefusal(form, "");
    suggest(form);
    composer.showModal();
  }

  /** @returns {HTMLButtonElement[]} Add, then the reusable comments that are shown */
  function choices() {
    return Array.from(composer?.querySelectorAll("button:not([type=button], [hidden])") ?? []);
  }

  /** Shows what Enter will do. @param {HTMLButtonElement | undefined} button */
  function choose(button) {
    composer?.querySelector("[data-chosen]")?.removeAttribute("data-chosen");
    button?.setAttribute("data-chosen", "");
    button?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string | null | undefined} text @returns {string} without case or accents */
  function plain(text) {
    return (text ?? "").trim().toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  }

  /** Shows the reusable comments that hold the words typed, and chooses one. @param {HTMLFormElement} form */
  function suggest(form) {
    const [typed, points] = ["comment", "mark"].map((name) => plain(/** @type {Field} */ (form.elements.namedItem(name)).value));
    for (const button of form.querySelectorAll("button[name=remark]")) {
      const text = plain(button.firstChild?.textContent);
      button.toggleAttribute("hidden", !typed.split(/\s+/).every((word) => text.includes(word)));
    }
    const [add, ...found] = choices();
    const exact = found.find((button) => plain(button.firstChild?.textContent) === typed);
    choose(typed && !points ? (exact ?? found[0] ?? add) : add);
  }

  /** @param {KeyboardEvent} event */
  function typeInComposer(event) {
    const all = choices();
    const at = all.findIndex((button) => button.matches("[data-chosen]"));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && all.length > 1) {
      choose(all[Math.min(Math.max(at + step, 0), all.length - 1)]);
    } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      all[0].form?.requestSubmit(event.ctrlKey || event.metaKey ? all[0] : all[at]);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event @param {HTMLElement} row @returns {boolean} whether the key was one of a line's */
  function press(event, row) {
    const all = siblings(row);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, End: all.length, Home: -all.length }[event.key];
    if (step) {
      if (event.shiftKey && anchor?.parentElement !== row.parentElement) anchor = row;
      goTo(all[Math.min(Math.max(all.indexOf(row) + step, 0), all.length - 1)], event.shiftKey);
    } else if (event.key === "Enter") {
      compose(range(row));
    } else if (event.key === "Escape") {
      highlight([]);
      row.blur();
    } else {
      return false;
    }
    return true;
  }

  /** Goes to the first faulty line, or else the first line. From a line, it goes to the next file. */
  function enter() {
    const stops = /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll(`${ROW}[tabindex]`)));
    const at = stops.findIndex((stop) => stop === document.activeElement);
    const stop = at < 0 ? (stops.find((one) => one.matches(".faulty")) ?? stops[0]) : stops[(at + 1) % stops.length];
    if (stop) goTo(stop, false);
  }

  function addTabStops() {
    for (const listing of document.querySelectorAll("#work .sources > .source .listing:not(:has(> [tabindex]))")) {
      (listing.querySelector(".faulty") ?? listing.firstElementChild)?.setAttribute("tabindex", "0");
    }
  }

  document.addEventListener("mousedown", (event) => {
    const row = /** @type {HTMLElement} */ (event.target).closest(ROW);
    if (row && !event.shiftKey) anchor = row;
  });

  document.addEventListener("mouseup", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const row = /** @type {HTMLElement | null} */ (target.closest(ROW));
    // A drag within one line selects text to copy.
    const isCopying = row === anchor && !event.shiftKey && getSelection()?.toString();
    if (!row || event.button !== 0 || target.closest("p") || isCopying) return;
    getSelection()?.removeAllRanges();
    goTo(row, true);
    compose(range(row));
  });

  composer?.addEventListener("input", (event) => suggest(/** @type {HTMLFormElement} */ (/** @type {Field} */ (event.target).form)));
  composer?.addEventListener("keydown", (event) => /** @type {HTMLElement} */ (event.target).matches("input, textarea") && typeInComposer(event));
  composer?.addEventListener("click", (event) => /** @type {HTMLElement} */ (event.target).matches("[data-closes]") && composer.close());
  composer?.addEventListener("close", () => {
    anchor = null;
    highlight([]);
    saving.hint();
  });
  document.addEventListener("redrawn", addTabStops);
  addTabStops();

  const failure = document.querySelector("[data-opens-on-failure] .faulty") ?? document.querySelector("[data-opens-on-failure] .problem");
  if (failure && failure.getBoundingClientRect().bottom > innerHeight * 0.8) failure.scrollIntoView({ block: "center" });

  return { ROW, enter, press };
})();
