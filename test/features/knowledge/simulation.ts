import fc from "fast-check";
import { action, fromEnd, type Part, pick, recent, seats } from "../../simulation/part.js";
import { HOUR, SECOND } from "../../simulation/world/clock.js";
import { type Channel, GENERAL, GROUP, HALL, managerOf, STAFF } from "../../simulation/world/community.js";
import { COMMON_WORD, type Doc, type Origin } from "../../simulation/world/docs.js";
import { AFTER_THOUGHT, toolRequest } from "../../simulation/world/model.js";
import type { World } from "../../simulation/world/world.js";
import { dueIn } from "../reminders/simulation.js";
import { checkKnowledge } from "./simulation-checks.js";

/** In a question, this makes the model search the documents. */
export const SEARCH = toolRequest("search_knowledge", { query: COMMON_WORD });

const SLOW_SEARCH = `${AFTER_THOUGHT} ${SEARCH}`;
const PAGES = 4;
const homes = fc.constantFrom<Channel | "thread">(GENERAL, GENERAL, STAFF, STAFF, HALL, GROUP, "thread");
const kinds = fc.constantFrom<Origin["kind"]>("site", "site", "file");
/** The slowest site outlasts a sync's lease, and is searched while it is read. */
const paces = fc.constantFrom(100, 100, 900, 7000);

function manage(world: World, { home }: Origin, options: Record<string, string>, attached?: Doc): void {
  const files = attached && [{ name: attached.path, ref: attached.marker }];
  if (!world.isDeleted(home)) world.command(managerOf(home), home, "knowledge", options, { files });
}

/** A file is attached with new text each time. */
function add(world: World, origin: Origin, here: boolean): void {
  const scope: Record<string, string> = here ? { here: "on" } : {};
  if (origin.kind === "site") manage(world, origin, { add: origin.address, ...scope });
  else manage(world, origin, scope, world.docs.write(origin, origin.address));
}

/** The manager of a channel adds a new source there. A file can be found within a second, unless something fails. */
export function addSource(
  world: World,
  home: Channel,
  {
    kind = "file",
    here = false,
    msPerPage = 100,
  }: Partial<Pick<Origin, "kind" | "msPerPage"> & { here: boolean }> = {},
): Origin {
  const origin = world.docs.newOrigin(kind, home, msPerPage);
  if (kind === "site") for (let count = 0; count < PAGES; count++) world.docs.write(origin);
  add(world, origin, here);
  return origin;
}

function recentSite({ docs }: World, back: number): Origin | undefined {
  return fromEnd(
    docs.origins.filter(({ kind }) => kind === "site"),
    back,
  );
}

const adding = action(
  2,
  { home: homes, kind: kinds, here: fc.boolean(), msPerPage: paces },
  (world, { home, ...how }) => addSource(world, home === "thread" ? world.thread() : home, how),
);
const questions = fc.constantFrom(SEARCH, SEARCH, SLOW_SEARCH);

export const knowledge: Part = {
  actions: [
    { ...adding, opens: 0.5 },
    action(1, { back: recent, here: fc.boolean() }, (world, { back, here }) => {
      const origin = fromEnd(world.docs.origins, back);
      if (origin) add(world, origin, here);
    }),
    action(1, { back: recent }, (world, { back }) => {
      const origin = fromEnd(world.docs.origins, back);
      if (origin) manage(world, origin, { remove: origin.address });
    }),
    action(
      3,
      {
        back: recent,
        page: fc.nat(PAGES),
        change: fc.constantFrom("changes", "goes", "is new", "stays"),
        syncs: fc.nat(3),
      },
      (world, { back, page, change, syncs }) => {
        const site = recentSite(world, back);
        if (!site) return;
        const path = change === "is new" ? undefined : pick([...site.pages.keys()], page);
        if (change === "goes") site.pages.delete(path ?? "");
        else if (change !== "stays") world.docs.write(site, path);
        world.note(() => `▶ ${path ?? "a page"} of ${site.address} ${change}`);
        if (syncs > 0) manage(world, site, { sync: site.address });
      },
    ),
    action(
      1.5,
      {
        kind: fc.constantFrom("are down", "break off", "fail some pages", "are empty"),
        seconds: fc.constantFrom(6, 40),
        back: recent,
      },
      async (world, { kind, seconds, back }) => {
        // Time for a site that has just been added to be read, so that there is something to lose.
        await world.pass(4 * SECOND);
        world.note(() => `▶ the docs sites ${kind} for ${seconds} s`);
        world.faults.begin("sites", kind, seconds * SECOND);
        const site = recentSite(world, back);
        if (site) manage(world, site, { sync: site.address });
      },
    ),
    action(4, { seat: seats, text: questions }, (world, { seat, text }) => {
      const { author, channel } = seat(world);
      world.write(author, channel, { isQuestion: true, text });
    }),
    // A source changes while its passages are in a stored turn, and while a slow turn is running.
    action(
      1.5,
      { home: fc.constantFrom(GENERAL, STAFF, GROUP), kind: kinds, who: fc.nat(11), isRemoved: fc.boolean() },
      async (world, { home, kind, who, isRemoved }) => {
        const origin = addSource(world, home, { kind });
        const { address, pages } = origin;
        await world.pass(4 * SECOND);
        for (const text of [SEARCH, SLOW_SEARCH]) {
          world.write(pick(home.people, who), home, { isQuestion: true, text });
          await world.pass(1500);
        }
        if (isRemoved) manage(world, origin, { remove: address });
        else {
          if (kind === "site") world.docs.write(origin, [...pages.keys()][0]);
          add(world, origin, false);
        }
        await world.pass(8 * SECOND);
        world.write(pick(home.people, who), home, { isQuestion: true });
      },
    ),
    action(0.7, { seat: seats, seconds: fc.constantFrom(5, 30) }, (world, { seat, seconds }) => {
      const { author, channel } = seat(world);
      const text = toolRequest("schedule_job", { goal: `$ ${SEARCH}`, run_at_iso: dueIn(world, seconds) });
      world.write(author, channel, { isQuestion: true, text });
    }),
  ],

  /** If the database fails in the middle of a removal, the hourly upkeep deletes the rest. */
  async finish(world) {
    const isCutShort = world.journal.commands.some(
      ({ name, options, reply }) =>
        name === "knowledge" && options.remove && !reply?.text.startsWith("Removed"),
    );
    if (!isCutShort || world.faults.during(0, Infinity, "database").length === 0) return false;
    world.note(() => "▶ an hour passes");
    await world.skip(HOUR);
    return true;
  },

  check: checkKnowledge,
};
