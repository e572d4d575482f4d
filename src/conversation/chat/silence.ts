// How the model says that it has nothing to say.

import { element } from "../../agent/framing.js";
import type { Window } from "../../memory/memory.js";
import type { Message } from "../../models/messages.js";
import type { KindRules, Request, Result } from "../../turn/turn.js";

const MARK = "[silent]";

const UNASKED = `This message does not mention you. If it is meant for someone else or calls for no answer, reply with ${MARK} alone, and nothing is posted.`;
const SCHEDULED = `The member is not here: this is a job that they scheduled earlier, and it is due. Do it now, ask nothing back, and write only what is to be posted. If there is nothing to report, reply with ${MARK} alone, and nothing is posted.`;
const ASKED = "This message is addressed to you. Answer it.";

/** It follows the request and is never stored, so the cached prompt is the same with and without it. */
export function noticeOnSilence(
  { mayBeSilent }: Request,
  { isUnattended }: KindRules,
  { turns }: Window,
): Message[] {
  // A model that sees its earlier silences tends to go on with them.
  if (!mayBeSilent && !turns.some(({ turn }) => turn.ending === "silent")) return [];
  const text = element("notice", {}, isUnattended ? SCHEDULED : mayBeSilent ? UNASKED : ASKED);
  return [{ role: "user", content: [{ type: "text", text }], isPassing: true }];
}

/** Without the emphasis or code marks that models put around it. */
function bare(text: string): string {
  return text.replace(/^[\s*_`]+/, "").toLowerCase();
}

/** Whether a draft may still turn out to be the mark, and so must not be shown. */
export function mayBecomeSilence(draft: string): boolean {
  return MARK.startsWith(bare(draft).slice(0, MARK.length));
}

/** The mark, or no text at all, ends a turn in silence. Where an answer is owed, either is an empty answer. */
export function heedingSilence(result: Result, isAllowed: boolean): Result {
  const isMarked = bare(result.text).startsWith(MARK);
  // A turn that was cut short cannot know that there is nothing to say, so its notice stays.
  if (isMarked && result.ending !== "answered") return { ...result, text: "" };
  if (!isMarked && result.ending !== "empty") return result;
  if (isAllowed) return { ...result, ending: "silent", text: "" };
  return isMarked ? { ...result, ending: "empty", text: "" } : result;
}
