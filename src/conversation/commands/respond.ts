import { waitAtMost } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import { DAY, MINUTE } from "../../base/time/clock.js";
import { deliverCommandReply } from "../../delivery/command-reply.js";
import type { Invocation, PressSource } from "../../platforms/command.js";
import type { Host } from "../../platforms/platform.js";
import { turnIdOf } from "../arrival/admission.js";
import type { Arrivals } from "../arrival/arrivals.js";
import type { Bot } from "../bot.js";
import { defaultPreferences, preferencesFor } from "../preferences.js";
import { CHAT } from "../texts.js";
import type { CommandHost, Response } from "./dispatch.js";
import { COMMANDS } from "./texts.js";

/** Longer than any platform goes on repeating an event. */
const REMEMBERED_MS = DAY;
/** Long enough for `/reset` to come before the next message, and no slow command holds the chat up. */
const HOLDS_LINE_MS = 500;
const POINTERS_PER_MINUTE = 3;
const REDIRECTS_PER_MINUTE = 5;

/** Runs commands on a platform whose events may repeat, and where a reply is an ordinary message. */
export function responder(bot: Bot, commands: CommandHost, arrivals: Arrivals): Host["respond"] {
  const { store, outbox, queue, refusals, stopping, log } = bot;
  const pointers = new Throttle(POINTERS_PER_MINUTE, MINUTE, bot.now);
  const redirects = new Throttle(REDIRECTS_PER_MINUTE, MINUTE, bot.now);
  const { directReplies } = bot.platform;
  const publicReplies = directReplies && new Throttle(directReplies.publicPerMinute, MINUTE, bot.now);
  /** Commands that have held their conversation up and still run, by conversation, member and name. */
  const slow = new Set<string>();
  const underWay = new Map<string, Promise<void>>();

  const keyOf = (invocation: Invocation): string => `command:${turnIdOf(invocation)}`;
  const markRun = (invocation: Invocation): Promise<unknown> =>
    store.cache.set(keyOf(invocation), true, REMEMBERED_MS);
  const isRepeatable = ({ command }: Invocation): boolean =>
    commands.commands.some(({ name, repeatable }) => repeatable && name === command);

  /** False if it has run before. A crash may lose a command, which its member sees, but must not `/undo` twice. */
  const claim = async (invocation: Invocation, source: PressSource | undefined): Promise<boolean> => {
    try {
      if (await store.cache.get(keyOf(invocation))) return false;
      if (!isRepeatable(invocation)) await markRun(invocation);
      return true;
    } catch (error) {
      void tellNotStored(invocation, source);
      void bot.hooks.publicText(invocation.place, invocation.line);
      throw error;
    }
  };

  const run = async (invocation: Invocation): Promise<Response> => {
    const response = await commands.invoke(invocation, !directReplies);
    if (isRepeatable(invocation))
      await markRun(invocation).catch((err: unknown) => log.warn({ err }, "a command may be answered twice"));
    return response;
  };

  const reply = async (
    invocation: Invocation,
    source: PressSource | undefined,
    response: Response,
  ): Promise<void> => {
    const { refusal, locale = "en" } = response;
    const { place, member } = invocation;
    if (refusal && !source && !refusals.minutely.allows(`command ${refusal}:${member.id}`)) return;
    const rates = {
      mayReplyInGroup: (): boolean => publicReplies?.allows(`${place.server}:${member.id}`) ?? true,
      mayPoint: (isSent: boolean): boolean => pointers.allows(`${isSent}:${member.id}`),
      mayRedirect: (): boolean => redirects.allows(member.id),
    };
    await deliverCommandReply(
      { outbox, invocation, source, locale, ...rates, signal: stopping },
      response,
      response.isPersonal,
    );
  };

  const tellNotStored = async (invocation: Invocation, source?: PressSource): Promise<void> => {
    const { id, place, member, locale, typedIn } = invocation;
    const verdict = await waitAtMost(HOLDS_LINE_MS, bot.access.of(place, member));
    if (verdict !== undefined && verdict !== "allowed") return;
    const stored = await waitAtMost(HOLDS_LINE_MS, preferencesFor(bot, invocation, typedIn));
    const language = (stored?.preferences ?? defaultPreferences(bot, locale)).locale;
    const text = source ? COMMANDS[language].notStored : CHAT[language].refused.not_stored_yet;
    if (source?.toast?.(text) || !refusals.minutely.allows(`not_stored:${member.id}`)) return;
    const trigger = source ? undefined : id;
    await outbox.tryPut({
      place: source?.place ?? place,
      key: `${id}:not_stored`,
      trigger,
      message: { text },
    });
  };

  /** A member's repeats of a slow command hold nothing up, or their holds would add up. */
  const holdLine = async (
    { place, member, command }: Invocation,
    running: Promise<unknown>,
  ): Promise<void> => {
    const key = `${place.channel} ${member.id} ${command}`;
    if (slow.has(key)) return;
    slow.add(key);
    await waitAtMost(
      HOLDS_LINE_MS,
      running.finally(() => slow.delete(key)),
    );
  };

  return (invocation, source) => {
    const { id, place } = invocation;
    const earlier = underWay.get(id);
    if (earlier) return earlier;
    if (store.isDown && !source) void tellNotStored(invocation);
    const ran = new Promise<Response | undefined>((resolve, reject) => {
      arrivals
        .inOrder(place, async () => {
          // A typed command waits for the database like a message. A button is simply pressed again.
          const isNew = await (source
            ? claim(invocation, source)
            : arrivals.untilStored(() => claim(invocation, source)));
          const running = isNew ? run(invocation) : Promise.resolve(undefined);
          resolve(running);
          await holdLine(invocation, running);
        })
        .catch(reject);
    });
    const replied = ran
      .then((response) => response && reply(invocation, source, response))
      .catch((err: unknown) => log.warn({ channel: place.channel, err }, "a command got no reply"));
    // `/task` and `/retry` start a turn, which answers the same trigger.
    if (!source)
      outbox.replyQuota?.hear(
        place,
        id,
        replied.then(() => queue.whenDone(turnIdOf(invocation))),
      );
    const done = ran.then(() => undefined).finally(() => underWay.delete(id));
    underWay.set(id, done);
    return done;
  };
}
