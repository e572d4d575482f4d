import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { CommandSpec } from "../../../src/platforms/command.js";
import { parseCommandLine } from "../../../src/platforms/command-line.js";
import { HEARING_ALL, SCOPES } from "../../support/feishu/server.js";
import { connected, started } from "./harness.js";

const buttons = [{ label: "Next", command: "history", options: { page: "2" } }];
const ALL = { manageMessages: true, manageServer: true };
const NONE = { manageMessages: false, manageServer: false };

describe("a typed command", () => {
  it("runs once, with the rights of a group's owner and managers", async () => {
    const { feishu, invoked, received } = await connected();
    const manager = feishu.addUser("Manager");
    feishu.group.managers.push(manager);
    const first = feishu.ask("/reset");
    feishu.ask("/reset", { from: feishu.owner });
    feishu.say("/reset @_user_1", { chat: feishu.group, from: manager, mentions: [feishu.bot] });
    await feishu.caughtUp();
    feishu.say("/unknown");
    await feishu.repeat(first);
    await feishu.caughtUp();
    expect(invoked).toMatchObject([
      { id: first.id, command: "reset", may: NONE, names: { server: "Club" } },
      { may: ALL },
      { may: ALL, target: undefined },
      { command: "unknown", may: ALL },
    ]);
    expect([received, feishu.count("group")]).toEqual([[], 1]);
  });

  it("needs no mention if it is the bot's own and names no other bot", async () => {
    const { feishu, invoked, received } = await connected({ scopes: HEARING_ALL });
    const chat = feishu.group;
    for (const text of ["/help", "/deploy"]) feishu.say(text, { chat });
    feishu.say("/reset @_user_1", { chat, mentions: [{ id: "ou_bot2", name: "Other" }] });
    await feishu.caughtUp();
    expect(invoked).toMatchObject([{ command: "help" }]);
    expect(received).toMatchObject([{ addressed: false }, { addressed: false }]);
  });

  it("acts on the quoted message, or else on its own text", async () => {
    const { feishu, invoked } = await connected({ scopes: HEARING_ALL });
    feishu.ask("/translate", { parent: feishu.say("今晚见", { chat: feishu.group, from: feishu.owner }) });
    feishu.ask("/translate hello @_user_2", { mentions: [feishu.owner] });
    await feishu.caughtUp();
    expect(invoked.map(({ target }) => target)).toMatchObject([
      { author: "Owner", text: "今晚见" },
      { author: "Mei", text: "hello @Owner" },
    ]);
  });

  it("never acts on the mark of a quote that could not be read", async () => {
    const { feishu, invoked } = await connected();
    const parent = feishu.say("今晚见", { chat: feishu.group });
    for (const line of ["/translate hello", "/translate"]) feishu.ask(line, { parent });
    await feishu.caughtUp();
    expect(invoked.map(({ target }) => target?.text)).toEqual(["hello", undefined]);
  });

  it("in Chinese may run into its text", async () => {
    const { feishu, host, invoked } = await connected();
    const typedAs = { "zh-CN": "翻译", "zh-TW": "翻譯" };
    const commands = host.commands
      .filter(({ messageMenu }) => messageMenu)
      .map((spec) => ({ ...spec, typedAs }));
    Object.assign(host, { commands, parse: (line: string) => parseCommandLine(line, commands) });
    feishu.ask("／翻譯：今晚 見");
    await feishu.caughtUp();
    expect(invoked).toMatchObject([{ command: "translate", typedIn: "zh-TW", target: { text: "今晚 見" } }]);
  });

  it("names the member who is mentioned, or else the one replied to, whose message need not be fetched", async () => {
    const { feishu, host, invoked } = await connected();
    const [help = expect.unreachable()] = host.commands;
    const { description } = help;
    const options = [
      { name: "member", description, namesMember: true },
      { name: "for", description },
    ];
    const commands: CommandSpec[] = [{ ...help, name: "block", options }];
    Object.assign(host, {
      commands,
      parse: (line: string, to?: string) => parseCommandLine(line, commands, to),
    });
    const [troll, parent] = [feishu.addUser("Big Troll"), feishu.ask("spam")];
    feishu.ask("/block @_user_2 2h", { mentions: [troll], parent });
    feishu.ask("/block 2h", { parent });
    await feishu.caughtUp();
    expect(invoked).toMatchObject([
      { options: { member: troll.id, for: "2h" }, named: troll },
      { options: { member: feishu.user.id, for: "2h" }, named: feishu.user },
    ]);
  });
});

describe("a press", () => {
  it("gets a short reply as a toast, and its card is changed only afterwards", async () => {
    const { feishu, platform, place, host } = await connected();
    const id = await platform.send(place, { text: "?", buttons }, { key: "a" });
    const shown: unknown[] = [];
    let edited: Promise<void> | undefined;
    host.respond = async (_, source) => {
      edited = platform.edit?.(place, id, { text: "Done" });
      await platform.send(place, { text: "meanwhile" }, { key: "b" });
      shown.push(source?.toast?.("长".repeat(500)), source?.toast?.("**Approved** `a_b` \\<at id=all>"));
    };
    expect(await feishu.press(feishu.botMessages()[0], "Next")).toBe("Approved a_b ＜at id=all>");
    await edited;
    expect([shown, (await feishu.botSays(/Done/)).buttons]).toEqual([[false, true], []]);
  });

  it("in a direct chat acts on the group after a restart, for those still in it", async () => {
    const { feishu, platform, place, direct } = await connected();
    await platform.send(direct, { text: "Page 1", buttons, actsOn: place }, { key: "a" });
    await platform.stop();
    const [card] = feishu.botMessages();
    const second = await started(feishu);
    await feishu.press(card, "Next");
    expect(second.invoked).toMatchObject([
      { command: "history", options: { page: "2" }, place, may: NONE, pressed: true },
    ]);
    expect(second.sources).toMatchObject([{ place: direct, messageId: card?.id }]);
    await second.platform.stop();
    feishu.group.members.pop();
    const third = await started(feishu);
    expect(await feishu.press(card, "Next")).toContain("can't find you");
    expect(third.invoked).toEqual([]);
  });

  it("does nothing on a copy of the card, and says when it could not be stored", async () => {
    const { feishu, platform, place, host, invoked } = await connected();
    await platform.send(place, { text: "?", buttons }, { key: "a" });
    const [card] = feishu.botMessages();
    expect(await feishu.press(card, "Next", feishu.user, feishu.addGroup())).toContain("doesn't work here");
    expect((await feishu.gateway.push("card.action.trigger", {})).toast?.i18n?.zh_cn).toContain("不能用");
    expect(invoked).toEqual([]);
    host.respond = () => Promise.reject(new Error("disk full"));
    expect(await feishu.press(card, "Next")).toContain("press the button again");
  });
});

describe("a group's members", () => {
  it("are searched up to the thousandth, and no longer once the bot has left", async () => {
    const { feishu, platform, place } = await connected();
    const { group, owner, user } = feishu;
    group.members.push(...Array.from({ length: 1200 }, (_, index) => ({ id: `ou_${index}`, name: "n" })));
    const left = Object.assign(feishu.addGroup(), { closedWith: 230002 });
    const asked = [
      [group, "ou_150"],
      [group, "ou_1100"],
      [feishu.addGroup(), "ou_1"],
      [left, user.id],
    ] as const;
    const found = await Promise.all(asked.map(([chat, id]) => platform.isMember?.(chat.id, id)));
    expect([found, feishu.count("members")]).toEqual([[true, undefined, false, undefined], 12]);
    expect([
      await platform.isModerator?.(place, owner.id),
      await platform.isModerator?.(place, user.id),
    ]).toEqual([true, false]);
    feishu.fail({ status: 502 });
    await expect(platform.isMember?.(feishu.addGroup().id, owner.id)).rejects.toThrow();
  });

  it("are listed once however many strangers ask, and again for a newcomer or a member", async () => {
    const { feishu, platform } = await connected();
    const { group, user } = feishu;
    const newcomer = feishu.addUser("Newcomer");
    const later = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
    onTestFinished(() => void vi.useRealTimers());
    for (let stranger = 0; stranger < 20; stranger++) {
      expect(await platform.isMember?.(group.id, `ou_stranger${stranger}`)).toBe(false);
      later(2);
    }
    expect(feishu.count("members")).toBe(1);

    group.members.push(newcomer);
    feishu.ask("hello", { from: newcomer });
    await feishu.caughtUp();
    expect(await platform.isMember?.(group.id, newcomer.id)).toBe(true);

    group.members.splice(group.members.indexOf(user), 1);
    later(2);
    expect(await platform.isMember?.(group.id, user.id)).toBe(false);
  });

  it("without the permission are those who have just written, and none has rights", async () => {
    const { feishu, platform, place, invoked } = await connected({ scopes: SCOPES.slice(0, 4) });
    const { group, owner, user } = feishu;
    feishu.ask("/reset", { from: owner });
    await feishu.caughtUp();
    expect(invoked).toMatchObject([{ may: NONE }]);
    expect([
      await platform.isMember?.(group.id, owner.id),
      await platform.isMember?.(group.id, user.id),
    ]).toEqual([true, undefined]);
    await expect(platform.isModerator?.(place, owner.id)).rejects.toThrow();
  });
});
