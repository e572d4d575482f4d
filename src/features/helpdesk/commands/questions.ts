import { inEveryLocale } from "../../../base/locale/catalogue.js";
import { idIn, serverKey } from "../../../base/place.js";
import { code, lines, paragraphs, preview } from "../../../base/text/markdown.js";
import { readShortId } from "../../../base/text/short-id.js";
import { DAY } from "../../../base/time/clock.js";
import { withinReach } from "../../../conversation/access/reach.js";
import type { Bot } from "../../../conversation/bot.js";
import {
  type Answer,
  audienceOf,
  type Call,
  type Command,
  PAGE_OPTION,
  paginate,
  refuse,
  requireServer,
} from "../../../conversation/commands/command.js";
import { Questions, type Rated } from "../questions-table.js";
import { type Group, type Report, reportOn } from "../report.js";
import { isStaffCall } from "../staff.js";
import type { HelpDesks } from "../state.js";
import { STAFF } from "./staff-texts.js";

const DAYS = 30;
const PER_PAGE = 5;

export function questionsCommand(state: HelpDesks): Command {
  return {
    name: "questions",
    typedAs: { "zh-CN": "问题", "zh-TW": "問題" },
    description: inEveryLocale(STAFF, (texts) => texts.questions.command),
    shownTo: "staff",
    options: [
      {
        name: "close",
        typedAs: { "zh-CN": "关闭", "zh-TW": "關閉" },
        description: inEveryLocale(STAFF, (texts) => texts.questions.closeOption),
      },
      PAGE_OPTION,
    ],
    async run(call, bot): Promise<Answer> {
      const { locale, options } = call;
      const texts = STAFF[locale].questions;
      requireServer(call);
      if (!(await isStaffCall(state, call))) refuse(STAFF[locale].staffOnly);

      let outcome: string | undefined;
      if (options.close !== undefined) {
        const id = readShortId(options.close);
        const closed = await closeAlike(call, bot, id);
        outcome = closed > 0 ? texts.closed(closed) : texts.unknown(code(id, 20));
      }
      const report = await reportFor(call, bot);
      const { items, page, footer, buttons } = paginate(report.groups, PER_PAGE, call);
      const closing = items.map(({ first: { id } }) => ({
        label: texts.closeButton(id),
        command: "questions",
        options: { close: id, page: String(page) },
      }));
      const list =
        items.length > 0
          ? paragraphs(lines(items.map((group) => describe(group, call, bot))), texts.howTo)
          : texts.nothing;
      return {
        text: paragraphs(outcome, report.total > 0 && figuresOf(report, call), list, footer),
        buttons: [...(bot.platform.limits.buttons ? closing : []), ...buttons],
        replaces: true,
      };
    },
  };
}

/** Closes a question with those that are listed with it. Resolves to how many that were. */
async function closeAlike(call: Call, bot: Bot, id: string): Promise<number> {
  const group = (await reportFor(call, bot)).groups.find(({ questions }) =>
    questions.some((one) => one.id === id),
  );
  await bot.store.of(Questions).update(group?.questions.map((one) => one.id) ?? [], { status: "closed" });
  return group?.count ?? 0;
}

/** Without what the reader cannot see, and what blocked members asked. */
function reportFor(call: Call, { store, platform, access, now }: Bot): Promise<Report> {
  const { place } = call;
  const questions = async (all: Rated[]): Promise<Rated[]> => {
    const listed: Rated[] = [];
    // A desk may have been made private since.
    const placed = all.map((one) => ({
      ...one,
      channel: one.channel ?? idIn(one.desk),
    }));
    for (const question of await withinReach(platform, place, placed, audienceOf(call)))
      if ((await access.blockedUntil({ place, member: question.asker })) === undefined) listed.push(question);
    return listed;
  };
  return reportOn(store, serverKey(place), now() - DAYS * DAY, {
    topics: (all) => withinReach(platform, place, all, audienceOf(call)),
    questions,
  });
}

function figuresOf({ total, settled, open, unanswered, badlyRated }: Report, { locale }: Call): string {
  const texts = STAFF[locale].questions;
  const percent = Math.round((100 * settled) / total);
  return lines([
    texts.figures(DAYS, total, settled, percent),
    [texts.open(open), texts.unanswered(unanswered), texts.badlyRated(badlyRated)].join(" · "),
  ]);
}

function describe(
  { first, count, open, unanswered, badlyRated }: Group,
  { locale }: Call,
  { platform }: Bot,
): string {
  const texts = STAFF[locale].questions;
  const link = first.messageId && platform.linkToMessage?.(first.place, first.messageId);
  const facts = [
    code(first.id, 20),
    open > 0 && texts.open(open),
    unanswered > 0 && texts.unanswered(unanswered),
    badlyRated > 0 && texts.badlyRated(badlyRated),
    link && `[${texts.view}](<${link}>)`,
  ];
  return `- **${count}×** ${preview(first.summary ?? first.text, 140)}\n  ${facts.filter(Boolean).join(" · ")}`;
}
