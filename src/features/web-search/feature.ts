import type { Check, Finding } from "../../base/errors.js";
import type { Config } from "../../config/schema.js";
import { searchSettings } from "../../config/web-search.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { checkTexts } from "./texts.js";

/** @param onCost given if the check may spend money */
function checksOf(config: Config, title: string, onCost?: (dollars: number) => void): Check[] {
  const { webSearch: access } = config;
  if (!access) return [];
  const run = async (): Promise<Finding[]> =>
    (await import("./check.js")).checkSearch(access, config, onCost);
  return [{ title, dependsOn: [...searchSettings(access.service), "HTTPS_PROXY"], run }];
}

export const webSearch: Feature = {
  name: "web-search",
  checks: (config) => checksOf(config, checkTexts().title),
  // SearXNG is free, and so has been tried already.
  liveChecks: (config, onCost) =>
    config.WEB_SEARCH === "searxng" ? [] : checksOf(config, checkTexts().liveTitle, onCost),
  async open(context): Promise<Parts | undefined> {
    const { webSearch: access } = context.config;
    if (!access) return undefined;
    const tool = (await import("./tool.js")).searchWebTool(access, context);
    return { tools: () => [tool] };
  },
};
