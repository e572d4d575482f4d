import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { SiteAnswer } from "./docs-site.js";

export type GitServer = Awaited<ReturnType<typeof startGitServer>>;
/** Null deletes a file. */
type Files = Record<string, string | Buffer | null>;

/**
 * Serves one repository with git's own `http-backend`, on loopback. `files` are its first commit, on `main`.
 * Its fields may be changed while it runs. The caller closes it.
 */
export async function startGitServer(files: Files = {}, login?: { username: string; password: string }) {
  const root = mkdtempSync(join(tmpdir(), "liaobot-git-"));
  const folder = join(root, "docs.git");
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const listener = createServer(serve);
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const server = {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/docs.git`,
    /** The working tree. */
    folder,
    login,
    /** Answers in place of git, unless it returns undefined. */
    intercept: undefined as ((path: string, request: IncomingMessage) => SiteAnswer | undefined) | undefined,
    /** Changes what git answers. */
    tamper: undefined as ((body: Buffer) => Buffer) | undefined,
    requests: [] as { path: string; authorization?: string }[],
    /** How many packs have been sent. */
    packs: 0,
    git: (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], {
        cwd: folder,
        env,
        encoding: "utf8",
        stdio: "pipe",
      }).trim(),
    /** Commits on the current branch, and returns the commit's id. */
    commit(changes: Files) {
      for (const [path, content] of Object.entries(changes)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        if (content === null) rmSync(join(folder, path));
        else writeFileSync(join(folder, path), content);
      }
      server.git("add", "--all");
      server.git("commit", "--quiet", "--allow-empty", "--message", "Change the docs");
      return server.git("rev-parse", "HEAD");
    },
    async close() {
      listener.closeAllConnections();
      await new Promise((done) => listener.close(done));
      rmSync(root, { recursive: true, force: true });
    },
  };

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { url: path = "/", headers } = request;
    server.requests.push({ path, authorization: headers.authorization });
    const answer = server.intercept?.(path, request) ?? refusal(request) ?? (await runBackend(request));
    response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
  }

  function refusal({ headers }: IncomingMessage): SiteAnswer | undefined {
    if (!server.login) return undefined;
    const expected = Buffer.from(`${server.login.username}:${server.login.password}`).toString("base64");
    if (headers.authorization === `Basic ${expected}`) return undefined;
    return { status: 401, headers: { "www-authenticate": 'Basic realm="git"' } };
  }

  async function runBackend(request: IncomingMessage): Promise<SiteAnswer> {
    const [path, query = ""] = (request.url ?? "").split("?");
    const backend = spawn("git", ["http-backend"], {
      stdio: ["pipe", "pipe", "ignore"],
      env: {
        ...env,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers["git-protocol"]?.toString(),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        PATH_INFO: path,
        QUERY_STRING: query,
      },
    });
    request.pipe(backend.stdin).on("error", () => undefined);
    const output = await buffer(backend.stdout);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.toString("latin1", 0, end).split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    const body = output.subarray(end + 4);
    if (body.includes("PACK")) server.packs++;
    return { status: Number.parseInt(Status, 10), headers, body: server.tamper?.(body) ?? body };
  }

  mkdirSync(folder);
  server.git("init", "--quiet", "--initial-branch", "main");
  if (Object.keys(files).length > 0) server.commit(files);
  return server;
}
