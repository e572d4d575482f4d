import { mainModelId } from "../../config/models.js";
import { type Config, configSchema } from "../../config/schema.js";
import { priceOf } from "../../models/prices.js";
import { modelCheck } from "./checks.js";
import type { Interview } from "./interview.js";

type Provider = "claude" | "deepseek" | "ollama" | "other";

const DEFAULTS: Record<Provider, { model?: string; address?: string }> = {
  claude: { model: configSchema.shape.MODEL.parse(undefined) },
  deepseek: { model: "deepseek-flash", address: "https://api.deepseek.com" },
  ollama: { model: "qwen3:8b", address: "http://localhost:11434/v1" },
  other: {},
};

function providerOf({ MODEL_PROVIDER, OPENAI_BASE_URL = "" }: Config): Provider {
  if (MODEL_PROVIDER === "anthropic") return "claude";
  if (OPENAI_BASE_URL.includes("//api.deepseek.com")) return "deepseek";
  return OPENAI_BASE_URL.includes(":11434") ? "ollama" : "other";
}

export async function chooseModel(interview: Interview): Promise<void> {
  const { prompts, texts } = interview;
  let provider = providerOf(interview.config);
  await interview.askUntilChecked(
    texts.theModel,
    async () => {
      const earlier = provider;
      provider = await prompts.choose(texts.provider, texts.providers, earlier);
      await askForAccess(interview, provider, provider === earlier);
    },
    () => modelCheck(interview.config, mainModelId(interview.config)),
  );
  await askForPrice(interview, provider === "ollama" ? "0" : undefined);
  if (provider !== "ollama") return;

  // The defaults would not fit in the context that the note asks for.
  if (!interview.variables.CONTEXT_TOKENS) interview.set("CONTEXT_TOKENS", "16000");
  if (!interview.variables.MAX_OUTPUT_TOKENS) interview.set("MAX_OUTPUT_TOKENS", "4096");
  prompts.tell("note", texts.ollamaContext);
}

async function askForAccess(interview: Interview, provider: Provider, isSame: boolean): Promise<void> {
  const { texts, variables: earlier } = interview;
  const { model, address } = DEFAULTS[provider];
  const key = { invalid: texts.badSecret, isSecret: true };
  interview.set("MODEL_PROVIDER", provider === "claude" ? "anthropic" : "openai");

  if (provider === "claude") {
    await interview.ask("ANTHROPIC_API_KEY", {
      ...key,
      message: texts.keys.claude,
      fallback: earlier.ANTHROPIC_API_KEY,
    });
  } else {
    const fallback = (isSame && earlier.OPENAI_BASE_URL) || address;
    await interview.ask("OPENAI_BASE_URL", { message: texts.address, invalid: texts.badAddress, fallback });
    // One server's key is never offered to another.
    const originOf = (url = "https://api.openai.com"): string =>
      URL.canParse(url) ? new URL(url).origin : "";
    const isSameServer = originOf(earlier.OPENAI_BASE_URL) === originOf(interview.variables.OPENAI_BASE_URL);
    const kept = isSameServer ? earlier.OPENAI_API_KEY : undefined;
    if (provider === "ollama") interview.set("OPENAI_API_KEY", kept ?? "");
    else
      await interview.ask("OPENAI_API_KEY", {
        ...key,
        message: texts.keys[provider],
        fallback: kept,
        isOptional: provider === "other",
      });
  }
  await interview.ask("MODEL", {
    message: texts.model,
    invalid: texts.required,
    fallback: (isSame && earlier.MODEL) || model,
  });
}

async function askForPrice(interview: Interview, fallback: string | undefined): Promise<void> {
  const { prompts, texts, config } = interview;
  if (priceOf(mainModelId(config), config.MODEL_PRICES)) return;
  const entry = (price: string): string => `${config.MODEL}=${price.replace(/[$\s]/g, "")}`;
  const isPrice = (price: string): boolean => configSchema.shape.MODEL_PRICES.safeParse(entry(price)).success;
  const price = await prompts.ask({
    message: texts.price(config.MODEL),
    fallback,
    faultOf: (answer) => (isPrice(answer) ? undefined : texts.badPrice),
  });
  interview.append("MODEL_PRICES", entry(price));
}
