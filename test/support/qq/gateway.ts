import { randomUUID } from "node:crypto";
import type { IncomingMessage, Server } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";
import { isAuthorized, type World } from "./world.js";

interface Session {
  id: string;
  events: { op: 0; s: number; t: string; d: unknown }[];
  socket?: WebSocket | undefined;
}

interface Login {
  token?: string;
  intents?: number;
  shard?: number[];
  session_id?: string;
  seq?: number;
}

const GROUPS_AND_DIRECT_CHATS = 1 << 25;

export function createGateway(world: World, server: Server) {
  const { rules } = world;
  const verifyClient = ({ req }: { req: IncomingMessage }) =>
    rules.socketIsUp && rules.addressIsListed && req.url === rules.socketPath;
  const sockets = new WebSocketServer({ server, verifyClient });
  const logins: { op: number; seq?: number | undefined }[] = [];
  const heartbeats: unknown[] = [];
  let session: Session | undefined;
  const send = (socket: WebSocket | undefined, frame: object) => socket?.send(JSON.stringify(frame));

  /** Without a session, the event is lost. */
  function dispatch(t: string, d: unknown) {
    if (!session) return;
    const event = { op: 0 as const, s: session.events.length + 1, t, d };
    session.events.push(event);
    send(session.socket, event);
  }

  function refuse(socket: WebSocket, code: number, mistake?: string) {
    if (mistake) world.violations.push(mistake);
    send(socket, { op: 9, d: false });
    socket.close(code);
  }

  function logIn(socket: WebSocket, op: number, { token, intents, shard, session_id, seq }: Login) {
    logins.push({ op, seq });
    if (!isAuthorized(world, token)) return socket.close(4004);
    if (world.rules.closesLogin) return refuse(socket, world.rules.closesLogin);
    if (op === 2) {
      if (intents !== GROUPS_AND_DIRECT_CHATS) return refuse(socket, 4014, "Intents that were not granted");
      if (String(shard) !== "0,1") return refuse(socket, 4010, "A wrong shard");
      session = { id: randomUUID(), events: [], socket };
      const user = { id: "11586990140073229091", username: world.bot.name, bot: true };
      return dispatch("READY", { version: 1, session_id: session.id, user, shard: [0, 0] });
    }
    if (world.rules.cutsResumes) return socket.terminate();
    if (!session || session.id !== session_id || !world.rules.replays) return refuse(socket, 4006);
    if (!seq || seq > session.events.length) return refuse(socket, 4007, "A seq that was never sent");
    session.socket = socket;
    for (const event of session.events.slice(seq)) if (event.t !== "RESUMED") send(socket, event);
    dispatch("RESUMED", "");
  }

  sockets.on("connection", (socket) => {
    socket.on("error", () => {});
    socket.on("message", (data) => {
      const { op, d } = JSON.parse(String(data));
      if (op === 2 || op === 6) return logIn(socket, op, d);
      if (op !== 1) return refuse(socket, 4001, `Unknown op ${op}`);
      heartbeats.push(d);
      if (world.rules.answersHeartbeats) send(socket, { op: 11 });
    });
    send(socket, { op: 10, d: { heartbeat_interval: world.rules.heartbeatMs } });
  });

  return {
    logins,
    heartbeats,
    dispatch,
    openSockets: () => sockets.clients.size,
    lastSeq: () => session?.events.length,
    sendFrame: (frame: object | string) =>
      session?.socket?.send(typeof frame === "string" ? frame : JSON.stringify(frame)),
    /** Without a code, the link just dies. */
    disconnect(code?: number) {
      for (const socket of sockets.clients) code ? socket.close(code) : socket.terminate();
      if (session) session.socket = undefined;
    },
  };
}
