import type { Feature } from "../../conversation/feature.js";
import { readRecentMessagesTool } from "./read-recent-messages.js";
import { searchHistoryTool } from "./search-history.js";

export const recall: Feature = {
  tools: ({ store, memory, platform }) => [
    searchHistoryTool(store, memory),
    readRecentMessagesTool(platform),
  ],
};
