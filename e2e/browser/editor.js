// Opens the VS Code at an address, and acts on each line of input: a command of its palette, then what to pick, parted by " | ".
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const [executablePath, address] = process.argv.slice(2);
const browser = await puppeteer.launch({ executablePath, args: ["--no-sandbox", "--disable-gpu"] });
const page = await browser.newPage();
page.setDefaultTimeout(90_000);

const list = ".quick-input-widget:not([style*='display: none'])";

// The workbench fills in by degrees, so the text is typed anew until the list has it.
async function pick(text, begin) {
  const isFocused = (selector, wanted) => document.querySelector(`${selector} .monaco-list-row.focused`)?.textContent.startsWith(wanted);
  for (let attempt = 0; attempt < 30; attempt++) {
    await begin();
    await page.keyboard.type(text);
    if (await page.waitForFunction(isFocused, { timeout: 3000 }, list, text).catch(() => false)) return page.keyboard.press("Enter");
  }
  throw new Error(`no "${text}" in: ${await page.evaluate(() => document.body.innerText)}`);
}

async function openPalette() {
  await page.keyboard.press("Escape");
  await page.keyboard.press("F1");
  await page.waitForSelector(`${list} input:focus`, { timeout: 3000 }).catch(() => {});
}

const selectTyped = () => page.$eval(".quick-input-widget input[type=text]", (input) => input.select());

async function run([command, ...choices]) {
  await pick(command, openPalette);
  for (const choice of choices) await pick(choice, selectTyped);
}

// Until its extension host is up, VS Code drops a start in silence. So this one is repeated until the list says that the server runs.
async function awaitRunning(steps) {
  const [command, server] = steps;
  const rowOf = (selector, name) => [...document.querySelectorAll(`${selector} .monaco-list-row`)]
    .map((row) => row.textContent).find((text) => text.startsWith(name));
  for (;;) {
    await sleep(2000);
    await run([command]);
    const row = await (await page.waitForFunction(rowOf, {}, list, server)).jsonValue();
    await page.keyboard.press("Escape");
    if (row.includes("Running")) return;
    if (!row.includes("Starting")) await run(steps);
  }
}

await page.goto(address);
await page.waitForSelector(".monaco-workbench .statusbar-item");
let done = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const steps = line.split(" | ");
  await run(steps);
  if (steps.at(-1) === "Start Server") await awaitRunning(steps);
  console.log(`done ${++done}: ${line}`);
}
await browser.close();
