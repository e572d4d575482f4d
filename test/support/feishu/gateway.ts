// The long connection: each event goes to one socket, and again until it is acknowledged in time.
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { decodeFrame, encodeFrame } from "./frames.js";
import { newId, type World } from "./world.js";

export interface Answer {
  /** 200, 500, or 0 if none came in time. */
  code: number;
  toast?: { content: string; i18n?: Record<string, string> };
}

const CONFIG = { PingInterval: 90, ReconnectCount: -1, ReconnectInterval: 0.05, ReconnectNonce: 0 };
const ANSWER_WITHIN_MS = 3000;
const RETRIES = 4;
const FRAGMENT_BYTES = 4096;

export class Gateway {
  readonly server = new WebSocketServer({ noServer: true });
  readonly tickets: string[] = [];
  readonly config = { ...CONFIG };
  /** The code of every answer to an event, in order. */
  readonly answers: number[] = [];
  unacknowledged = 0;
  refusesSockets = false;
  readonly #waiting = new Map<string, (answer: Answer) => void>();
  readonly #kept: (() => void)[] = [];
  #isClosed = false;

  constructor(private readonly world: World) {}

  endpoint(host: string) {
    const ticket = newId("ticket");
    this.tickets.push(ticket);
    return {
      URL: `ws://${host}/ws/v2?fpid=1&device_id=7&service_id=1&ticket=${ticket}`,
      ClientConfig: this.config,
    };
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer) {
    const ticket = new URL(request.url ?? "", "ws://feishu").searchParams.get("ticket") ?? "";
    if (this.refusesSockets || !this.tickets.includes(ticket))
      return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    this.server.handleUpgrade(request, socket, head, (client) => {
      client.on("error", () => {}).on("message", (data: Buffer) => this.#read(client, data));
    });
  }

  #read(client: WebSocket, data: Buffer) {
    const { method, headers, payload } = decodeFrame(data);
    if (method === 0) {
      client.send(
        encodeFrame({ method, headers: { type: "pong" }, payload: Buffer.from(JSON.stringify(this.config)) }),
      );
      for (const release of this.#kept.splice(0)) release();
      return;
    }
    const { code, data: result } = JSON.parse(payload.toString());
    const toast = result && JSON.parse(Buffer.from(result, "base64").toString()).toast;
    this.#waiting.get(headers.message_id ?? "")?.({ code, toast });
  }

  /** One attempt, which is all that a press gets. */
  async push(event_type: string, event: object, event_id = newId("event")): Promise<Answer> {
    while (this.server.clients.size === 0) await new Promise<void>((resolve) => this.#kept.push(resolve));
    const clients = [...this.server.clients];
    const client = clients[Math.floor(Math.random() * clients.length)] as WebSocket;
    const header = { event_id, event_type, app_id: this.world.appId, create_time: String(Date.now()) };
    const whole = Buffer.from(JSON.stringify({ schema: "2.0", header, event }));
    const [message_id, sum] = [newId("frame"), Math.ceil(whole.length / FRAGMENT_BYTES)];
    for (let seq = 0; seq < sum; seq++) {
      const payload = whole.subarray(seq * FRAGMENT_BYTES, (seq + 1) * FRAGMENT_BYTES);
      const headers = { type: "event", message_id, sum: String(sum), seq: String(seq), trace_id: "trace" };
      client.send(encodeFrame({ method: 1, headers, payload }));
    }
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        if (client.readyState === client.OPEN)
          this.world.violations.push(`${event_type} was not answered in 3 s`);
        settle({ code: 0 });
      }, ANSWER_WITHIN_MS).unref();
      const settle = (answer: Answer) => {
        clearTimeout(timer);
        this.#waiting.delete(message_id);
        this.answers.push(answer.code);
        resolve(answer);
      };
      this.#waiting.set(message_id, settle);
    });
  }

  /** A repeat has another event_id, as Feishu warns that it may. */
  async deliver(type: string, event: object) {
    this.unacknowledged++;
    for (let retries = 0; retries <= RETRIES && !this.#isClosed; retries++) {
      if ((await this.push(type, event)).code === 200) return void this.unacknowledged--;
      await new Promise((resolve) => setTimeout(resolve, this.world.options.retryMs ?? 50).unref());
    }
  }

  drop() {
    for (const client of this.server.clients) client.terminate();
  }

  close() {
    this.#isClosed = true;
    this.drop();
  }
}
