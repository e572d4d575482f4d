import type { Member, Place } from "../../src/base/place.js";
import type { FileRef, Incoming, Outgoing, Quote } from "../../src/platforms/message.js";
import type { Sight } from "../../src/platforms/platform.js";
import {
  DeliveryError,
  type Host,
  type Platform,
  type PlatformLimits,
  type SendKey,
} from "../../src/platforms/platform.js";

export interface Posted extends Outgoing {
  id: string;
  channel: string;
  key: string;
  /** Every text that the message has had. */
  versions: string[];
  isDeleted?: boolean;
}

/** The platform contract in memory. It outlives a bot, as a real service would. */
export class MemoryPlatform implements Platform {
  readonly name = "test";
  limits: PlatformLimits = {
    messageLength: 2000,
    messagesPerAnswer: 8,
    requestsPerSecond: 10_000,
    writeWindows: () => [],
    drafts: true,
    buttons: true,
    spoilers: true,
    files: "attached",
    typingLastsMs: 10_000,
  };
  readonly posted: Posted[] = [];
  readonly files = new Map<string, Uint8Array>();
  /** What `recentMessages` gives. */
  recent: Quote[] = [];
  /** How much a member sees of a channel, by `channel member`. By default they see all of it. */
  readonly sights = new Map<string, Sight>();
  hears = false;
  howToHear = { en: "Turn it on.", "zh-CN": "请开启。", "zh-TW": "請開啟。" };
  host: Host | undefined;
  /** Runs before each send and edit. It may throw a DeliveryError. */
  beforeWrite: (place: Place, message: Outgoing) => unknown = () => {};

  async share() {
    return { platform: this.name, shardIds: [0], shardCount: 1 };
  }

  async start(host: Host) {
    this.host = host;
  }

  async stop() {
    this.host = undefined;
  }

  isConnected() {
    return this.host !== undefined;
  }

  async send(place: Place, message: Outgoing, { key }: SendKey) {
    await this.#check(place, message);
    const earlier = this.posted.find((posted) => posted.key === key);
    if (earlier) return this.#replace(earlier, message);
    const id = `sent-${this.posted.length + 1}`;
    this.posted.push({ ...message, id, key, channel: place.channel, versions: [message.text] });
    return id;
  }

  async edit(place: Place, messageId: string, message: Outgoing) {
    await this.#check(place, message);
    const earlier = this.posted.find(({ id }) => id === messageId);
    if (!earlier || earlier.isDeleted) throw new DeliveryError("message_gone");
    this.#replace(earlier, message);
  }

  async delete(_place: Place, messageId: string) {
    const earlier = this.posted.find(({ id }) => id === messageId);
    if (!earlier || earlier.isDeleted) throw new DeliveryError("message_gone");
    earlier.isDeleted = true;
  }

  async showTyping() {}

  async directPlace(memberId: string): Promise<Place> {
    return { platform: this.name, channel: `dm-${memberId}`, parents: [], route: 0 };
  }

  async download({ ref }: FileRef) {
    const bytes = this.files.get(ref);
    if (!bytes) throw new Error("The link has expired.");
    return (async function* () {
      yield bytes;
    })();
  }

  formatTime(epochMs: number) {
    return `<t:${Math.floor(epochMs / 1000)}:F>`;
  }

  hearsEverything() {
    return this.hears;
  }

  async recentMessages() {
    return this.recent;
  }

  async sightOf(place: Place, member: Member) {
    return this.sights.get(`${place.channel} ${member.id}`) ?? "history";
  }

  async #check(place: Place, message: Outgoing) {
    if (!message.text.trim() || message.text.length > this.limits.messageLength) {
      throw new Error(`A message of ${message.text.length} characters`);
    }
    await this.beforeWrite(place, message);
  }

  /** As on the real services, an edit pings nobody: `ping` and `pingStaff` stay as they were sent. */
  #replace(posted: Posted, { text, file, buttons, draft }: Outgoing) {
    Object.assign(posted, { text, file, buttons, draft });
    posted.versions.push(text);
    return posted.id;
  }
}

/** Like Discord, it keeps a history and repeats no event. */
export class PlatformWithHistory extends MemoryPlatform {
  readonly history: Incoming[] = [];
  /** Runs once the history is fetched, where a real adapter looks up authors. It may throw. */
  afterReading: () => unknown = () => {};
  /** Runs after each send has reached the channel. It may throw, as if the response were lost. */
  afterSend: () => unknown = () => {};

  async messagesSince(place: Place, since: number, isWanted: (message: Incoming) => Promise<boolean>) {
    const found: Incoming[] = [];
    for (const kept of [...this.history]) {
      const message = { ...kept, backlog: true };
      if (kept.place.channel === place.channel && kept.sentAt >= since && (await isWanted(message)))
        found.push(message);
    }
    await this.afterReading();
    return found;
  }

  async sentSince({ channel }: Place) {
    const there = this.posted.filter((one) => one.channel === channel && !one.isDeleted);
    return there.map(({ id, text }) => ({ id, text, isAliased: false }));
  }

  override async send(...args: Parameters<MemoryPlatform["send"]>) {
    const id = await super.send(...args);
    await this.afterSend();
    return id;
  }
}
