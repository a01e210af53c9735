// @ts-check
"use strict";

/* global redraw */
/* exported saving */

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

// Sends each change as it is made, and says truly whether all is saved.
const saving = (() => {
  const pages = /** @type {HTMLElement} */ (document.getElementById("pages"));
  const content = /** @type {HTMLElement} */ (document.getElementById("content"));
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  // As the page was first shown: a change must not land on work that the marker has not seen.
  const address = (document.getElementById("student") ?? pages).dataset.decide ?? "";
  const SAID = "bareme:said";

  /** Changes go one at a time and in order, and leaving the page waits for them. */
  let queue = Promise.resolve();
  let waiting = 0;
  /** Why one of the changes sent together was refused. */
  let failure = "";
  let fading = 0;
  /** What each field last sent, until the page is drawn again. @type {WeakMap<Field, string>} */
  let sent = new WeakMap();
  /** The page's revision when typing began: what came later, the marker has not seen. @type {WeakMap<HTMLFormElement, string>} */
  const begun = new WeakMap();

  /** @param {string | undefined} text @param {number} [seconds] how long it stays, if not for good */
  function tell(text, seconds) {
    const refusal = failure || document.querySelector("[data-saves][data-refused]")?.getAttribute("data-refused");
    status.textContent = refusal ? `${pages.dataset.unsaved} ${refusal}` : (text ?? "");
    status.classList.toggle("failed", Boolean(refusal));
    clearTimeout(fading);
    if (seconds && !refusal) fading = setTimeout(() => tell(""), seconds * 1000);
  }

  /** @param {HTMLFormElement} form @returns {Field[]} those that a person types in */
  function fields(form) {
    return Array.from(form.querySelectorAll("input:not([type=hidden], [type=checkbox]), textarea"));
  }

  /** @param {Field} field @returns {boolean} */
  function isEdited(field) {
    return field.value !== (sent.get(field) ?? field.defaultValue);
  }

  /** @param {string} said what to tell once the page is up to date */
  async function refresh(said) {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("content");
    if (!fresh || waiting > 1) return;
    // The table's script holds on to its rows.
    if (content.querySelector("#students")) {
      sessionStorage.setItem(SAID, said);
      return void setTimeout(() => location.reload());
    }
    redraw(content, fresh, isEdited);
    sent = new WeakMap();
    document.dispatchEvent(new Event("redrawn"));
  }

  /** @param {URLSearchParams} body @returns {Promise<{refusal: string, said: string}>} */
  async function post(body) {
    try {
      const response = await fetch(address, { method: "POST", body });
      const said = new URLSearchParams(`said=${response.headers.get("bareme-said") ?? ""}`).get("said") ?? "";
      return { refusal: response.ok ? "" : (await response.text()) || response.statusText, said };
    } catch {
      return { refusal: pages.dataset.unreachable ?? "", said: "" };
    }
  }

  /** @param {HTMLFormElement} form @param {string} refusal empty to clear it */
  function showRefusal(form, refusal) {
    if (refusal) form.dataset.refused = refusal;
    else delete form.dataset.refused;
    if (!refusal) fields(form).forEach((field) => field.removeAttribute("aria-invalid"));
  }

  /** @param {URLSearchParams} body @param {HTMLFormElement} [form] @param {(refusal: string) => void} [then] */
  function send(body, form, then) {
    body.set("revision", (form && begun.get(form)) ?? content.dataset.revision ?? "");
    if (waiting === 0) failure = "";
    waiting += 1;
    tell(pages.dataset.saving);
    queue = queue.then(async () => {
      const { refusal, said } = await post(body);
      if (form) showRefusal(form, refusal);
      if (form && !refusal && !fields(form).some(isEdited)) begun.delete(form);
      // A form that saves itself keeps its own refusal, for as long as that holds.
      if (refusal && !form?.matches("[data-saves]")) failure = refusal;
      then?.(refusal);
      const words = said || (pages.dataset.saved ?? "");
      if (!failure && waiting === 1) await refresh(words).catch(() => {});
      waiting -= 1;
      if (waiting > 0) return;
      const isTyping = Array.from(document.forms).some((one) => one.matches("[data-saves]") && fields(one).some(isEdited));
      tell(isTyping ? said : words, said ? 8 : 3);
    });
  }

  /** @param {HTMLFormElement} form @param {HTMLElement | null} [submitter] @returns {URLSearchParams} */
  function bodyOf(form, submitter) {
    return new URLSearchParams(Array.from(new FormData(form, submitter), ([name, value]) => [name, String(value)]));
  }

  /** For a form that saves itself. @param {HTMLFormElement} form @param {boolean} [evenIfUnchanged] */
  function save(form, evenIfUnchanged = false) {
    const [body, edited] = [bodyOf(form), fields(form).filter(isEdited)];
    if (edited.length === 0 && !evenIfUnchanged) return void (waiting === 0 && discard(form));
    // A field that was not touched must not undo what a colleague, or another tab, has put there.
    if (form.dataset.saves === "changes") {
      fields(form).forEach((field) => edited.includes(field) || body.delete(field.name));
    }
    edited.forEach((field) => sent.set(field, field.value));
    send(body, form, (refusal) => {
      if (!refusal) return;
      edited.forEach((field) => sent.delete(field));
      edited[0]?.setAttribute("aria-invalid", "true");
    });
  }

  /** Puts back what was last saved. @param {HTMLFormElement} form */
  function discard(form) {
    const wasRefused = form.matches("[data-refused]");
    fields(form).forEach((field) => (field.value = sent.get(field) ?? field.defaultValue));
    showRefusal(form, "");
    begun.delete(form);
    if (wasRefused) tell("");
  }

  /** Waits for the changes under way, and stays while one of them is refused. @param {string} href */
  function leave(href) {
    const wasSaving = waiting > 0;
    queue.then(() => {
      const refused = /** @type {Field | null} */ (document.querySelector("[data-saves] [aria-invalid]"));
      if (refused) refused.focus();
      else if (!wasSaving || !failure) location.href = href;
    });
  }

  document.addEventListener("input", (event) => {
    const form = /** @type {Field} */ (event.target).form;
    if (!form?.matches("[data-saves]")) return;
    if (!begun.has(form)) begun.set(form, content.dataset.revision ?? "");
    if (waiting === 0) tell("");
  });

  document.addEventListener("focusout", (event) => {
    const field = /** @type {Field} */ (event.target);
    const isNew = field.form?.matches("[data-saves]") && field.matches("input, textarea") && (isEdited(field) || field.form.matches("[data-refused]"));
    if (field.form && isNew) save(field.form);
  });

  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.hasAttribute("action")) return;
    event.preventDefault();
    if (form.matches("[data-saves]")) return save(form, Boolean(event.submitter));
    if (form.matches("[aria-busy]")) return;
    form.setAttribute("aria-busy", "true");
    send(bodyOf(form, event.submitter), form, (refusal) => {
      form.removeAttribute("aria-busy");
      if (!refusal) form.closest("dialog")?.close();
    });
  });

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const [button, link] = [target.closest("button"), target.closest("a")];
    if (button?.dataset.do) {
      // A second click would find its decision gone, where a second undo goes further back.
      if (event.detail < 2 || button.dataset.key) send(new URLSearchParams(/** @type {Record<string, string>} */ ({ ...button.dataset })));
    } else if (button?.form && button.dataset.mark) {
      /** @type {Field} */ (button.form.elements.namedItem("mark")).value = button.dataset.mark;
      save(button.form);
    } else if (link?.href && !link.hash && (waiting > 0 || document.querySelector("[data-saves][data-refused]"))) {
      event.preventDefault();
      leave(link.href);
    }
  });

  window.addEventListener("beforeunload", (event) => {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    if (waiting > 0) event.preventDefault();
  });

  tell(sessionStorage.getItem(SAID) ?? "", 8);
  sessionStorage.removeItem(SAID);

  /** Forgets a refusal that the marker has walked away from. @param {string} [text] */
  function hint(text) {
    if (waiting > 0) return;
    failure = "";
    tell(text, 4);
  }

  return { discard, hint, save, showRefusal };
})();
