import { memberKey } from "../../base/place.js";
import { isOperator } from "../../conversation/access.js";
import { type Answer, type Command, commandText } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";

export const stop: Command = {
  name: "stop",
  description: commandText((texts) => texts.stop.command),
  options: [],
  usuallyPrivate: true,
  async run({ place, member, may, locale }, { store, queue, config }): Promise<Answer> {
    // A moderator stops other people's turns only when none of their own is running.
    let stopped = await store.turns.requestStop(place, memberKey(place, member));
    if (stopped.length === 0 && (may.manageMessages || isOperator(config, member))) {
      stopped = await store.turns.requestStop(place, undefined);
    }
    queue.interrupt(stopped, "stopped");
    return { text: COMMANDS[locale].stop[stopped.length > 0 ? "done" : "idle"] };
  },
};
