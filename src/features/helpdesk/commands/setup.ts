import { inEveryLocale, LANGUAGE_NAMES, type Locale } from "../../../base/locale/catalogue.js";
import { serverKey } from "../../../base/place.js";
import { lines, paragraphs, plain } from "../../../base/text/markdown.js";
import type { Bot } from "../../../conversation/bot.js";
import { recordAct } from "../../../conversation/commands/acts.js";
import {
  type Answer,
  type Call,
  type Command,
  requireManager,
} from "../../../conversation/commands/command.js";
import { choicesOf, option } from "../../../conversation/commands/options.js";
import { type Desk, DesksTable } from "../desks-table.js";
import type { HelpDesks } from "../state.js";
import { SETUP } from "./setup-texts.js";

const MAX_DESKS_PER_SERVER = 50;

export function helpDeskCommand(state: HelpDesks): Command {
  return {
    name: "helpdesk",
    typedAs: { "zh-CN": "答疑台", "zh-TW": "答疑台" },
    description: inEveryLocale(SETUP, (texts) => texts.command),
    shownTo: "manager",
    options: [
      option(SETUP, "staff", ["工作人员", "工作人員"], { namesRole: true }),
      option(SETUP, "language", ["语言", "語言"], { choices: choicesOf(SETUP, () => LANGUAGE_NAMES) }),
      option(SETUP, "off", ["关闭", "關閉"], {
        choices: choicesOf(SETUP, (texts) => ({ on: texts.offChoice })),
      }),
    ],
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      requireManager(call);
      const earlier = await state.at(call.place);
      const change = call.options.off ? close(call, bot, earlier) : open(call, bot, state, earlier);
      return { text: await change.finally(() => state.changed()) };
    },
  };
}

async function close(call: Call, { store, now }: Bot, desk: Desk | undefined): Promise<string> {
  if (!desk) return SETUP[call.locale].isNone;
  await store.transaction(async (tables) => {
    await tables.of(DesksTable).delete(desk.place);
    await recordAct(tables, call, { kind: "close_desk", at: now() });
  });
  return SETUP[call.locale].closed;
}

/** An option that is not given stays as it is. */
async function open(call: Call, bot: Bot, state: HelpDesks, earlier: Desk | undefined): Promise<string> {
  const { place, locale, options } = call;
  const { platform } = bot;
  const texts = SETUP[locale];
  // A forum takes no commands, so it is set up from one of its posts.
  const forum = platform.forumOf?.(place);
  if (forum && !platform.hearsEverything(place))
    return paragraphs(texts.cannotHearPosts, platform.howToHear?.[locale]);
  if (options.staff !== undefined && !platform.mayPingRole) return texts.noRoles;
  if (options.staff === place.server) return texts.notEveryone;
  if (!earlier && (await state.inServerOf(place)).length >= MAX_DESKS_PER_SERVER)
    return texts.tooMany(MAX_DESKS_PER_SERVER);

  const desk: Desk = {
    place: earlier?.place ?? forum ?? place,
    role: options.staff ?? earlier?.role,
    manager: platform.moderatorsOf && !call.isAnonymous ? call.member.id : undefined,
    language: (options.language as Locale | undefined) ?? earlier?.language ?? locale,
    since: earlier?.since ?? bot.now(),
  };
  if (JSON.stringify(desk) !== JSON.stringify(earlier)) {
    await bot.store.transaction(async (tables) => {
      await tables.of(DesksTable).put(desk);
      await recordAct(tables, call, { kind: "open_desk", at: bot.now() });
    });
  }
  const hasSources =
    bot.knowledge.sourcesIn(place).length + (await state.taughtIn(serverKey(place) ?? "")).length > 0;
  return paragraphs(
    lines([
      forum ? texts.inForum : texts.inChannel,
      describeStaff(desk, call, bot),
      texts.language(LANGUAGE_NAMES[desk.language]),
    ]),
    await pingWarning(desk, call, bot),
    !platform.hearsEverything(place) && lines([texts.cannotHearStaff, platform.howToHear?.[locale]]),
    !hasSources && texts.noSources,
    texts.next,
  );
}

function describeStaff({ role }: Desk, { locale, role: named }: Call, { platform }: Bot): string {
  const texts = SETUP[locale];
  if (role === undefined) return platform.mayPingRole ? texts.moderatorsUnpinged : texts.moderators;
  return texts.role(named?.id === role ? plain(named.name, 100) : `<@&${role}>`);
}

async function pingWarning(
  { role }: Desk,
  { place, locale }: Call,
  { platform }: Bot,
): Promise<string | undefined> {
  if (role === undefined || !platform.mayPingRole) return undefined;
  const texts = SETUP[locale];
  const warningOf = (mayPing: boolean | undefined): string | undefined => {
    if (mayPing === undefined) return texts.roleIsGone;
    return mayPing ? undefined : texts.mayNotPing;
  };
  return platform.mayPingRole(place, role).then(warningOf, () => texts.pingUnknown);
}
