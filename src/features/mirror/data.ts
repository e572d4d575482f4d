import type { Place } from "../../base/place.js";
import { messageKey } from "../../base/place.js";
import { DAY, HOUR } from "../../base/time/clock.js";
import { isoTime } from "../../base/time/iso.js";
import type { FeatureData } from "../../conversation/feature.js";
import type { Tables } from "../../store/store.js";
import type { Erasure } from "../../turn/erasure.js";
import { CODE_LASTS_MS } from "./codes.js";
import { leave } from "./membership.js";
import { MirroredMessages } from "./messages-table.js";
import { tellOfGap } from "./notices.js";
import type { Mirror } from "./table.js";
import { keyOf, Mirrors } from "./table.js";

/** How long the text of a posted message is kept, that of one that still waits, and the ids of both. */
const KEPT_MS = { posted: HOUR, waiting: DAY, ids: 30 * DAY };

export const mirrorData: FeatureData = {
  async erase(erasure, tables, now): Promise<boolean> {
    const hasFound = await eraseMessages(erasure, tables, now);
    return (await tables.of(MirroredMessages).eraseAnswers()) || hasFound;
  },

  async export(member, tables): Promise<Record<string, unknown>> {
    const rows = await tables.of(MirroredMessages).writtenBy(member);
    const mirroredMessages = rows.map(({ message, source, target, sentAt, content, copies }) => ({
      message,
      from: source,
      to: target,
      sentAt: isoTime(sentAt),
      isBotAnswer: content?.isAnswer,
      name: content?.author?.member.name,
      avatar: content?.author?.avatar,
      text: content?.text,
      translation: content?.isTranslated ? content.shown : undefined,
      files: content?.files.map(({ name }) => name),
      copies: Object.values(copies).map(({ id }) => id),
    }));
    return { mirroredMessages };
  },

  async move(from, to, tables): Promise<void> {
    await tables.of(Mirrors).move(from, to);
    await tables.of(MirroredMessages).move(from, to);
  },

  tidy({ store, config, now }): Promise<void> {
    const ago = (ms: number): number => Math.floor(now() - Math.min(ms, config.RETENTION_DAYS * DAY));
    return store.transaction(async (tables) => {
      const messages = tables.of(MirroredMessages);
      for (const target of await messages.targetsWaitingSince(ago(KEPT_MS.waiting)))
        await tellOfGap(tables, target, now(), now());
      await tables.of(Mirrors).deleteOffersBefore(now() - CODE_LASTS_MS);
      await messages.deleteBefore(ago(KEPT_MS.ids));
      await messages.eraseBefore(ago(KEPT_MS.posted), ago(KEPT_MS.waiting));
    });
  },
};

async function eraseMessages(erasure: Erasure, tables: Tables, now: number): Promise<boolean> {
  const messages = tables.of(MirroredMessages);
  switch (erasure.kind) {
    case "member":
      return messages.eraseOf(erasure.member);
    case "messages":
      return messages.markDeleted(erasure.ids.map((id) => messageKey(erasure.place, id)));
    case "place":
      return leaveAllIn(erasure.place, tables, now);
    default:
      return false;
  }
}

/** The copies stay, as they are the other channels' history. */
async function leaveAllIn(deleted: Place, tables: Tables, now: number): Promise<boolean> {
  const isGone = ({ here: { place } }: Mirror): boolean =>
    place.platform === deleted.platform && [place.channel, place.parents[0]].includes(deleted.channel);
  const gone = (await tables.of(Mirrors).list()).filter(isGone);
  for (const { here } of gone) await leave(tables, keyOf(here), "closed", now);
  return gone.length > 0;
}
