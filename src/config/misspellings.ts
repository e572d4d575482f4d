import { distance } from "fastest-levenshtein";
import { PRESETS } from "../models/providers.js";
import type { Environment } from "./environment.js";
import { providersInUse } from "./models.js";
import { providerSettings } from "./providers.js";
import { SETTING_NAMES, type SettingName, type Settings } from "./schema.js";
import { configTexts } from "./texts.js";
import { SEARCH_SERVICES, searchSettings } from "./web-search.js";

/** What other programs call a setting, which is too far from our name to be found by its spelling. */
const OTHER_NAMES: [RegExp, SettingName][] = [
  [/^(HTTP|ALL)_PROXY$/i, "HTTPS_PROXY"],
  [/^(FEISHU|LARK)_?(BOT_)?(APP_?)?ID$/i, "FEISHU_APP_ID"],
  [/^(FEISHU|LARK)_?(BOT_)?(APP_?)?SECRET$/i, "FEISHU_APP_SECRET"],
  [/^(FEISHU|LARK)_(DOMAIN|(API_|BASE_)?URL)$/i, "FEISHU_API_URL"],
  [/^QQ_?(BOT_)?(APP_?)?ID$/i, "QQ_APP_ID"],
  [/^QQ_?(BOT_)?((APP_?|CLIENT_)?SECRET|TOKEN)$/i, "QQ_APP_SECRET"],
];

/** Other names may belong to other programs or to mcp.json, so only near misses are reported. */
export function misspellings({ variables, inFile }: Environment, settings: Settings): string[] {
  const inUse = [
    ...providersInUse(settings).flatMap(providerSettings),
    ...searchSettings(settings.WEB_SEARCH),
  ];
  const ofPresets = [...PRESETS.keys(), ...SEARCH_SERVICES].flatMap(providerSettings);
  const known = new Set([...SETTING_NAMES, ...inUse, ...ofPresets, "https_proxy", "no_proxy"]);
  // Keys' names are much alike, so a provider's is suggested only where it is wanted.
  const candidates = [...SETTING_NAMES, ...inUse.filter((name) => !variables[name])];
  return [...new Set([...inFile, ...Object.keys(variables)])].flatMap((name) => {
    if (known.has(name)) return [];
    const ours = OTHER_NAMES.find(([pattern]) => pattern.test(name))?.[1];
    if (ours) return inFile.includes(name) && !variables[ours] ? [configTexts().misspelt(name, ours)] : [];
    // A shell is full of unrelated names, so one of those must be closer to count.
    const reach = inFile.includes(name)
      ? Math.max(1, Math.floor(name.length / 4))
      : Math.floor(name.length / 10);
    const gap = (setting: string): number => distance(name.toUpperCase(), setting);
    const [closest] = candidates.filter((setting) => gap(setting) <= reach).sort((a, b) => gap(a) - gap(b));
    return closest ? [configTexts().misspelt(name, closest)] : [];
  });
}
