// The students' page as a place to work: the statement, the editor, the result and runs.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { MARKUP, RIGHT, overflows } = require("./support.cjs");
const { HELLO, SHORT, serve } = require("./workspace.cjs");

const site = serve();

const GAME = `#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(int argc, char **argv) {
    int n, turns = 0;
    srand(time(NULL));
    printf("%s drew %d\\n", argc > 1 ? argv[1] : "<b>", rand());
    while (turns++ < 50 && scanf("%d", &n) == 1) printf("= %d\\n", 12 / n);
    return 7;
}
`;

function caretLine(work) {
  return work.code.evaluate((area) => area.value.slice(0, area.selectionStart).split("\n").length);
}

test("the statement stands beside the code, in the page's language, and its markup is text", async (t) => {
  const { page, code } = await site.open(t);
  const statement = page.locator("article");
  assert.match(await statement.textContent(), /The task\nInclude <stdio\.h>\. <img src=x.*\na picture/);
  assert.equal(await page.locator("img").count(), 0);
  const [left, right] = [await code.boundingBox(), await statement.boundingBox()];
  assert.ok(left.x + left.width <= right.x);
  await page.getByRole("link", { name: "Français" }).click();
  await page.getByRole("heading", { name: "Le travail" }).waitFor();
});

test("the editor indents, colours, undoes file by file, and lets the keyboard out", async (t) => {
  const work = await site.open(t);
  const { keyboard } = work.page;
  await work.edit("hello.c", "");
  await keyboard.type('int f(void) {\nif (1) {\nputs("a"); // b\n}\n}');
  const typed = 'int f(void) {\n    if (1) {\n        puts("a"); // b\n    }\n}';
  assert.equal(await work.code.inputValue(), typed);
  const coloured = (name) => work.page.locator(`.editor-rows .${name}`).allTextContents();
  assert.deepEqual([await coloured("keyword"), await coloured("quoted"), await coloured("comment")], [["int", "void", "if"], ['"a"'], ["// b"]]);
  assert.deepEqual(await work.page.locator(".editor-rows > div").allTextContents(), typed.split("\n"));
  await keyboard.press("Control+a");
  await keyboard.press("Tab");
  assert.equal(await work.code.inputValue(), typed.replace(/^/gm, "    "));
  await keyboard.press("Shift+Tab");
  assert.equal(await work.code.inputValue(), typed);

  await keyboard.press("Control+a");
  await keyboard.press("Delete");
  await work.edit("sum.c", RIGHT);
  await work.button("hello.c").click();
  await work.code.press("Control+z");
  assert.equal(await work.code.inputValue(), typed);
  await keyboard.press("Escape");
  await keyboard.press("Tab");
  assert.equal(await work.page.locator(":focus").textContent(), "New file");
});

test("the caret's text lies exactly over the coloured one, after a tab too", async (t) => {
  const work = await site.open(t);
  await work.code.fill("\tx =\tint;");
  const { x, y, height } = await work.page.locator(".editor-rows .keyword").boundingBox();
  await work.page.mouse.click(x + 1, y + height / 2);
  assert.equal(await work.code.evaluate((area) => area.selectionStart), 5);
});

test("an edit keeps a file's line ends, and never damages an old encoding", async (t) => {
  const work = await site.open(t);
  await work.drop({ "sum.c": RIGHT.replaceAll("\n", "\r\n"), "hello.c": Buffer.from("/* caf\xe9 */\n", "latin1") });
  await work.shows("2 / 3");
  await work.edit("sum.c", `${RIGHT}\n`);
  await work.button("hello.c").click();
  assert.equal(await work.code.isEditable(), false);
  await work.button("Convert from Windows-1252").click();
  await work.page.locator(".editor-rows").getByText("café").waitFor();
  assert.deepEqual(await work.archive(), { "LAB/hello.c": "/* caf\xc3\xa9 */\n", "LAB/sum.c": `${RIGHT}\n`.replaceAll("\n", "\r\n") });
});

test("a finding jumps to its line, whose mark follows it until it is edited", async (t) => {
  const work = await site.open(t);
  const wrong = `${"\n".repeat(80)}${RIGHT.replace("total + i", "totl + i")}`;
  await work.edit("sum.c", wrong);
  await work.edit("hello.c", HELLO);
  await work.check("1 / 3");
  assert.deepEqual(await work.page.locator(".chip").allTextContents(), ["✘ sum 0 / 2", "✔ hello 1 / 1"]);
  const link = work.page.locator(".report").getByRole("link", { name: "line 88" }).first();
  await link.click();
  const marked = work.page.locator(".editor-rows .at-fault");
  assert.equal(await caretLine(work), 88);
  assert.match(await marked.textContent(), /totl/);
  assert.match(await work.page.locator(".editor-footer").textContent(), /totl/);
  assert.ok((await marked.boundingBox()).y < 800);

  await work.code.fill(`\n\n${wrong}`);
  await work.page.getByText("Your files have changed since this result").waitFor();
  await link.click();
  assert.equal(await caretLine(work), 90);
  await work.page.keyboard.type("x");
  assert.equal(await marked.count(), 0);
  await work.code.fill(wrong);
  await work.shows("1 / 3");
});

test("a student plays turn by turn, under one seed, to a crash or to the end", async (t) => {
  const work = await site.open(t);
  const { page } = work;
  const screen = page.locator(".run-output");
  await work.edit("hello.c", GAME);
  await work.pane("run");
  await work.button("▶ Start").click();
  await page.locator(".run-line:focus").waitFor();
  const opening = await screen.textContent();
  assert.match(opening, /^<b> drew \d+\n$/);
  await page.keyboard.type("3\n4\n0\n");
  await page.locator(".run-ending").getByText(/line 8.*zero/).waitFor();
  assert.equal(await screen.textContent(), `${opening}3\n= 4\n4\n= 3\n0\n`);

  await work.code.fill(GAME.replace("12 / n", "12 + n"));
  await work.button("Same input again").click();
  await screen.getByText("= 12").waitFor();
  await work.button("End the input").click();
  await page.getByText("ended, with status 7").waitFor();
  assert.equal(await screen.textContent(), `${opening}3\n= 15\n4\n= 16\n0\n= 12\n^D\n`);

  await page.getByLabel("Arguments").fill("'a b'");
  await page.keyboard.press("Enter");
  await screen.getByText("a b drew").waitFor();
  await work.code.fill('#include <stdio.h>\nint main(void) { int i; for (i = 0; i < 300000; i++) puts("flood"); }');
  await work.button("▶ Start").click();
  await page.locator(".run-ending .problem").waitFor();
  assert.ok((await screen.textContent()).length < 20_000);
});

test("a failed check starts a run with its input, typed or piped", async (t) => {
  const work = await site.open(t);
  await work.edit("sum.c", SHORT);
  await work.check("0 / 3");
  for (const [check, shown] of [["Adds up to 3", /^3\n3\n$/], ["Adds up to 4", /^4\n6\n$/]]) {
    await work.pane("result");
    await work.page.locator(".check", { hasText: check }).getByText("Run with this input").click();
    await work.page.locator(".run-output", { hasText: shown }).waitFor();
  }
});

test("on a French phone, every pane fits, and a student's markup is text", async (t) => {
  const work = await site.open(t, { locale: "fr-CH", viewport: { width: 360, height: 640 }, colorScheme: "dark", hasTouch: true });
  await work.pane("code");
  await work.edit("sum.c", `/* ${MARKUP} */\n${RIGHT.replace("total + i", "totl + i")}`);
  await work.button("Vérifier").click();
  await work.shows("0 / 3");
  await work.page.getByRole("link", { name: "ligne 9" }).first().click();
  assert.match(await work.page.locator(".at-fault:visible").textContent(), /totl/);
  for (const pane of ["statement", "result", "run", "files", "history", "code"]) {
    await work.pane(pane);
    assert.equal(await overflows(work.page), false);
    assert.ok(await work.page.locator(".pane:visible").evaluate((one) => one.scrollWidth <= one.clientWidth), pane);
  }
  assert.equal(await work.page.locator("img").count(), 0);
});

test("without scripts, a form still checks files", async (t) => {
  const { page } = await site.open(t, { javaScriptEnabled: false });
  await page.locator("input[name=work]").setInputFiles(`${site.folder("plain", { "sum.c": RIGHT })}/sum.c`);
  await page.getByRole("button", { name: "Check" }).click();
  await page.getByText("Received: sum.c").waitFor();
  assert.match(await page.locator("body").textContent(), /2 \/ 3[^]*hello\.c is missing/);
});
