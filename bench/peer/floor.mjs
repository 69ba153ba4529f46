// The least that any checker must do: start every server of an mcpServers file at once,
// list its tools and kill it. Prints the counts.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

async function countTools({ command, args }) {
  const server = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => server.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "floor", version: "1" } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1 && result) {
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/list" });
    } else if (id === 2 && result) {
      server.kill("SIGKILL");
      return result.tools.length;
    }
  }
}

const servers = Object.values(JSON.parse(readFileSync(process.argv[2])).mcpServers);
const began = performance.now();
const counts = await Promise.all(servers.map(countTools));
console.log(JSON.stringify({ counts, ms: performance.now() - began }));
