import type { ToolContext } from "../../agent/tool.js";
import { conversationKey } from "../../base/place.js";
import { Ranker } from "../../base/search/rank.js";
import type { Ranked } from "../../base/search/ranking.js";
import type { Services } from "../../conversation/bot.js";
import type { Memory } from "../../memory/memory.js";
import { giveWay } from "../../store/give-way.js";
import type { Range, RememberedTurn } from "../../store/tables/history.js";
import { type Hit, presentHits } from "./present.js";
import { oldTurns, searchedText } from "./searched.js";

const MAX_HITS = 8;
const CANDIDATES = 40;
const MAX_CHARACTERS = 40_000_000;
const CHARACTERS_PER_GO = 50_000;
const MAX_RESULT_TOKENS = 5000;
const NOTHING_FOUND = "Nothing in the older messages matches.";

export async function searchOldTurns(
  { store, memory }: Pick<Services, "store" | "memory">,
  wordings: readonly string[],
  context: ToolContext,
): Promise<string> {
  const { place, signal, maxTokens = MAX_RESULT_TOKENS } = context;
  const conversation = conversationKey(place);
  const range = oldTurns((await store.memories.get(conversation)).windowStart);
  const ranking = await rankByWords(memory.pages(conversation, range), wordings, signal);

  const hits: Hit[] = [];
  for (const { index: position } of ranking.slice(0, MAX_HITS)) {
    const turns = await around(memory, conversation, range, position);
    // It may have been erased meanwhile.
    if (turns.some((turn) => turn.position === position)) hits.push({ position, turns });
  }
  if (hits.length === 0) return NOTHING_FOUND;
  return presentHits(hits, wordings, Math.min(maxTokens, MAX_RESULT_TOKENS));
}

/** Each `index` is a turn's position. A tie goes to the newer turn. */
async function rankByWords(
  pages: AsyncIterable<RememberedTurn[]>,
  wordings: readonly string[],
  signal: AbortSignal,
): Promise<Ranked[]> {
  const ranker = new Ranker(wordings);
  const positions: number[] = [];
  let characters = 0;
  let pausedAt = 0;
  for await (const page of pages) {
    for (const turn of page) {
      const text = searchedText(turn);
      ranker.add(text);
      positions.push(turn.position);
      characters += text.length;
      if (characters - pausedAt < CHARACTERS_PER_GO) continue;
      pausedAt = characters;
      await giveWay();
    }
    signal.throwIfAborted();
    if (characters > MAX_CHARACTERS) break;
  }
  return ranker.best(CANDIDATES).map(({ index, score }) => ({ index: positions[index] ?? 0, score }));
}

async function around(
  memory: Memory,
  conversation: string,
  range: Range,
  position: number,
): Promise<RememberedTurn[]> {
  const near = { ...range, start: position - 1, end: Math.min(position + 2, range.end) };
  const turns: RememberedTurn[] = [];
  for await (const page of memory.pages(conversation, near)) turns.push(...page);
  return turns.reverse();
}
