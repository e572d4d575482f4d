import { Client, DefaultCache, type Logger as SdkLogger } from "@larksuiteoapi/node-sdk";
import type { Network } from "../../base/net/network.js";
import { MINUTE } from "../../base/time/clock.js";
import { FeishuError, is } from "./errors.js";
import { httpInstance, type Request, sender } from "./http.js";

export interface Credentials {
  appId: string;
  appSecret: string;
  apiUrl: string;
  network: Network;
}

export interface Identity {
  id: string;
  name: string;
  isPublished: boolean;
}

const ignore = (): void => undefined;

/** What the SDK logs holds the secret, the socket's ticket and members' messages. */
export const SILENT: SdkLogger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

/** How long no call is made once the month's allowance is spent. */
const PAUSE_MS = 5 * MINUTE;
const GRANTED = 1;

const EVERYTHING = [
  "im:message.group_msg",
  "im:message.group_msg:readonly",
  "im:message.group_msg.include_bot:read",
] as const;

/** The permissions that the bot uses. The first of each is the one to ask for, and the others do as well. */
export const SCOPES = {
  messages: ["im:message", "im:message:send_as_bot", "im:message:send"],
  reading: ["im:message:readonly", "im:message", "im:message.history:readonly"],
  directChats: ["im:message.p2p_msg:readonly", "im:message.p2p_msg"],
  mentions: [
    "im:message.group_at_msg:readonly",
    "im:message.group_at_msg",
    "im:message.group_at_msg.include_bot:readonly",
    ...EVERYTHING,
  ],
  uploads: ["im:resource", "im:resource:upload"],
  groups: ["im:chat:readonly", "im:chat", "im:chat:read"],
  members: ["im:chat.members:read", "im:chat:readonly", "im:chat"],
  names: ["contact:user.basic_profile:readonly"],
  everything: EVERYTHING,
} as const;

type Need = keyof typeof SCOPES;

export function covers(granted: readonly string[], need: Need): boolean {
  return SCOPES[need].some((scope) => granted.includes(scope));
}

export function originOf({ apiUrl }: Pick<Credentials, "apiUrl">): string {
  return apiUrl.replace(/(\/open-apis)?\/*$/, "");
}

/** Feishu's REST API. Every call ends when `stopped` aborts, and rejects with nothing but a FeishuError. */
export class Api {
  readonly #client: Client;
  /** The SDK's own token cache is shared by the whole process, and cannot be cleared. */
  readonly #tokens = new DefaultCache();
  #spent: { error: FeishuError; until: number } | undefined;

  constructor(
    credentials: Credentials,
    readonly stopped: AbortSignal,
    private readonly onSpent: () => void = ignore,
  ) {
    this.#client = new Client({
      appId: credentials.appId,
      appSecret: credentials.appSecret,
      domain: originOf(credentials),
      cache: this.#tokens,
      logger: SILENT,
      httpInstance: httpInstance(sender(credentials.network, stopped)),
    });
  }

  /** Throws during the pause that follows finding the month's allowance spent. */
  throwIfSpent(): void {
    if (this.#spent && Date.now() < this.#spent.until) throw this.#spent.error;
  }

  async call<T>(request: (client: Client) => Promise<T>): Promise<T> {
    this.throwIfSpent();
    try {
      return await request(this.#client).catch((error: unknown) => {
        if (!is("staleToken", error)) throw error;
        this.#tokens.values.clear();
        return request(this.#client);
      });
    } catch (error) {
      if (is("allowanceSpent", error)) {
        this.#spent = { error, until: Date.now() + PAUSE_MS };
        this.onSpent();
      }
      throw error instanceof FeishuError ? error : new FeishuError(undefined);
    }
  }

  /** For what the SDK has no method for, or none that takes a signal. */
  get<T>(path: string, options: Pick<Request, "params" | "responseType" | "signal"> = {}): Promise<T> {
    return this.call((client) => client.request<T>({ method: "GET", url: `/open-apis/${path}`, ...options }));
  }

  /** The permissions that the app has. Undefined if Feishu does not say. */
  async scopes(): Promise<string[] | undefined> {
    const answer = await this.call((client) => client.application.v6.scope.list()).catch(() => undefined);
    return answer?.data?.scopes
      ?.filter(({ grant_status, scope_type }) => grant_status === GRANTED && scope_type !== "user")
      .map(({ scope_name }) => scope_name);
  }
}
