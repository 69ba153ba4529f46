// Asks mcptray for what its running monitor shows. The plugin checks nothing by itself.
import { execFile } from "node:child_process";
import { readFile, stat } from "node:fs/promises";

const exitNoMonitor = 3;
// The monitor touches its status file every 20 s, and counts as gone once it has not for a minute.
const lateAfterMs = 25_000;

/** @typedef {{ output?: object, absent?: "stopped" | "missing" | "failed" }} Answer */

export class Monitor {
  #installation;
  /** @type {Map<string, Promise<Answer>>} By arguments: requests that come together share a process. */
  #running = new Map();
  /** @type {{ fingerprint: string, view: PillView } | undefined} */
  #cached;

  /** @param {Installation} installation */
  constructor(installation) {
    this.#installation = installation;
  }

  /** Starts a round of checks, and reports whether a monitor has taken the request. */
  async refresh() {
    return !(await this.#run("refresh")).absent;
  }

  async envelope() {
    const { output, absent } = await this.#status("route");
    const error = absent === "missing" ? "mcptray was not found" : "mcptray did not answer";
    return output ?? { ok: false, fetchedAt: null, durationMs: 0, refreshing: false, error, data: null };
  }

  /**
   * A closed pill shows only a state, so it starts no process until there may be another.
   * @param {{ open: boolean }} popover
   * @returns {Promise<PillView>}
   */
  async pill({ open }) {
    const fingerprint = await this.#fingerprint();
    if (!open && this.#cached?.fingerprint === fingerprint) return this.#cached.view;
    const { output, absent = output ? undefined : "failed" } = await this.#status("pill");
    const { language, commands } = this.#installation;
    const view = { language, state: "skipped", ...output, absent, command: absent && commands[absent] };
    this.#cached = { fingerprint, view };
    return view;
  }

  /** It leaves out the numbers, which are all that a check with no news changes. */
  async #fingerprint() {
    const file = this.#installation.statusFile;
    try {
      const lateness = Math.min(3, Math.trunc((Date.now() - (await stat(file)).mtimeMs) / lateAfterMs));
      return lateness + (await readFile(file, "utf8")).replace(/[\d.]+/g, "");
    } catch {
      return "";
    }
  }

  /** @param {string} format */
  #status(format) {
    return this.#run("status", "--client", "dsh", "--format", format);
  }

  /** @param {string[]} args */
  #run(...args) {
    const key = args.join(" ");
    const answer = this.#running.get(key) ?? run(this.#installation.program, args).finally(() => this.#running.delete(key));
    this.#running.set(key, answer);
    return answer;
  }
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<Answer>}
 */
function run(program, args) {
  /** @type {Promise<Answer>} */
  const answer = new Promise((resolve) => {
    execFile(program, args, { windowsHide: true, timeout: 15_000, maxBuffer: 32 << 20 }, (error, stdout) => {
      const output = parse(stdout);
      if (error?.code === "ENOENT") resolve({ absent: "missing" });
      else if (error?.code === exitNoMonitor) resolve({ output, absent: "stopped" });
      else resolve(error && !output ? { absent: "failed" } : { output }); // a dead server gives exit code 1
    });
  });
  return answer.catch(() => ({ absent: "failed" })); // some failures to start are thrown
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
