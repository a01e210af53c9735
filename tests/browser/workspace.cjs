// The students' page, as its tests drive it.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before } = require("node:test");
const { Course, MARKUP, RIGHT, launch } = require("./support.cjs");

const SPEC = `
version: 1
id: lab
title: Lab
statement: {fr: sujet.md, en: statement.md}
starter: starter
archive: {name: "{{name}}_LAB.tar.gz", folder: LAB}
exercises:
  - id: sum
    points: 4
    language: c
    source: sum.c
    scenarios:
      - {id: small, title: Adds up to 3, dialogue: "[[3]]\\n6\\n"}
      - {id: piped, title: Adds up to 4, input: "4\\n", output: "10\\n"}
      - {id: secret, title: SECRETTITLE, dialogue: "[[1234]]\\n761995\\n", hidden: true, weight: 2}
  - {id: hello, points: 1, language: c, source: hello.c, scenarios: [{id: greets, dialogue: "hello\\n"}]}
`;
const STARTER = "int main(void) {\n    return 0;\n}\n";
const HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n';
const SHORT = RIGHT.replace("i <= n", "i < n");

class Workspace {
  constructor(page) {
    this.page = page;
    this.code = page.locator(".editor-text");
    this.notices = page.locator(".notices");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true }).filter({ visible: true });
  }

  pane(name) {
    return this.page.locator(`.pane-tabs [value=${name}]`).click();
  }

  async edit(name, text) {
    await this.page.locator(`.file-tabs [value="${name}"]`).click();
    await this.code.fill(text);
  }

  /** Each content is a text, bytes, or a count of filler bytes. */
  async drop(files) {
    const plain = Object.entries(files).map(([name, content]) => [name, typeof content === "number" ? content : [...Buffer.from(content)]]);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, content] of files) transfer.items.add(new File([new Uint8Array(content)], name));
      return transfer;
    }, plain);
    await this.page.locator(".workspace").dispatchEvent("drop", { dataTransfer });
  }

  choose(target) {
    return this.page.locator(fs.statSync(target).isDirectory() ? "input[webkitdirectory]" : "input[multiple]").setInputFiles(target);
  }

  /** Waits for this mark, on the files as they are. */
  shows(mark) {
    const total = ".workspace:not([data-standing=stale]):not(:has(.check-now[aria-busy=true])) .total";
    return this.page.locator(total).getByText(mark, { exact: true }).waitFor();
  }

  async check(mark) {
    await this.page.keyboard.press("Control+Enter");
    await this.shows(mark);
  }

  says(words) {
    return this.notices.getByText(words).waitFor();
  }

  /** The archive to hand in, as `tar` reads it: each file's bytes in Latin-1, by its path. */
  async archive() {
    await this.pane("files");
    await this.page.locator(".student-name").fill("Zoé Test");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.locator(".student-name").press("Enter")]);
    this.archiveName = download.suggestedFilename();
    const file = await download.path();
    const names = execFileSync("tar", ["--quoting-style=literal", "-tzf", file], { encoding: "utf8" }).trim().split("\n");
    return Object.fromEntries(names.map((name) => [name, execFileSync("tar", ["-xOzf", file, name], { encoding: "latin1" })]));
  }
}

/** Starts a server and a browser for a file of tests. `open` gives a page in a browser that has stored nothing. */
function serve(...bundled) {
  const site = {};
  before(async () => {
    site.course = new Course();
    site.course.write("lab/assignment.yaml", SPEC);
    site.course.write("lab/starter/sum.c", STARTER);
    site.course.write("lab/statement.md", `# The task\n\nInclude <stdio.h>. ${MARKUP}\n\n![a picture](/picture.png)\n`);
    site.course.write("lab/sujet.md", "# Le travail\n");
    site.server = await site.course.start("serve", "lab", ...bundled, "--port", "0", "--no-explain");
    site.browser = await launch();
  });
  after(async () => {
    await site.browser.close();
    await site.server.kill();
    site.course.remove();
  });
  site.url = (id = "lab") => site.server.url.replace("/?", `/check/${id}?`);
  site.folder = (name, files) => {
    for (const [file, content] of Object.entries(files)) site.course.write(path.join(name, file), content);
    return site.course.path(name);
  };
  site.open = async (test, { id, prepare, ...options } = {}) => {
    const context = await site.browser.newContext({ viewport: { width: 1300, height: 800 }, locale: "en-GB", ...options });
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().message));
    context.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
    context.on("request", (request) => new URL(request.url()).origin === new URL(site.url()).origin || errors.push(request.url()));
    test.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    await prepare?.(context);
    const page = await context.newPage();
    await page.goto(site.url(id));
    return new Workspace(page);
  };
  return site;
}

module.exports = { HELLO, SHORT, STARTER, Workspace, serve };
