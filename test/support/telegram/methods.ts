// The methods of the Bot API that the adapter uses, each refusing what Telegram refuses.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHtml, pingsIn } from "./entities.js";
import { type Chat, type Entity, type Key, type Message, mistake, Refusal, type World } from "./world.js";

export interface Params {
  chat_id?: number;
  message_id?: number;
  message_thread_id?: number;
  user_id?: number;
  text?: string;
  caption?: string;
  parse_mode?: string;
  entities?: Entity[];
  reply_markup?: { inline_keyboard: Key[][] };
  reply_parameters?: { message_id: number; allow_sending_without_reply?: boolean };
  document?: { name: string; content: string };
  has_spoiler?: string;
  file_id?: string;
  callback_query_id?: string;
  commands?: { command: string; description: string }[];
  language_code?: string;
  scope?: { type: string; chat_id?: number };
  offset?: number;
  timeout?: number;
}

export function createMethods(world: World) {
  const { options } = world;
  let endPoll: ((conflict?: Refusal) => void) | undefined;

  function chatOf({ chat_id, message_thread_id: topic }: Params) {
    const chat = world.chats.get(Number(chat_id));
    if (!chat) throw new Refusal(400, "Bad Request: chat not found");
    if (!chat.open) throw new Refusal(403, "Forbidden: bot can't initiate conversation with a user");
    if (topic && !chat.topics.has(topic)) throw new Refusal(400, "Bad Request: message thread not found");
    return chat;
  }

  const find = (chat: Chat, id?: number) =>
    chat.messages.find((message) => message.id === id && !message.deleted);

  /** A message a second with bursts of five, and twenty a minute in a group. */
  function spendWrite(chat: Chat) {
    if (options.rateLimits === false) return;
    const now = Date.now();
    for (const [most, ms] of [[5, 5000] as const, ...(chat.id < 0 ? [[20, 60_000] as const] : [])]) {
      const retryAfter = Math.ceil(((chat.writes.at(-most) ?? 0) + ms - now) / 1000);
      if (retryAfter > 0)
        throw new Refusal(429, `Too Many Requests: retry after ${retryAfter}`, { retryAfter });
    }
    chat.writes.push(now);
  }

  function contentOf(params: Params) {
    const source = params.text ?? params.caption ?? "";
    if (/\p{Surrogate}/u.test(source)) throw mistake("strings must be encoded in UTF-8");
    const { text, entities } =
      params.parse_mode === "HTML" ? parseHtml(source) : { text: source, entities: params.entities ?? [] };
    if (params.document && text.length > 1024) throw mistake("message caption is too long");
    if (text.length > 4096) throw mistake("message is too long");
    if (!params.document && !text.trim()) throw mistake("message text is empty");
    const keyboard = params.reply_markup?.inline_keyboard ?? [];
    for (const { callback_data: data, url } of keyboard.flat()) {
      if (!url && (!data || Buffer.byteLength(data) > 64)) throw mistake("BUTTON_DATA_INVALID");
    }
    return { text, entities, keyboard, pings: pingsIn(text, entities) };
  }

  function send(params: Params) {
    const [chat, content, reply] = [chatOf(params), contentOf(params), params.reply_parameters];
    const replyTo = find(chat, reply?.message_id);
    if (reply && !replyTo && !reply.allow_sending_without_reply)
      throw mistake("message to be replied not found");
    if (params.document?.content === "") throw mistake("file must be non-empty");
    spendWrite(chat);
    const fields = { chat, from: world.bot, topic: params.message_thread_id, replyTo, file: params.document };
    const extra = params.has_spoiler === "true" ? { has_media_spoiler: true } : undefined;
    return world.json(world.addMessage({ ...fields, ...content, extra }));
  }

  async function getUpdates({ offset = 0, timeout = 0 }: Params, hungUp: AbortSignal) {
    if (options.webhook)
      throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    endPoll?.(new Refusal(409, "Conflict: terminated by other getUpdates request"));
    world.updates = world.updates.filter(({ update_id }) => update_id >= offset);
    if (world.updates.length === 0 && timeout > 0) {
      await new Promise<void>((resolve, reject) => {
        const wake = () => end();
        const end = (conflict?: Refusal) => {
          clearTimeout(timer);
          world.events.off("update", wake);
          if (endPoll === end) endPoll = undefined;
          if (conflict) reject(conflict);
          else resolve();
        };
        const timer = setTimeout(wake, timeout * 1000);
        world.events.on("update", wake);
        hungUp.addEventListener("abort", wake);
        endPoll = end;
      });
    }
    return world.updates.slice(0, 100);
  }

  const shown = ({ text, entities, keyboard }: Partial<Message>) =>
    JSON.stringify([text, entities, keyboard]);

  return {
    getUpdates,
    getMe: () => ({
      ...world.bot,
      can_join_groups: true,
      can_read_all_group_messages: options.privacyMode === false,
    }),
    getWebhookInfo: () => ({ url: options.webhook ?? "", pending_update_count: world.updates.length }),
    sendMessage: send,
    sendDocument: (params) => send({ ...params, has_spoiler: undefined }),
    sendPhoto: send,
    sendVideo: send,
    sendChatAction: (params) => chatOf(params).open,
    editMessageText(params) {
      const [chat, content] = [chatOf(params), contentOf(params)];
      const message = find(chat, params.message_id);
      if (!message) throw new Refusal(400, "Bad Request: message to edit not found");
      if (message.from !== world.bot) throw mistake("message can't be edited");
      if (message.file) throw mistake("there is no text in the message to edit");
      if (shown(message) === shown(content)) throw new Refusal(400, "Bad Request: message is not modified");
      spendWrite(chat);
      return world.json(Object.assign(message, content));
    },
    deleteMessage(params) {
      const message = find(chatOf(params), params.message_id);
      if (!message) throw new Refusal(400, "Bad Request: message to delete not found");
      message.deleted = true;
      return true;
    },
    answerCallbackQuery({ callback_query_id: id = "", text = "" }) {
      if (!world.toasts.has(id) || world.toasts.get(id) !== undefined) throw mistake("query ID is invalid");
      if (text.length > 200) throw mistake("MESSAGE_TOO_LONG");
      world.toasts.set(id, text);
      return true;
    },
    setMyCommands({ commands = [], language_code: language = "", scope }) {
      if (!/^([a-z]{2})?$/.test(language)) throw mistake("invalid language code specified");
      for (const { command, description } of commands) {
        if (!/^[a-z\d_]{1,32}$/.test(command) || !/^.{1,256}$/s.test(description))
          throw mistake("BOT_COMMAND_INVALID");
      }
      if (commands.length > 100) throw mistake("BOT_COMMANDS_TOO_MUCH");
      const isForAll = /^all_(private_chats|group_chats|chat_administrators)$/.test(scope?.type ?? "");
      if (scope && !isForAll && !(scope.type === "chat" && scope.chat_id))
        throw mistake("can't parse BotCommandScope");
      world.menus.set(
        scope?.chat_id ? String(scope.chat_id) : `${scope?.type ?? ""} ${language}`.trim(),
        commands,
      );
      return true;
    },
    getChatAdministrators: (params) =>
      [...chatOf(params).administrators].map(([user, rights]) => ({
        user,
        status: "administrator",
        ...rights,
      })),
    getChatMember: (params) => ({
      status: chatOf(params).departed.has(params.user_id ?? 0) ? "left" : "member",
    }),
    getFile({ file_id = "" }) {
      if (!world.files.has(file_id)) throw new Refusal(400, "Bad Request: invalid file_id");
      const folder =
        options.ownServer?.localDir && join(options.ownServer.localDir, world.token, "documents");
      if (!folder) return { file_id, file_path: `documents/${file_id}` };
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, file_id), world.files.get(file_id) ?? "");
      return { file_id, file_path: join(folder, file_id) };
    },
  } satisfies Record<string, (params: Params, hungUp: AbortSignal) => unknown>;
}
