import { withDeadline } from "../../base/flow/async.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import type { Place } from "../../base/place.js";
import { HOUR, MINUTE } from "../../base/time/clock.js";
import { spellTime } from "../../base/time/wall-clock.js";
import { Connection, type ConnectionSteps } from "../connection.js";
import { downloadFrom } from "../download.js";
import type { AdapterContext, Host, Platform, PlatformLimits } from "../platform.js";
import { Api, type Credentials } from "./api.js";
import { Directory } from "./directory.js";
import { ownUrl } from "./files.js";
import { Gateway } from "./gateway.js";
import { MESSAGE_LENGTH } from "./outgoing.js";
import { directChatWith, groupPlace, PLATFORM } from "./places.js";
import { Sender } from "./sender.js";
import { startError } from "./setup.js";
import { qqTexts } from "./setup-texts.js";
import { QQ } from "./texts.js";

type Session = { gateway: Gateway; sender: Sender };

const WRITE_WINDOWS = [{ writes: 20, ms: MINUTE }];
const GROUP_REPLIES = {
  count: 5,
  withinMs: 5 * MINUTE,
  remedy: inEveryLocale(QQ, (texts) => texts.groupRemedy),
};
const DIRECT_REPLIES = { count: 4, withinMs: HOUR, remedy: inEveryLocale(QQ, (texts) => texts.directRemedy) };

const LIMITS: PlatformLimits = {
  messageLength: MESSAGE_LENGTH,
  messagesPerAnswer: 4,
  requestsPerSecond: 100,
  writeWindows: () => WRITE_WINDOWS,
  drafts: false,
  files: "apart",
  // Only a reply has a key.
  repeatsSends: true,
  repliesMention: true,
  replies: (place) => (place.server === undefined ? DIRECT_REPLIES : GROUP_REPLIES),
};

export function createQqPlatform(options: Credentials & AdapterContext): Platform {
  const { log, announce } = options;
  const directory = new Directory();

  async function openSession(host: Host, stopped: AbortSignal): Promise<Session> {
    const api = new Api(options, stopped);
    return { gateway: new Gateway(api, host, directory, log), sender: new Sender(api, directory, log) };
  }

  const steps: ConnectionSteps<Session> = {
    service: "QQ",
    open: openSession,
    listen: ({ gateway }, onConnected) => gateway.run(onConnected),
    isConnected: ({ gateway }) => gateway.connected,
    explain: startError,
    onStarted(): void {
      announce(qqTexts().switches);
      log.info({ username: directory.botName }, "Connected to QQ");
    },
  };
  const connection = new Connection(PLATFORM, steps);

  return {
    name: PLATFORM,
    limits: LIMITS,
    // What QQ does with two connections is unknown.
    ...connection.lifecycle,

    send: async (place, message, once) => connection.session.sender.send(place, message, once),
    delete: async (place, id) => connection.session.sender.delete(place, id),
    directPlace: async (memberId) => directChatWith(memberId),
    async tell(memberId: string, text: string): Promise<void> {
      const place = directChatWith(memberId);
      await withDeadline(MINUTE, undefined, (signal) =>
        new Sender(new Api(options, signal), directory, log).send(place, { text }, { key: "alert" }),
      );
    },
    download: (file, signal) => downloadFrom(ownUrl, options, file.ref, signal),
    formatTime: spellTime,
    hearsEverything: (place) => directory.hearsEverything(place),
    howToHear: inEveryLocale(QQ, (texts) => texts.howToHear),
    // QQ gives a role only with a message, so an operator has to have written there.
    isManager: async (server, id) => directory.isModerator(groupPlace(server), id) ?? false,
    moderatorsOf: async (place) => directory.moderatorsOf(place),
    async isModerator(place: Place, memberId: string): Promise<boolean> {
      const isModerator = directory.isModerator(place, memberId);
      if (isModerator === undefined) throw new Error("QQ has not told this member's role");
      return isModerator;
    },
  };
}
