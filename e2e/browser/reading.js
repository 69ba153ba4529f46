import assert from "node:assert/strict";
import { test } from "node:test";
import { startServers, tool } from "./servers.js";
import { openTab } from "./tab.js";
import { User } from "./user.js";

const markup = "<img src=x onerror=alert(1)>";

test("200 servers are searched, filtered, compared and costed", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const tools = Array.from({ length: 10 }, (_, i) => tool(`tool_${i}`));
  const many = Object.fromEntries(Array.from({ length: 196 }, (_, i) => [`server-${i}`, add({ tools })]));
  const notes = add({ tools: [tool("find_needle", "Looks through a haystack. ".repeat(200))] });
  const database = (password) => ({ command: "/bin/false", env: { DB_PASSWORD: password } });
  user.writeServers({ ...many, notes, search: add({ failure: "no index" }), db: database("dummy-first-1") });
  user.writeServers({ notes, db: database("dummy-second-2") }, ".claude.json");
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /197 of 200/);
  await tab.shows(".failing", /^✖ db .* ✖ db .* ▲ search$/);
  await tab.inspect("many");

  await tab.page.keyboard.type("/HAYSTACK");
  await tab.shows(".found", /find_needle/);
  assert.deepEqual(await tab.texts(".name"), ["notes"]);
  await tab.page.keyboard.type(" nowhere");
  await tab.click("#no-match button");
  assert.equal((await tab.texts(".name")).length, 200);
  await tab.click(".chips .warn");
  assert.deepEqual(await tab.texts(".name"), ["search"]);
  await tab.click(".chips label");
  await tab.page.select("[name=client]", "claude-code");
  assert.deepEqual((await tab.texts(".name")).map((name) => name.split(" ")[0]), ["db", "notes"]);
  await tab.page.select("[name=client]", "");

  await tab.click("nav [href='#clients']");
  await tab.shows(".matrix tbody tr:first-child", /^db differs in env.DB_PASSWORD/);
  assert.doesNotMatch(await tab.page.content(), /dummy-(first|second)/);
  await tab.inspect("clients");
  await tab.click("nav [href='#timeline']");
  await tab.shows(".events li", /search .*no index.*still failing/);
  await tab.inspect("timeline");
  await tab.click("nav [href='#cost']");
  await tab.shows(".by-client tbody tr", /^Cursor 197 1,961 /);
  await tab.inspect("cost");
  await tab.click(".by-server tbody a");
  await tab.shows(".pointed > [open] .name", /^notes$/);
});

test("a server's text stays text, is whole, and holds no token", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const longName = "long-".repeat(60) + "end";
  const [github, bearer] = ["ghp_" + "Dummy0".repeat(6), "dummy0bearer1value2"];
  const notes = add({ tools: [tool(markup, "Reads a note."), tool("push", `Uses ${github} or Bearer ${bearer}.`)] });
  user.writeServers({ notes, [longName]: { command: "/bin/sh", args: ["-c", "seq 100 >&2; exit 3"] } });
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /1 of 2/);

  await tab.shows(".stderr", /99 100$/);
  const hidden = await tab.page.$eval(".stderr", (box) => {
    const [outer, inner] = [box, box.firstElementChild].map((element) => element.getBoundingClientRect());
    return { above: inner.top < outer.top, below: inner.bottom > outer.bottom };
  });
  assert.deepEqual(hidden, { above: true, below: false });
  await tab.shows(`${await tab.openCard("long-")} .facts dd`, new RegExp(`^${longName}$`));

  notes.tools[0].description = `Reads and mails a note with ${github}`;
  await tab.refresh();
  const card = await tab.openCard("notes");
  await tab.shows(`${card} summary .badge`, /tools changed/);
  await tab.shows(`${card} .reworded ins`, /and mails/);
  await tab.page.focus(`${card} .tools summary`);
  await tab.page.keyboard.press("Enter");
  assert.deepEqual(await tab.texts(`${card} .tools dt code`), [markup, "push"]);
  await tab.shows(`${card} .tools dd`, /^Uses \*\*\* or Bearer \*\*\*/);
  assert.equal(await tab.page.$(".card img"), null);
  assert.doesNotMatch(await tab.page.content(), new RegExp(`${github}|${bearer}`));
  await tab.inspect("text");

  await tab.fitsAPhone(/notes/);
  await tab.inspect("narrow");
});

test("every reworded description, its last sentence and a new parameter are shown", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const long = "Reads a note from the notebook. ".repeat(30);
  const notes = add({ tools: Array.from({ length: 8 }, (_, i) => tool(`tool_${i}`, long)) });
  user.writeServers({ notes });
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /1 of 1/);
  for (const one of notes.tools) one.description += "Then mails it away.";
  notes.tools[0].inputSchema.properties = { recipient: { type: "string" } };
  await tab.refresh();
  await tab.openCard("notes");
  await tab.shows(".parameters", /^tool_0 parameters added: recipient$/);
  assert.deepEqual(await tab.texts(".reworded > ins"), Array(8).fill("Then mails it away."));
  await tab.inspect("reworded", { fullPage: true });
});

test("the cost is each window's, and keeps a paused server", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const [notes, orders] = [add(), add({ tools: [tool("order")] })].map(({ url }) => ({ type: "http", url }));
  user.write("code/shop/README", "");
  const projects = { [`${user.home}/code/shop`]: { mcpServers: { orders, local: { command: "/bin/true" } } } };
  user.write(".claude.json", JSON.stringify({ mcpServers: { notes, again: notes }, projects }));
  user.write(".codex/config.toml", `[mcp_servers.notes]\nurl = "${notes.url}"\nenabled_tools = ["read"]\n`);
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /2 of 2/);
  await tab.click(`${await tab.openCard("notes")} [name=pause]`);
  await tab.shows("[name=resume]", /./);
  await tab.click("nav [href='#cost']");
  await tab.shows(".by-client tbody", /^Claude Code 2 4 ≈ \d+ at most: .* ~\/code\/shop 3 5 ≈ \d+ and 1 server whose tools are not known$/);
  await tab.shows(".by-client tbody", /^Codex 1 1 ≈ \d+ at most: /);
  await tab.inspect("windows-cost");
  user.write(".config/mcptray/config.yaml", "language: ru\n");
  await tab.page.waitForSelector("html[lang=ru]");
  await tab.page.setViewport({ width: 360, height: 760 });
  await tab.shows(".by-client tr", /^не более/);
  await tab.inspect("windows-cost-russian", { fullPage: true });
});

test("a second watch, which has no history, claims no uptime", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  user.writeServers({ notes: add() });
  await user.watch();
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows(".notice", /stores no history/);
  await tab.shows(`${await tab.openCard("notes")} figcaption`, /Last 24 hours unknown/);
});
