// A stand-in for QQ's bot platform: tokens, REST, the gateway and the file store, on one port.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { createGateway } from "./gateway.js";
import { createHttp } from "./http.js";
import { type Chat, createWorld, newIds, openId, type Said, type User } from "./world.js";

interface Saying {
  from?: User;
  /** By default, the direct chat with the sender. */
  chat?: Chat;
  mentionsBot?: boolean;
  mentions?: User[];
  quote?: Said;
  /** QQ often leaves out a quote's author. */
  quoteIsAnonymous?: boolean;
  files?: { name: string; content: Buffer | string; type?: string; transcript?: string }[];
  /** The event's fields, changed. */
  more?: object;
}

export async function startQqServer() {
  const world = createWorld();
  const { serve, requests, faults } = createHttp(world);
  const server = createServer(serve);
  const gateway = createGateway(world, server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function addChat(kind: Chat["kind"], id: string, more: Partial<Chat>) {
    const chat = {
      id,
      kind,
      takesUnprompted: false,
      hearsAll: false,
      hasBot: true,
      unpromptedPerDay: 1000,
      ...more,
    };
    world.chats.set(id, chat);
    return chat;
  }
  const addGroup = (more: Partial<Chat> = {}) => addChat("groups", openId(), more);
  const dm = (user: User) => world.chats.get(user.id) as Chat;
  /** A stranger to the bot until they write to it. */
  function addUser(name: string, role: User["role"] = "member"): User {
    const { id } = addChat("users", openId(), { hasBot: false, takesUnprompted: true });
    return { id, name, role };
  }
  const [group, alice, owner] = [addGroup(), addUser("Alice"), addUser("群主", "owner")];

  const inGroup = ({ id, name, role, isBot = false }: User) => ({
    id,
    member_openid: id,
    member_role: role,
    username: name,
    bot: isBot,
  });

  function attach({ name, content, type = "file", transcript }: NonNullable<Saying["files"]>[number]) {
    const path = `/download/${world.files.size}`;
    world.files.set(path, Buffer.from(content));
    const url = `${world.url}${path}?rkey=signed`;
    const file = { url, filename: name, content_type: type, size: Buffer.byteLength(content) };
    return type === "voice"
      ? { ...file, url: `${world.url}/download/silk`, voice_wav_url: url, asr_refer_text: transcript }
      : file;
  }

  /** The group's last messages, which come dressed as a quote: one text with no author, under a temporary index. */
  function recentBefore({ id, chat, index }: Said) {
    const recent = [...world.said.values()].filter((one) => one.chat === chat && one.id !== id).slice(-10);
    const content = recent.map(({ text }, at) => `=== 消息 ${at + 1} ===\n[消息内容] ${text}`).join("\n\n");
    const ext = [`msg_idx=${index}`, `auth_token=${world.authToken}`, `ref_msg_idx=TMP_${randomUUID()}`];
    return (
      content && { message_type: 103, msg_elements: [{ content }], message_scene: { source: "default", ext } }
    );
  }

  /** Returns the message, with a way to have QQ deliver it again. */
  function say(text: string, saying: Saying = {}) {
    const { from = alice, chat = dm(from), mentionsBot, mentions = [], quote, files = [] } = saying;
    const said: Said = {
      ...newIds(),
      chat,
      author: from,
      at: world.now(),
      text,
      attachments: files.map(attach),
    };
    world.said.set(said.id, said);
    const ext = [`msg_idx=${said.index}`, `auth_token=${world.authToken}`];
    const quoted = quote && {
      msg_idx: quote.index,
      content: quote.text,
      attachments: quote.attachments,
      author: saying.quoteIsAnonymous || chat.kind === "users" ? undefined : inGroup(quote.author),
    };
    const event = {
      id: said.id,
      content: text,
      timestamp: new Date(said.at).toISOString(),
      message_type: quote ? 103 : 0,
      message_scene: { source: "default", ext: quote ? [...ext, `ref_msg_idx=${quote.index}`] : ext },
      attachments: files.length > 0 ? said.attachments : undefined,
      msg_elements: quoted && [quoted],
    };
    const emit = (type: string, fields: object) =>
      gateway.dispatch(type, { ...event, ...fields, ...saying.more });

    function deliver() {
      if (chat.kind === "users") {
        chat.hasBot = true;
        return emit("C2C_MESSAGE_CREATE", {
          author: { id: from.id, user_openid: from.id, username: "", bot: false },
        });
      }
      const fields = { group_openid: chat.id, author: inGroup(from), mentions: mentions.map(inGroup) };
      const withBot = {
        content: `<@${world.bot.id}> ${text}`,
        mentions: [{ ...inGroup(world.bot), is_you: true }, ...fields.mentions],
      };
      if (chat.hearsAll) emit("GROUP_MESSAGE_CREATE", { ...fields, ...(mentionsBot && withBot) });
      const recent = chat.getsRecent && !quote && recentBefore(said);
      if (mentionsBot) emit("GROUP_AT_MESSAGE_CREATE", { ...fields, content: ` ${text} `, ...recent });
    }
    deliver();
    return { ...said, deliverAgain: deliver };
  }

  async function waitFor<T>(find: () => T) {
    for (let waited = 0; waited < 20_000; waited += 10) {
      const found = find();
      if (found) return found;
      await delay(10);
    }
    const last = world.posted.slice(-5).map(({ text }) => text.slice(0, 300));
    throw new Error(`QQ waited in vain for ${find}. The bot's last messages: ${JSON.stringify(last)}`);
  }

  const botMessages = (chat: Chat = group) =>
    world.posted.filter((one) => one.chat === chat && !one.isRecalled);
  const repliesTo = ({ id }: Said) => world.posted.filter(({ replyTo }) => replyTo === id);
  const { url, appId, appSecret } = world;

  return {
    ...world,
    ...gateway,
    env: { QQ_APP_ID: appId, QQ_APP_SECRET: appSecret, QQ_API_URL: url, QQ_TOKEN_URL: url },
    /** All that must reach no log and no file. */
    secrets: () => [appSecret, world.authToken, ...world.tokens.keys()],
    requests,
    faults,
    group,
    alice,
    owner,
    addGroup,
    addUser,
    dm,
    say,
    /** Mentions the bot in a group. */
    ask: (text: string, saying: Saying = {}) => say(text, { chat: group, mentionsBot: true, ...saying }),
    botMessages,
    repliesTo,
    waitFor,
    answerTo: (said: Said) => waitFor(() => repliesTo(said)[0]),
    botSays: (pattern: RegExp, chat: Chat = group) =>
      waitFor(() => botMessages(chat).find(({ text }) => pattern.test(text))),
    async close() {
      gateway.disconnect();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type QqServer = Awaited<ReturnType<typeof startQqServer>>;
