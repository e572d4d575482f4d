import { exchangesOf } from "../agent/step.js";
import { head } from "../base/text/clip.js";
import { paragraphs, plain } from "../base/text/markdown.js";
import type { Source } from "../models/messages.js";
import type { Outgoing, PlatformLimits } from "../platforms/platform.js";
import type { Reply, Turn } from "../turn/turn.js";
import { splitMarkdown } from "./split.js";
import { flattenTables } from "./tables.js";
import { DELIVERY } from "./texts.js";
import { traceMessage } from "./trace.js";

const MAX_SOURCES = 8;
/** Left free beside an attached answer, for a note if the file is refused. */
const NOTE_ROOM = 300;

/** The messages that a finished turn is delivered as. The same turn always gives the same messages. */
export function compose(turn: Turn, reply: Reply, limits: PlatformLimits): Outgoing[] {
  const { messageLength, messagesPerAnswer } = limits;
  const footer = footerOf(turn, reply);
  const body = flattenTables(reply.text);
  let messages: Outgoing[] = joined(
    splitMarkdown(body, messageLength, messagesPerAnswer + 1),
    footer,
    messageLength,
  ).map((text) => ({ text }));

  if (messages.length > messagesPerAnswer) {
    const [opening = ""] = splitMarkdown(body || footer, messageLength - NOTE_ROOM, 1);
    const footerParts = splitMarkdown(footer, messageLength, messagesPerAnswer);
    const footerFits = footerParts.length < messagesPerAnswer;
    messages = [
      {
        text: paragraphs(opening, DELIVERY[turn.request.locale].restInFile),
        file: { name: "answer.md", content: paragraphs(reply.text, !footerFits && footer) },
      },
      ...footerParts.slice(0, messagesPerAnswer - 1).map((text) => ({ text })),
    ];
  }

  const [first] = messages;
  const { messageId, member } = turn.request;
  // Without a message to reply to, only a ping tells the member.
  if (first) Object.assign(first, messageId === undefined ? { ping: member } : { replyTo: messageId });
  const trace = reply.trace === "off" ? undefined : traceMessage(turn, reply.trace, messageLength);
  return trace ? [...messages, trace] : messages;
}

/** What fits in one message of an answer that is still being written. */
export function composeDraft(
  turn: Turn,
  text: string,
  { messageLength }: PlatformLimits,
): Outgoing | undefined {
  const [opening] = splitMarkdown(flattenTables(head(text, messageLength * 2)), messageLength, 1);
  return opening === undefined ? undefined : { text: opening, replyTo: turn.request.messageId, draft: true };
}

/** Receipts and sources come from the stored steps, so the model can neither fake nor omit them. */
function footerOf({ steps, request, ending }: Turn, { notices }: Reply): string {
  const results = steps.flatMap(exchangesOf).flatMap(({ result }) => result ?? []);
  const shown = ending === "silent" ? results.filter(({ isCredit }) => !isCredit) : results;
  const receipts = new Set(shown.flatMap(({ display }) => display ?? []));
  const sources = new Map(steps.flatMap((step) => step.sources).map((source) => [source.url, source]));
  const links = [...sources.values()].flatMap(linkTo).slice(0, MAX_SOURCES);
  const sourceLine =
    links.length > 0 && ending !== "silent"
      ? [`${DELIVERY[request.locale].sources}${links.join(" · ")}`]
      : [];
  return [...receipts, ...sourceLine, ...notices].join("\n");
}

function linkTo({ title, url }: Source): string[] {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url) || url.length > 500) return [];
  const { href, hostname } = new URL(url);
  return [`[${plain(title, 60) || hostname}](<${href}>)`];
}

/** The footer joins the last part if it fits there, outside any code block that was left open. */
function joined(parts: string[], footer: string, limit: number): string[] {
  const last = parts.at(-1);
  if (!footer) return parts;
  const fenceIsOpen = (last?.match(/^[ \t]*```/gm)?.length ?? 0) % 2 === 1;
  if (last === undefined || fenceIsOpen || paragraphs(last, footer).length > limit) {
    return [...parts, ...splitMarkdown(footer, limit)];
  }
  return [...parts.slice(0, -1), paragraphs(last, footer)];
}
