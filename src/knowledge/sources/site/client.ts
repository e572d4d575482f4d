// Asks a site politely: at a pace, with a small retry, and with the pauses that it asks for.
import { setTimeout as delay } from "node:timers/promises";
import { backoffMs } from "../../../base/flow/async.js";
import { MAX_REDIRECTS } from "../../../base/net/download.js";
import { parseRetryAfter } from "../../../base/net/retry-after.js";
import { MINUTE, SECOND } from "../../../base/time/clock.js";
import { MAX_FILE_BYTES } from "../../documents/document.js";
import { REASONS } from "../../documents/reason-texts.js";
import { SourceError } from "../fetching.js";
import type { Http, Reply, Request } from "../http.js";

const LIMITS: Request = { maxBytes: MAX_FILE_BYTES, silenceMs: 20 * SECOND, ms: 2 * MINUTE };
const MAX_CRAWL_DELAY_MS = 5 * SECOND;
const MAX_PAUSE_MS = MINUTE;
const MAX_PAUSES_MS = 5 * MINUTE;
const RETRIES = 1;
const RETRIES_WHEN_ASKED = 3;

export interface Answer extends Reply {
  /** Why nothing came, with the status 0. */
  fault?: SourceError;
}

/** Whether it says nothing about the page, only about the server's state. */
export function isFailure({ status }: Answer): boolean {
  return status === 0 || status === 408 || status === 429 || status >= 500;
}

export function reasonFor({ status, fault }: Answer): string {
  if (!fault) return `${REASONS.status} (${status})`;
  return REASONS.no_answer + (fault.detail && ` (${fault.detail})`);
}

export class Client {
  #nextAt = 0;
  #pausedMs = 0;

  constructor(
    private readonly http: Http,
    private paceMs: number,
  ) {}

  slowTo(crawlDelayMs: number): void {
    const paceMs = Math.max(this.paceMs, Math.min(crawlDelayMs, MAX_CRAWL_DELAY_MS));
    this.#nextAt += paceMs - this.paceMs;
    this.paceMs = paceMs;
  }

  async get(url: URL, options: Partial<Request> = {}): Promise<Answer> {
    for (let retries = 0; ; retries++) {
      await this.#turn();
      const answer: Answer = await this.http
        .send(url, { ...LIMITS, ...options })
        .catch((fault: SourceError): Answer => {
          if (fault.problem !== "unreachable") throw fault;
          return { url, status: 0, headers: {}, fault };
        });
      if (!isFailure(answer) || answer.fault?.detail === "ETIMEDOUT") return answer;
      const askedMs = parseRetryAfter(answer.headers["retry-after"]);
      const isAsked = answer.status === 429 || (answer.status === 503 && askedMs !== undefined);
      if (retries >= (isAsked ? RETRIES_WHEN_ASKED : RETRIES)) return answer;
      const waitMs = backoffMs(retries + 1, MAX_PAUSE_MS);
      if (isAsked) this.#pause(askedMs ?? waitMs);
      else await delay(waitMs);
    }
  }

  /**
   * An answer that still has a location was not followed to its end.
   * @param next the address to ask for in place of a redirect's, or undefined to stop there
   */
  async follow(
    start: URL,
    next: (location: URL) => URL | undefined,
    optionsFor?: (url: URL) => Partial<Request>,
  ): Promise<Answer> {
    let url = start;
    for (let redirects = 0; ; redirects++) {
      const answer = await this.get(url, optionsFor?.(url));
      const to = answer.location && next(answer.location);
      if (!to || to.href === url.href || redirects === MAX_REDIRECTS) return answer;
      url = to;
    }
  }

  problemOf(answer: Answer): SourceError {
    return answer.fault ?? this.http.problemOf(answer);
  }

  async #turn(): Promise<void> {
    while (performance.now() < this.#nextAt) await delay(this.#nextAt - performance.now());
    this.#nextAt = performance.now() + this.paceMs;
  }

  /** Holds back every request, not only the one that was refused. */
  #pause(ms: number): void {
    const from = Math.max(this.#nextAt, performance.now());
    const until = Math.max(from, performance.now() + ms);
    this.#pausedMs += until - from;
    if (ms > MAX_PAUSE_MS || this.#pausedMs > MAX_PAUSES_MS) throw new SourceError("busy");
    this.#nextAt = until;
  }
}
