import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type Tool as RemoteTool,
} from "@modelcontextprotocol/client";
import { commandLine } from "../../../base/command-line.js";
import { ToolError } from "../../../base/errors.js";
import { pause } from "../../../base/flow/async.js";
import type { Logger } from "../../../base/log.js";
import { MINUTE, SECOND } from "../../../base/time/clock.js";
import type { ServerConfig } from "./config.js";
import { Session } from "./session.js";

const FIRST_RETRY_MS = SECOND / 2;
const LONGEST_RETRY_MS = MINUTE;
/** Listing the tools now and then finds a server that hangs, or changes them without saying so. */
const CHECK_EVERY_MS = MINUTE;
const MIN_CHECK_GAP_MS = SECOND / 4;

/** Keeps one server connected. Its tools stay listed while it is down, which spares the prompt cache. */
export class McpServer {
  tools: readonly RemoteTool[] = [];
  /** Resolves when the first attempt to connect has ended, either way. */
  readonly firstAttempt: Promise<void>;

  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private session: Session | undefined;
  private ready = false;
  private callsInFlight = 0;
  /** Aborted to have the tools listed now. */
  private checkWanted = new AbortController();
  private endFirstAttempt: () => void = (): void => {};

  constructor(
    readonly config: ServerConfig,
    private readonly fetch: typeof globalThis.fetch,
    private readonly log: Logger,
    private readonly onToolsChanged: (server: string) => void,
  ) {
    this.firstAttempt = new Promise((resolve) => {
      this.endFirstAttempt = resolve;
    });
    this.running = this.keepConnected();
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const { name: server, timeoutSeconds } = this.config;
    if (!this.ready || !this.session) throw new Error(`The MCP server "${server}" is down; reconnecting.`);
    this.callsInFlight++;
    try {
      const timeout = timeoutSeconds * SECOND;
      return await this.session.client.callTool({ name, arguments: input }, { signal, timeout });
    } catch (cause) {
      if (cause instanceof ProtocolError) {
        throw cause.code === ProtocolErrorCode.InvalidParams ? new ToolError(cause.message) : cause;
      }
      this.checkWanted.abort();
      signal.throwIfAborted();
      // A transport's message may quote the URL, and with it a key.
      throw new Error(`The MCP server "${server}" did not answer.`, { cause });
    } finally {
      this.callsInFlight--;
    }
  }

  async close(): Promise<void> {
    this.stopping.abort();
    this.checkWanted.abort();
    await this.session?.close();
    await this.running;
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.stopping;
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      const startedAt = performance.now();
      const err = await this.serve().catch((error: unknown) => error);
      // A server that crashes just after it starts must not reset the delay.
      if (this.ready && performance.now() - startedAt > LONGEST_RETRY_MS) retryMs = FIRST_RETRY_MS;
      this.ready = false;
      this.endFirstAttempt();
      if (!signal.aborted)
        this.log.warn({ err, retryMs }, `MCP server unavailable; \`${commandLine("doctor")}\` says why`);
      await this.session?.close();
      await pause(retryMs, signal);
    }
  }

  /** Connects, then follows the server's tools until the connection fails. */
  private async serve(): Promise<void> {
    const checkNow = (): void => this.checkWanted.abort();
    const session = new Session(this.config, this.fetch, checkNow);
    this.session = session;
    session.client.onclose = checkNow;
    session.client.onerror = checkNow;
    await session.connect();

    while (!this.stopping.signal.aborted) {
      this.checkWanted = new AbortController();
      await this.refreshTools(session);
      this.ready = true;
      this.endFirstAttempt();
      await pause(CHECK_EVERY_MS, this.checkWanted.signal);
      await pause(MIN_CHECK_GAP_MS, this.stopping.signal);
    }
  }

  private async refreshTools(session: Session): Promise<void> {
    const wasBusy = this.callsInFlight > 0;
    let tools: RemoteTool[];
    try {
      tools = await session.listTools();
    } catch (error) {
      // Some servers answer nothing else during a call. If that call fails, it asks for another check.
      if (wasBusy && session.client.transport) return;
      throw error;
    }
    if (!this.ready) this.log.info({ tools: tools.length }, "MCP server connected");
    if (JSON.stringify(tools) === JSON.stringify(this.tools)) return;
    this.tools = tools;
    this.onToolsChanged(this.config.name);
  }
}
