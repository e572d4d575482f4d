import { randomInt } from "node:crypto";
import { defineTool, ToolError, z } from "liaobot";

const TOTAL = { en: "Total", "zh-CN": "合计", "zh-TW": "總計" };

export default defineTool({
  name: "roll_dice",
  description: "Rolls dice and adds them up. For 4d6 keeping the best three: count 4, sides 6, keep 3.",
  input: z.object({
    count: z.number().int().min(1).max(20).default(1),
    sides: z.number().int().min(2).max(1000).default(6),
    keep: z.number().int().min(1).optional().describe("Count only this many of the highest dice."),
  }),
  // Nobody has seen a roll that a crash cut short, so rolling again does no harm.
  recovery: "safe",
  run({ count, sides, keep = count }, { locale }) {
    if (keep > count) throw new ToolError(`Cannot keep ${keep} of ${count} dice.`);
    const rolls = Array.from({ length: count }, () => randomInt(1, sides + 1));
    const kept = rolls.toSorted((a, b) => b - a).slice(0, keep);
    const total = kept.reduce((sum, roll) => sum + roll);
    return {
      content: JSON.stringify({ rolls, total }),
      display: `🎲 ${rolls.join(" ")} · ${TOTAL[locale]} ${total}`,
    };
  },
});
