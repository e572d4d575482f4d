import { describe, expect, it } from "vitest";
import { gate } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

describe("the built program on Discord", () => {
  it("ends a blocked member's answer, and keeps the block through a kill", async () => {
    const { discord, claude, start } = await setStage();
    const first = await start();
    claude.script({ hold: gate() }, "Welcome back.");
    const question = discord.ask("Write for ever.");
    await expect.poll(() => claude.requests).toHaveLength(1);
    const [target, moderator] = [{ member: discord.user.id }, { user: discord.owner }];
    expect((await discord.command("block", { ...target, duration: "3天" }, moderator)).text).toContain(
      "Alice",
    );
    await first.kill();

    await start();
    expect((await discord.command("usage")).text).toBe("You cannot use me here.");
    await discord.command("unblock", target, moderator);
    expect((await discord.answerTo(discord.ask("Hello?"))).content).toBe("Welcome back.");
    expect(discord.repliesTo(question)).toEqual([]);
  });

  it("translates with the glossary, and shares the result without a ping", async () => {
    const { discord, claude, start } = await setStage();
    await start();
    await discord.command("glossary", { term: "raid", translation: "团本" }, { user: discord.owner });
    claude.script("Raid tonight, ⟦1⟧ @everyone");
    const call = discord.say(`今晚打團本 ${discord.owner.mention}`);
    const { messages } = await discord.messageCommand("Translate / 翻译", call);
    expect(claude.requests.at(-1)?.allText).toContain('"raid" = "团本"');
    expect(discord.repliesTo(call)).toEqual([]);
    expect((await discord.press(messages[0], "Share with the channel")).text).toContain("Shared");
    expect(discord.repliesTo(call)).toMatchObject([
      { content: expect.stringMatching(/shared by \*\*Alice\*\*:\sRaid tonight/), pings: [] },
    ]);
  });

  it("answers with tools and a trace, remembers across a restart, and stops cleanly", async () => {
    const { discord, claude, start } = await setStage();
    const first = await start();
    expect(first.output.stdout).toContain("https://discord.com/oauth2/authorize");
    await discord.command("trace", { mode: "full" });
    claude.script(
      {
        calls: [
          { name: "calculate", input: { expression: "15 * 8 + 6" } },
          {
            name: "add_duration_to_datetime",
            input: { datetime_str: "2050-01-01", duration: 177, unit: "days" },
          },
        ],
      },
      "结果是 126，日期是 2050-06-27。",
    );
    const question = discord.ask("15 * 8 + 6 等于多少？我叫小梅。");
    expect((await discord.answerTo(question)).content).toBe("结果是 126，日期是 2050-06-27。");
    await expect
      .poll(() => discord.botMessages().at(-1)?.content)
      .toMatch(/执行过程[\s\S]*✓ `calculate`.*126[\s\S]*✓ `add_dur.*2050-06-27/);
    expect(await first.kill("SIGTERM")).toBe(0);
    expect(first.output.stdout + first.output.stderr).not.toMatch(
      new RegExp(`小梅|${discord.token}|${claude.apiKey}`),
    );

    await start();
    discord.replay(question);
    claude.script("你叫小梅。");
    await discord.answerTo(discord.ask("我叫什么？"));
    expect(claude.requests.at(-1)?.allText).toContain("我叫小梅");
    expect(discord.repliesTo(question)).toHaveLength(1);
  });

  it("answers only when addressed, streams, splits, and pings nobody", async () => {
    const { discord, claude, start } = await setStage({ messageContent: true });
    await start();
    discord.say("@everyone 今晚开会");
    discord.ask("from a webhook", { webhook: true });

    const hold = gate();
    claude.script({
      text: ["First words", ` @everyone ${discord.guild.botRole.mention} ${discord.owner.mention}`],
      hold,
      holdAfter: 1,
    });
    const byRole = discord.say(`${discord.guild.botRole.mention} hello`);
    await expect.poll(() => discord.repliesTo(byRole)[0]?.content).toContain("First words");
    hold.open();
    const answer = await discord.answerTo(byRole);
    expect(answer.content).toContain("@everyone");
    expect(claude.requests).toHaveLength(1);

    const thread = discord.addThread();
    const deleted = gate();
    claude.script(() => deleted.then(() => "字".repeat(2001)));
    const question = discord.ask("写很多字", { channel: thread });
    await expect.poll(() => claude.requests).toHaveLength(2);
    discord.deleteMessage(question, { silent: true });
    deleted.open();
    await expect
      .poll(() =>
        discord
          .botMessages(thread)
          .map(({ content }) => content)
          .join(""),
      )
      .toBe("字".repeat(2001));

    claude.script("In private.");
    expect((await discord.answerTo(discord.say("hi", { channel: discord.dm() }))).content).toBe(
      "In private.",
    );
    claude.script("It says hello.");
    await discord.answerTo(
      discord.ask("what is this?", { replyTo: discord.say("bonjour", { user: discord.owner }) }),
    );
    expect(claude.requests.at(-1)?.lastUserText).toContain("bonjour");
    expect(discord.botMessages().flatMap(({ pings }) => pings)).toEqual([]);
  });

  it("explains a bad token, and does not log in", async () => {
    const { discord, spawn } = await setStage();
    const program = spawn(["start"], { DISCORD_TOKEN: "wrong" });
    expect(await program.exited).toBe(2);
    expect(program.output.stderr).toContain("DISCORD_TOKEN");
    expect(discord.identifies).toEqual([]);
  });
});
