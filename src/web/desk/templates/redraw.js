// @ts-check
"use strict";

/* exported redraw */

// Makes the page like a fresh copy of it, but for what the marker has unfolded or is typing.
const redraw = (() => {
  /** What the scripts set, and the server does not know of. */
  const OWN_ATTRIBUTES = ["tabindex", "data-current", "data-selected"];

  /** @param {Node} node @returns {string} equal for nodes that can be made into each other */
  function identity(node) {
    if (!(node instanceof Element)) return node.nodeName;
    return `${node.nodeName}#${node.id || node.classList[0]}#${node.getAttribute("name")}`;
  }

  /** @param {Node} old @param {Node} fresh @param {(field: Field) => boolean} isEdited */
  function update(old, fresh, isEdited) {
    if (!(old instanceof Element && fresh instanceof Element)) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.matches("dialog[open], #students, form[data-refused]")) return;
    const field = old instanceof HTMLInputElement || old instanceof HTMLTextAreaElement ? old : null;
    const follows = field?.form?.matches("[data-saves]") && !isEdited(field);
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (OWN_ATTRIBUTES.includes(name) || (name === "open" && (value === null || old.matches(".source")))) continue;
      if (value === null) old.removeAttribute(name);
      else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    updateChildren(old, fresh, isEdited);
    if (field && follows && field.value !== field.defaultValue) field.value = field.defaultValue;
  }

  /** @param {Element} old @param {Element} fresh @param {(field: Field) => boolean} isEdited */
  function updateChildren(old, fresh, isEdited) {
    let next = old.firstChild;
    for (const child of Array.from(fresh.childNodes)) {
      let match = next;
      while (match && child instanceof Element && identity(match) !== identity(child)) match = match.nextSibling;
      if (!match || identity(match) !== identity(child)) {
        old.insertBefore(child, next);
        continue;
      }
      removeUpTo(next, match);
      update(match, child, isEdited);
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

  return update;
})();
