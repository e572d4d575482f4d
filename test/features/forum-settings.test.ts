import { expect, it } from "vitest";
import type { Place } from "../../src/base/place.js";
import { channel, GENERAL, MANAGER, startBot } from "../support/bot.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import { ScriptedModel } from "../support/scripted-model.js";

const FORUM = channel("50");
const [POST, OTHER] = ["51", "52"].map((id) => ({ ...channel(id), parents: [FORUM.channel] })) as [
  Place,
  Place,
];

async function start() {
  const forumOf = ({ parents }: Place) => (parents[0] === FORUM.channel ? FORUM : undefined);
  const second = new ScriptedModel("anthropic/claude-haiku-4-5");
  const bot = await startBot({
    platform: Object.assign(new MemoryPlatform(), { forumOf }),
    choices: [second],
  });
  bot.model.respondWith(({ system }) => /A (pirate|poet)/.exec(system)?.[1] ?? "first");
  second.respondWith("second");
  const set = async (name: string, options: Record<string, string>, place = POST) =>
    (await bot.command(name, options, { may: MANAGER, place })).text;
  const answers = async () => [await bot.ask("Hi", { place: POST }), await bot.ask("Hi", { place: OTHER })];
  return { set, answers };
}

it("sets a persona for a post or for its forum, and says which", async () => {
  const { set, answers } = await start();
  expect(await set("settings", { persona: "A poet" })).toContain("this post only");
  expect(await answers()).toEqual(["poet", "first"]);
  expect(await set("settings", { persona: "A pirate", scope: "forum" })).toMatch(
    /whole forum.*this post:\*\* A poet.*forum, for posts with none:\*\* A pirate/s,
  );
  expect(await answers()).toEqual(["poet", "pirate"]);
  await set("settings", { persona: "default" });
  expect(await answers()).toEqual(["pirate", "pirate"]);
  await set("settings", { persona: "A poet" });
  await set("settings", { persona: "无" });
  expect(await answers()).toEqual(["pirate", "pirate"]);
});

it("does the same for the model and for traces", async () => {
  const { set, answers } = await start();
  expect(await set("model", { name: "claude-haiku-4-5" })).toContain("this post only");
  expect(await answers()).toEqual(["second", "first"]);
  await set("model", { name: "default" });
  expect(await set("model", { name: "claude-haiku-4-5", scope: "forum" })).toContain("whole forum");
  expect(await answers()).toEqual(["second", "second"]);
  expect(await set("trace", { mode: "compact", scope: "forum" })).toContain("whole forum");
  expect(await set("trace", {}, OTHER)).toMatch(/\*\*off\*\*.*this post only/s);
});

it("refuses a scope that cannot hold", async () => {
  const { set, answers } = await start();
  expect(await set("settings", { persona: "A poet", scope: "forum" }, GENERAL)).toContain("inside a post");
  expect(await set("settings", { persona: "A poet", answer_all: "off", scope: "forum" })).toContain(
    "one at a time",
  );
  expect(await set("settings", { answer_posts: "off", scope: "post" })).toContain("one at a time");
  expect(await answers()).toEqual(["first", "first"]);
});
