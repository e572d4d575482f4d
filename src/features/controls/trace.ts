import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey, serverKey } from "../../base/place.js";
import type { Bot } from "../../conversation/bot.js";
import { settingsIn } from "../../conversation/channel-settings.js";
import { REASON_OPTION, recordAct } from "../../conversation/commands/acts.js";
import type { Answer, Call, Command } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { traceModeSchema } from "../../turn/turn.js";
import { CONTROLS } from "./texts.js";

export const trace: Command = {
  name: "trace",
  typedAs: { "zh-CN": "过程", "zh-TW": "過程" },
  description: inEveryLocale(CONTROLS, (texts) => texts.trace.command),
  options: [
    {
      name: "mode",
      typedAs: { "zh-CN": "模式", "zh-TW": "模式" },
      description: inEveryLocale(CONTROLS, (texts) => texts.trace.option),
      choices: traceModeSchema.options.map((value) => ({
        value,
        label: inEveryLocale(CONTROLS, (texts) => texts.trace.modes[value]),
      })),
    },
    {
      name: "who",
      typedAs: { "zh-CN": "权限", "zh-TW": "權限" },
      description: inEveryLocale(CONTROLS, (texts) => texts.trace.whoOption),
      choices: (["moderators", "everyone"] as const).map((value) => ({
        value,
        label: inEveryLocale(CONTROLS, (texts) => texts.trace.who[value]),
      })),
    },
    REASON_OPTION,
  ],
  usuallyPrivate: false,
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    if (call.options.who === undefined) return setMode(call, bot);
    const { place, may, options, locale } = call;
    const server = serverKey(place);
    if (server === undefined) return { text: COMMANDS[locale].serversOnly, private: true };
    if (!may.manageServer) return { text: COMMANDS[locale].managersOnly, private: true };

    const who = options.who === "moderators" ? "moderators" : "everyone";
    await bot.store.transaction(async (tables) => {
      await tables.servers.update(server, { traceIsRestricted: who === "moderators" });
      await recordAct(tables, call, {
        kind: who === "moderators" ? "restrict_trace" : "open_trace",
        at: bot.now(),
      });
    });
    const texts = CONTROLS[locale].trace;
    const kept = texts.keptTo(texts.who[who]);
    return { text: options.mode ? `${kept}\n${(await setMode(call, bot)).text}` : kept };
  },
};

async function setMode({ place, may, options, locale }: Call, { store }: Bot): Promise<Answer> {
  const server = serverKey(place);
  const isModerator = may.manageMessages || may.manageServer;
  if (server !== undefined && !isModerator && (await store.servers.get(server)).traceIsRestricted)
    return { text: COMMANDS[locale].moderatorsOnly, private: true };
  const mode = await store.transaction(async (tables) => {
    const toggled = (await settingsIn(tables, place)).trace === "off" ? "compact" : "off";
    const trace = traceModeSchema.parse(options.mode ?? toggled);
    await tables.channels.update(conversationKey(place), { trace });
    return trace;
  });
  const texts = CONTROLS[locale].trace;
  return { text: texts.done(texts.modes[mode]) };
}
