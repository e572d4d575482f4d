// A strict stand-in for Telegram's Bot API and file store, and the people who use it.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { waitFor } from "../wait-for.js";
import { findEntities } from "./entities.js";
import { createHttp, type Fault } from "./http.js";
import { type Chat, type Message, type TelegramOptions, type User, World } from "./world.js";

export type { Chat, Message, TelegramOptions, User } from "./world.js";
export type TelegramServer = Awaited<ReturnType<typeof startTelegramServer>>;

type Saying = Partial<Pick<Message, "chat" | "from" | "topic" | "replyTo" | "entities" | "extra">>;

export async function startTelegramServer(options: TelegramOptions = {}) {
  const world = new World({ ...options });
  const { bot } = world;
  const http = createHttp(world);
  const server = createServer(
    { keepAliveTimeout: 60_000 },
    (request, reply) => void http.serve(request, reply),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function addUser(first_name: string, language_code = "en"): User {
    const id = world.nextId();
    world.addChat(id);
    return { id, is_bot: false, first_name, language_code };
  }
  const [user, owner] = [addUser("Mei"), addUser("Owner")];
  const dm = (person = user) => world.chats.get(person.id) as Chat;

  function addGroup(title = "Club") {
    const chat = world.addChat(-1_000_000_000_000 - world.nextId(), title);
    chat.administrators.set(owner, { status: "creator" });
    return chat;
  }
  const group = addGroup();

  function reachesBot({ chat, text, replyTo }: Message) {
    if (chat.type === "private" || world.options.privacyMode === false || chat.administrators.has(bot))
      return true;
    return replyTo?.from === bot || new RegExp(`^/\\w+(@${bot.username})?(\\s|$)`, "i").test(text);
  }

  /** In the member's private chat, unless another is given. */
  function say(text: string, { from = user, chat = dm(from), entities = [], ...rest }: Saying = {}) {
    const message = world.addMessage({
      from,
      chat,
      text,
      entities: [...findEntities(text), ...entities],
      ...rest,
    });
    if (chat.type === "private") chat.open = true;
    if (reachesBot(message)) world.push({ message: world.json(message) });
    return message;
  }

  const botMessages = (chat = dm()) => chat.messages.filter(({ from, deleted }) => from === bot && !deleted);
  const repliesTo = (question: Message) =>
    botMessages(question.chat).filter(({ replyTo }) => replyTo === question);

  return {
    url,
    token: world.token,
    env: { TELEGRAM_TOKEN: world.token, TELEGRAM_API_URL: url },
    options: world.options,
    violations: world.violations,
    menus: world.menus,
    requests: http.requests,
    bot,
    user,
    owner,
    group,
    dm,
    addUser,
    addGroup,
    say,
    botMessages,
    repliesTo,
    waitFor,
    unconfirmed: () => world.updates,
    /** Mentions the bot in the group. */
    ask: (text: string, saying: Saying = {}) => say(`@${bot.username} ${text}`, { chat: group, ...saying }),

    /** Telegram's notice that someone has added the bot, which comes in privacy mode too. */
    addBotTo(chat: Chat, from = owner) {
      const notice = world.addMessage({ chat, from, extra: { new_chat_members: [bot] } });
      world.push({ message: world.json(notice) });
    },
    editMessage(message: Message, text: string) {
      Object.assign(message, { text, entities: findEntities(text) });
      const edit_date = Math.floor(Date.now() / 1000);
      if (reachesBot(message)) world.push({ edited_message: { ...world.json(message), edit_date } });
    },
    addTopic(chat = group, from = owner, name = "Topic") {
      const opening = world.addMessage({ chat, from, extra: { forum_topic_created: { name } } });
      chat.topics.set(opening.id, opening);
      return opening.id;
    },
    /** Later messages still come with the name that the topic was opened under. */
    renameTopic(topic: number, name: string, chat = group) {
      const notice = world.addMessage({ chat, from: owner, topic, extra: { forum_topic_edited: { name } } });
      world.push({ message: world.json(notice) });
    },
    upload(content: string | Buffer, file_name?: string) {
      const file_id = `file${world.nextId()}`;
      world.files.set(file_id, Buffer.from(content));
      return { file_id, file_name, file_size: Buffer.byteLength(content) };
    },
    /** Resolves to the toast that the member sees, which is empty if the bot only acknowledged the press. */
    async press(message: Message | undefined, label: string | RegExp, from = user) {
      const key = message?.keyboard.flat().find(({ text }) => text.match(label));
      if (!message || !key) throw new Error(`The message has no button "${label}"`);
      const id = `${world.nextId()}`;
      world.toasts.set(id, undefined);
      world.push({ callback_query: { id, from, message: world.json(message), data: key.callback_data } });
      await waitFor(() => world.toasts.get(id) !== undefined, "the press to be acknowledged");
      return world.toasts.get(id);
    },
    /** The bot's first reply to a message, once it is no longer a draft. */
    answerTo: (question: Message) =>
      waitFor(
        () => repliesTo(question).find(({ text }) => !text.endsWith("▌")),
        `an answer to "${question.text}"`,
      ),
    botSays: (pattern: RegExp, chat = dm()) =>
      waitFor(
        () => botMessages(chat).findLast(({ text }) => pattern.test(text)),
        `the bot to say ${pattern}`,
      ),
    /** Makes requests fail. Returns the function that ends the fault early. */
    fail(fault: Fault) {
      const own = { ...fault };
      http.faults.add(own);
      return () => void http.faults.delete(own);
    },
    revokeToken() {
      world.token = "7000:another";
    },

    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
