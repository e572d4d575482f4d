import { formatDollars } from "../../base/text/figures.js";
import { isOperator } from "../../conversation/access.js";
import { type Answer, type Command, commandText } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { Amounts } from "../../store/tables/ledger.js";

export const usage: Command = {
  name: "usage",
  description: commandText((texts) => texts.usage.command),
  options: [],
  usuallyPrivate: true,
  async run({ place, member, may, locale, timeZone }, { budget, platform, config }): Promise<Answer> {
    const texts = COMMANDS[locale].usage;
    const spent = await budget.spentToday(place, member);
    const amount = (scope: keyof Amounts): string =>
      Number.isFinite(budget.caps[scope])
        ? texts.of(formatDollars(spent[scope]), formatDollars(budget.caps[scope]))
        : texts.uncapped(formatDollars(spent[scope]));
    const operator = isOperator(config, member);
    const lines = [
      texts.own(amount("member")),
      place.server !== undefined && (may.manageServer || operator) && texts.server(amount("server")),
      operator && texts.total(amount("total")),
      texts.resets(platform.formatTime(budget.resetsAt(), timeZone, locale)),
    ];
    return { text: lines.filter(Boolean).join("\n") };
  },
};
