// A graded class in a throwaway folder, its desk, and headless Chromium.
"use strict";

const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { chromium } = require("playwright-core");

const BAREME = process.env.BAREME ?? path.join(__dirname, "../../target/debug/bareme");
const CHROMIUM = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

const SPEC = `
version: 1
title: Sums
late: {due: 2026-03-02T23:59, per_day: 10%}
exercises:
  - id: sum
    points: 10
    language: c
    source: sum.c
    rules:
      - {id: repeats, require: [loop, recursion], cap: 50%}
    scenarios:
      - {id: small, title: Adds up to 3, dialogue: "[[3]]\\n6\\n"}
      - {id: secret, title: SECRETTITLE, dialogue: "[[1234]]\\n761995\\n", hidden: true}
  - id: quality
    points: 6
    rubric:
      - {id: names, title: Names}
      - {id: structure, title: Structure, weight: 2}
`;

const RIGHT = `#include <stdio.h>
int main(void) {
    int n, i, total = 0;
    if (scanf("%d", &n) != 1 || n < 0 || n > 100000) {
        return 1;
    }
    for (i = 1; i <= n; i++) {
        total = total + i;
    }
    printf("%d\\n", total);
    return 0;
}
`;
const SHORT = RIGHT.replace("i <= n", "i < n");
const MARKUP = `<img src=x onerror="document.title='broken'">`;
const FILLER = Array.from({ length: 70 }, (_, line) => `/* filler ${line + 1} */\n`).join("");

/** Each student's name, day of March, and files. */
const CLASS = [
  ["Alpha N'Essai", 1, { "sum.c": `/* Alpha N'Essai */\n${RIGHT}` }],
  ["Beta Exemple", 4, { "sum.c": RIGHT.replaceAll("total", "somme") }],
  ["Delta Exemple", 1, { "sum.c": SHORT.replace("100000", "99999") }],
  ["Epsilon Exemple", 1, { "sum.c": `/* </pre>${MARKUP} */\n${SHORT}` }],
  ["Gamma Exemple", 1, { "old/sum.c": SHORT, "new/sum.c": RIGHT }],
  ["Iota Exemple", 1, { "summ.c": RIGHT }],
  ["Kappa Exemple", 1, { "sum.c": FILLER + RIGHT.replace("total = total + i", "total = totl + i") }],
  ["Łukasz Exemple", 1, { "sum.c": '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", n * (n + 1) / 2); }\n' }],
  ["Omega Exemple", 1, { "sum.c": '#include <stdio.h>\nint main(void) { int i; for (i = 0; i < 3000; i++) puts("?"); }\n' }],
];

class Course {
  constructor() {
    this.root = fs.mkdtempSync(path.join(os.tmpdir(), "bareme-browser-"));
    this.env = { ...process.env, LC_ALL: "C.UTF-8", XDG_CACHE_HOME: this.path("cache") };
    this.write("spec/assignment.yaml", SPEC);
    let sheet = "Identifier,Full name,Grade,Maximum grade,Last modified (submission),Feedback comments\n";
    CLASS.forEach(([name, day, files], index) => {
      sheet += `Participant ${index + 1},${name},,16,${day} March 2026 10:00,\n`;
      for (const [file, text] of Object.entries(files)) this.write(`class/${name}_${index + 1}_assignsubmission_file/${file}`, text);
    });
    this.write("sheet.csv", sheet);
  }

  path(name) {
    return path.join(this.root, name);
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  grade(out, ...more) {
    this.run("grade", "spec", "class", "--worksheet", "sheet.csv", "--out", out, ...more);
  }

  run(...words) {
    execFileSync(BAREME, words, { cwd: this.root, env: this.env });
  }

  review(out, ...more) {
    return this.start("review", out, "--no-open", "--marker", "me", ...more);
  }

  /** Returns the server's address, and a function that kills it. */
  async start(...words) {
    const child = spawn(BAREME, words, { cwd: this.root, env: this.env, stdio: ["ignore", "pipe", "ignore"] });
    const [url] = await once(readline.createInterface(child.stdout), "line");
    const exited = once(child, "exit");
    return { url, kill: () => (child.kill("SIGKILL"), exited) };
  }

  /** Writes a student's page of the feedback archive beside it, and returns its address. */
  feedback(out, name) {
    const page = execFileSync("unzip", ["-p", this.path(`${out}/feedback.zip`), `${name}*`]);
    this.write(`${out}-${name}.html`, page);
    return this.url(`${out}-${name}.html`);
  }

  url(name) {
    return require("node:url").pathToFileURL(this.path(name)).href;
  }

  remove() {
    fs.rmSync(this.root, { recursive: true });
  }
}

function launch() {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** A page on which a script's error or a breach of the security policy fails the test. */
async function open(test, browser, url, width = 1400) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  test.after(async () => {
    await page.close();
    require("node:assert/strict").deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/** The text of the page as it is printed on A4. */
async function printed(page) {
  const pdf = await page.pdf({ format: "A4" });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input: pdf, encoding: "utf8" });
}

function overflows(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
}

module.exports = { Course, MARKUP, RIGHT, launch, open, overflows, printed };
