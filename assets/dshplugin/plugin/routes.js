// The routes on DSH's own web server, which guards nothing by itself.
import { BlockList, Socket, isIPv6 } from "node:net";

/** @typedef {import("node:http").IncomingMessage} Request */

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

/** @param {string} address */
function isLoopback(address) {
  return loopback.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

/** @param {string} text */
function parseURL(text) {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * @param {Request} request
 * @returns {string | undefined} why it is not answered
 */
export function refusal({ socket, headers }) {
  if (!(socket instanceof Socket)) return undefined; // the desktop app's own, over IPC
  if (!isLoopback(socket.remoteAddress ?? "")) return "mcptray does not answer other machines";

  // A foreign Host is how a web page arrives that has pointed its own name at 127.0.0.1. Any port will do: a tunnel changes it.
  const own = parseURL(`http://${headers.host ?? ""}`);
  if (!own || (own.hostname !== "localhost" && !isLoopback(own.hostname.replace(/^\[|\]$/g, "")))) {
    return "mcptray answers only to localhost and loopback addresses";
  }

  // Without Sec-Fetch-Site it is a script, an old browser, or a desktop app that forwards its window's requests.
  const site = headers["sec-fetch-site"];
  const from = parseURL(headers.origin ?? headers.referer ?? own.href);
  const allowed = site ? site === "same-origin" || site === "none" : from?.host === own.host || from?.protocol === "dsh-app:";
  return allowed ? undefined : "mcptray does not answer other sites";
}

/**
 * @param {import("./monitor.js").Monitor} monitor
 * @returns {Route[]}
 */
export function routes(monitor) {
  /** @type {(path: string, answer: (asks: (name: string) => boolean) => Promise<object>) => Route} */
  const route = (path, answer) => ({
    kind: "exact",
    path,
    async handler(request, response) {
      /** @type {(status: number, type: string, body: string) => void} */
      const send = (status, type, body) => {
        response.writeHead(status, {
          "Content-Type": `${type}; charset=utf-8`,
          "Cache-Control": "no-store",
          "Cross-Origin-Resource-Policy": "same-origin",
          "X-Content-Type-Options": "nosniff",
          Allow: "GET",
        });
        response.end(`${body}\n`);
      };
      const refused = refusal(request);
      if (refused) return send(403, "text/plain", refused);
      if (request.method !== "GET") return send(405, "text/plain", "mcptray answers only GET");
      const query = new URLSearchParams(request.url?.split("?")[1]);
      const asks = (/** @type {string} */ name) => /^(1|t|true)$/i.test(query.get(name) ?? "");
      const refreshing = asks("refresh") && (await monitor.refresh());
      send(200, "application/json", JSON.stringify({ ...(await answer(asks)), ...(refreshing && { refreshing }) }));
    },
  });
  return [
    route("/plugin/mcp-status", () => monitor.envelope()),
    route("/plugin/mcp-status/pill", (asks) => monitor.pill({ open: asks("open") })),
  ];
}
