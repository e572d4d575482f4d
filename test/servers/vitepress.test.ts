import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { fetchSite } from "../../src/knowledge/sources/site/fetch.js";
import { startDocsSite } from "../support/docs-site.js";
import { sourceOf } from "../support/fetch-job.js";
import { scratchFolder } from "../support/folder.js";

const MODULES = join(process.env.MODEL_SERVERS ?? "", "vitepress/node_modules");
const PAGES = {
  "index.md": "# Home\n\nWelcome to the project.",
  "guide/index.md": "# Guide\n\nStart with the set-up.",
  "guide/setup.md": "# Set-up\n\n## Ports\n\nThe server listens on port 8080.",
  "guide/常见问题.md": "# 常见问题\n\n忘记密码时，请联系管理员。",
  "guide/old.md": "# Old\n\nThis page will go.",
  "guide-old/a.md": "# Elsewhere\n\nThis is not under the guide.",
};

it("keeps up with a site that VitePress builds, by its sitemap and by its links", async () => {
  const [site, production] = [await startDocsSite({}, { sitemap: false }), await startDocsSite()];
  for (const { close } of [site, production]) onTestFinished(close);
  const folder = scratchFolder();
  symlinkSync(MODULES, join(folder, "node_modules"));

  async function publish(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    await promisify(execFile)(join(MODULES, ".bin/vitepress"), ["build"], {
      cwd: folder,
      env: { PATH: process.env.PATH },
    });
    const built = join(folder, ".vitepress/dist");
    site.files.clear();
    for (const path of readdirSync(built, { recursive: true, encoding: "utf8" })) {
      if (/\.(?:html|xml)$/.test(path))
        site.files.set(`/${path}`.replace(/index\.html$/, ""), readFileSync(join(built, path)));
    }
  }

  const sidebar = ["setup", "常见问题", "old"].map((name) => ({ text: name, link: `/guide/${name}` }));
  const config = { sitemap: { hostname: production.url }, themeConfig: { sidebar } };
  await publish({ ...PAGES, ".vitepress/config.mjs": `export default ${JSON.stringify(config)};` });
  const source = sourceOf(fetchSite, `${site.url}/guide`, { network: { LINK_ALLOWED_HOSTS: ["127.0.0.1"] } });
  const paths = ["index", "old.html", "setup.html", "常见问题.html"];
  expect((await source.sync()).read).toEqual(paths);
  expect(source.documents.get("setup.html")).toMatchObject({
    link: `${site.url}/guide/setup.html`,
    text: expect.stringContaining("port 8080"),
  });
  expect((await source.sync()).read).toEqual([]);

  site.files.delete("/sitemap.xml");
  expect((await sourceOf(fetchSite, `${site.url}/guide/`).sync()).read).toEqual(paths);

  // A build changes the bytes of every page, as each holds the hashes of all.
  rmSync(join(folder, "guide/old.md"));
  await publish({ "guide/setup.md": PAGES["guide/setup.md"].replace("8080", "9090") });
  expect((await source.sync()).read).toEqual(["setup.html"]);
  expect(source.paths()).not.toContain("old.html");
  expect(production.requests).toEqual([]);
});
