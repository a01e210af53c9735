// @ts-check
"use strict";

/* global lines, saving */

// The keyboard: criteria and their levels, and the keys of the page's links and buttons.
(() => {
  /** In milliseconds. A letter waits for another, which would make it the start of a word. */
  const WAIT = 200;
  const WAIT_TO_UNDO = 600;
  /** A word goes on for this long after its last letter. */
  const WORD = 1000;

  /** @type {{key: string, timer: number} | null} */
  let pending = null;
  let wordEnd = 0;

  /** @returns {HTMLFormElement[]} */
  function criteria() {
    return Array.from(document.querySelectorAll("form.criterion"));
  }

  /** @param {HTMLFormElement} form @returns {HTMLInputElement} */
  function markOf(form) {
    return /** @type {HTMLInputElement} */ (form.elements.namedItem("mark"));
  }

  /** The digits give the levels of this one. @param {HTMLFormElement | undefined} form */
  function makeCurrent(form) {
    criteria().forEach((other) => other.toggleAttribute("data-current", other === form));
  }

  /** @param {HTMLFormElement | null | undefined} form */
  function enter(form) {
    form?.closest("details")?.setAttribute("open", "");
    if (form?.querySelector(".worded")) return form.focus();
    if (!form) return;
    markOf(form).focus();
    markOf(form).select();
  }

  /** @param {HTMLFormElement} form @param {number} step */
  function enterBeside(form, step) {
    const all = criteria();
    if (all.includes(form)) enter(all[all.indexOf(form) + step]);
  }

  /** @param {number} digit */
  function pressDigit(digit) {
    const current = criteria().find((form) => form.matches("[data-current]"));
    if (!current?.querySelector(".worded")) return enter(criteria()[digit - 1]);
    const level = /** @type {HTMLElement | undefined} */ (current.querySelectorAll(".worded button")[digit - 1]);
    level?.click();
    if (level) enterBeside(current, 1);
  }

  /** @param {string} key @returns {HTMLElement | null} */
  function owner(key) {
    return /^[a-z]$/.test(key) ? document.querySelector(`[data-key="${key}"]`) : null;
  }

  /** @type {Record<string, () => void>} */
  const ACTIONS = {
    l: lines.enter,
    c: () => enter(criteria().find((form) => form.matches("[data-current]"))),
    g: () => {
      const exercise = document.activeElement?.closest("#work .exercise") ?? document;
      enter(/** @type {HTMLFormElement | null} */ (exercise.querySelector(".account > form.mark")));
    },
  };

  /** @param {string} key */
  function act(key) {
    const element = owner(key);
    if (element?.matches("textarea")) element.focus();
    else if (element) element.click();
    else ACTIONS[key]?.();
  }

  /** @param {boolean} acts whether the letter that was waiting takes effect */
  function settle(acts) {
    const letter = pending;
    pending = null;
    clearTimeout(letter?.timer);
    if (letter && acts) act(letter.key);
  }

  /** A comment typed where there is no field must not undo marks, or turn pages. @param {string} key */
  function pressLetter(key) {
    if (pending?.key === key) settle(true);
    if (!pending && Date.now() > wordEnd && (owner(key) || Object.hasOwn(ACTIONS, key))) {
      pending = { key, timer: setTimeout(() => settle(true), "urk".includes(key) ? WAIT_TO_UNDO : WAIT) };
      return;
    }
    settle(false);
    wordEnd = Date.now() + WORD;
    saving.hint(document.getElementById("pages")?.dataset.typing);
  }

  /** Enter saves a field and goes on to the next criterion. Escape puts back what was saved. @param {KeyboardEvent} event @param {Field} field */
  function typeInField(event, field) {
    const form = field.form;
    if (event.key === "Escape") {
      if (form?.matches("[data-saves]")) saving.discard(form);
      return field.blur();
    }
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !form || form.hasAttribute("action")) return;
    event.preventDefault();
    if (!form.matches("[data-saves]")) return form.requestSubmit(form.querySelector("button"));
    field.blur();
    enterBeside(form, 1);
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key was one of ours */
  function press(event) {
    const target = /** @type {HTMLElement} */ (document.activeElement ?? document.body);
    // By the key's place, since a French keyboard has its digits under Shift.
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
    const isInWord = Date.now() < wordEnd;
    if ((event.key.length === 1 && isInWord) || (!digit && /^\p{L}$/u.test(event.key)) || (pending && event.key === " ")) {
      pressLetter(event.key);
    } else if (isInWord && event.key === "Enter") {
      wordEnd = 0;
    } else if (digit) {
      pressDigit(Number(digit[1]));
    } else if (event.key === "ArrowRight" || event.key === "ArrowLeft") {
      const link = event.shiftKey || target.closest("pre") ? null : owner(event.key === "ArrowRight" ? "n" : "p");
      link?.click();
      return link !== null;
    } else if (target instanceof HTMLFormElement && ["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) {
      if (event.key === "Enter") target.querySelector("textarea")?.focus();
      else enterBeside(target, event.key === "ArrowDown" ? 1 : -1);
    } else {
      return target.matches(lines.ROW) && lines.press(event, target);
    }
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const target = /** @type {Field} */ (event.target);
    if (event.altKey || event.key === "Shift" || target.closest("dialog")) return;
    if (target.matches("input, textarea, select")) return typeInField(event, target);
    if (event.ctrlKey || event.metaKey) {
      const key = { z: event.shiftKey ? "r" : "u", y: "r" }[event.key.toLowerCase()];
      if (!key) return;
      event.preventDefault();
      return act(key);
    }
    if (!/^[\p{L} ]$/u.test(event.key) || event.code.startsWith("Digit")) settle(true);
    // The letter that was waiting may have led to a field, which this key is for.
    if (!document.activeElement?.matches("input, textarea") && press(event)) event.preventDefault();
  });

  document.addEventListener("focusin", (event) => {
    const form = criteria().find((one) => one.contains(/** @type {Node} */ (event.target)));
    if (form) makeCurrent(form);
  });

  makeCurrent(criteria().find((form) => !markOf(form).value) ?? criteria()[0]);
})();
