import type { Insertable } from "kysely";
import { costOfSteps, exchangesOf, type Step } from "../../src/agent/step.js";
import { DAY } from "../../src/base/time/clock.js";
import { localDay } from "../../src/base/time/wall-clock.js";
import { type Question, Questions } from "../../src/features/helpdesk/questions-table.js";
import { addUsage, NO_USAGE } from "../../src/models/messages.js";
import type { SpendingRow, TurnRow } from "../../src/store/schema.js";
import type { Store } from "../../src/store/store.js";
import { addSpending } from "../../src/store/tables/ledger.js";
import { newState } from "../../src/store/tables/sources.js";
import type { Ending, Request } from "../../src/turn/turn.js";

// Made-up turns, written straight into the tables. It does not depend on vitest, so the benchmark uses it too.

export type Row = Insertable<TurnRow>;

export function requestOf(text: string, name = "Mei"): Request {
  const place = { platform: "discord", channel: "10", parents: [], route: 0 };
  const member = { id: "1", name, roles: [] };
  return { place, member, text, quotes: [], files: [], localTime: "", timeZone: "UTC", locale: "en" };
}

/** An answered chat turn whose text is gone, unless `more` says otherwise. */
export function rowOf(id: string, at: number, more: Partial<Row> = {}): Row {
  return {
    id,
    platform: "discord",
    route: 0,
    conversation: "discord:10",
    member: "discord:1",
    kind: "chat",
    status: "delivered",
    ending: "answered",
    created_at: at,
    finished_at: at + 1000,
    step_count: 1,
    cost: 0,
    input_tokens: 0,
    cache_read_tokens: 0,
    cache_write_tokens: 0,
    output_tokens: 0,
    ...more,
  };
}

export async function insert(store: Store, rows: Row[], spending: SpendingRow[] = []) {
  await store.database.transaction(async (db) => {
    for (let at = 0; at < rows.length; at += 500) {
      await db
        .insertInto("turns")
        .values(rows.slice(at, at + 500))
        .execute();
    }
    for (let at = 0; at < spending.length; at += 500) {
      await db
        .insertInto("spending")
        .values(spending.slice(at, at + 500))
        .execute();
    }
  });
}

/** Unanswered questions of a help desk, unless they say otherwise, each with its turn of the same id. */
export async function insertQuestions(
  store: Store,
  questions: (Partial<Question> & Pick<Question, "id" | "text" | "created_at">)[],
) {
  const { place, member: asker } = requestOf("");
  const whole = questions.map(
    (given): Question => ({
      turn: given.id,
      topic: given.id,
      server: "discord:100",
      desk: "discord:10",
      conversation: "discord:10",
      channel: null,
      member: "discord:1",
      outcome: "unknown",
      status: null,
      called_at: given.status === "open" ? given.created_at : null,
      pinged: 0,
      place,
      asker,
      language: "en",
      sentAt: given.created_at,
      ...given,
    }),
  );
  const turns = whole.map(({ turn, created_at, server, conversation, member, text, asker }) =>
    rowOf(turn, created_at, {
      kind: "help",
      server,
      conversation,
      member,
      request: JSON.stringify(requestOf(text, asker.name)),
    }),
  );
  await insert(store, turns);
  await store.transaction(async (tables) => {
    for (const question of whole) await tables.of(Questions).insert(question);
  });
}

const NAMES = ["小美", "Daniel", "阿哲", "Priya", "林同学", "Sofia", "家豪", "Noah", "雨桐", "Kenji"];
const SERVERS = ["摄影社", "Language Exchange", "桌遊同好會"];
const CHANNELS = ["general", "闲聊", "ask-the-bot", "活動公告", "homework", "旅行计划", "off-topic"];
const MISHAPS: Ending[] = [
  "unavailable",
  "unavailable",
  "member_budget",
  "max_tokens",
  "deadline",
  "stopped",
];
const TOPICS: [question: string, ...calls: [name: string, input: object, result: string, ms: number][]][] = [
  ["帮我把这句话改得礼貌一点：明天之前把报告给我"],
  ["What is the difference between 了 and 过?"],
  ["推薦三本適合入門的科幻小說"],
  [
    "Taipei or Shanghai this weekend? Check the weather and our travel rules.",
    [
      "get_weather",
      { city: "Taipei", days: 3 },
      "Taipei, Taiwan\nSat 21–26 °C, rain\nSun 22–27 °C, cloudy",
      520,
    ],
    [
      "get_weather",
      { city: "Shanghai", days: 3 },
      "Shanghai, China\nSat 14–20 °C, clear\nSun 15–21 °C, clear",
      700,
    ],
    ["search_knowledge", { query: "travel rules" }, "handbook.md: Trips need a week's notice.", 40],
  ],
  ["七个人平摊 1,288 元，每人多少？", ["calculate", { expression: "1288/7" }, "184", 4]],
  ["Remind me to water the plants at 9", ["set_reminder", { reminder_text: "Water the plants" }, "Set.", 12]],
  [
    "社團的場地要怎麼借？",
    ["search_knowledge", { query: "場地 借用" }, "場地須知.txt：請於三天前登記。", 40],
  ],
];

export interface SampleSize {
  turns: number;
  days: number;
  members: number;
  conversations: number;
}

export async function fillWithSample(store: Store, size: SampleSize, now: number, timeZone: string) {
  let seed = 7;
  const random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return seed / 2 ** 32;
  };
  const skewed = (count: number) => Math.floor(random() ** 1.6 * count);
  const spending = new Map<string, SpendingRow>();
  let rows: Row[] = [];

  for (let index = 0; index < size.turns; index++) {
    // Traffic grows, and swings with the week.
    const day = (index / size.turns) ** 0.8 * size.days;
    const swing = 0.28 * Math.sin((day - size.days) * 0.9);
    const at = Math.round(now - 60_000 - (size.days - day - swing) * DAY);
    const [question, ...calls] = TOPICS[index % TOPICS.length] as (typeof TOPICS)[number];
    const answer = "Here is a made-up answer. 这是一段示例回答。".repeat(4 + skewed(30));
    const steps = calls.length > 0 ? [stepOf(at + 30, "", calls, random)] : [];
    const toolsMs = Math.max(0, ...steps.flatMap(exchangesOf).map(({ result }) => result?.ms ?? 0));
    const last = stepOf(at + 40 + (steps[0]?.ms ?? 0) + toolsMs, answer, [], random);
    steps.push(last);

    const usage = steps.map((step) => step.usage).reduce(addUsage, NO_USAGE);
    const figures = steps
      .flatMap(exchangesOf)
      .map(({ call, result }) => [call.name, !result?.isError, result?.ms]);
    const [member, channel] = [skewed(size.members), skewed(size.conversations)];
    const row = rowOf(`discord:${index}`, at, {
      member: `discord:${4100 + member}`,
      conversation: `discord:${8800 + channel}`,
      server: `discord:${100 + (channel % 3)}`,
      ending: random() < 0.025 ? MISHAPS[skewed(MISHAPS.length)] : "answered",
      finished_at: last.startedAt + last.ms + 120,
      step_count: steps.length,
      cost: costOfSteps(steps),
      input_tokens: usage.input,
      cache_read_tokens: usage.cacheRead,
      cache_write_tokens: usage.cacheWrite,
      output_tokens: usage.output,
      tool_calls: figures.length > 0 ? JSON.stringify(figures) : null,
      request: JSON.stringify(requestOf(question, NAMES[member % NAMES.length])),
      steps: JSON.stringify(steps),
      reply: JSON.stringify({ text: answer, notices: [], trace: "off" }),
    });
    const date = localDay(at, timeZone);
    for (const scope of ["total", "server", "member", "conversation", "model"] as const) {
      const subject = { ...row, total: "", model: last.model }[scope] ?? "";
      const key = `${date} ${scope} ${subject}`;
      spending.set(key, {
        day: date,
        scope,
        subject,
        amount: (spending.get(key)?.amount ?? 0) + costOfSteps(steps),
      });
    }
    if (rows.push(row) === 5000) {
      await insert(store, rows);
      rows = [];
    }
  }
  await insert(store, rows, [...spending.values()]);
  await store.transaction(async ({ placeNames }) => {
    for (let n = 0; n < size.conversations; n++) {
      const place = { ...requestOf("").place, channel: `${8800 + n}`, server: `${100 + (n % 3)}` };
      await placeNames.keep(place, { server: SERVERS[n % 3], channel: CHANNELS[n % CHANNELS.length] });
    }
  });
}

/** Adds what else a community has: a help forum, mirrors, digests, moderators' acts, sources and servers. */
export async function addCommunity(store: Store, now: number, timeZone: string) {
  const { place } = requestOf("");
  const kinds = [
    ["help", 420, 0.0061, "anthropic/claude-sonnet-5-6"],
    ["mirror", 900, 0.0009, "deepseek/deepseek-chat"],
    ["digest", 4, 0.21, "anthropic/claude-sonnet-5-6"],
  ] as const;
  const spending: SpendingRow[] = [];
  const rows: Row[] = [];
  for (const [kind, count, cost, model] of kinds) {
    for (let n = 0; n < count; n++) {
      const at = Math.round(now - 120_000 - (n / count) ** 1.2 * 29 * DAY);
      const channel = kind === "help" ? `${9000 + (n % 40)}` : "8801";
      const where = { conversation: `discord:${channel}`, server: "discord:101" };
      const member = `discord:${4100 + (n % 20)}`;
      const figures = { kind, cost, finished_at: at + 2200, member_name: JSON.stringify(NAMES[n % 10]) };
      rows.push(rowOf(`discord:${kind}${n}`, at, { ...where, ...figures, member }));
      const subjects = { ...where, total: "", model, ...(kind !== "digest" && { member }) };
      for (const [scope, subject] of Object.entries(subjects))
        spending.push({ day: localDay(at, timeZone), scope: scope as "total", subject, amount: cost });
    }
  }
  await insert(store, rows);
  await store.database.transaction(async (db) => {
    for (const row of spending) await addSpending(db, [row]);
  });
  await store.transaction(async ({ placeNames, acts, blocks, standings, sources }) => {
    for (let n = 0; n < 40; n++) {
      const post = { ...place, channel: `${9000 + n}`, parents: ["8900"], server: "101" };
      await placeNames.keep(post, { channel: "help-forum", thread: `Question ${n}` });
    }
    const reason =
      "Posted the same advertisement in five channels, and went on after two warnings. 已警告两次。";
    const done = { server: "discord:100", conversation: "discord:8800", ends_at: null, reason: null };
    const by = {
      actor: "discord:912345678901234567",
      actor_name: "版主阿哲",
      member: null,
      member_name: null,
    };
    const blocked = {
      member: "discord:998765432109876543",
      member_name: "Cheap Followers",
      ends_at: now + DAY,
    };
    await acts.insert({ ...done, ...by, ...blocked, id: "a", kind: "block", created_at: now - 1000, reason });
    await acts.insert({ ...done, ...by, id: "b", kind: "allow_server", created_at: now - DAY });
    await acts.insert({
      ...done,
      ...by,
      id: "c",
      kind: "set_persona",
      created_at: now - 2 * DAY,
      reason: "Be brief.",
    });
    await blocks.put({
      server: done.server,
      member: blocked.member,
      act: "a",
      created_at: now - 1000,
      ends_at: now + DAY,
    });
    await standings.add(
      [
        { server: "discord:100", standing: "served", reason: "allowed" },
        { server: "discord:101", standing: "served", reason: "present" },
        { server: "telegram:-1002233445566", standing: "waiting", reason: null, name: "周末爬山群" },
        { server: "feishu:oc_5ad11d72b830411d72b836c20aa1bb2c", standing: "denied", reason: null },
      ],
      now - DAY,
    );
    // Each was tried just now, so that the bot fetches none.
    const state = { ...newState(), triedAt: now, syncedAt: now - 3_600_000, documents: 128 };
    const plain = { include: [], exclude: [], only: [], server: undefined };
    await sources.put({
      ...plain,
      id: "handbook",
      name: "handbook",
      kind: "git",
      address: "http://127.0.0.1/lantern-makers/community-handbook.git",
      branch: "main",
      login: { sealed: "SECRET" },
      state: { ...state, skippedCount: 3 },
    });
    await sources.put({
      ...plain,
      id: "wiki",
      name: "社团维基",
      kind: "site",
      address: "http://127.0.0.1/wiki/?signature=SECRET",
      server: "discord:101",
      only: ["discord:8900"],
      state: { ...state, failures: 1, fault: { problem: "status", detail: "503" } },
    });
  });
}

function stepOf(
  startedAt: number,
  text: string,
  calls: [string, object, string, number][],
  random: () => number,
): Step {
  const vary = (typical: number) => Math.round(typical * (0.6 + 0.6 * random() + 2 * random() ** 14));
  const ms = vary(text ? 2400 : 1200);
  const cached = random() < 0.86;
  const usage = {
    ...NO_USAGE,
    input: vary(120),
    cacheRead: cached ? vary(9000) : 0,
    cacheWrite: vary(cached ? 500 : 9000),
    output: vary(text ? 320 : 70),
  };
  return {
    model: "anthropic/claude-sonnet-5-6",
    content: text
      ? [{ type: "text", text }]
      : calls.map(([name, input], at) => ({
          type: "tool_call",
          id: `${at}`,
          name,
          arguments: JSON.stringify(input),
        })),
    stop: text ? "end" : "tool_calls",
    sources: [],
    usage,
    estimatedTokens: 9000,
    cost: (3 * usage.input + 0.3 * usage.cacheRead + 3.75 * usage.cacheWrite + 15 * usage.output) / 1e6,
    startedAt,
    ms,
    results: calls.map(([name, , content, typical]) => {
      const isError = name === "get_weather" && random() < 0.03;
      return {
        content: isError ? "The tool failed." : content,
        isError,
        startedAt: startedAt + ms,
        ms: vary(typical),
      };
    }),
  };
}
