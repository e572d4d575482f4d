// Managers lower their members' budget and switch a tool off.

import fc from "fast-check";
import { action, type Part, pick, type Violation } from "../../simulation/part.js";
import { DAY, SECOND } from "../../simulation/world/clock.js";
import { GENERAL, GROUP, managerOf } from "../../simulation/world/community.js";
import { type Command, inForm, type Message } from "../../simulation/world/journal.js";
import { toolRequest } from "../../simulation/world/model.js";
import type { World } from "../../simulation/world/world.js";

const CHANGES: Record<string, string>[] = [
  { member_budget: "0.12" },
  { member_budget: "0.12", tools_off: "remember" },
  { tools_off: "remember" },
  { clear: "member_budget" },
  { clear: "tools_off" },
];

/** The command whose setting certainly held for a message, from its writing until a later moment. */
function inForce(
  { journal }: World,
  option: string,
  { channel, at }: Message,
  until: number,
): Command | undefined {
  const commands = journal.commands.filter(
    (one) => one.name === "server" && one.channel.place.server === channel.place.server,
  );
  const mayClear = (set: Command) => (one: Command) =>
    one.options.clear === option && one.at < until && (one.endedAt ?? Infinity) > set.at;
  return commands.find(
    (one) =>
      one.options[option] &&
      one.reply?.text.startsWith("✓") &&
      one.reply.at < at - SECOND &&
      !commands.some(mayClear(one)),
  );
}

function* checkBudgets(world: World): Generator<Violation> {
  const { journal } = world;
  const spent = new Map<string, number>();
  for (const { at, wallTime, asked, dollars } of journal.modelCalls) {
    const message = asked[0] && journal.sourceOf(asked[0]).message;
    const cap = message && inForce(world, "member_budget", message, at)?.options.member_budget;
    if (!message || !cap) continue;
    const key = `${message.author.name} on day ${Math.floor(wallTime / DAY)}`;
    const total = (spent.get(key) ?? 0) + dollars;
    spent.set(key, total);
    if (total > Number(cap))
      yield { kind: "a server's member_budget was passed", detail: `$${total} by ${key}` };
  }
}

export const server: Part = {
  actions: [
    {
      ...action(
        0.7,
        {
          channel: fc.constantFrom(GENERAL, GROUP),
          options: fc.constantFrom(...CHANGES),
          questions: fc.nat(4),
        },
        async (world, { channel, options, questions }) => {
          world.command(managerOf(channel), channel, "server", options);
          for (let asked = 0; asked < questions; asked++) {
            await world.pass(4 * SECOND);
            world.write(pick(channel.people, 0), channel, {
              isQuestion: true,
              text: toolRequest("remember", { fact: "$" }),
            });
          }
        },
      ),
      opens: 0.1,
    },
  ],
  *check({ world, tablesWith }) {
    yield* checkBudgets(world);
    for (const message of world.journal.messages) {
      const fact = inForm("arg", message.versions[0].marker);
      if (inForce(world, "tools_off", message, Infinity) && tablesWith(fact).includes("facts"))
        yield { kind: "a tool that is off was run", detail: message.id };
    }
  },
};
