import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { erase } from "../../memory/erase.js";
import { ACCOUNT } from "./texts.js";

export const forget: Command = {
  name: "forget",
  description: inEveryLocale(ACCOUNT, (texts) => texts.forget.command),
  options: [],
  usuallyPrivate: true,
  async run({ place, member, locale }, { store, queue, now, forget }): Promise<Answer> {
    const key = memberKey(place, member);
    // Turns first, so that none of them is left to store anything afterwards.
    const turns = await erase(store, { member: key }, now());
    queue.interrupt(turns, "erased");
    await store.transaction(async (tables) => {
      await forget(key, tables);
      await tables.members.delete(key);
    });
    await store.database.scrub();
    return { text: ACCOUNT[locale].forget.done(turns.length) };
  },
};
