import { expect, test } from "vitest";
import { placeAt } from "../../../src/platforms/telegram/places.js";
import { connected } from "./harness.js";

test("a message that Telegram will not parse goes as plain text, and still pings only its member", async () => {
  const { telegram, platform, place } = await connected();
  const description = "Bad Request: can't parse entities";
  telegram.fail({ method: "sendMessage", status: 400, description, times: 1 });
  const ping = { id: "42", name: "<b>@admin" };
  for (const key of ["plain", "html"]) await platform.send(place, { text: "**hi** @bob", ping }, { key });
  expect(telegram.botMessages(telegram.group)).toMatchObject([
    { text: "<b>＠admin\n**hi** ＠bob", pings: ["42"] },
    { text: "<b>＠admin\nhi ＠bob", pings: ["42"] },
  ]);
});

test("a file follows its text once, through retries and edits, and goes when an edit drops it", async () => {
  const { telegram, platform, place } = await connected();
  const shown = () =>
    telegram.botMessages(telegram.group).map(({ text, file }) => file?.content ?? text.length);
  const message = { text: "字".repeat(3000), file: { name: "answer.md", content: "全文" } };
  telegram.fail({ method: "sendDocument", status: 502, times: 1 });
  await expect(platform.send(place, message, { key: "a" })).rejects.toMatchObject({ kind: "unavailable" });
  const id = await platform.send(place, message, { key: "a" });
  await platform.edit(place, id, { ...message, text: "short" });
  expect(shown()).toEqual([5, "全文"]);
  await platform.edit(place, id, { text: "short", file: { name: "b.md", content: "other" } });
  expect(shown()).toEqual([5, "other"]);
  await platform.edit(place, id, { text: "short" });
  expect(shown()).toEqual([5]);
});

test("retry_after holds back the whole group, in order, and no other chat", async () => {
  const { telegram, platform, place } = await connected();
  telegram.dm().open = true;
  telegram.fail({
    method: "sendMessage",
    status: 429,
    retryAfter: 1,
    times: 1,
    when: ({ text }) => text === "1",
  });
  const topic = placeAt(`${place.channel}/${telegram.addTopic()}`);
  const held = [
    platform.send(place, { text: "1" }, { key: "1" }),
    platform.send(topic, { text: "2" }, { key: "2" }),
  ];
  await platform.send(await platform.directPlace(`${telegram.user.id}`), { text: "3" }, { key: "3" });
  expect(telegram.botMessages(telegram.group)).toEqual([]);
  await Promise.all(held);
  expect(telegram.botMessages(telegram.group).map(({ text }) => text)).toEqual(["1", "2"]);
});

test("each refusal has its kind", async () => {
  const { telegram, platform, place } = await connected();
  const kindOf = (sending: Promise<unknown>) => sending.catch((error) => error.kind);
  const send = (channel: string, file?: { name: string; content: string }) =>
    kindOf(platform.send(placeAt(channel), { text: "x", file }, { key: channel }));
  expect(await send(`${telegram.user.id}`)).toBe("unreachable");
  expect(await send(`${place.channel}/99`)).toBe("unreachable");
  expect(await kindOf(platform.directPlace(place.channel))).toBe("unreachable");
  expect(await kindOf(platform.edit(place, `${place.channel}:99`, { text: "x" }))).toBe("message_gone");
  telegram.fail({ method: "sendDocument", status: 400, description: "not enough rights to send documents" });
  expect(await send(place.channel, { name: "a", content: "b" })).toBe("blocked");
});

test("spoilers stay hidden in code, past Telegram's limit on entities, and when the HTML is refused", async () => {
  const { telegram, platform, place } = await connected();
  const visibleIn = async (text: string) => {
    await platform.send(place, { text, ping: { id: "5", name: "Mei" } }, { key: text });
    const { text: shown = "", entities = [] } = telegram.botMessages(telegram.group).at(-1) ?? {};
    const spoilers = entities.filter(({ type }) => type === "spoiler");
    return spoilers.reduce(
      (rest, { offset, length }) => rest.slice(0, offset) + "#".repeat(length) + rest.slice(offset + length),
      shown,
    );
  };
  expect(await visibleIn("**是||管**家 `@rm -rf`||。")).toBe("Mei\n是##########。");
  expect(await visibleIn(`${"**a** ".repeat(120)}||secret||`)).toMatch(/ ######$/);
  expect(await visibleIn("||secret|| a ".repeat(120))).not.toContain("secret");
  telegram.fail({ method: "sendMessage", status: 400, times: 1 });
  expect(await visibleIn("it is ||secret||")).toBe("Mei\nit is ##########");
});

test("a hidden picture or video goes as one that Telegram covers", async () => {
  const { telegram, platform, place } = await connected();
  for (const name of ["SPOILER_photo.jpg", "SPOILER_video.mp4", "photo.jpg"])
    await platform.send(place, { text: "📎", attachment: { name, bytes: Buffer.from("x") } }, { key: name });
  const uploads = telegram.requests.filter(({ params }) => params.document);
  expect(uploads.map(({ method }) => method)).toEqual(["sendPhoto", "sendVideo", "sendDocument"]);
  expect(telegram.botMessages(telegram.group).map(({ extra }) => extra?.has_media_spoiler)).toEqual([
    true,
    true,
    undefined,
  ]);
});
