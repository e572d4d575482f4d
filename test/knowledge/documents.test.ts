import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { encode } from "../support/encode.js";
import { folderRounds } from "../support/knowledge-folder.js";
import { pdfOf, printed, SCANNED_PAGE } from "../support/pdf.js";

it("names what it could not read to the operator, also after a restart", async () => {
  const dataDir = realpathSync(mkdtempSync(join(tmpdir(), "liaobot-documents-")));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const folder = join(dataDir, "knowledge");
  mkdirSync(folder);
  writeFileSync(join(folder, "mixed.pdf"), pdfOf([printed("Terms"), SCANNED_PAGE]));
  writeFileSync(join(folder, "noise.txt"), "锟斤拷".repeat(20));
  writeFileSync(join(folder, "word.doc"), '<?xml version="1.0"?><w:wordDocument/>');
  writeFileSync(join(folder, "export.xls"), "<table><tr><td>a<td>b</table>");
  writeFileSync(join(folder, "app.html"), '<title>报名</title><script src="a.js"></script>');
  writeFileSync(join(folder, "blank.xlsx"), "");
  writeFileSync(join(folder, "name.txt"), encode("NAME=昊\nMODEL=x\n", "gbk"));

  for (const _start of ["first", "second"]) {
    const { status } = await folderRounds(folder, dataDir)();
    expect(status).toMatchObject({
      files: 2,
      passages: 2,
      skipped: [
        { file: "app.html", reason: expect.stringContaining("needs scripts") },
        { file: "blank.xlsx", reason: "it is empty" },
        { file: "name.txt", reason: expect.stringContaining("save it as UTF-8") },
        { file: "noise.txt", reason: expect.stringContaining("garbled") },
        { file: "word.doc", reason: expect.stringContaining("old format") },
        { file: "mixed.pdf (page 2)", reason: expect.stringContaining("OCR") },
      ],
    });
  }
});
