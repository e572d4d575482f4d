import { SetupError } from "../base/errors.js";
import type { Network } from "../base/net/network.js";
import type { Bot, Services } from "../conversation/bot.js";
import type { Platform } from "../platforms/platform.js";
import { calculate } from "./calculator/feature.js";
import { addDurationToDatetime } from "./dates/add-duration-to-datetime.js";
import { getCurrentDatetime } from "./dates/get-current-datetime.js";
import type { Extensions } from "./extensions/feature.js";
import { readRecentMessagesTool } from "./recall/read-recent-messages.js";
import { searchHistoryTool } from "./recall/search-history.js";
import { cancelReminderTool } from "./reminders/cancel-reminder.js";
import { listRemindersTool } from "./reminders/list-reminders.js";
import { setReminderTool } from "./reminders/set-reminder.js";
import { setTimezoneTool } from "./settings/set-timezone.js";
import { weatherTool } from "./weather/feature.js";

/** The list of built-in tools, and the choice of which a member is offered where. */
export function toolbox(
  services: Services,
  platform: Platform,
  network: Network,
  extensions: Extensions,
): Bot["toolsFor"] {
  const { config, store, memory } = services;
  const readRecentMessages = readRecentMessagesTool(platform);
  const builtIn = [
    addDurationToDatetime,
    calculate,
    cancelReminderTool(store, platform),
    getCurrentDatetime,
    listRemindersTool(store),
    readRecentMessages,
    searchHistoryTool(store, memory),
    setReminderTool(store, platform),
    setTimezoneTool(store),
    weatherTool({
      forecastUrl: config.OPEN_METEO_URL,
      geocodingUrl: config.OPEN_METEO_GEOCODING_URL,
      apiKey: config.OPEN_METEO_API_KEY,
      fetch: network.fetch,
      cache: store.cache,
    }),
  ];

  const names = [...builtIn, ...extensions.tools()].map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new SetupError(`Two tools are named "${twice}". Rename the one in TOOL_MODULES.`);

  return (place, member) => {
    const canReadChannel =
      place.server !== undefined && !!platform.recentMessages && platform.hearsEverything(place);
    return [...builtIn, ...extensions.tools()]
      .filter((tool) => (tool !== readRecentMessages || canReadChannel) && (tool.isOpenTo?.(member) ?? true))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  };
}
