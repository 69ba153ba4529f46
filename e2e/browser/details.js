// details_test.go runs this with the file that a click on Details has handed to the system's opener.
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openTab } from "./tab.js";

test("the file leads to a live page whose buttons work", async (t) => {
  const tab = await openTab(t, "about:blank");
  tab.page.goto(pathToFileURL(process.env.OPENED).href).catch(() => {}); // the redirect may cut this navigation short
  await tab.page.waitForSelector(".name");
  const card = await tab.openCard("server-000");
  await tab.click(`${card} [name=mute]`);
  await tab.shows(`${card} [name=unmute]`, /./);
});
