// The REST API, behind its token.
import { show } from "./cards.js";
import { type Chat, type Message, newId, Refusal, SCOPES, type World } from "./world.js";

export interface Call {
  name: string;
  /** The ids in its path. */
  ids: string[];
  query: URLSearchParams;
  // biome-ignore lint/suspicious/noExplicitAny: whatever the client sent
  body: any;
  bytes: number;
}

/** Any one of its permissions will do. */
type Route = [line: RegExp, scopes: string[] | undefined, serve: (world: World, call: Call) => object];

const SEND = ["im:message", "im:message:send_as_bot"];
const READ = ["im:message", "im:message:readonly"];
const GROUPS = ["im:chat:readonly", "im:chat", "im:chat:read"];
const FOURTEEN_DAYS = 14 * 86_400_000;

function spendRate(world: World, key: string) {
  const recent = (world.writes.get(key) ?? []).filter((at) => at > Date.now() - 1000);
  if (world.options.rateLimits && recent.length >= 5) throw new Refusal(230020, "frequency limit");
  world.writes.set(key, [...recent, Date.now()]);
}

function messageOf(world: World, id = "", codeIfRecalled = 230011) {
  const message = world.messages.get(id);
  if (!message) throw world.violation(99992354, "no such message");
  if (message.isRecalled) throw new Refusal(codeIfRecalled, "The message was withdrawn.");
  return message;
}

function groupOf(world: World, id = "") {
  const chat = world.chats.get(id);
  if (!chat || chat.closedWith) throw new Refusal(232011, "Operator can NOT be out of the chat.");
  return chat;
}

function post(world: World, chat: Chat | undefined, { body, bytes }: Call, more: Partial<Message> = {}) {
  if (!chat) throw new Refusal(230013, "Bot has NO availability to this user.");
  if (chat.closedWith) throw new Refusal(chat.closedWith, "The chat is closed.");
  const { msg_type: type, content, uuid } = body;
  if (typeof content !== "string" || uuid?.length > 50)
    throw world.violation(230001, "invalid content or uuid");
  let message = world.uuids.get(uuid);
  if (!message) {
    const shown = show(world, type, content, bytes);
    spendRate(world, chat.id);
    message = world.addMessage({ chat, from: world.bot, type, content, ...shown, ...more });
    if (uuid) world.uuids.set(uuid, message);
  }
  return { data: { message_id: message.id, chat_id: message.chat.id, msg_type: message.type } };
}

function patch(world: World, { ids: [id], body, bytes }: Call) {
  const message = messageOf(world, id);
  if (message.closedWith) throw new Refusal(message.closedWith, "Action unavailable.");
  if (message.from !== world.bot) throw world.violation(230027, "not the bot's message");
  if (message.type !== "interactive") throw new Refusal(230001, "This message is NOT a card.");
  if (Date.now() - message.sentAt > FOURTEEN_DAYS) throw new Refusal(230031, "Only within 14 days.");
  if (world.pressed.has(message.id))
    world.violations.push("a card was changed before its press was answered");
  const shown = show(world, message.type, body.content, bytes);
  spendRate(world, message.id);
  Object.assign(message, shown, { content: body.content, edits: message.edits + 1 });
  return {};
}

function itemOf(world: World, message: Message, query: URLSearchParams) {
  const { id, type, from, mentions } = message;
  const isBot = from === world.bot;
  const isHidden = type === "interactive" && query.get("card_msg_content_type") !== "user_card_content";
  const placeholder = {
    title: null,
    elements: [[{ tag: "text", text: "请升级至最新版本客户端，以查看内容" }]],
  };
  return {
    parent_id: (message.thread ?? message.parent)?.id,
    message_id: id,
    msg_type: type,
    create_time: String(message.sentAt),
    sender: {
      id: isBot ? world.appId : from.id,
      sender_type: isBot ? "app" : "user",
      sender_name: query.get("with_sender_name") === "true" ? from.name : undefined,
    },
    body: { content: isHidden ? JSON.stringify(placeholder) : message.content },
    mentions: mentions.map(({ id, name }, index) => ({
      key: `@_user_${index + 1}`,
      id,
      id_type: "open_id",
      name,
    })),
  };
}

function store(world: World, kind: "file" | "image", { body }: Call) {
  const data: Buffer | undefined = body[kind];
  if (!data?.length || !body[`${kind}_type`]) throw world.violation(234001, "invalid upload");
  if (kind === "image" && !/^(.PNG|GIF8)/.test(data.toString("latin1", 0, 4)))
    throw new Refusal(234011, "Can't recognize the image format.");
  const key = newId(kind === "file" ? "file_v3" : "img_v3");
  world.files.set(key, { name: body.file_name ?? "image", data });
  return { data: { [`${kind}_key`]: key } };
}

export const ROUTES: Record<string, Route> = {
  info: [
    /^GET bot\/v3\/info$/,
    undefined,
    ({ bot, options: { hasBot = true, isPublished = true } }) => {
      if (!hasBot) throw new Refusal(11205, "app do not have bot");
      return { bot: { open_id: bot.id, app_name: bot.name, activate_status: isPublished ? 2 : 0 } };
    },
  ],
  scopes: [
    /^GET application\/v6\/scopes$/,
    undefined,
    ({ options: { scopes = SCOPES } }) => ({
      data: { scopes: scopes.map((scope_name) => ({ scope_name, grant_status: 1, scope_type: "tenant" })) },
    }),
  ],
  create: [
    /^POST im\/v1\/messages$/,
    SEND,
    (world, call) => {
      const [type, id] = [call.query.get("receive_id_type"), call.body.receive_id];
      if (type !== (id.startsWith("ou_") ? "open_id" : "chat_id"))
        throw world.violation(230034, "invalid receive_id");
      return post(world, world.chats.get(id) ?? world.directChat(id), call);
    },
  ],
  reply: [
    /^POST im\/v1\/messages\/(\w+)\/reply$/,
    SEND,
    (world, call) => {
      const parent = messageOf(world, call.ids[0]);
      if (parent.closedWith) throw new Refusal(parent.closedWith, "Action unavailable.");
      const thread = parent.thread ?? (call.body.reply_in_thread ? parent : undefined);
      return post(world, parent.chat, call, { parent, thread });
    },
  ],
  patch: [/^PATCH im\/v1\/messages\/(\w+)$/, SEND, patch],
  recall: [
    /^DELETE im\/v1\/messages\/(\w+)$/,
    SEND,
    (world, { ids: [id] }) => {
      const message = messageOf(world, id);
      if (message.from !== world.bot) throw world.violation(230026, "not the bot's message");
      message.isRecalled = true;
      return {};
    },
  ],
  message: [
    /^GET im\/v1\/messages\/(\w+)$/,
    READ,
    (world, { ids: [id], query }) => {
      const message = messageOf(world, id, 230110);
      if (message.chat.name && !world.has("im:message.group_msg"))
        throw new Refusal(230027, "Lack of necessary permissions, ext=need scope: im:message.group_msg");
      const copies = (message.forwards ?? []).map((one) => ({
        ...itemOf(world, one, query),
        upper_message_id: id,
      }));
      return { data: { items: [itemOf(world, message, query), ...copies] } };
    },
  ],
  download: [
    /^GET im\/v1\/messages\/(\w+)\/resources\/(\w+)$/,
    READ,
    (world, { ids: [id, key = ""], query }) => {
      const { chat, content } = messageOf(world, id, 230110);
      if (chat.isExternal) throw new Refusal(234009, "Lack of necessary permissions.");
      const file = content.includes(key) && world.files.get(key);
      if (!file) throw new Refusal(234003, "File not in message.");
      if (query.get("type") !== (key.startsWith("img") ? "image" : "file"))
        throw world.violation(234001, "wrong type");
      return file.data;
    },
  ],
  file: [/^POST im\/v1\/files$/, ["im:resource"], (world, call) => store(world, "file", call)],
  image: [/^POST im\/v1\/images$/, ["im:resource"], (world, call) => store(world, "image", call)],
  groups: [
    /^GET im\/v1\/chats$/,
    GROUPS,
    (world, { query }) => {
      const groups = [...world.chats.values()].filter(({ name, closedWith }) => name && !closedWith);
      const [from, size] = [Number(query.get("page_token")), Number(query.get("page_size") ?? 20)];
      if (size > 100 || Number.isNaN(from)) throw world.violation(232001, "invalid page");
      const items = groups.slice(from, from + size).map(({ id, name }) => ({ chat_id: id, name }));
      return { data: { items, has_more: from + size < groups.length, page_token: String(from + size) } };
    },
  ],
  group: [
    /^GET im\/v1\/chats\/(\w+)$/,
    GROUPS,
    (world, { ids: [id] }) => {
      const { name, managers } = groupOf(world, id);
      const [owner_id, ...user_manager_id_list] = managers.map((manager) => manager.id);
      return { data: { name, description: "", owner_id, user_manager_id_list } };
    },
  ],
  members: [
    /^GET im\/v1\/chats\/(\w+)\/members$/,
    ["im:chat:readonly", "im:chat", "im:chat.members:read"],
    (world, { ids: [id], query }) => {
      const { members } = groupOf(world, id);
      const [from, size] = [Number(query.get("page_token")), Number(query.get("page_size") ?? 20)];
      if (size > 100 || Number.isNaN(from)) throw world.violation(232001, "invalid page");
      const items = members.slice(from, from + size).map(({ id, name }) => ({ member_id: id, name }));
      return { data: { items, has_more: from + size < members.length, page_token: String(from + size) } };
    },
  ],
  names: [
    /^POST contact\/v3\/users\/basic_batch$/,
    ["contact:user.basic_profile:readonly"],
    ({ users }, { body }) => ({
      data: { users: body.user_ids.map((id: string) => ({ user_id: id, name: users.get(id)?.name })) },
    }),
  ],
};
