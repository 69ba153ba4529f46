import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startServers, tool } from "./servers.js";
import { openTab } from "./tab.js";
import { eventually, kill, User } from "./user.js";

test("an update keeps the reader's place, focus, selection and inner scrolling", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  const servers = Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`server-${i + 10}`, add()]));
  const read = servers["server-35"];
  read.tools = [tool("wordy", "A line.\n".repeat(40))];
  user.writeServers(servers);
  const tab = await openTab(t, (await user.watch()).page);
  await tab.shows("h1", /50 of 50/);
  const card = await tab.openCard("server-35");
  await tab.click(`${card} .tools summary`);
  await tab.page.$eval(card, (part) => {
    part.scrollIntoView({ block: "center" });
    part.querySelector(".tools dd").scrollTop = 70;
    part.querySelector("[name=mute]").focus();
    getSelection().selectAllChildren(part.querySelector(".facts code"));
  });
  await tab.page.hover(`${card} .name`);
  const place = () => tab.page.$eval(card, (part) => ({
    focus: document.activeElement.name, selection: String(getSelection()), inner: part.querySelector(".tools dd").scrollTop,
    open: part.querySelectorAll("[open]").length,
  }));
  const top = await tab.topOf(card);
  const expectPlaceKept = async () => {
    assert.deepEqual(await place(), { focus: "mute", selection: read.url, inner: 70, open: 2 });
    assert.ok(Math.abs((await tab.topOf(card)) - top) < 3, `the card moved from ${top} to ${await tab.topOf(card)}`);
  };
  await expectPlaceKept();

  for (const name of ["server-50", "server-51", "server-52"]) servers[name].status = 500;
  await tab.refresh();
  await tab.shows("h1", /47 of 50/);
  await expectPlaceKept();

  for (const name of ["server-50", "server-51", "server-52"]) servers[name].status = undefined;
  await tab.refresh();
  await tab.shows("h1", /50 of 50/);
  await expectPlaceKept();

  read.status = 500;
  await tab.refresh();
  await tab.shows(`${card} .tools summary`, /as last listed/);
  const { focus, selection } = await tab.page.evaluate(() => ({ focus: document.activeElement.name, selection: String(getSelection()) }));
  assert.deepEqual({ focus, selection }, { focus: "mute", selection: read.url });
  assert.ok((await tab.topOf(card)) > 0 && (await tab.topOf(card)) < tab.page.viewport().height, "the card left the screen");

  read.status = undefined;
  await tab.refresh();
  await tab.shows("h1", /50 of 50/);
  await expectPlaceKept();
});

test("the tab says when mcptray freezes, thaws, ends and is restarted", async (t) => {
  const [user, add] = [new User(t), await startServers(t)];
  user.writeServers({ notes: add() });
  const watch = await user.watch();
  const tab = await openTab(t, watch.page);
  const iconFile = (name) => readFileSync(new URL(`../../assets/icons/${name}.png`, import.meta.url), "base64");
  const tabShows = (title, icon) => eventually(`the tab shows ${title} and ${icon}`, async () => (
    title.test(await tab.page.title()) && (await tab.page.$eval("link[rel=icon]", (link) => link.href)).endsWith(iconFile(icon))
  ));
  await tabShows(/^1 of 1/, "ok");

  watch.kill("SIGSTOP");
  await tabShows(/No answer/, "idle");
  await tab.shows(".banner", /has not answered since \d\d:\d\d.*mcptray watch/);
  await tab.inspect("frozen");
  watch.kill("SIGCONT");
  await tabShows(/^1 of 1/, "ok");
  assert.deepEqual(await tab.texts(".banner"), []);

  await kill(watch);
  await tabShows(/No answer/, "idle");
  await tab.refresh();
  await tab.shows("#toast", /No answer/);
  assert.ok((await tab.page.$eval("#toast", (toast) => toast.getBoundingClientRect().bottom)) <= (await tab.topOf("#silent")));
  await tab.inspect("toast");
  await user.watch(new URL(watch.page).host);
  await tabShows(/Out of date/, "idle");
  await tab.shows(".banner", /has been restarted, and this page's key has expired/);
});
