import type { Finding } from "../../base/errors.js";
import { repeat } from "../../base/flow/async.js";
import { code } from "../../base/text/markdown.js";
import { SECOND } from "../../base/time/clock.js";
import type { Bot, HelpAsker, HelpEntry } from "../../conversation/bot.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { SEARCH_TOOL } from "../../knowledge/quoting.js";
import { knowledgeTexts } from "../../knowledge/texts.js";
import { failureAlerts } from "./alert.js";
import { knowledgeCommand } from "./command.js";
import { knowledgeData } from "./data.js";
import { SyncSchedule } from "./schedule.js";
import { KNOWLEDGE } from "./texts.js";
import { searchKnowledgeTool } from "./tool.js";

/** How soon a process follows what the command line or another process has changed. */
const LOOK_EVERY_MS = SECOND;

const TITLES_IN_HELP = 5;

/** By title, which the model may tell here anyway. A source's name may be the operator's own business. */
function helpOnDocuments(
  { knowledge, hooks }: Bot,
  { place, member, locale }: HelpAsker,
): HelpEntry | undefined {
  if (!hooks.toolsFor(place, member).some(({ name }) => name === SEARCH_TOOL)) return undefined;
  const titles = knowledge.overviewIn(place).titles.slice(0, TITLES_IN_HELP);
  return { about: KNOWLEDGE[locale].about(titles.map((title) => code(title, 40)).join(" · ")) };
}

export const knowledge: Feature = {
  name: "knowledge",
  data: knowledgeData,
  checks: (config) => [
    {
      title: knowledgeTexts().title,
      dependsOn: ["KNOWLEDGE_DIR", "DATA_DIR", "DATABASE_URL"],
      async run(): Promise<Finding[]> {
        const { checkKnowledge, checkVectorLibrary } = await import("./check.js");
        return [...(await checkKnowledge(config)), ...(config.EMBEDDING_MODEL ? [checkVectorLibrary()] : [])];
      },
    },
  ],
  async open(context): Promise<Parts> {
    const { knowledge, embedder, store, activity, log, now } = context;
    await knowledge.open(embedder);
    // So that the tool describes the documents from the first turn on.
    await knowledge.warmUp("everywhere");

    const closing = new AbortController();
    const { signal } = closing;
    const schedule = new SyncSchedule(context);
    const alert = failureAlerts(activity);
    const look = async (): Promise<void> => {
      if (store.isDown) return;
      await knowledge.refresh();
      alert(knowledge.sourcesIn("everywhere"));
      await schedule.startDue(signal);
    };
    const work = [
      repeat(LOOK_EVERY_MS, signal, look, (err) =>
        log.warn({ err }, "could not look at the knowledge sources"),
      ),
      embedder?.keepIndexing("knowledge", signal, async () => knowledge.meaning?.catchUp(signal)),
    ];
    const tool = searchKnowledgeTool(knowledge);
    return {
      commands: [knowledgeCommand(now)],
      tools: () => [tool],
      serve: (bot, on) => on("help", async (asker) => helpOnDocuments(bot, asker)),
      async close(): Promise<void> {
        closing.abort();
        await Promise.all(work);
        await Promise.all([schedule.drained(), knowledge.close()]);
      },
    };
  },
};
