import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { STOP } from "./texts.js";

const command: Command = {
  name: "stop",
  typedAs: { "zh-CN": "停止", "zh-TW": "停止" },
  description: inEveryLocale(STOP, (texts) => texts.command),
  options: [],
  atOnce: true,
  isImpersonal: true,
  async run({ place, member, may, locale }, { store, queue }): Promise<Answer> {
    // A moderator stops other people's turns only when none of their own is running.
    let stopped = await store.transaction(({ turns }) => turns.requestStop(place, memberKey(place, member)));
    if (stopped.length === 0 && may.manageMessages) {
      stopped = await store.transaction(({ turns }) => turns.requestStop(place, undefined));
    }
    queue.interrupt(stopped, "stopped");
    return { text: STOP[locale][stopped.length > 0 ? "done" : "idle"] };
  },
};

export const stop: Feature = {
  name: "stop",
  commands: [command],
};
