// What a manager is told of a source.
import { pause } from "../../base/flow/async.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { conversationKey } from "../../base/place.js";
import { code, lines, paragraphs } from "../../base/text/markdown.js";
import { SECOND } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Call } from "../../conversation/commands/command.js";
import { describeFault } from "../../knowledge/sources/describe.js";
import { MAX_NAME_LENGTH } from "../../knowledge/sources/limits.js";
import { removeSource } from "../../knowledge/sources/remove.js";
import type { Source } from "../../store/tables/sources.js";
import { KNOWLEDGE } from "./texts.js";

/** A small site is read by then, and a wrong address has failed. */
const PATIENCE_MS = 12 * SECOND;
const LOOK_EVERY_MS = 250;

export function describeScope({ only }: Source, { place, locale }: Call): string {
  const texts = KNOWLEDGE[locale];
  if (only.length === 0) return texts.inServer;
  const isHere = [place.channel, ...place.parents].some((channel) =>
    only.includes(conversationKey({ ...place, channel })),
  );
  return isHere ? texts.onlyHere : texts.onlyElsewhere;
}

export function describeSource(source: Source, call: Call, { platform }: Bot): string {
  const { locale, timeZone } = call;
  const texts = KNOWLEDGE[locale];
  const { documents, skippedCount, isPending, syncedAt, fault } = source.state;
  const facts = [
    code(source.name, MAX_NAME_LENGTH),
    texts.documents(documents),
    skippedCount > 0 && texts.skipped(skippedCount),
    describeScope(source, call),
    isPending
      ? texts.reading
      : syncedAt !== undefined && texts.readAt(platform.formatTime(syncedAt, timeZone, locale)),
  ];
  const why = fault && !isPending && faultInChat(fault, locale);
  return lines([`- ${facts.filter(Boolean).join(" · ")}`, why && `  ${texts.failed(why)}`]);
}

/** Its detail may be an address that a server chose. */
export function faultInChat(
  { problem, detail }: NonNullable<Source["state"]["fault"]>,
  locale: Locale,
): string {
  return describeFault({ problem, detail: /^\w*$/.test(detail) ? detail : code(detail, 200) }, locale);
}

/** Waits a little for these syncs, which any process may be running, and says how they stand. */
export async function reportOnSync(ids: readonly string[], call: Call, bot: Bot): Promise<string> {
  const { store, knowledge, stopping } = bot;
  const texts = KNOWLEDGE[call.locale];
  let sources: Source[] = [];
  for (let waited = 0; waited <= PATIENCE_MS && !stopping.aborted; waited += LOOK_EVERY_MS) {
    await knowledge.refresh();
    sources = knowledge.sourcesIn("everywhere").filter(({ id }) => ids.includes(id));
    if (sources.every(({ state }) => !state.isPending)) break;
    await pause(LOOK_EVERY_MS, stopping);
  }
  const [only] = sources;
  if (!only) return texts.removedMeanwhile;
  const { isPending, fault, documents, syncedAt } = only.state;
  if (
    ids.length === 1 &&
    call.options.add &&
    fault &&
    !isPending &&
    documents === 0 &&
    syncedAt === undefined
  ) {
    await removeSource(store, only.id);
    return texts.notAdded(code(only.name, MAX_NAME_LENGTH), faultInChat(fault, call.locale));
  }
  await knowledge.warmUp(call.place);
  const isReading = sources.some(({ state }) => state.isPending);
  return paragraphs(
    lines(sources.map((source) => describeSource(source, call, bot))),
    isReading && texts.stillReading,
  );
}
