import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { sourceToAdd } from "../../src/cli/knowledge/settings.js";
import { startGitServer } from "../support/git-server.js";
import { knowledgeFolder } from "../support/knowledge-folder.js";
import { run } from "../support/program.js";

function handbook() {
  const cwd = join(knowledgeFolder({ "../book/staff/pay.md": "pay", "../book/tea.md": "tea" }).folder, "..");
  const config = { DATA_DIR: join(cwd, "data"), KNOWLEDGE_DIR: join(cwd, "knowledge") };
  return {
    book: join(cwd, "book"),
    draft: (typed, options = {}, stored = []) =>
      sourceToAdd(typed, options, stored, { config, variables: {} }),
    knowledge: (...args: string[]) => run(["knowledge", ...args], { cwd, env: { HOME: cwd } }),
  };
}

it.each([
  ["https://a.cn/guide/", "https://a.cn/guide"],
  ["http://a.cn/guide", "https://www.a.cn/guide/index.html"],
  ["https://github.com/O/R", "https://github.com/o/r.git"],
])("narrows the source %s when it is added again as %s", (first, second) => {
  const { draft } = handbook();
  const open = draft(first);
  expect(draft(second, { only: ["discord:1"] }, [open])).toMatchObject({ id: open.id, only: ["discord:1"] });
});

it("does not move a token to another spelling of its host", () => {
  const { draft } = handbook();
  const first = draft("https://me:hunter2@a.cn/x.git");
  expect(draft("http://a.cn/x.git", {}, [first]).address).toBe("https://a.cn/x.git");
});

it("refuses what would be misread", () => {
  const { draft, book } = handbook();
  for (const pattern of ["/guide/api", "guide/api/", "https://a.cn/guide/api"])
    expect(() => draft("https://a.cn/guide/", { exclude: [pattern] })).toThrow("own path: /api");
  expect(() => draft(book, { exclude: [join(book, "staff")] })).toThrow("own path: /staff");
  expect(() => draft(book, { linkBase: "https://a.cn/{file}" })).toThrow("{path}");
  expect(() => draft(join(book, "tea.md/x"))).toThrow("no folder");
  expect(() => draft("https://a.cn/x.md?access_token=hunter2")).toThrow("holds a token");
  expect(draft("https://a.cn", { exclude: ["api、blog；guide"] }).exclude).toEqual(["api", "blog", "guide"]);
});

it("does not let an open source undo another's scope unnoticed", async () => {
  const { knowledge } = handbook();
  await knowledge("add", "~/book/staff", "--only", "discord:1");
  expect(await knowledge("add", "book", "--exclude", "staf")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would open all of staff"),
  });
  expect(await knowledge("add", "book", "--exclude", "staff,drafts")).toMatchObject({
    code: 0,
    stderr: "Warning: --exclude drafts matches no document in this folder.\n",
  });
  expect((await knowledge("add", "book", "--name", "whole", "--only", "discord:2")).stderr).toContain(
    "1 document(s) of whole, such as tea.md, are found in every place",
  );
  expect((await knowledge("remove", "book/staff/")).stdout).toBe("Removed staff.\n");
}, 30_000);

it("keeps a working token and branch when new ones are refused", async () => {
  const git = await startGitServer({ "a.md": "tea" }, { username: "me", password: "right" });
  onTestFinished(git.close);
  const { knowledge } = handbook();
  await knowledge("add", git.url.replace("//", "//me:right@"));
  const refused = await knowledge("add", git.url.replace("//", "//me:wrong@"), "--branch", "mian");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("earlier token and branch") });
  expect(await knowledge("sync", "all")).toMatchObject({ code: 0, stderr: "" });
}, 30_000);
