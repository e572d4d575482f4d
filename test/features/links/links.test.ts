import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it, onTestFinished } from "vitest";
import { download } from "../../../src/base/net/download.js";
import { checkAddress } from "../../../src/base/net/guard.js";
import { withEmbedded } from "../../../src/base/text/embedded.js";
import { hosts } from "../../../src/config/fields.js";
import { findAddress } from "../../../src/features/links/addresses.js";
import { portOf, startProxy } from "../../cli/setup/loopback.js";
import { BOB, channel, startBot, type TestBot } from "../../support/bot.js";
import { pdf } from "../../support/documents.js";

async function startSite(answer: RequestListener = (_request, response) => response.end("Hello.")) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, requests };
}

const startReader = (host: string, more = {}) =>
  startBot({ settings: { READ_LINKS: "on", LINK_ALLOWED_HOSTS: host, ...more } });

async function read(bot: TestBot, url: string, said = `看看${url}，讲了什么？`, more = {}, offset?: number) {
  bot.model.script({ calls: [["read_url", { url, offset }]] }, "Done.");
  await bot.ask(said, more);
  return bot.model.last.results[0]?.content ?? "";
}

describe("an address in a message", () => {
  it.each([
    ["下载地址：https://a.example/dl，务必核对", "https://a.example/dl"],
    ["（https://a.example/x?q=1&r=2）呢", "https://a.example/x?q=1&r=2"],
    ["看https://a.example这个", "https://a.example/"],
    ["https://a.example/x和https://b.example/y哪个好", "https://b.example/y"],
    ["https://a.example/wiki/北京讲了什么", "https://a.example/wiki/%e5%8c%97%e4%ba%ac"],
    ["https://a.example/wiki/%E5%8C%97%E4%BA%AC", "https://a.example/wiki/北京"],
    ["see <https://a.example/x>.", "https://a.example/x"],
    ["[https://b.example](https://a.example/Go_(game)),and", "https://a.example/Go_(game)"],
    ["[the docs](<https://a.example/x>)", "https://a.example/x"],
    ["Is it **https://A.example/x#top**?", "https://a.example/x"],
    ["||https://a.example/x||", "https://a.example/x"],
    ["see https://a.example/x.", "https://a.example/x"],
    ["看www.a.example吧", "https://www.a.example"],
    ["a.example/x 呢", "https://a.example/x"],
  ])("is found in %s", (text, wanted) => expect(findAddress(text, wanted)).toBeDefined());

  it.each([
    "https://a.example/",
    "https://a.example/pag",
    "https://a.example/page",
    "https://a.example/page?id=1&leak=2",
    "https://a.example/PAGE?id=1",
    "http://a.example/page?id=1",
    "https://leak.a.example/page?id=1",
    "https://leak@a.example/page?id=1",
    "https://notes.md",
    "nonsense",
  ])("is not %s", (wanted) =>
    expect(findAddress("https://a.example/page?id=1 notes.md", wanted)).toBeUndefined(),
  );
});

describe("the guard, which opens no connection", () => {
  const check = (url: string, resolved: string[] = [], isProxied = false, allowed = "") => {
    const resolve = async () =>
      resolved.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
    return checkAddress(new URL(url), { allowedHosts: hosts.parse(allowed), resolve }, isProxied);
  };

  it.each(
    `127.0.0.1 127.1 0x7f.1 2130706433 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
    198.18.0.1 224.0.0.1 [::1] [::] [::ffff:10.0.0.1] [::10.0.0.1] [fe80::1] [fd00::1] [64:ff9b::a00:1]
    [2002:a00:1::] localhost localhost. a.localhost nas printer.local db.internal`.split(/\s+/),
  )("refuses %s, also behind a proxy", async (host) => {
    for (const isProxied of [false, true])
      await expect(check(`http://${host}/`, ["8.8.8.8"], isProxied)).rejects.toThrow("not a public one");
  });

  it("goes by every address that a name has", async () => {
    const url = "https://a.example/";
    await expect(check(url, ["8.8.8.8", "2606:4700::1"])).resolves.toHaveLength(2);
    for (const isProxied of [false, true])
      await expect(check(url, ["8.8.8.8", "10.0.0.1"], isProxied)).rejects.toThrow("not a public one");
    await expect(check(url, [])).rejects.toThrow("not found");
    await expect(check(url, ["198.18.0.7"])).rejects.toThrow("HTTPS_PROXY");
    await expect(check(url, [], true)).resolves.toEqual([]);
    await expect(check(url, ["198.18.0.7"], true)).resolves.toHaveLength(1);
  });

  it("lets through a named host, on its port if one is given, and nothing like it", async () => {
    const allowed = "Wiki.lan，10.0.0.5:80, [FD00::5]";
    for (const url of ["https://wiki.lan:8443/", "http://10.0.0.5/", "http://[fd00::5]/"])
      await expect(check(url, ["10.0.0.9"], false, allowed)).resolves.toHaveLength(1);
    for (const url of [
      "http://a.wiki.lan/",
      "https://10.0.0.5/",
      "ftp://wiki.lan/",
      "http://me:pw@wiki.lan/",
    ])
      await expect(check(url, ["10.0.0.9"], false, allowed)).rejects.toThrow("Not read");
    for (const bad of ["http://wiki.lan", "*.lan", "10.0.0.0/8", "wiki.lan:99999"])
      expect(hosts.safeParse(bad).success).toBe(false);
  });
});

it("connects to the address that was checked, and gives up on a site that stalls", async () => {
  const stop = new AbortController();
  const site = await startSite(({ url }, response) =>
    url === "/" ? response.end("Hello.") : response.write("He", () => stop.abort()),
  );
  const resolve = async () => [{ address: "127.0.0.1", family: 4 }];
  const route = { allowedHosts: ["wiki.invalid"], resolve, proxyFor: () => undefined };
  const url = new URL(`http://wiki.invalid:${portOf(site.url)}`);
  expect(String((await download(url, route, stop.signal)).bytes)).toBe("Hello.");
  await expect(download(new URL("/slow", url), route, stop.signal)).rejects.toThrow();
});

it("is not offered unless it is switched on", async () => {
  const bot = await startBot();
  expect(await read(bot, "nothing")).toContain('Unknown tool "read_url"');
});

it("reads pages in their own encoding, without furniture, and documents", async () => {
  const page = (head: string, text: string) =>
    `<html><head>${head}</head><body class="sidebar"><header><a>MENU</a></header ><div class="sidebar">MENU<div>MENU</div></div>
    <article><header><h1>Title</h1></header><p>${text}<br><aside>Note</aside></article><footer>MENU</footer><p>End`;
  const files: Record<string, [string, Buffer]> = {
    "/gbk": ["text/html; charset=GB2312", iconv.encode(page("", "明天停水"), "gbk")],
    "/big5": ["text/html", iconv.encode(page('<meta charset="big5">', "許功蓋"), "big5")],
    "/jis": ["text/plain; charset=Shift_JIS", iconv.encode("こんにちは", "shift_jis")],
    "/pdf": ["text/html", pdf("年度报告")],
  };
  const site = await startSite(({ url = "" }, response) => {
    const [type = "", bytes = ""] = files[url] ?? [];
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip" }).end(gzipSync(bytes));
  });
  const bot = await startReader(site.host);
  expect(await read(bot, `${site.url}/gbk`)).toBe(
    `From ${site.url}/gbk\n\n# Title\n\n明天停水\n\nNote\n\nEnd`,
  );
  expect(await read(bot, `${site.url}/big5`)).toContain("許功蓋");
  expect(await read(bot, `${site.url}/jis`)).toContain("こんにちは");
  expect(await read(bot, `${site.url}/pdf`)).toContain("年度报告");
});

it("says that a page needs scripts, with or without a title", async () => {
  const site = await startSite(({ url }, response) => {
    const title = url === "/titled" ? "<title>活动报名 - 青山社区</title>" : "";
    response.writeHead(202, { "content-type": "text/html; charset=utf-8" });
    response.end(
      `${title}<script src="a.js"></script><noscript>请启用 JavaScript</noscript><div id="app"></div>`,
    );
  });
  const bot = await startReader(site.host);
  for (const path of ["/titled", "/bare"]) {
    expect(await read(bot, site.url + path)).toContain("next to no text, and probably needs scripts");
  }
});

it("fetches only what a member wrote in this conversation", async () => {
  const site = await startSite(({ headers }, response) => response.end(`Hello. http://${headers.host}/page`));
  const bot = await startReader(site.host);
  const quoting = (path: string, marks = {}) => ({
    quotes: [{ author: "Someone", text: `${site.url}${path}`, files: [], ...marks }],
  });
  const tries = (path: string, more = {}) => read(bot, `${site.url}${path}`, "this one", more);

  await read(bot, `${site.url}/own`);
  await tries("/own", { member: BOB });
  await tries("/quoted", quoting("/quoted"));
  bot.model.script(`See ${site.url}/mine`);
  await bot.ask("a link, please");
  const refusals = [
    await tries("/own?leak=1"),
    await tries("/page"),
    await tries("/mine"),
    await tries("/mine", quoting("/mine")),
    await tries("/older", quoting("/older", { isOwn: true })),
    await tries("/preview", quoting("/preview", { isPreview: true })),
    await tries("/embed", quoting("/embed", { text: withEmbedded("look", `${site.url}/embed`) })),
    await tries("/own", { place: channel("11") }),
  ];
  await bot.command("forget");
  refusals.push(await tries("/own", { member: BOB }));
  for (const refusal of refusals) expect(refusal).toContain("no member wrote");
  expect(site.requests.map(({ url }) => url)).toEqual(["/own", "/own", "/quoted"]);
});

it("reads a link that a bystander posted just before the question", async () => {
  const site = await startSite();
  const bot = await startReader(site.host);
  bot.platform.hears = true;
  await bot.say(`这篇不错：${site.url}/post`, { member: BOB, addressed: false });
  expect(await read(bot, `${site.url}/post`, "你觉得呢？")).toContain("Hello.");
});

it.each([false, true])("checks each redirect and sends no secrets (proxy: %s)", async (isProxied) => {
  const [inner, proxy] = await Promise.all([startSite(), startProxy()]);
  const targets: Record<string, string> = { "/in": inner.url, "/loop": "/loop", "/moved": "/end" };
  const site = await startSite(({ url = "" }, response) => {
    const location = targets[url];
    response.writeHead(location ? 302 : 200, location ? { location, "set-cookie": "a=b" } : {}).end("Hello.");
  });
  const bot = await startReader(site.host, isProxied ? { HTTPS_PROXY: proxy.url } : {});
  expect(await read(bot, `${site.url}/moved`)).toBe(`From ${site.url}/end\n\nHello.`);
  expect(await read(bot, `${site.url}/loop`)).toContain("more than 5 times");
  expect(await read(bot, `${site.url}/in`)).toContain("not a public one");
  expect(await read(bot, inner.url)).toContain("not a public one");
  expect(inner.requests).toEqual([]);
  expect(new Set(proxy.ports)).toEqual(new Set(isProxied ? [portOf(site.url)] : []));
  expect(site.requests.flatMap(({ rawHeaders }) => rawHeaders).join()).not.toMatch(
    /cookie|authoriz|referer/i,
  );
});

it("limits size and rate, reads a long text in parts, and stays open to others after failures", async () => {
  const site = await startSite(({ url, socket }, response) => {
    if (url === "/dead") socket.destroy();
    else if (url === "/long") response.end(`${"长".repeat(9000)}完`);
    else response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(21 * 2 ** 20)));
  });
  const bot = await startReader(site.host);
  expect(await read(bot, `${site.url}/packed`)).toContain("over 20 MiB");
  for (let time = 1; time < 20; time++) expect(await read(bot, `${site.url}/dead`)).toContain("be reached");
  expect(await read(bot, `${site.url}/long`)).toContain("20 reads a minute");

  const first = await read(bot, `${site.url}/long`, "and me?", { member: BOB });
  const offset = Number(/offset (\d+)/.exec(first)?.[1]);
  const rest = await read(bot, `${site.url}/long`, "go on", { member: BOB }, offset);
  expect((first + rest).match(/[长完]/g)?.join("")).toBe(`${"长".repeat(9000)}完`);
});
