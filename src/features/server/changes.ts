// Reads the options of `/server`. Each function gives what changes, or refuses the command.

import { wellFormed } from "../../base/text/clip.js";
import { formatDollars } from "../../base/text/figures.js";
import { code } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import { MAX_PERSONA_LENGTH } from "../../conversation/channel-settings.js";
import { type Call, meansUnset, refuse } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { chatSystemPrompt, offeredToolNames, searchesItself } from "../../conversation/run/turn-agent.js";
import { singleRequest } from "../../memory/prompt.js";
import type { Policy } from "../../store/tables/policies.js";
import { SERVER } from "./texts.js";

export const OPTIONS = ["persona", "admins", "member_budget", "tools_off"] as const;
export type Option = (typeof OPTIONS)[number];

const CLEARED: Record<Option, Policy> = {
  persona: { persona: undefined },
  admins: { admins: undefined },
  member_budget: { memberBudget: undefined },
  tools_off: { toolsOff: undefined },
};
/** Where the operator has set no cap. */
const MOST_BUDGET = 10_000;

/** All of them, or none. */
export function changesOf(call: Call, bot: Bot): Policy {
  const { options, isDelegate, locale } = call;
  // Otherwise a delegate could hand the server to anyone, or shut out the others.
  if (isDelegate && (options.admins !== undefined || options.clear === "admins"))
    refuse(SERVER[locale].notByDelegate);
  const changes: Policy = {};
  for (const name of OPTIONS) {
    const typed = options[name]?.trim();
    if (typed === undefined && options.clear !== name) continue;
    if (typed !== undefined && options.clear === name) refuse(SERVER[locale].setAndClear(code(name, 32)));
    Object.assign(changes, !typed || meansUnset(typed) ? CLEARED[name] : READERS[name](typed, call, bot));
  }
  // In a typed command, words that follow no option's name go to the first. A typo must not replace the persona.
  const isStray =
    call.line !== undefined && !(call.typedIn ? /persona|人设|人設/ : /persona/).test(call.line);
  return "persona" in changes && isStray && options.clear !== "persona"
    ? refuse(SERVER[locale].howTo)
    : changes;
}

const READERS: Record<Option, (typed: string, call: Call, bot: Bot) => Policy> = {
  persona: (typed, { locale }) =>
    typed.length > MAX_PERSONA_LENGTH
      ? refuse(COMMANDS[locale].longPersona(MAX_PERSONA_LENGTH))
      : { persona: wellFormed(typed) },

  admins(id, { place, role, locale }, { platform }): Policy {
    if (!platform.rolesOf) refuse(SERVER[locale].noRoles);
    if (id === place.server) refuse(SERVER[locale].notEveryone);
    return role?.id === id ? { admins: role } : refuse(SERVER[locale].pickRole);
  },

  member_budget(typed, call, bot): Policy {
    const most = Math.min(bot.config.USER_DAILY_USD, MOST_BUDGET);
    const [, amount] = /^\$?\s*(\d+\.?\d*|\.\d+)\s*(\$|usd|美元|美金)?$/i.exec(typed.normalize("NFKC")) ?? [];
    const memberBudget = Number(amount);
    if (memberBudget <= most) return { memberBudget };
    return refuse(SERVER[call.locale].badBudget(formatDollars(most)));
  },

  tools_off(typed, call, bot): Policy {
    // One that is off may be gone for now, as when its MCP server is down.
    const { toolsOff = [] } = bot.access.policies.known(call.place);
    const known = [...bot.hooks.toolNames(), ...toolsOff];
    const chosen = new Set<string>();
    for (const word of typed.normalize("NFKC").match(/[^\s,、;`]+/g) ?? []) {
      const name = known.find((one) => one === word) ?? known.find((one) => one === word.toLowerCase());
      if (!name) {
        // Only those that the caller is offered, as the operator may keep a tool to certain members or servers.
        const listed = listTools([...toolsOff, ...offeredToolNames(bot, call.place, call.member)]);
        refuse(SERVER[call.locale].unknownTool(code(word, 64), listed));
      }
      chosen.add(name);
    }
    return chosen.size > 0 ? { toolsOff: [...chosen].sort() } : refuse(SERVER[call.locale].howTo);
  },
};

/** About what a short question must find left in a budget, in whole cents. A budget below it would answer nobody. */
export function reservedForQuestion({ place, member }: Call, bot: Bot): number {
  const { config, hooks, models, access } = bot;
  const system = chatSystemPrompt(bot, access.policies.known(place).persona);
  const sized = singleRequest(
    system,
    JSON.stringify(hooks.toolsFor(place, member)),
    config.MAX_OUTPUT_TOKENS,
  );
  // A call that is short of budget gives up all of the model's own searches but one.
  const request = { ...sized.request, maxSearches: searchesItself(bot, place) ? 1 : 0 };
  return (Math.floor(models.worstCase({ ...sized, request }) * 100) + 1) / 100;
}

export function listTools(names: readonly string[]): string {
  return names.map((name) => code(name, 64)).join(", ");
}
