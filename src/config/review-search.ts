import { PRESETS } from "../models/providers.js";
import { settingName } from "../models/settings.js";
import type { Variables } from "./environment.js";
import { lacksKey, resolveProvider, unreadableAmong } from "./providers.js";
import { configTexts } from "./texts.js";
import { type SearchAccess, type SearchChoice, type SearchService, searchSettings } from "./web-search.js";

interface Issue {
  name: string;
  message: string;
}

/** Zhipu and DeepSeek have theirs as providers, and SearXNG is the operator's own. */
const ADDRESSES: Partial<Record<SearchService, string>> = {
  tavily: "https://api.tavily.com",
  brave: "https://api.search.brave.com",
};

/** Either how to reach the service or what is wrong with its settings. Neither, if no service is named. */
export function resolveSearch(
  provider: SearchChoice,
  given: Variables,
): { access?: SearchAccess; issues: Issue[] } {
  if (provider === "on" || provider === "off") return { issues: [] };
  const texts = configTexts();
  const unreadable = unreadableAmong(searchSettings(provider), given).map(({ name, message }) => ({
    name,
    message: texts.fault(name, message),
  }));
  if (unreadable.length > 0) return { issues: unreadable };

  const [key, address] = [settingName({ provider }, "API_KEY"), settingName({ provider }, "BASE_URL")];
  const own = ADDRESSES[provider];
  const found = resolveProvider(provider, {
    ...given,
    ...(own && { [address]: given[address] ?? own }),
    // Whichever protocol chat uses, searching is beside OpenAI's.
    [settingName({ provider }, "PROTOCOL")]: "openai",
  });
  if (!found) return { issues: [{ name: address, message: texts.noSearchAddress(address) }] };
  const { baseUrl, apiKey } = found;
  const { origin, username, password } = new URL(baseUrl);
  if (username || password) return { issues: [{ name: address, message: texts.loginInAddress(address) }] };
  if (PRESETS.has(provider) ? lacksKey(provider, found) : !apiKey && origin === own)
    return { issues: [{ name: key, message: texts.noSearchKey(key, provider) }] };
  return { access: { service: provider, baseUrl, apiKey }, issues: [] };
}
