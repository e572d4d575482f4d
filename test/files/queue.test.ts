import { expect, it, vi } from "vitest";
import { BOB, channel, startBot } from "../support/bot.js";
import { docx, pdf } from "../support/documents.js";
import { gate } from "../support/scripted-model.js";

const slowParsers = gate();
let slowOnes = 0;

// A parser that takes as long over a PDF as the test likes.
vi.mock("node:child_process", async (original) => {
  const { EventEmitter } = await import("node:events");
  class Parser extends EventEmitter {
    connected = true;
    unref() {}
    kill() {}
    async send({ format }: { format: string }) {
      if (format === "pdf") {
        slowOnes++;
        await slowParsers;
      }
      const found = { kind: "text", text: "Parsed.", truncated: false };
      this.emit("message", { extraction: found, isReusable: false });
    }
  }
  return { ...(await original<object>()), fork: () => new Parser() };
});

it("reads another member's text and document while one member's slow PDFs queue", async () => {
  const bot = await startBot();
  bot.model.respondWith("OK");
  const attach = (name: string, bytes: Buffer) => {
    bot.platform.files.set(name, bytes);
    return { name, ref: name };
  };
  const pdfs = Array.from({ length: 10 }, (_, n) => attach(`${n}.pdf`, pdf("Slow")));
  const flood = ["a", "b"].map((id) => bot.ask("read", { place: channel(id), files: pdfs }));
  await expect.poll(() => slowOnes).toBe(1);

  const files = [attach("a.txt", Buffer.from("Plain.")), attach("b.docx", docx("Title", "Text"))];
  expect(await bot.ask("read", { member: BOB, files })).toBe("OK");
  expect(bot.model.last.asked).toMatch(/Plain[\s\S]*Parsed/);
  expect(slowOnes).toBe(1);
  slowParsers.open();
  await Promise.all(flood);
  expect(slowOnes).toBe(20);
});
