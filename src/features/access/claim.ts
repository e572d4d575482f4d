import { Throttle } from "../../base/flow/throttle.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import type { Clock } from "../../base/time/clock.js";
import { MINUTE } from "../../base/time/clock.js";
import { titleOfPlatform } from "../../config/platform-names.js";
import type { Bot } from "../../conversation/bot.js";
import { recordAct } from "../../conversation/commands/acts.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import type { Platform } from "../../platforms/platform.js";
import { consoleTexts } from "./console-texts.js";
import { CLAIM } from "./texts.js";

const GUESSES = { count: 5, ms: 10 * MINUTE };

/** Elsewhere the service itself says who owns the bot. */
function takesClaims({ owners }: Platform): boolean {
  return owners === undefined;
}

/** Prints a new code, unless the platform has an operator. Only whoever runs the bot can read its console. */
export function showClaimCode({ access, platform, announce }: Bot): void {
  const code = takesClaims(platform) ? access.operators.newClaimCode(platform.name) : undefined;
  if (code === undefined) return;
  const texts = consoleTexts();
  announce(texts.claim(titleOfPlatform(platform.name), `/claim ${code}`));
  if (platform.claimLink) announce(texts.orOpen(platform.claimLink(code)));
}

export function claimCommand(now: Clock): Command {
  const guesses = new Throttle(GUESSES.count, GUESSES.ms, now);
  return {
    name: "claim",
    typedAs: { "zh-CN": "认领", "zh-TW": "認領" },
    description: inEveryLocale(CLAIM, (texts) => texts.command),
    options: [option(CLAIM, "code", ["认领码", "認領碼"], { required: true })],
    openToAll: true,
    spareRequests: 10,
    isImpersonal: true,
    isOfferedOn: takesClaims,

    async run(call, bot): Promise<Answer> {
      const { place, member, options, locale } = call;
      const { operators } = bot.access;
      const texts = CLAIM[locale];
      if (call.isOperator) return { text: texts.already };
      if (!operators.awaitsClaim(place.platform)) return { text: texts.taken };
      if (call.isAnonymous) return { text: texts.anonymous };
      if (!options.code) return { text: texts.needsCode };
      if (!guesses.allows(memberKey(place, member))) return { text: texts.tooManyTries };
      if (!operators.isClaimCode(place.platform, options.code)) return { text: texts.badCode };
      if (!(await operators.claim(place.platform, member.id))) return { text: texts.taken };
      bot.log.info({ member: memberKey(place, member) }, "a member has claimed the bot, and is its operator");
      await recordAct(bot.store, call, { kind: "claim", at: bot.now() });
      return { text: texts.done };
    },
  };
}
