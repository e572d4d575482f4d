// A reply carries someone else's words. What becomes of those, or of their author, counts until the turn runs.

import type { Attachment } from "../../files/attachment.js";
import { isAmong, type StoredQuote, withoutQuote } from "../../turn/quotes.js";
import type { Request } from "../../turn/turn.js";
import type { Work } from "../run/kind.js";
import { isAuthorBlocked } from "./copies.js";
import { OMISSIONS } from "./omission-texts.js";

const DENIED_QUOTE: StoredQuote = {
  author: "(left out)",
  text: "[Left out, as its author may not use the bot here.]",
};

/** Takes out the quotes that are erased or whose authors are denied, and returns the files that remain. */
export async function vetQuotes(work: Work, files: Attachment[]): Promise<Attachment[]> {
  const { bot, journal } = work;
  const { id, request: asked } = journal.turn;
  let request = await bot.store.recentContexts.requestOf(journal.turn);
  for (const [index, quote] of request.quotes.entries()) {
    if (await isDenied(work, quote)) request = withoutQuote(request, index, DENIED_QUOTE);
  }
  if (request === asked) return files;

  const gone = asked.files.filter((file) => !request.files.includes(file)).map(({ name }) => name);
  const kept = files.filter((file) => !isAmong(gone, file));
  if (kept.length < files.length)
    await bot.store.transaction(({ attachments }) => attachments.replace(id, kept));
  await journal.save({ request });
  return kept;
}

export function quoteNotices({ quotes, locale }: Request): string[] {
  return quotes.some(({ text }) => text === DENIED_QUOTE.text) ? [OMISSIONS[locale].quoteDenied] : [];
}

async function isDenied({ bot, journal, signal }: Work, quote: StoredQuote): Promise<boolean> {
  const { access, platform } = bot;
  const { place, member: asker } = journal.turn.request;
  const { author: name, authorId: id, isByNoMember, isByBot } = quote;
  if (quote.origin) return isAuthorBlocked(access, place, quote.origin);
  if (id === undefined || id === asker.id || isByNoMember) return false;
  // An allow list names people, and is not meant to hide a feed or an alert from them.
  if (isByBot) return access.isBlockedByName(place, id);
  const author = await access.refresh(platform, { place, member: { id, name, roles: [] } }, signal);
  return (await access.of(author.place, author.member)) !== "allowed";
}
