// The half of the plugin that runs in DSH's own process.
import { readFileSync } from "node:fs";
import { watchConnections } from "./connections.js";
import { Monitor } from "./monitor.js";
import { RecordFile, recordFolder } from "./record.js";
import { routes } from "./routes.js";

export const name = "mcptray";
export const inject = ["tools"];

/** @param {Host} ctx */
export function apply(ctx) {
  ctx.effect(() => {
    const record = new RecordFile(recordFolder(process.env));
    const unwatch = watchConnections(ctx, (server, event) => record.add(server, event));
    return () => {
      unwatch();
      record.remove();
    };
  });
  // A headless profile has no web server, and keeps only the record.
  ctx.inject(["webServer"], (web) => {
    const monitor = new Monitor(JSON.parse(readFileSync(new URL("mcptray.json", import.meta.url), "utf8")));
    for (const route of routes(monitor)) web.effect(() => web.webServer.register(route));
  });
}
