// The desk, driven as a marker drives it.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");
const { Course, MARKUP, launch, open, overflows, printed } = require("./support.cjs");

let course, browser;
let count = 0;

before(async () => {
  course = new Course();
  browser = await launch();
});

after(async () => {
  await browser.close();
  course.remove();
});

/** A desk on results of its own. */
async function start(t, { width, words = [] } = {}) {
  const out = `out${(count += 1)}`;
  course.grade(out);
  const desk = await course.review(out, ...words);
  const page = await open(t, browser, desk.url, width);
  t.after(desk.kill);
  return { out, desk, page };
}

async function go(page, name) {
  await page.getByRole("link", { name, exact: true }).first().click();
  await page.waitForLoadState();
}

async function visit(page, student) {
  await go(page, "To do");
  await go(page, student);
}

/** Waits until the page's mark is this. */
function shows(page, mark) {
  return page.locator("h1 .points").getByText(mark, { exact: true }).waitFor();
}

function saved(page) {
  return page.locator("#status").getByText("Saved", { exact: true }).waitFor();
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function download(page, name) {
  await go(page, "To do");
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText(name).click()]);
  return fs.readFileSync(await file.path(), "utf8");
}

test("a rubric is marked from the keyboard, and survives a kill", async (t) => {
  const { out, desk, page } = await start(t);
  await go(page, "Alpha N'Essai");
  await press(page, "1", "2", "Enter", "3", "Enter", "n");
  await page.locator("h1").getByText("Beta Exemple").waitFor();
  await page.waitForLoadState();
  await press(page, "p");
  await shows(page, "15 / 16");
  await desk.kill();
  await page.locator(".criterion").first().getByRole("button", { name: "0", exact: true }).click();
  await page.getByText("Not saved: the desk does not answer").waitFor();

  const again = await course.review(out);
  t.after(again.kill);
  await page.goto(again.url);
  await page.getByText("1 of 9 done").waitFor();
  assert.match(await download(page, "worksheet.csv"), /N'Essai,15,16/);
});

test("a refused mark says why and stays in its field, and undo steps back", async (t) => {
  const { page } = await start(t);
  await go(page, "Alpha N'Essai");
  await press(page, "1", "9", "Enter");
  await page.getByText("“9” is not a mark from 0 to 2").waitFor();
  assert.equal(await page.locator("[aria-invalid]").inputValue(), "9");
  await page.locator(".criterion").first().getByRole("button", { name: "1.5" }).click();
  await shows(page, "11.5 / 16 (+ 4 pending)");
  await press(page, "u");
  await shows(page, "10 / 16 (+ 6 pending)");
  assert.equal(await page.locator(".criterion input[name=mark]").first().inputValue(), "");
});

test("what is being typed outlives the saving of the field before", async (t) => {
  const { page } = await start(t);
  await go(page, "Alpha N'Essai");
  await press(page, "1", "2", "Tab", "G", "o");
  await shows(page, "12 / 16 (+ 4 pending)");
  await press(page, "o", "d", "Enter");
  await saved(page);
  await page.reload();
  assert.equal(await page.locator(".criterion textarea").first().inputValue(), "Good");
});

test("a comment on a line is reused, and changing it changes it for everyone", async (t) => {
  const { out, page } = await start(t);
  await go(page, "Delta Exemple");
  await page.locator(".row", { hasText: "int n, i" }).click();
  await page.keyboard.type(`Name it ${MARKUP}`);
  await press(page, "Tab", "-", "1", "Enter");
  await page.locator(".row", { hasText: "int n, i" }).getByText(`Name it ${MARKUP} (-1)`).waitFor();
  await visit(page, "Alpha N'Essai");
  await page.locator(".row", { hasText: "total = total" }).click();
  await page.locator("#remarks button").click();
  await shows(page, "9 / 16 (+ 6 pending)");

  await go(page, "Comments");
  await page.getByText("2 students").waitFor();
  await page.locator("textarea").fill("Use +=.");
  await page.locator("input[name=mark]").fill("-2");
  await press(page, "Enter");
  await saved(page);
  await visit(page, "Alpha N'Essai");
  await shows(page, "8 / 16 (+ 6 pending)");
  await download(page, "feedback.zip");
  const feedback = await open(t, browser, course.feedback(out, "Alpha"));
  assert.ok(await feedback.locator(".row", { hasText: "total = total" }).getByText("Use +=. (-2)").isVisible());

  await visit(page, "Alpha N'Essai");
  await page.getByRole("button", { name: "Remove" }).click();
  await shows(page, "10 / 16 (+ 6 pending)");
});

test("one decision goes to a whole group, and is undone as one", async (t) => {
  const { page } = await start(t);
  await go(page, "Groups");
  const group = page.locator(".cause", { hasText: "Delta Exemple" }).first();
  await group.locator("summary").click();
  await group.locator("select").selectOption("small");
  await group.locator("input[name=mark]").fill("3");
  await group.getByRole("button", { name: "Apply" }).click();
  await saved(page);
  assert.deepEqual(await group.locator(".ticks b").allTextContents(), ["3", "3"]);
  await go(page, "History");
  await page.locator(".entry", { hasText: "2 students" }).getByRole("button").click();
  await page.getByText("Nothing has been decided").waitFor();
  await visit(page, "Epsilon Exemple");
  await shows(page, "0 / 16 (+ 6 pending)");
});

test("the file to grade is picked, a check is passed and an extension is given", async (t) => {
  const { page } = await start(t);
  for (const [name, file] of [["Gamma Exemple", "new/sum.c"], ["Iota Exemple", "summ.c"]]) {
    await visit(page, name);
    await page.locator(".candidate", { hasText: `${file} would earn 10 / 10` }).getByRole("button").click();
    await shows(page, "10 / 16 (+ 6 pending)");
  }
  await visit(page, "Łukasz Exemple");
  await shows(page, "5 / 16 (+ 6 pending)");
  const rule = page.locator(".check", { hasText: "repeats" });
  await rule.getByText("Decide").click();
  await rule.getByRole("button", { name: "passed" }).click();
  await shows(page, "10 / 16 (+ 6 pending)");
  assert.equal(await page.getByText("capped").count(), 0);

  await visit(page, "Beta Exemple");
  await page.getByText("2 days late").waitFor();
  await page.locator("input[name=due]").fill("2026-03-05T12:00");
  await press(page, "Enter");
  await shows(page, "10 / 16 (+ 6 pending)");
});

test("a repair stands under its line, and the student is told only the line", async (t) => {
  const { out, page } = await start(t);
  await go(page, "Delta Exemple");
  assert.match(await page.locator(".faulty").textContent(), /i < n.*passes everything if < becomes <=/);
  const feedback = await open(t, browser, course.feedback(out, "Delta"));
  assert.match(await feedback.locator(".faulty").textContent(), /i < n/);
  assert.doesNotMatch(await feedback.locator("body").textContent(), /<=/);
});

test("shares part the class, and hidden names are nowhere", async (t) => {
  const { desk, page } = await start(t);
  const names = [];
  for (const share of [1, 2]) {
    await page.goto(`${desk.url}&share=${share}&shares=2`);
    names.push(...(await page.locator("tbody a").allTextContents()));
  }
  assert.deepEqual([names.length, new Set(names).size], [9, 9]);

  await page.goto(desk.url);
  await page.getByLabel("Hide names").check();
  await page.getByRole("button", { name: "Show" }).click();
  await page.waitForURL(/anonymous/);
  const links = await page.locator("#pages a, tbody a").evaluateAll((all) => all.map((link) => link.href));
  for (const link of links) {
    await page.goto(link);
    assert.doesNotMatch(await page.content(), /Exemple|Essai/, link);
  }
});

test("a student's markup stays text, and hidden checks are the teacher's to see", async (t) => {
  const { page } = await start(t);
  await go(page, "Epsilon Exemple");
  assert.equal(await page.locator("img").count(), 0);
  await page.locator(".listing").getByText(MARKUP).waitFor();
  await page.getByText("SECRETTITLE").waitFor();
  await visit(page, "Kappa Exemple");
  assert.match(await page.locator(".faulty").textContent(), /totl/);
  assert.match(await printed(page), /filler 70[^]*return 0/);
});

test("every screen fits a phone, in French too", async (t) => {
  const { page } = await start(t, { width: 360, words: ["--lang", "fr"] });
  await page.getByRole("heading", { name: "À faire" }).waitFor();
  const links = await page.locator("#pages a, tbody a").evaluateAll((all) => all.map((link) => link.href));
  for (const link of links) {
    await page.goto(link);
    assert.equal(await overflows(page), false, link);
  }
});
