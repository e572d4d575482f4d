import { randomUUID } from "node:crypto";
import { withDeadline } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { inEnglish } from "../../base/locale/operator.js";
import type { Place } from "../../base/place.js";
import { HOUR, MINUTE, SECOND } from "../../base/time/clock.js";
import { spellTime } from "../../base/time/wall-clock.js";
import { Connection, type ConnectionSteps } from "../connection.js";
import { sentence } from "../diagnosis.js";
import type { Quote } from "../message.js";
import type { AdapterContext, Host, Platform, PlatformLimits } from "../platform.js";
import { Api, type Credentials, covers } from "./api.js";
import { Directory } from "./directory.js";
import { is } from "./errors.js";
import { download } from "./files.js";
import { MessageIndex } from "./message-index.js";
import { MESSAGE_LENGTH } from "./outgoing.js";
import { directChatWith, PLATFORM, placeAt, rootOf } from "./places.js";
import { Quotes } from "./quotes.js";
import { CHAT_WINDOW, Sender } from "./sender.js";
import type { Session } from "./session.js";
import { chatUrl, logIn, startError } from "./setup.js";
import { feishuTexts } from "./setup-texts.js";
import { listen } from "./socket.js";
import { FEISHU } from "./texts.js";

export type FeishuOptions = Credentials & AdapterContext & Pick<PlatformLimits, "memberDailyRequests">;

const LIMITS: PlatformLimits = {
  messageLength: MESSAGE_LENGTH,
  messagesPerAnswer: 3,
  // An endpoint takes 1,000 a minute.
  requestsPerSecond: 16,
  writeWindows: () => [CHAT_WINDOW],
  writeScope: (place) => place.server ?? place.channel,
  drafts: true,
  // Drafts at 2, 6, 14, 30 and 62 seconds, and so on: each is a call from the month's allowance.
  liveGapMs: (writes) => Math.min(2 * SECOND * 2 ** writes, 5 * MINUTE),
  buttons: true,
  files: "apart",
  repeatsSends: true,
  // Feishu honours a key for an hour, and a send may take a quarter of that.
  keyHoldsMs: 40 * MINUTE,
  repliesMention: true,
};

export function createFeishuPlatform(options: FeishuOptions): Platform {
  const { appId, log, announce } = options;
  const warnings = new Throttle(1, HOUR, Date.now);

  function warnOfSpentAllowance(): void {
    if (!connection.current || !warnings.allows("allowance")) return;
    announce(sentence(feishuTexts().allowanceSpent));
    log.error(inEnglish(() => feishuTexts().allowanceSpent.detail));
  }

  function explainDownload(err: unknown): never {
    if (is("externalGroup", err) && warnings.allows("externalGroup"))
      log.warn(
        { err },
        "Feishu lets no bot download files in a group with members from outside the organisation",
      );
    throw err;
  }

  async function openSession(host: Host, stopped: AbortSignal): Promise<Session> {
    const api = new Api(options, stopped, warnOfSpentAllowance);
    const me = await logIn(api, options);
    const messageIndex = new MessageIndex();
    const session: Session = {
      api,
      me,
      host,
      sender: new Sender(api, me.id, messageIndex, log),
      directory: new Directory(api, log),
      quotes: new Quotes(api, me, appId, () => session.hearsGroups, log),
      messageIndex,
      hearsGroups: covers((await api.scopes()) ?? [], "everything"),
      connectedAt: Date.now(),
      stopped,
      log,
    };
    return session;
  }

  const steps: ConnectionSteps<Session> = {
    service: "Feishu",
    open: openSession,
    listen: (session, onConnected) => listen(options, session, onConnected),
    isConnected: ({ socket }) => socket?.getConnectionStatus().state === "connected",
    explain: startError,
    onStarted({ me, hearsGroups }): void {
      announce(me.isPublished ? feishuTexts().invite(chatUrl(options)) : sentence(feishuTexts().unpublished));
      log.info({ hearsGroups }, "Connected to Feishu");
    },
  };
  const connection = new Connection(PLATFORM, steps);

  return {
    name: PLATFORM,
    limits: { ...LIMITS, memberDailyRequests: options.memberDailyRequests },
    // Feishu gives each event to a random one of an app's connections, so there must be only one.
    ...connection.lifecycle,

    send: async (place, message, once) => connection.session.sender.send(place, message, once),
    edit: async (place, id, message) => connection.session.sender.edit(place, id, message),
    delete: async (_place, id) => connection.session.sender.delete(id),
    directPlace: async (memberId) => directChatWith(memberId),
    async tell(memberId: string, text: string): Promise<void> {
      await withDeadline(MINUTE, undefined, (signal) => {
        const sender = new Sender(new Api(options, signal), "", new MessageIndex(), log);
        return sender.send(directChatWith(memberId), { text }, { key: randomUUID() });
      });
    },
    download: async (file, signal) => download(connection.session.api, file, signal).catch(explainDownload),
    formatTime: spellTime,
    isMember: async (server, id) => connection.session.directory.isMember(server, id),
    isModerator: async (place, id) => connection.session.directory.isModerator(place, id),
    moderatorsOf: async (place) => connection.session.directory.moderatorsOf(place),
    isManager: async (server, id) => connection.session.directory.isManager(placeAt(server), id),
    listServers: async () => connection.session.directory.listGroups(),
    rootOf,
    howToHear: inEveryLocale(FEISHU, (texts) => texts.howToHear),
    hearsEverything: ({ server }) => server === undefined || (connection.current?.hearsGroups ?? false),
    async starterOf(place: Place): Promise<Quote[]> {
      const root = rootOf(place);
      return (root && (await connection.session.quotes.fetch(place, root))) || [];
    },
  };
}
