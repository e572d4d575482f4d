import type { Feature } from "../../conversation/feature.js";
import { searchHistoryTool } from "./search-history.js";

export const recall: Feature = {
  tools: (parts) => [searchHistoryTool(parts)],
  async background(bot, signal): Promise<void> {
    if (!bot.embedder) return;
    const { TurnEmbedder } = await import("./embed-turns.js");
    await new TurnEmbedder(bot, bot.embedder).run(signal);
  },
};
