// Usage: npm run build && npx tsx bench/helpdesk.ts [DATA.json | FOLDER=QUESTIONS.json]...
// Asks the same questions in a help desk and in an ordinary channel, and then times a desk that has grown large.
// DATA.json holds {"passages": [{"id", "text"}], "questions": [{"q", "passage"}]}. For a FOLDER of documents,
// QUESTIONS.json holds [{"q", "quote"}], and the right passage is one with that quote. It exits with 1 on a miss.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { Questions } from "../src/features/helpdesk/questions-table.js";
import { TaughtTable } from "../src/features/helpdesk/taught-table.js";
import { sizeOfPreamble } from "../src/models/tokens.js";
import { openStore } from "../src/store/open.js";
import type { Tables } from "../src/store/store.js";
import { turn } from "../test/store/samples.js";
import type { AnthropicServer, Reply } from "../test/support/anthropic-server.js";
import type { Channel, Message } from "../test/support/discord/server.js";
import { countPrompt } from "../test/support/model-server/anthropic-cache.js";
import { dollarsSent, sum } from "./accounts.js";
import { unpackSet } from "./question-set.js";
import { format, HEADER, isMet, type Row } from "./report.js";
import { BLOCK_PROBE, beside, median, now, type Rig, type RigOptions, withRig } from "./rig.js";

const [TIMED, RUN_LENGTH, RUNS] = [7, 10, 10];
/** Straight after another answer, the bot holds a channel's drafts back to keep within Discord's rate. */
const RATE_WINDOW_MS = 5000;
const MAX_PREAMBLE = 1500;
const DISCORD = { rateLimits: false, messageContent: true };
const SLOW: Reply = { firstTokenMs: 1000, chunkMs: 20, chunkSize: 8 };
const QUICK: Reply = { chunkSize: 1000 };
/** Three sentences, of about 100 tokens in either language. */
const ANSWERS = {
  en: "Yes, the documents cover this, and the short answer is that it works as you would expect in the usual case. There is one condition to keep in mind, which the same section explains together with an example that you can follow step by step. If your case differs from that example, tell me what you have tried so far and what happened, and I will look again at the details for you",
  zh: "可以，文档里有相关的说明，简单来说，在通常的情况下它的表现和你预期的一样。需要留意一个前提条件，同一节里给出了解释和可以照着做的例子。如果你的情况和例子不同，请告诉我你试过什么、结果如何，我再帮你看看",
};

type Request = AnthropicServer["requests"][number];
interface Asked {
  q: string;
  /** Words of the right passage, or the name of its file. */
  quote: string;
}

function readSet(argument: string, scratch: string): { folder: string; questions: Asked[] } {
  const [path = "", list] = argument.split("=");
  if (list)
    return {
      folder: resolve(path),
      questions: z
        .array(z.object({ q: z.string(), quote: z.string() }))
        .parse(JSON.parse(readFileSync(list, "utf8"))),
    };
  const folder = join(scratch, basename(path));
  return { folder, questions: unpackSet(path, folder).questions.map(({ q, file }) => ({ q, quote: file })) };
}

/** Spread evenly over the whole set. */
const sampleOf = <T>(all: T[], count: number) =>
  all.length <= count
    ? all
    : Array.from({ length: count }, (_, n) => all[Math.floor((n * all.length) / count)] as T);
const mean = (values: number[]) => sum(values) / values.length;
const squeezed = (text: string) => text.replace(/\s+/g, "");

async function makeDesk({ discord }: Rig, channel: Channel) {
  const reply = await discord.command("helpdesk", {}, { channel, user: discord.owner });
  if (!reply.messages.length) throw new Error("/helpdesk did not reply");
}

/** Sends a question, and resolves when its whole answer stands on Discord. */
async function ask({ discord, claude }: Rig, { q, quote }: Asked, pace: Reply, send: () => Message) {
  claude.requests.length = 0;
  claude.respondWith(({ tools, toolResults }) => {
    const isDesk = tools.includes("ask_staff");
    // The shortest call there is: no thinking, no remark and no translation.
    if (!isDesk && toolResults.length === 0)
      return { ...pace, thinking: false, calls: [{ name: "search_knowledge", input: { query: q } }] };
    return { ...pace, thinking: false, text: `${ANSWERS[/\p{sc=Han}/u.test(q) ? "zh" : "en"]} [1]. END` };
  });
  const askedAt = now();
  let firstAt: number | undefined;
  await new Promise<void>((done, fail) => {
    const timer = setTimeout(fail, 30_000, new Error(`No answer to: ${q}`));
    discord.onWrite(({ content }) => {
      firstAt ??= now();
      if (!/END$/m.test(content)) return;
      clearTimeout(timer);
      done();
    });
    send();
  });
  const requests = [...claude.requests];
  const [first, last] = [requests[0], requests.at(-1)] as [Request, Request];
  const found =
    last.toolResults[0]?.content ??
    last.allText.slice(last.allText.lastIndexOf('<chat:context about="passages'));
  return {
    first,
    ownMs: first.arrivedAt - askedAt,
    firstWordMs: (firstAt ?? Number.NaN) - askedAt,
    cents: 100 * dollarsSent(requests),
    isInView: squeezed(found).includes(squeezed(quote)),
  };
}

type Answered = Awaited<ReturnType<typeof ask>>;

/** One bot with one way of answering, so that neither warms the other's cache. */
function askAll(folder: string, questions: Asked[], isDesk: boolean) {
  // With an instant model, the ordinary channel's searches would pass the limit of a minute.
  const settings = { KNOWLEDGE_DIR: folder, TOOL_CALLS_PER_MINUTE: "off" };
  return withRig("liaobot", { ...DISCORD, settings }, async (rig) => {
    const { discord } = rig;
    const forum = discord.addChannel({ name: "help", type: "forum" });
    if (isDesk) await makeDesk(rig, discord.addThread(forum));
    let members = 0;
    const inPosts = async (some: Asked[], pace: Reply) => {
      const answers: Answered[] = [];
      for (const one of some) {
        const text = isDesk ? one.q : `${discord.bot.mention} ${one.q}`;
        const user = discord.addUser(`m${members++}`);
        answers.push(await ask(rig, one, pace, () => discord.post(forum, one.q.slice(0, 100), text, user)));
      }
      return answers;
    };
    const inChannels = async (some: Asked[], pace: Reply) => {
      const answers: Answered[] = [];
      for (let start = 0; start < some.length; start += RUN_LENGTH) {
        const channel = discord.addChannel();
        if (isDesk) await makeDesk(rig, channel);
        for (const one of some.slice(start, start + RUN_LENGTH)) {
          if (pace === SLOW) await sleep(RATE_WINDOW_MS);
          const user = discord.addUser(`m${members++}`);
          answers.push(await ask(rig, one, pace, () => discord.ask(one.q, { channel, user })));
        }
      }
      return answers;
    };
    const [cold] = await inPosts(sampleOf(questions, 3), QUICK);
    return {
      coldCents: cold?.cents ?? Number.NaN,
      "new posts": {
        counted: await inPosts(questions, QUICK),
        timed: await inPosts(sampleOf(questions, TIMED), SLOW),
      },
      "runs in a channel": {
        counted: await inChannels(sampleOf(questions, RUNS * RUN_LENGTH), QUICK),
        timed: await inChannels(sampleOf(questions, TIMED), SLOW),
      },
    };
  });
}

async function* compare(argument: string, scratch: string, isFirst: boolean): AsyncGenerator<Row> {
  const { folder, questions } = readSet(argument, scratch);
  const [chat, desk] = await Promise.all([askAll(folder, questions, false), askAll(folder, questions, true)]);
  for (const way of ["new posts", "runs in a channel"] as const) {
    const both = (measure: (answers: (typeof chat)[typeof way]) => number) => ({
      reference: measure(chat[way]),
      measured: measure(desk[way]),
    });
    const name = `${basename(folder)}, ${way}`;
    yield {
      name: `${name}: first word`,
      unit: "ms",
      limit: 0.55,
      ...both(({ timed }) => median(timed.map(({ firstWordMs }) => firstWordMs))),
    };
    yield {
      name: `${name}: 100 questions`,
      unit: "¢",
      limit: 0.7,
      ...both(({ counted }) => 100 * mean(counted.map(({ cents }) => cents))),
    };
    const seen = both(({ counted }) => counted.filter(({ isInView }) => isInView).length);
    const target = { text: "no fewer", isMet: seen.measured >= seen.reference };
    yield {
      name: `${name}: right passage in view, of ${desk[way].counted.length}`,
      unit: "",
      target,
      ...seen,
    };
  }
  const cold = { reference: 100 * chat.coldCents, measured: 100 * desk.coldCents };
  yield {
    name: `${basename(folder)}: the first question, with nothing cached, times 100`,
    unit: "¢",
    limit: 0.7,
    ...cold,
  };
  if (!isFirst) return;
  const counts = {
    "the stand-in's count": ({ body }: Request) => countPrompt({ ...body, messages: [] }),
    "the bot's estimate": ({ system, body }: Request) =>
      sizeOfPreamble(
        system,
        (body.tools ?? []).flatMap((tool) =>
          "input_schema" in tool
            ? { name: tool.name, description: tool.description ?? "", inputSchema: tool.input_schema }
            : [],
        ),
      ),
  };
  for (const [name, count] of Object.entries(counts)) {
    const [reference = 0, measured = 0] = [chat, desk].map((one) =>
      count((one["new posts"].timed[0] as Answered).first),
    );
    const target = { text: `${MAX_PREAMBLE}`, isMet: measured <= MAX_PREAMBLE };
    yield { name: `system prompt and tools, by ${name}`, unit: "tokens", reference, measured, target };
  }
}

const THINGS =
  "locker printer badge invoice projector cutter account server backup plugin theme webhook".split(" ");
const DEEDS = "rent reset repair cancel share export rename install move book unlock".split(" ");
const WORDS = [..."储物柜打印机门禁发票投影仪切割账号服务器备份插件主题租用重置修理取消分享导出改名安装预约"];

/** A made-up question, in English for an even number and otherwise in Chinese. Many share most of their words. */
function madeUp(n: number): string {
  if (n % 2 === 0)
    return `How do I ${DEEDS[n % 11]} the ${THINGS[(n >> 1) % 12]} in room r${n} after error e${n * 7} on build b${n * 3}?`;
  const word = (step: number) => `${WORDS[(n * step) % 41]}${WORDS[Math.floor((n * step) / 41) % 43]}`;
  return `请问${word(1)}的${word(3)}在${word(7)}之后出现错误 e${n * 7}，应该怎么${word(11)}？`;
}

/** 300 Chinese characters that are like no other question's, which is the most work to group. */
function scrambled(n: number): string {
  const bytes = createHash("shake256", { outputLength: 300 }).update(String(n)).digest();
  return [...bytes].map((byte) => ANSWERS.zh[byte % ANSWERS.zh.length]).join("");
}

function withStored<T>(
  fill: (tables: Tables, server: string, channel: string) => Promise<void>,
  measure: (rig: Rig) => Promise<T>,
) {
  const options: RigOptions = {
    ...DISCORD,
    settings: { KNOWLEDGE_DIR: beside("../examples/knowledge") },
    nodeArguments: BLOCK_PROBE,
    async seed(DATA_DIR, { guild, channel }) {
      const store = await openStore({ DATA_DIR, DATABASE_URL: undefined });
      await store.transaction((tables) => fill(tables, guild.id, channel.id));
      await store.database.close();
    },
  };
  return withRig("liaobot", options, measure);
}

const placeIn = (server: string) => ({ platform: "discord", server, channel: "1", parents: [], route: 0 });

function withTaught(count: number) {
  const fill = async (tables: Tables, server: string) => {
    for (let n = 0; n < count; n++) {
      const taught = {
        server: `discord:${server}`,
        id: `t${n}`,
        channel: null,
        updated_at: Date.now(),
        question: madeUp(n),
      };
      const wordings = [1, 2, 3, 4, 5, 6].map((step) => madeUp(n + step * 1001));
      await tables
        .of(TaughtTable)
        .put({ ...taught, wordings, answer: ANSWERS[n % 2 ? "zh" : "en"] }, placeIn(server));
    }
  };
  return withStored(fill, async (rig) => {
    const forum = rig.discord.addChannel({ type: "forum" });
    await makeDesk(rig, rig.discord.addThread(forum));
    await rig.sample();
    const times: number[] = [];
    for (let n = 0; n < 60; n++) {
      const q = madeUp(n * 13);
      times.push((await ask(rig, { q, quote: "" }, QUICK, () => rig.discord.post(forum, "Help", q))).ownMs);
    }
    return { ms: median(times.slice(20)), block: (await rig.sample()).block };
  });
}

function withQuestions(count: number) {
  const fill = async (tables: Tables, server: string, channel: string) => {
    const questions = tables.of(Questions);
    for (let n = 0; n < count; n++) {
      const [key, at, isOpen] = [`q${n}`, Date.now() - n * 100_000, n % 20 === 0];
      // A question is erased if its turn is gone.
      await tables.turns.insert(turn(key, { createdAt: at }), "bot");
      await tables.turns.update(key, "bot", { status: "delivered", ending: "answered" }, at);
      await questions.insert({
        ...{
          id: key,
          turn: key,
          topic: key,
          server: `discord:${server}`,
          desk: `discord:${channel}`,
          conversation: `discord:${n}`,
        },
        ...{
          channel: null,
          member: `discord:${n % 3000}`,
          created_at: at,
          sentAt: at,
          pinged: Number(isOpen),
        },
        outcome: n % 5 === 0 ? "unknown" : "answered",
        status: isOpen ? "open" : null,
        called_at: isOpen ? at : null,
        place: placeIn(server),
        asker: { id: String(n % 3000), name: "Member", roles: [] },
        language: "en",
        text: n % 2 ? scrambled(n) : madeUp(n),
      });
      if (n % 3 === 0) await questions.vote(key, "discord:9", n % 7 === 0 ? -1 : 1);
    }
  };
  return withStored(fill, async (rig) => {
    const { discord } = rig;
    await makeDesk(rig, discord.channel);
    await rig.sample();
    const times: number[] = [];
    for (let round = 0; round < 5; round++) {
      const startedAt = now();
      const reply = await discord.command("questions", {}, { user: discord.owner });
      await discord.waitFor(
        () => reply.messages.some(({ content }) => content.replaceAll(",", "").includes(`${count}`)),
        "the report",
      );
      times.push(now() - startedAt);
      if (!reply.text.includes("×")) throw new Error(`No question is listed: ${reply.text}`);
    }
    return { ms: median(times), block: (await rig.sample()).block };
  });
}

async function* rows(scratch: string): AsyncGenerator<Row> {
  for (const [index, argument] of process.argv.slice(2).entries())
    yield* compare(argument, scratch, index === 0);
  const sizes = [
    ["message → model request, with 1,000 taught answers, against none", withTaught, 0, 1000],
    ["/questions with 20,000 stored, against 200", withQuestions, 200, 20_000],
  ] as const;
  for (const [name, measure, few, many] of sizes) {
    const [small, large] = [await measure(few), await measure(many)];
    yield { name, unit: "ms", reference: small.ms, measured: large.ms, block: large.block };
  }
}

const scratch = mkdtempSync(join(tmpdir(), "liaobot-bench-"));
try {
  console.log(HEADER);
  for await (const row of rows(scratch)) {
    console.log(format(row));
    if (!isMet(row)) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
