// `npm run demo`: the real bot and its real tools, with a scripted stand-in in place of the model.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startAnthropicServer } from "./support/anthropic-server.js";
import type { RecordedRequest } from "./support/model-server/types.js";
import { run } from "./support/program.js";

const claude = await startAnthropicServer();
const cwd = mkdtempSync(join(tmpdir(), "liaobot-demo-"));
const env = {
  ANTHROPIC_API_KEY: claude.apiKey,
  ANTHROPIC_BASE_URL: claude.url,
  TIMEZONE: "Asia/Shanghai",
};

/** Each line is a new run of `liaobot chat`, so what the bot remembers has come from its database. */
async function say(line: string) {
  console.log(`\n> ${line}\n`);
  const { code, stdout, stderr } = await run(["chat"], { cwd, env, input: `${line}\n` });
  if (code !== 0) throw new Error(stderr);
  process.stdout.write(stdout);
}

const result = ({ toolResults }: RecordedRequest, index = 0) => toolResults[index]?.content ?? "";

try {
  console.log("The model in this demo is scripted: no AI is called, and no key is needed.");
  console.log("The bot, its memory and its tools are real. The costs shown are what Claude would charge.");
  console.log("本演示中的模型按脚本回答，不调用任何 AI，也不需要密钥；机器人、记忆和工具都是真实运行的。");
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
  if (claude.violations.length > 0) throw new Error(claude.violations.join("\n"));
} finally {
  await claude.close();
  rmSync(cwd, { recursive: true, force: true });
}
