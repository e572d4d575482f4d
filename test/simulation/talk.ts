// What members do, whatever features the bot has.
import fc from "fast-check";
import { action, fromEnd, type Part, pick, recent, seats } from "./part.js";
import { SECOND } from "./world/clock.js";
import { DIRECT_CHATS, GENERAL, isDirect, type Person, rightsOf } from "./world/community.js";
import type { Command, Message, Post } from "./world/journal.js";
import { AFTER_THOUGHT, AT_LENGTH, SLOWLY, toolRequest } from "./world/model.js";
import type { World } from "./world/world.js";

const READ = toolRequest("read_recent_messages", {});
const REMEMBER = toolRequest("remember", { fact: "$" });
const questions = fc.constantFrom(
  "",
  "",
  "",
  AFTER_THOUGHT,
  AFTER_THOUGHT,
  SLOWLY,
  AT_LENGTH,
  READ,
  REMEMBER,
);

export function standing<Entry extends Message | Post>(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ deletedAt }) => deletedAt === undefined);
}

export function everything({ journal }: World): (Message | Post)[] {
  return standing([...journal.messages, ...journal.posts]).sort((a, b) => a.at - b.at);
}

/** A command by someone who has just written, or by a moderator in the same place. */
function command(weight: number, name: string, options: Record<string, string> = {}) {
  return action(weight, { back: recent, byModerator: fc.boolean() }, (world, { back, byModerator }) => {
    const message = fromEnd(standing(world.journal.messages), back);
    if (!message) return;
    const { channel, author } = message;
    const moderator = channel.people.find((one) => rightsOf(one, channel).manageMessages);
    world.command((byModerator && name !== "forget" && moderator) || author, channel, name, options);
  });
}

/** The operator's `liaobot member forget`. The checks take it for the member's own `/forget`, done five seconds later. */
async function forgetFromOutside(world: World, author: Person): Promise<void> {
  const { clock, faults, journal, process } = world;
  const channel = DIRECT_CHATS.find(({ people }) => people[0] === author);
  if (!process?.isAlive || !channel) return;
  const command: Command = {
    id: world.newId("c"),
    name: "forget",
    isOutside: true,
    options: {},
    channel,
    author,
    at: clock.moment(),
  };
  journal.commands.push(command);
  world.note(() => `▶ the operator runs liaobot member forget for ${author.name}`);
  if (!(await process.forgetBeside(`${author.platform}:${author.id}`))) return;
  // The bot follows through the database, so those seconds count only while that works.
  for (let waited = 0; waited < 5 && process.isAlive; ) {
    clock.noteActivity();
    await clock.sleep(SECOND);
    waited = faults.during(clock.elapsed - SECOND, clock.elapsed, "database").length > 0 ? 0 : waited + 1;
  }
  command.endedAt = clock.moment();
  command.reply = { text: "🧹", at: command.endedAt };
}

export const talk: Part = {
  actions: [
    action(10, { seat: seats }, (world, { seat }) => {
      const { author, channel } = seat(world);
      world.write(author, channel);
    }),
    action(10, { seat: seats, text: questions }, (world, { seat, text }) => {
      const { author, channel } = seat(world);
      world.write(author, channel, { text, isQuestion: true });
    }),
    action(3, { seat: seats, isQuestion: fc.boolean() }, (world, { seat, isQuestion }) => {
      const { author, channel } = seat(world);
      world.write(author, channel, { isVoice: true, isQuestion });
    }),
    // A reply to a member's message, an answer or a mirrored copy.
    action(
      7,
      { back: recent, who: fc.nat(11), isQuestion: fc.boolean() },
      (world, { back, who, isQuestion }) => {
        const replyTo = fromEnd(everything(world), back);
        if (replyTo) world.write(pick(replyTo.channel.people, who), replyTo.channel, { replyTo, isQuestion });
      },
    ),
    action(2, { back: recent }, (world, { back }) => {
      const message = fromEnd(
        standing(world.journal.messages).filter(({ isVoice }) => !isVoice),
        back,
      );
      if (message) world.edit(message);
    }),
    action(5, { back: recent, orPosts: fc.boolean() }, (world, { back, orPosts }) => {
      const all = orPosts ? everything(world) : standing(world.journal.messages);
      const entry = fromEnd(
        all.filter(({ channel }) => channel.place.platform === "discord"),
        back,
      );
      if (entry) world.delete(entry.channel, [entry]);
    }),
    action(1, {}, (world) => world.journal.threadsIn(GENERAL).length > 0 && world.delete(world.thread())),
    // A flood, and one message from someone else behind it.
    action(
      0.4,
      {
        seat: seats,
        count: fc.constantFrom(3, 6, 12, 25, 45),
        isQuestion: fc.boolean(),
        gapMs: fc.constantFrom(20, 700),
      },
      async (world, { seat, count, isQuestion, gapMs }) => {
        const { author, channel } = seat(world);
        for (let sent = 0; sent < (isQuestion || isDirect(channel) ? Math.min(count, 12) : count); sent++) {
          world.write(author, channel, { isQuestion });
          await world.pass(gapMs);
        }
        world.write(pick(channel.people, channel.people.indexOf(author) + 1), channel, { isQuestion });
      },
    ),
    command(2, "forget"),
    action(1, { back: recent }, (world, { back }) => {
      const message = fromEnd(standing(world.journal.messages), back);
      if (message) void forgetFromOutside(world, message.author);
    }),
    command(1.5, "reset"),
    command(1.5, "undo"),
    command(0.5, "history", { export: "on" }),
    action(1.5, { back: recent }, (world, { back }) => {
      const inServers = standing(world.journal.messages).filter(({ channel }) => !isDirect(channel));
      const message = fromEnd(
        inServers.filter(({ author }) => author.rank === "member"),
        back,
      );
      const manager = message?.channel.people.find(({ rank }) => rank === "manager");
      if (message && manager) world.command(manager, message.channel, "block", { member: message.author.id });
    }),
    action(1.5, { back: recent }, (world, { back }) => {
      const block = fromEnd(
        world.journal.commands.filter(({ name }) => name === "block"),
        back,
      );
      if (block && !world.isDeleted(block.channel))
        world.command(block.author, block.channel, "unblock", block.options);
    }),
  ],
};
