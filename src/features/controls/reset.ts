import { conversationKey, memberKey } from "../../base/place.js";
import { isOperator } from "../../conversation/access.js";
import { type Answer, type Command, commandText } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { erase } from "../../memory/erase.js";

export const reset: Command = {
  name: "reset",
  description: commandText((texts) => texts.reset.command),
  options: [],
  usuallyPrivate: false,
  async run({ place, member, may, locale }, { store, queue, config, now }): Promise<Answer> {
    const texts = COMMANDS[locale].reset;
    const conversation = conversationKey(place);
    const mayEraseOthers = may.manageMessages || isOperator(config, member);
    if (!mayEraseOthers && (await store.history.hasOtherSpeakers(conversation, memberKey(place, member)))) {
      return { text: texts.denied, private: true };
    }
    // Stored first and aborted second: whatever a running turn still writes finds its row closed.
    queue.interrupt(await erase(store, { conversation }, now()), "erased");
    await store.database.scrub();
    return { text: texts.done };
  },
};
