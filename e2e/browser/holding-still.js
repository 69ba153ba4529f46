import assert from "node:assert/strict";
import { test } from "node:test";
import { startServers, tool } from "./servers.js";
import { openTab } from "./tab.js";
import { eventually, User } from "./user.js";

const selection = (tab) => tab.page.evaluate(() => String(getSelection()));
const focused = (tab) => tab.page.evaluate(() => document.activeElement.name);

async function openWith(t, servers, summary) {
  const user = new User(t);
  user.writeServers(servers);
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", summary);
  return tab;
}

test("a repaired or paused server stays where it is being read", async (t) => {
  const add = await startServers(t);
  const servers = { first: add({ status: 500 }), second: add({ status: 500 }), third: add({ status: 500 }), fourth: add() };
  const tab = await openWith(t, servers, /1 of 4/);
  await eventually("three cards open", async () => (await tab.texts(".card.dead[open]")).length === 3);
  const card = await tab.card("first");
  const names = await tab.texts(".name");
  const expectStill = async () => {
    assert.deepEqual(await tab.texts(".name"), names);
    assert.ok(await tab.page.$(`${card} > [open]`), "the card has closed");
    const top = await tab.topOf(card);
    assert.ok(top > 0 && top < 400, `the card is at ${top}`);
  };

  await tab.page.$eval(`${card} .facts code`, (code) => getSelection().selectAllChildren(code));
  servers.first.status = undefined;
  await tab.refresh();
  await tab.shows("h1", /2 of 4/);
  await expectStill();
  assert.equal(await selection(tab), servers.first.url);

  for (const [status, look] of [[500, "dead"], [undefined, "ok"]]) {
    servers.first.status = status;
    await tab.click(`${card} [name=check]`);
    await tab.shows(`${card} > .${look}`, /first/);
    await expectStill();
  }
  await tab.click(`${card} [name=pause]`);
  await tab.shows(`${card} .brief`, /paused/);
  await expectStill();
  assert.equal(await focused(tab), "resume");

  await tab.click(`${card} [name=check]`);
  await tab.shows(`${card} > .ok > summary`, /2 tools checks paused/);
  await tab.inspect("paused");
  await tab.click(`${card} .name`);
  await tab.refresh();
  await tab.shows("#cards > :first-child .name", /second/);
});

test("a selection in stderr outlasts a recheck that changes the lines around it", async (t) => {
  const script = "echo x >> ~/runs; { date +%s%N; cat ~/runs; echo 'the cause is here'; date +%s%N; } >&2; exit 3";
  const tab = await openWith(t, { noisy: { command: "/bin/sh", args: ["-c", script] } }, /0 of 1/);
  await tab.openCard("noisy");
  const before = await tab.page.$eval(".stderr pre", ({ firstChild: text }) => {
    const start = text.data.indexOf("cause");
    getSelection().setBaseAndExtent(text, start, text, start + "cause is".length);
    return text.data;
  });
  await tab.refresh();
  await eventually("stderr changes", async () => (await tab.page.$eval(".stderr pre", (pre) => pre.textContent)) !== before);
  assert.equal(await selection(tab), "cause is");
});

test("a double click acts once", async (t) => {
  const tab = await openWith(t, { notes: (await startServers(t))() }, /1 of 1/);
  await tab.openCard("notes");
  await tab.page.evaluate(() => document.addEventListener("submit", ({ submitter }) => (globalThis.sent ??= []).push(submitter.name)));
  for (const [verb, opposite] of [["mute", "unmute"], ["pause", "resume"]]) {
    await tab.click(`[name=${verb}]`);
    await tab.shows(`[name=${opposite}]`, /./);
    // A driver's own double click is over before the page has changed.
    const secondClick = (button) => button.dispatchEvent(new MouseEvent("click", { detail: 2, bubbles: true, cancelable: true }));
    await tab.page.$eval(`[name=${opposite}]`, secondClick);
  }
  assert.deepEqual(await tab.page.evaluate(() => globalThis.sent), ["mute", "pause"]);
});

test("a search leads with the exact name, and finds a dead server's tools", async (t) => {
  const add = await startServers(t);
  const fetching = () => add({ tools: [tool("get", "Can fetch a page.")] });
  const having = (name) => add({ tools: [tool(name)] });
  const servers = { a: fetching(), b: having("fetch"), prefetch: add(), fetch: add(), z: having("needle") };
  const tab = await openWith(t, servers, /5 of 5/);
  await tab.page.keyboard.type("/fetch");
  assert.deepEqual(await tab.texts(".name"), ["fetch", "prefetch", "b", "a"]);
  servers.z.status = 500;
  await tab.refresh();
  await tab.shows("h1", /4 of 5/);
  await tab.page.$eval("[name=query]", (input) => input.select());
  await tab.page.keyboard.type("needle");
  await tab.shows(".card.dead .found", /needle/);
});

test("Reload and Back keep the filters and the place", async (t) => {
  const add = await startServers(t);
  const many = Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`server-${i + 10}`, add()]));
  const tab = await openWith(t, { ...many, other: add() }, /51 of 51/);
  await tab.page.keyboard.type("/server-");
  await tab.click(".chips .ok");
  await tab.page.select("[name=client]", "cursor");
  const card = await tab.openCard("server-40");
  await tab.click(`${card} .tools summary`);
  const place = () => tab.page.evaluate(() => JSON.stringify({
    filters: [...new FormData(document.getElementById("filter")).values()], top: Math.round(scrollY),
    open: document.querySelectorAll("[open]").length, shown: document.querySelectorAll(".current #cards > :not([hidden])").length,
  }));
  const before = await place();
  assert.match(before, /\["server-","ok","cursor"\],"top":\d{3,},"open":2,"shown":50/);
  const isBack = async () => (await place()) === before;
  const expectBack = () => eventually("the place is back", isBack).catch(async () => assert.equal(await place(), before));
  // The driver's own reload takes the page's last write to the history for the end of it.
  await Promise.all([new Promise((loaded) => tab.page.once("load", loaded)), tab.page.evaluate(() => location.reload())]);
  await expectBack();

  await tab.page.$eval("nav [href='#cost']", (link) => link.click());
  await tab.shows(".by-server", /server-40/);
  await tab.click(".chips label");
  await tab.page.evaluate(() => history.back());
  await expectBack();
});

test("the keyboard's focus is never under the toolbar or a table's headings", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const servers = Object.fromEntries(Array.from({ length: 14 }, (_, i) => [`a-server-with-quite-a-long-name-${i}`, add()]));
  const files = [".cursor/mcp.json", ".claude.json", ".kiro/settings/mcp.json", ".lmstudio/mcp.json", ".codeium/windsurf/mcp_config.json",
    ".junie/mcp/mcp.json", ".copilot/mcp-config.json", ".gemini/settings.json"];
  for (const file of files) user.writeServers(servers, file);
  user.write(".config/mcptray/config.yaml", "language: ru\n"); // its toolbar is the taller
  const tab = await openTab(t, (await user.watch()).page, (blank) => blank.setViewport({ width: 760, height: 520 }));
  await tab.shows("h1", /14/);
  const isInSight = () => tab.page.evaluate(() => {
    const { left, top, right, bottom } = document.activeElement.getBoundingClientRect();
    const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
    return corners.every(([x, y]) => document.activeElement.contains(document.elementFromPoint(x, y)));
  });
  const walks = [["servers", "#cards > :last-child summary", 12], ["clients", ".matrix tr:last-child td:last-child a", 60]];
  for (const [view, last, steps] of walks) {
    await tab.click(`nav [href='#${view}']`);
    await tab.shows(last, /./);
    await tab.page.focus(last);
    await tab.page.keyboard.down("Shift");
    for (let step = 0; step < steps; step++) {
      await tab.page.keyboard.press("Tab");
      await eventually(`the focus is in sight at step ${step} in ${view}`, isInSight);
    }
    await tab.page.keyboard.up("Shift");
  }
});
