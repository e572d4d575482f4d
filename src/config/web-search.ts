// The service that WEB_SEARCH names. Its key and address are read like a provider's.
import { fieldTexts } from "./field-texts.js";
import { type Field, field, readOnOff } from "./fields.js";
import { providerSettings } from "./providers.js";

export const SEARCH_SERVICES = ["searxng", "tavily", "brave", "zhipu", "deepseek"] as const;
export type SearchService = (typeof SEARCH_SERVICES)[number];

/** "on" is Claude's own search. */
export type SearchChoice = "off" | "on" | SearchService;

export interface SearchAccess {
  service: SearchService;
  baseUrl: string;
  apiKey: string | undefined;
}

export const searchChoice: Field<SearchChoice> = field(
  () => fieldTexts().oneOf(["off", "on", ...SEARCH_SERVICES].join(", ")),
  (text) => {
    const isOn = readOnOff(text);
    if (isOn !== undefined) return isOn ? "on" : "off";
    return SEARCH_SERVICES.find((service) => service === text.toLowerCase());
  },
);

export function searchSettings(choice: SearchChoice): string[] {
  if (choice === "on" || choice === "off") return [];
  return providerSettings(choice).filter((name) => !name.endsWith("_PROTOCOL"));
}
