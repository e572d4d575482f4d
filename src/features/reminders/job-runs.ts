// A job stays due until its run has ended. So runs never overlap, and after a crash the run's row tells what is left.

import { isBudgetFault } from "../../agent/outcome.js";
import { memberKey } from "../../base/place.js";
import { code, preview } from "../../base/text/markdown.js";
import { readShortId } from "../../base/text/short-id.js";
import { admit, newTurn, turnIdOf } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import type { Call } from "../../conversation/commands/command.js";
import { preferencesOf } from "../../conversation/preferences.js";
import type { Occurrence } from "../../conversation/scheduler.js";
import type { Tables } from "../../store/store.js";
import type { Ending } from "../../turn/turn.js";
import { jobKind } from "./job-kind.js";
import { JOBS } from "./job-texts.js";
import { isJob, type Job, type JobState } from "./reminder.js";
import { maySchedule } from "./rights.js";
import { awaitQuota, holdBack, type MoveOn, nextRepeat, STAY, tellOwner, tryLater } from "./send.js";
import { Reminders } from "./table.js";

const MAX_FAILURES = 3;
/** A run with more to read than its limits allow still posts what it has. */
const SUCCESSES: readonly (Ending | undefined)[] = ["answered", "silent", "max_tokens", "steps", "tokens"];
/** Somebody ended the run, so it counts as neither a success nor a failure. */
const CALLED_OFF: readonly (Ending | undefined)[] = ["stopped", "erased", "denied"];

/** One turn for each due time: storing it twice is impossible. */
export function runIdOf({ place, member, id, dueAt }: Job): string {
  return turnIdOf({ place, id: `job:${member.id}:${id}:${dueAt}` });
}

/** Starts the run of a job that is due, leaves it to work, or moves the job on once it has ended. */
export async function advanceJob(bot: Bot, job: Job, occurrence: Occurrence): Promise<MoveOn> {
  if (job.job.isPaused) return () => save(bot, job, job.job, job.dueAt);
  const id = runIdOf(job);
  // Until its result can be posted, no further run is paid for.
  await bot.queue.held.get(id);
  if (bot.queue.has(id)) return STAY;
  const run = await bot.store.turns.statusOf(id);
  if (!run) return start(bot, job, occurrence);
  return run.isFinished ? conclude(bot, job, run.ending, occurrence) : STAY;
}

async function start(bot: Bot, job: Job, occurrence: Occurrence): Promise<MoveOn> {
  const { access, platform } = bot;
  const { signal } = occurrence;
  const blockedUntil = await access.blockedUntil(job);
  if (blockedUntil !== undefined) return () => holdBack(bot, job, blockedUntil);
  if (!(await bot.quota.take(job, occurrence.key))) return awaitQuota(bot, job, occurrence);
  const owner = await ownerNow(bot, job, signal);
  if (!owner || (await access.of(owner.place, owner.member)) !== "allowed") {
    bot.log.warn({ turn: runIdOf(job), platform: platform.name }, "a job's member is gone or denied");
    return () => tryLater(bot, job);
  }

  // A run is shown its channel, and may end up in a direct message.
  if (!(await access.stillSees(platform, owner, signal)))
    return pause(bot, job, job.job, JOBS[job.locale].cannotSee, occurrence);

  const { place, member } = owner;
  const quotes = job.job.links.map((text) => ({ author: member.name, authorId: member.id, text, files: [] }));
  const preferences = await preferencesOf(bot, place, member, job.locale);
  const asked = { id: job.id, place, member, text: job.text, quotes };
  const turn = { ...newTurn(jobKind, asked, preferences, bot.now()), id: runIdOf(job) };
  turn.request = { ...turn.request, mayBeSilent: true, schedule: { id: job.id, dueAt: job.dueAt } };
  // A full queue would refuse the run for good, whereas a job can wait.
  if (bot.queue.hasRoomFor(turn))
    await admit(bot, turn, { isFree: true, takeOver: (tables) => tables.of(Reminders).isPending(job) });
  return STAY;
}

/** Undefined if they have left. Roles are always looked up, since tools and budgets depend on them too. */
async function ownerNow(
  { access, platform }: Bot,
  job: Job,
  signal: AbortSignal,
): Promise<Pick<Job, "place" | "member"> | undefined> {
  if (await access.hasLeft(platform, job, signal)) return undefined;
  const { place, member } = await access.refresh(platform, job, signal);
  const roles =
    place.server !== undefined && platform.rolesOf ? await platform.rolesOf(place, member) : member.roles;
  return roles && { place, member: { ...member, roles } };
}

async function conclude(
  bot: Bot,
  job: Job,
  ending: Ending | undefined,
  occurrence: Occurrence,
): Promise<MoveOn> {
  const state = stateAfter(job.job, ending, bot);
  // Counting from now folds the missed runs into this one, unless an outage left it without a result.
  const next = await nextRepeat(bot, job, ending === "expired" ? job.dueAt : bot.now());
  // A run that the word filter refuses says nothing itself, and the next would fare no better.
  const isRefused = ending === "blocked_words";
  if (!isRefused && next === undefined) return () => bot.store.of(Reminders).end(job, bot.now());
  if (!isRefused && state.failures < MAX_FAILURES) return () => save(bot, job, state, next ?? job.dueAt);

  const texts = JOBS[job.locale];
  const why = isRefused ? texts.hasBlockedWord : texts.hasFailed(MAX_FAILURES);
  return pause(bot, job, state, why, occurrence);
}

async function pause(
  bot: Bot,
  job: Job,
  state: JobState,
  why: string,
  occurrence: Occurrence,
): Promise<MoveOn> {
  const isTold = await tellOwner(bot, job, { ...occurrence, key: `${occurrence.key}:paused` }, () => ({
    text: JOBS[job.locale].paused(preview(job.text, 100), why, job.id),
  }));
  bot.log.warn({ turn: runIdOf(job), isTold }, "a job is paused");
  return () => save(bot, job, { ...state, isPaused: true }, job.dueAt);
}

function stateAfter(state: JobState, ending: Ending | undefined, { budget }: Bot): JobState {
  if (isBudgetFault(ending)) return { ...state, budgetToldUntil: budget.resetsAt() };
  if (CALLED_OFF.includes(ending)) return state;
  return { ...state, failures: SUCCESSES.includes(ending) ? 0 : state.failures + 1 };
}

function save({ store }: Bot, job: Job, state: JobState, dueAt: number): Promise<void> {
  return store.transaction((tables) => tables.of(Reminders).updateJob(job, state, dueAt));
}

/** Lets a paused job of the caller's go on from its next time. Resolves to what they are told. */
export async function resume(typed: string, { place, member, locale }: Call, bot: Bot): Promise<string> {
  const texts = JOBS[locale];
  const pending = await bot.store.of(Reminders).pending(memberKey(place, member));
  const job = pending.filter(isJob).find(({ id, job }) => job.isPaused && id === readShortId(typed));
  if (!job) return texts.notPaused(code(typed, 20));
  if (!(await maySchedule(bot, job.place, member))) return texts.moderatorsOnly;
  // The time at which it was paused has had its run.
  const dueAt = (await nextRepeat(bot, job, bot.now())) ?? Math.max(bot.now(), job.dueAt + 1);
  await save(bot, job, { links: job.job.links, failures: 0 }, dueAt);
  return texts.resumed(code(job.id, 20));
}

/** For a run that began after `/forget` had erased the member's turns, but before it reached their jobs. */
export async function eraseRuns(member: string, tables: Tables): Promise<void> {
  const reminders = tables.of(Reminders);
  const { history, recentContexts } = tables;
  for (const job of (await reminders.pending(member)).filter(isJob)) {
    await history.erase([runIdOf(job)], job.dueAt);
    await recentContexts.delete([runIdOf(job)]);
  }
}
