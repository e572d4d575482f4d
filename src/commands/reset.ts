import { isOperator } from "../conversation/access.js";
import { COMMANDS } from "../i18n/commands.js";
import { erase } from "../memory/erase.js";
import { conversationKey, memberKey } from "../platforms/place.js";
import { type Answer, type Command, commandText } from "./command.js";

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
