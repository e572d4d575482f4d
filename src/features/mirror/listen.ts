// What happens in a mirrored channel, stored as work to be done.

import { conversationKey, memberKey, type Place } from "../../base/place.js";
import { head, wellFormed } from "../../base/text/clip.js";
import { lines, quoted } from "../../base/text/markdown.js";
import { withoutOpenSpoiler } from "../../base/text/marks.js";
import { DAY, MINUTE, SECOND } from "../../base/time/clock.js";
import { turnIdOf } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import type { Edited, Incoming } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import type { Content } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { notify } from "./notices.js";
import type { Pairs } from "./pairs.js";
import type { Mirror } from "./table.js";
import { Mirrors } from "./table.js";

const BACKLOG = { inAll: 200, perMember: 40, noticeEveryMs: 10 * MINUTE };
/** Twice what a member can type, for forwards. */
const MAX_LENGTH = 8000;
const MAX_FILES = 10;

export async function takeMessage(bot: Bot, pairs: Pairs, message: Incoming): Promise<void> {
  const mirror = await pairs.of(message.place);
  // Some platforms give times in whole seconds, which would put a message just after the pairing before it.
  if (!mirror || (message.backlog && message.sentAt < mirror.since - (mirror.since % SECOND))) return;
  const content = contentOf(message, mirror);
  if (!content.text && content.files.length === 0) return;
  await ifStillPaired(bot, pairs, mirror, message, async (tables, current) => {
    const messages = tables.of(MirroredMessages);
    const id = turnIdOf(message);
    if (await messages.get(id)) return;
    const fits = await hasRoom(tables, current, message);
    await messages.add(id, current.there.place, content, message.sentAt);
    if (fits) return;
    // Its id stays, so that it does not cross out of order when the history is next read.
    await messages.leaveOut(id);
    await tellOfOverflow(bot, tables, current);
  });
}

export async function takeEdit(bot: Bot, pairs: Pairs, message: Edited): Promise<void> {
  // Pinning an old message also reports it as changed.
  if (message.editedAt === undefined || bot.now() - message.editedAt > DAY) return;
  const mirror = await pairs.of(message.place);
  if (!mirror) return;
  const content = contentOf(message, mirror);
  await ifStillPaired(bot, pairs, mirror, message, async (tables, current) => {
    const messages = tables.of(MirroredMessages);
    const known = await messages.get(turnIdOf(message));
    if (!known || known.state === "deleted" || content.text === known.content?.text) return;
    // What was left out or withdrawn would now cross out of order.
    if (known.state === "done" && Object.keys(known.copies).length === 0 && known.triedAt === undefined)
      return;
    if (conversationKey(known.destination) !== conversationKey(current.there.place)) return;
    // The edit of an album comes with one of its files.
    const files = known.content?.files ?? content.files;
    if (known.state !== "done" || (await hasRoom(tables, current, message)))
      await messages.revise(known.id, { ...content, files }, bot.now());
    else await tellOfOverflow(bot, tables, current);
  });
}

/**
 * Stores a message that may cross. The pair is read again in the transaction, as the one in memory may have
 * ended or moved a moment ago. The message is then judged anew.
 */
async function ifStillPaired(
  bot: Bot,
  pairs: Pairs,
  mirror: Mirror,
  message: Incoming,
  store: (tables: Tables, mirror: Mirror) => Promise<void>,
): Promise<void> {
  const conversation = conversationKey(message.place);
  const isAllowed =
    (await mayCross(bot, mirror.there.place, message)) &&
    !(message.backlog && (await wasRefused(bot, mirror, message)));
  const changed = await bot.store.transaction(
    async (tables) => {
      const [current] = await tables.of(Mirrors).list(conversation);
      if (current?.since !== mirror.since) return current;
      if (isAllowed) await store(tables, current);
      return undefined;
    },
    { conversation },
  );
  if (!changed) return pairs.wake();
  await bot.access.standings.reload();
  await ifStillPaired(bot, pairs, changed, message, store);
}

/** A mirror is no way round a block in the other server, nor into a channel that the operator has closed. */
export async function mayCross(
  { access }: Bot,
  to: Place,
  { place, member }: Pick<Incoming, "place" | "member">,
): Promise<boolean> {
  if (!(await access.isOpen(to)) || (await access.of(place, member)) !== "allowed") return false;
  return to.platform !== place.platform || !(await access.isBlockedByName(to, member.id));
}

/** What `mayCross` would have refused when it was written stays out. */
async function wasRefused(
  { access }: Bot,
  { there }: Mirror,
  { place, member, sentAt }: Incoming,
): Promise<boolean> {
  if (await access.wasRefused(place, member.id, sentAt)) return true;
  return there.place.platform === place.platform && access.wasRefused(there.place, member.id, sentAt);
}

/** With its forwards, but neither what it replies to nor the previews of its links. */
function contentOf({ place, member, text, files, quotes, repliesTo }: Incoming, { there }: Mirror): Content {
  const forwards = quotes.filter(({ id, isPreview }) => id === undefined && !isPreview);
  const passedOn = forwards.map((forward) => quoted(forward.text));
  const whole = lines([text, ...passedOn]);
  return {
    author: { place, member },
    locale: there.locale,
    text: wellFormed(whole.length > MAX_LENGTH ? `${withoutOpenSpoiler(head(whole, MAX_LENGTH))}…` : whole),
    files: [...files, ...forwards.flatMap((forward) => forward.files)]
      // A sticker's text says more than its still picture.
      .filter(({ name }) => name !== "sticker")
      .slice(0, MAX_FILES)
      .map(({ name, ref, size }) => ({ name, ref, size })),
    repliesTo: repliesTo?.id,
  };
}

async function hasRoom(tables: Tables, { there }: Mirror, { place, member }: Incoming): Promise<boolean> {
  const { all, own } = await tables
    .of(MirroredMessages)
    .backlog(conversationKey(there.place), memberKey(place, member));
  return all < BACKLOG.inAll && own < BACKLOG.perMember;
}

async function tellOfOverflow({ now }: Bot, tables: Tables, { here, there }: Mirror): Promise<void> {
  const period = Math.floor(now() / BACKLOG.noticeEveryMs);
  await notify(tables, here, `full:${period}`, (texts) => texts.full, now());
  await notify(tables, there, `gap:${period}`, (texts) => texts.gap, now());
}
