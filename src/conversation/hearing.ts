import type { Incoming } from "../platforms/message.js";
import type { Bot } from "./bot.js";
import type { Feature } from "./feature.js";

/** Tells the features of a message, if its member may use the bot there. One that fails does not stop the rest. */
export async function hear(
  bot: Bot,
  features: readonly Feature[],
  incoming: Incoming,
  signal: AbortSignal,
): Promise<void> {
  const listeners = features.filter((feature) => feature.hear);
  if (listeners.length === 0) return;
  const fresh = incoming.parentsUnknown && (await bot.access.refresh(bot.platform, incoming, signal));
  const message = { ...incoming, ...fresh };
  if ((await bot.access.of(message.place, message.member)) !== "allowed") return;
  const results = await Promise.allSettled(listeners.map(async (feature) => feature.hear?.(bot, message)));
  const failed = results.find((result) => result.status === "rejected");
  if (failed) throw failed.reason;
}

/** The message, no longer addressed to the bot if it only replies to words that the bot has passed on. */
export async function readdressed<Message extends Incoming>(
  bot: Bot,
  features: readonly Feature[],
  message: Message,
): Promise<Message> {
  const { place, repliesTo, isAddressedByReply } = message;
  if (!isAddressedByReply || !repliesTo) return message;
  // If the store is down, admission meets that too, and tells the member.
  const relayed = await Promise.allSettled(
    features.map((feature) => feature.hasRelayed?.(bot, place, repliesTo.id)),
  );
  const isRelayed = relayed.some((result) => result.status === "fulfilled" && result.value);
  return isRelayed ? { ...message, addressed: false } : message;
}
