// The parts of DSH and of mcptray that the plugin relies on.

/** internal/clients/dsh_plugin.go gives each its meaning. */
type ConnectionEvent =
  | "connected" | "retrying" | "reconnecting" | "gave-up" | "session-lost" | "stopped"
  | "call-passed" | "call-failed" | "call-timed-out" | "call-refused" | "call-unreachable";
type Recorder = (server: string, event: ConnectionEvent) => void;

/** mcptray.json, which `mcptray dsh-plugin` writes. */
interface Installation { program: string; language: string; statusFile: string; commands: Record<"stopped" | "missing" | "failed", string> }

/** The output of `mcptray status --format pill`, or why there is none. */
interface PillView {
  language: string;
  state: string;
  absent?: "stopped" | "missing" | "failed" | "offline";
  command?: string;
  summary?: string;
  checkedAt?: number;
  refreshing?: boolean;
  servers?: PillRow[];
  edt?: string;
  projects?: PillRow[];
  orphanPorts?: string;
}
interface PillRow { name: string; state: string; facts?: string; endpoint?: string; detail?: string; hint?: string; fix?: string }

interface ServerConfig { serverName: string; url?: string }
interface ToolResult { isError: boolean; error?: { message: string; info?: { code: string } } }
interface LogMessage { args: unknown[] }
interface FetchResponse { request: { method: string; origin: string; path: string; headers: unknown }; response: { statusCode: number } }
interface Route {
  kind: "exact";
  path: string;
  handler(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse): Promise<void>;
}

/** A plugin's context in DSH's process. */
interface Host {
  effect(start: () => () => void): void;
  inject(services: string[], apply: (ctx: Host) => void): void;
  on(event: "tools/change", listener: () => void): void;
  on(event: "tools/result", listener: (call: { name: string }, result: ToolResult) => void): void;
  logger: { buffer: LogMessage[]; exporter(exporter: { levels: { default: number }; export(message: LogMessage): void }): void };
  registry: { values(): Iterable<{ name?: string; fibers: Iterable<{ config?: ServerConfig }> }> };
  tools: { schemas(): { name: string }[] };
  webServer: { register(route: Route): () => void };
}

/** A plugin's context in DSH's page. */
interface Page {
  slots: {
    inject(slot: string, register: () => unknown): void;
    register(place: { name: string; id: string }, component: import("react").FunctionComponent): unknown;
  };
}

interface Window {
  __ModuleLoader__: {
    load(module: { id: string; factory(require: (name: "react") => typeof import("react")): { inject: string[]; apply(ctx: Page): void } }): void;
  };
}
