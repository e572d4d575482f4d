import type { History } from "./history.js";
import type { Outcome, Violation } from "./part.js";
import { PARTS } from "./parts.js";
import { docMarkersIn } from "./world/docs.js";
import { markersIn } from "./world/journal.js";
import { type Storage, textOfRows } from "./world/storage.js";
import { World } from "./world/world.js";

const SETTINGS = {
  TIMEZONE: "UTC",
  BOT_LANGUAGE: "en",
  HTTP_PORT: "off",
  MAX_OUTPUT_TOKENS: "600",
  USER_DAILY_USD: "5",
  TOTAL_DAILY_USD: "50",
  USER_MESSAGES_PER_MINUTE: "10",
  MODEL_CONCURRENCY: "16",
  WEB_SEARCH: "tavily",
  TAVILY_API_KEY: "simulated",
};

let current: World | undefined;
// It would end a real process.
process.on("unhandledRejection", (error) => current?.process?.crash(error));

export async function prepareTemplate(storage: Storage): Promise<void> {
  const world = new World(storage, SETTINGS, "nothing");
  await world.begin();
  await world.stopBot(Infinity);
  await world.end();
  if (world.journal.crashes.length > 0) throw new Error(`The bot does not start: ${world.journal.crashes}`);
  await storage.keepAsTemplate();
}

/** Plays a history from an empty database, lets it settle, and checks it. */
export async function run(
  storage: Storage,
  { settings, steps }: History,
  noting: "nothing" | "events" | "detail" = "nothing",
): Promise<{ world: World; violations: Violation[] }> {
  const world = new World(storage, { ...SETTINGS, ...settings }, noting);
  current = world;
  // Aborts and injected faults make many errors, whose stacks are worth their cost only to a reader.
  Error.stackTraceLimit = noting === "nothing" ? 0 : 10;
  try {
    await world.begin();
    for (const { act, pauseMs } of steps) {
      world.clock.noteActivity();
      await act(world);
      await world.pass(pauseMs);
    }
    let hasSettled = await world.settle();
    for (const part of PARTS)
      if (hasSettled && (await part.finish?.(world))) hasSettled = await world.settle();

    const violations = world.journal.crashes.map((detail) => ({ kind: "the bot crashed", detail }));
    if (!hasSettled)
      violations.push({ kind: "the bot never settled", detail: "It is busy or disconnected." });
    const outcome = await outcomeOf(world);
    for (const part of PARTS) violations.push(...(part.check?.(outcome) ?? []));
    return { world, violations };
  } finally {
    await world.end();
  }
}

async function outcomeOf(world: World): Promise<Outcome> {
  // The files come first, as opening the database may change them.
  const filesWith = finderIn(world.storage.files());
  const rows = await world.storage.tables();
  const tables = new Map([...rows].map(([name, held]) => [name, textOfRows(held)]));
  return {
    world,
    filesWith,
    tablesWith: finderIn(tables),
    textOf: (table) => tables.get(table) ?? "",
    rowsOf: (table) => rows.get(table) ?? [],
    destinationsOf: (message) => PARTS.flatMap((part) => part.destinationsOf?.(world, message) ?? []),
  };
}

function finderIn(contents: Map<string, string>): (marker: string) => string[] {
  const markers = [...contents].map(([name, text]) => ({
    name,
    held: new Set([...markersIn(text), ...docMarkersIn(text)]),
  }));
  return (marker) => markers.filter(({ held }) => held.has(marker)).map(({ name }) => name);
}
