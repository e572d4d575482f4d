import type { Feature } from "../../conversation/feature.js";
import { searchHistoryTool } from "./search-history.js";

export const recall: Feature = {
  tools: (parts) => [searchHistoryTool(parts)],
};
