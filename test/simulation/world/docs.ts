// The docs sites and the files that managers give the bot, and what the bot has fetched of them.
import { type Fetcher, type Found, type KnowledgeWorkers, runRounds, SourceError } from "../app.js";
import type { BotProcess } from "./bot-process.js";
import type { Channel } from "./community.js";
import type { Span } from "./journal.js";
import type { World } from "./world.js";

/** Every document has this word, so a search for it finds all that it may. */
export const COMMON_WORD = "handbook";
const INDEXING_MS = 50;

/** One version of a page or a file. Its title and its text hold its marker, such as `doc0012`. */
export interface Doc {
  marker: string;
  origin: Origin;
  path: string;
}

/** A site, or a file's name. It is always added from one channel, so it is one source at most. */
export interface Origin {
  kind: "site" | "file";
  address: string;
  home: Channel;
  /** What it has now, by path. A path that has gone never comes back. */
  pages: Map<string, Doc>;
  msPerPage: number;
}

/** One reading of a site. It lasts for ever if it never came to the site's end. */
export interface Fetch extends Span {
  origin: Origin;
  /** The paths that the bot had stored when it began. */
  known: string[];
  /** What it was sent, what it was told is the same, and the paths that failed. */
  sent: Doc[];
  unchanged: Doc[];
  failed: string[];
}

export function docMarkersIn(text: string): string[] {
  return [...new Set(text.match(/doc\d{4}/g))];
}

export function contentOf({ marker }: Doc): { title: string; text: string } {
  const title = `About ${marker}`;
  return { title, text: `# ${title}\n\nThis part of the ${COMMON_WORD} is ${marker}.` };
}

export class Docs {
  readonly origins: Origin[] = [];
  readonly fetches: Fetch[] = [];
  readonly byMarker = new Map<string, Doc>();

  newOrigin(kind: Origin["kind"], home: Channel, msPerPage: number): Origin {
    const name = `manual-${this.origins.length + 1}`;
    const address = kind === "site" ? `https://${name}.example/` : `${name}.md`;
    const origin = { kind, address, home, pages: new Map(), msPerPage };
    this.origins.push(origin);
    return origin;
  }

  /** A new version of a page, or without a path a new page. */
  write(origin: Origin, path = `page-${this.byMarker.size + 1}`): Doc {
    const doc = { marker: `doc${String(this.byMarker.size + 1).padStart(4, "0")}`, origin, path };
    this.byMarker.set(doc.marker, doc);
    origin.pages.set(path, doc);
    return doc;
  }

  /** An attachment's reference is its marker. */
  async *download(ref: string): AsyncGenerator<Uint8Array> {
    yield Buffer.from(contentOf(this.byMarker.get(ref) as Doc).text);
  }
}

/** Stands in for one process's indexing thread, with the real indexer, and for its fetching process. */
export function connectWorkers(world: World, process: BotProcess): KnowledgeWorkers {
  const run = runRounds();
  return {
    fetcher: fetcherOf(world, process),
    rounds: {
      async run(round) {
        if (process.isAlive) await world.clock.sleep(INDEXING_MS);
        if (!process.isAlive) throw new Error("The process has ended.");
        return run(round);
      },
      close: async () => {},
    },
  };
}

function fetcherOf(world: World, process: BotProcess): Fetcher {
  const { clock, docs, faults } = world;
  return async function* ({ address, known }, signal): AsyncGenerator<Found> {
    const origin = docs.origins.find((one) => one.address === address) as Origin;
    const request = async () => {
      process.passKillPoint();
      if (process.isAlive) {
        world.lastRequestAt = clock.elapsed;
        await clock.sleep(origin.msPerPage, signal);
      }
      signal.throwIfAborted();
      if (!process.isAlive) throw new Error("The process has ended.");
      if (faults.now("sites") === "are down") throw new SourceError("unreachable");
      return faults.now("sites");
    };
    const span = { from: clock.moment(), until: Infinity };
    const fetch: Fetch = { ...span, origin, known: [...known.keys()], sent: [], unchanged: [], failed: [] };
    if (process.isAlive) docs.fetches.push(fetch);
    world.note(() => `bot fetches ${address}, and has ${fetch.known.join(" ") || "nothing"}`);

    const paths = (await request()) === "are empty" ? [] : [...origin.pages.keys()];
    for (const [index, path] of paths.entries()) {
      const fault = await request();
      const doc = origin.pages.get(path);
      if (fault === "break off" && index >= paths.length / 2) throw new SourceError("unreachable");
      if (!doc) continue;
      if (fault === "fail some pages" && index % 2 === 0) {
        fetch.failed.push(path);
        yield { kind: "failed", path, reason: "it did not answer" };
      } else if (known.get(path) === doc.marker) {
        fetch.unchanged.push(doc);
        yield { kind: "unchanged", path };
      } else {
        fetch.sent.push(doc);
        const document = { ...contentOf(doc), link: address + path };
        yield { kind: "document", path, version: doc.marker, document };
      }
    }
    fetch.until = clock.moment();
    world.note(() => `bot has fetched ${address}: ${fetch.sent.map(({ marker }) => marker).join(" ")}`);
    yield { kind: "end", version: "" };
  };
}
