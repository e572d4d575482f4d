import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import { code, paragraphs, plain, preview } from "../../base/text/markdown.js";
import { readShortId } from "../../base/text/short-id.js";
import { maySee } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import { REASON_OPTION, recordAct } from "../../conversation/commands/acts.js";
import {
  type Answer,
  type Call,
  type Command,
  namedMember,
  PAGE_OPTION,
  paginate,
} from "../../conversation/commands/command.js";
import { choicesOf, option } from "../../conversation/commands/options.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { lineForMembers } from "./describe.js";
import { resume, runIdOf } from "./job-runs.js";
import { JOBS } from "./job-texts.js";
import { MOVE_OPTION, moveByCommand } from "./move.js";
import { isJob, type Reminder } from "./reminder.js";
import { snooze } from "./snooze.js";
import { Reminders } from "./table.js";
import { REMINDERS } from "./texts.js";
import { MAX_REMINDERS } from "./tools.js";

const PER_PAGE = 5;

/** Whose reminders are meant: the caller's anywhere, or everyone's or one member's in this server. */
type Whose = "own" | "all" | { id: string };

export const remindersCommand: Command = {
  name: "reminders",
  typedAs: { "zh-CN": "提醒", "zh-TW": "提醒" },
  description: inEveryLocale(REMINDERS, (texts) => texts.command),
  options: [
    option(REMINDERS, "cancel", ["取消", "取消"]),
    PAGE_OPTION,
    option(REMINDERS, "member", ["成员", "成員"], { namesMember: true }),
    option(REMINDERS, "all", ["全部", "全部"], {
      choices: choicesOf(REMINDERS, (texts) => ({ on: texts.everyone })),
    }),
    REASON_OPTION,
    option(REMINDERS, "snooze", ["推迟", "延後"]),
    option(REMINDERS, "minutes", ["分钟", "分鐘"]),
    option(JOBS, "resume", ["恢复", "恢復"]),
    MOVE_OPTION,
  ],
  // Reminders may be what spends a member's requests, so there are enough to cancel them all.
  spareRequests: MAX_REMINDERS + 10,
  async run(call, bot): Promise<Answer> {
    const { locale, options, place } = call;
    const texts = REMINDERS[locale];
    if (options.snooze !== undefined || options.minutes !== undefined)
      return { text: await snooze(call, bot) };
    if (options.move !== undefined) return moveByCommand(call, bot);
    const whose = whoseOf(call);
    if (!whose) return { text: COMMANDS[locale].whichMember };
    if (whose !== "own" && !moderatesServer(call))
      return { text: COMMANDS[locale][place.server === undefined ? "serversOnly" : "moderatorsOnly"] };

    const outcome = paragraphs(
      options.cancel !== undefined && (await cancel(options.cancel, whose, call, bot)),
      options.resume !== undefined && (await resume(options.resume, call, bot)),
    );
    const { items, page, footer, buttons } = paginate(await find(whose, call, bot), PER_PAGE, call);
    const [title, none] =
      whose === "own" ? [texts.title, texts.none] : [texts.serverTitle, texts.noneInServer];
    const lines = items.map((reminder) => `- ${lineFor(reminder, call, bot)}`);
    const cancelButtons = items.map(({ id }) => ({
      label: texts.cancelButton(id),
      command: "reminders",
      options: { cancel: id, page: String(page) },
    }));
    const resumeButtons = items
      .filter(({ job, member }) => job?.isPaused && member.id === call.member.id)
      .map(({ id }) => ({
        label: JOBS[locale].resumeButton(id),
        command: "reminders",
        options: { resume: id, page: String(page) },
      }));
    const view: Record<string, string> =
      whose === "own" ? {} : whose === "all" ? { all: "on" } : { member: whose.id };
    return {
      text: paragraphs(outcome, items.length > 0 ? [title, ...lines].join("\n") : none, footer),
      buttons: [...cancelButtons, ...resumeButtons, ...buttons].map((button) => ({
        ...button,
        options: { ...button.options, ...view },
      })),
      replaces: true,
    };
  },
};

function moderatesServer({ place, may }: Call): boolean {
  return place.server !== undefined && may.manageMessages;
}

function whoseOf(call: Call): Whose | undefined {
  if (call.options.member === undefined) return call.options.all ? "all" : "own";
  const named = namedMember(call);
  return named?.id === call.member.id ? "own" : named;
}

async function find(whose: Whose, call: Call, bot: Bot, id?: string): Promise<Reminder[]> {
  const { place, member, isAnonymous } = call;
  if (whose === "all") return readable(await bot.store.of(Reminders).pendingInServer(place, id), call, bot);
  const pending = await bot.store.of(Reminders).pending(memberKey(place, whose === "own" ? member : whose));
  // An anonymous member's list is shown to the whole group.
  const isEverywhere = whose === "own" && !isAnonymous;
  const found = pending.filter(
    (reminder) =>
      (id ?? reminder.id) === reminder.id && (isEverywhere || reminder.place.server === place.server),
  );
  return readable(found, call, bot);
}

/** A moderator of one channel may have no business in another, so what was set there is listed without its text. */
async function readable(
  reminders: Reminder[],
  { place, member }: Call,
  { platform }: Bot,
): Promise<Reminder[]> {
  const isOwn = (reminder: Reminder): boolean => reminder.member.id === member.id;
  const sources = new Map(
    reminders.filter((one) => !isOwn(one)).map((one) => [one.place.channel, one.place]),
  );
  const open = new Set<string>();
  for (const [channel, source] of sources)
    if (await maySee(platform, { reader: member, at: place }, source)) open.add(channel);
  return reminders.map((one) => (isOwn(one) || open.has(one.place.channel) ? one : { ...one, text: "🔒" }));
}

/** Resolves to what the caller is told. */
async function cancel(typed: string, whose: Whose, call: Call, bot: Bot): Promise<string> {
  const texts = REMINDERS[call.locale];
  const id = readShortId(typed);
  let found = await find(whose, call, bot, id);
  if (found.length === 0 && whose === "own" && moderatesServer(call))
    found = await find("all", call, bot, id);
  const [chosen, another] = found;
  if (!chosen) return texts[whose === "own" ? "notFound" : "notInServer"](code(typed, 20));
  // An id is unique only among one member's reminders.
  if (another) return texts.ambiguous(code(typed, 20));

  const at = bot.now();
  await bot.store.transaction(async (tables) => {
    await tables.of(Reminders).end(chosen, at);
    const memberId = chosen.member.id;
    if (memberId !== call.member.id) await recordAct(tables, call, { kind: "cancel_reminder", at, memberId });
  });
  if (!isJob(chosen)) return texts.cancelled(lineFor(chosen, call, bot));
  const run = runIdOf(chosen);
  if ((await bot.store.turns.statusOf(run))?.isFinished === false)
    await bot.eraser.erase({ kind: "turns", turns: [run] });
  return JOBS[call.locale].cancelled(lineFor(chosen, call, bot));
}

function lineFor(reminder: Reminder, { member, locale }: Call, { platform }: Bot): string {
  const { job, text } = reminder;
  const line = job?.isPaused
    ? `⏸️ ${preview(text, 100)} · ${JOBS[locale].isPaused} · \`${reminder.id}\``
    : `${job ? "🤖 " : ""}${lineForMembers(reminder, platform, locale)}`;
  const { id, name } = reminder.member;
  return id === member.id ? line : `**${plain(name, 32)}** (${code(id, 64)}) · ${line}`;
}
