import type { Driver } from "../driver.js";
import { adapter, server } from "./harness.js";

export async function feishuDriver(): Promise<Driver> {
  const feishu = await server();
  const messages = () => feishu.botMessages(feishu.group);
  return {
    platform: adapter(feishu).platform,
    say: (text) => feishu.ask(text),
    task: (goal) => feishu.ask(`/task ${goal}`),
    press: (label) => feishu.press(messages().at(-1), label),
    shown: () => messages().map(({ text, file }) => file?.data.toString() ?? text),
    pings: () => messages().flatMap(({ pings }) => pings),
  };
}
