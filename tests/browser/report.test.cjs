// The pages that `grade` writes: on a screen, on a phone and on paper.
"use strict";

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { Course, RIGHT, launch, open, overflows, printed } = require("./support.cjs");

let course, large, browser;

before(async () => {
  course = new Course();
  course.write("out/overrides.csv", "student,exercise,mark\n1,quality,6\n3,quality,3\n8,sum,10\n");
  course.grade("out");
  course.grade("fr", "--lang", "fr");
  // With eighty namesakes more, who fill two pages. Two of them have a stray semicolon.
  large = new Course();
  for (let number = 100; number < 180; number++) {
    const source = number < 102 ? RIGHT.replace("i++)", "i++);") : RIGHT;
    large.write(`class/Zoé Exemple_${number}_assignsubmission_file/sum.c`, source);
  }
  large.grade("out");
  browser = await launch();
});

after(async () => {
  await browser.close();
  course.remove();
  large.remove();
});

function names(page) {
  return page.locator("tbody tr:visible a").allTextContents();
}

test("the search forgives apostrophes and letters, and reads only names", async (t) => {
  const page = await open(t, browser, course.url("out/index.html"));
  for (const [typed, found] of [["n’essai", ["Alpha N'Essai"]], ["lukasz", ["Łukasz Exemple"]], ["review", []]]) {
    await page.getByRole("searchbox").fill(typed);
    assert.deepEqual(await names(page), found);
  }
  await page.getByRole("searchbox").fill("");
  const cell = (name) => page.locator("tr", { hasText: name }).locator("td").nth(2).textContent();
  assert.deepEqual([await cell("Iota"), await cell("Delta")], ["missing", "0"]);
});

test("the sort and the search outlive a visit to the next student", async (t) => {
  const page = await open(t, browser, course.url("out/index.html"));
  await page.getByRole("searchbox").fill("ta ex");
  await page.getByRole("button", { name: "Name" }).click();
  const expected = ["Iota Exemple", "Delta Exemple", "Beta Exemple"];
  for (const comeBack of [() => page.getByText("The class").click(), () => page.goBack().then(() => page.goBack())]) {
    assert.deepEqual(await names(page), expected);
    await page.locator("tbody").getByText("Delta Exemple").click();
    await page.getByText("Next").click();
    await page.locator("h1").getByText("Beta Exemple").waitFor();
    await comeBack();
    await page.waitForFunction(() => document.querySelector("input")?.value === "ta ex");
  }
  assert.deepEqual(await names(page), expected);
});

test("causes show the points that rank them, and the most failed checks are in sight", async (t) => {
  const page = await open(t, browser, course.url("out/index.html"));
  const lost = (await page.locator(".cause .lost").allTextContents()).map((text) => parseFloat(text.slice(1)));
  assert.deepEqual(lost, [...lost].sort((a, b) => b - a));
  assert.equal(await page.locator(".cause", { hasText: "Kappa" }).locator(".lost").first().textContent(), "−10 pt");
  // What a cap takes counts for the rule that sets it.
  assert.equal(await page.locator(".cause", { hasText: "Łukasz" }).locator(".lost").textContent(), "−5 pt");
  assert.match(await page.locator(".most-failed summary:visible").first().textContent(), /4 students sum Adds up to 3/);
});

test("a name under a cause opens on the evidence, Previous stays in the cause, and Back finds it open", async (t) => {
  const page = await open(t, browser, course.url("out/index.html"));
  await page.setViewportSize({ width: 900, height: 400 });
  const cause = page.locator(".most-failed", { hasText: "SECRETTITLE" });
  await cause.locator("summary").click();
  await cause.getByText("Epsilon Exemple").click();
  for (const name of ["Epsilon", "Delta"]) {
    await page.locator("nav").getByText(name).waitFor();
    assert.match(await page.locator(".check:target").textContent(), /SECRETTITLE/);
    await page.waitForFunction(() => document.querySelector(":target").getBoundingClientRect().y < 120);
    if (name === "Epsilon") await page.getByText("Previous").click();
  }
  await page.reload();
  assert.equal(await page.getByText("Previous").isVisible(), false);
  await page.goBack();
  await page.goBack();
  assert.equal(await cause.getByText("Epsilon Exemple").isVisible(), true);
});

test("namesakes are told apart, Łukasz comes before Zoé, and a vain search says so", async (t) => {
  const page = await open(t, browser, large.url("out/index.html"));
  const links = await page.locator(".cause a").allTextContents();
  for (const name of ["Zoé Exemple (100)", "Zoé Exemple (101)", "Delta Exemple"]) assert.ok(links.includes(name), name);
  assert.deepEqual((await names(page)).slice(7, 10), ["Łukasz Exemple", "Omega Exemple", "Zoé Exemple"]);
  await page.getByRole("searchbox").fill("$& <b>");
  assert.equal(await page.getByRole("status").textContent(), "No student matches “$& <b>”.");
});

test("paper repeats the headings, shows that a filter is on, and has no links to other pages", async (t) => {
  const page = await open(t, browser, large.url("out/index.html"));
  await page.getByRole("searchbox").fill("zoe");
  const text = await printed(page);
  assert.match(text, /match “zoe” are shown: 80 of 89/);
  const sheets = text.split("\f").filter((sheet) => /Zoé Exemple 1\d\d/.test(sheet));
  assert.ok(sheets.length > 1);
  for (const sheet of sheets) assert.match(sheet, /Name.*Mark.*Status/);
  await page.goto(course.url("out/students/delta-exemple-3.html"));
  assert.doesNotMatch(await printed(page), /The class|Next|Previous/);
});

test("a line's cause is told once under it", async (t) => {
  const page = await open(t, browser, large.url("out/students/zoe-exemple-100.html"));
  const notes = await page.locator(".row > p").allTextContents();
  assert.equal(notes.filter((note) => /Remove|after the parenthesis/.test(note)).length, 1, notes.join("\n"));
});

test("a hand-in that needs a choice shows its files", async (t) => {
  for (const [slug, count] of [["gamma-exemple-5", 2], ["iota-exemple-6", 1]]) {
    const page = await open(t, browser, course.url(`out/students/${slug}.html`));
    assert.equal(await page.locator(".candidate .listing:visible").count(), count);
  }
});

test("a faulty line is linked, marked and brought into view", async (t) => {
  const page = await open(t, browser, course.feedback("out", "Kappa"), 360);
  await page.getByRole("link", { name: "line 78" }).first().click();
  const line = page.locator(".faulty:target");
  assert.match(await line.textContent(), /totl/);
  const { y } = await line.boundingBox();
  assert.ok(y >= 0 && y < 800);
});

test("a cap that an override has lifted is not mentioned", async (t) => {
  const page = await open(t, browser, course.url("out/students/ukasz-exemple-8.html"));
  assert.doesNotMatch(await page.locator("body").textContent(), /capped/);
});

test("French feedback is all in French, with no raw backtick", async (t) => {
  const page = await open(t, browser, course.url("fr/students/ukasz-exemple-8.html"));
  assert.match(await page.locator("body").textContent(), /boucle, récursivité/);
  await page.goto(course.url("fr/index.html"));
  assert.doesNotMatch(await page.locator("main").textContent(), /`/);
});

test("paper has whole sources, the bars, and every column", async (t) => {
  const page = await open(t, browser, course.url("out/students/kappa-exemple-7.html"));
  assert.match(await printed(page), /filler 70[^]*return 0/);
  await page.goto(course.feedback("out", "Alpha"));
  assert.match(await printed(page), /total = total \+ i/);
  await page.goto(course.url("out/index.html"));
  assert.match(await printed(page), /Alpha N'Essai.*full marks/);
  await page.emulateMedia({ media: "print" });
  const bar = page.locator(".bars i:has(b)").first();
  assert.equal(await bar.evaluate((element) => getComputedStyle(element).printColorAdjust), "exact");
  assert.ok((await bar.boundingBox()).height > 50);
});

test("on a phone, feedback opens on what to fix and a runaway output is cut short", async (t) => {
  const page = await open(t, browser, course.feedback("out", "Omega"), 360);
  assert.ok((await page.locator(".problem").first().boundingBox()).y < 500);
  assert.equal(await page.locator(".check:visible .passed").count(), 0);
  for (const block of await page.locator("pre:visible").all()) assert.ok((await block.boundingBox()).height <= 400);
  assert.equal(await overflows(page), false);
});

test("nothing of a hidden check is in a student's feedback", async (t) => {
  const page = await open(t, browser, course.feedback("out", "Delta"));
  assert.doesNotMatch(await page.content(), /secret|1234|761995/i);
  await page.getByText("Hidden check 1").waitFor();
  await page.goto(course.url("out/students/delta-exemple-3.html"));
  assert.match(await page.content(), /SECRETTITLE[^]*1234/);
});
