import { Serial } from "../../base/flow/async.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey } from "../../base/place.js";
import { formatCount } from "../../base/text/figures.js";
import { paragraphs, plain, preview } from "../../base/text/markdown.js";
import { maySee } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import {
  type Answer,
  type Call,
  type Command,
  PAGE_OPTION,
  paginate,
  verbatim,
} from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import type { Feature } from "../../conversation/feature.js";
import { sizeOfWindow, type Window } from "../../memory/memory.js";
import { giveWay } from "../../store/give-way.js";
import type { Turn } from "../../turn/turn.js";
import { HISTORY } from "./texts.js";

const PER_PAGE = 4;
const EXPORT = { turns: 2000, bytes: 7_000_000 };
/** One export is put together at a time, as each takes several times its size in memory. */
const exporting = new Serial();

const command: Command = {
  name: "history",
  typedAs: { "zh-CN": "历史", "zh-TW": "歷史" },
  description: inEveryLocale(HISTORY, (texts) => texts.command),
  options: [
    PAGE_OPTION,
    option(HISTORY, "export", ["导出", "匯出"], {
      choices: [{ value: "markdown", label: verbatim("Markdown") }],
    }),
  ],
  async run(call, bot): Promise<Answer> {
    const { place, member, locale } = call;
    if (!(await maySee(bot.platform, { reader: member, at: place }, place)))
      return { text: HISTORY[locale].closed, replaces: true };
    const conversation = conversationKey(place);
    if (call.options.export) return exporting.run("", () => exportAll(call, bot, conversation));
    await giveWay();
    return showPage(call, bot, await bot.memory.outline(conversation));
  },
};

function timeOf({ request }: Turn): string {
  return request.localTime.slice(0, 25).replace(/T(\d\d:\d\d):\d\d/, " $1 ");
}

/** The newest turns come first. */
function showPage(call: Call, { memory }: Bot, window: Window): Answer {
  const texts = HISTORY[call.locale];
  const { summary, windowStart } = window.record;
  if (window.turns.length === 0 && !summary && windowStart === 1)
    return { text: texts.empty, replaces: true };

  const { items, page, footer, buttons } = paginate(window.turns.toReversed(), PER_PAGE, call);
  const capacity = Number.isFinite(memory.capacity) ? formatCount(memory.capacity) : "∞";
  const use = texts.use(window.turns.length, formatCount(sizeOfWindow(window) * window.correction), capacity);
  const turns = items.map(({ turn }) => {
    const { request, reply } = turn;
    const heading = `**${plain(request.member.name, 32)}** · ${timeOf(turn)}`;
    return `${heading}\n${preview(request.text, 100)}\n🤖 ${preview(reply?.text ?? "", 130)}`;
  });
  return {
    text: paragraphs(
      `**${texts.title}**\n${use}`,
      page === 1 && summary && `**${texts.summary}**\n${preview(summary.text, 400)}`,
      ...turns,
      footer,
    ),
    buttons: [...buttons, { label: texts.exportButton, command: "history", options: { export: "markdown" } }],
    replaces: true,
  };
}

/** Includes the turns that have left the window. */
async function exportAll({ locale }: Call, bot: Bot, conversation: string): Promise<Answer> {
  const texts = HISTORY[locale];
  await giveWay();
  const record = await bot.store.memories.get(conversation);
  const sections = (await newestSections(bot, conversation)).reverse();
  if (sections.length === 0) return { text: texts.empty };
  const content = paragraphs(
    `# ${texts.title}`,
    record.summary && `## ${texts.summary}\n\n${record.summary.text}`,
    ...sections,
  );
  return { text: texts.exported(sections.length), file: { name: "history.md", content: `${content}\n` } };
}

/** Reads no further than the file has room for. */
async function newestSections({ memory }: Bot, conversation: string): Promise<string[]> {
  const sections: string[] = [];
  let bytesLeft = EXPORT.bytes;
  const range = { start: 1, end: Infinity, limit: EXPORT.turns, withoutSteps: true };
  for await (const page of memory.pages(conversation, range)) {
    for (const section of page.map(sectionOf)) {
      bytesLeft -= Buffer.byteLength(section);
      if (bytesLeft < 0) return sections;
      sections.push(section);
    }
  }
  return sections;
}

function sectionOf(turn: Turn): string {
  const { request, reply } = turn;
  return paragraphs(
    `## ${plain(request.member.name, 100)} · ${timeOf(turn)}`,
    request.text,
    ...request.files.map(({ name }) => `📎 ${plain(name, 100)}`),
    "### liaobot",
    reply?.text,
    ...(reply?.notices ?? []),
  );
}

export const history: Feature = {
  name: "history",
  commands: [command],
};
