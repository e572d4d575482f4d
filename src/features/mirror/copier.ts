import { conversationKey } from "../../base/place.js";
import type { Bot } from "../../conversation/bot.js";
import { faultOf } from "../../delivery/outbox.js";
import type { Outgoing } from "../../platforms/message.js";
import type { SendKey } from "../../platforms/platform.js";
import { mayCross } from "./listen.js";
import type { Content, Copies, MirroredMessage } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { aliasOf, isSigned, signed, untranslatedMark } from "./signature.js";

type Copy = Copies[string];

/** The message changed while its copy waited for room in the channel. */
export class Outdated extends Error {}

/** Sends, edits and deletes the parts of one message's copy, and stores each step. */
export class Copier {
  readonly #copies: Copies;
  #triedAt: number | undefined;

  constructor(
    private readonly bot: Bot,
    private readonly mirrored: MirroredMessage,
    private readonly signal: AbortSignal,
  ) {
    this.#copies = { ...mirrored.copies };
    this.#triedAt = mirrored.triedAt;
  }

  async put(part: string, content: Content, message: Outgoing): Promise<void> {
    const copy = this.#copies[part];
    if (!copy) {
      this.#copies[part] = await this.#send(part, content, message);
      await this.#save();
    } else if (this.mirrored.revision > 0) await this.#edit(copy, content, message);
  }

  async deleteWhere(isUnwanted: (part: string) => boolean): Promise<void> {
    for (const [part, copy] of Object.entries(this.#copies)) {
      if (!isUnwanted(part)) continue;
      await this.bot.outbox.delete(this.mirrored.destination, copy);
      delete this.#copies[part];
      await this.#save();
    }
  }

  /**
   * For a message that has changed since a send whose outcome is unknown. Copies are posted one at a time, so
   * any since then that no row knows of is that one.
   */
  async deleteUnrecorded(): Promise<void> {
    const { platform, outbox, store } = this.bot;
    const { destination: place } = this.mirrored;
    if (this.#triedAt === undefined || !platform.sentSince) return;
    const sent = await platform.sentSince(place, this.#triedAt);
    const copies = sent.filter(({ text, isAliased }) => isAliased || isSigned(text));
    const ids = copies.map(({ id }) => id);
    const known = new Map(await store.of(MirroredMessages).originsOf(conversationKey(place), ids));
    const unrecorded = copies.findLast(({ id }) => !known.has(id));
    if (unrecorded) await outbox.delete(place, unrecorded);
    await this.#save();
  }

  async #send(part: string, content: Content, message: Outgoing): Promise<Copy> {
    const { platform, outbox, store, now } = this.bot;
    const { id, revision, destination: place } = this.mirrored;
    const doubts = await this.#doubts();
    const triedAt = this.#triedAt ?? now();
    // A copy that `deleteUnrecorded` has deleted must not pass for this one.
    const attempt = revision > 0 && platform.sentSince ? `:${triedAt}` : "";
    const once: SendKey = { key: `${id}:mirror:${part}${attempt}`, ...doubts };
    if (this.#triedAt === undefined) await store.of(MirroredMessages).markTried(id, triedAt);

    const { author, isAnswer } = content;
    const asAuthor = { ...once, place, message: { ...message, avatar: author?.avatar } };
    const aliased = author && !isAnswer && (await outbox.putAs(aliasOf(content), asAuthor));
    if (aliased) return { id: aliased, isAliased: true, isNamedAsMirrored: !content.isTranslated };
    await this.#awaitRoom(content);
    const text = author ? signed(content, message.text) : message.text;
    const onFileSent = (fileId: string): void => {
      this.#copies[`${part}:apart`] = { id: fileId, isAliased: false };
    };
    return {
      id: await outbox.put({
        ...once,
        place,
        message: { ...message, text },
        locale: content.locale,
        onFileSent,
      }),
      isAliased: false,
    };
  }

  /** A copy that a moderator has deleted stays deleted, so this never sends anew. */
  async #edit(
    { id, isAliased, isNamedAsMirrored }: Copy,
    content: Content,
    message: Outgoing,
  ): Promise<void> {
    const { outbox, log } = this.bot;
    const { destination: place } = this.mirrored;
    try {
      if (isAliased) {
        const mark = untranslatedMark(content);
        const needsMark = !isNamedAsMirrored && !content.isTranslated && !message.text.includes(mark);
        const text = needsMark ? `${message.text}\n${mark}` : message.text;
        return await outbox.correct(place, { id, isAliased }, { ...message, text });
      }
      await this.#awaitRoom(content);
      await outbox.correct(place, { id }, { text: signed(content, message.text) }, content.locale);
    } catch (err) {
      if (faultOf(err) !== "message_gone" && faultOf(err) !== "unreachable") throw err;
      log.info({ copy: id, err }, "a mirrored message can no longer be edited");
    }
  }

  /** After an attempt whose outcome is unknown: since when to look for it, and which look-alikes are not it. */
  async #doubts(): Promise<Omit<SendKey, "key">> {
    if (this.#triedAt === undefined) return {};
    const earlier = await this.bot.store
      .of(MirroredMessages)
      .lastCopied(conversationKey(this.mirrored.destination));
    const copies = [this.#copies, ...earlier.map((other) => other.copies)].flatMap((one) =>
      Object.values(one),
    );
    return { maybeSentSince: this.#triedAt, otherIds: copies.map(({ id }) => id) };
  }

  async #awaitRoom({ author }: Content): Promise<void> {
    const { id, revision, destination: place } = this.mirrored;
    await this.bot.outbox.pace.awaitRelay(place, this.signal);
    const isCurrent = (await this.bot.store.of(MirroredMessages).get(id))?.revision === revision;
    if (!isCurrent || (author && !(await mayCross(this.bot, place, author)))) throw new Outdated();
  }

  /** Only the write is repeated while the database is down, as not every platform can absorb a repeated send. */
  async #save(): Promise<void> {
    const { store } = this.bot;
    await store.untilStored(
      () => store.of(MirroredMessages).saveCopies(this.mirrored.id, this.#copies),
      this.signal,
    );
    this.#triedAt = undefined;
  }
}
