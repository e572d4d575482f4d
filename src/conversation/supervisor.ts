import { firstAborted, sleep } from "../async.js";
import { SECOND } from "../clock.js";
import { SetupError } from "../errors.js";
import type { Lease } from "../store/database.js";
import type { Services } from "./bot.js";
import { type Assignment, type Shift, serve } from "./serve.js";

export interface Status {
  platform: string;
  role: "starting" | "standby" | "serving";
  connected: boolean;
  /** Turns that are running or waiting. */
  turns: number;
}

/** With the time that winding down takes, this keeps within the ten seconds that containers allow. */
const SHUTDOWN_GRACE_MS = 6 * SECOND;
const STANDBY_POLL_MS = SECOND;

/** Serves a platform while this process holds the lease on its share, and stands by while it does not. */
export class Supervisor {
  readonly #services: Services;
  readonly #assignment: Assignment;
  #role: Status["role"] = "starting";
  #shift: Shift | undefined;

  constructor(services: Services, assignment: Assignment) {
    this.#services = services;
    this.#assignment = assignment;
  }

  status(): Status {
    const { platform } = this.#assignment;
    return {
      platform: platform.name,
      role: this.#role,
      connected: platform.isConnected(),
      turns: this.#shift?.bot.queue.size ?? 0,
    };
  }

  /** Resolves after `stop` aborts. Rejects if the platform cannot be served at all. */
  async run(stop: AbortSignal): Promise<void> {
    const { log } = this.#services;
    const platform = this.#assignment.platform.name;
    for (let lease = await this.#awaitLease(stop); lease; lease = await this.#awaitLease(stop)) {
      this.#role = "starting";
      const failure = new AbortController();
      const fail = (error: unknown): void => failure.abort(error);
      this.#shift = serve(this.#services, this.#assignment, fail);
      this.#shift.started.then(() => {
        this.#role = "serving";
        log.info({ platform, shards: this.#assignment.share.shardIds }, "ready");
      }, fail);

      const cause = await firstAborted([stop, lease.lost, failure.signal]);
      if (cause === lease.lost) log.error({ platform }, "lost the lease");
      await this.#shift.end(cause === stop ? SHUTDOWN_GRACE_MS : 0);
      await lease.release();
      if (cause === failure.signal) throw failure.signal.reason;
    }
  }

  async #awaitLease(stop: AbortSignal): Promise<Lease | undefined> {
    const { store, log } = this.#services;
    const { share } = this.#assignment;
    for (let tries = 0; !stop.aborted; tries++) {
      const lease = await store.database.lease(share).catch((err: unknown) => {
        if (err instanceof SetupError) throw err;
        if (tries % 60 === 0) log.error({ err }, "the database cannot be reached");
        return undefined;
      });
      if (lease) return lease;
      if (tries === 0) log.info({ platform: share.platform }, "standing by until this share is free");
      this.#role = "standby";
      await sleep(STANDBY_POLL_MS, stop).catch(() => undefined);
    }
    return undefined;
  }
}
