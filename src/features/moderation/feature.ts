import { inEveryLocale } from "../../base/locale/catalogue.js";
import { type Member, memberKey } from "../../base/place.js";
import { code, plain } from "../../base/text/markdown.js";
import { DAY } from "../../base/time/clock.js";
import { isModerator } from "../../conversation/access/rights.js";
import type { Bot } from "../../conversation/bot.js";
import { REASON_OPTION, recordAct } from "../../conversation/commands/acts.js";
import {
  type Answer,
  type Call,
  type Command,
  namedMember,
  refuse,
  requireServer,
} from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { Feature } from "../../conversation/feature.js";
import type { OptionSpec } from "../../platforms/command.js";
import { readDuration } from "./duration.js";
import { blocks } from "./list.js";
import { MODERATION } from "./texts.js";

const MAX_BLOCKS_PER_SERVER = 5000;

const MEMBER_OPTION: OptionSpec = option(MODERATION, "member", ["成员", "成員"], {
  required: true,
  namesMember: true,
});

interface Target extends Pick<Member, "id" | "name"> {
  /** The keys under which a block is stored. */
  keys: { server: string; member: string };
}

const block: Command = {
  name: "block",
  typedAs: { "zh-CN": "屏蔽", "zh-TW": "封鎖" },
  description: inEveryLocale(MODERATION, (texts) => texts.blockCommand),
  options: [MEMBER_OPTION, option(MODERATION, "duration", ["时长", "時長"]), REASON_OPTION],
  shownTo: "moderator",
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    const { place, options, locale, timeZone } = call;
    const texts = MODERATION[locale];
    const target = targetOf(call);
    const duration = readDuration(options.duration ?? "forever");
    if (!duration) return { text: texts.badDuration(code(options.duration ?? "", 40)) };
    const protection = await protectionOf(target, call, bot);
    if (protection) return { text: texts[protection] };

    const at = bot.now();
    const endsAt = Number.isFinite(duration.ms) ? at + duration.ms : undefined;
    const explained = { ...call, options: { reason: `${duration.rest} ${options.reason ?? ""}`.trim() } };
    const isStored = await bot.store.transaction(async (tables) => {
      const { server, member } = target.keys;
      if ((await tables.blocks.countOthers(server, member)) >= MAX_BLOCKS_PER_SERVER) return false;
      const act = await recordAct(tables, explained, { kind: "block", at, memberId: target.id, endsAt });
      await tables.blocks.put({ server, member, act, created_at: at, ends_at: endsAt ?? null });
      return true;
    });
    if (!isStored) return { text: texts.tooMany(MAX_BLOCKS_PER_SERVER) };

    // In force first and interrupted second: a turn that is not queued yet finds the block as it starts.
    await bot.access.blocklist.reload();
    bot.queue.interrupt(bot.queue.idsOf(place, target.id), "denied");
    const name = plain(target.name, 64);
    if (endsAt === undefined) return { text: texts.blocked(name) };
    return { text: texts.blockedUntil(name, bot.platform.formatTime(endsAt, timeZone, locale)) };
  },
};

const unblock: Command = {
  name: "unblock",
  typedAs: { "zh-CN": "解除屏蔽", "zh-TW": "解除封鎖" },
  description: inEveryLocale(MODERATION, (texts) => texts.unblockCommand),
  options: [MEMBER_OPTION, REASON_OPTION],
  shownTo: "moderator",
  isImpersonal: true,
  async run(call, { store, access, now }): Promise<Answer> {
    const target = targetOf(call);
    const wasBlocked = await store.transaction(async (tables) => {
      const isLifted = await tables.blocks.lift(target.keys.server, target.keys.member, now());
      if (isLifted) await recordAct(tables, call, { kind: "unblock", at: now(), memberId: target.id });
      return isLifted;
    });
    await access.blocklist.reload();
    return { text: MODERATION[call.locale][wasBlocked ? "unblocked" : "notBlocked"](plain(target.name, 64)) };
  },
};

function targetOf(call: Call): Target {
  const { place, may, locale } = call;
  const server = requireServer(call);
  if (!may.manageMessages) refuse(COMMANDS[locale].moderatorsOnly);
  const named = namedMember(call) ?? refuse(COMMANDS[locale].whichMember);
  return { ...named, keys: { server, member: memberKey(place, named) } };
}

/** Why this member cannot be blocked by this caller. Rights that cannot be looked up protect too. */
async function protectionOf(
  target: Target,
  { place, member, isOperator }: Call,
  { access, platform, log }: Bot,
): Promise<"self" | "operator" | "moderator" | "rightsUnknown" | undefined> {
  if (target.id === member.id) return "self";
  if (access.isOperator(place, target)) return "operator";
  if (isOperator) return undefined;
  const moderates = await isModerator({ access, platform }, place, {
    id: target.id,
    name: target.name,
  }).catch((err: unknown) => log.warn({ err, server: place.server }, "could not look up a member's rights"));
  if (moderates === false) return undefined;
  return moderates ? "moderator" : "rightsUnknown";
}

/** There is no `erase`: a block is the server's record, and must outlast its member's `/forget`. */
export const moderation: Feature = {
  name: "moderation",
  commands: [block, unblock, blocks],
  data: {
    tidy: ({ store, config, now }) =>
      store.transaction((tables) =>
        tables.blocks.tidy(now(), Math.max(0, now() - config.RETENTION_DAYS * DAY)),
      ),
  },
};
