// The people, chats and messages of the stand-in for QQ.
import { randomBytes } from "node:crypto";

export interface User {
  id: string;
  name: string;
  role: "member" | "admin" | "owner";
  isBot?: boolean;
}

export interface Chat {
  id: string;
  kind: "groups" | "users";
  /** 机器人主动在群聊内发言, or the user's own switch. */
  takesUnprompted: boolean;
  /** 获取群内全部消息. */
  hearsAll: boolean;
  /** 获取@机器人的最近10条消息. */
  getsRecent?: boolean;
  /** The bot is in the group, or is the user's friend. */
  hasBot: boolean;
  unpromptedPerDay: number;
}

export interface Said {
  id: string;
  index: string;
  chat: Chat;
  author: User;
  at: number;
  text: string;
  attachments: object[];
}

export interface Posted extends Said {
  type: number;
  replyTo?: string | undefined;
  seq?: number | undefined;
  quoted?: string | undefined;
  /** Whom it mentions, and `command` for anything to click. */
  pings: string[];
  file?: { name: string; type: number; bytes: Buffer } | undefined;
  isRecalled?: boolean;
}

/** A mistake is a request that a correct client never makes. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    readonly status = 400,
    readonly mistake?: string,
  ) {
    super(mistake);
  }
}

export const mistake = (what: string, code = 40011000) => new Refusal(code, 400, what);
export const openId = () => `A${randomBytes(16).toString("hex").toUpperCase().slice(1)}`;
export const newIds = () => ({
  id: `ROBOT1.0_${randomBytes(48).toString("base64url")}.x!!`,
  index: `REFIDX_${randomBytes(16).toString("base64")}`,
});

export function createWorld() {
  let skippedMs = 0;
  const bot: User = { id: openId(), name: "小聊", role: "member", isBot: true };
  return {
    url: "",
    appId: "102000001",
    appSecret: `secret${randomBytes(13).toString("hex")}`,
    /** What QQ puts in events, and no bot may keep. */
    authToken: `auth${randomBytes(12).toString("hex")}`,
    bot,
    rules: {
      markdown: true,
      links: true,
      uploads: true,
      addressIsListed: true,
      /** A refused message uses up its `msg_seq`. */
      refusalsSpendSeq: false,
      tokenSeconds: 7200,
      socketPath: "/websocket",
      /** While false, no socket opens. */
      socketIsUp: true,
      heartbeatMs: 41_250,
      answersHeartbeats: true,
      replays: true,
      /** A resume is met with a cut link, and no reason. */
      cutsResumes: false,
      partBytes: 5 * 1024 * 1024,
      /** The close code that any login gets. */
      closesLogin: undefined as number | undefined,
    },
    tokens: new Map<string, number>(),
    chats: new Map<string, Chat>(),
    said: new Map<string, Said>(),
    posted: [] as Posted[],
    files: new Map<string, Buffer | { redirect: string }>(),
    violations: [] as string[],
    now: () => Date.now() + skippedMs,
    /** Moves QQ's clock on. */
    skip(ms: number) {
      skippedMs += ms;
    },
  };
}

export type World = ReturnType<typeof createWorld>;

export function isAuthorized(world: World, header: unknown) {
  const token = /^QQBot (.+)$/.exec(String(header))?.[1] ?? "";
  return (world.tokens.get(token) ?? 0) > world.now();
}
