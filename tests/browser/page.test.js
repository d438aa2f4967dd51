import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { MARKUP, startServer } from "./server.js";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
const server = await startServer();
after(() => Promise.all([browser.close(), server.stop()]));

const ENTRY = "entry?first=金を借りる&second=返す";
const VIEWS = ["", "event?q=金を借りる", "event?q=金を借りる&show=graph", ENTRY, "noun?q=金", "frames?q=積む", "text"];

const drawn = (page) => page.locator('main[aria-busy="false"]').waitFor();

/** Opens a view. The test fails if the page reports an error, or asks anything of another address. */
async function open(t, view, options = {}) {
  const page = await browser.newPage({ locale: "en-US", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.route(
    (url) => !url.href.startsWith(server.url),
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${server.url}#/${view}`);
  await drawn(page);
  return page;
}

const titles = (page, role) => page.locator(`.panel.${role} .title`).allTextContents();
const heading = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();

test("the keyboard alone searches, completes and opens an entry", async (t) => {
  const page = await open(t, "");
  await page.keyboard.press("/");
  await page.keyboard.insertText("金を");
  await page.getByRole("option").first().waitFor();
  assert.deepEqual(await page.getByRole("option").allTextContents(), ["金を借りる", "金を貯める"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await heading(page, "金を借りる");
  assert.deepEqual(await titles(page, "before"), ["財布を落とす"]);
  assert.deepEqual(await titles(page, "after"), ["家を建てる", "返す"]);
  for (let presses = 0; (await page.locator(".pattern:focus").count()) === 0; presses++) {
    assert.ok(presses < 30, "Tab reaches an entry");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await heading(page, /財布を落とす.*金を借りる/);
});

test("filters are in the link, and Back undoes them", async (t) => {
  const page = await open(t, "event?q=金を借りる");
  await page.getByRole("link", { name: "purpose" }).click();
  await page.locator("#relation-purpose[aria-current]:focus").waitFor();
  await page.reload();
  await drawn(page);
  assert.deepEqual(await titles(page, "after"), ["家を建てる"]);
  await page.goBack();
  await page.locator("#relation-all[aria-current]").waitFor();
  assert.deepEqual(await titles(page, "after"), ["家を建てる", "返す"]);
});

test("an answer from a near event says so, and no answer brings suggestions", async (t) => {
  const near = await open(t, "event?q=銀行で金を借りました");
  assert.match(await near.locator(".after .source").textContent(), /金を借りる.*fewer arguments/);
  const none = await open(t, "event?q=財布を磨く");
  await none.getByRole("link", { name: "財布を落とす" }).click();
  await heading(none, "財布を落とす");
});

test("the graph can be walked, and remembers the path", async (t) => {
  const page = await open(t, "event?q=金を借りる&show=graph");
  await page.locator(".edge").nth(2).waitFor({ state: "attached" });
  await page.locator("a.node", { hasText: "家を建てる" }).click();
  await page.locator("a.node", { hasText: "引っ越す" }).waitFor();
  await page.locator(".trail").getByRole("link", { name: "金を借りる" }).click();
  await page.locator(".centre", { hasText: "金を借りる" }).waitFor();
});

test("an entry has a line for each shared slot, and its sentences are marked", async (t) => {
  const page = await open(t, ENTRY);
  const { entry } = await (await fetch(`${server.url}api/${ENTRY}`)).json();
  await page.locator("path.link").first().waitFor({ state: "attached" });
  assert.equal(await page.locator("path.link").count(), entry.shared.split(" ").length);
  const sentence = page.locator(".sentences li", { hasText: "友達" });
  assert.deepEqual(await sentence.locator("mark.first").allTextContents(), ["金", "借りて"]);
  assert.deepEqual(await sentence.locator("mark.second").allTextContents(), ["返した"]);
});

test("markup in the corpus, a query or pasted text stays text", async (t) => {
  const markup = encodeURIComponent(MARKUP);
  for (const view of [ENTRY, `event?q=${markup}`, `frames?q=${markup}`, `text?text=${markup}`]) {
    const page = await open(t, view);
    assert.ok((await page.locator("main").textContent()).includes(MARKUP), view);
    assert.equal(await page.locator("main img, main script").count(), 0);
    assert.notEqual(await page.title(), "run");
  }
});

test("a slot's nouns have bars, the longest first", async (t) => {
  const page = await open(t, "frames?q=積む");
  const bars = page.locator(".bars").first().locator(".bar");
  const shares = await bars.evaluateAll((all) => all.map((bar) => Number(bar.style.getPropertyValue("--share"))));
  assert.ok(shares.length > 1 && shares[0] === 1);
  assert.deepEqual(
    shares,
    shares.toSorted((a, b) => b - a),
  );
});

test("pasted text shows dependencies and omitted arguments", async (t) => {
  const page = await open(t, "text");
  await page.getByRole("textbox", { name: /Paste/ }).fill("兄はパンを買って、公園で食べた。");
  await page.getByRole("button", { name: "Analyse" }).click();
  await page.locator(".bunsetsu", { hasText: "公園で" }).waitFor();
  await page.locator(".tree path").nth(3).waitFor({ state: "attached" });
  await page.locator(".omitted", { hasText: "パン" }).focus();
  assert.deepEqual(await page.locator(".antecedent").allTextContents(), ["パンを"]);
});

test("labels follow the browser's language, and a choice is kept", async (t) => {
  const page = await open(t, "event?q=金を借りる", { locale: "ja-JP" });
  await page.getByRole("heading", { name: "その後に" }).waitFor();
  await page.getByRole("button", { name: "English" }).click();
  await page.reload();
  await page.getByRole("heading", { name: "After" }).waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
});

test("every view fits a phone", async (t) => {
  const page = await open(t, "", { viewport: { width: 360, height: 740 } });
  for (const view of VIEWS) {
    await page.goto(`${server.url}#/${view}`);
    await page.reload();
    await drawn(page);
    assert.equal(await page.getByRole("alert").count(), 0, view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }
});
