import { createHash } from "node:crypto";
import type { APIChannel, APIMessage } from "discord.js";
import type { Place } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Outgoing } from "../message.js";
import { DeliveryError, type DeliveryFault, type SendKey } from "../platform.js";
import { type Api, type Credentials, codeOf, isRefusal, standaloneApi } from "./api.js";
import { readSince } from "./history.js";
import { RESTJSONErrorCodes as Code, Routes } from "./library.js";
import { draftMarkFor, type Payload, toPayload } from "./outgoing.js";
import { directChat, lackingIn } from "./places.js";
import type { Session } from "./session.js";
import { type Permission, permissionNames } from "./setup.js";

/** Discord remembers a nonce for "a few minutes". */
const NONCE_TRUSTED_MS = MINUTE;
export const CLOCK_SKEW_MS: number = 5 * SECOND;

/** Any other refusal counts as unreachable if it is a 403 or 404, and as blocked if not. */
const FAULTS: Record<number, DeliveryFault> = {
  [Code.UnknownMessage]: "message_gone",
  [Code.CannotSendMessagesToThisUser]: "unreachable",
  50278: "unreachable", // No server in common with the member.
  [Code.InvalidRecipients]: "unreachable",
  [Code.CannotSendMessagesInNonTextChannel]: "unreachable",
  [Code.InvalidActionOnArchivedThread]: "unreachable",
  [Code.ThreadLocked]: "unreachable",
  [Code.MessageWasBlockedByAutomaticModeration]: "blocked",
  [Code.MessageBlockedByHarmfulLinksFilter]: "blocked",
  [Code.FeatureTemporarilyDisabledServerSide]: "unavailable",
  [Code.OpeningDirectMessagesTooFast]: "unavailable",
  [Code.ActionCannotBePerformedDueToSlowmodeRateLimit]: "unavailable",
  [Code.ChannelWriteRateLimit]: "unavailable",
  [Code.ServerWriteRateLimit]: "unavailable",
  40333: "unavailable", // Blocked by Cloudflare.
};

function faultOf(error: unknown): DeliveryFault {
  if (!isRefusal(error)) return "unavailable";
  // Without one of Discord's codes, the response came from a proxy.
  const code = codeOf(error);
  if (!code) return error.status === 413 ? "blocked" : "unavailable";
  return FAULTS[code] ?? (error.status === 403 || error.status === 404 ? "unreachable" : "blocked");
}

function failed(error: unknown): never {
  throw new DeliveryError(faultOf(error), error);
}

function warnOfPermissions({ log }: Session, place: Place, permissions: readonly Permission[]): void {
  const names = permissionNames(permissions);
  log.warn(
    { server: place.server, channel: place.channel },
    `The bot lacks a permission: ${names}. Allow it for the bot's role under Edit Channel, Permissions, or in the server's Roles.`,
  );
}

export function explain(session: Session, place: Place, message: Outgoing, error: unknown): DeliveryError {
  if (error instanceof DeliveryError) return error;
  const code = codeOf(error);
  if (code !== Code.MissingPermissions && code !== Code.MissingAccess) {
    return new DeliveryError(faultOf(error), error);
  }
  // Discord does not say which permission is missing.
  const barring = lackingIn(session.client, place).filter((name) => /^(View|Send)/.test(name));
  const hasFile = (message.file ?? message.attachment) !== undefined;
  const fileOnly = code === Code.MissingPermissions && hasFile && barring.length === 0;
  const likely: Permission = fileOnly
    ? "AttachFiles"
    : code === Code.MissingAccess
      ? "ViewChannel"
      : "SendMessages";
  const lacking = barring.length > 0 ? barring : [likely];
  warnOfPermissions(session, place, lacking);
  return new DeliveryError(fileOnly ? "blocked" : "unreachable", error, permissionNames(lacking));
}

export function isOwn({ botId }: Session, { author, webhook_id }: APIMessage): boolean {
  return author.id === botId && !webhook_id;
}

/** What an earlier attempt left in the channel, when its nonce may have been forgotten. */
async function findEarlier(
  session: Session,
  place: Place,
  message: Outgoing,
  { key, maybeSentSince, otherIds = [] }: SendKey,
): Promise<APIMessage | undefined> {
  if (maybeSentSince === undefined || session.now() - maybeSentSince <= NONCE_TRUSTED_MS) return undefined;
  const payload = toPayload(message, place.server);
  const all = (await readSince(session, place, maybeSentSince - CLOCK_SKEW_MS, "first")).filter((sent) =>
    isOwn(session, sent),
  );
  const draft = all.find(({ id, content }) => content.endsWith(draftMarkFor(key)) && !otherIds.includes(id));
  if (draft) return draft;
  const own = all.filter(({ id }) => otherIds.every((other) => BigInt(id) > BigInt(other)));
  // Buttons name what they act on, so with them it is the same message even if a note has been added since.
  const isSame = (sent: APIMessage): boolean =>
    shows(sent, payload) ||
    (payload.body.components.length > 0 &&
      hasButtonsOf(sent, payload) &&
      payload.body.content.startsWith(sent.content));
  // A reply to another message is another answer, however alike it reads.
  const reply = own.find(
    (sent) => sent.message_reference && sent.message_reference.message_id === message.replyTo && isSame(sent),
  );
  if (reply) return reply;
  // If this is a later part of an answer, look only as far as the bot's next reply to another question.
  const question = all.find(
    ({ id, message_reference }) => message_reference && otherIds.includes(id),
  )?.message_reference;
  const end = own.findIndex(
    ({ message_reference: to }) => question && to && to.message_id !== question.message_id,
  );
  const alike = own
    .slice(0, end < 0 ? undefined : end)
    .find((sent) => !sent.message_reference && isSame(sent));
  // A message that is no reply can be this reply's earlier attempt only if the question has been deleted.
  return alike && message.replyTo !== undefined && (await exists(session, place, message.replyTo))
    ? undefined
    : alike;
}

async function exists({ api }: Session, place: Place, id: string): Promise<boolean> {
  try {
    await api.get(Routes.channelMessage(place.channel, id));
    return true;
  } catch (error) {
    if (codeOf(error) === Code.UnknownMessage) return false;
    throw error;
  }
}

async function post(
  session: Session,
  place: Place,
  payload: Payload,
  key: string,
  replyTo?: string,
): Promise<APIMessage> {
  const body = {
    ...payload.body,
    nonce: createHash("sha256").update(key).digest("base64url").slice(0, 25),
    enforce_nonce: true,
    message_reference: replyTo === undefined ? undefined : { message_id: replyTo, fail_if_not_exists: false },
  };
  try {
    return await session.api.post<APIMessage>(Routes.channelMessages(place.channel), { ...payload, body });
  } catch (error) {
    if (replyTo === undefined || codeOf(error) !== Code.CannotReplyWithoutPermissionToReadMessageHistory)
      throw error;
    warnOfPermissions(session, place, ["ReadMessageHistory"]);
    return post(session, place, payload, key);
  }
}

function hasButtonsOf({ components = [] }: APIMessage, { body }: Payload): boolean {
  const idsIn = (rows: typeof components): string =>
    rows
      .flatMap((row) =>
        "components" in row ? row.components.map((one) => "custom_id" in one && one.custom_id) : [],
      )
      .join("\n");
  return idsIn(components) === idsIn(body.components);
}

function shows(sent: APIMessage, payload: Payload): boolean {
  const { content, attachments } = payload.body;
  return (
    sent.content === content && sent.attachments.length === attachments.length && hasButtonsOf(sent, payload)
  );
}

export async function send(
  session: Session,
  place: Place,
  message: Outgoing,
  once: SendKey,
  nonceKey: string = once.key,
): Promise<string> {
  const payload = toPayload(message, place.server, draftMarkFor(once.key));
  try {
    const earlier = await findEarlier(session, place, message, once);
    const sent = earlier ?? (await post(session, place, payload, nonceKey, message.replyTo));
    if (!shows(sent, payload)) await edit(session, place, sent.id, message, payload);
    return sent.id;
  } catch (error) {
    const failure = explain(session, place, message, error);
    // The nonce led to a message that has been deleted since, so a new one is due.
    if (failure.kind !== "message_gone" || nonceKey !== once.key) throw failure;
    return send(session, place, message, { key: once.key }, `${once.key}+`);
  }
}

export async function edit(
  session: Session,
  place: Place,
  id: string,
  message: Outgoing,
  { body, files }: Payload = toPayload(message, place.server),
): Promise<void> {
  const allowed_mentions = {
    ...body.allowed_mentions,
    users: message.ping ? [message.ping.id] : [],
    roles: [],
  };
  try {
    await session.api.patch(Routes.channelMessage(place.channel, id), {
      body: { ...body, allowed_mentions },
      files,
    });
  } catch (error) {
    // An archived thread refuses edits, but a new message reopens it.
    if (codeOf(error) === Code.InvalidActionOnArchivedThread) throw new DeliveryError("message_gone", error);
    throw explain(session, place, message, error);
  }
}

export async function remove(session: Session, place: Place, id: string): Promise<void> {
  await session.api.delete(Routes.channelMessage(place.channel, id), {}).catch(failed);
}

export async function openDirectChat(api: Api, memberId: string): Promise<Place> {
  try {
    const chat = await api.post<APIChannel>(Routes.userChannels(), { body: { recipient_id: memberId } });
    return directChat(chat.id);
  } catch (error) {
    throw new DeliveryError(faultOf(error) === "unavailable" ? "unavailable" : "unreachable", error);
  }
}

export async function tell(credentials: Credentials, memberId: string, text: string): Promise<void> {
  const api = standaloneApi(credentials);
  const { channel } = await openDirectChat(api, memberId);
  await api.post(Routes.channelMessages(channel), toPayload({ text })).catch(failed);
}
