// An evening of marking: conflicts, regrades under an open page, and the quick ways through a class.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");
const { Course, RIGHT, launch, open } = require("./support.cjs");

const SHORT = RIGHT.replace("i <= n", "i < n");
const FILLER = "/* filler */\n".repeat(80);
const SPEC = `
version: 1
late: {due: 2026-03-02T23:59, per_day: 10%}
exercises:
  - {id: sum, points: 10, language: c, source: sum.c, scenarios: [{id: small, dialogue: "[[3]]\\n6\\n"}]}
  - id: quality
    points: 6
    rubric:
      - {id: names, levels: {0%: They mislead, 50%: Most are clear, 100%: All are clear}}
      - {id: layout, weight: 2, levels: {0%: Hard to read, 100%: Tidy}}
`;
const CLASS = {
  "ann/sum.c": RIGHT,
  "bob/sum.c": RIGHT.replaceAll("\n", "\r\n"),
  "cat/sum.c": SHORT,
  "dan/sum.c": FILLER + SHORT,
  "eve/new/sum.c": `\n\n${RIGHT}`,
  "eve/old/sum.c": SHORT,
};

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

/** A desk on a class, a spec and results of its own. */
async function start(t) {
  const root = `evening${(count += 1)}`;
  const write = (name, text) => course.write(`${root}/${name}`, text);
  const grade = () => course.run("grade", `${root}/spec`, `${root}/class`, "--out", `${root}/out`);
  write("spec/assignment.yaml", SPEC);
  for (const [name, text] of Object.entries(CLASS)) write(`class/${name}`, text);
  grade();
  const desk = await course.review(`${root}/out`);
  t.after(desk.kill);
  const page = await open(t, browser, desk.url);
  const go = async (...names) => {
    for (const name of names) {
      await page.getByRole("link", { name, exact: true }).first().click();
      await page.waitForLoadState();
    }
  };
  let lines = "";
  return {
    page,
    go,
    write,
    /** Once the desk has written its outputs, which holds the folder's lock. */
    regrade: async () => {
      await page.request.get(desk.url.replace("/?", "/feedback.zip?"));
      grade();
    },
    log: () => fs.readFileSync(course.path(`${root}/out/decisions/me.jsonl`), "utf8").trim().split("\n"),
    /** Copies in the file of a colleague who has decided this. */
    receive: (change) => {
      lines += `${JSON.stringify({ version: 2, id: `theirs${lines.length}`, marker: "other", changes: [change] })}\n`;
      write("out/decisions/other.jsonl", lines);
    },
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    shows: (mark) => page.locator("h1 .points").getByText(mark, { exact: true }).waitFor(),
    says: (words) => page.locator("#status").getByText(words, { exact: true }).waitFor(),
    /** Comments on the line that holds this code. */
    comment: async (code, words, points = "") => {
      await page.locator("#work .sources > .source .row > code", { hasText: code }).click();
      await page.locator("dialog textarea").fill(words);
      await page.locator("dialog input[name=mark]").fill(points);
      await page.keyboard.press("Enter");
      await page.locator(".row .teacher", { hasText: words }).waitFor();
    },
  };
}

test("one exercise is marked across the class, by levels, and the same code once", async (t) => {
  const { page, go, press, shows } = await start(t);
  await page.locator("#exercises").getByText("4 to do of 4").waitFor();
  await go("quality");
  assert.match(await page.locator("#same-code").textContent(), /same code: bob/);
  await press("2", "2");
  await shows("15 / 16");
  await press("ArrowRight");
  await page.locator("h1").getByText("cat").waitFor();
  await go("sum");
  await press("n");
  await page.locator("h1").getByText("dan").waitFor();
  await page.waitForLoadState();
  for (const part of [".faulty", ".diff"]) {
    const { y } = await page.locator(part).first().boundingBox();
    assert.ok(y > 0 && y < 750, `${part} is at ${y}`);
  }
  await go("To do", "bob");
  await shows("15 / 16");
  await page.getByPlaceholder("Private note").fill("Ask about the copy.");
  await press("Enter", "s");
  await page.locator("#preview").getByText("Most are clear").waitFor();
  assert.doesNotMatch(await page.content(), /Ask about/);
  await go("To do");
  await page.locator("#notes").getByText("Ask about the copy.").waitFor();
  assert.doesNotMatch(await page.locator("#queue").textContent(), /Keep only one/);
});

test("lines are commented by keyboard, and Enter takes the comment that was searched for", async (t) => {
  const { page, go, press, shows, says } = await start(t);
  await go("ann");
  await press("l", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter");
  await page.keyboard.type("Say what went wrong.");
  await press("Tab", "-", "1", "Enter");
  await page.getByText("lines 3 to 4: Say what went wrong. (-1)").waitFor();
  await go("To do", "bob");
  await page.locator(".row[tabindex='0']").focus();
  await press("Enter");
  await page.keyboard.type("wrong");
  await press("Enter");
  await page.locator(".row").getByText("Say what went wrong. (-1)").waitFor();

  await go("To do", "ann");
  await press("u");
  await says("Undone: ann · sum · sum.c · lines 3 to 4 · -1 · Say what went wrong.");
  await shows("10 / 16 (+ 6 pending)");
  await press("u");
  await page.getByText("nothing to undo on this student").waitFor();
  await go("To do", "bob");
  await shows("9 / 16 (+ 6 pending)");
  await go("To do", "ann");
  await press("r");
  await shows("9 / 16 (+ 6 pending)");
});

test("the bank shows who has a comment, and merges and deletes", async (t) => {
  const { page, go, shows, says, comment } = await start(t);
  await go("ann");
  await comment("int n, i", "Short names.", "-1");
  await go("To do", "bob");
  await comment("int n, i", "Terse.", "-2");
  await go("Comments");
  const terse = page.locator("section", { has: page.getByRole("link", { name: "bob" }) });
  await terse.locator("select").selectOption({ index: 1 });
  await terse.getByRole("button", { name: "Merge" }).click();
  await page.getByText("2 students").waitFor();
  await go("bob");
  await shows("9 / 16 (+ 6 pending)");
  await go("Comments");
  await page.getByRole("button", { name: "Delete" }).click();
  await says("Saved");
  await go("To do", "ann");
  await shows("10 / 16 (+ 6 pending)");
});

test("Saved is said only when it is true, and stray words do nothing", async (t) => {
  const { page, go, press, shows, says, log } = await start(t);
  const [names, layout] = [0, 1].map((index) => page.locator(".criterion input[name=mark]").nth(index));
  await go("ann");
  await names.fill("-1");
  await press("Enter");
  await layout.fill("4");
  await press("Enter");
  await shows("14 / 16 (+ 2 pending)");
  assert.match(await page.locator("#status").textContent(), /^Not saved: this has no mark yet/);
  await names.fill("1");
  await press("Escape");
  assert.deepEqual([await names.inputValue(), await page.locator("#status").textContent()], ["", ""]);
  await page.keyboard.type("unusual run 2", { delay: 30 });
  await page.getByText("those letters did nothing").waitFor();

  const due = page.locator("input[name=due]");
  for (const date of ["2026-03-05", "2026-03-06"]) {
    await due.fill("");
    await page.keyboard.type(date);
    await press("Enter");
    await page.getByText(`Extension until ${date} 23:59`).waitFor();
  }
  await says("Saved");
  await page.locator("#status").waitFor({ state: "hidden" });
  await due.fill("0202-03-06");
  await press("Enter");
  await page.getByText("an extension must end after the due date").waitFor();
  assert.equal(log().length, 3);
});

test("a colleague's mark is never overwritten unseen, and one side of a conflict stays", async (t) => {
  const { page, go, press, shows, says, receive, comment } = await start(t);
  await go("cat");
  receive({ student: "cat", exercise: "sum", score: 7 });
  await page.locator(".account > .mark input[name=mark]").fill("4");
  await press("Enter");
  await page.getByText("other decided: sum · 7").waitFor();
  await page.locator(".account > .mark textarea").fill("Nearly.");
  await press("Enter");
  await says("Saved");
  assert.equal(await page.locator(".doubt").count(), 2);
  await page.locator(".doubt", { hasText: "me decided" }).getByRole("button", { name: "Remove" }).click();
  await shows("7 / 16 (+ 6 pending)");

  await comment("int n, i", "Short names.", "-1");
  receive({ student: "cat", exercise: "sum", file: "sum.c", line: 3, change: -1, comment: "short names", remark: "x" });
  await page.reload();
  await shows("6 / 16 (+ 6 pending)");
});

test("a group's decision is corrected, spares own comments, and is refused after a regrade", async (t) => {
  const { page, go, press, says, log, write, regrade } = await start(t);
  await go("cat");
  await page.locator(".account > .mark textarea").fill("Personal.");
  await press("Enter");
  await go("Groups");
  const group = page.locator(".cause").first();
  await group.locator("summary").click();
  assert.match(await group.locator(".members code").first().textContent(), /i < n/);
  for (const [mark, points] of [["3", "3"], ["+1", "1"], ["+0.5", "0.5"]]) {
    await group.locator("input[name=mark]").fill(mark);
    await group.getByRole("button", { name: "Apply" }).dblclick();
    await says("Saved");
    assert.deepEqual(await group.locator(".ticks b").allTextContents(), [points, points]);
  }
  assert.equal(log().length, 4);
  await group.getByText("Personal.").waitFor();
  await group.locator(".decided").waitFor();

  write("class/dan/sum.c", RIGHT);
  await regrade();
  await group.locator("input[name=mark]").fill("2");
  await press("Enter");
  await page.getByText("graded again since the page was opened").waitFor();
});

test("a comment follows its line into another file or a resubmission, or asks", async (t) => {
  const { page, go, shows, comment, write, regrade } = await start(t);
  const pick = (file) => page.locator(".candidate", { hasText: file }).getByRole("button").click();
  await go("eve");
  await pick("old/sum.c");
  await comment("int n, i", "Short names.", "-1");
  await comment("i < n", "One turn short.", "-1");
  await pick("new/sum.c");
  await page.locator(".row[id$='L5']").getByText("Short names.").waitFor();
  await page.locator(".doubt", { hasText: "One turn short." }).getByRole("button", { name: "Remove" }).click();
  await shows("9 / 16 (+ 6 pending)");

  await go("To do", "ann");
  await comment("int n, i", "Short names.", "-1");
  write("class/ann/sum.c", `/* Adds up. */\n${RIGHT}`);
  await regrade();
  await page.reload();
  assert.deepEqual(await page.locator("#changes .added").allTextContents(), ["+ /* Adds up. */"]);
  await page.getByRole("button", { name: "Keep" }).click();
  await page.locator(".row[id$='L4']").getByText("Short names.").waitFor();
});

test("To do says what a changed rubric did, and moves the marks of a renamed criterion", async (t) => {
  const { page, go, press, shows, write, regrade } = await start(t);
  await go("ann");
  await press("2", "2");
  await shows("15 / 16");
  write("spec/assignment.yaml", SPEC.replace("points: 6", "points: 3").replace("id: names", "id: words"));
  await regrade();
  await go("To do");
  await page.getByText("quality · layout was out of 4, and is now out of 2").waitFor();
  await page.getByRole("button", { name: "Seen" }).click();
  await page.getByText("was out of 4").waitFor({ state: "detached" });
  await page.waitForLoadState();
  await page.locator("#regrade select").selectOption("words");
  await page.getByRole("button", { name: "Move them there" }).click();
  await page.getByText("quality · words was out of 2").waitFor();
  await go("ann");
  await shows("12.5 / 13");
});

test("a reusable comment keeps its share when its exercise is renamed and moved", async (t) => {
  const { page, go, shows, comment, write, regrade } = await start(t);
  await go("ann");
  await comment("int n, i", "Short names.", "-1");
  await shows("9 / 16 (+ 6 pending)");
  write("spec/assignment.yaml", SPEC.replace("id: sum, points: 10", "id: add, points: 20"));
  await regrade();
  await go("To do");
  await page.locator("#regrade select").selectOption("add");
  await page.getByRole("button", { name: "Move them there" }).click();
  await page.getByText("add was out of 10").waitFor();
  await go("ann");
  await shows("18 / 26 (+ 6 pending)");
});
