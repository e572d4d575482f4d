// The only file of the simulation that imports from src/.

import { runApp } from "../../src/app.js";
import { createLogger } from "../../src/base/log.js";
import { eraseMember } from "../../src/cli/member/commands.js";
import { loadConfig } from "../../src/config/load.js";
import type { KnowledgeWorkers } from "../../src/knowledge/knowledge.js";
import type { Model } from "../../src/models/model.js";
import type { Platform } from "../../src/platforms/platform.js";

export type { Member, Place } from "../../src/base/place.js";
export { runRounds } from "../../src/knowledge/indexing/rounds.js";
export type { KnowledgeWorkers } from "../../src/knowledge/knowledge.js";
export type { Fetcher } from "../../src/knowledge/sources/fetcher.js";
export { type Found, SourceError } from "../../src/knowledge/sources/fetching.js";
export type { Model, ModelRequest, ModelResponse, StreamListener } from "../../src/models/model.js";
export { ModelError } from "../../src/models/model.js";
export type { Invocation } from "../../src/platforms/command.js";
export type { FileRef, Incoming, Outgoing, Quote } from "../../src/platforms/message.js";
export type { Host, Platform, SendKey, Sight } from "../../src/platforms/platform.js";
export { DeliveryError } from "../../src/platforms/platform.js";

/** Dollars for a million tokens of any kind. */
export const TOKEN_PRICE = 10;

export interface AppParts {
  /** As in `.env`. */
  settings: Record<string, string>;
  platforms: Platform[];
  model: Model;
  fetch: typeof fetch;
  workers: KnowledgeWorkers;
  stop: AbortSignal;
  /** Gets the bot's log, which is off without it. */
  onLog?: ((line: string) => void) | undefined;
}

/** Runs the whole bot until `stop` aborts. */
export function runBot({
  settings: variables,
  platforms,
  model,
  fetch,
  workers,
  stop,
  onLog,
}: AppParts): Promise<void> {
  const { config } = loadConfig({ variables, inFile: [] }, []);
  const price = { input: TOKEN_PRICE, output: TOKEN_PRICE, cacheRead: TOKEN_PRICE, cacheWrite: TOKEN_PRICE };
  const main = { model, price };
  return runApp({
    config,
    variables,
    platforms,
    models: { main, fallback: undefined, choices: [main] },
    network: { fetch },
    workers,
    log: createLogger(onLog ? "info" : "silent", { write: (line) => onLog?.(line) }),
    stop,
    announce: () => {},
  });
}

/** What `liaobot member forget` does, on a connection of its own. */
export function forgetMember(variables: Record<string, string>, member: string): Promise<number> {
  return eraseMember(loadConfig({ variables, inFile: [] }, []).config, member);
}
