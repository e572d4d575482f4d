import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { MESSAGE_LENGTH } from "../../../src/platforms/qq/outgoing.js";

it.each([
  ["qq.md", [/unverified bot serves only its administrator.*groups that they own/, /empty.*admits every/]],
  ["qq.zh-CN.md", [/未认证的机器人只能.*管理员.*群主/, /留空.*任何/]],
])("%s says whom a bot may serve, how it is added, and what a group can set", (name, rules) => {
  const page = readFileSync(new URL(`../../../docs/${name}`, import.meta.url), "utf8");
  for (const rule of rules) expect(page).toMatch(rule);
  const scopes = ["仅获取@机器人的消息", "获取@机器人的最近10条消息", "获取群内全部消息"];
  for (const words of [
    "联系人 → 机器人 → 添加到群聊",
    " 500 ",
    MESSAGE_LENGTH.toLocaleString("en"),
    ...scopes,
  ])
    expect(page).toContain(words);
});
