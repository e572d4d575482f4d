import { z } from "zod";
import type { Host } from "../platform.js";
import type { Credentials } from "./api.js";

const markSchema = z.object({
  appId: z.string(),
  /** `seq` is the sequence number up to which every event is stored. */
  session: z.object({ id: z.string(), seq: z.number() }),
  /** Saved because QQ sends the bot's identity only for a new session. */
  bot: z.object({ id: z.string(), name: z.string() }).optional(),
  /** The socket's address, and the service that gave it. */
  url: z.string().optional(),
  apiUrl: z.string().optional(),
});

type Mark = z.infer<typeof markSchema>;
export type Session = Mark["session"];

/** Lets the next process resume the session, so that QQ replays what was said in between. */
export class Bookmark {
  bot: Mark["bot"];
  url: string | undefined;
  #waiting: Session | undefined;
  #writes: Promise<void> = Promise.resolve();

  constructor(
    private readonly scope: Host["bookmark"],
    private readonly credentials: Pick<Credentials, "appId" | "apiUrl">,
  ) {}

  async read(): Promise<Session | undefined> {
    const { data: mark } = markSchema.safeParse(await this.scope.read());
    if (mark?.appId !== this.credentials.appId) return undefined;
    this.bot = mark.bot;
    if (mark.apiUrl === this.credentials.apiUrl) this.url = mark.url;
    return mark.session;
  }

  /** Calls during a write share the next write. A stale position does no harm, as replayed events are deduplicated. */
  save(session: Session | undefined): Promise<void> {
    this.#waiting = session;
    this.#writes = this.#writes.then(async () => {
      const latest = this.#waiting;
      this.#waiting = undefined;
      if (!latest) return;
      const { appId, apiUrl } = this.credentials;
      const mark: Mark = { appId, apiUrl, url: this.url, session: { ...latest }, bot: this.bot };
      await this.scope.write(mark);
    });
    return this.#writes;
  }
}
