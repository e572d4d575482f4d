import { expect, test } from "vitest";
import { setStage } from "../support/stage.js";

test("liaobot chat answers piped lines in order, and remembers them in its next run", async () => {
  const { claude, spawn } = await setStage();
  const chat = async (input: string) => {
    const program = spawn(["chat"], { DISCORD_TOKEN: undefined, USER: "mei_ling" }, input);
    expect([await program.exited, program.output.stderr]).toEqual([0, ""]);
    return program.output.stdout;
  };

  claude.script({ text: "你好，小梅。", firstTokenMs: 100 }, "Second.");
  expect(await chat("我叫小梅\n\n   \nand then?")).toBe("你好，小梅。\nSecond.\n");

  claude.script("Third.");
  const printed = await chat("/history\n/reset\nwho am I?\n/q\nnever read\n");
  expect(printed).toMatch(/mei_ling[\s\S]*我叫小梅[\s\S]*\nThird\.\n$/);
  expect(await chat("/设置\n")).toContain("时区");
  expect(claude.requests).toHaveLength(3);
  expect(claude.requests.at(-1)?.allText).not.toContain("小梅");
});
