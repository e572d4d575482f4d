import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { Server } from "proxy-chain";
import { expect, onTestFinished, test } from "vitest";
import { checkProxy } from "../../../src/base/net/check.js";
import { networkOf } from "../../../src/base/net/network.js";
import { parseNoProxy } from "../../../src/base/net/no-proxy.js";
import { inspectConfig } from "../../../src/config/load.js";
import { adapter, placeIn, readAll, server } from "../../platforms/discord/harness.js";

const PASSWORD = "p@ss/word";

async function startProxy() {
  const tunnels: number[] = [];
  const proxy = new Server({
    host: "127.0.0.1",
    port: 0,
    prepareRequestFunction: ({ username, password, port }) => {
      const known = username === "me" && password === PASSWORD;
      if (known) tunnels.push(port);
      return { requestAuthentication: !known };
    },
  });
  await proxy.listen();
  onTestFinished(() => proxy.close(true));
  return { proxy, tunnels, proxyUrl: `http://me:${encodeURIComponent(PASSWORD)}@127.0.0.1:${proxy.port}` };
}

test("without a proxy it is the global fetch", async () => {
  expect(await networkOf({ NO_PROXY: "x" })).toEqual({ fetch });
});

test.each([
  ["", true],
  ["localhost, 127.0.0.0/8", false],
])("gateway, REST and downloads with NO_PROXY=%j use the proxy: %s", async (noProxy, proxied) => {
  const [discord, { proxy, proxyUrl, tunnels }] = [await server(), await startProxy()];
  const { platform, host, caughtUp } = await adapter(discord, {
    network: await networkOf({ HTTPS_PROXY: proxyUrl, NO_PROXY: noProxy }),
  });
  await platform.start(host);
  discord.ask("read", { files: [{ name: "a.txt", content: "内容" }] });
  const file = (await caughtUp())[0]?.files[0] ?? { name: "", ref: "" };
  const download = () => platform.download(file, AbortSignal.timeout(5000)).then(readAll);
  const send = (key: string) =>
    platform.send(placeIn(discord.channel), { text: "hi", file: { name: "a", content: "b" } }, { key });
  expect(await download()).toBe("内容");
  await send("a");
  expect(tunnels.length > 0).toBe(proxied);

  // What went through the proxy ends with it.
  await proxy.close(true);
  const outcomes = await Promise.allSettled([download(), send("b")]);
  expect(outcomes.map(({ status }) => status)).toEqual(Array(2).fill(proxied ? "rejected" : "fulfilled"));
  await expect.poll(() => platform.isConnected()).toBe(!proxied);
});

test("the proxied fetch takes the runtime's own headers, forms and signals", async () => {
  const echo = createHttpServer(async (request, response) =>
    response.end(`${request.headers["x-name"]} ${await text(request)}`),
  );
  await once(echo.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void echo.close());
  const { port } = echo.address() as AddressInfo;
  const { proxyUrl, tunnels } = await startProxy();
  const { fetch } = await networkOf({ HTTPS_PROXY: proxyUrl });
  const url = new URL(`http://127.0.0.1:${port}`);
  const body = new FormData();
  body.set("file", new Blob(["内容"]), "a.txt");

  const response = await fetch(url, { method: "POST", headers: new Headers({ "x-name": "liao" }), body });
  expect(await response.text()).toMatch(/^liao .*filename="a\.txt".*内容/s);
  expect(tunnels).toEqual([port]);
  await expect(fetch(url, { signal: AbortSignal.abort("stopped") })).rejects.toBe("stopped");
});

test("the check tells a working proxy from a wrong password, and prints no password", async () => {
  const [{ url: targetUrl }, { proxyUrl }] = [await server(), await startProxy()];
  const urls = [proxyUrl, proxyUrl.replace("word", "wordy")];
  const findings = await Promise.all(urls.map((url) => checkProxy({ HTTPS_PROXY: url }, targetUrl)));
  expect(findings).toMatchObject([
    { status: "ok" },
    { status: "failure", detail: expect.stringContaining("407") },
  ]);
  expect(JSON.stringify(findings)).not.toMatch(/me:|p%40ss/);
});

test.each([
  ["socks5://me:word@127.0.0.1:1", "SOCKS"],
  ["http://me:wo#rd@127.0.0.1", "percent-encoded"],
])("the settings refuse %s before it is used, and print no password", (HTTPS_PROXY, advice) => {
  const { config, faults } = inspectConfig({ variables: { HTTPS_PROXY }, inFile: [] }, []);
  expect([config.HTTPS_PROXY, faults]).toEqual([undefined, [expect.stringContaining(advice)]]);
  expect(faults.join()).not.toMatch(/me:|wo#/);
});

test("the settings give a bare address its scheme", () => {
  const { config } = inspectConfig({ variables: { HTTPS_PROXY: "127.0.0.1:7890" }, inFile: [] }, []);
  expect(config.HTTPS_PROXY).toBe("http://127.0.0.1:7890");
});

test("a proxy that hangs up fails a request instead of being called in a loop", async () => {
  let calls = 0;
  const rude = createServer((socket) =>
    socket.once("data", () => (++calls < 20 ? socket.end() : socket.resetAndDestroy())),
  );
  await once(rude.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void rude.close());
  const network = await networkOf({
    HTTPS_PROXY: `http://127.0.0.1:${(rude.address() as AddressInfo).port}`,
  });
  await expect(network.fetch((await server()).url)).rejects.toThrow();
  expect(calls).toBe(1);
});

test.each([
  ["*", "https://a.test", true],
  ["A.test", "https://api.a.test", true],
  [".a.test b.test", "https://a.test", true],
  ["*.a.test", "https://nota.test", false],
  ["a.test:443", "https://a.test", true],
  ["a.test:443", "http://a.test", false],
  ["::1", "http://[::1]:8", true],
  ["[::1]:8", "http://[::1]:9", false],
  ["10.0.0.0/8", "http://10.2.3.4", true],
  ["10.0.0.0/99,", "http://10.2.3.4", false],
])("NO_PROXY=%s names %s: %s", (noProxy, url, named) => {
  expect(parseNoProxy(noProxy)(new URL(url))).toBe(named);
});
