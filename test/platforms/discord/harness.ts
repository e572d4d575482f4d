import { expect, onTestFinished } from "vitest";
import { createLogger } from "../../../src/base/log.js";
import { networkOf } from "../../../src/base/net/network.js";
import type { Place } from "../../../src/base/place.js";
import type { CommandReply, CommandSpec, Invocation } from "../../../src/platforms/command.js";
import { createDiscordPlatform, type DiscordOptions } from "../../../src/platforms/discord/platform.js";
import type { Incoming } from "../../../src/platforms/message.js";
import type { Host } from "../../../src/platforms/platform.js";
import {
  type Channel,
  type DiscordServer,
  type DiscordOptions as ServerOptions,
  startDiscordServer,
} from "../../support/discord/server.js";

const text = (en: string) => ({ en, "zh-CN": `简${en}`, "zh-TW": `繁${en}` });

const COMMANDS: CommandSpec[] = [
  { name: "reset", description: text("Reset"), options: [], usuallyPrivate: false },
  {
    name: "settings",
    description: text("Long ".repeat(30)),
    usuallyPrivate: true,
    options: [
      { name: "zone", description: text("Zone"), suggests: true },
      {
        name: "mode",
        description: text("Mode"),
        required: true,
        choices: [{ value: "on", label: text("On") }],
      },
    ],
  },
  {
    name: "translate",
    description: text("T"),
    options: [],
    usuallyPrivate: true,
    messageMenu: text("Translate"),
  },
];

export async function server(options: ServerOptions = {}) {
  const discord = await startDiscordServer({ rateLimits: false, ...options });
  onTestFinished(async () => {
    await discord.close();
    expect(discord.violations).toEqual([]);
  });
  return discord;
}

/** An adapter that is not started yet, with a host that records what it is told. */
export async function adapter(discord: DiscordServer, options: Partial<DiscordOptions> = {}) {
  const seen = {
    received: [] as Incoming[],
    edited: [] as Incoming[],
    deleted: [] as [Place, readonly string[]][],
    deletedPlaces: [] as Place[],
    invoked: [] as Invocation[],
    failures: [] as Error[],
    reconnects: [] as number[],
    logs: [] as string[],
    announced: [] as string[],
  };
  const script = {
    reply: async (_: Invocation): Promise<CommandReply> => ({ messages: [{ text: "done" }], private: false }),
  };
  const host: Host = {
    commands: COMMANDS,
    receive: async (message) => void seen.received.push(message),
    invoke: (invocation) => {
      seen.invoked.push(invocation);
      return script.reply(invocation);
    },
    joined: async () => {},
    suggest: (command, option, typed, locale) =>
      Array.from({ length: 40 }, (_, n) => ({
        label: `${command} ${option} ${typed} ${locale}`,
        value: `${n}`,
      })),
    edited: async (message) => void seen.edited.push(message),
    deleted: async (place, ids) => void seen.deleted.push([place, ids]),
    placeDeleted: async (place) => void seen.deletedPlaces.push(place),
    settled: async () => {},
    reconnected: () => void seen.reconnects.push(Date.now()),
    failed: (error) => void seen.failures.push(error),
  };
  const platform = createDiscordPlatform({
    token: discord.token,
    apiUrl: discord.url,
    network: await networkOf({}),
    log: createLogger("info", { write: (line) => void seen.logs.push(line) }),
    announce: (line) => void seen.announced.push(line),
    ...options,
  });
  onTestFinished(() => platform.stop());

  /** Resolves once the adapter has handled every event sent so far. */
  async function caughtUp() {
    const { id } = discord.say("marker", { channel: discord.dm(discord.owner) });
    await discord.waitFor(() => seen.received.some((message) => message.id === id));
    seen.received.splice(
      seen.received.findIndex((message) => message.id === id),
      1,
    );
    return seen.received;
  }
  return { discord, platform, host, script, caughtUp, ...seen };
}

export async function connected(options: ServerOptions = {}) {
  const bot = await adapter(await server(options));
  await bot.platform.share();
  await bot.platform.start(bot.host);
  return { ...bot, place: placeIn(bot.discord.channel) };
}

export function placeIn(channel: Channel): Place {
  return { platform: "discord", channel: channel.id, parents: [], server: channel.guild?.id, route: 0 };
}

export async function readAll(chunks: AsyncIterable<Uint8Array>) {
  const parts = [];
  for await (const chunk of chunks) parts.push(chunk);
  return Buffer.concat(parts).toString();
}
