import { randomBytes } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { REASONS } from "../../src/knowledge/documents/reason-texts.js";
import type { FetchJob } from "../../src/knowledge/sources/fetching.js";
import { browserAddress, fetchGit } from "../../src/knowledge/sources/git.js";
import { redirectTo } from "../support/docs-site.js";
import { LIMITS, sourceOf } from "../support/fetch-job.js";
import { startGitServer } from "../support/git-server.js";

const FILES = {
  "README.md": "# Read me\n\nHello.",
  "docs/安装 指南.md": "# 安装\n\n先下载。",
  "src/a.ts": "a",
};
const LOGIN = { username: "ada", password: "open sesame" };

async function start(files: Parameters<typeof startGitServer>[0] = FILES, options: Partial<FetchJob> = {}) {
  const server = await startGitServer(files);
  onTestFinished(server.close);
  return { server, source: sourceOf(fetchGit, server.url, { kind: "git", ...options }) };
}

it("reads a repository, then nothing, then only what changed", async () => {
  const { server, source } = await start(
    { ...FILES, "old.md": "Old." },
    { linkBase: "https://a.example/b/c/blob/main" },
  );
  expect(await source.sync()).toMatchObject({
    read: ["README.md", "docs/安装 指南.md", "old.md"],
    version: server.git("rev-parse", "HEAD"),
  });
  expect(source.documents.get("README.md")).toMatchObject({
    link: "https://a.example/b/c/blob/main/README.md",
  });

  expect((await source.sync()).unchanged).toHaveLength(3);
  expect(server.packs).toBe(1);

  server.commit({ "README.md": "# Read me\n\nGoodbye.", "old.md": null });
  expect(await source.sync()).toMatchObject({ read: ["README.md"], unchanged: ["docs/安装 指南.md"] });
  expect(source.documents.get("README.md")?.text).toContain("Goodbye");
  expect(source.paths()).not.toContain("old.md");
});

it("takes the server's default branch, a named branch or a tag", async () => {
  const { server, source } = await start({ "a.md": "One." });
  server.git("tag", "--annotate", "--message", "First", "v1");
  server.git("tag", "light");
  server.git("switch", "--create", "文档/next");
  server.commit({ "a.md": "Two." });
  const textAt = async (branch?: string) => {
    await source.sync({ branch });
    return source.documents.get("a.md")?.text;
  };
  for (const branch of ["main", "light", "v1"]) {
    expect([await textAt(), await textAt(branch)]).toEqual(["Two.", "One."]);
  }
  const { packs } = server;
  await textAt("v1");
  expect(server.packs).toBe(packs);
  expect(await textAt("文档/next")).toBe("Two.");
  await expect(textAt("mai")).rejects.toMatchObject({ problem: "no_branch", detail: "mai" });
});

it("leaves out hidden files, symlinks, submodules, LFS pointers, history and what is excluded", async () => {
  const { server, source } = await start({ "big.txt": randomBytes(200_000) });
  symlinkSync("a.md", join(server.folder, "link.md"));
  const commit = server.commit({
    ...{
      "big.txt": null,
      "a.md": "A.",
      ".github/b.md": "B.",
      "node_modules/c/c.md": "C.",
      "drafts/d.md": "D.",
    },
    "manual.pdf": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
  });
  server.git("update-index", "--add", "--cacheinfo", `160000,${commit},theme.md`);
  server.git("commit", "--message", "Add a submodule");
  const result = await source.sync({ exclude: ["drafts"], limits: { ...LIMITS, downloadBytes: 50_000 } });
  expect([result.read, result.skipped]).toEqual([["a.md"], { "manual.pdf": REASONS.lfs }]);
});

it("logs in, and says when a login is needed or refused without showing it", async () => {
  const { server, source } = await start();
  server.login = LOGIN;
  await expect(source.sync()).rejects.toMatchObject({ problem: "needs_login" });
  const refused = await source.sync({ login: { ...LOGIN, password: "wrong words" } }).catch((error) => error);
  expect(refused).toMatchObject({ message: "login_refused" });
  expect((await source.sync({ login: LOGIN })).read).toHaveLength(2);
});

it("follows a renamed repository, and keeps the login from another origin", async () => {
  const [{ server }, { server: other }] = [await start(), await start({ "other.md": "Other." })];
  const source = sourceOf(fetchGit, server.url.replace("docs", "old"), { login: LOGIN });
  server.login = LOGIN;
  server.intercept = (path) =>
    path.startsWith("/old") ? redirectTo(path.replace("old", "docs")) : undefined;
  expect((await source.sync()).read).toHaveLength(2);

  server.intercept = (path) => redirectTo(new URL(path.replace("old", "docs"), other.url).href);
  await expect(source.sync()).rejects.toMatchObject({ problem: "not_public" });
  expect(other.requests).toEqual([]);

  const network = { LINK_ALLOWED_HOSTS: [new URL(other.url).host] };
  expect((await source.sync({ network })).read).toEqual(["other.md"]);
  expect(other.requests.filter(({ authorization }) => authorization)).toEqual([]);
  other.login = LOGIN;
  await expect(source.sync({ network })).rejects.toMatchObject({ problem: "redirected", detail: other.url });
});

it("refuses a manager's private address before any request", async () => {
  const { server, source } = await start(FILES, { isOperators: false });
  await expect(source.sync()).rejects.toMatchObject({ problem: "not_public" });
  expect(server.requests).toEqual([]);
});

it("names what is wrong with a repository", async () => {
  const { server, source } = await start({});
  const fails = (problem: string, changes = {}) =>
    expect(source.sync(changes)).rejects.toMatchObject({ problem });
  await fails("no_default_branch");
  server.commit({ ...FILES, "noise.txt": randomBytes(100_000) });
  await fails("not_repository", { address: server.url.replace("docs", "none") });
  await fails("repository_too_large", { limits: { ...LIMITS, downloadBytes: 50_000 } });
  await fails("too_many_documents", { limits: { ...LIMITS, documents: 1 } });
  server.tamper = (body) => (body.includes("PACK") ? body.subarray(0, 70_000) : body);
  await fails("bad_repository");
  server.tamper = undefined;
  server.git("symbolic-ref", "HEAD", "refs/heads/none");
  await fails("no_default_branch", { branch: "main" });
  server.intercept = () => ({ headers: { "content-type": "text/html" }, body: "<html>Sign in</html>" });
  await fails("not_repository");
  server.intercept = () => ({ status: 502 });
  await fails("status");
  await server.close();
  await fails("unreachable");
});

it.each([
  ["https://github.com/a/b.git", "refs/heads/docs/v#2", "https://github.com/a/b/blob/docs/v%232"],
  ["https://gitlab.com/a/b/c.git", "refs/heads/main", "https://gitlab.com/a/b/c/-/blob/main"],
  ["https://gitee.com/a/b", "refs/tags/v1", "https://gitee.com/a/b/blob/v1"],
  ["https://codeberg.org/a/b.git", "refs/heads/main", "https://codeberg.org/a/b/src/branch/main"],
  ["https://codeberg.org/a/b.git", "refs/tags/v1", "https://codeberg.org/a/b/src/tag/v1"],
  ["https://git.example.com/a/b.git", "refs/heads/main", undefined],
])("knows where %s shows %s", (repository, ref, address) => {
  expect(browserAddress(repository, ref)).toBe(address);
});
