import type { ToolContext } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { abortable, withDeadline } from "../../base/flow/async.js";
import { Limiter } from "../../base/flow/limiter.js";
import { Throttle } from "../../base/flow/throttle.js";
import { type Download, download } from "../../base/net/download.js";
import { type Route, routeOf } from "../../base/net/route.js";
import { memberKey } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import { lines } from "../../base/text/markdown.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Services } from "../../conversation/bot.js";
import { OMISSIONS } from "../../conversation/chat/omission-texts.js";
import { withoutBoilerplate } from "../../files/boilerplate.js";
import { extractText, type Hints, isWebPage, UNTRUSTED_LIMITS } from "../../files/extract.js";
import { type Extraction, listPages } from "../../files/problem.js";
import { headTokens } from "../../models/tokens.js";
import { findReadable } from "./written.js";

const READS_PER_MINUTE = 20;
const AT_ONCE = 6;
const DOWNLOAD_MS = 20 * SECOND;
/** With queueing and parsing. It is under the tool's timeout, which would count against the tool. */
const TOTAL_MS = 50 * SECOND;
const NOTES_TOKENS = 200;

/** Every failure is a ToolError: a breaker that one member's dead links opened would stop everyone's. */
export class LinkReader {
  readonly #limiter = new Limiter({ concurrency: AT_ONCE, perMinute: Infinity, shareFactor: 1 });
  readonly #rate: Throttle;
  readonly #route: Route;

  constructor(private readonly services: Pick<Services, "config" | "store" | "memory" | "now" | "hooks">) {
    this.#rate = new Throttle(READS_PER_MINUTE, MINUTE, services.now);
    this.#route = routeOf(services.config);
  }

  async read(
    wanted: string,
    offset: number,
    { place, member, turnId = "", maxTokens = Infinity, signal }: ToolContext,
  ): Promise<string> {
    const sender = memberKey(place, member);
    if (!this.#rate.allows(sender))
      throw new ToolError(
        `Not read: a member gets ${READS_PER_MINUTE} reads a minute. They can ask again soon.`,
      );

    const fetchAndExtract = async (inTime: AbortSignal): Promise<[URL, Extraction]> => {
      const url = await findReadable(this.services, turnId, wanted, inTime);
      if (!url)
        throw new ToolError(
          "Not read: no member wrote exactly this address here, and no search found it. Copy it unchanged, or ask them to send it.",
        );
      const page = await withDeadline(DOWNLOAD_MS, inTime, (soon) => download(url, this.#route, soon));
      return [page.url, await abortable(extract(page, sender, inTime), inTime)];
    };
    const [source, found] = await withDeadline(TOTAL_MS, signal, (inTime) =>
      this.#limiter.run(sender, inTime, () => fetchAndExtract(inTime)),
    ).catch((error: unknown) => {
      throw error instanceof ToolError ? error : unreachable(error);
    });
    if (found.kind === "refused") {
      const why =
        found.problem === "unsupported" ? "it is no page or document" : OMISSIONS.en.why[found.problem];
      throw new ToolError(`Not read: ${why}.`);
    }
    return partOf(found, source, offset, Math.max(maxTokens - NOTES_TOKENS, maxTokens / 2));
  }
}

/** With the code alone, since a message could name the proxy. */
function unreachable(error: unknown): ToolError {
  const code = (error as { cause?: { code?: unknown } } | undefined)?.cause?.code;
  const detail = typeof code === "string" ? ` (${code})` : "";
  return new ToolError(`Not read: the site could not be reached, or took too long${detail}.`);
}

async function extract(
  { contentType, bytes }: Download,
  sender: string,
  signal: AbortSignal,
): Promise<Extraction> {
  const encoding = /charset\s*=\s*["']?([\w-]+)/i.exec(contentType)?.[1];
  const start = bytes.toString("utf8", 0, 2000);
  const isPage = /html/i.test(contentType) || (!/^text\/plain/i.test(contentType) && isWebPage(start));
  const format: Hints["format"] = isPage ? "html" : /csv/i.test(contentType) ? "csv" : undefined;
  // Sites call anything HTML, and a document's bytes must not be cut.
  const content = isPage && /^\s*</.test(start) ? await withoutBoilerplate(bytes, signal) : bytes;
  return extractText(content, { ...UNTRUSTED_LIMITS, sender, signal }, { format, encoding });
}

/** The notes come first, where no cut can take them. */
function partOf(found: Extraction & { kind: "text" }, source: URL, offset: number, tokens: number): string {
  const { text, truncated, unreadPages = [] } = found;
  if (offset >= text.length) throw new ToolError(`The text has only ${text.length} characters.`);
  const part = headTokens(text.slice(offset), tokens);
  const end = offset + part.length;
  const notes = [
    `From ${clip(source.href, 200)}`,
    part.length < text.length && `Characters ${offset} to ${end} of ${text.length}.`,
    end < text.length && `For more, call again with offset ${end}.`,
    truncated && "It is too long to be read to its end.",
    unreadPages.length > 0 && `These pages could not be read: ${listPages(unreadPages)}.`,
  ];
  return `${lines(notes)}\n\n${part}`;
}
