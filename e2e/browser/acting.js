import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { listen, startProvider, startServers, tool } from "./servers.js";
import { openTab } from "./tab.js";
import { eventually, kill, stdioServer, User } from "./user.js";

test("a card's buttons check, pause, mute, open and copy", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const notes = add();
  const script = user.write("server.sh", "#!/bin/sh\n", 0o600);
  const config = user.writeServers({ notes, script: { command: script } });
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /1 of 2/);
  const card = await tab.openCard("notes");
  await tab.shows(`${card} .times`, /checked \d\d:\d\d/);

  notes.tools = [tool("only")];
  await tab.click(`${card} [name=check]`);
  await tab.shows(`${card} .brief`, /^1 tool$/);
  await tab.click(`${card} [name=mute]`);
  await tab.shows(`${card} summary .badge`, /muted/);
  await tab.page.keyboard.press("Enter"); // the button has kept the focus, and now unmutes
  await tab.shows(`${card} button`, /^Mute$/);
  await tab.click(`${card} [name=pause]`);
  await tab.click(`${card} [name=resume]`);
  await tab.shows(`${card} button`, /^Pause checks$/);
  await tab.click(`${card} [name=open-config]`);
  await eventually("the config is opened", () => user.opened === config + "\n");

  user.write("bin/xdg-open", "#!/bin/sh\nexit 3\n");
  await tab.click(`${card} [name=open-config]`);
  await tab.shows("#toast", /^No program could open .*mcp\.json/);

  await tab.click(".fix button");
  await tab.shows("#toast", /Copied/);
  assert.match(await tab.clipboard(), /^chmod .*server\.sh'?$/);
  await tab.inspect("fix");
  await tab.click(".report button");
  await eventually("the report is copied", async () => /state: dead/.test(await tab.clipboard()));
});

test("with no scripts, the page reads and its buttons work", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  user.writeServers({ search: add({ failure: "no index" }) });
  const { page } = await user.watch();
  await eventually("the check ends", async () => (await (await fetch(page)).text()).includes("still failing"));
  const tab = await openTab(t, page, async (blank) => {
    await blank.setRequestInterception(true);
    blank.on("request", (request) => (request.url().endsWith(".js") ? request.abort() : request.continue()));
  });
  assert.deepEqual(await tab.texts(".view > h2"), ["Timeline", "Clients", "Context cost"]);
  assert.deepEqual(await tab.texts("#filter"), []);
  await tab.shows(".detail", /no index/);
  await Promise.all([tab.page.waitForNavigation(), tab.click("[name=mute]")]);
  await tab.shows("button", /^Unmute$/);
  await tab.inspect("no-scripts");
});

test("a sign-in goes on in another tab, which does not give the key away", async (t) => {
  const [user, add, provider] = [new User(t), await startServers(t), await startProvider(t)];
  user.writeServers({ tracker: add({ issuer: provider.issuer }) });
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows(".brief", /sign/);
  await tab.openCard("tracker");
  await tab.click("[name=sign-in]");
  await eventually("the provider is visited", () => provider.visits.length > 0);
  assert.equal(provider.visits[0].referer, undefined);
  await tab.page.bringToFront();
  await tab.shows(".brief", /^2 tools$/);
});

test("a client's copy is shown running, lost and left over, and a leftover is ended", async (t) => {
  const user = new User(t);
  user.writeServers({ files: stdioServer }, ".claude.json");
  const [first, second] = [await user.startClient(), await user.startClient({ STUBBORN: "1" })];
  const tab = await openTab(t, (await user.watch()).page);
  await tab.click("nav [href='#clients']");
  await tab.shows(".window", /^Claude Code ~ pid \d+ .* Has ● files tools not counted$/);
  await tab.inspect("uncounted");
  await tab.click("#clients [name=count-tools]");
  await tab.shows(".window", /Has ● files 2 tools$/);
  await tab.click("nav [href='#servers']");
  await tab.shows("h1", /1 of 1/);
  await tab.shows(".glance", /clients run 2 server processes, \d+ MiB/);
  await tab.openCard("files");
  assert.equal(await tab.page.$("[name=end]"), null);

  await kill(second);
  await tab.shows(".copies .leftover", new RegExp(`pid ${second.copy} · \\d+ MiB`));
  process.kill(first.copy, "SIGKILL");
  await tab.shows(".copies .lost", new RegExp(`pid ${first.copy}`));
  await tab.shows(".card.warn .detail", /client-lost/);
  await tab.inspect("copies");
  await tab.click("nav [href='#clients']");
  await tab.shows(".window.warn", new RegExp(`pid ${first.pid} .* Lacks ▲ files disconnected.* /mcp reconnect files$`));
  await tab.inspect("windows");
  await tab.fitsAPhone(/files/);
  await tab.click("nav [href='#clients']");
  await tab.inspect("windows-narrow");
  await tab.click(".window a");
  await tab.click("[name=end]");
  await eventually("the leftover ends", () => !existsSync(`/proc/${second.copy}/exe`));
  await eventually("its line goes", async () => (await tab.texts(".copies .leftover")).length === 0);
});

test("another site cannot read or act on the page, even with its key", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  user.writeServers({ notes: add() });
  const { page } = await user.watch();
  const own = await openTab(t, page);
  const handle = (await own.card("notes")).slice(1);
  const otherSite = await listen(t, (_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(`<form method="post" action="${page}"><button name="mute" value="${handle}">Go</button></form>`);
  });
  const other = await openTab(t, otherSite);
  assert.equal(await other.page.evaluate((address) => fetch(address).then(() => "read", () => "refused"), page), "refused");
  await Promise.all([other.page.waitForNavigation(), other.click("button")]);
  await other.shows("body", /does not answer other sites/);

  const response = await fetch(page);
  assert.match(response.headers.get("Content-Security-Policy"), /frame-ancestors 'none'/);
  assert.doesNotMatch(await response.text(), /Unmute/);
});
