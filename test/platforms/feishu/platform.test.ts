import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { Server } from "proxy-chain";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SetupError, StartError } from "../../../src/base/errors.js";
import { setOperatorLocale } from "../../../src/base/locale/operator.js";
import { networkOf } from "../../../src/base/net/network.js";
import { chatUrl, checkFeishu } from "../../../src/platforms/feishu/setup.js";
import { SCOPES } from "../../support/feishu/server.js";
import { accessTo, adapter, connected, secretsOf, server, started } from "./harness.js";

const SPENT = { code: 99991403, status: 429 };

describe("a start and a check", () => {
  it.each([
    ["a malformed id", { appId: "cli_1" }, {}, /not an App ID/],
    ["an unknown id", { appId: "cli_ffffffffffffffff" }, {}, /does not accept.*larksuite/],
    ["a wrong secret", { appSecret: "wrong" }, {}, /does not accept/],
    ["an app without a bot", {}, { hasBot: false }, /has no bot/],
  ])("name %s", async (_, settings, options, words) => {
    const feishu = await server(options);
    const { platform, host } = adapter(feishu, settings);
    const error = await platform.start(host).catch((error) => error);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(words);
    const { findings } = await checkFeishu({ ...accessTo(feishu), ...settings });
    expect(findings.map(({ status, detail, fix }) => `${status} ${detail} ${fix}`)).toEqual([
      `failure ${error.message}`,
    ]);
  });

  it.each([
    [SPENT, /monthly allowance/],
    [{ status: 502 }, /cannot be reached \(502\)/],
    [{ call: "endpoint", code: 1000040350, status: 200 }, /refused the request \(1000040350\)/],
    [undefined, /cannot be reached \(WebSocket\)/],
  ])("may pass after %j", async (fault, words) => {
    const feishu = await server();
    const mend = fault && feishu.fail(fault);
    feishu.gateway.refusesSockets = true;
    const { platform, host } = adapter(feishu);
    const error = await platform.start(host).catch((error) => error);
    expect([error instanceof StartError, error.message]).toEqual([true, expect.stringMatching(words)]);
    mend?.();
    feishu.gateway.refusesSockets = false;
    await platform.start(host);
    expect([platform.isConnected(), feishu.gateway.server.clients.size]).toEqual([true, 1]);
  });

  it("let an unpublished app connect, which publishing needs, and list what it lacks", async () => {
    const { feishu, announced } = await connected({ isPublished: false, scopes: SCOPES.slice(0, 5) });
    expect(announced.join()).toContain("not published");
    const { findings, inviteUrl } = await checkFeishu({
      ...accessTo(feishu),
      apiUrl: `${feishu.url}/open-apis/`,
    });
    expect(findings).toMatchObject([
      { status: "ok", detail: "The credentials belong to Liao." },
      { status: "warning", detail: expect.stringContaining("not published") },
      { status: "warning", detail: expect.stringContaining("contact:user.basic_profile:readonly") },
      { status: "ok", detail: expect.stringContaining("only the messages that mention it") },
    ]);
    expect([inviteUrl?.includes("applink.feishu.cn"), feishu.count("endpoint")]).toEqual([true, 1]);
    expect(chatUrl({ ...accessTo(feishu), apiUrl: "https://open.larksuite.com" })).toContain(
      "applink.larksuite.com",
    );
  });

  it.each([
    [["im:message:send_as_bot", "im:message:readonly", "im:chat:read", "im:chat.members:read"], []],
    [["im:message:send_as_bot", "im:chat:readonly"], ["im:message:readonly"]],
    [["im:message", "im:chat:read"], ["im:chat.members:read"]],
    [["im:message", "im:chat.members:read"], ["im:chat:readonly"]],
  ])("take %j for what they are worth", async (some, lacking) => {
    const others = ["im:message.p2p_msg:readonly", "im:resource", "contact:user.basic_profile:readonly"];
    const scopes = [...some, ...others, "im:message.group_at_msg.include_bot:readonly"];
    const { findings } = await checkFeishu(accessTo(await server({ scopes })));
    const warned = findings.filter(({ status }) => status !== "ok").map(({ detail }) => detail);
    expect(warned).toEqual(lacking.map((scope) => expect.stringContaining(`permission ${scope},`)));
    expect(findings.at(-1)?.detail).toMatch(/quote.*im:message\.group_msg/);
  });

  it.each([
    ["zh-CN", "调用额度已用完", "无法连接飞书（ECONNREFUSED）"],
    ["zh-TW", "呼叫額度已用完", "無法連線到飛書（ECONNREFUSED）"],
  ] as const)("speak %s", async (locale, spent, unreachable) => {
    setOperatorLocale(locale);
    onTestFinished(() => setOperatorLocale("en"));
    const [feishu, closed] = [await server(), await server()];
    feishu.fail(SPENT);
    await closed.close();
    expect((await checkFeishu(accessTo(feishu))).findings[0]?.detail).toContain(spent);
    expect((await checkFeishu(accessTo(closed))).findings[0]?.detail).toContain(unreachable);
  });
});

describe("the connection", () => {
  it("comes back, even after more failures than Feishu allows in a row, and brings what was missed", async () => {
    const feishu = await server();
    feishu.gateway.config.ReconnectCount = 1;
    const { platform, host, received, failures } = await started(feishu);
    const reconnected = vi.spyOn(host, "reconnected");
    const mend = feishu.fail({ call: "endpoint", code: 1, status: 200 });
    feishu.gateway.drop();
    await feishu.waitFor(() => feishu.count("endpoint") > 3);
    expect(platform.isConnected()).toBe(false);
    feishu.say("meanwhile", { sentAt: Date.now() - 1000 });
    mend();
    await feishu.caughtUp();
    expect(received).toMatchObject([{ text: "meanwhile", backlog: true }]);
    expect([platform.isConnected(), reconnected.mock.calls.length, failures]).toEqual([true, 1, []]);
  });

  it("ends for good when the secret has been reset", async () => {
    const { feishu, failures } = await connected();
    feishu.world.appSecret = "new";
    feishu.gateway.drop();
    await expect.poll(() => failures).toEqual([expect.any(SetupError)]);
  });

  it("makes no call while idle, and leaves no timer, socket or send when stopped", async () => {
    const feishu = await server();
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const { platform, place } = await started(feishu);
    const [socket] = feishu.gateway.server.clients;
    let frames = 0;
    socket?.on("message", () => frames++);
    await feishu.gateway.push("im.chat.updated_v1", {});
    for (let beat = 0; beat < 40; beat++) {
      await vi.advanceTimersByTimeAsync(90_000);
      await feishu.gateway.push("im.chat.updated_v1", {});
    }
    expect([frames > 80, feishu.calls.map(({ name }) => name)]).toEqual([
      true,
      ["token", "info", "scopes", "endpoint"],
    ]);
    feishu.fail({ until: new Promise(() => {}) });
    const sending = platform.send(place, { text: "a" }, { key: "a" });
    await platform.stop();
    await expect(sending).rejects.toMatchObject({ kind: "unavailable" });
    await feishu.waitFor(() => feishu.gateway.server.clients.size === 0);
    // Those of fetch run out. The SDK's ping and its sweep of fragments would go on for ever.
    await vi.advanceTimersByTimeAsync(60_000);
    expect(vi.getTimerCount()).toBe(0);
  });

  it("is given up if stopped while connecting", async () => {
    const feishu = await server();
    feishu.fail({ call: "endpoint", until: new Promise(() => {}) });
    const { platform, host } = adapter(feishu);
    const starting = platform.start(host);
    await feishu.waitFor(() => feishu.count("endpoint"));
    await platform.stop();
    await expect(starting).rejects.toThrow("Stopped");
  });

  it.each(["", "127.0.0.1"])(
    "goes through the proxy, like calls and files, unless NO_PROXY is %j",
    async (noProxy) => {
      const proxy = new Server({ host: "127.0.0.1", port: 0 });
      await proxy.listen();
      onTestFinished(() => proxy.close(true));
      const feishu = await server();
      const network = await networkOf({ HTTPS_PROXY: `http://127.0.0.1:${proxy.port}`, NO_PROXY: noProxy });
      const { platform, place, received } = await started(feishu, { network });
      await platform.send(place, { text: "", file: { name: "a.md", content: "上传" } }, { key: "a" });
      feishu.say({ file_key: feishu.upload("file", "下载") }, { type: "file" });
      await feishu.caughtUp();
      const file = await platform.download(
        received[0]?.files[0] ?? expect.unreachable(),
        new AbortController().signal,
      );
      expect(`${feishu.botMessages()[0]?.file?.data}${await buffer(file)}`).toBe("上传下载");
      await proxy.close(true);
      const outcome = await platform.send(place, { text: "b" }, { key: "b" }).then(
        () => "sent",
        ({ kind }) => kind,
      );
      expect(outcome).toBe(noProxy ? "sent" : "unavailable");
      await expect.poll(() => platform.isConnected()).toBe(noProxy !== "");
    },
  );
});

it("tells the operator once that the allowance is spent, and rests for five minutes", async () => {
  const { feishu, platform, place, announced, logs, received } = await connected();
  const mend = feishu.fail(SPENT);
  for (const key of ["a", "b", "c"])
    await expect(platform.send(place, { text: key }, { key })).rejects.toMatchObject({ kind: "unavailable" });
  expect(feishu.count("create")).toBe(1);
  expect([...announced, ...logs].filter((line) => line.includes("monthly allowance"))).toHaveLength(2);
  feishu.ask("unpaid");
  await expect.poll(() => logs.join()).toContain("Could not take an event");
  expect(received.map(({ text }) => text)).not.toContain("unpaid");
  mend();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 301_000 });
  onTestFinished(() => void vi.useRealTimers());
  await platform.send(place, { text: "a" }, { key: "a" });
  expect(feishu.botMessages()).toHaveLength(1);
});

it("tells a member without being started", async () => {
  const feishu = await server();
  const { platform } = adapter(feishu);
  for (const text of ["Down", "Up"]) await platform.tell?.(feishu.user.id, text);
  expect([feishu.botMessages(feishu.dm()).map(({ text }) => text), feishu.count("endpoint")]).toEqual([
    ["Down", "Up"],
    0,
  ]);
  await expect(platform.tell?.("12345", "a")).rejects.toMatchObject({ kind: "unreachable" });
});

it("lets no secret and no text into an error, the log or the console", async () => {
  const spies = (["log", "info", "warn", "error", "debug", "trace"] as const).map((level) =>
    vi.spyOn(console, level),
  );
  onTestFinished(() => void vi.restoreAllMocks());
  const { feishu, platform, place, script, logs } = await connected();
  const secrets = secretsOf(feishu);
  script.store = (message) => Promise.reject(new Error(message.text));
  feishu.say("私密");
  await feishu.waitFor(() => feishu.gateway.answers.length);
  feishu.fail({ call: "create", code: 230099, times: 3 });
  const errors = [await platform.send(place, { text: "私密" }, { key: "a" }).catch((error) => error)];
  feishu.world.tokens.clear();
  feishu.fail({ call: "token", code: 2200, status: 500 });
  errors.push(await platform.send(place, { text: "私密" }, { key: "b" }).catch((error) => error));
  expect(errors).toMatchObject([{ kind: "blocked" }, { kind: "unavailable", cause: { code: 2200 } }]);
  for (const secret of [...secrets, "私密"])
    expect(inspect([errors, logs], { depth: 9 })).not.toContain(secret);
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
});

describe("a service that offers less", () => {
  it("is asked once for a route that it lacks, and holds up no answer, file or reminder", async () => {
    const { feishu, platform, place, received } = await connected();
    const missing = ["names", "group", "members", "reply", "file"];
    for (const call of missing) feishu.fail({ call, status: 404 });
    for (const name of ["Ann", "Ben"]) {
      feishu.ask("hi", { from: feishu.addUser(name), chat: feishu.addGroup() });
      await feishu.caughtUp();
      expect(await platform.isMember?.(feishu.group.id, feishu.addUser(name).id)).toBeUndefined();
    }
    await platform.send(place, { text: "a", replyTo: "om_1" }, { key: "a" });
    const file = { name: "a.md", content: "a" };
    await expect(platform.send(place, { text: "", file }, { key: "b" })).rejects.toMatchObject({
      kind: "blocked",
    });
    expect([received.length, feishu.botMessages().length]).toEqual([2, 1]);
    expect(missing.map(feishu.count)).toEqual([1, 1, 1, 1, 1]);
  });

  it("is not asked again for a name that it refuses", async () => {
    const { feishu } = await connected();
    feishu.fail({ call: "names", code: 41050 });
    feishu.say("one");
    await feishu.caughtUp();
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
    feishu.say("two");
    await feishu.caughtUp();
    expect(feishu.count("names")).toBe(1);
  });

  it("may leave out optional fields", async () => {
    const feishu = await server();
    const terse: typeof fetch = async (url, init) => {
      const text = await (await fetch(url, init)).text();
      const left = ["msg_type", "activate_status", "items"];
      return Response.json(JSON.parse(text, (name, value) => (left.includes(name) ? undefined : value)));
    };
    const { platform, place, announced } = await started(feishu, { network: { fetch: terse } });
    await platform.send(place, { text: "One", draft: true }, { key: "a" });
    await platform.send(place, { text: "One two" }, { key: "a" });
    expect(feishu.botMessages()).toMatchObject([{ text: "One two" }]);
    expect(announced).toEqual([expect.stringContaining("applink")]);
    expect(await platform.isMember?.(feishu.group.id, feishu.user.id)).toBeUndefined();
  });
});
