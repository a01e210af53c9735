// Stepping through a failing run, in a report and on the students' page.
"use strict";

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { Course, launch, open, overflows } = require("./support.cjs");
const { Workspace } = require("./workspace.cjs");

const SPEC = `
version: 1
title: Squares
exercises:
  - {id: square, points: 1, language: python, source: square.py, scenarios: [{id: three, dialogue: "n? [[3]]\\n9\\nbye\\n"}]}
`;
const DOUBLE = `tag = "<img src=x>"
n = int(input("n? "))
square = n + n
print(square)
print("bye")
`;

let course, browser, server;
before(async () => {
  course = new Course();
  course.write("squares/assignment.yaml", SPEC);
  course.write("work/square.py", DOUBLE);
  server = await course.start("serve", "squares", "--port", "0");
  browser = await launch();
});
after(async () => {
  await browser.close();
  await server.kill();
  course.remove();
});

async function stepThrough(page) {
  const stepper = page.locator(".stepper");
  const press = (name) => stepper.getByRole("button", { name }).click();
  const shown = async () => ({
    line: (await stepper.locator(".current:visible").textContent()).trim(),
    values: await stepper.locator("dd").allTextContents(),
    console: await stepper.locator("samp").textContent(),
    isFault: await stepper.getByText("The first wrong character").isVisible(),
  });
  const tag = "'<img src=x>'";
  const fault = { line: "print(square)", values: [tag, "3", "6"], console: "n? 3⏎\n6\n", isFault: true };
  assert.deepEqual(await shown(), fault);
  await press("Back");
  assert.deepEqual(await shown(), { line: "square = n + n", values: [tag, "3"], console: "n? 3⏎\n", isFault: false });
  await stepper.getByRole("slider").press("Home");
  await press("Back");
  assert.deepEqual(await shown(), { line: 'tag = "<img src=x>"', values: [], console: "", isFault: false });
  await press("Go to the fault");
  assert.deepEqual(await shown(), fault);
  await press("Forward");
  assert.deepEqual(await shown(), { ...fault, line: 'print("bye")', console: "n? 3⏎\n6\nbye\n", isFault: false });
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await overflows(page), false);
}

test("a report opens on the step at fault, and moves both ways, on a phone too", async (t) => {
  assert.throws(() => course.run("check", "squares", "work", "--format", "html=report.html"), { status: 1 });
  await stepThrough(await open(t, browser, course.url("report.html"), 360));
});

test("so does the students' page, after a reload too", async (t) => {
  const work = new Workspace(await open(t, browser, server.url));
  await work.drop({ "square.py": DOUBLE });
  await work.shows("0 / 1");
  await stepThrough(work.page);
  await work.page.reload();
  await work.pane("result");
  await stepThrough(work.page);
});
