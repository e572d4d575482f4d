// The side that hears: turns what waits into what is ready to be posted.

import { MEBIBYTE } from "../../base/bytes.js";
import { firstThatFit } from "../../base/flow/batch.js";
import { conversationKey } from "../../base/place.js";
import { SPOILER } from "../../base/text/find-marks.js";
import { code, lines } from "../../base/text/markdown.js";
import { isSpoilerFile, marked } from "../../base/text/marks.js";
import { localDay } from "../../base/time/wall-clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Ending } from "../../turn/turn.js";
import { mayCross } from "./listen.js";
import type { Content, MirroredMessage } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { notify } from "./notices.js";
import type { Order } from "./order.js";
import { untranslatedMark } from "./signature.js";
import type { Mirror } from "./table.js";
import { MIRROR } from "./texts.js";
import { needsTranslation, translateAll } from "./translate.js";

const BATCH = { messages: 20, characters: 4000 };
/** Each file stays under the lowest upload limit of any platform, which is 10 MiB. */
const CARRIED_BYTES = { each: 8 * MEBIBYTE, waiting: 64 * MEBIBYTE };
/** These say something of the messages, and nothing of the model's health. */
const NO_OUTAGE: readonly Ending[] = [
  "answered",
  "refusal",
  "filtered",
  "max_tokens",
  "empty",
  "malformed",
  "too_long",
  "stopped",
];

type Waiting = MirroredMessage & { content: Content & { author: NonNullable<Content["author"]> } };

/** Prepares the front of the line, with one call at most. False if nothing waits. */
export async function prepareNext(bot: Bot, mirror: Mirror, order: Order): Promise<boolean> {
  const { store, stopping: signal } = bot;
  const { censor } = bot.hooks;
  const messages = store.of(MirroredMessages);
  const { there } = mirror;
  const line = order.of(await messages.lineTo(conversationKey(there.place)));
  const ids = line.filter(({ state }) => state === "waiting").map(({ id }) => id);
  const front = await messages.getAll(ids.slice(0, BATCH.messages));
  const batch: Waiting[] = [];
  for (const mirrored of firstThatFit(front, BATCH.characters, ({ content }) => content?.text.length ?? 0)) {
    const { content } = mirrored;
    const author = content?.author;
    if (author && (await mayCross(bot, there.place, author)))
      batch.push({ ...mirrored, content: { ...content, author } });
    else await messages.markDone(mirrored);
  }

  // Masked first, as a blocked word would pass the filter once it is translated.
  const foreign = batch
    .map(({ id, content }) => ({ id, member: content.author.member, text: censor(content.text) }))
    .filter(({ text }) => needsTranslation(text, there.locale));
  const { endings = [], translations } = foreign.length > 0 ? await translateAll(bot, mirror, foreign) : {};
  for (const ending of new Set(endings))
    if (!NO_OUTAGE.includes(ending)) await tellOfOutage(bot, mirror, ending);

  for (const mirrored of batch) {
    const { id, content } = mirrored;
    const translation = translations?.get(id);
    const hasFailed = translation === undefined && foreign.some((message) => message.id === id);
    const { carried, fileLines } = await takeFiles(bot, mirrored, signal);
    const mark = hasFailed && untranslatedMark(content);
    const shown = lines([translation ?? censor(content.text), mark, ...fileLines]);
    // A model gives slang and names back as they are.
    const isTranslated = translation !== undefined && !isSameText(translation, censor(content.text));
    // Only the write is repeated, or the translation would be paid for again.
    await store.untilStored(
      () => messages.markReady(mirrored, { ...content, shown, carried, isTranslated }),
      signal,
    );
  }
  return front.length > 0;
}

function isSameText(one: string, other: string): boolean {
  const folded = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  return folded(one) === folded(other);
}

/** Once a day for each cause, in the channel that gets the originals. */
function tellOfOutage({ store, config, now }: Bot, { there, since }: Mirror, ending: Ending): Promise<void> {
  const cause =
    ending === "member_budget" ? "noOwnBudget" : ending.endsWith("_budget") ? "noBudget" : "noModel";
  const occasion = `${cause}:${since}:${localDay(now(), config.TIMEZONE)}`;
  return notify(store, there, occasion, (texts) => texts[cause], now());
}

/** A file is linked where its address holds no secret, carried where it is small enough, and named otherwise. */
async function takeFiles(
  bot: Bot,
  mirrored: Waiting,
  signal: AbortSignal,
): Promise<{ carried: number[]; fileLines: string[] }> {
  const { content, copies } = mirrored;
  const carried: number[] = [];
  const fileLines: string[] = [];
  for (const [ordinal, file] of content.files.entries()) {
    const link = bot.platform.linkTo?.(file);
    if (link) fileLines.push(`📎 ${isSpoilerFile(file) ? marked(link, SPOILER) : link}`);
    else if (copies[`file:${ordinal}`] || (await carry(bot, mirrored, ordinal, signal)))
      carried.push(ordinal);
    else fileLines.push(MIRROR[content.locale].notCarried(code(file.name, 60)));
  }
  return { carried, fileLines };
}

/** Stores the file's bytes, since the process that posts may not be able to fetch them. */
async function carry(
  { store, attachmentReader, quota }: Bot,
  { id, content, destination }: Waiting,
  ordinal: number,
  signal: AbortSignal,
): Promise<boolean> {
  const messages = store.of(MirroredMessages);
  const file = content.files[ordinal];
  const room = Math.min(
    CARRIED_BYTES.each,
    CARRIED_BYTES.waiting - (await messages.bytesFor(conversationKey(destination))),
  );
  if (!file || (file.size ?? 0) > room) return false;
  if (!(await quota.take(content.author, `${id}:download:${ordinal}`))) return false;
  return attachmentReader.withBytes(file, "mirror", signal, async (bytes) => {
    if (typeof bytes === "string" || bytes.length === 0 || bytes.length > room) return false;
    await messages.putFile(id, ordinal, bytes);
    return true;
  });
}
