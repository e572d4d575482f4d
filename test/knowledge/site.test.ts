import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DAY } from "../../src/base/time/clock.js";
import { REASONS } from "../../src/knowledge/documents/reason-texts.js";
import { describeReason } from "../../src/knowledge/sources/describe.js";
import type { FetchJob } from "../../src/knowledge/sources/fetching.js";
import { fetchSite } from "../../src/knowledge/sources/site/fetch.js";
import { portOf, startProxy } from "../cli/setup/loopback.js";
import {
  type DocsSite,
  docsPage,
  redirectTo,
  type SiteAnswer,
  sitemapOf,
  startDocsSite,
} from "../support/docs-site.js";
import { docx, pdf } from "../support/documents.js";
import { LIMITS, sourceOf } from "../support/fetch-job.js";

const GUIDE = {
  "/": docsPage("Home", "Welcome.", ["/guide/"]),
  "/guide/": docsPage("Guide", "Start here.", ["/", "setup", "/guide/faq/", "/guide-old/a"]),
  "/guide/setup": docsPage("Setup"),
  "/guide/faq/": docsPage("Questions"),
  "/guide-old/a": docsPage("Old"),
};
const PATHS = ["faq", "index", "setup"];
const SHELL =
  '<!doctype html><html><body><div id="app">Loading...</div><script src="/app.js"></script></body></html>';
const MODES = [
  { mode: "a sitemap", sitemap: true },
  { mode: "links", sitemap: false },
];

async function start(
  files: Record<string, string | Buffer> = GUIDE,
  {
    sitemap = true,
    etags = true,
    path = "/guide/",
    ...job
  }: Partial<FetchJob> & { sitemap?: boolean; etags?: boolean; path?: string } = {},
) {
  const site = await startDocsSite(files, { sitemap, etags });
  onTestFinished(site.close);
  return { site, source: sourceOf(fetchSite, site.url + path, job) };
}

function answer(site: DocsSite, answers: Record<string, SiteAnswer | "drop">) {
  site.intercept = (path) => answers[path];
}

function pagesOf(count: number) {
  const paths = Array.from({ length: count }, (_, index) => `/guide/p${index}`);
  const pages = paths.map((path, index) => [path, docsPage(`Page ${index}`)]);
  return { "/guide/": docsPage("Guide", "Start here.", paths), ...Object.fromEntries(pages) };
}

describe.each(MODES)("by $mode", ({ sitemap }) => {
  it.each(["/guide", "/guide/", "/guide/index.html", "/guide/?utm_source=a#top"])(
    "reads what is under %s",
    async (path) => {
      const { site, source } = await start(GUIDE, { sitemap, path });
      expect(await source.sync()).toMatchObject({ read: PATHS, total: 3 });
      expect(source.documents.get("faq")).toMatchObject({
        link: `${site.url}/guide/faq/`,
        text: expect.stringContaining("All about Questions"),
      });
      expect(site.count("/") + site.count("/guide-old/a")).toBe(0);
    },
  );

  it.each([true, false])(
    "reads again only what changed, and lets go of what has gone (ETags: %s)",
    async (etags) => {
      const { site, source } = await start(GUIDE, { sitemap, etags });
      await source.sync();
      expect(await source.sync()).toMatchObject({ read: [], unchanged: ["index", "setup", "faq"] });
      expect(site.requests.filter(({ status }) => status === 304)).toHaveLength(etags ? 2 : 0);

      site.files
        .set("/guide/setup", docsPage("Setup", "It is new.", ["new"]))
        .set("/guide/new", docsPage("New"));
      site.files.set(
        "/guide/",
        GUIDE["/guide/"].replace("<head>", '<head><link rel="stylesheet" href="/b.css">'),
      );
      site.files.delete("/guide/faq/");
      expect((await source.sync()).read).toEqual(["new", "setup"]);
      expect(source.paths()).toEqual(["index", "new", "setup"]);
    },
  );

  it("keeps a page that fails, and comes back for a new one that did", async () => {
    const { site, source } = await start(GUIDE, { sitemap });
    answer(site, { "/guide/faq/": "drop" });
    expect((await source.sync()).failed).toEqual({ faq: expect.stringContaining(REASONS.no_answer) });
    answer(site, { "/guide/setup": { status: 500 } });
    expect(await source.sync()).toMatchObject({
      read: ["faq"],
      failed: { setup: `${REASONS.status} (500)` },
    });
    expect(source.paths()).toEqual(PATHS);
  });

  it("reads linked documents, keeps them, and asks for no asset", async () => {
    const links = ["a.pdf", "b.docx", "logo.png", "all.zip", "app.js", "mailto:a@example.com", "http://["];
    const files = { "/guide/a.pdf": pdf("A manual"), "/guide/b.docx": docx("Rules", "Be kind.") };
    const { site, source } = await start(
      { ...GUIDE, ...files, "/guide/setup": docsPage("Setup", "See:", links) },
      { sitemap },
    );
    await source.sync();
    await source.sync();
    expect(source.paths()).toEqual(["a.pdf", "b.docx", ...PATHS]);
    expect(site.requests.filter(({ path }) => /png|zip|js/.test(path))).toEqual([]);
  });

  it("applies patterns to the path under the base", async () => {
    const files = {
      ...GUIDE,
      "/guide/setup": docsPage("Setup", "See:", ["指南/a.html"]),
      "/guide/指南/a.html": docsPage("甲"),
    };
    const { site, source } = await start(files, { sitemap });
    await source.sync({ include: ["指南"], exclude: ["faq/"] });
    expect([source.paths(), site.count("/guide/faq/")]).toEqual([["指南/a.html"], 0]);
    await source.sync({ exclude: ["指南/a", "setup"], version: undefined });
    expect(source.paths()).toEqual(["faq", "index"]);
  });

  const notice = (text: string) => ({ body: docsPage("Maintenance", text) });
  it.each<[string, (path: string) => SiteAnswer]>([
    ["a notice", () => notice("Back soon.")],
    ["a notice that differs each time", (path) => notice(`${path} is down. Request ${Math.random()}`)],
    ["the start page", () => ({ body: GUIDE["/guide/"] })],
    ["an empty shell", () => ({ body: SHELL })],
    ["404", () => ({ status: 404 })],
    ["403", () => ({ status: 403 })],
    [
      "a redirect to a notice",
      (path) => (path === "/guide/down" ? notice("Back soon.") : redirectTo("/guide/down", 302)),
    ],
  ])("changes nothing while every address answers with %s", async (_, outage) => {
    const { site, source } = await start(GUIDE, { sitemap });
    await source.sync();
    const before = new Map(source.documents);
    site.intercept = outage;
    await expect(source.sync()).rejects.toMatchObject({ name: "SourceError" });
    expect(source.documents).toEqual(before);
    site.intercept = undefined;
    expect((await source.sync()).read).toEqual([]);
  });

  it.each<(path: string) => SiteAnswer>([
    () => notice("Back soon."),
    (path) => (path === "/guide/down" ? notice("Back soon.") : redirectTo("/guide/down", 302)),
  ])("changes nothing when maintenance begins in the middle of a sync (%#)", async (outage) => {
    const { site, source } = await start(pagesOf(45), { sitemap });
    await source.sync();
    const before = new Map(source.documents);
    const from = site.requests.length + 32;
    site.intercept = (path) => (site.requests.length > from ? outage(path) : undefined);
    await expect(source.sync()).rejects.toMatchObject({ problem: "out_of_service" });
    expect(source.documents).toEqual(before);
  });

  it.each([docsPage("Not found"), GUIDE["/guide/"]])(
    "sees through a soft 404 on a site that works (%#)",
    async (body) => {
      const { site, source } = await start(GUIDE, { sitemap });
      site.intercept = (path) =>
        site.files.has(path) || (sitemap && path === "/sitemap.xml") ? undefined : { body };
      expect((await source.sync()).read).toEqual(PATHS);
      site.files.delete("/guide/setup");
      await source.sync();
      expect(source.paths()).toEqual(["faq", "index"]);
    },
  );

  it("stops at the limits on documents and bytes", async () => {
    const { source } = await start(GUIDE, { sitemap });
    await expect(source.sync({ limits: { ...LIMITS, documents: 2 } })).rejects.toMatchObject({
      problem: "too_many_documents",
      detail: "2",
    });
    await expect(source.sync({ limits: { ...LIMITS, downloadBytes: 600 } })).rejects.toMatchObject({
      problem: "too_large",
    });
    await source.sync({ limits: { ...LIMITS, documents: 3 } });
    expect(source.paths()).toEqual(PATHS);
  });
});

describe("lists", () => {
  it("joins sitemaps, indexes, gzip and llms.txt, and never asks the host that they name", async () => {
    const { site: production } = await start();
    const at = (path: string) => production.url + path;
    const { source } = await start(
      {
        ...Object.fromEntries(
          ["a", "b", "c", "d.html", "e", "unlisted"].map((name) => [`/guide/${name}`, docsPage(name)]),
        ),
        "/robots.txt": `Sitemap: ${at("/maps/index.xml")}`,
        "/maps/index.xml": `<sitemapindex><sitemap><loc>${at("/maps/a.xml.gz")}</loc></sitemap><sitemap><loc>${at("/maps/index.xml.gz")}</loc></sitemap></sitemapindex>`,
        "/maps/a.xml.gz": gzipSync(sitemapOf([at("/guide/a")])),
        "/sitemap.xml": `\uFEFF<urlset><url><loc><![CDATA[ ${at("/guide/b")} ]]></loc></url></urlset>`,
        "/guide/sitemap.xml": sitemapOf([at("/guide/c")]),
        "/llms.txt": `# Docs\n\n## All\n- [B](${at("/guide/b.md")})\n- [D](guide/d.md): note\n- [E](https://else.invalid/guide/e)`,
      },
      { network: { LINK_ALLOWED_HOSTS: ["127.0.0.1"] } },
    );
    expect((await source.sync()).read).toEqual(["a", "b", "c", "d.html"]);
    expect(production.requests).toEqual([]);
  });

  it("reads a Markdown twin only where its page has no text, and cites the page", async () => {
    const { site, source } = await start({
      ...{ "/guide/a/": docsPage("A"), "/guide/b": SHELL },
      ...{ "/guide/a/index.html.md": "Twin A.", "/guide/b.md": "Twin B.", "/guide/c.md": "Only C." },
      "/llms.txt": "# Docs\n\nBase URL: /guide\n\n## All\n- [A](a/index.html.md)\n- [B](b.md)\n- [C](c.md)",
    });
    await source.sync();
    const links = [...source.documents].map(([path, { link }]) => [path, link?.replace(site.url, "")]);
    expect(Object.fromEntries(links)).toEqual({ a: "/guide/a/", "b.md": "/guide/b", "c.md": "/guide/c.md" });
    expect(await source.sync()).toMatchObject({ read: [], skipped: {} });
    expect(source.paths()).toEqual(["a", "b.md", "c.md"]);
  });

  it.each([["/blog/a"], ["/guide/project/setup"]])(
    "follows links when the sitemap lists only %s",
    async (path) => {
      const { source } = await start({
        ...GUIDE,
        "/sitemap.xml": sitemapOf([`https://docs.invalid${path}`]),
      });
      expect((await source.sync()).read).toEqual(PATHS);
      await source.sync();
      expect(source.paths()).toEqual(PATHS);
    },
  );

  it("follows links as well when it cannot tell whether there is a sitemap", async () => {
    const { site, source } = await start({ ...GUIDE, "/llms.txt": "# A\n- [A](/guide/setup)" });
    answer(site, { "/sitemap.xml": { status: 503, headers: { "retry-after": "0" } } });
    expect(await source.sync()).toMatchObject({ read: PATHS, failed: {} });
  });

  it("lets a page go that is no longer listed, but not while its list is out of order", async () => {
    const { site, source } = await start({
      ...GUIDE,
      "/guide/a": docsPage("A"),
      "/llms.txt": "# A\n- [A](/guide/a)",
    });
    const whole = sitemapOf(["/guide/setup", "/guide/faq/"].map((path) => site.url + path));
    site.files.set("/sitemap.xml", whole);
    await source.sync();
    const cut = whole.slice(0, whole.lastIndexOf("<url>"));
    const broken = [{ status: 404 }, { body: docsPage("Oops") }, { body: cut }, { body: sitemapOf([]) }];
    for (const path of ["/sitemap.xml", "/llms.txt"]) {
      for (const reply of broken) {
        answer(site, { [path]: reply });
        await source.sync();
        expect(source.paths()).toEqual(["a", ...PATHS]);
      }
    }
    answer(site, { "/sitemap.xml": { status: 500 } });
    expect(Object.keys((await source.sync({ version: undefined })).failed)).toEqual(["/sitemap.xml"]);
    expect(source.paths()).toEqual(["a", ...PATHS]);
    answer(site, { "/sitemap.xml": { body: `${cut}</urlset>` } });
    await source.sync();
    expect(source.paths()).toEqual(["a", "index", "setup"]);
  });

  it("goes by lastmod only once it has moved with a change, has a time, and for a week", async () => {
    const { site, source } = await start();
    const change = (page: string, text: string, time: string) => {
      const lastmods = {
        [`${site.url}/guide/setup`]: `2026-01-01T${time}Z`,
        [`${site.url}/guide/faq/`]: "2026-01-01",
      };
      site.files.set(`/guide/${page}`, docsPage(page, text));
      site.files.set(
        "/sitemap.xml",
        sitemapOf(Object.keys(lastmods), (address) => lastmods[address]),
      );
      return source.sync().then(({ read }) => read);
    };
    await change("setup", "First.", "10:00:00");
    expect(await change("setup", "Second.", "10:00:00")).toEqual(["setup"]);
    expect(await change("setup", "Third.", "11:00:00")).toEqual(["setup"]);
    expect(await change("setup", "Hidden.", "11:00:00")).toEqual([]);
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 8 * DAY);
    expect((await source.sync()).read).toEqual(["setup"]);
    now.mockRestore();
    await change("setup", "Fourth.", "12:00:00");
    expect(await change("faq/", "On the same day.", "12:00:00")).toEqual(["faq"]);
  });
});

describe("links", () => {
  it("makes one document of a page, however it is linked", async () => {
    const links = [
      "a?tab=2",
      "a",
      "a/",
      "a#b",
      "a?utm_source=x",
      "a.html",
      "a.md",
      "old",
      "alias",
      "index.html",
      "b.html",
      "b/",
      "out",
    ];
    const { site, source } = await start(
      {
        ...{
          "/guide/": docsPage("Guide", "Hi.", links),
          "/guide/a": docsPage("A"),
          "/guide/a.html": docsPage("A"),
        },
        ...{
          "/guide/a.md": "# A",
          "/guide/b.html": docsPage("B"),
          "/guide/b/": docsPage("Not B"),
          "/guide/中": docsPage("中"),
        },
        "/guide/alias": '<html><meta http-equiv="refresh" content="0; url=a"><p>This page has moved.',
      },
      { sitemap: false },
    );
    answer(site, {
      "/guide/old": redirectTo(Buffer.from("/guide/中").toString("latin1")),
      "/guide/out": redirectTo("/blog/"),
    });
    for (const _ of [1, 2]) {
      expect((await source.sync()).skipped).toEqual({ out: REASONS.redirected });
      expect(source.paths()).toEqual(["a", "b", "b.html", "index", "中"]);
    }
    expect(site.count("/blog/") + site.count("/guide/a.md")).toBe(0);
  });

  it("finds a page that was linked before it was there", async () => {
    const { site, source } = await start(
      { ...GUIDE, "/guide/setup": docsPage("Setup", "See:", ["soon"]) },
      { sitemap: false },
    );
    await source.sync();
    site.files.set("/guide/soon", docsPage("Soon"));
    expect((await source.sync()).read).toEqual(["soon"]);
  });

  it("ends an endless chain and endless queries, in the same place each time", async () => {
    const { site, source } = await start(
      { "/guide/": docsPage("Guide", "Hi.", ["day/1", "find?q="]) },
      { sitemap: false },
    );
    site.intercept = (path) => {
      const day = Number(/day\/(\d+)/.exec(path)?.[1]);
      if (day) return { body: docsPage(`Day ${day}`, "Free.", [`${day + 1}`]) };
      const more = [..."abcdefghijklmnop"].map((letter) => path + letter);
      return path.includes("?q=")
        ? { body: `<!doctype html><p>Search</p>${more.map((href) => `<a href="${href}"></a>`).join("")}` }
        : undefined;
    };
    const limits = { ...LIMITS, depth: 4 };
    const { skipped } = await source.sync({ limits });
    expect(skipped).toEqual({ "day/5": REASONS.too_far, "find?…": REASONS.too_many_queries });
    expect(site.requests.filter(({ path }) => path.includes("?q="))).toHaveLength(200);
    await source.sync({ limits, version: undefined });
    expect(source.paths()).toEqual(["day/1", "day/2", "day/3", "day/4", "find?q=", "index"]);
  });
});

describe("the start address", () => {
  it("may redirect to a page under it", async () => {
    const { site, source } = await start(
      { "/en/": docsPage("English"), "/zh/": docsPage("中文") },
      { path: "" },
    );
    answer(site, { "/": redirectTo("/en/", 302) });
    expect((await source.sync()).read).toEqual(["en", "zh"]);
  });

  it("needs no page of its own", async () => {
    const { source } = await start({ "/guide/a": docsPage("A") }, { path: "/guide" });
    expect((await source.sync()).read).toEqual(["a"]);
  });

  it.each<[string, Record<string, SiteAnswer | "drop">]>([
    ["needs_scripts", { "/guide/": { body: SHELL } }],
    ["needs_login", { "/guide/": { status: 401 } }],
    ["status", { "/guide/": { status: 404 } }],
    ["redirected", { "/guide/": redirectTo("/login?secret=1") }],
    ["redirected", { "/guide/": redirectTo("https://else.invalid/guide/") }],
    ["redirect_loop", { "/guide/": redirectTo("/guide/") }],
    ["robots_forbid", { "/robots.txt": { body: "User-agent: *\nDisallow: /" } }],
    ["robots_failed", { "/robots.txt": { status: 500 } }],
    ["busy", { "/guide/": { status: 503, headers: { "retry-after": "3600" } } }],
    ["unreachable", { "/robots.txt": "drop" }],
  ])("can fail as %s (%#)", async (problem, answers) => {
    const { site, source } = await start(GUIDE, { sitemap: false });
    answer(site, answers);
    await expect(source.sync()).rejects.toMatchObject({
      problem,
      detail: expect.not.stringContaining("secret"),
    });
  });
});

describe("manners", () => {
  it("obeys the rules for liaobot in robots.txt, and its Crawl-delay", async () => {
    const robots =
      "User-agent: *\nDisallow: /\n\nUser-agent: LiaoBot\nDisallow: /guide/s*p$\nCrawl-delay: 0.03";
    const { site, source } = await start({ ...GUIDE, "/robots.txt": robots });
    const began = performance.now();
    expect(await source.sync()).toMatchObject({
      read: ["faq", "index"],
      skipped: { setup: REASONS.robots },
    });
    expect(site.count("/guide/setup")).toBe(0);
    expect(performance.now() - began).toBeGreaterThan(30 * (site.requests.length - 1));
  });

  it("keeps its pace on a few connections, and waits as long as it is asked to", async () => {
    const { site, source } = await start(pagesOf(12), { paceMs: 10 });
    site.intercept = (path) =>
      path === "/guide/p3" && site.count(path) === 0
        ? { status: 429, headers: { "retry-after": "0.3" } }
        : undefined;
    expect((await source.sync()).read).toHaveLength(13);
    const [first = 0, second = 0] = site.requests
      .filter(({ path }) => path === "/guide/p3")
      .map(({ at }) => at);
    expect(second - first).toBeGreaterThanOrEqual(300);
    expect(site.connections).toBeLessThanOrEqual(5);
  });

  it("gives up soon on a site that has gone down", async () => {
    const { site, source } = await start(pagesOf(200));
    site.intercept = (path) =>
      /\/p\d|guide\/$/.test(path) ? { status: 503, headers: { "retry-after": "0" } } : undefined;
    await expect(source.sync()).rejects.toMatchObject({ problem: "status", detail: "503" });
    expect(site.count("/guide/p30")).toBe(0);
  });

  it("unpacks a page, but only so far", async () => {
    const { site, source } = await start();
    const headers = { "content-encoding": "gzip" };
    answer(site, {
      "/guide/setup": { headers, body: gzipSync(docsPage("Packed")) },
      "/guide/faq/": { headers, body: gzipSync(Buffer.alloc(51 * 2 ** 20), { level: 1 }) },
    });
    expect((await source.sync()).skipped).toEqual({ faq: REASONS.too_large });
    expect(source.documents.get("setup")?.text).toContain("Packed");
  });
});

describe("the network", () => {
  it("goes through the operator's proxy, unless NO_PROXY names the site", async () => {
    const [{ site, source }, proxy] = [await start(), await startProxy()];
    const network = { HTTPS_PROXY: proxy.url, LINK_ALLOWED_HOSTS: [] };
    await source.sync({ network: { ...network, NO_PROXY: "127.0.0.1" } });
    await expect(source.sync({ network, isOperators: false })).rejects.toMatchObject({
      problem: "not_public",
    });
    expect(proxy.ports).toEqual([]);
    expect((await source.sync({ network })).unchanged).toHaveLength(3);
    expect(proxy.ports).toContain(portOf(site.url));
  });

  it("gives a manager a private address only if the operator allows it", async () => {
    const { site, source } = await start(GUIDE, { isOperators: false });
    await expect(source.sync()).rejects.toMatchObject({ problem: "not_public" });
    expect(site.requests).toEqual([]);
    expect((await source.sync({ network: { LINK_ALLOWED_HOSTS: [new URL(site.url).host] } })).read).toEqual(
      PATHS,
    );
  });

  it("lets no redirect take an operator's source, or its login, to another private address", async () => {
    const login = { username: "ada", password: "open sesame" };
    const [{ site, source }, { site: other }] = [await start(GUIDE, { login }), await start()];
    answer(site, {
      "/guide/setup": redirectTo(`${other.url}/guide/setup`),
      "/llms.txt": redirectTo(other.url),
    });
    expect((await source.sync()).skipped).toEqual({ setup: REASONS.redirected });
    expect(site.requests.every(({ headers }) => headers.authorization)).toBe(true);
    answer(site, { "/robots.txt": redirectTo(`${other.url}/robots.txt`) });
    await expect(source.sync()).rejects.toMatchObject({ problem: "not_public" });
    expect(other.requests).toEqual([]);
    await source.sync({ network: { LINK_ALLOWED_HOSTS: ["127.0.0.1"] } });
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});

it("translates a reason and keeps its status", () => {
  expect(describeReason(`${REASONS.status} (500)`, "zh-CN")).toBe("服务器返回了错误 (500)");
});
