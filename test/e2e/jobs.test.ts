import { expect, it } from "vitest";
import { server } from "../platforms/telegram/harness.js";
import { gate } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

const soon = () => new Date(Date.now() + 3000).toISOString();
const job = () => ({
  name: "schedule_job",
  input: { goal: "播报成都天气", run_at_iso: soon(), repeat: "daily" },
});
const reminder = () => ({ name: "set_reminder", input: { reminder_text: "浇水", remind_at_iso: soon() } });

it("the built program runs a moderator's job once through a kill, and snoozes, on both platforms", async () => {
  const [telegram, { discord, claude, start }] = [await server(), await setStage()];
  const first = await start();
  const posted = (text: string) => discord.botMessages().filter(({ content }) => content.includes(text));
  const request = "每天早上八点播报成都天气";

  claude.script(() => ({ calls: [job(), reminder()] }), "好的");
  const refused = await discord.answerTo(discord.ask(request));
  expect(refused.content).not.toContain("定时任务");
  const due = await discord.waitFor(() => posted("⏰ 提醒：浇水")[0]);
  expect((await discord.press(due, /再提醒/, { user: discord.owner })).text).not.toContain("浇水");
  expect((await discord.press(due, /再提醒/)).text).toContain("浇水");

  claude.script(() => ({ calls: [job()] }), "好的", { hold: gate() }, "成都今天多云。");
  const receipt = await discord.answerTo(discord.ask(request, { user: discord.owner }));
  expect(receipt.content).toContain("已设置定时任务");
  await expect.poll(() => claude.requests).toHaveLength(5);
  await first.kill();
  await start(telegram.env);
  expect((await discord.waitFor(() => posted("成都今天多云")[0])).pings).toEqual([discord.owner.id]);

  const { group, owner } = telegram;
  claude.script(() => ({ calls: [job(), reminder()] }), "好的", "成都今天有雨。");
  telegram.ask(request, { from: owner, chat: group });
  await telegram.botSays(/成都今天有雨[\s\S]*定时任务/, group);
  expect(await telegram.press(await telegram.botSays(/⏰ 提醒：浇水/, group), /再提醒/, owner)).toContain(
    "浇水",
  );
  expect([posted("成都今天多云").length, claude.requests.length]).toEqual([1, 9]);
}, 90_000);
