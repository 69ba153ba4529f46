// HISTORY is the week that page_history_test.go wrote, and NIGHT the time at which postgres failed in it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startServers, tool } from "./servers.js";
import { openTab } from "./tab.js";
import { User } from "./user.js";

const minutesIntoTheNight = (minutes) => new Date(Date.parse(process.env.NIGHT) + minutes * 60_000).toTimeString().slice(0, 5);

async function openAfterAWeek(t) {
  const [user, add] = [new User(t), await startServers(t)];
  const withTools = (count) => add({ tools: Array.from({ length: count }, (_, i) => tool(`tool_${i}`)) });
  const deploy = { command: user.write("bin/deploy-mcp", "#!/bin/sh\n", 0o600) };
  const [docs, github] = [withTools(4), withTools(26)];
  user.write(".local/state/mcptray/history.db", readFileSync(process.env.HISTORY), 0o600);
  user.writeServers({ deploy, docs, github, postgres: withTools(3), search: withTools(57), tracker: withTools(12) });
  user.writeServers({ docs, github }, ".claude.json");
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /5 of 6/);
  return [tab, user];
}

test("last night's failure has its true times, and a flapping server keeps its tool changes", async (t) => {
  const [tab] = await openAfterAWeek(t);
  const [failed, back] = [minutesIntoTheNight(0), minutesIntoTheNight(7)];
  await tab.shows(".legend", /half hour: ok warn dead not checked unknown$/);
  await tab.inspect("week", { fullPage: true });
  const tooltips = await tab.page.$$eval(`${await tab.card("postgres")} summary rect.dead`, (cells) => cells.map((one) => one.textContent));
  assert.match(tooltips.join("|"), new RegExp(`^dead [^|]*${failed} – [^|]*${back} \\(7 min\\)$`));

  await tab.click(".glance a");
  await tab.shows(".events li", new RegExp(`^${failed} ✖ postgres dead: connection refused back at .*${back}, after 7 min$`));
  await tab.inspect("night");
  await tab.click(".events .changed + a");
  await tab.shows(".pointed [data-key=state-changes]", /and \d+ earlier$/);
  await tab.shows(".pointed .tool-changes", /2 → 57 tools added: index_1 .* index_40 and 15 more$/);
  await tab.inspect("flapping");
});

test("the timeline opens its folded failures, and has only the chosen client's", async (t) => {
  const [tab] = await openAfterAWeek(t);
  await tab.click("nav [href='#timeline']");
  await tab.click(".folded summary");
  await tab.shows(".folded .event", /search dead: connection refused back at .* after 60 s$/);
  await tab.shows(".event", /docs dead: connection refused Cursor back at .* after 2 h 29 min$/);
  await tab.inspect("folded");
  await tab.page.select("[name=client]", "claude-code");
  assert.deepEqual(await tab.texts(".event"), []);
});

test("an open page follows a change of language", async (t) => {
  const [tab, user] = await openAfterAWeek(t);
  user.write(".config/mcptray/config.yaml", "language: ru\n");
  await tab.page.waitForSelector("html[lang=ru]");
  await tab.shows("h1", /5 из 6/);
  await tab.shows("[name=open-config]", /^Открыть файл настроек$/);
  await tab.inspect("russian");
  await user.startClient();
  await tab.click("nav [href='#clients']");
  await tab.shows(".window", /Неизвестно docs github$/);
  await tab.inspect("russian-windows");
  await tab.fitsAPhone(/deploy|docs/);
  await tab.inspect("russian-narrow");
});
