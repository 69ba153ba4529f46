// Uses DeepSeek Harness's page as its user would. Each line of input is a JSON array: an action and its arguments.
// Each line of output is the action's result, as JSON.
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

const browser = await puppeteer.launch({ executablePath: process.env.BROWSER, args: ["--no-sandbox", "--disable-gpu"] });
const page = await browser.newPage();
page.setDefaultTimeout(90_000);
await page.setViewport({ width: 1100, height: 640 });
page.on("pageerror", (error) => {
  throw error;
});

const button = (label) => page.locator(`button::-p-text(${label})`);

const actions = {
  async begin(address) {
    await page.goto(address);
    for (const label of ["Continue", "Choose workspace"]) await button(label).click();
    await page.locator('::-p-aria([name="Open"][role="button"])').click();
  },
  async say(text) {
    await page.locator("textarea:not([readonly], [disabled])").click();
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  },
  focus: () => page.focus(".mcptray > button"),
  press: (key) => page.keyboard.press(key),
  theme: (value) => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]),
  resize: (width) => page.setViewport({ width, height: 640 }),
  picture: (path) => page.screenshot({ path }).then(() => ""),
  // One line: the dot, what has the focus, and the popover if it is open.
  look: () =>
    page.evaluate(() => {
      const popover = document.querySelector(".mcptray-popover:popover-open");
      const words = [`dot=${document.querySelector(".mcptray > button .mcptray-dot")?.dataset.state}`];
      words.push(`focus=${document.activeElement.matches(".mcptray button") ? document.activeElement.innerText : ""}`);
      if (!popover) return `${words.join(" ")} closed`;
      const { left, right, bottom } = popover.getBoundingClientRect();
      const red = Number(/\d+/.exec(getComputedStyle(popover).backgroundColor));
      words.push(red < 128 ? "dark" : "light", left >= 0 && right <= innerWidth && bottom <= innerHeight ? "fits" : "overflows");
      return `${words.join(" ")} ${popover.innerText}`.replace(/\s+/g, " ");
    }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, ...args] = JSON.parse(line);
  console.log(JSON.stringify((await actions[action](...args)) ?? ""));
}
await browser.close();
