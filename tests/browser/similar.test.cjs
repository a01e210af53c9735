// Look-alikes, at the desk and in the report.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");
const { Course, launch, open } = require("./support.cjs");

const ORIGINAL = `#include <stdio.h>
static long half(long product) { return product >> 1; }
static int is_fit(long bound) { return bound >= 0 && bound < 65536; }
int main(void) {
    long bound = -1, pairs[2] = {0, 0}, result;
    int tries = 3;
    while (tries > 0 && scanf("%ld", &bound) < 1) tries--;
    if (!is_fit(bound)) return 7;
    pairs[0] = bound * bound;
    pairs[1] = pairs[0] + bound;
    result = half(pairs[1]);
    switch (result & 1) { case 0: tries = 10; break; default: tries = 11; }
    return printf("%ld\\n", result) < 0;
}
`;
const PAIR = "Alpha N'Essai · Beta Exemple";

let course, browser;

before(async () => {
  course = new Course();
  course.write("class/Alpha N'Essai_1_assignsubmission_file/sum.c", `/* Alpha N'Essai */\n${ORIGINAL}`);
  course.write("class/Beta Exemple_2_assignsubmission_file/sum.c", ORIGINAL.replaceAll("bound", "n").replaceAll("pairs", "t"));
  browser = await launch();
});

after(async () => {
  await browser.close();
  course.remove();
});

async function go(page, name) {
  await page.getByRole("link", { name, exact: true }).first().click();
  await page.waitForLoadState();
}

async function comparison(t, out) {
  course.grade(out);
  const desk = await course.review(out);
  t.after(desk.kill);
  const page = await open(t, browser, desk.url);
  await go(page, "Look-alikes");
  await go(page, PAIR);
  return page;
}

/** Alpha's pairs, after a grading. */
function listed(out) {
  course.grade(out);
  const { similar } = JSON.parse(fs.readFileSync(course.path(`${out}/results.json`), "utf8"));
  return similar.map(({ a, b }) => [a, b]).filter(([a]) => a === "1");
}

test("the report sets the matching passages side by side", async (t) => {
  assert.deepEqual(listed("report"), [["1", "2"]]);
  const page = await open(t, browser, course.url("report/index.html"));
  await page.locator(".similar a", { hasText: "Alpha" }).click();
  const [left, right] = await Promise.all((await page.locator(".source").all()).map((side) => side.boundingBox()));
  assert.ok(left.y === right.y && left.x + left.width <= right.x);
  assert.equal(await page.locator("[data-passage]", { hasText: "result = half" }).count(), 2);
  const feedback = await open(t, browser, course.feedback("report", "Beta"));
  assert.doesNotMatch(await feedback.locator("body").innerHTML(), /Alpha|alike|passage/);
});

test("a dismissed pair stays dismissed after a regrade, and can be listed again", async (t) => {
  const page = await comparison(t, "dismissed");
  await page.getByRole("button", { name: "Dismiss: not a copy" }).click();
  await page.getByRole("button", { name: "List it again" }).waitFor();
  assert.deepEqual(listed("dismissed"), []);
  await page.getByRole("button", { name: "List it again" }).click();
  await page.getByRole("button", { name: "Dismiss: not a copy" }).waitFor();
  assert.deepEqual(listed("dismissed"), [["1", "2"]]);
});

test("a pair is decided for those who are ticked, and hidden names stay hidden", async (t) => {
  const page = await comparison(t, "decided");
  await page.getByLabel("Alpha N'Essai").uncheck();
  await page.locator("[name=mark]").fill("0");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.locator(".members p", { hasText: "Beta" }).getByText("0", { exact: true }).first().waitFor();
  assert.deepEqual(await page.locator(".members b").allTextContents(), ["10", "0"]);
  await page.goto(`${page.url()}&anonymous=1`);
  assert.doesNotMatch(await page.content(), /Exemple|Essai/);
  await go(page, "Look-alikes");
  assert.equal(await page.locator(".similar", { hasText: "decided" }).count(), 1);
});
