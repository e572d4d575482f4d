import type { Feature } from "../../conversation/feature.js";
import { settingsCommand } from "./command.js";
import { setTimezoneTool } from "./set-timezone.js";

export const settings: Feature = {
  commands: [settingsCommand],
  tools: ({ store }) => [setTimezoneTool(store)],
};
