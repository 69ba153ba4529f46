import assert from "node:assert/strict";
import { Socket } from "node:net";
import { test } from "node:test";
import { refusal, routes } from "../plugin/routes.js";

const from = (address) => Object.defineProperty(new Socket(), "remoteAddress", { value: address });
const host = "127.0.0.1:3080";

test("only this machine's scripts and DSH's own page are answered", () => {
  const cases = [
    ["127.0.0.1", { host }],
    ["::1", { host: "[::1]:9" }],
    ["::ffff:127.0.0.1", { host: "LOCALHOST" }],
    ["127.0.0.1", { host, "sec-fetch-site": "same-origin" }],
    ["127.0.0.1", { host, "sec-fetch-site": "none" }],
    ["127.0.0.1", { host, referer: `http://${host}/chat` }],
    ["127.0.0.1", { host, referer: "dsh-app://app/" }],
    ["192.0.2.1", { host }, /other machines/],
    [undefined, { host }, /other machines/], // it has closed already
    ["127.0.0.1", {}, /only to localhost/],
    ["127.0.0.1", { host: "site.test:3080", "sec-fetch-site": "same-origin" }, /only to localhost/],
    ["127.0.0.1", { host: "127.0.0.1.site.test" }, /only to localhost/],
    ["127.0.0.1", { host, "sec-fetch-site": "cross-site" }, /other sites/],
    ["127.0.0.1", { host, "sec-fetch-site": "same-site" }, /other sites/],
    ["127.0.0.1", { host, origin: "http://127.0.0.1:8000" }, /other sites/],
    ["127.0.0.1", { host, origin: "null" }, /other sites/],
    ["127.0.0.1", { host, referer: "https://site.test/" }, /other sites/],
  ];
  for (const [address, headers, want = /^answered$/] of cases) {
    assert.match(refusal({ socket: from(address), headers }) ?? "answered", want, `${address} ${JSON.stringify(headers)}`);
  }
  assert.equal(refusal({ headers: { host: "dsh.internal", origin: "null" } }), undefined, "over IPC");
});

test("only an accepted GET that asks for it starts a round", async () => {
  let rounds = 0;
  const [route] = routes({ refresh: async () => ++rounds > 0, envelope: async () => ({ refreshing: false }) });
  const ask = async (method, url, headers) => {
    const got = [];
    const response = { writeHead: (status) => got.push(status), end: (body) => got.push(body.trim()) };
    await route.handler({ method, url, headers: { host, ...headers }, socket: from("127.0.0.1") }, response);
    return got;
  };
  assert.deepEqual(await ask("GET", "/?refresh=0"), [200, '{"refreshing":false}']);
  assert.equal((await ask("POST", "/?refresh=1"))[0], 405);
  assert.equal((await ask("GET", "/?refresh=1", { "sec-fetch-site": "cross-site" }))[0], 403);
  assert.equal(rounds, 0);
  assert.deepEqual(await ask("GET", "/?refresh=1"), [200, '{"refreshing":true}']);
  assert.equal(rounds, 1);
});
