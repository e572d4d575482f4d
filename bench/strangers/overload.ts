// Past its capacity the bot still answers at capacity, and refuses the rest early and visibly.
import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "../report.js";
import { INSTANT, median, now, Refused, seatsFor } from "../rig.js";
import { withDefaults } from "./stage.js";

const CALL_MS = 1000;
/** Answers a second, with the default of 16 slots. */
const CAPACITY = 16;
/** With the default of 300, it would take ten minutes until the first refusal. */
const TURN_TIMEOUT_SECONDS = "3";
const RAMP_MS = 2000;

function run(load: number, seconds: number) {
  return withDefaults({ settings: { TURN_TIMEOUT_SECONDS } }, async (rig) => {
    const perSecond = CAPACITY * load;
    const seats = await seatsFor(rig, perSecond * seconds);
    rig.claude.respondWith(() => ({ ...INSTANT, firstTokenMs: CALL_MS }));
    const startedAt = now();
    const outcomes = await Promise.allSettled(
      seats.map(([channel, user], n) => sleep((n * 1000) / perSecond).then(() => rig.turn(channel, user))),
    );
    const answers = outcomes.flatMap((one) =>
      one.status === "fulfilled" ? [one.value.finalTextAt - startedAt] : [],
    );
    const refusals = outcomes.flatMap((one) =>
      one.status === "rejected" && one.reason instanceof Refused ? [one.reason.afterMs] : [],
    );
    const steadyMs = seconds * 1000 - RAMP_MS;
    return {
      rate: (1000 * answers.filter((at) => at >= RAMP_MS && at < RAMP_MS + steadyMs).length) / steadyMs,
      refusals,
      unheard: seats.length - answers.length - refusals.length,
      // The first call was the warm-up.
      wasted: rig.claude.requests.length - 1 - answers.length,
    };
  });
}

export async function overload(): Promise<Row[]> {
  const full = await run(1, 6);
  const over = await run(1.5, 14);
  const none = (name: string, key: "unheard" | "wasted"): Row => ({
    name,
    unit: "",
    reference: full[key],
    measured: over[key],
    target: { text: "0", isMet: over[key] === 0 },
  });
  return [
    {
      name: "answers at 1.5 times capacity, against at capacity",
      unit: "a second",
      reference: full.rate,
      measured: over.rate,
      target: { text: "at least 0.9", isMet: over.rate >= 0.9 * full.rate },
    },
    none("members with neither an answer nor a notice, likewise", "unheard"),
    none("paid calls that led to no answer, likewise", "wasted"),
    {
      name: "the median wait for a refusal, against the longest wait for a slot",
      unit: "ms",
      reference: Number(TURN_TIMEOUT_SECONDS) * 1000,
      measured: median(over.refusals),
      target: { text: "at most 1 s", isMet: median(over.refusals) <= 1000 },
    },
  ];
}
