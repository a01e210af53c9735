// Finds and makes elements. A string is always added as text.

/** A part of the page, by its class: ids belong to the report, which uses the teacher's. @param {string} name */
export function part(name) {
  return /** @type {HTMLElement} */ (document.querySelector(`.${name}`));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} words @param {() => unknown} action @param {string} [className] */
export function button(words, action, className = "") {
  const element = make("button", className, words);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/** @param {string} name @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
