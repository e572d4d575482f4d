import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { conversationKey } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import type { Memory } from "../../memory/memory.js";
import type { Store } from "../../store/store.js";

const MAX_TURNS_SEARCHED = 10_000;
const PAGE = 250;
const MAX_HITS = 5;
const MAX_TEXT_LENGTH = 1500;

/** It reads the turns themselves and keeps no index, so what is erased cannot be found. */
export function searchHistoryTool(store: Store, memory: Memory): Tool {
  return defineTool({
    name: "search_history",
    description: "Search this conversation's older messages, which you can no longer see, by keywords.",
    input: z.object({ query: z.string().trim().min(1).max(500) }),
    recovery: "safe",
    async run({ query }, { place, signal }) {
      const { rankTexts } = await import("../../base/search/rank.js");
      const conversation = conversationKey(place);
      const exchanges: { speaker: string; date: string; said: string; answer: string }[] = [];
      let { windowStart: end } = await store.memories.get(conversation);
      while (end > 1 && exchanges.length < MAX_TURNS_SEARCHED) {
        const turns = await memory.turns(conversation, 1, end, PAGE);
        for (const { request, reply } of turns.toReversed()) {
          exchanges.push({
            speaker: request.member.name,
            date: request.localTime,
            said: clip(request.text, MAX_TEXT_LENGTH * 4),
            answer: clip(reply?.text ?? "", MAX_TEXT_LENGTH * 4),
          });
        }
        end = turns[0]?.position ?? 1;
        // SQLite's reads are synchronous, so other conversations get their go between pages.
        await new Promise(setImmediate);
        signal.throwIfAborted();
      }

      const texts = exchanges.map(({ speaker, said, answer }) => `${speaker}\n${said}\n${answer}`);
      const hits = (await rankTexts(query, texts, MAX_HITS)).flatMap(({ index }) => exchanges[index] ?? []);
      const lines = hits.map((hit) =>
        JSON.stringify({
          ...hit,
          said: clip(hit.said, MAX_TEXT_LENGTH),
          answer: clip(hit.answer, MAX_TEXT_LENGTH),
        }),
      );
      return { content: lines.join("\n") || "Nothing in the older messages matches.", borrowed: true };
    },
  });
}
