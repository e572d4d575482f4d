import { inEveryLocale, LANGUAGE_NAMES, LOCALES, type Locale } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey, serverKey } from "../../base/place.js";
import { oneLine, wellFormed } from "../../base/text/clip.js";
import { code, paragraphs, plain } from "../../base/text/markdown.js";
import { resolveTimeZone, suggestTimeZones } from "../../base/time/zones.js";
import type { Bot } from "../../conversation/bot.js";
import { MAX_PERSONA_LENGTH, settingsIn } from "../../conversation/channel-settings.js";
import {
  type Answer,
  type Call,
  type Command,
  meansUnset,
  refuse,
  verbatim,
} from "../../conversation/commands/command.js";
import { choicesOf, option } from "../../conversation/commands/options.js";
import { SCOPE_OPTION, scopeOf } from "../../conversation/commands/scope.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { ChannelSettings, MemberSettings, ServerSettings } from "../../store/tables/records.js";
import { SETTINGS } from "./texts.js";

/** A single character would match too many words. */
const NAME_LIMITS = { names: 10, shortest: 2, longest: 32 };
/** Unlike `meansUnset`, it lets a bot be called Auto. */
const NO_NAMES = /^(default|off|none|默认|預設|无|無)$/i;

const ON_OR_OFF = choicesOf(SETTINGS, ({ on, off }) => ({ on, off }));

export const settingsCommand: Command = {
  name: "settings",
  typedAs: { "zh-CN": "设置", "zh-TW": "設定" },
  description: inEveryLocale(SETTINGS, (texts) => texts.command),
  options: [
    option(SETTINGS, "timezone", ["时区", "時區"], { suggests: true }),
    option(SETTINGS, "language", ["语言", "語言"], {
      choices: [
        { value: "auto", label: inEveryLocale(SETTINGS, (texts) => texts.auto) },
        ...LOCALES.map((value) => ({ value, label: verbatim(LANGUAGE_NAMES[value]) })),
      ],
    }),
    option(SETTINGS, "persona", ["人设", "人設"]),
    option(SETTINGS, "answer_all", ["全部回答", "全部回答"], { choices: ON_OR_OFF }),
    option(SETTINGS, "answer_posts", ["回答新帖", "回答新貼文"], { choices: ON_OR_OFF }),
    option(SETTINGS, "names", ["名字", "名字"]),
    SCOPE_OPTION,
  ],
  suggest: (_option, typed, locale) => suggestTimeZones(typed, locale),

  async run(call, bot): Promise<Answer> {
    const own = memberChanges(call);
    const shared = channelChanges(call, bot);
    const naming = nameChanges(call, bot);
    // `answer_posts` can only be the forum's, and takes a persona along.
    const implied: Call["options"] = call.options.answer_posts === undefined ? {} : { scope: "forum" };
    const scope = scopeOf({ ...call, options: { ...call.options, ...implied } }, bot);
    if (typeof scope === "string") refuse(scope);

    const server = serverKey(call.place);
    if (server && naming) await bot.store.transaction(({ servers }) => servers.update(server, naming));
    const names = server ? (await bot.store.servers.get(server)).names?.list.join(", ") : undefined;

    const forum = bot.platform.forumOf?.(call.place);
    const [member, channel, ofForum] = await bot.store.transaction(async (tables) => {
      const { members, channels } = tables;
      const who = memberKey(call.place, call.member);
      if (Object.keys(own).length > 0) await members.update(who, own);
      if (Object.keys(shared).length > 0) await channels.update(conversationKey(scope.place), shared);
      const ofForum = forum && (await channels.get(conversationKey(forum)));
      return [
        await members.get(who),
        await (forum ? channels.get(conversationKey(call.place)) : settingsIn(tables, call.place)),
        ofForum,
      ] as const;
    });
    const locale = member.locale ?? call.locale;
    const timeZone = member.timeZone ?? bot.config.TIMEZONE;
    const offers = "timeZone" in own ? await bot.hooks.zoneSet({ ...call, locale, timeZone }) : [];
    const texts = SETTINGS[locale];
    const isChange = Object.keys(call.options).length > 0;
    // A change that was typed in a group is confirmed there, without a zone that the member did not type.
    const isImpersonal = isChange && call.repliesInChat && server !== undefined;
    const { persona: ofServer } = bot.access.policies.known(call.place);
    const show = (persona: string | undefined): string => (persona ? plain(persona, 300) : texts.none);
    const lines = [
      isChange && texts.saved,
      "persona" in shared && scope.note,
      (!isImpersonal || "timeZone" in own) && texts.timeZone(code(timeZone, 64)),
      texts.language(member.locale ? LANGUAGE_NAMES[member.locale] : texts.auto),
      (forum ? texts.postPersona : texts.persona)(show(channel.persona)),
      ofForum && texts.forumPersona(show(ofForum.persona)),
      ofServer && texts.serverPersona(show(ofServer)),
      call.place.server !== undefined &&
        (forum ? texts.answerAllInPost : texts.answerAll)(
          channel.answerAllSince === undefined ? texts.off : texts.on,
        ),
      ofForum && texts.answerPosts(ofForum.answerPostsSince === undefined ? texts.off : texts.on),
      names && texts.names(plain(names, 400)),
    ];
    return {
      text: paragraphs(lines.filter(Boolean).join("\n"), ...offers.map((offer) => offer.text)),
      buttons: offers.flatMap(({ buttons }) => buttons),
      isImpersonal,
    };
  },
};

function memberChanges({ options: { timezone, language }, locale }: Call): MemberSettings {
  const changes: MemberSettings = {};
  if (language !== undefined) changes.locale = language === "auto" ? undefined : (language as Locale);
  if (timezone === undefined) return changes;
  if (meansUnset(timezone)) return { ...changes, timeZone: undefined };
  const timeZone = resolveTimeZone(timezone);
  return timeZone ? { ...changes, timeZone } : refuse(SETTINGS[locale].badZone(code(timezone, 60)));
}

function channelChanges(call: Call, { platform, now }: Bot): Partial<ChannelSettings> {
  const { options, place, may, isOperator, locale } = call;
  const { persona, answer_all, answer_posts } = options;
  const changes: Partial<ChannelSettings> = {};
  if (persona === undefined && answer_all === undefined && answer_posts === undefined) return changes;
  // A direct chat has no manager, or any stranger could rewrite the operator's prompt.
  const isManager = (may.manageServer && place.server !== undefined) || isOperator;
  if (!isManager) refuse(COMMANDS[locale].managersOnly);
  if (persona !== undefined) {
    if (persona.length > MAX_PERSONA_LENGTH) refuse(COMMANDS[locale].longPersona(MAX_PERSONA_LENGTH));
    changes.persona = meansUnset(persona) ? undefined : wellFormed(persona);
  }
  if (answer_posts !== undefined) {
    if (!platform.forumOf?.(place)) refuse(SETTINGS[locale].noForum);
    if (answer_all !== undefined || options.scope === "post") refuse(SETTINGS[locale].oneAtATime);
    changes.answerPostsSince = answer_posts === "on" ? now() : undefined;
  }
  if (answer_all !== undefined && options.scope === "forum") refuse(SETTINGS[locale].oneAtATime);
  if ([answer_all, answer_posts].includes("on") && !platform.hearsEverything(place))
    refuse(paragraphs(SETTINGS[locale].cannotHear, platform.howToHear?.[locale]));
  if (answer_all !== undefined) changes.answerAllSince = answer_all === "on" ? now() : undefined;
  return changes;
}

/** The names that the bot answers to in a server. */
function nameChanges(
  { options: { names }, place, may, locale }: Call,
  { platform, now }: Bot,
): ServerSettings | undefined {
  if (names === undefined) return undefined;
  if (!may.manageServer || place.server === undefined) refuse(COMMANDS[locale].managersOnly);
  if (NO_NAMES.test(names.trim())) return { names: undefined };
  if (!platform.hearsEverything(place)) refuse(SETTINGS[locale].cannotHear);

  // Chinese names are also set apart by spaces, while a Latin one may hold a space.
  const typed = wellFormed(names).split(/[,，、;；\n]|(?<=\p{sc=Han})\s+(?=\p{sc=Han})/u);
  const list = [
    ...new Set(typed.map((name) => oneLine(name).replace(/^[\s@＠"“「]+|[\s"”」]+$/g, ""))),
  ].filter(Boolean);
  const fits = (name: string): boolean =>
    [...name].length >= NAME_LIMITS.shortest && [...name].length <= NAME_LIMITS.longest;
  if (list.length === 0 || list.length > NAME_LIMITS.names || !list.every(fits))
    refuse(SETTINGS[locale].badNames(NAME_LIMITS.names, NAME_LIMITS.shortest, NAME_LIMITS.longest));
  return { names: { list, since: now() } };
}
