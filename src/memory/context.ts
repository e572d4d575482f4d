import { element } from "../agent/framing.js";
import type { PassageRef } from "../agent/step.js";
import type { Message, TextBlock } from "../models/messages.js";
import { estimateTokens, headTokens } from "../models/tokens.js";

/** Something that the model is told for the running turn only. It is never stored. */
export interface ContextBlock {
  /** What the text is, in a few words: "this channel". */
  about: string;
  text: string;
  /** Past this the text loses its end, so put first what matters most. */
  maxTokens: number;
  /** Set if the text is a search's result: the passages that it quotes. */
  passages?: readonly PassageRef[];
  /** It is about the asker alone, as their facts are. */
  isPersonal?: boolean;
  /** Asked before each request. If so, the turn starts over and gathers its context anew. */
  isOutdated?(): Promise<boolean>;
}

/** No message, or the one that holds all blocks in about `maxTokens`. */
export function renderContext(blocks: readonly ContextBlock[], maxTokens: number): Message[] {
  const filled = blocks.filter(({ text }) => text.trim());
  const needs = filled.map((block) => Math.min(block.maxTokens, estimateTokens(block.text)));
  let room = maxTokens;
  const content = filled.map(({ about, text, maxTokens: own }, index): TextBlock => {
    // A long block leaves the later ones what they need, up to an even share each.
    const evenShare = room / (filled.length - index);
    const keptFree = needs.slice(index + 1).reduce((sum, need) => sum + Math.min(need, evenShare), 0);
    const kept = headTokens(text, Math.min(own, room - keptFree));
    room -= estimateTokens(kept);
    const body = kept.length < text.length ? `${kept}\n[The rest is left out.]` : text;
    return { type: "text", text: element("context", { about }, body) };
  });
  return content.length > 0 ? [{ role: "user", content, isPassing: true }] : [];
}
