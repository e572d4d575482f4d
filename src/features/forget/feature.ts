import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { FORGET } from "./texts.js";

const command: Command = {
  name: "forget",
  typedAs: { "zh-CN": "忘记我", "zh-TW": "忘記我" },
  description: inEveryLocale(FORGET, (texts) => texts.command),
  options: [],
  atOnce: true,
  openToAll: true,
  spareRequests: 10,
  isImpersonal: true,
  async run({ place, member, locale }, { eraser }): Promise<Answer> {
    const turns = await eraser.erase({ kind: "member", member: memberKey(place, member) });
    return { text: FORGET[locale].done(turns) };
  },
};

export const forget: Feature = {
  name: "forget",
  commands: [command],
};
