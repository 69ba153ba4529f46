// Drives the Details page in Chromium: node page.mjs CHROMIUM URL [SHOTS]
// It prints "ready" when the test should stop the server named postgres.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [executablePath, url, shots] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
const page = await browser.newPage({ viewport: { width: 1040, height: 760 }, permissions: ["clipboard-read", "clipboard-write"] });
const faults = [];
let loads = 0;
page.on("load", () => loads++);
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
await page.goto(url);

const card = (name) => page.locator(".server", { has: page.locator("summary b", { hasText: name }) });
const colour = async (name) => {
  const css = await card(name).locator("> summary .mark").evaluate((mark) => getComputedStyle(mark).color);
  const [red, green] = css.match(/\d+/g).map(Number);
  return red > 2 * green ? "red" : green > 2 * red ? "green" : css;
};
await card("postgres").getByText("3 tools").first().waitFor();
assert.equal(await colour("postgres"), "green");

// By keyboard alone: open a card, then its tools.
await card("notes").locator("> summary").focus();
for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
const hostile = card("notes").getByText("<img src=x onerror=alert(1)>", { exact: true });
await hostile.waitFor();
assert.equal(await page.locator(".server img, .server script").count(), 0);

console.log("ready");
await card("postgres").getByText("connection refused").first().waitFor();
assert.equal(await colour("postgres"), "red");
assert.match(await page.locator(".server").first().innerText(), /postgres/);
assert.ok(await hostile.isVisible(), "an update closed what the user had opened");
assert.equal(await page.evaluate(() => document.activeElement.dataset.name), "tools-title");

await card("postgres").getByRole("button", { name: "Copy report" }).click();
await page.getByRole("button", { name: "Copied" }).waitFor();
assert.match(await page.evaluate(() => navigator.clipboard.readText()), /state: dead \(refused\)/);
await page.getByRole("button", { name: "Refresh now" }).click();
await card("notes").locator("ins", { hasText: "added_later" }).waitFor();

const backgrounds = new Set();
for (const [name, colorScheme, width] of [["light", "light", 1040], ["dark", "dark", 1040], ["narrow", "light", 360]]) {
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width, height: 760 });
  backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} scrolls sideways`);
  if (shots) await page.screenshot({ path: `${shots}/page-${name}.png`, fullPage: true });
}
assert.equal(backgrounds.size, 2);
assert.deepEqual({ loads, faults }, { loads: 1, faults: [] });

console.log("done");
await page.getByRole("alert").waitFor();
await browser.close();
