import type { Driver } from "../driver.js";
import { adapter, server } from "./harness.js";

export async function qqDriver(): Promise<Driver> {
  const qq = await server();
  return {
    platform: adapter(qq).platform,
    say: (text) => qq.ask(text),
    task: (goal) => qq.ask(`/task ${goal}`),
    shown: () => qq.botMessages().map(({ text, file }) => file?.bytes.toString() ?? text),
    pings: () => qq.botMessages().flatMap(({ pings }) => pings),
  };
}
