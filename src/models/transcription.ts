import type OpenAI from "openai";
import { z } from "zod";
import { withAlternatives } from "./catalogue.js";
import { toModelError } from "./faults.js";
import { ModelError } from "./model.js";
import { createClient } from "./openai/client.js";
import { idOf, type ModelSettings } from "./settings.js";

export interface Audio {
  bytes: Uint8Array;
  /** Servers tell the format by the ending of the file's name. */
  ending: string;
  seconds: number;
}

const count = z.number().nonnegative().optional().catch(undefined);
const transcriptSchema = z.object({
  text: z.string(),
  usage: z
    .object({ seconds: count, input_tokens: count, output_tokens: count, cost: count })
    .optional()
    .catch(undefined),
});

export type Transcript = z.infer<typeof transcriptSchema>;

export interface SpeechModel {
  /** "provider/name". */
  readonly id: string;
  /** One billed attempt. Rejects with a ModelError, or with the signal's reason. */
  transcribe(audio: Audio, signal: AbortSignal): Promise<Transcript>;
}

/** OpenAI's `/audio/transcriptions`, which several servers copy. */
export function connectSpeechModel(settings: ModelSettings): SpeechModel {
  const client = createClient(settings);
  return {
    id: idOf(settings),
    async transcribe({ bytes, ending }, signal): Promise<Transcript> {
      const form = new FormData();
      form.set("model", settings.name);
      form.set("file", new Blob([bytes as Uint8Array<ArrayBuffer>]), `audio.${ending}`);
      const reply = await postForm(client, form, signal).catch(async (cause: unknown) => {
        signal.throwIfAborted();
        throw await withAlternatives(toModelError(cause, { settings }), settings);
      });
      const transcript = transcriptSchema.safeParse(reply).data;
      if (!transcript) throw new ModelError("rejected", { reason: "The reply holds no text." });
      return transcript;
    },
  };
}

/** Encodes the form here, since the proxy's `fetch` is another copy of undici, with a `FormData` of its own. */
export async function postForm(client: OpenAI, form: FormData, signal: AbortSignal): Promise<unknown> {
  const encoded = new Response(form);
  const headers = { "content-type": encoded.headers.get("content-type") };
  const body = new Uint8Array(await encoded.arrayBuffer());
  return client.post("/audio/transcriptions", { body, headers, signal });
}
