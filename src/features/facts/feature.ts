import { exchangesOf } from "../../agent/step.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { code, paragraphs } from "../../base/text/markdown.js";
import { readShortId } from "../../base/text/short-id.js";
import { isoTime } from "../../base/time/iso.js";
import { localDay } from "../../base/time/wall-clock.js";
import { withinReach } from "../../conversation/access/reach.js";
import type { Bot } from "../../conversation/bot.js";
import { type Answer, type Command, PAGE_OPTION, paginate } from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import type { Feature } from "../../conversation/feature.js";
import type { ContextBlock } from "../../memory/context.js";
import type { Turn } from "../../turn/turn.js";
import { Facts, scopeOf } from "./table.js";
import { FACTS } from "./texts.js";
import { forgetFactTool, REMEMBER, rememberTool } from "./tools.js";
import { lineOf, receiptOf } from "./wording.js";

/** Room for the most and the longest facts, in Chinese. */
const MAX_TOKENS = 7500;
const PER_PAGE = 5;

async function factsOfSpeaker({ store, platform }: Bot, { request }: Turn): Promise<ContextBlock[]> {
  const { place, member, timeZone } = request;
  const known = await withinReach(platform, place, await store.of(Facts).known(scopeOf(place, member)));
  const about =
    "what this speaker had you remember, newest first, by id and the day they said it; mention only what is relevant";
  const lines = known.map(({ id, text, created_at }) => `${id} (${localDay(created_at, timeZone)}): ${text}`);
  return [{ about, text: lines.join("\n"), maxTokens: MAX_TOKENS, isPersonal: true }];
}

/**
 * A fact counts only once its receipt is in the chat. So a page or a file cannot plant one unseen, however
 * the turn ends, and even if the model writes something that makes the platform block the message.
 */
async function confirmShown({ store }: Bot, turn: Turn, sent: string): Promise<void> {
  if (!turn.steps.flatMap(exchangesOf).some(({ call }) => call.name === REMEMBER)) return;
  const { place, member, locale } = turn.request;
  const scope = scopeOf(place, member);
  for (const fact of await store.of(Facts).all(scope)) {
    if (fact.turn === turn.id && fact.text && sent.includes(receiptOf(fact, locale, turn.request.text)))
      await store.of(Facts).update(scope, fact.id, { turn: null });
  }
}

const memoryCommand: Command = {
  name: "memory",
  typedAs: { "zh-CN": "记忆", "zh-TW": "記憶" },
  description: inEveryLocale(FACTS, (texts) => texts.command),
  options: [option(FACTS, "forget", ["忘记", "忘記"]), PAGE_OPTION],
  async run(call, { store }): Promise<Answer> {
    const { place, member, options, locale } = call;
    const texts = FACTS[locale];
    const scope = scopeOf(place, member);

    let outcome: string | undefined;
    if (options.forget !== undefined) {
      const id = readShortId(options.forget);
      const wasThere = await store.of(Facts).delete(scope, id);
      if (wasThere) await store.database.scrub();
      outcome = (wasThere ? texts.forgotten : texts.notFound)(code(id, 20));
    }

    const { items, page, footer, buttons } = paginate(await store.of(Facts).known(scope), PER_PAGE, call);
    if (items.length === 0) return { text: paragraphs(outcome, texts.none), replaces: true };
    const title = texts.title[place.server === undefined ? "direct" : "server"];
    const lines = items.map((fact) => `- ${lineOf(fact)} · ${localDay(fact.created_at, call.timeZone)}`);
    const list = [title, ...lines].join("\n");
    const forgetButtons = items.map(({ id }) => ({
      label: texts.forgetButton(id),
      command: "memory",
      options: { forget: id, page: String(page) },
    }));
    return {
      text: paragraphs(outcome, list, texts.howTo, footer),
      buttons: [...forgetButtons, ...buttons],
      replaces: true,
    };
  },
};

export const facts: Feature = {
  name: "facts",
  commands: [memoryCommand],
  data: {
    erase: async (erasure, tables) =>
      erasure.kind === "member" && tables.of(Facts).deleteAllOf(erasure.member),
    export: async (member, tables) => ({
      facts: (await tables.of(Facts).allOf(member)).map(({ id, text, server, created_at }) => ({
        id,
        text,
        server: server ? `${member.split(":")[0]}:${server}` : undefined,
        at: isoTime(created_at),
      })),
    }),
    move: (from, to, tables) => tables.of(Facts).move(from, to),
    tidy: ({ store }) => store.of(Facts).deleteUnsettled(),
  },
  open: () => ({
    tools: ({ store, platform }) =>
      [rememberTool(store, platform), forgetFactTool(store)].map((tool) => ({ ...tool, needsMember: true })),
    serve(bot, on): void {
      on("context", (turn) => factsOfSpeaker(bot, turn));
      on("sent", (turn, text) => confirmShown(bot, turn, text));
    },
  }),
};
