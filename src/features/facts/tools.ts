import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { code, lines } from "../../base/text/markdown.js";
import { readShortId, shortId } from "../../base/text/short-id.js";
import { reachOf } from "../../conversation/access/reach.js";
import type { Sights } from "../../conversation/access/visibility.js";
import type { Store } from "../../store/store.js";
import { type Fact, Facts, scopeOf } from "./table.js";
import { FACTS } from "./texts.js";
import { MAX_FACT_LENGTH, receiptOf, visible } from "./wording.js";

export const MAX_FACTS = 30;
export const REMEMBER = "remember";

/** Decides only where the model has not said whom a fact is for. */
const FOR_EVERYONE =
  /\b(?:remember|keep|save|note)(?: \w+){0,2} for (?:every(?:one|body)|all\b|the (?:whole |entire )?(?:server|group|community))|\b(?:if|when(?:ever)?) (?:any|some)(?:one|body)(?: else)? asks|[给給帮幫替为為](?:大家|所有人|全[体體])[记記]|[记記]住.{0,4}(?:大家|所有人)|有人[问問]/i;
const NOT_PERSONAL =
  "Not kept: it is meant for everyone, and this tool keeps personal facts only. The member is shown that staff " +
  "can use /teach. If it is about the speaker alone, call again with for_everyone false.";

export function rememberTool(store: Store, platform: Sights): Tool {
  return defineTool({
    name: REMEMBER,
    description:
      "Keep a lasting fact about the member who is speaking, when they themselves ask you to remember it. " +
      "You are given it on their later turns in this server or direct chat. Never keep passwords or keys. " +
      "It cannot keep anything for other members: staff do that with /teach.",
    input: z.object({
      fact: z.string().max(MAX_FACT_LENGTH).describe("One fact that makes sense alone, in their language."),
      for_everyone: z.boolean().nullish().describe("Whether they want other members to be told this too."),
    }),
    recovery: "keyed",
    async run(input, { place, member, locale, turnId = "", effectId, now, signal }) {
      const scope = scopeOf(place, member);
      // The id follows from the call, so a call that runs again after a crash finds its own fact.
      const id = shortId(effectId, 6);
      const fact = {
        id,
        text: visible(input.fact),
        turn: turnId,
        channel: await reachOf(platform, place),
      };
      if (!fact.text) throw new ToolError("The fact is empty.");
      const asked = (await store.turns.get(turnId))?.request.text ?? "";
      if (place.server !== undefined && (input.for_everyone ?? FOR_EVERYONE.test(asked)))
        return { content: NOT_PERSONAL, display: FACTS[locale].useTeach, confidential: true };

      const kept = await store.transaction(async (tables): Promise<Fact> => {
        const facts = tables.of(Facts);
        // After `/forget`, nothing may be left behind.
        signal.throwIfAborted();
        await facts.deleteUnsettled(scope.member);
        const all = await facts.all(scope);
        const isSame = ({ text, turn, channel }: Fact): boolean =>
          text === fact.text && (turn ?? turnId) === turnId && (channel ?? fact.channel) === fact.channel;
        const earlier = all.find((other) => other.id === id || isSame(other));
        if (earlier) return earlier;
        if (all.filter(({ text }) => text).length >= MAX_FACTS)
          throw new ToolError(
            `Not kept: the member has ${MAX_FACTS} facts, the limit. They can remove some with /memory.`,
          );
        await facts.insert(scope, fact, now());
        return fact;
      });
      if (kept.turn === null) return { content: `Already known, as ${kept.id}.`, confidential: true };
      const receipt = receiptOf({ ...fact, id: kept.id }, locale, asked);
      const display = lines([receipt, kept.channel !== null && FACTS[locale].keptHere]);
      return { content: `Remembered as ${kept.id}.`, display, confidential: true };
    },
  });
}

export function forgetFactTool(store: Store): Tool {
  return defineTool({
    name: "forget_fact",
    description: "Remove one of the speaking member's facts, at their wish or to correct it.",
    input: z.object({ id: z.coerce.string().max(64).describe("From the list of their facts.") }),
    recovery: "keyed",
    async run(input, { place, member, locale, turnId = "" }) {
      const scope = scopeOf(place, member);
      const id = readShortId(input.id);
      await store.transaction(async (tables) => {
        const facts = tables.of(Facts);
        const fact = (await facts.all(scope)).find((other) => other.id === id);
        if (!fact || (fact.turn ?? turnId) !== turnId)
          throw new ToolError("The member has no such fact here.");
        // The empty row outlasts the turn, so that this call gives the same result after a crash.
        await facts.update(scope, id, { text: "", turn: turnId });
      });
      // By its id alone: the fact may have been told in a channel that fewer people can read.
      return { content: `Fact ${id} is removed.`, display: FACTS[locale].forgotten(code(id, 20)) };
    },
  });
}
