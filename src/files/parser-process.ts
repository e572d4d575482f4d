// The program that parser-pool.ts starts. Its main thread parses; a second thread watches over it.
import { isMainThread, Worker } from "node:worker_threads";
import { type Inspection, refused } from "./problem.js";

export type ParseRequest =
  | { format: "image"; bytes: Uint8Array }
  /** Parsing may stop once it has more than `characters`. */
  | { format: "pdf" | "word"; bytes: Uint8Array; characters: number };

export interface ParseReply {
  extraction: Inspection;
  isReusable: boolean;
}

const MAX_MEMORY_BYTES = 512 * 2 ** 20;
const WATCH_EVERY_MS = 20;

async function parse(request: ParseRequest): Promise<Inspection> {
  try {
    if (request.format === "image") return await (await import("./image.js")).shrinkImage(request.bytes);
    const { format, bytes, characters } = request;
    const text =
      format === "pdf"
        ? await (await import("./pdf.js")).pdfToText(bytes, characters)
        : await (await import("./word.js")).wordToText(bytes);
    return { kind: "text", text: text.slice(0, characters + 1), truncated: text.length > characters };
  } catch (error) {
    return refused(error instanceof Error && error.name === "PasswordException" ? "encrypted" : "unreadable");
  }
}

function serve(): void {
  new Worker(new URL(import.meta.url)).unref();
  // PDF.js leaves promises rejected behind a damaged page, and still reads the others.
  process.on("unhandledRejection", () => undefined);
  process.on("message", async (request: ParseRequest) => {
    const extraction = await parse(request);
    const reply: ParseReply = { extraction, isReusable: process.memoryUsage.rss() < MAX_MEMORY_BYTES / 3 };
    process.send?.(reply);
  });
}

function watch(): void {
  const parent = process.ppid;
  setInterval(() => {
    const isOrphan = process.ppid !== parent;
    if (isOrphan || process.memoryUsage.rss() > MAX_MEMORY_BYTES) process.kill(process.pid, "SIGKILL");
  }, WATCH_EVERY_MS);
}

if (isMainThread) serve();
else watch();
