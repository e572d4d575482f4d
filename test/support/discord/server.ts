// A strict stand-in for Discord's gateway, REST API and file store, on one loopback port.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { waitFor } from "../wait-for.js";
import { createCommunity } from "./community.js";
import { Gateway } from "./gateway.js";
import { type Fault, Http } from "./http.js";
import { Interactions } from "./interactions.js";
import { attachmentJson, messageJson, roleJson, userJson } from "./payloads.js";
import { Routes } from "./routes.js";
import { namesOf } from "./rules.js";
import { type Channel, type DiscordOptions, type Message, type User, World } from "./world.js";

export type { Interaction } from "./interactions.js";
export type { Channel, DiscordOptions, Guild, Message, Role, User } from "./world.js";
export type DiscordServer = Awaited<ReturnType<typeof startDiscordServer>>;

interface Actor {
  user?: User;
  channel?: Channel;
  locale?: string;
}

const DRAFT_MARK = "▌";

export async function startDiscordServer(options: DiscordOptions = {}) {
  const world = new World(options);
  const server = createServer(
    { keepAliveTimeout: 60_000 },
    (request, reply) => void http.serve(request, reply),
  );
  const gateway = new Gateway(world, server);
  const interactions = new Interactions(world, gateway);
  const routes = new Routes(world, gateway, interactions);
  const http = new Http(world, routes);
  const community = createCommunity(world, gateway);
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `${world.origin}/api`;

  function actor({ channel = community.channel, user = channel.recipient ?? community.user, locale }: Actor) {
    return { channel, user, locale };
  }

  function registered(type: number, name: string) {
    const find = () =>
      routes.commands.find((entry) => (entry.type ?? 1) === type && namesOf(entry).includes(name));
    return waitFor(find, `the command "${name}" to be registered`);
  }

  /** Refuses what Discord's client would not let a member send. */
  async function slashData(name: string, values: Record<string, string>, focused?: string) {
    const known = (await registered(1, name)).options ?? [];
    const missing = known.find((option) => option.required && !(option.name in values));
    if (missing && !focused) throw new Error(`/${name} requires the option "${missing.name}"`);
    const given = Object.entries(values).map(([key, value]) => {
      const option = known.find((candidate) => candidate.name === key);
      const offered = !option?.choices?.length || option.choices.some((choice) => choice.value === value);
      if (!option || !offered) throw new Error(`/${name} does not offer ${key}:${value}`);
      if (key === focused && !option.autocomplete) throw new Error(`/${name} does not complete "${key}"`);
      return { name: key, type: option.type, value, ...(key === focused && { focused: true }) };
    });
    const options = given.map((one) => (one.type === 5 ? { ...one, value: one.value !== "false" } : one));
    const resolve = <T>(type: number, find: (id: string) => T | undefined, json: (found: T) => object) => {
      const entries = given
        .filter((option) => option.type === type)
        .map(({ name: key, value }) => {
          const found = find(value);
          if (!found) throw new Error(`/${name} needs a ${key} that exists`);
          return [value, json(found)];
        });
      return entries.length > 0 ? Object.fromEntries(entries) : undefined;
    };
    const roles = [...world.guilds.values()].flatMap((guild) => guild.roles);
    const picked = {
      users: resolve(6, (id) => world.users.get(id), userJson),
      roles: resolve(8, (id) => roles.find((role) => role.id === id), roleJson),
      attachments: resolve(
        11,
        (id) => world.files.get(id),
        (file) => attachmentJson(world, community.channel, file),
      ),
    };
    const resolved = Object.values(picked).some(Boolean) ? picked : undefined;
    return { id: world.nextId(), type: 1, name, options: options.length > 0 ? options : undefined, resolved };
  }

  function botMessages(channel: Channel = community.channel) {
    return channel.messages.filter((message) => message.author === world.bot);
  }

  function repliesTo(question: Message) {
    return botMessages(question.channel).filter((message) => message.replyTo === question);
  }

  return {
    url,
    token: world.token,
    env: { DISCORD_TOKEN: world.token, DISCORD_API_URL: url },
    bot: world.bot,
    operator: world.operator,
    setTeam(team: World["team"]) {
      world.team = team;
    },
    options: world.options,
    ...community,

    async command(name: string, values: Record<string, string> = {}, by: Actor = {}) {
      return interactions.begin(2, await slashData(name, values), actor(by));
    },
    /** Picks an entry, by its name in any language, from a message's menu. */
    async messageCommand(label: string, target: Message, by: Actor = {}) {
      const { name } = await registered(3, label);
      const resolved = { messages: { [target.id]: messageJson(world, target, { content: true }) } };
      const data = { id: world.nextId(), type: 3, name, target_id: target.id, resolved };
      return interactions.begin(2, data, actor({ channel: target.channel, ...by }));
    },
    async autocomplete(name: string, option: string, typed: string, by: Actor = {}) {
      const data = await slashData(name, { [option]: typed }, option);
      return (await interactions.begin(4, data, actor(by))).choices;
    },
    async press(message: Message | undefined, label: string | RegExp, by: Actor = {}) {
      const button = message?.buttons.find((candidate) =>
        typeof label === "string" ? candidate.label === label : label.test(candidate.label),
      );
      if (!message || !button) throw new Error(`The message has no button "${label}"`);
      const data = { component_type: 2, custom_id: button.customId };
      return interactions.begin(3, data, actor({ channel: message.channel, ...by }), message);
    },

    botMessages,
    webhookMessages: (channel: Channel = community.channel) =>
      channel.messages.filter(({ webhook }) => webhook),
    webhooks: world.webhooks,
    addWebhook: world.addWebhook.bind(world),
    /** As a moderator does. Discord tells of it a moment later, and only bots with the intent. */
    moveWebhooks(to: Channel, { isTold = true } = {}) {
      for (const webhook of world.webhooks.values()) {
        const from = webhook.channel;
        webhook.channel = to;
        for (const { id, guild } of isTold && gateway.hasIntent(1 << 5) ? [from, to] : [])
          gateway.dispatch(guild, "WEBHOOKS_UPDATE", { guild_id: guild?.id, channel_id: id });
      }
    },
    repliesTo,
    commands: () => routes.commands,
    violations: world.violations,
    requests: http.requests,
    identifies: gateway.identifies,
    resumes: () => gateway.resumes,
    connectedShards: () => gateway.connectedShards,
    /** Calls the one listener right after each send and edit in a channel, before the bot hears back. */
    onWrite(listener: (message: Message) => void) {
      routes.onWrite = listener;
    },

    waitFor,
    waitForConnection: (shards = 1) =>
      waitFor(() => gateway.connectedShards.length >= shards, "a bot to connect"),
    waitForDisconnection: () =>
      waitFor(() => gateway.connectedShards.length === 0, "every bot to disconnect"),
    /** The bot's first reply to a message, once it is no longer a draft. */
    answerTo: (question: Message, timeoutMs?: number) =>
      waitFor(
        () => repliesTo(question).find((reply) => !reply.content.endsWith(DRAFT_MARK)),
        `an answer to "${question.content.slice(0, 60)}"`,
        timeoutMs,
      ),

    /** Makes requests fail or wait. Returns the function that ends the fault early. */
    fail(fault: Fault) {
      const own = { ...fault };
      http.faults.add(own);
      return () => void http.faults.delete(own);
    },
    autoMod(pattern: RegExp | undefined) {
      routes.autoMod = pattern;
    },
    /** Closes the gateway with a code; 1006 cuts the connection. */
    disconnect: (code = 4000, { resumable = true } = {}) => gateway.disconnect(code, resumable),
    invalidateSessions: () => gateway.invalidateSessions(),
    refuseLogins(code: number | undefined) {
      gateway.refuseWith = code;
    },

    async close() {
      gateway.close();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
