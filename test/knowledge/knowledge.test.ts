import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, expect, it, onTestFinished } from "vitest";
import { NEVER } from "../../src/base/flow/async.js";
import { createLogger } from "../../src/base/log.js";
import { checkKnowledge } from "../../src/features/knowledge/check.js";
import { searchKnowledgeTool } from "../../src/features/knowledge/tool.js";
import { addressInText } from "../../src/knowledge/documents/address.js";
import { Knowledge } from "../../src/knowledge/knowledge.js";
import { GENERAL } from "../support/bot.js";
import { docx } from "../support/documents.js";
import { encode } from "../support/encode.js";
import { folderRounds, knowledgeFolder } from "../support/knowledge-folder.js";
import { toolContext } from "../support/tool-context.js";

async function open({ folder, dataDir }: { folder: string; dataDir: string }) {
  const config = { KNOWLEDGE_DIR: folder, DATA_DIR: dataDir };
  const knowledge = new Knowledge({ config, store: undefined, log: createLogger("silent") });
  onTestFinished(() => knowledge.close());
  await knowledge.open(undefined);
  await knowledge.index?.whenCurrent();
  const best = async (query: string) =>
    (await knowledge.search(GENERAL, [query], "operator", NEVER)).results[0]?.file;
  return { knowledge, best, status: knowledge.index?.statusOf("folder") };
}

it("is off until there is a folder", async () => {
  const place = knowledgeFolder({});
  const { knowledge, best } = await open(place);
  expect(searchKnowledgeTool(knowledge).worksIn?.(GENERAL)).toBe(false);
  place.write("a.md", "apple");
  await knowledge.refresh();
  expect(await best("apple")).toBe("a.md");
});

it("finds nothing by fragments, lone characters or empty words alone, and tells the model so", async () => {
  const { knowledge, best } = await open(
    knowledgeFolder({
      "enums.md": "What is the way to classify a library? It is in the manual.",
      "场地.md": "我们可以在森林里退场，政府的款项已经到了。",
      "猫.md": "猫的喂养",
    }),
  );
  const strangers = [
    "zebrafy",
    "classics",
    "what is the refund policy",
    "退款政策",
    "我们可以退款吗",
    "鑫森淼",
  ];
  expect(await Promise.all(strangers.map(best))).toEqual(strangers.map(() => undefined));
  expect(await Promise.all(["libraries", "猫", "猫是什么", "森林在哪"].map(best))).toEqual([
    "enums.md",
    "猫.md",
    "猫.md",
    "场地.md",
  ]);
  const { content } = await searchKnowledgeTool(knowledge).run({ query: "zebrafy" }, toolContext());
  expect(content).toMatch(/^No passage matches/);
});

it("searches what it can read and names the rest", async () => {
  const place = knowledgeFolder({
    "a/b.txt": encode("如何驗證用戶身份", "big5"),
    "c.HTML": encode("<h1>开发票</h1><script>hidden</script>", "gbk"),
    "d.docx": docx("Parking", "Level two"),
    "e.doc": "old",
    "f.md": Buffer.alloc(50),
    ".env.txt": "hidden",
    "main.rs": "hidden",
    "../outside.md": "hidden",
  });
  symlinkSync(place.folder, join(place.folder, "a/loop"));
  symlinkSync(join(place.folder, "../outside.md"), join(place.folder, "g.md"));
  const { knowledge, best, status } = await open(place);
  const found = await Promise.all(["用户", "發票", "parked", "hidden"].map(best));
  expect(found).toEqual(["a/b.txt", "c.HTML", "d.docx", undefined]);
  expect(status?.skipped.map(({ file }) => file).sort()).toEqual(["e.doc", "f.md", "g.md"]);
  const { content } = await searchKnowledgeTool(knowledge).run({ query: "parking" }, toolContext());
  expect(content).toBe("[1] File: d.docx\nParking\nLevel two");
});

it("follows no link to a hidden file or to settings, but does follow those of a Kubernetes volume", async () => {
  const place = knowledgeFolder({
    ".git/config": "url = https://name:hidden@example.com",
    ".env": "KEY=hidden",
    "secrets.yml": "key: hidden",
    "..2050_06_27/faq.md": "Parking",
  });
  const links = {
    "a.md": ".git/config",
    "b.txt": ".env",
    "c.yml": "secrets.yml",
    "..data": "..2050_06_27",
    "faq.md": "..data/faq.md",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(place.folder, name));
  const { best, status } = await open(place);
  expect([await best("hidden"), await best("parking")]).toEqual([undefined, "faq.md"]);
  expect(status?.skipped.map(({ file }) => file).sort()).toEqual(["a.md", "b.txt", "c.yml"]);
});

it("searches JSON and YAML, but not programs' settings, nor the marks of pictures", async () => {
  const { best, status } = await open(
    knowledgeFolder({
      "faq.json": String.raw`{"q": "\u9000\u6B3E", "path": "C:\\u5f00"}`,
      "hours.yml": "open: Saturday",
      "mcp.json": '{"key": "hidden"}',
      "client_secret.json": '{"key": "hidden"}',
      "hall.html": '<p>Hall</p><img src="1.png" alt="Seating">',
    }),
  );
  const found = await Promise.all(["退款", "saturday", "seating", "开", "hidden", "picture"].map(best));
  expect(found).toEqual(["faq.json", "hours.yml", "hall.html", undefined, undefined, undefined]);
  expect(status?.skipped).toEqual([]);
});

it("follows changes, beside a second index on the same cache", async () => {
  const place = knowledgeFolder({ "a.md": "apple", "b.md": "banana" });
  const both = await Promise.all([open(place), open(place)]);
  place.write("a.md", "cherry");
  place.write("c.md", "durian");
  rmSync(join(place.folder, "b.md"));
  for (const { best } of both) {
    await expect
      .poll(() => Promise.all(["apple", "banana", "cherry", "durian"].map(best)))
      .toEqual([undefined, undefined, "a.md", "c.md"]);
  }
});

it("rebuilds a damaged cache, and keeps few segments over many edits", async () => {
  const { folder, dataDir, write } = knowledgeFolder({ "long.md": "# h\ntext\n".repeat(450) });
  const refresh = folderRounds(folder, dataDir);
  const path = (await refresh()).segments[0]?.path;
  assert(path);
  writeFileSync(path, "rubbish");
  for (let number = 0; number < 20; number++) {
    write(`${number}.md`, "note");
    const { status } = await refresh();
    expect(status).toMatchObject({ files: number + 2, passages: number + 451, isCurrent: true });
  }
  expect(readdirSync(dirname(path)).length).toBeLessThan(10);
});

it("tells the doctor about skipped files and an unusable data folder", async () => {
  const { folder, dataDir } = knowledgeFolder({ "a.md": "apple", "b.xlsx": "x" });
  expect(await checkKnowledge({ KNOWLEDGE_DIR: folder, DATA_DIR: dataDir })).toMatchObject([
    { status: "ok" },
    { status: "warning", detail: expect.stringContaining("b.xlsx") },
  ]);
  expect(await checkKnowledge({ KNOWLEDGE_DIR: folder, DATA_DIR: join(folder, "a.md") })).toMatchObject([
    { status: "failure" },
  ]);
});

it("searches both languages, spreads results over files, and cites a document's own address", async () => {
  const { knowledge } = await open(
    knowledgeFolder({
      "long.md": Array.from({ length: 99 }, (_, n) => `# Refunds ${n}\nrefund refund`).join("\n"),
      "short.md": "---\nurl: https://example.com/short\n---\nA refund takes days",
      "退款.html": '<link rel="canonical" href="https://example.com/?a&amp;b"><p>退款三天到账',
    }),
  );
  const input = { query: "refund", query_translated: "退款" };
  const { content } = await searchKnowledgeTool(knowledge).run(input, toolContext());
  expect(content.match(/File: /g)).toHaveLength(5);
  expect(content).toContain("File: short.md\nLink: https://example.com/short\n");
  expect(content).toContain("File: 退款.html\nLink: https://example.com/?a&b\n");
  expect(content).not.toContain("long.md\nLink");
});

it.each([
  ['---\ntitle: A\nsource: "https://a.cn/页"\n---\n', "https://a.cn/页"],
  ["# 标题\n\n> **原文链接**：[这里](https://a.cn/b)", "https://a.cn/b"],
  ["Source: <https://a.cn/b>\ntext", "https://a.cn/b"],
  ["---\nauthor:\n  url: https://a.cn/me\n---\n", undefined],
  ["---\npermalink: /relative/\n---\n", undefined],
  ["See https://a.cn/other", undefined],
  ["Link: https://a.cn/1\nLink: https://a.cn/2", undefined],
  ["url: ftp://a.cn/b", undefined],
])("reads the address in %j", (text, address) => {
  expect(addressInText(text)).toBe(address);
});

it("describes the folder's subjects and languages, and names no document that has gone", async () => {
  const place = knowledgeFolder({
    "hr/a.md": "# Parental leave\nAsk early",
    "发票.txt": "如何开具 VAT 发票",
    "b.txt": "报销",
  });
  const { knowledge, best } = await open(place);
  const description = () => searchKnowledgeTool(knowledge).descriptionIn?.(GENERAL);
  const first = description();
  expect(first).toContain('in Chinese and English. Folders: "hr". They include: ');
  expect(first).toContain('"Parental leave"');
  place.write("b.txt", "出差报销");
  await expect.poll(() => best("出差")).toBe("b.txt");
  expect(description()).toBe(first);
  rmSync(join(place.folder, "hr/a.md"));
  await expect.poll(description).not.toContain("Parental");
});
