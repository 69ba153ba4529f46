import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { RecordFile, recordFolder } from "../plugin/record.js";
import { scratchFolder } from "./scratch.js";

const own = `${process.pid}.log`;
const events = (folder) => readFileSync(join(folder, own), "utf8").trim().split("\n").map((line) => line.replace(/^\S+Z /, ""));

test("the record is in DSH's home", () => {
  const folders = [undefined, " ", "~/other", "/data/~"].map((DSH_HOME) => recordFolder({ DSH_HOME }));
  const inHome = (name) => join(homedir(), name, "mcptray");
  assert.deepEqual(folders, [inHome(".dsh"), inHome(".dsh"), inHome("other"), "/data/~/mcptray"]);
});

test("it is private, stays small and keeps each server's state", (t) => {
  const folder = join(scratchFolder(t), "mcptray");
  const record = new RecordFile(folder);
  const story = ["connected", ...Array(20).fill("retrying"), "gave-up"];
  for (const event of story) record.add("lost", event);
  for (let i = 0; i < 5000; i++) record.add("busy", "call-passed");
  const lost = events(folder).filter((line) => line.endsWith('"lost"'));
  assert.deepEqual([lost.at(0), lost.at(-1)], ['connected "lost"', 'gave-up "lost"']);
  assert.ok(statSync(join(folder, own)).size < 70_000);
  assert.deepEqual([folder, join(folder, own)].map((path) => statSync(path).mode & 0o777), [0o700, 0o600]);
  record.remove();
  assert.deepEqual(readdirSync(folder), []);
});

test("only the records of processes that have ended are removed", (t) => {
  const folder = scratchFolder(t);
  const kept = [`${process.ppid}.log`, "notes.log"];
  for (const name of [...kept, own, `${spawnSync("true").pid}.log`]) writeFileSync(join(folder, name), "");
  new RecordFile(folder);
  assert.deepEqual(readdirSync(folder).sort(), kept);
});

test("what could not be written is written with the next line", (t) => {
  const folder = join(scratchFolder(t), "mcptray");
  writeFileSync(folder, "in the way");
  const record = new RecordFile(folder);
  record.add("a", "gave-up");
  rmSync(folder);
  record.add("b", "connected");
  assert.deepEqual(events(folder), ['gave-up "a"', 'connected "b"']);
});
