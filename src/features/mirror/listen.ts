// What happens in a mirrored channel, stored as work to be done.

import { isDeepStrictEqual } from "node:util";
import { conversationKey, memberKey, type Place } from "../../base/place.js";
import { head, wellFormed } from "../../base/text/clip.js";
import { lines, quoted } from "../../base/text/markdown.js";
import { withoutOpenSpoiler } from "../../base/text/marks.js";
import { DAY, MINUTE, SECOND } from "../../base/time/clock.js";
import { turnIdOf } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import type { Incoming } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import type { Groups } from "./groups.js";
import type { Author, Content } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { notify } from "./notices.js";
import { type JoinedSide, keyOf, type Mirror, Mirrors, type Side } from "./table.js";

const BACKLOG = { inAll: 200, perMember: 40, noticeEveryMs: 10 * MINUTE };
/** Twice what a member can type, for forwards. */
const MAX_LENGTH = 8000;
const MAX_FILES = 10;

/** A message before it is addressed to a channel. */
interface Draft {
  message: string;
  answer?: { turn: string; part: number };
  sentAt: number;
  content: Omit<Content, "locale"> & { author: Author };
}

export async function takeMessage(bot: Bot, groups: Groups, incoming: Incoming): Promise<void> {
  const mirror = await groups.of(incoming.place);
  if (!mirror) return;
  const { backlog, sentAt } = incoming;
  const draft = { message: turnIdOf(incoming), sentAt, content: contentOf(incoming) };
  if (!draft.content.text && draft.content.files.length === 0) return;
  // Some platforms give times in whole seconds, which would put a message just after the joining before it.
  const wasIn = ({ since }: JoinedSide): boolean => !backlog || sentAt >= since - (since % SECOND);
  await withTargets(bot, groups, mirror, incoming, async (tables, here, targets) => {
    // One that comes again does not go to a channel that has joined since.
    if (!wasIn(here) || (await tables.of(MirroredMessages).of([draft.message])).length > 0) return;
    for (const there of targets.filter(wasIn)) await enqueue(tables, here, there, draft, bot.now());
  });
}

/** Puts a message in line for one channel. Call it in a transaction. */
export async function enqueue(
  tables: Tables,
  here: Side,
  there: Side,
  { message, answer, sentAt, content }: Draft,
  now: number,
): Promise<void> {
  const messages = tables.of(MirroredMessages);
  const id = `${answer ? `${answer.turn}:${answer.part}` : message}>${keyOf(there)}`;
  if (answer && (await messages.get(id))) return;
  const fits = await hasRoom(tables, there, content.author);
  const original = { message, turn: answer?.turn };
  await messages.add(id, there.place, { ...content, locale: there.locale }, sentAt, original);
  if (fits) return;
  // Its id stays, so that it does not cross out of order when the history is next read.
  await messages.leaveOut(id);
  await tellOfOverflow(tables, here, there, now);
}

export async function takeEdit(bot: Bot, groups: Groups, message: Incoming): Promise<void> {
  // Pinning an old message also reports it as changed.
  if (message.editedAt === undefined || bot.now() - message.editedAt > DAY) return;
  const mirror = await groups.of(message.place);
  if (!mirror) return;
  const content = contentOf(message);
  await withTargets(bot, groups, mirror, message, async (tables, here, targets) => {
    const messages = tables.of(MirroredMessages);
    for (const known of await messages.of([turnIdOf(message)])) {
      const there = targets.find((side) => keyOf(side) === known.target);
      if (!there || known.state === "deleted" || content.text === known.content?.text) continue;
      // What was left out or withdrawn would now cross out of order.
      if (known.state === "done" && Object.keys(known.copies).length === 0 && known.triedAt === undefined)
        continue;
      // The edit of an album comes with one of its files.
      const files = known.content?.files ?? content.files;
      if (known.state !== "done" || (await hasRoom(tables, there, message)))
        await messages.revise(known.id, { ...content, files, locale: there.locale }, bot.now());
      else await tellOfOverflow(tables, here, there, bot.now());
    }
  });
}

/**
 * Runs `store` with the channels that a message may cross to. The group is read again in the transaction, as
 * the one in memory may have changed a moment ago. The message is then judged anew.
 */
async function withTargets(
  bot: Bot,
  groups: Groups,
  mirror: Mirror,
  message: Incoming,
  store: (tables: Tables, here: JoinedSide, targets: JoinedSide[]) => Promise<void>,
): Promise<void> {
  const conversation = conversationKey(message.place);
  const targets: JoinedSide[] = [];
  for (const there of mirror.others) {
    const isAllowed =
      (await mayCross(bot, there.place, message)) &&
      !(message.backlog && (await wasRefused(bot, there.place, message)));
    if (isAllowed) targets.push(there);
  }
  const changed = await bot.store.transaction(
    async (tables) => {
      const [current] = await tables.of(Mirrors).list(conversation);
      if (!isDeepStrictEqual(current, mirror)) return current;
      await store(tables, mirror.here, targets);
      return undefined;
    },
    { conversation },
  );
  if (!changed) return groups.wake();
  await bot.access.standings.reload();
  await withTargets(bot, groups, changed, message, store);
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
async function wasRefused({ access }: Bot, to: Place, message: Incoming): Promise<boolean> {
  const { place, member, sentAt, editedAt = sentAt } = message;
  if (await access.wasRefused(place, member.id, editedAt)) return true;
  return to.platform === place.platform && access.wasRefused(to, member.id, editedAt);
}

/** With its forwards, but neither what it replies to nor the previews of its links. */
function contentOf({ place, member, avatar, text, files, quotes, repliesTo }: Incoming): Draft["content"] {
  const forwards = quotes.filter(({ id, isPreview }) => id === undefined && !isPreview);
  const passedOn = forwards.map((forward) => quoted(forward.text));
  const whole = lines([text, ...passedOn]);
  return {
    author: { place, member, avatar },
    text: wellFormed(whole.length > MAX_LENGTH ? `${withoutOpenSpoiler(head(whole, MAX_LENGTH))}…` : whole),
    files: [...files, ...forwards.flatMap((forward) => forward.files)]
      // A sticker's text says more than its still picture.
      .filter(({ name }) => name !== "sticker")
      .slice(0, MAX_FILES)
      .map(({ name, ref, size }) => ({ name, ref, size })),
    repliesTo: repliesTo?.id,
  };
}

async function hasRoom(tables: Tables, there: Side, { place, member }: Author): Promise<boolean> {
  const { all, own } = await tables.of(MirroredMessages).backlog(keyOf(there), memberKey(place, member));
  return all < BACKLOG.inAll && own < BACKLOG.perMember;
}

async function tellOfOverflow(tables: Tables, here: Side, there: Side, now: number): Promise<void> {
  const period = Math.floor(now / BACKLOG.noticeEveryMs);
  await notify(tables, here, `full:${period}`, (texts) => texts.full, now);
  await notify(tables, there, `gap:${period}`, (texts) => texts.gap, now);
}
