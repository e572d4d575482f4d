import { defineTool, type Tool } from "../../agent/tool.js";
import { querySchema, wordingsOf } from "../../base/search/query.js";
import type { Services } from "../../conversation/bot.js";
import type { OldTurns } from "./old-turns.js";

/** It reads the turns themselves and keeps no index of their words, so what is erased cannot be found. */
export function searchHistoryTool(services: Pick<Services, "store" | "memory" | "embedder">): Tool {
  let oldTurns: OldTurns | undefined;
  return defineTool({
    name: "search_history",
    description:
      "Search this conversation's older messages, which you can no longer see. " +
      "Each match comes with the turns before and after it.",
    input: querySchema,
    recovery: "safe",
    async run(input, context) {
      const { OldTurns } = await import("./old-turns.js");
      oldTurns ??= new OldTurns(services);
      return { content: await oldTurns.search(wordingsOf(input), context), borrowed: true };
    },
  });
}
