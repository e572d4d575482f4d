import { z } from "zod";
import { withAlternatives } from "./catalogue.js";
import { providerMessageOf, toModelError } from "./faults.js";
import { ModelError } from "./model.js";
import { createClient } from "./openai/client.js";
import { idOf, type ModelSettings } from "./settings.js";

/** Qwen takes no more in one request. */
export const MAX_INPUTS = 10;
const MAX_DIMENSIONS = 8192;
/** llama.cpp answers 500 to a text that is larger than its batch. */
const OVER_BATCH_SIZE = /too large to process/;

export interface Embeddings {
  /** One for each text, in their order. */
  vectors: number[][];
  /** Undefined if the server does not say. */
  tokens: number | undefined;
}

export interface EmbeddingModel {
  /** "provider/name". */
  readonly id: string;
  /** One billed attempt. Rejects with a ModelError, or with the signal's reason. */
  embed(texts: readonly string[], signal: AbortSignal): Promise<Embeddings>;
}

/** The server took the request, and so may bill it, but its reply is of no use. */
export class BadEmbeddingsError extends ModelError {
  constructor() {
    super("unavailable", {
      reason: `The reply is not one vector of up to ${MAX_DIMENSIONS} numbers a text.`,
    });
  }
}

const replySchema = z.object({
  // Gemini leaves out an index of 0.
  data: z.array(
    z.object({ index: z.number().nullish(), embedding: z.array(z.number()).min(1).max(MAX_DIMENSIONS) }),
  ),
  usage: z.object({ prompt_tokens: z.number().nullish(), total_tokens: z.number().nullish() }).nullish(),
});

/** OpenAI's `/embeddings`, which most servers copy. */
export function connectEmbeddings(settings: ModelSettings): EmbeddingModel {
  const client = createClient(settings);
  return {
    id: idOf(settings),
    async embed(texts, signal): Promise<Embeddings> {
      const body = { model: settings.name, input: texts, encoding_format: "float" };
      const reply = await client.post("/embeddings", { body, signal }).catch(async (cause: unknown) => {
        signal.throwIfAborted();
        if (cause instanceof SyntaxError) throw new BadEmbeddingsError();
        const { kind, status, reason, retryAfterMs } = toModelError(cause, { settings });
        const isTooLong = OVER_BATCH_SIZE.test(providerMessageOf(cause));
        const error = new ModelError(isTooLong ? "too_long" : kind, { status, reason, retryAfterMs, cause });
        throw await withAlternatives(error, settings);
      });
      return readReply(reply, texts.length);
    },
  };
}

function readReply(reply: unknown, count: number): Embeddings {
  const { data = [], usage } = replySchema.safeParse(reply).data ?? {};
  const vectors = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  if (vectors.length !== count || vectors.some(({ length }) => length !== vectors[0]?.length))
    throw new BadEmbeddingsError();
  const tokens = Math.max(usage?.prompt_tokens ?? 0, usage?.total_tokens ?? 0);
  return { vectors, tokens: tokens || undefined };
}
