import { LANGUAGE_NAMES } from "../../base/locale/catalogue.js";
import { serverKey } from "../../base/place.js";
import { code, lines, paragraphs } from "../../base/text/markdown.js";
import { DAY } from "../../base/time/clock.js";
import { describeRepeat } from "../../base/time/repeat/describe.js";
import type { Bot } from "../../conversation/bot.js";
import { recordAct } from "../../conversation/commands/acts.js";
import { type Call, refuse } from "../../conversation/commands/command.js";
import type { Tables } from "../../store/store.js";
import { type Digest, LIMITS } from "./digest.js";
import { beginRun, endDigest } from "./lifecycle.js";
import { type Plan, plan, readLanguages, readRepeat, readTime } from "./options.js";
import { namesOf } from "./post.js";
import { mayDrawOn, openChannels } from "./read.js";
import { takeQuota } from "./run.js";
import { SETUP } from "./setup-texts.js";
import { Digests } from "./table.js";
import { DIGEST } from "./texts.js";

type Settings = Pick<Digest, "channels" | "languages"> & Plan;

/** Resolves to the reply. */
export async function end(call: Call, { store, now, platform }: Bot): Promise<string> {
  const texts = SETUP[call.locale];
  await store.transaction(async (tables) => {
    if (!(await tables.of(Digests).at(call.place))) refuse(texts.isNone);
    await endDigest(tables, call.place);
    await recordAct(tables, call, { kind: "end_digest", at: now() });
  });
  await store.database.scrub("soon");
  return lines([texts.ended, !platform.recentMessages && texts.keptAreDeleted]);
}

/** Sets a digest up or changes it, and resolves to the reply. */
export async function change(call: Call, bot: Bot): Promise<string> {
  const { place, locale } = call;
  const { platform, store } = bot;
  const texts = SETUP[locale];
  const earlier = await store.of(Digests).at(place);
  const settings = await settingsOf(call, bot, earlier);
  if (!earlier) {
    if (!platform.hearsEverything(place))
      refuse(paragraphs(DIGEST[locale].cannotHear, platform.howToHear?.[locale]));
    await requireRoom(call, store);
    if (!platform.recentMessages) await tellGroup(call, bot, settings);
  }
  const digest = await store.transaction((tables) => save(call, bot, tables, settings));

  const { schedule, nextAt, languages } = digest;
  const channels = (await openChannels(bot, digest)) ?? [];
  const closed = digest.channels.length - channels.length;
  return lines([
    texts.isSet(namesOf(channels)),
    texts.when(
      describeRepeat(schedule.repeat, locale, schedule),
      platform.formatTime(nextAt, schedule.timeZone, locale),
    ),
    texts.languages(languages.map((language) => LANGUAGE_NAMES[language]).join(" + ")),
    closed > 0 && `⚠️ ${DIGEST[locale].closed(closed)}`,
    digest.refusals > 0 && texts.wasRefused,
    await describeRun(call, bot, digest),
  ]);
}

async function describeRun({ locale }: Call, bot: Bot, { run, ...digest }: Digest): Promise<string> {
  const texts = SETUP[locale];
  if (!run) return texts.next;
  if (await takeQuota(bot, { ...digest, run })) return texts.isRunning;
  return texts.overQuota(bot.platform.formatTime(bot.budget.resetsAt(), digest.schedule.timeZone, locale));
}

/** An option that is not given stays as it is. */
async function settingsOf(call: Call, bot: Bot, earlier: Digest | undefined): Promise<Settings> {
  const { options, locale, place } = call;
  const texts = SETUP[locale];
  const given = <Value>(
    name: "repeat" | "at" | "languages",
    read: (typed: string) => Value | undefined,
  ): Value | undefined => {
    const typed = options[name];
    return typed === undefined ? undefined : (read(typed) ?? refuse(texts.bad[name](code(typed, 40))));
  };
  const [rule, wallTime] = [given("repeat", readRepeat), given("at", readTime)];
  const languages = given("languages", (typed) => readLanguages(typed, locale)) ??
    earlier?.languages ?? [locale];
  const schedule = {
    repeat: "weekly",
    wallTime: "09:00",
    timeZone: call.timeZone,
    ...earlier?.schedule,
    ...(rule && { ...rule, startMs: undefined }),
    ...(wallTime && { wallTime, timeZone: call.timeZone }),
  };
  const planned = plan(schedule, bot.now(), bot.holidays) ?? refuse(texts.tooOften);
  const channels =
    options.channels === undefined
      ? (earlier?.channels ?? [place.channel])
      : await channelsOf(options.channels, call, bot);
  return { ...planned, channels, languages };
}

async function channelsOf(typed: string, { place, locale }: Call, bot: Bot): Promise<string[]> {
  const texts = SETUP[locale];
  if (!bot.platform.channelsNamedIn) refuse(texts.onlyThisChat);
  const words = new Set(typed.split(/[\s,，、]+|(?=<#)|(?<=>)|(?<!<)(?=#)/).filter(Boolean));
  if (words.size > LIMITS.channels) refuse(texts.tooManyChannels(LIMITS.channels));
  const ids = new Set<string>();
  for (const word of words) {
    const [channel] = await bot.platform.channelsNamedIn(word, place);
    // One reply for both, so that it gives no hidden channel away.
    if (!channel || !(await mayDrawOn(bot, place, channel.place))) refuse(texts.bad.channel(code(word, 40)));
    ids.add(channel.place.channel);
  }
  return ids.size > 0 ? [...ids] : refuse(texts.bad.channel(code(typed, 40)));
}

async function requireRoom({ place, locale }: Call, tables: Tables): Promise<void> {
  if ((await tables.of(Digests).inServerOf(place)).length >= LIMITS.digestsPerServer)
    refuse(SETUP[locale].tooMany(LIMITS.digestsPerServer));
}

/** Before anything is kept, and apart from the reply, which may be lost or go to the manager alone. */
async function tellGroup(
  { id, place, locale }: Call,
  { outbox }: Bot,
  { languages }: Settings,
): Promise<void> {
  const text = paragraphs(...languages.map((language) => SETUP[language].keeps));
  if (!(await outbox.tryPut({ place, key: `${id}:digest`, trigger: id, message: { text } })))
    refuse(SETUP[locale].notTold);
}

async function save(
  call: Call,
  bot: Bot,
  tables: Tables,
  { periodMs, ...settings }: Settings,
): Promise<Digest> {
  const { place } = call;
  const digests = tables.of(Digests);
  const earlier = await digests.at(place);
  if (!earlier) await requireRoom(call, tables);
  const differs = (name: keyof typeof settings): boolean =>
    JSON.stringify(settings[name]) !== JSON.stringify(earlier?.[name]);
  const isOtherContent = differs("channels") || differs("languages");
  const isAsked = call.options.now !== undefined;
  const digest: Digest = { place, since: bot.now(), refusals: 0, ...earlier, ...settings };
  // One that is overdue stays so.
  if (earlier && !differs("schedule")) digest.nextAt = earlier.nextAt;
  if (bot.platform.recentMessages && isOtherContent && (isAsked || !earlier))
    digest.since = Math.min(digest.since, Math.floor((isAsked ? bot.now() : digest.nextAt) - periodMs));

  await digests.put(digest);
  if (isOtherContent || differs("schedule"))
    await recordAct(tables, call, { kind: "set_digest", at: bot.now() });
  // What a run has made is of no use for other channels or languages.
  if (earlier?.run ? isOtherContent : isAsked) {
    await countAsked(call, bot, tables);
    await beginRun(bot, tables, digest, true);
  }
  return (await digests.at(place)) ?? digest;
}

/** By server, so that ending a digest and setting it up again does not start the count anew. */
async function countAsked({ place, locale }: Call, { budget }: Bot, { cache }: Tables): Promise<void> {
  const key = `digests asked:${budget.resetsAt()}:${serverKey(place)}`;
  const count = Number((await cache.get(key)) ?? 0);
  if (count >= LIMITS.askedPerDay) refuse(SETUP[locale].askedTooOften(LIMITS.askedPerDay));
  await cache.set(key, count + 1, 2 * DAY);
}
