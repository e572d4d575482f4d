import { setMaxListeners } from "node:events";
import { DeliveryError, type Host, type Platform } from "./platform.js";

/** How an adapter connects. A session is whatever its parts share from `start` to `stop`. */
export interface ConnectionSteps<Session> {
  /** As the operator knows it, such as "Telegram". */
  service: string;
  /** `stopped` aborts at the stop, and must end all that the session does. */
  open(host: Host, stopped: AbortSignal): Promise<Session>;
  /** Takes events until it is stopped or trying again cannot help, and rejects in either case. */
  listen(session: Session, onConnected: () => void): Promise<never>;
  isConnected(session: Session): boolean;
  /** Turns a failure of `open` or `listen` into an error for the operator, unless it is one already. */
  explain?(error: unknown): Error;
  onStarted(session: Session): void;
}

type Run<Session> = { ending: AbortController; session?: Session; ended?: Promise<void> };

/** Starts and stops an adapter. */
export class Connection<Session> {
  #run: Run<Session> | undefined;

  constructor(
    private readonly platform: string,
    private readonly steps: ConnectionSteps<Session>,
  ) {}

  /** The members of `Platform` that concern the connection. */
  readonly lifecycle: Pick<Platform, "share" | "start" | "stop" | "isConnected"> = {
    // Most services have one shard, so only the process that holds its lease connects.
    share: async () => ({ platform: this.platform, shardIds: [0], shardCount: 1 }),
    start: async (host) => this.steps.onStarted(await this.#start(host)),
    stop: () => this.#stop(),
    isConnected: () => this.current !== undefined && this.steps.isConnected(this.current),
  };

  get current(): Session | undefined {
    return this.#run?.session;
  }

  /** Like `current`, for a call that is to be tried again if there is none. */
  get session(): Session {
    if (!this.current) throw new DeliveryError("unavailable");
    return this.current;
  }

  #start(host: Host): Promise<Session> {
    void this.#stop();
    const { service, open, listen, explain = (error): Error => error as Error } = this.steps;
    const run: Run<Session> = { ending: new AbortController() };
    this.#run = run;
    const stopped = run.ending.signal;
    setMaxListeners(0, stopped);

    return new Promise((resolve, reject) => {
      let hasConnected = false;
      const serve = async (): Promise<void> => {
        const session = await open(host, stopped);
        run.session = session;
        await listen(session, () => {
          hasConnected = true;
          resolve(session);
        });
      };
      run.ended = serve().catch((error: unknown) => {
        if (stopped.aborted) return reject(new Error(`Stopped while connecting to ${service}`));
        void this.#stop();
        return hasConnected ? host.failed(explain(error)) : reject(explain(error));
      });
    });
  }

  async #stop(): Promise<void> {
    const last = this.#run;
    this.#run = undefined;
    last?.ending.abort();
    await last?.ended;
  }
}
