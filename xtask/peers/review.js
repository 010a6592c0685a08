// Works a review page in Chromium as a user would, and prints what it saw as JSON.
// Usage: node review.js PAGE LARGE_PAGE, with playwright-core on NODE_PATH.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const [small, large] = process.argv.slice(2).map((file) => pathToFileURL(file).href);

const ids = (page) => page.locator("#rows .id").allTextContents();
const row = (page, id) => page.locator("#rows tr", { has: page.getByText(id, { exact: true }) });
const totals = (page) => page.locator("#ship p, #edit p").allTextContents();
const values = (page, names) => Promise.all(names.map((name) => page.inputValue(`#${name}`)));
const style = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);

async function type(page, text) {
  await page.locator("#limit").blur();
  await page.locator("#limit").selectText();
  await page.keyboard.type(text);
}

// Each gets the small page, newly opened.
const scenes = {
  async threshold(page) {
    const look = async () => [await page.inputValue("#limit"), ...(await totals(page))];
    const opened = await look();
    await type(page, "13,3");
    const typed = await look();
    await type(page, "150");
    const refused = [await page.isVisible("#refused"), ...(await totals(page))];
    await page.locator("#threshold").press("End");
    await page.selectOption("#show", "edit");
    return { opened, typed, refused, never: await ids(page) };
  },

  async findings(page) {
    const marks = (id) => row(page, id).locator("mark").allTextContents();
    const seen = {
      first: (await ids(page)).slice(0, 4),
      places: await marks("held"),
      message: await row(page, "held").locator(".finding.error").textContent(),
      risk: await row(page, "held").locator(".risk").textContent(),
      labels: await page.locator("#rows .blank").allTextContents(),
    };
    await page.selectOption("#check", "numbers");
    seen.filtered = await ids(page);
    await page.click("#found [value=empty]");
    seen.clicked = await ids(page);
    await page.click("#found [value=empty]");
    await page.fill("#search", "markup");
    seen.markup = await page.locator("#rows .text").first().textContent();
    seen.injected = await page.locator("#rows script, #rows img").count();
    return seen;
  },

  async search(page) {
    const found = [];
    for (const query of ["10 km", "silbentrennung", "don't", "größe", "GRÖSSE ", "bold word"]) {
      await page.fill("#search", query);
      found.push((await ids(page)).join());
    }
    await page.fill("#search", "12");
    return { found, first: (await ids(page))[0] };
  },

  async direction(page) {
    await page.selectOption("#pair", "en-ar");
    const texts = page.locator("#rows .text");
    const tag = page.locator("#rows .text[lang=ar] code").first();
    const [whole, first] = [await texts.last().boundingBox(), await tag.boundingBox()];
    return {
      sides: [await style(texts.first(), "direction"), await style(texts.last(), "direction")],
      tag: [await style(tag, "direction"), Math.abs(whole.x + whole.width - first.x - first.width) < 1],
    };
  },

  async history(page) {
    await type(page, "42.5");
    await page.selectOption("#show", "edit");
    await page.selectOption("#order", "job");
    await page.fill("#search", "sentence");
    await page.click("#next");
    const look = async () => [
      ...(await values(page, ["limit", "threshold", "show", "order", "search"])),
      await page.textContent("#range"),
      (await ids(page))[0],
    ];
    await page.goto("about:blank");
    await page.goBack();
    const back = await look();
    await page.reload();
    const reloaded = await look();
    await page.goto(`${small}#threshold=1e9&show=x&order=constructor&page=-3`);
    return { back, reloaded, unfit: await look() };
  },

  async download(page) {
    const save = async () => {
      const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
      return { name: file.suggestedFilename(), text: fs.readFileSync(await file.path(), "utf8") };
    };
    const all = await save();
    await page.selectOption("#show", "edit");
    return { all, edit: await save() };
  },

  async print(page) {
    await page.emulateMedia({ colorScheme: "dark" });
    // A tagged PDF has an element for each row of a table.
    const pdf = (await page.pdf({ format: "A4", tagged: true })).toString("latin1");
    const after = (await ids(page)).length;
    // A4, less the margins.
    await page.setViewportSize({ width: 703, height: 1000 });
    await page.emulateMedia({ media: "print" });
    const mark = page.locator("#rows mark.error").first();
    return {
      rows: pdf.match(/\/S \/TR\b/g)?.length,
      after,
      width: (await page.locator("#rows .text").first().boundingBox()).width,
      mark: [await style(mark, "printColorAdjust"), await style(mark, "textDecorationLine")],
      scheme: await style(page.locator("html"), "colorScheme"),
    };
  },

  async phone(page) {
    await page.setViewportSize({ width: 390, height: 844 });
    await page.selectOption("#order", "job");
    return page.evaluate(() => ({
      width: Math.min(...[...document.querySelectorAll("#rows .text")].map((text) => text.offsetWidth)),
      overflow: document.documentElement.scrollWidth - innerWidth,
    }));
  },

  async dark(page) {
    await page.emulateMedia({ colorScheme: "dark" });
    const brightness = async (name) => Math.max(...(await style(page.locator("body"), name)).match(/\d+/g));
    return (await brightness("backgroundColor")) < 64 && (await brightness("color")) > 192;
  },

  async large(page) {
    const times = {};
    const time = async (name, action) => {
      const start = performance.now();
      await action();
      await page.evaluate(() => new Promise(requestAnimationFrame));
      times[name] = Math.round(performance.now() - start);
    };
    await time("open", () => page.goto(large));
    const elements = await page.evaluate(() => document.querySelectorAll("*").length);
    await time("slider", () => page.fill("#threshold", "35"));
    await time("filter", () => page.selectOption("#show", "edit"));
    await time("first search", () => page.fill("#search", "sentence 9"));
    await time("next search", () => page.fill("#search", "sentence 99998 "));
    return { elements, found: await ids(page), times };
  },
};

async function main() {
  const folders = process.env.PATH.split(path.delimiter);
  const executablePath = BROWSERS.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  if (!executablePath) throw new Error("install Chromium, or put it on PATH");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const seen = { faults: [] };
  try {
    const context = await browser.newContext();
    context.setDefaultTimeout(120_000);
    context.on("weberror", (fault) => seen.faults.push(fault.error().message));
    context.on("console", (message) => message.type() === "error" && seen.faults.push(message.text()));
    context.on("request", (request) => request.url().startsWith("file:") || seen.faults.push(request.url()));
    const page = await context.newPage();
    for (const [name, scene] of Object.entries(scenes)) {
      await page.goto("about:blank");
      await page.setViewportSize({ width: 1280, height: 800 });
      await page.emulateMedia({ media: null, colorScheme: "light" });
      await page.goto(small);
      seen[name] = await scene(page);
    }
  } finally {
    await browser.close();
  }
  console.log(JSON.stringify(seen));
}

main();
