import { isHostedBy, PRESETS, type Preset } from "../models/providers.js";
import { type ModelSettings, PROTOCOLS, type Protocol, settingName } from "../models/settings.js";
import { type Field, oneOf, secret, url } from "./fields.js";

// NAME_API_KEY, NAME_BASE_URL and NAME_PROTOCOL. They are read only for a provider that a model names,
// since a shell or an mcp.json may use the same names for something else.

export type Credentials = Pick<ModelSettings, "protocol" | "baseUrl" | "apiKey">;

type Given = Readonly<Record<string, string>>;

const FIELDS = {
  API_KEY: secret,
  BASE_URL: url("https://api.example.com/v1"),
  PROTOCOL: oneOf(PROTOCOLS),
};

/** What the SDKs add by themselves, and what providers' pages often show as part of the address. */
const ENDPOINTS: Record<Protocol, RegExp> = {
  anthropic: /(?<!\/)\/v1(\/messages)?$/,
  openai: /\/chat\/completions$/,
  responses: /\/(responses|chat\/completions)$/,
};

export function providerSettings(provider: string): string[] {
  const names = (["API_KEY", "BASE_URL", "PROTOCOL"] as const).map((end) => settingName({ provider }, end));
  return names.concat(PRESETS.get(provider)?.internationalKey ?? []);
}

/** Undefined unless the name has the form of a provider's setting. */
export function providerField(name: string): Field<string> | undefined {
  return Object.entries(FIELDS).find(([end]) => name.endsWith(`_${end}`))?.[1];
}

/** Those of these providers' settings that are given but cannot be read, each with what it must be. */
export function unreadableAmong(names: readonly string[], given: Given): { name: string; message: string }[] {
  return names.flatMap((name) => {
    const issues = given[name] ? providerField(name)?.safeParse(given[name]).error?.issues : undefined;
    return issues?.map(({ message }) => ({ name, message })) ?? [];
  });
}

/** Undefined if no address is known. A key or a protocol that cannot be read counts as unset. */
export function resolveProvider(provider: string, given: Given): Credentials | undefined {
  const preset = PRESETS.get(provider);
  const ownKey = FIELDS.API_KEY.safeParse(given[settingName({ provider }, "API_KEY")]).data;
  const otherKey = FIELDS.API_KEY.safeParse(given[preset?.internationalKey ?? ""]).data;
  const { data: address, error } = FIELDS.BASE_URL.optional().safeParse(
    given[settingName({ provider }, "BASE_URL")],
  );
  // The preset's address would get a key that is meant for another server.
  if (error) return undefined;
  const protocol =
    FIELDS.PROTOCOL.safeParse(given[settingName({ provider }, "PROTOCOL")]).data ??
    usualProtocol(preset, address);
  const baseUrl = address
    ? complete(address, preset).replace(ENDPOINTS[protocol], "")
    : preset && presetAddress(preset, protocol, !ownKey && otherKey !== undefined);
  return baseUrl ? { protocol, baseUrl, apiKey: ownKey ?? otherKey } : undefined;
}

/** Few of the servers that call themselves compatible with OpenAI have its Responses API. */
function usualProtocol(preset: Preset | undefined, address: string | undefined): Protocol {
  const protocol = preset?.protocol ?? "openai";
  return protocol === "responses" && address && !isHostedBy(preset, address) ? "openai" : protocol;
}

/** A known server's address may be given without its path, as other programs take Ollama's. */
function complete(address: string, preset: Preset | undefined): string {
  const isBare = new URL(address).pathname === "/";
  if (!preset || !isBare || !(preset.isLocal || isHostedBy(preset, address))) return address;
  return address + new URL(preset.address).pathname.replace(/\/$/, "");
}

function presetAddress(preset: Preset, protocol: Protocol, isInternational: boolean): string | undefined {
  const address = (isInternational && preset.international) || preset.address;
  if ((protocol === "anthropic") === (preset.protocol === "anthropic")) return address;
  return preset.anthropicPath === undefined ? undefined : new URL(address).origin + preset.anthropicPath;
}

export function lacksKey(provider: string, { apiKey, baseUrl }: Credentials): boolean {
  return !apiKey && isHostedBy(PRESETS.get(provider), baseUrl);
}
