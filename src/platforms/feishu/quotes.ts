// An event names the message that it quotes or forwards, and each has to be fetched.
import type { Client } from "@larksuiteoapi/node-sdk";
import { Throttle } from "../../base/flow/throttle.js";
import type { Logger } from "../../base/log.js";
import type { Place } from "../../base/place.js";
import { HOUR, MINUTE } from "../../base/time/clock.js";
import { type Quote, UNREAD_TEXT } from "../message.js";
import { remember } from "../remember.js";
import { type Api, type Identity, SCOPES } from "./api.js";
import { contentOf, replaceMentions } from "./content.js";
import { is } from "./errors.js";
import { fallbackName, isMessage } from "./places.js";

type Fetched = NonNullable<Awaited<ReturnType<Client["im"]["v1"]["message"]["get"]>>["data"]>;
type Item = NonNullable<Fetched["items"]>[number];

const FETCHES_PER_MINUTE = 10;
const MOST_FORWARDED = 50;

/** The model is told, so that it does not answer as if nothing had been quoted. */
export const UNREAD: Quote = { author: "?", text: UNREAD_TEXT, files: [] };

export class Quotes {
  readonly #fetches = new Throttle(FETCHES_PER_MINUTE, MINUTE, Date.now);
  /** For each permission that Feishu has found missing, when to try again. */
  readonly #deniedUntil = new Map<string, number>();
  readonly #parents = new Map<string, string>();

  constructor(
    private readonly api: Api,
    private readonly me: Identity,
    private readonly appId: string,
    private readonly hearsGroups: () => boolean,
    private readonly log: Logger,
  ) {}

  /** Like `fetch`, at a rate for each member. Never rejects. */
  async askedBy(memberId: string, place: Place, id: string): Promise<Quote[]> {
    if (!this.#fetches.allows(memberId)) return [UNREAD];
    const quotes = await this.fetch(place, id).catch((err: unknown) =>
      this.log.warn({ err, message: id }, "Could not fetch a quoted message"),
    );
    return quotes ?? [UNREAD];
  }

  /** The id of the message that a fetched one replies to. */
  parentOf(id: string): string | undefined {
    return this.#parents.get(id);
  }

  /** The message, or all those that it forwards. None if it is recalled, and undefined for lack of a permission. */
  async fetch({ server }: Place, message_id: string): Promise<Quote[] | undefined> {
    if (!isMessage(message_id)) return [];
    const [forAny] = SCOPES.reading;
    const forGroup = server !== undefined && !this.hearsGroups() ? SCOPES.everything[0] : undefined;
    if ([forAny, forGroup].some((scope) => scope && Date.now() < (this.#deniedUntil.get(scope) ?? 0)))
      return undefined;
    // Without `card_msg_content_type`, a card's content is only a request to upgrade the client.
    const params = { card_msg_content_type: "user_card_content", with_sender_name: true };
    try {
      const { data } = await this.api.call(({ im }) => im.v1.message.get({ path: { message_id }, params }));
      const items = (data?.items ?? []).filter(
        ({ deleted, msg_type }) => !deleted && msg_type !== "merge_forward",
      );
      const quotes = items.slice(0, MOST_FORWARDED).map((item) => this.#quoteOf(item));
      const left = items.length - quotes.length;
      return left > 0 ? [...quotes, { ...UNREAD, text: `[${left} more messages were left out]` }] : quotes;
    } catch (error) {
      if (is("gone", error)) return [];
      const scope = is("scopeMissing", error) ? forAny : is("messageDenied", error) && forGroup;
      if (!scope) throw error;
      if (!this.#deniedUntil.has(scope))
        this.log.warn({ scope }, "The Feishu app lacks a permission, so quotes go unread");
      this.#deniedUntil.set(scope, Date.now() + HOUR);
      return undefined;
    }
  }

  #quoteOf({ message_id = "", msg_type = "", body, sender, mentions = [], ...item }: Item): Quote {
    const { text, files } = contentOf(message_id, msg_type, body?.content ?? "");
    const isByBot = sender?.sender_type !== "user";
    const isOwn = isByBot && [this.appId, this.me.id].includes(sender?.id ?? "");
    const quote: Quote = {
      author: isOwn ? this.me.name : sender?.sender_name || fallbackName(sender?.id ?? ""),
      text: replaceMentions(text, mentions),
      files,
      sentAt: Number(item.create_time) || undefined,
    };
    // A forward is a copy, and Feishu lets no bot fetch the files in it.
    if (item.upper_message_id) return { ...quote, text: quote.text || `[${msg_type}]`, files: [] };
    if (item.parent_id) remember(this.#parents, message_id, item.parent_id);
    return { ...quote, id: message_id, authorId: isOwn ? this.me.id : sender?.id, isOwn, isByBot };
  }
}
