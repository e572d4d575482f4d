import type { UserFromGetMe } from "grammy/types";
import type { RawApi } from "grammy/web";
import type { Logger } from "../../base/log.js";
import type { Host } from "../platform.js";
import type { Groups } from "./groups.js";
import type { Sender } from "./sender.js";
import type { Topics } from "./topics.js";

/** Everything that lasts from `start` to `stop`. */
export interface Session {
  api: RawApi;
  me: UserFromGetMe;
  host: Host;
  sender: Sender;
  groups: Groups;
  topics: Topics;
  stopped: AbortSignal;
  log: Logger;
}
