import fc from "fast-check";
import { expect, test } from "vitest";
import { TextFilter } from "../../src/models/text-filter.js";

/** Feeds a text in chunks of every size, and hands over the result and each draft on the way. */
function inAnyChunks(
  text: string,
  check: (result: ReturnType<TextFilter["end"]>, drafts: string[]) => void,
  { isWhole = true, startsThinking = false } = {},
) {
  fc.assert(
    fc.property(fc.infiniteStream(fc.integer({ min: 1, max: 12 })), (sizes) => {
      const drafts = [""];
      const filter = new TextFilter(
        { onText: (piece) => drafts.push(drafts.at(-1) + piece), onRetract: () => drafts.push("") },
        startsThinking,
      );
      for (const rest = [...text]; rest.length > 0; )
        filter.push(rest.splice(0, sizes.next().value).join(""));
      const result = filter.end(isWhole);
      expect(drafts.at(-1)).toBe(result.answer);
      check(result, drafts);
    }),
    { numRuns: 30 },
  );
}

const LONG = "secret ".repeat(40);

test.each([
  ["<think>secret</think>你好！", "你好！"],
  [`<think>${LONG}</think>你好！`, "你好！"],
  ["\n<think>secret</b></think>\n\n    code", "    code"],
  ["<thought>secret</thought>你好！", "你好！"],
  ["<mm:think>secret</mm:think>你好！", "你好！"],
  ["<thinking>secret</thinking>\n你好！", "你好！"],
  ["<|channel>thought\nsecret<channel|>你好！", "你好！"],
  ["<think></think><think>secret</think>你好！", "你好！"],
  ["<think>secret ``` and <tool_call>{</think>你好！", "你好！"],
  ["好的。<think>secret</think>你好！", "好的。你好！"],
  ["One.\n<think>secret</think>Two.", "One.\nTwo."],
  ["<think>secret, never closed", ""],
])("%j shows as %j, in every draft too", (text, answer) => {
  inAnyChunks(text, (result, drafts) => {
    expect(result).toMatchObject({ answer, hasLeaked: false });
    expect(drafts.join()).not.toMatch(/secret|</);
  });
});

test.each([
  "对方在打招呼。</think>你好！",
  "对方在打招呼\n</think>\n\n你好！",
  "They greet me. </think>\n\n你好！",
  `${LONG}It\`s no time for <tool_call>{}.\n</think>你好！`,
  "A half fence:\n```js\n</think>你好！",
])("takes back what came before the lone closing tag in %j", (text) => {
  inAnyChunks(text, (result) => expect(result).toMatchObject({ answer: "你好！", hasLeaked: false }));
});

test.each([
  "a < b, <b>bold</b> and <|x|> <",
  "<thi",
  "Models write <think> first.",
  "They think between <think> and </think> tags.",
  'It ends at "</think>", usually.',
  "推理写在<think>和</think>之间。",
  "`<think>` 开头，`</think>` 结尾。",
  "Write ``<think>`a`</think>`` or `<tool_call>{}` or `<｜DSML｜invoke>`.",
  "```xml\n<think>a</think>\n<tool_call>\n<function=f>\n</tool_call>\n```\nLike that.",
  "1. So:\n   ~~~\n   </think>\n   ~~~",
  "So:\n\n    <think>a</think>\n    <tool_call>{}\n\nDone.",
  `Qwen wraps calls in <tool_call> tags, ${LONG}`,
])("leaves %j as it is", (text) => {
  inAnyChunks(text, (result) => expect(result).toEqual({ answer: text, thinking: "", hasLeaked: false }));
});

test.each([
  "<｜DSML｜function_calls>x",
  "<｜｜DSML｜｜tool_calls>",
  "<|DSML|invoke",
  "<‖DSML‖function_calls>",
  "<｜tool▁calls▁begin｜>",
  "<｜DS",
  "<tool_call><function=set_reminder>…</function></tool_call>",
  `<tool_call>\n{"name": "calculate", "arguments": "${LONG}"}`,
  "<tool_call>calculate\n<arg_key>text</arg_key>",
  "<function=calculate>\n<parameter=text>",
  "<|tool_calls_section_begin|><|tool_call_begin|>",
  '<minimax:tool_call>\n<invoke name="calculate">',
])("never shows the call %j", (markup) => {
  inAnyChunks(`好的，\`已\`设置。${markup}`, (result, drafts) => {
    expect(result).toMatchObject({ answer: "好的，`已`设置。", hasLeaked: true });
    expect(drafts.join()).not.toContain("<");
  });
});

test.each([
  ["好的。<think>secret", "好的。"],
  ["```\n<think>code", "```\n<think>code"],
])("%j, cut off, shows as %j", (text, answer) => {
  inAnyChunks(text, (result) => expect(result.answer).toBe(answer), { isWhole: false });
});

test.each([
  [`${LONG}\n</think>你好！`, true, "你好！"],
  [LONG, false, ""],
  ["你好！", true, "你好！"],
])("shows no draft of a model that starts in mid-thought: %#", (text, isWhole, answer) => {
  inAnyChunks(
    text,
    (result, drafts) => expect([result.answer, drafts.join().includes("secret")]).toEqual([answer, false]),
    { isWhole, startsThinking: true },
  );
});

test("streams a long answer full of other tags as it comes", () => {
  const text = `<think>a</think>cout << 1;${"<div>a < b</div>\n".repeat(500)}`;
  let shown = "";
  const filter = new TextFilter({
    onText(piece) {
      shown += piece;
    },
  });
  for (const character of text) filter.push(character);
  expect(shown).toBe(text.slice("<think>a</think>".length));
});
