// A forum takes no commands, so it is set from one of its posts. `scope` says which of the two is meant.

import type { Place } from "../../base/place.js";
import type { OptionSpec } from "../../platforms/command.js";
import type { Bot } from "../bot.js";
import type { Call } from "./command.js";
import { choicesOf, option } from "./options.js";
import { SCOPE } from "./scope-texts.js";

export const SCOPE_OPTION: OptionSpec = option(SCOPE, "scope", ["范围", "範圍"], {
  choices: choicesOf(SCOPE, (texts) => texts.choices),
});

export interface Scope {
  /** Whose setting it is. */
  place: Place;

  /** In a forum's post: what a reply says of how far a change reaches. */
  note: string | undefined;
}

/** A string says why the command is refused. */
export function scopeOf(
  { place, options, locale }: Pick<Call, "place" | "options" | "locale">,
  { platform }: Pick<Bot, "platform">,
): Scope | string {
  const texts = SCOPE[locale];
  const forum = platform.forumOf?.(place);
  if (options.scope !== "forum") return { place, note: forum && texts.forPost };
  return forum ? { place: forum, note: texts.forForum } : texts.noForum;
}
