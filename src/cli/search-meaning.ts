import type { Logger } from "../base/log.js";
import { networkOf } from "../base/net/network.js";
import { Budget } from "../budget/budget.js";
import { connectEmbedder } from "../budget/embedder.js";
import type { Config } from "../config/schema.js";
import type { LiveIndex } from "../knowledge/indexing/live-index.js";
import { Meaning } from "../knowledge/indexing/meaning.js";
import { openStore } from "../store/open.js";

export interface OpenMeaning {
  meaning: Meaning;
  close(): Promise<void>;
}

/** Search by meaning without a bot, on the bot's vectors and budget. */
export async function openMeaning(
  index: LiveIndex,
  id: string,
  config: Config,
  log: Logger,
): Promise<OpenMeaning> {
  const network = await networkOf(config);
  const store = await openStore(config);
  const close = (): Promise<void> => store.database.close();
  try {
    const budget = new Budget(store, config, log, Date.now);
    const embedder = connectEmbedder(id, { config, budget, log, now: Date.now }, network);
    return { meaning: new Meaning(index, embedder, store, log), close };
  } catch (error) {
    await close();
    throw error;
  }
}
