// The page on which students check their work.
"use strict";

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { Course, MARKUP, RIGHT, launch, open, overflows } = require("./support.cjs");

let course, browser, server;

before(async () => {
  course = new Course();
  server = await course.start("serve", "spec", "--port", "0");
  browser = await launch();
});

after(async () => {
  await browser.close();
  await server.kill();
  course.remove();
});

function shows(page, mark) {
  return page.locator("#report h1 .points").getByText(mark, { exact: true }).waitFor();
}

test("a folder is checked without its clutter, and packed", async (t) => {
  course.write("project/src/sum.c", RIGHT);
  course.write("project/.vs/cache.bin", Buffer.alloc(9 << 20));
  const page = await open(t, browser, server.url);
  await page.getByLabel("Choose a folder").setInputFiles(course.path("project"));
  await shows(page, "5 / 5");
  assert.doesNotMatch(await page.content(), /secret|hidden check|1234/i);
  await page.getByText("Make the archive").click();
  await page.getByLabel("Your name").fill("Zoé Test");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Download" }).click()]);
  assert.equal(download.suggestedFilename(), "Zoé-Test_spec.tar.gz");
});

test("a dropped file is checked, and one too large is refused before it is sent", async (t) => {
  const page = await open(t, browser, server.url);
  const drop = async (text, times) => {
    const dataTransfer = await page.evaluateHandle(([text, times]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text.repeat(times)], "sum.c"));
      return transfer;
    }, [text, times]);
    await page.locator("#drop").dispatchEvent("drop", { dataTransfer });
  };
  await drop(RIGHT, 1);
  await shows(page, "5 / 5");
  await drop("x", 9 << 20);
  await page.getByText("over the limit of 8 MiB").waitFor();
});

test("on a French phone, pasted code gets its faulty line, as text", async (t) => {
  const context = await browser.newContext({ locale: "fr-CH", viewport: { width: 360, height: 700 } });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(server.url);
  await page.getByText("coller votre code").first().click();
  await page.locator("textarea").fill(`/* ${MARKUP} */\n${RIGHT.replace("total + i", "totl + i")}`);
  await page.getByRole("button", { name: "Vérifier" }).click();
  await shows(page, "0 / 5");
  assert.match(await page.locator(".faulty").textContent(), /totl/);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await overflows(page), false);
});

test("a student who waits sees their place", async (t) => {
  const page = await open(t, browser, server.url);
  // The queue's order has its own tests. Here the answer is held back, as behind a queue.
  await page.route("**/check/**", () => {});
  await page.route("**/place*", (route) => route.fulfill({ body: "You are number 3 in the queue." }));
  await page.getByLabel("Choose files").setInputFiles({ name: "sum.c", mimeType: "text/plain", buffer: Buffer.from(RIGHT) });
  await page.getByText("You are number 3").waitFor();
  assert.ok(await page.getByRole("button", { name: "Check" }).isDisabled());
});
