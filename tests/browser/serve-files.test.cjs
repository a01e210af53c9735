// The students' page never loses a file, and its archive holds exactly the student's set.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { randomBytes } = require("node:crypto");
const fs = require("node:fs");
const { test } = require("node:test");
const { RIGHT } = require("./support.cjs");
const { HELLO, SHORT, STARTER, Workspace, serve } = require("./workspace.cjs");

const site = serve("devine", "nombre-secret", `${__dirname}/../../examples/python`);

test("a folder, then one mended file: the archive holds them all, byte for byte", async (t) => {
  const work = await site.open(t);
  const hello = `/* caf\xe9 */\r\n${HELLO}`;
  const junk = { ".vs/cache.bin": Buffer.alloc(9 << 20), "a.out": "\x7fELF", "old.zip": "PK" };
  await work.choose(site.folder("tp", { "sum.c": SHORT, "hello.c": Buffer.from(hello, "latin1"), "notes/é.txt": "mine", ...junk }));
  await work.shows("1 / 3");
  assert.match(await work.notices.textContent(), /Left out.*\.vs\/.*Not opened.*old\.zip/);
  await work.edit("sum.c", RIGHT);
  await work.check("3 / 3");
  assert.doesNotMatch(await work.page.content(), /SECRETTITLE|761995/);
  await work.button("Get the archive to hand in").click();
  assert.deepEqual(await work.page.locator(".file-list .path").allTextContents(), ["hello.c", "notes/é.txt", "sum.c"]);
  assert.deepEqual(await work.archive(), { "LAB/hello.c": hello, "LAB/notes/é.txt": "mine", "LAB/sum.c": RIGHT });
  assert.equal(work.archiveName, "Zoé-Test_LAB.tar.gz");
});

test("a Rust project keeps its manifest and its folders when one file comes again alone", async (t) => {
  const work = await site.open(t, { id: "nombre-secret", prepare: (context) => context.route("**/check/*view=*", () => {}) });
  await work.edit("main.rs", "// typed");
  await work.choose(site.folder("jeu", { "Cargo.toml": "[package]\n", "src/main.rs": "// old", "target/debug/x.d": "" }));
  await work.button("Replace").click();
  await work.says("Received: ");
  await work.drop({ "main.rs": "// new", "solveur.rs": "// bonus" });
  await work.button("Replace").click();
  await work.says("src/bin/solveur.rs");
  assert.deepEqual(await work.archive(), { "Cargo.toml": "[package]\n", "src/bin/solveur.rs": "// bonus", "src/main.rs": "// new" });
});

test("typed code and its mark survive a reload, the other language, Back, and a new token", async (t) => {
  const work = await site.open(t);
  const { page } = work;
  assert.equal(await work.code.inputValue(), STARTER);
  await work.edit("sum.c", RIGHT);
  await work.check("2 / 3");
  await work.edit("hello.c", "");
  await page.keyboard.type("/* é */");
  await page.reload();
  assert.equal(await work.code.inputValue(), "/* é */");
  await page.getByRole("link", { name: "Français" }).click();
  await page.getByText("Périmé").waitFor();
  assert.match(await page.locator(".report").textContent(), /réussi/);
  await work.code.fill("/* deux */");
  await page.goBack();
  assert.equal(await work.code.inputValue(), "/* deux */");

  await page.route("**/check/*view=*", async (route) => route.fulfill({ response: await route.fetch({ url: route.request().url().replace("token=", "token=old") }) }));
  await work.button("Check").click();
  await work.says("address is out of date");
  await page.goto(site.url().replace("token=", "lang=fr&token=old"));
  assert.match(await page.locator("main").textContent(), /périmée[^]*Rien n'est perdu/);
  await page.goto(site.url());
  assert.deepEqual(await work.archive(), { "LAB/hello.c": "/* deux */", "LAB/sum.c": RIGHT });
});

test("a drop asks before it replaces work, and what it replaces can be restored", async (t) => {
  const work = await site.open(t);
  await work.edit("sum.c", SHORT);
  await work.drop({ "SUM.C": RIGHT, "hello.c": HELLO });
  await work.button("Cancel").click();
  await work.drop({ "sum.c": RIGHT, "hello.c": HELLO });
  await work.button("Keep my version").click();
  await work.shows("1 / 3");
  await work.edit("sum.c", `${SHORT}/* never checked */`);
  await work.drop({ "sum.c": RIGHT });
  await work.button("Replace").click();
  await work.shows("3 / 3");

  await work.pane("history");
  const attempt = (mark) => work.page.locator(".attempt-list li", { hasText: mark }).getByRole("button");
  await attempt("Not checked").click();
  await work.says("Your files are those of");
  assert.match(await work.code.inputValue(), /never checked/);
  await attempt("1 / 3").click();
  await work.shows("1 / 3");
  assert.deepEqual(await work.archive(), { "LAB/hello.c": HELLO, "LAB/sum.c": SHORT });
});

test("code that one edit wipes is in History after a reload", async (t) => {
  const work = await site.open(t);
  await work.edit("sum.c", RIGHT);
  await work.page.keyboard.press("Control+A");
  await work.page.keyboard.type("oops");
  await work.pane("history");
  await work.page.locator(".attempt-list li").waitFor();
  await work.page.reload();
  await work.pane("history");
  await work.page.locator(".attempt-list li", { hasText: "Not checked" }).getByRole("button").click();
  await work.says("Your files are those of");
  assert.equal(await work.code.inputValue(), RIGHT);
});

test("code that is deleted a key at a time is in History", async (t) => {
  const work = await site.open(t);
  await work.edit("sum.c", RIGHT);
  await work.page.keyboard.press("Control+End");
  for (let count = 0; count < 0.6 * RIGHT.length; count++) await work.page.keyboard.press("Backspace");
  await work.pane("history");
  await work.page.locator(".attempt-list li").last().getByRole("button").click();
  await work.says("Your files are those of");
  assert.equal(await work.code.inputValue(), RIGHT);
});

test("the page says so when it cannot store History", async (t) => {
  const refuse = () => {
    IDBObjectStore.prototype.add = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const work = await site.open(t, { prepare: (context) => context.addInitScript(refuse) });
  await work.edit("sum.c", RIGHT);
  await work.page.keyboard.press("Control+A");
  await work.page.keyboard.type("x");
  await work.says("cannot store History");
});

test("a known folder stays, though its file has a namesake at the top", async (t) => {
  const rust = await site.open(t, { id: "nombre-secret", prepare: (context) => context.route("**/check/*view=*", () => {}) });
  await rust.drop({ "extra.rs": "// extra" });
  await rust.says("Received: extra.rs");
  await rust.choose(site.folder("src", { "extra.rs": "// extra" }));
  await rust.says("Received: src/extra.rs");
});

test("the question names a file that comes from another folder", async (t) => {
  const work = await site.open(t);
  await work.edit("sum.c", RIGHT);
  await work.choose(site.folder("backup", { "hello.c": HELLO, "old/sum.c": SHORT }));
  await work.page.locator("dialog").getByText("another folder: old/sum.c").waitFor();
});

test("two tabs share the set, and clearing it leaves nothing in either", async (t) => {
  const one = await site.open(t);
  const two = new Workspace(await one.page.context().newPage());
  await two.page.goto(site.url());
  await one.edit("sum.c", `${RIGHT}/* MINE */`);
  await two.edit("hello.c", HELLO);
  await two.page.waitForFunction(() => Object.values(localStorage).join().includes("MINE"));
  await two.check("3 / 3");
  assert.deepEqual(Object.keys(await one.archive()), ["LAB/hello.c", "LAB/sum.c"]);

  await one.button("Erase my work from this browser").click();
  await Promise.all([one.page.waitForEvent("load"), two.page.waitForEvent("load"), one.button("Erase this assignment").click()]);
  assert.equal(await two.code.inputValue(), STARTER);
  assert.doesNotMatch(JSON.stringify(await one.page.context().storageState({ indexedDB: true })), /MINE|Zoé/);
});

test("a browser that cannot store a file says so, and the file is still handed in", async (t) => {
  const refuse = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const work = await site.open(t, { prepare: (context) => context.addInitScript(refuse) });
  await work.edit("sum.c", RIGHT);
  await work.says("cannot store sum.c");
  assert.deepEqual(await work.archive(), { "LAB/sum.c": RIGHT });
});

test("a file dropped during a check is checked next, and the earlier mark is never its own", async (t) => {
  const work = await site.open(t);
  const held = [];
  await work.page.route("**/check/*view=*", (route) => held.push(route));
  await work.page.route("**/place*", (route) => route.fulfill({ body: "You are number 3 in the queue." }));
  await work.drop({ "sum.c": RIGHT });
  await work.page.getByText("You are number 3").waitFor();
  await work.drop({ "hello.c": HELLO });
  await work.says("Received: hello.c");
  await Promise.all([work.page.waitForRequest("**/check/*view=*"), held[0].continue()]);
  assert.match(await work.page.locator(".summary").textContent(), /2 \/ 3Out of date/);
  await work.page.unroute("**/place*");
  await held[1].continue();
  await work.shows("3 / 3");
});

test("whatever is dropped on a phone, the answer is on screen, names it and says what to do", async (t) => {
  const work = await site.open(t, { viewport: { width: 360, height: 640 } });
  for (const [files, words] of [
    [{ "tp.rar": "Rar!\x1a\x07" }, /tp\.rar is a rar archive.*Expected: sum\.c, hello\.c/],
    [{ "sum.c": 2 << 20 }, /sum\.c is over the limit of 1 MiB.*Expected/],
    [{ "big.7z": 9 << 20 }, /big\.7z is over the limit of 8 MiB\. Unpack it/],
    [{ "sheet.pdf": "%PDF", "sum.exe": "MZ" }, /not source code: sheet\.pdf, sum\.exe.*Expected/],
  ]) {
    await work.drop(files);
    const notice = work.page.locator(".notice.bad", { hasText: words });
    const { y, height } = await notice.boundingBox();
    assert.ok(y >= 0 && y + height <= 640);
    assert.doesNotMatch(await notice.textContent(), /teacher/);
  }
  assert.deepEqual(await work.archive(), { "LAB/sum.c": STARTER });
  assert.match(await work.page.locator("[data-pane=files] .to-do").textContent(), /It lacks.*hello\.c is missing/);
});

test("a misnamed file is renamed in one click", async (t) => {
  const work = await site.open(t);
  await work.choose(site.folder("solution", { "hello/Source.c": HELLO, "main.c": RIGHT }));
  await work.shows("0 / 3");
  await work.says(/No exercise reads .*main\.c/);
  const rename = (from, to) => work.page.locator("[data-pane=result] .to-do li", { hasText: from }).getByText(`Rename to ${to}`).click();
  await rename("hello/Source.c", "hello.c");
  await work.shows("1 / 3");
  await rename("main.c", "sum.c");
  await work.shows("3 / 3");

  await work.pane("files");
  await work.button("Rename hello.c").click();
  for (const [name, words] of [["SUM.c", "You already have sum.c"], ["../x.c", "cannot have this name"], ["x.bak", "cannot have this name"]]) {
    await work.page.getByLabel("The file's name").fill(name);
    await work.page.keyboard.press("Enter");
    await work.page.getByText(words).waitFor();
  }
  await work.page.keyboard.press("Escape");
  await work.button("Remove hello.c").click();
  await work.button("Remove").click();
  await work.page.locator(".file-tabs .absent").waitFor();
  assert.deepEqual(await work.archive(), { "LAB/sum.c": RIGHT });
});

test("a downloaded copy is not taken for a module of the program", async (t) => {
  const work = await site.open(t, { id: "python" });
  await work.drop({ "clock (1).py": "print(1)\n", "clock_tools.py": "HOUR = 3600\n" });
  await work.says("No exercise reads clock (1).py under this name.");
  await work.button("Rename to clock.py").click();
  await work.page.locator('.file-tabs [value="clock (1).py"]').waitFor({ state: "detached" });
  // The check that follows takes the page to its result.
  await work.shows(/^[\d.]+ \/ \d+$/);
  assert.deepEqual(await work.archive(), { "clock.py": "print(1)\n", "clock_tools.py": "HOUR = 3600\n" });
});

test("where any name will do, a .cpp keeps its stem and takes the starter's place", async (t) => {
  const work = await site.open(t, { id: "devine" });
  const source = fs.readFileSync(`${__dirname}/../../reference/devine/devine.c`, "latin1");
  await work.drop({ "Source.cpp": Buffer.from(source, "latin1") });
  await work.button("Rename to Source.c").click();
  await work.shows("20 / 20");
  assert.deepEqual(await work.archive(), { "Source.c": source });
});

test("a project that is too large only for its builds is taken as a zip or a tar.gz too", async (t) => {
  const deep = `${"long-name-".repeat(12)}/notes.txt`;
  site.folder("large", { "sum.c": RIGHT, "hello.c": HELLO, [deep]: "kept", "x64/Debug/sum.idb": randomBytes(9 << 20) });
  execFileSync("python3", ["-m", "zipfile", "-c", "large.zip", "large"], { cwd: site.course.root });
  execFileSync("tar", ["-czf", "large.tar.gz", "./large"], { cwd: site.course.root });
  for (const name of ["large.zip", "large.tar.gz"]) {
    const work = await site.open(t);
    await work.choose(site.course.path(name));
    await work.shows("3 / 3");
    assert.deepEqual(await work.archive(), { "LAB/hello.c": HELLO, [`LAB/${deep}`]: "kept", "LAB/sum.c": RIGHT });
  }
});
