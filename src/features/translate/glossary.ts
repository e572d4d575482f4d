import { inEveryLocale } from "../../base/locale/catalogue.js";
import { serverKey } from "../../base/place.js";
import { paragraphs } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import {
  type Answer,
  type Call,
  type Command,
  PAGE_OPTION,
  paginate,
} from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { termSpelling } from "../../conversation/run/glossary.js";
import { type Entry, linesOf, MAX_ENTRIES, refusalOf, shown, tidy } from "./glossary-entry.js";
import { GLOSSARY } from "./glossary-texts.js";

const PER_PAGE = 20;

export const glossaryCommand: Command = {
  name: "glossary",
  typedAs: { "zh-CN": "术语", "zh-TW": "術語" },
  description: inEveryLocale(GLOSSARY, (texts) => texts.command),
  options: [
    option(GLOSSARY, "term", ["术语", "術語"]),
    option(GLOSSARY, "translation", ["译文", "譯文"]),
    option(GLOSSARY, "remove", ["删除", "刪除"]),
    option(GLOSSARY, "file", ["文件", "檔案"], { takesFile: true }),
    PAGE_OPTION,
  ],
  shownTo: "manager",
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    const { place, may, options, locale } = call;
    const texts = GLOSSARY[locale];
    const server = serverKey(place);
    if (server === undefined) return { text: texts.needsServer };
    if (!may.manageServer) return { text: COMMANDS[locale].managersOnly };

    if (options.remove !== undefined)
      return { text: await remove(bot, server, tidy(options.term ?? options.remove), call) };
    const [term, translation] = pairOf(options).map((typed) => typed && tidy(typed));
    if (term && translation) return { text: await add(bot, server, { term, translation }, call) };
    const [file, another] = call.files ?? [];
    if (another) return { text: texts.file.refused(texts.file.oneAtATime) };
    if (file)
      return { text: await (await import("./glossary-import.js")).importFile(bot, server, file, call) };
    if (translation !== undefined || term === "") return { text: texts.howTo };

    const { entries } = await bot.store.glossaries.get(server);
    if (term === undefined) return list(entries, call);
    const found = entries.filter(await matcherOf(term));
    return { text: found.length > 0 ? linesOf(found) : paragraphs(texts.notFound(shown(term)), texts.howTo) };
  },
};

/** Where commands are typed, `/glossary raid = 团本` is the short way. */
function pairOf({ term, translation }: Call["options"]): (string | undefined)[] {
  if (term === undefined || translation !== undefined) return [term, translation];
  const sides = term.split(/=>|<?->|[=＝→↔]/);
  return sides.length === 2 ? sides : [term];
}

/** An entry works in both directions, so either wording names it. */
async function matcherOf(wording: string): Promise<(entry: Entry) => boolean> {
  const spell = await termSpelling();
  const wanted = spell(wording);
  return ({ term, translation }) => spell(term) === wanted || spell(translation) === wanted;
}

async function add(bot: Bot, server: string, entry: Entry, call: Call): Promise<string> {
  const texts = GLOSSARY[call.locale];
  const refusal = refusalOf(bot, entry, call);
  if (refusal) return refusal;

  const isReplaced = await matcherOf(entry.term);
  return bot.store.transaction(async ({ glossaries }) => {
    const { entries } = await glossaries.get(server);
    const kept = entries.filter((other) => !isReplaced(other));
    if (kept.length >= MAX_ENTRIES) return texts.full(MAX_ENTRIES);
    await glossaries.update(server, { entries: [entry, ...kept] });
    const replaced = linesOf(entries.filter(isReplaced));
    return paragraphs(`${texts.saved}\n${linesOf([entry])}`, replaced && `${texts.replaced}\n${replaced}`);
  });
}

async function remove({ store }: Bot, server: string, term: string, { locale }: Call): Promise<string> {
  const texts = GLOSSARY[locale];
  const isRemoved = await matcherOf(term);
  return store.transaction(async ({ glossaries }) => {
    const { entries } = await glossaries.get(server);
    const removed = entries.filter(isRemoved);
    if (removed.length === 0) return texts.notFound(shown(term));
    await glossaries.update(server, { entries: entries.filter((entry) => !removed.includes(entry)) });
    return `${texts.removed}\n${linesOf(removed)}`;
  });
}

function list(entries: readonly Entry[], call: Call): Answer {
  const texts = GLOSSARY[call.locale];
  const { items, footer, buttons } = paginate(entries, PER_PAGE, call);
  const body =
    items.length > 0 ? `${texts.title(entries.length, MAX_ENTRIES)}\n${linesOf(items)}` : texts.none;
  return { text: paragraphs(body, texts.howTo, footer), buttons, replaces: true };
}
