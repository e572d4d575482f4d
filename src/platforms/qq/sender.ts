import { z } from "zod";
import { backoffMs, retrying } from "../../base/flow/async.js";
import type { Logger } from "../../base/log.js";
import type { Place } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { type Outgoing, uploadOf } from "../message.js";
import { DeliveryError, type DeliveryFault, type SendKey } from "../platform.js";
import { remember } from "../remember.js";
import { type Api, hasCode, isRefusal, QqError } from "./api.js";
import type { Directory } from "./directory.js";
import { type Body, bodyOf, type Form } from "./outgoing.js";
import { pathOf } from "./places.js";
import { upload } from "./upload.js";

const UPLOAD_ATTEMPTS = 3;
/** What QQ allows unprompted to a bot that is not verified, besides a day's quota. */
const UNPROMPTED = { inChatPerMinute: 20, perMinute: 30, perSecond: 5 };
/** Slack, as QQ's rate windows are not aligned with ours. */
const WINDOW_SLACK_MS = 2 * SECOND;

const sentSchema = z.object({
  id: z.string().min(1),
  ext_info: z.object({ ref_idx: z.string() }).optional().catch(undefined),
});

/** Each form has its own range of sequence numbers, or QQ might drop a retry in another form as a duplicate. */
function offsetOf({ isBare, isUnlinked }: Form): number {
  return (isBare ? 100 : 0) + (isUnlinked ? 200 : 0);
}

/** The simpler form to try after this refusal. */
function nextForm(form: Form, error: unknown): Form | undefined {
  if (hasCode(error, "linksRefused")) return form.isUnlinked ? undefined : { ...form, isUnlinked: true };
  const mayBeTheMarkup = lastingFault(error, true) === "blocked" && !hasCode(error, "filtered");
  return mayBeTheMarkup && !form.isBare ? { ...form, isBare: true } : undefined;
}

function lastingFault(error: unknown, isReply: boolean): DeliveryFault | undefined {
  if (hasCode(error, "noSuchChat")) return "unreachable";
  if (hasCode(error, "userRefuses")) return isReply ? "unreachable" : "needs_trigger";
  // QQ may count a reply that comes too late as unprompted. A mute ends, so the message is kept.
  if (hasCode(error, "replySpent", "unpromptedRefused", "muted"))
    return isReply ? "reply_spent" : "needs_trigger";
  if (hasCode(error, "markdownRefused", "linksRefused", "tooLong", "filtered")) return "blocked";
  if (!isRefusal(error)) return undefined;
  if (!(error instanceof QqError && [403, 404].includes(error.status))) return "blocked";
  // Without a code the response came from a proxy or a firewall, and is not about the chat.
  return error.codes.length > 0 ? "unreachable" : undefined;
}

/** Makes one message for each send. */
export class Sender {
  /** By key: the id of what was sent, or the form that an unfinished attempt had come to. */
  readonly #attempts = new Map<string, string | Form>();
  readonly #unprompted = new Set<{ channel: string; at: number }>();

  constructor(
    private readonly api: Api,
    private readonly directory: Directory,
    private readonly log: Logger,
  ) {}

  async send(place: Place, message: Outgoing, once: SendKey): Promise<string> {
    const key = `${place.channel} ${once.key}`;
    const earlier = this.#attempts.get(key);
    if (typeof earlier === "string") return earlier;
    const attachment = uploadOf(message);
    const media = attachment && { file_info: await this.#upload(place, attachment.name, attachment.bytes) };
    // A direct chat has nobody to mention.
    const shown =
      place.server === undefined ? { ...message, ping: undefined, pingStaff: undefined } : message;
    const quoted = place.server && message.replyTo && this.directory.indexOf(place, message.replyTo);

    for (let form = earlier ?? { isBare: false, isUnlinked: false }; ; ) {
      try {
        const body: Body = media ? { msg_type: 7, media } : bodyOf(shown, form, quoted || undefined);
        const id = await this.#post(place, body, once, offsetOf(form));
        remember(this.#attempts, key, id);
        return id;
      } catch (err) {
        const next = media ? undefined : nextForm(form, err);
        if (!next) throw new DeliveryError(this.#faultOf(err, place, once), err);
        this.log.warn({ err, key: once.key, ...next }, "QQ refused a message, so it goes in a simpler form");
        remember(this.#attempts, key, next);
        form = next;
      }
    }
  }

  /** QQ allows it for two minutes. */
  async delete(place: Place, id: string): Promise<void> {
    const sent = this.directory.messageAt(place, id);
    if (!sent || sent.authorId) throw new DeliveryError("blocked");
    await this.api
      .call("DELETE", `${pathOf(place)}/messages/${encodeURIComponent(sent.id)}`, z.unknown())
      .catch((error: unknown) => {
        throw new DeliveryError(lastingFault(error, true) ?? "unavailable", error);
      });
  }

  /** Resolves to the index by which quotes name the message. */
  async #post(place: Place, body: Body, { key, reply }: SendKey, offset: number): Promise<string> {
    const pair = reply && { msg_id: reply.to, msg_seq: reply.number + offset };
    const use = { channel: place.channel, at: Date.now() };
    if (!reply) this.#recentUnprompted().add(use);
    try {
      const sent = await this.api.call("POST", `${pathOf(place)}/messages`, sentSchema, { ...body, ...pair });
      const index = sent.ext_info?.ref_idx || sent.id;
      use.at = Date.now();
      this.directory.noteSent(place, index, sent.id);
      return index;
    } catch (error) {
      // In these cases QQ does not say which message it is.
      if (hasCode(error, "repeated", "underReview")) return `sent:${key}`;
      this.#unprompted.delete(use);
      throw error;
    }
  }

  /** A reply must be sent soon, so a slow upload is given up and the answer goes as text. */
  #upload(place: Place, name: string, bytes: Buffer): Promise<string> {
    const { stopped } = this.api;
    const waitMs = (error: unknown, failures: number): number | undefined =>
      isRefusal(error) || failures >= UPLOAD_ATTEMPTS ? undefined : backoffMs(failures, MINUTE);
    return retrying(() => upload(this.api, place, name, bytes), waitMs, stopped).catch((error: unknown) => {
      throw new DeliveryError(stopped.aborted ? "unavailable" : "blocked", error);
    });
  }

  #faultOf(error: unknown, place: Place, { reply }: SendKey): DeliveryFault {
    if (!hasCode(error, "overQuota")) return lastingFault(error, reply !== undefined) ?? "unavailable";
    if (reply) return "reply_spent";
    // QQ uses one code for every limit. A retry helps only if the bot has just hit a per-second or per-minute one.
    const recent = [...this.#recentUnprompted()];
    const isBurst =
      recent.length >= UNPROMPTED.perMinute ||
      recent.filter(({ channel }) => channel === place.channel).length >= UNPROMPTED.inChatPerMinute ||
      recent.filter(({ at }) => Date.now() - at < SECOND + WINDOW_SLACK_MS).length >= UNPROMPTED.perSecond;
    return isBurst ? "unavailable" : "needs_trigger";
  }

  #recentUnprompted(): Set<{ channel: string; at: number }> {
    for (const use of this.#unprompted)
      if (Date.now() - use.at > MINUTE + WINDOW_SLACK_MS) this.#unprompted.delete(use);
    return this.#unprompted;
  }
}
