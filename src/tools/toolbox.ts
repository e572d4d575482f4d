import type { Bot, Services } from "../conversation/bot.js";
import { SetupError } from "../errors.js";
import type { Network } from "../net/network.js";
import type { Platform } from "../platforms/platform.js";
import { addDurationToDatetime } from "./builtin/add-duration-to-datetime.js";
import { calculate } from "./builtin/calculate.js";
import { cancelReminderTool } from "./builtin/cancel-reminder.js";
import { getCurrentDatetime } from "./builtin/get-current-datetime.js";
import { weatherTool } from "./builtin/get-weather.js";
import { listRemindersTool } from "./builtin/list-reminders.js";
import { readRecentMessagesTool } from "./builtin/read-recent-messages.js";
import { searchHistoryTool } from "./builtin/search-history.js";
import { setReminderTool } from "./builtin/set-reminder.js";
import { setTimezoneTool } from "./builtin/set-timezone.js";
import type { Extensions } from "./extensions.js";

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
