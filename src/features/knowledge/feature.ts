import type { Finding } from "../../base/errors.js";
import { repeat } from "../../base/flow/async.js";
import { SECOND } from "../../base/time/clock.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { knowledgeTexts } from "../../knowledge/texts.js";
import { failureAlerts } from "./alert.js";
import { knowledgeCommand } from "./command.js";
import { knowledgeData } from "./data.js";
import { SyncSchedule } from "./schedule.js";
import { searchKnowledgeTool } from "./tool.js";

/** How soon a process follows what the command line or another process has changed. */
const LOOK_EVERY_MS = SECOND;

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
      async close(): Promise<void> {
        closing.abort();
        await Promise.all(work);
        await Promise.all([schedule.drained(), knowledge.close()]);
      },
    };
  },
};
