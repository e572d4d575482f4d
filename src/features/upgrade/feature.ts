import type { Variables } from "../../config/environment.js";
import type { Config } from "../../config/schema.js";
import type { Feature } from "../../conversation/feature.js";
import { UPGRADED_FROM } from "../../store/open.js";
import { upgradeTexts } from "./texts.js";

/** The defaults that differ from those of the release that stored `format`, unless the operator has set them. */
function changesSince(format: number, config: Config, variables: Variables): string[] {
  const texts = upgradeTexts();
  const isUnset = (...names: string[]): boolean => names.every((name) => !variables[name]);
  const changes: [lastFormatWithout: number, applies: boolean, text: string][] = [
    [1, isUnset("RECENT_MESSAGES"), texts.recentMessages],
    [2, isUnset("ALLOWED_GUILDS", "ALLOWED_CHANNELS"), texts.newServers],
    [2, isUnset("ALLOW_DMS"), texts.directMessages],
    [2, config.DISCORD_TOKEN !== undefined, texts.owners],
    [2, config.DISCORD_TOKEN !== undefined, texts.hiddenCommands],
    [2, true, texts.budgetShares],
    [2, true, texts.mirroredAnswers],
    [2, config.MODEL_PROVIDER === "moonshot" && isUnset("MODEL"), texts.kimi],
  ];
  return changes.flatMap(([last, applies, text]) => (format <= last && applies ? text : []));
}

/** At the first start after an upgrade, tells the operator which defaults have changed. */
export const upgrade: Feature = {
  name: "upgrade",
  open: ({ store, config, variables, announce }) => ({
    async watch(platforms): Promise<void> {
      // `liaobot chat` leaves the news for the start that it concerns.
      if (platforms.every(({ platform }) => platform.name === "terminal")) return;
      const format = await store.cache.get(UPGRADED_FROM);
      if (typeof format !== "number") return;
      const changes = changesSince(format, config, variables).map((change) => `- ${change}`);
      if (changes.length > 0) announce([upgradeTexts().heading, ...changes, upgradeTexts().more].join("\n"));
      await store.cache.delete(UPGRADED_FROM);
    },
  }),
};
