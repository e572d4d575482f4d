import type { UserFromGetMe } from "grammy/types";
import type { RawApi } from "grammy/web";
import type { Logger } from "../../base/log.js";
import type { Host } from "../platform.js";
import type { Groups } from "./groups.js";
import type { Sender } from "./sender.js";

/** Everything that lasts from `start` to `stop`. */
export interface Session {
  api: RawApi;
  me: UserFromGetMe;
  host: Host;
  sender: Sender;
  groups: Groups;
  stopped: AbortSignal;
  log: Logger;
}
