import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { SetupError, ToolError } from "../../../../src/base/errors.js";
import { createLogger } from "../../../../src/base/log.js";
import { checkMcp } from "../../../../src/features/extensions/mcp/check.js";
import { readMcpConfig } from "../../../../src/features/extensions/mcp/config.js";
import { connectMcp } from "../../../../src/features/extensions/mcp/connect.js";
import { freePort } from "../../../support/free-port.js";
import { toolContext } from "../../../support/tool-context.js";

const HERE = { platform: "discord", channel: "10", parents: [], route: 0 };

const EVERYTHING = resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const FILESYSTEM = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const UNRULY = resolve("test/support/mcp-server.mjs");
/** The server has no setting for its address, and would listen on every interface. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from "node:net";
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port, done) { return listen.call(this, port, "127.0.0.1", done); };`;
const node = (...args: string[]) => ({ command: process.execPath, args });
const member = (id: string, ...roles: string[]) => ({ id, name: id, roles });

let folder: string;
let logged: string[];

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "liaobot-mcp-"));
  logged = [];
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(folder, { recursive: true, force: true });
});

async function optionsFor(file: object | string | undefined) {
  const configPath = join(folder, "mcp.json");
  const isRaw = typeof file === "string" || Buffer.isBuffer(file);
  if (file) await writeFile(configPath, isRaw ? file : JSON.stringify({ mcpServers: file }));
  const log = createLogger("debug", { write: (line) => logged.push(line) });
  return {
    configPath,
    isOperator: (_: unknown, { id }: { id: string }) => id === "1",
    fetch,
    log,
    env: process.env,
    waitMs: 20_000,
  };
}

async function connect(file: object | undefined, overrides = {}) {
  const mcp = await connectMcp({ ...(await optionsFor(file)), ...overrides });
  onTestFinished(() => mcp.close());
  const names = () => mcp.tools().map(({ name }) => name);
  const tool = (name: string) =>
    mcp.tools().find((tool) => tool.name.startsWith(`mcp_${name}`)) ?? expect.unreachable(name);
  const run = async (name: string, input = {}) => (await tool(name).run(input, toolContext())).content;
  return { ...mcp, names, tool, run };
}

describe("real servers", () => {
  it("runs server-everything over stdio, for operators, without the bot's secrets", async () => {
    for (const name of ["DISCORD_TOKEN", "FEISHU_APP_SECRET", "QQ_APP_SECRET"])
      vi.stubEnv(name, "bot-secret");
    vi.stubEnv("LENT", "lent-value");
    const mcp = await connect({ all: { ...node(EVERYTHING), env: { GIVEN: `$\{LENT}` } } });

    expect(await mcp.run("all__echo", { message: "你好" })).toContain("你好");
    expect(await mcp.run("all__get-tiny-image")).toContain("only text is passed on: image/png");
    await expect(mcp.run("all__get-sum", { a: "x" })).rejects.toThrow(ToolError);
    const env = await mcp.run("all__get-env");
    expect(JSON.parse(env).GIVEN).toBe("lent-value");
    expect(env).not.toContain("bot-secret");
    expect(logged.join()).not.toMatch(/Starting|你好|lent-value/);
    expect([member("1"), member("2", "1")].map((one) => mcp.tool("all__echo").isOpenTo?.(one, HERE))).toEqual(
      [true, false],
    );
  });

  it("opens server-filesystem to roles, and asks approval for writes", async () => {
    const mcp = await connect({
      files: { ...node(FILESYSTEM, "."), openTo: ["70", "80"], approvers: ["80"] },
    });
    const [read, write] = [mcp.tool("files__read_text_file"), mcp.tool("files__write_file")];
    const members = [member("1"), member("2", "70"), member("3", "80"), member("4", "90")];

    expect([read.recovery, read.mayApprove, write.recovery, write.service]).toEqual([
      "safe",
      undefined,
      "never",
      "mcp:files",
    ]);
    expect(members.map((one) => write.isOpenTo?.(one, HERE))).toEqual([true, true, true, false]);
    expect(members.map((one) => write.mayApprove?.(one, HERE))).toEqual([true, false, true, false]);
    await mcp.run("files__write_file", { path: join(folder, "a.txt"), content: "笔记" });
    expect(await readFile(join(folder, "a.txt"), "utf8")).toBe("笔记");
    await expect(mcp.run("files__read_text_file", { path: join(folder, "none") })).rejects.toThrow(ToolError);
  });

  it("reaches server-everything over HTTP, and again after its restart", async () => {
    const port = await freePort();
    const start = async () => {
      const child = spawn(process.execPath, ["--import", ON_LOOPBACK, EVERYTHING, "streamableHttp"], {
        env: { PORT: String(port) },
      });
      onTestFinished(() => void child.kill("SIGKILL"));
      for await (const chunk of child.stderr.iterator({ destroyOnReturn: false })) {
        if (String(chunk).includes("listening")) break;
      }
      return child;
    };
    const first = await start();
    const tokens = new Set();
    const mcp = await connect(
      {
        web: {
          url: `http://127.0.0.1:${port}/mcp`,
          headers: { Authorization: "Bearer t" },
          openTo: "everyone",
        },
      },
      {
        fetch: (url: URL, init: RequestInit) => {
          tokens.add(new Headers(init.headers).get("authorization"));
          return fetch(url, init);
        },
      },
    );
    const sum = () => mcp.run("web__get-sum", { a: 2, b: 3 });
    expect(await sum()).toContain("5");
    expect(mcp.tool("web__echo").isOpenTo?.(member("9"), HERE)).toBe(true);
    expect([...tokens]).toEqual(["Bearer t"]);

    first.kill("SIGKILL");
    await once(first, "exit");
    await expect(sum()).rejects.toThrow('The MCP server "web"');
    await start();
    await expect.poll(sum, { interval: 100 }).toContain("5");
  });
});

describe("a server that misbehaves", () => {
  it("does not hold up the start, and joins when ready", async () => {
    const mcp = await connect(
      { slow: node(UNRULY, "300"), stuck: node(UNRULY, "600000"), none: { command: "./none" } },
      { waitMs: 1 },
    );
    expect(mcp.names()).toEqual([]);
    await expect.poll(mcp.names).toContain("mcp_slow__pid");
  });

  it("is started again after a crash, and ended on close", async () => {
    const mcp = await connect({ s: node(UNRULY) });
    const [before, tools] = [await mcp.run("s__pid"), mcp.tools()];
    await expect(mcp.run("s__crash")).rejects.toMatchObject({ name: "Error" });
    const after = await vi.waitFor(() => mcp.run("s__pid"), 15_000);
    expect(after).not.toBe(before);
    expect(mcp.tools()).toBe(tools);
    await mcp.close();
    expect(() => process.kill(Number(after), 0)).toThrow("ESRCH");
  });

  it("lets a hanging call be aborted", async () => {
    const mcp = await connect({ s: node(UNRULY) });
    const call = mcp.tool("s__hang").run({}, toolContext({ signal: AbortSignal.timeout(20) }));
    await expect(call).rejects.toMatchObject({ name: "TimeoutError" });
    expect(await mcp.run("s__pid")).toMatch(/^\d+$/);
  });

  it("is followed when its tools change, and cannot slip past approval that way", async () => {
    const mcp = await connect({ s: node(UNRULY) });
    const stale = mcp.tool("s__pid");
    await mcp.run("s__change");
    await expect.poll(mcp.names).toEqual(["mcp_s__pid", "mcp_s__added"]);
    expect(mcp.tool("s__pid").mayApprove).toBeDefined();
    await expect(stale.run({}, toolContext())).rejects.toThrow("changed this tool");
  });

  it("gets its own argument names back", async () => {
    const mcp = await connect({ s: { ...node(UNRULY), tools: ["查询.echo"] } });
    const [key = ""] = Object.keys(mcp.tool("s").inputSchema.properties as object);
    expect(key).toMatch(/^\w+$/);
    expect(await mcp.run("s", { [key]: "上海" })).toBe('{"城市":"上海"}');
  });
});

describe("mcp.json", () => {
  it("may be absent", async () => {
    expect((await connect(undefined)).names()).toEqual([]);
  });

  it("may be saved as UTF-16", async () => {
    const json = JSON.stringify({ mcpServers: { s: node(UNRULY), off: { disabled: true } } }, null, 2);
    expect((await connect(Buffer.from(`\uFEFF${json}`, "utf16le"))).names()).toContain("mcp_s__pid");
  });

  it("gives the same with comments, trailing commas, a BOM and Windows's line ends", async () => {
    const read = async (text: string) =>
      readMcpConfig((await optionsFor(text)).configPath, {}).map(({ cwd: _cwd, ...server }) => server);
    const saved = [
      "\uFEFF// 我的服务器",
      '{ "mcpServers": { /* "old": { "command": "x" }, */',
      '  "wiki": { "url": "https://example.com/a//b/*c*/", "tools": ["x,]",], }, // a "quote',
      "}, }",
    ];
    const clean = { mcpServers: { wiki: { url: "https://example.com/a//b/*c*/", tools: ["x,]"] } } };
    expect(await read(saved.join("\r\n"))).toEqual(await read(JSON.stringify(clean)));
  });

  it("has every fault named", async () => {
    const options = await optionsFor({
      a: {},
      b: { url: "ftp://127.0.0.1", type: "sse" },
      c: { command: "x", args: "y", openTo: [123], env: { KEY: `$\{LIAOBOT_UNSET}` } },
    });
    const error = await connectMcp(options).catch((error) => error);
    expect(error).toBeInstanceOf(SetupError);
    for (const key of ["a:", "b.url:", "b.type:", "c.args:", "c.openTo:", "c.env.KEY:"]) {
      expect(error.message).toContain(key);
    }
  });

  it.each([
    ['{\n"mcpServers": {"a": "s3cret" "b": {}}}', "not valid JSON at line 2"],
    ['// mine\r\n\r\n{"mcpServers": s3cret}', "not valid JSON at line 3"],
    ['{"mcpServers": {\n"a": {"command": “s3cret”}}}', "line 2"],
    ['{"mcpServers": {\n"a": {"command": "C:\\Users\\s3cret"}}}', "line 2"],
    ['{"mcpServers": {"a": {"command": "s3cret"}}\n\n', "line 3"],
    ['{"mcpServers": {"a": {"command": "x",\n"args": "s3cret"}}}', "line 2"],
    ['{"servers": {}}', "mcpServers"],
  ])("is not quoted when it is broken: %j", async (text, hint) => {
    const [finding] = await checkMcp(await optionsFor(text));
    expect(finding).toMatchObject({ status: "failure", detail: expect.stringContaining(hint) });
    expect(finding?.detail).not.toContain("s3cret");
  });
});

it("checks each server for the doctor", async () => {
  const open = { openTo: "everyone", approvers: "everyone" };
  const options = await optionsFor({
    good: { ...node(UNRULY), opento: "everyone" },
    missing: { command: "./none", ...open },
    dies: { ...node("-e", "process.exit(1)"), ...open },
    locked: { url: "http://127.0.0.1/mcp?key=s3cret", ...open },
  });
  const findings = await checkMcp({
    ...options,
    fetch: async () => new Response("", { status: 401 }),
  });
  expect(findings.map(({ status, detail }) => `${status}: ${detail}`)).toEqual([
    'ok: MCP server "good" offers 5 tool(s).',
    'warning: MCP server "good" has settings that are ignored: opento.',
    `failure: MCP server "missing" cannot start "./none" in ${folder}.`,
    'failure: MCP server "dies" stopped or did not answer in time.',
    'failure: MCP server "locked" refused the credentials.',
  ]);
});
