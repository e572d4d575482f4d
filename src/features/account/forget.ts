import { memberKey } from "../../base/place.js";
import { type Answer, type Command, commandText } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { erase } from "../../memory/erase.js";

export const forget: Command = {
  name: "forget",
  description: commandText((texts) => texts.forget.command),
  options: [],
  usuallyPrivate: true,
  async run({ place, member, locale }, { store, queue, now }): Promise<Answer> {
    const key = memberKey(place, member);
    // Turns first, so that none of them is left to set a reminder afterwards.
    const turns = await erase(store, { member: key }, now());
    queue.interrupt(turns, "erased");
    await store.transaction(async ({ reminders, members }) => {
      await reminders.deleteAllOf(key);
      await members.delete(key);
    });
    await store.database.scrub();
    return { text: COMMANDS[locale].forget.done(turns.length) };
  },
};
