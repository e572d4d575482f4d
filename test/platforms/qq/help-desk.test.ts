import { expect, test } from "vitest";
import { readAll } from "../discord/harness.js";
import { RICH_COMMANDS } from "../recording-host.js";
import { connected } from "./harness.js";

test("a command takes its own or the quoted file, and a quote as its target", async () => {
  const { qq, platform, host, ran } = await connected();
  Object.assign(host, { commands: RICH_COMMANDS });
  const attached = qq.ask("/knowledge here", { files: [{ name: "faq.md", content: "# FAQ" }] });
  for (const said of [attached, qq.ask("/knowledge", { quote: attached })]) {
    const { files } = await ran(said);
    expect(await readAll(await platform.download(files[0], AbortSignal.timeout(5000)))).toBe("# FAQ");
  }
  expect((await ran(qq.ask("/feedback up", { quote: attached }))).target).toMatchObject({
    id: attached.id,
    isOwn: false,
  });
  expect((await ran(qq.ask("/teach Where?"))).target).toBeUndefined();
});

test("the moderators who have written are known, and are pinged", async () => {
  const { qq, platform, place, heard } = await connected();
  const admin = qq.addUser("Admin", "admin");
  for (const from of [admin, qq.owner]) await heard(qq.ask("hello", { from }));
  const { id } = await heard(qq.ask("help"));
  const members = await platform.moderatorsOf(place);
  const once = { key: "a", reply: { to: id, number: 1 } };
  await platform.send(place, { text: "Help @everyone", replyTo: id, pingStaff: { members } }, once);
  expect(qq.botMessages()).toMatchObject([{ pings: [qq.owner.id, admin.id] }]);

  await heard(qq.ask("hello", { from: { ...admin, role: "member" } }));
  expect(await platform.moderatorsOf(place)).toMatchObject([{ id: qq.owner.id }]);
});
