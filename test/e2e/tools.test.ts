import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import type { RecordedRequest } from "../support/model-server/types.js";
import { startOpenMeteoServer } from "../support/open-meteo-server.js";
import { setStage } from "../support/stage.js";

const KNOWLEDGE_DIR = fileURLToPath(new URL("../../examples/knowledge", import.meta.url));
const ISO = /\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?/;

const call = (name: string, input: object) => ({ name, input });
const add = (datetime_str: string, duration: number, unit: string) =>
  call("add_duration_to_datetime", { datetime_str, duration, unit });
const remind = (reminder_text: string, remind_at_iso: string, repeat?: string) =>
  call("set_reminder", { reminder_text, remind_at_iso, repeat });
const resultTime = ({ toolResults }: RecordedRequest, index = 0) =>
  ISO.exec(toolResults[index]?.content ?? "")?.[0] ?? "";
const askedAt = ({ lastUserText }: RecordedRequest) => /time="(\S+)/.exec(lastUserText)?.[1] ?? "";
const results = ({ toolResults }: RecordedRequest) =>
  toolResults.map(({ content }) => content.slice(0, 300)).join("\n");
const stamps = (text: string) => [...text.matchAll(/<t:(\d+):F>/g)].map((match) => Number(match[1]) * 1000);

it("sets and delivers reminders, and looks things up, through the built program", async () => {
  const { discord, claude, start } = await setStage();
  const meteo = await startOpenMeteoServer();
  onTestFinished(() => meteo.close());
  await start({
    KNOWLEDGE_DIR,
    OPEN_METEO_URL: meteo.url,
    OPEN_METEO_GEOCODING_URL: meteo.url,
    TIMEZONE: "Asia/Shanghai",
  });
  const ask = async (text: string) =>
    (await discord.answerTo(discord.ask(text, { channel: discord.addChannel() }))).content;

  const soon = new Date(Date.now() + 4000).toISOString();
  claude.script({ calls: [remind("tea @everyone", soon)] }, "OK");
  await discord.answerTo(discord.ask("Remind me of tea in four seconds"));

  claude.script(
    { calls: [add("2050-01-01T09:00", 177, "days")] },
    (request) => ({ calls: [remind("Doctor", resultTime(request))] }),
    "Set.",
  );
  expect(
    stamps(await ask("Set a reminder for my doctor's appointment, 177 days after Jan 1st, 2050")),
  ).toEqual([Date.parse("2050-06-27T09:00+08:00")]);

  claude.script(
    (request) => ({ calls: [add(askedAt(request), 3, "hours")] }),
    (request) => ({ calls: [remind("Call mom", resultTime(request))] }),
    "Set.",
  );
  const [callMom = 0] = stamps(await ask("Remind me to call mom in 3 hours"));
  expect(Math.round((callMom - Date.now()) / 600_000)).toBe(18);

  claude.script(
    { calls: [call("get_current_datetime", {})] },
    { calls: [add("2030-03-19", -42, "days")] },
    results,
  );
  expect(await ask("What's 42 days before next Tuesday?")).toMatch(/2030-02-05.*Tuesday/);

  claude.script(
    { calls: ["2050-01-02", "2050-01-08", "2050-02-01"].map((day) => remind(`On ${day}`, `${day}T09:00`)) },
    "All set.",
  );
  expect(stamps(await ask("Schedule 3 reminders: 1 day, 1 week, 1 month"))).toHaveLength(3);

  claude.script({ calls: [remind("站会", "2050-01-01T09:00", "weekdays")] }, "好的。");
  const weekdays = await ask("每个工作日早上九点提醒我站会");
  expect(weekdays).toMatch(/已设置提醒：站会.*每周一至周五/);
  expect(stamps(weekdays)).toEqual([3, 3, 4, 5].map((day) => Date.parse(`2050-01-0${day}T09:00+08:00`)));

  const three = [
    call("get_weather", { city: "上海" }),
    call("calculate", { expression: "15 * 8 + 6" }),
    call("search_knowledge", { query: "LangGraph 是什么" }),
  ];
  claude.script({ calls: three }, results);
  expect(await ask("上海天气怎样？另外 15 * 8 + 6 等于多少？再帮我搜索一下 LangGraph 是什么。")).toMatch(
    /上海[\s\S]*126[\s\S]*LangGraph[\s\S]*open-meteo\.com/,
  );

  const reminder = await discord.waitFor(() =>
    discord.botMessages().find(({ content }) => content.includes("Reminder: tea")),
  );
  expect(reminder.pings).toEqual([discord.user.id]);
  const list = await discord.command("reminders");
  expect(JSON.stringify(list, ["messages", "content"])).toContain("Call mom");
});
