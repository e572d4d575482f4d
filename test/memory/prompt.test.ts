import { expect, test } from "vitest";
import { Prompt } from "../../src/memory/prompt.js";
import { GENERAL, MEI, startBot } from "../support/bot.js";

test("names the request's own images that are past what one request may hold", async () => {
  const { memory } = await startBot();
  const when = { localTime: "2026-01-01T00:00:00+00:00", timeZone: "UTC", locale: "en" as const };
  const image = { kind: "image", mediaType: "image/png", base64: "AAAA" } as const;
  const prompt = new Prompt({
    context: [],
    preamble: { system: "", tools: [], toolChoice: "auto", maxOutputTokens: 100, maxSearches: 0 },
    window: await memory.load("test:10"),
    request: { place: GENERAL, member: MEI, text: "Look.", quotes: [], files: [], ...when },
    files: Array.from({ length: 21 }, (_, n) => ({ ...image, name: `${n}.png` })),
    requestTokens: 100_000,
  });
  expect(prompt.omissions).toEqual([{ kind: "file", name: "0.png", problem: "no_room" }]);
});
