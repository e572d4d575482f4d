import { defineTool, type Tool } from "../../agent/tool.js";
import { querySchema, wordingsOf } from "../../base/search/query.js";
import type { Services } from "../../conversation/bot.js";

/** It reads the turns themselves and keeps no index of their words, so what is erased cannot be found. */
export function searchHistoryTool(services: Pick<Services, "store" | "memory">): Tool {
  return defineTool({
    name: "search_history",
    description:
      "Search this conversation's older messages, which you can no longer see. " +
      "Each match comes with the turns before and after it.",
    input: querySchema,
    recovery: "safe",
    async run(input, context) {
      const { searchOldTurns } = await import("./old-turns.js");
      const content = await searchOldTurns(services, wordingsOf(input), context);
      return { content, borrowed: true };
    },
  });
}
