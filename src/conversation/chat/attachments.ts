import { setMaxListeners } from "node:events";
import { MEBIBYTE } from "../../base/bytes.js";
import { abortable, isTimeout, withDeadline } from "../../base/flow/async.js";
import { Limiter } from "../../base/flow/limiter.js";
import type { Logger } from "../../base/log.js";
import { memberKey } from "../../base/place.js";
import { SECOND } from "../../base/time/clock.js";
import type { Config } from "../../config/schema.js";
import { type Attachment, type AttachmentProblem, isPage, withoutPages } from "../../files/attachment.js";
import type { Image } from "../../files/problem.js";
import { MAX_IMAGES } from "../../models/images.js";
import type { FileRef } from "../../platforms/message.js";
import type { Platform } from "../../platforms/platform.js";
import { giveWay } from "../../store/give-way.js";
import type { Store } from "../../store/store.js";
import type { Request, Turn } from "../../turn/turn.js";

export const FILE_LIMITS = {
  count: 10,
  bytesEach: 20 * MEBIBYTE,
  bytesInAll: 40 * MEBIBYTE,
  ms: 30 * SECOND,
};
const CONCURRENT_DOWNLOADS = 8;

/** What the files of one turn, which download side by side, may still take together. */
interface Allowance {
  bytes: number;
}

/** The download and parsing of one turn's files. */
interface Reading {
  result: Promise<Attachment[]>;
  controller: AbortController;
}

/** What a turn has read of its files, or is reading, for the turn that takes it over. */
interface Earlier {
  id?: string;
  files: readonly FileRef[];
  read: Promise<Attachment[] | undefined> | Attachment[] | undefined;
}

/** Downloads a turn's files as soon as it is accepted: a link may expire while the turn waits. */
export class AttachmentReader {
  readonly #limiter = new Limiter({ concurrency: CONCURRENT_DOWNLOADS, perMinute: Infinity });
  readonly #held = new Limiter({ concurrency: CONCURRENT_DOWNLOADS, perMinute: Infinity });
  readonly #underWay = new Map<string, Reading>();
  /** How long a running turn may wait for its files: half its time, so that the model has the other half. */
  readonly limitMs: number;

  constructor(
    private readonly platform: Platform,
    private readonly store: Store,
    private readonly log: Logger,
    config: Pick<Config, "TURN_TIMEOUT_SECONDS">,
    /** Scanned pages are drawn only if some model could see them. */
    private readonly maySendImages: () => boolean,
  ) {
    this.limitMs = (config.TURN_TIMEOUT_SECONDS * SECOND) / 2;
  }

  /** @param signal the turn's, so that a stop, a block or an erasure ends the reading also while the turn waits */
  begin(turn: Turn, signal: AbortSignal | undefined, earlier?: Earlier): void {
    if (turn.request.files.length === 0) return;
    // If it fails, the turn asks again and meets the failure itself.
    this.#readingOf(turn, earlier).result.catch(() => undefined);
    this.#endOnAbort(turn.id, signal);
  }

  /** When `deadline` runs out, the files that are not read yet are refused as "timed_out". */
  filesOf(turn: Turn, deadline: AbortSignal): Promise<Attachment[]> {
    const { result } = this.#readingOf(turn);
    this.#endOnAbort(turn.id, deadline);
    return result;
  }

  /** Ends the downloads and kills the parsers of a turn. */
  end(id: string, reason?: unknown): void {
    this.#underWay.get(id)?.controller.abort(reason);
  }

  /** Call it before the turn's files are deleted. It waits for no download. */
  async soFar({ id, request: { files } }: Turn): Promise<Earlier | undefined> {
    if (files.length === 0) return undefined;
    return { id, files, read: this.#underWay.get(id)?.result ?? (await this.store.attachments.get(id)) };
  }

  /** Reads a file that is not the turn's own, and stores nothing. */
  read(file: FileRef, sender: string, signal: AbortSignal): Promise<Attachment[]> {
    const allowance = { bytes: FILE_LIMITS.bytesEach };
    return withDeadline(this.limitMs, signal, async (inTime) =>
      [await this.#queueRead(file, sender, allowance, inTime)].flat(),
    );
  }

  /** For a file that is needed as it is, such as a recording when its turn runs. Only a few are held at once. */
  async withBytes<T>(
    file: FileRef,
    sender: string,
    signal: AbortSignal,
    use: (bytes: Buffer | AttachmentProblem) => Promise<T>,
  ): Promise<T> {
    const allowance = { bytes: FILE_LIMITS.bytesEach };
    // `run` would return on abort, before what was spent is settled.
    const release = await this.#held.acquire(sender, signal);
    try {
      const bytes = await this.#fetch(file, allowance, signal);
      signal.throwIfAborted();
      return await use(bytes);
    } finally {
      release();
    }
  }

  close(): void {
    for (const id of this.#underWay.keys()) this.end(id);
  }

  #endOnAbort(id: string, signal: AbortSignal | undefined): void {
    if (signal?.aborted) this.end(id, signal.reason);
    else signal?.addEventListener("abort", () => this.end(id, signal.reason), { once: true });
  }

  #readingOf(turn: Turn, earlier?: Earlier): Reading {
    const underWay = this.#underWay.get(turn.id);
    if (underWay) return underWay;
    // The earlier turn's reading now belongs to this one, and so does not end with that turn.
    const inherited = this.#underWay.get(earlier?.id ?? "")?.controller;
    this.#underWay.delete(earlier?.id ?? "");
    const controller = inherited?.signal.aborted === false ? inherited : new AbortController();
    setMaxListeners(0, controller.signal);
    const result = this.#readAndStore(turn, earlier, controller.signal).finally(() =>
      this.#underWay.delete(turn.id),
    );
    this.#underWay.set(turn.id, { result, controller });
    return { result, controller };
  }

  async #readAndStore(
    { id, request }: Turn,
    earlier: Earlier | undefined,
    signal: AbortSignal,
  ): Promise<Attachment[]> {
    const stored = await this.store.attachments.get(id);
    if (stored) return stored;
    // By the time of a second try, the links may have expired.
    const known = request.replaces
      ? { files: request.files, read: this.store.attachments.get(request.replaces) }
      : earlier;
    const read = await Promise.resolve(known?.read).catch(() => undefined);
    const isUsable =
      known?.files.every(({ ref }, index) => ref === request.files[index]?.ref) &&
      (signal.aborted || !read?.some(isWorthRetrying));
    const files = withPagesLast(
      known && read && isUsable
        ? [...read, ...(await this.#readFrom(known.files.length, request, signal))]
        : await this.#readFrom(0, request, signal),
    );
    await this.store.transaction(({ attachments }) => attachments.put(id, files));
    // Committing many photos takes long, and so does the request that follows.
    await giveWay();
    return files;
  }

  async #readFrom(
    first: number,
    { place, member, files }: Request,
    signal: AbortSignal,
  ): Promise<Attachment[]> {
    const sender = memberKey(place, member);
    const sizes = files.slice(0, first).map(({ size = 0 }) => (size > FILE_LIMITS.bytesEach ? 0 : size));
    const allowance = { bytes: sizes.reduce((left, size) => left - size, FILE_LIMITS.bytesInAll) };
    const read = await Promise.all(
      files.slice(first).map((file, index) => {
        if (first + index >= FILE_LIMITS.count) return refused(file, "too_many");
        return this.#queueRead(file, sender, allowance, signal);
      }),
    );
    return read.flat();
  }

  #queueRead(
    file: FileRef,
    sender: string,
    allowance: Allowance,
    signal: AbortSignal,
  ): Promise<Attachment | Attachment[]> {
    return this.#limiter
      .run(sender, signal, () => this.#read(file, sender, allowance, signal))
      .catch((error: unknown) => {
        if (!isTimeout(error)) throw error;
        return refused(file, "timed_out");
      });
  }

  async #read(
    file: FileRef,
    sender: string,
    allowance: Allowance,
    signal: AbortSignal,
  ): Promise<Attachment | Attachment[]> {
    if (file.isVoice || file.transcript) return untranscribed(file);
    const bytes = await this.#fetch(file, allowance, signal);
    if (typeof bytes === "string") return refused(file, bytes);

    const { inspectFile, isRecording, picturesOfPages } = await import("../../files/inspect.js");
    if (isRecording(bytes)) return untranscribed(file);
    const found = await inspectFile(bytes, { sender, signal });
    const { name } = file;
    if (found.kind === "images") {
      return found.images.map((image, index, { length }) =>
        attached(length === 1 ? name : `${name} (${index + 1}/${length})`, image),
      );
    }
    const { unreadPages = [] } = found;
    const pages = this.maySendImages() ? await picturesOfPages(bytes, unreadPages, { sender, signal }) : [];
    return [
      { ...found, name },
      ...pages.map((image) => ({
        ...attached(`${name} (page ${image.page})`, image),
        page: { file: name, number: image.page },
      })),
    ];
  }

  async #fetch(
    file: FileRef,
    allowance: Allowance,
    signal: AbortSignal,
  ): Promise<Buffer | AttachmentProblem> {
    if ((file.size ?? 0) > FILE_LIMITS.bytesEach) return "too_large";
    try {
      const bytes = await withDeadline(FILE_LIMITS.ms, signal, (inTime) =>
        abortable(this.#download(file, allowance, inTime), inTime),
      );
      return bytes ?? "too_large";
    } catch (err) {
      signal.throwIfAborted();
      this.log.warn({ err }, "an attachment could not be downloaded");
      return "download_failed";
    }
  }

  /** Like `readAtMost`, but each chunk also counts against the allowance, and a refused file gives it back. */
  async #download(file: FileRef, allowance: Allowance, signal: AbortSignal): Promise<Buffer | undefined> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of await this.platform.download(file, signal)) {
      size += chunk.length;
      allowance.bytes -= chunk.length;
      if (size > FILE_LIMITS.bytesEach || allowance.bytes < 0) {
        allowance.bytes += size;
        return undefined;
      }
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}

function attached(name: string, { mediaType, bytes }: Image): Attachment & { kind: "image" } {
  return { kind: "image", name, mediaType, base64: Buffer.from(bytes).toString("base64") };
}

/** Pages get only the room that the other files leave. */
function withPagesLast(files: readonly Attachment[]): Attachment[] {
  const others = withoutPages(files);
  const room = MAX_IMAGES - others.filter(({ kind }) => kind === "image").length;
  return [...others, ...files.filter(isPage).slice(0, Math.max(0, room))];
}

function isWorthRetrying(file: Attachment): boolean {
  return file.kind === "refused" && (file.problem === "download_failed" || file.problem === "timed_out");
}

function refused({ name }: FileRef, problem: AttachmentProblem): Attachment {
  return { kind: "refused", name, problem };
}

function untranscribed({ name, ref }: FileRef): Attachment {
  return { kind: "refused", name, problem: "not_transcribed", ref };
}
