import { exchangesOf } from "../agent/step.js";
import { head } from "../base/text/clip.js";
import { findFences } from "../base/text/fences.js";
import { SPOILER } from "../base/text/find-marks.js";
import { paragraphs, plain } from "../base/text/markdown.js";
import { withoutOpenSpoiler } from "../base/text/marks.js";
import type { Source } from "../models/messages.js";
import type { Outgoing } from "../platforms/message.js";
import type { PlatformLimits } from "../platforms/platform.js";
import type { Reply, Turn } from "../turn/turn.js";
import { splitMarkdown } from "./split.js";
import { flattenTables } from "./tables.js";
import { DELIVERY } from "./texts.js";

type Texts = (typeof DELIVERY)["en"];

const MAX_SOURCES = 8;
/** Left free in a message for a note on where the rest of the answer is. */
const NOTE_ROOM = 300;
/** For a long answer that cannot go as a file. The default MAX_OUTPUT_TOKENS fits in about so many. */
const MOST_MESSAGES = 20;

/** The messages that an answer is delivered as. The same turn always gives the same messages. */
export function compose(turn: Turn, reply: Reply, limits: PlatformLimits): Outgoing[] {
  const footer = footerOf(turn, reply);
  const texts = DELIVERY[turn.request.locale];
  const most = Math.min(limits.messagesPerAnswer, Math.max(reply.room ?? Infinity, messagesForFile(limits)));
  const split = (length: number, count: number): string[] =>
    joined(splitMarkdown(flattenTables(reply.text), length, count + 1), footer, length);

  let messages: Outgoing[] = split(limits.messageLength, most).map((text) => ({ text }));
  if (messages.length > most) {
    messages =
      limits.files && !reply.isAllText
        ? withFile(reply.text, footer, most - messagesForFile(limits), limits.messageLength, texts)
        : asText(split(limits.messageLength - NOTE_ROOM, MOST_MESSAGES), reply.room, texts);
  }

  const [first] = messages;
  const { messageId, member } = turn.request;
  // Without a message to reply to, only a ping tells the member.
  if (first) Object.assign(first, messageId === undefined ? { ping: member } : { replyTo: messageId });
  Object.assign(messages.at(-1) ?? {}, reply.buttons && { buttons: reply.buttons });
  return messages;
}

function messagesForFile({ files }: PlatformLimits): number {
  return files === "apart" ? 2 : 1;
}

/** @param spare how many messages may follow */
function withFile(answer: string, footer: string, spare: number, length: number, texts: Texts): Outgoing[] {
  const joinsOpening = spare === 0 && footer.length < length / 2;
  const note = paragraphs(texts.restInFile, joinsOpening && footer);
  const room = length - NOTE_ROOM - (joinsOpening ? footer.length : 0);
  const [opening = ""] = splitMarkdown(flattenTables(answer) || footer, room, 1);
  const footerParts = joinsOpening ? [] : splitMarkdown(footer, length, spare + 1);
  const content = paragraphs(answer, footerParts.length > spare && footer);
  return [
    { text: paragraphs(opening, note), file: { name: "answer.md", content } },
    ...footerParts.slice(0, spare).map((text) => ({ text })),
  ];
}

/** The last part that is sure to arrive says how to get the others. */
function asText(parts: string[], room: number | undefined, texts: Texts): Outgoing[] {
  return parts.slice(0, MOST_MESSAGES).map((text, index) => {
    const isFollowed = index + 1 < parts.length;
    const note = index + 1 === MOST_MESSAGES ? texts.cut : index + 1 === room && texts.restFollows;
    return { text: paragraphs(text, isFollowed && note) };
  });
}

/** What fits in one message of an answer that is still being written. */
export function composeDraft(
  turn: Turn,
  text: string,
  { messageLength }: PlatformLimits,
): Outgoing | undefined {
  const start = withoutOpenSpoiler(head(text, messageLength * 2));
  const [opening] = splitMarkdown(flattenTables(start), messageLength, 1);
  return opening === undefined ? undefined : { text: opening, replyTo: turn.request.messageId, draft: true };
}

/** Receipts and sources come from the stored steps, so the model can neither fake nor omit them. */
function footerOf({ steps, request, ending }: Turn, { notices }: Reply): string {
  const results = steps.flatMap(exchangesOf).flatMap(({ result }) => result ?? []);
  const shown = ending === "silent" ? results.filter(({ isCredit }) => !isCredit) : results;
  const receipts = new Set(shown.flatMap(({ display }) => display ?? []));
  // Only a few are shown, so every search's best pages come first.
  const found = results
    .flatMap(({ pages = [] }) => [...pages.entries()])
    .sort(([a], [b]) => a - b)
    .map(([, page]) => page);
  const cited = steps.flatMap((step) => step.sources);
  const sources = new Map([...cited, ...found].map((source) => [source.url, source]));
  const links = [...sources.values()].flatMap(linkTo).slice(0, MAX_SOURCES);
  const sourceLine =
    links.length > 0 && ending !== "silent"
      ? [`${DELIVERY[request.locale].sources}${links.join(" · ")}`]
      : [];
  return [...receipts, ...sourceLine, ...notices].join("\n");
}

export function linkTo({ title, url }: Source): string[] {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url) || url.length > 500) return [];
  const { href, hostname } = new URL(url);
  return [`[${plain(title, 60) || hostname}](<${href}>)`];
}

/** The footer joins the last part if it fits there, outside any code block that was left open. */
function joined(parts: string[], footer: string, limit: number): string[] {
  const last = parts.at(-1);
  if (!footer) return parts;
  const fenceIsOpen = findFences(last ?? "").some(({ bodyEnd, end }) => bodyEnd === end);
  // Bars in the answer and bars in the footer could hide a receipt between them.
  const mayHide = footer.includes(SPOILER) && last?.includes(SPOILER);
  if (last === undefined || fenceIsOpen || mayHide || paragraphs(last, footer).length > limit) {
    return [...parts, ...splitMarkdown(footer, limit)];
  }
  return [...parts.slice(0, -1), paragraphs(last, footer)];
}
