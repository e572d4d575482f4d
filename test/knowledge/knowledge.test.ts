import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, expect, it, onTestFinished } from "vitest";
import { createLogger } from "../../src/base/log.js";
import { checkKnowledge } from "../../src/features/knowledge/check.js";
import { searchKnowledgeTool, steadyTool } from "../../src/features/knowledge/tool.js";
import { addressInText } from "../../src/knowledge/documents/address.js";
import { Indexer } from "../../src/knowledge/indexing/indexer.js";
import type { KnowledgePlace } from "../../src/knowledge/indexing/live-index.js";
import { openKnowledge } from "../../src/knowledge/knowledge.js";
import { docx } from "../support/documents.js";
import { encode } from "../support/encode.js";
import { knowledgeFolder } from "../support/knowledge-folder.js";
import { toolContext } from "../support/tool-context.js";

async function open({ folder, dataDir }: KnowledgePlace) {
  const knowledge = await openKnowledge({ folder, dataDir, log: createLogger("silent") });
  assert(knowledge);
  onTestFinished(() => knowledge.close());
  const best = async (query: string) => (await knowledge.search(query, 1))[0]?.file;
  return { knowledge, best, status: await knowledge.whenCurrent() };
}

it("is off without a folder", async () => {
  expect(await openKnowledge({ ...knowledgeFolder({}), log: createLogger("silent") })).toBeUndefined();
});

it("searches what it can read and names the rest", async () => {
  const place = knowledgeFolder({
    "a/b.txt": encode("如何驗證用戶身份", "big5"),
    "c.HTML": encode("<h1>开发票</h1><script>hidden</script>", "gbk"),
    "d.docx": docx("Parking", "Level two"),
    "e.doc": "old",
    "f.md": Buffer.alloc(50),
    ".env.txt": "hidden",
    "../outside.md": "hidden",
  });
  symlinkSync(place.folder, join(place.folder, "a/loop"));
  symlinkSync(join(place.folder, "../outside.md"), join(place.folder, "g.md"));
  const { knowledge, best, status } = await open(place);
  const found = await Promise.all(["用户", "發票", "parked", "hidden"].map(best));
  expect(found).toEqual(["a/b.txt", "c.HTML", "d.docx", undefined]);
  expect(status.skipped.map(({ file }) => file).sort()).toEqual(["e.doc", "f.md", "g.md"]);
  const { content } = await searchKnowledgeTool(knowledge).run({ query: "parking" }, toolContext());
  expect(content).toBe("[1] File: d.docx\nParking\nLevel two");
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
  expect(status.skipped).toEqual([]);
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
  const indexer = new Indexer(folder, dataDir);
  const path = (await indexer.refresh(1000)).segments[0]?.path;
  assert(path);
  writeFileSync(path, "rubbish");
  for (let number = 0; number < 20; number++) {
    write(`${number}.md`, "note");
    const { status } = await indexer.refresh(60_000);
    expect(status).toMatchObject({ files: number + 2, passages: number + 451, isCurrent: true });
  }
  expect(readdirSync(dirname(path)).length).toBeLessThan(10);
});

it("tells the doctor about skipped files and an unusable data folder", async () => {
  const { folder, dataDir } = knowledgeFolder({ "a.md": "apple", "b.xlsx": "x" });
  expect(await checkKnowledge({ folder, dataDir })).toMatchObject([
    { status: "ok" },
    { status: "warning", detail: expect.stringContaining("b.xlsx") },
  ]);
  expect(await checkKnowledge({ folder, dataDir: join(folder, "a.md") })).toMatchObject([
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

it("describes the folder's subjects and languages, and keeps to that description for an hour", async () => {
  const place = knowledgeFolder({
    "hr/a.md": "# Parental leave\nAsk early",
    "发票.txt": "如何开具 VAT 发票",
    "b.txt": "报销",
  });
  const { knowledge } = await open(place);
  let now = 0;
  const tool = steadyTool(knowledge, undefined, () => now);
  const { description } = tool();
  expect(description).toContain(
    'in Chinese and English. Folders: "hr". They include: "b", "Parental leave", "发票".',
  );
  place.write("c.md", "# Parking");
  await expect.poll(() => knowledge.status().files).toBe(4);
  expect(tool().description).toBe(description);
  now += 3_600_000;
  expect(tool().description).toContain("Parking");
});
