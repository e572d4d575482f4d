import type OpenAI from "openai";
import { adaptiveModel } from "../adaptive.js";
import type { Model } from "../model.js";
import type { ModelSettings } from "../settings.js";
import { createClient, exchange } from "./client.js";
import { encodeRequest } from "./request.js";
import { Completion } from "./stream.js";

export function connect(settings: ModelSettings): Model {
  const client = createClient(settings);
  return adaptiveModel(settings, async (attempt) => {
    const completion = new Completion(attempt);
    const { saidDone } = await exchange<OpenAI.ChatCompletionChunk>(client, attempt, {
      path: "/chat/completions",
      body: encodeRequest(attempt),
      onEvent: (chunk) => completion.add(chunk),
      hasEnough: () => completion.isPastLimit,
    });
    return completion.finish(saidDone);
  });
}
