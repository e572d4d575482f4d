import type { RecordedRequest } from "../support/model-server/types.js";
import { heading, type Setting } from "./setting.js";

const result = ({ toolResults }: RecordedRequest, index = 0) => toolResults[index]?.content ?? "";

/** Tools and memory, in the terminal. */
export async function showTools({ claude, liaobot }: Setting) {
  /** Each line is a new run of `liaobot chat`, so what the bot remembers has come from its database. */
  async function say(line: string) {
    console.log(`\n> ${line}\n`);
    process.stdout.write(await liaobot(["chat"], `${line}\n`));
  }

  await heading("Beyond the help desk: tools and memory, in `liaobot chat`", "答疑台之外：工具和记忆");
  console.log("The costs shown are what Claude would charge. 显示的费用按 Claude 的价格计算。");
  await say("/trace compact");

  claude.script(
    {
      calls: [
        { name: "calculate", input: { expression: "15 * 8 + 6" } },
        { name: "calculate", input: { expression: "（1.5万＋300）×12" } },
      ],
    },
    (request) => `15 * 8 + 6 = ${result(request)}；一年的工资是 ${result(request, 1).split(" ")[0]} 元。`,
  );
  await say("15 * 8 + 6 等于多少？另外，月薪 1.5 万加 300 元补贴，一年是多少？");

  claude.script(
    {
      calls: [
        {
          name: "add_duration_to_datetime",
          input: { datetime_str: "2050-01-01T09:00", duration: 177, unit: "days" },
        },
      ],
    },
    (request) => ({
      calls: [
        {
          name: "set_reminder",
          input: { reminder_text: "Doctor's appointment", remind_at_iso: result(request).split(" ")[0] },
        },
      ],
    }),
    "Done. I will remind you that morning.",
  );
  await say("Set a reminder for my doctor's appointment, 177 days after Jan 1st, 2050");
  await say("/history");
}
