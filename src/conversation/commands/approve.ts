import { inEveryLocale } from "../../base/locale/catalogue.js";
import { readShortId } from "../../base/text/short-id.js";
import { CHAT } from "../texts.js";
import type { Answer, Command } from "./command.js";

function deciding(name: "approve" | "deny", typedAs: Command["typedAs"]): Command {
  const description = inEveryLocale(CHAT, (texts) => texts.approval[name]);
  return {
    name,
    typedAs,
    description,
    options: [{ name: "id", description }],
    atOnce: true,
    isImpersonal: true,
    async run({ place, member, options, locale }, { approvals }): Promise<Answer> {
      const texts = CHAT[locale].approval;
      const id = readShortId(options.id ?? "");
      if (!id) return { text: texts.needsId };
      const decision = name === "deny" ? "denied" : "approved";
      return { text: texts[approvals.decide(id, place, member, decision)] };
    },
  };
}

export const approve: Command = deciding("approve", { "zh-CN": "批准", "zh-TW": "核准" });
export const deny: Command = deciding("deny", { "zh-CN": "拒绝", "zh-TW": "拒絕" });
