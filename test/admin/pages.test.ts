import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { DAY } from "../../src/base/time/clock.js";
import { newTask } from "../../src/features/tasks/state.js";
import { ModelError } from "../../src/models/model.js";
import { Store } from "../../src/store/store.js";
import type { Ending } from "../../src/turn/turn.js";
import { BOB, channel, DEFAULT_ACCESS, direct, MEI } from "../support/bot.js";
import { DATABASES } from "../support/postgres.js";
import { idsIn, linkIn, MARKUP, startAdminBot, TOKEN, wordsIn } from "./harness.js";
import { addCommunity, insert, requestOf, rowOf } from "./sample.js";

const NOW = Date.parse("2050-06-27T12:00:00Z");
const NAMES = { server: "摄影社", channel: "general" };

for (const { name, skip, fresh } of DATABASES) {
  describe.skipIf(skip)(`names, on ${name}`, () => {
    const settings = async (more = {}) => ({ ...((await fresh()) as Record<string, string>), ...more });

    test("places are shown and found by name, which is written only when it changes", async () => {
      let writes = 0;
      const wrapStore = ({ database }: Store) => {
        const db = database.db.withPlugin({
          transformQuery({ node }) {
            if (node.kind === "InsertQueryNode" && JSON.stringify(node.into).includes("place_names"))
              writes++;
            return node;
          },
          transformResult: async ({ result }) => result,
        });
        return new Store({ ...database, db });
      };
      const bot = await startAdminBot({ settings: await settings(), wrapStore });
      const found = async (query: Record<string, string>) =>
        idsIn(await bot.read(`/turns?${new URLSearchParams(query)}`)).length;
      bot.model.respondWith("OK");
      for (let times = 0; times < 3; times++) await bot.ask("hi", { names: NAMES });
      expect(writes).toBe(1);
      await bot.ask("hi", { names: { ...NAMES, channel: "lobby" } });
      expect(writes).toBe(2);
      await bot.ask("hi", { place: channel("11"), names: { ...NAMES, thread: `場地\0${MARKUP}` } });
      await bot.ask("hi", { place: channel("11"), names: NAMES });
      await bot.ask("hi", { place: direct(BOB), member: BOB });

      for (const path of ["/", "/turns"]) {
        const page = await bot.read(path);
        for (const shown of ["#lobby · 摄影社", "#general › 場地", "@Bob"])
          expect(wordsIn(page)).toContain(shown);
        expect(wordsIn(page)).not.toContain("test:");
        expect(page).not.toContain("<img src=x");
      }
      const counts = {
        "#lobby": 4,
        LOBBY: 4,
        "#lobby · 摄影社": 4,
        "10": 4,
        "test:11": 2,
        "#general › 场地": 2,
        "@bob": 1,
        摄影: 0,
      };
      for (const [conversation, count] of Object.entries(counts))
        expect(await found({ conversation }), conversation).toBe(count);
      for (const server of ["攝影社", "test:100", "100"]) expect(await found({ server }), server).toBe(6);
      expect((await bot.get("/turns?member=%00&state=%00&kind=%00&server=%00")).status).toBe(200);
    });

    test.each(["forget", "retention"])("an act has its members' names until %s", async (way) => {
      let now = NOW;
      const bot = await startAdminBot({
        settings: await settings({ OPERATOR_IDS: "test:1" }),
        now: () => now,
      });
      await bot.command("block", { member: BOB.id }, { named: BOB });
      expect(wordsIn(await bot.read("/moderation"))).toMatch(/Bob.*Mei.*Blocked ?Bob.*Mei/);
      now += 91 * DAY;
      if (way === "retention") await bot.tidy();
      else for (const member of [MEI, BOB]) await bot.command("forget", {}, { member });
      const page = wordsIn(await bot.read("/moderation?blocks=9&acts=9"));
      expect(page).toContain("test:2");
      expect(page).not.toMatch(/Bob|Mei/);
    });

    test("a turn that /block ends says so, also once the block is lifted", async () => {
      const bot = await startAdminBot({ settings: await settings({ OPERATOR_IDS: "test:1" }) });
      bot.model.script({ text: "Half", hold: new Promise(() => {}) });
      const { id } = await bot.say("hi", { member: BOB });
      await expect.poll(() => bot.model.requests.length).toBe(1);
      await insert(bot.store, [
        rowOf("earlier", 1, { ending: "denied", server: "test:100", member: "test:2" }),
      ]);
      for (const command of ["block", "unblock"]) {
        await bot.command(command, { member: BOB.id });
        await bot.settled();
        expect(wordsIn(await bot.read("/"))).toMatch(/Blocked by a moderator ?1/);
        expect(idsIn(await bot.read("/turns?state=blocked"))).toEqual([`test:${id}`]);
      }
      expect(idsIn(await bot.read("/turns?state=denied"))).toEqual(["earlier"]);
    });

    test("a turn without text keeps its steps, and the provider's reason until /forget", async () => {
      const first = await settings();
      const bot = await startAdminBot({ settings: first });
      bot.model.script("你好", { error: new ModelError("rejected", { status: 400, reason: "bad schema" }) });
      const target = { author: "Bob", text: "Hello there", files: [] };
      for (const id of ["fine", "failed"]) await bot.command("translate", {}, { id, target });
      await bot.stop();
      const again = await startAdminBot({ settings: { ...first, DATA_DIR: bot.config.DATA_DIR } });
      expect(wordsIn(await again.read("/turn?id=test:fine"))).toMatch(/Steps ?1/);
      expect(await again.read("/turn?id=test:failed")).toContain("HTTP 400 bad schema");
      await again.command("forget");
      expect(await again.read("/turn?id=test:failed")).not.toContain("bad schema");
    });

    test("servers and sources are listed with no secret, and a forum's posts count as the forum", async () => {
      const bot = await startAdminBot({ settings: await settings(DEFAULT_ACCESS), now: () => NOW });
      await addCommunity(bot.store, NOW, "UTC");
      await Promise.all([bot.knowledge.refresh(), bot.access.standings.reload()]);
      const page = await bot.read("/community");
      expect(page).not.toContain("SECRET");
      expect(wordsIn(page)).toMatch(/handbook\.git#main.*wiki\/\?…\s*#help-forum.*status 503/);
      expect(wordsIn(page)).toMatch(/周末爬山群.*Waiting.*Served.*Denied/);

      await bot.store.placeNames.delete("discord:9000");
      expect(wordsIn(await bot.read("/?days=30"))).toMatch(/Channel.*#help-forum ?\$2\.56/);
      const totals = {
        "conversation=discord:8900": "Turns: 420 · Cost: $2.56",
        "server=discord:101&kind=digest": "Turns: 4 · Cost: $0.84",
        "member=小美&kind=mirror": "Turns: 90 · Cost: $0.0810",
        "server=101": "Over 1,000 turns.",
      };
      for (const [query, total] of Object.entries(totals))
        expect(await bot.read(`/total?${query}`)).toContain(total);
    });

    test.each(["forget", "reset", "retention"])(
      "a refused turn has its member's name until %s",
      async (way) => {
        let now = NOW;
        const bot = await startAdminBot({ settings: await settings(), now: () => now });
        const member = { ...MEI, name: "小美" };
        const { id } = await bot.say("", { member, withheld: true });
        const flood = Array.from({ length: 450 }, (_, n) =>
          rowOf(`${n}`, NOW - 1, { member: "test:1", conversation: "test:10", member_name: '"小美"' }),
        );
        await insert(bot.store, [...flood, rowOf("other", NOW + 2 * DAY, { member_name: '"Bob"' })]);
        expect(await bot.read(`/turn?id=test:${id}`)).toContain("小美");
        expect(idsIn(await bot.read("/turns?member=小美&state=withheld"))).toEqual([`test:${id}`]);

        now += 91 * DAY;
        await (way === "retention" ? bot.tidy() : bot.command(way));
        // A message that comes a second time does not bring the name back.
        await bot.say("", { id, member, withheld: true });
        const { rows } = await sql`select member_name from turns where member_name is not null`.execute(
          bot.store.database.db,
        );
        expect(rows).toEqual([{ member_name: '"Bob"' }]);
        expect(await bot.read("/turns")).not.toContain("小美");
      },
    );
  });
}

test("a turn's page accounts for a call that was stopped and charged", async () => {
  const bot = await startAdminBot();
  bot.model.script("Whole.", { text: "Half", hold: new Promise(() => {}) });
  const whole = await bot.say("one");
  const stopped = await bot.sayApart("two");
  await expect.poll(() => bot.model.requests.length).toBe(2);
  await bot.command("stop");
  await bot.settled();
  const page = wordsIn(await bot.read(`/turn?id=test:${stopped.id}`));
  const cost = /Cost ?(\$0\.\d+)/.exec(page)?.[1];
  expect(/Other charged calls [\d,]+ input · \d+ output · (\S+)/.exec(page)?.[1]).toBe(cost ?? "some cost");
  expect(await bot.read(`/turn?id=test:${whole.id}`)).not.toContain("Other charged calls");
});

test("the tokens of a stream that broke and was tried again have a line", async () => {
  const bot = await startAdminBot();
  bot.model.script({ text: "Half", error: new ModelError("unavailable", { retryAfterMs: 1 }) }, "Whole.");
  const { id } = await bot.say("one");
  await bot.settled();
  expect(wordsIn(await bot.read(`/turn?id=test:${id}`))).toMatch(/Other charged calls [\d,]+ input/);
});

test("under an allow list, the servers that it names are served and those it leaves out are not", async () => {
  const bot = await startAdminBot({ settings: { ALLOWED_GUILDS: "test:100,test:300" } });
  await bot.store.placeNames.keep(channel("20", "200"), { server: "Left out" });
  expect(wordsIn(await bot.read("/community"))).toMatch(
    /test:100 ?Served.*test:300 ?Served.*Left out.*Denied/,
  );
});

test("dates in the wrong order are swapped", async () => {
  const response = await (await startAdminBot()).get("/turns?kind=chat&from=2050-06-27&to=2050-06-01");
  expect(response.headers.get("location")).toBe("turns?kind=chat&from=2050-06-01&to=2050-06-27");
});

test("the provider's reason for a rejection is on the page of a chat turn or a task, also after a restart", async () => {
  const bot = await startAdminBot();
  bot.model.respondWith({ error: new ModelError("rejected", { status: 400, reason: "bad schema" }) });
  await bot.ask("hi");
  await bot.command("task", { goal: "Find it out" });
  await bot.settled();
  const ids = idsIn(await bot.read("/turns?state=rejected"));
  expect(ids).toHaveLength(2);
  for (const id of ids) expect(await bot.read(`/turn?id=${id}`)).toContain("HTTP 400 bad schema");
  await bot.stop();
  const again = await startAdminBot({ settings: { DATA_DIR: bot.config.DATA_DIR } });
  for (const id of ids) expect(await again.read(`/turn?id=${id}`)).toContain("HTTP 400 bad schema");
});

test("only a task that met its goal is green", async () => {
  const bot = await startAdminBot();
  const request = JSON.stringify(requestOf("goal"));
  const verdicts = ["met", "partly_met", "not_met"];
  await insert(bot.store, [
    ...verdicts.map((verdict) =>
      rowOf(verdict, 1, { kind: "task", request, task: JSON.stringify({ ...newTask("goal"), verdict }) }),
    ),
    rowOf("erased", 1, { kind: "task" }),
  ]);
  const badges = [];
  for (const id of [...verdicts, "erased"])
    badges.push(/<h1>.*?class="badge (.*?)<\/span>/.exec(await bot.read(`/turn?id=${id}`))?.[1]);
  expect(badges).toEqual(['good">Goal met', 'pending">Goal partly met', 'bad">Goal not met', '">Answered']);
  expect((await bot.read("/turns")).match(/badge (good|answered)/g)).toHaveLength(1);
});

test.each([
  ["50", false],
  ["1.5", true],
])("a budget of $%s is named on the cost chart, and drawn only if it is near", async (budget, isDrawn) => {
  const bot = await startAdminBot({ settings: { TOTAL_DAILY_USD: budget }, now: () => NOW });
  await insert(bot.store, [], [{ day: "2050-06-27", scope: "total", subject: "", amount: 1 }]);
  const page = await bot.read("/");
  expect(page.includes("&quot;limit&quot;")).toBe(isDrawn);
  expect(page).toContain(`Daily budget $${budget}`);
});

test("logging in and out comes back to the same filters, and never leads elsewhere", async () => {
  const bot = await startAdminBot();
  const post = (path: string, form: Record<string, string>) =>
    bot.request(path, { method: "POST", body: new URLSearchParams(form) });
  const field = 'name="next" value="turns?state=error&amp;member=%E5%B0%8F"';
  expect(await (await bot.request(`/turns?state=error&member=小&token=${TOKEN}`)).text()).toContain(field);
  const next = "turns?state=error&member=%E5%B0%8F";
  expect(await (await post("/login", { token: "wrong", next })).text()).toContain(field);
  expect((await post("/logout", { next })).headers.get("location")).toBe(next);
  const destinations = {
    [next]: next,
    "./?days=30": "./?days=30",
    "//127.0.0.1/x": "./",
    "turns?x=1": "turns",
  };
  for (const [asked, given] of Object.entries(destinations))
    expect((await post("/login", { token: TOKEN, next: asked })).headers.get("location")).toBe(given);
});

test("the list pages back through the same pages as it paged forward", async () => {
  const bot = await startAdminBot();
  const rows = Array.from({ length: 340 }, (_, n) =>
    rowOf(`t${n}`, n >> 3, { kind: n % 2 ? "chat" : "task" }),
  );
  await insert(bot.store, rows);
  const open = async (path = "") =>
    (await fetch(`${bot.url}/${path}`, { headers: { authorization: `Bearer ${TOKEN}` } })).text();
  let page = await open("turns?kind=task");
  const seen = [];
  for (; linkIn(page, "next"); page = await open(linkIn(page, "next"))) seen.push(idsIn(page));
  expect([seen.length, idsIn(page).length]).toEqual([3, 20]);
  for (const ids of seen.reverse()) {
    page = await open(linkIn(page, "prev"));
    expect(idsIn(page)).toEqual(ids);
  }
  expect(linkIn(page, "prev")).toBeUndefined();
});

test("endings, kinds and tools that the dashboard has no word for are shown and can be filtered by", async () => {
  const bot = await startAdminBot({ now: () => NOW });
  const odd = { kind: "poll", ending: "vetoed" as Ending, tool_calls: '[["not a name",false,0]]' };
  await insert(bot.store, [rowOf("odd", NOW, odd), rowOf("plain", NOW, { tool_calls: '[["a",false,0]]' })]);
  const overview = wordsIn(await bot.read("/?lang=zh-CN"));
  expect(overview).toMatch(/（名称无效）.*vetoed/);
  expect(overview).not.toMatch(/invalid|undefined/);
  expect(await bot.read("/turns")).toContain('<option value="poll"');
  expect(await bot.read("/turns?state=vetoed")).toContain('<option value="vetoed" selected');
  for (const query of ["kind=poll", "state=vetoed", "tool=%3F"])
    expect(idsIn(await bot.read(`/turns?${query}`))).toEqual(["odd"]);
});
