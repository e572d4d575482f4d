import { Throttle } from "../../../base/flow/throttle.js";
import { inEveryLocale } from "../../../base/locale/catalogue.js";
import { memberKey } from "../../../base/place.js";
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
  refuse,
  requireServer,
} from "../../../conversation/commands/command.js";
import { choicesOf, option } from "../../../conversation/commands/options.js";
import { isStaffCall } from "../staff.js";
import type { HelpDesks, SideTurns } from "../state.js";
import { type Taught, TaughtTable } from "../taught-table.js";
import { keepLesson, receiptOf } from "./keep.js";
import { lessonOf } from "./lesson.js";
import { STAFF } from "./staff-texts.js";

const PER_PAGE = 5;
const LESSONS_PER_HOUR = 120;

const TEACH = inEveryLocale(STAFF, ({ teach }) => teach);

export function teachCommand(state: HelpDesks, sides: SideTurns, now: Clock): Command {
  const rate = new Throttle(LESSONS_PER_HOUR, HOUR, now);
  return {
    name: "teach",
    typedAs: { "zh-CN": "教", "zh-TW": "教" },
    description: inEveryLocale(TEACH, (texts) => texts.command),
    shownTo: "staff",
    messageMenu: inEveryLocale(TEACH, (texts) => texts.menu),
    options: [
      option(TEACH, "question", ["问题", "問題"], { isProse: true }),
      option(TEACH, "answer", ["答案", "答案"], { isProse: true }),
      option(TEACH, "id", ["编号", "編號"]),
      option(TEACH, "everywhere", ["全服务器", "全伺服器"], {
        choices: choicesOf(TEACH, (texts) => ({ on: texts.everywhere })),
      }),
      option(TEACH, "remove", ["删除", "移除"]),
      PAGE_OPTION,
    ],
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      const { place, member, locale, options, target } = call;
      const texts = TEACH[locale];
      const server = requireServer(call);
      if (!(await isStaffCall(state, call))) refuse(STAFF[locale].staffOnly);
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
  return { text: TEACH[call.locale].removed(code(id, 20)), replaces: true };
}

function list(taught: readonly Taught[], call: Call): Answer {
  const texts = TEACH[call.locale];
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
