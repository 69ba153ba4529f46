// The file from which mcptray learns what has become of this process's servers. A line is a time, an event and a server's name.
import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const maxBytes = 64 << 10;

/** @param {NodeJS.ProcessEnv} env */
export function recordFolder(env) {
  const home = env.DSH_HOME?.trim() ? env.DSH_HOME : "~/.dsh";
  return join(home.replace(/^~(?=$|[\\/])/, homedir), "mcptray");
}

export class RecordFile {
  #path;
  #bytes = 0;
  /** @type {Map<string, string[]>} Each server's lines since it last worked. */
  #recent = new Map();

  /** @param {string} folder */
  constructor(folder) {
    this.#path = join(folder, `${process.pid}.log`);
    attempt(() => {
      for (const file of readdirSync(folder)) {
        const pid = /^(\d+)\.log(\.new)?$/.exec(file)?.[1];
        if (pid && hasEnded(Number(pid))) rmSync(join(folder, file), { force: true });
      }
    });
    this.remove(); // left by a process that had the same pid
  }

  /**
   * @param {string} server
   * @param {ConnectionEvent} event
   */
  add(server, event) {
    const line = `${new Date().toISOString()} ${event} ${JSON.stringify(server)}\n`;
    const lines = event === "connected" || event === "call-passed" ? [] : (this.#recent.get(server) ?? []);
    lines.push(line);
    lines.splice(1, lines.length - 8); // the first says whether it ever worked, and the last how it stands
    this.#recent.set(server, lines);
    if (!attempt(() => this.#write(line))) {
      this.remove(); // a record with a line missing could keep up an alarm that is over
      this.#bytes = Infinity;
    }
  }

  remove() {
    attempt(() => rmSync(this.#path, { force: true }));
  }

  /** @param {string} line */
  #write(line) {
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    this.#bytes += line.length;
    if (this.#bytes <= maxBytes) return appendFileSync(this.#path, line, { mode: 0o600 });
    writeFileSync(`${this.#path}.new`, [...this.#recent.values()].flat().join(""), { mode: 0o600 });
    renameSync(`${this.#path}.new`, this.#path);
    this.#bytes = 0;
  }
}

/**
 * Reports whether it worked. A full or read-only disk must not disturb DSH.
 * @param {() => void} act
 */
function attempt(act) {
  try {
    act();
    return true;
  } catch {
    return false;
  }
}

/** @param {number} pid */
function hasEnded(pid) {
  return !attempt(() => process.kill(pid, 0)); // signal 0 only asks
}
