import { Throttle } from "../../../base/flow/throttle.js";
import { inEveryLocale, type Localized } from "../../../base/locale/catalogue.js";
import { memberKey, serverKey } from "../../../base/place.js";
import { code, lines, paragraphs, preview } from "../../../base/text/markdown.js";
import { readShortId } from "../../../base/text/short-id.js";
import { type Clock, HOUR } from "../../../base/time/clock.js";
import { withinReach } from "../../../conversation/access/reach.js";
import type { Bot } from "../../../conversation/bot.js";
import { recordAct } from "../../../conversation/commands/acts.js";
import {
  type Answer,
  audienceOf,
  type Call,
  type Command,
  PAGE_OPTION,
  paginate,
} from "../../../conversation/commands/command.js";
import { COMMANDS } from "../../../conversation/commands/texts.js";
import { isStaffCall } from "../staff.js";
import type { HelpDesks, SideTurns } from "../state.js";
import { type Taught, TaughtTable } from "../taught-table.js";
import { keepLesson, receiptOf } from "./keep.js";
import { lessonOf } from "./lesson.js";
import { STAFF } from "./staff-texts.js";

const PER_PAGE = 5;
const LESSONS_PER_HOUR = 120;

const text = (pick: (texts: (typeof STAFF)["en"]["teach"]) => string): Localized =>
  inEveryLocale(STAFF, ({ teach }) => pick(teach));

export function teachCommand(state: HelpDesks, sides: SideTurns, now: Clock): Command {
  const rate = new Throttle(LESSONS_PER_HOUR, HOUR, now);
  return {
    name: "teach",
    typedAs: { "zh-CN": "教", "zh-TW": "教" },
    description: text((texts) => texts.command),
    shownTo: "staff",
    messageMenu: text((texts) => texts.menu),
    options: [
      {
        name: "question",
        typedAs: { "zh-CN": "问题", "zh-TW": "問題" },
        description: text((texts) => texts.options.question),
        isProse: true,
      },
      {
        name: "answer",
        typedAs: { "zh-CN": "答案", "zh-TW": "答案" },
        description: text((texts) => texts.options.answer),
        isProse: true,
      },
      {
        name: "id",
        typedAs: { "zh-CN": "编号", "zh-TW": "編號" },
        description: text((texts) => texts.options.id),
      },
      {
        name: "everywhere",
        typedAs: { "zh-CN": "全服务器", "zh-TW": "全伺服器" },
        description: text((texts) => texts.options.everywhere),
        choices: [{ value: "on", label: text((texts) => texts.everywhere) }],
      },
      {
        name: "remove",
        typedAs: { "zh-CN": "删除", "zh-TW": "移除" },
        description: text((texts) => texts.options.remove),
      },
      PAGE_OPTION,
    ],
    usuallyPrivate: true,
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      const { place, member, locale, options, target } = call;
      const texts = STAFF[locale].teach;
      const server = serverKey(place);
      if (server === undefined) return { text: COMMANDS[locale].serversOnly };
      if (!(await isStaffCall(state, call))) return { text: STAFF[locale].staffOnly };
      const visible = await withinReach(bot.platform, place, await state.taughtIn(server), audienceOf(call));
      const typedId = options.remove ?? options.id;
      const named = visible.find(({ id }) => id === readShortId(typedId ?? ""));
      if (typedId !== undefined && !named) return { text: texts.unknown(code(typedId, 20)) };
      if (named && options.remove !== undefined) return remove(call, bot, state, named);

      const isChange = options.question ?? options.answer ?? options.everywhere ?? target;
      if (named && !isChange) return receiptOf(call, bot, state, named, true);
      const isLesson = named ?? options.question ?? options.answer ?? (options.page === undefined && target);
      if (!isLesson) return list(visible, call);
      if (!rate.allows(memberKey(place, member))) return { text: texts.tooOften(LESSONS_PER_HOUR) };
      const lesson = await lessonOf(call, bot, state, named);
      return typeof lesson === "string" ? { text: lesson } : keepLesson(call, bot, state, sides, lesson);
    },
  };
}

async function remove(
  call: Call,
  { store, now }: Bot,
  state: HelpDesks,
  { server, id }: Taught,
): Promise<Answer> {
  await store.transaction(async (tables) => {
    await tables.of(TaughtTable).delete({ server, id });
    await recordAct(tables, call, { kind: "unteach", at: now() });
  });
  state.taughtChanged(server);
  await store.database.scrub();
  return { text: STAFF[call.locale].teach.removed(code(id, 20)), replaces: true };
}

function list(taught: readonly Taught[], call: Call): Answer {
  const texts = STAFF[call.locale].teach;
  if (taught.length === 0) return { text: paragraphs(texts.none, texts.howToTeach) };
  const { items, footer, buttons } = paginate(taught, PER_PAGE, call);
  const describe = ({ id, question, answer, channel }: Taught): string =>
    `- ${code(id, 20)} ${channel === null ? "" : "🔒 "}${preview(question, 100) || texts.noQuestion}\n  → ${preview(answer, 160)}`;
  return {
    text: paragraphs(lines([texts.title(taught.length), ...items.map(describe)]), texts.howToChange, footer),
    buttons,
    replaces: true,
  };
}
