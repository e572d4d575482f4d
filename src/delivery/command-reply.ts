import type { Locale } from "../base/locale/catalogue.js";
import type { Place } from "../base/place.js";
import { code, paragraphs } from "../base/text/markdown.js";
import { hasSpoiler } from "../base/text/marks.js";
import type { CommandReply, Invocation, PressSource } from "../platforms/command.js";
import type { Outgoing } from "../platforms/message.js";
import { faultOf, type Outbox } from "./outbox.js";
import { DELIVERY } from "./texts.js";

/** To be left free in each message of a reply, for a note that is added on the way. */
export const REPLY_NOTE_ROOM = 120;
const GROUP_NAME_LENGTH = 80;

interface ReplyTask {
  outbox: Outbox;
  invocation: Invocation;
  source: PressSource | undefined;
  locale: Locale;
  /** Whether the member may take one more of the group's messages for a reply. */
  mayReplyInGroup(): boolean;
  /** Whether the group may be told once more that the reply went to the direct chat, or could not. */
  mayPoint(isSent: boolean): boolean;
  /** Whether the member may be sent one more reply from a group, where all chats share a quota for that. */
  mayRedirect(): boolean;
  signal: AbortSignal;
}

/**
 * Sends a command's reply as ordinary messages. A personal one goes to the member's direct chat or nowhere,
 * and the group is only told which. One that is private but not personal may fall back to the group.
 */
export async function deliverCommandReply(
  task: ReplyTask,
  reply: CommandReply,
  isPersonal: boolean,
): Promise<void> {
  const { outbox, invocation, source, locale } = task;
  const { messages, replaces } = reply;
  const here = source?.place ?? invocation.place;
  const [only, another] = messages;
  const isBrief = only && !another && reply.private && !replaces && !only.file && !only.buttons?.length;
  if (isBrief && !hasSpoiler(only.text) && source?.toast?.(only.text)) return;
  if (isBrief && reply.isQuiet && source?.toast) return;
  if (here.server === undefined) return sendAll(task, reply, here);
  const goesDirect = outbox.platform.directReplies ? reply.private : isPersonal;
  // Whoever speaks as a group or a channel has no direct chat.
  if ((!goesDirect || invocation.isAnonymous) && task.mayReplyInGroup()) return sendAll(task, reply, here);
  if (invocation.isAnonymous) throw new Error("An anonymous member is over their rate of replies");

  const isSent = await sendDirectly(task, reply);
  if (!isSent && goesDirect && !isPersonal && task.mayReplyInGroup()) return sendAll(task, reply, here);
  const texts = DELIVERY[locale];
  const pointer = isSent ? texts.sentPrivately : texts.noPrivateChat;
  if ((reply.isQuiet && isSent) || source?.toast?.(pointer)) return;
  // Under a reply quota the pointer uses one of this command's own replies, so it needs no rate limit.
  if (!outbox.replyQuota && !task.mayPoint(isSent)) return;
  const link = outbox.platform.directReplies?.link(isSent);
  await send(task, here, "pointer", { text: link ? `${pointer} [${texts.openChat}](${link})` : pointer });
}

/** False if the member cannot be written to. */
async function sendDirectly(task: ReplyTask, reply: CommandReply): Promise<boolean> {
  const { outbox, invocation } = task;
  if (outbox.replyQuota && !task.mayRedirect()) return false;
  try {
    await sendAll(task, namingGroup(task, reply), await outbox.directPlace(invocation.member.id));
    return true;
  } catch (error) {
    if (faultOf(error) === undefined) throw error;
    return false;
  }
}

/** A reply speaks of "here" and "this server", which in the direct chat could be any of the member's groups. */
function namingGroup({ outbox, invocation, locale }: ReplyTask, reply: CommandReply): CommandReply {
  const [first, ...rest] = reply.messages;
  const { server, thread } = invocation.names ?? {};
  if (!first || !server) return reply;
  const group = code(thread ? `${server} / ${thread}` : server, GROUP_NAME_LENGTH);
  const text = paragraphs(DELIVERY[locale].commandIn(group), first.text);
  const fits = text.length <= outbox.platform.limits.messageLength;
  return fits ? { ...reply, messages: [{ ...first, text }, ...rest] } : reply;
}

async function sendAll(task: ReplyTask, { messages, replaces }: CommandReply, place: Place): Promise<void> {
  const { outbox, invocation, source, locale } = task;
  const { edit } = outbox.platform;
  const texts = DELIVERY[locale];
  const actsOn = place.channel === invocation.place.channel ? undefined : invocation.place;

  for (const [index, part] of messages.entries()) {
    const message = { ...part, actsOn };
    const name = String(index);
    const isReplacement = index === 0 && replaces && edit && source?.place.channel === place.channel;
    const replacing = isReplacement ? source.messageId : undefined;
    await send(task, place, name, message, replacing).catch((error: unknown) => {
      if (faultOf(error) !== "blocked") throw error;
      const text = message.file ? paragraphs(message.text, texts.noFile) : texts.replyBlocked;
      return send(task, place, name, { ...message, text, file: undefined }, replacing);
    });
  }
}

async function send(
  { outbox, invocation, source, locale, signal }: ReplyTask,
  place: Place,
  name: string,
  message: Outgoing,
  replacing?: string,
): Promise<void> {
  const isTypedHere = !source && place.channel === invocation.place.channel;
  const trigger = isTypedHere ? invocation.id : undefined;
  const isGroup = place.server !== undefined;
  const replyTo = isGroup && (name === "0" || name === "pointer") ? trigger : undefined;
  await outbox.putReliably(
    {
      place,
      key: `${invocation.id}:reply:${name}`,
      message: { ...message, replyTo },
      replacing,
      trigger,
      locale,
      priority: "notice",
    },
    signal,
    // Where they share a group's rate, answers come first.
    isGroup && !outbox.replyQuota ? (): Promise<void> => outbox.pace.awaitAside(place, signal) : undefined,
  );
}
