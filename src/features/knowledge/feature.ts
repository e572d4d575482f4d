import type { Finding } from "../../base/errors.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { openKnowledge } from "../../knowledge/knowledge.js";
import { knowledgeTexts } from "../../knowledge/texts.js";
import { steadyTool } from "./tool.js";

export const knowledge: Feature = {
  name: "knowledge",
  checks: ({ KNOWLEDGE_DIR: folder, DATA_DIR: dataDir, EMBEDDING_MODEL }) => [
    {
      title: knowledgeTexts().title,
      dependsOn: ["KNOWLEDGE_DIR", "DATA_DIR"],
      async run(): Promise<Finding[]> {
        const { checkKnowledge, checkVectorLibrary } = await import("./check.js");
        return [
          ...(await checkKnowledge({ folder, dataDir })),
          ...(EMBEDDING_MODEL ? [checkVectorLibrary()] : []),
        ];
      },
    },
  ],
  async open({ config, log, embedder, store, now }): Promise<Parts | undefined> {
    const index = await openKnowledge({ folder: config.KNOWLEDGE_DIR, dataDir: config.DATA_DIR, log });
    if (!index) return undefined;
    // So that the tool describes the folder from the first turn on.
    await index.warmUp;
    const meaning =
      embedder &&
      new (await import("../../knowledge/indexing/meaning.js")).Meaning(index, embedder, store, log);
    const closing = new AbortController();
    const following = meaning?.follow(closing.signal);
    const tool = steadyTool(index, meaning, now);
    return {
      tools: () => () => [tool()],
      async close(): Promise<void> {
        closing.abort();
        await following;
        await index.close();
      },
    };
  },
};
