// The side that hears: turns what waits into what is ready to be posted.

import { isBudgetFault } from "../../agent/outcome.js";
import { allEnded } from "../../base/flow/async.js";
import { firstThatFit } from "../../base/flow/batch.js";
import { LOCALES, type Locale } from "../../base/locale/catalogue.js";
import { lines } from "../../base/text/markdown.js";
import { localDay } from "../../base/time/wall-clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Ending } from "../../turn/turn.js";
import { type Prepared, withFiles } from "./files.js";
import { mayCross } from "./listen.js";
import type { Waiting } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { notify } from "./notices.js";
import type { Order } from "./order.js";
import { speakerOf, untranslatedMark } from "./signature.js";
import { type JoinedSide, keyOf, type Mirror } from "./table.js";
import { needsTranslation, translateAll } from "./translate.js";

const BATCH = { messages: 20, characters: 4000 };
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

/** Prepares the front of a channel's line, with one call for each language at most. False if nothing waits. */
export async function prepareNext(bot: Bot, mirror: Mirror, order: Order): Promise<boolean> {
  const messages = bot.store.of(MirroredMessages);
  const line = await messages.lineFrom(keyOf(mirror.here), mirror.others.map(keyOf));
  const waiting = line.filter(({ state }) => state === "waiting");
  // The order is one of messages, however many rows each has.
  const next = order
    .of([...new Map(line.map((row) => [row.message, row])).values()])
    .filter(({ message }) => waiting.some((row) => row.message === message))
    .slice(0, BATCH.messages)
    .map(({ message }) => message);
  const rows = await messages.getAll(waiting.filter((row) => next.includes(row.message)).map(({ id }) => id));
  const front = next.map((message) => rows.filter((row) => row.message === message));

  const batch: Prepared[] = [];
  for (const same of firstThatFit(front, BATCH.characters, ([one]) => one?.content?.text.length ?? 0)) {
    const allowed: Waiting[] = [];
    for (const row of same.filter(({ state }) => state === "waiting")) {
      const { content } = row;
      const author = content?.author;
      if (author && (await mayCross(bot, row.destination, author)))
        allowed.push({ ...row, content: { ...content, author } });
      else await messages.markDone(row);
    }
    batch.push(...(await withFiles(bot, allowed)));
  }

  const languages = LOCALES.map((locale) =>
    prepareIn(
      bot,
      mirror,
      locale,
      batch.filter(({ content }) => content.locale === locale),
    ),
  );
  // One that fails is tried again only when the others are done, or they would be paid for twice.
  await allEnded(languages);
  return front.length > 0;
}

/** Translates each text once, for all the channels that have this language. */
async function prepareIn(
  bot: Bot,
  mirror: Mirror,
  locale: Locale,
  batch: readonly Prepared[],
): Promise<void> {
  const { store, stopping } = bot;
  const { censor } = bot.hooks;
  const firstLike = ({ message, content }: Waiting): string | undefined =>
    batch.find((other) => other.message === message && other.content.text === content.text)?.id;
  // Masked first, as a blocked word would pass the filter once it is translated.
  const foreign = batch
    .filter((row) => row.id === firstLike(row))
    .map(({ id, content }) => ({
      id,
      member: content.author.member,
      speaker: speakerOf(content),
      text: censor(content.text),
    }))
    .filter(({ text }) => needsTranslation(text, locale));
  const { endings = [], translations } =
    foreign.length > 0 ? await translateAll(bot, { from: mirror.here.place, into: locale }, foreign) : {};
  const readers = mirror.others.filter((side) => batch.some(({ target }) => target === keyOf(side)));
  for (const ending of new Set(endings))
    for (const there of NO_OUTAGE.includes(ending) ? [] : readers) await tellOfOutage(bot, there, ending);

  for (const mirrored of batch) {
    const { content, fileLines } = mirrored;
    const id = firstLike(mirrored) ?? "";
    const translation = translations?.get(id);
    const hasFailed = translation === undefined && foreign.some((message) => message.id === id);
    const mark = hasFailed && untranslatedMark(content);
    const shown = lines([translation ?? censor(content.text), mark, ...fileLines]);
    // A model gives slang and names back as they are.
    const isTranslated = translation !== undefined && !isSameText(translation, censor(content.text));
    // Only the write is repeated, or the translation would be paid for again.
    await store.untilStored(
      () => store.of(MirroredMessages).markReady(mirrored, { ...content, shown, isTranslated }),
      stopping,
    );
  }
}

function isSameText(one: string, other: string): boolean {
  const folded = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  return folded(one) === folded(other);
}

/** Once a day for each cause, in a channel that gets the originals. */
function tellOfOutage({ store, config, now }: Bot, there: JoinedSide, ending: Ending): Promise<void> {
  const cause = ending === "member_budget" ? "noOwnBudget" : isBudgetFault(ending) ? "noBudget" : "noModel";
  const occasion = `${cause}:${there.since}:${localDay(now(), config.TIMEZONE)}`;
  return notify(store, there, occasion, (texts) => texts[cause], now());
}
