import type {
  APIApplicationCommandAutocompleteInteraction,
  APIApplicationCommandInteraction,
  APIInteraction,
  APIMessage,
  APIMessageComponentInteraction,
} from "discord.js";
import { waitAtMost } from "../../base/flow/async.js";
import { localeFromTag } from "../../base/locale/catalogue.js";
import { clip } from "../../base/text/clip.js";
import { readPress } from "../buttons.js";
import { type CommandReply, type Invocation, isMenuOnly } from "../command.js";
import type { Outgoing, Quote } from "../message.js";
import type { Host } from "../platform.js";
import { codeOf } from "./api.js";
import { MOST_CHOICES, menuName, TEXT_LENGTH } from "./commands.js";
import { attachmentsOf } from "./content.js";
import { fetchReference } from "./inbox.js";
import { isFromPerson, rawQuote, readableQuote } from "./incoming.js";
import {
  ApplicationCommandOptionType,
  ApplicationCommandType,
  InteractionResponseType as Callback,
  ChannelType,
  InteractionType,
  MessageFlags,
  PermissionsBitField,
  Routes,
} from "./library.js";
import { type Payload, toPayload } from "./outgoing.js";
import { memberOf, namesOf, placeOf } from "./places.js";
import type { Session } from "./session.js";

/** Discord allows three seconds, which include both trips over the network. */
const DEFER_AFTER_MS = 1000;
const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];
const ALREADY_ACKNOWLEDGED = 40060;

type Invoking = APIApplicationCommandInteraction | APIMessageComponentInteraction;
type Request = Pick<Invocation, "command" | "options" | "target" | "named" | "role" | "files" | "pressed">;

function requestOf(event: Invoking, host: Host): Request {
  if (event.type === InteractionType.MessageComponent)
    return readPress(event.data.custom_id, event.message.id, host.commands);
  const { data } = event;
  if (data.type === ApplicationCommandType.Message) {
    const spec = host.commands.find((command) => menuName(command) === data.name);
    const target = data.resolved.messages[data.target_id];
    return { command: spec?.name ?? data.name, options: {}, target: target && rawQuote(target) };
  }
  const given = data.type === ApplicationCommandType.ChatInput ? (data.options ?? []) : [];
  const options = given.flatMap((option) =>
    "value" in option && option.type !== ApplicationCommandOptionType.Attachment && option.value !== false
      ? [[option.name, option.value === true ? "on" : String(option.value)]]
      : [],
  );
  const resolved = data.type === ApplicationCommandType.ChatInput ? data.resolved : undefined;
  const [user] = Object.values(resolved?.users ?? {});
  const [role] = Object.values(resolved?.roles ?? {});
  const files = attachmentsOf({ attachments: Object.values(resolved?.attachments ?? {}) });
  return {
    command: data.name,
    options: Object.fromEntries(options),
    ...(user && { named: memberOf(user, resolved?.members?.[user.id]) }),
    ...(role && { role: { id: role.id, name: role.name } }),
    ...(files.length > 0 && { files }),
  };
}

/** A command with options gets its message as a member reads it, and the message that this replies to. */
async function withExchange(
  session: Session,
  event: Invoking,
  invocation: Invocation,
  host: Host,
): Promise<Invocation> {
  if (event.type !== InteractionType.ApplicationCommand || event.data.type !== ApplicationCommandType.Message)
    return invocation;
  const message = event.data.resolved.messages[event.data.target_id];
  const spec = host.commands.find(({ name }) => name === invocation.command);
  if (!message || !spec || isMenuOnly(spec)) return invocation;
  await fetchReference(session, message);
  // Under a person's words, an embed is the preview of a link, which they did not write.
  const quote = (one: APIMessage): Quote =>
    readableQuote(session, isFromPerson(one) ? { ...one, embeds: [] } : one, invocation.place);
  const earlier = message.referenced_message;
  return { ...invocation, target: quote(message), targetRepliesTo: earlier ? quote(earlier) : undefined };
}

function toInvocation({ client }: Session, event: Invoking, host: Host): Invocation {
  const { member, channel } = event;
  const user = member?.user ?? event.user;
  if (!user) throw new Error("An interaction came from nobody");
  const held = member && new PermissionsBitField(BigInt(member.permissions));
  const parentId = "parent_id" in channel ? channel.parent_id : undefined;
  const toPost = THREADS.includes(channel.type) ? "SendMessagesInThreads" : "SendMessages";
  return {
    id: event.id,
    ...requestOf(event, host),
    place: placeOf(client, channel.id, event.guild_id, parentId),
    member: memberOf(user, member),
    names: namesOf(client, { channel: channel.id, server: event.guild_id }),
    may: {
      manageMessages: held?.has("ManageMessages") ?? true,
      manageServer: held?.has("ManageGuild") ?? true,
    },
    ...(held && !held.has(toPost) && { isMuted: true }),
    locale: localeFromTag(event.locale),
  };
}

function payloadFor(message: Outgoing, isPrivate: boolean): Payload & { auth: false } {
  const { body, files } = toPayload(message);
  return {
    body: { ...body, flags: body.flags | (isPrivate ? MessageFlags.Ephemeral : 0) },
    files,
    auth: false,
  };
}

async function acknowledge(
  { api }: Session,
  { id, token }: APIInteraction,
  type: Callback,
  { body, files }: Partial<Pick<Payload, "files">> & { body?: object } = {},
): Promise<void> {
  try {
    await api.post(Routes.interactionCallback(id, token), { body: { type, data: body }, files, auth: false });
  } catch (error) {
    // A retry of a request that did get through.
    if (codeOf(error) !== ALREADY_ACKNOWLEDGED) throw error;
  }
}

/** A private reply never takes the place of a message that others can see. */
function replacesSource(event: Invoking, reply: CommandReply): boolean {
  if (event.type !== InteractionType.MessageComponent || !reply.replaces) return false;
  const seenByOthers = event.guild_id !== undefined && !((event.message.flags ?? 0) & MessageFlags.Ephemeral);
  return !(reply.private && seenByOthers);
}

async function answer(session: Session, event: Invoking, host: Host): Promise<void> {
  const { api, applicationId } = session;
  const invocation = toInvocation(session, event, host);
  const original = Routes.webhookMessage(applicationId, event.token);
  const deferredPrivately =
    host.commands.find(({ name }) => name === invocation.command)?.usuallyPrivate ?? true;

  const work = withExchange(session, event, invocation, host).then((whole) => host.invoke(whole));
  const quick = await waitAtMost(DEFER_AFTER_MS, work);
  if (!quick && invocation.pressed) {
    await acknowledge(session, event, Callback.DeferredMessageUpdate);
  } else if (!quick) {
    const body = { flags: deferredPrivately ? MessageFlags.Ephemeral : 0 };
    await acknowledge(session, event, Callback.DeferredChannelMessageWithSource, { body });
  }

  const reply = await work;
  const [first, ...followUps] = reply.messages;
  if (!first) throw new Error("A command gave no reply");
  const replaces = replacesSource(event, reply);
  if (quick) {
    const type = replaces ? Callback.UpdateMessage : Callback.ChannelMessageWithSource;
    await acknowledge(session, event, type, payloadFor(first, reply.private && !replaces));
  } else if (invocation.pressed ? replaces : reply.private === deferredPrivately) {
    await api.patch(original, payloadFor(first, false));
  } else {
    // A deferred reply stays public or private, and the first follow-up would inherit that. So it is completed first.
    if (!invocation.pressed) {
      await api.patch(original, payloadFor({ text: "…" }, false));
      await api.delete(original, { auth: false });
    }
    followUps.unshift(first);
  }
  for (const message of followUps) {
    await api.post(Routes.webhook(applicationId, event.token), payloadFor(message, reply.private));
  }
}

async function suggest(
  session: Session,
  event: APIApplicationCommandAutocompleteInteraction,
  host: Host,
): Promise<void> {
  const option = event.data.options.find((candidate) => "focused" in candidate && candidate.focused);
  if (option?.type !== ApplicationCommandOptionType.String) return;
  const choices = host
    .suggest(event.data.name, option.name, option.value, localeFromTag(event.locale))
    .filter(({ value }) => value.length > 0 && value.length <= TEXT_LENGTH)
    .slice(0, MOST_CHOICES)
    .map(({ label, value }) => ({ name: clip(label || value, TEXT_LENGTH), value }));
  await acknowledge(session, event, Callback.ApplicationCommandAutocompleteResult, { body: { choices } });
}

/** Never rejects. */
export async function handleInteraction(session: Session, event: APIInteraction, host: Host): Promise<void> {
  try {
    const { ApplicationCommand, ApplicationCommandAutocomplete, MessageComponent } = InteractionType;
    if (event.type === ApplicationCommandAutocomplete) await suggest(session, event, host);
    if (event.type === ApplicationCommand || event.type === MessageComponent)
      await answer(session, event, host);
  } catch (err) {
    session.log.warn({ err, interaction: event.id }, "Could not answer a command");
  }
}
