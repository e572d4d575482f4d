import { z } from "zod";
import type { Finding } from "../../base/errors.js";
import { formatCount } from "../../base/text/figures.js";
import { askServer, isOllama, ollamaContext } from "../ollama.js";
import { presetAt } from "../providers.js";
import type { ModelSettings } from "../settings.js";

const listSchema = z.object({
  data: z.array(
    z.object({ id: z.string(), owned_by: z.string(), meta: z.object({ n_ctx: z.number() }).optional() }),
  ),
});

const OLLAMA = {
  onOverflow: "Ollama cuts a longer prompt without a word, so the bot will seem to forget.",
  setting: "OLLAMA_CONTEXT_LENGTH",
};
const LLAMA_CPP = { onOverflow: "llama.cpp refuses a longer prompt.", setting: "--ctx-size" };

/** Compares a local server's context with what the bot may put in it. Call it once the model is loaded. */
export async function checkContext(settings: ModelSettings, neededTokens: number): Promise<Finding[]> {
  if (presetAt(settings.baseUrl)) return [];
  const models = (await askServer(settings, "/v1/models", listSchema))?.data ?? [];
  // llama.cpp serves its one model under any name.
  const listed = models.length === 1 ? models[0] : models.find(({ id }) => id === settings.name);
  const [tokens, { onOverflow, setting }] =
    isOllama(settings) || models.some(({ owned_by: owner }) => owner === "library")
      ? [await ollamaContext(settings), OLLAMA]
      : [listed?.meta?.n_ctx, LLAMA_CPP];
  if (tokens === undefined) return [];

  const size = `Context: ${formatCount(tokens)} tokens`;
  if (tokens >= neededTokens) return [{ status: "ok", detail: `${size}.` }];
  return [
    {
      status: "warning",
      detail: `${size}, fewer than CONTEXT_TOKENS and MAX_OUTPUT_TOKENS together. ${onOverflow}`,
      fix: `Start the server with a larger ${setting}, or lower those two.`,
    },
  ];
}
