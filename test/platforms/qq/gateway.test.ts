import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { SetupError, StartError } from "../../../src/base/errors.js";
import { setOperatorLocale } from "../../../src/base/locale/operator.js";
import { networkOf } from "../../../src/base/net/network.js";
import { Api, gatewayUrl } from "../../../src/platforms/qq/api.js";
import { reconnectAfterMs } from "../../../src/platforms/qq/gateway.js";
import { checkQq } from "../../../src/platforms/qq/setup.js";
import { SocketClosed } from "../../../src/platforms/qq/socket.js";
import { portOf, startDeadEnd, startProxy } from "../../cli/setup/loopback.js";
import type { QqServer } from "../../support/qq/server.js";
import { gate } from "../../support/scripted-model.js";
import { accessTo, adapter, connected, server } from "./harness.js";

// The waits between attempts are not what is tested here.
vi.mock("../../../src/base/flow/async.js", async (original) => ({
  ...(await original<object>()),
  backoffMs: () => 20,
}));
// A wait of a minute moves the clock on instead.
vi.mock("node:timers/promises", async (original) => {
  const timers = await original<typeof import("node:timers/promises")>();
  const setTimeout = async (ms: number, value: unknown, options: object) =>
    ms < MINUTE ? timers.setTimeout(ms, value, options) : skip(ms);
  return { ...timers, setTimeout };
});

const MINUTE = 60_000;

/** Moves both the bot's clock and QQ's on. */
function skip(ms: number) {
  vi.setSystemTime(Date.now() + ms);
}
afterEach(() => void vi.useRealTimers());

const addressCalls = (qq: QqServer) => qq.requests.filter(({ path }) => path === "/gateway");

/** As another program with the same AppID might. */
async function spendAddressCalls(qq: QqServer) {
  const api = new Api(accessTo(qq), new AbortController().signal);
  for (const _ of [1, 2]) await gatewayUrl(api).catch(() => undefined);
}

type Mishap = [string, (qq: QqServer) => unknown];

describe("the connection", () => {
  it.each<Mishap>([
    ["op 7", (qq) => qq.sendFrame({ op: 7 })],
    ["4009", (qq) => qq.disconnect(4009)],
    ["a cut link", (qq) => qq.disconnect()],
    ["a frame that is not JSON", (qq) => qq.sendFrame("<html>")],
    ["4004", (qq) => [qq.tokens.clear(), qq.disconnect(4004)]],
  ])("resumes after %s, and takes what was missed as a backlog", async (_, mishap) => {
    const { qq, heard, received, platform } = await connected();
    await heard(qq.ask("before"));
    mishap(qq);
    await vi.waitFor(() => expect(platform.isConnected()).toBe(false), { interval: 1 });
    await heard(qq.ask("during"));
    await expect.poll(() => platform.isConnected()).toBe(true);
    await heard(qq.ask("after"));
    expect(received.map(({ text, backlog }) => `${text} ${backlog}`)).toEqual([
      "before false",
      "during true",
      "after false",
    ]);
    expect(qq.logins).toEqual([{ op: 2 }, { op: 6, seq: 2 }]);
  });

  it.each<Mishap>([
    ["op 9", (qq) => qq.sendFrame({ op: 9, d: false })],
    ["4006", (qq) => qq.disconnect(4006)],
    ["4007", (qq) => qq.disconnect(4007)],
    ["4900", (qq) => qq.disconnect(4900)],
    ["unanswered resumes", (qq) => [Object.assign(qq.rules, { cutsResumes: true }), qq.disconnect()]],
    ["a refused resume", (qq) => [Object.assign(qq.rules, { replays: false }), qq.disconnect()]],
  ])("identifies afresh after %s, and says that messages may be lost", async (_, mishap) => {
    const { qq, heard, host, logs } = await connected();
    const reconnected = vi.spyOn(host, "reconnected");
    mishap(qq);
    await qq.waitFor(() => reconnected.mock.calls.length === 1);
    await heard(qq.ask("after"));
    expect(qq.logins.filter(({ op }) => op === 2)).toHaveLength(2);
    expect(logs.join()).toContain("are lost");
  });

  it("keeps an earlier process's session through a socket that fails to open", async () => {
    const { qq, heard, platform, host } = await connected();
    await platform.stop();
    const missed = qq.ask("meanwhile");
    qq.rules.socketPath = "/moved";
    await adapter(qq).platform.start(host);
    expect(qq.logins.map(({ op }) => op)).toEqual([2, 6]);
    await heard(missed);
  });

  it("waits a minute after 4008", () => {
    expect(reconnectAfterMs(new SocketClosed(4008), 1)).toBe(60_000);
  });

  it.each([4013, 4014, 4914, 4915])("ends for good with %i, at the start or later", async (code) => {
    const { qq, failures, platform, host } = await connected();
    qq.disconnect(code);
    await expect.poll(() => failures).toEqual([expect.any(SetupError)]);
    expect(platform.isConnected()).toBe(false);
    qq.rules.closesLogin = code;
    await expect(platform.start(host)).rejects.toThrow(SetupError);
    expect([qq.logins.length, failures.length]).toEqual([2, 1]);
  });

  it("beats with the last seq, and drops a link that has gone silent", async () => {
    const { qq, heard } = await connected({ heartbeatMs: 50 });
    await heard(qq.ask("hi"));
    await qq.waitFor(() => qq.heartbeats.at(-1) === qq.lastSeq());
    qq.rules.answersHeartbeats = false;
    const earlier = qq.logins.length;
    expect((await qq.waitFor(() => qq.logins[earlier])).op).toBe(6);
  });

  it("does not pass a message that is not stored, and hands in the next meanwhile", async () => {
    const { qq, heard, script, received } = await connected();
    const stored = gate();
    script.store = async ({ text }) => text === "first" && stored;
    qq.ask("first");
    const second = qq.ask("second");
    await heard(qq.say("elsewhere"));
    qq.disconnect();
    expect(await qq.waitFor(() => qq.logins[1])).toEqual({ op: 6, seq: 1 });
    await heard(second);
    stored.open();
    await expect.poll(() => received.map(({ text }) => text)).toEqual(["elsewhere", "second", "first"]);
    await qq.waitFor(() => {
      qq.sendFrame({ op: 1 });
      return qq.heartbeats.at(-1) === qq.lastSeq();
    });
  });

  it("leaves a flood with QQ while storage is stuck, and then takes all of it", async () => {
    const { qq, script, received, platform } = await connected();
    const hold = gate();
    script.store = () => hold;
    const sent = Array.from({ length: 5100 }, (_, number) => qq.ask(`${number}`).id);
    await qq.waitFor(() => !platform.isConnected());
    hold.open();
    await qq.waitFor(() => received.length >= sent.length);
    expect(received.map(({ id }) => id)).toEqual(sent);
  });

  it("outlasts a time off the IP allowlist, and says what is wrong", async () => {
    const { qq, heard, logs, failures } = await connected();
    qq.rules.addressIsListed = false;
    qq.disconnect();
    for (const times of [1, 2, 3, 4]) {
      skip(MINUTE);
      await qq.waitFor(() => logs.filter((line) => line.includes("IP allowlist")).length >= times);
    }
    qq.rules.addressIsListed = true;
    await heard(qq.ask("back"));
    expect(failures).toEqual([]);
  });

  it("leaves no timer or socket when it is stopped, also while it connects or stores", async () => {
    const qq = await server();
    const { platform, host, script, failures } = adapter(qq);
    const abandoned = expect(platform.start(host)).rejects.toThrow("Stopped");
    await platform.stop();
    await abandoned;
    const intervals = vi.spyOn(globalThis, "setInterval");
    onTestFinished(() => intervals.mockRestore());
    await platform.start(host);
    const store = vi.fn(() => new Promise(() => {}));
    script.store = store;
    qq.ask("stuck");
    await qq.waitFor(() => store.mock.calls.length > 0);
    await platform.stop();
    const attempts = store.mock.calls.length;
    await qq.waitFor(() => qq.openSockets() === 0);
    const heartbeat = intervals.mock.calls.findIndex(([, ms]) => ms === qq.rules.heartbeatMs);
    expect(intervals.mock.results[heartbeat]?.value).toMatchObject({ _destroyed: true });
    expect([store.mock.calls.length, failures]).toEqual([attempts, []]);
  });

  it("goes through the proxy, unless NO_PROXY names the host", async () => {
    for (const noProxy of ["", "127.0.0.1"]) {
      const [qq, { url, ports, proxy }] = [await server(), await startProxy()];
      let carried = "";
      proxy.server.on("connect", (_, socket) => {
        socket.pause().on("data", (chunk: Buffer) => {
          carried += chunk.toString("latin1");
        });
      });
      const { platform, host } = adapter(qq, {
        network: await networkOf({ HTTPS_PROXY: url, NO_PROXY: noProxy }),
      });
      await platform.start(host);
      expect(new Set(ports)).toEqual(new Set(noProxy ? [] : [portOf(qq.url)]));
      for (const request of [/getAppAccessToken/, /GET \/gateway/, /upgrade: websocket/i])
        expect(request.test(carried)).toBe(!noProxy);
    }
  });
});

describe("the gateway's address, which QQ gives twice a minute", () => {
  const failures = (logs: string[]) => logs.filter((line) => line.includes('"failures"')).length;

  it("is kept through an outage, also when QQ will not give it again", async () => {
    const { qq, heard, logs } = await connected();
    qq.rules.socketIsUp = false;
    qq.disconnect();
    await qq.waitFor(() => failures(logs) >= 5);
    expect(addressCalls(qq)).toHaveLength(1);
    skip(MINUTE);
    qq.faults.add({ path: /gateway/, status: 400, code: 100017 });
    await qq.waitFor(() => addressCalls(qq).length === 2);
    qq.rules.socketIsUp = true;
    await heard(qq.ask("back"));
    expect(addressCalls(qq)).toHaveLength(2);
  });

  it("serves restart after restart, each behind a doctor", async () => {
    const { qq, heard, platform, host } = await connected();
    await platform.stop();
    for (const round of [1, 2, 3, 4]) {
      expect((await checkQq(accessTo(qq))).findings).toMatchObject([{ status: "ok" }]);
      const next = adapter(qq).platform;
      await next.start(host);
      await heard(qq.ask(`round ${round}`));
      await next.stop();
    }
    expect(addressCalls(qq)).toHaveLength(1);
  });

  it("is asked for again once it has moved, by a running bot and by the next", async () => {
    const { qq, heard, platform, host } = await connected();
    skip(MINUTE);
    qq.rules.socketPath = "/moved";
    qq.disconnect();
    await heard(qq.ask("first move"));
    await platform.stop();
    qq.rules.socketPath = "/moved-again";
    await adapter(qq).platform.start(host);
    await heard(qq.ask("second move"));
    expect([addressCalls(qq).length, qq.logins.map(({ op }) => op)]).toEqual([3, [2, 6, 6]]);
  });

  it("is not taken over from another QQ_API_URL", async () => {
    const [{ qq, platform, host }, sandbox] = [await connected(), await server()];
    await platform.stop();
    await adapter(sandbox).platform.start(host);
    expect([qq.logins.length, addressCalls(sandbox).length]).toEqual([1, 1]);
  });

  it("is waited for at a first start, which says so", async () => {
    const qq = await server();
    await spendAddressCalls(qq);
    const { platform, host, logs } = adapter(qq);
    await platform.start(host);
    expect(addressCalls(qq).map(({ code }) => code)).toEqual([undefined, undefined, 100017, undefined]);
    expect(logs.join()).toMatch(/too many requests.*100017/);
  });

  it("is no failure for the doctor, if only it could show that the bot works", async () => {
    const qq = await server();
    await spendAddressCalls(qq);
    qq.faults.add({ path: /@me/, status: 404 });
    expect((await checkQq(accessTo(qq))).findings).toMatchObject([
      { status: "warning", detail: expect.stringContaining("100017") },
    ]);
  });
});

describe("the token", () => {
  it("is waited for at the start, however often QQ says that it has too many requests", async () => {
    const qq = await server();
    qq.faults.add({ path: /^\/app/, status: 200, code: 100001, times: 5 });
    const { platform, host } = adapter(qq);
    await platform.start(host);
    expect(platform.isConnected()).toBe(true);
  });

  it.each([100001, 123456])(
    "that is refused with %i leaves a message worth another attempt",
    async (code) => {
      const { qq, send } = await sending(7200);
      qq.tokens.clear();
      qq.faults.add({ path: /^\/app/, status: 200, code, times: 1 });
      await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
      await send();
      expect(qq.botMessages()).toHaveLength(1);
    },
  );

  async function sending(tokenSeconds: number) {
    const { qq, platform, place } = await connected({ tokenSeconds });
    qq.group.takesUnprompted = true;
    let count = 0;
    const send = () => platform.send(place, { text: "a" }, { key: `${count++}` });
    return { qq, send, renewals: () => qq.requests.filter(({ path }) => path.startsWith("/app")).length };
  }

  it("is kept, and renewed when QQ no longer takes it", async () => {
    const { qq, send, renewals } = await sending(7200);
    await send();
    expect(renewals()).toBe(1);
    qq.skip(7200_000);
    await send();
    expect([renewals(), qq.botMessages().length]).toEqual([2, 2]);
  });

  it("is renewed in its last minute, once for all, and serves on if that fails", async () => {
    const { qq, send, renewals } = await sending(45);
    const before = renewals();
    qq.faults.add({ path: /^\/app/, status: 500, times: 1 });
    await Promise.all([send(), send(), send()]);
    expect([renewals() - before, qq.botMessages().length]).toEqual([1, 3]);
    expect(qq.requests.some(({ code }) => code === 11244)).toBe(false);
  });
});

describe("starting and checking", () => {
  it("passes beside a running bot, with its token and no socket", async () => {
    const { qq, announced } = await connected();
    expect(await checkQq(accessTo(qq))).toEqual({
      findings: [{ status: "ok", detail: expect.stringContaining("小聊") }],
    });
    expect([qq.logins.length, qq.tokens.size]).toEqual([1, 1]);
    expect(announced.join()).toContain("获取群内全部消息");
  });

  it.each([
    ["a wrong secret", async () => ({ appSecret: "wrong" }), SetupError, /QQ_APP_SECRET/],
    ["a wrong id", async () => ({ appId: "1" }), SetupError, /QQ_APP_ID/],
    [
      "an unlisted address",
      async (qq: QqServer) => void Object.assign(qq.rules, { addressIsListed: false }),
      SetupError,
      /11298/,
    ],
    ["a dead host", async () => ({ apiUrl: await startDeadEnd() }), StartError, /ECONNRESET|UND_ERR_SOCKET/],
    [
      "another server",
      async (qq: QqServer) => void qq.faults.add({ path: /^\/app/, status: 404 }),
      StartError,
      /HTTP 404/,
    ],
  ])("names %s in each language", async (_, arrange, kind, words) => {
    const qq = await server();
    const changes = (await arrange(qq)) ?? {};
    const { platform, host } = adapter(qq, changes);
    const error = await platform.start(host).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toMatch(words);

    onTestFinished(() => setOperatorLocale("en"));
    const fixes = new Set();
    for (const locale of ["en", "zh-CN", "zh-TW"] as const) {
      setOperatorLocale(locale);
      const { findings } = await checkQq({ ...accessTo(qq), ...changes });
      expect(findings).toMatchObject([{ status: "failure", detail: expect.stringMatching(words) }]);
      expect(JSON.stringify(findings) + error.message).not.toContain(qq.appSecret);
      fixes.add(findings[0]?.fix);
    }
    expect(fixes.size).toBe(3);
  });
});
