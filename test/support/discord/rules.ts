// What Discord refuses in a message or a command.
import { mentionsIn } from "./payloads.js";
import { type Message, may, type StoredFile } from "./world.js";

export const EPHEMERAL = 64;

export class Refusal extends Error {
  readonly status: number;
  readonly code: number;
  /** The bot is at fault, not its circumstances. */
  readonly violation: boolean;

  constructor(status: number, code: number, message: string, violation = false) {
    super(message);
    this.status = status;
    this.code = code;
    this.violation = violation;
  }
}

export function demand(condition: unknown, rule: string): asserts condition {
  if (!condition) throw new Refusal(400, 50035, `Invalid Form Body: ${rule}`, true);
}

function hasLength(text: unknown, most: number) {
  return typeof text === "string" && text.length > 0 && [...text].length <= most;
}

export interface MessageBody {
  content?: string;
  username?: string;
  flags?: number;
  nonce?: string;
  enforce_nonce?: boolean;
  embeds?: object[];
  attachments?: { id: string | number }[];
  components?: { components: { label: string; custom_id: string }[] }[];
  allowed_mentions?: { parse?: string[]; users?: string[]; roles?: string[]; replied_user?: boolean };
  message_reference?: { message_id: string; fail_if_not_exists?: boolean };
}

function pingsOf(message: Message, allowed: MessageBody["allowed_mentions"]) {
  const parse = allowed ? (allowed.parse ?? []) : ["users", "roles", "everyone"];
  const { users, roles, everyone } = mentionsIn(message.content);
  const { author, channel } = message;
  const notifies = (id: string) =>
    channel.guild?.roles.find((role) => role.id === id)?.mentionable ||
    may(author, channel, "MentionEveryone");
  demand(!(parse.includes("roles") && allowed?.roles?.length), "roles are both parsed and listed");
  demand(
    [...(allowed?.users ?? []), ...(allowed?.roles ?? [])].every((id) => /^\d+$/.test(id)),
    "not a snowflake",
  );
  return [
    ...users.filter((id) => parse.includes("users") || allowed?.users?.includes(id)),
    ...roles.filter(notifies).filter((id) => parse.includes("roles") || allowed?.roles?.includes(id)),
    ...(everyone && parse.includes("everyone") ? ["everyone"] : []),
    ...(message.replyTo && (!allowed || allowed.replied_user) ? [message.replyTo.author.id] : []),
  ];
}

/** Checks a send or an edit, and applies it. What the body leaves out stays as it was. */
export function write(message: Message, body: MessageBody, uploads: StoredFile[]) {
  const content = (body.content ?? message.content).trim();
  demand([...(body.content ?? "")].length <= 2000, "content must be 2000 or fewer in length");
  demand(!/\p{Surrogate}/u.test(content), "content has a lone surrogate");
  demand(String(body.nonce ?? "").length <= 25, "nonce must be 25 or fewer in length");
  const rows = body.components?.map((row) => row.components);
  demand((rows?.length ?? 0) <= 5, "at most 5 rows");
  demand(rows?.every((row) => row.length >= 1 && row.length <= 5) ?? true, "1 to 5 buttons a row");
  const buttons =
    rows?.flat().map(({ label, custom_id }) => ({ label, customId: custom_id })) ?? message.buttons;
  for (const { label, customId } of buttons)
    demand(hasLength(label, 80) && hasLength(customId, 100), "button");
  demand(new Set(buttons.map((button) => button.customId)).size === buttons.length, "custom ids repeat");
  if (uploads.some((file) => file.data.length > 10 * 2 ** 20)) throw new Refusal(413, 40005, "Too large");
  const kept = message.files.filter((file) => body.attachments?.some(({ id }) => id === file.id) ?? true);
  const files = [...kept, ...uploads];
  const embeds = body.embeds ?? message.embeds;
  if (!content && files.length + embeds.length + buttons.length === 0) {
    throw new Refusal(400, 50006, "Cannot send an empty message", true);
  }
  Object.assign(message, { content, files, buttons, embeds });
  if (body.flags !== undefined) message.flags = (message.flags & EPHEMERAL) | (body.flags & ~EPHEMERAL);
  message.versions.push({ content, at: Date.now() });
  message.pings = [...new Set([...message.pings, ...pingsOf(message, body.allowed_mentions)])];
}

interface Named {
  name: string;
  name_localizations?: Record<string, string>;
  description?: string;
  description_localizations?: Record<string, string>;
}

export interface Command extends Named {
  type?: number;
  contexts?: number[];
  default_member_permissions?: string | null;
  options?: (Named & {
    type: number;
    required?: boolean;
    autocomplete?: boolean;
    choices?: (Named & { value: string })[];
  })[];
}

export function namesOf(entry: Named) {
  return [entry.name, ...Object.values(entry.name_localizations ?? {})];
}

function checkSlashEntry(entry: Named) {
  for (const name of namesOf(entry)) {
    demand(/^[-_'\p{L}\p{N}]{1,32}$/u.test(name) && name === name.toLowerCase(), `name "${name}"`);
  }
  for (const text of [entry.description, ...Object.values(entry.description_localizations ?? {})]) {
    demand(hasLength(text, 100), `description of "${entry.name}"`);
  }
  for (const locale of Object.keys({ ...entry.name_localizations, ...entry.description_localizations })) {
    demand(/^(en-US|en-GB|zh-CN|zh-TW|ja|ko|fr|de)$/.test(locale), `locale "${locale}"`);
  }
}

export function checkCommands(commands: Command[]) {
  demand(commands.length <= 100, "at most 100 commands");
  const keys = commands.map(({ type = 1, name }) => `${type} ${name}`);
  demand(new Set(keys).size === keys.length, "command names repeat");
  demand(commands.filter(({ type }) => type === 3).length <= 5, "at most 5 message commands");
  for (const command of commands) {
    const { type = 1, name, options = [], contexts = [0], default_member_permissions: needed } = command;
    const known = [0, 1, 2].filter((context) => contexts.includes(context));
    demand(known.length > 0 && known.length === contexts.length, `contexts of "${name}"`);
    demand(/^\d+$/.test(needed ?? "0") && BigInt(needed ?? 0) < 2n ** 54n, `permissions of "${name}"`);
    if (type === 2 || type === 3) {
      for (const label of namesOf(command)) demand(hasLength(label, 32), `menu name "${label}"`);
      demand(
        !command.description && options.length === 0,
        `menu command "${name}" has a description or options`,
      );
      continue;
    }
    checkSlashEntry(command);
    const optionNames = options.flatMap((option) => [...new Set(namesOf(option))]);
    demand(options.length <= 25 && new Set(optionNames).size === optionNames.length, `options of "${name}"`);
    for (const [index, option] of options.entries()) {
      const { choices = [] } = option;
      checkSlashEntry(option);
      demand(!option.required || index === 0 || options[index - 1]?.required, "required options come first");
      demand(choices.length <= (option.autocomplete ? 0 : 25), `choices of "${option.name}"`);
      demand(
        ![5, 6, 8, 11].includes(option.type) || !(option.choices || option.autocomplete),
        "choices of a picker",
      );
      checkChoices(choices);
    }
  }
}

export function checkChoices(choices: (Named & { value: string })[]) {
  demand(choices.length <= 25, "at most 25 choices");
  for (const text of choices.flatMap((choice) => [choice.value, ...namesOf(choice)])) {
    demand(hasLength(text, 100), "a choice takes 1 to 100 characters");
  }
}
