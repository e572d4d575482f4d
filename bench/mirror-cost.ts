// What 1,000 mirrored messages cost, from the real prompt, the bot's token estimate and its price table.
import { promptFor } from "../src/features/mirror/prompt.js";
import { NO_USAGE, type Usage } from "../src/models/messages.js";
import { costOf, priceOf } from "../src/models/prices.js";
import { estimateTokens } from "../src/models/tokens.js";

const MODELS = ["anthropic/claude-sonnet-5-6", "anthropic/claude-haiku-5-5", "deepseek/deepseek-flash"];
const EN = {
  author: "Alice",
  text: "Does anyone know when the next update is coming out? I can't wait to try it.",
};
const ZH = { author: "小梅", text: "有人知道下次更新什么时候出吗？我已经等不及想试试了。" };

/** One call each way, with six messages of context. */
function callsOf(perCall: number) {
  const earlier = [EN, ZH, EN, ZH, EN, ZH];
  return (
    [
      [EN, ZH, "zh-CN"],
      [ZH, EN, "en"],
    ] as const
  ).map(([said, translation, into]) => {
    const { system, text } = promptFor(into, { messages: Array(perCall).fill(said), earlier });
    const output =
      perCall * estimateTokens(`<chat:translation id="1">${translation.text}</chat:translation>`);
    return { ...NO_USAGE, input: estimateTokens(system + text), output };
  });
}

console.table(
  [1, 5].map((perCall) => {
    const inAll = (figure: (usage: Usage) => number) =>
      (500 / perCall) * callsOf(perCall).reduce((sum, usage) => sum + figure(usage), 0);
    const costs = MODELS.map((id) => {
      const price = priceOf(id, {});
      return [id, price && inAll((usage) => costOf(usage, price)).toFixed(3)];
    });
    const tokens = { input: inAll(({ input }) => input), output: inAll(({ output }) => output) };
    return { perCall, ...tokens, ...Object.fromEntries(costs) };
  }),
);
