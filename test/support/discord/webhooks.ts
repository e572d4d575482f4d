// A channel's webhooks, with what Discord refuses of them.
import type { Gateway } from "./gateway.js";
import { messageJson } from "./payloads.js";
import { demand, type MessageBody, Refusal, write } from "./rules.js";
import {
  type Channel,
  isThread,
  type Message,
  may,
  type StoredFile,
  type Webhook,
  type World,
} from "./world.js";

interface Call {
  /** The webhook's id and token, and a message's id. */
  ids: string[];
  query: URLSearchParams;
  body: unknown;
  uploads: StoredFile[];
}

function checkName(name: string) {
  demand(name.trim().length >= 1 && [...name].length <= 80, "a webhook's name takes 1 to 80 characters");
  demand(!/clyde|discord|[@#:]|```|^(everyone|here)$/i.test(name), `a webhook cannot be named "${name}"`);
}

export function createWebhooks(world: World, gateway: Gateway, onWrite: (message: Message) => void) {
  const json = ({ id, name, token, channel, isBots }: Webhook) => ({
    id,
    type: 1,
    name,
    channel_id: channel.id,
    application_id: isBots ? world.bot.id : null,
    token: isBots ? token : undefined,
  });

  function managed(channel: Channel) {
    if (isThread(channel)) throw new Refusal(400, 50024, "Cannot execute action on this channel type", true);
    if (!may(world.bot, channel, "ManageWebhooks"))
      throw new Refusal(403, 50013, "Missing Permissions", true);
    return [...world.webhooks.values()].filter((webhook) => webhook.channel === channel);
  }

  /** The bot's permissions play no part from here on. */
  function open({ ids: [id = "", token], query }: Call) {
    const webhook = world.webhooks.get(id);
    if (!webhook || !world.channels.has(webhook.channel.id)) throw new Refusal(404, 10015, "Unknown Webhook");
    if (webhook.token !== token) throw new Refusal(401, 50027, "Invalid Webhook Token", true);
    const channel = world.channels.get(query.get("thread_id") ?? webhook.channel.id);
    const isOwnThread = channel && isThread(channel) && channel.parent === webhook.channel;
    if (!channel || (query.has("thread_id") && !isOwnThread))
      throw new Refusal(400, 10003, "Unknown Channel");
    if (channel.type === "forum") throw new Refusal(400, 220001, "A forum needs a thread_id", true);
    if (channel.locked) throw new Refusal(403, 160005, "Thread is locked");
    return { webhook, channel };
  }

  function own(call: Call) {
    const { webhook, channel } = open(call);
    const message = channel.messages.find(({ id, author }) => id === call.ids[2] && author.id === webhook.id);
    if (!message) throw new Refusal(404, 10008, "Unknown Message");
    if (channel.archived) throw new Refusal(400, 50083, "Thread is archived");
    return message;
  }

  return {
    list: (channel: Channel) => managed(channel).map(json),
    create(channel: Channel, { name = "" }: { name?: string }) {
      if (managed(channel).length >= 15) throw new Refusal(400, 30007, "Maximum number of webhooks reached");
      checkName(name);
      return json(world.addWebhook(channel, { name, isBots: true }));
    },
    /** It knows no nonce and no reply, and says nothing back unless it is told to wait. */
    execute(call: Call) {
      const { webhook, channel } = open(call);
      const body = call.body as MessageBody & { avatar_url?: string };
      demand(/^https?:\/\/\S+$/.test(body.avatar_url ?? "https://none"), "avatar_url is no URL");
      const name = body.username ?? webhook.name;
      checkName(name);
      const author = { ...world.bot, id: webhook.id, name, avatar: body.avatar_url };
      const message = world.newMessage(channel, author, { webhook: true, viaBotsWebhook: webhook.isBots });
      write(message, body, call.uploads);
      channel.archived = false;
      world.store(message);
      gateway.dispatchMessage(message);
      onWrite(message);
      return call.query.get("wait") === "true" ? messageJson(world, message, { content: true }) : undefined;
    },
    edit(call: Call) {
      const message = own(call);
      write(message, call.body as MessageBody, call.uploads);
      gateway.dispatchMessage(message, "MESSAGE_UPDATE");
      return messageJson(world, message, { content: true });
    },
    own,
  };
}
