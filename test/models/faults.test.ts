import { describe, expect, test } from "vitest";
import type { ModelError } from "../../src/models/model.js";
import { choice, sse } from "../support/relay-server.js";
import { claude, gpt, relay, user } from "./harness.js";

const error = (message: string, code?: string | number, type?: string) => ({
  error: { message, code, type },
});
const gemini = (code: number, status: string, message: string) => [{ error: { code, status, message } }];
const minimax = (status_code: number, status_msg: string) => ({ base_resp: { status_code, status_msg } });

const SHAPES: Record<string, [who: string, status: number, body: unknown][]> = {
  no_credit: [
    ["DeepSeek", 402, error("Insufficient Balance")],
    ["Qwen", 400, error("Access denied.", "Arrearage")],
    ["Qwen's free tier", 403, error("The free tier is exhausted.", "AllocationQuota.FreeTierOnly")],
    ["Kimi", 429, error("Your account is suspended", undefined, "exceeded_current_quota_error")],
    ["GLM", 429, error("余额不足或无可用资源包,请充值。", "1113")],
    ["GLM abroad", 429, error("Insufficient balance", "1113")],
    ["GLM's plan", 429, error("已达到使用上限", "1308")],
    ["GLM's last plan code", 429, error("Limit reached", "1321")],
    ["MiniMax", 500, error("insufficient balance (1008)")],
    ["MiniMax's plan", 429, error("limit reached (2056)")],
    ["MiniMax under 200", 200, minimax(1008, "no funds")],
    ["Doubao", 403, error("Overdue.", "AccountOverdueError")],
    ["Doubao's limit", 429, error("Paused.", "SetLimitExceeded")],
    ["SiliconFlow", 403, { code: 30001, message: "Sorry, your account balance is insufficient", data: null }],
    ["Gemini", 402, gemini(402, "PAYMENT_REQUIRED", "Prepay")],
    ["OpenAI", 429, error("You exceeded your current quota", "insufficient_quota")],
    ["OpenAI's credit", 429, error("None left.", "credit_balance_exhausted")],
    ["OpenAI's limit", 429, error("Reached.", "project_spend_limit_exceeded")],
    ["a relay", 403, error("quota", "insufficient_user_quota")],
    ["a Chinese relay", 403, error("用户额度不足")],
  ],
  unavailable: [
    ["Qwen", 429, error("See https://help.aliyun.com/error-code#token-limit", "insufficient_quota")],
    ["Kimi", 429, error("Too many requests", undefined, "rate_limit_reached_error")],
    ["GLM", 429, error("并发数过高", "1302")],
    ["GLM, busy", 429, error("访问量过大", "1305")],
    ["MiniMax", 200, minimax(1002, "rate limit")],
    ["Doubao", 429, error("Slow down.", "RateLimitExceeded")],
    [
      "Gemini",
      429,
      gemini(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota, check your billing details."),
    ],
    ["OpenAI", 429, error("Request too large for tokens per min", "rate_limit_exceeded")],
    ["a gateway", 502, "<html><title>Bad gateway</title></html>"],
    ["a firewall", 403, "Your request was blocked."],
  ],
  too_long: [
    ["DeepSeek", 400, error("This model's maximum context length is 1048576 tokens.")],
    ["Qwen", 400, error("Range of input length should be [1, 129024]")],
    ["Kimi", 400, error("Your request exceeded model token limit: 262144")],
    ["Kimi, again", 400, error("Input token length too long")],
    ["GLM", 400, error("超了", "1261")],
    ["GLM by a relay", 400, error("Prompt exceeds max length")],
    ["GLM abroad", 400, error("Prompt too long")],
    ["MiniMax", 400, error("invalid params, context window exceeds limit (2013)")],
    ["Doubao", 400, error("Total tokens of image and text exceed max message tokens.")],
    ["SiliconFlow", 400, { code: 20015, message: "number of input tokens has exceeded max_prompt_tokens" }],
    ["Gemini", 400, gemini(400, "INVALID_ARGUMENT", "The input token count (1200000) exceeds the maximum")],
    ["OpenAI", 400, error("Too many.", "context_length_exceeded")],
    ["a relay", 400, error("上下文过长，请精简后重试")],
    ["llama.cpp", 400, error("the request exceeds the available context size", 400)],
  ],
  filtered: [
    ["DeepSeek", 400, error("Content Exists Risk")],
    ["Qwen", 400, error("Input data may be improper.", "data_inspection_failed")],
    ["Kimi", 400, error("High risk", undefined, "content_filter")],
    ["GLM", 400, error("不安全", "1301")],
    ["MiniMax", 500, error("input new_sensitive (1026)")],
    ["MiniMax, again", 422, error("output new_sensitive (1027)")],
    ["Doubao", 400, error("No.", "InputTextSensitiveContentDetected")],
    ["OpenRouter", 403, error("Your input was flagged", 403)],
  ],
  refusal: [
    ["Claude", 400, error("Output blocked by content filtering policy", undefined, "invalid_request_error")],
    ["Qwen", 400, error("Output data may contain inappropriate content.", "data_inspection_failed")],
    ["Doubao", 400, error("No.", "OutputTextSensitiveContentDetected")],
  ],
  region_blocked: [
    ["Anthropic", 403, error("Request not allowed", undefined, "forbidden")],
    [
      "OpenAI",
      403,
      error("Country, region, or territory not supported", "unsupported_country_region_territory"),
    ],
    ["Gemini", 400, gemini(400, "FAILED_PRECONDITION", "User location is not supported for the API use.")],
    ["OpenRouter", 403, error("This model is not available in your region.", 403)],
  ],
  account_disabled: [
    ["Anthropic", 400, { error: { message: "Appeal it.", details: { error_code: "organization_on_hold" } } }],
    ["Anthropic by a relay", 400, error("This organization has been disabled.")],
    ["OpenAI", 401, error("Check your email.", "account_deactivated")],
  ],
  bad_key: [
    ["Gemini", 400, gemini(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")],
    ["SiliconFlow", 401, "Invalid token"],
    ["MiniMax", 200, minimax(1004, "login fail")],
  ],
  unknown_model: [
    ["Doubao", 404, error("Activate the model first.", "ModelNotOpen")],
    ["SiliconFlow", 400, { code: 20012, message: "Model does not exist. Please check it carefully." }],
    ["a relay", 503, error("无可用渠道", "model_not_found")],
  ],
  no_workspace: [["Anthropic", 400, error("This key requires the anthropic-workspace-id header.")]],
  rejected: [
    ["a relay", 500, error("mime type is not supported: image/gif", "convert_request_failed")],
    ["MiniMax", 200, minimax(2013, "invalid params")],
    ["anyone under 200", 200, error("Bad request", 400)],
  ],
};

describe.each([
  ["chat completions", () => relay("any")],
  ["Messages", claude],
  ["Responses", gpt],
])("on %s", (_name, start) => {
  test.each(Object.entries(SHAPES))(
    "every shape of %s is told as that, with its reason",
    async (kind, shapes) => {
      const { server, ask, accepted } = await start();
      for (const [who, status, body] of shapes) {
        server.script({ error: { status, body } });
        await expect(ask(), who).rejects.toMatchObject({ kind, reason: expect.stringMatching(/\p{L}{2}/u) });
      }
      expect([server.requests.length, accepted.length]).toEqual([shapes.length, 0]);
    },
  );

  test("the bot names itself, since relays block the SDKs", async () => {
    const { server, ask } = await start();
    server.script("ok");
    await ask();
    expect(server.requests[0]?.headers["user-agent"]).toMatch(/^liaobot\/\d/);
  });
});

test("the key goes in both headers of Anthropic's protocol, and a workspace only if there is one", async () => {
  for (const workspaceId of ["wrkspc_1", "", undefined]) {
    const { server, ask } = await claude({ workspaceId }, { keyHeader: "x-api-key" });
    server.script("ok");
    await ask();
    expect(server.requests[0]?.headers.authorization).toBe(`Bearer ${server.apiKey}`);
    expect(server.requests[0]?.headers["anthropic-workspace-id"]).toBe(workspaceId || undefined);
  }
});

test.each([
  [error("output new_sensitive (1027)"), "refusal"],
  [{ choices: [], ...minimax(1027, "output") }, "refusal"],
  [{ code: 30001, message: "No funds" }, "no_credit"],
  [choice({}, "error", { error: { code: 502, message: "Upstream gone" } }), "unavailable"],
])("%j in mid-stream is a billed %s", async (chunk, kind) => {
  const { server, ask, accepted } = await relay("any");
  server.script({ text: "Half", closing: sse(chunk, "[DONE]") });
  await expect(ask()).rejects.toMatchObject({ kind });
  expect(accepted).toHaveLength(1);
});

test("a stream that opens with an error is a refusal, and free", async () => {
  const { server, ask, accepted } = await relay("any");
  server.script({ closing: sse(error("Content Exists Risk")) });
  await expect(ask()).rejects.toMatchObject({ kind: "filtered" });
  expect(accepted).toEqual([]);
});

describe("the reason", () => {
  const SAID = "我的病历号是 8841207，请保密。\nmy landlord is called Osric Vane";

  test.each([
    ["Unknown field `seed`", "Unknown field `seed`"],
    ["Key relay0stand0in0key is blocked", "Key […] is blocked"],
    ["Upstream key sk-abc123 or ab12****yz failed", "Upstream key […] or […] failed"],
    ["Post https://me:pw@up.example/v1?key=abc failed", "Post https://[…]@up.example/v1?[…] failed"],
    [`Bad text near ${SAID} at index 3`, "Bad text near […] at index 3"],
    ["Cannot parse 'Osric' here", "Cannot parse '[…]' here"],
    ["Bad text: ...dlord is called Osric Va", "Bad text: ...dlord […] Va"],
    ["Number 8841207 is odd", "Number […] is odd"],
    ["无法解析：病历", "无法解析：[…]"],
    [String.raw`Upstream said {\"text\":\"\u6211\u7684\u75c5\u5386\"}`, 'Upstream said {"text":"[…]"}'],
    [`Bad data ${"QUJD0".repeat(9000)}`, "Bad data […]"],
  ])("has no secret and nothing of the conversation: %#", async (message, reason) => {
    const { server, ask } = await relay("any");
    server.script({ error: { status: 400, message } });
    await expect(ask({ history: [[user(SAID)]] })).rejects.toMatchObject({ reason });
  });

  test("is short, and takes in what the provider put beside the message", async () => {
    const { server, ask } = await relay("any");
    const metadata = { raw: `Upstream: ${"no ".repeat(5000)}`, flagged_input: "secret" };
    server.script({
      error: { status: 400, body: { error: { message: "Failed", param: "seed", metadata } } },
    });
    const { reason } = (await ask().catch((thrown) => thrown)) as ModelError;
    expect(reason).toMatch(/^Failed: seed: Upstream: [no ]{300,400}…?$/);
  });

  test("names a fault of the network", async () => {
    const { server, ask } = await relay("any");
    await server.close();
    await expect(ask()).rejects.toMatchObject({ kind: "unavailable", reason: "ECONNREFUSED" });
  });
});
