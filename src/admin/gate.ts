import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Clock, HOUR, MINUTE } from "../base/time/clock.js";

export const LOGIN_MS: number = 12 * HOUR;
export const LOCKOUT_MS: number = MINUTE;
/** Wrong tokens from one address in LOCKOUT_MS. Clients behind one proxy share an address. */
const MAX_FAILURES = 10;
const MAX_ADDRESSES = 1000;
const MAX_LOGINS = 100;

export type Attempt = "right" | "wrong" | "locked";

/** Checks the token, limits guesses at it, and remembers who has logged in. */
export class Gate {
  readonly #digest: Buffer;
  /** By address, oldest first. */
  readonly #failures = new Map<string, { count: number; endsAt: number }>();
  /** When each login ends, by the digest of its cookie. */
  readonly #logins = new LRUCache<string, number>({ max: MAX_LOGINS });

  constructor(
    token: string,
    private readonly now: Clock,
  ) {
    this.#digest = digestOf(token);
  }

  /** While an address is locked even the right token is refused, or the lock would not slow a guesser. */
  attempt(token: string, address: string): Attempt {
    const now = this.now();
    for (const [key, { endsAt }] of this.#failures) {
      if (endsAt > now) break;
      this.#failures.delete(key);
    }
    // Once the table is full, new addresses share one allowance, so having many of them gains nothing.
    const key = this.#failures.has(address) || this.#failures.size < MAX_ADDRESSES ? address : "others";
    const failures = this.#failures.get(key) ?? { count: 0, endsAt: now + LOCKOUT_MS };
    if (failures.count >= MAX_FAILURES) return "locked";
    // Digests have one length, so the comparison gives away neither the token nor how long it is.
    if (timingSafeEqual(digestOf(token), this.#digest)) return "right";
    failures.count++;
    this.#failures.set(key, failures);
    return "wrong";
  }

  /** Returns the cookie's value, which says nothing about the token. */
  logIn(): string {
    const cookie = randomBytes(32).toString("base64url");
    this.#logins.set(digestOf(cookie).toString("hex"), this.now() + LOGIN_MS);
    return cookie;
  }

  isLoggedIn(cookie: string): boolean {
    return (this.#logins.get(digestOf(cookie).toString("hex")) ?? 0) > this.now();
  }

  logOut(cookie: string): void {
    this.#logins.delete(digestOf(cookie).toString("hex"));
  }
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
