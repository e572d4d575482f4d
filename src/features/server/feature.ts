import { inEveryLocale } from "../../base/locale/catalogue.js";
import { formatDollars } from "../../base/text/figures.js";
import { lines, paragraphs, plain } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import { recordAct } from "../../conversation/commands/acts.js";
import { type Answer, type Call, type Command, requireManager } from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import type { Feature } from "../../conversation/feature.js";
import { offeredToolNames } from "../../conversation/run/turn-agent.js";
import { PoliciesTable, type Policy } from "../../store/tables/policies.js";
import { changesOf, listTools, OPTIONS, type Option, reservedForQuestion } from "./changes.js";
import { SERVER } from "./texts.js";

const PERSONA_SHOWN = 600;

const SETTINGS = [
  option(SERVER, "persona", ["人设", "人設"]),
  option(SERVER, "admins", ["管理员", "管理員"], { namesRole: true }),
  option(SERVER, "member_budget", ["成员额度", "成員額度"]),
  option(SERVER, "tools_off", ["停用工具", "停用工具"]),
];

const command: Command = {
  name: "server",
  typedAs: { "zh-CN": "服务器", "zh-TW": "伺服器" },
  description: inEveryLocale(SERVER, (texts) => texts.command),
  options: [
    ...SETTINGS,
    // A role is picked from a list, which has no entry for none.
    option(SERVER, "clear", ["清除", "清除"], {
      choices: SETTINGS.map(({ name, typedAs }) => ({ value: name, label: { en: name, ...typedAs } })),
    }),
  ],
  shownTo: "manager",
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    const server = requireManager(call);
    const texts = SERVER[call.locale];
    const changes = changesOf(call, bot);
    if (Object.keys(changes).length === 0)
      return { text: paragraphs(describe(bot.access.policies.known(call.place), call, bot), texts.howTo) };

    const policy = await save(server, changes, call, bot).finally(() => bot.access.policies.reload());
    return {
      text: paragraphs(
        texts.saved,
        describe(policy, call, bot),
        changes.memberBudget !== undefined && aboutBudget(changes.memberBudget, call, bot),
        changes.admins && texts.aboutAdmins,
      ),
    };
  },
};

function aboutBudget(amount: number, call: Call, bot: Bot): string {
  const texts = SERVER[call.locale];
  const reserved = reservedForQuestion(call, bot);
  return lines([amount < reserved && texts.answersNobody, texts.aboutBudget(formatDollars(reserved))]);
}

/** Each setting that changes is an act of its own, with the new value for its reason. */
function save(server: string, changes: Policy, call: Call, { store, now }: Bot): Promise<Policy> {
  return store.transaction(async (tables) => {
    const before = await tables.of(PoliciesTable).get(server);
    const after = { ...before, ...changes };
    await tables.of(PoliciesTable).put(server, after);
    const [old, next] = [valuesOf(before), valuesOf(after)];
    for (const name of OPTIONS.filter((one) => old[one] !== next[one]))
      await recordAct(
        tables,
        { ...call, options: { reason: next[name] ?? "" } },
        { kind: `set_${name}`, at: now() },
      );
    return after;
  });
}

function valuesOf({ persona, admins, memberBudget, toolsOff }: Policy): Record<Option, string | undefined> {
  return {
    persona,
    admins: admins && (admins.name ? `${admins.name} (${admins.id})` : admins.id),
    member_budget: memberBudget === undefined ? undefined : formatDollars(memberBudget),
    tools_off: toolsOff?.join(", "),
  };
}

function describe({ persona, admins, memberBudget, toolsOff }: Policy, call: Call, bot: Bot): string {
  const texts = SERVER[call.locale];
  const usual = bot.config.USER_DAILY_USD;
  const ofOperator = Number.isFinite(usual) ? texts.ofOperator(formatDollars(usual)) : texts.uncapped;
  return lines([
    texts.persona(persona ? plain(persona, PERSONA_SHOWN) : texts.none),
    // A mention shows the role's present name.
    bot.platform.rolesOf && texts.admins(admins ? `<@&${admins.id}>` : texts.none),
    // The operator may have lowered theirs since.
    texts.memberBudget(
      memberBudget !== undefined && memberBudget <= usual ? formatDollars(memberBudget) : ofOperator,
    ),
    texts.toolsOff(listTools(toolsOff ?? []) || texts.none),
    texts.toolsOn(listTools(offeredToolNames(bot, call.place, call.member)) || texts.none),
  ]);
}

export const server: Feature = { name: "server", commands: [command] };
