import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { LRUCache } from "lru-cache";
import { repeat, Serial } from "../base/flow/async.js";
import type { Logger } from "../base/log.js";
import type { Place } from "../base/place.js";
import { conversationKey, messageKey } from "../base/place.js";
import { type Clock, SECOND } from "../base/time/clock.js";
import type { Progress } from "../memory/erase.js";
import { eraseBorrowed, eraseTurns } from "../memory/erase.js";
import type { Scope } from "../store/database.js";
import { giveWay } from "../store/give-way.js";
import type { Store, Tables } from "../store/store.js";
import { OutsideErasures } from "../store/tables/outside-erasures.js";
import type { Erasure } from "../turn/erasure.js";
import { Interruption } from "../turn/interruption.js";
import type { Turn } from "../turn/turn.js";
import { secondTurnIdOf } from "../turn/turn.js";
import { lastUseKey } from "./access/memberships.js";

interface Needs {
  store: Store;
  log: Logger;
  now: Clock;
  /** Deletes it from the features' tables, and says whether they held text. */
  eraseInFeatures(erasure: Erasure, tables: Tables): Promise<boolean>;
  onTurnsErased?(ids: readonly string[], cutOff: readonly Turn[]): void;
  onErased?(erasure: Erasure): void;
  /** Set in a command that works beside any running bots. They are told of each erasure, and follow it. */
  isOutside?: boolean;
}

/** Far more conversations than can see an erasure while one turn runs. */
const CONVERSATIONS_TRACKED = 10_000;

/**
 * The one way to delete words. An erasure is stored before it begins and until it is done, so that neither a
 * crash nor an outage leaves it half done. It also leaves a mark, so that a replayed message cannot undo it.
 */
export class Eraser {
  readonly #closing = new AbortController();
  readonly #underWay = new Set<string>();
  /** For each conversation, the number of the last erasure that took words from it. */
  readonly #lastIn = new LRUCache<string, number>({ max: CONVERSATIONS_TRACKED });
  readonly #following = new Serial();
  #count = 0;
  /** The position of the last outside erasure that needs no more following. */
  #followed: number | undefined;

  constructor(private readonly needs: Needs) {
    setMaxListeners(0, this.#closing.signal);
  }

  /** Resolves to the number of turns erased. Rejects, with nothing done, if the erasure cannot be stored. */
  async erase(erasure: Erasure): Promise<number> {
    // What the command line has just erased would not be found, and so would stay in a running turn.
    if (this.#followed !== undefined) await this.followOutside();
    return this.#carryOut(erasure);
  }

  /** For what nobody will ask for again. It waits out an outage, even one that ends the platform's connection. */
  async eraseEventually(erasure: Erasure): Promise<void> {
    await this.needs.store.untilStored(() => this.erase(erasure), this.#closing.signal);
  }

  /** Finishes the erasures that a crash has cut off. */
  async recover(): Promise<void> {
    const { store, log } = this.needs;
    const running = new Set(this.#underWay);
    for (const { id, erasure } of await store.erasures.unfinished()) {
      if (running.has(id) || this.#underWay.has(id)) continue;
      this.#underWay.add(id);
      await this.#finish(id, erasure)
        .catch((err: unknown) => log.error({ err, kind: erasure.kind }, "could not finish an erasure"))
        .finally(() => this.#underWay.delete(id));
    }
  }

  /**
   * Carries out again what the command line has erased since the last call. That reaches this process's memory,
   * and whatever a running turn has stored in the meantime. Make the first call before anything is in memory.
   */
  followOutside(): Promise<void> {
    return this.#following.run("", async () => {
      const { store, onTurnsErased } = this.needs;
      const outside = store.of(OutsideErasures);
      this.#followed ??= await outside.last();
      for (const { erasure, cutOff, conversations, position } of await outside.after(this.#followed)) {
        onTurnsErased?.(cutOff, []);
        this.#noteLossIn(conversations);
        // It is marked anew too, as the command had only the system's clock, which may be behind.
        await this.#carryOut(erasure);
        this.#followed = position;
      }
    });
  }

  followOutsideUntil(signal: AbortSignal): Promise<void> {
    const logFailure = (err: unknown): void => this.needs.log.warn({ err }, "could not follow erasures");
    return repeat(SECOND, signal, () => this.followOutside(), logFailure);
  }

  /** Gives a check that throws once words have been erased from the conversation, for work that has read them. */
  watch(conversation: string): () => void {
    const since = this.#count;
    return (): void => {
      if ((this.#lastIn.get(conversation) ?? 0) > since) throw new Interruption("outdated");
    };
  }

  close(): void {
    this.#closing.abort();
  }

  async #carryOut(erasure: Erasure): Promise<number> {
    const { store, now } = this.needs;
    const id = randomUUID();
    this.#underWay.add(id);
    try {
      await store.transaction(({ erasures }) => erasures.begin(id, erasure, now()), scopeOf(erasure));
      return await this.#finish(id, erasure);
    } finally {
      this.#underWay.delete(id);
    }
  }

  async #finish(id: string, erasure: Erasure): Promise<number> {
    const { store, eraseInFeatures, onTurnsErased, onErased, isOutside } = this.needs;
    const count = this.#count;
    let turns = 0;
    const reached = { cutOff: new Set<string>(), conversations: new Set<string>() };
    const onProgress = ({ closed, cutOff, conversations }: Progress): void => {
      turns += closed.length;
      // Stored first and aborted second: whatever a running turn still writes finds its row closed.
      onTurnsErased?.(closed, cutOff);
      this.#noteLossIn(conversations);
      for (const turn of cutOff) reached.cutOff.add(turn.id);
      for (const conversation of conversations) reached.conversations.add(conversation);
    };
    const sweep = async (): Promise<boolean> => {
      // Turns go first, so that none is left to store anything in a feature's table afterwards.
      await this.#eraseFromTurns(erasure, onProgress);
      return store.transaction(async (tables) => {
        if (erasure.kind === "member") {
          await tables.members.delete(erasure.member);
          await tables.cache.delete(lastUseKey(erasure.member));
          await tables.acts.eraseNamesOf(erasure.member);
        }
        const hasFound = await eraseInFeatures(erasure, tables);
        if (isOutside)
          await tables
            .of(OutsideErasures)
            .add({ erasure, cutOff: [...reached.cutOff], conversations: [...reached.conversations] });
        await tables.erasures.end(id);
        return hasFound;
      }, scopeOf(erasure));
    };
    const hasFound = await store.untilStored(sweep, this.#closing.signal);
    onErased?.(erasure);
    // Words that no table holds any longer may still be in the files, but most deleted messages were never stored.
    const heldWords = hasFound || this.#count > count || erasure.kind === "member";
    await store.database.scrub(isOutside ? "wholly" : heldWords ? "now" : "soon");
    return turns;
  }

  #noteLossIn(conversations: readonly string[]): void {
    for (const conversation of conversations) this.#lastIn.set(conversation, ++this.#count);
  }

  async #eraseFromTurns(erasure: Erasure, onProgress: (progress: Progress) => void): Promise<void> {
    const { store, now } = this.needs;
    if (erasure.kind === "member" || erasure.kind === "expired")
      await eraseBorrowed(store, erasure, onProgress);
    if (erasure.kind === "messages") {
      const { turns, copies } = await turnsWith(store, erasure.place, erasure.ids);
      await eraseBorrowed(store, { place: erasure.place, ids: [...erasure.ids, ...copies] }, onProgress);
      if (turns.length > 0) await eraseTurns(store, { turns }, now(), onProgress);
    } else if (erasure.kind === "place") {
      const conversations = [
        conversationKey(erasure.place),
        ...(await store.history.threadsIn(erasure.place)),
      ];
      for (const conversation of conversations) await eraseTurns(store, { conversation }, now(), onProgress);
      await store.transaction(async ({ channels, placeNames }) => {
        for (const conversation of conversations)
          await Promise.all([channels.delete(conversation), placeNames.delete(conversation)]);
      });
    } else await eraseTurns(store, erasure, now(), onProgress);
  }
}

/** Members delete messages all day, and that must not stop every other conversation. */
function scopeOf(erasure: Erasure): Scope | undefined {
  return erasure.kind === "messages" ? { conversation: conversationKey(erasure.place) } : undefined;
}

/** The turns that these messages were part of, as question or as answer, and other ids that their words go by. */
async function turnsWith(
  { history, turns }: Store,
  place: Place,
  ids: readonly string[],
): Promise<{ turns: string[]; copies: string[] }> {
  const asked = ids.map((id) => messageKey(place, id)).flatMap((id) => [id, secondTurnIdOf(id)]);
  const questions = await history.holding(asked);
  const copies: string[] = [];
  for (const id of questions) {
    // A thread that was opened on the answer keeps both, and a joined question under its last part's id.
    const { request, sent = {} } = (await turns.get(id)) ?? {};
    copies.push(...Object.values(sent), ...(request?.messageId ? [request.messageId] : []));
  }
  await giveWay();
  const here = conversationKey(place);
  // A platform whose threads lie within a group may name only the group.
  const threads = place.channel === place.server ? await history.threadsWith(here, ids) : [];
  const answers = await Promise.all([here, ...threads].map((one) => history.sendersOf(one, ids)));
  return { turns: [...questions, ...answers.flat()], copies };
}
