import type { Protocol } from "./settings.js";

export interface Preset {
  /** "openai" unless given. */
  protocol?: Protocol;
  /** The address in China, if there is an international one too. */
  address: string;
  /** The address outside China. A key works at only one of the two. */
  international?: string;
  /** Where the same host speaks Anthropic's protocol. */
  anthropicPath?: string;
  /** Another name for the key's setting, which implies the international address. */
  internationalKey?: string;
  /** What `init` proposes and, unless `needsModel`, the default of MODEL. */
  model?: string;
  needsModel?: true;
  /** It has no aliases, so a model that its list lacks does not exist. */
  listsAll?: true;
  isLocal?: true;
  /** The provider's id in the price library. */
  priceList?: string;
  /** What people also call it, so that a wrong name gets the right suggestion. */
  knownAs?: readonly string[];
}

const TABLE = {
  anthropic: {
    protocol: "anthropic",
    address: "https://api.anthropic.com",
    model: "claude-sonnet-5-6",
    priceList: "anthropic",
    knownAs: ["claude"],
  },
  deepseek: {
    address: "https://api.deepseek.com",
    anthropicPath: "/anthropic",
    model: "deepseek-flash",
    priceList: "deepseek",
  },
  openai: {
    protocol: "responses",
    address: "https://api.openai.com/v1",
    model: "gpt-6-luna",
    // The name also stands for any compatible server.
    needsModel: true,
    priceList: "openai",
    knownAs: ["chatgpt", "gpt"],
  },
  gemini: {
    address: "https://generativelanguage.googleapis.com/v1beta/openai",
    model: "gemini-3.8-flash",
    priceList: "google",
    knownAs: ["google"],
  },
  dashscope: {
    address: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    international: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    model: "qwen3.8-flash",
    knownAs: ["qwen", "tongyi", "bailian", "aliyun", "alibaba"],
  },
  moonshot: {
    address: "https://api.moonshot.cn/v1",
    international: "https://api.moonshot.ai/v1",
    model: "kimi-k3",
    listsAll: true,
    priceList: "moonshotai",
    knownAs: ["kimi"],
  },
  zhipu: {
    address: "https://open.bigmodel.cn/api/paas/v4",
    international: "https://api.z.ai/api/paas/v4",
    internationalKey: "ZAI_API_KEY",
    model: "glm-5.3-flash",
    // The library's list for China has only the cheapest of several tiers.
    priceList: "zai",
    knownAs: ["glm", "zai", "bigmodel"],
  },
  minimax: {
    address: "https://api.minimaxi.com/v1",
    international: "https://api.minimax.io/v1",
    anthropicPath: "/anthropic",
    model: "MiniMax-M3",
    priceList: "minimax",
  },
  ark: {
    address: "https://ark.cn-beijing.volces.com/api/v3",
    model: "doubao-seed-2-1-lite-260915",
    knownAs: ["doubao", "volcengine"],
  },
  siliconflow: {
    address: "https://api.siliconflow.cn/v1",
    international: "https://api.siliconflow.com/v1",
    model: "deepseek-ai/DeepSeek-V4-Pro",
    needsModel: true,
  },
  openrouter: { address: "https://openrouter.ai/api/v1", needsModel: true, priceList: "openrouter" },
  ollama: {
    address: "http://localhost:11434/v1",
    anthropicPath: "",
    model: "qwen3:8b",
    needsModel: true,
    isLocal: true,
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof TABLE;

/** Any other name is a provider of the operator's own. */
export const PRESETS: ReadonlyMap<string, Preset> = new Map(Object.entries(TABLE));

/** Whether the address is on one of the company's own hosts, which want a key and bill by its list. */
export function isHostedBy(preset: Preset | undefined, address: string): boolean {
  if (!preset || preset.isLocal) return false;
  const { origin } = new URL(address);
  return [preset.address, preset.international].some((own) => own && new URL(own).origin === origin);
}

export function isOpenRouter(address: string): boolean {
  return new URL(address).hostname === "openrouter.ai";
}

/** The company that answers at an address, whatever name the operator has given it. */
export function presetAt(address: string): Preset | undefined {
  return [...PRESETS.values()].find((preset) => isHostedBy(preset, address));
}
