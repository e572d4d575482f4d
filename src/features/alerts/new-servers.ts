import { inEveryLocale, type Localized } from "../../base/locale/catalogue.js";
import { runsOf } from "../../base/runs.js";
import { code } from "../../base/text/markdown.js";
import { DAY, MINUTE, SECOND } from "../../base/time/clock.js";
import { localDay } from "../../base/time/wall-clock.js";
import { allowCommand, describeServer } from "../../conversation/access/refusals.js";
import type { ServerStanding } from "../../store/tables/standings.js";
import { ALERTS } from "./texts.js";

/** Servers that come this close together are a flood, so an alert waits this long to see whether more follow. */
const GAP_MS = 3 * SECOND;
/** A flood that goes on is reported all the same. */
const LONGEST_WAIT_MS = MINUTE;
/** Further servers on the same day count as a flood, however slowly they come. */
const SINGLE_ALERTS_PER_DAY = 3;
const NAMED_IN_A_FLOOD = 5;
/** How long an operator who could not be reached, or who is new, is still told. */
const NEWS_FOR_MS = 7 * DAY;

type Reported = ServerStanding & { reportedAt: number };

/**
 * What the operators should hear of new servers, by cause: one alert for each that comes alone, and one for
 * all others of a day. It follows from the stored rows alone, so a restart loses and repeats none.
 */
export function noticesOfServers(
  standings: Iterable<ServerStanding>,
  now: number,
  timeZone: string,
): Map<string, Localized> {
  const notices = new Map<string, Localized>();
  const recent = [...standings]
    .filter((row): row is Reported => (row.reportedAt ?? 0) > now - NEWS_FOR_MS)
    .sort((a, b) => a.reportedAt - b.reportedAt);
  const unasked = recent.filter(({ reason }) => reason === "first" || reason === "managed");
  for (const { server, name, reason } of unasked.slice(-NAMED_IN_A_FLOOD)) {
    const [named, deny] = [describeServer({ server, name }), code(`/access deny:${server}`, 200)];
    const words = inEveryLocale(ALERTS, (texts) => texts.serverLetIn(named, reason === "first", deny));
    notices.set(`served ${server}`, words);
  }

  const days = new Map<string, { singles: number; flood: Reported[] }>();
  // Those that have been decided on still count, so that a decision does not change how the rest are grouped.
  const others = recent.filter((row) => !unasked.includes(row));
  for (const burst of settledBursts(others, now)) {
    const [first, another] = burst;
    const date = localDay(first.reportedAt, timeZone);
    const day = days.get(date) ?? { singles: 0, flood: [] };
    days.set(date, day);
    if (another || ++day.singles > SINGLE_ALERTS_PER_DAY) day.flood.push(...burst);
    else if (first.standing === "waiting") {
      const [named, allow] = [describeServer(first), allowCommand(first.server)];
      notices.set(
        `waiting ${first.server}`,
        inEveryLocale(ALERTS, (texts) => texts.serverWaits(named, allow)),
      );
    }
  }
  for (const [date, { flood }] of days) {
    const waiting = flood.filter(({ standing }) => standing === "waiting");
    const lines = waiting
      .slice(0, NAMED_IN_A_FLOOD)
      .map((row) => `- ${describeServer(row)} · ${allowCommand(row.server)}`);
    if (waiting.length > 0)
      notices.set(
        `waiting ${date}`,
        inEveryLocale(ALERTS, (texts) => texts.serversWait(waiting.length, lines.join("\n"))),
      );
  }
  return notices;
}

/** Runs of servers that came close together, without the last if it may still grow. */
function settledBursts(rows: readonly Reported[], now: number): [Reported, ...Reported[]][] {
  const bursts = runsOf(rows, (row, previous) => row.reportedAt - previous.reportedAt <= GAP_MS);
  const latest = rows.at(-1)?.reportedAt ?? -Infinity;
  const mayGrow = now - latest <= GAP_MS && now - (bursts.at(-1)?.[0].reportedAt ?? 0) < LONGEST_WAIT_MS;
  return mayGrow ? bursts.slice(0, -1) : bursts;
}
