// Tells the student something, or asks them, always on screen.

import { say } from "./config.js";
import { button, make, part } from "./dom.js";

const notices = part("notices");

/**
 * Replaces what was last said on a topic. With no sentence, only removes it.
 * @param {string} topic @param {string[]} [sentences] @param {boolean} [isProblem]
 */
export function tell(topic, sentences = [], isProblem = false) {
  const old = notices.querySelector(`[data-topic="${topic}"]`);
  if (old && old.firstChild?.textContent === sentences.join("")) return;
  old?.remove();
  if (sentences.length === 0) return;
  const notice = make("div", isProblem ? "notice bad" : "notice", make("div", "", ...sentences.map((one) => make("p", "", one))));
  notice.dataset.topic = topic;
  notice.role = isProblem ? "alert" : "status";
  const close = button("×", () => notice.remove(), "plain");
  close.ariaLabel = say("close");
  notice.append(close);
  notices.append(notice);
}

/**
 * @param {(Node | string)[]} content
 * @param {string[]} choices the codes of the buttons, of which Enter takes the first
 * @param {() => boolean} [isAcceptable]
 * @returns {Promise<string>} the one chosen, or "" to cancel
 */
export function ask(content, choices, isAcceptable = () => true) {
  const dialog = make("dialog", "");
  const buttons = choices.map((code, at) => Object.assign(make("button", at === 0 ? "main" : "", say(code)), { value: code }));
  const cancel = button(say("cancel"), () => dialog.close());
  const form = make("form", "", ...content.map((one) => make("p", "", one)), make("p", "actions", ...buttons, cancel));
  form.method = "dialog";
  form.addEventListener("submit", (event) => isAcceptable() || event.preventDefault());
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  // A key that was meant for the editor must not agree to anything.
  (form.querySelector("input") ?? cancel).focus();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}
