// The side that posts. It goes by stored rows alone, as another process may have heard the message.

import { sleep } from "../../base/flow/async.js";
import { messageKey } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import { SECOND } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import { faultOf } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import type { Outgoing } from "../../platforms/message.js";
import { withoutNotation } from "../../platforms/notation.js";
import { Copier, Outdated } from "./copier.js";
import { lineFor } from "./files.js";
import { CarriedFiles } from "./files-table.js";
import { mayCross } from "./listen.js";
import { leave } from "./membership.js";
import type { Content, MirroredMessage } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { notify } from "./notices.js";
import type { Order } from "./order.js";
import { SIGNATURE_LENGTH } from "./signature.js";
import { keyOf, Mirrors } from "./table.js";
import { MIRROR } from "./texts.js";

const MAX_PARTS = 20;
/** A group that is getting a new id is unreachable for a moment. */
const SECOND_TRY_AFTER_MS = 2 * SECOND;

/** Brings the first in a channel's line up to date there. False if none is ready. Rejects if it is to be tried again. */
export async function postNext(bot: Bot, target: string, order: Order): Promise<boolean> {
  const { stopping: signal } = bot;
  const messages = bot.store.of(MirroredMessages);
  const attempt = async (): Promise<boolean> => {
    const next = order.next(await messages.lineTo(target));
    const first = next && (await messages.get(next.id));
    if (!first || first.state === "waiting") return next !== undefined;
    await post(bot, first, signal).catch(async (error: unknown) => {
      if (faultOf(error) === "needs_trigger") await bot.outbox.awaitMessage(first.destination, signal);
      else if (!(error instanceof Outdated)) throw error;
    });
    return true;
  };
  const ifUnreachable =
    (next: () => Promise<boolean>) =>
    (error: unknown): Promise<boolean> =>
      faultOf(error) === "unreachable" ? next() : Promise.reject(error);
  return attempt()
    .catch(ifUnreachable(() => sleep(SECOND_TRY_AFTER_MS, signal).then(attempt)))
    .catch(ifUnreachable(() => giveUp(bot, target)));
}

async function post(bot: Bot, mirrored: MirroredMessage, signal: AbortSignal): Promise<void> {
  const messages = bot.store.of(MirroredMessages);
  const { state, content, destination: place } = mirrored;
  const copier = new Copier(bot, mirrored, signal);
  if (mirrored.revision > 0) await copier.deleteUnrecorded();
  if (state === "deleted") await copier.deleteWhere(() => true);
  else if (content) {
    const { author } = content;
    if (await (author ? mayCross(bot, place, author) : bot.access.isOpen(place)))
      await postContent(bot, copier, mirrored, content);
  }
  await messages.markDone(mirrored);
  if (content?.carried?.length) await bot.store.of(CarriedFiles).sweep();
}

async function postContent(
  bot: Bot,
  copier: Copier,
  mirrored: MirroredMessage,
  content: Content,
): Promise<void> {
  const texts = MIRROR[content.locale];
  const asWritten = { ...content, isTranslated: false };
  const put = (part: string, message: Outgoing, ifRefused: string): Promise<void> =>
    copier
      .put(part, part.startsWith("text:") ? content : asWritten, message)
      .catch(async (error: unknown) => {
        if (faultOf(error) !== "blocked") throw error;
        await copier.put(part, asWritten, { text: ifRefused }).catch((err: unknown) => {
          if (faultOf(err) !== "blocked") throw err;
          bot.log.warn({ message: mirrored.id, err }, "a mirrored message was refused");
        });
      });

  let replyTo = await counterpartOf(bot, content, mirrored);
  const shown = readableHere(bot, content);
  const parts = shown
    ? splitMarkdown(shown, bot.platform.limits.messageLength - SIGNATURE_LENGTH, MAX_PARTS)
    : [];
  const { author, carried = [] } = content;
  const occasion = `${mirrored.id}:${mirrored.revision}`;
  if (author && !(await bot.quota.take(author, occasion, parts.length + carried.length))) {
    // A copy that cannot follow an edit would go on showing words that were taken back.
    await copier.deleteWhere(() => true);
    return tellOfQuota(bot, mirrored);
  }
  for (const [index, text] of parts.entries()) {
    await put(`text:${index}`, { text, replyTo }, texts.refused);
    replyTo = undefined;
  }
  await copier.deleteWhere((part) => part.startsWith("text:") && Number(part.slice(5)) >= parts.length);

  for (const ordinal of carried) {
    const part = `file:${ordinal}`;
    if (mirrored.copies[part]) continue;
    const file = content.files[ordinal] ?? { name: "file", ref: "" };
    const name = bot.hooks.censor(file.name);
    const bytes = await bot.store.of(CarriedFiles).get(mirrored.id, ordinal);
    const notCarried = lineFor({ ...file, name }, content);
    const message = bytes
      ? { text: `📎 ${code(name, 60)}`, attachment: { name, bytes } }
      : { text: notCarried };
    await put(part, { ...message, replyTo }, notCarried);
    replyTo = undefined;
  }
}

/** Both channels hear of it once a day, as each notice is itself a request. */
async function tellOfQuota({ store, budget, now }: Bot, { source, target }: MirroredMessage): Promise<void> {
  const [mirror] = await store.of(Mirrors).list(target);
  const from = mirror?.others.find((side) => keyOf(side) === source);
  if (!mirror || !from) return;
  const day = budget.resetsAt();
  await notify(store, from, `over quota:${day}`, (texts) => texts.overQuota, now());
  await notify(store, mirror.here, `quota gap:${day}`, (texts) => texts.quotaGap, now());
}

function readableHere({ platform, config }: Bot, { author, shown = "", locale }: Content): string {
  if (author?.place.platform === platform.name) return shown;
  return withoutNotation(shown, (epochMs) => platform.formatTime(epochMs, config.TIMEZONE, locale));
}

/** What a reply answers in the channel that it goes to: the original if that is there, or else its copy. */
async function counterpartOf(
  { store }: Bot,
  { author, repliesTo }: Content,
  { source, target, destination }: MirroredMessage,
): Promise<string | undefined> {
  if (!author || repliesTo === undefined) return undefined;
  const messages = store.of(MirroredMessages);
  let rows = await messages.of([messageKey(author.place, repliesTo)]);
  if (rows.length === 0) {
    const origins = await messages.originsOf(source, [repliesTo]);
    rows = await messages.of(origins.map(([, { message }]) => message));
  }
  if (rows[0]?.source === target) return rows[0].message.slice(messageKey(destination, "").length);
  return Object.values(rows.find((row) => row.target === target)?.copies ?? {})[0]?.id;
}

/** Translations that nobody can read are not worth paying for. */
async function giveUp({ store, log, now }: Bot, target: string): Promise<boolean> {
  log.warn(
    { conversation: target },
    "a mirrored channel is deleted or closed to the bot, so it leaves its group",
  );
  await store.transaction(async (tables) => {
    const messages = tables.of(MirroredMessages);
    const [first] = await messages.getAll((await messages.lineTo(target)).slice(0, 1).map(({ id }) => id));
    if (first) await messages.markDone(first);
    await leave(tables, target, "closed", now());
  });
  await store.database.scrub();
  return true;
}
