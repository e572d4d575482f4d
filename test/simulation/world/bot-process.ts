import { forgetMember, runBot } from "../app.js";
import { connectWorkers } from "./docs.js";
import { connectModel } from "./model.js";
import { connectSearch } from "./search.js";
import type { World } from "./world.js";

/** One run of the bot, from its start until it is stopped or killed. */
export class BotProcess {
  /** Once false, nothing that the process does reaches the database, a platform or the model. */
  isAlive = true;
  hasEnded = false;
  readonly #stop = new AbortController();
  #folders: Record<string, string> = {};

  constructor(private readonly world: World) {}

  get isStopping(): boolean {
    return this.#stop.signal.aborted;
  }

  start(): void {
    const { world } = this;
    const folders = world.storage.open();
    this.#folders = folders;
    runBot({
      settings: {
        ...world.settings,
        ...folders,
        KNOWLEDGE_DIR: `${folders.DATA_DIR}/none`,
        MCP_CONFIG: `${folders.DATA_DIR}/none`,
      },
      platforms: Object.values(world.services).map((service) => service.connect(this)),
      model: connectModel(world, this),
      fetch: connectSearch(world, this),
      workers: connectWorkers(world, this),
      stop: this.#stop.signal,
      onLog: world.isVerbose
        ? (line) => this.isAlive && world.note(() => `log: ${line.trim()}`, "detail")
        : undefined,
    })
      .catch((error: unknown) => {
        // A bot that cannot open its database exits, and is started again.
        if (!world.faults.now("database")) this.crash(error);
      })
      .finally(() => {
        this.hasEnded = true;
        this.kill();
      });
  }

  /** Runs `liaobot member forget` on the same host, so that a kill ends both. Says whether it succeeded. */
  forgetBeside(member: string): Promise<boolean> {
    return forgetMember({ ...this.world.settings, ...this.#folders }, member).then(
      () => this.isAlive,
      () => false,
    );
  }

  stop(): void {
    this.#stop.abort();
  }

  kill(): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.world.storage.cutOff();
    this.world.journal.exits.push(this.world.clock.moment());
    this.world.note(() => (this.hasEnded ? "the bot has stopped" : "the bot is killed"));
  }

  crash(error: unknown): void {
    if (this.isAlive)
      this.world.journal.crashes.push(error instanceof Error ? `${error.stack}` : String(error));
    this.kill();
  }

  /** Called before and after each effect on the world, which is where a kill can make a difference. */
  passKillPoint(): void {
    if (!this.isAlive) return;
    this.world.clock.noteActivity();
    if (this.world.isKillDue()) this.kill();
  }

  /** Lets a killed process, which is cut off from the world, release its files and its memory. */
  async cleanUp(): Promise<void> {
    this.stop();
    await this.world.clock.windDown(() => this.hasEnded);
  }
}
