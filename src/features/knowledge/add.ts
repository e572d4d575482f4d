// What a manager adds in chat. It belongs to their server.

import { randomUUID } from "node:crypto";
import { MEBIBYTE } from "../../base/bytes.js";
import { conversationKey, memberKey, serverKey } from "../../base/place.js";
import { clip, oneLine, wellFormed } from "../../base/text/clip.js";
import { code, lines, paragraphs } from "../../base/text/markdown.js";
import { shortId } from "../../base/text/short-id.js";
import type { Bot } from "../../conversation/bot.js";
import { FILE_LIMITS } from "../../conversation/chat/attachments.js";
import { OMISSIONS } from "../../conversation/chat/omission-texts.js";
import { recordAct } from "../../conversation/commands/acts.js";
import type { Call } from "../../conversation/commands/command.js";
import { listPages } from "../../files/problem.js";
import { REASONS } from "../../knowledge/documents/reason-texts.js";
import { reaches } from "../../knowledge/scope.js";
import {
  type Addressed,
  hasTokenInQuery,
  isSameAddress,
  nameFor,
  readAddress,
} from "../../knowledge/sources/address.js";
import { describeReason } from "../../knowledge/sources/describe.js";
import {
  MAX_DOCUMENT_BYTES,
  MAX_NAME_LENGTH,
  MAX_SOURCES,
  SERVER_LIMITS,
} from "../../knowledge/sources/limits.js";
import { PROBLEMS } from "../../knowledge/sources/problem-texts.js";
import type { FileRef } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import { storedForm } from "../../store/tables/documents.js";
import { newRevision, newState, type Source, withSyncAsked } from "../../store/tables/sources.js";
import { describeScope, reportOnSync } from "./report.js";
import { KNOWLEDGE } from "./texts.js";

export async function addAddress(
  call: Call,
  bot: Bot,
  typed: string,
  visible: readonly Source[],
): Promise<string> {
  const texts = KNOWLEDGE[call.locale];
  const draft = readAddress(typed);
  if (!draft) return paragraphs(texts.badAddress, texts.howTo);
  if (draft.login || hasTokenInQuery(draft)) return texts.noLogin;
  const source = await bot.store.transaction(async (tables) => {
    const placed = await sourceFor(tables, call, bot, draft, visible);
    if (typeof placed !== "string") await tables.sources.put(withSyncAsked(placed));
    return placed;
  });
  return typeof source === "string" ? source : reportOnSync([source.id], call, bot);
}

export async function addFiles(
  call: Call,
  bot: Bot,
  files: readonly FileRef[],
  visible: readonly Source[],
): Promise<string> {
  const texts = KNOWLEDGE[call.locale];
  if (files.length > FILE_LIMITS.count) return texts.tooManyFiles(FILE_LIMITS.count);
  const reports: string[] = [];
  for (const file of files) reports.push(await addFile(call, bot, file, visible));
  await bot.knowledge.refresh();
  await bot.knowledge.warmUp(call.place);
  return lines(reports);
}

async function addFile(call: Call, bot: Bot, file: FileRef, visible: readonly Source[]): Promise<string> {
  const { locale, place, member } = call;
  const texts = KNOWLEDGE[locale];
  const path = clip(oneLine(wellFormed(file.name)).replaceAll("/", "_"), 200);
  const shown = code(path, MAX_NAME_LENGTH);
  const { isListed } = await import("../../knowledge/sources/tree.js");
  if (!isListed(path)) return texts.notAdded(shown, texts.mayHoldKeys);
  const { readAttached } = await import("../../knowledge/sources/attached.js");
  const read = await bot.attachmentReader.withBytes(
    file,
    memberKey(place, member),
    bot.stopping,
    async (bytes) =>
      typeof bytes === "string" ? OMISSIONS[locale].why[bytes] : readAttached(path, bytes, bot.stopping),
  );
  if (typeof read === "string") return texts.notAdded(shown, read);
  if (!("text" in read)) return texts.notAdded(shown, describeReason(read.reason, locale));
  const document = storedForm(path, "", read);
  if (document.bytes > MAX_DOCUMENT_BYTES)
    return texts.notAdded(shown, describeReason(REASONS.too_long, locale));

  return bot.store.transaction(async (tables) => {
    const source = await sourceFor(tables, call, bot, { kind: "file", address: path }, visible);
    if (typeof source === "string") return source;
    const taken = await tables.documents.bytesOfServer(source.server ?? "", source.id);
    if (taken + document.bytes > SERVER_LIMITS.textBytes)
      return texts.notAdded(
        shown,
        PROBLEMS[locale].too_much_text(String(SERVER_LIMITS.textBytes / MEBIBYTE)),
      );
    const state = { ...newState(), syncedAt: bot.now(), contents: newRevision(), documents: 1 };
    await tables.sources.put({ ...source, state });
    await tables.documents.put(source.id, [document]);
    const report = texts[source.state.documents > 0 ? "replacedFile" : "addedFile"];
    return lines([
      report(code(source.name, MAX_NAME_LENGTH), describeScope(source, call)),
      read.unreadPages && texts.unreadPages(listPages(read.unreadPages)),
    ]);
  });
}

/**
 * The source that a draft is or becomes, or why there is none.
 * @param visible the sources that may be named in the reply
 */
async function sourceFor(
  tables: Tables,
  call: Call,
  { platform, now }: Bot,
  draft: Addressed,
  visible: readonly Source[],
): Promise<Source | string> {
  const texts = KNOWLEDGE[call.locale];
  const { kind, address, branch, include = [] } = draft;
  const server = serverKey(call.place);
  // A forum takes no commands, so it is named from one of its posts.
  const addedIn = platform.forumOf?.(call.place) ?? call.place;
  const only = call.options.here === "on" ? [conversationKey(addedIn)] : [];
  const all = await tables.sources.all();
  const own = all.filter((source) => source.server === server);
  const alike = own.filter(
    (one) => isSameAddress(one, draft) && `${one.branch} ${one.include}` === `${branch} ${include}`,
  );
  // Adding it again can keep it to this channel, but never opens it to the server.
  const keptHere =
    alike.find((source) => source.only.includes(conversationKey(addedIn))) ??
    alike.find((source) => only.length === 0 && source.only.length > 0 && reaches(source, call.place));
  const open = alike.find((source) => source.only.length === 0);
  const elsewhere = alike.find(({ id }) => visible.some((one) => one.id === id));
  if (!keptHere && !open && elsewhere && only.length === 0)
    return texts.keptElsewhere(code(elsewhere.name, MAX_NAME_LENGTH));
  if (!keptHere && !open && (own.length >= MAX_SOURCES.server || all.length >= MAX_SOURCES.inAll))
    return texts.tooMany(MAX_SOURCES.server);
  await recordAct(tables, call, { kind: "add_source", at: now() });
  if (keptHere) return keptHere;
  if (open) return { ...open, only, addedIn };
  const name = nameFor(
    draft,
    own.map((source) => source.name),
  );
  const id = shortId(randomUUID(), 12);
  return { id, server, name, kind, address, branch, include, exclude: [], only, addedIn, state: newState() };
}
