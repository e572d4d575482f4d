// Keeps a session with QQ's gateway through any number of connections.

import { abortable, backoffMs, retrying, sleep } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import { inEnglish } from "../../base/locale/operator.js";
import type { Logger } from "../../base/log.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { sentence } from "../diagnosis.js";
import type { Host } from "../platform.js";
import { type Api, gatewayUrl, hasCode, isRateLimit } from "./api.js";
import { Bookmark, type Session } from "./bookmark.js";
import type { Directory } from "./directory.js";
import { readySchema } from "./events.js";
import { Inbox } from "./inbox.js";
import { diagnose, isExplained, isFatal } from "./setup.js";
import { connect, type Frame, OP, SocketClosed } from "./socket.js";

const GROUPS_AND_DIRECT_CHATS = 1 << 25;
const LOGIN_ATTEMPTS = 3;
/** QQ may drop a resume that it cannot serve without saying so. */
const RESUME_ATTEMPTS = 5;
const LONGEST_BACKOFF_MS = 30 * SECOND;
/** With this many events waiting to be stored, later ones are left for QQ to replay. */
const MOST_UNSTORED = 5000;

const BAD_TOKEN = 4004;
const TOO_FAST = 4008;
const SESSION_TIMED_OUT = 4009;

/** QQ's own close codes (4000 and up) end the session, except these three. */
function isResumable({ code }: SocketClosed): boolean {
  return code < 4000 || [BAD_TOKEN, TOO_FAST, SESSION_TIMED_OUT].includes(code);
}

export function reconnectAfterMs(error: unknown, failures: number): number {
  const isTooFast = error instanceof SocketClosed && error.code === TOO_FAST;
  return isTooFast || hasCode(error, "tooManyCalls") ? MINUTE : backoffMs(failures, LONGEST_BACKOFF_MS);
}

export class Gateway {
  readonly #inbox: Inbox;
  readonly #bookmark: Bookmark;
  readonly #addressChecks = new Throttle(1, MINUTE, () => Date.now());
  #session: Session | undefined;
  /** The session that the last process left. */
  #earlier: Session | undefined;
  #lastAttemptFailed = false;
  #connectedAt: number | undefined;
  #hasConnected = false;
  /** Consecutive ones. A connection that fails before QQ's hello does not count against the session. */
  #unansweredLogins = 0;
  #unstored = 0;
  #allStored: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly api: Api,
    private readonly host: Host,
    private readonly directory: Directory,
    private readonly log: Logger,
  ) {
    this.#inbox = new Inbox(host, directory, api.stopped);
    this.#bookmark = new Bookmark(host.bookmark, api.credentials);
  }

  get connected(): boolean {
    return this.#connectedAt !== undefined;
  }

  /** Runs until it is stopped or trying again cannot help, and rejects in either case. */
  async run(onConnected: () => void): Promise<never> {
    this.#earlier = this.#session = await this.#bookmark.read();
    if (this.#bookmark.bot) this.directory.noteBot(this.#bookmark.bot);
    try {
      return await this.#keepConnected(onConnected);
    } finally {
      if (this.api.stopped.aborted) await this.#bookmark.save(this.#session);
    }
  }

  async #keepConnected(onConnected: () => void): Promise<never> {
    const { stopped } = this.api;
    for (let failures = 1; ; failures++) {
      const err = await this.#connect(onConnected).catch((error: unknown) => error);
      const connectedAt = this.#connectedAt;
      this.#connectedAt = undefined;
      stopped.throwIfAborted();
      const failsToStart = failures >= LOGIN_ATTEMPTS || hasCode(err, "addressNotListed");
      if (isFatal(err) || (failsToStart && !this.#hasConnected)) throw err;
      if (err instanceof SocketClosed && !this.#isWorthResuming(err)) this.#session = undefined;
      if (err instanceof SocketClosed && err.code === BAD_TOKEN) this.api.forgetToken();

      if (this.#earlier && failures === 1 && !this.#hasConnected && !this.#session) continue;
      this.#lastAttemptFailed = connectedAt === undefined;
      if (connectedAt === undefined) this.#warn(err, failures);
      else {
        // QQ ends every connection after a while.
        if (performance.now() - connectedAt > MINUTE) failures = 1;
        this.log.info({ err }, "Reconnecting to QQ");
      }
      await sleep(reconnectAfterMs(err, failures), stopped);
      if (this.#unstored >= MOST_UNSTORED) await abortable(this.#allStored, stopped);
    }
  }

  /** An earlier process's session gets one try, since the start waits for it. */
  #isWorthResuming(closed: SocketClosed): boolean {
    return isResumable(closed) && this.#unansweredLogins < (this.#hasConnected ? RESUME_ATTEMPTS : 1);
  }

  #warn(err: unknown, failures: number): void {
    this.log.warn(
      { err, failures },
      inEnglish(() => sentence(diagnose(err))),
    );
  }

  /** A rate limit ends by itself, so it is no failed attempt, of which a start has only a few. */
  #outlastingRateLimit<T>(call: () => Promise<T>): Promise<T> {
    const waitMs = (err: unknown, failures: number): number | undefined => {
      if (!isRateLimit(err)) return undefined;
      this.#warn(err, failures);
      return reconnectAfterMs(err, failures);
    };
    return retrying(call, waitMs, this.api.stopped);
  }

  /** QQ tells the socket's address only twice a minute, so it is kept until a connection to it fails. */
  async #address(): Promise<string> {
    const { url: kept } = this.#bookmark;
    if (kept && !this.#lastAttemptFailed) return kept;
    const isDue = this.#addressChecks.allows("");
    if (kept && !isDue) return kept;
    this.#bookmark.url = await gatewayUrl(this.api).catch((error: unknown) => {
      // Only this call can tell why a socket is refused, such as for the IP allowlist.
      if (!kept || isExplained(error)) throw error;
      return kept;
    });
    return this.#bookmark.url;
  }

  async #connect(onConnected: () => void): Promise<SocketClosed> {
    const { api } = this;
    const url = await this.#outlastingRateLimit(() => this.#address());
    const token = await this.#outlastingRateLimit(() => api.authorization());
    const session = this.#session;
    const login = session
      ? { op: OP.resume, d: { token, session_id: session.id, seq: session.seq } }
      : { op: OP.identify, d: { token, intents: GROUPS_AND_DIRECT_CHATS, shard: [0, 1] } };
    const listener = {
      login: (): object => {
        this.#unansweredLogins++;
        return login;
      },
      lastSeq: (): number | null => this.#session?.seq ?? null,
      dispatch: (frame: Frame): void => this.#dispatch(frame, onConnected),
      sessionIsInvalid: (): void => {
        this.#session = undefined;
        api.forgetToken();
      },
    };
    return connect(url, api.credentials.network, listener, api.stopped);
  }

  /** QQ replays nothing from before a new session. */
  #beginSession(data: unknown, seq: number): void {
    const { session_id: id, user } = readySchema.parse(data);
    this.#session = { id, seq };
    this.#bookmark.bot = user && { id: user.id, name: user.name };
    void this.#bookmark.save(this.#session);
    if (user) this.directory.noteBot(user);
    if (this.#earlier || this.#hasConnected)
      this.log.warn("QQ began a new session, so messages sent since the last one are lost");
  }

  #dispatch({ t: type, s: seq, d: data }: Frame, onConnected: () => void): void {
    const isLogin = type === "READY" || type === "RESUMED";
    if (isLogin || this.#unstored >= MOST_UNSTORED) this.#unansweredLogins = 0;
    if (type === "READY") this.#beginSession(data, seq ?? 0);
    if (isLogin) {
      this.#connectedAt = performance.now();
      if (type === "READY" && this.#hasConnected) this.host.reconnected();
      this.#hasConnected = true;
      onConnected();
    }
    if (type === "READY") return;
    if (this.#unstored >= MOST_UNSTORED) throw new RangeError("Too many events are waiting to be stored");

    const session = this.#session;
    this.#unstored++;
    const stored = this.#inbox
      .handle(type, data, !this.connected)
      .catch((err: unknown) => {
        if (!this.api.stopped.aborted) this.log.error({ err, type }, "Gave up on an event from QQ");
      })
      .finally(() => this.#unstored--);
    this.#allStored = Promise.all([this.#allStored, stored]).then(([, wasForBot]) => {
      // An event that a stop interrupted must be replayed.
      if (!session || seq === undefined || this.api.stopped.aborted) return;
      session.seq = Math.max(session.seq, seq);
      if (wasForBot) void this.#bookmark.save(this.#session);
    });
  }
}
