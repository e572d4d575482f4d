import type { Server } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";
import { guildCreateJson, messageJson, userJson } from "./payloads.js";
import { type Guild, type Message, may, shardOf, type World } from "./world.js";

const INTENTS = { guildMessages: 1 << 9, directMessages: 1 << 12, messageContent: 1 << 15 };
const OTHER_PRIVILEGED_INTENTS = (1 << 1) | (1 << 8);
const REPLAYABLE_EVENTS = 1000;

interface Session {
  id: string;
  shard: [number, number];
  intents: number;
  sequence: number;
  sent: { sequence: number; frame: string }[];
  socket?: WebSocket | undefined;
}

interface Login {
  token: string;
  intents: number;
  shard?: [number, number];
  session_id: string;
  seq: number;
}

export class Gateway {
  readonly identifies: { at: number; intents: number; shard: [number, number] }[] = [];
  resumes = 0;
  /** While set, every login is closed with this code. */
  refuseWith: number | undefined;
  private readonly sessions = new Map<string, Session>();
  private readonly sockets: WebSocketServer;
  private readonly world: World;

  constructor(world: World, server: Server) {
    this.world = world;
    this.sockets = new WebSocketServer({ server });
    this.sockets.on("connection", (socket) => this.greet(socket));
  }

  get url() {
    return `${this.world.origin.replace("http", "ws")}/gateway`;
  }

  get connectedShards() {
    return [...this.sessions.values()].filter((session) => session.socket).map(({ shard }) => shard[0]);
  }

  hasIntent(bit: number) {
    return Boolean((this.identifies.at(-1)?.intents ?? 0) & bit);
  }

  dispatch(guild: Guild | undefined, type: string, data: unknown) {
    for (const session of this.sessionsFor(guild)) this.send(session, type, data);
  }

  dispatchMessage(message: Message, type = "MESSAGE_CREATE") {
    const { channel } = message;
    if (!may(this.world.bot, channel, "ViewChannel")) return;
    for (const session of this.sessionsFor(channel.guild)) {
      if (!(session.intents & (channel.guild ? INTENTS.guildMessages : INTENTS.directMessages))) continue;
      const content = Boolean(session.intents & INTENTS.messageContent);
      this.send(session, type, messageJson(this.world, message, { content, event: true }));
    }
  }

  /** Closes every connection. Events are kept for a resume, unless `resumable` is false. */
  disconnect(code: number, resumable: boolean) {
    for (const session of this.sessions.values()) {
      if (code === 1006) session.socket?.terminate();
      else session.socket?.close(code);
      session.socket = undefined;
    }
    if (!resumable) this.sessions.clear();
  }

  invalidateSessions() {
    for (const { socket } of this.sessions.values()) socket?.send(JSON.stringify({ op: 9, d: false }));
    this.sessions.clear();
  }

  close() {
    for (const socket of this.sockets.clients) socket.terminate();
    this.sockets.close();
  }

  private sessionsFor(guild: Guild | undefined) {
    return [...this.sessions.values()].filter(({ shard }) => shardOf(guild, shard[1]) === shard[0]);
  }

  private send(session: Session, type: string, data: unknown) {
    const sequence = ++session.sequence;
    const frame = JSON.stringify({ op: 0, t: type, s: sequence, d: data });
    if (session.sent.push({ sequence, frame }) > REPLAYABLE_EVENTS) session.sent.shift();
    session.socket?.send(frame);
  }

  private greet(socket: WebSocket) {
    socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: this.world.options.heartbeatMs } }));
    socket.on("error", () => socket.terminate());
    socket.on("message", (frame) => {
      const { op, d } = JSON.parse(String(frame)) as { op: number; d: Login };
      if (op === 1) socket.send(JSON.stringify({ op: 11 }));
      if (op === 2) this.identify(socket, d);
      if (op === 6) this.resume(socket, d);
    });
    socket.on("close", (code) => {
      const session = [...this.sessions.values()].find((candidate) => candidate.socket === socket);
      if (!session) return;
      session.socket = undefined;
      if (code === 1000 || code === 1001) this.sessions.delete(session.id);
    });
  }

  private refusal({ token, intents, shard = [0, 1] }: Login) {
    if (token !== this.world.token) return 4004;
    if (!(shard[0] >= 0 && shard[0] < shard[1])) return 4010;
    if (intents & OTHER_PRIVILEGED_INTENTS) return 4014;
    if (intents & INTENTS.messageContent && !this.world.options.messageContent) return 4014;
    return this.refuseWith;
  }

  private identify(socket: WebSocket, login: Login) {
    const { world } = this;
    const { intents, shard = [0, 1] } = login;
    this.identifies.push({ at: Date.now(), intents, shard });
    if (--world.options.loginsRemaining < 0) world.violations.push("A login past the daily limit");
    const refusal = this.refusal(login);
    if (refusal) return socket.close(refusal);

    // A killed process never resumes, so its session would collect events for ever.
    for (const old of this.sessions.values()) {
      if (!old.socket && old.shard[0] === shard[0]) this.sessions.delete(old.id);
    }
    const session: Session = { id: world.nextId(), shard, intents, sequence: 0, sent: [], socket };
    this.sessions.set(session.id, session);
    const guilds = [...world.guilds.values()].filter((guild) => shardOf(guild, shard[1]) === shard[0]);
    this.send(session, "READY", {
      v: 10,
      user: userJson(world.bot),
      application: { id: world.bot.id, flags: 0 },
      guilds: guilds.map(({ id }) => ({ id, unavailable: true })),
      session_id: session.id,
      resume_gateway_url: this.url,
      shard,
    });
    for (const guild of guilds) this.send(session, "GUILD_CREATE", guildCreateJson(world, guild));
  }

  private resume(socket: WebSocket, { token, session_id, seq }: Login) {
    if (token !== this.world.token) return socket.close(4004);
    const session = this.sessions.get(session_id);
    if (!session || (session.sent[0]?.sequence ?? 0) > seq + 1) {
      return socket.send(JSON.stringify({ op: 9, d: false }));
    }
    this.resumes++;
    session.socket = socket;
    for (const { sequence, frame } of session.sent) if (sequence > seq) socket.send(frame);
    this.send(session, "RESUMED", {});
  }
}
