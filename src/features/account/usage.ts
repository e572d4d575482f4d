import { inEveryLocale } from "../../base/locale/catalogue.js";
import { formatDollars } from "../../base/text/figures.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Amounts } from "../../store/tables/ledger.js";
import { ACCOUNT } from "./texts.js";

export const usage: Command = {
  name: "usage",
  description: inEveryLocale(ACCOUNT, (texts) => texts.usage.command),
  options: [],
  usuallyPrivate: true,
  async run({ place, member, may, isOperator, locale, timeZone }, { budget, platform }): Promise<Answer> {
    const texts = ACCOUNT[locale].usage;
    const spent = await budget.spentToday(place, member);
    const amount = (scope: keyof Amounts): string =>
      Number.isFinite(budget.caps[scope])
        ? texts.of(formatDollars(spent[scope]), formatDollars(budget.caps[scope]))
        : texts.uncapped(formatDollars(spent[scope]));
    const lines = [
      texts.own(amount("member")),
      place.server !== undefined && may.manageServer && texts.server(amount("server")),
      isOperator && texts.total(amount("total")),
      texts.resets(platform.formatTime(budget.resetsAt(), timeZone, locale)),
    ];
    return { text: lines.filter(Boolean).join("\n") };
  },
};
