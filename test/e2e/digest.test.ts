import { expect, test } from "vitest";
import { server as feishuServer } from "../platforms/feishu/harness.js";
import { server as qqServer } from "../platforms/qq/harness.js";
import { server as telegramServer } from "../platforms/telegram/harness.js";
import { HEARING_ALL } from "../support/feishu/world.js";
import { freshDatabase, NO_POSTGRES } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

test("the built program keeps three platforms' messages for their digests, through a kill", async () => {
  const [telegram, feishu, qq, { claude, start }] = [
    await telegramServer({ privacyMode: false }),
    await feishuServer({ scopes: HEARING_ALL }),
    await qqServer(),
    await setStage(),
  ];
  qq.group.hearsAll = true;
  const settings = {
    ...telegram.env,
    ...feishu.env,
    ...qq.env,
    DISCORD_TOKEN: undefined,
    ALLOWED_GUILDS: "telegram:*,feishu:*,qq:*",
    DATABASE_URL: NO_POSTGRES ? undefined : await freshDatabase(),
  };
  claude.respondWith(({ lastUserText }) => `- ${/周六\S+/.exec(lastUserText)?.[0]} [1]`);
  const first = await start(settings);
  await expect
    .poll(() => first.logs().filter(({ msg }) => msg === "ready"), { timeout: 20_000 })
    .toHaveLength(3);

  qq.say("大家好", { chat: qq.group });
  qq.ask("/摘要 重复:每天", { from: qq.owner });
  await qq.botSays(/我会在这里发布/);
  qq.say("周六爬山", { chat: qq.group });
  qq.ask("/摘要 立即", { from: qq.owner });
  await qq.botSays(/1 条消息\s+.*周六爬山\s+这里的消息我会保存/);

  await feishu.answerTo(feishu.ask("/摘要 語言:繁體", { from: feishu.owner }));
  feishu.say("周六打球", { chat: feishu.group });
  feishu.ask("/摘要 立即", { from: feishu.owner });
  await feishu.botSays(/1 則訊息\s+.*周六打球/, feishu.group);

  const manager = { from: telegram.owner, chat: telegram.group };
  await telegram.answerTo(telegram.say("/digest repeat:every Monday languages:both", manager));
  telegram.say("周六聚餐", { chat: telegram.group });
  claude.script("- Dinner on 周六聚餐 [1]", { hold: gate() });
  telegram.say("/digest now", manager);
  await expect.poll(() => claude.requests, { timeout: 10_000 }).toHaveLength(4);
  await first.kill();
  await start(settings);
  await telegram.botSays(/1 条消息\s+.*周六聚餐 1/, telegram.group);
  const texts = telegram.botMessages(telegram.group).map(({ text }) => text);
  expect([texts.filter((text) => text.includes("Dinner")).length, claude.requests.length]).toEqual([1, 5]);
}, 60_000);
