import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";

import { startServer } from "./server.js";

const server = await startServer("--allow-host", "desk.test");
after(server.stop);

/** Unlike `fetch`, this can set the Host header. The connection still goes to the test's own server. */
async function send(path, { body, ...options } = {}) {
  const sent = request(new URL(path, server.url), { agent: false, ...options });
  sent.end(body);
  const [response] = await once(sent, "response");
  return { status: response.statusCode, body: await json(response) };
}

const get = async (path, parameters) => send(`api/${path}?${new URLSearchParams(parameters)}`);
const post = (body, type = "application/json") =>
  send("api/analyze", { method: "POST", headers: { "content-type": type }, body });

test("it listens on loopback, and answers only to its own names", async () => {
  assert.equal(new URL(server.url).hostname, "127.0.0.1");
  for (const [host, status] of [
    ["localhost:1", 200],
    ["desk.test", 200],
    ["other.test", 403],
    ["localhost.other.test", 403],
  ]) {
    assert.equal((await send("api/overview", { headers: { host } })).status, status, host);
  }
  assert.equal((await send("/", { headers: { host: "other.test" } })).status, 403);
});

test("every response forbids other sources", async () => {
  for (const path of ["", "main.js", "api/overview", "no-such-page"]) {
    const { headers } = await fetch(server.url + path);
    assert.match(headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
    assert.equal(headers.get("x-content-type-options"), "nosniff");
    assert.equal(headers.get("access-control-allow-origin"), null);
  }
});

test("a bad request gets its status and a reason", async () => {
  const cases = [
    [400, get("lookup", {})],
    [400, get("lookup", { q: "寝る", limit: 1001 })],
    [400, get("lookup", { q: "寝る", relation: "friendship" })],
    [400, get("lookup", { q: "寝る", before: true })],
    [400, post("{")],
    [404, get("entry", { first: "寝る", second: "走る" })],
    [404, send("..%2fCargo.toml")],
    [405, send("api/analyze")],
    [413, send("api/analyze", { method: "POST", headers: { "content-length": 1 << 30 } })],
    [414, get("lookup", { q: "あ".repeat(1000) })],
    [415, post("{}", "text/plain")],
  ];
  for (const [status, pending] of cases) {
    const response = await pending;
    assert.equal(response.status, status, response.body.error);
    assert.ok(response.body.error.length > 10);
  }
});

test("a look-up says which event answered", async () => {
  const { body } = await get("lookup", { q: "お金持ちから金を借りました", sort: "count" });
  assert.deepEqual(
    body.entries.map(({ second, match, matched }) => [second, match, matched]),
    [
      ["家を建てる", "fewer-arguments", "金を借りる"],
      ["返す", "fewer-arguments", "金を借りる"],
    ],
  );
});

test("a score knows the order", async () => {
  const score = async (first, second) => (await get("score", { first, second })).body.score;
  assert.ok((await score("金を借りる", "返す")) > (await score("返す", "金を借りる")));
});
