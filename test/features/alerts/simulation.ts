import type { Part } from "../../simulation/part.js";
import { SECOND } from "../../simulation/world/clock.js";

/** An alert is due after 15 seconds. The rest is room for late timers. */
const DUE_WITHIN_MS = 35 * SECOND;

export const alerts: Part = {
  *check({ world: { journal, faults } }) {
    const isLasting = (from: number) => {
      const until = from + DUE_WITHIN_MS;
      const hindrances = [...faults.during(from, until, "discord"), ...faults.during(0, until, "clock")];
      return (
        faults.during(from, from, "database").some((fault) => fault.until > until) &&
        hindrances.length === 0 &&
        !journal.exits.some((exit) => exit > from && exit < until)
      );
    };
    // The bot does not learn of a write that the command line is refused.
    const isOutside = (at: number) =>
      journal.commands.some((one) => one.isOutside && one.at < at && at < one.at + SECOND);
    const since = journal.refusedWrites.find((at) => isLasting(at) && !isOutside(at));
    if (since !== undefined && !journal.alerts.some((text) => text.includes("database is failing")))
      yield { kind: "a failing database raised no alert", detail: `since ${Math.round(since)} ms` };
  },
};
