import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey, serverKey } from "../../base/place.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import { ownTraceIn, settingsFor, settingsIn } from "../../conversation/channel-settings.js";
import { REASON_OPTION, recordAct } from "../../conversation/commands/acts.js";
import { type Answer, type Call, type Command, requireManager } from "../../conversation/commands/command.js";
import { choicesOf, option } from "../../conversation/commands/options.js";
import { SCOPE_OPTION, type Scope, scopeOf } from "../../conversation/commands/scope.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { Feature } from "../../conversation/feature.js";
import type { Tables } from "../../store/store.js";
import type { TraceMode } from "../../turn/turn.js";
import { traceModeSchema } from "../../turn/turn.js";
import { TRACE } from "./texts.js";

/** Channels for each member. Past it, the setting that was made longest ago goes. */
const MAX_OWN_TRACES = 50;

const command: Command = {
  name: "trace",
  typedAs: { "zh-CN": "过程", "zh-TW": "過程" },
  description: inEveryLocale(TRACE, (texts) => texts.command),
  options: [
    option(TRACE, "mode", ["模式", "模式"], { choices: choicesOf(TRACE, (texts) => texts.modes) }),
    option(TRACE, "who", ["权限", "權限"], { choices: choicesOf(TRACE, (texts) => texts.who) }),
    REASON_OPTION,
    SCOPE_OPTION,
  ],
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    if (call.options.who === undefined) return setMode(call, bot);
    const { options, locale } = call;
    const server = requireManager(call);
    const who = options.who === "moderators" ? "moderators" : "everyone";
    await bot.store.transaction(async (tables) => {
      await tables.servers.update(server, { traceIsRestricted: who === "moderators" });
      await recordAct(tables, call, {
        kind: who === "moderators" ? "restrict_trace" : "open_trace",
        at: bot.now(),
      });
    });
    const texts = TRACE[locale];
    const kept = texts.keptTo(texts.who[who]);
    return { text: options.mode ? `${kept}\n${(await setMode(call, bot)).text}` : kept, private: false };
  },
};

async function setMode(given: Call, bot: Bot): Promise<Answer> {
  const { place, may, locale } = given;
  const server = serverKey(place);
  const isForChannel = server === undefined || may.manageMessages || may.manageServer;
  if (!isForChannel && (await bot.store.servers.get(server)).traceIsRestricted)
    return { text: COMMANDS[locale].moderatorsOnly };
  const scope = scopeOf(given, bot);
  if (typeof scope === "string") return { text: scope };
  return (isForChannel ? setForChannel : setForMember)({ ...given, place: scope.place }, bot, scope);
}

/** Without a mode, the command switches traces on or off. */
function modeOf({ options }: Call, present: TraceMode): TraceMode {
  return traceModeSchema.parse(options.mode ?? (present === "off" ? "compact" : "off"));
}

async function setForChannel(call: Call, bot: Bot, scope: Scope): Promise<Answer> {
  const { place, member, locale } = call;
  const mode = await bot.store.transaction(async (tables) => {
    const trace = modeOf(call, (await settingsFor(tables, call)).trace);
    await tables.channels.update(conversationKey(place), { trace });
    // One that they set before they became a moderator would otherwise outlast "off".
    if ((await ownTraceIn(tables, place, member)) !== "off") await keepOwn(tables, call, "off");
    return trace;
  });
  const texts = TRACE[locale];
  return { text: lines([texts.done(texts.modes[mode]), scope.note]), private: false };
}

async function setForMember(call: Call, bot: Bot, scope: Scope): Promise<Answer> {
  const { place, member, locale } = call;
  const [mode, channel] = await bot.store.transaction(async (tables) => {
    const trace = modeOf(call, await ownTraceIn(tables, place, member));
    await keepOwn(tables, call, trace);
    return [trace, (await settingsIn(tables, place)).trace];
  });
  const texts = TRACE[locale];
  const text = paragraphs(
    lines([texts.own(texts.modes[mode]), mode !== "off" && texts.seenByAll, scope.note]),
    channel !== "off" && texts.channelHas(texts.modes[channel]),
  );
  return { text, isImpersonal: false, isQuiet: true };
}

async function keepOwn({ members }: Tables, { place, member }: Call, mode: TraceMode): Promise<void> {
  const [key, here] = [memberKey(place, member), conversationKey(place)];
  const others = Object.entries((await members.get(key)).traces ?? {}).filter(
    ([channel]) => channel !== here,
  );
  await members.update(key, { traces: Object.fromEntries([...others, [here, mode]].slice(-MAX_OWN_TRACES)) });
}

export const trace: Feature = {
  name: "trace",
  commands: [command],
};
