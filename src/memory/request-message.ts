import { element } from "../agent/framing.js";
import { lastThatFit } from "../base/flow/batch.js";
import { lines } from "../base/text/markdown.js";
import { localTime as timeIn } from "../base/time/wall-clock.js";
import { type Attachment, type AttachmentProblem, isPage, withoutPages } from "../files/attachment.js";
import { PICTURE_MARK } from "../files/notation.js";
import { listPages } from "../files/problem.js";
import type { Message, UserBlock } from "../models/messages.js";
import { estimateTokens, headTokens, IMAGE_TOKENS } from "../models/tokens.js";
import type { ContextEntry, RecentContext } from "../turn/recent-context.js";
import { isOwnVoice, type Request } from "../turn/turn.js";

/** Something the member sent that the model did not get. */
export type Omission =
  | { kind: "cut"; name: string | undefined; kept: number }
  | { kind: "pages"; name: string; pages: string }
  | { kind: "pictures"; name: string; count: number }
  | { kind: "file"; name: string; problem: AttachmentProblem | "no_room" | "rejected" | "unseen" };

interface RenderedRequest {
  message: Message;
  omissions: Omission[];
}

type ImageFile = Attachment & { kind: "image" };
/** An attachment after it has been given its room. */
type Fitted =
  Attachment | { kind: "refused"; name: string; problem: "no_room"; unreadPages?: number[] | undefined };

/**
 * A request as the model sees it, in at most about `maxTokens`. The same input always gives the same
 * message, so a turn looks no different once it is history, and the prompt cache holds.
 */
export function renderRequest(
  request: Request,
  files: readonly Attachment[],
  maxTokens: number,
  recentContext: RecentContext = [],
): RenderedRequest {
  const omissions: Omission[] = [];
  let room = maxTokens;
  const fit = (text: string, share: number, name?: string, truncated = false): string => {
    const kept = headTokens(text, share);
    room -= estimateTokens(kept);
    if (kept.length === text.length && !truncated) return text;
    omissions.push({ kind: "cut", name, kept: kept.length });
    return `${kept}\n[The rest was too long, and is left out.]`;
  };

  const { member, localTime, timeZone, locale, schedule } = request;
  const speaker = { from: member.name, id: member.id, time: localTime, zone: timeZone, locale };
  const via = request.files.some((file) => file.heard && isOwnVoice(file)) ? "speech recognition" : undefined;
  const job = schedule && { via: "scheduled job", job: schedule.id, due: timeIn(schedule.dueAt, timeZone) };
  const own = element("message", { ...speaker, via, ...job }, fit(request.text, room));
  const quotes = request.quotes.map(({ author, authorId, text }) =>
    element("quote", { from: author, id: authorId }, fit(text, room)),
  );

  const fitted = withoutPages(files).map((file, index, all): Fitted => {
    // Where pages are shown as images, a scan is left out only for lack of room.
    if (file.kind === "refused")
      return file.unreadPages?.length && files.some(isPage) ? { ...file, problem: "no_room" } : file;
    if (file.kind === "image") {
      if (room < IMAGE_TOKENS) return { kind: "refused", name: file.name, problem: "no_room" };
      room -= IMAGE_TOKENS;
      return file;
    }
    // A long file leaves the later ones what they need, up to an even share each.
    const later = all.slice(index + 1);
    const evenShare = room / (later.length + 1);
    const keptFree = later.reduce((sum, other) => sum + needOf(other, evenShare), 0);
    return { ...file, text: fit(file.text, Math.max(evenShare, room - keptFree), file.name, file.truncated) };
  });
  const pages = files
    .flatMap((file) => (file.kind === "image" && file.page ? file : []))
    .slice(0, Math.max(0, Math.floor(room / IMAGE_TOKENS)));
  room -= pages.length * IMAGE_TOKENS;

  const unclaimed = new Set(pages);
  const attached = [...fitted, ...pages].flatMap((file) => renderFile(file, unclaimed, omissions));
  const text = [...newestThatFit(recentContext, room).flatMap(renderEntry), ...quotes, own].join("\n");
  return { message: { role: "user", content: [...attached, { type: "text", text }] }, omissions };
}

/** Takes the file's own out of `pages`, as two files may have one name, and adds to `omissions`. */
function renderFile(file: Fitted, pages: Set<ImageFile>, omissions: Omission[]): UserBlock[] {
  const { name } = file;
  const block = (text: string): UserBlock => ({ type: "text", text: element("file", { name }, text) });
  if (file.kind === "image") {
    return [block("[The image follows.]"), { type: "image", mediaType: file.mediaType, base64: file.base64 }];
  }
  const { unreadPages = [] } = file;
  const shown = unreadPages.filter((number) =>
    [...pages].some(
      (image) => image.page?.file === name && image.page.number === number && pages.delete(image),
    ),
  );
  if (file.kind === "refused" && shown.length === 0) {
    omissions.push({ kind: "file", name, problem: file.problem });
    return [block(`[Not available: ${file.problem.replace("_", " ")}.]`)];
  }
  const lost = listPages(unreadPages.filter((number) => !shown.includes(number)));
  if (lost !== "") omissions.push({ kind: "pages", name, pages: lost });
  const text = file.kind === "text" ? file.text : "";
  const count = text.split(PICTURE_MARK).length - 1;
  if (count > 0) omissions.push({ kind: "pictures", name, count });
  return [
    block(
      lines([
        shown.length > 0 && `[Pages that follow as images: ${listPages(shown)}.]`,
        lost !== "" && `[Pages that are pictures or garbled, and could not be read: ${lost}.]`,
        text,
      ]),
    ),
  ];
}

function needOf(file: Attachment, evenShare: number): number {
  if (file.kind === "text") return Math.min(evenShare, estimateTokens(file.text));
  return file.kind === "image" ? IMAGE_TOKENS : 0;
}

function renderEntry(entry: ContextEntry): string[] {
  if (entry.kind === "quote") return [];
  if (entry.kind === "place") {
    const { server, channel, thread, topic = "" } = entry;
    return [element("place", { server, channel, thread }, topic)];
  }
  const speaker = entry.isOwn ? { from: "you" } : { from: entry.from, id: entry.memberId };
  return [element(entry.kind, { ...speaker, time: entry.time }, entry.text)];
}

/** As many of the last entries as fit. */
export function newestThatFit<Entry extends ContextEntry>(
  entries: readonly Entry[],
  tokens: number,
): Entry[] {
  return lastThatFit(entries, tokens, (entry) => estimateTokens(renderEntry(entry).join("")));
}
