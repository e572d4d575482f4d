import { expect, test } from "vitest";
import { inspectConfig } from "../../src/config/load.js";

const FEISHU = {
  FEISHU_APP_ID: "cli_a1b2c3d4e5f60718",
  FEISHU_APP_SECRET: "hushHUSH0123456789hushHUSH012345",
};
const QQ = { QQ_APP_ID: "102034567", QQ_APP_SECRET: "hushHUSH9876543210hushHUSH987654" };

const inspect = (variables: Record<string, string>) =>
  inspectConfig({ variables, inFile: Object.keys(variables) }, ["platform"]);

test.each([
  ["FEISHU_APP_ID", "ｃｌｉ＿ａ１b2c3d4e5f60718", FEISHU.FEISHU_APP_ID],
  ["QQ_APP_ID", "１０２０３４５６７", QQ.QQ_APP_ID],
  ["FEISHU_API_URL", "https://open.larksuite.com/", "https://open.larksuite.com"],
  ["FEISHU_API_URL", "https：//open.larksuite.com/open-apis/", "https://open.larksuite.com"],
  ["FEISHU_API_URL", "https://open.feishu.cn/app/cli_1/baseinfo?lang=zh-CN", "https://open.feishu.cn"],
  ["FEISHU_API_URL", "http://app/relay/open-apis/auth/v3/tenant_access_token", "http://app/relay"],
  ["QQ_API_URL", "https://api.sgroup.qq.com/gateway/bot", "https://api.sgroup.qq.com"],
  ["QQ_TOKEN_URL", "https://bots.qq.com/app/getAppAccessToken", "https://bots.qq.com"],
  ["ALLOWED_USERS", "Feishu：ou_7d8a，QQ: 0A1b2C", ["feishu:ou_7d8a", "qq:0A1b2C"]],
])("%s=%s is read", (name, text, value) => {
  expect(inspect({ ...FEISHU, ...QQ, [name]: text })).toMatchObject({
    faults: [],
    warnings: [],
    config: { [name]: value },
  });
});

test.each([
  [{}, /DISCORD_TOKEN is missing.*TELEGRAM_TOKEN.*FEISHU_APP_ID.*QQ_APP_ID/],
  [{ FEISHU_APP_ID: FEISHU.FEISHU_APP_ID }, /^FEISHU_APP_SECRET is missing/],
  [{ ...FEISHU, QQ_APP_SECRET: QQ.QQ_APP_SECRET }, /^QQ_APP_ID is missing/],
  [{ ...FEISHU, FEISHU_APP_ID: "cli_a1b2c3d4e5f6071" }, /^FEISHU_APP_ID .*cli_ and 16 hex digits/],
  [{ FEISHU_APP_ID: FEISHU.FEISHU_APP_SECRET, FEISHU_APP_SECRET: FEISHU.FEISHU_APP_ID }, /swapped/],
  [{ QQ_APP_ID: QQ.QQ_APP_SECRET, QQ_APP_SECRET: QQ.QQ_APP_ID }, /swapped/],
  [{ ...QQ, QQ_APP_SECRET: QQ.QQ_APP_ID }, /^QQ_APP_SECRET holds an app's id/],
  [{ ...QQ, QQ_APP_SECRET: "ｈｕｓｈ" }, /^QQ_APP_SECRET .*non-ASCII/],
  [{ ...QQ, QQ_API_URL: "api.sgroup.qq.com" }, /^QQ_API_URL .*https:/],
  [{ ...FEISHU, OPERATOR_IDS: "ou_7d8a" }, /^OPERATOR_IDS .*feishu: or qq: in front/],
  [{ ...QQ, ROLE_DAILY_USD: "0A1B2C=5" }, /^ROLE_DAILY_USD .*qq:/],
])("%j has one fault, which names its cause and no secret", (variables, cause) => {
  const { faults } = inspect(variables);
  expect(faults).toEqual([expect.stringMatching(cause)]);
  expect(faults.join()).not.toContain("hush");
});

test("half a pair calls for the set-up, and keeps doctor from trying it", () => {
  expect(inspect({ QQ_APP_ID: QQ.QQ_APP_ID })).toMatchObject({
    isIncomplete: true,
    wrong: ["QQ_APP_SECRET"],
  });
});

test.each([
  [{ ...QQ, BLOCKED_USERS: "123456789" }, /^BLOCKED_USERS .*matches nothing on QQ/],
  [{ ...QQ, DISCORD_TOKEN: "a", OPERATOR_IDS: "qq:123456789" }, /^OPERATOR_IDS .*matches nothing on QQ/],
  [{ ...FEISHU, OPERATOR_IDS: "feishu:13800138000" }, /matches nothing on Feishu.*feishu:ou_/],
  [{ ...FEISHU, OPERATOR_IDS: "lark:ou_7d8a" }, /"lark", which matches nobody.*feishu/],
  [{ ...FEISHU, ...QQ, ALLOWED_GUILDS: "feishu:oc_1" }, /every QQ group is shut out.*qq:\*/],
  [{ ...QQ, DISCORD_TOKEN: "a", ALLOWED_ROLES: "123456789012345678" }, /nobody on QQ/],
  [{ LARK_APP_ID: "a" }, /Did you mean FEISHU_APP_ID/],
  [{ FEISHU_SECRET: "a" }, /Did you mean FEISHU_APP_SECRET/],
  [{ QQ_TOKEN: "a" }, /Did you mean QQ_APP_SECRET/],
  [{ QQBOT_APPID: "a" }, /Did you mean QQ_APP_ID/],
  [{ FIESHU_APP_ID: "a" }, /Did you mean FEISHU_APP_ID/],
])("%j gets a warning", (variables, warning) => {
  expect(inspect(variables).warnings).toEqual([expect.stringMatching(warning)]);
});

test("a bare number beside Discord is Discord's", () => {
  expect(inspect({ ...FEISHU, ...QQ, DISCORD_TOKEN: "a", OPERATOR_IDS: "1234" }).warnings).toEqual([]);
});
