import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DesksTable } from "../../../src/features/helpdesk/desks-table.js";
import { ModelError } from "../../../src/models/model.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { BOB, GENERAL, MANAGER, MEI } from "../../support/bot.js";
import { DATABASES } from "../../support/postgres.js";
import { gate, type Line } from "../../support/scripted-model.js";
import { isTranslation, LOCKERS, PRIVATE, post, SAM, startDesk } from "./harness.js";

type Desk = Awaited<ReturnType<typeof startDesk>>;

const ASK: Line = { calls: [["ask_staff", { question: "Can a refund go to another card?" }]] };
const member = (number: number) => ({ id: `m${number}`, name: `Member ${number}`, roles: [] });

function press(bot: Desk, label: string, more = {}) {
  const button = bot.platform.posted
    .flatMap(({ buttons = [] }) => buttons)
    .findLast((one) => one.label.includes(label));
  return bot.command(button?.command ?? "", button?.options, { pressed: true, ...more });
}

async function storedText(bot: Desk) {
  const tables = ["help_questions", "help_posts", "help_votes", "help_askers", "taught_answers"];
  return JSON.stringify(
    await Promise.all(tables.map((table) => bot.store.database.db.selectFrom(table).selectAll().execute())),
  );
}

describe.each(DATABASES.filter(({ skip }) => !skip))("on $name", ({ fresh }) => {
  it("pings staff once, shows them the question in their language, and translates their reply", async () => {
    const bot = await startDesk({ settings: { ...(await fresh()) } });
    const place = post("52");
    bot.model.script("[unknown] 文档里没有写。", "Can I get a refund?", "可以，三天到账。");
    const asked = await bot.remark("可以退款吗？", { place, opensPost: true });
    expect((await press(bot, "找人工", { place, member: BOB })).text).toContain("Only the member who asked");
    await Promise.all([press(bot, "找人工", { place }), press(bot, "找人工", { place })]);
    await bot.idle();
    expect(bot.pings()).toMatchObject([
      {
        pingStaff: { role: "staff" },
        replyTo: asked.id,
        text: expect.stringContaining("> Can I get a refund?"),
      },
    ]);
    expect((await bot.asStaff("questions")).text).toMatch(/1×.*Can I get a refund\?\n.*1 open/);

    await bot.remark("还在吗？", { place, sentAt: asked.sentAt + 5 });
    const reply = await bot.remark("Yes, it takes three days.", {
      place,
      member: SAM,
      sentAt: asked.sentAt + 9,
    });
    expect(bot.texts(place).at(-1)).toBe("🌐 **Sam**（译文）：\n可以，三天到账。");
    expect((await bot.asStaff("questions")).text).toMatch(/0 of 1 questions.*No question needs you/s);

    const translation = bot.platform.posted.at(-1);
    await bot.remark("谢谢你的回答", {
      place,
      addressed: true,
      isAddressedByReply: true,
      repliesTo: { id: translation?.id ?? "", authorId: "bot" },
    });
    await bot.host.deleted(place, [reply.id]);
    await bot.idle();
    expect(translation?.isDeleted).toBe(true);
    await bot.command("forget");
    expect(await storedText(bot)).not.toMatch(/退款|refund|Mei/);
  });

  it("counts one vote a member, groups like questions, and says how many were settled", async () => {
    const bot = await startDesk({ settings: { ...(await fresh()) } });
    const ask = (number: number, text: string, answer: string) => {
      bot.model.script(answer);
      return bot.ask(text, { member: member(number) });
    };
    await ask(1, "Is there a gym?", "No idea.");
    await ask(2, "How do I get a refund?", "[unknown] Not covered; lockers are in [1].");
    await ask(3, "how to get refunds", "I do not know.");
    await ask(4, "locker price", "Five yuan [1].");
    await press(bot, "👎");
    await press(bot, "👍");
    await ask(5, "locker size", "Large [1].");
    for (const voter of [MEI, MEI, BOB]) await press(bot, "👍", { member: voter });
    for (const voter of [MEI, member(5)]) await bot.command("feedback", { vote: "down" }, { member: voter });

    expect((await bot.command("questions")).text).toContain("Only a help desk's staff");
    const { text, buttons } = await bot.asStaff("questions");
    expect(text).toMatch(
      /1 of 5 questions \(20%\).*0 open · 3 unanswered · 1 rated 👎\n\n- \*\*2×\*\* how to get refunds/s,
    );
    expect(text).toMatch(/locker size\n.*1 rated 👎/);
    expect(text).not.toContain("locker price");
    const closed = await bot.asStaff("questions", buttons[0]?.options);
    expect([closed.text.includes("Closed 2 questions"), closed.text.includes("refund")]).toEqual([
      true,
      false,
    ]);
  });
});

it("passes on the model's own wording, and takes a reply to its call or its answer for the asker's", async () => {
  const bot = await startDesk();
  bot.model.script(ASK, "我请工作人员来看看。", "可以。", "不收手续费。");
  await bot.ask("退款能退到别的卡吗？");
  await bot.idle();
  const [answer, call] = bot.platform.posted;
  expect(answer?.text).toBe("我请工作人员来看看。\n\n🙋 已把你的问题转给工作人员，他们会在这里回复。");
  expect(call?.text).toContain("> Can a refund go to another card?");

  await bot.remark("nice weather", { member: BOB });
  await bot.remark("It is, and I am going out", { member: SAM });
  expect(bot.platform.posted).toHaveLength(2);
  for (const to of [call, answer])
    await bot.remark("Yes, you can do that.", {
      member: SAM,
      addressed: true,
      isAddressedByReply: true,
      repliesTo: { id: to?.id ?? "", authorId: "bot" },
    });
  expect(bot.model.requests.slice(2).map(isTranslation)).toEqual([true, true]);
});

it.each([true, false])(
  "shows what the model said beside its call if it adds nothing, when addressed: %s",
  async (addressed) => {
    const bot = await startDesk();
    const place = post("52");
    bot.model.script("Five yuan [1].", { ...ASK, text: "[unknown] Not covered." });
    bot.model.respondWith("");
    await bot.remark("locker?", { place, opensPost: true });
    await bot.remark("And a refund?", { place, addressed });
    expect(bot.texts(place)[1]).toMatch(/^Not covered.\s+🙋 I have passed[^⚠]*$/);
  },
);

it("takes a reply to its call after /retry, and no mention of a longer name", async () => {
  const bot = await startDesk();
  bot.model.script(ASK, "请稍等。", ASK, "请稍等。", "可以。");
  await bot.ask("退款能退到别的卡吗？");
  await bot.idle();
  await bot.command("retry");
  await bot.idle();
  const toBob = { id: "x", authorId: BOB.id };
  await bot.remark(`Are you there, @${MEI.name}ling?`, { member: SAM, repliesTo: toBob });
  expect(bot.model.requests).toHaveLength(4);
  const repliesTo = { id: bot.pings()[0]?.id ?? "", authorId: "bot" };
  await bot.remark("Yes, you can.", { member: SAM, addressed: true, isAddressedByReply: true, repliesTo });
  expect(bot.texts().at(-1)).toContain("可以。");
});

it("where replies bring a mention along, takes one for meant only on the asker's own message", async () => {
  const bot = await startDesk();
  bot.platform.limits = { ...bot.platform.limits, repliesMention: true };
  bot.model.script(ASK, "请稍等。", "可以。", "No idea.");
  const asked = await bot.remark("退款能退到别的卡吗？", { addressed: true });
  for (const id of [bot.pings()[0]?.id ?? "", asked.id])
    await bot.remark("Yes, you can.", {
      member: SAM,
      addressed: true,
      repliesTo: { id, authorId: undefined },
    });
  expect(bot.model.requests.slice(2).map(isTranslation)).toEqual([true, false]);
});

it("keeps the ping of a call that is held for the chat's next message over a restart", async () => {
  const first = await startDesk();
  const [{ platform }, held] = [first, gate()];
  platform.limits = { ...platform.limits, repeatsSends: true };
  platform.beforeWrite = (_place, { pingStaff }) => {
    if (!pingStaff) return;
    held.open();
    throw new DeliveryError("needs_trigger");
  };
  first.model.script(ASK, "Wait.");
  await first.ask("refund?");
  await held;
  await expect.poll(() => storedText(first)).toContain('"tried_at":null');
  platform.beforeWrite = () => {};
  const bot = await first.restart();
  await bot.idle();
  expect(bot.pings()).toHaveLength(1);
});

it("stops listing a desk's questions to those who can no longer see it", async () => {
  const bot = await startDesk();
  bot.model.script("No idea.");
  await bot.ask("What is my salary?");
  bot.platform.sights.set(`${GENERAL.channel} ${SAM.id}`, "none");
  expect((await bot.asStaff("questions", {}, { place: post("52") })).text).not.toContain("salary");
});

it.each([
  ["the budget is spent", { USER_DAILY_USD: "0.0001" }, "每日"],
  ["the model is down", {}, "API"],
])("reaches a person when %s", async (_, settings, notice) => {
  const bot = await startDesk({ settings });
  bot.model.respondWith({ error: new ModelError("bad_key") });
  await bot.ask("locker 多少钱一个？");
  await bot.idle();
  expect(bot.texts()[0]).toMatch(new RegExp(`(${notice}|额度).*已把你的问题转给工作人员.*${LOCKERS}`, "s"));
  expect(bot.pings()).toMatchObject([{ text: expect.stringContaining("> locker 多少钱一个？") }]);
});

it("limits the pings of a member and of a conversation, also across /forget, and still lists each question", async () => {
  const bot = await startDesk();
  bot.model.respondWith(({ results }) => (results.length > 0 ? "Wait." : ASK));
  await bot.ask("one");
  expect(await bot.ask("two")).toContain("already been called");
  for (let count = 0; count < 6; count++) await bot.ask("help", { member: member(count) });
  await bot.idle();
  expect(bot.pings()).toHaveLength(5);
  expect((await bot.asStaff("questions")).text).toContain("8 open");

  await bot.command("forget");
  for (let count = 0; count < 6; count++)
    await bot.ask("help", { place: post(`7${count}`), opensPost: true });
  await bot.idle();
  expect(bot.pings()).toHaveLength(9);
});

it.each([false, true])(
  "pings once through a restart in mid-send, where a platform repeats sends: %s",
  async (repeatsSends) => {
    // The clock is fast until the restart.
    let ahead = 300_000;
    const first = await startDesk({ now: () => Date.now() + ahead });
    const { platform } = first;
    platform.limits = { ...platform.limits, repeatsSends };
    const [sent, tries] = [gate(), [] as unknown[]];
    platform.beforeWrite = (_place, { text, pingStaff }) =>
      text.includes("needs a person") && tries.push(pingStaff);
    platform.afterSend = () => {
      if (tries.length !== 1) return;
      sent.open();
      return new Promise(() => {});
    };
    first.model.script(ASK, "Wait.");
    await first.ask("refund?");
    await sent;
    ahead = 0;
    const bot = await first.restart();
    await bot.idle();
    expect(tries).toEqual([{ role: "staff" }, repeatsSends ? undefined : { role: "staff" }]);
    expect(bot.pings()).toHaveLength(1);
  },
);

it.each(["forgets", "is blocked", "deletes the question"])(
  "sends no call for a member who %s first",
  async (how) => {
    const bot = await startDesk();
    bot.platform.beforeWrite = (_place, { pingStaff }) => {
      if (pingStaff) throw new DeliveryError("unavailable");
    };
    bot.model.script(ASK, "Wait.");
    const { id } = await bot.say("refund?");
    await bot.settled();
    if (how === "forgets") await bot.command("forget");
    else if (how === "is blocked")
      await bot.command("block", { member: MEI.id }, { member: BOB, may: MANAGER });
    else await bot.host.deleted(GENERAL, [id]);
    bot.platform.beforeWrite = () => {};
    await bot.idle();
    expect(bot.pings()).toEqual([]);
    expect((await bot.asStaff("questions")).text).not.toContain("refund");
  },
);

it("lists a private desk's questions only to those who can see it, and drops them with retention", async () => {
  let days = 0;
  const bot = await startDesk({
    now: () => Date.now() + days * 86_400_000,
    settings: { RETENTION_DAYS: "7" },
  });
  await bot.command("helpdesk", {}, { may: MANAGER, place: PRIVATE });
  bot.model.script("No idea.");
  await bot.ask("What is my salary?", { place: PRIVATE });
  expect((await bot.asStaff("questions")).text).toContain("salary");
  bot.platform.sights.set(`${PRIVATE.channel} ${SAM.id}`, "none");
  expect((await bot.asStaff("questions")).text).toBe("No question needs you just now.");
  days = 8;
  await bot.tidy();
  expect(await storedText(bot)).toBe("[[],[],[],[],[]]");
});

describe("words after /staff", () => {
  const staff = (bot: Desk, message: string, more = {}) => bot.command("staff", { message }, more);

  it("reach the staff with the question, once, and go with /forget", async () => {
    const bot = await startDesk();
    bot.model.script("Five yuan [1].");
    await bot.ask("How much is a locker?");
    expect((await staff(bot, "x".repeat(501))).text).toContain("500 characters");
    for (const _ of [1, 2]) await staff(bot, "I need it for a year");
    await bot.idle();
    expect(bot.pings()).toHaveLength(1);
    expect(bot.pings()[0]?.text).toMatch(/How much is a locker\?\W+I need it for a year\W*$/);
    await bot.command("forget");
    expect(await storedText(bot)).not.toContain("for a year");
  });

  it("are the question if none was asked", async () => {
    const bot = await startDesk();
    bot.model.script("[unknown] The documents do not say.");
    expect((await staff(bot, "My card was charged twice")).text).toContain("passed your question");
    await bot.idle();
    expect(bot.pings()).toMatchObject([{ text: expect.stringContaining("My card was charged twice") }]);
  });
});

it("looks a message's sender up once", async () => {
  const bot = await startDesk();
  const lookUps = [vi.spyOn(bot.platform, "isModerator"), vi.spyOn(DesksTable.prototype, "askerIn")];
  onTestFinished(() => void vi.restoreAllMocks());
  await bot.remark("nice weather today");
  for (const lookUp of lookUps) expect(lookUp).toHaveBeenCalledOnce();
});
