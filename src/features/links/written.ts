import { exchangesOf } from "../../agent/step.js";
import { conversationKey } from "../../base/place.js";
import { withoutEmbedded } from "../../base/text/embedded.js";
import type { Services } from "../../conversation/bot.js";
import { giveWay } from "../../store/give-way.js";
import { type RecentContext, remarksIn } from "../../turn/recent-context.js";
import type { KindRules, Turn } from "../../turn/turn.js";
import { findAddress, pickAddress } from "./addresses.js";

const MAX_TURNS_SEARCHED = 1000;
/** Results are in a turn's steps, which are too large to read far back. */
const MAX_TURNS_WITH_RESULTS = 20;

type Records = Pick<Services, "store" | "memory" | "hooks">;

/** Files, pages, previews, tool results and jobs' goals are not among them. */
function wordsOfMembers(
  { request }: Turn,
  { isUnattended }: KindRules,
  recentContext: RecentContext,
): { own: string[]; quoted: string[] } {
  const others = [
    ...request.quotes.filter(({ isByNoMember }) => !isByNoMember),
    ...remarksIn(recentContext).filter(({ isOwn }) => !isOwn),
  ];
  return {
    own: isUnattended ? [] : [request.text],
    quoted: others.map(({ text }) => withoutEmbedded(text)),
  };
}

/**
 * The address as a member wrote it in this conversation, or as a search there gave it. A model that could
 * choose an address could be talked into sending the conversation to a stranger, spelled out in the path.
 */
export async function findReadable(
  records: Records,
  turnId: string,
  wanted: string,
  signal: AbortSignal,
): Promise<URL | undefined> {
  const running = await records.store.turns.get(turnId);
  if (!running) return undefined;
  return (await findWritten(records, running, wanted, signal)) ?? findInResults(records, running, wanted);
}

async function findInResults({ memory }: Records, running: Turn, wanted: string): Promise<URL | undefined> {
  const earlier = await memory.turns(
    conversationKey(running.request.place),
    1,
    Infinity,
    MAX_TURNS_WITH_RESULTS,
  );
  const exchanges = [running, ...earlier].flatMap(({ steps }) => steps.flatMap(exchangesOf));
  const addresses = exchanges.flatMap(({ result }) => result?.pages ?? []).map(({ url }) => url);
  return pickAddress(addresses, wanted);
}

async function findWritten(
  { store, memory, hooks }: Records,
  running: Turn,
  wanted: string,
  signal: AbortSignal,
): Promise<URL | undefined> {
  const range = { start: 1, end: Infinity, limit: MAX_TURNS_SEARCHED, withoutSteps: true };
  const pages = newestFirst(running, memory.pages(conversationKey(running.request.place), range));
  const findIn = (texts: string[]): URL | undefined => findAddress(texts.join("\n"), wanted);

  let inQuote: URL | undefined;
  for await (const page of pages) {
    const recentContexts = await store.recentContexts.of(page.map(({ id }) => id));
    for (const turn of page) {
      // A forward may name no author, so a quote does not count if the model wrote the address first.
      if (inQuote && findIn([turn.reply?.text ?? ""])) inQuote = undefined;
      const { own, quoted } = wordsOfMembers(turn, hooks.kindOf(turn), recentContexts.get(turn.id) ?? []);
      const written = findIn(own);
      if (written) return written;
      inQuote ??= findIn(quoted);
      await giveWay();
      signal.throwIfAborted();
    }
  }
  return inQuote;
}

async function* newestFirst(running: Turn, earlier: AsyncIterable<Turn[]>): AsyncGenerator<Turn[]> {
  yield [running];
  yield* earlier;
}
