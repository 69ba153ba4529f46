import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "mcptray plugin "));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
