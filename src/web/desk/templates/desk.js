// @ts-check
"use strict";

// Sends each change as it is made, then brings the page up to date without disturbing the marker.
(() => {
  const pages = /** @type {HTMLElement} */ (document.getElementById("pages"));
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  const composer = /** @type {HTMLDialogElement | null} */ (document.getElementById("composer"));
  // As the page was first shown: a change must not land on work that the marker has not seen.
  const address = (document.getElementById("student") ?? pages).dataset.decide ?? "";

  /** Changes go one at a time and in order, and leaving the page waits for them. */
  let queue = Promise.resolve();
  let waiting = 0;
  let failure = "";
  /** What each form last sent, so that Enter and the blur after it save once. @type {WeakMap<HTMLFormElement, string>} */
  let sent = new WeakMap();

  /** @param {string | undefined} text @param {boolean} hasFailed */
  function tell(text, hasFailed = false) {
    status.textContent = text ?? "";
    status.classList.toggle("failed", hasFailed);
  }

  /** @param {Node} node @returns {string} equal for nodes that can be made into each other */
  function identity(node) {
    return node instanceof Element ? `${node.nodeName}#${node.id || node.classList[0]}` : node.nodeName;
  }

  /** Makes `old` like `fresh`, but for what the marker has unfolded or is typing. @param {Node} old @param {Node} fresh */
  function update(old, fresh) {
    if (!(old instanceof Element && fresh instanceof Element)) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.matches("dialog[open], #students, form:has([aria-invalid])")) return;
    const field = old instanceof HTMLInputElement || old instanceof HTMLTextAreaElement ? old : null;
    const isBeingTyped = field === document.activeElement && field?.value !== field?.defaultValue;
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" && value === null) continue;
      if (name === "open" && old.matches(".source")) continue;
      if (value === null) old.removeAttribute(name);
      else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    updateChildren(old, fresh);
    if (field?.form?.matches("[data-saves]") && !isBeingTyped && field.value !== field.defaultValue) {
      field.value = field.defaultValue;
    }
  }

  /** @param {Element} old @param {Element} fresh */
  function updateChildren(old, fresh) {
    let next = old.firstChild;
    for (const child of Array.from(fresh.childNodes)) {
      let match = next;
      while (match && child instanceof Element && identity(match) !== identity(child)) match = match.nextSibling;
      if (!match || identity(match) !== identity(child)) {
        old.insertBefore(child, next);
        continue;
      }
      removeUpTo(next, match);
      update(match, child);
      next = match.nextSibling;
    }
    removeUpTo(next, null);
  }

  /** @param {ChildNode | null} node @param {ChildNode | null} end a later sibling, which stays */
  function removeUpTo(node, end) {
    while (node && node !== end) {
      const stale = node;
      node = node.nextSibling;
      stale.remove();
    }
  }

  async function refresh() {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const [old, fresh] = [document, page].map((one) => one.getElementById("content"));
    if (!old || !fresh || waiting > 1) return;
    // The table's script holds on to its rows.
    if (old.querySelector("#students")) location.reload();
    update(old, fresh);
    sent = new WeakMap();
  }

  /** @param {URLSearchParams} fields @returns {Promise<string>} why it was not saved, if it was not */
  async function post(fields) {
    try {
      const response = await fetch(address, { method: "POST", body: fields });
      return response.ok ? "" : await response.text();
    } catch {
      return pages.dataset.unreachable ?? "";
    }
  }

  /** @param {URLSearchParams} fields @param {(refusal: string) => void} [then] */
  function send(fields, then) {
    waiting += 1;
    tell(pages.dataset.saving);
    queue = queue.then(async () => {
      failure = await post(fields);
      then?.(failure);
      if (!failure && waiting === 1) await refresh().catch(() => {});
      waiting -= 1;
      if (failure) tell(`${pages.dataset.unsaved} ${failure}`, true);
      else if (waiting === 0) tell(pages.dataset.saved);
    });
  }

  /** @param {HTMLFormElement} form @param {HTMLElement | null} [submitter] @returns {URLSearchParams} */
  function fieldsOf(form, submitter) {
    return new URLSearchParams(Array.from(new FormData(form, submitter), ([name, value]) => [name, String(value)]));
  }

  /** @param {HTMLFormElement} form @param {string} name @returns {HTMLInputElement} */
  function field(form, name) {
    return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  }

  /** For a form that saves itself. @param {HTMLFormElement} form */
  function save(form) {
    const fields = fieldsOf(form);
    if (sent.get(form) === fields.toString()) return;
    sent.set(form, fields.toString());
    send(fields, (refusal) => {
      const input = form.querySelector("input:not([type=hidden])");
      if (!refusal) return input?.removeAttribute("aria-invalid");
      input?.setAttribute("aria-invalid", "true");
      sent.delete(form);
    });
  }

  /** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
  function submit(form, submitter) {
    send(fieldsOf(form, submitter), (refusal) => {
      const error = /** @type {HTMLElement | null} */ (form.querySelector(".problem"));
      if (error) [error.hidden, error.textContent] = [!refusal, refusal];
      if (!refusal) form.closest("dialog")?.close();
    });
  }

  /** Waits for the changes under way, and stays if one of them is refused. @param {string} href */
  function leave(href) {
    const wasSaving = waiting > 0;
    queue.then(() => {
      if (!wasSaving || !failure) location.href = href;
    });
  }

  /** @param {Element} row a line of source */
  function compose(row) {
    const form = composer?.querySelector("form");
    if (!composer || !form) return;
    const line = row.id.slice(row.id.lastIndexOf("L") + 1);
    const file = row.closest(".source")?.querySelector("summary")?.dataset.name ?? "";
    form.reset();
    field(form, "exercise").value = row.closest(".exercise")?.id ?? "";
    field(form, "file").value = file;
    field(form, "line").value = line;
    /** @type {HTMLElement} */ (form.querySelector("pre")).textContent = `${line}  ${row.firstChild?.textContent}`;
    /** @type {HTMLElement} */ (form.querySelector(".problem")).hidden = true;
    suggest("");
    composer.showModal();
  }

  /** Shows the reusable comments that hold these words. @param {string} typed */
  function suggest(typed) {
    const words = typed.toLowerCase().split(/\s+/);
    for (const button of composer?.querySelectorAll("button[name=remark]") ?? []) {
      const text = button.textContent?.toLowerCase() ?? "";
      button.toggleAttribute("hidden", !words.every((word) => text.includes(word)));
    }
  }

  /** @returns {HTMLInputElement[]} */
  function criteria() {
    return Array.from(document.querySelectorAll(".criterion input[name=mark]"));
  }

  /** @param {HTMLInputElement | undefined} input */
  function enter(input) {
    input?.focus();
    input?.select();
  }

  document.addEventListener("change", (event) => {
    const form = /** @type {HTMLInputElement} */ (event.target).form;
    if (form?.matches("[data-saves]")) save(form);
  });

  document.addEventListener("input", (event) => {
    const target = /** @type {HTMLInputElement} */ (event.target);
    if (target.matches("dialog textarea")) suggest(target.value);
  });

  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.hasAttribute("action")) return;
    event.preventDefault();
    if (form.matches("[data-saves]")) save(form);
    else submit(form, event.submitter);
  });

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const button = target.closest("button");
    const link = target.closest("a");
    const row = target.closest("#work .sources > .source .row");
    if (button?.dataset.do) {
      send(new URLSearchParams(/** @type {Record<string, string>} */ ({ ...button.dataset })));
    } else if (button?.form && button.dataset.mark) {
      field(button.form, "mark").value = button.dataset.mark;
      save(button.form);
    } else if (button?.matches("[data-closes]")) {
      composer?.close();
    } else if (link?.href && !link.hash && waiting > 0) {
      event.preventDefault();
      leave(link.href);
    } else if (row && !target.closest("p") && !getSelection()?.toString()) {
      compose(row);
    }
  });

  /** Enter saves a field, and goes on to the next criterion. @param {KeyboardEvent} event @param {HTMLInputElement} input */
  function typeInField(event, input) {
    if (event.key === "Escape" && !input.closest("dialog")) return input.blur();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !input.form || input.form.hasAttribute("action")) return;
    event.preventDefault();
    if (!input.form.matches("[data-saves]")) return input.form.requestSubmit(input.form.querySelector("button"));
    const all = criteria();
    const at = all.indexOf(input);
    input.blur();
    if (at >= 0) enter(all[at + 1]);
  }

  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLInputElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input, textarea, select")) return typeInField(event, target);
    if (composer?.open) return;
    // By the key's place, since a French keyboard has its digits under Shift.
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
    if (digit) {
      event.preventDefault();
      enter(criteria()[Number(digit[1]) - 1]);
    } else if (/^[a-z]$/.test(event.key)) {
      /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${event.key}"]`))?.click();
    }
  });

  window.addEventListener("beforeunload", (event) => {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    if (waiting > 0) event.preventDefault();
  });
})();
