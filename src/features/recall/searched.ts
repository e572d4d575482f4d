import { head } from "../../base/text/clip.js";
import type { Range } from "../../store/tables/history.js";
import type { Turn } from "../../turn/turn.js";
import { wordsOfRequest } from "../../turn/turn.js";

const MAX_TURNS = 10_000;
export const MAX_TEXT_LENGTH = 20_000;

/** The turns that are searched: the newest of those that have left the window. */
export function oldTurns(windowStart: number): Range {
  return { start: 1, end: windowStart, limit: MAX_TURNS, withoutSteps: true };
}

export function searchedText({ request, reply }: Turn): string {
  const texts = [request.member.name, wordsOfRequest(request), reply?.text ?? ""];
  return texts.map((text) => head(text, MAX_TEXT_LENGTH)).join("\n\n");
}
