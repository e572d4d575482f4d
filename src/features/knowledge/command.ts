import { Throttle } from "../../base/flow/throttle.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import { code, lines, paragraphs } from "../../base/text/markdown.js";
import { type Clock, HOUR } from "../../base/time/clock.js";
import { maySee } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import { recordAct } from "../../conversation/commands/acts.js";
import {
  type Answer,
  audienceOf,
  type Call,
  type Command,
  requireManager,
} from "../../conversation/commands/command.js";
import { choicesOf, option } from "../../conversation/commands/options.js";
import { removeSource } from "../../knowledge/sources/remove.js";
import { type Source, withSyncAsked } from "../../store/tables/sources.js";
import { describeSource, reportOnSync } from "./report.js";
import { KNOWLEDGE } from "./texts.js";

const FETCHES_PER_HOUR = { manager: 40, server: 80 };
const LIST = /^(?:list|ls|help|列表|清单|清單|查看|帮助|說明)$/i;
const EVERY_SOURCE = /^(?:all|on|true|yes|\*|全部|所有)$/i;

export function knowledgeCommand(now: Clock): Command {
  const managerRate = new Throttle(FETCHES_PER_HOUR.manager, HOUR, now);
  const serverRate = new Throttle(FETCHES_PER_HOUR.server, HOUR, now);
  return {
    name: "knowledge",
    typedAs: { "zh-CN": "知识库", "zh-TW": "知識庫" },
    description: inEveryLocale(KNOWLEDGE, (texts) => texts.command),
    shownTo: "manager",
    options: [
      option(KNOWLEDGE, "add", ["添加", "新增"], { takesAddress: true }),
      option(KNOWLEDGE, "file", ["文件", "檔案"], { takesFile: true }),
      option(KNOWLEDGE, "remove", ["删除", "移除"]),
      option(KNOWLEDGE, "sync", ["同步", "同步"], { whenBare: "all" }),
      option(KNOWLEDGE, "here", ["仅此处", "僅此處"], {
        choices: choicesOf(KNOWLEDGE, (texts) => ({ on: texts.hereChoice })),
      }),
    ],
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      const { place, member, locale, options } = call;
      const { remove, sync } = options;
      // A typed word without an option's name arrives as `add`.
      const isListing = LIST.test(options.add ?? "");
      const [add, files = []] = isListing ? [] : [options.add, call.files];
      const server = requireManager(call);
      const texts = KNOWLEDGE[locale];
      if ([add, files[0], remove, sync].filter(Boolean).length > 1) return { text: texts.oneAtATime };
      const fetches = add || sync || files.length > 0;
      if (fetches && !(managerRate.allows(memberKey(place, member)) && serverRate.allows(server)))
        return { text: texts.tooOften(FETCHES_PER_HOUR.manager, FETCHES_PER_HOUR.server) };

      const own = (await bot.store.sources.all()).filter((source) => source.server === server);
      const visible = await visibleOf(own, call, bot);
      if (add) return { text: await (await import("./add.js")).addAddress(call, bot, add, visible) };
      if (files.length > 0)
        return { text: await (await import("./add.js")).addFiles(call, bot, files, visible) };
      const name = remove ?? sync;
      if (name === undefined) return { text: list(visible, own.length - visible.length, call, bot) };
      const { sourcesCalled } = await import("../../knowledge/sources/address.js");
      const [source, another] = sourcesCalled(name.replaceAll("`", ""), visible);
      if (source && !another)
        return { text: await (remove ? removeOne(source, call, bot) : syncSome([source], call, bot)) };
      if (sync && EVERY_SOURCE.test(sync)) return { text: await syncSome(visible, call, bot) };
      return { text: texts.unknown(code(name, 60)) };
    },
  };
}

/** A source that is kept to a channel is named only to those who can see that. Elsewhere than on Discord, a group reads the reply. */
async function visibleOf(sources: readonly Source[], call: Call, { platform }: Bot): Promise<Source[]> {
  const visible: Source[] = [];
  for (const source of sources) {
    const { addedIn, only } = source;
    if (!addedIn || only.length === 0 || (await maySee(platform, audienceOf(call), addedIn, "live")))
      visible.push(source);
  }
  return visible;
}

function list(sources: readonly Source[], hidden: number, call: Call, bot: Bot): string {
  const texts = KNOWLEDGE[call.locale];
  const ofOperator = bot.knowledge.sourcesIn(call.place).filter(({ server }) => server === undefined).length;
  return paragraphs(
    sources.length > 0 && lines(sources.map((source) => describeSource(source, call, bot))),
    sources.length + hidden === 0 && texts.none,
    lines([hidden > 0 && texts.hidden(hidden), ofOperator > 0 && texts.ofOperator(ofOperator)]),
    texts.howTo,
  );
}

async function removeOne({ id, name }: Source, call: Call, { store, knowledge, now }: Bot): Promise<string> {
  await removeSource(store, id);
  await knowledge.refresh();
  await recordAct(store, call, { kind: "remove_source", at: now() });
  return KNOWLEDGE[call.locale].removed(code(name, 60));
}

async function syncSome(wanted: readonly Source[], call: Call, bot: Bot): Promise<string> {
  const ids = wanted.filter(({ kind }) => kind !== "file").map(({ id }) => id);
  if (ids.length === 0) return KNOWLEDGE[call.locale].nothingToSync;
  await bot.store.transaction(async ({ sources }) => {
    for (const source of await sources.all())
      if (ids.includes(source.id)) await sources.put(withSyncAsked(source));
  });
  return reportOnSync(ids, call, bot);
}
