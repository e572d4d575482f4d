import { isoTime } from "../../base/time/iso.js";
import type { FeatureData } from "../../conversation/feature.js";
import { LIMITS } from "./digest.js";
import { Drafts } from "./drafts-table.js";
import { endDigest } from "./lifecycle.js";
import { KeptMessages } from "./messages-table.js";
import { Digests } from "./table.js";

export const digestData: FeatureData = {
  async erase(erasure, tables): Promise<boolean> {
    if (erasure.kind === "turns") return false;
    const found = await Promise.all([
      tables.of(KeptMessages).erase(erasure),
      tables.of(Drafts).erase(erasure),
    ]);
    if (erasure.kind === "place") {
      for (const { place } of await tables.of(Digests).inServerOf(erasure.place))
        if ([place.channel, place.parents[0]].includes(erasure.place.channel)) await endDigest(tables, place);
    }
    return found.includes(true);
  },

  async export(member, tables): Promise<Record<string, unknown>> {
    const kept = await tables.of(KeptMessages).ofMember(member);
    return {
      messagesKeptForDigests: kept.map(({ conversation, sentAt, text }) => ({
        conversation,
        sentAt: isoTime(sentAt),
        text,
      })),
    };
  },

  async move(from, to, tables): Promise<void> {
    const digest = await tables.of(Digests).at(from);
    if (!digest) return;
    await tables.of(KeptMessages).move(from, to);
    await endDigest(tables, from);
    await tables.of(Digests).put({ ...digest, place: to, channels: [to.channel] });
  },

  // One more than a run reads, so that it can tell that some were left out.
  tidy: ({ store }) => store.of(KeptMessages).trim(LIMITS.messages + 1),
};
