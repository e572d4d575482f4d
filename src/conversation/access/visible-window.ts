import { exchangesOf } from "../../agent/step.js";
import { conversationKey, type Member, type Place } from "../../base/place.js";
import type { Knowledge } from "../../knowledge/knowledge.js";
import { withoutGonePassages } from "../../knowledge/quoting.js";
import { type Window, type WindowTurn, withoutReasoning, withoutSteps } from "../../memory/memory.js";
import type { Work } from "../run/kind.js";
import { maySee } from "./visibility.js";

/** The conversation's window, as far as the turn's member may see it. The model tells them whatever it is shown. */
export async function loadVisibleWindow({ bot, journal }: Work, sendsImages: boolean): Promise<Window> {
  const { place, member } = journal.turn.request;
  const window = await bot.memory.load(conversationKey(place), sendsImages);
  const own = window.turns.filter(({ turn }) => turn.request.member.id === member.id);
  const isAllOwn = own.length === window.turns.length && window.summary.length === 0;
  const seesAll = isAllOwn || (await maySee(bot.platform, { reader: member, at: place }, place));
  const readable = seesAll ? window : { ...window, summary: [], turns: own };
  const offered = new Map<string, Set<string>>();
  const mayUse = (user: Member, tool: string): boolean => {
    const key = `${user.id} ${user.roles}`;
    const tools = offered.get(key) ?? new Set(bot.hooks.toolsFor(place, user).map(({ name }) => name));
    offered.set(key, tools);
    return tools.has(tool);
  };
  const turns = withoutClosedTools(readable.turns, member, mayUse);
  return { ...readable, turns: withoutGoneDocuments(turns, bot.knowledge, place) };
}

/**
 * A turn that was shown a passage which has since gone keeps only its request and the posted answer. Later
 * turns lose their reasoning, which may repeat it.
 */
function withoutGoneDocuments(
  turns: readonly WindowTurn[],
  knowledge: Knowledge,
  place: Place,
): WindowTurn[] {
  let mayRepeat = false;
  return turns.map((entry) => {
    const { steps } = entry.turn;
    if (withoutGonePassages(knowledge, place, steps) === steps)
      return mayRepeat ? withoutReasoning(entry) : entry;
    mayRepeat = true;
    return withoutSteps(entry);
  });
}

/**
 * Of a turn that used a tool which is closed to the reader, only the request and the posted answer stay. So
 * too for each later turn that was shown the result, as its reasoning and its calls may repeat it.
 */
function withoutClosedTools(
  turns: readonly WindowTurn[],
  reader: Member,
  mayUse: (member: Member, tool: string) => boolean,
): WindowTurn[] {
  const closed = new Set<string>();
  return turns.map((entry) => {
    const { steps, request } = entry.turn;
    const used = steps
      .flatMap(exchangesOf)
      .filter(
        ({ call, result }) =>
          result && (!result.isError || result.isRestricted) && !mayUse(reader, call.name),
      );
    for (const { call } of used) closed.add(call.name);
    const hasSeenOne = used.length > 0 || [...closed].some((tool) => mayUse(request.member, tool));
    return hasSeenOne ? withoutSteps(entry) : entry;
  });
}
