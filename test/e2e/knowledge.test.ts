import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { docsPage, startDocsSite } from "../support/docs-site.js";
import { scratchFolder } from "../support/folder.js";
import { startGitServer } from "../support/git-server.js";
import { knowledgeFolder } from "../support/knowledge-folder.js";
import { launch, run } from "../support/program.js";

const env = { KNOWLEDGE_PACE_MS: "off" };
const inFolder =
  (cwd: string, more = {}) =>
  (...args: string[]) =>
    run(args, { cwd, env: { ...env, ...more } });

it("adds a private repository, and keeps its token out of all that is printed, stored or backed up", async () => {
  const git = await startGitServer(
    { "docs/tea.md": "# Tea\n\nOolong", "src/a.md": "oolong" },
    { username: "me", password: "hunter2" },
  );
  onTestFinished(git.close);
  const [cwd, elsewhere] = [scratchFolder(), scratchFolder()];
  const [liaobot, moved] = [inFolder(cwd), inFolder(elsewhere, { DOCS_TOKEN: "me:hunter2" })];
  const refused = await liaobot("knowledge", "add", git.url.replace("//", "//me:hunter3@"));
  const added = await liaobot(
    "knowledge",
    "add",
    git.url.replace("//", "//me:hunter2@"),
    "--include",
    "docs",
  );
  git.commit({ "docs/coffee.md": "Arabica" });
  const synced = await liaobot("knowledge", "sync");
  const listed = await liaobot("knowledge", "list", "--json");
  await liaobot("backup", "all.db");
  expect([refused.code, added.code, synced.stdout]).toEqual([
    1,
    0,
    "docs: 2 document(s), 1 new or changed, 0 removed.\n",
  ]);
  expect(JSON.parse(listed.stdout)).toMatchObject([
    { name: "docs", kind: "git", documents: 2, hasToken: true },
  ]);
  const files = readdirSync(cwd, { recursive: true }).map((name) => join(cwd, `${name}`));
  const stored = files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "latin1"));
  expect(JSON.stringify([refused, added, synced, listed, stored])).not.toContain("hunter");

  await moved("restore", join(cwd, "all.db"));
  expect((await moved("search", "oolong")).stdout).toContain("docs/tea.md");
  expect(await moved("knowledge", "sync")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not on this machine"),
  });
  expect((await moved("knowledge", "add", git.url, "--token-env", "DOCS_TOKEN")).stdout).toContain(
    "2 document(s), 0 new",
  );
}, 30_000);

it("keeps a site's pages through a kill in mid-sync", async () => {
  const pages = Array.from({ length: 30 }, (_, number) => [
    `/p${number}`,
    docsPage(`Page ${number}`, `word${number}`),
  ]);
  const site = await startDocsSite({ "/": docsPage("Home"), ...Object.fromEntries(pages) });
  onTestFinished(site.close);
  const cwd = scratchFolder();
  const liaobot = inFolder(cwd);
  expect((await liaobot("knowledge", "add", site.url, "--name", "site")).stdout).toContain(
    "site: 31 document(s)",
  );
  site.files.delete("/p0");
  const before = site.requests.length;
  const syncing = launch(["knowledge", "sync"], { cwd, env: { KNOWLEDGE_PACE_MS: "100" } });
  await expect.poll(() => site.requests.length, { timeout: 10_000 }).toBeGreaterThan(before + 8);
  await syncing.kill();
  expect((await liaobot("search", "word29")).stdout).toContain(`${site.url}/p29`);
  expect((await liaobot("knowledge", "sync", "site")).stdout).toBe(
    "site: 30 document(s), 0 new or changed, 1 removed.\n",
  );
}, 30_000);

it("gives KNOWLEDGE_DIR a scope, which nothing opens again by an oversight", async () => {
  const { folder } = knowledgeFolder({ "staff/pay.md": "pay", "../other/a.md": "apple" });
  const liaobot = inFolder(join(folder, ".."));
  const scopes = async () =>
    JSON.parse((await liaobot("knowledge", "list", "--json")).stdout).map(({ only }) => only);
  await liaobot("knowledge", "add", "knowledge", "--only", "discord:1, telegram:-2");
  const outcomes = await Promise.all([
    liaobot("knowledge", "add", "knowledge/staff", "--only", "discord:3"),
    liaobot("knowledge", "add", "other", "--only", "discrod:3"),
    liaobot("knowledge", "remove", "KNOWLEDGE_DIR"),
    liaobot("knowledge", "add", "knowledge", "--link-base", "https://example.com/"),
    liaobot("knowledge", "add", "."),
  ]);
  expect(outcomes.map(({ code }) => code)).toEqual([2, 2, 2, 0, 0]);
  expect(outcomes[4]?.stdout).toContain("1 document(s)");
  expect(await scopes()).toEqual([["discord:1", "telegram:-2"], []]);
}, 30_000);
