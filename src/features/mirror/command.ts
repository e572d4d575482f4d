import { Throttle } from "../../base/flow/throttle.js";
import { inEveryLocale, LANGUAGE_NAMES, LOCALES, type Locale } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey, type Place, serverKey } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import { code, paragraphs } from "../../base/text/markdown.js";
import { digestOf, newCode } from "../../base/text/one-time-code.js";
import type { Clock } from "../../base/time/clock.js";
import { MINUTE } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import { recordAct } from "../../conversation/commands/acts.js";
import { type Answer, type Call, type Command, requireServer } from "../../conversation/commands/command.js";
import { choicesOf, option } from "../../conversation/commands/options.js";
import type { Tables } from "../../store/store.js";
import { CODE_LASTS_MS, CODE_LENGTH } from "./codes.js";
import type { Groups } from "./groups.js";
import { join, leave } from "./membership.js";
import { describe, NAME_LENGTH } from "./notices.js";
import type { Mirror, Side } from "./table.js";
import { keyOf, Mirrors } from "./table.js";
import { MIRROR } from "./texts.js";

const MAX_CHANNELS = 6;
const MAX_CHANNELS_PER_SERVER = 20;
const GUESSES = { count: 10, ms: 10 * MINUTE };
const LONGEST_ID = 24;

export function mirrorCommand(groups: Groups, now: Clock): Command {
  const guesses = new Throttle(GUESSES.count, GUESSES.ms, now);
  return {
    name: "mirror",
    typedAs: { "zh-CN": "互译", "zh-TW": "互譯" },
    description: inEveryLocale(MIRROR, (texts) => texts.command),
    options: [
      option(MIRROR, "language", ["语言", "語言"], { choices: choicesOf(MIRROR, () => LANGUAGE_NAMES) }),
      option(MIRROR, "code", ["配对码", "配對碼"]),
      option(MIRROR, "off", ["结束", "結束"], {
        choices: choicesOf(MIRROR, (texts) => ({ on: texts.offChoice })),
      }),
    ],
    shownTo: "manager",
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      requireServer(call);
      if (!call.may.manageServer) return { text: MIRROR[call.locale].managersOnly };
      // One transaction, so that a code is used once and a channel is in one group, whatever comes together.
      const answer = await bot.store.transaction((tables) => decide(call, bot, tables, guesses));
      await groups.refresh();
      groups.wake();
      if (call.options.off !== undefined) await bot.store.database.scrub();
      return answer;
    },
  };
}

async function decide(call: Call, bot: Bot, tables: Tables, guesses: Throttle): Promise<Answer> {
  const { place, options, locale } = call;
  const texts = MIRROR[locale];
  if (options.off !== undefined) return { text: await end(call, bot, tables) };
  const [mirror] = await tables.of(Mirrors).list(conversationKey(place));
  const language = LOCALES.find((one) => one === options.language);
  const wantsCode = language !== undefined && options.code === undefined;
  if (mirror && !wantsCode)
    return {
      text: paragraphs(
        options.code && texts.alreadyIn,
        statusOf(mirror.here, mirror.others, locale),
        texts.onAnswers,
      ),
    };
  if (!language && options.code === undefined) return { text: paragraphs(texts.none, texts.howTo) };
  if (!bot.platform.hearsEverything(place))
    return { text: paragraphs(texts.cannotHear, bot.platform.howToHear?.[locale]) };
  if (!wantsCode) return { text: await accept(call, language, bot, tables, guesses) };
  // The code lets whoever has it read this channel.
  if (call.isAnonymous) return { text: texts.anonymous };
  const refusal = await refusalOf(call, tables, place);
  if (refusal) return { text: refusal };
  return { text: await offer(call, language, mirror, bot, tables), isImpersonal: false };
}

async function end(call: Call, { now }: Bot, tables: Tables): Promise<string> {
  const texts = MIRROR[call.locale];
  const conversation = conversationKey(call.place);
  if (!(await leave(tables, conversation, "ended", now())))
    return (await tables.of(Mirrors).delete([conversation])) ? texts.withdrawn : texts.none;
  await recordAct(tables, call, { kind: "end_mirror", at: now() });
  return texts.ended;
}

/** A mirrored channel keeps its language, so there another one is taken for that of the channel to come. */
async function offer(
  call: Call,
  language: Locale,
  mirror: Mirror | undefined,
  bot: Bot,
  tables: Tables,
): Promise<string> {
  const secret = newCode(CODE_LENGTH);
  const here = mirror?.here ?? sideOf(call, language);
  await tables.of(Mirrors).offer(here, digestOf(secret), bot.now());
  await recordAct(tables, call, { kind: "mirror", at: bot.now() });
  const texts = MIRROR[call.locale];
  const line = `/mirror language:${language === here.locale ? counterpartOf(language) : language} code:${secret}`;
  return paragraphs(
    texts.offered(code(line, 100), CODE_LASTS_MS / MINUTE),
    mirror && texts.readsAll(describe(mirror.others, call.locale)),
    bot.platform.aliases && texts.webhooks,
  );
}

async function accept(
  call: Call,
  language: Locale | undefined,
  bot: Bot,
  tables: Tables,
  guesses: Throttle,
): Promise<string> {
  const { place, member, options, locale } = call;
  const texts = MIRROR[locale];
  const now = bot.now();
  if (!guesses.allows(memberKey(place, member)) || !guesses.allows(`server ${serverKey(place)}`))
    return texts.tooManyTries;
  const host = await tables.of(Mirrors).offered(digestOf(options.code ?? ""), now - CODE_LASTS_MS);
  if (!host) return texts.badCode;
  if (keyOf(host) === conversationKey(place)) return texts.sameChannel;
  const refusal = await refusalOf(call, tables, host.place, place);
  if (refusal) return refusal;

  const here = sideOf(call, language ?? counterpartOf(host.locale));
  const others = await join(tables, here, host, now);
  await recordAct(tables, call, { kind: "mirror", at: now });
  return paragraphs(`✅ ${statusOf(here, others, locale)}`, bot.platform.aliases && texts.webhooks);
}

/** Why the host's group cannot take one more channel, if it cannot. */
async function refusalOf(
  { locale }: Call,
  tables: Tables,
  host: Place,
  ...guests: Place[]
): Promise<string | undefined> {
  const all = await tables.of(Mirrors).list();
  const group = all.find(({ here }) => keyOf(here) === conversationKey(host));
  if (group && group.others.length + 1 >= MAX_CHANNELS) return MIRROR[locale].groupIsFull(MAX_CHANNELS);
  const added = group ? guests : [host, ...guests];
  const servers = [...all.map(({ here }) => here.place), ...added].map(serverKey);
  const isOver = (place: Place): boolean =>
    servers.filter((server) => server === serverKey(place)).length > MAX_CHANNELS_PER_SERVER;
  return added.some(isOver) ? MIRROR[locale].tooMany(MAX_CHANNELS_PER_SERVER) : undefined;
}

function statusOf(here: Side, others: readonly Side[], reader: Locale): string {
  return MIRROR[reader].status(describe(others, reader), LANGUAGE_NAMES[here.locale]);
}

function counterpartOf(language: Locale): Locale {
  return language === "en" ? "zh-CN" : "en";
}

function sideOf({ place, names = {} }: Call, locale: Locale): Side {
  const known = [...new Set([names.server, names.channel, names.thread])].filter(Boolean);
  // Where a group has no name, its id may be a long string that no member has seen.
  const id = place.channel.length > LONGEST_ID ? `…${place.channel.slice(-6)}` : place.channel;
  return { place, locale, name: clip(known.join(" / ") || id, NAME_LENGTH) };
}
