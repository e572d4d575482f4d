import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey } from "../../base/place.js";
import { settingsIn } from "../../conversation/channel-settings.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { erase } from "../../memory/erase.js";
import { traceModeSchema } from "../../turn/turn.js";
import { history } from "./history.js";
import { CONTROLS } from "./texts.js";

const reset: Command = {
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

const stop: Command = {
  name: "stop",
  description: inEveryLocale(CONTROLS, (texts) => texts.stop.command),
  options: [],
  atOnce: true,
  usuallyPrivate: true,
  async run({ place, member, may, locale }, { store, queue }): Promise<Answer> {
    // A moderator stops other people's turns only when none of their own is running.
    let stopped = await store.transaction(({ turns }) => turns.requestStop(place, memberKey(place, member)));
    if (stopped.length === 0 && may.manageMessages) {
      stopped = await store.transaction(({ turns }) => turns.requestStop(place, undefined));
    }
    queue.interrupt(stopped, "stopped");
    return { text: CONTROLS[locale].stop[stopped.length > 0 ? "done" : "idle"] };
  },
};

export const trace: Command = {
  name: "trace",
  description: inEveryLocale(CONTROLS, (texts) => texts.trace.command),
  options: [
    {
      name: "mode",
      description: inEveryLocale(CONTROLS, (texts) => texts.trace.option),
      choices: traceModeSchema.options.map((value) => ({
        value,
        label: inEveryLocale(CONTROLS, (texts) => texts.trace.modes[value]),
      })),
    },
  ],
  usuallyPrivate: false,
  async run({ place, options, locale }, { store }): Promise<Answer> {
    const mode = await store.transaction(async (tables) => {
      const toggled = (await settingsIn(tables, place)).trace === "off" ? "compact" : "off";
      const trace = traceModeSchema.parse(options.mode ?? toggled);
      await tables.channels.update(conversationKey(place), { trace });
      return trace;
    });
    const texts = CONTROLS[locale].trace;
    return { text: texts.done(texts.modes[mode]) };
  },
};

export const controls: Feature = { commands: [reset, history, trace, stop] };
