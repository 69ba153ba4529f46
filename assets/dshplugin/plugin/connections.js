// Turns DSH's tools, its MCP client's log and the ends of calls into events. No text leaves this file but a server's name.
import { subscribe, unsubscribe } from "node:diagnostics_channel";

/** @type {[RegExp, ConnectionEvent][]} What follows "mcp-client(NAME): " in the log, in packages/mcp/mcp-client/src/connection.ts. */
const logged = [
  [/^connection failed; retrying/, "retrying"],
  [/^connection lost; reconnecting/, "reconnecting"],
  [/^reconnected and re-synced/, "connected"],
  [/^(giving up after|connection \w+ and reconnect is disabled|failed generation did not close|tool registration failed)/, "gave-up"],
];

const httpError = /^(Streamable HTTP error: )?Error POSTing to endpoint/;
// For servers that refuse a session that they do not know with another status than 404.
const unknownSession = new RegExp(
  "session.{0,60}(not found|expired|terminated|invalid|unknown)|(invalid|unknown|no valid|expired).{0,20}session|server not initialized",
  "i",
);

/**
 * DSH gives a fault in transport the same shape as a tool's own error, so only the text tells them apart.
 * @param {ToolResult} result
 * @param {ServerConfig} server
 * @param {boolean} sessionNotFound the server's latest answer was 404, to a request with a session
 * @returns {ConnectionEvent | undefined} nothing if the call says nothing of the server
 */
export function classifyCall(result, server, sessionNotFound) {
  if (!result.isError) return "call-passed";
  const text = (result.error?.message ?? "").slice(0, 1000);
  const ownCode = result.error?.info?.code;
  if (ownCode === "TOOL_TIMEOUT" || /^(MCP error -32001: )?Request timed out$/.test(text)) return "call-timed-out";
  if (ownCode) return undefined; // DSH itself has refused or cancelled it
  if (/^(Not connected|(MCP error -32000: )?Connection closed)$/.test(text)) return "call-unreachable";
  if (!server.url) return "call-failed"; // a command that reports an HTTP error speaks of some other server
  if (httpError.test(text)) return sessionNotFound || unknownSession.test(text) ? "session-lost" : "call-refused";
  if (/^MCP error -32\d+: .*Mcp-Session-Id/i.test(text)) return "session-lost";
  return /^(fetch failed|terminated)$/.test(text) ? "call-unreachable" : "call-failed";
}

/**
 * @param {Host} ctx
 * @param {Recorder} record
 * @returns {() => void} stops it
 */
export function watchConnections(ctx, record) {
  let stopped = false;
  /** @type {Set<string>} The servers that DSH will not connect to again by itself. */
  const abandoned = new Set();
  /** @type {Recorder} */
  const report = (server, event) => {
    const abandons = event === "gave-up" || event === "session-lost";
    const revives = ["connected", "call-passed", "retrying", "reconnecting"].includes(event);
    if (stopped || (abandoned.has(server) && !revives)) return;
    if (abandons) abandoned.add(server);
    else abandoned.delete(server);
    record(server, event);
  };
  watchLog(ctx, report);
  const stops = [watchTools(ctx, report), watchCalls(ctx, report)];
  return () => {
    stopped = true;
    for (const stop of stops) stop();
  };
}

/**
 * @param {Host} ctx
 * @param {Recorder} report
 */
function watchLog(ctx, report) {
  /** @param {LogMessage} message */
  const take = ({ args: [text] }) => {
    const [, server, rest] = (typeof text === "string" && /^mcp-client\(([\w-]{1,32})\): (.*)/.exec(text)) || [];
    const event = server && logged.find(([pattern]) => pattern.test(rest))?.[1];
    if (event) report(server, event);
  };
  ctx.logger.buffer.forEach(take); // from before this plugin was loaded
  ctx.logger.exporter({ levels: { default: 2 }, export: take }); // 2 includes warnings
}

/**
 * @param {Host} ctx
 * @param {Recorder} report
 */
function watchTools(ctx, report) {
  /** @type {Set<string>} */
  let before = new Set();
  /** @type {NodeJS.Immediate | undefined} */
  let pending;
  const compare = () => {
    pending = undefined;
    const servers = mountedServers(ctx);
    const now = new Set(ctx.tools.schemas().flatMap((tool) => ownerOf(tool.name, servers)?.serverName ?? []));
    for (const server of now) if (!before.has(server)) report(server, "connected");
    for (const server of before) if (!now.has(server)) report(server, "stopped");
    before = now;
  };
  compare();
  ctx.on("tools/change", () => void (pending ??= setImmediate(compare))); // it fires for each tool of a list
  return () => clearImmediate(pending);
}

/**
 * @param {Host} ctx
 * @param {Recorder} report
 */
function watchCalls(ctx, report) {
  // The protocol's sign of a dead session is 404 with any body, and the error that DSH passes on has only the body.
  /** @type {Set<string>} */
  const notFound = new Set();
  /** @param {unknown} message */
  const onResponse = (message) => {
    const { request, response } = /** @type {FetchResponse} */ (message);
    if (request.method !== "POST") return;
    const url = `${request.origin}${request.path}`;
    if (response.statusCode === 404 && /mcp-session-id/i.test(String(request.headers))) notFound.add(url);
    else notFound.delete(url);
  };
  subscribe("undici:request:headers", onResponse);

  ctx.on("tools/result", (call, result) => {
    const server = ownerOf(call.name, mountedServers(ctx));
    if (!server) return;
    const event = classifyCall(result, server, !!server.url && notFound.has(new URL(server.url).href));
    if (event) report(server.serverName, event);
  });
  return () => unsubscribe("undici:request:headers", onResponse);
}

/** @param {Host} ctx */
function mountedServers(ctx) {
  const clients = [...ctx.registry.values()].filter((plugin) => plugin.name === "mcp-client");
  return clients.flatMap((plugin) => [...plugin.fibers]).flatMap(({ config }) => (config?.serverName ? [config] : []));
}

/**
 * A server's name may itself hold "__", so the longest that fits is taken.
 * @param {string} tool
 * @param {ServerConfig[]} servers
 */
function ownerOf(tool, servers) {
  const fitting = servers.filter((server) => tool.startsWith(`mcp__${server.serverName}__`));
  return fitting.sort((a, b) => b.serverName.length - a.serverName.length).at(0);
}
