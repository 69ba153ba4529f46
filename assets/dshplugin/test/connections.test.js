import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { classifyCall, watchConnections } from "../plugin/connections.js";

const failure = (message, code) => ({ isError: true, error: { message, info: code && { code } } });
const posting = "Streamable HTTP error: Error POSTing to endpoint: ";

test("a call's error is classed by its text", () => {
  const cases = [
    // The text, and the class for a URL and for a command.
    [`${posting}{"error":{"code":-32001,"message":"Session not found"}}`, "session-lost", "call-failed"],
    [`${posting}Bad Request: No valid session ID provided`, "session-lost", "call-failed"],
    [`${posting}Bad Request: Server not initialized`, "session-lost", "call-failed"],
    ["Error POSTing to endpoint (HTTP 400): Unknown or expired MCP-Session-Id", "session-lost", "call-failed"],
    ["MCP error -32600: missing or invalid Mcp-Session-Id", "session-lost", "call-failed"],
    [`${posting}Unauthorized`, "call-refused", "call-failed"],
    [`${posting}too many sessions`, "call-refused", "call-failed"],
    ["fetch failed", "call-unreachable", "call-failed"],
    ["Not connected", "call-unreachable", "call-unreachable"],
    ["MCP error -32000: Connection closed", "call-unreachable", "call-unreachable"],
    ["MCP error -32001: Request timed out", "call-timed-out", "call-timed-out"],
    ["Debug session not found", "call-failed", "call-failed"],
    ["MCP error -32602: browser session not found", "call-failed", "call-failed"],
    ["The page says: fetch failed", "call-failed", "call-failed"],
  ];
  for (const [text, ...want] of cases) {
    assert.deepEqual([{ url: "http://127.0.0.1/mcp" }, {}].map((server) => classifyCall(failure(text), server, false)), want, text);
  }
  assert.equal(classifyCall({ isError: false }, {}, false), "call-passed");
  assert.equal(classifyCall(failure("tool call timed out after 5ms", "TOOL_TIMEOUT"), {}, false), "call-timed-out");
  assert.equal(classifyCall(failure("cancelled", "ABORTED"), {}, false), undefined);
});

function watch(t, servers, { tools = [], earlier = [] } = {}) {
  const host = new EventEmitter();
  const events = [];
  const stop = watchConnections({
    on: host.on.bind(host),
    logger: { buffer: earlier.map((text) => ({ args: [text] })), exporter: (exporter) => host.on("log", exporter.export) },
    registry: { values: () => [{ name: "mcp-client", fibers: [{}, ...servers.map((config) => ({ config }))] }] },
    tools: { schemas: () => tools.map((name) => ({ name })) },
  }, (server, event) => events.push(`${server} ${event}`));
  t.after(stop);
  return {
    stop,
    take: () => events.splice(0),
    log: (text) => host.emit("log", { args: [text] }),
    call: (name, result) => host.emit("tools/result", { name }, result),
    async setTools(...lists) {
      for (tools of lists) host.emit("tools/change");
      await nextTurn();
    },
  };
}

test("a server is connected while DSH has its tools", async (t) => {
  const dsh = watch(t, [{ serverName: "a" }, { serverName: "a__b" }], { tools: ["bash", "mcp__a__b__find"] });
  assert.deepEqual(dsh.take(), ["a__b connected"]);
  await dsh.setTools([], ["mcp__a__b__other"]); // one list replaces another
  assert.deepEqual(dsh.take(), []);
  await dsh.setTools(["mcp__a__find"]);
  assert.deepEqual(dsh.take(), ["a connected", "a__b stopped"]);
});

test("giving up is not taken for a stop, nor a server's words for DSH's", async (t) => {
  const dsh = watch(t, [{ serverName: "a" }], {
    tools: ["mcp__a__find"],
    earlier: ["mcp-client(b): connection failed and reconnect is disabled — no tools were registered"],
  });
  dsh.log(new Error("another plugin's"));
  dsh.log("mcp-client(a): connection attempt failed: Error: mcp-client(a): giving up after 1");
  dsh.log("mcp-client(a): connection lost; reconnecting in 500ms (attempt 1/10)");
  dsh.log("mcp-client(a): giving up after 10 consecutive failed reconnect attempts");
  await dsh.setTools([]);
  assert.deepEqual(dsh.take(), ["b gave-up", "a connected", "a reconnecting", "a gave-up"]);
  dsh.stop();
  dsh.log("mcp-client(a): reconnected and re-synced tools (attempt 1/10)");
  assert.deepEqual(dsh.take(), []);
});

test("404 ends a session whatever its body, and is told once", async (t) => {
  const server = createServer((_, response) => response.writeHead(404, { Connection: "close" }).end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}/mcp?a=1`;
  const dsh = watch(t, [{ serverName: "a", url }]);
  for (const headers of [{}, { "Mcp-Session-Id": "1" }, { "Mcp-Session-Id": "1" }]) {
    await fetch(url, { method: "POST", headers });
    dsh.call("mcp__a__find", failure(posting));
  }
  dsh.call("bash", failure("fetch failed"));
  dsh.call("mcp__a__find", { isError: false });
  assert.deepEqual(dsh.take(), ["a call-refused", "a session-lost", "a call-passed"]);
});
