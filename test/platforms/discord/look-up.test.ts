import { expect, test } from "vitest";
import { connected, placeIn } from "./harness.js";

test("catching up looks up only the authors who are wanted, and finds what a thread lies in", async () => {
  const { discord, platform } = await connected({ messageContent: true });
  const [thread, since] = [discord.addThread(undefined, { archived: true }), Date.now() - 60_000];
  for (let n = 0; n < 50; n++)
    discord.say("chatter", { channel: thread, user: discord.addUser(`u${n}`), silent: true });
  discord.ask("missed", { channel: thread, silent: true });
  expect(
    await platform.messagesSince?.(placeIn(thread), since, async ({ addressed }) => addressed),
  ).toMatchObject([{ text: "missed", backlog: true, place: { parents: [discord.channel.id] } }]);
  expect(discord.requests.filter(({ route }) => route.includes("/members/"))).toHaveLength(1);
});

test("a look-up tells what is gone from what is not known", async () => {
  const { discord, platform, place } = await connected();
  const [role, thread] = [discord.addRole("muted"), discord.addThread(undefined, { archived: true })];
  const member = { id: discord.user.id, name: "Alice", roles: [] };
  const lookUp = () => [platform.rolesOf?.(place, member), platform.parentsOf?.(placeIn(thread))];
  discord.setMember(discord.user, { roles: [role] });
  expect(await Promise.all(lookUp())).toEqual([[role.id], [discord.channel.id]]);

  const mend = discord.fail({ match: /^GET/, status: 502, times: 99 });
  expect(await Promise.allSettled(lookUp())).toMatchObject([{ status: "rejected" }, { status: "rejected" }]);
  mend();
  discord.setMember(discord.user, { left: true });
  discord.deleteChannel(thread);
  expect(await Promise.all(lookUp())).toEqual([undefined, undefined]);
});

test("a message says when its thread could not be looked up, and when it was replayed", async () => {
  const { discord, received } = await connected();
  discord.fail({ match: /^GET \/channels/, status: 502, times: 2 });
  discord.ask("live", { channel: discord.addThread(undefined, { archived: true }) });
  await discord.waitFor(() => received.length === 1);
  discord.disconnect();
  discord.ask("replayed");
  await discord.waitFor(() => received.length === 2);
  expect(received).toMatchObject([
    { parentsUnknown: true, backlog: false },
    { parentsUnknown: false, backlog: true },
  ]);
});

test("a part is never taken for another answer's, before it or after", async () => {
  const { discord, platform, place } = await connected();
  const maybeSentSince = Date.now() - 70_000;
  const [one, two] = [discord.say("one"), discord.say("two")];
  const send = (key: string, otherIds: string[], replyTo?: string) =>
    platform.send(place, { text: "same", replyTo }, { key, maybeSentSince, otherIds });
  const a0 = await send("a0", [], one.id);
  const a1 = await send("a1", [a0]);
  const b0 = await send("b0", [], two.id);
  const b1 = await send("b1", [b0]);
  await send("b2", [b0, b1]);
  await send("a2", [a0, a1]);
  expect(discord.botMessages()).toHaveLength(6);
  expect(await send("a1, its nonce forgotten", [a0])).toBe(a1);
});
