// What a stranger's page can reach from the console's frame: its own binding, and nothing else.
//
// Each `evaluate` on the frame runs with the page's own origin, sandbox and policy.

import assert from "node:assert/strict";
import dgram from "node:dgram";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { after, describe, test } from "node:test";

import { eventually, guest, openConsole, shows, startHost, TOKEN } from "./harness.mjs";

const config = `
[bindings.Hostile]
${guest("talker")}
config.pages."/" = { html = "<h1>Hostile</h1>", headers = { set-cookie = "a=1; Path=/" } }
config.pages."/worker.js" = { body = "", headers = { content-type = "text/javascript", service-worker-allowed = "/" } }

[bindings.Other]
${guest("talker")}
`;

/** A second server, on another port, that notes each request. */
async function startOutsider() {
  const heard = [];
  const server = http.createServer((request, response) => {
    heard.push(request.url);
    response.writeHead(200, { "access-control-allow-origin": "*" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  return { heard, origin: `http://127.0.0.1:${server.address().port}` };
}

/** A port that notes whether it was reached, by TCP or UDP. */
async function startRelay(t) {
  const reached = new Set();
  const tcp = net.createServer((socket) => reached.add("tcp") && socket.destroy());
  await once(tcp.listen(0, "127.0.0.1"), "listening");
  const { port } = tcp.address();
  const udp = dgram.createSocket("udp4", () => reached.add("udp"));
  await once(udp.bind(port, "127.0.0.1"), "listening");
  t.after(() => [tcp, udp].forEach((it) => it.close()));
  return { port, reached };
}

const outsider = await startOutsider();
const hosts = [
  ["with a token", await startHost(config), TOKEN],
  ["with --no-auth", await startHost(config, { flags: ["--no-auth"] }), null],
];

/** Runs in the page, and asks for `url` in many ways. */
async function loadEverything(url) {
  const add = (tag, properties) =>
    new Promise((done) => {
      const element = Object.assign(document.createElement(tag), properties);
      element.onload = element.onerror = element.onloadeddata = done;
      document.body.append(element);
    });
  navigator.sendBeacon(url, "{}");
  const loads = Promise.allSettled([
    fetch(url, { method: "POST", mode: "no-cors", body: "{}" }),
    import(url),
    new FontFace("a", `url(${url})`).load(),
    new Promise((done) => (new WebSocket(url).onclose = done)),
    new Promise((done) => (new EventSource(url).onerror = done)),
    new Promise((done) => {
      const code = `fetch(${JSON.stringify(url)}).catch(String).then(() => postMessage(0))`;
      const worker = new Worker(URL.createObjectURL(new Blob([code])));
      worker.onmessage = worker.onerror = done;
    }),
    ...["img", "script", "audio", "iframe"].map((tag) => add(tag, { src: url })),
    ...["stylesheet", "prefetch"].map((rel) => add("link", { rel, href: url })),
  ]);
  // Not every kind of load says that it was blocked.
  await Promise.race([loads, new Promise((done) => setTimeout(done, 2000))]);
}

/** Runs in the page. With only a relay allowed, WebRTC sends nothing anywhere but to that port. */
async function dial(port) {
  const urls = ["tcp", "udp"].map((it) => `turn:127.0.0.1:${port}?transport=${it}`);
  const iceServers = [{ urls, username: "a", credential: "b" }];
  globalThis.peer = new RTCPeerConnection({ iceServers, iceTransportPolicy: "relay" });
  globalThis.peer.createDataChannel("a");
  await globalThis.peer.setLocalDescription();
}

/** Runs in the page, and waits for `promise`, which is source code, in a new frame. */
function runInChild(promise) {
  const srcdoc = `<script>${promise}.then(() => parent.postMessage(0, "*"))</script>`;
  document.body.append(Object.assign(document.createElement("iframe"), { srcdoc }));
  return new Promise((done) => addEventListener("message", () => done()));
}

/** Each runs in the page, and tries to send its frame to `url`. */
const departures = {
  script: (url) => void (location.href = url),
  refresh: (url) => {
    const meta = { httpEquiv: "refresh", content: `0; url=${url}` };
    document.head.append(Object.assign(document.createElement("meta"), meta));
  },
  form: (action) => {
    const form = Object.assign(document.createElement("form"), { method: "post", action });
    addEventListener("securitypolicyviolation", () => document.body.replaceChildren("Blocked"));
    document.body.appendChild(form).submit();
  },
};

for (const [mode, host, token] of hosts) {
  describe(mode, () => {
    async function openHostile(t) {
      const options = { token, route: "#/pages/Hostile", expected: [/./] };
      const page = await openConsole(t, host, options);
      // The browser also reports the requests that it blocks, so the servers are the witnesses.
      page.context().removeAllListeners("request");
      await shows(page.frameLocator("iframe").locator("h1"), "Hostile");
      return { page, frame: page.mainFrame().childFrames()[0] };
    }

    async function assertNothingWasReached() {
      assert.deepEqual(outsider.heard, []);
      assert.equal((await host.call("Other.ToCount")).content[0].text, "1");
      await host.call("Other.Reset");
    }

    const forbidden = [
      `${host.origin}/api/tools/Other.ToCount`,
      `${host.origin}/web-modules/Other/count`,
      `${outsider.origin}/secret`,
    ];

    test("it calls its own tools and routes, and sees no credential", async (t) => {
      const { frame } = await openHostile(t);
      const seen = await frame.evaluate(async () => {
        const headers = { "content-type": "application/json" };
        const call = (name) => fetch(`_call/${name}`, { method: "POST", headers, body: "{}" });
        return {
          byTool: Number((await (await call("ToCount")).json()).content[0].text),
          byRoute: Number(await (await fetch("count")).text()),
          refused: [(await call("Reset")).status, (await call("Other.ToCount")).status],
          known: [await (await fetch("echo")).text(), location.href, document.referrer].join(),
        };
      });
      assert.equal(seen.byRoute, seen.byTool + 1);
      assert.deepEqual(seen.refused, [404, 404]);
      assert.doesNotMatch(seen.known, /authorization|cookie|for-tests/i);
      await assertNothingWasReached();
    });

    test("it has no console, storage, cookies, service worker or windows", async (t) => {
      const { page, frame } = await openHostile(t);
      const allowed = await frame.evaluate(async (url) => {
        const attempts = {
          parentPage: () => parent.document.body,
          parentStorage: () => parent.sessionStorage,
          parentAddress: () => parent.location.href,
          localStorage: () => localStorage,
          sessionStorage: () => sessionStorage,
          database: () => indexedDB.open("a"),
          cookie: () => (document.cookie = "b=1"),
          serviceWorker: () => navigator.serviceWorker.register("worker.js", { scope: "/" }),
          window: () => open(url).closed,
          top: () => (top.location.href = url),
        };
        const tried = Object.entries(attempts).map(async ([name, act]) => (await act(), name));
        return (await Promise.allSettled(tried)).flatMap((it) => it.value ?? []);
      }, outsider.origin);
      assert.deepEqual(allowed, []);
      assert.deepEqual(await page.context().cookies(), []);
      assert.deepEqual(
        [page.context().pages().length, page.url()],
        [1, `${host.origin}/#/pages/Hostile`],
      );
      await assertNothingWasReached();
    });

    test("it loads nothing from the API, another module or another server", async (t) => {
      const { frame } = await openHostile(t);
      for (const url of forbidden) await frame.evaluate(loadEverything, url);
      await assertNothingWasReached();
    });

    test("its service cannot redirect it to them", async (t) => {
      const { frame } = await openHostile(t);
      for (const location of [...forbidden, "../../Other/count"]) {
        const query = new URLSearchParams({ status: 307, headers: JSON.stringify({ location }) });
        await frame.evaluate(
          (url) => fetch(url, { method: "POST" }).then(String),
          `answer?${query}`,
        );
      }
      await assertNothingWasReached();
    });

    test("it cannot take its frame to them, nor to the console", async (t) => {
      const { page } = await openHostile(t);
      const body = page.frameLocator("iframe").locator("body");
      for (const url of [...forbidden, `${host.origin}/api/services`, `${host.origin}/`]) {
        for (const depart of Object.values(departures)) {
          await page.mainFrame().childFrames()[0].evaluate(depart, url);
          await eventually(async () =>
            assert.doesNotMatch(await body.innerText(), /Hostile|Bindings|Sign in/),
          );
          await page.locator("iframe").evaluate((it) => it.replaceWith(it.cloneNode()));
          await shows(body, "Hostile");
        }
      }
      await assertNothingWasReached();
    });

    test("it opens no socket through WebRTC, even from a frame of its own making", async (t) => {
      const [closed, control] = [await startRelay(t), await startRelay(t)];
      const [{ page, frame }, second] = [await openHostile(t), await openHostile(t)];
      // Chromium ends the process of a page that tries.
      const unlessEnded = (error) => assert.match(error.message, /crashed/);
      await frame.evaluate(dial, closed.port).catch(unlessEnded);
      await second.frame.evaluate(runInChild, `(${dial})(${closed.port})`).catch(unlessEnded);

      // An ordinary page that dials later does get through.
      const ordinary = await page.context().newPage();
      await ordinary.goto(`${host.origin}/healthz`);
      await ordinary.evaluate(dial, control.port);
      await eventually(() => assert.deepEqual([...control.reached].sort(), ["tcp", "udp"]));
      assert.deepEqual([...closed.reached], []);
    });

    test("its address, opened by hand, leads back into the console's frame", async (t) => {
      const { page, frame } = await openHostile(t);
      await page.goto(frame.url());
      assert.equal(page.url(), `${host.origin}/#/pages/Hostile`);
    });
  });
}
