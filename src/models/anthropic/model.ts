import { SECOND } from "../../base/time/clock.js";
import { adaptiveModel } from "../adaptive.js";
import type { Model } from "../model.js";
import type { ModelSettings } from "../settings.js";
import { createClient } from "./client.js";
import { encodeRequest } from "./request.js";
import { readStream } from "./stream.js";

// The API sends pings while the model thinks, so a silence this long is a dead connection.
const STALL_MS = 90 * SECOND;

export function connect(settings: ModelSettings): Model {
  const client = createClient(settings, settings.stallMs ?? STALL_MS);
  return adaptiveModel(settings, async (attempt) => {
    const { body, prefix } = encodeRequest(attempt);
    const events = await client.messages.create(body, { signal: attempt.listener.signal });
    return readStream(events, { ...attempt, prefix });
  });
}
