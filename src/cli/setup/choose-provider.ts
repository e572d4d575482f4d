import { readProviderName } from "../../config/fields.js";
import { lacksKey, resolveProvider } from "../../config/providers.js";
import { isHostedBy, PRESETS, type Preset, type PresetName } from "../../models/providers.js";
import { settingName } from "../../models/settings.js";
import type { Interview } from "./interview.js";

type Choice = PresetName | "other";

/** Asks for the provider, its address where there is a choice, and its key. */
export async function chooseProvider(interview: Interview): Promise<void> {
  const { prompts, texts, variables: earlier } = interview;
  const present = presentChoice(interview);
  const choice = await prompts.choose(texts.provider, texts.providers, present);
  const preset = PRESETS.get(choice);
  const provider = preset ? choice : await askForName(interview, present === "other");
  interview.set("MODEL_PROVIDER", provider);

  if (preset && !preset.isLocal) await askForSite(interview, provider, preset);
  else await askForAddress(interview, provider, preset);

  // One server's key is never offered to another.
  const before = resolveProvider(provider, earlier);
  const now = resolveProvider(provider, interview.variables);
  const isSameServer = before && now && new URL(before.baseUrl).origin === new URL(now.baseUrl).origin;
  const kept = isSameServer ? before.apiKey : undefined;
  const keyName = settingName({ provider }, "API_KEY");
  if (preset?.isLocal) return interview.set(keyName, kept ?? "");

  const isOptional = !now || !lacksKey(provider, { ...now, apiKey: undefined });
  await interview.ask(keyName, {
    message: preset ? texts.key(texts.providers[choice]) : texts.optionalKey,
    invalid: texts.badSecret,
    fallback: kept,
    isSecret: true,
    isOptional,
  });
  // A key that is kept under its other name needs no copy.
  if (kept && interview.variables[keyName] === kept && !earlier[keyName]) interview.set(keyName, "");
}

/** `openai` with an address of its own is any compatible server, and keeps that name. */
function presentChoice({ config }: Interview): Choice {
  const { MODEL_PROVIDER: name, OPENAI_BASE_URL: address } = config;
  const isCompatible = name === "openai" && address && !isHostedBy(PRESETS.get(name), address);
  return PRESETS.has(name) && !isCompatible ? (name as PresetName) : "other";
}

async function askForName({ prompts, texts, config }: Interview, isSame: boolean): Promise<string> {
  const fallback = isSame ? config.MODEL_PROVIDER : "custom";
  const answer = await prompts.ask({
    message: texts.ownName,
    fallback,
    faultOf(text: string): string | undefined {
      const name = readProviderName(text);
      return name && (name === fallback || !PRESETS.has(name)) ? undefined : texts.badName;
    },
  });
  return answer.toLowerCase();
}

async function askForAddress(
  interview: Interview,
  provider: string,
  preset: Preset | undefined,
): Promise<void> {
  const { prompts, texts } = interview;
  const name = settingName({ provider }, "BASE_URL");
  const fallback = interview.variables[name] ?? preset?.address;
  await interview.ask(name, { message: texts.address, invalid: texts.badAddress, fallback });
  if (preset) return;
  const present = resolveProvider(provider, interview.variables)?.protocol ?? "openai";
  const protocol = await prompts.choose(texts.protocol, texts.protocols, present);
  if (protocol !== present) interview.set(settingName({ provider }, "PROTOCOL"), protocol);
}

/** China or international, and whether to stay with a relay that is set already. */
async function askForSite(interview: Interview, provider: string, preset: Preset): Promise<void> {
  const { prompts, texts } = interview;
  const name = settingName({ provider }, "BASE_URL");
  const current = resolveProvider(provider, interview.variables)?.baseUrl;
  if (current && interview.fixed[name])
    return prompts.tell("note", texts.fixedAddress(name, hostOf(current)));

  const { address, international } = preset;
  const sites = new Map<keyof typeof texts.sites, string>([[international ? "china" : "official", address]]);
  if (international) sites.set("international", international);
  if (current && !isHostedBy(preset, current)) sites.set("present", current);

  const present = [...sites].find(([, url]) => current && hostOf(url) === hostOf(current))?.[0];
  const labels = Object.fromEntries(
    [...sites].map(([site, url]) => [site, `${texts.sites[site]} · ${hostOf(url)}`]),
  );
  const [first = "official"] = sites.keys();
  const site = sites.size > 1 ? await prompts.choose(texts.whichSite, labels, present ?? first) : first;
  // The present address may have a path of its own, as for a subscription.
  if (site === present) return;
  const chosen = site === "international" ? international : address;
  interview.set(name, international ? (chosen ?? "") : "");
  interview.set(settingName({ provider }, "PROTOCOL"), "");
}

function hostOf(address: string): string {
  return new URL(address).host;
}
