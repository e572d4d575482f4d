import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { portOf, startProxy } from "../cli/setup/loopback.js";
import { server } from "../platforms/telegram/harness.js";
import { PNG } from "../support/picture.js";
import { gate } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

const GUARDED_TOOL = `import { defineTool, z } from "liaobot";
const tool = defineTool({ name: "open_door", description: "Opens it.", input: z.object({}), run: () => "It is open." });
export default { ...tool, mayApprove: (member) => member.name === "Owner" };`;

test("the built program serves Telegram alone through a proxy, crashes, and goes on beside Discord", async () => {
  const telegram = await server({ rateLimits: true });
  const [{ discord, claude, cwd, start }, proxy] = [await setStage(), await startProxy()];
  const { say, ask, answerTo, botSays, addUser, dm, group, owner } = telegram;
  const [stranger, closedGroup] = [addUser("Stranger"), telegram.addGroup()];
  writeFileSync(join(cwd, "door.mjs"), GUARDED_TOOL);
  const settings = {
    ...telegram.env,
    TOOL_MODULES: "door.mjs",
    ALLOWED_GUILDS: "telegram:*,discord:*",
    BLOCKED_USERS: `${stranger.id}`,
    BLOCKED_GUILDS: `${closedGroup.id}`,
    LOG_LEVEL: "debug",
  };
  const first = await start({ ...settings, DISCORD_TOKEN: undefined, HTTPS_PROXY: proxy.url });
  expect(first.output.stdout).toContain("https://t.me/liao_bot");
  expect(proxy.ports).toContain(portOf(telegram.url));

  // Access lists, then a streamed answer with its trace in a topic.
  const refused = [ask("hi", { from: stranger }), ask("hi", { chat: closedGroup })];
  const topic = telegram.addTopic();
  await answerTo(say("/trace@liao_bot full", { chat: group, topic }));
  const hold = gate();
  claude.script(
    { calls: [{ name: "calculate", input: { expression: "15 * 8 + 6" } }] },
    { text: ["结果是", " **126** <@owner>"], hold, holdAfter: 1 },
  );
  const sum = ask("15 * 8 + 6 等于多少？", { topic });
  await botSays(/结果是.*▌$/, group);
  hold.open();
  expect(await answerTo(sum)).toMatchObject({ text: "结果是 126 <＠owner>", topic, pings: [] });
  expect(await botSays(/执行过程[\s\S]*✓ calculate.*126/, group)).toMatchObject({ topic });

  // A photo, a voice message, and an answer that needs two messages.
  const painter = addUser("Painter");
  claude.script("字".repeat(5000));
  const voice = say("", { from: painter, chat: group, extra: { voice: telegram.upload(Buffer.alloc(64)) } });
  ask("what is this?", {
    from: painter,
    chat: dm(painter),
    replyTo: voice,
    extra: { photo: [telegram.upload(PNG)] },
  });
  await botSays(/字\s+⚠️ I left out voice.ogg: I cannot listen/, dm(painter));
  expect(claude.requests.at(-1)?.images).toBe(1);
  expect(
    telegram
      .botMessages(dm(painter))
      .map(({ text }) => text)
      .join(""),
  ).toContain("字".repeat(5000));

  // A reminder, with its receipt in the member's zone.
  say("/settings timezone:北京");
  claude.script(
    () => ({
      calls: [
        {
          name: "set_reminder",
          input: { reminder_text: "tea", remind_at_iso: new Date(Date.now() + 4000).toISOString() },
        },
      ],
    }),
    "Will do.",
  );
  expect((await answerTo(say("remind me"))).text).toMatch(/Will do[\s\S]*tea.*\(Asia\/Shanghai\)/);

  // An approval that only the owner may give.
  const house = telegram.addGroup("House");
  claude.script(
    { calls: [{ name: "open_door", input: {} }] },
    ({ toolResults }) => `${toolResults[0]?.content}`,
  );
  const knock = ask("let me in", { chat: house });
  const approval = await botSays(/open_door/, house);
  expect(await telegram.press(approval, "Approve")).not.toContain("Approved");
  expect(await telegram.press(approval, "Approve", owner)).toContain("Approved");
  expect((await answerTo(knock)).text).toContain("It is open.");

  // A translation comes privately, and its button takes it to the group.
  const reader = addUser("Reader");
  say("/start", { from: reader });
  await botSays(/\/translate/, dm(reader));
  claude.script("See you tonight, @owner");
  const evening = say("今晚见", { chat: house });
  say("/translate", { from: reader, chat: house, replyTo: evening });
  await telegram.press(await botSays(/See you tonight/, dm(reader)), "Share with the channel", reader);
  expect(await botSays(/shared by Reader:\sSee you tonight/, house)).toMatchObject({ pings: [] });

  // A task, and a spent budget.
  const planner = addUser("Planner");
  claude.script(
    '{"plan":["Count"]}',
    '{"status":"done","finding":"3"}',
    "There are three.",
    '{"verdict":"met","reason":"Counted."}',
  );
  say("/task count them", { from: planner });
  expect((await botSays(/three[\s\S]*Goal met/, dm(planner))).pings).toEqual([`${planner.id}`]);
  const spender = addUser("Spender");
  claude.script({ text: "Costly.", usage: { output: 500_000 } });
  await answerTo(say("one", { from: spender }));
  expect((await answerTo(say("two", { from: spender }))).text).toContain("daily budget");
  await expect.poll(() => telegram.botMessages().at(-1)?.pings).toEqual([`${telegram.user.id}`]);

  // Telegram never hears that these two updates were handled, and delivers them again after the crash.
  await telegram.waitFor(() => telegram.unconfirmed().length === 0);
  const mend = telegram.fail({
    method: "getUpdates",
    status: 502,
    when: ({ offset }) => offset !== undefined,
  });
  claude.script({ text: "Never finished.", hold: gate(), holdAfter: 0 }, "Once.");
  const asked = claude.requests.length;
  const question = say("before the crash", { from: owner });
  say("/trace", { from: owner });
  await expect.poll(() => claude.requests).toHaveLength(asked + 1);
  await botSays(/Traces in this channel/, dm(owner));
  await first.kill();
  expect(telegram.unconfirmed()).toHaveLength(2);
  mend();

  const second = await start(settings);
  await answerTo(question);
  await expect.poll(() => second.logs().filter(({ msg }) => msg === "ready")).toHaveLength(2);
  claude.script("Hello, Discord.");
  expect((await discord.answerTo(discord.ask("hello"))).content).toBe("Hello, Discord.");
  expect(await second.kill("SIGTERM")).toBe(0);
  expect(telegram.repliesTo(question).map(({ text }) => text)).toEqual(["Once."]);
  expect(
    telegram.botMessages(dm(owner)).filter(({ text }) => /Traces in this channel/.test(text)),
  ).toHaveLength(1);
  expect([claude.requests.length, telegram.unconfirmed()]).toEqual([asked + 3, []]);
  expect(refused.flatMap(telegram.repliesTo)).toEqual([]);
  expect(JSON.stringify([first.output, second.output])).not.toContain(telegram.token);
}, 60_000);
