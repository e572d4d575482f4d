import { describe, expect, test } from "vitest";
import { connectModel } from "../../src/models/connect.js";
import type { Model } from "../../src/models/model.js";
import type { ModelSettings } from "../../src/models/settings.js";
import { startAdminBot } from "../admin/harness.js";
import { type BotOptions, GENERAL, MEI, restart, type TestBot } from "../support/bot.js";
import type { RecordedRequest } from "../support/openai-server.js";
import { choice, type RelayBody, sse } from "../support/relay-server.js";
import { ScriptedModel } from "../support/scripted-model.js";
import { claude, imitator, relay } from "./harness.js";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const GIF = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
const CALL = { name: "calculate", input: { expression: "1+1" } };
const refuse = (status: number, message: string, code?: string) => ({ error: { status, message, code } });

/** A dollar for each thousand tokens. */
const optionsFor = (realModel: Model, settings = {}): BotOptions => ({
  realModel,
  settings: { MODEL_PRICES: `${realModel.id}=1000/1000/1000`, ...settings },
});

async function botOn<Server>(
  connecting: Promise<{ server: Server; model: Model; settings: ModelSettings }>,
  more: BotOptions = {},
) {
  const { server, model, settings } = await connecting;
  const bot = await startAdminBot({ ...more, ...optionsFor(model, more.settings) });
  const reborn = async (change: Partial<ModelSettings> = {}) =>
    restart(bot, optionsFor(await connectModel({ ...settings, ...change })));
  return { server, bot, model, reborn };
}

/** The answer and the notices, without the trace of tool calls. */
async function answerTo(bot: TestBot, text: string, images: Record<string, Buffer> = {}) {
  for (const [name, bytes] of Object.entries(images)) bot.platform.files.set(name, bytes);
  const shown = await bot.ask(text, { files: Object.keys(images).map((name) => ({ name, ref: name })) });
  return shown.replace(/\n*^(-# |🔧|> ).*$/gmu, "").trim();
}

const spent = async (bot: TestBot) => (await bot.budget.spentToday(GENERAL, MEI)).total;
const png = (size = 0) => Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(size)]);
const recall = ({ allText }: RecordedRequest) => (allText.includes("我叫小岚") ? "小岚" : "不知道");
const callers = ({ messages }: RelayBody) =>
  messages.flatMap((message) => (message.role === "assistant" && message.tool_calls ? message : []));

describe("the conversation outlives a tool call and a restart", () => {
  const THINKING = "先算一下。";

  /** A fact, a turn with a tool, and a question about the fact before and after a restart. */
  async function converse({ bot, reborn }: Pick<Awaited<ReturnType<typeof botOn>>, "bot" | "reborn">) {
    const answers = [];
    for (const text of ["我叫小岚", "请计算", "我叫什么？"]) answers.push(await answerTo(bot, text));
    answers.push(await answerTo(await reborn(), "我叫什么？"));
    expect(answers).toEqual(Array(4).fill("小岚"));
  }

  const respond = (seen: RecordedRequest, call: object = {}) =>
    seen.lastUserText.includes("请计算") && seen.toolResults.length === 0
      ? { thinking: THINKING, calls: [{ ...CALL, ...call }] }
      : recall(seen);

  test.each(["deepseek-v4-pro", "an-alias"])(
    "%s on Anthropic's protocol gets its thinking back",
    async (name) => {
      const started = await botOn(imitator(name));
      started.server.respondWith((seen) => {
        const lacks = seen.body.messages.some(
          ({ content }) =>
            content.some(({ type }) => type === "tool_use") &&
            !content.some((block) => block.type === "thinking" && block.thinking === THINKING),
        );
        return lacks
          ? refuse(400, "The `content[].thinking` in the thinking mode must be passed back to the API.")
          : respond(seen);
      });
      await converse(started);
    },
  );

  test.each(["mimo-v2.5-pro", "an-alias"])("%s gets its reasoning back", async (name) => {
    const started = await botOn(relay(name));
    const body = {
      error: { code: "400", message: "Param Incorrect", param: "The reasoning_content must be passed back." },
    };
    started.server.respondWith((seen) =>
      callers(seen.body).every((each) => each.reasoning_content === THINKING)
        ? respond(seen)
        : { error: { status: 400, body } },
    );
    await converse(started);
  });

  test.each([
    [
      "gemini-3-flash-preview",
      { signature: "c2ln" },
      { extra_content: { google: { thought_signature: "c2ln" } } },
    ],
    ["kimi-k2.6", { id: "functions.calculate:0" }, { id: "functions.calculate:0" }],
    ["an-alias", { id: "calculate:7|x" }, { id: "calculate:7|x" }],
  ])("%s gets %j back with its call", async (name, given, returned) => {
    const started = await botOn(relay(name));
    started.server.respondWith((seen) => respond(seen, given));
    await converse(started);
    const sent = started.server.requests.slice(2).map(({ body }) => callers(body)[0]?.tool_calls?.[0]);
    expect(sent).toMatchObject(Array(3).fill(returned));
  });

  test("and another model gets none of it", async () => {
    const { server, bot, reborn } = await botOn(relay("gemini-3-flash-preview"));
    server.respondWith((seen) => respond(seen, { signature: "c2ln", id: "a:0" }));
    await bot.ask("我叫小岚，请计算");
    expect(await answerTo(await reborn({ name: "other" }), "我叫什么？")).toBe("小岚");
    expect(JSON.stringify(server.requests.at(-1)?.body)).not.toMatch(/c2ln|a:0|先算/);
  });
});

describe.each([
  ["chat completions", relay],
  ["Messages", imitator],
])("on %s, a member never reads", (_protocol, start) => {
  test.each([
    ["gemma-4-31b-it", "<thought>对方在打招呼。</thought>你好！"],
    ["MiniMax-M2.7", "<think>对方在打招呼。</think>\n\n你好！"],
    ["DeepSeek-R1-Distill-Qwen-32B", "对方在打招呼。\n</think>\n\n你好！"],
    ["an-alias", "对方在打招呼。</think>你好！"],
  ])("the thinking of %s", async (name, text) => {
    const { server, bot } = await botOn<Awaited<ReturnType<typeof start>>["server"]>(start(name));
    server.script({ text, chunkSize: 3, thinking: false });
    expect(await bot.ask("你好")).toBe("你好！");
  });

  test.each([
    ["deepseek-flash", "我来查。<｜DSML｜function_calls><｜DSML｜invoke>"],
    ["qwen3.5:35b", "好的，已设置。<tool_call><function=set_reminder>…</function></tool_call>"],
  ])("the calls that %s writes as text: they are retried, reported and charged", async (name, text) => {
    const { server, bot } = await botOn<Awaited<ReturnType<typeof start>>["server"]>(start(name));
    const usage = { input: 900, cacheRead: 0, cacheWrite: 0, output: 100 };
    server.script({ text, usage }, { text: "好了。", usage }, { text, usage }, { text, usage });
    expect([await answerTo(bot, "提醒我"), await answerTo(bot, "再提醒我")]).toEqual([
      "好了。",
      "⚠️ 模型连续两次输出异常，请再问一次。",
    ]);
    expect(await spent(bot)).toBeCloseTo(4);
  });
});

test("an answer that is stopped keeps none of the thinking that its draft had shown", async () => {
  const { server, bot } = await botOn(relay("any"));
  server.script({ text: ["对方在打招呼。", "</think>", "你好，"], hold: new Promise(() => {}) });
  await bot.say("你好");
  await expect.poll(() => bot.texts().join(), { timeout: 10_000 }).toContain("你好，");
  await bot.command("stop");
  await bot.settled();
  expect(bot.texts()).toEqual(["你好，\n\n⏹️ 已停止。"]);
});

describe("an ending", () => {
  const usage = { prompt_tokens: 900, completion_tokens: 100 };

  test("with usage and [DONE] but no reason is whole", async () => {
    const { server, bot } = await botOn(relay("any"));
    server.script({ text: "你好，我在。", closing: sse({ choices: [], usage }, "[DONE]") });
    expect(await bot.ask("在吗")).toBe("你好，我在。");
  });

  test("with network_error is retried, and both attempts are charged as reported", async () => {
    const { server, bot } = await botOn(relay("glm-5"));
    server.script(
      { text: "这种药每天最多吃", closing: sse({ ...choice({}, "network_error"), usage }, "[DONE]") },
      { text: "这种药每天最多吃两片。", closing: sse(choice({}, "stop", { usage })) },
    );
    expect(await bot.ask("吃几片？")).toBe("这种药每天最多吃两片。");
    expect(await spent(bot)).toBeCloseTo(2);
  });

  test.each([
    [{ total_tokens: 3000 }, 3],
    [{ cost: 0.07 }, 0.07],
  ])("with %j costs $%d", async (more, dollars) => {
    const { server, bot } = await botOn(relay("any"));
    server.script({ text: "好", closing: sse({ ...choice({}, "stop"), usage: { ...usage, ...more } }) });
    await bot.ask("你好");
    expect(await spent(bot)).toBeCloseTo(dollars);
  });
});

describe("a refusal", () => {
  test.each([
    [429, "余额不足，请充值。", "1113"],
    [403, "Overdue.", "AccountOverdueError"],
  ])("%i %s is an empty account: not retried, and the fallback takes over", async (status, message, code) => {
    const alone = await botOn(relay("glm-5"));
    alone.server.script(refuse(status, message, code));
    expect(await alone.bot.ask("你好")).toContain("余额不足");

    const fallback = new ScriptedModel();
    const { server, bot } = await botOn(relay("glm-5"), { fallback });
    server.script(refuse(status, message, code));
    fallback.script("我来答。");
    expect(await bot.ask("你好")).toContain("我来答。");
  });

  test.each([
    [403, "Request not allowed", undefined, "所在的地区"],
    [400, "An admin can appeal.", "organization_on_hold", "停用"],
  ])("%i %s is named, and the fallback takes over", async (status, message, code, words) => {
    const alone = await botOn(claude());
    alone.server.script(refuse(status, message, code));
    expect(await alone.bot.ask("你好")).toContain(words);

    const fallback = new ScriptedModel("openai/deepseek-flash");
    const { server, bot } = await botOn(claude(), { fallback });
    server.script(refuse(status, message, code));
    fallback.script("我来答。");
    expect(await bot.ask("你好")).toContain("我来答。");
  });

  test.each(["", "第一段"])(
    "by Claude's output filter, after %j, costs one call and no history",
    async (text) => {
      const message = "Output blocked by content filtering policy";
      const { server, bot } = await botOn(claude());
      server.respondWith(recall);
      for (const said of ["我叫小岚", "你好"]) await bot.ask(said);
      const error = JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } });
      server.script({ text, closing: `event: error\ndata: ${error}\n\n` });
      expect(await bot.ask("背一下歌词")).toBe("⚠️ 模型拒绝回答这个问题。");
      expect(server.requests).toHaveLength(3);
      expect(await bot.ask("我叫什么？")).toBe("小岚");
    },
  );

  test("for Qwen's limit per minute is retried", async () => {
    const { server, bot } = await botOn(relay("qwen3.8-flash"));
    server.script(
      { error: { status: 429, code: "insufficient_quota", message: "See #token-limit", retryAfter: 0 } },
      "好",
    );
    expect(await bot.ask("你好")).toBe("好");
  });

  test("of tools is answered without them, by a model that knows it has none", async () => {
    const { server, bot } = await botOn(relay("deepseek-r1:14b"));
    server.script(refuse(400, "deepseek-r1:14b does not support tools"), "你好！");
    expect(await bot.ask("你好")).toBe("你好！");
    expect(server.requests[1]).toMatchObject({ tools: [], system: expect.stringContaining("no tools") });
  });

  test("of tools with reasoning still lets gpt-5.6 use them over chat completions", async () => {
    const { server, bot } = await botOn(relay("gpt-5.6"));
    server.respondWith(({ body, toolResults }) => {
      if (body.reasoning_effort !== "none")
        return refuse(400, "Function tools with reasoning_effort are not supported");
      return toolResults.length > 0 ? "Two." : { calls: [CALL] };
    });
    expect(await answerTo(bot, "What is 1+1?")).toBe("Two.");
  });

  test("for want of a workspace names the setting", async () => {
    const { server, bot } = await botOn(claude());
    server.script(refuse(400, "The anthropic-workspace-id header is required."));
    expect(await bot.ask("hello there")).toContain("ANTHROPIC_WORKSPACE_ID");
    expect(JSON.stringify(bot.logs)).toContain("ANTHROPIC_WORKSPACE_ID");
  });

  test.each([
    ["Content Exists Risk", true],
    ["Unknown field: seed", false],
  ])("%j asks for other words: %s. The conversation stays", async (message, asksToReword) => {
    const { server, bot } = await botOn(relay("any"));
    server.respondWith((seen) =>
      seen.allText.includes("something odd") ? refuse(400, message) : recall(seen),
    );
    for (const text of ["我叫小岚", "你好"]) await bot.ask(text);
    expect((await bot.ask("here is something odd")).includes("reword")).toBe(asksToReword);
    expect(await bot.ask("我叫什么？")).toBe("小岚");
  });

  test("gives the operator its reason, in the log and on the dashboard, also after a restart", async () => {
    const { server, bot, model } = await botOn(relay("any"));
    server.script(refuse(400, `<b>Odd seed</b> for ${server.apiKey} near "my diagnosis is"`));
    const { id } = await bot.say("my diagnosis is private");
    await bot.settled();
    const reason = '<b>Odd seed</b> for […] near "[…]"';
    expect(bot.logs).toContainEqual(
      expect.objectContaining({ err: expect.objectContaining({ status: 400, reason }) }),
    );
    expect(JSON.stringify(bot.logs)).not.toMatch(new RegExp(`diagnosis|${server.apiKey}`));
    expect(bot.texts().join()).not.toContain("seed");

    const shown = "HTTP 400 &lt;b&gt;Odd seed&lt;/b&gt; for […]";
    for (const path of ["/", `/turn?id=test:${id}`]) expect(await bot.read(path)).toContain(shown);
    await bot.stop();
    const again = await startAdminBot(optionsFor(model, { DATA_DIR: bot.config.DATA_DIR }));
    expect(await again.read(`/turn?id=test:${id}`)).toContain(shown);
  });
});

describe("history", () => {
  const FACTS = Array.from({ length: 6 }, (_, n) => `事实${n}。`);
  const factsIn = (seen: RecordedRequest | undefined) => FACTS.filter((fact) => seen?.allText.includes(fact));

  async function afterSixTurns() {
    const started = await botOn(relay("any"));
    started.server.respondWith(() => "好");
    for (const fact of FACTS) await started.bot.ask(fact);
    return started;
  }

  test("loses its older half to an overflow told in Chinese", async () => {
    const { server, bot } = await afterSixTurns();
    server.script(refuse(400, "上下文过长，请精简后重试"));
    expect(await bot.ask("第七句")).toBe("好");
    expect(factsIn(server.requests[7])).toEqual(FACTS.slice(3));
  });

  test("that has far outgrown the model blocks no more than a turn", async () => {
    const { server, bot } = await afterSixTurns();
    server.respondWith((seen) => (factsIn(seen).length > 1 ? refuse(400, "上下文过长") : "好"));
    expect(await bot.ask("第七句")).toContain("内容太长");
    expect(await bot.ask("第七句")).toBe("好");
  });

  test("is whole again once a rejection has passed", async () => {
    const { server, bot } = await afterSixTurns();
    server.script(...Array(4).fill(refuse(400, "Odd.")));
    expect(await bot.ask("第七句")).toContain("没能参考之前的对话");
    await bot.ask("第八句");
    expect(factsIn(server.requests.at(-1))).toEqual(FACTS);
  });

  test.each(["Content Exists Risk", "Odd."])(
    "comes back, all but the turn that earns %j",
    async (message) => {
      const { server, bot, reborn } = await afterSixTurns();
      server.respondWith(({ allText }) => (allText.includes("事实1") ? refuse(400, message) : "好"));
      expect(await bot.ask("继续")).toContain("没能参考之前的对话");
      const again = await reborn();
      for (let turn = 0; turn < 3; turn++) expect(await again.ask("继续")).toBe("好");
      expect(factsIn(server.requests.at(-1))).toEqual(FACTS.toSpliced(1, 1));
    },
  );

  test("goes as words alone to a server that objects to its calls and does not say so", async () => {
    const { server, bot } = await botOn(relay("any"));
    server.script({ calls: [CALL] }, "2");
    server.respondWith((seen) =>
      callers(seen.body).length > 0 ? refuse(400, "Param Incorrect") : recall(seen),
    );
    await bot.ask("我叫小岚，请计算");
    expect(await bot.ask("我叫什么？")).toBe("小岚");
  });
});

describe("an image", () => {
  test.each([
    ["a.png", png(6_000_000), refuse(413, "Too large", "request_too_large")],
    [
      "a.gif",
      Buffer.from(GIF, "base64"),
      refuse(500, "mime type is not supported: image/gif", "convert_request_failed"),
    ],
  ])("%s that is refused is all that goes", async (name, bytes, refusal) => {
    const { server, bot, model } = await botOn(relay("gemini-3-flash-preview"));
    server.respondWith((seen) => (seen.images > 0 ? refusal : recall(seen)));
    for (const text of ["我叫小岚", "你好", "在吗"]) await bot.ask(text);
    expect(await answerTo(bot, "看图", { [name]: bytes })).toBe(
      `小岚\n\n⚠️ 未读取 \`${name}\`：模型不接受这个文件。`,
    );
    expect(await bot.ask("我叫什么？")).toBe("小岚");
    expect([server.requests.length, model.can.seeImages]).toEqual([6, true]);
  });

  test("is sent to a model that nobody has heard of", async () => {
    const { server, bot } = await botOn(relay("kimi-k2.5"));
    server.script(({ images }) => `${images} 张`);
    expect(await answerTo(bot, "看图", { "a.png": png() })).toBe("1 张");
  });

  test("is named as unseen once the model has said that it sees none", async () => {
    const { server, bot } = await botOn(relay("unknown"));
    server.script(refuse(400, "This model does not support image input"), "好", "好");
    for (const name of ["a.png", "b.png"])
      expect(await answerTo(bot, "看图", { [name]: png() })).toBe(
        `好\n\n⚠️ 未读取 \`${name}\`：当前模型无法识别图片。`,
      );
  });

  test("from an earlier turn goes, and the words stay, when a new model refuses it", async () => {
    const { server, bot, reborn } = await botOn(relay("seeing"));
    server.respondWith((seen) =>
      seen.model === "blind" && seen.images > 0 ? refuse(400, "参数有误") : recall(seen),
    );
    await answerTo(bot, "我叫小岚", { "a.png": png() });
    expect(await (await reborn({ name: "blind" })).ask("我叫什么？")).toBe("小岚");
  });
});
