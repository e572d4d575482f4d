import { expect, onTestFinished, test, vi } from "vitest";
import { HEARING_ALL } from "../../support/feishu/server.js";
import { readAll } from "../discord/harness.js";
import { RICH_COMMANDS } from "../recording-host.js";
import { connected } from "./harness.js";

async function withCommands() {
  const bot = await connected({ scopes: HEARING_ALL });
  Object.assign(bot.host, { commands: RICH_COMMANDS });
  return { ...bot, chat: bot.feishu.group };
}

test("a command takes the file of its post or of the quoted message, and a link's address", async () => {
  const { feishu, platform, chat, invoked } = await withCommands();
  const file = { file_key: feishu.upload("file", "# FAQ"), file_name: "faq.md" };
  const words = (text: string) => ({ tag: "text", text });
  feishu.say({ content: [[words("/knowledge here")]], files: [file] }, { chat, type: "post" });
  feishu.ask("/knowledge", { parent: feishu.say(file, { chat, type: "file" }) });
  const link = { tag: "a", text: "The guide", href: "https://x.io/a_b" };
  feishu.say({ content: [[words("/knowledge add "), link, words(" here")]] }, { chat, type: "post" });
  await feishu.caughtUp();
  const files = [{ name: "faq.md" }];
  expect(invoked).toMatchObject([
    { files, options: { here: "on" } },
    { files },
    { options: { add: link.href, here: "on" } },
  ]);
  expect(await readAll(await platform.download(invoked[1].files[0], AbortSignal.timeout(5000)))).toBe(
    "# FAQ",
  );
});

test("a reply gives its target, and what that replies to", async () => {
  const { feishu, platform, place, chat, invoked } = await withCommands();
  const id = await platform.send(place, { text: "Answer" }, { key: "a" });
  feishu.ask("/feedback up", { parent: feishu.botMessages()[0] });
  feishu.ask("/teach", { parent: feishu.say("Here.", { chat, parent: feishu.say("Where?", { chat }) }) });
  feishu.ask("/teach Where?");
  await feishu.caughtUp();
  expect(invoked).toMatchObject([
    { target: { id, isOwn: true } },
    { target: { text: "Here." }, targetRepliesTo: { text: "Where?", authorId: feishu.user.id } },
    { target: undefined, options: { question: "Where?" } },
  ]);
});

test("moderators cost one call an hour, and are pinged", async () => {
  const { feishu, platform, place, chat } = await withCommands();
  chat.managers.push(feishu.addUser("Manager"));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  onTestFinished(() => void vi.useRealTimers());
  const members = await platform.moderatorsOf(place);
  expect(members).toMatchObject(chat.managers);
  vi.setSystemTime(Date.now() + 50 * 60_000);
  expect([await platform.isModerator(place, feishu.owner.id), feishu.count("group")]).toEqual([true, 1]);
  await platform.send(place, { text: "<at id=all></at>", pingStaff: { members } }, { key: "a" });
  expect(feishu.botMessages()).toMatchObject([{ pings: members.map(({ id }) => id) }]);
});
