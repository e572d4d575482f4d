import type { Client } from "discord.js";
import type { Logger } from "../../base/log.js";
import type { Api } from "./api.js";
import type { Nicknames } from "./nicknames.js";

/** What the parts of the adapter share between one `start` and its `stop`. */
export interface Session {
  client: Client;
  api: Api;
  log: Logger;
  applicationId: string;
  botId: string;
  nicknames: Nicknames;
  /** The application has the Message Content intent. */
  readsContent: boolean;
}
