import { withDeadline } from "../base/flow/async.js";
import { conversationKey } from "../base/place.js";
import { MINUTE } from "../base/time/clock.js";
import { compose, composeDraft } from "../delivery/compose.js";
import { deliver } from "../delivery/deliver.js";
import { LiveMessage } from "../delivery/live-message.js";
import { envelopeOf, FIRST_PART, unfinishedMessageOf } from "../delivery/slots.js";
import { keepTyping } from "../delivery/typing.js";
import { runTask, showChecklist } from "../features/tasks/run-task.js";
import { Journal } from "../store/journal.js";
import type { Abandonment, Result, Turn } from "../turn/turn.js";
import { answer } from "./answer.js";
import type { Bot } from "./bot.js";
import { ENDINGS } from "./ending-texts.js";
import { Interruption, type TurnSignals } from "./queue.js";
import { isWorthRemembering, replyOf } from "./reply.js";
import { CHAT } from "./texts.js";
import type { Work } from "./turn-agent.js";

const UPKEEP_MS = 2 * MINUTE;

/** Takes a turn from wherever it stands to its end: work, save the reply, deliver, tidy up. */
export async function runTurn(bot: Bot, turn: Turn, signals: TurnSignals): Promise<void> {
  const journal = new Journal(bot, turn);
  const draft = new LiveMessage(bot, journal, FIRST_PART);
  let result: Result | undefined;
  try {
    signals.all.throwIfAborted();
    let { reply } = turn;
    if (!reply) {
      const channel = await bot.store.channels.get(conversationKey(turn.request.place));
      try {
        result = await doWork({ bot, journal, channel, signal: signals.work }, draft);
        signals.all.throwIfAborted();
        reply = replyOf(bot, journal.turn, result, channel.trace, draft.attempted);
        await journal.saveReply(reply, result, isWorthRemembering(journal.turn, result));
      } finally {
        await draft.close();
      }
    }
    if (turn.kind === "task") await showChecklist(bot, journal, signals.all);
    const messages = compose(journal.turn, reply, bot.platform.limits);
    await deliver(
      { bot, journal, maybeSent: turn.resumed || draft.attempted, signal: signals.all },
      messages,
    );
    bot.activity.emit("turn", journal.turn, bot.now() - turn.createdAt);
  } catch (error) {
    return handleMishap(bot, journal.turn, error);
  }

  if (!result?.afterwards) return;
  await withDeadline(UPKEEP_MS, signals.all, result.afterwards).catch((err: unknown) => {
    if (!signals.all.aborted)
      bot.log.warn({ turn: turn.id, err }, "the summary is put off until after a later turn");
  });
}

async function doWork(work: Work, draft: LiveMessage): Promise<Result> {
  const { bot, journal, signal } = work;
  const { turn } = journal;
  const abandoned = (ending: Abandonment): Result => ({ ending, text: "", notices: [] });
  if (turn.ending === "stopped" || turn.ending === "expired" || turn.ending === "crashed")
    return abandoned(turn.ending);
  if (signal.aborted) return abandoned("stopped");
  if (turn.status === "queued") await journal.save({ status: "running" });

  const { limits } = bot.platform;
  const stopTyping = keepTyping(bot, turn.request.place, () => turn.kind === "chat" && !draft.attempted);
  const onDraft = (text: string): void => {
    if (limits.drafts) draft.update(() => composeDraft(turn, text, limits));
  };
  try {
    return await (turn.kind === "task" ? runTask(work) : answer(work, onDraft));
  } catch (error) {
    if (signal.aborted) return abandoned("stopped");
    throw error;
  } finally {
    stopTyping();
  }
}

/** The turn's row is left as it is. Unless it was erased, recovery takes it up again. */
async function handleMishap(bot: Bot, turn: Turn, error: unknown): Promise<void> {
  const { locale } = turn.request;
  if (error instanceof Interruption) {
    if (error.kind !== "erased") return;
    // A draft or a checklist would otherwise look for ever as if it were still being written.
    const live = unfinishedMessageOf(turn);
    const envelope = envelopeOf(turn, FIRST_PART, { text: ENDINGS[locale].erased }, false);
    if (live) void bot.outbox.tryPut({ ...envelope, replacing: live });
    return;
  }
  bot.log.error({ turn: turn.id, err: error }, "the turn failed, and will be tried again");
  if (turn.recoveries > 0 || !bot.refusals.hourly.allows(`delayed:${turn.id}`)) return;
  await bot.outbox.tryPut({
    place: turn.request.place,
    key: `${turn.id}:delayed`,
    message: { text: CHAT[locale].delayed },
  });
}
