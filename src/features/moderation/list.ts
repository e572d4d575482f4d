import { inEveryLocale } from "../../base/locale/catalogue.js";
import { idIn } from "../../base/place.js";
import { code, lines, paragraphs, plain } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import {
  type Answer,
  type Call,
  type Command,
  PAGE_OPTION,
  paginate,
  refuse,
  requireServer,
} from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { ListedBlock } from "../../store/tables/blocks.js";
import { MODERATION } from "./texts.js";

/** So that a page is one message, which its buttons can replace. */
const PER_PAGE = 6;

export const blocks: Command = {
  name: "blocks",
  typedAs: { "zh-CN": "屏蔽名单", "zh-TW": "封鎖名單" },
  description: inEveryLocale(MODERATION, (texts) => texts.listCommand),
  options: [PAGE_OPTION],
  shownTo: "moderator",
  async run(call, bot): Promise<Answer> {
    const { may, locale } = call;
    const texts = MODERATION[locale];
    const server = requireServer(call);
    if (!may.manageMessages && !may.manageServer) refuse(COMMANDS[locale].moderatorsOnly);
    const all = await bot.store.blocks.inForce(server, bot.now());
    if (all.length === 0) return { text: texts.nobody, replaces: true };
    const { items, footer, buttons } = paginate(all, PER_PAGE, call);
    const list = lines([texts.title(all.length), ...items.map((block) => lineOf(block, call, bot))]);
    return { text: paragraphs(list, footer), buttons, replaces: true };
  },
};

/** The id is what `/unblock` takes where there is no list to pick from. */
function lineOf(block: ListedBlock, { locale, timeZone }: Call, { platform }: Bot): string {
  const texts = MODERATION[locale];
  const id = code(idIn(block.member), 130);
  const parts = [
    block.name ? `**${plain(block.name, 32)}** ${id}` : id,
    block.ends_at === null ? texts.noEnd : texts.until(platform.formatTime(block.ends_at, timeZone, locale)),
    block.actor && texts.by(plain(block.actor, 32)),
    block.reason && plain(block.reason, 120),
  ];
  return `- ${parts.filter(Boolean).join(" · ")}`;
}
