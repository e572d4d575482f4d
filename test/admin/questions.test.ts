import { describe, expect, test } from "vitest";
import { DAY } from "../../src/base/time/clock.js";
import { Questions } from "../../src/features/helpdesk/questions-table.js";
import { MAX_GROUPED } from "../../src/features/helpdesk/report.js";
import { BOB, MANAGER } from "../support/bot.js";
import { DATABASES } from "../support/postgres.js";
import { idsIn, linkIn, MARKUP, startAdminBot, wordsIn } from "./harness.js";
import { insertQuestions } from "./sample.js";

const NOW = Date.parse("2050-06-27T12:00:00Z");

for (const { name, skip, fresh } of DATABASES) {
  describe.skipIf(skip)(`questions, on ${name}`, () => {
    const start = async (more = {}) =>
      startAdminBot({ settings: (await fresh()) as Record<string, string>, ...more });

    test("a question is shown as text, with its names and its turn, until it is erased", async () => {
      const bot = await start();
      expect(await bot.read("/questions")).toContain("/helpdesk in a channel");
      await bot.command("helpdesk", {}, { may: MANAGER });
      bot.model.script("[unknown] No idea.");
      const member = { ...BOB, name: `Bob${MARKUP}` };
      await bot.ask(`secret ${MARKUP}`, { member, names: { server: `摄影社${MARKUP}`, channel: "help" } });

      const list = await bot.read("/questions");
      const group = `/questions?group=${idsIn(list)[0]}`;
      expect(wordsIn(await bot.read(group))).toContain("Bob&quot;");
      for (const page of [list, await bot.read(group)]) {
        expect(wordsIn(page)).toMatch(/secret &quot;.*#help · 摄影社/);
        expect(page).not.toMatch(/<img src=x|<script>/);
        const turn = await bot.read(`/${/href="(turn\?.*?)"/.exec(page)?.[1]}`);
        expect(wordsIn(turn)).toMatch(/Help desk · .*secret.*No idea/);
      }
      const acts = wordsIn(await bot.read("/moderation"));
      expect([acts.includes("Set up a help desk"), acts.match(/摄影社/g)?.length]).toEqual([true, 1]);
      const unknown = await bot.request(group);
      expect([unknown.status, (await unknown.text()).includes("secret")]).toEqual([401, false]);

      await bot.command("forget", {}, { member });
      for (const path of ["/questions", group]) expect(await bot.read(path)).not.toMatch(/secret|Bob/);
      expect(await bot.read(group)).toContain("no longer on the list");
    });

    test("the period, the server and the state narrow the list, which has the commonest first", async () => {
      const bot = await start({ now: () => NOW });
      const midnight = Date.parse("2050-06-27T00:00:00Z");
      await insertQuestions(bot.store, [
        { id: "locker", text: "Can I rent a locker?", created_at: midnight },
        { id: "locker2", text: "rent locker", created_at: midnight - 1 },
        { id: "old", text: "Refund?", created_at: NOW - 60 * DAY, status: "open" },
        { id: "expired", text: "Wifi?", created_at: NOW - 60 * DAY },
        { id: "bad", text: "Parking?", created_at: NOW, outcome: "answered", server: "discord:200" },
        { id: "fine", text: "Hours?", created_at: NOW, outcome: "answered" },
      ]);
      await bot.store.of(Questions).vote("bad", "discord:2", -1);
      const found = async (query: string) => idsIn(await bot.read(`/questions?${query}`));
      const figures = async (query: string) =>
        [...(await bot.read(`/questions?${query}`)).matchAll(/"value">(.*?)<\/dd/g)].map(([, value = ""]) =>
          wordsIn(value),
        );

      expect(await figures("")).toEqual(["20%", "1", "2", "1"]);
      expect(await figures("days=1&server=discord:100")).toEqual(["33.3%", "1", "1", "0"]);
      expect(await found("")).toEqual(["locker", "old", "bad"]);
      expect(await found("group=locker2")).toEqual(["locker", "locker2"]);
      expect(await found("days=90&state=unanswered")).toEqual(["locker", "expired"]);
      expect(await found("state=open")).toEqual(["old"]);
      expect(await found("state=badlyRated")).toEqual(["bad"]);
      expect(await found("server=discord:200")).toEqual(["bad"]);
      expect(await found("server=%00")).toEqual([]);
      for (const query of ["days=0", "state=first", "page=0"])
        expect((await bot.get(`/questions?${query}`)).status).toBe(400);
    });
  });
}

test("groups and their questions come in pages, and a list that was cut says so", async () => {
  const bot = await startAdminBot({ now: () => NOW });
  const questions = Array.from({ length: MAX_GROUPED + 1 }, (_, n) => ({
    id: `q${n}`,
    text: n < 30 ? `error${n}x` : "Where is the locker?",
    server: n < 30 ? "discord:200" : "discord:100",
    created_at: NOW - n,
  }));
  await insertQuestions(bot.store, questions);
  expect(wordsIn(await bot.read("/questions"))).toMatch(
    /Unanswered\s*2,001.*at most 2,000 questions.*1,970×/,
  );

  const first = await bot.read("/questions?server=discord:200");
  const second = await bot.read(`/${linkIn(first, "next")}`);
  expect(first).not.toContain("at most");
  expect([...idsIn(first), ...idsIn(second)]).toEqual(questions.slice(0, 30).map(({ id }) => id));
  expect(linkIn(second, "next")).toBeUndefined();
  expect(idsIn(await bot.read("/questions?server=discord:200&page=9"))).toEqual(idsIn(second));
  const group = await bot.read("/questions?group=q30");
  expect(idsIn(await bot.read(`/${linkIn(group, "next")}`))[0]).toBe("q55");
});
