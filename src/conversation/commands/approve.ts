import { inEveryLocale } from "../../base/locale/catalogue.js";
import { CHAT } from "../texts.js";
import type { Answer, Command } from "./command.js";

export const approve: Command = {
  name: "approve",
  description: inEveryLocale(CHAT, (texts) => texts.approval.approve),
  options: [],
  atOnce: true,
  usuallyPrivate: true,
  async run({ place, member, options, locale }, { approvals }): Promise<Answer> {
    const outcome = approvals.decide(options.id ?? "", place, member, options.deny ? "denied" : "approved");
    return { text: CHAT[locale].approval[outcome] };
  },
};
