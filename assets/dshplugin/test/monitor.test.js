import assert from "node:assert/strict";
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Monitor } from "../plugin/monitor.js";
import { scratchFolder } from "./scratch.js";

function install(t) {
  const folder = scratchFolder(t);
  const [program, statusFile] = [join(folder, "mcptray"), join(folder, "status.json")];
  const commands = { stopped: "start", missing: "install", failed: "ask" };
  return {
    program,
    statusFile,
    monitor: new Monitor({ program, statusFile, language: "ru", commands }),
    answer: (text, code) => writeFileSync(program, `#!/bin/sh\necho >>"$0.runs"\necho '${text}'\nexit ${code}\n`, { mode: 0o700 }),
    runs: () => readFileSync(`${program}.runs`).length,
  };
}

test("a closed pill starts a process only when there may be news", async (t) => {
  const { monitor, statusFile, answer, runs } = install(t);
  const poll = async (status, open = false) => {
    if (status) writeFileSync(statusFile, status);
    await Promise.all([monitor.pill({ open }), open && monitor.pill({ open })]);
    return runs();
  };
  answer('{"state":"ok"}', 0);
  assert.equal(await poll('{"state":"ok","at":"10:00:01.5"}'), 1);
  assert.equal(await poll('{"state":"ok","at":"10:00:31"}'), 1);
  assert.equal(await poll('{"state":"dead","at":"10:01:01"}'), 2);
  assert.equal(await poll("", true), 3);
  const killed = new Date(Date.now() - 30_000);
  utimesSync(statusFile, killed, killed);
  assert.equal(await poll(), 4);
  assert.equal(await poll(), 4);
});

test("the pill says why it has no results", async (t) => {
  const { monitor, program, answer } = install(t);
  const shown = async () => {
    const { language, state, absent, command } = await monitor.pill({ open: true });
    return [language, state, absent, command].join(" ").trim();
  };
  answer('{"language":"en","state":"dead"}', 1);
  assert.equal(await shown(), "en dead");
  answer('{"language":"en","state":"stopped"}', 3);
  assert.equal(await shown(), "en stopped stopped start");
  assert.equal(await monitor.refresh(), false);
  for (const code of [0, 2]) {
    answer("not JSON", code);
    assert.equal(await shown(), "ru skipped failed ask");
  }
  rmSync(program);
  assert.equal(await shown(), "ru skipped missing install");
  const none = { ok: false, fetchedAt: null, durationMs: 0, refreshing: false, error: "mcptray was not found", data: null };
  assert.deepEqual(await monitor.envelope(), none);
});
