import { adapter, server } from "./harness.js";

export async function feishuDriver() {
  const feishu = await server();
  const messages = () => feishu.botMessages(feishu.group);
  return {
    platform: adapter(feishu).platform,
    say: (text: string) => feishu.ask(text),
    task: (goal: string) => feishu.ask(`/task ${goal}`),
    press: (label: string) => feishu.press(messages().at(-1), label),
    shown: () => messages().map(({ text, file }) => file?.data.toString() ?? text),
    pings: () => messages().flatMap(({ pings }) => pings),
  };
}
