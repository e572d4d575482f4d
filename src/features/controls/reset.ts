import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey } from "../../base/place.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { erase } from "../../memory/erase.js";
import { CONTROLS } from "./texts.js";

export const reset: Command = {
  name: "reset",
  description: inEveryLocale(CONTROLS, (texts) => texts.reset.command),
  options: [],
  usuallyPrivate: false,
  async run({ place, member, may, locale }, { store, queue, now }): Promise<Answer> {
    const texts = CONTROLS[locale].reset;
    const conversation = conversationKey(place);
    if (
      !may.manageMessages &&
      (await store.history.hasOtherSpeakers(conversation, memberKey(place, member)))
    ) {
      return { text: texts.denied, private: true };
    }
    // Stored first and aborted second: whatever a running turn still writes finds its row closed.
    queue.interrupt(await erase(store, { conversation }, now()), "erased");
    await store.database.scrub();
    return { text: texts.done };
  },
};
