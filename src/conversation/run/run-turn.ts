import { waitAtMost, withDeadline } from "../../base/flow/async.js";
import { conversationKey } from "../../base/place.js";
import { DAY, MINUTE } from "../../base/time/clock.js";
import { deliver, type SentPart } from "../../delivery/deliver.js";
import { LiveMessage } from "../../delivery/live-message.js";
import { faultOf } from "../../delivery/outbox.js";
import { showProgress } from "../../delivery/progress.js";
import { envelopeOf, FIRST_PART, triggerOf, unfinishedMessageOf } from "../../delivery/slots.js";
import { Journal } from "../../store/journal.js";
import { Interruption } from "../../turn/interruption.js";
import { type Result, type Turn, unanswered } from "../../turn/turn.js";
import { maySee } from "../access/visibility.js";
import { JoinWindow } from "../arrival/join-window.js";
import type { Bot } from "../bot.js";
import { settingsOfTurn } from "../channel-settings.js";
import { CHAT } from "../texts.js";
import { ENDINGS } from "./ending-texts.js";
import type { Kind, Work } from "./kind.js";
import type { TurnSignals } from "./queue.js";
import { holdForMessage } from "./recovery.js";
import { isWorthRemembering, noteUntold, replyOf } from "./reply.js";

/** How long an answer waits for a chat that takes nothing unprompted. */
const HELD_MS = 7 * DAY;
const UPKEEP_MS = 2 * MINUTE;
/** Enough to trim the window. A summary that takes longer does not hold up the next turn. */
const UPKEEP_HOLD_MS = 500;

/** Takes a turn from wherever it stands to its end: work, save the reply, deliver, tidy up. */
export async function runTurn(
  bot: Bot,
  kind: Kind,
  turn: Turn,
  signals: TurnSignals,
  joinWindow: JoinWindow,
): Promise<Turn> {
  const { outbox } = bot;
  const journal = new Journal(bot, turn, kind);
  const draft = new LiveMessage(outbox, journal, FIRST_PART, () => joinWindow.isHeld || signals.all.aborted);
  joinWindow.begin(
    () => draft.attempted || journal.turn.steps.length > 0 || journal.turn.reply !== undefined,
  );
  const beforeSend =
    kind.keeps === "nothing" ? (): void => undefined : bot.eraser.watch(conversationKey(turn.request.place));
  let result: Result | undefined;
  try {
    signals.all.throwIfAborted();
    if (!(await isStillAllowed(bot, turn, signals))) return await turnAway(bot, journal);
    let { reply } = turn;
    if (!reply) {
      const channel = await settingsOfTurn(bot, turn.request);
      try {
        result = await doWork(kind, {
          bot,
          kind,
          journal,
          channel,
          draft,
          joinWindow,
          signal: signals.work,
          beforeSend,
        });
        signals.all.throwIfAborted();
        reply = replyOf(bot, journal.turn, result, channel.trace, draft.attempted);
        reply.audience = result.audience;
        if (outbox.replyQuota)
          reply.room = await outbox.replyQuota.repliesLeft(turn.request.place, triggerOf(turn));
        await journal.saveReply(reply, result.ending, isWorthRemembering(kind, journal.turn, result));
        reply = journal.turn.reply ?? reply;
      } finally {
        await draft.close();
      }
    }
    await eraseReplaced(bot, kind, journal.turn);
    const progress = kind.progress?.(journal.turn);
    if (progress) await showProgress(outbox, journal, progress, signals.all);
    if (kind.keeps !== "nothing") {
      const onSent = (text: string, part?: SentPart): Promise<unknown> =>
        bot.hooks.sent(journal.turn, text, part);
      const delivery = {
        outbox,
        journal,
        onSent,
        progress,
        mayWait: bot.now() - turn.createdAt < HELD_MS,
        mayGoDirect: (): Promise<boolean> => mayGoDirect(bot, kind, turn),
        maybeSent: turn.resumed || draft.attempted,
        signal: signals.all,
      };
      await deliver(delivery, reply);
    }
    bot.activity.emit("turn", journal.turn, bot.now() - turn.createdAt);
  } catch (error) {
    if (result) noteUntold(bot, turn, result.ending);
    const fail = (cause: unknown): Promise<void> => handleFailure(bot, kind, journal.turn, cause);
    const { reason } = signals.all;
    const isOutdated = error instanceof Interruption && error.kind === "outdated" && !signals.all.aborted;
    const stored = isOutdated && (await bot.store.turns.get(turn.id).catch(() => false as const));
    if (stored) {
      // As after a crash, it goes on from its row, which no longer has the erased words.
      joinWindow.end();
      return runTurn(bot, kind, stored, signals, new JoinWindow());
    }
    // The command line has erased it, and this process has not heard of that yet.
    if (stored === undefined) await fail(new Interruption("erased"));
    else if (reason instanceof Interruption && reason.kind === "denied")
      await turnAway(bot, journal).catch(fail);
    else if (faultOf(error) === "needs_trigger") await holdForMessage(bot, turn).catch(fail);
    else await fail(error);
    return journal.turn;
  }

  const afterwards = result?.afterwards;
  if (afterwards) {
    const upkeep = bot.queue.keepUp(turn, (signal) =>
      withDeadline(UPKEEP_MS, signal, afterwards).catch((err: unknown) => {
        if (!signal.aborted)
          bot.log.warn({ turn: turn.id, err }, "the summary is put off until after a later turn");
      }),
    );
    await waitAtMost(UPKEEP_HOLD_MS, upkeep);
  }
  return journal.turn;
}

/** An answer draws on its channel, so its member must still see that. If it is deleted, having just asked there is enough. */
async function mayGoDirect(
  { platform }: Bot,
  { isUnattended }: Kind,
  { request: { place, member } }: Turn,
): Promise<boolean> {
  if (await maySee(platform, { reader: member }, place, "live")) return true;
  return !isUnattended && platform.parentsOf !== undefined && (await platform.parentsOf(place)) === undefined;
}

/** Only now, so that a second try that fails leaves the first answer in memory. */
async function eraseReplaced(bot: Bot, kind: Kind, turn: Turn): Promise<void> {
  const { request, ending, reply } = turn;
  if (request.replaces && ending && reply && isWorthRemembering(kind, turn, { ...reply, ending }))
    await bot.eraser.erase({ kind: "turns", turns: [request.replaces] });
}

/** The lists, the member's roles or the channel's parents may have changed while a turn waited. */
async function isStillAllowed({ access, platform }: Bot, turn: Turn, signals: TurnSignals): Promise<boolean> {
  if (turn.status === "running" && !turn.resumed)
    return (await access.blockedUntil(turn.request)) === undefined;
  // `/stop` ends the wait for a look-up, as the turn will then only say that it stopped.
  const signal = turn.reply ? signals.all : signals.work;
  const { place, member } = await access.refresh(platform, turn.request, signal).catch(() => turn.request);
  signals.all.throwIfAborted();
  return (await access.of(place, member)) === "allowed";
}

/** In silence, like a message that is denied as it comes, except that no draft is left open. */
async function turnAway(bot: Bot, journal: Journal): Promise<Turn> {
  const { turn } = journal;
  // Saving a reply is what lets go of the turn's files.
  if (!turn.reply) await journal.saveReply({ text: "", notices: [], trace: "off" }, "denied", false);
  await journal.close({ status: "dropped", ending: "denied" });
  closeDraft(bot, turn, ENDINGS[turn.request.locale].denied);
  bot.activity.emit("turn", journal.turn, bot.now() - turn.createdAt);
  return journal.turn;
}

/** A live message would otherwise look for ever as if it were still being written. */
function closeDraft({ outbox, stopping, log }: Bot, turn: Turn, text: string): void {
  const replacing = unfinishedMessageOf(turn);
  if (!replacing) return;
  outbox
    .putReliably(
      { ...envelopeOf(turn, FIRST_PART, { text }, false), replacing, priority: "notice" },
      stopping,
    )
    .catch((err: unknown) => log.warn({ turn: turn.id, err }, "a draft was left open"));
}

/** For an erased turn that is not running, and so cannot close its draft itself. */
export function closeErased(bot: Bot, turn: Turn): void {
  if (!bot.queue.has(turn.id)) closeDraft(bot, turn, ENDINGS[turn.request.locale].erased);
}

async function doWork(kind: Kind, work: Work): Promise<Result> {
  const { journal, signal } = work;
  const { ending, status } = journal.turn;
  if (ending === "stopped" || ending === "expired" || ending === "crashed") return unanswered(ending);
  if (signal.aborted) return unanswered("stopped");
  if (status === "queued") await journal.save({ status: "running" });
  return kind.run(work).catch((error: unknown) => {
    if (signal.aborted) return unanswered("stopped");
    throw error;
  });
}

/** The turn's row is left as it is. Unless it was erased, recovery takes it up again. */
async function handleFailure(bot: Bot, kind: Kind, turn: Turn, error: unknown): Promise<void> {
  const { locale } = turn.request;
  if (error instanceof Interruption) {
    if (error.kind === "erased") closeDraft(bot, turn, ENDINGS[locale].erased);
    return;
  }
  bot.log.error({ turn: turn.id, err: error }, "the turn failed, and will be tried again");
  if (kind.keeps === "nothing" || turn.recoveries > 0 || turn.request.isOverheard) return;
  if (!bot.refusals.hourly.allows(`delayed:${turn.id}`)) return;
  await bot.outbox.tryPut({
    place: turn.request.place,
    key: `${turn.id}:delayed`,
    trigger: triggerOf(turn),
    message: { text: CHAT[locale].delayed },
  });
}
