// What is stored of one member. A turn also holds other people's words: quotes, recent messages, a thread's
// title and what tools have read. So each field is picked by name, and none is copied whole.

import { exchangesOf } from "../agent/step.js";
import { conversationKey, serverKey } from "../base/place.js";
import { isoTime } from "../base/time/iso.js";
import type { Tables } from "../store/store.js";
import { MemberData } from "../store/tables/member-data.js";
import { isAmong } from "../turn/quotes.js";
import type { Turn } from "../turn/turn.js";
import { lastUseKey } from "./access/memberships.js";

/** All but their exchanges. `member` is `platform:id`. */
export async function exportRecords(member: string, tables: Tables): Promise<Record<string, unknown>> {
  const data = tables.of(MemberData);
  return {
    settings: await tables.members.get(member),
    lastServer: await tables.cache.get(lastUseKey(member)),
    spending: (await data.spending(member)).map(({ day, amount }) => ({ day, dollars: amount })),
    // The reason is the moderator's words.
    blocks: (await data.blocks(member)).map(({ server, created_at, ends_at }) => ({
      server,
      from: isoTime(created_at),
      until: ends_at === null ? null : isoTime(ends_at),
    })),
    actsAsModerator: (await data.acts(member)).map(({ created_at, ...act }) => ({
      at: isoTime(created_at),
      ...act,
    })),
    messagesKeptAsContext: await data.borrowed(member),
  };
}

/** One at a time, as each may have large files. */
export async function* exportExchanges(member: string, tables: Tables): AsyncGenerator<object> {
  for await (const turn of tables.of(MemberData).turns(member)) {
    const { place, member: author, text, timeZone } = turn.request;
    yield {
      id: turn.id,
      kind: turn.kind,
      at: isoTime(turn.createdAt),
      server: serverKey(place),
      conversation: conversationKey(place),
      name: author.name,
      timeZone,
      text,
      files: await ownFiles(turn, tables),
      ...(isAboutOthers(turn)
        ? { answerLeftOut: "It is about other people's messages." }
        : { answer: turn.reply?.text }),
    };
  }
}

/** Such an answer is often a translation or a summary of their words. */
function isAboutOthers({ request, steps }: Turn): boolean {
  const quotesOthers = request.quotes.some(
    ({ authorId, isByBot, origin }) => origin !== undefined || (!isByBot && authorId !== request.member.id),
  );
  return quotesOthers || steps.flatMap(exchangesOf).some(({ result }) => result?.borrowed);
}

/** Stored files go by name alone, so one whose name another person's file shares is given without its content. */
async function ownFiles({ id, request }: Turn, { attachments, recentContexts }: Tables): Promise<object[]> {
  const own = request.files.filter(({ isQuoted }) => !isQuoted);
  if (own.length === 0) return [];
  const context = (await recentContexts.of([id])).get(id) ?? [];
  const ofOthers = [
    ...request.files.flatMap(({ name, isQuoted }) => (isQuoted ? name : [])),
    ...request.quotes.flatMap(({ files = [] }) => files),
    ...context.flatMap((entry) => (entry.kind === "place" ? [] : entry.files)),
  ];
  const stored = ((await attachments.get(id)) ?? []).filter((file) => !isAmong(ofOthers, file));
  return own.map(({ name, heard }) => ({
    name,
    heard,
    contents: stored.filter((file) => isAmong([name], file)),
  }));
}
