import type { Origin, Place } from "../../base/place.js";
import { DAY } from "../../base/time/clock.js";
import type { Quote } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import { sourceOf } from "../../turn/quotes.js";
import type { Bot, Services } from "../bot.js";
import { isAuthorBlocked } from "./copies.js";

/** Someone's words, heard by the bot or read from the platform. */
export type Words = Quote & { roles?: string[]; heardAt?: number };

/** Leaves out what those wrote who may not use the bot here, or were blocked at the time. Roles are looked up only if a list names any. */
export async function fromAllowed<Some extends Words>(
  { access, platform }: Pick<Bot, "access" | "platform">,
  place: Place,
  messages: readonly Some[],
  signal: AbortSignal,
): Promise<Some[]> {
  const allowed = new Set<string | undefined>();
  const authors = new Map(
    messages.filter(({ isOwn, origin }) => !isOwn && !origin).map((message) => [message.authorId, message]),
  );
  for (const [id = "", { author, roles }] of authors) {
    const told = { place, member: { id, name: author, roles: roles ?? [] } };
    const { member } = roles ? told : await access.refresh(platform, told, signal);
    if ((await access.of(place, member)) === "allowed") allowed.add(id);
  }
  // What the bot heard itself was judged as it came.
  const fetched = messages.filter(({ isOwn, heardAt }) => !isOwn && heardAt === undefined);
  const wasBlocked = await access.blocklist.historyOf(
    place,
    fetched.map(({ authorId = "" }) => authorId),
  );
  const blockedCopies = new Set<Origin>();
  for (const { origin } of messages)
    if (origin && (await isAuthorBlocked(access, place, origin))) blockedCopies.add(origin);
  return messages.filter(({ authorId = "", isOwn, origin, sentAt = 0, editedAt = sentAt }) =>
    origin ? !blockedCopies.has(origin) : isOwn || (allowed.has(authorId) && !wasBlocked(authorId, editedAt)),
  );
}

/** Leaves out what is deleted, and what came before its author's `/forget`, the channel's `/reset` or the end of retention. */
export async function notErased<Some extends Words>(
  { config, now }: Pick<Services, "config" | "now">,
  { erasures }: Pick<Tables, "erasures">,
  place: Place,
  messages: readonly Some[],
): Promise<Some[]> {
  if (messages.length === 0) return [];
  const marks = await erasures.marksOn(
    place,
    messages.map((message) => sourceOf(place, message)),
  );
  const oldest = now() - config.RETENTION_DAYS * DAY;
  return messages.filter((message) => {
    const { sentAt = now(), heardAt = sentAt } = message;
    const source = sourceOf(place, message);
    // A copy may have been on its way during its author's `/forget`. A fast clock may date its original after it.
    const isForgotten = Math.min(source.sentAt ?? heardAt, heardAt) <= marks.forgottenUntil(source);
    return !marks.isDeleted(source) && !isForgotten && heardAt > marks.resetUntil(source) && sentAt >= oldest;
  });
}
