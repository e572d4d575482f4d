import type { ContextBlock } from "../../memory/context.js";
import type { Window } from "../../memory/memory.js";
import type { RecentContext } from "../../turn/recent-context.js";

/** What the model was shown for an answer, besides the turn's own request and steps. */
export interface Shown {
  window: Window;
  recentContext: RecentContext;
  blocks: readonly ContextBlock[];
}
