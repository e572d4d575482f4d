import { backoffMs, retrying, withDeadline } from "../../base/flow/async.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { spellTime } from "../../base/time/wall-clock.js";
import { Connection, type ConnectionSteps } from "../connection.js";
import { sentence } from "../diagnosis.js";
import type { Outgoing } from "../message.js";
import type { AdapterContext, Host, Platform, PlatformLimits } from "../platform.js";
import { type Credentials, openApi, retryAfterOf } from "./api.js";
import { CLAIM_PAYLOAD, publishMenus } from "./commands.js";
import { download } from "./files.js";
import { Groups } from "./groups.js";
import { Inbox } from "./inbox.js";
import { MESSAGE_LENGTH, type Post } from "./outgoing.js";
import { directChatWith, linkToMessage, PLATFORM } from "./places.js";
import { Poller } from "./poller.js";
import { Sender } from "./sender.js";
import type { Session } from "./session.js";
import { chatUrl, isBadToken, privacyIsOn, startError } from "./setup.js";
import { telegramTexts } from "./setup-texts.js";
import { TELEGRAM } from "./texts.js";

export type TelegramOptions = Credentials & AdapterContext;

const LOGIN_ATTEMPTS = 3;
/** Telegram asks for a message a second, and allows short bursts. */
const CHAT_WINDOWS = [{ writes: 5, ms: 5 * SECOND }];
const GROUP_WINDOWS = [...CHAT_WINDOWS, { writes: 20, ms: MINUTE }];

const LIMITS: PlatformLimits = {
  messageLength: MESSAGE_LENGTH,
  messagesPerAnswer: 4,
  requestsPerSecond: 30,
  writeWindows: (place) => (place.server === undefined ? CHAT_WINDOWS : GROUP_WINDOWS),
  writeScope: (place) => place.parents[0] ?? place.channel,
  drafts: true,
  buttons: true,
  spoilers: true,
  files: "attached",
  typingLastsMs: 5 * SECOND,
  repeatsSends: true,
};

type Polling = Session & { poller: Poller };

async function openSession(options: TelegramOptions, host: Host, stopped: AbortSignal): Promise<Polling> {
  const { log } = options;
  const api = openApi(options, stopped);
  const waitMs = (error: unknown, failures: number): number | undefined =>
    isBadToken(error) || failures >= LOGIN_ATTEMPTS
      ? undefined
      : (retryAfterOf(error) ?? backoffMs(failures, MINUTE));
  const me = await retrying(() => api.getMe(), waitMs, stopped);
  const sender = new Sender(api, me.id, stopped, log);
  const groups = new Groups(api, me, log);
  const session = { api, me, host, sender, groups, stopped, log };
  const inbox = new Inbox(session);
  return { ...session, poller: new Poller(api, inbox.handle.bind(inbox), stopped, log) };
}

export function createTelegramPlatform(options: TelegramOptions): Platform {
  const { log, announce } = options;
  const steps: ConnectionSteps<Polling> = {
    service: "Telegram",
    open: (host, stopped) => openSession(options, host, stopped),
    listen: ({ poller }, onConnected) => poller.run(onConnected),
    isConnected: ({ poller }) => poller.connected,
    explain: startError,
    onStarted(session): void {
      const { username, can_read_all_group_messages: hearsGroups } = session.me;
      announce(telegramTexts().invite(chatUrl(username)));
      if (!hearsGroups) announce(sentence(privacyIsOn()));
      log.info({ username, hearsGroups }, "Connected to Telegram");
      void publishMenus(session);
    },
  };
  const connection = new Connection(PLATFORM, steps);

  function postOf(message: Outgoing): Post {
    return { ...message, groupTitle: message.actsOn && connection.session.groups.titleOf(message.actsOn) };
  }

  return {
    name: PLATFORM,
    limits: LIMITS,
    // Telegram allows one poller.
    ...connection.lifecycle,

    send: async (place, message, { key }) => connection.session.sender.send(place, postOf(message), key),
    edit: async (place, id, message) => connection.session.sender.edit(place, id, postOf(message)),
    delete: async (place, id) => connection.session.sender.delete(place, id),
    showTyping: async (place) => connection.current?.sender.showTyping(place),
    directPlace: async (memberId) => directChatWith(memberId),
    directReplies: {
      // So that nobody can use up a group's twenty messages a minute.
      publicPerMinute: 5,
      link: (isOpen) => `${chatUrl(connection.session.me.username)}${isOpen ? "" : "?start=help"}`,
    },
    async tell(memberId: string, text: string): Promise<void> {
      await withDeadline(MINUTE, undefined, (signal) =>
        new Sender(openApi(options, signal), 0, signal, log).send(
          directChatWith(memberId),
          { text },
          "alert",
        ),
      );
    },
    download: (file, signal) => download(options, file.ref, signal),
    formatTime: spellTime,
    isMember: async (server, id) => connection.session.groups.isMember(server, id),
    isModerator: async (place, id) => connection.session.groups.isModerator(place, id),
    moderatorsOf: async (place) => connection.session.groups.moderatorsOf(place),
    isManager: async (server, id) => connection.session.groups.isManager(server, id),
    claimLink: (code) => `${chatUrl(connection.session.me.username)}?start=${CLAIM_PAYLOAD}${code}`,
    linkToMessage,
    howToHear: inEveryLocale(TELEGRAM, (texts) => texts.howToHear),
    hearsEverything: (place) => connection.current?.groups.hearsEverything(place) ?? false,
  };
}
