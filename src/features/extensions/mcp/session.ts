import { Client, type Tool as RemoteTool, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { ServerConfig } from "./config.js";

/** Long enough for `npx` to download a server. */
const CONNECT_TIMEOUT_MS = 60_000;
const LIST_TIMEOUT_MS = 15_000;

/** One connection to a server, which ends when the server does. */
export class Session {
  readonly client: Client;
  private readonly transport: StdioClientTransport | StreamableHTTPClientTransport;
  private closing: Promise<void> | undefined;

  constructor(
    config: ServerConfig,
    fetch: typeof globalThis.fetch,
    onToolsChanged: () => void = (): void => {},
  ) {
    const { command = "", args, env, cwd, url, headers } = config;
    // A child gets `env` and the client's short list of harmless variables, such as PATH.
    this.transport = url
      ? new StreamableHTTPClientTransport(new URL(url), { fetch, requestInit: { headers } })
      : new StdioClientTransport({ command, args, env, cwd, stderr: "ignore" });
    this.client = new Client(
      { name: "liaobot", version: "1" },
      {
        listChanged: { tools: { autoRefresh: false, onChanged: onToolsChanged } },
        // Negotiating over stdio would start every server twice.
        versionNegotiation: { mode: url ? "auto" : "legacy" },
        // The default prints what servers sent to the console.
        logger: {},
      },
    );
  }

  async connect(timeout: number = CONNECT_TIMEOUT_MS): Promise<void> {
    await this.client.connect(this.transport, { timeout });
  }

  async listTools(): Promise<RemoteTool[]> {
    return (await this.client.listTools(undefined, { timeout: LIST_TIMEOUT_MS, cacheMode: "refresh" })).tools;
  }

  /** Also ends a child that is still starting. */
  close(): Promise<void> {
    // Deferred, because closing calls back into whoever watches the connection.
    this.closing ??= Promise.resolve().then(() => this.transport.close());
    return this.closing;
  }
}
