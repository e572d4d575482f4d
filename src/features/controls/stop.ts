import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { CONTROLS } from "./texts.js";

export const stop: Command = {
  name: "stop",
  description: inEveryLocale(CONTROLS, (texts) => texts.stop.command),
  options: [],
  usuallyPrivate: true,
  async run({ place, member, may, locale }, { store, queue }): Promise<Answer> {
    // A moderator stops other people's turns only when none of their own is running.
    let stopped = await store.turns.requestStop(place, memberKey(place, member));
    if (stopped.length === 0 && may.manageMessages) {
      stopped = await store.turns.requestStop(place, undefined);
    }
    queue.interrupt(stopped, "stopped");
    return { text: CONTROLS[locale].stop[stopped.length > 0 ? "done" : "idle"] };
  },
};
