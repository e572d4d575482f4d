import { randomUUID } from "node:crypto";
import { messageKey, type Origin } from "../../base/place.js";
import { MINUTE } from "../../base/time/clock.js";
import { NO_MEMBER } from "../../budget/payer.js";
import type { Bot } from "../../conversation/bot.js";
import { isAuthorBlocked } from "../../conversation/chat/copies.js";
import { notErased } from "../../conversation/chat/permitted.js";
import type { SideTurnRunner } from "../../conversation/run/side-turns.js";
import { askOnce } from "../../conversation/run/turn-agent.js";
import type { Tables } from "../../store/store.js";
import { Interruption } from "../../turn/interruption.js";
import { sourceOf } from "../../turn/quotes.js";
import type { Ending } from "../../turn/turn.js";
import { LIMITS, type Running } from "./digest.js";
import { Drafts } from "./drafts-table.js";
import { type DigestMessage, inGroups } from "./message.js";
import { type Prompt, piecePrompt } from "./prompt.js";
import { mayDrawOn } from "./read.js";
import { sourceRow } from "./sources-table.js";
import { readSummary, type Summary } from "./summary.js";
import { Digests } from "./table.js";

export type DigestTurns = SideTurnRunner<"digest">;
/** Why a call gave no summary. */
export type Failure = Ending | "limit";

export interface Summarized {
  name: string;
  /** Oldest first. */
  messages: DigestMessage[];
  summary: Summary;
}

const PATIENCE_MS = 10 * MINUTE;

function keyOf({ where, id }: DigestMessage): string {
  return messageKey(where.place, id);
}

/** A copy is erased with its original, and by its own id. */
function originsOf(message: DigestMessage): Origin[] {
  const source = sourceOf(message.where.place, message);
  return message.origin ? [source, { ...source, message: keyOf(message) }] : [source];
}

/**
 * Makes a run's calls to the model, and stores each answer at once. Whatever it does throws an "outdated"
 * Interruption if the run is called off, or if words that it has read may no longer be used.
 */
export class Writer {
  readonly pieces: Summarized[] = [];

  constructor(
    readonly bot: Bot,
    private readonly turns: DigestTurns,
    readonly digest: Running,
  ) {}

  /** Takes over the stored pieces whose messages are all still to be read, and deletes the others. */
  async resume(messages: readonly DigestMessage[]): Promise<void> {
    const { place } = this.digest;
    const known = new Set(messages.flatMap(originsOf).map(({ message }) => message));
    for (const { name, summary, ...piece } of await this.bot.store.of(Drafts).pieces(place)) {
      const keys = new Set(piece.messages);
      const own = messages.filter((message) => keys.has(keyOf(message)));
      if (summary && piece.messages.every((key) => known.has(key)))
        this.pieces.push({ name, summary, messages: own });
      else await this.store((drafts) => drafts.deletePiece(place, name));
    }
  }

  /** Adds a piece, or says why it could not. */
  async addPiece(messages: DigestMessage[]): Promise<Failure | undefined> {
    const { place, languages } = this.digest;
    const piece = { name: randomUUID(), messages };
    await this.store(async (drafts, tables) => {
      for (const group of inGroups(messages))
        if ((await notErased(this.bot, tables, group[0].where.place, group)).length < group.length)
          throw new Interruption("outdated");
      const sources = messages.flatMap((message) =>
        originsOf(message).map((origin) => sourceRow(place, message.where.place, origin, message.sentAt)),
      );
      await drafts.beginPiece(place, piece.name, sources);
    });
    const save = (summary: Summary): Promise<void> =>
      this.store((drafts) => drafts.endPiece(place, piece.name, summary), [piece]);
    let summary = await this.#ask(piecePrompt(messages, languages[0]), [piece], save);
    if (typeof summary === "string") {
      if (summary !== "refusal" && summary !== "filtered") {
        await this.store((drafts) => drafts.deletePiece(place, piece.name));
        return summary;
      }
      summary = { text: "", links: [] };
      await save(summary);
    }
    this.pieces.push({ ...piece, summary });
    return undefined;
  }

  /** A summary that is made from those of the pieces. */
  async derive(name: string, prompt: Prompt): Promise<Summary | Failure> {
    const { place } = this.digest;
    const save = (summary: Summary): Promise<void> =>
      this.store((drafts) => drafts.putDerived(place, name, summary), this.pieces);
    return (await this.bot.store.of(Drafts).derived(place, name)) ?? this.#ask(prompt, this.pieces, save);
  }

  /** Writes if the run and these pieces are still there. It waits out an outage, so that nothing paid for is lost. */
  async store(
    write: (drafts: Drafts, tables: Tables) => Promise<void>,
    pieces: readonly { name: string }[] = [],
  ): Promise<void> {
    const { store, stopping } = this.bot;
    const attempt = (): Promise<boolean> =>
      store
        .transaction(async (tables) => {
          await this.#requireStored(tables, pieces);
          await write(tables.of(Drafts), tables);
          return true;
        })
        .catch((error: unknown) => (error instanceof Interruption ? false : Promise.reject(error)));
    if (!(await store.untilStored(attempt, stopping))) throw new Interruption("outdated");
  }

  /** Runs just before words go to the model or the chat. */
  async requireCurrent(pieces: readonly Omit<Summarized, "summary">[] = this.pieces): Promise<void> {
    const { bot, digest } = this;
    const messages = pieces.flatMap((piece) => piece.messages);
    const channels = new Set([digest.place, ...messages.map(({ where }) => where.channel)]);
    const sources = messages.map((message) => sourceOf(message.where.place, message));
    for (const channel of channels)
      if (!(await mayDrawOn(bot, digest.place, channel))) throw new Interruption("outdated");
    for (const author of new Map(sources.map((source) => [source.member, source])).values())
      if (await isAuthorBlocked(bot.access, digest.place, author)) throw new Interruption("outdated");
    await this.#requireStored(bot.store, pieces);
  }

  async #requireStored(tables: Tables, pieces: readonly { name: string }[]): Promise<void> {
    const names = pieces.map(({ name }) => name);
    const isStored =
      (await tables.of(Digests).stillRunning(this.digest)) &&
      (await tables.of(Drafts).hasAll(this.digest.place, names));
    if (!isStored) throw new Interruption("outdated");
  }

  async #ask(
    { system, text, links }: Prompt,
    pieces: readonly Omit<Summarized, "summary">[],
    save: (summary: Summary) => Promise<void>,
  ): Promise<Summary | Failure> {
    const { bot, digest } = this;
    if (digest.run.calls >= LIMITS.calls) return "limit";
    const calls = ++digest.run.calls;
    await this.store((_, tables) => tables.of(Digests).changeRun(digest, () => ({ calls })));
    let outcome: Summary | Failure = "overloaded";
    let saving: Promise<void> | undefined;
    await this.turns.ask(bot, {
      kind: "digest",
      place: digest.place,
      member: NO_MEMBER,
      text: "",
      patienceMs: PATIENCE_MS,
      isWanted: () =>
        this.requireCurrent(pieces).then(
          () => true,
          (error: unknown) => (error instanceof Interruption ? false : Promise.reject(error)),
        ),
      async run(work) {
        const result = await askOnce(work, system, text, bot.config.MAX_OUTPUT_TOKENS);
        // A summary that was cut off is better than none.
        const isUsable =
          result.text !== "" && (result.ending === "answered" || result.ending === "max_tokens");
        outcome = isUsable ? readSummary(result.text, links) : result.ending;
        if (typeof outcome !== "string") saving = save(outcome);
        await saving;
        return result;
      },
    });
    await saving;
    bot.stopping.throwIfAborted();
    await this.requireCurrent(pieces);
    return outcome;
  }
}
