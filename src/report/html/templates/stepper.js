// Steps through a recorded run. It listens on the document, since a report may arrive after the page.
(() => {
  /** @typedef {{from: string, text: string}} Said */
  /** @typedef {{file: number, line: number, function: string, variables: [string, string][], console?: Said[]}} Step */
  /** @typedef {{skipped: number, console: Said[], steps: Step[], focus: number}} Recording */

  /** @param {string} tag @param {string} text */
  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

  /** @param {HTMLElement} stepper @param {(now: number, focus: number) => number} choose */
  function move(stepper, choose) {
    /** @param {string} selector */
    const part = (selector) => /** @type {HTMLElement} */ (stepper.querySelector(selector));
    /** @type {Recording} */
    const recording = JSON.parse(stepper.dataset.recording ?? "");
    const slider = /** @type {HTMLInputElement} */ (part("input"));
    slider.valueAsNumber = choose(slider.valueAsNumber, recording.focus);
    const index = slider.valueAsNumber;
    const step = recording.steps[index];

    /** @type {NodeListOf<HTMLElement>} */
    const files = stepper.querySelectorAll("[data-file]");
    files.forEach((file, number) => {
      file.querySelectorAll("code").forEach((line, above) => {
        const distance = number === step.file ? Math.abs(above + 1 - step.line) : Infinity;
        line.hidden = distance > Number(stepper.dataset.context);
        line.classList.toggle("current", distance === 0);
      });
    });
    part("[data-part=number]").textContent = String(recording.skipped + index + 1);
    part("[data-part=place]").textContent = `${files[step.file]?.dataset.file}:${step.line}`;
    part("[data-part=function]").textContent = step.function;
    part("[data-part=event]").hidden = index !== recording.focus;

    const previous = recording.steps[index - 1];
    const before = new Map(previous?.function === step.function ? previous.variables : step.variables);
    part("dl").replaceChildren(...step.variables.flatMap(([name, value]) => {
      const shown = element("dd", value);
      shown.classList.toggle("changed", before.get(name) !== value);
      return [element("dt", name), shown];
    }));

    /** @param {string} tag @returns {(said: Said) => HTMLElement} */
    const as = (tag) => (said) => element(said.from === "user" ? "kbd" : tag, said.text);
    const earlier = recording.console.concat(recording.steps.slice(0, index).flatMap((one) => one.console ?? []));
    part("samp").replaceChildren(...earlier.map(as("span")), ...(step.console ?? []).map(as("mark")));
    part("pre").scrollTop = part("pre").scrollHeight;
  }

  /** @param {Event} event */
  function follow({ target, type }) {
    const stepper = target instanceof HTMLElement ? target.closest(".stepper") : null;
    if (!(stepper instanceof HTMLElement && target instanceof HTMLElement)) return;
    const way = target.dataset.step;
    if (type === "input") move(stepper, (now) => now);
    else if (way === "focus") move(stepper, (_, focus) => focus);
    else if (way) move(stepper, (now) => now + (way === "next" ? 1 : -1));
  }

  document.addEventListener("click", follow);
  document.addEventListener("input", follow);
  // The controls stay out of sight where no script runs, as in a platform's preview.
  document.documentElement.classList.add("can-step");
})();
