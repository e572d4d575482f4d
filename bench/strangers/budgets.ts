// No cap is passed, and a crash costs at most the calls that were really sent.
import { abandonedIn, dollarsCharged, dollarsSent, sum } from "../accounts.js";
import type { Row } from "../report.js";
import { INSTANT, type Rig, seatsFor } from "../rig.js";
import { countAnswered, isIdle, turnsStored, until, withDefaults } from "./stage.js";

const MEMBERS = 250;
const MODEL_SLOTS = 16;
const TOTAL_DAILY_USD = 20;
/** Discord's rate would only make these runs longer. */
const OPTIONS = { rateLimits: false };

/** Everyone asks, and the model answers at once, or only after the bot has been killed and started again. */
async function crowdWaits(rig: Rig, isKilled: boolean) {
  const { claude } = rig;
  const seats = await seatsFor(rig, MEMBERS);
  claude.respondWith(() => (isKilled ? { ...INSTANT, hold: new Promise(() => {}), holdAfter: 0 } : INSTANT));
  const answering = countAnswered(seats.map(([channel, user]) => rig.turn(channel, user)));
  if (isKilled) {
    await until("all to wait", () => turnsStored(rig) > MEMBERS && claude.requests.length > MODEL_SLOTS);
    await rig.program.kill("SIGKILL");
  }
  const abandoned = isKilled ? abandonedIn(rig.query) : [];
  claude.respondWith(() => INSTANT);
  await rig.start();
  const answered = await answering;
  await until("the last turn to end", () => isIdle(rig));
  return {
    answered,
    charged: dollarsCharged(rig.query),
    abandoned: abandoned.map(({ amount }) => amount),
    brokenOff: claude.requests.filter(({ aborted }) => aborted).length,
    finished: dollarsSent(claude.requests.filter(({ aborted }) => !aborted)),
  };
}

async function crash(): Promise<Row[]> {
  const calm = await withDefaults(OPTIONS, (rig) => crowdWaits(rig, false));
  const killed = await withDefaults(OPTIONS, (rig) => crowdWaits(rig, true));
  const forTheRest = killed.charged - sum(killed.abandoned);
  return [
    {
      name: `answered of ${MEMBERS} who were waiting at a SIGKILL, against no kill`,
      unit: "",
      reference: calm.answered,
      measured: killed.answered,
      target: { text: "all", isMet: killed.answered === MEMBERS },
    },
    { name: "charged in all, likewise", unit: "$", reference: calm.charged, measured: killed.charged },
    {
      name: "calls charged at their worst case, against calls sent and broken off",
      unit: "",
      reference: killed.brokenOff,
      measured: killed.abandoned.length,
      limit: 1,
    },
    {
      name: "charged for the other calls, against what the model counted",
      unit: "$",
      reference: killed.finished,
      measured: forTheRest,
      target: { text: "equal", isMet: Math.abs(forTheRest - killed.finished) < 1e-6 },
    },
  ];
}

/** Every answer is as long as is allowed, and there are more members than the day's budget can serve. */
function cap(): Promise<Row[]> {
  return withDefaults(OPTIONS, async (rig) => {
    const seats = await seatsFor(rig, 2 * MEMBERS);
    rig.claude.respondWith(({ maxTokens }) => ({ ...INSTANT, usage: { output: maxTokens } }));
    const answered = await countAnswered(seats.map(([channel, user]) => rig.turn(channel, user)));
    if (answered === seats.length) throw new Error("The budget was not reached.");
    return [
      {
        name: `sent when ${seats.length} ask for the longest answer, against the day's budget`,
        unit: "$",
        reference: TOTAL_DAILY_USD,
        measured: dollarsSent(rig.claude.requests),
        limit: 1,
      },
    ];
  });
}

export const BUDGETS = { crash, cap };
