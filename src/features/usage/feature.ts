import { inEveryLocale } from "../../base/locale/catalogue.js";
import { formatDollars } from "../../base/text/figures.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import type { Amounts } from "../../store/tables/ledger.js";
import { USAGE } from "./texts.js";

/** To the cent, unless that would show as nothing. */
function formatSpent(amount: number): string {
  return formatDollars(amount < 0.01 ? amount : Math.round(amount * 100) / 100);
}

const command: Command = {
  name: "usage",
  typedAs: { "zh-CN": "用量", "zh-TW": "用量" },
  description: inEveryLocale(USAGE, (texts) => texts.command),
  options: [],
  async run(
    { place, member, may, isOperator, locale, timeZone },
    { budget, platform, access },
  ): Promise<Answer> {
    const texts = USAGE[locale];
    const spent = await budget.spentToday(place, member);
    const caps = budget.capsOf({ place, member });
    const amount = (scope: keyof Amounts): string =>
      Number.isFinite(caps[scope])
        ? texts.of(formatSpent(spent[scope]), formatDollars(caps[scope]))
        : texts.uncapped(formatSpent(spent[scope]));
    const lines = [
      texts.own(amount("member")),
      caps.member === access.policies.known(place).memberBudget && texts.setByServer,
      spent.relay > 0 && texts.relayed(formatSpent(spent.relay)),
      place.server !== undefined && may.manageServer && texts.server(amount("server")),
      isOperator && texts.total(amount("total")),
      texts.resets(platform.formatTime(budget.resetsAt(), timeZone, locale)),
    ];
    return { text: lines.filter(Boolean).join("\n") };
  },
};

export const usage: Feature = {
  name: "usage",
  commands: [command],
};
