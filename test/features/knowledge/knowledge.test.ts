import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, expect, it, onTestFinished } from "vitest";
import { createLogger } from "../../../src/base/log.js";
import { checkKnowledge } from "../../../src/features/knowledge/check.js";
import { searchKnowledgeTool } from "../../../src/features/knowledge/feature.js";
import { Indexer } from "../../../src/features/knowledge/indexer.js";
import { type KnowledgePlace, openKnowledge } from "../../../src/features/knowledge/knowledge.js";
import { docx } from "../../support/documents.js";
import { encode } from "../../support/encode.js";
import { knowledgeFolder } from "../../support/knowledge-folder.js";
import { toolContext } from "../../support/tool-context.js";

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
