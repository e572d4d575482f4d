import type { BotProcess } from "./bot-process.js";
import { markersIn } from "./journal.js";
import type { World } from "./world.js";

const ENDPOINT = "https://api.tavily.com/search";
const DOLLARS_PER_SEARCH = 0.008;
const RESULTS = [{ title: "A page", url: "https://example.com/page", content: "Some text." }];

/** The network as one process reaches it. All that is on it is a search service, which charges on arrival. */
export function connectSearch(world: World, process: BotProcess): typeof fetch {
  const { clock, journal } = world;
  return async (url, init) => {
    process.passKillPoint();
    if (!process.isAlive || String(url) !== ENDPOINT) throw new Error("The simulation has no such host.");
    const fault = world.faults.now("search");
    const asked = markersIn(String(init?.body));
    const dollars = fault === "refuses" ? 0 : DOLLARS_PER_SEARCH;
    journal.searches.push({ at: clock.moment(), wallTime: clock.wallTime, asked, dollars });
    world.note(() => `search: ${asked.join(" ")}`, "detail");
    world.lastRequestAt = clock.elapsed;

    await clock.sleep(300);
    process.passKillPoint();
    init?.signal?.throwIfAborted();
    if (!process.isAlive || fault === "loses responses") throw new Error("The connection was lost.");
    return fault ? Response.json({}, { status: 503 }) : Response.json({ results: RESULTS });
  };
}
