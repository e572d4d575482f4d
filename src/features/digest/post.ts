import { randomUUID } from "node:crypto";
import type { Locale } from "../../base/locale/catalogue.js";
import { formatCount } from "../../base/text/figures.js";
import { lines, paragraphs, plain } from "../../base/text/markdown.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Bot } from "../../conversation/bot.js";
import { faultOf } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import type { NamedPlace } from "../../platforms/platform.js";
import { LIMITS, type Running } from "./digest.js";
import type { Post } from "./drafts-table.js";
import type { Reading } from "./read.js";
import type { Outcome } from "./summarize.js";
import { withLinks } from "./summary.js";
import { DIGEST } from "./texts.js";
import type { Writer } from "./writer.js";

export function namesOf(channels: readonly NamedPlace[]): string {
  return channels.flatMap(({ name }) => (name ? `#${plain(name, 40)}` : [])).join(" ");
}

/** One text for each language. A scheduled run with nothing to say has no parts. */
export function compose({ platform, now }: Bot, digest: Running, reading: Reading, outcome: Outcome): Post {
  const { place, languages, since, run, schedule } = digest;
  const { summaries, covered, refused, unread, unjoined, untranslated } = outcome;
  const timeOf = (at: number): string => localTime(at, schedule.timeZone).slice(0, 16).replace("T", " ");
  const [oldest] = reading.messages;
  const period = `${timeOf(Math.min(since, oldest?.sentAt ?? since))} – ${timeOf(run.until)}`;
  // Without a history, a platform may learn only from a group's next message that it hears them all.
  const isDeaf = !oldest && !platform.hearsEverything(place) && (run.isAsked || !!platform.recentMessages);
  const coversPeriod = covered > 0 || !unread;

  const textIn = (language: Locale): string => {
    const texts = DIGEST[language];
    const summary = summaries[language];
    const gaps = [
      reading.closed > 0 && texts.closed(reading.closed),
      reading.hasMoreThreads && texts.moreThreads(LIMITS.conversations),
      reading.overShare > 0 && texts.overShare(formatCount(reading.overShare)),
      reading.hasMoreMessages &&
        texts.moreMessages(formatCount(LIMITS.messages), timeOf(oldest?.sentAt ?? since)),
      unread &&
        (coversPeriod
          ? texts.unread(formatCount(unread.count), texts.why[unread.cause])
          : texts.notMade(texts.why[unread.cause])),
      refused > 0 && texts.refused(formatCount(refused)),
      summary && unjoined && texts.unjoined(texts.why[unjoined]),
      !summary && untranslated && texts.untranslated(texts.why[untranslated]),
      isDeaf && lines([texts.cannotHear, platform.howToHear?.[language]]),
    ].flatMap((gap) => (gap ? `⚠️ ${gap}` : []));
    if (!oldest && gaps.length === 0 && !run.isAsked) return "";
    const heading = [
      `📰 **${texts.title}**`,
      namesOf(reading.channels),
      period,
      summary && texts.count(formatCount(covered)),
    ];
    return paragraphs(
      lines([heading.filter(Boolean).join(" · "), ...gaps]),
      summary ? withLinks(summary) : gaps.length === 0 && texts.nothingNew,
      !platform.recentMessages && texts.keepsOn,
    );
  };
  const parts = languages.flatMap((language) =>
    splitMarkdown(textIn(language), platform.limits.messageLength),
  );
  return { id: randomUUID(), madeAt: now(), parts, sent: [], coversPeriod };
}

/**
 * Sends the parts that are not out yet. False if the chat refuses them.
 * @param maybeSent an earlier attempt may have sent a part without storing that
 */
export async function send(writer: Writer, post: Post, maybeSent: boolean): Promise<boolean> {
  const { bot, digest } = writer;
  const { outbox, stopping } = bot;
  const { place } = digest;
  const sent = [...post.sent];
  const put = (text: string): Promise<string> => {
    const once = {
      key: `digest:${post.id}:${sent.length}`,
      maybeSentSince: maybeSent ? post.madeAt : undefined,
      otherIds: [...sent],
    };
    return outbox.putReliably(
      { ...once, place, message: { text }, locale: digest.languages[0] },
      stopping,
      async () => {
        await outbox.pace.awaitAside(place, stopping);
        await writer.requireCurrent();
      },
    );
  };
  for (let part = post.parts[sent.length]; part !== undefined; part = post.parts[sent.length]) {
    try {
      sent.push(
        await put(part).catch((error: unknown) =>
          faultOf(error) === "blocked" ? put(DIGEST[digest.languages[0]].blocked) : Promise.reject(error),
        ),
      );
    } catch (error) {
      if (faultOf(error) === "unreachable" || faultOf(error) === "blocked") return false;
      if (faultOf(error) !== "needs_trigger") throw error;
      await outbox.awaitMessage(place, stopping);
      continue;
    }
    // The last part and the end of the run are one write.
    if (sent.length < post.parts.length)
      await writer.store((drafts) => drafts.putPost(place, { ...post, sent }), writer.pieces);
  }
  return true;
}
