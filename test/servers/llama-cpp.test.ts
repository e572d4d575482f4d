import { beforeAll, describe, expect, test } from "vitest";
import { CONTEXT_TOKENS, type RealServer, startLlamaCpp } from "./servers.js";
import { behavesAsAnyServer, installBot, PROTOCOLS, settingsFor, usageIn } from "./shared.js";
import { ANSWER, CUES, IN_CHINESE } from "./tiny-model.js";

let server: RealServer;
beforeAll(async () => {
  server = await startLlamaCpp();
  return () => server.stop();
});

describe.each(PROTOCOLS)("llama.cpp on the %s protocol", (protocol) => {
  const settings = () => settingsFor(server, protocol);
  behavesAsAnyServer(settings, { reportsCache: true });

  test("refuses an overflow, and the bot gives up older turns or says that nothing helps", async () => {
    const bot = installBot(settings());
    const preamble = usageIn(await bot.chat("/trace full", "Hello"))[0]?.input ?? 0;
    const size = Math.floor((CONTEXT_TOKENS - preamble) * 0.35);
    const printed = await bot.chat(
      ...[..."123"].map((digit) => digit.repeat(size)),
      "4".repeat(CONTEXT_TOKENS * 3),
    );
    expect(printed.split("\n").filter((line) => line === ANSWER)).toHaveLength(3);
    expect(printed).toMatch(/⚠️ This is too long for the model.*$/);
    // Two long messages fit, and three do not.
    expect(
      usageIn(printed)
        .slice(0, 3)
        .map(({ input }) => Math.floor((input - preamble) / size)),
    ).toEqual([1, 2, 2]);
  });
});

test("a stream that starts in the middle of a character lacks message_start, and is answered and charged", async () => {
  const printed = await installBot(settingsFor(server, "anthropic")).chat("/trace full", CUES.chinese);
  expect(printed.split("\n")).toContain(IN_CHINESE);
  expect(usageIn(printed)[0]?.input).toBeGreaterThan(1000);
});
