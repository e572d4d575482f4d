import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import type { Feature, Resource } from "../../conversation/feature.js";
import { openKnowledge } from "./knowledge.js";
import type { LiveIndex } from "./live-index.js";

const RESULTS = 5;
const NOTHING_FOUND = "No passage matches. Try other words, or the other language (Chinese or English).";
const STILL_INDEXING = "Some files are still being indexed, so these results may be incomplete.";

export function searchKnowledgeTool(index: LiveIndex): Tool {
  return defineTool({
    name: "search_knowledge",
    description:
      "Searches the documents that this bot's operator provided, and returns the best passages with their files. " +
      "It matches words, not meaning, and does not translate: if the passages miss the point, try other words " +
      "or the other language (Chinese or English). Name the file when you use a passage.",
    input: z.object({ query: z.string().trim().min(1).max(1000).describe("Keywords or a question.") }),
    recovery: "safe",
    async run({ query }: { query: string }): Promise<string> {
      const results = await index.search(query, RESULTS);
      const passages = results.map(({ file, text }, rank) => `[${rank + 1}] File: ${file}\n${text}`);
      const notes = index.status().isCurrent ? [] : [STILL_INDEXING];
      return [...notes, ...(passages.length > 0 ? passages : [NOTHING_FOUND])].join("\n\n");
    },
  });
}

export const knowledge: Feature = {
  checks: ({ KNOWLEDGE_DIR: folder, DATA_DIR: dataDir }) => [
    {
      title: "Knowledge",
      dependsOn: ["KNOWLEDGE_DIR", "DATA_DIR"],
      run: async () => (await import("./check.js")).checkKnowledge({ folder, dataDir }),
    },
  ],
  async open({ config, log }): Promise<Resource | undefined> {
    const index = await openKnowledge({ folder: config.KNOWLEDGE_DIR, dataDir: config.DATA_DIR, log });
    const tools = index ? [searchKnowledgeTool(index)] : [];
    return index && { tools: () => tools, close: () => index.close() };
  },
};
