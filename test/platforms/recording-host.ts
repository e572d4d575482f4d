import type { Place } from "../../src/base/place.js";
import type {
  CommandReply,
  CommandSpec,
  Invocation,
  OptionSpec,
  PressSource,
} from "../../src/platforms/command.js";
import { parseCommandLine } from "../../src/platforms/command-line.js";
import type { Incoming } from "../../src/platforms/message.js";
import type { Host } from "../../src/platforms/platform.js";

const text = (en: string) => ({ en, "zh-CN": `简${en}`, "zh-TW": `繁${en}` });
const command = (name: string, more: Partial<CommandSpec> = {}): CommandSpec => ({
  name,
  description: text(name),
  options: [],
  usuallyPrivate: true,
  ...more,
});

const COMMANDS = [
  command("help", { typedAs: { "zh-CN": "帮助", "zh-TW": "幫助" } }),
  command("reset", { usuallyPrivate: false }),
  command("task", { options: [{ name: "goal", description: text("Goal") }], repeatable: true }),
  command("translate", { messageMenu: text("Translate") }),
];

const option = (name: string, more: Partial<OptionSpec> = {}): OptionSpec => ({
  name,
  description: text(name),
  ...more,
});
const chinese = (word: string) => ({ typedAs: { "zh-CN": word, "zh-TW": word } });
const SWITCH = { choices: [{ value: "on", label: text("On") }] };

/** Commands with every kind of option, and those that act on a message. */
export const RICH_COMMANDS = [
  command("knowledge", {
    ...chinese("知识库"),
    options: [
      option("add", { ...chinese("添加"), takesAddress: true }),
      option("file", { takesFile: true }),
      option("remove"),
      option("here", { ...chinese("这里"), ...SWITCH }),
    ],
  }),
  command("helpdesk", {
    options: [option("staff", { namesRole: true }), option("language"), option("off", SWITCH)],
  }),
  command("teach", {
    ...chinese("教"),
    messageMenu: text("Teach"),
    options: [
      option("question", { ...chinese("问题"), isProse: true }),
      option("answer", { ...chinese("答案"), isProse: true }),
      option("remove"),
      option("page"),
    ],
  }),
  command("feedback", { readsReply: true, options: [option("vote")] }),
];

const UNLISTED = command("history", { options: [{ name: "page", description: text("Page") }] });

/** A host that records what it is told, and does what `script` says. */
export function recordingHost() {
  const seen = {
    received: [] as Incoming[],
    edited: [] as Incoming[],
    deleted: [] as [Place, readonly string[]][],
    deletedPlaces: [] as Place[],
    invoked: [] as Invocation[],
    /** For each call of `respond`, the message whose button was pressed. */
    sources: [] as (PressSource | undefined)[],
    bookmarks: [] as unknown[],
    failures: [] as Error[],
  };
  const script = {
    store: async (_: Incoming): Promise<unknown> => undefined,
    reply: async (_: Invocation): Promise<CommandReply> => ({ messages: [{ text: "done" }], private: false }),
    settled: async (): Promise<void> => undefined,
  };
  const host: Host = {
    commands: COMMANDS,
    affords: async () => true,
    passed: async () => undefined,
    joined: async () => {},
    async receive(message) {
      await script.store(message);
      seen.received.push(message);
    },
    invoke(invocation) {
      seen.invoked.push(invocation);
      return script.reply(invocation);
    },
    async respond(invocation, source) {
      seen.sources.push(source);
      await host.invoke(invocation);
    },
    parse: (line, repliedTo) => parseCommandLine(line, [...host.commands, UNLISTED], repliedTo),
    knows: (name) => [...host.commands, UNLISTED].some((known) => known.name === name),
    bookmark: {
      read: async () => seen.bookmarks.at(-1),
      write: async (value) => void seen.bookmarks.push(value),
    },
    suggest: () => [],
    edited: async (message) => void seen.edited.push(message),
    deleted: async (place, ids) => void seen.deleted.push([place, ids]),
    placeDeleted: async (place) => void seen.deletedPlaces.push(place),
    settled: () => script.settled(),
    reconnected: () => {},
    failed: (error) => void seen.failures.push(error),
  };
  return { host, script, ...seen };
}
