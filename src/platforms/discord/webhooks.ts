import type { APIMessage, APIWebhook } from "discord.js";
import type { Place } from "../../base/place.js";
import { clip, oneLine, wellFormed } from "../../base/text/clip.js";
import { MINUTE } from "../../base/time/clock.js";
import type { Outgoing } from "../message.js";
import { type Aliases, DeliveryError, type SendKey, type SentMessage } from "../platform.js";
import { type Api, codeOf, isRefusal } from "./api.js";
import { readSince } from "./history.js";
import { RESTJSONErrorCodes as Code, messageLink, Routes } from "./library.js";
import { type Payload, toPayload } from "./outgoing.js";
import { cachedChannel } from "./places.js";
import { CLOCK_SKEW_MS, explain, isOwn, remove } from "./sender.js";
import type { Session } from "./session.js";

const WEBHOOK_NAME = "liaobot";
const NAME_LENGTH = 80;
const REPLY_LINK = /^-# ↪ https:\S+\n?/;
/** A channel may be at its limit of webhooks, and Discord bans an IP address that gets many refusals. */
const ASK_AGAIN_AFTER_MS = 10 * MINUTE;

/** Whoever has the token can post in the channel, so it is held in memory only. */
interface Webhook {
  id: string;
  token: string;
}

/** Discord refuses these words and signs in a webhook's name. */
function acceptableName(name: string): string {
  const defused = oneLine(wellFormed(name))
    .replace(/(dis)(?=cord)|(cl)(?=yde)/gi, "$&·")
    .replace(/[@#:`]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0));
  return clip(defused, NAME_LENGTH);
}

/** Posts under other names, through one webhook of the bot's in each channel. */
export class Webhooks implements Aliases {
  readonly #byChannel = new Map<string, Promise<Webhook | undefined>>();
  readonly #refusedAt = new Map<string, number>();

  /** @param once an API client that never retries: a webhook's message has no nonce, so a retry could double it */
  constructor(
    private readonly session: Session,
    private readonly once: Api,
  ) {}

  async send(place: Place, name: string, message: Outgoing, key: SendKey): Promise<string | undefined> {
    const { body, files } = payloadFor(place, message);
    const username = acceptableName(name);
    const mayHaveMoved = this.#byChannel.has(this.#homeOf(place));
    try {
      const earlier = await this.#findEarlier(place, username, body.content, key);
      if (earlier) return earlier.id;
      const webhook = this.#mayUse(place) ? await this.#of(place) : undefined;
      if (!webhook) return undefined;
      const sent = await this.once.post<APIMessage>(Routes.webhook(webhook.id, webhook.token), {
        ...this.#addressing(place, { wait: "true" }),
        body: { ...body, username, avatar_url: message.avatar },
        files,
      });
      if (sent.channel_id === place.channel) return sent.id;
      await this.#takeBack(webhook, sent);
      this.forget(this.#homeOf(place));
      throw new DeliveryError("unavailable");
    } catch (error) {
      // A webhook that has been moved knows none of its old channel's threads.
      if (mayHaveMoved && codeOf(error) === Code.UnknownChannel) {
        this.forget(this.#homeOf(place));
        throw new DeliveryError("unavailable", error);
      }
      // The rules for names are not all published.
      if (codeOf(error) === Code.InvalidFormBodyOrContentType) return undefined;
      if (this.#dropIfDeleted(place, error)) throw new DeliveryError("unavailable", error);
      throw explain(this.session, place, message, error);
    }
  }

  async edit(place: Place, id: string, message: Outgoing): Promise<void> {
    const { content, allowed_mentions, flags } = payloadFor(place, message).body;
    try {
      const webhook = await this.#of(place);
      if (!webhook) throw new DeliveryError("message_gone");
      await this.once.patch(Routes.webhookMessage(webhook.id, webhook.token, id), {
        ...this.#addressing(place),
        body: { content, allowed_mentions, flags },
      });
    } catch (error) {
      if (this.#dropIfDeleted(place, error)) throw new DeliveryError("message_gone", error);
      throw explain(this.session, place, message, error);
    }
  }

  async delete(place: Place, id: string): Promise<void> {
    try {
      const webhook = await this.#of(place);
      if (webhook) {
        const route = Routes.webhookMessage(webhook.id, webhook.token, id);
        return void (await this.once.delete(route, this.#addressing(place)));
      }
    } catch (error) {
      this.#dropIfDeleted(place, error);
      if (!isRefusal(error)) throw new DeliveryError("unavailable", error);
    }
    // Once a webhook is deleted, its messages can be deleted only with Manage Messages.
    await remove(this.session, place, id);
  }

  /** A channel's webhooks have changed. A moderator can move one, and it then posts in its new channel. */
  forget(channel: string): void {
    this.#byChannel.delete(channel);
  }

  async #takeBack({ id, token }: Webhook, stray: APIMessage): Promise<void> {
    const { log } = this.session;
    log.warn({ channel: stray.channel_id }, "A webhook has been moved, so its message is deleted there");
    await this.once
      .delete(Routes.webhookMessage(id, token, stray.id), { auth: false })
      .catch((err: unknown) => log.error({ err, message: stray.id }, "Could not delete that message"));
  }

  /** A thread has no webhooks, and uses its channel's. One that is archived is not in the cache. */
  #homeOf({ channel, parents: [parent = channel] }: Place): string {
    const { client } = this.session;
    const here = cachedChannel(client, channel);
    if (here) return here.isThread() ? (here.parentId ?? parent) : channel;
    const above = cachedChannel(client, parent);
    return above && "threads" in above ? parent : channel;
  }

  #addressing(place: Place, more: Record<string, string> = {}): { auth: false; query: URLSearchParams } {
    const thread = this.#homeOf(place) === place.channel ? undefined : { thread_id: place.channel };
    return { auth: false, query: new URLSearchParams({ ...more, ...thread }) };
  }

  /** A webhook would go on posting where the bot has been shut out. */
  #mayUse(place: Place): boolean {
    const home = cachedChannel(this.session.client, this.#homeOf(place));
    const me = home?.guild.members.me;
    const toSend = home?.id === place.channel ? "SendMessages" : "SendMessagesInThreads";
    return !!me && home.permissionsFor(me).has(["ViewChannel", toSend, "ManageWebhooks"]);
  }

  async #of(place: Place): Promise<Webhook | undefined> {
    const channel = this.#homeOf(place);
    const known = this.#byChannel.get(channel);
    if (known) return known;
    const wasJustRefused = Date.now() - (this.#refusedAt.get(channel) ?? 0) < ASK_AGAIN_AFTER_MS;
    if (wasJustRefused || !this.#mayUse(place)) return undefined;
    const found = this.#findOrCreate(channel).catch((err: unknown) => {
      this.#byChannel.delete(channel);
      if (!isRefusal(err)) throw err;
      this.session.log.warn({ err, channel }, "Discord refused a webhook, so names go before the text");
      this.#refusedAt.set(channel, Date.now());
      return undefined;
    });
    this.#byChannel.set(channel, found);
    return found;
  }

  async #findOrCreate(channel: string): Promise<Webhook | undefined> {
    const { api, applicationId } = this.session;
    const route = Routes.channelWebhooks(channel);
    const { id, token } =
      (await api.get<APIWebhook[]>(route)).find((one) => one.application_id === applicationId && one.token) ??
      (await api.post<APIWebhook>(route, { body: { name: WEBHOOK_NAME } }));
    return token ? { id, token } : undefined;
  }

  #dropIfDeleted(place: Place, error: unknown): boolean {
    const isDeleted = codeOf(error) === Code.UnknownWebhook || codeOf(error) === Code.InvalidWebhookToken;
    if (isDeleted) this.forget(this.#homeOf(place));
    return isDeleted;
  }

  /** With no nonce, only the channel's history shows whether an earlier attempt got through. */
  async #findEarlier(
    place: Place,
    username: string,
    content: string,
    { maybeSentSince, otherIds = [] }: SendKey,
  ): Promise<APIMessage | undefined> {
    if (maybeSentSince === undefined) return undefined;
    return (await readSince(this.session, place, maybeSentSince - CLOCK_SKEW_MS, "first")).find(
      (sent) =>
        isAliased(this.session, sent) &&
        sent.author.username === username &&
        sent.content === content &&
        !otherIds.includes(sent.id),
    );
  }
}

/** A webhook cannot reply, so it links to the message. */
function payloadFor({ channel, server = "@me" }: Place, message: Outgoing): Payload {
  const { text, replyTo } = message;
  const pointer = replyTo === undefined ? "" : `-# ↪ ${messageLink(channel, replyTo, server)}\n`;
  return toPayload({ ...message, text: pointer + text });
}

/** Replies to commands come through a webhook too, which has the application's own id. */
function isAliased({ applicationId }: Session, { webhook_id, application_id }: APIMessage): boolean {
  return webhook_id !== undefined && webhook_id !== applicationId && application_id === applicationId;
}

export async function sentSince(session: Session, place: Place, since: number): Promise<SentMessage[]> {
  const all = await readSince(session, place, since - CLOCK_SKEW_MS, "first").catch((error: unknown) => {
    throw new DeliveryError("unavailable", error);
  });
  return all.flatMap((sent): SentMessage[] => {
    const { id, content } = sent;
    if (isAliased(session, sent))
      return [{ id, text: content.replace(REPLY_LINK, "").trim(), isAliased: true }];
    return isOwn(session, sent) ? [{ id, text: content, isAliased: false }] : [];
  });
}
